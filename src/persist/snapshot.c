// Taking a snapshot, and its lifetime.
#include "persist/snapshot.h"

#include "scene/scene.h"

wf_held *weft_holder_add(wf_holder *holder, const wf_type *type, uint32_t count) {
    wf_held *held = weft_arena_allocate(&holder->arena, sizeof *held, _Alignof(wf_held));
    char *values = held ? weft_arena_allocate(&holder->arena, count * type->desc.size, type->desc.alignment) : NULL;
    if (!values) {
        return NULL;
    }
    *held = (wf_held){.type = type, .values = values};
    *(holder->last ? &holder->last->next : &holder->first) = held;
    return holder->last = held;
}

void weft_holder_release(wf_holder *holder) {
    for (const wf_held *held = holder->first; held; held = held->next) {
        EACH_ROW (held->built, place) {
            weft_value_release(held->type, held->values + place * held->type->desc.size,
                               held->owners ? held->owners[place] : WEFT_NULL_ENTITY);
        }
    }
    weft_arena_release(&holder->arena);
    holder->first = holder->last = NULL;
}

void *weft_take_room(wf_take *take, size_t count, size_t size) {
    // Whole lines, so that large copies run at their best.
    const size_t start = align_up(take->used, count * size >= 4 * (size_t)CACHE_LINE ? CACHE_LINE : 8);
    take->used = start + count * size;
    return take->pass == PASS_WRITE ? take->block + start : NULL;
}

static void finish_copy(wf_take *take) {
    if (take->copy.size) {
        memcpy(take->copy.to, take->copy.from, take->copy.size);
    }
    take->copy.size = 0;
}

// A column's arrays mostly lie one after another, and one long copy is quicker than many short ones.
const void *weft_take_bytes(wf_take *take, const void *bytes, size_t size) {
    char *room = weft_take_room(take, 1, size);
    if (!room) {
        return NULL;
    }
    if (!take->copy.size || take->copy.to + take->copy.size != room || take->copy.from + take->copy.size != bytes) {
        finish_copy(take);
        take->copy.to = room;
        take->copy.from = bytes;
    }
    take->copy.size += size;
    return room;
}

static void copy_values(wf_take *take, const wf_type *type, const uint64_t *mask, const uint64_t *rows,
                        wf_value_fn value_at, const void *source) {
    wf_held *held = weft_holder_add(&take->holder, type, mask_count(mask));
    uint32_t rank = 0;
    take->status = held ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
    take->failed = type;
    for (uint32_t row = 0; take->status == WEFT_OK && (row = weft_mask_next_(mask, row)) < PAGE_ROWS; row++, rank++) {
        if (bits_has(rows, row)) {
            take->status = type->copyable ? weft_value_build(type, held->values + rank * type->desc.size, SOURCE_COPY,
                                                             value_at(source, row))
                                          : WEFT_ERROR_NOT_COPYABLE;
            held->built[rank / 64] |= take->status == WEFT_OK ? bit_of(rank) : 0;
        }
    }
}

const char *weft_take_values(wf_take *take, const wf_type *type, const uint64_t *mask, const uint64_t *rows,
                             wf_value_fn value_at, const void *source) {
    if (!type->managed) {
        char *room = weft_take_room(take, mask_count(mask), type->desc.size), *at = room;
        for (uint32_t row = 0; room && (row = weft_mask_next_(mask, row)) < PAGE_ROWS; row++, at += type->desc.size) {
            copy_bytes(at, value_at(source, row), type->desc.size);
        }
        return room;
    }
    if (take->pass == PASS_COPY && take->status == WEFT_OK) {
        copy_values(take, type, mask, rows, value_at, source);
    }
    const wf_held *held = take->pass == PASS_WRITE ? take->held : NULL;
    take->held = held ? held->next : take->held;
    return held ? held->values : NULL;
}

typedef struct cell_source {
    const wf_column *column;
    const wf_cell *cell;
} cell_source;

static const void *value_in_cell(const void *source, uint32_t row) {
    const cell_source *from = source;
    return cell_value(from->column, from->cell, row);
}

