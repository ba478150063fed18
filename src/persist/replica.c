// Between a source's ids and a replica's.
#include "persist/delta.h"

static wf_key remote_key(weft_entity remote) {
    return (wf_key){0, remote.id};
}

void weft_replica_note(weft_world *world, weft_entity remote, weft_entity local) {
    wf_timeline *timeline = world->timeline;
    if (remote.id && remote.id != local.id && !weft_multimap_find(&timeline->locals, remote_key(remote), local.id) &&
        !weft_multimap_add(&timeline->locals, &world->heap, remote_key(remote), local.id)) {
        timeline->locals_valid = false;
    }
}

bool weft_replica_index(weft_world *world, const wf_column *remotes) {
    wf_timeline *timeline = world->timeline;
    // The dead are not taken out one by one. Each entity has two entries.
    if (timeline->locals_valid && timeline->locals_epoch == world->epoch &&
        timeline->locals.count / 4 <= world->store.entity_count) {
        return true;
    }
    weft_multimap_copy(&timeline->locals, &(wf_multimap){0});
    timeline->locals_valid = true;
    timeline->locals_epoch = world->epoch;
    EACH_CELL_PAGE (remotes, number) {
        EACH_ROW (column_open_cell(remotes, number)->mask, row) {
            const wf_slot slot = {world->store.pages[number], row};
            if (slot_alive(slot)) {
                weft_replica_note(world, remote_at(remotes, slot), slot_entity(slot));
            }
        }
    }
    return timeline->locals_valid;
}

weft_entity weft_replica_local(const weft_world *world, const wf_column *remotes, weft_entity remote) {
    if (remote_at(remotes, index_locate(&world->store, remote)).id == remote.id) {
        return remote;
    }
    EACH_ENTRY (&world->timeline->locals, remote_key(remote), entry) {
        const weft_entity local = {entry->member};
        if (remote_at(remotes, index_locate(&world->store, local)).id == remote.id) {
            return local;
        }
    }
    return WEFT_NULL_ENTITY;
}

static const wf_column *remotes_of(const weft_world *world) {
    return world && world->timeline ? store_column(&world->store, WEFT_COMPONENT(wf_remote)) : NULL;
}

weft_entity weft_delta_local(weft_world *world, weft_entity remote) {
    const wf_column *remotes = check_changeable(world, __func__) == WEFT_OK ? remotes_of(world) : NULL;
    if (remotes && !weft_replica_index(world, remotes)) {
        (void)FAIL_MEMORY(world, __func__);
        return WEFT_NULL_ENTITY;
    }
    return remotes ? weft_replica_local(world, remotes, remote) : WEFT_NULL_ENTITY;
}

weft_entity weft_delta_remote(const weft_world *world, weft_entity local) {
    const wf_column *remotes = remotes_of(world);
    return remotes ? remote_at(remotes, index_locate(&world->store, local)) : WEFT_NULL_ENTITY;
}
