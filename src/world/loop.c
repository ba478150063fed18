#include "world/loop.h"

wf_loop *weft_loop_open(weft_world *world, wf_query *query) {
    wf_loop *loop = blocks_take(&world->loop_pool, &world->heap);
    if (loop) {
        weft_batch_prepare(&loop->batch, loop->columns, query, true);
        loop->query = query;
        loop->page = NULL;
        loop->cursor = (wf_cursor){0};
        loop->page_end = world->store.page_count;
        loop->vetoes = NULL;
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

bool weft_loop_next(weft_world *world, wf_loop *loop) {
    while ((loop->page = weft_batch_next(&loop->batch, &loop->cursor, &world->store, loop->query)) &&
           loop->page->number < loop->page_end) {
        const wf_veto *veto = find_veto(loop, loop->page);
        if (!veto) {
            return true;
        }
        EACH_WORD (word) {
            loop->batch.mask[word] &= veto->allowed[word];
        }
        if (!mask_is_empty(loop->batch.mask)) {
            return true;
        }
    }
    return false;
}

void weft_loop_close(weft_world *world, wf_loop *loop) {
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
    loop->query->open_loops--;
    blocks_give(&world->loop_pool, loop);
    weft_world_let_go(world);
}

static bool concerns(const wf_loop *loop, const wf_column *column) {
    return !column || bitset_has(&loop->query->signature, column->index);
}

bool weft_loops_veto(weft_world *world, wf_slot slot, const wf_column *column) {
    wf_page *page = slot.page;
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        bool ahead = page->number > (loop->page ? loop->page->number : 0) && page->number < loop->page_end;
        if (!ahead || !concerns(loop, column)) {
            continue;
        }
        uint64_t matching[WEFT_MASK_WORDS];
        weft_query_match(loop->query, page, matching);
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
        EACH_WORD (word) {
            veto->allowed[word] &= matching[word];
        }
    }
    return true;
}

void weft_loops_refresh(weft_world *world, const wf_page *page, const wf_column *column) {
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        if (loop->page && (!page || loop->page == page) && concerns(loop, column)) {
            uint64_t before[WEFT_MASK_WORDS];
            memcpy(before, loop->batch.mask, sizeof before);
            weft_batch_fill(&loop->batch, loop->query, loop->page);
            EACH_WORD (word) {
                loop->batch.mask[word] &= before[word];
            }
        }
    }
}
