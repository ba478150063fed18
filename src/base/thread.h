// Threads, locks, atomics and a clock for measuring. With WEFT_NO_THREADS no thread starts and locks do nothing.
#ifndef WEFT_SRC_BASE_THREAD_H
#define WEFT_SRC_BASE_THREAD_H

#include "base/config.h"

// Each is room for the platform's own type, whose header is too heavy to include everywhere.
typedef struct wf_mutex {
    uint64_t opaque[8];
} wf_mutex;

typedef struct wf_signal {
    uint64_t opaque[8];
} wf_signal;

typedef struct wf_thread {
    uint64_t opaque[2];
    void (*run)(struct wf_thread *thread);
} wf_thread;

// The thread that holds a mutex may lock it again.
bool weft_mutex_init(wf_mutex *mutex);
void weft_mutex_free(wf_mutex *mutex);
void weft_mutex_lock(wf_mutex *mutex);
void weft_mutex_unlock(wf_mutex *mutex);

// A condition variable.
bool weft_signal_init(wf_signal *signal);
void weft_signal_free(wf_signal *signal);
void weft_signal_wait(wf_signal *signal, wf_mutex *mutex);
void weft_signal_wake_all(wf_signal *signal);

bool weft_thread_start(wf_thread *thread);
void weft_thread_join(wf_thread *thread);
void weft_thread_yield(void);

// Monotonic.
uint64_t weft_nanoseconds(void);

#if defined(__GNUC__)

// These two order other memory accesses; the three below do not.
static inline uint32_t sync_load(const uint32_t *number) {
    return __atomic_load_n(number, __ATOMIC_SEQ_CST);
}

static inline uint32_t sync_add(uint32_t *number, uint32_t amount) {
    return __atomic_fetch_add(number, amount, __ATOMIC_SEQ_CST);
}

// The words are in arrays that are aligned to 8. On 32-bit x86 their type promises only 4, for which Clang would call
// libatomic.
typedef uint64_t wf_shared_word __attribute__((aligned(8)));

static inline uint64_t shared_load(const uint64_t *word) {
    return __atomic_load_n((const wf_shared_word *)(const void *)word, __ATOMIC_RELAXED);
}

static inline void shared_set_bits(uint64_t *word, uint64_t bits) {
    __atomic_fetch_or((wf_shared_word *)(void *)word, bits, __ATOMIC_RELAXED);
}

static inline void shared_clear_bits(uint64_t *word, uint64_t bits) {
    __atomic_fetch_and((wf_shared_word *)(void *)word, ~bits, __ATOMIC_RELAXED);
}

#else

static inline uint32_t sync_add(uint32_t *number, uint32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)number, (long)amount);
}

static inline uint32_t sync_load(const uint32_t *number) {
    return sync_add((uint32_t *)number, 0);
}

static inline uint64_t shared_load(const uint64_t *word) {
    return *(const volatile uint64_t *)word;
}

static inline void shared_set_bits(uint64_t *word, uint64_t bits) {
    _InterlockedOr64((volatile __int64 *)word, (__int64)bits);
}

static inline void shared_clear_bits(uint64_t *word, uint64_t bits) {
    _InterlockedAnd64((volatile __int64 *)word, (__int64)~bits);
}

#endif

#endif
