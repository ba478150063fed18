// Fetching the next page while the systems of a group take turns on this one. Left to itself, the processor fetches
// only during the turns that touch an array first, and memory is idle during the others.
#ifndef WEFT_SRC_SCHEDULE_AHEAD_H
#define WEFT_SRC_SCHEDULE_AHEAD_H

#include "world/query.h"

#define AHEAD_COLUMNS 8
// Two pages of this much must fit the nearest cache.
#define AHEAD_ROW_BYTES 96U

typedef struct wf_ahead {
    const wf_column *columns[AHEAD_COLUMNS];
    const char *arrays[AHEAD_COLUMNS];
    uint32_t count, row_bytes;
} wf_ahead;

static inline void ahead_add(wf_ahead *ahead, const wf_query *query) {
    EACH_TERM (query, term) {
        uint32_t i = 0;
        while (i < ahead->count && ahead->columns[i] != term->column) {
            i++;
        }
        if (i == ahead->count && i < AHEAD_COLUMNS && term->match == WEFT_MATCH_ALL &&
            term->access != WEFT_ACCESS_NONE && term->column->size &&
            ahead->row_bytes + term->column->size <= AHEAD_ROW_BYTES) {
            ahead->columns[ahead->count++] = term->column;
            ahead->row_bytes += term->column->size;
        }
    }
}

// The page is whole for every query that was added.
static inline void ahead_aim(wf_ahead *ahead, uint32_t page) {
    for (uint32_t i = 0; i < ahead->count; i++) {
        ahead->arrays[i] = column_open_cell(ahead->columns[i], page)->values;
    }
}

// Fetches the next `rows` of each array.
FORCE_INLINE void ahead_fetch(wf_ahead *ahead, uint32_t rows) {
    for (uint32_t i = 0; i < ahead->count; i++) {
        const size_t bytes = (size_t)rows * ahead->columns[i]->size;
        for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) {
            PREFETCH(ahead->arrays[i] + offset);
        }
        ahead->arrays[i] += bytes;
    }
}

#endif
