#include "timeline_model.h"

#include "chaos.h"
#include "components.h"

#include "random.h"

#include <stdio.h>
#include <stdlib.h>

static char problem[768];

// Keeps the first.
static bool require(const chaos *state, bool condition, const char *text, int line) {
    const char *unsound = problem[0] ? NULL : chaos_check(state);
    if (!problem[0] && (!condition || unsound)) {
        snprintf(problem, sizeof problem, "line %d: %s (last error: %s)", line, unsound ? unsound : text,
                 weft_last_error_message(state->world));
    }
    return !problem[0];
}

#define REQUIRE(state, condition) require(state, condition, #condition, __LINE__)

static void begin(chaos *state, uint64_t *seed, bool lively) {
    problem[0] = '\0';
    chaos_open(state, lively);
    for (size_t left = random_below(seed, 300); left; left--) {
        chaos_live(state, seed);
    }
}

static const char *finish(chaos *state) {
    const char *fault = problem[0] ? NULL : chaos_close(state);
    if (fault) {
        snprintf(problem, sizeof problem, "at the end: %s", fault);
    }
    return problem[0] ? problem : NULL;
}

static uint64_t seen(const chaos *state) {
    const size_t count = weft_entity_count(state->world);
    weft_entity *all = malloc((count + 1) * sizeof *all);
    uint64_t digest = weft_world_hash(state->world);
    weft_list_entities(state->world, all, count);
    for (size_t i = 0; i < count; i++) {
        digest = digest_add(digest, all[i].id);
    }
    free(all);
    return digest;
}

typedef weft_status (*call_fn)(chaos *state, void *argument);

static weft_status persevere(chaos *state, bool failing, call_fn call, void *argument) {

    for (size_t allowed = 0; failing && !problem[0]; allowed += 1 + allowed / 8) {
        const uint64_t before = weft_world_hash(state->world);
        const size_t undoable = weft_undo_count(state->world), redoable = weft_redo_count(state->world);
        heap_fail(&state->heap, allowed, SIZE_MAX);
        const weft_status status = call(state, argument);
        heap_recover(&state->heap);
        if (status != WEFT_ERROR_OUT_OF_MEMORY) {
            return status;
        }
        REQUIRE(state, weft_world_hash(state->world) == before);
        REQUIRE(state, weft_undo_count(state->world) == undoable && weft_redo_count(state->world) == redoable);
    }
    return call(state, argument);
}

static weft_status update(chaos *state, void *snapshot) {
    (void)state;
    return weft_snapshot_update(snapshot);
}

static weft_status restore(chaos *state, void *snapshot) {
    (void)state;
    return weft_snapshot_restore(snapshot);
}

#define REPLAYED_STEPS 40

const char *model_replays(uint64_t seed, bool failing) {
    chaos state;
    begin(&state, &seed, true);
    weft_snapshot *early = weft_snapshot_create(state.world), *late = weft_snapshot_create(state.world);
    for (int round = 0; round < 4 && REQUIRE(&state, persevere(&state, failing, update, early) == WEFT_OK); round++) {
        uint64_t digests[REPLAYED_STEPS + 1], first = seed;
        for (size_t i = 0; i <= REPLAYED_STEPS; i++) {
            digests[i] = seen(&state);
            chaos_live(&state, &seed);
        }
        const uint64_t last = seen(&state);
        REQUIRE(&state, weft_snapshot_update(late) == WEFT_OK);
        if (random_below(&seed, 2)) {
            weft_trim(state.world);
        }
        REQUIRE(&state, persevere(&state, failing, restore, early) == WEFT_OK);
        const size_t steps = round % 2 ? REPLAYED_STEPS : REPLAYED_STEPS / 4;
        for (size_t i = 0; i <= steps && REQUIRE(&state, seen(&state) == digests[i]); i++) {
            chaos_live(&state, &first);
        }
        REQUIRE(&state, persevere(&state, failing, restore, late) == WEFT_OK && seen(&state) == last);
    }
    return finish(&state);
}

static weft_status undo(chaos *state, void *back) {
    return *(bool *)back ? weft_undo(state->world) : weft_redo(state->world);
}

