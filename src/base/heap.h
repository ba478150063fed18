// The one door to the host's allocator, with an account of what went through it.
#ifndef WEFT_SRC_BASE_HEAP_H
#define WEFT_SRC_BASE_HEAP_H

#include "base/thread.h"

typedef struct wf_heap {
    weft_allocator host;
    size_t bytes;
    size_t allocations;
    wf_mutex *mutex; // NULL if only one thread uses the heap.
} wf_heap;

static inline void heap_lock(const wf_heap *heap) {
    if (heap->mutex) {
        weft_mutex_lock(heap->mutex);
    }
}

static inline void heap_unlock(const wf_heap *heap) {
    if (heap->mutex) {
        weft_mutex_unlock(heap->mutex);
    }
}

// False if `allocator`, which may be NULL, gives one function without the other.
bool weft_heap_init(wf_heap *heap, const weft_allocator *allocator);

void *weft_heap_allocate(wf_heap *heap, size_t size, size_t alignment);
void *weft_heap_allocate_zeroed(wf_heap *heap, size_t count, size_t size, size_t alignment);
void weft_heap_free(wf_heap *heap, void *block, size_t size, size_t alignment);

#define HEAP_NEW(heap, T, count) ((T *)weft_heap_allocate_zeroed(heap, count, sizeof(T), _Alignof(T)))
#define HEAP_DELETE(heap, T, pointer, count) weft_heap_free(heap, pointer, (size_t)(count) * sizeof(T), _Alignof(T))

// A growable array is a pointer and a uint32_t capacity. Growing zeroes the new part; failing changes nothing.
bool weft_array_grow(wf_heap *heap, void *items_address, uint32_t *capacity, size_t needed, size_t item_size);
void weft_array_free(wf_heap *heap, void *items_address, uint32_t *capacity, size_t item_size);

// Room that is zeroed a step at a time, for a large array to move into.
typedef struct wf_spare {
    char *items;
    size_t size, zeroed;
} wf_spare;

// Takes one step towards doubling the array. The last moves it, and leaves the spare empty.
bool weft_array_grow_ahead(wf_heap *heap, wf_spare *spare, void *items_address, uint32_t *capacity, size_t item_size);
void weft_spare_free(wf_heap *heap, wf_spare *spare);

// Whether an array of which `used` items are in use is nearly full, and too large to double in one step.
static inline bool array_is_due(uint32_t used, uint32_t capacity, size_t item_size) {
    return used >= capacity - capacity / 32 && capacity > GROWTH_STEP_BYTES / 2 / item_size;
}

// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers.
#define ARRAY_RESERVE(heap, items, capacity, needed)                                                                   \
    ((size_t)(needed) <= (capacity) || weft_array_grow(heap, &(items), &(capacity), needed, sizeof *(items)))
#define ARRAY_FREE(heap, items, capacity) weft_array_free(heap, &(items), &(capacity), sizeof *(items))
// NOLINTEND(bugprone-sizeof-expression)

#endif
