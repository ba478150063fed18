#include "store/shares.h"

#include "store/index.h"

#include <weft/prefab.h>

const void *weft_lent_value(const wf_store *store, const wf_column *column, weft_entity prefab) {
    for (uint32_t depth = 0; depth <= WEFT_MAX_PREFAB_DEPTH; depth++) {
        const wf_slot slot = index_locate(store, prefab);
        const void *value = slot.page ? column_value(column, slot) : NULL;
        if (value) {
            return value;
        }
        const wf_instance *instance = slot.page ? column_value(store->instances, slot) : NULL;
        if (!instance) {
            break;
        }
        prefab = instance->prefab;
    }
    return column->default_value;
}

const void *weft_borrowed_value(const wf_store *store, const wf_column *column, wf_slot slot) {
    const wf_instance *instance = column_value(store->instances, slot);
    return instance ? weft_lent_value(store, column, instance->prefab) : column->default_value;
}

void weft_column_holders(const wf_store *store, const wf_column *column, uint32_t page, uint64_t *rows) {
    const wf_cell *own = column_cell(column, page), *shared = column->shares ? column_cell(column->shares, page) : NULL;
    EACH_WORD (word) {
        rows[word] = (own ? own->mask[word] : 0) | (shared ? shared->mask[word] : 0);
        rows[word] &= rows[word] ? store->pages[page]->alive[word] : 0;
    }
}

uint64_t weft_column_count_holders(const wf_store *store, const wf_column *column) {
    uint64_t count = 0;
    for (uint32_t number = 1; number < store->page_count; number++) {
        uint64_t rows[WEFT_MASK_WORDS];
        weft_column_holders(store, column, number, rows);
        count += mask_count(rows);
    }
    return count;
}
