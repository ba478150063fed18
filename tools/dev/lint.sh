# shellcheck shell=bash
# `./dev lint` and `./dev format`. A part of ./dev.

# The project's files that pass the given tests of find, each ended by a zero byte.
project_files() {
    find . \( -path './build*' -o -path ./.git -o -path ./.cache \) -prune -o -type f \( "$@" \) -print0
}

clang_format() (
    cd "$root"
    project_files -name '*.[ch]' -o -name '*.[ch]pp' | xargs -0 -n 32 -P "$(nproc)" clang-format "$@"
)

lint_format() {
    say "Checking the format (./dev format mends it)"
    clang_format --dry-run --Werror
}

lint_scripts() (
    say "Checking the scripts"
    cd "$root"
    # The parts of ./dev share its variables, so they are checked through it.
    shellcheck --external-sources --check-sourced dev &&
        project_files -name '*.sh' ! -path './tools/dev/*' -o -path ./.ci/run | xargs -0 shellcheck
)

lint_lua() (
    say "Checking the Lua"
    cd "$root"
    project_files -name '*.lua' | xargs -0 luacheck --quiet --std luajit
)

lint_python() (
    say "Checking the Python"
    cd "$root"
    project_files -name '*.py' | xargs -0 flake8 --max-line-length 120 &&
        project_files -name '*.py' | xargs -0 mypy --strict --no-error-summary --cache-dir build-dev/mypy
)

lint_reference() {
    say "Checking the API reference"
    write_reference
}

# GCC finds some faults only while it optimises, so it lints in the release build.
lint_gcc() {
    local werror=true
    CC=gcc CXX=g++ build_release
}

# tidy_file SOURCE OBJECT, in the release build. Ninja renews the object when the source, a header or a flag changes, so
# a pass holds until then.
tidy_file() {
    local stamp=tidy/$2.passed options=() report
    if [[ -e $2 && $stamp -nt $2 ]]; then
        return 0
    fi
    if [[ $1 == ../../src/* ]]; then
        # A function's paths multiply without end, and the analyser's own budget for them would take most of CI's time.
        options=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=40000})
    else
        options=('--checks=-clang-analyzer-*')
    fi
    # It gives Clang's warnings too, which spares a build. Unlike the release build, it sees the assertions.
    options+=(--extra-arg={-O0,-UNDEBUG,-Wno-unknown-warning-option})
    if ! report=$(clang-tidy -p tidy --quiet "${options[@]}" "$1" 2>&1); then
        grep -v ' generated\.$' <<<"$report" >&2
        return 1
    fi
    mkdir -p "${stamp%/*}" && touch "$stamp"
}

lint_tidy() (
    say "Running clang-tidy"
    cd "$root" || return
    settings=$(clang-tidy --version && project_files -name .clang-tidy -o -path ./tools/dev/lint.sh | sort -z | xargs -0 cksum)
    cd build-dev/release-werror || return
    if [[ ! -e tidy/settings || $settings != "$(<tidy/settings)" ]]; then
        rm -rf tidy && mkdir tidy && printf '%s\n' "$settings" >tidy/settings
    fi
    # clang-tidy checks a file once for each target that compiles it, so it gets a database with one entry a file.
    jq 'unique_by(.file)' compile_commands.json >tidy/compile_commands.json || return
    export -f tidy_file
    jq -r '.[] | .file, .output' tidy/compile_commands.json |
        xargs -d '\n' -n 2 -P "$(nproc)" bash -c 'tidy_file "$@"' tidy_file
)

command_lint() {
    need "${build_packages[@]}" "${example_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}" \
        clang clang-format clang-tidy doxygen flake8 lua-check mypy shellcheck
    local check failures=()
    for check in format scripts lua python reference gcc tidy; do
        "lint_$check" || failures+=("$check")
    done
    ((${#failures[@]} == 0)) || die "lint failed: ${failures[*]}"
    say "Lint is clean"
}
