# shellcheck shell=bash
# What each command needs, and installing it. A part of ./dev.

# Prints a Python that has the module. Debian's packages serve only its own, which may not be the first on the path.
python_with() {
    local python
    for python in python3 /usr/bin/python3; do
        "$python" -c "import $1" 2>/dev/null && echo "$python" && return
    done
    return 1
}

# Probes for what a Debian package provides, so that a copy from anywhere else counts too.
have() {
    case $1 in
    libc6-dev) "${CC:-cc}" -E -include stdio.h -x c /dev/null ;;
    ninja-build) command -v ninja ;;
    libbenchmark-dev) pkg-config --exists benchmark ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    libstb-dev) pkg-config --exists stb ;;
    locales) test -e /usr/share/i18n/locales/de_DE ;;
    python3-jsonschema) command -v jsonschema ;;
    python3-matplotlib) python_with matplotlib ;;
    libassimp-dev) pkg-config --exists assimp ;;
    libcglm-dev) pkg-config --exists cglm ;;
    libepoxy-dev) pkg-config --exists epoxy ;;
    libsquish-dev) pkg-config --exists libsquish ;;
    libimgui-dev) pkg-config --exists imgui ;;
    libode-dev) pkg-config --exists ode ;;
    libogre-1.12-dev) pkg-config --exists OGRE-Bites ;;
    abigail-tools) command -v abidiff ;;
    lua-check) command -v luacheck ;;
    xvfb) command -v Xvfb ;;
    assimp-testmodels) [[ -d /usr/share/assimp/models ]] ;;
    # The renderer can do without these, so only Debian's are looked for.
    fonts-dejavu-core | libegl1 | libgl1 | libgl1-mesa-dri)
        ! have apt-get || [[ $(dpkg-query -W -f '${db:Status-Status}' "$1") == installed* ]]
        ;;
    gcc-mingw-w64-x86-64) command -v x86_64-w64-mingw32-gcc ;;
    gcc-*-linux-gnu) command -v "${1#gcc-}-gcc" ;;
    libc6-dev-*-cross | wine64) [[ $(dpkg-query -W -f '${db:Status-Status}' "$1") == installed* ]] ;;
    g++-mingw-w64-x86-64-win32) command -v x86_64-w64-mingw32-g++-win32 ;;
    qemu-user) command -v qemu-aarch64 ;;
    emscripten) command -v emcc ;;
    libclang-rt-dev) clang -fsanitize=address,undefined -x c -o /dev/null - <<<'int main(void) { return 0; }' ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

need() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        [[ " ${missing[*]} " == *" $package "* ]] || have "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have apt-get || die "install what Debian calls these packages, then try again: ${missing[*]}"
    if ((EUID != 0)); then
        have sudo || die "run this as root, then try again: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || die "could not install ${missing[*]}"
}

build_packages=(gcc libc6-dev meson ninja-build pkg-config)
example_packages=(g++ libassimp-dev libcglm-dev libepoxy-dev libimgui-dev libode-dev libsdl2-dev libsquish-dev libstb-dev
    fonts-dejavu-core libegl1 libgl1 libgl1-mesa-dri)
test_packages=(g++ libcriterion-dev jq locales python3-jsonschema assimp-testmodels xdotool xvfb
    libogre-1.12-dev luajit xauth
    abigail-tools clang cmake git g++-mingw-w64-x86-64-win32)
bench_packages=(g++ libbenchmark-dev libcglm-dev)
