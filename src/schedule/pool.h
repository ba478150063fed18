// The built-in thread pool, behind the same two callbacks as a host's job system.
#ifndef WEFT_SRC_SCHEDULE_POOL_H
#define WEFT_SRC_SCHEDULE_POOL_H

#include "base/heap.h"

#include <weft/threads.h>

typedef struct wf_pool wf_pool;

// WEFT_ERROR_OUT_OF_MEMORY or WEFT_ERROR_PLATFORM, with nothing left running, if it cannot start.
weft_status weft_pool_start(wf_heap *heap, uint32_t threads, wf_pool **started);
void weft_pool_stop(wf_heap *heap, wf_pool *pool);

// `context` is the pool. `jobs` is at most the number of threads.
void *weft_pool_submit(weft_job_fn job, void *data, uint32_t jobs, void *context);
void weft_pool_wait(void *ticket, void *context);

#endif
