// Compiler hints and tuning constants. WEFT_TINY_LIMITS shrinks the constants so that small tests reach rare paths.
#ifndef WEFT_SRC_BASE_CONFIG_H
#define WEFT_SRC_BASE_CONFIG_H

#include <string.h>
#include <weft/stream.h>

#if defined(__GNUC__)
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
// For the shortest calls, whose cost depends on how many lines of code they span.
#define HOT __attribute__((aligned(64)))
#define PREFETCH(address) __builtin_prefetch(address)
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#else
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define NOINLINE
#define COLD
#define HOT
#define PREFETCH(address) ((void)(address))
#define ASSUME(condition) ((void)0)
#endif
#define FORCE_INLINE WEFT_FORCE_INLINE_

// The address may lie outside any object, so it is not formed by pointer arithmetic.
FORCE_INLINE void prefetch_beyond(const void *base, size_t offset) {
    PREFETCH((const void *)((uintptr_t)base + offset)); // NOLINT(performance-no-int-to-ptr)
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(T, a, b)                                                                                                  \
    do {                                                                                                               \
        T swapped = a;                                                                                                 \
        (a) = b;                                                                                                       \
        (b) = swapped;                                                                                                 \
    } while (0)

#define CACHE_LINE 64

#ifdef WEFT_TINY_LIMITS
#define LAST_GENERATION 7U
#define NUMEROUS_KIND 4U
#define SLAB_MAX_BYTES 512U
#define CHUNK_BYTES 256U
#define PAGES_BEYOND_CACHE 3U
#define MULTIMAP_BLOCK 16U
#define GROWTH_STEP_BYTES 64U
#else
// Generations with the top bit set belong to provisional ids.
#define LAST_GENERATION 0x7fffffffU
// With this many entities, a kind's own page is at least a quarter full.
#define NUMEROUS_KIND 64U
#define SLAB_MAX_BYTES (256U * 1024U)
#define CHUNK_BYTES (16U * 1024U)
// In a smaller world, fetching values ahead costs more than it saves.
#define PAGES_BEYOND_CACHE 1024U
#define MULTIMAP_BLOCK 1024U
// How much of a large table's successor one call prepares. Fresh memory costs a page fault for every few kilobytes.
#define GROWTH_STEP_BYTES (32U * 1024U)
#endif

static inline size_t align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline bool is_power_of_two(size_t value) {
    return value && !(value & (value - 1));
}

static inline bool all_null(void *const *pointers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pointers[i]) {
            return false;
        }
    }
    return true;
}

// A program that sets a reserved member wants an option from a later version, which must not be ignored in silence.
#define USES_RESERVED(desc) (!all_null((desc)->reserved, COUNT_OF((desc)->reserved)))
#define RESERVED_ADVICE "has a reserved member that is not zero (zero-initialise it, or link a newer Weft)"

#endif
