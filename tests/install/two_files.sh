#!/bin/sh
# Usage: two_files.sh SOURCE_ROOT C_COMPILER CPP_COMPILER
# Builds the game on what `./dev amalgamate` writes.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

"$root/dev" amalgamate game
cd game
$CC -std=c11 -c weft.c
expect_interface -g weft.o
ar rc libweft.a weft.o
"$here/guest.sh" libweft.a

$CC -std=c11 -DTWO_FILES game.c weft.o -o game
play ./game "threads files loader"

$CXX -std=c++17 -DTWO_FILES game.cpp weft.o -o game-cpp
./game-cpp || fail "the C++ game failed"

warnings='-std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wmissing-prototypes -Werror -fsyntax-only'
for compiler in "$CC" clang x86_64-w64-mingw32-gcc-win32; do
    # shellcheck disable=SC2086 # The flags are separate words.
    $compiler $warnings weft.c
done

# The tests include the separate headers, so those must give a program just what the joined one does.
meaning() {
    $CC -std=c11 -E -P -dD "$@" | tr -d ' \n' | cksum
}
[ "$(meaning weft.h)" = "$(meaning -I"$root/include" "$root/include/weft/weft.h")" ] ||
    fail "the generated weft.h differs from <weft/weft.h>"
