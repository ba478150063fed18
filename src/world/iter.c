// The public iterator, over a loop of the world's or, if it only reads, over state of its own.
#include "world/loop.h"

enum { POINTER_WORLD, POINTER_LOOP };
enum { NUMBER_QUERY, NUMBER_PAGES, NUMBER_GROUP };

static const weft_entity no_entities[1] = {{0}};

// Member by member, because the columns are many and seldom all used.
static void start(weft_iter *iter, const weft_world *world, weft_query query, weft_status status) {
    memset(iter, 0, offsetof(weft_iter, columns_));
    iter->status = status;
    iter->ended_ = status != WEFT_OK;
    iter->pointers_[POINTER_WORLD] = world;
    iter->numbers_[NUMBER_QUERY] = query.id;
}

weft_iter weft_iter_begin(weft_world *world, weft_query query) {
    weft_status status = check_changeable(world, __func__);
    wf_query *compiled = weft_query_resolve(world, query);
    wf_loop *loop = NULL;
    if (status == WEFT_OK && !compiled) {
        status = FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the query is null or has been destroyed", __func__);
    } else if (status == WEFT_OK) {
        loop = weft_loop_open(world, compiled);
        status = loop ? WEFT_OK : FAIL_MEMORY(world, __func__);
    }
    weft_iter iter;
    start(&iter, world, query, status);
    iter.pointers_[POINTER_LOOP] = loop;
    return iter;
}

weft_iter weft_iter_begin_const(const weft_world *world, weft_query query) {
    weft_iter iter;
    start(&iter, world, query,
          !world                             ? WEFT_ERROR_INVALID_ARGUMENT
          : weft_query_resolve(world, query) ? WEFT_OK
                                             : WEFT_ERROR_STALE_HANDLE);
    return iter;
}

static bool next_const_batch(weft_iter *iter, const weft_world *world) {
    const wf_query *query = weft_query_resolve(world, (weft_query){iter->numbers_[NUMBER_QUERY]});
    if (!query) {
        return false;
    }
    if (!iter->batch) {
        weft_batch_prepare(&iter->batch_, iter->columns_, query, false);
        iter->batch = &iter->batch_;
    }
    wf_cursor cursor = {iter->numbers_[NUMBER_PAGES], (uint32_t)iter->numbers_[NUMBER_GROUP]};
    bool found = weft_batch_next(&iter->batch_, &cursor, &world->store, query);
    iter->numbers_[NUMBER_PAGES] = cursor.pages;
    iter->numbers_[NUMBER_GROUP] = cursor.next_group;
    return found;
}

static bool visit(weft_iter *iter, uint32_t row) {
    iter->row = row;
    iter->entity = iter->batch->entities[row];
    return true;
}

NOINLINE bool weft_iter_next_batch(weft_iter *iter) {
    if (!iter || iter->ended_ || !iter->pointers_[POINTER_WORLD]) {
        return false;
    }
    wf_loop *loop = (wf_loop *)iter->pointers_[POINTER_LOOP];
    if (loop) {
        iter->batch = &loop->batch;
    }
    if (loop ? weft_loop_next((weft_world *)iter->pointers_[POINTER_WORLD], loop)
             : next_const_batch(iter, iter->pointers_[POINTER_WORLD])) {
        return visit(iter, weft_mask_next_(iter->batch->mask, 0));
    }
    weft_iter_end(iter);
    return false;
}

bool weft_iter_next(weft_iter *iter) {
    uint32_t row = LIKELY(iter && iter->batch) ? weft_mask_next_(iter->batch->mask, iter->row + 1) : PAGE_ROWS;
    return LIKELY(row < PAGE_ROWS) ? visit(iter, row) : weft_iter_next_batch(iter);
}

void weft_iter_end(weft_iter *iter) {
    if (!iter || iter->ended_) {
        return;
    }
    if (iter->pointers_[POINTER_LOOP]) {
        weft_loop_close((weft_world *)iter->pointers_[POINTER_WORLD], (wf_loop *)iter->pointers_[POINTER_LOOP]);
    }
    // An empty batch, so that what is left of the caller's loop body finds no rows and no columns.
    iter->batch_ = (weft_batch){.entities = no_entities};
    iter->batch = &iter->batch_;
    iter->pointers_[POINTER_LOOP] = NULL;
    iter->entity = WEFT_NULL_ENTITY;
    iter->ended_ = true;
}
