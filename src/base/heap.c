#include "base/heap.h"

#include "base/platform.h"

#define ARRAY_ALIGNMENT 8

bool weft_heap_init(wf_heap *heap, const weft_allocator *allocator) {
    if (allocator && !allocator->allocate != !allocator->deallocate) {
        return false;
    }
    *heap = (wf_heap){.host = allocator && allocator->allocate ? *allocator : weft_platform_allocator()};
    return true;
}

// These are not inlined: they have many callers, and a call costs little beside the lock and the allocator.
NOINLINE void *weft_heap_allocate(wf_heap *heap, size_t size, size_t alignment) {
    heap_lock(heap);
    void *block = heap->host.allocate(size, alignment, heap->host.context);
    if (block) {
        heap->bytes += size;
        heap->allocations++;
    }
    heap_unlock(heap);
    return block;
}

NOINLINE void *weft_heap_allocate_zeroed(wf_heap *heap, size_t count, size_t size, size_t alignment) {
    void *block = count <= SIZE_MAX / size ? weft_heap_allocate(heap, count * size, alignment) : NULL;
    return block ? memset(block, 0, count * size) : NULL;
}

NOINLINE void weft_heap_free(wf_heap *heap, void *block, size_t size, size_t alignment) {
    if (block) {
        heap_lock(heap);
        heap->bytes -= size;
        heap->host.deallocate(block, size, alignment, heap->host.context);
        heap_unlock(heap);
    }
}

static void move_array(wf_heap *heap, void *items_address, uint32_t *capacity, size_t item_size, void *items,
                       size_t grown) {
    void *old;
    memcpy(&old, items_address, sizeof old);
    if (old) {
        memcpy(items, old, *capacity * item_size);
    }
    weft_heap_free(heap, old, *capacity * item_size, ARRAY_ALIGNMENT);
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)grown;
}

bool weft_array_grow(wf_heap *heap, void *items_address, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed > UINT32_MAX / 2) {
        return false;
    }
    size_t grown = MAX(needed, MAX((size_t)*capacity * 2, 2));
    void *items = weft_heap_allocate_zeroed(heap, grown, item_size, ARRAY_ALIGNMENT);
    if (!items) {
        return false;
    }
    move_array(heap, items_address, capacity, item_size, items, grown);
    return true;
}

bool weft_array_grow_ahead(wf_heap *heap, wf_spare *spare, void *items_address, uint32_t *capacity, size_t item_size) {
    const size_t grown = (size_t)*capacity * 2, size = grown * item_size;
    if (spare->size != size) {
        weft_spare_free(heap, spare);
        spare->items = weft_heap_allocate(heap, size, ARRAY_ALIGNMENT);
        if (!spare->items) {
            return false;
        }
        spare->size = size;
    }
    if (spare->zeroed < size) {
        const size_t step = MIN(size - spare->zeroed, GROWTH_STEP_BYTES);
        memset(spare->items + spare->zeroed, 0, step);
        spare->zeroed += step;
    } else {
        move_array(heap, items_address, capacity, item_size, spare->items, grown);
        *spare = (wf_spare){0};
    }
    return true;
}

void weft_spare_free(wf_heap *heap, wf_spare *spare) {
    weft_heap_free(heap, spare->items, spare->size, ARRAY_ALIGNMENT);
    *spare = (wf_spare){0};
}

NOINLINE void weft_array_free(wf_heap *heap, void *items_address, uint32_t *capacity, size_t item_size) {
    void *items;
    memcpy(&items, items_address, sizeof items);
    weft_heap_free(heap, items, *capacity * item_size, ARRAY_ALIGNMENT);
    items = NULL;
    memcpy(items_address, &items, sizeof items);
    *capacity = 0;
}
