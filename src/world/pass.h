// A pass: a batch that may be written, with what change tracking needs around it.
#ifndef WEFT_SRC_WORLD_PASS_H
#define WEFT_SRC_WORLD_PASS_H

#include "world/match.h"

// For each term.
typedef struct wf_lane {
    uint64_t changed[WEFT_MASK_WORDS];
    char *before; // A copy of the values by row, if they are to be compared.
} wf_lane;

typedef struct wf_pass {
    weft_batch batch;
    wf_query *query;
    wf_lane *lanes;
    weft_world *recorded;           // The world, if it has a transaction open.
    uint32_t tracked;               // A bit for each term that writes a component whose changes are tracked.
    bool shared;                    // Other threads may be visiting other pages of the same query.
    bool watchful;                  // weft_pass_enter and weft_pass_leave have work to do.
    uint64_t rows[WEFT_MASK_WORDS]; // The batch's rows when it was entered.
} wf_pass;

void weft_pass_init(wf_pass *pass, weft_column *columns, wf_lane *lanes, weft_world *world, wf_query *query);

// Lets an open transaction keep what the batch may write, or with page 0 the singletons. Any thread may call it.
void weft_pass_record_writes(const wf_pass *pass, uint32_t page);

// Around the visit to a filled batch. Entering consumes the query's marks on its rows; leaving marks, for other
// queries, what was changed. Without memory for a copy to compare with, every row counts as changed.
void weft_pass_enter(wf_pass *pass, uint32_t page, wf_arena *arena);
void weft_pass_leave(wf_pass *pass, uint32_t page);

#endif
