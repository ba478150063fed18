// One round: a world, and random steps of every kind on it.
#include <stdio.h>
#include <stdlib.h>

#include "soak.h"

enum { STEPS = 1000, STEPS_BETWEEN_LOOK_UPS = 12, LONGEST_DRIFT = 25, STEPS_IN_A_SPELL = 100 };

void note(soak *s, event e) {
    s->tally->events[e].done++;
}

void note_change(soak *s) {
    s->version = ++s->tick;
}

void drift(soak *s) {
    if (!s->adrift && !s->open) {
        update_checkpoint(s, s->checkpoints);
    }
    s->adrift = true;
    note_change(s);
}

static void meddle_once(soak *s) {
    scene_model *m = &s->model;
    drift(s);
    m->mode = SCENE_MEDDLING;
    meddle(m);
    m->mode = SCENE_FAILING;
    note(s, EVENT_MEDDLING);
}

static void make_call(soak *s) {
    if (s->adrift) {
        meddle_once(s);
    } else {
        operate(&s->model, perform_in_any_way);
        note_change(s);
    }
}

static weft_status try_singleton(soak *s, void *argument) {
    const weft_value *v = argument;
    return v->data ? weft_singleton_set(s->model.world, v->component, v->data)
                   : weft_singleton_remove(s->model.world, v->component);
}

static void change_singleton(soak *s) {
    scene_model *m = &s->model;
    const kind k = KIND_PAIR + (kind)roll(m, KIND_OWNED + 1 - KIND_PAIR);
    const value wanted = pick_value(m, k);
    room space;
    weft_value v = {.component = m->components[k], .data = roll(m, 4) ? value_to_world(m, k, &wanted, &space) : NULL};
    EXPECT(s, persist(s, (attempt){.event = EVENT_SINGLETON, .make = try_singleton, .argument = &v}) == WEFT_OK);
    const void *found = weft_singleton_get(m->world, v.component);
    EXPECT(s, v.data ? found && digest_of_value(m, k, found) == digest_of_value(m, k, v.data) : !found);
    if (v.data && k == KIND_OWNED) {
        owned_release(&m->ledger, (void *)space.bytes);
    }
    note_change(s);
}

static void change_ballast(soak *s) {
    if (!s->adrift) {
        shift_ballast(&s->model);
        bind_nodes(&s->model);
        note_change(s);
        note(s, EVENT_BALLAST);
    }
}

static void watch(soak *s) {
    start_watching(&s->model, (kind)roll(&s->model, KIND_COUNT));
}

static weft_status try_compact(soak *s, void *argument) {
    (void)argument;
    return weft_compact(s->model.world);
}

static void tidy(soak *s) {
    remember(s, &s->still);
    if (roll(&s->model, 3)) {
        EXPECT(s, persist(s, (attempt){.event = EVENT_COMPACT, .make = try_compact}) == WEFT_OK);
    } else {
        EXPECT(s, weft_trim(s->model.world) == WEFT_OK);
        note(s, EVENT_TRIM);
    }
    recall(s, &s->still);
}

static void expect_refusals(soak *s) {
    weft_world *world = s->model.world;
    const uint64_t hash = weft_world_hash(world);
    EXPECT(s, weft_compact(world) == WEFT_ERROR_BUSY && weft_trim(world) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_undo(world) == WEFT_ERROR_BUSY && weft_redo(world) == WEFT_ERROR_BUSY);
    EXPECT(s, !weft_snapshot_create(world) && weft_last_error(world) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_snapshot_update(s->checkpoints->snapshot) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_snapshot_restore(s->checkpoints->snapshot) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_plugin_reload(world, s->plugin) == WEFT_ERROR_BUSY && weft_world_clear(world) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_world_hash(world) == hash);
    note(s, EVENT_REFUSAL);
}

/// A game changes the world freely. An editor does so inside transactions, which keeps its history fit to be undone.
typedef enum setting { PLAYING, EDITING, RECORDING, SETTING_COUNT } setting;

typedef struct step_kind {
    const char *name;
    void (*take)(soak *s);
    size_t weights[SETTING_COUNT];
} step_kind;

