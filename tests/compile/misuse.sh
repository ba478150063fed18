#!/bin/sh
# Usage: misuse.sh SOURCE_ROOT COMPILER [FLAGS...]
# Checks that misuse.c compiles without a warning, and that each of its wrong forms is an error even without -Werror.
set -eu
root=$1
shift
source=$root/tests/compile/misuse.c

"$@" -I"$root/include" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -DMISUSE=0 "$source"

cases=$(sed -n 's/^#.*MISUSE == \([0-9]*\).*/\1/p' "$source")
[ -n "$cases" ]
status=0
for case in $cases; do
    if "$@" -I"$root/include" -fsyntax-only -DMISUSE="$case" "$source" 2>/dev/null; then
        echo "compiled, but must not: $(grep "MISUSE == $case " "$source")"
        status=1
    fi
done
exit $status
