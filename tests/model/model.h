// The model test: random operations on a world and on a naive reference, which must agree. It needs no test framework.
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <weft/base.h>

typedef struct model_options {
    uint64_t seed;
    size_t steps;
    size_t population; ///< No more entities are made while this many are alive.
} model_options;

typedef struct model_result {
    char failure[512];     ///< Empty if the world agreed with the reference throughout.
    const char *never_run; ///< An operation that the sequence did not reach, or NULL.
    uint64_t digest;       ///< Of each id that was issued and each visit of a loop, in order.
} model_result;

model_result model_run(model_options options);

#endif
