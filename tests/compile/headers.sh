#!/bin/sh
# Usage: headers.sh SOURCE_ROOT c|c++ COMPILER [FIRST_HEADER]
# Checks that each public header compiles alone, and twice over, without a warning, and that uses of the macros do.
# FIRST_HEADER, such as windows.h, comes before each.
set -eu
root=$(realpath "$1")
language=$2
standard=c11 pattern='*.h'
if [ "$language" = c++ ]; then
    standard=c++17 pattern='*.h*'
fi
headers=$(cd "$root/include" && find weft -name detail -prune -o -name "$pattern" -print)
compile="$3 -std=$standard -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Precompiled, since reading it each time would be nearly all of the work.
if [ $# -gt 3 ]; then
    echo "#include <$4>" >first.h
    $compile -x "$language-header" first.h -o first.h.gch
    compile="$compile -Winvalid-pch -include first.h"
fi

check() {
    $compile -I"$root/include" -fsyntax-only -x "$language" "$@"
}

for header in $headers; do
    printf '#include <%s>\n#include <%s>\n' "$header" "$header" >"$(echo "$header" | tr / _).alone"
done
check ./*.alone
check -DMISUSE=0 "$root/tests/compile/misuse.c"

if [ "$language" = c++ ] && [ $# = 3 ]; then
    check -std=c++14 weft_weft.h.alone 2>&1 | grep -m 1 'error: ' | grep -q 'need C++17'
fi

echo 'short narrow(long number) { return number; }' >narrowing.txt
if check narrowing.txt 2>/dev/null; then
    echo "a warning did not fail the check"
    exit 1
fi
