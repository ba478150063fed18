#!/bin/sh
# Usage: items.sh SOURCE_ROOT COMPILER [FLAGS...]
# The macros take 64 items, and one more is an error that says so.
set -eu
root=$1
shift

# source_of MACRO COUNT
source_of() {
    names=$(seq -s , -f 'n%g' "$2")
    echo '#include <weft/weft.h>'
    case $1 in
    WEFT_REFLECT) echo "typedef struct T { int $names; } T; $1(T, $names);" ;;
    WEFT_ENUM) echo "typedef enum T { $names } T; $1(T, $names);" ;;
    *) echo "WEFT_TAG(T); void use(weft_world *world) { $1(world, $(echo "$names" | sed 's/n[0-9]*/T/g')); }" ;;
    esac
}

for macro in WEFT_REFLECT WEFT_ENUM WEFT_REGISTER WEFT_SPAWN; do
    source_of $macro 64 | "$@" -I"$root/include" -fsyntax-only -
    if ! source_of $macro 65 | "$@" -I"$root/include" -fsyntax-only - 2>&1 | grep -q 'error.*at most 64 items'; then
        echo "$macro with 65 items gives no error that names the limit" >&2
        exit 1
    fi
done
