#!/bin/sh
# program.sh BATTLE ASSETS runs the battle as on a machine with no display.
set -eu
battle=$(realpath "$1")
assets=$2
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
# shellcheck source=tests/support/script.sh
. "$(dirname "$0")/../support/script.sh"

# ends STATUS PATTERN ARGUMENTS... expects the pattern in the battle's last two lines.
ends() {
    code=$1
    ending=$2
    shift 2
    expect "$code" "$ending" "$battle" "$@"
    printf '%s\n' "$output" | tail -n 2 | grep -q -e "$ending" || fail "$*: '$ending' does not end: $output"
}

ends 0 '^ships=150 frames=12 ms_per_frame=[0-9.]* hash=[0-9a-f]\{16\}$' --backend none --ships 150 --frames 12 --threads 1
hash=${output##*hash=}
for backend in gl sdl term; do
    ends 0 "hash=$hash\$" --backend $backend --ships 150 --frames 12 --threads 3 --screenshot $backend.png
    [ "$(wc -c <$backend.png)" -gt 30000 ] || fail "$backend.png is blank"
done
ends 0 'hash=' --backend none --ships 150 --frames 12 --seed 2
[ "${output##*hash=}" != "$hash" ] || fail "the seed changes nothing"

ends 0 '^Wrote /.*battle.png$' --ships 50

ends 0 'r rewinds' --help
ends 2 'unrecognized option' --warp
ends 2 'ships takes a whole number' --ships 10k
ends 2 'frames takes a whole number' --frames 0
ends 2 'draws nothing' --backend none --screenshot none.png
ends 1 'no such backend' --backend metal --ships 10
ends 1 'absent/sdl.png' --backend term --ships 10 --frames 1 --screenshot absent/sdl.png
ends 1 'absent.json' --config absent.json
sed '2s/"radius": /&-/' "$assets/battle.json" >bad.json
ends 1 'bad.json:2:[0-9]*: .*radius' --config bad.json
