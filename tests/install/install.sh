#!/bin/sh
# Usage: install.sh SOURCE_ROOT COMPILER...
# Installs Weft with the default features, then builds and runs a program outside the tree with pkg-config alone.
set -eu
root=$1
shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A default build must need no C++ compiler.
CC="$*" CXX=false meson setup build "$root" --prefix "$work/prefix" -Doptimization=0
meson install -C build
rm -rf build

PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name weft.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir weft)
cp "$root/examples/basics/hello.c" .

# shellcheck disable=SC2046 # The flags are separate words.
"$@" -std=c11 -Wall -Wextra -Werror hello.c -o hello-shared $(pkg-config --cflags --libs weft)
LD_LIBRARY_PATH=$libdir ./hello-shared >shared.txt

# With the shared library gone, the first program must stop working and the linker can only take the archive.
rm "$libdir"/libweft.so*
if LD_LIBRARY_PATH=$libdir ./hello-shared >/dev/null 2>&1; then
    echo "hello-shared did not use the installed shared library"
    exit 1
fi
# shellcheck disable=SC2046
"$@" -std=c11 -Wall -Wextra -Werror hello.c -o hello-static $(pkg-config --static --cflags --libs weft)
./hello-static >static.txt

cmp shared.txt static.txt
