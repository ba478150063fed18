// The hash of the entities and singletons. It is a sum, so the order in which they are stored does not matter.
#include "world/world.h"

static uint64_t hash_column(const wf_store *store, const wf_column *column) {
    uint64_t sum = 0;
    EACH_CELL_PAGE (column, number) {
        const wf_cell *cell = column_open_cell(column, number);
        EACH_ROW (cell->mask, row) {
            const wf_slot slot = {store->pages[number], row};
            if (slot_alive(slot)) {
                sum += weft_value_mix(column->type, cell_value(column, cell, row),
                                      weft_key_mix_(column->type->name_hash, slot_entity(slot).id));
            }
        }
    }
    return sum;
}

uint64_t weft_entities_hash(const weft_world *world) {
    const wf_store *store = &world->store;
    uint64_t sum = 0;
    for (uint32_t number = 1; number < store->page_count; number++) {
        const wf_page *page = store->pages[number];
        for (uint32_t row = 0; page && (row = weft_mask_next_(page->alive, row)) < PAGE_ROWS; row++) {
            sum += weft_key_mix_(0, page->entities[row].id);
        }
    }
    for (uint32_t i = 0; i < store->column_count; i++) {
        sum += store->columns[i]->type->desc.transient ? 0 : hash_column(store, store->columns[i]);
    }
    return sum;
}
