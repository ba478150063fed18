#!/bin/sh
# Usage: msvc.sh SOURCE_ROOT
# Checks that the macros use nothing that MSVC lacks, as far as Clang can show it. MSVC itself is not run.
# shellcheck disable=SC2086 # The flags are separate words.
set -eu
root=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

strict='-Wpedantic -Wgnu -Wvla -Wmicrosoft -Werror'
uses=$root/tests/compile/misuse.c

clang_cl() {
    clang --driver-mode=cl --target=x86_64-pc-windows-msvc /Zs /W4 $strict /I"$root/tests/compile/msvc" \
        /I"$root/include" /DMISUSE=0 "$@" -- "$uses"
}
clang_cl /std:c11

# The branches for MSVC. __forceinline is an extension that it has, and it does not warn of unused inline functions.
as_msvc() {
    clang_cl /U__clang__ -Wno-language-extension-token -Wno-unused-function "$@"
}
mingw_cpp=$(x86_64-w64-mingw32-g++-win32 -print-file-name=include/c++)
as_msvc /std:c11 /D_MSVC_TRADITIONAL=0
as_msvc /std:c++17 /D_MSVC_TRADITIONAL=0 /TP '-Wno-#warnings' -imsvc "$mingw_cpp" -imsvc "$mingw_cpp/x86_64-w64-mingw32"

# The traditional preprocessor must be told what to do, not fail in some macro.
! as_msvc /std:c11 /D_MSVC_TRADITIONAL=1 2>traditional.txt || fail "the traditional preprocessor was accepted"
grep -q /Zc:preprocessor traditional.txt || fail "the traditional preprocessor is not told of /Zc:preprocessor"

# The real headers of a C library are needed for more, so this is the host's target with __GNUC__ and __clang__ undefined.
without_gnu() {
    clang -fgnuc-version=0 -U__clang__ $strict -I"$root/include" "$@"
}
without_gnu -std=c11 -fsyntax-only "$root"/examples/basics/*.c
without_gnu -std=c++17 -fsyntax-only "$root/tests/install/game/game.cpp"

# Clang knows GCC's words whatever it is told, and a macro that nothing above uses is not compiled, so look at the text.
gnu_words='__attribute__|__builtin_|__extension__|__auto_type|__asm|__restrict__|__int128|typeof|_Pragma|, *## *__VA_ARGS__'
# uses_gnu_words PREPROCESSED_FILE. It passes over the system's headers, and what their offsetof expands to.
uses_gnu_words() {
    awk '/^# [0-9]+ "/ { ours = $0 !~ /"<|" ([12] )?3/; next } ours' "$1" |
        sed 's/__builtin_offsetof//g' | grep -E "$gnu_words"
}
without_gnu -std=c11 -E -dD "$root/include/weft/weft.h" -o c.i
without_gnu -std=c++17 -E -dD -x c++ "$root/include/weft/weft.hpp" -o cpp.i
! uses_gnu_words c.i || fail "the headers use those extensions without __GNUC__"
! uses_gnu_words cpp.i || fail "the C++ headers use those extensions without __GNUC__"

# The checks can fail.
while read -r extension; do
    echo "$extension" >extension.c
    if without_gnu -std=c11 -fsyntax-only extension.c 2>/dev/null; then
        without_gnu -std=c11 -E -dD extension.c -o extension.i
        uses_gnu_words extension.i >/dev/null || fail "this passed: $extension"
    fi
done <<'END'
int one(void) { return ({ 1; }); }
__typeof__(1) one;
int one; _Pragma("GCC diagnostic push") __attribute__((unused)) int two;
struct none { int count, items[0]; };
int first(int count) { int items[count]; return items[0] = 1; }
END