static void take_cell(wf_take *take, const wf_column *column, uint32_t number, wf_cell_image *image) {
    const wf_cell *cell = column_open_cell(column, number);
    const wf_type *type = column->type;
    const bool left_out = type->desc.transient && !type->copyable;
    const char *values = NULL;
    if (cell->form == WEFT_FORM_ARRAY && !type->managed) {
        const bool whole = column->groups[number / GROUP_PAGES].whole & bit_of(number);
        const uint32_t end = whole ? PAGE_ROWS : mask_end(cell->mask),
                       first = whole ? 0 : MIN(weft_mask_next_(cell->mask, 0), end);
        values = weft_take_bytes(take, (char *)cell->values + (size_t)first * column->size,
                                 (size_t)(end - first) * column->size);
    } else if (column->size && !left_out) {
        values = weft_take_values(take, type, cell->mask, take->world->store.pages[number]->alive, value_in_cell,
                                  &(cell_source){column, cell});
    }
    if (image) {
        *image = (wf_cell_image){{0}, values, number, cell->position, cell->form, cell->pool_class, cell->gamble};
        if (!left_out) {
            memcpy(image->mask, cell->mask, sizeof cell->mask);
        }
    }
}

static void take_columns(wf_take *take, wf_image *image) {
    const wf_store *store = &take->world->store;
    wf_column_image *columns = weft_take_room(take, store->column_count, sizeof *columns);
    for (uint32_t i = 0; i < store->column_count; i++) {
        const wf_column *column = store->columns[i];
        if (take->pass == PASS_COPY && !column->type->managed) {
            continue;
        }
        wf_cell_image *cells = weft_take_room(take, column->cell_count, sizeof *cells), *cell = cells;
        for (uint32_t group = 0; group < column->group_capacity; group++) {
            const uint64_t pages = column->groups[group].summary;
            // Whole arrays of plain values are measured without a look at their cells.
            if (take->pass == PASS_MEASURE && !column->type->managed && pages == column->groups[group].whole) {
                weft_take_room(take, (size_t)count_bits(pages) * PAGE_ROWS, column->size);
                continue;
            }
            for (uint64_t left = pages; left; left &= left - 1) {
                take_cell(take, column, group * GROUP_PAGES + lowest_bit(left), cells ? cell++ : NULL);
            }
        }
        if (columns) {
            columns[i] = (wf_column_image){column->type, cells, column->cell_count, column->newest_page};
        }
    }
    image->columns = columns;
    image->column_count = store->column_count;
}

static uint32_t number_of(const wf_page *page) {
    return page ? page->number : 0;
}

static wf_page_image take_page(wf_take *take, const wf_page *page) {
    const wf_store *store = &take->world->store;
    const wf_kind *kind = page->kind;
    wf_page_image image = {
        .kind_key = kind ? kind->key : 0,
        .origin = page->origin,
        .generation = page->generation,
        .previous_open = number_of(page->previous_open),
        .next_open = number_of(page->next_open),
        .taken = page->taken,
        .column_count = page->column_count,
        .use = !kind                   ? PAGE_IDLE
               : kind == &store->loose ? PAGE_LOOSE
               : kind == &store->mixed ? PAGE_MIXED
                                       : PAGE_OF_KIND,

        .stale = page->stale,
    };
    memcpy(image.alive, page->alive, sizeof image.alive);
    image.records = page->generation ? NULL : weft_take_bytes(take, page->records, sizeof page->records);
    image.entities =
        page->entities == page->records ? NULL : weft_take_bytes(take, page->entities, sizeof page->records);
    return image;
}

static void take_pages(wf_take *take, wf_image *image) {
    const wf_store *store = &take->world->store;
    wf_page_image *pages = weft_take_room(take, store->page_count, sizeof *pages);
    for (uint32_t number = 0; number < store->page_count; number++) {
        const wf_page_image page =
            store->pages[number] ? take_page(take, store->pages[number]) : (wf_page_image){.use = PAGE_ABSENT};
        if (pages) {
            pages[number] = page;
            pages[number].floor = store->floors[number];
        }
    }
    image->pages = pages;
    image->page_count = store->page_count;
    image->entity_count = store->entity_count;
    image->identity = store->identity;
    image->index_cursor = store->index_cursor;
    image->first_free_index = store->first_free_index;
    image->free_index_count = store->free_index_count;
}

static void take_kinds(wf_take *take, wf_image *image) {
    const wf_store *store = &take->world->store;
    wf_kind_image *kinds = weft_take_room(take, store->kinds.count + 2U, sizeof *kinds);
    image->kinds = kinds;
    image->kind_count = 0;
    for (uint32_t i = 0; kinds && i < store->kinds.capacity + 2; i++) {
        const wf_kind *kind = i == 0 ? &store->loose : i == 1 ? &store->mixed : store->kinds.entries[i - 2].value;
        if (kind) {
            kinds[image->kind_count++] =
                (wf_kind_image){kind->key, number_of(kind->first_open), kind->page_count, kind->spawned};
        }
    }
}

