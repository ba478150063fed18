#include "world/loop.h"

#include "world/queue.h"

wf_loop *weft_loop_open(weft_world *world, wf_query *query) {
    wf_loop *loop = blocks_take(&world->loop_pool, &world->heap);
    if (loop) {
        memset(loop, 0, offsetof(wf_loop, columns));
        weft_pass_init(&loop->pass, loop->columns, loop->lanes, world, query);
        loop->pass.batch.unvisited_ = &loop->unvisited;
        loop->page_end = world->store.page_count;
        loop->stream_end = query->queue ? query->queue->end : 0;
        loop->arena.pool = loop->plan.pool = &world->chunks;
        if (query->descends && !world->extras.descent_plan(world, query, &loop->plan, &loop->descent)) {
            weft_arena_release(&loop->plan);
            blocks_give(&world->loop_pool, loop);
            return NULL;
        }
        loop->next = world->loops;
        world->loops = loop;
        query->open_loops++;
        world_hold(world);
    }
    return loop;
}

static wf_veto *find_veto(const wf_loop *loop, const wf_page *page) {
    wf_veto *veto = page->vetoes;
    while (veto && veto->loop != loop) {
        veto = veto->next_of_page;
    }
    return veto;
}

// For a row of the batch that is not going to be visited.
static void give_back(wf_loop *loop, uint32_t row) {
    bits_clear(loop->pass.rows, row);
    if (loop->pass.query->tracks) {
        marks_set(&loop->pass.query->marks, loop->number, row);
    }
}

static void finish_batch(const weft_world *world, wf_loop *loop) {
    wf_query *query = loop->pass.query;
    if (loop->items) {
        query->position += MIN(loop->items, loop->unvisited - query->position % PAGE_ROWS);
        loop->items = 0;
    }
    if (loop->page && loop->pass.watchful) {
        for (uint32_t row = loop->unvisited; (row = weft_mask_next_(loop->pass.rows, row)) < PAGE_ROWS; row++) {
            give_back(loop, row);
        }
        world->extras.pass_leave(&loop->pass, loop->number);
        arena_rewind(&loop->arena);
    }
    loop->page = NULL;
    loop->unvisited = PAGE_ROWS;
}

// Gives the number of the page, or 0.
static uint32_t fill_next(const wf_store *store, wf_loop *loop) {
    const wf_query *query = loop->pass.query;
    weft_batch *batch = &loop->pass.batch;
    if (LIKELY(!query->descends)) {
        return loop->turn = weft_batch_next(batch, &loop->cursor, store, query);
    }
    while (loop->turn < loop->descent.count) {
        const wf_tier *tier = &loop->descent.tiers[loop->turn++];
        if (weft_batch_fill(batch, store, query, store->pages[tier->page]) && batch_keep_tier(batch, tier) &&
            (!query->tracks || weft_batch_keep_marked(batch, query, tier->page))) {
            return tier->page;
        }
    }
    return 0;
}

bool weft_loop_next(weft_world *world, wf_loop *loop) {
    const wf_query *query = loop->pass.query;
    weft_batch *batch = &loop->pass.batch;
    finish_batch(world, loop);
    if (query->stream) {
        loop->items = world->extras.batch_fill_stream(batch, &world->store, query, query->position, loop->stream_end);
        return loop->items;
    }
    while ((loop->number = fill_next(&world->store, loop)) && loop->number < loop->page_end) {
        const wf_page *page = world->store.pages[loop->number];
        const wf_veto *veto = loop->vetoes ? find_veto(loop, page) : NULL;
        for (uint32_t word = 0; veto && word < WEFT_MASK_WORDS; word++) {
            batch->mask[word] &= veto->allowed[word];
        }
        if (!mask_is_empty(batch->mask)) {
            loop->page = page;
            if (loop->pass.watchful) {
                world->extras.pass_enter(&loop->pass, loop->number, &loop->arena);
            }
            return true;
        }
    }
    return false;
}

