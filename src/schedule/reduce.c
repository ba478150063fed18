// Reductions. Each page has a partial result, and they are combined in page order, so floating point rounds the same
// way whichever thread did which page.
#include "schedule/stage.h"

bool weft_partials_reserve(weft_world *world, wf_body *body) {
    const size_t needed = body->query->has_condition ? world->store.page_count : 1;
    if (needed <= body->partial_count) {
        return true;
    }
    const size_t count = MAX(needed, body->partial_count * 2);
    char *partials = weft_heap_allocate_zeroed(&world->heap, count, body->partial_size, body->partial_alignment);
    if (partials) {
        weft_heap_free(&world->heap, body->partials, body->partial_count * body->partial_size, body->partial_alignment);
        body->partials = partials;
        body->partial_count = count;
    }
    return partials != NULL;
}

static void start_value(const wf_body *body, const wf_column *column, void *value) {
    if (body->desc.combine) {
        memcpy(value, column->default_value, column->size);
    } else {
        memset(value, 0, column->size);
    }
}

// Where the term's partial result lies in a page's part of the array.
static size_t partial_offset(const wf_query *query, const wf_term *wanted) {
    size_t offset = 1;
    for (const wf_term *term = query->terms; term <= wanted; term++) {
        if (term->match == WEFT_MATCH_REDUCE) {
            offset = align_up(offset, term->column->type->desc.alignment) + (term < wanted ? term->column->size : 0);
        }
    }
    return offset;
}

// The batches of a stream all have page 0, and go on with the same partial result.
void weft_partials_start(const wf_body *body, weft_batch *batch, uint32_t page) {
    char *partial = body->partials + page * body->partial_size;
    EACH_TERM (body->query, term) {
        if (term->match == WEFT_MATCH_REDUCE) {
            weft_column *column = (weft_column *)&batch->columns[term - body->query->terms];
            column->values = partial + partial_offset(body->query, term);
            if (!*partial) {
                start_value(body, term->column, column->values);
            }
        }
    }
    *partial = true;
}

void weft_partials_combine(weft_world *world, const wf_body *body) {
    char *const end = body->partials + MIN(body->partial_count, world->store.page_count) * body->partial_size;
    EACH_TERM (body->query, term) {
        const wf_column *column = term->column;
        void *total = term->match == WEFT_MATCH_REDUCE ? column_value(column, store_singletons(&world->store)) : NULL;
        if (!total) {
            continue;
        }
        const size_t offset = partial_offset(body->query, term);
        start_value(body, column, total);
        for (const char *partial = body->partials; partial < end; partial += body->partial_size) {
            if (*partial && body->desc.combine) {
                body->desc.combine(column->handle, total, partial + offset, body->desc.context);
            } else if (*partial) {
                weft_value_sum(column->type, total, partial + offset);
            }
        }
    }
    for (char *partial = body->partials; partial < end; partial += body->partial_size) {
        *partial = false;
    }
}
