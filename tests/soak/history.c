// Transactions, undo and redo. The reference keeps the whole state before and after each.
#include <stdio.h>

#include "soak.h"

static void drop_all(stack *list) {
    while (list->count) {
        list->items[--list->count]->committed = 0;
    }
}

void forget_history(soak *s) {
    drop_all(&s->done);
    drop_all(&s->undone);
    s->rewritten = ++s->tick;
}

void clear_history(soak *s) {
    EXPECT(s, weft_history_clear(s->model.world) == WEFT_OK);
    forget_history(s);
    note(s, EVENT_HISTORY_CLEAR);
}

// Returns whether one that stays has been undone or redone since.
static bool drop_later(stack *list, uint64_t tick) {
    size_t kept = 0;
    bool replayed = false;
    for (size_t i = 0; i < list->count; i++) {
        transaction *t = list->items[i];
        if (t->committed > tick) {
            t->committed = 0;
        } else {
            replayed |= t->replayed > tick;
            list->items[kept++] = t;
        }
    }
    list->count = kept;
    return replayed;
}

// If the history has only grown since, the older part must stay. Otherwise the world may drop that too.
void rewind_history(soak *s, uint64_t tick) {
    const bool redone = drop_later(&s->done, tick), undone = drop_later(&s->undone, tick);
    if (redone || undone ||
        (s->rewritten > tick && !weft_undo_count(s->model.world) && !weft_redo_count(s->model.world))) {
        forget_history(s);
    }
    s->rewritten = ++s->tick;
}

void verify_history(soak *s) {
    const weft_world *world = s->model.world;
    weft_history_info info = {0};
    EXPECT(s, weft_history_get_info(world, &info) == WEFT_OK && info.open == s->open);
    if (CHECK(&s->model, weft_undo_count(world) == s->done.count && weft_redo_count(world) == s->undone.count)) {
        for (size_t i = 0; i < s->done.count; i++) {
            EXPECT(s, strcmp(weft_undo_name(world, i), s->done.items[s->done.count - 1 - i]->name) == 0);
        }
        for (size_t i = 0; i < s->undone.count; i++) {
            EXPECT(s, strcmp(weft_redo_name(world, i), s->undone.items[s->undone.count - 1 - i]->name) == 0);
        }
    }
}

static weft_status try_begin(soak *s, void *name) {
    return weft_transaction_begin(s->model.world, name);
}

void begin_transaction(soak *s) {
    if (s->open == MAX_NESTING) {
        return;
    }
    if (s->open) {
        note(s, EVENT_NESTED);
    } else {
        if (s->done.count == MAX_HISTORY) {
            clear_history(s);
        }
        (void)snprintf(s->open_name, sizeof s->open_name, "%zu", s->model.step);
        s->injected_at_begin = s->model.injected;
    }
    EXPECT(s, persist(s, (attempt){.event = EVENT_BEGIN, .make = try_begin, .argument = s->open_name}) == WEFT_OK);
    remember(s, &s->beginnings[s->open++]);
}

// The outermost transaction has ended, and its changes stand.
static void file_transaction(soak *s) {
    const weft_world *world = s->model.world;
    if (!weft_undo_count(world) || strcmp(weft_undo_name(world, 0), s->open_name) != 0) {
        recall(s, s->beginnings); // It is forgotten only if it changed nothing.
        return;
    }
    drop_all(&s->undone);
    transaction *t = s->transactions;
    while (t->committed) {
        t++;
    }
    t->committed = ++s->tick;
    t->replayed = 0;
    t->edition = s->edition;
    memcpy(t->name, s->open_name, sizeof t->name);
    memcpy(&t->before, s->beginnings, offsetof(moment, nodes));
    copy_reference(&t->before.nodes, &s->beginnings->nodes);
    remember(s, &t->after);
    s->done.items[s->done.count++] = t;
}

