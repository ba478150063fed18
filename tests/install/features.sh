#!/bin/sh
# Usage: features.sh SOURCE_ROOT C_COMPILER CPP_COMPILER STATIC_LIBRARY
# Leaves out one feature at a time. Its calls must be refused, its functions of the system gone, and the rest as before.
library=$(realpath "$4")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

# Only these are compiled again. The linker takes them before it looks in the library.
conditional=$(grep -rlE --include='*.c' '^# *(el)?if.*WEFT_NO_(THREADS|FILES|LOADER)' "$root/src")

# check MACRO FEATURES
check() {
    mkdir "$1"
    cd "$1"
    for source in $conditional "$work/game/game.c"; do
        $CC -std=c11 -Wall -Wextra -Werror -D"$1" -I"$root/include" -I"$root/src" -c "$source" \
            -o "$(echo "$source" | tr / _).o"
    done
    $CC ./*.o "$library" -pthread -ldl -o game
    play ./game "$2"
    [ "$(system_calls game)" = "$2" ] || fail "with $1, the system is called for: $(system_calls game)"
    cd ..
}

check WEFT_NO_THREADS "files loader"
check WEFT_NO_FILES "threads" # The loader works on a copy of the plugin's file.
check WEFT_NO_LOADER "threads files"
