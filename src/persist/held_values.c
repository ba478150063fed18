#include "persist/held_values.h"

#include "persist/snapshot.h"
#include "persist/transaction.h"

// The values of one cell of an image, or one piece of a queue.
typedef struct wf_value_run {
    const wf_type *type;
    const char **values;
    wf_cell_image *cell; // For a piece, one that has its rows and ranks them.
    const uint64_t *alive;
} wf_value_run;

// False ends the walk.
typedef bool (*wf_value_run_fn)(const wf_value_run *run, void *context);

// A type that cannot be copied is in an image only as empty cells.
static bool type_fills_images(const wf_type *type) {
    return type && type->desc.size && type->copyable;
}

static bool each_value_run(const wf_image *image, wf_value_run_fn visit, void *context) {
    bool going = true;
    for (const wf_column_image *column = image->columns; column < image->columns + image->column_count; column++) {
        for (uint32_t i = 0; going && i < column->cell_count && type_fills_images(column->type); i++) {
            wf_cell_image *cell = (wf_cell_image *)&column->cells[i];
            going = visit(&(wf_value_run){column->type, &cell->values, cell, image->pages[cell->page].alive}, context);
        }
    }
    for (uint32_t i = 0; i < image->queue_count; i++) {
        const wf_queue_image *queue = &image->queues[i];
        for (uint64_t done = 0; going && done < queue->count && type_fills_images(queue->type); done += PAGE_ROWS) {
            const char **piece = (const char **)&queue->pieces[done / PAGE_ROWS];
            wf_cell_image cell = {.values = *piece, .form = WEFT_FORM_POOLED};
            for (size_t row = 0; row < MIN(queue->count - done, PAGE_ROWS); row++) {
                bits_set(cell.mask, row);
            }
            going = visit(&(wf_value_run){queue->type, piece, &cell, cell.mask}, context);
        }
    }
    return going;
}

typedef struct wf_renewal {
    weft_world *world;
    wf_type_test is_outdated;
    const void *context;
    wf_converter converter;
    weft_status status;

    const weft_snapshot *snapshot;
    wf_holder holder; // Is to replace the snapshot's.
    const wf_held *next;
} wf_renewal;

static const wf_type *renewed_type(const wf_renewal *job, const wf_type *type) {
    return job->is_outdated(type, job->context) ? job->world->types.all[type->index] : type;
}

static weft_status renew_value(wf_renewal *job, const wf_type *to, void *value, const wf_type *from, const void *old) {
    return to->copyable ? weft_converter_build(&job->converter, job->world, to, value, from, old)
                        : WEFT_ERROR_NOT_COPYABLE;
}

static bool run_is_current(const wf_value_run *run, void *job) {
    return renewed_type(job, run->type) == run->type;
}

static bool run_stays_in_block(const wf_value_run *run, wf_renewal *job) {
    return (uintptr_t)*run->values - (uintptr_t)job->snapshot->block < job->snapshot->block_size &&
           run_is_current(run, job);
}

static bool copy_value_run(const wf_value_run *run, void *context) {
    wf_renewal *job = context;
    if (mask_is_empty(run->cell->mask) || run_stays_in_block(run, job)) {
        return true;
    }
    const uint64_t *mask = run->cell->mask;
    const wf_type *to = renewed_type(job, run->type);
    const bool ranked = image_is_ranked(to, run->cell);
    const uint32_t first = weft_mask_next_(mask, 0);
    wf_held *held = weft_holder_add(&job->holder, to, ranked ? mask_count(mask) : mask_end(mask) - first);
    job->status = held ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
    for (uint32_t row = first; job->status == WEFT_OK && row < PAGE_ROWS; row = weft_mask_next_(mask, row + 1)) {
        const uint32_t place = ranked ? mask_rank(mask, row) : row - first;
        if (bits_has(run->alive, row)) {
            job->status = renew_value(job, to, held->values + place * to->desc.size, run->type,
                                      image_value(run->type, run->cell, row));
            held->built[place / 64] |= job->status == WEFT_OK ? bit_of(place) : 0;
        }
    }
    return job->status == WEFT_OK;
}

static bool adopt_value_run(const wf_value_run *run, void *context) {
    wf_renewal *job = context;
    if (!mask_is_empty(run->cell->mask) && !run_stays_in_block(run, job)) {
        *run->values = job->next->values;
        run->cell->gamble &= job->next->type->desc.size == run->type->desc.size;
        job->next = job->next->next;
    }
    return true;
}

