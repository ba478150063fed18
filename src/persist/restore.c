// Restoring a snapshot.
#include "persist/snapshot.h"
#include "scene/scene.h"
#include "world/watch.h"

void weft_restore_bring(wf_restore *restore, const wf_type *to, const wf_type *type, const char *from, bool ranked,
                        const uint64_t *mask, const uint64_t *rows) {
    if (restore->status != WEFT_OK) {
        return;
    }
    wf_held *held = weft_holder_add(&restore->incoming, to, mask_count(mask));
    const uint32_t first = weft_mask_next_(mask, 0);
    restore->status = held ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
    restore->failed = to;
    for (uint32_t row = first, rank = 0; restore->status == WEFT_OK && row < PAGE_ROWS;
         row = weft_mask_next_(mask, row + 1), rank++) {
        if (!bits_has(rows, row)) {
            continue;
        }
        char *value = held->values + rank * to->desc.size;
        restore->status = type->desc.size ? weft_converter_build(&restore->converter, restore->world, to, value, type,
                                                                 from + (ranked ? rank : row - first) * type->desc.size)
                                          : world_build_value(restore->world, to, value, SOURCE_DEFAULT, NULL);
        held->built[rank / 64] |= restore->status == WEFT_OK ? bit_of(rank) : 0;
    }
}

weft_status weft_snapshot_restore(const weft_snapshot *snapshot) {
    const weft_status status = weft_check_idle(snapshot ? snapshot->world : NULL, __func__);
    if (!snapshot || status != WEFT_OK) {
        return status;
    }
    weft_world *world = snapshot->world;
    wf_multimap *index = world->scene ? &scene_of(world)->index : NULL;
    wf_restore restore = {.world = world, .image = &snapshot->image};
    restore.incoming.arena.pool = restore.outgoing.arena.pool = &world->chunks;
    const bool ready = weft_restore_reserve_store(&restore) && weft_restore_reserve_readers(&restore) &&
                       (!index || weft_multimap_reserve_copy(index, &world->heap, &snapshot->index)) &&
                       restore.status == WEFT_OK;
    weft_converter_free(&restore.converter);
    world->guards += GUARD_LOCK;
    if (ready) {
        if (world->timeline->history) {
            world->timeline->rewind_history(world, snapshot->image.bookmark);
        }
        restore.next_in = restore.incoming.first;
        restore.next_out = restore.outgoing.first;
        weft_restore_store(&restore);
        // The image has on no list the indexes that were kept for history which has gone since.
        if (world->timeline->now.keepers != snapshot->image.bookmark.keepers) {
            weft_index_rebuild(&world->store);
        }
        if (index) {
            weft_multimap_copy(index, &snapshot->index);
        }
        world->epoch++;
        weft_restore_readers(&restore);
    }
    weft_restore_free_spares(&restore);
    weft_holder_release(&restore.incoming);
    world->guards -= GUARD_LOCK;
    world_enter_callback(world);
    weft_holder_release(&restore.outgoing);
    if (ready) {
        weft_notify_restore(world);
    }
    world_leave_callback(world);
    if (restore.status != WEFT_OK) {
        weft_world_fail_value(world, restore.status, restore.failed, __func__);
        return restore.status;
    }
    return ready ? WEFT_OK : FAIL_MEMORY(world, __func__);
}
