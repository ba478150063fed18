// Checks the library's internal invariants. Compile it with the same definitions as the library that it checks.
#ifndef WEFT_TESTS_SUPPORT_INVARIANTS_H
#define WEFT_TESTS_SUPPORT_INVARIANTS_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

// NULL if the world is sound, else the condition that does not hold.
const char *world_check(const weft_world *world);

#ifdef __cplusplus
}
#endif

#endif
