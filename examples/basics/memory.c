// Seeing where memory goes, closing the holes after a mass deletion, and giving memory back.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int number;
} Tree;
WEFT_REFLECT(Tree, number);

enum { COUNT = 100 * WEFT_PAGE_ROWS };

// Returns all the bytes that the world holds.
static size_t report(const weft_world *world, const char *title) {
    weft_component_stats trees;
    weft_component_get_stats(world, WEFT_COMPONENT(Tree), &trees);
    printf("%s: %zu trees in %zu pages\n", title, trees.count, trees.pages);

    weft_world_stats all;
    weft_world_get_stats(world, &all);
    return all.bytes;
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Tree);
    static Tree saplings[COUNT];
    static weft_entity forest[COUNT];
    for (int i = 0; i < COUNT; i++) {
        saplings[i].number = i + 1;
    }
    WEFT_SPAWN_MANY(world, COUNT, forest, WEFT_FROM_ARRAY(Tree, saplings));
    report(world, "planted");

    weft_query trees = WEFT_QUERY(world, WEFT_READ(Tree));
    WEFT_EACH (world, trees, it) {
        if (WEFT_ITER_GET(it, Tree)->number % 10 != 0) {
            weft_destroy(world, it.entity);
        }
    }
    size_t before = report(world, "thinned");

    // Ids survive this. Component pointers do not.
    weft_compact(world);
    weft_trim(world);
    size_t after = report(world, "compacted");
    printf("the world is %s, and the last tree is still number %d\n", after < before ? "smaller" : "no smaller",
           WEFT_GET(world, forest[COUNT - 1], Tree)->number);
    weft_world_destroy(world);
}

// Output:
// planted: 25600 trees in 100 pages
// thinned: 2560 trees in 100 pages
// compacted: 2560 trees in 10 pages
// the world is smaller, and the last tree is still number 25600
