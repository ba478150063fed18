#!/bin/sh
# Usage: can_fail.sh SOURCE_ROOT LIBRARY C_COMPILER CPP_COMPILER
# Gives tools/check_docs.py a small manual that is right, and then one with each kind of fault.
set -eu
checker=$1/tools/check_docs.py library=$2 cc=$3 cxx=$4
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir -p "$root/docs" "$root/tests/docs"
echo 'README#excerpt 1 source.c' >"$root/tests/docs/excerpts.txt"
echo 'int first, second, third;' >"$root/source.c"
printf '%s\n' '#include <assert.h>' 'int main(void) {' 'BLOCK("README#part");' '}' >"$root/tests/docs/part.c"
cat >"$root/right.md" <<'END'
# Part
```c
assert(1 + 1 == 2);
```
# Excerpt
```c
int first, ... third;
```
# Whole
```c
int main(void) { return 0; }
```
END

# check SED_SCRIPT
check() {
    sed "$1" "$root/right.md" >"$root/README.md"
    "$checker" "$root" "$library" "$cc" "$cxx" >"$root/report" 2>&1
}

# expect_complaint SED_SCRIPT PATTERN
expect_complaint() {
    if check "$1" || ! grep -q "$2" "$root/report"; then
        cat "$root/report"
        echo "After $1 there was no complaint of: $2"
        exit 1
    fi
}

check '' || { cat "$root/report" && exit 1; }
expect_complaint 's/== 2/== two/' 'README.md:3:.*two'
expect_complaint 's/== 2/== 3/' 'README.md:3:.*Assertion'
expect_complaint 's/return 0/return 7/' 'failed with status 7'
expect_complaint 's/first, ... third/third ... first/' 'README.md:7:.*does not have this part'
expect_complaint 's/int main/int other/' 'README.md:11: nothing checks this block'
expect_complaint 's/# Part/# Piece/' 'no block 1 under README#part'
