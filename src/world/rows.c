// Values are built in rows that are not alive yet, so a failure leaves nothing to see.
#include "world/rows.h"

#include "world/loop.h"

#include <inttypes.h>

typedef struct spawn_job {
    weft_world *world;
    const wf_part *parts;
    size_t part_count;
    const wf_placement *placement;
    size_t built;          // Values that would need releasing, were the spawn to fail.
    const wf_type *failed; // The type of a value that could not be built, and why not.
    weft_status status;
} spawn_job;

static void fill_span(char *to, const char *from, size_t size, size_t stride, size_t count) {
    if (stride == size) {
        memcpy(to, from, size * count);
    } else if (stride) {
        for (size_t i = 0; i < count; i++) {
            copy_bytes(to + i * size, from + i * stride, size);
        }
    } else {
        copy_bytes(to, from, size);
        for (size_t done = 1; done < count; done *= 2) {
            memcpy(to + done * size, to, MIN(done, count - done) * size);
        }
    }
}

static void fill_plain(const wf_part *part, const wf_run *run, const wf_cell *cell) {
    const wf_column *column = part->column;
    size_t stride = part->source == SOURCE_DEFAULT ? 0 : part->stride;
    const char *from = part_data(part, run->first);
    uint32_t first = weft_mask_next_(run->rows, 0);
    if (run->count == 1) {
        copy_bytes(cell_value(column, cell, first), from, column->size);
    } else if (cell->form == WEFT_FORM_ARRAY && weft_mask_next_(run->rows, first + run->count) == PAGE_ROWS) {
        fill_span(cell_value(column, cell, first), from, column->size, stride, run->count);
    } else {
        size_t done = 0;
        EACH_ROW (run->rows, row) {
            copy_bytes(cell_value(column, cell, row), from + stride * done++, column->size);
        }
    }
}

static bool build_managed(spawn_job *job, const wf_part *part, const wf_run *run, const wf_cell *cell) {
    const wf_column *column = part->column;
    size_t entity = run->first;
    EACH_ROW (run->rows, row) {
        job->status = world_build_value(job->world, column->type, cell_value(column, cell, row), part->source,
                                        part_data(part, entity++));
        if (job->status != WEFT_OK) {
            job->failed = column->type;
            return false;
        }
        job->built++;
    }
    return true;
}

static bool moves_managed(const wf_part *part) {
    return part->column->type->managed && part->source == SOURCE_MOVE;
}

static bool build_run(spawn_job *job, const wf_run *run) {
    wf_store *store = &job->world->store;
    uint32_t expected = placement_is_exclusive(job->placement) ? PAGE_ROWS : run->count;
    if (!loops_before_change(job->world, (wf_slot){run->page, weft_mask_next_(run->rows, 0)}, NULL)) {
        return false;
    }
    for (const wf_part *part = job->parts; part < job->parts + job->part_count; part++) {
        wf_column *column = part->column;
        wf_cell *cell = column_cell(column, run->page->number);
        if (!cell || !cell->open) {
            cell = weft_cell_open(store, column, run->page, expected, false);
        }
        if (!cell || !weft_cell_insert_rows(store, column, run->page, cell, run->rows)) {
            return false;
        }
        if (!column->type->managed) {
            if (column->size) {
                fill_plain(part, run, cell);
            }
        } else if (!moves_managed(part) && !build_managed(job, part, run, cell)) {
            return false;
        }
    }
    return true;
}

// Walks the values in the order in which they were built.
static void release_built(spawn_job *job) {
    job->world->guards += GUARD_LOCK;
    for (wf_run run = placement_runs(job->placement); job->built && weft_run_next(&run);) {
        for (const wf_part *part = job->parts; part < job->parts + job->part_count; part++) {
            if (!part->column->type->managed || moves_managed(part)) {
                continue;
            }
            for (uint32_t row = weft_mask_next_(run.rows, 0); job->built && row < PAGE_ROWS;
                 row = weft_mask_next_(run.rows, row + 1), job->built--) {
                weft_value_release(part->column->type, column_value(part->column, (wf_slot){run.page, row}),
                                   WEFT_NULL_ENTITY);
            }
        }
    }
    job->world->guards -= GUARD_LOCK;
}

