// Reductions. Each page has a partial result, and they are combined in page order, so floating point rounds the same
// way whichever thread did which page.
#include "schedule/stage.h"

void weft_partials_free(weft_world *world, wf_body *body) {
    weft_heap_free(&world->heap, body->partials, body->partial_count * body->partial_size, body->partial_alignment);
    body->partials = NULL;
    body->partial_count = 0;
}

static bool reserve_partials(weft_world *world, wf_body *body) {
    const size_t needed = body->query->has_condition ? world->store.page_count : 1;
    if (needed <= body->partial_count) {
        return true;
    }
    const size_t count = MAX(needed, body->partial_count * 2);
    char *partials = weft_heap_allocate_zeroed(&world->heap, count, body->partial_size, body->partial_alignment);
    if (partials) {
        weft_partials_free(world, body);
        body->partials = partials;
        body->partial_count = count;
    }
    return partials != NULL;
}

static const wf_column *reduced_column(const wf_body *body, uint32_t index) {
    return body->query->terms[body->reduce_terms[index]].column;
}

static void start_value(const wf_body *body, const wf_column *column, void *value) {
    static const char zeros[16] = {0};
    if (body->desc.combine || column->size <= sizeof zeros) {
        copy_bytes(value, body->desc.combine ? column->default_value : zeros, column->size);
    } else {
        memset(value, 0, column->size);
    }
}

// The batches of a stream all have page 0, and go on with the same partial result.
static void start_partials(const wf_body *body, weft_batch *batch, uint32_t page) {
    char *partial = body->partials + page * body->partial_size;
    for (uint32_t i = 0; i < body->reduce_count; i++) {
        char *value = partial + body->reduce_offsets[i];
        ((weft_column *)batch->columns)[body->reduce_terms[i]].values = value;
        if (!*partial) {
            start_value(body, reduced_column(body, i), value);
        }
    }
    *partial = true;
}

// Lists the partial results of the pages that had a batch, and clears their flags.
static size_t gather_partials(const wf_body *body, size_t page, size_t end, const char **gathered) {
    size_t count = 0;
    // Without a branch, because the pages with a flag may be as good as random.
    for (char *partial = body->partials + page * body->partial_size; page < end;
         page++, partial += body->partial_size) {
        gathered[count] = partial;
        count += (unsigned char)*partial;
        *partial = false;
    }
    return count;
}

static void combine_partials(weft_world *world, const wf_body *body) {
    void *totals[WEFT_MAX_TERMS];
    for (uint32_t i = 0; i < body->reduce_count; i++) {
        world_will_change(world, store_singletons(&world->store), reduced_column(body, i));
        totals[i] = column_value(reduced_column(body, i), store_singletons(&world->store));
        if (totals[i]) {
            start_value(body, reduced_column(body, i), totals[i]);
        }
    }
    const size_t pages = MIN(body->partial_count, world->store.page_count);
    for (size_t page = 0; page < pages; page += GROUP_PAGES) {
        const char *gathered[GROUP_PAGES];
        const size_t count = gather_partials(body, page, MIN(page + GROUP_PAGES, pages), gathered);
        for (uint32_t i = 0; i < body->reduce_count; i++) {
            const wf_column *column = reduced_column(body, i);
            if (totals[i] && !body->desc.combine) {
                weft_value_sum(column->type, totals[i], gathered, count, body->reduce_offsets[i]);
            }
            for (size_t k = 0; totals[i] && body->desc.combine && k < count; k++) {
                body->desc.combine(column->handle, totals[i], gathered[k] + body->reduce_offsets[i],
                                   body->desc.context);
            }
        }
    }
}

void weft_partials_expect(wf_schedule *schedule) {
    schedule->reserve_partials = reserve_partials;
    schedule->start_partials = start_partials;
    schedule->combine_partials = combine_partials;
}