// Neither call can be tried again. Returns whether it succeeded; if not, the world is as it was before the call.
static bool end_transaction(soak *s, event e, weft_status (*end)(weft_world *world)) {
    scene_model *m = &s->model;
    const uint64_t hash = weft_world_hash(m->world);
    const size_t refusals = m->heap.refusals;
    if (roll(m, 4) == 0) {
        starve(s, roll(m, 1 + roll(m, 20)));
    }
    const weft_status status = end(m->world);
    relent(s, refusals);
    s->open--;
    if (status == WEFT_OK) {
        note(s, e);
        return true;
    }
    s->tally->events[e].starved++;
    EXPECT(s, status == WEFT_ERROR_OUT_OF_MEMORY || status == WEFT_ERROR_HOOK_FAILED);
    EXPECT(s, m->injected != s->injected_at_begin && weft_world_hash(m->world) == hash);
    return false;
}

void commit_transaction(soak *s) {
    const bool committed = end_transaction(s, EVENT_COMMIT, weft_transaction_commit);
    EXPECT(s, committed || !s->open);
    if (!committed) {
        forget_history(s);
    } else if (!s->open) {
        file_transaction(s);
    }
}

// One that fails commits instead, or clears the history if a change has escaped it.
void cancel_transaction(soak *s) {
    const weft_world *world = s->model.world;
    if (end_transaction(s, EVENT_CANCEL, weft_transaction_cancel)) {
        recall(s, &s->beginnings[s->open]);
    } else if (!s->open && strstr(weft_last_error_message(world), "history has been cleared")) {
        forget_history(s);
    } else if (!s->open) {
        file_transaction(s);
    }
}

static weft_status try_undo(soak *s, void *argument) {
    (void)argument;
    return weft_undo(s->model.world);
}

static weft_status try_redo(soak *s, void *argument) {
    (void)argument;
    return weft_redo(s->model.world);
}

// It may no longer fit, and then nothing changes. Otherwise neither of the transaction's states will come again.
// Returns whether the transaction has passed to the other stack.
static bool replay_adrift(soak *s, attempt a, moment *from, moment *to) {
    const weft_world *world = s->model.world;
    const uint64_t hash = weft_world_hash(world);
    drift(s);
    const size_t injected = s->model.injected;
    const weft_status status = persist(s, a);
    if (status != WEFT_OK) {
        EXPECT(s, status == WEFT_ERROR_CYCLE || status == WEFT_ERROR_BUSY || status == WEFT_ERROR_CONFLICT);
        EXPECT(s, weft_world_hash(world) == hash);
        return false;
    }
    from->version = to->version = 0;
    note(s, EVENT_UNDO_ADRIFT);
    // A death may have had consequences that the transaction does not know, and no memory to record them.
    const bool cleared = s->model.injected != injected && !weft_undo_count(world) && !weft_redo_count(world);
    if (cleared) {
        forget_history(s);
    }
    return !cleared;
}

static void replay(soak *s, bool back) {
    stack *from = back ? &s->done : &s->undone, *to = back ? &s->undone : &s->done;
    const attempt a = {.event = back ? EVENT_UNDO : EVENT_REDO, .make = back ? try_undo : try_redo};
    if (!from->count) {
        EXPECT(s, a.make(s, NULL) == WEFT_ERROR_NOT_FOUND);
        return;
    }
    transaction *t = from->items[from->count - 1];
    moment *start = back ? &t->after : &t->before, *end = back ? &t->before : &t->after;
    if (start->version == s->version) {
        EXPECT(s, persist(s, a) == WEFT_OK);
        recall(s, end);
    } else if (roll(&s->model, s->adrift ? 1 : 4) || !replay_adrift(s, a, start, end)) {
        return;
    }
    if (t->edition != s->edition) {
        note(s, EVENT_UNDO_CONVERTED);
    }
    t->edition = s->edition;
    t->replayed = s->rewritten = ++s->tick;
    to->items[to->count++] = from->items[--from->count];
}

void undo(soak *s) {
    replay(s, true);
}

void redo(soak *s) {
    replay(s, false);
}
