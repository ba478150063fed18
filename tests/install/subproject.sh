#!/bin/sh
# Usage: subproject.sh SOURCE_ROOT C_COMPILER CPP_COMPILER
# Builds the game with Weft as a Meson subproject from a git URL, and with the options that leave every feature out.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

make_repository
mkdir game/subprojects
cat >game/subprojects/weft.wrap <<END
[wrap-git]
url = $url
revision = main

[provide]
dependency_names = weft
END

# One translation unit is far quicker without optimisation. The fallback is forced in case this machine has a Weft.
meson setup build game --fatal-meson-warnings --force-fallback-for=weft --prefix "$work/prefix" -Dbuildtype=plain \
    -Dweft:werror=true -Dweft:amalgamated=true -Dweft:threads=false -Dweft:files=false -Dweft:loader=false
meson install -C build
[ ! -e prefix ] || fail "the subproject installed files with its host"

expect_linkage build/game static
play build/game ""
expect_linkage build/game-shared shared
play build/game-shared ""
expect_no_features build/subprojects/weft/src/libweft.so
