// Random systems from a seed, which must give the same frames however they are run. It needs no test framework.
#ifndef TESTS_DETERMINISM_H
#define TESTS_DETERMINISM_H

#include <weft/base.h>

typedef struct determinism_result {
    char failure[512]; ///< Empty if all went well.
} determinism_result;

/// Runs each seed with every choice of threads, and compares each frame with that of checking mode.
/// It also fails if the seeds between them leave a feature unused.
determinism_result determinism_compare(uint64_t first_seed, size_t seeds);

/// Runs two worlds at once, each on a thread of its own and with threads of its own.
determinism_result determinism_two_worlds(uint64_t seed);

#endif
