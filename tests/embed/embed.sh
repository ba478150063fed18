#!/bin/sh
# embed.sh EMBED MEDDLED_EMBED PICTURE BATTLE ASSETS runs the battle in OGRE, on a display of its own.
set -eu
if [ -z "${EMBED_TEST_DISPLAY:-}" ]; then
    EMBED_TEST_DISPLAY=1 exec xvfb-run -a -s '-screen 0 1280x720x24 -noreset' "$0" "$@"
fi
embed=$(realpath "$1") meddled=$(realpath "$2") picture=$(realpath "$3") battle=$(realpath "$4") assets=$5
# shellcheck source=tests/support/script.sh
. "$(dirname "$0")/../support/script.sh"

figure() {
    printf '%s\n' "$output" | tr ' ' '\n' | sed -n "s/^$1=//p"
}

# run_in_engine PROGRAM SHIPS FRAMES
run_in_engine() {
    expect 0 hash= "$battle" --backend none --config battle.json --ships "$2" --frames "$3" --threads 1
    expect 0 "hash=$(figure hash)" "$1" --config battle.json --ships "$2" --frames "$3" --threads 3 \
        --check --screenshot last.png --log ogre.log
    [ "$(figure allocations)" -gt 100 ] || fail "OGRE's allocator was not used"
    [ "$(figure bytes_not_returned)" = 0 ] || fail "memory was not returned"
    grep -q "Weft: $2 ships, on 3 threads" ogre.log || fail "Weft's message is not in OGRE's log"
}

# Without the largest ships, one of which could hide a whole team.
jq '.teams[].fleets |= .[:2]' "$assets/battle.json" >battle.json

run_in_engine "$embed" 900 200
[ "$(figure nodes)" -gt 800 ] || fail "there are too few nodes"
[ "$(figure nodes_made)" -gt $(($(figure nodes) + 200)) ] || fail "too few entities came and went"
expect 0 found "$picture" last.png battle.json 900 200
# So a picture that had frozen half a second before the end would not have passed.
expect 1 found "$picture" last.png battle.json 900 170

run_in_engine "$meddled" 300 60
[ "$(figure jobs_on_workers)" -gt 0 ] || fail "OGRE's workers ran no job"
grep -q 'Weft: weft_destroy: ' ogre.log || fail "Weft's error is not in OGRE's log"
expect 1 'is out of place' env BREAK_SYSTEM=place "$meddled" --ships 20 --check --screenshot last.png --frames 9
expect 1 'cannot read absent.obj' env SPAWN_MESH=absent.obj "$meddled" --ships 2 --frames 1

expect 0 'r rewinds' env -u DISPLAY "$embed" --help
expect 1 'needs an X display' env -u DISPLAY "$embed"
expect 2 'frames takes a whole number' "$embed" --frames 0
expect 1 'absent.json' "$embed" --config absent.json
