#!/bin/sh
# luajit.sh SOURCE_ROOT SCENE_TOOL CC..., with LUA_PATH and WEFT_LIBRARY set for the example.
set -eu
root=$1 scene_tool=$(realpath "$2")
shift 2
# shellcheck source=tests/support/script.sh
. "$(dirname "$0")/../support/script.sh"

# The declarations agree with the compiler, and have each function that the library exports.
luajit "$root/tests/luajit/layout.lua" >layout.c
"$@" -std=c11 -I"$root/include" layout.c -o layout
./layout
nm -D --defined-only "$WEFT_LIBRARY" | sed -n 's/.* T \(weft_.*\)/assert(C.\1)/p' >exports.lua
grep -q weft_progress exports.lua
luajit -e 'C = require("weft").C' exports.lua

luajit "$root/tests/luajit/binding_test.lua"

# Three sparks in four last a second or less. After 64 steps of 1/64 s, the first has risen 4 and fallen 8 * 65 / 128.
luajit "$root/examples/luajit/fireworks.lua" sparks.json >printed
hash=$(sed -n 's/.*hash //p' printed)
diff - printed <<END
750 sparks have burnt out and 251 are left
the first is at 3, 99.9375
saved sparks.json, hash $hash
END

# A C program that knows none of the types opens the scene, and finds the same state.
"$scene_tool" validate sparks.json >validated
echo "sparks.json: valid JSON, 251 entities, hash $hash" | diff - validated
luajit "$root/examples/luajit/fireworks.lua" sparks.weft >/dev/null
"$scene_tool" diff sparks.json sparks.weft
"$scene_tool" convert sparks.weft converted.json
grep -q '"Position": {"x": 3, "y": 99.9375}' converted.json
[ "$(grep -c '"Spark": {"seconds_left": 0.25, "color": "green"}' converted.json)" = 250 ]
