// Deltas: the difference between two states of a world as bytes, to keep a replica in step.
//
// The replica may be in another process and on another platform. It needs the same types, by name and fields, though an
// integer may have 32 bits on one side and 64 on the other. If it has no entities of its own, it gets the source's ids
// and hash. Otherwise an id that is taken is replaced, in references too. Transient components and fields that are not
// saved stay behind.
#ifndef WEFT_DELTA_H
#define WEFT_DELTA_H

#include <weft/snapshot.h>
#include <weft/stream.h>

WEFT_BEGIN_DECLS_

/// Writes what turns `from` into `to`, two snapshots of one world in either order. With NULL for `from` it writes all
/// of `to`, which is how a replica begins. The size follows what changed; the time is that of comparing the two.
/// A changed value of a type with no fields described is WEFT_ERROR_INVALID_ARGUMENT.
WEFT_API weft_status weft_delta_write(weft_snapshot *from, weft_snapshot *to, weft_destination out);

typedef struct weft_delta_desc {
    bool skip_unknown; ///< Leave out the components that this world has not registered, rather than refuse the delta.
    void *reserved[6];
} weft_delta_desc;

/// Applies a delta, all or nothing, and sets the clock's time. It notifies like any other change. `desc` may be NULL.
/// Refused inside a loop, system or callback.
///
/// The delta must start where the last one ended, and what it changes must be as that left it; otherwise it is
/// WEFT_ERROR_WRONG_BASE. A world that has the very state that the delta starts from, as after loading the same save,
/// needs no earlier one. A delta from NULL is always accepted, and replaces the entities of earlier ones.
/// A snapshot of the replica remembers how far it had come.
WEFT_API weft_status weft_delta_apply(weft_world *world, const void *bytes, size_t size, const weft_delta_desc *desc);

/// The replica's entity for one of the source's, and the reverse; or null. The replica's own entities have none.
WEFT_API weft_entity weft_delta_local(weft_world *world, weft_entity remote);
WEFT_API weft_entity weft_delta_remote(const weft_world *world, weft_entity local);

WEFT_END_DECLS_

#endif
