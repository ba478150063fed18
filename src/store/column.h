// A column: the directory of one component's cells, and the values in them.
#ifndef WEFT_SRC_STORE_COLUMN_H
#define WEFT_SRC_STORE_COLUMN_H

#include "store/store.h"

void weft_column_init(wf_column *column, const wf_type *type);
void weft_column_free(wf_store *store, wf_column *column);
void weft_column_trim(wf_store *store, wf_column *column);
size_t weft_column_bytes(const wf_column *column);

// Derives `direct` anew and forgets the recent page.
void weft_column_reset_short_cuts(wf_store *store, wf_column *column);

// The cell, open or not, or NULL. A cell that is not open has an empty mask.
static inline wf_cell *column_cell(const wf_column *column, uint32_t page) {
    wf_cell *cells = page / GROUP_PAGES < column->group_capacity ? column->groups[page / GROUP_PAGES].cells : NULL;
    return cells ? &cells[page % GROUP_PAGES] : NULL;
}

// The page has an open cell.
static inline wf_cell *column_open_cell(const wf_column *column, uint32_t page) {
    return &column->groups[page / GROUP_PAGES].cells[page % GROUP_PAGES];
}

static inline uint64_t column_summary(const wf_column *column, uint32_t group) {
    return group < column->group_capacity ? column->groups[group].summary : 0;
}

// The first page from `page` on where the column has an open cell, or MAX_PAGES.
uint32_t weft_column_next_page(const wf_column *column, uint32_t page);

#define EACH_CELL_PAGE(column, page)                                                                                   \
    for (uint32_t page = weft_column_next_page(column, 0); (page) < MAX_PAGES;                                         \
         (page) = weft_column_next_page(column, (page) + 1))

// The row has the component. NULL for a tag.
static inline void *cell_value(const wf_column *column, const wf_cell *cell, uint32_t row) {
    if (LIKELY(cell->form == WEFT_FORM_ARRAY)) {
        return (char *)cell->values + (size_t)row * column->size;
    }
    return cell->form == WEFT_FORM_POOLED ? ((void **)cell->values)[mask_rank(cell->mask, row)] : NULL;
}

// The cell, if the slot has the component.
static inline wf_cell *column_cell_with(const wf_column *column, wf_slot slot) {
    wf_cell *cell = column_cell(column, slot.page->number);
    return cell && bits_has(cell->mask, slot.row) ? cell : NULL;
}

static inline void *column_value(const wf_column *column, wf_slot slot) {
    const wf_cell *cell = column_cell_with(column, slot);
    return cell ? cell_value(column, cell, slot.row) : NULL;
}

// The entity's row if the short cut has it, and otherwise a number that is too large for one.
FORCE_INLINE uint64_t direct_row(const wf_direct *direct, weft_entity entity) {
    const uint64_t row = entity.id - direct->first_id;
    if (LIKELY(row < PAGE_ROWS)) {
        return row;
    }
    return direct->ids[entity.id % PAGE_ROWS].id == entity.id ? entity.id % PAGE_ROWS : PAGE_ROWS;
}

// NULL if the short cut does not have the value, which does not mean that there is none.
FORCE_INLINE void *reader_value(const wf_reader *reader, weft_entity entity, weft_component component) {
    const uint32_t page = (uint32_t)entity.id / PAGE_ROWS;
    if (UNLIKELY(reader->key != component.id) || UNLIKELY(page >= reader->direct_count)) {
        return NULL;
    }
    const wf_direct *direct = &reader->direct[page];
    const uint64_t row = direct_row(direct, entity);
    char *value = LIKELY(row < PAGE_ROWS) ? direct->values + (uint32_t)row * reader->size : NULL;
    ASSUME(value || row >= PAGE_ROWS);
    return value;
}

// Whether a change here might concern a prefab or a borrowed value. The page is read only in a world with prefabs.
static inline bool page_may_share(const wf_store *store, const wf_column *column, const wf_page *page) {
    return UNLIKELY(store->prefabs) && store->prefabs->cell_count &&
           (page->has_prefabs ||
            (column->shares && column_summary(column->shares, page->number / GROUP_PAGES) & bit_of(page->number)));
}

// Points the column's short cut at an open cell. NULL if it cannot serve that cell for plain writes.
static inline const wf_recent *column_remember(wf_store *store, wf_column *column, const wf_page *page, wf_cell *cell) {
    if (!store->identity || cell->form == WEFT_FORM_POOLED ||
        (!column->plain && (column->ruled || column->type->managed)) || page_may_share(store, column, page)) {
        return NULL;
    }
    wf_recent *recent = &store->recent[short_cut_of(column->handle)];
    const weft_entity *none = store_no_ids(store);
    *recent = (wf_recent){column->handle.id,
                          column->plain ? page->records : none,
                          cell->mask,
                          cell->values,
                          column->default_value,
                          column->size,
                          column,
                          column->plain ? none : page->records};
    return column->plain ? recent : NULL;
}

// Tells the store what the column's watchers need.
void weft_column_set_needs(wf_store *store, wf_column *column, bool plain, bool careful);

// For a column that has no values yet.
void weft_column_set_role(wf_store *store, wf_column *column, wf_role role);

// Makes room for the page's cell in the directory, and returns it or NULL.
wf_cell *weft_cell_reserve(wf_heap *heap, wf_column *column, uint32_t page);

// Returns the page's cell, opening it if need be, or NULL. `expected` is how many rows are known to be coming, and
// `exact` says that no others are: then the form follows from that number alone.
wf_cell *weft_cell_open(wf_store *store, wf_column *column, wf_page *page, uint32_t expected, bool exact);

// Gives rows that lack the component room for a value, and sets their bits. After a failure some may have been set.
bool weft_cell_insert(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row);
bool weft_cell_insert_rows(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, const uint64_t *rows);

// Clears the row's bit and returns its value, which stays where it is until weft_cell_drop.
void *weft_cell_detach(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row);
void weft_cell_drop(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, void *value);

// Undoes weft_cell_detach, when all that was done to the cell since has been undone.
void weft_cell_reattach(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row, void *value);

// Sets the page's `generation`, and its copies in the columns' short cuts.
void weft_cells_set_generation(const wf_store *store, wf_page *page, uint32_t generation);

void weft_cell_keep_living(wf_store *store, wf_column *column, wf_page *page);

// To be called after the mask became or ceased to be full, or may have become empty. Closes an empty cell.
void weft_cell_settle(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell);

#endif
