#!/bin/sh
# Usage: headers.sh SOURCE_ROOT COMPILER [FLAGS...]
# Checks that each public header compiles alone, and twice over, without a warning.
set -eu
root=$1
shift

for header in "$root"/include/weft/*.h "$root"/include/weft/*.hpp; do
    name=weft/${header##*/}
    case "$name $*" in *.hpp*-std=c11*) continue ;; esac
    echo "$name"
    printf '#include <%s>\n#include <%s>\n' "$name" "$name" |
        "$@" -I"$root/include" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only -
done
