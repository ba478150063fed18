// Calls whose allocations and copies fail at random, which must leave the world as it was.
#include "soak.h"
#include "support/digest.h"
#include "support/invariants.h"

void verify_world(soak *s, const weft_world *world) {
    const char *fault = world_check(world);
    if (fault) {
        scene_fail(&s->model, fault, __FILE__, __LINE__);
    }
}

void starve(soak *s, size_t successes) {
    heap_fail(&s->model.heap, successes, roll(&s->model, 2) ? 1 : SIZE_MAX);
}

bool relent(soak *s, size_t refusals_before) {
    const bool failed = s->model.heap.refusals != refusals_before;
    heap_recover(&s->model.heap);
    s->model.injected += failed;
    return failed;
}

static uint64_t fingerprint(const soak *s, const attempt *a) {
    const uint64_t state = a->reloads ? world_digest(a->world) : world_digest_in_place(a->world);
    const uint64_t history = digest_add(weft_undo_count(a->world), weft_redo_count(a->world));
    return digest_add(digest_add(digest_add(state, weft_world_hash(a->world)), history), s->model.notices);
}

static weft_status attempt_once(soak *s, const attempt *a, size_t successes, bool copies, bool *failed) {
    scene_model *m = &s->model;
    const size_t refusals = m->heap.refusals;
    m->ledger.fail_in = copies ? successes + 1 : 0;
    if (a->reloads) {
        heap_fail(&m->heap, successes, 1);
    } else if (!copies) {
        starve(s, successes);
    }
    const weft_status status = a->make(s, a->argument);
    *failed = relent(s, refusals) || (copies && !m->ledger.fail_in);
    m->injected += copies && *failed;
    m->ledger.fail_in = 0;
    return status;
}

// The failures come later and later, until an attempt meets none.
static weft_status persist_despite_failures(soak *s, const attempt *a) {
    scene_model *m = &s->model;
    const uint64_t before = fingerprint(s, a);
    const bool copies = !a->reloads && roll(m, 5) == 0;
    for (size_t successes = roll(m, 2);; successes += 1 + roll(m, 2 + successes)) {
        bool failed;
        const weft_status status = attempt_once(s, a, successes, copies, &failed);
        if (status != (copies ? WEFT_ERROR_HOOK_FAILED : WEFT_ERROR_OUT_OF_MEMORY) || !CHECK(m, failed) ||
            !CHECK(m, fingerprint(s, a) == before)) {
            return status;
        }
        s->tally->events[a->event].starved++;
        verify_world(s, a->world);
    }
}

weft_status persist(soak *s, attempt a) {
    scene_model *m = &s->model;
    a.world = a.world ? a.world : m->world;
    const bool failing = roll(m, 3) == 0;
    // Without its spare memory, the world has to allocate.
    EXPECT(s, !failing || s->open || weft_trim(m->world) == WEFT_OK);
    const weft_status status = failing ? persist_despite_failures(s, &a) : a.make(s, a.argument);
    s->tally->events[a.event].done += status == WEFT_OK;
    return status;
}