// All that is in the snapshot's holder is copied to a new one, so that repeated reloads do not make it grow.
static void renew_snapshot(wf_renewal *job, weft_snapshot *snapshot) {
    const wf_image *image = &snapshot->image;
    job->snapshot = snapshot;
    job->holder = (wf_holder){.arena.pool = &job->world->chunks};
    if (!each_value_run(image, run_is_current, job) && each_value_run(image, copy_value_run, job)) {
        job->next = job->holder.first;
        each_value_run(image, adopt_value_run, job);
        const wf_holder outgoing = snapshot->holder;
        snapshot->holder = job->holder;
        snapshot->outdated = snapshot->hashed;
        job->holder = outgoing;
    }
    weft_holder_release(&job->holder);
    for (uint32_t i = 0; job->status == WEFT_OK && i < image->column_count + image->queue_count; i++) {
        const wf_type **type =
            (const wf_type **)(i < image->column_count ? &image->columns[i].type
                                                       : &image->queues[i - image->column_count].type);
        *type = type_fills_images(*type) ? renewed_type(job, *type) : *type;
    }
}

static void renew_record(wf_renewal *job, wf_record *record) {
    const wf_type *from = record->type, *to = renewed_type(job, from);
    if (to == from) {
        return;
    }
    wf_heap *heap = &job->world->heap;
    void *value = weft_heap_allocate(heap, to->desc.size, to->desc.alignment);
    job->status = value ? renew_value(job, to, value, from, record->value) : WEFT_ERROR_OUT_OF_MEMORY;
    if (job->status != WEFT_OK) {
        weft_heap_free(heap, value, to->desc.size, to->desc.alignment);
        return;
    }
    weft_value_release(from, record->value, WEFT_NULL_ENTITY);
    weft_heap_free(heap, record->value, from->desc.size, from->desc.alignment);
    record->type = to;
    record->value = value;
}

static bool record_has_value(const wf_record *record) {
    return record->fact == FACT_COMPONENT && record->value;
}

weft_status weft_held_values_convert(weft_world *world, wf_type_test is_outdated, const void *context) {
    wf_renewal job = {.world = world, .is_outdated = is_outdated, .context = context};
    world->guards += GUARD_LOCK;
    wf_transaction *transaction;
    for (size_t i = 0; (transaction = weft_history_at(world, i)); i++) {
        for (uint32_t k = 0; k < transaction->count && job.status == WEFT_OK; k++) {
            if (record_has_value(&transaction->records[k])) {
                renew_record(&job, &transaction->records[k]);
            }
        }
    }
    for (weft_snapshot *snapshot = world->timeline ? world->timeline->snapshots : NULL;
         snapshot && job.status == WEFT_OK; snapshot = snapshot->next) {
        renew_snapshot(&job, snapshot);
    }
    world->guards -= GUARD_LOCK;
    weft_converter_free(&job.converter);
    return job.status;
}

typedef struct wf_value_search {
    wf_type_test may_pass;
    wf_value_test passes;
    const void *context;
    const wf_type *found;
} wf_value_search;

static bool search_value_run(const wf_value_run *run, void *context) {
    wf_value_search *search = context;
    if (!search->may_pass(run->type, search->context)) {
        return true;
    }
    EACH_ROW (run->cell->mask, row) {
        if (bits_has(run->alive, row) &&
            search->passes(run->type, image_value(run->type, run->cell, row), search->context)) {
            search->found = run->type;
        }
    }
    return !search->found;
}

const wf_type *weft_held_values_find(const weft_world *world, wf_type_test may_pass, wf_value_test passes,
                                     const void *context) {
    const wf_transaction *transaction;
    for (size_t i = 0; (transaction = weft_history_at(world, i)); i++) {
        for (uint32_t k = 0; k < transaction->count; k++) {
            const wf_record *record = &transaction->records[k];
            if (record_has_value(record) && may_pass(record->type, context) &&
                passes(record->type, record->value, context)) {
                return record->type;
            }
        }
    }
    wf_value_search search = {may_pass, passes, context, NULL};
    for (const weft_snapshot *snapshot = world->timeline ? world->timeline->snapshots : NULL; snapshot && !search.found;
         snapshot = snapshot->next) {
        each_value_run(&snapshot->image, search_value_run, &search);
    }
    return search.found;
}
