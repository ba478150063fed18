// Adding, removing and listing systems.
#include "schedule/plan.h"
#include "schedule/stage.h"
#include "world/watch.h"

#include <float.h>

static COLD void free_body(weft_world *world, wf_body *body) {
    weft_partials_free(world, body);
    for (size_t role = 0; role < MASK_ROLES; role++) {
        bitset_free(&body->masks[role], &world->heap);
    }
    HEAP_DELETE(&world->heap, weft_term, (weft_term *)body->desc.terms, body->desc.term_count);
    weft_query_free(world, body->query);
}

static void release_context(weft_world *world, wf_body *body) {
    void (*release)(void *context) = body->desc.release;
    void *context = body->desc.context;
    if (release) {
        body->desc.release = NULL;
        body->desc.context = NULL;
        world_release_context(world, release, context);
    }
}

void weft_systems_release(weft_world *world) {
    for (uint32_t i = 0; i < world->schedule->system_count; i++) {
        release_context(world, &world->schedule->systems[i]->body);
    }
}

void weft_systems_forget(weft_world *world, uint32_t count) {
    wf_schedule *schedule = world->schedule;
    while (!schedule->running && schedule->system_count > count &&
           schedule->systems[schedule->system_count - 1]->retired) {
        wf_system *system = schedule->systems[--schedule->system_count];
        free_body(world, &system->body);
        HEAP_DELETE(&world->heap, wf_system, system, 1);
    }
}

void weft_systems_trim(weft_world *world) {
    for (uint32_t i = 0; i < world->schedule->system_count; i++) {
        weft_partials_free(world, &world->schedule->systems[i]->body);
    }
}

void weft_systems_free(weft_world *world) {
    wf_schedule *schedule = world->schedule;
    for (uint32_t i = 0; i < schedule->system_count; i++) {
        free_body(world, &schedule->systems[i]->body);
        HEAP_DELETE(&world->heap, wf_system, schedule->systems[i], 1);
    }
    ARRAY_FREE(&world->heap, schedule->systems, schedule->system_capacity);
    ARRAY_FREE(&world->heap, schedule->plan, schedule->plan_capacity);
    ARRAY_FREE(&world->heap, schedule->edges, schedule->edge_capacity);
}

static COLD weft_status check_system_desc(weft_world *world, const weft_system_desc *desc) {
    const wf_schedule *schedule = world->schedule;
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
    if (!(desc->interval >= 0 && desc->interval <= FLT_MAX) || (desc->interval > 0 && desc->every)) {
        return FAIL_ARGUMENT(
            world, "the system %s: the interval must be finite and not negative, and cannot go with .every", name);
    }
    if (desc->phase.id && !weft_phase_resolve(schedule, desc->phase)) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "the system %s names a phase that this world does not have", name);
    }
    const wf_system *namesake = weft_system_resolve(world, weft_system_find(world, name));
    if (namesake && !namesake->removed) {
        return FAIL(world, WEFT_ERROR_CONFLICT, "there is already a system named %s (give this one another .name)",
                    name);
    }
    if (namesake && (namesake == schedule->current || schedule->crew.buffers[0]->flushing)) {
        return FAIL(world, WEFT_ERROR_BUSY, "the system %s cannot be replaced while it runs or commands are applied",
                    name);
    }
    return WEFT_OK;
}

static unsigned mask_roles(const wf_term *term) {
    const bool writes = term_writes(term), reads = term->access != WEFT_ACCESS_NONE;
    if (term_is_local(term)) {
        return (unsigned)reads << MASK_TOUCHES | (unsigned)writes << MASK_WRITES |
               (unsigned)(term->given_match == WEFT_MATCH_CHANGED) << MASK_TRACKS;
    }
    if (term->match == WEFT_MATCH_SINGLETON || term->match == WEFT_MATCH_REDUCE) {
        return (unsigned)reads << MASK_SINGLETONS | (unsigned)writes << MASK_SINGLETON_WRITES;
    }
    return (unsigned)(term->match == WEFT_MATCH_LOOKUP) << MASK_LOOKUPS;
}

static bool study_terms(weft_world *world, wf_body *body) {
    const wf_query *query = body->query;
    body->whole = body->desc.pinned || !query->has_condition || query->aliased;
    body->flushes = body->desc.sees_commands || !body->desc.batch || query->stream;
    body->partial_size = body->partial_alignment = 1;
    EACH_TERM (query, term) {
        for (unsigned roles = mask_roles(term); roles; roles &= roles - 1) {
            if (!bitset_add(&body->masks[lowest_bit(roles)], &world->heap, term->column->index)) {
                return false;
            }
        }
        body->whole |= term->match == WEFT_MATCH_SINGLETON && term_writes(term);
        if (term->match == WEFT_MATCH_REDUCE) {
            const weft_component_desc *type = &term->column->type->desc;
            const size_t offset = align_up(body->partial_size, type->alignment);
            body->reduce_terms[body->reduce_count] = (uint8_t)(term - query->terms);
            body->reduce_offsets[body->reduce_count++] = (uint32_t)offset;
            body->partial_size = offset + type->size;
            body->partial_alignment = MAX(body->partial_alignment, type->alignment);
        }
    }
    body->partial_size = align_up(body->partial_size, body->partial_alignment);
    return true;
}

