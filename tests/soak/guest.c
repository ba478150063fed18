// The soak's plugin. In each edition its two types have other layouts, and in the last one has hooks.
#include "guest.h"

#include <stdlib.h>

static guest_orders *orders;

#if EDITION == 1
typedef struct Needy {
    int a, b;
} Needy;
WEFT_REFLECT(Needy, a, b, WEFT_REQUIRES(Pair));
#elif EDITION == 2
typedef struct Needy {
    int b;
    weft_string note;
    double a;
} Needy;
WEFT_REFLECT(Needy, b, note, a, WEFT_DEFAULT(.note = {"a note", 6, 0}), WEFT_REQUIRES(Pair),
             WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));
#else
typedef struct Needy {
    int *token; // The edition that allocated it, or NULL.
    double b;
    int a;
} Needy;

static bool copy_needy(void *to, const void *from, void *context) {
    Needy copy = *(const Needy *)from;
    (void)context;
    if ((copy.token && *copy.token != EDITION) || !(copy.token = malloc(sizeof *copy.token))) {
        abort();
    }
    *copy.token = EDITION;
    *(Needy *)to = copy;
    atomic_fetch_add_explicit(&orders->tokens, 1, memory_order_relaxed);
    return true;
}

static void destroy_needy(void *value, weft_world *world, weft_entity entity, void *context) {
    int *token = ((Needy *)value)->token;
    (void)world, (void)entity, (void)context;
    atomic_fetch_sub_explicit(&orders->tokens, token != NULL, memory_order_relaxed);
    free(token);
}
WEFT_REFLECT(Needy, b, a, WEFT_REQUIRES(Pair), WEFT_OPTIONS(.hooks.copy = copy_needy, .hooks.destroy = destroy_needy));
#endif

#if EDITION == 2
typedef struct Docked {
    weft_entity target;
    float slack;
    double a;
} Docked;
WEFT_REFLECT(Docked, target, slack, a, WEFT_DEFAULT(.slack = 2), WEFT_RELATION(WEFT_DROP_LINK));
#else
typedef struct Docked {
    weft_entity target;
    int a;
} Docked;
WEFT_REFLECT(Docked, target, a, WEFT_RELATION(WEFT_DROP_LINK));
#endif

static void turn(Needy *needy, const Pair *pair) {
    needy->b = turned((int)needy->b, pair, EDITION);
}
WEFT_SYSTEM(turn, WEFT_WRITE(Needy), WEFT_READ(Pair));

static weft_status set_up_guest(weft_world *world, void *config) {
    orders = *(guest_orders **)config;
    if (WEFT_REGISTER(world, Needy, Docked) != WEFT_OK || !WEFT_ADD_SYSTEM(world, turn).id) {
        return weft_last_error(world);
    }
    if (!orders->sabotage) {
        return WEFT_OK;
    }
    // The world may refuse any of these.
    orders->sabotage = false;
    WEFT_SPAWN(world, Needy, (Docked, .target = orders->victims[0]));
    WEFT_SET(world, orders->victims[0], Needy, .a = 1);
    WEFT_SINGLETON_SET(world, Needy, .a = 2);
    weft_destroy(world, orders->victims[1]);
    return WEFT_ERROR_IO;
}

static const weft_module_desc guest_module = {
    .name = "guest", .setup = set_up_guest, .config_size = sizeof(guest_orders *)};

WEFT_PLUGIN(&guest_module);
