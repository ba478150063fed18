#include "world/world.h"

#include "base/platform.h"
#include "store/page.h"
#include "world/commands.h"
#include "world/loop.h"
#include "world/mutate.h"
#include "world/watch.h"

// Not refused while the world is locked, because a destructor cannot wait. So it may be on any thread.
void weft_tie_detach_(weft_tie_ *tie) {
    weft_world *world = tie->world;
    if (world) {
        weft_mutex_lock(&world->mutex);
        *tie->link = tie->next;
        if (tie->next) {
            tie->next->link = tie->link;
        }
        tie->world = NULL;
        weft_mutex_unlock(&world->mutex);
    }
}

void weft_ties_add(weft_world *world, weft_tie_ **ties, weft_tie_ *tie) {
    *tie = (weft_tie_){.world = world, .next = *ties, .link = ties};
    if (tie->next) {
        tie->next->link = &tie->next;
    }
    *ties = tie;
}

void weft_tie_attach_(weft_world *world, weft_tie_ *tie, bool early) {
    weft_ties_add(world, &world->ties, tie);
    tie->early = early;
}

COLD void weft_ties_cut(weft_tie_ *ties, bool all) {
    for (weft_tie_ *tie = ties; tie; tie = tie->next) {
        if (all || tie->early) {
            weft_tie_detach_(tie);
        }
    }
}

static COLD void free_world(weft_world *world) {
    wf_heap *heap = &world->heap;

    // First, because their contexts may own queries and buffers.
    if (world->extras.observers_free) {
        world->extras.observers_free(world);
    }
    weft_ties_cut(world->ties, true);
    weft_buffers_free(world);
    weft_queries_free(world);
    if (world->watches) {
        world->extras.watches_free(world);
    }
    weft_loops_free(world);
    if (world->scene) {
        world->scene->free(world);
    }
    weft_chunks_trim(&world->chunks);

    ARRAY_FREE(heap, world->parts, world->part_capacity);

    weft_store_free(&world->store);
    weft_types_free(&world->types, heap);
    if (world->plugins) {
        world->end_plugins(world);
    }
    if (heap->mutex) {
        weft_mutex_free(heap->mutex);
        heap->mutex = NULL;
    }
    wf_heap last = *heap;
    HEAP_DELETE(&last, weft_world, world, 1);
}

static weft_world *refuse_creation(const weft_world_desc *desc, int line, const char *message) {
    if (desc->log) {
        desc->log(WEFT_LOG_ERROR, __FILE__, line, message, desc->log_context);
    }
    return NULL;
}

COLD weft_world *weft_world_create(const weft_world_desc *desc) {
    const weft_world_desc defaults = {0};
    desc = desc ? desc : &defaults;
    wf_heap heap;
    if (USES_RESERVED(desc)) {
        return refuse_creation(desc, __LINE__, "weft_world_create: the description " RESERVED_ADVICE);
    }
    if (!weft_heap_init(&heap, &desc->allocator)) {
        return refuse_creation(desc, __LINE__, "weft_world_create: the allocator needs both of its functions");
    }
    weft_world *world = HEAP_NEW(&heap, weft_world, 1);
    if (world) {
        world->heap = heap;
        world->heap.mutex = weft_mutex_init(&world->mutex) ? &world->mutex : NULL;
        world->chunks.heap = world->store.heap = &world->heap;
        weft_blocks_init(&world->loop_pool, sizeof(wf_loop), _Alignof(wf_loop));
        weft_blocks_init(&world->veto_pool, sizeof(wf_veto), _Alignof(wf_veto));
        if (world->heap.mutex && weft_store_init(&world->store, &world->heap) &&
            WEFT_REGISTER(world, weft_disabled) == WEFT_OK) {
            world->disabled = store_column(&world->store, WEFT_COMPONENT(weft_disabled));
            world->avx2_known = desc->no_avx2;
            world->log = desc->log;
            world->log_context = desc->log_context;
            return world;
        }
        free_world(world);
    }
    return refuse_creation(desc, __LINE__, "weft_world_create: out of memory");
}

COLD weft_status weft_world_destroy(weft_world *world) {
    if (!world) {
        return WEFT_OK;
    }
    if (world_locked(world) || world->callbacks) {
        return FAIL(world, WEFT_ERROR_BUSY, "weft_world_destroy: called from one of the world's systems or callbacks");
    }
    for (const wf_loop *loop = world->loops; loop; loop = loop->next) {
        if (loop->scoped) {
            return FAIL(world, WEFT_ERROR_BUSY, "weft_world_destroy: called inside a WEFT_EACH loop (break out first)");
        }
    }
    // Nothing can be created or recorded from here on, so the hooks cannot keep the world alive.
    world->closing = true;
    if (world->timeline) {
        weft_ties_cut(world->ties, false);
        world->end_timeline(world);
    }
    world_enter_callback(world);
    weft_buffers_discard(world);
    if (world->watches) {
        world->extras.watches_drain(world);
    }
    for (uint32_t number = 1; number < world->store.page_count; number++) {
        wf_page *page = world->store.pages[number];
        // With nobody to tell, entities go with their memory.
        if (page && (page->careful || world->store.pages[0]->careful || world->has_teardown)) {
            EACH_ROW (page->alive, row) {
                weft_slot_destroy(world, (wf_slot){page, row});
            }
        }
    }
    weft_singletons_end(world);
    if (world->schedule) {
        world->end_schedule(world);
    }
    free_world(world);
    return WEFT_OK;
}

bool weft_world_has_avx2(weft_world *world) {
    if (!world->avx2_known) {
        world->avx2 = weft_platform_has_avx2();
        world->avx2_known = true;
    }
    return world->avx2;
}

void weft_world_settle(weft_world *world) {
    weft_pages_release_held(&world->store);
    if (world->observers_removed) {
        world->extras.observers_purge(world);
    }
}

weft_status weft_check_idle(weft_world *world, const char *call) {
    if (!world) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (world->guards) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: not allowed inside %s", call,
                    world->callbacks || world_locked(world) ? "a system or callback"
                    : world->guards == GUARD_RECORD         ? "a transaction (commit or cancel it first)"
                                                            : "a loop (close it with weft_iter_end)");
    }
    return WEFT_OK;
}
