#!/bin/sh
# player.sh PLAYER SCENE_WRITER EXAMPLES runs the player as on a machine with no display.
set -eu
player=$(realpath "$1")
scene_writer=$(realpath "$2")
examples=$3
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
# shellcheck source=tests/support/script.sh
. "$(dirname "$0")/../support/script.sh"
export XDG_CACHE_HOME="$scratch/cache" XDG_STATE_HOME="$scratch/state"

# expect STATUS ARGUMENTS... leaves what was printed in $output.
expect() {
    wanted=$1
    shift
    status=0
    output=$("$player" "$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted: $output"
}

printed() {
    printf '%s\n' "$output" | grep -q -e "$1" || fail "'$1' is not in: $output"
}

"$scene_writer" battle.json
cmp battle.json "$examples/battle/scene.json" || fail "the battle's scene is out of date: run ninja battle-scene"

cp -R "$examples/sample" sample
expect 0 sample --backend none --frames 130 --save end.json
printed 'Fired, with 4 left'
printed '^entities=[0-9]* frames=130 hash=[0-9a-f]\{16\}$'
hash=${output##*hash=}
jq -e '.entities[] | select(.name == "Crate 10") | .overrides.Transform.position["1"] | . > 0 and . < 3' end.json ||
    fail "the top crate has not fallen"
expect 0 sample/project.json --backend gl --frames 130 --screenshot sample.png
printed "hash=$hash"
[ "$(wc -c <sample.png)" -gt 30000 ] || fail "sample.png is blank"
diff -r "$examples/sample" sample || fail "playing has changed the project"

expect 0 --help
expect 2 sample --frames 1k
expect 2
expect 1 absent --backend none
printed 'absent.*No such file'
expect 1 sample --backend none --scene absent.json
expect 1 sample --backend metal
printed 'no such backend'

mkdir -p crash/src
echo '{}' | tee crash/project.json >crash/scene.json
cat >crash/src/crash.c <<'END'
#include "project/game.h"
#include <stdlib.h>
static volatile int *nowhere;
static void (*volatile no_function)(void);
static __attribute__((noinline)) void recurse(volatile char *above) {
    volatile char room[200] = {*above};
    if (!nowhere) recurse(room);
}
static void go_wrong(weft_world *world, weft_entity entity, void *context) {
    switch (*getenv("FAULT")) {
    case 'w': *nowhere = 1; break;
    case 'c': no_function(); break;
    case 'r': recurse(""); break;
    default: abort();
    }
}
static weft_status set_up(weft_world *world, void *config) {
    return weft_system_add(world, &(weft_system_desc){.name = "go_wrong", .each = go_wrong}).id ? WEFT_OK : WEFT_ERROR_IO;
}
static const weft_module_desc module = {.name = "crash", .setup = set_up};
GAME_MODULE(module);
END

# crashes FAULT STATUS CAUSE FRAME
crashes() {
    export FAULT="$1"
    expect "$2" crash --backend none
    printed "^weft-play crashed on $3"
    printed "$4"
}
# shellcheck disable=SC3045 # Every shell that Debian has knows -c.
ulimit -c 0
crashes write 139 'a bad address' '^go_wrong at .*/crash.c:11'
printed '^weft_progress at'
crashes call 139 'a call through a bad pointer' '^go_wrong at .*/crash.c:12'
crashes recursion 139 'a stack overflow' '^recurse at .*/crash.c:'
crashes abort 134 'an abort' '^go_wrong.* at .*/crash.c:14'

echo 'int broken = ;' >>crash/src/crash.c
expect 1 crash --backend none
printed 'crash.c:22: error: expected expression'
