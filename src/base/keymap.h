// A hash table from keys that are already well mixed to pointers.
//
// It is at most a quarter full, so nearly every key sits in the first entry that it tries. An empty entry holds a key
// that cannot hash to it, so that first try is one comparison, whatever key is asked for.
#ifndef WEFT_SRC_BASE_KEYMAP_H
#define WEFT_SRC_BASE_KEYMAP_H

#include "base/heap.h"

typedef struct wf_keymap_entry {
    uint64_t key;
    _Alignas(8) void *value;
} wf_keymap_entry;

typedef struct wf_keymap {
    wf_keymap_entry *entries;
    size_t offset_mask; // Turns a key straight into the byte offset of an entry.
    uint32_t count, capacity;
} wf_keymap;

// Makes room for `count` keys in all. A map must have had room made in it before keymap_find searches it.
bool weft_keymap_reserve(wf_keymap *map, wf_heap *heap, size_t count);
void weft_keymap_free(wf_keymap *map, wf_heap *heap);

// The key is not in the map yet, and there is room.
void weft_keymap_insert(wf_keymap *map, uint64_t key, void *value);
void weft_keymap_remove(wf_keymap *map, uint64_t key);

// Adds the key unless the map has it, and gives what it then has. NULL if memory ran out.
void *weft_keymap_enter(wf_keymap *map, wf_heap *heap, uint64_t key, void *value);
void *weft_keymap_probe(const wf_keymap *map, uint64_t key);

static inline wf_keymap_entry *keymap_first_try(const wf_keymap *map, uint64_t key) {
    return (wf_keymap_entry *)(void *)((char *)map->entries + ((size_t)key & map->offset_mask));
}

static inline void *keymap_find(const wf_keymap *map, uint64_t key) {
    const wf_keymap_entry *entry = keymap_first_try(map, key);
    return LIKELY(entry->key == key) ? entry->value : weft_keymap_probe(map, key);
}

// The same for a map that may never have had room made in it.
static inline void *map_find(const wf_keymap *map, uint64_t key) {
    return map->count ? keymap_find(map, key) : NULL;
}

#endif
