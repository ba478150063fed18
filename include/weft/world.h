// Worlds, their errors and their log.
#ifndef WEFT_WORLD_H
#define WEFT_WORLD_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

typedef enum weft_log_level { WEFT_LOG_INFO, WEFT_LOG_WARNING, WEFT_LOG_ERROR } weft_log_level;

/// Receives the user's messages and each error that the world records. The strings last only for the call.
/// It is never called from two threads at once. While it runs, the world refuses changes and further messages.
typedef void (*weft_log_fn)(weft_log_level level, const char *file, int line, const char *message, void *context);

typedef struct weft_world_desc {
    weft_allocator allocator;
    weft_log_fn log; ///< Without one, messages go nowhere: Weft never prints.
    void *log_context;
    bool no_avx2;      ///< Run the baseline loops even where the processor has AVX2. The results are the same.
    void *reserved[8]; ///< Zero. Later versions take their new options from here.
} weft_world_desc;

/// Returns a new world, or NULL if memory ran out or `desc` is invalid (the log says which). `desc` may be NULL.
/// Worlds share nothing, so different threads may use different worlds freely.
WEFT_API weft_world *weft_world_create(const weft_world_desc *desc);

/// Releases pending commands and events, then the entities, then the singletons, running their destroy hooks, which may
/// still read and remove but not create. Frees the world's queries and command buffers too. NULL is allowed. Refused
/// (WEFT_ERROR_BUSY) inside one of the world's systems, callbacks or WEFT_EACH loops.
WEFT_API weft_status weft_world_destroy(weft_world *world);

/// Destroys every entity, prefabs too, as weft_destroy does. Unread events and the undo history go first, and what
/// callbacks create or emit meanwhile stays. So do singletons, the clock, snapshots, recorded commands and all that was
/// registered or added. Refused inside a loop, system, callback or transaction.
WEFT_API weft_status weft_world_clear(weft_world *world);

/// The status of the last call that failed. Success does not reset it.
WEFT_API weft_status weft_last_error(const weft_world *world);

/// What failed, why, and what to do about it. Never NULL; overwritten by the next failure.
WEFT_API const char *weft_last_error_message(const weft_world *world);

WEFT_API void weft_clear_error(weft_world *world);

/// A hash of the logical state: the living ids, each one's components by type name with their reflected fields, the
/// singletons, and the clock's time. It does not depend on padding, addresses, storage order, the order of registration
/// or the platform. A component with no fields described counts by its presence alone; a transient one not at all.
/// O(world). 0 only for a NULL world.
WEFT_API uint64_t weft_world_hash(const weft_world *world);

/// Formats a message for the world's log. One longer than 1,023 bytes is cut and ends in "...".
/// Parallel systems may call it, in no fixed order; weft_defer_log keeps the order.
WEFT_API void weft_log(weft_world *world, weft_log_level level, const char *file, int line, const char *format, ...)
    WEFT_PRINTF_(5, 6);

#define WEFT_LOG(world, level, ...) weft_log(world, level, __FILE__, __LINE__, __VA_ARGS__)

// For the classes of weft.hpp that own something of a world's. The world sets `world` to NULL before it frees such
// things: as its end begins if `early` (snapshots), and otherwise when the last callback has returned.
typedef struct weft_tie_ {
    weft_world *world;
    struct weft_tie_ *next, **link;
    bool early;
    void *reserved[2];
} weft_tie_;

WEFT_API void weft_tie_attach_(weft_world *world, weft_tie_ *tie, bool early);
// Harmless if the world has ended, or the tie is all zeros.
WEFT_API void weft_tie_detach_(weft_tie_ *tie);

WEFT_END_DECLS_

#endif
