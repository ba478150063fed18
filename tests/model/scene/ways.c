// The ways of making a call: at once, as a command, inside a loop or from an observer; and with failures first.
#include "state.h"
#include "support/digest.h"

bool in_transaction(const scene_model *m) {
    weft_history_info history;
    return weft_history_get_info(m->world, &history) == WEFT_OK && history.open;
}

// A transaction keeps the copies that it has made for a call that then failed.
static uint64_t fingerprint(const scene_model *m) {
    const uint64_t state = digest_add(world_digest_in_place(m->world), weft_world_hash(m->world));
    return digest_add(digest_add(state, in_transaction(m) ? 0 : m->ledger.live), m->notices);
}

// Each attempt gets one step further than the last, and the first that meets no failure counts.
static weft_status perform_despite_failures(scene_model *m, const operation *op, call *c, bool hooks, bool cold) {
    const uint64_t before = fingerprint(m);
    for (size_t successes = 0;; successes++) {
        const size_t refusals = m->heap.refusals;
        m->ledger.fail_in = hooks ? successes + 1 : 0;
        heap_fail(&m->heap, successes, hooks ? 0 : m->step % 2 ? 1 : SIZE_MAX);
        const weft_status status = op->perform(m, c);
        heap_recover(&m->heap);
        const bool failed = hooks ? !m->ledger.fail_in : m->heap.refusals != refusals;
        m->ledger.fail_in = 0;
        m->injected += failed;
        if (status != (hooks ? WEFT_ERROR_HOOK_FAILED : WEFT_ERROR_OUT_OF_MEMORY) || !CHECK(m, failed) ||
            !CHECK(m, fingerprint(m) == before)) {
            return status;
        }
        m->result.failed_calls++;
        m->failures[op - scene_operations]++;
        verify_soundness(m);
        (void)CHECK(m, !cold || weft_trim(m->world) == WEFT_OK);
    }
}

static weft_status perform(scene_model *m, const operation *op, call *c, bool busy) {
    const bool failing = roll(m, 3) == 0, hooks = roll(m, 5) == 0;
    // Without its spare memory, the world has to allocate.
    (void)CHECK(m, !failing || busy || weft_trim(m->world) == WEFT_OK);
    return failing && m->mode == SCENE_FAILING ? perform_despite_failures(m, op, c, hooks, !busy) : op->perform(m, c);
}

weft_status perform_inside(scene_model *m, const operation *op, call *c) {
    return perform(m, op, c, true);
}

bool can_record(const operation *op, const call *c) {
    return op->record && c->other != REF_DEAD;
}

// A command that names the dead is dropped without an error.
weft_status outcome_of_command(scene_model *m, call *c, uint64_t dropped, weft_status recorded, weft_status flushed) {
    (void)CHECK(m, recorded == WEFT_OK || recorded == WEFT_ERROR_STALE_HANDLE);
    (void)CHECK(m, flushed == WEFT_OK || weft_commands_dropped(m->world) == dropped + 1);
    for (size_t i = 0; i < MAX_MADE; i++) {
        const weft_entity *aim = weft_get(m->world, m->ballast[i], m->components[KIND_AIM]);
        c->made[i] = aim ? *aim : WEFT_NULL_ENTITY;
    }
    return flushed == WEFT_OK && weft_commands_dropped(m->world) != dropped ? WEFT_ERROR_STALE_HANDLE : flushed;
}

static weft_status perform_as_command(scene_model *m, const operation *op, call *c) {
    const uint64_t dropped = weft_commands_dropped(m->world);
    const weft_status recorded = op->record(m, c);
    return outcome_of_command(m, c, dropped, recorded, weft_commands_flush(m->commands));
}

// `hasty` passes over those that match now but were not due.
static bool next_due(scene_model *m, weft_iter *it, weft_query query, const weft_entity *due, size_t count,
                     bool hasty) {
    while (weft_iter_next(it)) {
        size_t at = 0;
        while (at < count && due[at].id != it->entity.id) {
            at++;
        }
        if (!hasty || at < count || !weft_query_matches(m->world, query, it->entity)) {
            return true;
        }
    }
    return false;
}

