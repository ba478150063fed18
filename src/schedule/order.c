// Before and after. The walks keep their stack in the systems, so a long chain needs no memory and no recursion.
#include "schedule/plan.h"

#define NO_SYSTEM UINT32_MAX

static void enter_system(wf_schedule *schedule, uint32_t index, uint32_t from) {
    wf_system *system = schedule->systems[index];
    system->visit = schedule->visit;
    system->walked_from = from;
    system->next_edge = 0;
}

// Enters the next system that `index` must follow and that this walk has not seen.
static uint32_t enter_predecessor(wf_schedule *schedule, uint32_t index) {
    wf_system *system = schedule->systems[index];
    while (system->next_edge < schedule->edge_count) {
        const wf_edge *edge = &schedule->edges[system->next_edge++];
        if (edge->second == index && schedule->systems[edge->first]->visit != schedule->visit) {
            enter_system(schedule, edge->first, index);
            return edge->first;
        }
    }
    return NO_SYSTEM;
}

static weft_status check_cycle(weft_world *world, wf_edge edge) {
    wf_schedule *schedule = world->schedule;
    wf_system *const *systems = schedule->systems;
    schedule->visit++;
    enter_system(schedule, edge.first, NO_SYSTEM);
    uint32_t at = edge.first;
    while (at != NO_SYSTEM && at != edge.second) {
        uint32_t next = enter_predecessor(schedule, at);
        at = next != NO_SYSTEM ? next : systems[at]->walked_from;
    }
    if (at == NO_SYSTEM) {
        return WEFT_OK;
    }
    wf_error error;
    (void)ERROR_SET(&error, WEFT_ERROR_CYCLE, "the order of the systems would be a cycle: %s",
                    systems[edge.first]->name);
    for (; at != NO_SYSTEM; at = systems[at]->walked_from) {
        weft_text_append(error.message, sizeof error.message, " before %s", systems[at]->name);
    }
    return weft_world_report(world, &error);
}

COLD weft_status weft_order_check_phases(weft_world *world, wf_edge edge) {
    const wf_schedule *schedule = world->schedule;
    const wf_system *first = schedule->systems[edge.first], *second = schedule->systems[edge.second];
    const weft_phase early = first->body.desc.phase, late = second->body.desc.phase;
    if (weft_phase_resolve(schedule, early) > weft_phase_resolve(schedule, late)) {
        return FAIL(world, WEFT_ERROR_CYCLE, "%s cannot run before %s, because its phase %s comes after %s",
                    first->name, second->name, weft_phase_name(world, early), weft_phase_name(world, late));
    }
    return WEFT_OK;
}

COLD weft_status weft_order_add(weft_world *world, wf_edge edge) {
    wf_schedule *schedule = world->schedule;
    for (uint32_t i = 0; i < schedule->edge_count; i++) {
        if (memcmp(&schedule->edges[i], &edge, sizeof edge) == 0) {
            return WEFT_OK;
        }
    }
    weft_status status = check_cycle(world, edge);
    status = status == WEFT_OK ? weft_order_check_phases(world, edge) : status;
    if (status != WEFT_OK) {
        return status;
    }
    if (!ARRAY_RESERVE(&world->heap, schedule->edges, schedule->edge_capacity, schedule->edge_count + 1)) {
        return FAIL_MEMORY(world, schedule->systems[edge.second]->name);
    }
    schedule->edges[schedule->edge_count++] = edge;
    schedule->plan_is_stale = true;
    return WEFT_OK;
}

void weft_order_drop_retired(wf_schedule *schedule) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < schedule->edge_count; i++) {
        const wf_edge edge = schedule->edges[i];
        if (!schedule->systems[edge.first]->retired && !schedule->systems[edge.second]->retired) {
            schedule->edges[kept++] = edge;
        }
    }
    schedule->edge_count = kept;
}

// Earlier phases have been walked, so whatever this reaches is in the system's own phase.
static uint32_t plan_with_predecessors(wf_schedule *schedule, uint32_t at, uint32_t count) {
    enter_system(schedule, at, NO_SYSTEM);
    while (at != NO_SYSTEM) {
        uint32_t next = enter_predecessor(schedule, at);
        wf_system *system = schedule->systems[at];
        if (next == NO_SYSTEM && !system->removed) {
            schedule->plan[count++] = (wf_turn){.system = system};
        }
        at = next != NO_SYSTEM ? next : system->walked_from;
    }
    return count;
}

void weft_order_sort(wf_schedule *schedule) {
    uint32_t count = 0;
    schedule->visit++;
    for (wf_phase *phase = schedule->phases; phase < schedule->phases + schedule->phase_count; phase++) {
        phase->first = count;
        phase->reduces = false;
        for (uint32_t i = 0; i < schedule->system_count; i++) {
            const wf_system *system = schedule->systems[i];
            if (system->body.desc.phase.id == phase->handle.id && system->visit != schedule->visit) {
                count = plan_with_predecessors(schedule, i, count);
            }
        }
        phase->count = count - phase->first;
    }
}

weft_status weft_system_order(weft_world *world, weft_system first, weft_system second) {
    wf_system *found;
    weft_status status = weft_check_system(world, first, &found, __func__);
    status = status == WEFT_OK ? weft_check_system(world, second, &found, __func__) : status;
    return status == WEFT_OK ? weft_order_add(world, (wf_edge){(uint32_t)first.id - 1, (uint32_t)second.id - 1,
                                                               UINT32_MAX - (uint32_t)world->importing})
                             : status;
}