// After a failure the body must still be freed.
static COLD weft_status build_body(weft_world *world, const weft_system_desc *desc, wf_body *body) {
    *body =
        (wf_body){.desc = *desc, .query = weft_query_compile_plain(world, desc->terms, desc->term_count, desc->name)};
    body->desc.terms = NULL;
    if (!body->query || (!desc->batch && weft_check_no_reduce(world, body->query, desc->name) != WEFT_OK)) {
        return world->error.status;
    }
    weft_term *terms = desc->term_count ? HEAP_NEW(&world->heap, weft_term, desc->term_count) : NULL;
    for (size_t i = 0; terms && i < desc->term_count; i++) {
        terms[i] = desc->terms[i];
        terms[i].name = body->query->terms[i].column->type->desc.name;
    }
    body->desc.terms = terms;
    body->desc.name = body->desc.after = body->desc.before = NULL;
    body->desc.phase = desc->phase.id ? desc->phase : WEFT_ON_UPDATE;
    body->desc.batch = desc->batch_avx2 && weft_world_has_avx2(world) ? desc->batch_avx2 : desc->batch;
    if ((desc->term_count && !terms) || !study_terms(world, body) || !subscribe_if_needed(world, body->query)) {
        return FAIL_MEMORY(world, desc->name);
    }
    return WEFT_OK;
}

static weft_status order_by_names(weft_world *world, uint32_t index, const char *names, bool they_come_first) {
    for (const char *at = names; at && *(at += strspn(at, ", "));) {
        char name[WEFT_MAX_NAME + 2] = "";
        size_t length = strcspn(at, ",");
        memcpy(name, at, MIN(length, sizeof name - 1));
        at += length;
        for (length = strlen(name); length && name[length - 1] == ' ';) {
            name[--length] = '\0';
        }
        const weft_system other = weft_system_find(world, name);
        if (!other.id) {
            return FAIL(world, WEFT_ERROR_NOT_FOUND,
                        "%s is to run %s \"%s\", but no system has that name (add it first)",
                        world->schedule->systems[index]->name, they_come_first ? "after" : "before", name);
        }
        const uint32_t known = (uint32_t)other.id - 1;
        weft_status status =
            weft_order_add(world, they_come_first ? (wf_edge){known, index, index} : (wf_edge){index, known, index});
        if (status != WEFT_OK) {
            return status;
        }
    }
    return WEFT_OK;
}

// Works on a copy of the edges, without those that the system's last description asked for.
static weft_status replace_edges(weft_world *world, uint32_t index, const weft_system_desc *desc) {
    wf_schedule *schedule = world->schedule;
    wf_edge *old = schedule->edges;
    uint32_t old_count = schedule->edge_count, old_capacity = schedule->edge_capacity;
    schedule->edges = NULL;
    schedule->edge_count = schedule->edge_capacity = 0;
    weft_status status = ARRAY_RESERVE(&world->heap, schedule->edges, schedule->edge_capacity, old_count)
                             ? WEFT_OK
                             : FAIL_MEMORY(world, desc->name);
    for (uint32_t i = 0; status == WEFT_OK && i < old_count; i++) {
        if (old[i].owner != index) {
            schedule->edges[schedule->edge_count++] = old[i];
            status = old[i].first == index || old[i].second == index ? weft_order_check_phases(world, old[i]) : WEFT_OK;
        }
    }
    status = status == WEFT_OK ? order_by_names(world, index, desc->after, true) : status;
    status = status == WEFT_OK ? order_by_names(world, index, desc->before, false) : status;
    if (status == WEFT_OK) {
        ARRAY_FREE(&world->heap, old, old_capacity);
        return WEFT_OK;
    }
    ARRAY_FREE(&world->heap, schedule->edges, schedule->edge_capacity);
    schedule->edges = old;
    schedule->edge_count = old_count;
    schedule->edge_capacity = old_capacity;
    return status;
}

static COLD wf_system *append_system(weft_world *world, const char *name) {
    wf_schedule *schedule = world->schedule;
    const size_t count = schedule->system_count + 1;
    bool room = ARRAY_RESERVE(&world->heap, schedule->systems, schedule->system_capacity, count) &&
                ARRAY_RESERVE(&world->heap, schedule->plan, schedule->plan_capacity, count);
    wf_system *system = room ? HEAP_NEW(&world->heap, wf_system, 1) : NULL;
    if (!system) {
        (void)FAIL_MEMORY(world, name);
        return NULL;
    }
    memcpy(system->name, name, strlen(name));
    system->removed = true;
    return schedule->systems[schedule->system_count++] = system;
}

