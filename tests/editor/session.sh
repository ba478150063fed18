#!/usr/bin/env bash
# session.sh EDITOR PLAYER makes a small game in the editor as a user would, and then plays it.
set -euo pipefail
editor=$(realpath "$1")
player=$(realpath "$2")
# shellcheck source=tests/editor/driver.sh
source "$(dirname "$0")/driver.sh"

scratch=$(mktemp -d)
trap 'stop_all; rm -rf "$scratch"' EXIT
cd "$scratch"
ulimit -c 0
export XDG_CACHE_HOME=$scratch/cache XDG_STATE_HOME=$scratch/state
unset WAYLAND_DISPLAY
# For a build with AddressSanitizer: libdbus, which SDL loads, keeps a buffer for good.
echo 'leak:libdbus-1.so' >leaks
export LSAN_OPTIONS=suppressions=$scratch/leaks

open_editor() {
    start_editor "$editor" --size 1024x768 game
}

rename_to() {
    press F2
    enter "$1"
    see_state selection "$1"
}

add_component() {
    click "Inspector/Add Component"
    type_text "$1"
    click "Add/$1"
    see "Inspector/header/$1"
}

set_field() {
    click "Inspector/$1"
    enter "$2"
    see "Inspector/$1" "$2"
}

# rewrite SED_SCRIPT saves the new component's source, as a text editor would.
rewrite() {
    sed -i "$1" game/src/lift.c
}

# holds FILE FILTER. For the filter, `named` is the one entity of a name.
holds() {
    jq -e 'def named($name): [.entities[] | select(.name == $name)] | if length == 1 then .[0] else error($name) end;'"$2" \
        "$1" >/dev/null || fail "$2 is not true of: $(<"$1")"
}

start_display 1024x768
mkdir -p game/.git
open_editor
see_state entities 2

echo "Build a scene"
click Menu/Entity Entity/Empty
rename_to Floor
add_component PlaneCollider
set_field 'Transform.position[1]' -1
click Menu/Entity Entity/Cube
rename_to Box
add_component RigidBody
add_component BoxCollider
click Menu/Entity Entity/Empty
rename_to Group
click Menu/Entity Entity/Sphere
rename_to Ball
see_state modified 1

echo "Reparent, duplicate, cut and paste"
drag Hierarchy/row/Ball Hierarchy/row/Group
see Hierarchy/row/Ball 1
click Hierarchy/row/Ball
press ctrl+d
see_state entities 7
rename_to Twin
see Hierarchy/row/Twin 1
press ctrl+x
see_state entities 6
see_no Hierarchy/row/Twin
click Hierarchy/row/Floor
press ctrl+v
see Hierarchy/row/Twin 0

echo "Edit a field, and undo"
click Hierarchy/row/Box
set_field 'Transform.position[1]' 3
set_field 'Transform.position[1]' 70
press ctrl+z
see 'Inspector/Transform.position[1]' 3

echo "Make a component"
click Menu/Game "Game/New Component..."
enter Transform
await "a refusal" grep -qP '^item\tNew Component/error\t.*taken by the type Transform' map
click "New Component/name"
press ctrl+a
enter Lift
click Systems/filter
enter lift
see Systems/enabled/lift_update 1
click Hierarchy/row/Twin
add_component Lift
set_field Lift.speed 2

echo "Remove a system"
click Systems/remove/lift_update
see Systems/add/lift_update

echo "Play, and change the source meanwhile"
click Toolbar/Play
see_state mode play
await "some steps" is_above 5 state fixed_steps
see 'Inspector/Transform.position[0]' 0
click Console/Clear
rewrite 's|// transform->position|transform->position|; s|float elapsed;|& float height;|; s|speed, elapsed,|& height,|'
see_log 'info\t.*Reloaded the game'
see Inspector/Lift.height 0
see Inspector/Lift.speed 2

