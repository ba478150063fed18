#!/bin/sh
# programs.sh VIEWER SPRITES MODELS runs the two programs as on a machine with no display.
set -eu
viewer=$(realpath "$1")
sprites=$(realpath "$2")
box=$3/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}

# expect STATUS PATTERN COMMAND...
expect() {
    wanted=$1
    pattern=$2
    shift 2
    status=0
    output=$("$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted: $output"
    printf '%s\n' "$output" | grep -q -e "$pattern" || fail "$*: '$pattern' is not in: $output"
}

# A picture of this size and one colour packs into 37,000 bytes.
expect_picture() {
    [ "$(wc -c <"$1")" -gt 40000 ] || fail "$1 is blank"
}

cp "$box" box.glb
expect 0 'Wrote gl.png' "$viewer" box.glb --screenshot gl.png
expect_picture gl.png
expect 0 'Wrote sdl.png' "$viewer" --backend sdl --screenshot=sdl.png "$box"
expect_picture sdl.png
expect 0 '^Usage: ' "$viewer" --help
expect 2 'name one model' "$viewer"
expect 2 'unrecognized option' "$viewer" box.glb --wireframe
expect 1 'cannot read absent.fbx: No such file' "$viewer" absent.fbx
expect 1 'no such backend' "$viewer" box.glb --backend metal

expect 0 'Wrote sprites.png' "$sprites" sdl
expect_picture sprites.png
