// The public calls on transactions, and the two stacks of them.
#include "persist/transaction.h"

typedef struct wf_stack {
    wf_transaction **items; // The last comes next.
    uint32_t count, capacity;
} wf_stack;

typedef struct wf_history {
    wf_stack done, undone;
    wf_recording recording; // The outermost. Those inside it are on the heap.
    uint32_t open;
    bool replaying;
    size_t bytes, limit;
    uint64_t first_position; // That of the state before all that can be undone.
} wf_history;

static wf_history *history_of(const weft_world *world) {
    return world && world->timeline ? world->timeline->history : NULL;
}

static void note_position(weft_world *world) {
    const wf_history *history = history_of(world);
    world->timeline->now.position =
        history->done.count ? history->done.items[history->done.count - 1]->serial : history->first_position;
}

static void drop(weft_world *world, wf_stack *stack, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        history_of(world)->bytes -= stack->items[i]->bytes;
        weft_transaction_free(stack->items[i], world);
    }
    stack->count -= count;
    if (count) {
        memmove(stack->items + first, stack->items + first + count, (stack->count - first) * sizeof(wf_transaction *));
    }
}

static void clear(weft_world *world, uint64_t position) {
    wf_history *history = history_of(world);
    drop(world, &history->done, 0, history->done.count);
    drop(world, &history->undone, 0, history->undone.count);
    history->first_position = position;
    note_position(world);
}

static void keep_within_limit(weft_world *world) {
    wf_history *history = history_of(world);
    for (wf_stack *stack = &history->done; stack; stack = stack == &history->done ? &history->undone : NULL) {
        uint32_t count = 0;
        for (size_t left = history->bytes; left > history->limit && count + 1 < stack->count; count++) {
            left -= stack->items[count]->bytes;
            history->first_position = stack == &history->done ? stack->items[count]->serial : history->first_position;
        }
        drop(world, stack, 0, count);
    }
}

static void push_transaction(weft_world *world, wf_stack *stack, wf_transaction *transaction) {
    stack->items[stack->count++] = transaction;
    history_of(world)->bytes += transaction->bytes;
    keep_within_limit(world);
    note_position(world);
}

// What was there when the snapshot was taken still fits, unless it has been undone or redone since.
static void rewind_history(weft_world *world, wf_bookmark bookmark) {
    wf_history *history = history_of(world);
    bool fits = true;
    for (wf_stack *stack = &history->done; stack; stack = stack == &history->done ? &history->undone : NULL) {
        for (uint32_t i = stack->count; i-- > 0;) {
            const bool later = stack->items[i]->serial > bookmark.tick;
            fits &= later || stack->items[i]->replayed <= bookmark.tick;
            drop(world, stack, i, later);
        }
    }
    note_position(world);
    if (!fits || world->timeline->now.position != bookmark.position) {
        clear(world, bookmark.position);
    }
}

static weft_status begin_inner(weft_world *world, const char *call) {
    wf_recording *inner = HEAP_NEW(&world->heap, wf_recording, 1);
    if (!inner || !weft_recording_begin(inner, world, "")) {
        HEAP_DELETE(&world->heap, wf_recording, inner, 1);
        return FAIL_MEMORY(world, call);
    }
    history_of(world)->open++;
    return WEFT_OK;
}

void weft_tie_to_transaction_(weft_world *world, weft_tie_ *tie) {
    weft_ties_add(world, &((wf_recording *)(void *)world->recorder)->ties, tie);
}

static wf_transaction *end_recording(wf_recording *recording, weft_world *world) {
    weft_ties_cut(recording->ties, true);
    return weft_recording_end(recording, world);
}

static wf_transaction *end_inner(weft_world *world) {
    wf_recording *inner = (wf_recording *)(void *)world->recorder;
    wf_transaction *transaction = end_recording(inner, world);
    HEAP_DELETE(&world->heap, wf_recording, inner, 1);
    history_of(world)->open--;
    return transaction;
}