static void edit_some(chaos *state, uint64_t *seed) {
    for (size_t left = 1 + random_below(seed, 8); left; left--) {
        random_below(seed, 20) ? chaos_edit(state, seed)
                               : (void)weft_run_phase(state->world, WEFT_ON_FIXED_UPDATE, 0.1f);
    }
}

static weft_status begin_transaction(chaos *state, void *name) {
    return weft_transaction_begin(state->world, name);
}

// Edits, some in transactions inside the one that is open.
static void edit_nested(chaos *state, uint64_t *seed, bool failing, int depth) {
    weft_world *world = state->world;
    edit_some(state, seed);
    while (depth < 3 && !random_below(seed, 3)) {
        const uint64_t before = weft_world_hash(world);
        REQUIRE(state, persevere(state, failing, begin_transaction, NULL) == WEFT_OK);
        edit_nested(state, seed, failing, depth + 1);
        if (random_below(seed, 3)) {
            REQUIRE(state, weft_transaction_cancel(world) == WEFT_OK && weft_world_hash(world) == before);
        } else {
            REQUIRE(state, weft_transaction_commit(world) == WEFT_OK);
        }
        edit_some(state, seed);
    }
}

#define UNDO_STEPS 60

const char *model_undoes(uint64_t seed, bool failing) {
    chaos state;
    begin(&state, &seed, true);
    weft_world *world = state.world;
    uint64_t hashes[UNDO_STEPS + 1] = {weft_world_hash(world)};
    for (int step = 0; step < UNDO_STEPS && REQUIRE(&state, weft_world_hash(world) == hashes[weft_undo_count(world)]);
         step++) {
        const size_t choice = random_below(&seed, 20);
        bool back = choice < 15;
        if (choice < 9) {
            REQUIRE(&state, weft_transaction_begin(world, "edit") == WEFT_OK);
            edit_nested(&state, &seed, failing, 1);
            const size_t before = weft_undo_count(world);
            REQUIRE(&state, (choice ? weft_transaction_commit : weft_transaction_cancel)(world) == WEFT_OK);
            hashes[before + 1] = weft_undo_count(world) > before ? weft_world_hash(world) : hashes[before + 1];
        } else if (choice == 9) {
            (random_below(&seed, 2) ? weft_compact : weft_trim)(world);
        } else if (back ? weft_undo_count(world) : weft_redo_count(world)) {
            const size_t goal = back ? weft_undo_count(world) - 1 : weft_undo_count(world) + 1;
            const weft_status status = persevere(&state, failing, undo, &back);
            REQUIRE(&state, (status == WEFT_OK || failing) && weft_world_hash(world) == hashes[goal]);
            hashes[weft_undo_count(world)] = hashes[goal];
        }
    }
    return finish(&state);
}

const char *model_undoes_amid_other_changes(uint64_t seed) {
    chaos state;
    begin(&state, &seed, true);
    for (int step = 0; step < 2 * UNDO_STEPS && !problem[0]; step++) {
        const size_t choice = random_below(&seed, 10);
        const uint64_t before = weft_world_hash(state.world);
        if (choice < 3) {
            weft_transaction_begin(state.world, NULL);
            edit_some(&state, &seed);
            REQUIRE(&state, weft_transaction_commit(state.world) == WEFT_OK);
        } else if (choice < 6) {
            edit_some(&state, &seed);
        } else {
            REQUIRE(&state, (choice < 9 ? weft_undo : weft_redo)(state.world) == WEFT_OK ||
                                weft_world_hash(state.world) == before);
        }
    }
    return finish(&state);
}

typedef struct packet {
    char *bytes;
    size_t size;
    weft_snapshot *from, *to;
} packet;

static bool fill_packet(const void *bytes, size_t size, void *context) {
    packet *delta = context;
    free(delta->bytes);
    delta->bytes = memcpy(malloc(size), bytes, size);
    delta->size = size;
    return true;
}

static weft_status write_delta(chaos *state, void *delta) {
    (void)state;
    return weft_delta_write(((packet *)delta)->from, ((packet *)delta)->to,
                            (weft_destination){.writer = {fill_packet, delta}});
}

static weft_status apply_delta(chaos *state, void *delta) {
    return weft_delta_apply(state->world, ((packet *)delta)->bytes, ((packet *)delta)->size, NULL);
}

