// WEFT_SYSTEM builds its loops a second time for AVX2, so the rivals' loops over arrays are built twice too.
#ifndef BENCH_AVX2_H
#define BENCH_AVX2_H

#include <stdbool.h>

#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2"), flatten))
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#else
#define TARGET_AVX2
#define HAS_AVX2() false
#endif

#endif
