// The order of the systems, and which of them may share a stage.
#ifndef WEFT_SRC_SCHEDULE_PLAN_H
#define WEFT_SRC_SCHEDULE_PLAN_H

#include "schedule/schedule.h"

// Adds an edge, unless it would close a cycle or contradict the phases. Records any error.
weft_status weft_order_add(weft_world *world, wf_edge edge);

// Whether an edge agrees with the phases of its systems. Records any error.
weft_status weft_order_check_phases(weft_world *world, wf_edge edge);

// Drops the edges of systems that went with their modules.
void weft_order_drop_retired(wf_schedule *schedule);

// Fills the plan and each phase's range of it: in order of registration, but each system after those that it must
// follow.
void weft_order_sort(wf_schedule *schedule);

// Why a later system must wait for an earlier one.
typedef enum wf_reason {
    REASON_NONE,
    REASON_ORDER,
    REASON_WORLD_SYSTEM,
    REASON_COMMANDS,
    REASON_CONDITION,
    REASON_LOOKUP,
    REASON_SINGLETON,
    REASON_CHANGES,
    REASON_SAME_CONTEXT,
    REASON_PARENTS,
    REASON_WRITE,
    REASON_PINNED
} wf_reason;

typedef struct wf_dependency {
    wf_reason reason;
    size_t component; // An index, or SIZE_MAX.
    bool barrier;     // Else the stage can keep the order itself: page by page, or on the calling thread.
} wf_dependency;

wf_dependency weft_plan_dependency(const wf_schedule *schedule, const wf_system *earlier, const wf_system *later);

// Brings the plan up to date. It needs no memory, and must not be called while a phase runs.
void weft_plan_update(wf_schedule *schedule);

#endif
