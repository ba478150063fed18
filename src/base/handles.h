// A table of objects behind generational handles: an index in the low half, a generation in the high half.
#ifndef WEFT_SRC_BASE_HANDLES_H
#define WEFT_SRC_BASE_HANDLES_H

#include "base/heap.h"

typedef struct wf_handle_entry {
    void *object; // NULL while the entry is free.
    uint32_t generation;
    uint32_t next_free; // An index plus one.
} wf_handle_entry;

typedef struct wf_handles {
    wf_handle_entry *entries;
    uint32_t count, capacity, first_free;
} wf_handles;

static inline bool handles_reserve(wf_handles *table, wf_heap *heap) {
    return table->first_free || ARRAY_RESERVE(heap, table->entries, table->capacity, table->count + 1);
}

static inline uint64_t handles_insert(wf_handles *table, void *object) {
    uint32_t index = table->first_free ? table->first_free - 1 : table->count++;
    wf_handle_entry *entry = &table->entries[index];
    table->first_free = entry->next_free;
    *entry = (wf_handle_entry){.object = object, .generation = entry->generation + 1};
    return (uint64_t)entry->generation << 32 | index;
}

static inline void *handles_find(const wf_handles *table, uint64_t handle) {
    uint32_t index = (uint32_t)handle;
    return index < table->count && table->entries[index].generation == handle >> 32 ? table->entries[index].object
                                                                                    : NULL;
}

static inline void handles_remove(wf_handles *table, uint64_t handle) {
    wf_handle_entry *entry = &table->entries[(uint32_t)handle];
    entry->object = NULL;
    if (entry->generation < LAST_GENERATION) {
        entry->next_free = table->first_free;
        table->first_free = (uint32_t)handle + 1;
    }
}

static inline void handles_free(wf_handles *table, wf_heap *heap) {
    ARRAY_FREE(heap, table->entries, table->capacity);
}

#endif
