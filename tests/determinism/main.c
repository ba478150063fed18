// The determinism test as a plain program, because Criterion does not start under ThreadSanitizer.
// Usage: determinism [FIRST_SEED [SEEDS]]
#include <stdio.h>
#include <stdlib.h>

#include "determinism.h"

int main(int argc, char **argv) {
    uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 101;
    size_t seeds = argc > 2 ? strtoul(argv[2], NULL, 10) : 6;
    // First, so that the two worlds also race for anything that the process sets up only once.
    determinism_result result = determinism_two_worlds(seed);
    if (!result.failure[0]) {
        result = determinism_compare(seed, seeds);
    }
    if (result.failure[0]) {
        (void)fprintf(stderr, "%s\n", result.failure);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
