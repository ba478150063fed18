// Adding, removing and listing systems.
#include "schedule/schedule.h"

static void free_system(weft_world *world, wf_system *system) {
    weft_query_free(world, system->query);
    weft_heap_free(&world->heap, system, system->bytes, _Alignof(wf_system));
}

static void free_schedule(weft_world *world) {
    wf_schedule *schedule = world->schedule;
    for (uint32_t i = 0; i < schedule->system_count; i++) {
        free_system(world, schedule->systems[i]);
    }
    ARRAY_FREE(&world->heap, schedule->systems, schedule->system_capacity);
    HEAP_DELETE(&world->heap, wf_schedule, schedule, 1);
}

static bool reserve_system(weft_world *world) {
    if (!world->schedule) {
        world->schedule = HEAP_NEW(&world->heap, wf_schedule, 1);
        world->free_schedule = free_schedule;
    }
    wf_schedule *schedule = world->schedule;
    if (schedule && !schedule->commands) {
        schedule->commands = weft_buffer_create(world, true);
    }
    return schedule && schedule->commands &&
           ARRAY_RESERVE(&world->heap, schedule->systems, schedule->system_capacity, schedule->system_count + 1);
}

static weft_status check_desc(weft_world *world, const weft_system_desc *desc) {
    if (!desc) {
        return FAIL_ARGUMENT(world, "weft_system_add: the description is NULL");
    }
    wf_error error;
    const char *name = desc->name;
    if (weft_check_name(name, "a system", &error) != WEFT_OK) {
        return weft_world_report(world, &error);
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "the description of the system %s " RESERVED_ADVICE, name);
    }
    if (!!desc->batch + !!desc->each + !!desc->world_batch != 1 || (desc->batch_avx2 && !desc->batch)) {
        return FAIL_ARGUMENT(world, "the system %s needs exactly one of batch, each and world_batch", name);
    }
    if (desc->phase.id && !phase_exists(desc->phase)) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "the system %s names a phase that this world does not have", name);
    }
    const wf_system *namesake = weft_system_resolve(world, weft_system_find(world, name));
    if (namesake && !namesake->removed) {
        return FAIL(world, WEFT_ERROR_CONFLICT, "there is already a system named %s (give this one another .name)",
                    name);
    }
    if (namesake && (namesake == world->schedule->current || world->schedule->commands->flushing)) {
        return FAIL(world, WEFT_ERROR_BUSY, "the system %s cannot be replaced while it runs or commands are applied",
                    name);
    }
    return WEFT_OK;
}

static wf_system *copy_desc(weft_world *world, const weft_system_desc *desc, wf_query *query) {
    size_t name_size = strlen(desc->name) + 1,
           bytes = sizeof(wf_system) + desc->term_count * sizeof(weft_term) + name_size;
    wf_system *system = weft_heap_allocate(&world->heap, bytes, _Alignof(wf_system));
    if (system) {
        weft_term *terms = (weft_term *)(void *)(system + 1);
        *system = (wf_system){.desc = *desc, .query = query, .bytes = bytes, .added_in = world->schedule->phase_runs};
        for (size_t i = 0; i < desc->term_count; i++) {
            terms[i] = desc->terms[i];
            terms[i].name = query->terms[i].column->type->desc.name;
        }
        system->desc.terms = terms;
        system->desc.name = memcpy(terms + desc->term_count, desc->name, name_size);
        system->desc.phase = desc->phase.id ? desc->phase : WEFT_ON_UPDATE;
        system->desc.batch = world->avx2 && desc->batch_avx2 ? desc->batch_avx2 : desc->batch;
    }
    return system;
}

weft_system weft_system_add(weft_world *world, const weft_system_desc *desc) {
    const weft_system none = {0};
    if (check_changeable(world, __func__) != WEFT_OK || check_desc(world, desc) != WEFT_OK) {
        return none;
    }
    wf_query *query = weft_query_compile(world, desc->terms, desc->term_count, desc->name);
    if (!query) {
        return none;
    }
    wf_system *system = reserve_system(world) ? copy_desc(world, desc, query) : NULL;
    if (!system) {
        weft_query_free(world, query);
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    wf_schedule *schedule = world->schedule;
    weft_system handle = weft_system_find(world, desc->name);
    if (handle.id) {
        free_system(world, weft_system_resolve(world, handle));
    } else {
        handle.id = ++schedule->system_count;
    }
    schedule->systems[handle.id - 1] = system;
    return handle;
}

wf_system *weft_system_resolve(const weft_world *world, weft_system system) {
    return system.id - 1 < weft_system_count(world) ? world->schedule->systems[system.id - 1] : NULL;
}

weft_status weft_check_system(weft_world *world, weft_system handle, wf_system **system, const char *call) {
    weft_status status = check_changeable(world, call);
    *system = weft_system_resolve(world, handle);
    if (status == WEFT_OK && !*system) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the system is null or not of this world", call);
    }
    return status;
}

weft_status weft_system_remove(weft_world *world, weft_system system) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK) {
        found->removed = true;
    }
    return status;
}

weft_status weft_system_restore(weft_world *world, weft_system system) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK && found->removed) {
        found->removed = false;
        found->added_in = world->schedule->phase_runs;
    }
    return status;
}

weft_status weft_system_enable(weft_world *world, weft_system system, bool enabled) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK) {
        found->desc.disabled = !enabled;
    }
    return status;
}

weft_system weft_system_find(const weft_world *world, const char *name) {
    for (size_t i = 0; name && i < weft_system_count(world); i++) {
        if (strcmp(world->schedule->systems[i]->desc.name, name) == 0) {
            return weft_system_at(world, i);
        }
    }
    return (weft_system){0};
}

size_t weft_system_count(const weft_world *world) {
    return world && world->schedule ? world->schedule->system_count : 0;
}

weft_system weft_system_at(const weft_world *world, size_t index) {
    return (weft_system){index < weft_system_count(world) ? index + 1 : 0};
}

weft_status weft_system_get_info(const weft_world *world, weft_system system, weft_system_info *info) {
    if (!world || !info) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_system *found = weft_system_resolve(world, system);
    if (!found) {
        return WEFT_ERROR_STALE_HANDLE;
    }
    const weft_system_desc *desc = &found->desc;
    *info = (weft_system_info){.name = desc->name,
                               .phase = desc->phase,
                               .context = desc->context,
                               .terms = desc->terms,
                               .term_count = desc->term_count,
                               .declared = desc->batch != NULL,
                               .enabled = !desc->disabled,
                               .removed = found->removed};
    return WEFT_OK;
}
