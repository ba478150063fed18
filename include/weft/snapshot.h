// Snapshots: copies of a world's state in memory, to go back to.
//
// After a restore the same calls give the same ids, order and hash as they did the first time. A snapshot holds the
// entities and singletons, where they are stored and which ids come next; unread events and changes; the clock; and
// each system's timer and whether it is enabled. It does not hold what the program is made of (types, systems, queries,
// observers, modules), nor commands that have not been applied.
#ifndef WEFT_SNAPSHOT_H
#define WEFT_SNAPSHOT_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// It belongs to one world, which destroys those that remain.
typedef struct weft_snapshot weft_snapshot;

/// Returns a snapshot of the world as it is now, or NULL. Refused, as are the next two calls, inside a loop, system,
/// callback or transaction. A value that cannot be copied is WEFT_ERROR_NOT_COPYABLE, unless its type is transient: it
/// is then left out, and so is gone after a restore.
WEFT_API weft_snapshot *weft_snapshot_create(weft_world *world);

/// Replaces the contents by the world as it is now; after a failure they are the old ones. It allocates nothing for
/// plain data, unless the world has grown.
WEFT_API weft_status weft_snapshot_update(weft_snapshot *snapshot);

/// Puts the world back, all or nothing. The snapshot can be used again. Values of a type that has been migrated since
/// are converted.
/// Every component pointer is invalid afterwards, and entities made since must be forgotten, as their ids will be
/// issued again. Undo history recorded since is dropped. Destroy hooks run for the values that are replaced; of the
/// observers, only those of WEFT_ON_RESTORE are called.
WEFT_API weft_status weft_snapshot_restore(const weft_snapshot *snapshot);

/// NULL is allowed.
WEFT_API weft_status weft_snapshot_destroy(weft_snapshot *snapshot);

/// The memory that it holds, without what copy hooks have allocated.
WEFT_API size_t weft_snapshot_bytes(const weft_snapshot *snapshot);

WEFT_END_DECLS_

#endif
