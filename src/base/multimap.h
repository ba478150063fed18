// A table from keys to sets of members, in which finding, adding and removing one member are O(1).
//
// A key is a number within a space. The entries refer to each other by number, 0 being none. Each key has an entry of
// its own, with member 0, which heads a ring of its members.
//
// It grows evenly, so that no call stalls. The entries lie in blocks, and each new one brings a bucket, which takes
// over half of an older one (linear hashing).
#ifndef WEFT_SRC_BASE_MULTIMAP_H
#define WEFT_SRC_BASE_MULTIMAP_H

#include "base/heap.h"

typedef struct wf_key {
    uint32_t space;
    uint64_t number;
} wf_key;

typedef struct wf_entry {
    uint64_t key, member;
    uint32_t space;
    uint32_t data; // The user's; in a head, the number of members.
    uint32_t previous, next;
    uint32_t chain;  // The next in its bucket, or the next free one.
    uint32_t bucket; // The first in the bucket of this number, whatever the rest of the entry holds.
} wf_entry;

typedef struct wf_multimap {
    wf_entry **blocks; // Of MULTIMAP_BLOCK entries. While there is only one, it may be smaller.
    uint32_t block_capacity;
    uint32_t used, capacity; // `used` counts the free ones too.
    uint32_t bucket_mask;    // The least power of two that is not below `used`, less one.
    uint32_t count, first_free;
} wf_multimap;

static inline wf_entry *multimap_entry(const wf_multimap *map, uint32_t number) {
    ASSUME(map->blocks);
    return &map->blocks[number / MULTIMAP_BLOCK][number % MULTIMAP_BLOCK];
}

static inline uint32_t multimap_number(const wf_multimap *map, const wf_entry *entry) {
    return multimap_entry(map, entry->next)->previous;
}

static inline size_t multimap_bytes(const wf_multimap *map) {
    return map->capacity * sizeof(wf_entry) + map->block_capacity * sizeof(wf_entry *);
}

// Entries move when one is added, and only then.
wf_entry *weft_multimap_find(const wf_multimap *map, wf_key key, uint64_t member);

// `member` is not 0 and not there yet. NULL if memory ran out, which it does not where a member was removed before.
wf_entry *weft_multimap_add(wf_multimap *map, wf_heap *heap, wf_key key, uint64_t member);

// Harmless if it is not there.
void weft_multimap_remove(wf_multimap *map, wf_key key, uint64_t member);

// Puts a key's members in ascending order. Needs no memory.
void weft_multimap_sort(wf_multimap *map, wf_key key);

// Makes room in `to` for a copy of `from`, and makes the copy.
bool weft_multimap_reserve_copy(wf_multimap *to, wf_heap *heap, const wf_multimap *from);
void weft_multimap_copy(wf_multimap *to, const wf_multimap *from);

void weft_multimap_free(wf_multimap *map, wf_heap *heap);

static inline size_t multimap_count(const wf_multimap *map, wf_key key) {
    const wf_entry *head = weft_multimap_find(map, key, 0);
    return head ? head->data : 0;
}

static inline const wf_entry *multimap_next(const wf_multimap *map, const wf_entry *entry) {
    const wf_entry *next = entry ? multimap_entry(map, entry->next) : NULL;
    return next && next->member ? next : NULL;
}

static inline const wf_entry *multimap_first(const wf_multimap *map, wf_key key) {
    return multimap_next(map, weft_multimap_find(map, key, 0));
}

#define EACH_ENTRY(map, key, entry)                                                                                    \
    for (const wf_entry *entry = multimap_first(map, key); entry; (entry) = multimap_next(map, entry))

#endif
