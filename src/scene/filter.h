// A filter: the conditions of a query from text that masks cannot decide. It never changes once it is made, so threads
// and sorted views can share it.
#ifndef WEFT_SRC_SCENE_FILTER_H
#define WEFT_SRC_SCENE_FILTER_H

#include "scene/probe.h"
#include "world/query.h"

// How a value may stand to a literal. A comparison is the set of those that it accepts.
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

typedef enum wf_test_kind {
    TEST_PRESENCE,
    TEST_LINK,
    TEST_TRUTH, // A path alone.
    TEST_ORDER,
    TEST_FLAGS,
    TEST_CONTAINS
} wf_test_kind;

typedef struct wf_test {
    wf_subject subject;
    wf_test_kind kind;
    bool negated;
    bool ends_clause; // A row must pass one test of every clause.
    uint8_t accepted;
    wf_span symbol, literal; // As they were written.
    wf_span text;            // The literal without its quotes, and with a terminator.
    weft_entity entity;

    // The rest depends on the type's layout.
    wf_probe probe;
    uint64_t key; // The literal's, or the nearest that the field can hold; or the flags.
    uint8_t tie;  // How a value with that key stands to the literal.
} wf_test;

typedef struct wf_filter {
    // Pointers, so that a program with sorted views and no queries from text links none of this.
    void (*apply)(const struct wf_filter *filter, const wf_page *page, uint64_t *mask);
    void (*release)(weft_world *world, void *filter);
    uint32_t owners;
    const wf_store *store;
    wf_test *tests;
    uint32_t test_count, test_capacity;
    size_t text_size;
    char text[]; // The query's text, and then as much room again for the literals.
} wf_filter;

// Returns a filter with one owner and no tests, or NULL.
wf_filter *weft_filter_create(weft_world *world, const char *text);

// Hands the caller's share to the query.
void weft_filter_attach(wf_filter *filter, wf_query *query);

// Reads the literal as a value of the probe's field. An entity is left to the caller.
bool weft_test_bind(wf_test *test, wf_scanner *scanner);

// NULL if the query has none.
static inline wf_filter *filter_share(const wf_query *query) {
    wf_filter *filter = query->refine ? query->refinement : NULL;
    if (filter) {
        filter->owners++;
    }
    return filter;
}

static inline void filter_release(weft_world *world, wf_filter *filter) {
    if (filter) {
        filter->release(world, filter);
    }
}

static inline bool filter_reads(const wf_filter *filter, const wf_column *column) {
    for (uint32_t i = 0; i < filter->test_count; i++) {
        if (filter->tests[i].subject.column == column) {
            return true;
        }
    }
    return false;
}

#endif
