// Spawning. Values are built in rows that are not alive yet, so a failure leaves nothing to see.
#include "store/page.h"
#include "world/loop.h"
#include "world/mutate.h"
#include "world/watch.h"

typedef struct spawn_job {
    weft_world *world;
    const wf_part *parts;
    size_t part_count;
    wf_placement placement;
    size_t built;          // Values that would need releasing, were the spawn to fail.
    const wf_type *failed; // The type of a value that could not be built, and why not.
    weft_status status;

    // If any part is watched: copies for the notices, which come when the caller's arrays may have been reused.
    wf_arena arena;
    wf_part *watched;
    size_t watched_count;
    weft_entity *entities;
} spawn_job;

static const char *part_data(const wf_part *part, size_t entity) {
    // The copy of a tag has no data.
    return part->source == SOURCE_DEFAULT || !part->data ? part->column->default_value
                                                         : (const char *)part->data + entity * part->stride;
}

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
    uint32_t expected = placement_is_exclusive(&job->placement) ? PAGE_ROWS : run->count;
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
    for (wf_run run = placement_runs(&job->placement); job->built && weft_run_next(&run);) {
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
            for (wf_run run = placement_runs(&job->placement); weft_run_next(&run);) {
                build_managed(job, part, &run, column_cell(part->column, run.page->number));
            }
        }
    }
}

static bool reserve_notices(spawn_job *job, size_t count) {
    for (const wf_part *part = job->parts; part < job->parts + job->part_count; part++) {
        if (LIKELY(!part->column->watch)) {
            continue;
        }
        if (!job->watched) {
            job->watched = weft_arena_allocate(&job->arena, job->part_count * sizeof(wf_part), _Alignof(wf_part));
            job->entities = weft_arena_allocate(&job->arena, count * sizeof(weft_entity), _Alignof(weft_entity));
        }
        if (!job->watched || !job->entities || !watch_reserve(job->world, part->column->watch, count)) {
            return false;
        }
        job->watched[job->watched_count++] = *part;
    }
    return true;
}

static void commit_watched(spawn_job *job, weft_entity *entities) {
    weft_world *world = job->world;
    const wf_part *const watched_end = job->watched + job->watched_count;
    const size_t count = job->placement.count;
    bool matchers = false;
    for (const wf_part *part = job->watched; part < watched_end; part++) {
        matchers |= part->column->watch->matcher_count > 0;
        for (wf_run run = placement_runs(&job->placement); weft_run_next(&run);) {
            wf_watch *watch = part->column->watch;
            weft_watch_record_add(watch, run.page->number, run.rows);
            for (uint32_t word = 0; watch->untold.rows && word < WEFT_MASK_WORDS; word++) {
                watch->untold.rows[run.page->number][word] |= run.rows[word];
            }
        }
    }
    weft_placement_commit(&world->store, &job->placement, job->entities);
    loops_after_change(world, NULL, NULL);
    if (entities) {
        memcpy(entities, job->entities, count * sizeof *entities);
    }
    // From here on the list holds slots, which still say where an entity was when a callback has destroyed it.
    for (size_t i = 0; i < count; i++) {
        job->entities[i] = index_record(&world->store, job->entities[i]);
    }
    world_enter_callback(world);
    for (size_t i = 0; i < count; i++) {
        const wf_slot slot = slot_at(&world->store, id_index(job->entities[i]));
        for (const wf_part *part = job->watched; part < watched_end; part++) {
            if (watch_take_untold(part->column->watch, slot)) {
                weft_slot_notify_put(world, slot, part->column, true, part->source);
            }
        }
        if (matchers) {
            weft_notify_matchers(world, slot, NULL, NULL);
        }
    }
    world_leave_callback(world);
}

