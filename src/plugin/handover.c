// A system that is added again starts afresh. After a reload it should go on instead: it keeps its switches and timers,
// the order that others gave it, and its place among events and changes. While it is out of the world, a stand-in query
// keeps that place for it.
#include "plugin/plugin.h"

#ifndef WEFT_NO_LOADER

#include "schedule/plan.h"
#include "world/watch.h"

typedef struct wf_carried_state {
    wf_query *stand_in; // NULL unless it reads events, removals or changes.
    double timer, waited;
    uint32_t countdown;
    bool of_plugin, disabled, removed, outdated, started;
} wf_carried_state;

static bool term_tracks(const wf_term *term) {
    return term->given_match == WEFT_MATCH_ADDED || term->given_match == WEFT_MATCH_CHANGED;
}

static bool tracks_no_more_than(const wf_query *query, const wf_query *other) {
    bool covered = true;
    EACH_TERM (query, term) {
        bool found = !term_tracks(term);
        EACH_TERM (other, same) {
            found |= same->column == term->column && same->given_match == term->given_match;
        }
        covered &= found;
    }
    return covered;
}

// Snapshots know a reader by its serial.
static void take_readers_place(const weft_world *world, wf_query *to, const wf_query *from) {
    const uint32_t pages = world->store.page_count;
    if (to->queue && to->queue == from->queue) {
        to->position = from->position;
    } else if (to->marks.rows && from->marks.rows && tracks_no_more_than(to, from) && tracks_no_more_than(from, to)) {
        memcpy(to->marks.rows, from->marks.rows, pages * sizeof *to->marks.rows);
        memcpy(to->marks.summary, from->marks.summary, (pages / 64 + (size_t)1) * sizeof *to->marks.summary);
    } else {
        return;
    }
    to->serial = to->marks.reader = from->serial;
}

static bool module_is_of_plugin(const wf_schedule *schedule, uint64_t module, uint64_t plugin) {
    return module - 1 < schedule->module_count && schedule->modules[module - 1] &&
           schedule->modules[module - 1]->plugin == plugin;
}

static bool save_system_state(weft_world *world, const wf_system *system, uint64_t plugin, wf_carried_state *state) {
    const wf_body *body = &system->body;
    *state = (wf_carried_state){.timer = system->timer,
                                .waited = system->waited,
                                .countdown = system->countdown,
                                .of_plugin = module_is_of_plugin(world->schedule, system->module, plugin),
                                .disabled = body->desc.disabled,
                                .removed = system->removed && !system->outdated,
                                .outdated = system->outdated,
                                .started = system->started};
    if (!body->query->queue && !body->query->marks.rows) {
        return true;
    }
    state->stand_in = weft_query_compile(world, body->desc.terms, body->desc.term_count, system->name);
    if (!state->stand_in || !weft_query_subscribe(world, state->stand_in)) {
        return false;
    }
    take_readers_place(world, state->stand_in, body->query);
    return true;
}

bool weft_handover_begin(wf_handover *handover, weft_world *world, uint64_t plugin) {
    const wf_schedule *schedule = world->schedule;
    if (!ARRAY_RESERVE(&world->heap, handover->edges, handover->edge_capacity, schedule->edge_count) ||
        (schedule->system_count &&
         !(handover->systems = HEAP_NEW(&world->heap, wf_carried_state, schedule->system_count)))) {
        return false;
    }
    handover->system_count = schedule->system_count;
    for (uint32_t i = 0; i < handover->system_count; i++) {
        if (!save_system_state(world, schedule->systems[i], plugin, &handover->systems[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < schedule->edge_count; i++) {
        const wf_edge edge = schedule->edges[i];
        const uint64_t module =
            edge.owner < schedule->system_count ? schedule->systems[edge.owner]->module : UINT32_MAX - edge.owner;
        if (!module_is_of_plugin(schedule, module, plugin)) {
            handover->edges[handover->edge_count++] = edge;
        }
    }
    return true;
}

static void resume_system(weft_world *world, wf_system *system, const wf_carried_state *state) {
    system->body.desc.disabled = state->disabled;
    system->timer = state->timer;
    system->waited = state->waited;
    system->countdown = system->body.desc.every ? MIN(state->countdown, system->body.desc.every - 1) : 0;
    system->started = state->started && system->body.desc.phase.id == WEFT_ON_START.id;
    if (state->removed) {
        weft_system_take_out(world, system);
    } else if (system->started) {
        weft_query_unsubscribe(world, system->body.query);
    } else if (state->stand_in) {
        take_readers_place(world, system->body.query, state->stand_in);
    }
}

void weft_handover_apply(const wf_handover *handover, weft_world *world, bool layouts_are_back) {
    wf_system *const *systems = world->schedule->systems;
    for (uint32_t i = 0; i < handover->system_count; i++) {
        const wf_carried_state *state = &handover->systems[i];
        wf_system *system = systems[i];
        if (system->retired) {
            continue;
        }
        if (state->of_plugin) {
            resume_system(world, system, state);
        } else if (layouts_are_back && system->outdated && !state->outdated) {
            system->outdated = false;
            if (!state->removed && weft_system_restore(world, weft_system_at(world, i)) == WEFT_OK) {
                resume_system(world, system, state);
            }
        }
    }
    // One that contradicts the new code is dropped, and the log says so.
    for (uint32_t i = 0; i < handover->edge_count; i++) {
        if (!systems[handover->edges[i].first]->retired && !systems[handover->edges[i].second]->retired) {
            (void)weft_order_add(world, handover->edges[i]);
        }
    }
}

void weft_handover_end(wf_handover *handover, weft_world *world) {
    for (uint32_t i = 0; i < handover->system_count; i++) {
        weft_query_free(world, handover->systems[i].stand_in);
    }
    HEAP_DELETE(&world->heap, wf_carried_state, handover->systems, handover->system_count);
    ARRAY_FREE(&world->heap, handover->edges, handover->edge_capacity);
}

#endif
