#include "history.h"

weft_status history_record(history *self, weft_world *world) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    if (self->count > 0 && clock.time < self->moments[self->count - 1].time + 1) {
        return WEFT_OK;
    }
    if (self->count == HISTORY_SECONDS) {
        struct moment oldest = self->moments[0];
        memmove(self->moments, self->moments + 1, --self->count * sizeof oldest);
        self->moments[self->count] = oldest;
    }
    struct moment *next = &self->moments[self->count];
    bool taken = next->snapshot ? weft_snapshot_update(next->snapshot) == WEFT_OK
                                : (next->snapshot = weft_snapshot_create(world)) != NULL;
    next->time = clock.time;
    self->count += taken;
    return taken ? WEFT_OK : weft_last_error(world);
}

weft_status history_rewind(history *self, weft_world *world) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    // Passing over one that is very recent lets a second press go further back.
    if (self->count > 1 && clock.time < self->moments[self->count - 1].time + 0.5) {
        self->count--;
    }
    weft_status status = self->count ? weft_snapshot_restore(self->moments[self->count - 1].snapshot) : WEFT_OK;
    return status == WEFT_OK ? weft_clock_pause(world, clock.paused) : status;
}
