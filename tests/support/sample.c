#include "sample.h"

#include <math.h>

typedef struct Point {
    float x, y;
} Point;
WEFT_REFLECT(Point, x, y);

typedef struct Hull {
    int16_t armour;
    bool leaking;
    double mass;
} Hull;
WEFT_REFLECT(Hull, armour, leaking, WEFT_FIELD(mass, WEFT_FORMERLY("weight")), WEFT_DEFAULT(3, false, 1.5));

typedef enum Order { Retreat = -1, Hold, Attack = 7 } Order;
WEFT_ENUM(Order, Retreat, Hold, Attack);

typedef uint8_t Powers;
enum { Fire = 1, Ice = 2, Storm = 128 };
WEFT_FLAGS(Powers, Fire, Ice, Storm);

typedef struct Crate {
    weft_string label;
    uint32_t count;
    weft_entity owner;
} Crate;
WEFT_REFLECT(Crate, label, count, owner);
WEFT_VECTOR(Crates, Crate);
WEFT_VECTOR(Trail, Point);

// Kept in tenths, and shown as a number.
typedef struct Fuel {
    int32_t tenths;
} Fuel;

static void get_fuel(const void *value, void *proxy, void *context) {
    (void)context;
    *(double *)proxy = ((const Fuel *)value)->tenths / 10.0;
}

static bool set_fuel(void *value, const void *proxy, void *context) {
    const double litres = *(const double *)proxy;
    (void)context;
    if (!(litres >= 0 && litres < 1e6)) {
        return false;
    }
    ((Fuel *)value)->tenths = (int32_t)(litres * 10 + 0.5);
    return true;
}
WEFT_REFLECT(Fuel, WEFT_AS_PROXY(double, get_fuel, set_fuel));

typedef struct Captain {
    char code[8];
    Order order;
    Powers powers;
    Crates cargo;
    Trail trail;
    Point corners[2];
    Fuel fuel;
    float cache;
} Captain;
WEFT_REFLECT(Captain, code, (order, Order), (powers, Powers), (cargo, Crates), (trail, Trail), (corners, Point),
             (fuel, Fuel), WEFT_FIELD(cache, WEFT_NOT_SAVED));

typedef struct Extremes {
    float singles[5];
    double doubles[5];
    int64_t signed_[2];
    uint64_t unsigned_[2];
} Extremes;
WEFT_REFLECT(Extremes, singles, doubles, signed_, unsigned_);

typedef struct Aim {
    weft_entity at;
} Aim;
WEFT_REFLECT(Aim, at);

typedef struct Docked {
    weft_entity station;
    uint8_t bay;
} Docked;
WEFT_REFLECT(Docked, station, bay, WEFT_RELATION(WEFT_DESTROY_SOURCE));
WEFT_VECTOR(Escorts, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_TAG(Hostile, WEFT_REQUIRES(Point));

bool sample_register(weft_world *world) {
    return WEFT_REGISTER(world, Point, Hull, Captain, Extremes, Aim, Docked, Escorts, Hostile) == WEFT_OK;
}

static weft_entity add_node(weft_world *world, weft_entity parent, const char *name, float x) {
    const weft_entity node = WEFT_SPAWN(world, (Point, x, 0));
    weft_set_name(world, node, name);
    weft_set_parent(world, node, parent);
    return node;
}

static void add_ships(weft_world *world, weft_entity station) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship", (Hull, 9, false, 40), (Point, 1, 2));
    WEFT_SHARE(world, ship, Hull);
    const weft_entity turret = add_node(world, ship, "turret", 1);
    const weft_entity gun = add_node(world, turret, "gun", 2);
    add_node(world, turret, "spare", 3);
    WEFT_SET(world, turret, Aim, gun);
    const weft_entity raider = WEFT_VARIANT(world, ship, "Raider", (Point, 1, 5));
    WEFT_ADD(world, raider, Hostile);

    const weft_entity plain = WEFT_INSTANTIATE(world, ship), worn = WEFT_INSTANTIATE(world, raider);
    WEFT_SET(world, plain, Docked, station, 4);
    weft_set_name(world, worn, "\"worn\" \\ a/b\n\xc3\xa9\xe8\x88\xb9\xf0\x9f\x9a\x80");
    WEFT_SET(world, worn, Hull, -2, true, 40);
    WEFT_SET(world, worn, Point, 8, 5);
    weft_destroy(world, weft_find_path(world, worn, "turret/spare"));
    WEFT_REMOVE(world, weft_find_path(world, worn, "turret"), Aim);
    weft_set_parent(world, weft_find_path(world, worn, "turret/gun"), station);
    weft_enable(world, weft_find_path(world, plain, "turret"), false);
    WEFT_LINK(world, station, Escorts, worn);
    WEFT_LINK(world, station, Escorts, plain);
}

bool sample_build(weft_world *world, size_t crowd) {
    weft_clear_error(world);
    sample_register(world);
    const weft_entity gone = weft_create(world);
    weft_destroy(world, gone);
    const weft_entity station = weft_create(world), dock = add_node(world, station, "dock", 1);
    weft_set_name(world, station, "station");
    weft_insert_child(world, add_node(world, station, "bridge", 2), station, dock);
    add_ships(world, station);

    Crate crates[] = {{WEFT_STRING("ore"), 12, dock}, {WEFT_STRING(""), UINT32_MAX, gone}};
    Point trail[] = {{0.1f, -1}, {1e20f, 3}};
    WEFT_SET(world, station, Captain, "k-9", Retreat, Fire | Storm, {crates, 2, 0}, {trail, 2, 0}, {{1, 2}, {3, 4}},
             {125}, 0);
    WEFT_SINGLETON_SET(world, Extremes, {NAN, INFINITY, -INFINITY, -0.0f, 1e-45f},
                       {NAN, INFINITY, -INFINITY, -0.0, 5e-324}, {INT64_MIN, (INT64_C(1) << 53) + 1}, {UINT64_MAX, 0});
    for (size_t i = 0; i < crowd; i++) {
        const weft_entity entity = WEFT_SPAWN(world, (Point, (float)i, 0.5f));
        if (i % 2) {
            WEFT_SET(world, entity, Hull, (int16_t)i, i % 3 == 0, 2);
            WEFT_SET(world, dock, Aim, entity);
        }
    }
    weft_progress(world, 0.25f);
    return weft_last_error(world) == WEFT_OK;
}
