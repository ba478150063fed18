// Undo and redo.
//
// A transaction records whatever happens to entities and singletons between its beginning and its end: by immediate
// calls, commands, loads, systems, hooks and observers. It keeps what was there before, so its cost follows what it
// changed. Only a write through a pointer that was taken before it began escapes it. Events, the clock and the systems
// are not recorded, and of a transient component only its presence is: it comes back with its default value.
//
// Changes outside a transaction are not recorded, and undo leaves them alone unless it is about the same component of
// the same entity. So an instance that was made outside keeps its copies when an edit of its prefab is undone.
#ifndef WEFT_UNDO_H
#define WEFT_UNDO_H

#include <weft/world.h>

WEFT_BEGIN_DECLS_

#define WEFT_DEFAULT_HISTORY_LIMIT ((size_t)64 << 20)

/// `name` is copied, and may be NULL. One that begins inside another becomes part of that when it is committed; until
/// then each change is recorded for both. A transaction may stay open over any number of frames, as for a drag with the
/// mouse. Meanwhile the slots of dead entities are not reused, and compact, trim, snapshots, undo and redo are refused.
/// All three calls are refused inside a loop, system or callback.
WEFT_API weft_status weft_transaction_begin(weft_world *world, const char *name);

/// Makes the transaction the one that weft_undo takes back, and drops what could be redone. One that changed nothing
/// is forgotten instead.
/// A change that cannot be recorded (for want of memory, or of a copy hook) is refused, where its call can fail. If one
/// happened anyway, in a write term or as a death's consequence, this call returns that error and clears the history.
WEFT_API weft_status weft_transaction_commit(weft_world *world);

/// Ends the innermost transaction and takes back its changes. Any around it stay open. If that fails, it is committed
/// instead.
WEFT_API weft_status weft_transaction_cancel(weft_world *world);

/// Each is all or nothing, and notifies like any other change. With nothing to do it is WEFT_ERROR_NOT_FOUND.
/// One that causes a death which cannot be recorded still returns WEFT_OK, but clears the history and logs that.
/// An entity that comes back has its old id and its old place among its siblings, but may be elsewhere in iteration
/// order. While the history may bring an entity back its index is not reused, and look-ups by id take one more step.
WEFT_API weft_status weft_undo(weft_world *world);
WEFT_API weft_status weft_redo(weft_world *world);

WEFT_API size_t weft_undo_count(const weft_world *world);
WEFT_API size_t weft_redo_count(const weft_world *world);

/// The name of the transaction that comes next (0), after that (1), and so on; NULL past the end. Valid until the
/// history changes.
WEFT_API const char *weft_undo_name(const weft_world *world, size_t index);
WEFT_API const char *weft_redo_name(const weft_world *world, size_t index);

/// When the history holds more, its oldest transactions are dropped; but never the one that undo or redo would take
/// next.
WEFT_API weft_status weft_history_set_limit(weft_world *world, size_t bytes);
WEFT_API weft_status weft_history_clear(weft_world *world);

typedef struct weft_history_info {
    size_t bytes, limit;
    /// The same whenever undo and redo have led to the same place, so an editor can tell whether it has unsaved work.
    uint64_t position;
    uint32_t open; ///< Transactions, one inside the other.
    /// An undo or redo is notifying. What an observer did the first time is in the transaction, so it need not act.
    bool replaying;
    uint64_t reserved[4];
} weft_history_info;

WEFT_API weft_status weft_history_get_info(const weft_world *world, weft_history_info *info);

// weft_tie_attach_ for the transaction that has just begun. The tie is cut when that ends, by whatever means.
WEFT_API void weft_tie_to_transaction_(weft_world *world, weft_tie_ *tie);

WEFT_END_DECLS_

#endif
