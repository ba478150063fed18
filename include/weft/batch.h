// A batch: the matching entities of one page, and a column for each term. Row i of every column is the same entity.
#ifndef WEFT_BATCH_H
#define WEFT_BATCH_H

#include <weft/reflect.h>

WEFT_BEGIN_DECLS_

#define WEFT_PAGE_ROWS 256
#define WEFT_MASK_WORDS (WEFT_PAGE_ROWS / 64)

typedef enum weft_form {
    WEFT_FORM_NONE,     ///< No values: a tag, a term without access, or a component that this page lacks.
    WEFT_FORM_ARRAY,    ///< `values` is an array indexed by row.
    WEFT_FORM_POOLED,   ///< `values` is an array of pointers, one for each bit of the column's mask, in order.
    WEFT_FORM_SHARED,   ///< `values` is one value, for every row: a singleton, or one that is shared with a prefab.
    WEFT_FORM_POINTERS, ///< `values` is an array of pointers indexed by row, of which some may be NULL.
    WEFT_FORM_LOOKUP    ///< Each row's value lies somewhere else. Use weft_batch_value or the macros below.
} weft_form;

typedef struct weft_column {
    weft_component component;
    void *values;
    const uint64_t *mask;           ///< The rows that have the component. It means nothing outside the batch's mask.
    uint64_t *changed;              ///< If writable: set a row's bit to say that it changed.
    uint32_t size;                  ///< Of one value.
    uint8_t ranks[WEFT_MASK_WORDS]; ///< If pooled: how many bits of `mask` come before each of its words.
    uint8_t form;                   ///< A weft_form.
    bool writable;
    bool of_parent; ///< The values are the parents'. `mask` then says nothing: a value may be NULL.
    uint32_t page_;
    uint64_t rows_[WEFT_MASK_WORDS]; // The mask, if some rows own their value and others do not.
} weft_column;

typedef struct weft_batch {
    uint64_t mask[WEFT_MASK_WORDS]; ///< The rows that match. Other rows must be neither read nor written.
    const weft_entity *entities;    ///< Indexed by row.
    const weft_column *columns;     ///< In the order of the terms.
    uint32_t column_count;
    /// The entities' own values are all in arrays, and none that the batch writes can be reached in another way.
    bool arrays;
    bool regular_;        // No column is pooled or looked up, and no look-up term names one that is written.
    uint32_t *unvisited_; // In a loop that may change the world: the first row whose turn has not come.
    void *reserved[2];
} weft_batch;

WEFT_FORCE_INLINE_ bool weft_mask_has_(const uint64_t *mask, size_t row) {
    return (mask[row / 64] >> (row % 64)) & 1;
}

WEFT_FORCE_INLINE_ uint32_t weft_mask_next_(const uint64_t *mask, uint32_t row) {
    for (; row < WEFT_PAGE_ROWS; row = (row | 63) + 1) {
        uint64_t rest = mask[row / 64] >> (row % 64);
        if (rest) {
            return row + weft_lowest_bit_(rest);
        }
    }
    return WEFT_PAGE_ROWS;
}

WEFT_API void *weft_column_look_up_(const weft_column *column, size_t row);

// The row has a value.
WEFT_FORCE_INLINE_ void *weft_column_value_(const weft_column *column, size_t row) {
    if (column->form == WEFT_FORM_ARRAY) {
        return (char *)column->values + row * column->size;
    }
    if (column->form == WEFT_FORM_SHARED) {
        return column->values;
    }
    if (column->form != WEFT_FORM_POOLED) {
        return column->form == WEFT_FORM_POINTERS ? ((void *const *)column->values)[row]
                                                  : weft_column_look_up_(column, row);
    }
    uint64_t before = column->mask[row / 64] & ((UINT64_C(1) << (row % 64)) - 1);
    return ((void *const *)column->values)[column->ranks[row / 64] + weft_count_bits_(before)];
}

WEFT_FORCE_INLINE_ void *weft_column_at_(const weft_column *column, size_t row) {
    bool present = column && column->form != WEFT_FORM_NONE && weft_mask_has_(column->mask, row);
    return present ? weft_column_value_(column, row) : NULL;
}

WEFT_FORCE_INLINE_ const weft_column *weft_find_column_(const weft_batch *batch, weft_component component, bool write) {
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const weft_column *column = &batch->columns[i];
        if (column->component.id == component.id && column->form != WEFT_FORM_NONE && !column->of_parent) {
            return write && !column->writable ? NULL : column;
        }
    }
    return NULL;
}

