#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "base/thread.h"

// The room is only ever used as a T. The literal keeps GCC from taking the cast for type punning.
#define NATIVE(T, object) ((T *)(void *){(object)->opaque})
#define ASSERT_FITS(T, Holder) _Static_assert(sizeof(T) <= sizeof(((Holder *)0)->opaque), #T " does not fit")

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint64_t weft_nanoseconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(ticks.QuadPart / rate.QuadPart * 1000000000 +
                      ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

#else

#include <time.h>

uint64_t weft_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif

#if defined(WEFT_NO_THREADS)

#define MUTEX_INIT(mutex) ((void)(mutex), true)
#define MUTEX_FREE(mutex) (void)(mutex)
#define MUTEX_LOCK(mutex) (void)(mutex)
#define MUTEX_UNLOCK(mutex) (void)(mutex)
#define SIGNAL_INIT(signal) ((void)(signal), false)
#define SIGNAL_FREE(signal) (void)(signal)
#define SIGNAL_WAIT(signal, mutex) ((void)(signal), (void)(mutex))
#define SIGNAL_WAKE_ALL(signal) (void)(signal)
#define THREAD_START(thread) ((void)(thread), false)
#define THREAD_JOIN(thread) (void)(thread)
#define THREAD_YIELD() (void)0

#elif defined(_WIN32)

ASSERT_FITS(CRITICAL_SECTION, wf_mutex);
ASSERT_FITS(CONDITION_VARIABLE, wf_signal);

static DWORD WINAPI thread_main(void *thread) {
    ((wf_thread *)thread)->run(thread);
    return 0;
}

#define MUTEX_INIT(mutex) (InitializeCriticalSection(NATIVE(CRITICAL_SECTION, mutex)), true)
#define MUTEX_FREE(mutex) DeleteCriticalSection(NATIVE(CRITICAL_SECTION, mutex))
#define MUTEX_LOCK(mutex) EnterCriticalSection(NATIVE(CRITICAL_SECTION, mutex))
#define MUTEX_UNLOCK(mutex) LeaveCriticalSection(NATIVE(CRITICAL_SECTION, mutex))
#define SIGNAL_INIT(signal) (InitializeConditionVariable(NATIVE(CONDITION_VARIABLE, signal)), true)
#define SIGNAL_FREE(signal) (void)(signal)
#define SIGNAL_WAIT(signal, mutex)                                                                                     \
    SleepConditionVariableCS(NATIVE(CONDITION_VARIABLE, signal), NATIVE(CRITICAL_SECTION, mutex), INFINITE)
#define SIGNAL_WAKE_ALL(signal) WakeAllConditionVariable(NATIVE(CONDITION_VARIABLE, signal))
#define THREAD_START(thread) ((*NATIVE(HANDLE, thread) = CreateThread(NULL, 0, thread_main, thread, 0, NULL)) != NULL)
#define THREAD_JOIN(thread)                                                                                            \
    (WaitForSingleObject(*NATIVE(HANDLE, thread), INFINITE), CloseHandle(*NATIVE(HANDLE, thread)))
#define THREAD_YIELD() SwitchToThread()

#else

#include <pthread.h>
#include <sched.h>

ASSERT_FITS(pthread_mutex_t, wf_mutex);
ASSERT_FITS(pthread_cond_t, wf_signal);
ASSERT_FITS(pthread_t, wf_thread);

static void *thread_main(void *thread) {
    ((wf_thread *)thread)->run(thread);
    return NULL;
}

static bool init_recursive(pthread_mutex_t *mutex) {
    pthread_mutexattr_t attributes;
    if (pthread_mutexattr_init(&attributes) != 0) {
        return false;
    }
    bool done = pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE) == 0 &&
                pthread_mutex_init(mutex, &attributes) == 0;
    pthread_mutexattr_destroy(&attributes);
    return done;
}

#define MUTEX_INIT(mutex) init_recursive(NATIVE(pthread_mutex_t, mutex))
#define MUTEX_FREE(mutex) pthread_mutex_destroy(NATIVE(pthread_mutex_t, mutex))
#define MUTEX_LOCK(mutex) pthread_mutex_lock(NATIVE(pthread_mutex_t, mutex))
#define MUTEX_UNLOCK(mutex) pthread_mutex_unlock(NATIVE(pthread_mutex_t, mutex))
#define SIGNAL_INIT(signal) (pthread_cond_init(NATIVE(pthread_cond_t, signal), NULL) == 0)
#define SIGNAL_FREE(signal) pthread_cond_destroy(NATIVE(pthread_cond_t, signal))
#define SIGNAL_WAIT(signal, mutex) pthread_cond_wait(NATIVE(pthread_cond_t, signal), NATIVE(pthread_mutex_t, mutex))
#define SIGNAL_WAKE_ALL(signal) pthread_cond_broadcast(NATIVE(pthread_cond_t, signal))
#define THREAD_START(thread) (pthread_create(NATIVE(pthread_t, thread), NULL, thread_main, thread) == 0)
#define THREAD_JOIN(thread) pthread_join(*NATIVE(pthread_t, thread), NULL)
#define THREAD_YIELD() sched_yield()

#endif

bool weft_mutex_init(wf_mutex *mutex) {
    return MUTEX_INIT(mutex);
}

void weft_mutex_free(wf_mutex *mutex) {
    MUTEX_FREE(mutex);
}

void weft_mutex_lock(wf_mutex *mutex) {
    MUTEX_LOCK(mutex);
}

void weft_mutex_unlock(wf_mutex *mutex) {
    MUTEX_UNLOCK(mutex);
}

bool weft_signal_init(wf_signal *signal) {
    return SIGNAL_INIT(signal);
}

void weft_signal_free(wf_signal *signal) {
    SIGNAL_FREE(signal);
}

void weft_signal_wait(wf_signal *signal, wf_mutex *mutex) {
    SIGNAL_WAIT(signal, mutex);
}

void weft_signal_wake_all(wf_signal *signal) {
    SIGNAL_WAKE_ALL(signal);
}

bool weft_thread_start(wf_thread *thread) {
    return THREAD_START(thread);
}

void weft_thread_join(wf_thread *thread) {
    THREAD_JOIN(thread);
}

void weft_thread_yield(void) {
    THREAD_YIELD();
}