static void put_in(wf_schedule *schedule, wf_system *system) {
    system->removed = false;
    system->added_in = schedule->phase_runs;
    schedule->plan_is_stale = true;
}

COLD weft_system weft_system_add_plain_(weft_world *world, const weft_system_desc *desc) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, "weft_system_add");
    if (!schedule || check_system_desc(world, desc) != WEFT_OK) {
        return (weft_system){0};
    }
    const weft_system known = weft_system_find(world, desc->name);
    wf_body body;
    wf_system *system = build_body(world, desc, &body) != WEFT_OK ? NULL
                        : known.id                                ? weft_system_resolve(world, known)
                                                                  : append_system(world, desc->name);
    const weft_system handle = {known.id ? known.id : schedule->system_count};
    if (system) {
        wf_body replaced = system->body;
        system->body = body;
        if (replace_edges(world, (uint32_t)handle.id - 1, desc) == WEFT_OK) {
            free_body(world, &replaced);
            system->module = world->importing;
            system->retired = system->outdated = system->muted = system->started = false;
            system->countdown = 0;
            system->timer = system->waited = 0;
            put_in(schedule, system);
            release_context(world, &replaced);
            return handle;
        }
        system->body = replaced;
        if (!known.id) {
            HEAP_DELETE(&world->heap, wf_system, schedule->systems[--schedule->system_count], 1);
        }
    }
    free_body(world, &body);
    return (weft_system){0};
}

weft_system weft_system_add(weft_world *world, const weft_system_desc *desc) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, __func__);
    if (!schedule) {
        return (weft_system){0};
    }
    weft_world_expect_extras(world);
    weft_tasks_expect_tiers(schedule);
    weft_partials_expect(schedule);
    return weft_system_add_plain_(world, desc);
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

void weft_system_take_out(weft_world *world, wf_system *system) {
    system->removed = true;
    world->schedule->plan_is_stale = true;
    // One that is running still reads its queue, and is taken out again when it has finished.
    if (system != world->schedule->current) {
        unsubscribe_if_needed(world, system->body.query);
    }
    // It cannot come back, and the code of its module may be about to be unloaded.
    if (system->retired) {
        release_context(world, &system->body);
    }
}

COLD void weft_systems_outdate(weft_world *world, const wf_column *column) {
    for (uint32_t i = 0; i < world->schedule->system_count; i++) {
        wf_system *system = world->schedule->systems[i];
        const wf_query *query = system->body.query;
        for (uint32_t k = 0; k < query->term_count; k++) {
            const wf_term *term = &query->terms[k];
            if (term->column != column) {
                continue;
            }
            ((weft_term *)system->body.desc.terms)[k].component = column->handle;
            system->outdated |= term->access != WEFT_ACCESS_NONE || term->match == WEFT_MATCH_LOOKUP;
        }
        if (system->outdated && !system->removed) {
            weft_system_take_out(world, system);
            WEFT_LOG(world, WEFT_LOG_WARNING,
                     "the system %s was removed, because it uses the old layout of %s (add the new build of it)",
                     system->name, column->type->desc.name);
        }
    }
}

weft_status weft_system_remove(weft_world *world, weft_system system) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK) {
        weft_system_take_out(world, found);
    }
    return status;
}

weft_status weft_system_restore(weft_world *world, weft_system system) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status != WEFT_OK || !found->removed) {
        return status;
    }
    if (found->retired) {
        return FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: %s went with its module (import that again)", __func__,
                    found->name);
    }
    if (found->outdated) {
        return FAIL(world, WEFT_ERROR_UNKNOWN_COMPONENT,
                    "%s: %s uses the old layout of a type (add the new build of it)", __func__, found->name);
    }
    if (!subscribe_if_needed(world, found->body.query)) {
        return FAIL_MEMORY(world, __func__);
    }
    put_in(world->schedule, found);
    return WEFT_OK;
}

weft_status weft_system_enable(weft_world *world, weft_system system, bool enabled) {
    wf_system *found;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK) {
        found->body.desc.disabled = !enabled;
    }
    return status;
}

weft_system weft_system_find(const weft_world *world, const char *name) {
    for (size_t i = 0; name && i < weft_system_count(world); i++) {
        if (strcmp(world->schedule->systems[i]->name, name) == 0) {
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
    const weft_system_desc *desc = &found->body.desc;
    *info = (weft_system_info){.name = found->name,
                               .phase = desc->phase,
                               .context = desc->context,
                               .terms = desc->terms,
                               .term_count = desc->term_count,
                               .module = {found->module},
                               .declared = desc->batch != NULL,
                               .enabled = !desc->disabled,
                               .removed = found->removed,
                               .gone = found->retired || found->outdated};
    return WEFT_OK;
}
