// The list of phases.
#include "schedule/schedule.h"

static const char built_in_names[BUILT_IN_PHASES][16] = {"OnStart",  "PreUpdate",  "OnFixedUpdate",
                                                         "OnUpdate", "PostUpdate", "OnRender"};

bool weft_phases_init(weft_world *world, wf_schedule *schedule) {
    if (!ARRAY_RESERVE(&world->heap, schedule->phases, schedule->phase_capacity, BUILT_IN_PHASES)) {
        return false;
    }
    for (uint64_t id = 1; id <= BUILT_IN_PHASES; id++) {
        schedule->phases[schedule->phase_count++] =
            (wf_phase){.handle = {id}, .fixed = id == WEFT_ON_FIXED_UPDATE.id, .runs_paused = id == WEFT_ON_RENDER.id};
    }
    return true;
}

void weft_phases_free(weft_world *world, wf_schedule *schedule) {
    for (uint32_t i = 0; i < schedule->phase_count; i++) {
        char *name = schedule->phases[i].name;
        HEAP_DELETE(&world->heap, char, name, name ? strlen(name) + 1 : 0);
    }
    ARRAY_FREE(&world->heap, schedule->phases, schedule->phase_capacity);
}

wf_phase *weft_phase_resolve(const wf_schedule *schedule, weft_phase phase) {
    for (uint32_t i = 0; schedule && i < schedule->phase_count; i++) {
        if (schedule->phases[i].handle.id == phase.id) {
            return &schedule->phases[i];
        }
    }
    return NULL;
}

size_t weft_phase_count(const weft_world *world) {
    return !world ? 0 : world->schedule ? world->schedule->phase_count : BUILT_IN_PHASES;
}

weft_phase weft_phase_at(const weft_world *world, size_t index) {
    if (index >= weft_phase_count(world)) {
        return (weft_phase){0};
    }
    return world->schedule ? world->schedule->phases[index].handle : (weft_phase){index + 1};
}

const char *weft_phase_name(const weft_world *world, weft_phase phase) {
    if (world && phase.id - 1 < BUILT_IN_PHASES) {
        return built_in_names[phase.id - 1];
    }
    const wf_phase *found = world ? weft_phase_resolve(world->schedule, phase) : NULL;
    return found ? found->name : NULL;
}

weft_phase weft_phase_find(const weft_world *world, const char *name) {
    for (size_t i = 0; name && i < weft_phase_count(world); i++) {
        const char *candidate = weft_phase_name(world, weft_phase_at(world, i));
        if (candidate && strcmp(candidate, name) == 0) {
            return weft_phase_at(world, i);
        }
    }
    return (weft_phase){0};
}

static bool hangs_from(const wf_schedule *schedule, const wf_phase *phase, const wf_phase *root) {
    while (phase && phase != root) {
        phase = weft_phase_resolve(schedule, phase->anchor);
    }
    return phase != NULL;
}

// The index that the new phase gets if nothing contradicts it.
static uint32_t choose_place(const wf_schedule *schedule, const wf_phase *after, const wf_phase *before, bool fixed) {
    const wf_phase *phases = schedule->phases;
    uint32_t place = before ? (uint32_t)(before - phases) : schedule->phase_count;
    if (after && !before) {
        place = (uint32_t)(after - phases) + 1;
        for (uint32_t i = place; i < schedule->phase_count; i++) {
            place = hangs_from(schedule, &phases[i], after) ? i + 1 : place;
        }
    }
    uint32_t block = 0, block_end;
    while (!phases[block].fixed) {
        block++;
    }
    for (block_end = block; block_end < schedule->phase_count && phases[block_end].fixed;) {
        block_end++;
    }
    if (fixed) {
        return MIN(MAX(place, block), block_end);
    }
    return place <= block || place >= block_end ? place : before ? block : block_end;
}

static weft_status check_phase_desc(weft_world *world, const weft_phase_desc *desc) {
    const wf_schedule *schedule = world->schedule;
    wf_error error;
    if (!desc) {
        return FAIL_ARGUMENT(world, "weft_phase_add: the description is NULL");
    }
    if (weft_check_name(desc->name, "a phase", &error) != WEFT_OK) {
        return weft_world_report(world, &error);
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "the description of the phase %s " RESERVED_ADVICE, desc->name);
    }
    if (desc->fixed && desc->runs_paused) {
        return FAIL_ARGUMENT(world, "the phase %s is fixed, so it cannot go on during a pause", desc->name);
    }
    if ((desc->after.id && !weft_phase_resolve(schedule, desc->after)) ||
        (desc->before.id && !weft_phase_resolve(schedule, desc->before))) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "the phase %s is placed by a phase that this world does not have",
                    desc->name);
    }
    return schedule->running ? FAIL(world, WEFT_ERROR_BUSY, "the phase %s cannot be added inside a frame", desc->name)
                             : WEFT_OK;
}

weft_phase weft_phase_add(weft_world *world, const weft_phase_desc *desc) {
    const weft_phase none = {0};
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, __func__);
    if (!schedule || check_phase_desc(world, desc) != WEFT_OK) {
        return none;
    }
    wf_phase *namesake = weft_phase_resolve(schedule, weft_phase_find(world, desc->name));
    if (namesake && namesake->module == MODULE_GONE) {
        namesake->module = world->importing;
        return namesake->handle;
    }
    if (namesake) {
        (void)FAIL(world, WEFT_ERROR_CONFLICT, "there is already a phase named %s", desc->name);
        return none;
    }
    const wf_phase *after = weft_phase_resolve(schedule, desc->after),
                   *before = weft_phase_resolve(schedule, desc->before);
    const uint32_t place = choose_place(schedule, after, before, desc->fixed);
    if ((after && after >= schedule->phases + place) || (before && before < schedule->phases + place)) {
        (void)FAIL(world, WEFT_ERROR_CYCLE, "the phase %s cannot run after %s and before %s%s", desc->name,
                   after ? weft_phase_name(world, desc->after) : "the frame's start",
                   before ? weft_phase_name(world, desc->before) : "the frame's end",
                   after && before && after >= before
                       ? ", which do not come in that order"
                       : ", because the fixed phases stand together around OnFixedUpdate");
        return none;
    }
    const size_t name_size = strlen(desc->name) + 1;
    char *name = ARRAY_RESERVE(&world->heap, schedule->phases, schedule->phase_capacity, schedule->phase_count + 1)
                     ? HEAP_NEW(&world->heap, char, name_size)
                     : NULL;
    if (!name) {
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    memmove(&schedule->phases[place + 1], &schedule->phases[place], (schedule->phase_count - place) * sizeof(wf_phase));
    schedule->phases[place] = (wf_phase){.handle = {++schedule->phase_count},
                                         .anchor = desc->after,
                                         .name = memcpy(name, desc->name, name_size),
                                         .module = world->importing,
                                         .fixed = desc->fixed,
                                         .runs_paused = desc->runs_paused};
    return schedule->phases[place].handle;
}

weft_status weft_phase_set_runs_paused(weft_world *world, weft_phase phase, bool runs) {
    weft_status status;
    wf_phase *found = weft_phase_resolve(weft_schedule_open(world, &status, __func__), phase);
    if (!found) {
        return status != WEFT_OK
                   ? status
                   : FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the phase is null or not of this world", __func__);
    }
    if (found->fixed && runs) {
        return FAIL_ARGUMENT(world, "the phase %s is fixed, so it cannot go on during a pause",
                             weft_phase_name(world, phase));
    }
    found->runs_paused = runs;
    return WEFT_OK;
}
