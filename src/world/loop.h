// Loops that may change the world.
//
// Presence bits cannot show that an entity began to match in mid-loop. So before a change to a row that does not match,
// each open loop that has yet to reach the page captures which of its rows do match: a veto on the rest. The cost is
// one page for each change, never the whole world. The page that a loop is on has its batch refreshed instead.
#ifndef WEFT_SRC_WORLD_LOOP_H
#define WEFT_SRC_WORLD_LOOP_H

#include "world/descent.h"
#include "world/pass.h"

typedef struct wf_veto {
    uint64_t allowed[WEFT_MASK_WORDS];
    uint64_t edit, before_edit[WEFT_MASK_WORDS]; // The last edit to narrow it, and what it allowed until then.
    struct wf_loop *loop;
    wf_page *page;
    struct wf_veto *next_of_page, *next_of_loop;
} wf_veto;

// The world owns these, so that a loop that is never closed leaves no pointer into the caller's stack.
typedef struct wf_loop {
    wf_pass pass;
    const wf_page *page; // NULL outside a batch of entities.
    uint32_t number;     // Of the page reached so far.
    uint32_t page_end;   // Later pages did not exist when the loop began.
    wf_page_cursor cursor;
    wf_descent descent; // For a query with a parent term, in the place of the cursor.
    uint32_t turn;      // Counts up from batch to batch.
    wf_arena plan;
    uint32_t unvisited; // A visit by rows keeps this up, through the batch.
    bool scoped;        // The compiler will close it when its scope ends.
    uint32_t items;     // For a stream: how many the batch holds.
    uint64_t stream_end;
    wf_veto *vetoes;
    uint64_t edits; // How many have begun since the loop did.
    wf_arena arena;
    struct wf_loop *next;
    weft_column columns[WEFT_MAX_TERMS];
    wf_lane lanes[WEFT_MAX_TERMS];
} wf_loop;

// NULL if memory ran out.
wf_loop *weft_loop_open(weft_world *world, wf_query *query);
bool weft_loop_next(weft_world *world, wf_loop *loop);

// If the query consumes what it visits, the rows whose turn has not come are left for the next loop.
void weft_loop_close(weft_world *world, wf_loop *loop);
void weft_loops_free(weft_world *world);

bool weft_loops_veto(weft_world *world, wf_slot slot, const wf_column *column);
void weft_loops_refresh(weft_world *world, const wf_page *page, const wf_column *column);

// An edit that fails must not leave behind the vetoes on rows that it had made to stop matching.
static inline void loops_begin_edit(weft_world *world) {
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        loop->edits++;
    }
}

void weft_loops_take_back_edit(weft_world *world);

// Around a change of structure. A NULL column or page stands for any. False if memory ran out.
static inline bool loops_before_change(weft_world *world, wf_slot slot, const wf_column *column) {
    return !world->loops || weft_loops_veto(world, slot, column);
}

static inline void loops_after_change(weft_world *world, const wf_page *page, const wf_column *column) {
    if (world->loops) {
        weft_loops_refresh(world, page, column);
    }
}

static inline void loops_after_death(weft_world *world, wf_slot slot) {
    for (wf_loop *loop = world->loops; loop; loop = loop->next) {
        loop->cursor.left.easy = 0;
        if (loop->page == slot.page) {
            bits_clear(loop->pass.batch.mask, slot.row);
        }
    }
}

#endif
