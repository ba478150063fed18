#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "base/platform.h"

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#endif
#if defined(__GNUC__) && defined(__x86_64__)
#include <cpuid.h>
#endif

static void *system_allocate(size_t size, size_t alignment, void *context) {
    (void)context;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    if (alignment <= sizeof(void *)) {
        return malloc(size);
    }
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
#endif
}

static void system_deallocate(void *block, size_t size, size_t alignment, void *context) {
    (void)size;
    (void)alignment;
    (void)context;
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}

weft_allocator weft_platform_allocator(void) {
    return (weft_allocator){.allocate = system_allocate, .deallocate = system_deallocate};
}

bool weft_platform_has_avx2(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    // Not __builtin_cpu_supports, which brings a writable global. A hypervisor traps each cpuid, so they are few.
    unsigned a, b, c, d;
    const unsigned needed = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    __cpuid(1, a, b, c, d);
    if ((c & needed) != needed) {
        return false;
    }
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6) {
        return false;
    }
    // A processor with XSAVE has leaf 13, so it has leaf 7.
    __cpuid_count(7, 0, a, b, c, d);
    return (b & bit_AVX2) && (b & bit_BMI);
#else
    return false;
#endif
}