static void free_history(weft_world *world) {
    wf_history *history = history_of(world);
    while (history->open > 1) {
        weft_transaction_free(end_inner(world), world);
    }
    if (history->open) {
        weft_transaction_free(end_recording(&history->recording, world), world);
    }
    clear(world, 0);
    ARRAY_FREE(&world->heap, history->done.items, history->done.capacity);
    ARRAY_FREE(&world->heap, history->undone.items, history->undone.capacity);
    HEAP_DELETE(&world->heap, wf_history, history, 1);
}

static weft_status open_history(weft_world *world, bool in_transaction, wf_history **history, const char *call) {
    *history = history_of(world);
    const bool allowed = in_transaction && *history && (*history)->open && world->guards == GUARD_RECORD;
    const weft_status status = allowed ? WEFT_OK : weft_check_idle(world, call);
    if (status != WEFT_OK || *history) {
        return status;
    }
    wf_timeline *timeline = weft_timeline_open(world, call);
    *history = timeline ? HEAP_NEW(&world->heap, wf_history, 1) : NULL;
    if (!*history) {
        return timeline ? FAIL_MEMORY(world, call) : world->error.status;
    }
    (*history)->limit = WEFT_DEFAULT_HISTORY_LIMIT;
    timeline->history = *history;
    timeline->rewind_history = rewind_history;
    timeline->free_history = free_history;
    return WEFT_OK;
}

static bool start_recording(weft_world *world, wf_history *history, wf_stack *stack, const char *name) {
    return ARRAY_RESERVE(&world->heap, stack->items, stack->capacity, stack->count + 1) &&
           weft_recording_begin(&history->recording, world, name);
}

weft_status weft_transaction_begin(weft_world *world, const char *name) {
    wf_history *history;
    const weft_status status = open_history(world, true, &history, __func__);
    if (status != WEFT_OK || !history) {
        return status;
    }
    if (history->open) {
        return begin_inner(world, __func__);
    }
    if (!start_recording(world, history, &history->done, name ? name : "")) {
        return FAIL_MEMORY(world, __func__);
    }
    history->open++;
    return WEFT_OK;
}

static weft_status check_open(weft_world *world, wf_history **history, const char *call) {
    const weft_status status = open_history(world, true, history, call);
    return status == WEFT_OK && !(*history && (*history)->open)
               ? FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: no transaction is open", call)
               : status;
}

// Gives NULL, and clears the history, if a change escaped the recording.
static wf_transaction *stop_recording(weft_world *world, wf_history *history, weft_status *status, const char *call) {
    wf_transaction *transaction = end_recording(&history->recording, world);
    const wf_recorder *recorder = &history->recording.recorder;
    history->open = 0;
    *status = recorder->lost;
    if (*status == WEFT_OK) {
        return transaction;
    }
    weft_transaction_free(transaction, world);
    clear(world, ++world->timeline->now.tick);
    (void)FAIL(world, *status, "%s: a change%s%s could not be recorded (%s), so the undo history has been cleared",
               call, recorder->lost_type ? " to " : "", recorder->lost_type ? recorder->lost_type->desc.name : "",
               weft_status_text(*status));
    return NULL;
}

static void file_transaction(weft_world *world, wf_history *history, wf_transaction *transaction) {
    if (!transaction->count) {
        weft_transaction_free(transaction, world);
        return;
    }
    transaction->serial = ++world->timeline->now.tick;
    drop(world, &history->undone, 0, history->undone.count);
    push_transaction(world, &history->done, transaction);
}

weft_status weft_transaction_commit(weft_world *world) {
    wf_history *history;
    weft_status status = check_open(world, &history, __func__);
    if (status == WEFT_OK && history && history->open > 1) {
        weft_transaction_free(end_inner(world), world);
        return WEFT_OK;
    }
    wf_transaction *transaction =
        status == WEFT_OK && history ? stop_recording(world, history, &status, __func__) : NULL;
    if (transaction) {
        file_transaction(world, history, transaction);
    }
    return status;
}

static weft_status replay(weft_world *world, wf_history *history, wf_transaction *transaction, const char *call) {
    history->replaying = true;
    const weft_status status = weft_transaction_apply(transaction, world, call);
    history->replaying = false;
    return status;
}

