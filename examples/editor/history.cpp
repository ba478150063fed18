#include "history.h"

#include <weft/undo.h>

namespace {

uint64_t position(const weft_world *world) {
    weft_history_info info{};
    weft_history_get_info(world, &info);
    return info.position;
}

bool set_state(weft_world *world, weft_system system, SystemState state) {
    weft_system_info info;
    return weft_system_get_info(world, system, &info) == WEFT_OK &&
           (info.removed == state.removed ||
            (state.removed ? weft_system_remove : weft_system_restore)(world, system) == WEFT_OK) &&
           (info.enabled == state.enabled || weft_system_enable(world, system, state.enabled) == WEFT_OK);
}

} // namespace

void History::reset(weft_world *new_world) {
    History fresh;
    fresh.world = new_world;
    fresh.changes = changes + 1;
    fresh.finished = finished + 1;
    *this = fresh;
}

void History::record(const std::string &name) {
    if (gesture.empty()) {
        gesture = name;
    }
    recording = recording || weft_transaction_begin(world, gesture.c_str()) == WEFT_OK;
    changes++;
}

void History::push(Step step) {
    steps.resize(done++);
    steps.push_back(std::move(step));
    edited_in_play = playing;
}

void History::commit() {
    if (!recording) {
        return;
    }
    recording = false;
    const uint64_t before = position(world);
    if (weft_transaction_commit(world) != WEFT_OK) {
        // The world has cleared its history.
        steps.clear();
        done = done_before_play = 0;
        gesture_has_step = false;
    } else if (position(world) != before) {
        if (!gesture_has_step) {
            push({gesture});
        }
        gesture_has_step = true;
        steps.back().transactions++;
    }
}

void History::change_system(const std::string &name, weft_system system, SystemState state) {
    finish();
    weft_system_info info;
    if (weft_system_get_info(world, system, &info) == WEFT_OK && set_state(world, system, state)) {
        push({name, 0, system, {info.enabled, info.removed}, state});
        changes++;
    }
}

void History::end_frame(unsigned widget) {
    if (!widget || (gesture_widget && widget != gesture_widget)) {
        finish();
    } else if (in_gesture()) {
        gesture_widget = widget;
        if (playing) {
            commit();
        }
    }
}

void History::finish() {
    commit();
    finished += in_gesture();
    gesture.clear();
    gesture_widget = 0;
    gesture_has_step = false;
}

void History::cancel() {
    if (recording) {
        weft_transaction_cancel(world);
        recording = false;
    }
    if (gesture_has_step && replay(steps.back(), false)) {
        steps.resize(--done);
    }
    changes++;
    finish();
}

bool History::in_gesture() const {
    return !gesture.empty();
}

const char *History::undo_name() const {
    // The world drops its oldest transactions when they take too much memory.
    const bool possible =
        done > (playing ? done_before_play : 0) && steps[done - 1].transactions <= weft_undo_count(world);
    return possible ? steps[done - 1].name.c_str() : nullptr;
}

const char *History::redo_name() const {
    const bool possible =
        done < steps.size() && playing == edited_in_play && steps[done].transactions <= weft_redo_count(world);
    return possible ? steps[done].name.c_str() : nullptr;
}

bool History::replay(const Step &step, bool forwards) {
    changes++;
    finished++;
    if (step.system.id) {
        // A reload may have taken the system away. The log says so, and the steps beyond it stay within reach.
        set_state(world, step.system, forwards ? step.after : step.before);
    }
    for (size_t count = 0; count < step.transactions; count++) {
        if ((forwards ? weft_redo : weft_undo)(world) != WEFT_OK) {
            for (; count > 0; count--) {
                (forwards ? weft_undo : weft_redo)(world);
            }
            return false;
        }
    }
    return true;
}

void History::undo() {
    finish();
    done -= undo_name() && replay(steps[done - 1], false);
}

void History::redo() {
    finish();
    done += redo_name() && replay(steps[done], true);
}

void History::begin_play() {
    playing = true;
    done_before_play = done;
}

void History::end_play() {
    if (edited_in_play) {
        done = done_before_play;
        steps.resize(done);
    }
    playing = edited_in_play = false;
    changes++;
    finished++;
}
