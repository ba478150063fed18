// Frames, and the way into play and back. While the scene is edited the clock is paused, which stops physics, and the
// game's modules are disabled, which stops their observers and what they have in the phases that run in a pause.
#include "state.h"

#define LONGEST_FRAME 0.1F

bool project_frame(project *self, float seconds) {
    return weft_progress(self->stage.world, seconds > LONGEST_FRAME ? LONGEST_FRAME : seconds) == WEFT_OK ||
           project_fail_as(self, self->stage.world);
}

static weft_system_info system_at(const weft_world *world, size_t index) {
    weft_system_info info = {0};
    weft_system_get_info(world, weft_system_at(world, index), &info);
    return info;
}

static bool begin_play(project *self) {
    weft_world *world = self->stage.world;
    if (self->play.scene) {
        return true;
    }
    self->play.removed.count = 0;
    for (size_t i = 0; i < weft_system_count(world); i++) {
        const weft_system_info system = system_at(world, i);
        if (!LIST_PUSH(self->play.removed, system.removed && !system.gone)) {
            return project_fail(self, "cannot play: out of memory");
        }
    }
    recovery_update(self, true);
    self->play.modified = scene_is_modified(self);
    self->play.loads = self->code.loads;
    // The first step finds every WorldTransform in place, whether or not a frame has been drawn.
    self->play.scene = transform_update(world) == WEFT_OK ? weft_snapshot_create(world) : NULL;
    if (!self->play.scene) {
        return project_fail_as(self, world);
    }
    code_enable(&self->stage, true);
    return true;
}

bool project_play(project *self) {
    return begin_play(self) && weft_clock_pause(self->stage.world, false) == WEFT_OK;
}

bool project_pause(project *self) {
    return begin_play(self) && weft_clock_pause(self->stage.world, true) == WEFT_OK;
}

bool project_step(project *self) {
    return begin_play(self) && weft_clock_step(self->stage.world) == WEFT_OK;
}

static void restore_systems(const project *self) {
    weft_world *world = self->stage.world;
    for (size_t i = 0; i < weft_system_count(world); i++) {
        const bool was_removed = i < self->play.removed.count && self->play.removed.items[i];
        const weft_system_info now = system_at(world, i);
        if (was_removed != now.removed && !now.gone) {
            (was_removed ? weft_system_remove : weft_system_restore)(world, weft_system_at(world, i));
        }
    }
}

bool project_stop(project *self) {
    weft_world *world = self->stage.world;
    if (!self->play.scene) {
        return true;
    }
    if (weft_snapshot_restore(self->play.scene) != WEFT_OK) {
        return project_fail_as(self, world);
    }
    weft_snapshot_destroy(self->play.scene);
    self->play.scene = NULL;
    weft_clock_pause(world, true);
    restore_systems(self);
    code_enable(&self->stage, false);
    // What the new code's setup added during play, such as a singleton, has gone with the rest.
    if (self->code.loads != self->play.loads && self->code.library) {
        code_load(self, &self->stage, false);
    }
    scene_keep_modified(self, self->play.modified);
    return true;
}
