// From the masks to stages.
//
// A stage is a run of consecutive systems with no barrier between any two. Within it, systems that can be split across
// pages and that share a component form a group, whose members take turns on each page, in order. Different groups, and
// different pages of a group, have nothing in common that is written, so they can run at the same time.
#include "schedule/plan.h"

static size_t common(const wf_system *a, wf_mask_role of_a, const wf_system *b, wf_mask_role of_b) {
    return bitset_first_common(&a->body.masks[of_a], &b->body.masks[of_b]);
}

static bool has_edge(const wf_schedule *schedule, const wf_system *earlier, const wf_system *later) {
    for (const wf_edge *edge = schedule->edges; edge && edge < schedule->edges + schedule->edge_count; edge++) {
        if (schedule->systems[edge->first] == earlier && schedule->systems[edge->second] == later) {
            return true;
        }
    }
    return false;
}

COLD wf_dependency weft_plan_dependency(const wf_schedule *schedule, const wf_system *earlier, const wf_system *later) {
    static const uint8_t clashes[][3] = {
        {MASK_WRITES, MASK_LOOKUPS, REASON_LOOKUP},
        {MASK_SINGLETON_WRITES, MASK_LOOKUPS, REASON_SINGLETON},
        {MASK_SINGLETON_WRITES, MASK_SINGLETONS, REASON_SINGLETON},
        {MASK_WRITES, MASK_TRACKS, REASON_CHANGES},
        {MASK_WRITES, MASK_TOUCHES, REASON_WRITE},
    };
    const weft_system_desc *first = &earlier->body.desc, *second = &later->body.desc;
    // Two systems that were given the same context may well pass something through it.
    const wf_reason general = has_edge(schedule, earlier, later)                             ? REASON_ORDER
                              : !first->batch || !second->batch                              ? REASON_WORLD_SYSTEM
                              : later->body.flushes                                          ? REASON_COMMANDS
                              : second->condition                                            ? REASON_CONDITION
                              : first->context && first->context == second->context          ? REASON_SAME_CONTEXT
                              : earlier->body.query->descends || later->body.query->descends ? REASON_PARENTS
                                                                                             : REASON_NONE;
    if (general != REASON_NONE) {
        return (wf_dependency){general, SIZE_MAX, true};
    }
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        const uint8_t *clash = clashes[i];
        size_t component = MIN(common(earlier, clash[0], later, clash[1]), common(later, clash[0], earlier, clash[1]));
        if (component != SIZE_MAX) {
            return (wf_dependency){clash[2], component,
                                   clash[2] != REASON_WRITE || earlier->body.whole || later->body.whole};
        }
    }
    return (wf_dependency){first->pinned && second->pinned ? REASON_PINNED : REASON_NONE, SIZE_MAX, false};
}

static bool fits_stage(const wf_schedule *schedule, const wf_turn *stage, uint32_t count, const wf_system *system) {
    size_t terms = system->body.desc.term_count;
    for (uint32_t i = 0; i < count; i++) {
        terms += stage[i].system->body.desc.term_count;
        if (weft_plan_dependency(schedule, stage[i].system, system).barrier) {
            return false;
        }
    }
    return count && count < STAGE_SYSTEMS && terms <= STAGE_TERMS;
}

// Merges the groups that share a component with the stage's newest system into one.
static void join_groups(const wf_turn *stage, uint32_t newest) {
    wf_system *system = stage[newest].system;
    system->group = newest;
    for (uint32_t i = 0; i < newest && !system->body.whole; i++) {
        const uint32_t group = stage[i].system->group;
        if (!stage[i].system->body.whole && common(stage[i].system, MASK_TOUCHES, system, MASK_TOUCHES) != SIZE_MAX) {
            for (uint32_t j = 0; j < newest; j++) {
                stage[j].system->group = stage[j].system->group == group ? newest : stage[j].system->group;
            }
        }
    }
}

static COLD void make_plan(wf_schedule *schedule) {
    schedule->plan_is_stale = false;
    weft_order_sort(schedule);
    for (wf_phase *phase = schedule->phases; phase < schedule->phases + schedule->phase_count; phase++) {
        for (uint32_t i = phase->first, stage = i; i < phase->first + phase->count; i++) {
            wf_system *system = schedule->plan[i].system;
            stage = fits_stage(schedule, &schedule->plan[stage], i - stage, system) ? stage : i;
            schedule->plan[i].stage = stage;
            schedule->plan[i].needs = &schedule->system_count;
            system->stage_nanoseconds = 0;
            phase->reduces |= system->body.reduce_count > 0;
            join_groups(&schedule->plan[stage], i - stage);
        }
    }
}

void weft_plan_update(wf_schedule *schedule) {
    if (schedule->plan_is_stale) {
        make_plan(schedule);
    }
}
