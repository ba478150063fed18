#define _POSIX_C_SOURCE 200809L
#include "concurrent.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "random.h"

enum { PATIENCE_SECONDS = 30, JOB_THREADS = 3 };

static bool has_company(rendezvous *meeting) {
    unsigned arrived = atomic_load_explicit(&meeting->arrived, memory_order_relaxed);
    return (arrived & (arrived - 1)) != 0;
}

static time_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

void rendezvous_join(rendezvous *meeting, uint32_t party) {
    atomic_fetch_or_explicit(&meeting->arrived, 1U << party, memory_order_relaxed);
    time_t deadline = seconds_now() + PATIENCE_SECONDS;
    while (!has_company(meeting) && !atomic_load_explicit(&meeting->timed_out, memory_order_relaxed)) {
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        if (seconds_now() > deadline) {
            atomic_store_explicit(&meeting->timed_out, true, memory_order_relaxed);
        }
    }
}

bool rendezvous_met(rendezvous *meeting) {
    return has_company(meeting) && !atomic_load_explicit(&meeting->timed_out, memory_order_relaxed);
}

void turnstile_enter(turnstile *gate) {
    if (atomic_fetch_add_explicit(&gate->inside, 1, memory_order_relaxed) != 0) {
        atomic_store_explicit(&gate->crowded, true, memory_order_relaxed);
    }
    // Without a stay, a second thread would seldom find the first inside. Yielding is too slow on a busy machine.
    for (size_t i = 0; i < 300; i++) {
        (void)atomic_load_explicit(&gate->inside, memory_order_relaxed);
    }
}

void turnstile_leave(turnstile *gate) {
    atomic_fetch_sub_explicit(&gate->inside, 1, memory_order_relaxed);
}

static void *allocate(size_t size, size_t alignment, void *context) {
    guarded_heap *guarded = context;
    turnstile_enter(&guarded->gate);
    void *block = heap_allocator(&guarded->heap).allocate(size, alignment, &guarded->heap);
    turnstile_leave(&guarded->gate);
    return block;
}

static void deallocate(void *block, size_t size, size_t alignment, void *context) {
    guarded_heap *guarded = context;
    turnstile_enter(&guarded->gate);
    heap_allocator(&guarded->heap).deallocate(block, size, alignment, &guarded->heap);
    turnstile_leave(&guarded->gate);
}

weft_allocator guarded_allocator(guarded_heap *guarded) {
    return (weft_allocator){allocate, deallocate, guarded};
}

typedef struct ticket {
    weft_job_fn job;
    void *data;
    uint32_t count;
    atomic_uint taken;
    size_t thread_count;
    pthread_t threads[JOB_THREADS];
    uint32_t order[];
} ticket;

static void *take_jobs(void *argument) {
    ticket *t = argument;
    for (unsigned i; (i = atomic_fetch_add_explicit(&t->taken, 1, memory_order_relaxed)) < t->count;) {
        t->job(t->data, t->order[i]);
    }
    return NULL;
}

static void *submit(weft_job_fn job, void *data, uint32_t count, void *context) {
    job_system *jobs = context;
    ticket *t = calloc(1, sizeof *t + count * sizeof t->order[0]);
    if (!t) {
        abort();
    }
    t->job = job;
    t->data = data;
    t->count = count;
    for (uint32_t i = 0; i < count; i++) {
        size_t place = random_below(&jobs->random, i + 1);
        t->order[i] = t->order[place];
        t->order[place] = i;
    }
    jobs->submits++;
    if (jobs->timing == JOBS_IN_SUBMIT) {
        take_jobs(t);
    }
    while (jobs->timing == JOBS_ON_THREADS && t->thread_count < JOB_THREADS && t->thread_count < count) {
        if (pthread_create(&t->threads[t->thread_count++], NULL, take_jobs, t) != 0) {
            abort();
        }
    }
    return t;
}

static void wait_for(void *argument, void *context) {
    ticket *t = argument;
    ((job_system *)context)->waits++;
    take_jobs(t);
    for (size_t i = 0; i < t->thread_count; i++) {
        pthread_join(t->threads[i], NULL);
    }
    free(t);
}

weft_threads_desc job_system_threads(job_system *jobs, uint32_t count) {
    return (weft_threads_desc){.count = count, .submit = submit, .wait = wait_for, .context = jobs, .eager = true};
}

const void *thread_identity(void) {
    static _Thread_local char marker;
    return &marker;
}

void thread_yield(void) {
    sched_yield();
}
