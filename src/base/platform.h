// Everything that depends on the operating system or the processor.
#ifndef WEFT_SRC_BASE_PLATFORM_H
#define WEFT_SRC_BASE_PLATFORM_H

#include "base/config.h"

weft_allocator weft_platform_allocator(void);

// AVX2, BMI1 and POPCNT, and an operating system that saves their registers.
bool weft_platform_has_avx2(void);

#endif
