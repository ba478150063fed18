#!/usr/bin/env bash
# The stand-in for Criterion fails what it should, and has every macro that the tests in SOURCES use.
# Usage: runner_test.sh PROGRAM SOURCES...
set -euo pipefail

names=$("$1" --list)
[[ $names ]]
for name in $names; do
    status=0
    "$1" "$name" >/dev/null 2>&1 || status=$?
    if [[ $name != "status_$status/"* ]]; then
        echo "$name ended with status $status" >&2
        exit 1
    fi
done

header=$(dirname "$0")/criterion/criterion.h
grep -ohwE 'cr_[a-z_]+' "${@:2}" | sort -u | while read -r macro; do
    if ! grep -q "^#define $macro(" "$header"; then
        echo "a test uses $macro, so add that to $header" >&2
        exit 1
    fi
done
