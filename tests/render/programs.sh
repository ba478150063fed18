#!/bin/sh
# programs.sh VIEWER SPRITES MODELS runs the two programs as on a machine with no display.
set -eu
viewer=$(realpath "$1")
sprites=$(realpath "$2")
box=$3/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
# shellcheck source=tests/support/script.sh
. "$(dirname "$0")/../support/script.sh"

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
