#!/bin/sh
# scene_tool_test.sh PROGRAM FIXTURES
set -eu
tool=$(realpath "$1")
fixtures=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS TEXT ARGUMENTS... runs the tool, which must end with that status and print that text.
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    output=$("$tool" "$@" 2>&1) || status=$?
    case $status:$output in
    "$wanted":*"$text"*) ;;
    *)
        printf 'scene-tool %s: expected status %s and "%s", got %s:\n%s\n' "$*" "$wanted" "$text" "$status" "$output" >&2
        exit 1
        ;;
    esac
}

expect 0 '' convert "$fixtures/world-v1.json" world.weft
cmp world.weft "$fixtures/world-v1.weft"
expect 0 '' convert world.weft world.json
cmp world.json "$fixtures/world-v1.json"
expect 0 'world.weft: valid binary' validate world.json world.weft
expect 0 '' diff world.json world.weft

sed 's/"count": 12/"count": 13/' world.json >edited.json
expect 1 '(station): Captain.cargo[0].count is 12 in world.weft and 13 in edited.json' diff world.weft edited.json

sed 's/"count": 12/"count": 1.5/' world.json >wrong.json
expect 1 'Captain.cargo[0].count' validate wrong.json world.json
head -c 500 world.weft >short.weft
expect 1 'short.weft: the file is cut short' validate short.weft
expect 2 'cut short' convert short.weft world.json
cmp world.json "$fixtures/world-v1.json"
expect 2 'missing.json' diff world.json missing.json

mkdir levels
cp "$fixtures/level-v1.json" levels/
expect 1 'levels/ship-v1' validate levels/level-v1.json
cp "$fixtures/ship-v1.weft" levels/ship-v1
expect 0 '' diff levels/level-v1.json world.weft
sed 's|"ship-v1"|"../world.json"|' levels/level-v1.json >levels/astray.json
expect 2 'is not below the directory' convert levels/astray.json astray.weft

expect 0 'Usage' --help
expect 2 'Usage' convert world.json
