#include "base/keymap.h"

_Static_assert(sizeof(wf_keymap_entry) == 16, "offset_mask needs a power of two");

static wf_keymap_entry *next_entry(const wf_keymap *map, wf_keymap_entry *entry) {
    return entry + 1 == map->entries + map->capacity ? map->entries : entry + 1;
}

static void empty_entry(const wf_keymap *map, wf_keymap_entry *entry) {
    *entry = (wf_keymap_entry){.key = ~((uint64_t)(entry - map->entries) * sizeof *entry)};
}

// The entry that holds the key, or else the empty one where it belongs.
static wf_keymap_entry *entry_for(const wf_keymap *map, uint64_t key) {
    wf_keymap_entry *entry = keymap_first_try(map, key);
    while (entry->value && entry->key != key) {
        entry = next_entry(map, entry);
    }
    return entry;
}

void *weft_keymap_probe(const wf_keymap *map, uint64_t key) {
    return entry_for(map, key)->value;
}

void weft_keymap_insert(wf_keymap *map, uint64_t key, void *value) {
    *entry_for(map, key) = (wf_keymap_entry){.key = key, .value = value};
    map->count++;
}

void weft_keymap_remove(wf_keymap *map, uint64_t key) {
    wf_keymap_entry *entry = entry_for(map, key);
    empty_entry(map, entry);
    map->count--;
    // The keys that follow may have been pushed past the hole.
    for (entry = next_entry(map, entry); entry->value; entry = next_entry(map, entry)) {
        wf_keymap_entry moved = *entry;
        empty_entry(map, entry);
        *entry_for(map, moved.key) = moved;
    }
}

static COLD bool grow_keymap(wf_keymap *map, wf_heap *heap, size_t count) {
    if (count > UINT32_MAX / 16) {
        return false;
    }
    wf_keymap grown = {.capacity = 16};
    while (grown.capacity / 4 < count) {
        grown.capacity *= 2;
    }
    grown.entries = HEAP_NEW(heap, wf_keymap_entry, grown.capacity);
    if (!grown.entries) {
        return false;
    }
    grown.offset_mask = (grown.capacity - 1) * sizeof(wf_keymap_entry);
    for (uint32_t i = 0; i < grown.capacity; i++) {
        empty_entry(&grown, &grown.entries[i]);
    }
    for (uint32_t i = 0; map->entries && i < map->capacity; i++) {
        if (map->entries[i].value) {
            weft_keymap_insert(&grown, map->entries[i].key, map->entries[i].value);
        }
    }
    weft_keymap_free(map, heap);
    *map = grown;
    return true;
}

void *weft_keymap_enter(wf_keymap *map, wf_heap *heap, uint64_t key, void *value) {
    void *found = map_find(map, key);
    if (found || !weft_keymap_reserve(map, heap, (size_t)map->count + 1)) {
        return found;
    }
    weft_keymap_insert(map, key, value);
    return value;
}

bool weft_keymap_reserve(wf_keymap *map, wf_heap *heap, size_t count) {
    return (map->entries && count <= map->capacity / 4) || grow_keymap(map, heap, count);
}

void weft_keymap_free(wf_keymap *map, wf_heap *heap) {
    HEAP_DELETE(heap, wf_keymap_entry, map->entries, map->capacity);
    *map = (wf_keymap){0};
}
