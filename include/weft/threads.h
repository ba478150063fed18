// Running declared systems on more than one thread. Results never depend on these settings.
#ifndef WEFT_THREADS_H
#define WEFT_THREADS_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_THREADS 256

typedef void (*weft_job_fn)(void *data, uint32_t index);

typedef struct weft_threads_desc {
    uint32_t count; ///< Threads that may work at once, the calling one included. 0 or 1: none but that.

    /// The host's job system; give both or neither. Without them Weft starts `count - 1` threads of its own.
    /// `submit` arranges for `job(data, i)` to be called once for each `i` below `jobs`, on any threads, in any order,
    /// now or as late as in `wait`. Jobs never wait for one another. What it returns is passed to `wait`, which returns
    /// when all have finished. Both are called on the thread that runs the frame, and must not use the world.
    void *(*submit)(weft_job_fn job, void *data, uint32_t jobs, void *context);
    void (*wait)(void *ticket, void *context);
    void *context;

    /// Share out even work that is too small to gain from it. For tests; normally Weft times the work and keeps what
    /// takes under some tens of microseconds on the calling thread.
    bool eager;
    void *reserved[6];
} weft_threads_desc;

/// Replaces the world's threads; NULL turns them off, which is the default. Refused inside a system or callback.
/// WEFT_ERROR_PLATFORM if a thread cannot be started.
WEFT_API weft_status weft_threads_set(weft_world *world, const weft_threads_desc *desc);

/// At least 1, and 0 for a NULL world.
WEFT_API uint32_t weft_threads_count(const weft_world *world);

WEFT_END_DECLS_

#endif
