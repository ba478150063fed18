#!/bin/sh
# Usage: layers.sh SOURCE_ROOT STATIC_LIBRARY
# No folder of src/ includes or calls one that comes after it in the table of docs/architecture.md.
set -eu
symbols=$(nm -Ag "$2")
cd "$1"
# shellcheck disable=SC2016 # The backquotes are Markdown's.
layers=$(sed -n '/^## Layers/,/^## Types/s/^| `\([a-z]*\)` |.*/\1/p' docs/architecture.md)

# Each prints lines of: the folder that uses, the folder that is used, and the use.
includes() {
    grep -rE '^ *# *include "' src | sed -E 's|^(src/([a-z]+)/[^:]*):.*"(([a-z]+)/.*)".*|\2 \4 \1 includes \3|'
}

calls() {
    # Meson names an object by its folder and its source: world_query.c.o.
    echo "$symbols" | sed -nE 's/.*:(([a-z]+)_[^:]*):.* ([A-Z]) (weft_.*)/\2 \1 \3 \4/p' | awk '
        $3 != "U" { home[$4] = $1 }
        $3 == "U" { uses[$1 " " $2 " " $4] }
        END { for (use in uses) { split(use, part); print part[1], home[part[3]], part[2], "calls", part[3] } }'
}

# Keeps the uses that go against the order, or that are of a folder which it lacks.
against() {
    awk -v order="$(echo "$1" | xargs)" '
        BEGIN { for (count = split(order, names); count; count--) rank[names[count]] = count }
        !rank[$1] || !rank[$2] || rank[$1] < rank[$2] { print "against the layers:", $3, $4, $5 }'
}

check() {
    wrong=$(echo "$1" | against "$layers")
    if [ -n "$wrong" ]; then
        echo "$wrong"
        exit 1
    fi
    if [ -z "$(echo "$1" | against "$(echo "$layers" | tac)")" ]; then
        echo "the layers pass upside down too, so the check has read nothing"
        exit 1
    fi
}

check "$(includes)"
check "$(calls)"