WEFT_FORCE_INLINE_ const weft_column *weft_find_parent_column_(const weft_batch *batch, weft_component component) {
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const weft_column *column = &batch->columns[i];
        if (column->component.id == component.id && column->form != WEFT_FORM_NONE && column->of_parent) {
            return column;
        }
    }
    return NULL;
}

WEFT_FORCE_INLINE_ void weft_batch_visit_(const weft_batch *batch, uint32_t row) {
    if (batch->unvisited_) {
        *batch->unvisited_ = row + 1;
    }
}

WEFT_FORCE_INLINE_ void *weft_column_array_(const weft_column *column) {
    return column && column->form == WEFT_FORM_ARRAY ? column->values : NULL;
}

/// What a WEFT_WRITE_MARKED term passes beside the value: the row's bit among its column's changes.
typedef struct weft_mark {
    uint64_t *word;
    uint64_t bit;
} weft_mark;

WEFT_FORCE_INLINE_ weft_mark weft_mark_at_(uint64_t *changed, size_t row) {
    weft_mark mark = {changed ? changed + row / 64 : NULL, UINT64_C(1) << (row % 64)};
    return mark;
}

/// Says that the row's value changed.
WEFT_FORCE_INLINE_ void weft_mark_changed(weft_mark mark) {
    if (mark.word) {
        *mark.word |= mark.bit;
    }
}

WEFT_FORCE_INLINE_ void weft_column_mark_(const weft_column *column, size_t row) {
    weft_mark_changed(weft_mark_at_(column ? column->changed : NULL, row));
}

/// The value in a row of the column for term number `term`, in any form. NULL if there is none or the row does not
/// match.
WEFT_API void *weft_batch_value(const weft_batch *batch, size_t term, size_t row);

/// Whether a matching row has the component, which one of the terms must name.
WEFT_API bool weft_batch_has(const weft_batch *batch, weft_component component, size_t row);

/// The number of matching rows.
WEFT_API size_t weft_batch_count(const weft_batch *batch);

/// Writes the matching rows in order, and returns their number. It is WEFT_EACH_ROW for other languages, except that
/// the list does not follow later changes to the world.
WEFT_API size_t weft_batch_rows(const weft_batch *batch, uint32_t rows[WEFT_PAGE_ROWS]);

/// Declares `uint32_t row` and runs the statement that follows for each matching row.
#define WEFT_EACH_ROW(batch, row)                                                                                      \
    for (uint32_t row = weft_mask_next_((batch)->mask, 0); (row) < WEFT_PAGE_ROWS;                                     \
         (row) = weft_mask_next_((batch)->mask, (row) + 1))

/// A row's value by type, in any form. NULL if the row lacks it or no term gives that access to it.
#define WEFT_ROW_GET(batch, row, T)                                                                                    \
    ((const T *)weft_column_at_(weft_find_column_(batch, WEFT_COMPONENT(T), false), row))
#define WEFT_ROW_MODIFY(batch, row, T) ((T *)weft_column_at_(weft_find_column_(batch, WEFT_COMPONENT(T), true), row))
#define WEFT_ROW_HAS(batch, row, T) weft_batch_has(batch, WEFT_COMPONENT(T), row)

/// The value of the row's parent, for a WEFT_PARENT term. NULL if there is none.
#define WEFT_ROW_PARENT(batch, row, T)                                                                                 \
    ((const T *)weft_column_at_(weft_find_parent_column_(batch, WEFT_COMPONENT(T)), row))

/// Says that a row's value changed, for a WEFT_WRITE_MARKED term.
#define WEFT_ROW_MARK(batch, row, T) weft_column_mark_(weft_find_column_(batch, WEFT_COMPONENT(T), true), row)

/// A whole column as an array indexed by row. NULL also if this page pools the values, which WEFT_STORAGE_ARRAY rules
/// out, or if any of them is shared with a prefab.
#define WEFT_ARRAY_GET(batch, T) ((const T *)weft_column_array_(weft_find_column_(batch, WEFT_COMPONENT(T), false)))
#define WEFT_ARRAY_MODIFY(batch, T) ((T *)weft_column_array_(weft_find_column_(batch, WEFT_COMPONENT(T), true)))

WEFT_END_DECLS_

#endif
