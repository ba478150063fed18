// The shapes of the scene workloads.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "harness/case.h"

/// The prefab of `instantiate`: a root with two children, the second of which has two. Node i owns a local transform,
/// which is bench_prefab_local(i), and a global one, and shares the inputs' `extra` as its mesh.
enum { BENCH_PREFAB_NODES = 5 };

static inline int bench_prefab_parent(int node) {
    return node < 3 ? 0 : 2;
}

static inline bench_vec3 bench_prefab_local(int node) {
    return (bench_vec3){(float)node + 1, 2, 3};
}

/// One node of an instance, for a checksum that does not depend on the order of children. A root is its own parent.
uint64_t bench_hash_node(size_t instance, const bench_vec3 *local, const bench_vec3 *parent_local,
                         const bench_vec3 *global, const bench_extra *mesh);

/// In `shared`, each entity is an instance of one of these prefabs, and prefab i has the velocity of entity i.
enum { BENCH_PREFAB_COUNT = 4 };

static inline const bench_vec3 *bench_prefab_velocity(const bench_inputs *inputs, size_t prefab) {
    return &inputs->velocities[prefab % inputs->entities];
}

#define BENCH_NO_PARENT UINT32_MAX

typedef struct bench_link {
    uint32_t node, parent;
} bench_link;

/// Trees of 32 nodes and eight levels, listed tree by tree and level by level. A node's local transform is its
/// position.
typedef struct bench_forest {
    uint32_t *parents;
    /// Every node but the roots once, shuffled, each with a new parent from the level above it in any tree. So no move
    /// makes a cycle or changes a depth.
    bench_link *moves;
    size_t move_count;
} bench_forest;

bench_forest bench_forest_make(const bench_inputs *inputs);
void bench_forest_free(bench_forest *forest);

/// A frame of `propagate-churn` makes the moves from this one up to the next frame's first: a thousandth of them.
static inline size_t bench_first_move(const bench_forest *forest, size_t frame) {
    return forest->move_count * frame / 1000;
}

/// A transform is a translation alone, so that the arithmetic hides none of a library's cost. `parent` may be NULL.
static inline void bench_compose(bench_vec3 *global, const bench_vec3 *local, const bench_vec3 *parent) {
    *global = parent ? (bench_vec3){parent->x + local->x, parent->y + local->y, parent->z + local->z} : *local;
}

#endif