// The call comes at a random point of a loop, which must visit once what matches both before and after it.
static weft_status perform_in_loop(scene_model *m, const operation *op, call *c) {
    const weft_term terms[] = {{.component = m->ballast_tag, .match = WEFT_MATCH_NONE},
                               {.component = m->components[roll(m, 2) ? c->kinds[0] : KIND_NAME],
                                .match = roll(m, 3) ? WEFT_MATCH_ALL : WEFT_MATCH_NONE},
                               {.component = m->components[KIND_PAIR], .match = WEFT_MATCH_PARENT}};
    const weft_query query = weft_query_create(m->world, terms, 2 + roll(m, 2));
    weft_entity due[MAX_NODES];
    size_t count = 0;
    WEFT_EACH (m->world, query, it) {
        due[count++] = it.entity;
    }
    weft_iter it = weft_iter_begin(m->world, query);
    size_t turn = roll(m, count + 1);
    for (size_t i = 0; i < turn; i++) {
        (void)CHECK(m, weft_iter_next(&it) && it.entity.id == due[i].id);
    }
    const size_t survived = m->injected - m->result.failed_calls, living = weft_entity_count(m->world);
    const weft_status status = perform_inside(m, op, c);
    // A death goes ahead without memory, and the loop may then visit what has begun to match by losing a link.
    const bool hasty = m->injected - m->result.failed_calls != survived && weft_entity_count(m->world) < living;
    for (; turn < count; turn++) {
        if (weft_query_matches(m->world, query, due[turn]) && CHECK(m, next_due(m, &it, query, due, count, hasty))) {
            (void)CHECK(m, it.entity.id == due[turn].id);
            (void)CHECK(m, weft_batch_value(it.batch, 1, it.row) == weft_get(m->world, it.entity, terms[1].component));
        }
    }
    (void)CHECK(m, !next_due(m, &it, query, due, count, hasty));
    weft_iter_end(&it);
    (void)CHECK(m, weft_query_destroy(m->world, query) == WEFT_OK);
    return status;
}

typedef struct errand {
    scene_model *model;
    const operation *op;
    call *call;
    weft_status status;
    size_t runs;
} errand;

static void run_errand(weft_world *world, const weft_notice *notice) {
    errand *e = notice->context;
    (void)world;
    e->status = perform_inside(e->model, e->op, e->call);
    e->runs++;
}

static weft_status perform_in_observer(scene_model *m, const operation *op, call *c) {
    errand e = {m, op, c, WEFT_OK, 0};
    const weft_observer observer =
        WEFT_OBSERVE(m->world, roll(m, 2) ? WEFT_ON_ADD : WEFT_ON_REMOVE, run_errand, &e, Cue);
    (void)CHECK(m, WEFT_ADD(m->world, m->ballast[0], Cue) == WEFT_OK);
    (void)CHECK(m, WEFT_REMOVE(m->world, m->ballast[0], Cue) == WEFT_OK);
    (void)CHECK(m, weft_observer_remove(m->world, observer) == WEFT_OK && e.runs == 1);
    return e.status;
}

static weft_status perform_at_once(scene_model *m, const operation *op, call *c) {
    return perform(m, op, c, in_transaction(m));
}

weft_status perform_in_any_way(scene_model *m, const operation *op, call *c) {
    static const way_fn ways[WAY_COUNT] = {perform_at_once, perform_as_command, perform_in_loop, perform_in_observer};
    const size_t ticket = roll(m, WAY_COUNT + 2);
    const way w =
        ticket >= WAY_COUNT || op->idle || (ticket == WAY_COMMAND && !can_record(op, c)) ? WAY_CALL : (way)ticket;
    const weft_status status = ways[w](m, op, c);
    m->ways[w] += status == WEFT_OK;
    return status;
}
