// Marks: a bit for every slot, which follows the entities through compaction. Setting one never needs memory, because
// the store makes room in all marks whenever it adds a page. The bits of dead rows mean nothing.
#ifndef WEFT_SRC_STORE_MARKS_H
#define WEFT_SRC_STORE_MARKS_H

#include "base/thread.h"
#include "store/store.h"

typedef struct wf_marks {
    uint64_t (*rows)[WEFT_MASK_WORDS]; // By page.
    uint64_t *summary;                 // The pages that may have a mark.
    uint32_t row_capacity, summary_capacity;
    uint64_t reader; // If they are the changes that a query has yet to visit: its serial. A snapshot holds those.
    struct wf_marks *next;
} wf_marks;

// Enters zeroed marks in the store's list. After a failure they are not in it, and need no removing.
bool weft_marks_add(wf_store *store, wf_marks *marks);
void weft_marks_remove(wf_store *store, wf_marks *marks);

// For marks that are in no list.
bool weft_marks_reserve(wf_marks *marks, wf_heap *heap, size_t page_count);
void weft_marks_free(wf_marks *marks, wf_heap *heap);

static inline void marks_set(wf_marks *marks, uint32_t page, uint32_t row) {
    bits_set(marks->rows[page], row);
    bits_set(marks->summary, page);
}

// Several threads may call this at once.
void weft_marks_set_rows(wf_marks *marks, uint32_t page, const uint64_t *rows);

#endif
