// Running one stage of declared systems, on the calling thread or on several.
#ifndef WEFT_SRC_SCHEDULE_STAGE_H
#define WEFT_SRC_SCHEDULE_STAGE_H

#include "schedule/schedule.h"
#include "world/descent.h"
#include "world/pass.h"

typedef struct wf_member {
    wf_system *system;
    uint64_t serial;
    float dt;
} wf_member;

// Checking mode. The task tells it of each batch, before and after.
typedef struct wf_audit {
    uint64_t *expected; // By column.
    void (*batch)(const struct wf_stage *stage, const wf_pass *pass, uint32_t page, bool done);
} wf_audit;

typedef struct wf_stage {
    weft_world *world;
    const weft_step *step;
    wf_system *leader;  // Keeps the stage's timing.
    wf_audit *audit;    // In checking mode.
    wf_descent descent; // For a parent-first system, which has a stage to itself.
    uint32_t count;
    wf_member members[STAGE_SYSTEMS];
} wf_stage;

// Some pages for one group, or all the work of a system that cannot be split.
typedef struct wf_task {
    uint32_t members; // A bit for each.
    uint32_t group;   // Of pages, or ALL_PAGES.
    uint64_t pages;
    uint32_t first_tier, tier_count; // For a parent-first system, in the place of those two.
} wf_task;

#define ALL_PAGES UINT32_MAX
#define EACH_MEMBER(members, i)                                                                                        \
    for (uint32_t left_ = (members), i; left_ && ((i) = lowest_bit(left_), true); left_ &= left_ - 1)

static inline wf_task whole_task(const wf_stage *stage, uint32_t members) {
    return (wf_task){.members = members, .group = ALL_PAGES, .tier_count = stage->descent.count};
}

// The world is locked.
void weft_task_run(const wf_stage *stage, const wf_task *task, uint32_t worker);

// Sets the schedule's `run_tiers`.
void weft_tasks_expect_tiers(wf_schedule *schedule);

weft_status weft_stage_run(wf_stage *stage);

// Runs those members on the crew's threads, if that is worth it. The world is locked.
void weft_stage_share(const wf_stage *stage, uint32_t members);

// Reductions.
void weft_partials_expect(wf_schedule *schedule);
void weft_partials_free(weft_world *world, wf_body *body);

// Zones, for the profiler's callbacks, the trace and the statistics. Ending one gives its length.
static inline bool schedule_is_measured(const wf_schedule *schedule) {
    return schedule->profiling || schedule->tracing;
}

static inline uint64_t zone_begin(weft_world *world, const char *name, uint32_t worker) {
    return schedule_is_measured(world->schedule) ? world->schedule->begin_zone(world, name, worker) : 0;
}

static inline uint64_t zone_end(weft_world *world, const char *name, uint32_t worker, uint64_t begin) {
    return schedule_is_measured(world->schedule) ? world->schedule->end_zone(world, name, worker, begin) : 0;
}

#endif
