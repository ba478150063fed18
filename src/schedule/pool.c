#include "schedule/pool.h"

// Stages follow one another closely, so a thread looks out for the next for a moment before it sleeps.
#define LOOKS_BEFORE_SLEEP 200

typedef struct pool_thread {
    _Alignas(CACHE_LINE) wf_thread thread;
    wf_pool *pool;
    uint32_t index;
    uint32_t orders; // How many jobs it has been given.
    wf_signal wake;
} pool_thread;

struct wf_pool {
    wf_mutex mutex;
    wf_signal done;
    weft_job_fn job; // NULL tells a thread to end.
    void *data;
    uint32_t unfinished;
    uint32_t started, capacity;
    pool_thread *threads;
};

static void await(wf_pool *pool, wf_signal *signal, const uint32_t *number, uint32_t wanted) {
    for (uint32_t looks = 0; looks < LOOKS_BEFORE_SLEEP; looks++) {
        if (sync_load(number) == wanted) {
            return;
        }
        weft_thread_yield();
    }
    weft_mutex_lock(&pool->mutex);
    while (sync_load(number) != wanted) {
        weft_signal_wait(signal, &pool->mutex);
    }
    weft_mutex_unlock(&pool->mutex);
}

static void announce(wf_pool *pool, wf_signal *signal) {
    weft_mutex_lock(&pool->mutex);
    weft_signal_wake_all(signal);
    weft_mutex_unlock(&pool->mutex);
}

static void serve(wf_thread *thread) {
    pool_thread *self = (pool_thread *)(void *)thread;
    wf_pool *pool = self->pool;
    for (uint32_t order = 1;; order++) {
        await(pool, &self->wake, &self->orders, order);
        if (!pool->job) {
            return;
        }
        pool->job(pool->data, self->index);
        if (sync_add(&pool->unfinished, UINT32_MAX) == 1) {
            announce(pool, &pool->done);
        }
    }
}

void *weft_pool_submit(weft_job_fn job, void *data, uint32_t jobs, void *context) {
    wf_pool *pool = context;
    pool->job = job;
    pool->data = data;
    sync_add(&pool->unfinished, jobs);
    for (pool_thread *thread = pool->threads; thread < pool->threads + jobs; thread++) {
        sync_add(&thread->orders, 1);
        announce(pool, &thread->wake);
    }
    return NULL;
}

void weft_pool_wait(void *ticket, void *context) {
    (void)ticket;
    wf_pool *pool = context;
    await(pool, &pool->done, &pool->unfinished, 0);
}

static void free_pool(wf_heap *heap, wf_pool *pool) {
    HEAP_DELETE(heap, pool_thread, pool->threads, pool->capacity);
    HEAP_DELETE(heap, wf_pool, pool, 1);
}

void weft_pool_stop(wf_heap *heap, wf_pool *pool) {
    weft_pool_submit(NULL, NULL, pool->started, pool);
    for (pool_thread *thread = pool->threads; thread < pool->threads + pool->started; thread++) {
        weft_thread_join(&thread->thread);
        weft_signal_free(&thread->wake);
    }
    weft_signal_free(&pool->done);
    weft_mutex_free(&pool->mutex);
    free_pool(heap, pool);
}

static bool start_thread(wf_pool *pool) {
    pool_thread *thread = &pool->threads[pool->started];
    thread->thread.run = serve;
    thread->pool = pool;
    thread->index = pool->started;
    if (!weft_signal_init(&thread->wake)) {
        return false;
    }
    if (!weft_thread_start(&thread->thread)) {
        weft_signal_free(&thread->wake);
        return false;
    }
    pool->started++;
    return true;
}

weft_status weft_pool_start(wf_heap *heap, uint32_t threads, wf_pool **started) {
    wf_pool *pool = HEAP_NEW(heap, wf_pool, 1);
    if (!pool) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    pool->capacity = threads;
    pool->threads = HEAP_NEW(heap, pool_thread, threads);
    const bool has_mutex = pool->threads && weft_mutex_init(&pool->mutex);
    if (!has_mutex || !weft_signal_init(&pool->done)) {
        const weft_status status = pool->threads ? WEFT_ERROR_PLATFORM : WEFT_ERROR_OUT_OF_MEMORY;
        if (has_mutex) {
            weft_mutex_free(&pool->mutex);
        }
        free_pool(heap, pool);
        return status;
    }
    while (pool->started < threads) {
        if (!start_thread(pool)) {
            weft_pool_stop(heap, pool);
            return WEFT_ERROR_PLATFORM;
        }
    }
    *started = pool;
    return WEFT_OK;
}
