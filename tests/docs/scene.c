// The pages on the hierarchy, relations, prefabs and queries for tools.
#include "guide.h"

typedef Position Offset, Place, Transform;
typedef struct {
    int id;
} Mesh, Material;
typedef struct {
    int layer;
} Sprite;
WEFT_REFLECT(Offset, x, y);
WEFT_REFLECT(Place, x, y);
WEFT_REFLECT(Transform, x, y);
WEFT_REFLECT(Mesh, id);
WEFT_REFLECT(Material, id);
WEFT_REFLECT(Sprite, layer);
WEFT_TAG(Hidden);

BLOCK("guide/hierarchy#parents-first");

static void hierarchy(weft_world *world) {
    WEFT_REGISTER(world, Offset, Place);
    weft_entity engine = WEFT_SPAWN(world, WEFT_NAME("engine"), (Offset, 1, 0), Place);
    weft_entity ship = WEFT_SPAWN(world, (Offset, 10, 0), Place);
    BLOCK("guide/hierarchy#names");
    BLOCK("guide/hierarchy#parents-and-children");
    WEFT_ADD_SYSTEM(world, propagate);
    weft_progress(world, 1);
    assert(WEFT_GET(world, engine, Place)->x == 11);
}

BLOCK("guide/relations#declaring-one");

static void refuel(Health *health) {
    health->points = health->max;
}
WEFT_SYSTEM(refuel, WEFT_WRITE(Health));

static void relations(weft_world *world) {
    WEFT_REGISTER(world, DockedAt, Targets, MemberOf);
    weft_entity raider = new_ship(world), freighter = new_ship(world), hero = new_ship(world);
    weft_entity station = weft_create(world), guild = weft_create(world);
    BLOCK("guide/relations#linking");
    BLOCK("guide/relations#terms");
    assert(weft_query_count(world, docked) == 1 && WEFT_IS_LINKED(world, hero, MemberOf, guild));
}

static void prefabs(weft_world *world) {
    static const Position places[1000];
    WEFT_REGISTER(world, Mesh);
    BLOCK("guide/prefabs#prefabs");
    BLOCK("guide/prefabs#overrides");
    BLOCK("guide/prefabs#variants-and-nesting");
    BLOCK("guide/prefabs#leaving-an-instance");
}

static int drawn, top_layer, groups, instances;

static void draw(const Sprite *sprite, const Position *position) {
    drawn++;
    top_layer = sprite->layer;
}

static void begin_instances(const Mesh *mesh, const Material *material, size_t count) {
    groups++;
}

static void add_instance(const Transform *transform) {
    instances++;
}

static float distance(const Position *a, const Position *b) {
    return (a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y);
}

BLOCK("guide/tools#key-functions");
BLOCK("guide/tools#in-a-render-system");

static void sorted_views(weft_world *world) {
    WEFT_REGISTER(world, Sprite, Hidden, Mesh, Material, Transform);
    WEFT_SPAWN(world, (Sprite, 2), (Position, 1, 0), Mesh, Material, Transform);
    weft_entity farthest = WEFT_SPAWN(world, (Sprite, 1), (Position, 9, 0), Mesh, Material, Transform);
    BLOCK("guide/tools#sorted-views");
    BLOCK("guide/tools#groups");
    assert(drawn == 2 && top_layer == 2 && groups == 1 && instances == 2);

    Position camera = {0, 0};
    BLOCK("guide/tools#key-functions", 2);
    WEFT_EACH_SORTED (world, far_first, it) {
        assert(weft_same(it.entity, farthest));
        break;
    }

    sprites = WEFT_SORTED(world, "Sprite.layer", WEFT_READ(Position));
    BLOCK("guide/tools#in-a-render-system", 2);
    weft_progress(world, 1);
    assert(drawn == 4);
}

static void text_queries(weft_world *world) {
    WEFT_REGISTER(world, Targets);
    weft_entity ship = WEFT_SPAWN(world, Position, (Health, 5, 100));
    WEFT_LINK(world, ship, Targets, WEFT_SPAWN(world, WEFT_NAME("mothership")));
    BLOCK("guide/tools#queries-from-text");
    assert(weft_query_count(world, weak) == 1);
    BLOCK("guide/tools#errors");
    assert(error.column == 18 && !strcmp(error.message, "Health has no field \"pionts\" (did you mean \"points\"?)"));
}

int main(void) {
    RUN(hierarchy);
    RUN(relations);
    RUN(prefabs);
    RUN(sorted_views);
    RUN(text_queries);
}
