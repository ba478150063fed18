# shellcheck shell=bash
# The commands that open a project, or run Weft inside another host. A part of ./dev.

# open_project PROGRAM ARGUMENTS... Without a project it opens a copy of the sample, so that no edit lands in the checkout.
open_project() {
    local argument is_value=false named=false sample=$root/build-dev/sample
    target=$1
    shift
    for argument in "$@"; do
        if $is_value || [[ $argument == --*=* ]]; then
            is_value=false
        elif [[ $argument == --* && $argument != --help ]]; then
            is_value=true
        else
            named=true
        fi
    done
    need "${build_packages[@]}" "${example_packages[@]}"
    build_optimised demo -Dexamples=enabled
    if ! $named; then
        if [[ ! -e $sample ]]; then
            cp -R "$root/examples/sample" "$sample"
            rm "$sample/meson.build"
        fi
        say "Opening build-dev/sample, your copy of examples/sample. Move it to keep it, or delete it to start afresh"
        set -- "$sample" "$@"
    fi
    exec "$built/$target" "$@"
}

command_embed() {
    need "${build_packages[@]}" "${example_packages[@]}" libogre-1.12-dev
    [[ ${DISPLAY:-} ]] || need xvfb xauth
    target=examples/embed/weft-embed
    build_optimised demo -Dexamples=enabled
    [[ -z ${DISPLAY:-} ]] || exec "$built/$target" "$@"
    # Of two screenshots, the caller's is the later and so counts.
    exec xvfb-run -a -s '-screen 0 1280x720x24' "$built/$target" --screenshot "$built/embed.png" "$@"
}

command_luajit() {
    need "${build_packages[@]}" luajit
    target=luajit-example
    build_optimised luajit -Dexamples=auto
    if [[ ${1:--} == -* ]]; then
        set -- "$root/examples/luajit/fireworks.lua" "$@"
    fi
    LUA_PATH="$root/examples/luajit/?.lua;$built/examples/luajit/?.lua;${LUA_PATH:-;}" \
        WEFT_LIBRARY=$built/src/libweft.so exec luajit "$@"
}
