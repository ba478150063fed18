// The bytes of a delta, which docs/delta-format.md specifies, and how a replica knows its source's entities.
#ifndef WEFT_SRC_PERSIST_DELTA_H
#define WEFT_SRC_PERSIST_DELTA_H

#include "base/checksum.h"
#include "persist/timeline.h"
#include "reflect/widths.h"

#define DELTA_MAGIC "WFTD"
#define DELTA_VERSION 1

enum { DELTA_WHOLE = 1, DELTA_SCENE = 2 };
enum { TYPE_VALUED = 1, TYPE_SHARES = 2, TYPE_WIDTHS = 4 };
enum { SUBJECT_BORN = 1, SUBJECT_MOVED = 2, SUBJECT_BITS = 2 }; // Below the number of its items.

// Below the number of an item's type.
typedef enum wf_item_op { ITEM_REMOVE, ITEM_ADD, ITEM_REPLACE, ITEM_AMEND, ITEM_BITS = 2 } wf_item_op;

// What one old value adds to the check of its type. It is packed with one NaN, and with null for each reference to an
// entity that was dead.
static inline uint64_t delta_check(weft_entity entity, const wf_bytes *packed) {
    return weft_checksum(entity.id, packed->size ? packed->data : "", packed->size);
}

// Both are transient components, so that a snapshot of the replica takes them along and its hash does not.
typedef struct wf_remote {
    uint64_t remote;
    uint64_t local; // A copy on another entity means nothing.
} wf_remote;
WEFT_REFLECT_AS("weft.Remote", wf_remote, remote, local, WEFT_OPTIONS(.transient = true));

typedef struct wf_replica {
    uint64_t state;
} wf_replica;
WEFT_REFLECT_AS("weft.Replica", wf_replica, state, WEFT_OPTIONS(.transient = true));

// Null for an entity of the replica's own.
static inline weft_entity remote_at(const wf_column *remotes, wf_slot slot) {
    const wf_remote *mark = slot.page ? column_value(remotes, slot) : NULL;
    return (weft_entity){mark && mark->local == slot_entity(slot).id ? mark->remote : 0};
}

// Brings the timeline's `locals` up to date. False if memory ran out.
bool weft_replica_index(weft_world *world, const wf_column *remotes);
weft_entity weft_replica_local(const weft_world *world, const wf_column *remotes, weft_entity remote);

// Enters an entity whose id is not its source's. Without memory for that, the index is made anew when it is next
// needed.
void weft_replica_note(weft_world *world, weft_entity remote, weft_entity local);

#endif
