// Row masks, and bitsets as wide as needed.
#ifndef WEFT_SRC_BASE_BITS_H
#define WEFT_SRC_BASE_BITS_H

#include "base/heap.h"

#include <weft/batch.h>

#define count_bits weft_count_bits_
#define lowest_bit weft_lowest_bit_
#define bits_has weft_mask_has_

static inline uint64_t bit_of(size_t index) {
    return (uint64_t)1 << (index % 64);
}

static inline void bits_set(uint64_t *words, size_t index) {
    words[index / 64] |= bit_of(index);
}

static inline void bits_clear(uint64_t *words, size_t index) {
    words[index / 64] &= ~bit_of(index);
}

#define EACH_WORD(word) for (uint32_t word = 0; (word) < WEFT_MASK_WORDS; (word)++)
#define EACH_ROW(mask, row)                                                                                            \
    for (uint32_t row = weft_mask_next_(mask, 0); (row) < WEFT_PAGE_ROWS; (row) = weft_mask_next_(mask, (row) + 1))

static inline bool mask_is_empty(const uint64_t *mask) {
    return !(mask[0] | mask[1] | mask[2] | mask[3]);
}

static inline bool mask_is_full(const uint64_t *mask) {
    return (mask[0] & mask[1] & mask[2] & mask[3]) == UINT64_MAX;
}

static inline uint32_t mask_count(const uint64_t *mask) {
    return count_bits(mask[0]) + count_bits(mask[1]) + count_bits(mask[2]) + count_bits(mask[3]);
}

static inline uint32_t mask_count_common(const uint64_t *a, const uint64_t *b) {
    const uint64_t both[] = {a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]};
    return mask_count(both);
}

// The mask is not full.
static inline uint32_t mask_first_clear(const uint64_t *mask) {
    uint32_t word = 0;
    while (mask[word] == UINT64_MAX) {
        word++;
    }
    return word * 64 + lowest_bit(~mask[word]);
}

// How many rows before `row` are set.
static inline uint32_t mask_rank(const uint64_t *mask, uint32_t row) {
    uint32_t rank = count_bits(mask[row / 64] & (bit_of(row) - 1));
    for (uint32_t word = 0; word < row / 64; word++) {
        rank += count_bits(mask[word]);
    }
    return rank;
}

typedef struct wf_bitset {
    uint64_t *words;
    uint32_t capacity;
} wf_bitset;

static inline bool bitset_has(const wf_bitset *set, size_t index) {
    return index / 64 < set->capacity && bits_has(set->words, index);
}

static inline bool bitset_add(wf_bitset *set, wf_heap *heap, size_t index) {
    if (!ARRAY_RESERVE(heap, set->words, set->capacity, index / 64 + 1) || !set->words) {
        return false;
    }
    bits_set(set->words, index);
    return true;
}

// The lowest member of both, or SIZE_MAX.
static inline size_t bitset_first_common(const wf_bitset *a, const wf_bitset *b) {
    for (uint32_t word = 0; word < MIN(a->capacity, b->capacity); word++) {
        if (a->words[word] & b->words[word]) {
            return (size_t)word * 64 + lowest_bit(a->words[word] & b->words[word]);
        }
    }
    return SIZE_MAX;
}

static inline void bitset_free(wf_bitset *set, wf_heap *heap) {
    ARRAY_FREE(heap, set->words, set->capacity);
}

#endif
