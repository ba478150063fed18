// The scene model as a plain program, for more seeds than the tests run.
// Usage: scene_model FIRST_SEED SEEDS [STEPS]
#include <stdio.h>
#include <stdlib.h>

#include "scene_model.h"

static bool agrees(model_options options) {
    const scene_result results[] = {scene_model_run(options, SCENE_PLAIN), scene_model_run(options, SCENE_FAILING),
                                    scene_model_run(options, SCENE_MEDDLING)};
    for (int mode = SCENE_PLAIN; mode <= SCENE_MEDDLING; mode++) {
        if (results[mode].model.failure[0]) {
            printf("mode %d, %s\n", mode, results[mode].model.failure);
            return false;
        }
    }
    const bool same = results[SCENE_PLAIN].model.digest == results[SCENE_FAILING].model.digest;
    if (!same) {
        printf("seed %llu: failed calls changed the ids or their order\n", (unsigned long long)options.seed);
    }
    return same;
}

int main(int argc, char **argv) {
    const uint64_t first = argc > 1 ? strtoull(argv[1], NULL, 10) : 1,
                   seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    const size_t steps = argc > 3 ? strtoul(argv[3], NULL, 10) : 1000;
    size_t failures = 0;
    for (uint64_t seed = first; seed < first + seeds; seed++) {
        (void)fflush(stdout);
        failures += !agrees((model_options){seed, steps, seed % 4 ? 30 : 120});
    }
    printf("%zu of %llu seeds failed\n", failures, (unsigned long long)seeds);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
