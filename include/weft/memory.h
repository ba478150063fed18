// Seeing and tidying a world's memory, and the freelist allocator by itself.
#ifndef WEFT_MEMORY_H
#define WEFT_MEMORY_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

typedef struct weft_world_stats {
    size_t bytes;       ///< All that the world holds from its allocator.
    size_t allocations; ///< Calls to the allocator that succeeded, since the world was created.
    size_t entities;
    size_t pages; ///< Pages of 256 slots that hold an entity.
    size_t reserved[8];
} weft_world_stats;

typedef struct weft_component_stats {
    size_t count;        ///< Entities that have the component, plus one for a singleton.
    size_t used_bytes;   ///< `count` times the size.
    size_t bytes;        ///< All that is held for it: values, free blocks and its directory.
    size_t pages;        ///< Pages in which an entity has it.
    size_t pooled_pages; ///< Those among them whose values are pooled.
    size_t reserved[8];
} weft_component_stats;

WEFT_API weft_status weft_world_get_stats(const weft_world *world, weft_world_stats *stats);

/// O(pages that hold the component).
WEFT_API weft_status weft_component_get_stats(const weft_world *world, weft_component component,
                                              weft_component_stats *stats);

/// Regroups the entities by the components that they have now, closing holes, and frees what that leaves over.
/// Ids stay; every component pointer and the iteration order change. O(world), and needs room for a second copy while
/// it runs. Once an entity has moved, look-ups by id take one more step. Refused inside a loop, system or callback.
WEFT_API weft_status weft_compact(weft_world *world);

/// Returns unused memory to the allocator. Moves nothing and needs no memory. Refused inside a loop, system or
/// callback.
WEFT_API weft_status weft_trim(weft_world *world);

/// Hands out blocks of one size that never move, from slabs that it keeps for reuse. Not for two threads at once.
typedef struct weft_freelist weft_freelist;

/// Returns NULL if memory ran out or an argument is invalid. `allocator` is copied, and may be NULL for the C
/// library's. `size` is 1 to 2^30; `alignment` is a power of two up to WEFT_MAX_ALIGNMENT.
WEFT_API weft_freelist *weft_freelist_create(const weft_allocator *allocator, size_t size, size_t alignment);

/// Frees all the blocks too. NULL is allowed.
WEFT_API void weft_freelist_destroy(weft_freelist *list);

/// Returns an uninitialised block, or NULL. O(1).
WEFT_API void *weft_freelist_allocate(weft_freelist *list);

/// Takes back a block of this list. NULL is allowed. O(1).
WEFT_API void weft_freelist_free(weft_freelist *list, void *block);

/// Returns the slabs that have no block in use to the allocator.
WEFT_API void weft_freelist_trim(weft_freelist *list);

WEFT_END_DECLS_

#endif
