#!/bin/sh
# program.sh BATTLE ASSETS runs the battle as on a machine with no display.
set -eu
battle=$(realpath "$1")
assets=$2
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}

# expect STATUS PATTERN ARGUMENTS... leaves what was printed in $output.
expect() {
    wanted=$1
    pattern=$2
    shift 2
    status=0
    output=$("$battle" "$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted: $output"
    printf '%s\n' "$output" | tail -n 2 | grep -q -e "$pattern" || fail "$*: '$pattern' does not end: $output"
}

expect 0 '^ships=150 frames=12 ms_per_frame=[0-9.]* hash=[0-9a-f]\{16\}$' --backend none --ships 150 --frames 12 --threads 1
hash=${output##*hash=}
for backend in gl sdl term; do
    expect 0 "hash=$hash\$" --backend $backend --ships 150 --frames 12 --threads 3 --screenshot $backend.png
    [ "$(wc -c <$backend.png)" -gt 30000 ] || fail "$backend.png is blank"
done
expect 0 'hash=' --backend none --ships 150 --frames 12 --seed 2
[ "${output##*hash=}" != "$hash" ] || fail "the seed changes nothing"

expect 0 '^Wrote /.*battle.png$' --ships 50

expect 0 'r rewinds' --help
expect 2 'unrecognized option' --warp
expect 2 'ships takes a whole number' --ships 10k
expect 2 'frames takes a whole number' --frames 0
expect 2 'draws nothing' --backend none --screenshot none.png
expect 1 'no such backend' --backend metal --ships 10
expect 1 'absent/sdl.png' --backend term --ships 10 --frames 1 --screenshot absent/sdl.png
expect 1 'absent.json' --config absent.json
sed '2s/"radius": /&-/' "$assets/battle.json" >bad.json
expect 1 'bad.json:2:[0-9]*: .*radius' --config bad.json
