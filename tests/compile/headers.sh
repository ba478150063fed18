#!/bin/sh
# Usage: headers.sh SOURCE_ROOT COMPILER [FLAGS...]
# Checks that each public header compiles alone, and twice over, without a warning.
set -eu
root=$1
shift

for header in "$root"/include/weft/*.h; do
    name=weft/${header##*/}
    echo "$name"
    printf '#include <%s>\n#include <%s>\n' "$name" "$name" |
        "$@" -I"$root/include" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only -
done
