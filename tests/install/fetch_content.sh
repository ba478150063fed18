#!/bin/sh
# Usage: fetch_content.sh SOURCE_ROOT C_COMPILER CPP_COMPILER
# Builds the game with Weft from a git URL by CMake's FetchContent, which calls add_subdirectory, in a unity build and
# with the options that leave every feature out.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

make_repository
cmake -S game -B build -Werror=dev -DCMAKE_C_FLAGS=-Werror -DWEFT_URL="$url" -DCMAKE_INSTALL_PREFIX="$work/prefix" \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DWEFT_THREADS=OFF -DWEFT_FILES=OFF -DWEFT_LOADER=OFF
cmake --build build
cmake --install build
[ ! -e prefix ] || fail "Weft installed files with its host"
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "Weft changed its host's build type"
[ -z "$(find build -name 'libweft.so*')" ] || fail "the library that the host does not link was built too"
expect_linkage build/game static
play build/game ""

cmake build -DBUILD_SHARED_LIBS=ON
cmake --build build
expect_linkage build/game shared
play build/game ""
expect_no_features build/_deps/weft-build/libweft.so
