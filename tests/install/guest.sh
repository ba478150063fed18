#!/bin/sh
# Usage: guest.sh STATIC_LIBRARY [SHARED_LIBRARY]
# Checks that ELF libraries bring nothing into a host but names that begin with weft_.
set -eu
export LC_ALL=C
status=0

# complain WHAT FINDINGS
complain() {
    if [ -n "$2" ]; then
        printf '%s:\n%s\n' "$1" "$2"
        status=1
    fi
}

# check_names FILE SYMBOL_TABLE_OPTION
check_names() {
    names=$(nm -P --defined-only "$2" "$1" | awk 'NF > 1 { print $1 }')
    complain "$1 defines foreign names" "$(echo "$names" | grep -v '^weft_' || true)"
    [ -n "$names" ] || complain "$1 defines nothing" "no external name"
}

check_names "$1" -g
# A constant that holds an address is in .data.rel.ro, which only the dynamic linker writes.
sections=$(readelf -SW "$1")
complain "$1 has writable data" "$(echo "$sections" | sed 's/^ *\[ *[0-9]*\]//' | awk '
    $1 == "File:" { file = $2 }
    NF == 10 && $7 ~ /W/ && $5 !~ /^0+$/ && $1 !~ /^\.data\.rel\.ro/ { print file, $1 }')"
complain "$1 has writable data" "$(nm -P "$1" | awk '$2 == "C" { print "common symbol", $1 }')"

if [ $# -gt 1 ]; then
    check_names "$2" -D
    dynamic=$(readelf -d "$2")
    # Before glibc 2.34, threads and the loader were separate files of the C library.
    complain "$2 needs more than the C library" \
        "$(echo "$dynamic" | grep '(NEEDED)' | grep -vE '\[lib(c|pthread|dl)\.so[.0-9]*\]' || true)"
    echo "$dynamic" | grep -qE '\(SONAME\).*\[libweft\.so\.[0-9]+\]' || complain "$2 has no soname" "libweft.so.N"
fi
exit $status
