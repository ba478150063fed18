#!/bin/sh
# Usage: installed.sh SOURCE_ROOT C_COMPILER CPP_COMPILER meson|cmake
# Installs Weft, moves the installed tree, and builds the game on it, static and shared, by pkg-config and by CMake.
# Meson starts from the archive that `meson dist` makes.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

# A default build must need no C++ compiler.
if [ "$4" = meson ]; then
    make_repository
    CXX=false meson setup dist repository
    meson dist -C dist --no-tests --formats gztar
    tar -xf "dist/meson-dist/weft-$version.tar.gz"
    CXX=false meson setup build "weft-$version" --prefix "$work/first" -Doptimization=0
    meson install -C build
else
    CXX=false cmake -S "$root" -B build -DCMAKE_INSTALL_PREFIX="$work/first" -DCMAKE_BUILD_TYPE=None
    cmake --build build --target install
fi
rm -rf build dist repository "weft-$version"
mv first moved
! grep -rIl "$work" moved || fail "those installed files hold an absolute path"

PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name weft.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir weft)
[ "$(pkg-config --modversion weft)" = "$version" ] || fail "pkg-config has another version"
"$here/guest.sh" "$libdir/libweft.a" "$libdir/libweft.so"
expect_interface -D "$libdir/libweft.so"

# configure_game DIRECTORY VERSION OPTIONS...
configure_game() {
    directory=$1 wanted=$2
    shift 2
    cmake -S game -B "$directory" -DCMAKE_PREFIX_PATH="$work/moved" -DWEFT_VERSION="$wanted" "$@"
}
for choice in static:OFF shared:ON; do
    configure_game by-cmake "${version%.*}" -DBUILD_SHARED_LIBS="${choice#*:}"
    cmake --build by-cmake
    expect_linkage by-cmake/game "${choice%:*}"
    play by-cmake/game "threads files loader"
done
! configure_game by-cmake "${version%%.*}.99" >refusal.txt 2>&1 || fail "find_package took an older version"
grep -q "version: $version" refusal.txt || fail "find_package refused for another reason: $(cat refusal.txt)"

# shellcheck disable=SC2046 # The flags are separate words.
$CC -c game/game.c $(pkg-config --cflags weft)
# shellcheck disable=SC2046
$CC game.o -o game-shared $(pkg-config --libs weft) -Wl,-rpath,"$libdir"
expect_linkage game-shared shared
play ./game-shared "threads files loader"
# shellcheck disable=SC2046
$CC game.o -o game-static -Wl,-Bstatic $(pkg-config --static --libs weft) -Wl,-Bdynamic
expect_linkage game-static static
play ./game-static "threads files loader"
