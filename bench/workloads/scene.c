#include "workloads/scene.h"

#include "harness/support.h"

#include <stdlib.h>

enum { TREE_NODES = 32 };

// Where each level begins within a tree.
static const uint32_t level_starts[] = {0, 1, 3, 6, 10, 15, 20, 26, TREE_NODES};

uint64_t bench_hash_node(size_t instance, const bench_vec3 *local, const bench_vec3 *parent_local,
                         const bench_vec3 *global, const bench_extra *mesh) {
    const bench_vec3 transforms[] = {*local, *parent_local, *global};
    return bench_hash(instance, 0, transforms, sizeof transforms) + bench_hash(instance, 1, mesh, sizeof *mesh);
}

static size_t choose(size_t node, int choice, size_t limit) {
    return (size_t)(bench_hash(node, choice, NULL, 0) % limit);
}

static uint32_t choose_parent(size_t node, int choice, size_t tree) {
    size_t level = 1;
    while (level_starts[level + 1] <= node % TREE_NODES) {
        level++;
    }
    const size_t first = level_starts[level - 1];
    return (uint32_t)(tree * TREE_NODES + first + choose(node, choice, level_starts[level] - first));
}

bench_forest bench_forest_make(const bench_inputs *inputs) {
    const size_t count = inputs->entities, whole_trees = count / TREE_NODES;
    bench_forest forest = {bench_allocate(count, sizeof(uint32_t)), bench_allocate(count, sizeof(bench_link)), 0};
    for (size_t i = 0; i < count; i++) {
        forest.parents[i] = i % TREE_NODES ? choose_parent(i, 0, i / TREE_NODES) : BENCH_NO_PARENT;
        const uint32_t node = inputs->shuffled.items[i];
        if (node % TREE_NODES) {
            const size_t tree = whole_trees ? choose(node, 1, whole_trees) : 0;
            forest.moves[forest.move_count++] = (bench_link){node, choose_parent(node, 2, tree)};
        }
    }
    return forest;
}

void bench_forest_free(bench_forest *forest) {
    free(forest->moves);
    free(forest->parents);
}