static void take_image(wf_take *take, wf_take_pass pass, wf_image *image) {
    take->pass = pass;
    take->used = 0;
    take->held = take->holder.first;
    if (pass != PASS_COPY) {
        take_pages(take, image);
        take_kinds(take, image);
    }
    take_columns(take, image);
    weft_take_readers(take, image);
    finish_copy(take);
}

static void release_held(weft_world *world, wf_holder *holder) {
    world->guards += GUARD_LOCK;
    weft_holder_release(holder);
    world->guards -= GUARD_LOCK;
}

static weft_status update(weft_snapshot *snapshot, const char *call) {
    weft_world *world = snapshot->world;
    const wf_multimap none = {0}, *index = world->scene ? &scene_of(world)->index : &none;
    wf_take take = {.world = world, .block = snapshot->block, .holder.arena.pool = &world->chunks};
    wf_image image = {.bookmark = world->timeline->now};
    world->guards += GUARD_LOCK;
    take_image(&take, PASS_COPY, &image);
    world->guards -= GUARD_LOCK;
    take_image(&take, PASS_MEASURE, &image);
    // With room to spare, so that a world which breathes does not allocate each time.
    const size_t size = take.used <= snapshot->block_size ? snapshot->block_size : take.used + take.used / 8;
    if (take.status != WEFT_OK || !weft_multimap_reserve_copy(&snapshot->index, &world->heap, index) ||
        (size != snapshot->block_size && !(take.block = weft_heap_allocate(&world->heap, size, CACHE_LINE)))) {
        release_held(world, &take.holder);
        if (take.status == WEFT_OK) {
            return FAIL_MEMORY(world, call);
        }
        weft_world_fail_value(world, take.status, take.failed, call);
        return take.status;
    }
    if (size != snapshot->block_size) {
        weft_heap_free(&world->heap, snapshot->block, snapshot->block_size, CACHE_LINE);
    }
    take_image(&take, PASS_WRITE, &image);
    weft_multimap_copy(&snapshot->index, index);
    release_held(world, &snapshot->holder);
    snapshot->holder = take.holder;
    snapshot->image = image;
    snapshot->block = take.block;
    snapshot->block_size = size;
    snapshot->hashed = snapshot->outdated = false;
    return WEFT_OK;
}

static void free_snapshot(weft_snapshot *snapshot) {
    weft_world *world = snapshot->world;
    *(snapshot->previous ? &snapshot->previous->next : &world->timeline->snapshots) = snapshot->next;
    if (snapshot->next) {
        snapshot->next->previous = snapshot->previous;
    }
    release_held(world, &snapshot->holder);
    weft_multimap_free(&snapshot->index, &world->heap);
    weft_heap_free(&world->heap, snapshot->block, snapshot->block_size, CACHE_LINE);
    HEAP_DELETE(&world->heap, weft_snapshot, snapshot, 1);
}

weft_snapshot *weft_snapshot_create(weft_world *world) {
    wf_timeline *timeline = weft_check_idle(world, __func__) == WEFT_OK ? weft_timeline_open(world, __func__) : NULL;
    weft_snapshot *snapshot = timeline ? HEAP_NEW(&world->heap, weft_snapshot, 1) : NULL;
    if (!snapshot) {
        if (timeline) {
            (void)FAIL_MEMORY(world, __func__);
        }
        return NULL;
    }
    *snapshot = (weft_snapshot){.world = world, .next = timeline->snapshots, .holder.arena.pool = &world->chunks};
    if (snapshot->next) {
        snapshot->next->previous = snapshot;
    }
    timeline->snapshots = snapshot;
    timeline->free_snapshot = free_snapshot;
    if (update(snapshot, __func__) != WEFT_OK) {
        free_snapshot(snapshot);
        return NULL;
    }
    return snapshot;
}

weft_status weft_snapshot_update(weft_snapshot *snapshot) {
    const weft_status status = weft_check_idle(snapshot ? snapshot->world : NULL, __func__);
    return snapshot && status == WEFT_OK ? update(snapshot, __func__) : status;
}

weft_status weft_snapshot_destroy(weft_snapshot *snapshot) {
    const weft_status status = snapshot ? check_changeable(snapshot->world, __func__) : WEFT_OK;
    if (snapshot && status == WEFT_OK) {
        free_snapshot(snapshot);
    }
    return status;
}

size_t weft_snapshot_bytes(const weft_snapshot *snapshot) {
    if (!snapshot) {
        return 0;
    }
    size_t bytes = sizeof *snapshot + snapshot->block_size + multimap_bytes(&snapshot->index);
    for (const wf_chunk *chunk = snapshot->holder.arena.first; chunk; chunk = chunk->next) {
        bytes += chunk->bytes;
    }
    return bytes;
}
