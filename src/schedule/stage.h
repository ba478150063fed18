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

typedef struct wf_stage {
    weft_world *world;
    const weft_step *step;
    wf_system *leader;      // Keeps the stage's timing.
    struct wf_audit *audit; // In checking mode.
    wf_descent descent;     // For a parent-first system, which has a stage to itself.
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

weft_status weft_stage_run(wf_stage *stage);

// Reductions.
bool weft_partials_reserve(weft_world *world, wf_body *body);
void weft_partials_free(weft_world *world, wf_body *body);
void weft_partials_start(const wf_body *body, weft_batch *batch, uint32_t page);
void weft_partials_combine(weft_world *world, const wf_body *body);

// Checking mode: runs a stage of one system and verifies what it touched. The task tells the audit of each batch.
weft_status weft_audit_run(wf_stage *stage);
void weft_audit_batch(const wf_stage *stage, const wf_pass *pass, uint32_t page, bool done);

// Zones, for the profiler's callbacks, the trace and the statistics. Ending one gives its length.
static inline bool schedule_is_measured(const wf_schedule *schedule) {
    return schedule->profiling || schedule->tracing;
}

uint64_t weft_zone_begin(weft_world *world, const char *name, uint32_t worker);
uint64_t weft_zone_end(weft_world *world, const char *name, uint32_t worker, uint64_t begin);
void weft_stats_add(const wf_schedule *schedule, wf_system *system, uint64_t nanoseconds, uint64_t entities);

#endif
