// Applying a filter to the rows of a page.
#include "scene/filter.h"

static bool contains_text(wf_span text, wf_span wanted) {
    for (size_t start = 0; start + wanted.size <= text.size; start++) {
        size_t same = 0;
        while (same < wanted.size && ascii_lower(text.text[start + same]) == ascii_lower(wanted.text[same])) {
            same++;
        }
        if (same == wanted.size) {
            return true;
        }
    }
    return false;
}

static bool place_passes(const void *place, const void *context) {
    const wf_test *test = context;
    const wf_probe *probe = &test->probe;
    if (probe->kind == PROBE_TEXT) {
        const wf_span text = weft_shape_text(probe->shape, place);
        if (test->kind == TEST_CONTAINS) {
            return contains_text(text, test->text);
        }
        const int order = span_order(text, test->text);
        return test->accepted & (order < 0 ? IS_LESS : order ? IS_GREATER : IS_EQUAL);
    }
    const uint64_t key = probe_key(probe, place);
    if (test->kind == TEST_FLAGS) {
        return ((key ^ probe_zero_key(probe)) & test->key) == test->key;
    }
    if (UNLIKELY(probe->kind == PROBE_REAL && key == probe_last_key(probe)) && key != test->key) {
        return test->accepted & IS_UNORDERED;
    }
    return test->accepted & (key < test->key ? IS_LESS : key > test->key ? IS_GREATER : test->tie);
}

static bool value_passes(const wf_test *test, const void *value) {
    if (test->kind == TEST_LINK) {
        const wf_links links = links_of(test->subject.column->type, value);
        for (size_t i = 0; i < links.count; i++) {
            if (link_target(links, i).id == test->entity.id) {
                return true;
            }
        }
        return false;
    }
    if (test->probe.has_any) {
        return weft_probe_any(&test->probe, value, place_passes, test);
    }
    wf_probe_room room;
    const void *place = probe_place(&test->probe, value, &room);
    return place && place_passes(place, test);
}

// For a type that has been migrated since. False if the test no longer makes sense.
static COLD bool bind_again(wf_test *test) {
    const bool was_entity = test->probe.kind == PROBE_ENTITY;
    wf_scanner scanner = {0};
    return weft_probe_resolve(&test->probe, &test->subject, &scanner) &&
           was_entity == (test->probe.kind == PROBE_ENTITY) && weft_test_bind(test, &scanner);
}

// Clears the rows of `open` that pass.
static void run_test(const wf_store *store, const wf_test *test, const wf_page *page, uint64_t *open) {
    const wf_column *column = test->subject.column;
    wf_test rebound;
    if (test->kind >= TEST_TRUTH && UNLIKELY(test->probe.root != column->type)) {
        rebound = *test;
        if (!bind_again(&rebound)) {
            return;
        }
        test = &rebound;
    }
    uint64_t holders[WEFT_MASK_WORDS];
    weft_column_holders(store, column, page->number, holders);
    EACH_WORD (word) {
        uint64_t passed = test->kind == TEST_PRESENCE ? holders[word] : 0;
        for (uint64_t rows = open[word] & holders[word] & ~passed; rows; rows &= rows - 1) {
            const wf_slot slot = {(wf_page *)page, word * 64 + lowest_bit(rows)};
            passed |= (uint64_t)value_passes(test, slot_value(store, column, slot)) << lowest_bit(rows);
        }
        // A test of a value needs the value, also when it is negated.
        open[word] &= ~(!test->negated ? passed : test->kind >= TEST_TRUTH ? holders[word] & ~passed : ~passed);
    }
}

static void apply_filter(const wf_filter *filter, const wf_page *page, uint64_t *mask) {
    const wf_test *test = filter->tests, *end = test + filter->test_count;
    while (test < end && !mask_is_empty(mask)) {
        uint64_t open[WEFT_MASK_WORDS];
        memcpy(open, mask, sizeof open);
        do {
            run_test(filter->store, test, page, open);
        } while (!test++->ends_clause);
        EACH_WORD (word) {
            mask[word] &= ~open[word];
        }
    }
}

static size_t filter_bytes(size_t text_size) {
    return sizeof(wf_filter) + 2 * text_size;
}

static void release_filter(weft_world *world, void *object) {
    wf_filter *filter = object;
    if (--filter->owners == 0) {
        ARRAY_FREE(&world->heap, filter->tests, filter->test_capacity);
        weft_heap_free(&world->heap, filter, filter_bytes(filter->text_size), _Alignof(wf_filter));
    }
}

wf_filter *weft_filter_create(weft_world *world, const char *text) {
    const size_t size = strlen(text) + 1;
    wf_filter *filter =
        size < SIZE_MAX / 4 ? weft_heap_allocate(&world->heap, filter_bytes(size), _Alignof(wf_filter)) : NULL;
    if (filter) {
        *filter = (wf_filter){apply_filter, release_filter, .owners = 1, .store = &world->store, .text_size = size};
        memcpy(filter->text, text, size);
    }
    return filter;
}

static void refine_by_filter(const wf_query *query, const wf_page *page, uint64_t *mask) {
    apply_filter(query->refinement, page, mask);
}

void weft_filter_attach(wf_filter *filter, wf_query *query) {
    query->by_rows = true;
    query->refine = refine_by_filter;
    query->refinement = filter;
    query->free_refinement = release_filter;
}
