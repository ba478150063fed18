// The model test of scenes: random operations on names, trees, relations and prefabs, on a world and on a naive
// reference, which must agree. It needs no test framework.
#ifndef TESTS_SCENE_MODEL_H
#define TESTS_SCENE_MODEL_H

#include "model/model.h"

typedef enum scene_mode {
    SCENE_PLAIN,
    /// Each allocation and each copy of some calls fails in turn first, which must leave no trace: the digest is that
    /// of a plain run.
    SCENE_FAILING,
    /// Observers make random calls of their own. No reference can follow that, so the world is checked against its
    /// invariants and against what its watchers were told.
    SCENE_MEDDLING
} scene_mode;

typedef struct scene_result {
    model_result model;
    size_t failed_calls;
} scene_result;

scene_result scene_model_run(model_options options, scene_mode mode);

#endif
