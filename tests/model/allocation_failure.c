#include "allocation_failure.h"

#include <stdio.h>
#include <stdlib.h>

#include "scenario.h"
#include "support/digest.h"
#include "support/invariants.h"
#include "support/random.h"

// One round of one step, and what it did when nothing failed.
typedef struct call {
    const scenario_step *step;
    size_t round;
    size_t allocations;
    uint64_t digest; ///< Of the world after it. Only taken if it allocates or ends its step.
} call;

typedef struct trial {
    scenario scenario;
    const call *failing;
    size_t successes;
    size_t failures;
    bool unrecorded; ///< The next flush must report a command that could not be recorded.
    bool diverged;   ///< Commands were lost, so the world no longer compares with the undisturbed one.
} trial;

static weft_status make_call(scenario *s, const call *c) {
    s->round = c->round;
    weft_clear_error(s->world);
    return c->step->run(s);
}

static const char *close_scenario(scenario *s) {
    const char *leak = heap_check_empty(&s->heap);
    const char *unreleased = ledger_close(&s->ledger);
    return leak ? leak : unreleased;
}

static const char *check_world(const scenario *s) {
    return s->world ? world_check(s->world) : NULL;
}

// The hash covers what the scene keeps from the user, such as the order of siblings.
static uint64_t state_of(const scenario *s) {
    return digest_add(world_digest(s->world), weft_world_hash(s->world));
}

static uint64_t state_in_place(const scenario *s) {
    return digest_add(world_digest_in_place(s->world), weft_world_hash(s->world));
}

static const char *fail_call(trial *t) {
    scenario *s = &t->scenario;
    uint64_t before = state_in_place(s);
    size_t values_before = s->ledger.live;
    heap_fail(&s->heap, t->successes, t->failures);
    weft_status status = make_call(s, t->failing);
    heap_recover(&s->heap);
    if (s->heap.refusals == 0) {
        return "the call allocated less than it did before";
    }
    if (status != WEFT_ERROR_OUT_OF_MEMORY) {
        return "the call did not report WEFT_ERROR_OUT_OF_MEMORY";
    }
    t->unrecorded = t->failing->step->kind == STEP_RECORDS;
    t->diverged = t->failing->step->kind == STEP_APPLIES;
    if (!t->diverged && (state_in_place(s) != before || s->ledger.live != values_before)) {
        return "the failed call changed the world";
    }
    return check_world(s);
}

static const char *play_call(trial *t, const call *c) {
    if (c == t->failing) {
        const char *fault = fail_call(t);
        if (fault || t->diverged) {
            return fault;
        }
    }
    bool reports = t->unrecorded && c->step->kind == STEP_APPLIES;
    t->unrecorded = t->unrecorded && !reports;
    if (make_call(&t->scenario, c) != (reports ? WEFT_ERROR_OUT_OF_MEMORY : WEFT_OK)) {
        return reports ? "the flush did not report the command that was not recorded" : "a call failed afterwards";
    }
    // Digests are slow, so only the retried call and the last state before shutdown are compared.
    bool is_last = c->step == &scenario_steps[scenario_step_count - 2];
    if ((c == t->failing || is_last) && !t->diverged && state_of(&t->scenario) != c->digest) {
        return "the world differs from one in which nothing failed";
    }
    return is_last ? check_world(&t->scenario) : NULL;
}

static void run_trial(trial *t, const call *calls, size_t count, allocation_failure_result *result) {
    const char *fault = NULL;
    size_t i = 0;
    for (; i < count && !fault; i++) {
        fault = play_call(t, &calls[i]);
    }
    fault = fault ? fault : close_scenario(&t->scenario);
    if (fault) {
        (void)snprintf(result->failure, sizeof result->failure,
                       "allocation %zu of %s (round %zu) refused: at %s, %s (last error: %.200s)", t->successes,
                       t->failing->step->name, t->failing->round, calls[i - 1].step->name, fault,
                       weft_last_error_message(t->scenario.world));
    }
    result->allocations++;
}

static void rehearse(call *calls, size_t count, allocation_failure_result *result) {
    scenario s = {0};
    const char *fault = NULL;
    size_t i = 0;
    for (; i < count && !fault; i++) {
        call *c = &calls[i];
        size_t before = s.heap.allocations;
        fault = make_call(&s, c) == WEFT_OK ? NULL : weft_last_error_message(s.world);
        c->allocations = s.heap.allocations - before;
        if (c->allocations > 0 || c->round + 1 == c->step->rounds) {
            c->digest = state_of(&s);
        }
    }
    fault = fault ? fault : close_scenario(&s);
    if (fault) {
        (void)snprintf(result->failure, sizeof result->failure, "with no failure, at %s: %.300s",
                       calls[i - 1].step->name, fault);
    }
}

static call *list_calls(size_t *count) {
    size_t total = 0;
    for (size_t i = 0; i < scenario_step_count; i++) {
        total += scenario_steps[i].rounds;
    }
    call *calls = total ? calloc(total, sizeof *calls) : NULL;
    if (!calls) {
        abort();
    }
    *count = 0;
    for (size_t i = 0; i < scenario_step_count; i++) {
        for (size_t round = 0; round < scenario_steps[i].rounds; round++) {
            calls[(*count)++] = (call){.step = &scenario_steps[i], .round = round};
        }
    }
    return calls;
}

allocation_failure_result allocation_failure_run(size_t failures_in_a_row) {
    allocation_failure_result result = {0};
    size_t count = 0;
    call *calls = list_calls(&count);
    rehearse(calls, count, &result);
    for (size_t i = 0; i < count; i++) {
        for (size_t successes = 0; successes < calls[i].allocations && !result.failure[0]; successes++) {
            trial t = {.failing = &calls[i], .successes = successes, .failures = failures_in_a_row};
            run_trial(&t, calls, count, &result);
        }
    }
    free(calls);
    return result;
}
