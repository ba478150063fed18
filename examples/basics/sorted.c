// Drawing sprites from back to front, and instances in groups of the same mesh.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    char glyph;
    float depth;
} Sprite;
typedef struct {
    int id;
} Mesh;
WEFT_REFLECT(Sprite, glyph, depth);
WEFT_REFLECT(Mesh, id);
WEFT_TAG(Hidden);

static void draw_sprites(const weft_step *step) {
    const weft_sorted *sprites = step->context;
    WEFT_EACH_SORTED_IN (step, *sprites, it) {
        putchar(WEFT_SORTED_GET(it, Sprite)->glyph);
    }
    putchar('\n');
}
WEFT_SYSTEM(draw_sprites, WEFT_LOOKUP(Sprite));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Sprite, Mesh, Hidden);
    weft_entity a = WEFT_SPAWN(world, (Sprite, 'a', 1), (Mesh, 7));
    weft_entity b = WEFT_SPAWN(world, (Sprite, 'b', 3), (Mesh, 4));
    WEFT_SPAWN(world, (Sprite, 'c', 2), (Mesh, 7));

    weft_sorted sprites = WEFT_SORTED(world, "Sprite.depth desc", WEFT_WITHOUT(Hidden));
    WEFT_ADD_SYSTEM(world, draw_sprites, .phase = WEFT_ON_RENDER, .context = &sprites, .pinned = true);
    weft_progress(world, 0);

    // The view follows these by itself.
    WEFT_MODIFY(world, a, Sprite)->depth = 5;
    WEFT_ADD(world, b, Hidden);
    weft_progress(world, 0);

    weft_sorted by_mesh = WEFT_SORTED(world, "Mesh.id", WEFT_READ(Sprite));
    WEFT_EACH_GROUP (world, by_mesh, it) {
        printf("mesh %d, %zu times:", WEFT_SORTED_GET(it, Mesh)->id, it.group_size);
        WEFT_EACH_MEMBER (it) {
            printf(" %c", WEFT_SORTED_GET(it, Sprite)->glyph);
        }
        putchar('\n');
    }
    weft_world_destroy(world);
}

// Output:
// bca
// ac
// mesh 4, 1 times: b
// mesh 7, 2 times: a c
