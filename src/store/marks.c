#include "store/marks.h"

bool weft_marks_reserve(wf_marks *marks, wf_heap *heap, size_t page_count) {
    return ARRAY_RESERVE(heap, marks->rows, marks->row_capacity, page_count) &&
           ARRAY_RESERVE(heap, marks->summary, marks->summary_capacity, page_count / 64 + 1);
}

void weft_marks_free(wf_marks *marks, wf_heap *heap) {
    ARRAY_FREE(heap, marks->rows, marks->row_capacity);
    ARRAY_FREE(heap, marks->summary, marks->summary_capacity);
}

bool weft_marks_add(wf_store *store, wf_marks *marks) {
    // With no room to spare, the next page would double them at once.
    if (!weft_marks_reserve(marks, store->heap, store->page_capacity)) {
        weft_marks_free(marks, store->heap);
        return false;
    }
    marks->next = store->marks;
    store->marks = marks;
    return true;
}

void weft_marks_remove(wf_store *store, wf_marks *marks) {
    wf_marks **link = &store->marks;
    while (*link != marks) {
        link = &(*link)->next;
    }
    *link = marks->next;
    weft_marks_free(marks, store->heap);
}

static void set_missing(uint64_t *word, uint64_t bits) {
    if (bits & ~shared_load(word)) {
        shared_set_bits(word, bits);
    }
}

void weft_marks_set_rows(wf_marks *marks, uint32_t page, const uint64_t *rows) {
    if (!mask_is_empty(rows)) {
        EACH_WORD (word) {
            set_missing(&marks->rows[page][word], rows[word]);
        }
        set_missing(&marks->summary[page / 64], bit_of(page));
    }
}