# moves_on waits until the new code has moved the selection from where it is now.
has_moved() {
    shows 'Inspector/Transform.position[0]' && [[ ${found##*$'\t'} != "$1" ]]
}
moves_on() {
    see 'Inspector/Transform.position[0]'
    await "the code to move the entity" has_moved "${found##*$'\t'}"
}
moves_on

echo "Break the source"
echo 'int broken = ;' >>game/src/lift.c
see_log "error\t.*lift.c:$(wc -l <game/src/lift.c)\t.*expected expression"
see_state build failed
see_state mode play
moves_on
rewrite '/int broken/d'
see_state build idle

echo "Stop, save and reopen"
click Toolbar/Stop
see_state mode edit
see 'Inspector/Transform.position[0]' 0
press ctrl+s
see_state modified 0
holds game/scene.json '
    (.entities | length) == 7 and named("Ball").parent == named("Group").id and named("Twin").parent == null
    and named("Twin").components.Mesh.path == "builtin:sphere"
    and named("Twin").components.Lift == {speed: 2, elapsed: 0, height: 0}
    and named("Twin").components.Transform.position[0] == 0
    and named("Box").components.Transform.position[1] == 3 and named("Box").components.RigidBody.velocity == [0, 0, 0]
    and .systems.lift_update == "removed" and .systems.lift_fixed_update == "enabled"'
cp game/scene.json saved.json
xdotool key ctrl+q
editor_ends 0
open_editor
see_state entities 7
see_log 'info\t.*Loaded the game'
see_state modified 0
see_no Dialog/Recover
click Systems/filter
enter lift
see Systems/add/lift_update
click Hierarchy/row/Twin
see Inspector/Lift.speed 2

echo "Run it in the player"
"$player" game --backend none --frames 120 --save played.json
holds played.json '
    (named("Box").components.Transform.position[1] + 0.5 | fabs) < 0.01
    and (named("Twin").components.Transform.position[0] - 4 | fabs) < 0.01 and named("Twin").components.Lift.elapsed == 0'

echo "Crash in play, and recover"
set_field Lift.speed 5
click Toolbar/Play
moves_on
line=$(grep -n 'transform->position' game/src/lift.c | cut -d: -f1)
rewrite "${line}s|.*|*(volatile float *)16 = 0;|"
editor_ends 139
grep -q '^weft-editor crashed on a bad address' editor.log || fail "the crash was not reported"
grep -q "^lift_fixed_update at .*/lift.c:$line" editor.log || fail "the backtrace lacks the function and its line"
open_editor
click Dialog/Recover
see_state modified 1
click Hierarchy/row/Twin
see Inspector/Lift.speed 5
see_log 'info\t.*Loaded the game'
cmp saved.json game/scene.json || fail "the scene's file changed before it was saved"
press ctrl+s
see_state modified 0
diff <(jq '(.entities[] | select(.name == "Twin") | .components.Lift.speed) = 5' saved.json) <(jq . game/scene.json) ||
    fail "what was recovered is not the edited scene"

echo "Reload while a box has the keyboard"
click Inspector/Lift.speed
type_text 6
rewrite 's|float height;|& weft_entity target;|; s|elapsed, height,|& target,|'
see Inspector/Lift.target null
press Return

echo "Cut and paste both ends of a reference"
drag Hierarchy/row/Box Inspector/Lift.target
see_state undo "Edit Lift.target"
for name in Box Twin; do
    click "Hierarchy/row/$name"
    press ctrl+x
    press ctrl+v
    see_state undo Paste
done

echo "Save in the middle of a name, over another program's change"
echo >>game/scene.json
press F2
type_text Follower
press ctrl+s
click Dialog/Replace
see_state modified 0
holds game/scene.json 'named("Follower").components.Lift.target == named("Box").id'

echo "Delete a prefab together with its variant"
click Hierarchy/row/Floor Menu/Entity "Entity/Make Prefab" Menu/Entity "Entity/Make Prefab"
see_state entities 9
press ctrl+a
press Delete
see_state entities 0
press ctrl+q
point_at Dialog/Discard
xdotool click 1
editor_ends 0
