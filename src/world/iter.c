// The public iterator, over a loop of the world's or, if it only reads, over state of its own.
#include "world/loop.h"
#include "world/queue.h"

enum { POINTER_WORLD, POINTER_LOOP, POINTER_OWN_QUERY };
// A stream keeps its position in NUMBER_PAGES.
enum { NUMBER_QUERY, NUMBER_PAGES, NUMBER_EASY, NUMBER_GROUP };

static const weft_entity no_entities[1] = {{0}};

// Member by member, because the columns are many and seldom all used.
static void start(weft_iter *iter, const weft_world *world, weft_query query, weft_status status) {
    memset(iter, 0, offsetof(weft_iter, columns_));
    iter->status = status;
    iter->ended_ = status != WEFT_OK;
    iter->pointers_[POINTER_WORLD] = world;
    iter->numbers_[NUMBER_QUERY] = query.id;
}

static weft_iter begin(weft_world *world, weft_query query, bool scoped) {
    static const char call[] = "weft_iter_begin";
    weft_status status = check_changeable(world, call);
    wf_query *compiled = query_resolve(world, query);
    wf_loop *loop = NULL;
    if (status == WEFT_OK && !compiled) {
        status = FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the query is null or has been destroyed", call);
    } else if (status == WEFT_OK && compiled->open_loops && (compiled->tracks || compiled->stream)) {
        status =
            FAIL(world, WEFT_ERROR_BUSY, "%s: the query consumes what it visits, and a loop over it is open", call);
    } else if (status == WEFT_OK) {
        loop = weft_loop_open(world, compiled);
        status = loop ? WEFT_OK : FAIL_MEMORY(world, call);
    }
    if (loop) {
        loop->scoped = scoped;
    }
    weft_iter iter;
    start(&iter, world, query, status);
    iter.pointers_[POINTER_LOOP] = loop;
    return iter;
}

weft_iter weft_iter_begin(weft_world *world, weft_query query) {
    return begin(world, query, false);
}

weft_iter weft_iter_begin_scoped_(weft_world *world, weft_query query) {
    return begin(world, query, true);
}

static void drop_own_query(weft_iter *iter) {
    weft_world *world = (weft_world *)iter->pointers_[POINTER_WORLD];
    handles_remove(&world->queries, iter->numbers_[NUMBER_QUERY]);
    weft_query_free(world, (wf_query *)iter->pointers_[POINTER_OWN_QUERY]);
    iter->pointers_[POINTER_OWN_QUERY] = NULL;
}

weft_iter weft_iter_begin_once_(weft_world *world, const weft_term *terms, size_t term_count, bool scoped) {
    const weft_query query = weft_query_create(world, terms, term_count);
    weft_iter iter;
    if (!world || !query.id) {
        start(&iter, world, query, weft_last_error(world));
        return iter;
    }
    iter = begin(world, query, scoped);
    iter.pointers_[POINTER_OWN_QUERY] = query_resolve(world, query);
    if (iter.ended_) {
        drop_own_query(&iter);
    }
    return iter;
}

weft_iter weft_iter_begin_const(const weft_world *world, weft_query query) {
    const wf_query *compiled = query_resolve(world, query);
    weft_iter iter;
    start(&iter, world, query,
          world && !compiled                ? WEFT_ERROR_STALE_HANDLE
          : !compiled || compiled->descends ? WEFT_ERROR_INVALID_ARGUMENT
                                            : WEFT_OK);
    return iter;
}

static bool next_const_batch(weft_iter *iter, const weft_world *world) {
    uint64_t *numbers = iter->numbers_;
    const wf_query *query = query_resolve(world, (weft_query){iter->numbers_[NUMBER_QUERY]});
    if (!query) {
        return false;
    }
    if (!iter->batch) {
        weft_batch_prepare(&iter->batch_, iter->columns_, &world->store, query);
        iter->batch = &iter->batch_;
        numbers[NUMBER_PAGES] = query->position;
        EACH_TERM (query, term) {
            world_note_read(world, term->match == WEFT_MATCH_LOOKUP ? NULL : term->column);
        }
    }
    if (query->stream) {
        uint32_t count =
            weft_batch_fill_stream(&iter->batch_, &world->store, query, numbers[NUMBER_PAGES], query->queue->end);
        numbers[NUMBER_PAGES] += count;
        return count;
    }
    wf_page_cursor cursor = {{numbers[NUMBER_PAGES], numbers[NUMBER_EASY], 0, 0}, (uint32_t)numbers[NUMBER_GROUP]};
    bool found = weft_batch_next(&iter->batch_, &cursor, &world->store, query);
    numbers[NUMBER_PAGES] = cursor.left.pages;
    numbers[NUMBER_EASY] = cursor.left.easy;
    numbers[NUMBER_GROUP] = cursor.next_group;
    return found;
}

static bool visit(weft_iter *iter, uint32_t row, bool whole) {
    if (!whole) {
        weft_batch_visit_(iter->batch, row);
    }
    iter->row = row;
    iter->entity = iter->batch->entities[row];
    return true;
}

static NOINLINE bool next_batch(weft_iter *iter, bool whole) {
    if (!iter || iter->ended_ || !iter->pointers_[POINTER_WORLD]) {
        return false;
    }
    wf_loop *loop = (wf_loop *)iter->pointers_[POINTER_LOOP];
    if (loop) {
        iter->batch = &loop->pass.batch;
    }

    if (loop ? weft_loop_next((weft_world *)iter->pointers_[POINTER_WORLD], loop)
             : next_const_batch(iter, iter->pointers_[POINTER_WORLD])) {
        return visit(iter, weft_mask_next_(iter->batch->mask, 0), whole);
    }
    weft_iter_end(iter);
    return false;
}

bool weft_iter_next_batch(weft_iter *iter) {
    return next_batch(iter, true);
}

bool weft_iter_next(weft_iter *iter) {
    uint32_t row = LIKELY(iter && iter->batch) ? weft_mask_next_(iter->batch->mask, iter->row + 1) : PAGE_ROWS;
    return LIKELY(row < PAGE_ROWS) ? visit(iter, row, false) : next_batch(iter, false);
}

void weft_iter_end(weft_iter *iter) {
    if (!iter || iter->ended_) {
        return;
    }
    if (iter->pointers_[POINTER_LOOP]) {
        weft_loop_close((weft_world *)iter->pointers_[POINTER_WORLD], (wf_loop *)iter->pointers_[POINTER_LOOP]);
    }
    if (iter->pointers_[POINTER_OWN_QUERY]) {
        drop_own_query(iter);
    }
    // An empty batch, so that what is left of the caller's loop body finds no rows and no columns.
    iter->batch_ = (weft_batch){.entities = no_entities};
    iter->batch = &iter->batch_;
    iter->pointers_[POINTER_LOOP] = NULL;
    iter->entity = WEFT_NULL_ENTITY;
    iter->ended_ = true;
}
