#!/bin/sh
# Usage: guest_can_fail.sh SOURCE_ROOT C_COMPILER CPP_COMPILER
# Gives each check of a library one that has its fault, and no other.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

# make_libraries SOURCE LINK_FLAGS...
make_libraries() {
    echo "int weft_one(void) { return 1; } $1" >guest.c
    shift
    $CC -fPIC -fcommon -c guest.c
    rm -f libweft.a
    ar rc libweft.a guest.o
    $CC -shared guest.o -o libweft.so "$@"
}
soname=-Wl,-soname,libweft.so.1

# expect_complaint PATTERN SOURCE LINK_FLAGS...
expect_complaint() {
    pattern=$1
    shift
    make_libraries "$@"
    ! "$here/guest.sh" libweft.a libweft.so >report.txt || fail "this passed: $*"
    tr '\n' ' ' <report.txt | grep -q "$pattern" || fail "expected '$pattern' in: $(cat report.txt)"
}

make_libraries 'const char *const weft_names[] = {"a constant with an address"};' $soname
"$here/guest.sh" libweft.a libweft.so

expect_complaint 'libweft.a defines foreign names: helper' \
    '__attribute__((visibility("hidden"))) void helper(void) {}' $soname
expect_complaint 'libweft.so defines foreign names: helper' 'void helper(void) {}' $soname
expect_complaint 'writable data: .* \.data ' 'int weft_next(void) { static int count = 1; return count++; }' $soname
expect_complaint 'writable data: .* \.data' 'const char *weft_name = "a variable with an address";' $soname
expect_complaint 'writable data: .* \.bss' 'int weft_next(void) { static int count; return count++; }' $soname
expect_complaint 'writable data: .* \.tdata' '_Thread_local int weft_count = 1;' $soname
expect_complaint 'writable data: .* \.tbss' '_Thread_local int weft_count;' $soname
expect_complaint 'writable data: .*weft_count' 'int weft_count;' $soname
expect_complaint 'needs more than the C library: .*libm' '' $soname -Wl,--no-as-needed -lm
expect_complaint 'has no soname' ''

! (expect_interface -D libweft.so) >/dev/null 2>&1 || fail "a library without the headers' functions passed"

for case in threads:pthread_create files:rename loader:dlopen; do
    make_libraries "void ${case#*:}(void); void weft_call(void) { ${case#*:}(); }" 2>/dev/null
    [ "$(system_calls guest.o)" = "${case%:*}" ] || fail "a call of ${case#*:} was not seen"
    ! (expect_no_features guest.o) 2>/dev/null || fail "a call of ${case#*:} passed"
done