#define STEP(function, ...)                                                                                            \
    {                                                                                                                  \
#function, function, {                                                                                         \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

static const step_kind step_kinds[] = {
    STEP(make_call, 600, 0, 600),
    STEP(run_frame, 100, 0, 80),
    STEP(change_singleton, 15, 0, 15),
    STEP(change_ballast, 8, 0, 8),
    STEP(meddle_once, 6, 0, 8),
    STEP(send_events, 15, 15, 10),
    STEP(read_events, 5, 5, 3),
    STEP(read_view, 25, 25, 15),
    STEP(watch, 10, 5, 5),
    STEP(replace_threads, 10, 5, 5),
    STEP(tidy, 15, 20, 0),
    STEP(take_snapshot, 30, 30, 0),
    STEP(restore_snapshot, 8, 8, 0),
    STEP(begin_transaction, 10, 200, 25),
    STEP(commit_transaction, 0, 0, 130),
    STEP(cancel_transaction, 0, 0, 40),
    STEP(undo, 15, 160, 0),
    STEP(redo, 10, 110, 0),
    STEP(clear_history, 2, 2, 0),
    STEP(expect_refusals, 0, 0, 10),
    STEP(reload, 16, 36, 0),
    STEP(reload_badly, 10, 18, 0),
    STEP(save_and_load, 8, 8, 4),
    STEP(save_and_replace, 4, 2, 0),
    STEP(update_replica, 25, 25, 0),
};

static const step_kind *pick_step(soak *s, setting now) {
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(step_kinds); i++) {
        total += step_kinds[i].weights[now];
    }
    const step_kind *step = step_kinds;
    for (size_t ticket = roll(&s->model, total); ticket >= step->weights[now]; step++) {
        ticket -= step->weights[now];
    }
    return step;
}

static void return_to_reference(soak *s) {
    if (s->open) {
        cancel_transaction(s);
    } else {
        restore_checkpoint(s, s->checkpoints);
    }
}

static void verify(soak *s) {
    scene_model *m = &s->model;
    const bool thorough = m->step % STEPS_BETWEEN_LOOK_UPS == 0;
    verify_history(s);
    verify_watchers(m);
    if (thorough || s->adrift || roll(m, 3) == 0) {
        verify_soundness(m);
    }
    if (thorough && !s->adrift && !has_failed(m)) {
        verify_look_ups(m);
    }
}

static void play(soak *s) {
    static const step_kind returning = STEP(return_to_reference, 0);
    scene_model *m = &s->model;
    const bool tracing = getenv("WEFT_SOAK_TRACE");
    setting spell = PLAYING;
    for (size_t adrift_for = 0; m->step < STEPS && !has_failed(m); m->step++) {
        if (m->step && m->step % STEPS_IN_A_SPELL == 0) {
            spell = roll(m, 2) ? PLAYING : EDITING;
        }
        adrift_for = s->adrift ? adrift_for + 1 : 0;
        const step_kind *step = adrift_for > LONGEST_DRIFT ? &returning : pick_step(s, s->open ? RECORDING : spell);
        m->operation = step->name;
        weft_clear_error(m->world);
        step->take(s);
        if (tracing) {
            (void)fprintf(stderr, "%zu: %s, %s; edition %d, %zu open%s\n", m->step, step->name, m->operation,
                          s->edition, s->open, s->adrift ? ", adrift" : "");
        }
        if (!has_failed(m)) {
            verify(s);
        }
    }
}

static void set_up(soak *s, uint64_t seed) {
    scene_model *m = &s->model;
    scene_open(m, (model_options){seed, STEPS, seed % 4 ? 30 : 120}, SCENE_FAILING);
    m->keeps_copies = true;
    note_edition(s, 1 + (int)roll(m, EDITIONS));
    EXPECT(s, add_first_systems(s) && (s->plugin = load_guest(s, m->world)).id && add_last_systems(s));
    if (has_failed(m)) {
        return;
    }
    open_replica(s);
    open_readers(s);
    change_ballast(s);
    replace_threads(s);
    update_checkpoint(s, s->checkpoints);
}

// The world ends as it is, with its snapshots, its history and any open transactions.
model_result soak_round(uint64_t seed, const char *folder, const char *scratch, tally *counts) {
    soak *s = calloc(1, sizeof *s);
    if (!s) {
        abort();
    }
    s->tally = counts;
    s->folder = folder;
    (void)snprintf(s->plugin_path, sizeof s->plugin_path, "%s/guest.plugin", scratch);
    set_up(s, seed);
    play(s);
    EXPECT(s, weft_world_destroy(s->replica) == WEFT_OK);
    scene_close(&s->model);
    EXPECT(s, atomic_load(&s->orders.tokens) == 0);
    (void)remove(s->plugin_path);
    add_scene_counts(counts, &s->model);
    const model_result result = s->model.result.model;
    free(s);
    return result;
}