// The transactions around it record the way back like any other change.
static weft_status cancel_inner(weft_world *world, wf_history *history, const char *call) {
    const weft_status lost = world->recorder->lost;
    wf_transaction *transaction = end_inner(world);
    const weft_status status =
        lost == WEFT_OK ? replay(world, history, transaction, call)
                        : FAIL(world, lost, "%s: a change could not be recorded (%s), so none was taken back", call,
                               weft_status_text(lost));
    weft_transaction_free(transaction, world);
    return status;
}

weft_status weft_transaction_cancel(weft_world *world) {
    wf_history *history;
    weft_status status = check_open(world, &history, __func__);
    if (status == WEFT_OK && history && history->open > 1) {
        return cancel_inner(world, history, __func__);
    }
    wf_transaction *transaction =
        status == WEFT_OK && history ? stop_recording(world, history, &status, __func__) : NULL;
    if (!transaction) {
        return status;
    }
    status = replay(world, history, transaction, __func__);
    if (status == WEFT_OK) {
        weft_transaction_free(transaction, world);
    } else {
        file_transaction(world, history, transaction);
    }
    return status;
}

static weft_status step_history(weft_world *world, bool back, const char *call) {
    wf_history *history;
    weft_status status = open_history(world, false, &history, call);
    if (status != WEFT_OK || !history) {
        return status;
    }
    wf_stack *from = back ? &history->done : &history->undone, *to = back ? &history->undone : &history->done;
    if (!from->count) {
        return FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: there is nothing to %s", call, back ? "undo" : "redo");
    }
    wf_transaction *transaction = from->items[from->count - 1];
    if (!start_recording(world, history, to, transaction->name)) {
        return FAIL_MEMORY(world, call);
    }
    status = replay(world, history, transaction, call);
    if (status != WEFT_OK) {
        weft_transaction_free(end_recording(&history->recording, world), world);
        return status;
    }
    wf_transaction *inverse = stop_recording(world, history, &status, call);
    if (inverse) {
        inverse->serial = transaction->serial;
        inverse->replayed = ++world->timeline->now.tick;
        drop(world, from, from->count - 1, 1);
        push_transaction(world, to, inverse);
    }
    // The world has changed, so this is no failure even if the way back could not be recorded.
    return WEFT_OK;
}

weft_status weft_undo(weft_world *world) {
    return step_history(world, true, __func__);
}

weft_status weft_redo(weft_world *world) {
    return step_history(world, false, __func__);
}

size_t weft_undo_count(const weft_world *world) {
    return history_of(world) ? history_of(world)->done.count : 0;
}

size_t weft_redo_count(const weft_world *world) {
    return history_of(world) ? history_of(world)->undone.count : 0;
}

const char *weft_undo_name(const weft_world *world, size_t index) {
    const size_t count = weft_undo_count(world);
    return index < count ? history_of(world)->done.items[count - 1 - index]->name : NULL;
}

const char *weft_redo_name(const weft_world *world, size_t index) {
    const size_t count = weft_redo_count(world);
    return index < count ? history_of(world)->undone.items[count - 1 - index]->name : NULL;
}

wf_transaction *weft_history_at(const weft_world *world, size_t index) {
    const size_t done = weft_undo_count(world);
    return index < done                            ? history_of(world)->done.items[index]
           : index - done < weft_redo_count(world) ? history_of(world)->undone.items[index - done]
                                                   : NULL;
}

weft_status weft_history_set_limit(weft_world *world, size_t bytes) {
    wf_history *history;
    const weft_status status = open_history(world, true, &history, __func__);
    if (status == WEFT_OK && history) {
        history->limit = bytes;
        keep_within_limit(world);
    }
    return status;
}

weft_status weft_history_clear(weft_world *world) {
    wf_history *history;
    const weft_status status = open_history(world, true, &history, __func__);
    if (status == WEFT_OK && history) {
        clear(world, world->timeline->now.position);
    }
    return status;
}

weft_status weft_history_get_info(const weft_world *world, weft_history_info *info) {
    if (!world || !info) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_history *history = history_of(world);
    *info = !history ? (weft_history_info){.limit = WEFT_DEFAULT_HISTORY_LIMIT}
                     : (weft_history_info){.bytes = history->bytes,
                                           .limit = history->limit,
                                           .position = world->timeline->now.position,
                                           .open = history->open,
                                           .replaying = history->replaying};
    return WEFT_OK;
}