// The source goes on, or now and then back, and the delta is written. The first is whole, and a few later ones too.
static void advance(chaos *source, uint64_t *seed, weft_snapshot **snapshots, size_t round, bool failing,
                    packet *delta) {
    if (round > 1 && !random_below(seed, 8)) {
        weft_snapshot_restore(snapshots[round % 2]);
    }
    for (size_t left = random_below(seed, 30); left; left--) {
        chaos_live(source, seed);
    }
    delta->from = round && random_below(seed, 10) ? snapshots[(round + 1) % 2] : NULL;
    delta->to = snapshots[round % 2];
    REQUIRE(source,
            weft_snapshot_update(delta->to) == WEFT_OK && persevere(source, failing, write_delta, delta) == WEFT_OK);
}

#define DELTA_ROUNDS 12

const char *model_mirrors(uint64_t seed, bool failing) {
    chaos source, replica;
    begin(&source, &seed, true);
    chaos_open(&replica, false);
    // A whole delta leaves alone the singletons that it does not have.
    WEFT_SINGLETON_ADD(source.world, Target);
    weft_snapshot *snapshots[] = {weft_snapshot_create(source.world), weft_snapshot_create(source.world)};
    packet delta = {0};
    for (size_t round = 0; round < DELTA_ROUNDS && !problem[0]; round++) {
        advance(&source, &seed, snapshots, round, failing, &delta);
        REQUIRE(&replica, persevere(&replica, failing, apply_delta, &delta) == WEFT_OK);
        REQUIRE(&replica, weft_world_hash(replica.world) == weft_world_hash(source.world));
    }
    free(delta.bytes);
    finish(&replica);
    return finish(&source);
}

static weft_entity if_alive(const weft_world *world, weft_entity entity) {
    return weft_alive(world, entity) ? entity : WEFT_NULL_ENTITY;
}

static void compare_entities(const chaos *source, const chaos *replica) {
    const size_t count = weft_entity_count(source->world);
    weft_entity *all = malloc((count + 1) * sizeof *all);
    weft_list_entities(source->world, all, count);
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        const weft_entity local = weft_delta_local(replica->world, all[i]);
        same &= local.id && chaos_entity_digest(source->world, all[i], if_alive) ==
                                chaos_entity_digest(replica->world, local, weft_delta_remote);
    }
    REQUIRE(replica, same);
    free(all);
}

#define OWN_ENTITIES 40

const char *model_replicates_beside_own_entities(uint64_t seed) {
    chaos source, replica;
    begin(&source, &seed, true);
    chaos_open(&replica, false);
    weft_snapshot *snapshots[] = {weft_snapshot_create(source.world), weft_snapshot_create(source.world)};
    weft_entity own[OWN_ENTITIES] = {{0}}, some[8];
    bool attached[OWN_ENTITIES] = {0};
    packet delta = {0};
    for (size_t round = 0; round < DELTA_ROUNDS && !problem[0]; round++) {
        const size_t count = weft_list_entities(source.world, some, COUNT_OF(some));
        for (size_t i = round % 3; i < OWN_ENTITIES; i += 3) {
            weft_destroy(replica.world, own[i]);
            own[i] = WEFT_SPAWN(replica.world, (Rare, (int)i));
            const weft_entity parent =
                i < count && i < COUNT_OF(some) ? weft_delta_local(replica.world, some[i]) : WEFT_NULL_ENTITY;
            attached[i] =
                parent.id && !WEFT_HAS(replica.world, parent, weft_prefab) &&
                weft_insert_child(replica.world, own[i], parent, weft_last_child(replica.world, parent)) == WEFT_OK;
        }
        advance(&source, &seed, snapshots, round, false, &delta);
        REQUIRE(&replica, apply_delta(&replica, &delta) == WEFT_OK);
        compare_entities(&source, &replica);
        size_t living = 0;
        bool kept = true;
        for (size_t i = 0; i < OWN_ENTITIES; i++) {
            const Rare *rare = WEFT_GET(replica.world, own[i], Rare);
            living += rare != NULL;
            kept &= !own[i].id || (rare ? rare->number == (int)i : attached[i]);
        }
        REQUIRE(&replica, kept && weft_entity_count(replica.world) == weft_entity_count(source.world) + living);
    }
    free(delta.bytes);
    finish(&replica);
    return finish(&source);
}