void weft_loops_free(weft_world *world) {
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        weft_arena_release(&loop->arena);
        weft_arena_release(&loop->plan);
    }
    weft_blocks_release(&world->loop_pool, &world->heap);
    weft_blocks_release(&world->veto_pool, &world->heap);
}

void weft_loop_close(weft_world *world, wf_loop *loop) {
    wf_query *query = loop->pass.query;
    finish_batch(world, loop);
    weft_arena_release(&loop->arena);
    weft_arena_release(&loop->plan);
    while (loop->vetoes) {
        wf_veto *veto = loop->vetoes, **link = &veto->page->vetoes;
        while (*link != veto) {
            link = &(*link)->next_of_page;
        }
        *link = veto->next_of_page;
        loop->vetoes = veto->next_of_loop;
        blocks_give(&world->veto_pool, veto);
    }
    wf_loop **link = &world->loops;
    while (*link != loop) {
        link = &(*link)->next;
    }
    *link = loop->next;
    query->open_loops--;
    blocks_give(&world->loop_pool, loop);
    if (query->queue) {
        world->extras.queue_advance(world, query->queue);
    }
    world_let_go(world);
}

static bool concerns(const wf_loop *loop, const wf_column *column) {
    return !column || bitset_has(&loop->pass.query->signature, column->index);
}

bool weft_loops_veto(weft_world *world, wf_slot slot, const wf_column *column) {
    wf_page *page = slot.page;
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        const wf_query *query = loop->pass.query;
        bool ahead =
            (page->number > loop->number || query->descends) && page->number < loop->page_end && !query->stream;
        if (!ahead || !concerns(loop, column)) {
            continue;
        }
        uint64_t matching[WEFT_MASK_WORDS];
        weft_query_match(loop->pass.query, page, matching);
        if (bits_has(matching, slot.row)) {
            continue;
        }
        wf_veto *veto = find_veto(loop, page);
        if (!veto) {
            veto = blocks_take(&world->veto_pool, &world->heap);
            if (!veto) {
                return false;
            }
            *veto = (wf_veto){.loop = loop, .page = page, .next_of_page = page->vetoes, .next_of_loop = loop->vetoes};
            memset(veto->allowed, 0xff, sizeof veto->allowed);
            page->vetoes = loop->vetoes = veto;
        }
        if (veto->edit != loop->edits) {
            veto->edit = loop->edits;
            memcpy(veto->before_edit, veto->allowed, sizeof veto->allowed);
        }
        EACH_WORD (word) {
            veto->allowed[word] &= matching[word];
        }
    }
    return true;
}

void weft_loops_take_back_edit(weft_world *world) {
    for (const wf_loop *loop = world->loops; loop; loop = loop->next) {
        for (wf_veto *veto = loop->edits ? loop->vetoes : NULL; veto; veto = veto->next_of_loop) {
            if (veto->edit == loop->edits) {
                memcpy(veto->allowed, veto->before_edit, sizeof veto->allowed);
            }
        }
    }
}

void weft_loops_refresh(weft_world *world, const wf_page *page, const wf_column *column) {
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        weft_batch *batch = &loop->pass.batch;
        loop->cursor.left.easy = 0;
        if (loop->page && (!page || loop->page == page) && concerns(loop, column)) {
            uint64_t before[WEFT_MASK_WORDS];
            memcpy(before, batch->mask, sizeof before);
            weft_batch_fill(batch, &world->store, loop->pass.query, loop->page);
            EACH_WORD (word) {
                batch->mask[word] &= before[word];
                for (uint64_t lost = loop->pass.watchful ? before[word] & ~batch->mask[word] : 0; lost;
                     lost &= lost - 1) {
                    if (word * 64 + lowest_bit(lost) >= loop->unvisited) {
                        give_back(loop, word * 64 + lowest_bit(lost));
                    }
                }
            }
        } else if (page && !page->number) {
            weft_batch_fill_singletons(batch, &world->store, loop->pass.query);
        }
    }
}