// Last of all, because it cannot be undone.
static void move_values(spawn_job *job) {
    for (const wf_part *part = job->parts; part < job->parts + job->part_count; part++) {
        if (moves_managed(part)) {
            for (wf_run run = placement_runs(job->placement); weft_run_next(&run);) {
                build_managed(job, part, &run, column_cell(part->column, run.page->number));
            }
        }
    }
}

weft_status weft_rows_check(const weft_world *world, const wf_spawn *spawn, wf_error *error, const char *call) {
    if (UNLIKELY(world->closing)) {
        return ERROR_SET(error, WEFT_ERROR_BUSY, "%s: the world is being destroyed", call);
    }
    const size_t most = (size_t)(MAX_PAGES - 1) * PAGE_ROWS;
    if (UNLIKELY(spawn->count > most - world->store.entity_count)) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s: a world holds at most %zu entities", call, most);
    }
    for (size_t i = 0; i < spawn->part_count; i++) {
        const wf_part *part = &spawn->parts[i];
        if (UNLIKELY(!part->column->type->copyable && part->source == SOURCE_COPY)) {
            return weft_explain_value(error, WEFT_ERROR_NOT_COPYABLE, part->column->type, call);
        }
    }
    return WEFT_OK;
}

static COLD weft_status abandon_spawn(spawn_job *job, wf_error *error, const char *call) {
    release_built(job);
    weft_placement_cancel(&job->world->store, job->placement);
    return job->failed ? weft_explain_value(error, job->status, job->failed, call)
                       : ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", call);
}

weft_status weft_rows_spawn(weft_world *world, const wf_spawn *spawn, weft_entity *entities, wf_placement *placement,
                            wf_error *error, const char *call) {
    wf_store *store = &world->store;
    *placement =
        (wf_placement){.store = store, .count = spawn->count, .ids = spawn->ids, .one_range = spawn->one_range};
    if (!spawn->count) {
        return WEFT_OK;
    }
    spawn_job job = {.world = world, .parts = spawn->parts, .part_count = spawn->part_count, .placement = placement};
    bool built = weft_placement_reserve(store, spawn->parts, spawn->part_count, spawn->prefab, placement);
    for (wf_run run = placement_runs(placement); built && weft_run_next(&run);) {
        built = build_run(&job, &run);
    }
    if (LIKELY(built)) {
        move_values(&job);
        weft_placement_commit(store, placement, entities);
        return WEFT_OK;
    }
    return abandon_spawn(&job, error, call);
}

static void unclaim_ids(wf_store *store, const weft_entity *ids, const weft_entity *records, size_t count) {
    while (count-- > 0) {
        weft_index_retract(store, ids[count], records ? &records[count] : NULL);
    }
}

static weft_status claim_ids(wf_store *store, const wf_spawn *spawn, weft_entity *records, wf_error *error,
                             const char *call) {
    size_t claimed;
    const weft_status status = records ? weft_index_claim(store, spawn->ids, spawn->count, records, &claimed)
                                       : weft_index_claim_fresh(store, spawn->ids, spawn->count, &claimed);
    if (status == WEFT_OK) {
        return WEFT_OK;
    }
    unclaim_ids(store, spawn->ids, records, claimed);
    return ERROR_SET(error, status, "%s: cannot make entity %" PRIu32 " (generation %" PRIu32 "): %s", call,
                     id_index(spawn->ids[claimed]), id_generation(spawn->ids[claimed]),
                     status == WEFT_ERROR_CONFLICT           ? "its index is in use"
                     : status == WEFT_ERROR_INVALID_ARGUMENT ? "no world issues that id"
                                                             : weft_status_text(status));
}

weft_status weft_rows_spawn_chosen(weft_world *world, const wf_spawn *spawn, weft_entity *entities,
                                   weft_entity *records, wf_placement *placement, wf_error *error, const char *call) {
    if (claim_ids(&world->store, spawn, records, error, call) != WEFT_OK) {
        return error->status;
    }
    const weft_status status = weft_rows_spawn(world, spawn, entities, placement, error, call);
    if (status != WEFT_OK) {
        unclaim_ids(&world->store, spawn->ids, records, spawn->count);
    }
    return status;
}
