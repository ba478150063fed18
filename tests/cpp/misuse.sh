#!/bin/sh
# Usage: misuse.sh SOURCE_ROOT COMPILER [FLAGS...]
# Checks that each marked line of misuse.cpp gives its message, and that no other error follows from it.
set -eu
root=$1
shift
source=$root/tests/cpp/misuse.cpp

errors=$(LC_ALL=C "$@" -std=c++17 -I"$root/include" -fsyntax-only "$source" 2>&1 | grep '^[^ ].*: error: ')
expected=$(sed -n 's|.*; *// error: ||p' "$source")
status=0
while read -r words; do
    if ! printf '%s\n' "$errors" | grep -qF -- "$words"; then
        echo "no error says: $words"
        status=1
    fi
done <<END
$expected
END
if [ "$(printf '%s\n' "$errors" | wc -l)" -ne "$(printf '%s\n' "$expected" | wc -l)" ]; then
    printf 'There is not one error for each mark:\n%s\n' "$errors"
    status=1
fi
exit $status