static NOINLINE weft_status spawn_any(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                                      weft_entity *entities, const char *call) {
    wf_store *store = &world->store;
    if (UNLIKELY(world->closing)) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: the world is being destroyed", call);
    }
    const size_t most = (size_t)(MAX_PAGES - 1) * PAGE_ROWS;
    if (UNLIKELY(count > most - store->entity_count)) {
        return FAIL(world, WEFT_ERROR_LIMIT, "%s: a world holds at most %zu entities", call, most);
    }
    for (size_t i = 0; i < part_count; i++) {
        if (UNLIKELY(!parts[i].column->type->copyable && parts[i].source == SOURCE_COPY)) {
            weft_world_fail_value(world, WEFT_ERROR_NOT_COPYABLE, parts[i].column->type, call);
            return WEFT_ERROR_NOT_COPYABLE;
        }
    }
    if (!count) {
        return WEFT_OK;
    }
    spawn_job job = {.world = world, .parts = parts, .part_count = part_count, .arena.pool = &world->chunks};
    bool built =
        reserve_notices(&job, count) && weft_placement_reserve(store, parts, part_count, count, &job.placement);
    for (wf_run run = placement_runs(&job.placement); built && weft_run_next(&run);) {
        built = build_run(&job, &run);
    }
    if (LIKELY(built)) {
        move_values(&job);
        if (job.watched) {
            commit_watched(&job, entities);
            weft_arena_release(&job.arena);
        } else {
            weft_placement_commit(store, &job.placement, entities);
            loops_after_change(world, NULL, NULL);
        }
        return WEFT_OK;
    }
    weft_arena_release(&job.arena);
    release_built(&job);
    weft_placement_cancel(store, &job.placement);
    loops_after_change(world, NULL, NULL);
    if (job.failed) {
        weft_world_fail_value(world, job.status, job.failed, call);
        return job.status;
    }
    return FAIL_MEMORY(world, call);
}

#define PLAIN_PARTS 16

// The short cut: one entity of plain bytes, into a page of its own kind that has arrays for them all. Nothing can fail.
static bool spawn_plain(weft_world *world, const wf_part *parts, size_t part_count, weft_entity *entity) {
    wf_store *store = &world->store;
    const wf_kind *kind = store->kinds.count ? keymap_find(&store->kinds, kind_key(parts, part_count)) : NULL;
    wf_page *page = kind ? kind->first_open : NULL;
    if (!page || part_count > PLAIN_PARTS || world->guards ||
        !(store->identity || (store->free_index_count && page->entities != page->records))) {
        return false;
    }
    const wf_slot slot = {page, mask_first_clear(page->alive)};
    const uint32_t number = page->number;
    // All the loads come first, so that their cache misses overlap.
    struct {
        char *to;
        const char *from;
        size_t size;
        wf_cell *cell; // NULL if the row's bit is set already.
    } copies[PLAIN_PARTS];
    uint64_t seen = 0;
    for (size_t i = 0; i < part_count; i++) {
        const wf_column *column = parts[i].column;
        char *values = number < column->direct_count ? column->direct[number].values : NULL;
        wf_cell *cell = values ? NULL : column_cell(column, number);
        if (UNLIKELY(!column->plain || (!values && (!cell || !cell->open || cell->form == WEFT_FORM_POOLED)))) {
            return false;
        }
        copies[i].to = values ? values + (size_t)slot.row * column->size : cell_value(column, cell, slot.row);
        copies[i].from = part_data(&parts[i], 0);
        copies[i].size = column->size;
        copies[i].cell = cell && !bits_has(cell->mask, slot.row) ? cell : NULL;
        seen |= bit_of(column->index);
        PREFETCH(copies[i].to);
    }
    for (size_t i = 0; i < part_count; i++) {
        wf_cell *cell = copies[i].cell;
        copy_bytes(copies[i].to, copies[i].from, copies[i].size);
        if (cell && UNLIKELY((cell->mask[slot.row / 64] |= bit_of(slot.row)) == UINT64_MAX)) {
            weft_cell_settle(store, parts[i].column, page, cell);
        }
    }
    // The bits that a dead entity left in these cells have been set anyway, so only the others need sweeping.
    for (uint32_t i = page->stale && page->column_count != part_count ? page->column_count : 0; i-- > 0;) {
        wf_column *column = store->columns[page->columns[i]];
        if (store->column_count <= 64 ? !(seen & bit_of(column->index))
                                      : !parts_include(parts, part_count, seen, column)) {
            weft_cell_keep_living(store, column, page);
        }
    }
    *entity = weft_index_issue(store, slot);
    bits_set(page->alive, slot.row);
    weft_page_set_taken(store, page, page->taken + 1U);
    store->entity_count++;
    return true;
}

weft_status weft_parts_spawn(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                             weft_entity *entities, const char *call) {
    if (count == 1 && entities && spawn_plain(world, parts, part_count, entities)) {
        return WEFT_OK;
    }
    return spawn_any(world, parts, part_count, count, entities, call);
}
