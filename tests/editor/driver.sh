# shellcheck shell=bash
# Starts the editor on a display of its own, and works it with the mouse and keys. The editor's --ui-map says where the
# widgets are and what has been handled, so every wait is for a condition.

patience=120 # Seconds, for a machine that is very busy.
editor_id=
display_id=

fail() {
    printf 'line %s: %s\n' "${BASH_LINENO[-2]}" "$*" >&2
    tail -n 200 map editor.log >&2 || true
    exit 1
}

# await WHAT COMMAND... tries the command until it succeeds.
await() {
    local deadline=$((SECONDS + patience))
    until "${@:2}"; do
        [[ -z $editor_id ]] || kill -0 "$editor_id" 2>/dev/null || "${@:2}" || fail "the editor ended before $1"
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        sleep 0.04
    done
}

start_display() {
    Xvfb -displayfd 3 -screen 0 "${1}x24" -nolisten tcp -noreset 3>display 2>display.log &
    display_id=$!
    await "a display" test -s display
    DISPLAY=:$(<display)
    export DISPLAY SDL_VIDEODRIVER=x11
}

stop_all() {
    [[ -z $editor_id ]] || kill -KILL "$editor_id" 2>/dev/null || true
    [[ -z $display_id ]] || kill "$display_id" 2>/dev/null || true
    wait
}

# start_editor COMMAND...
start_editor() {
    rm -f map
    inputs=0
    "$@" --ui-map map >editor.log 2>&1 &
    editor_id=$!
    await "the first frame" test -s map
}

has_ended() {
    ! kill -0 "$editor_id" 2>/dev/null
}

# editor_ends STATUS
editor_ends() {
    local status=0
    await "the editor's end" has_ended
    wait "$editor_id" || status=$?
    editor_id=
    [[ $status == "$1" ]] || fail "the editor's status is $status, not $1"
}

# Reading the map

# look_up FIELD... leaves in $found the remaining fields of the first line that begins with these.
look_up() {
    local IFS=$'\t' text
    text=$'\n'$(<map)$'\n'
    [[ $text == *$'\n'"$*"$'\t'* ]] || return 1
    text=${text#*$'\n'"$*"$'\t'}
    found=${text%%$'\n'*}
}

is_state() {
    look_up state "$1" && [[ $found == "$2" ]]
}

shows() {
    look_up item "$1" && [[ $# == 1 || ${found##*$'\t'} == "$2" ]]
}

lacks() {
    ! look_up item "$1"
}

is_above() {
    look_up "${@:2}" && ((found > $1))
}

# Each waits until it is so. In see_log, PATTERN is for a line's level, place and text, with tabs between.
see_state() { await "$1 to be '$2'" is_state "$@"; }
see() { await "$*" shows "$@"; }
see_no() { await "$1 to go" lacks "$1"; }
see_log() { await "'$1' in the console" grep -qP "^log\t$1" map; }

# Input

# send COUNT ARGUMENTS... runs xdotool, and waits until the editor has handled that many presses.
send() {
    xdotool "${@:2}"
    inputs=$((inputs + $1))
    await "the editor to handle: ${*:2}" is_above $((inputs - 1)) inputs
}

# point_at WIDGET
point_at() {
    local x y width height
    see "$1"
    read -r x y width height _ <<<"$found"
    xdotool mousemove $((x + width / 2)) $((y + height / 2))
}

# click WIDGET...
click() {
    local widget
    for widget in "$@"; do
        point_at "$widget"
        send 1 click 1
    done
}

drag() {
    point_at "$1"
    send 1 mousedown 1
    point_at "$2"
    xdotool mouseup 1
}

# The editor counts the press of a modifier too.
press() {
    local joins=${1//[^+]/}
    send $((1 + ${#joins})) key --delay 0 "$1"
}

# Into the box that has the keyboard.
type_text() {
    local shifted=${1//[^[:upper:]_]/}
    see_state typing 1
    send $((${#1} + ${#shifted})) type --delay 0 -- "$1"
}

enter() {
    type_text "$1"
    press Return
}
