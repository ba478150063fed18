#!/bin/sh
# check_output.sh PROGRAM SOURCE passes if the program succeeds and prints what its source lists after "// Output:".
set -eu
expected=$(sed -e '1,\|^// Output:$|d' -e 's|^// \{0,1\}||' "$2")
actual=$("$1")
if [ -z "$expected" ] || [ "$actual" != "$expected" ]; then
    printf 'Expected:\n%s\n\nPrinted:\n%s\n' "$expected" "$actual" >&2
    exit 1
fi
