#!/bin/sh
# test.sh DEMO CHECK_PICTURE runs the demo as on a machine with no display.
set -eu
demo=$1
check_picture=$2
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# expect STATUS PATTERN ARGUMENTS...
expect() {
    wanted=$1
    pattern=$2
    shift 2
    status=0
    output=$("$demo" "$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted: $output"
    printf '%s\n' "$output" | grep -q -e "$pattern" || fail "$*: '$pattern' is not in: $output"
}

expect 0 '^sprites=100000 drawn=9[0-9]\{4\} frames=3 ' --frames 3 --screenshot "$scratch/galaxy.png"
"$check_picture" "$scratch/galaxy.png"
expect 0 '^sprites=100000 ' --threads 4 --frames 3 --screenshot "$scratch/threaded.png"
cmp -s "$scratch/galaxy.png" "$scratch/threaded.png" || fail "threads changed the picture"

# Too few for any to twinkle, so only movement can change the picture.
expect 0 'Wrote .*/first.png' --sprites 500 --frames 1 --screenshot "$scratch/first.png"
expect 0 '^sprites=500 ' --sprites=500 --frames=1 --screenshot="$scratch/again.png"
expect 0 ' frames=60 ' --sprites 500 --screenshot "$scratch/later.png"
cmp -s "$scratch/first.png" "$scratch/again.png" || fail "two runs drew different pictures"
! cmp -s "$scratch/first.png" "$scratch/later.png" || fail "the sprites did not move"

expect 0 '^Usage: ' --help
expect 2 'there is no option "--sprite"' --sprite 5
expect 2 '--frames needs a value' --frames
expect 2 '--screenshot needs a value' --screenshot --frames 1
for count in 0 -1 1.5 many 99999999999999999999; do
    expect 2 '--sprites expects a whole number' --sprites "$count"
done
expect 2 '--threads expects a whole number' --threads 257
expect 1 'cannot write .*/missing/a.png' --sprites 1 --frames 1 --screenshot "$scratch/missing/a.png"
