// The systems of a world. A world that never adds one has no schedule.
#ifndef WEFT_SRC_SCHEDULE_SCHEDULE_H
#define WEFT_SRC_SCHEDULE_SCHEDULE_H

#include "world/commands.h"

#define PHASE_COUNT 5

typedef struct wf_system {
    weft_system_desc desc; // With its own copy of the terms and the name, which follow it.
    wf_query *query;
    size_t bytes;
    uint64_t added_in; // The run of a phase during which it was added.
    bool removed;
    bool started; // It has had its one run in OnStart.
} wf_system;

typedef struct wf_schedule {
    wf_system **systems; // In order of registration. A handle is an index plus one.
    uint32_t system_count, system_capacity;
    weft_commands *commands;
    uint64_t phase_runs;
    const wf_system *current;
    const weft_step *world_step;
} wf_schedule;

static inline bool phase_exists(weft_phase phase) {
    return phase.id - 1 < PHASE_COUNT;
}

// NULL for a stale handle.
wf_system *weft_system_resolve(const weft_world *world, weft_system system);

// Also records the error, or one for a locked world.
weft_status weft_check_system(weft_world *world, weft_system handle, wf_system **system, const char *call);

#endif
