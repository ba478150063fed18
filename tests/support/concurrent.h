// What tests of threads share. It needs no test framework, so that it can run under ThreadSanitizer.
//
// The atomics here are relaxed: one that ordered its threads would hide the library's races from the sanitizer.
#ifndef TESTS_CONCURRENT_H
#define TESTS_CONCURRENT_H

#include <stdatomic.h>
#include <weft/weft.h>

#include "heap.h"

/// Proves that two things run at once: each waits for the other. Zero is one that nobody has reached.
typedef struct rendezvous {
    atomic_uint arrived; ///< A bit for each party.
    atomic_bool timed_out;
} rendezvous;

/// Waits until another party, below 32, has arrived too. Only a failing test waits for long.
void rendezvous_join(rendezvous *meeting, uint32_t party);
bool rendezvous_met(rendezvous *meeting);

/// Notices two threads inside the same code.
typedef struct turnstile {
    atomic_uint inside;
    atomic_bool crowded;
} turnstile;

void turnstile_enter(turnstile *gate);
void turnstile_leave(turnstile *gate);

typedef struct guarded_heap {
    test_heap heap;
    turnstile gate;
} guarded_heap;

weft_allocator guarded_allocator(guarded_heap *guarded);

typedef enum job_timing { JOBS_ON_THREADS, JOBS_IN_SUBMIT, JOBS_IN_WAIT } job_timing;

/// A host's job system that takes the jobs in a random order.
typedef struct job_system {
    job_timing timing;
    uint64_t random;
    size_t submits, waits;
} job_system;

weft_threads_desc job_system_threads(job_system *jobs, uint32_t count);

/// A value that only the calling thread has.
const void *thread_identity(void);

/// Lets another thread have the core.
void thread_yield(void);

#endif
