// Spawning, by the shortest way that the components allow.
#include "store/page.h"
#include "world/loop.h"
#include "world/mutate.h"

static NOINLINE weft_status spawn_any(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                                      weft_entity *entities, const char *call) {
    bool ruled = world->recorder != NULL;
    for (size_t i = 0; i < part_count; i++) {
        ruled |= parts[i].column->ruled || parts[i].column->watch;
    }
    if (ruled) {
        return world->extras.ruled_spawn(world, parts, part_count, count, entities, call);
    }
    const wf_spawn spawn = {.parts = parts, .part_count = part_count, .count = count};
    wf_placement placement;
    wf_error error;
    weft_status status = weft_rows_check(world, &spawn, &error, call);
    if (LIKELY(status == WEFT_OK)) {
        status = weft_rows_spawn(world, &spawn, entities, &placement, &error, call);
        loops_after_change(world, NULL, NULL);
    }
    return LIKELY(status == WEFT_OK) ? WEFT_OK : weft_world_report(world, &error);
}

#define PLAIN_PARTS 16

static void sweep_others(wf_store *store, wf_slot slot, const wf_part *parts, size_t part_count) {
    uint64_t seen = 0;
    for (size_t i = 0; i < part_count; i++) {
        seen |= bit_of(parts[i].column->index);
    }
    wf_page *page = slot.page;
    for (uint32_t i = page->column_count; i-- > 0;) {
        const uint32_t index = page->columns[i];
        if (store->column_count <= 64 ? !(seen & bit_of(index))
                                      : !parts_include(parts, part_count, seen, store->columns[index])) {
            if (bits_has(column_open_cell(store->columns[index], page->number)->mask, slot.row)) {
                weft_cell_keep_living(store, store->columns[index], page);
            }
        }
    }
}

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
    wf_cell *lacking[PLAIN_PARTS]; // Set if the part's bit in `lacks` is.
    uint32_t lacks = 0;
    // The row is dead, so what is copied into it before giving up means nothing.
    for (size_t i = 0; i < part_count; i++) {
        const wf_column *column = parts[i].column;
        char *values = number < column->direct_count ? column->direct[number].values : NULL;
        if (UNLIKELY(!column->plain)) {
            return false;
        }
        if (!values) {
            wf_cell *cell = lacking[i] = column_cell(column, number);
            if (UNLIKELY(!cell || !cell->open || cell->form == WEFT_FORM_POOLED)) {
                return false;
            }
            values = cell->values;
            lacks |= (uint32_t)!bits_has(cell->mask, slot.row) << i;
        }
        if (LIKELY(values)) {
            copy_bytes(values + (size_t)slot.row * column->size, part_data(&parts[i], 0), column->size);
        }
    }
    for (; lacks; lacks &= lacks - 1) {
        wf_cell *cell = lacking[lowest_bit(lacks)];
        if (UNLIKELY((cell->mask[slot.row / 64] |= bit_of(slot.row)) == UINT64_MAX)) {
            weft_cell_settle(store, parts[lowest_bit(lacks)].column, page, cell);
        }
    }
    // The bits that a dead entity left in these cells have been set anyway, so only the others need sweeping.
    if (page->stale && page->column_count != part_count) {
        sweep_others(store, slot, parts, part_count);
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
