// A game in three editions. The second changes its structs and drops a type and a system; the third has no hooks left.
#include "game.h"

#if EDITION == 1
typedef struct {
    int hp;
    float armour;
} Health;
WEFT_REFLECT(Health, hp, armour);

typedef struct {
    int amount;
    float force;
} Hit;
WEFT_REFLECT(Hit, amount, force);

typedef struct {
    float litres;
} Fuel;
WEFT_REFLECT(Fuel, litres);

typedef struct {
    weft_entity target;
} Follows;
WEFT_REFLECT(Follows, target, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct {
    int knots;
} Speed;
WEFT_REFLECT(Speed, knots, WEFT_FORMERLY("Pace"));

static void burn(Fuel *fuel) {
    fuel->litres -= 1;
}
WEFT_SYSTEM(burn, WEFT_WRITE(Fuel));
#else
typedef struct {
    int regen;
    int64_t hp;
} Health;
WEFT_REFLECT(Health, regen, hp, WEFT_DEFAULT(.regen = 3));

typedef struct {
    int64_t source;
    double amount;
} Hit;
WEFT_REFLECT(Hit, source, amount);

typedef struct {
    weft_entity target;
    float distance;
} Follows;
WEFT_REFLECT(Follows, target, distance, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct {
    float knots;
} Speed;
WEFT_REFLECT_AS("Pace", Speed, knots, WEFT_FORMERLY("Speed"));
#endif

typedef struct {
    weft_string name;
    Position home;
} Ship;
WEFT_REFLECT(Ship, name, (home, Position), WEFT_REQUIRES(Position));

ledger *host_ledger;

static void move(const weft_step *step, Position *position) {
    position->x += (float)(EDITION * ((const game_config *)step->context)->speed);
}
WEFT_SYSTEM(move, WEFT_WRITE(Position));

static void take_hits(const Hit *hit) {
    host_ledger->damage += hit->amount;
}
WEFT_SYSTEM(take_hits, WEFT_EVENT(Hit));

static void greet(weft_entity entity) {
    host_ledger->arrivals += entity.id != 0;
}
WEFT_SYSTEM(greet, WEFT_ADDED(Health));

static void tick(weft_world *world, weft_entity entity, void *context) {
    (void)world, (void)entity, (void)context;
    host_ledger->ticks++;
}

static void observe(weft_world *world, const weft_notice *notice) {
    (void)world, (void)notice;
    host_ledger->observed += EDITION;
}

static void release(void *context) {
    (void)context;
    host_ledger->releases++;
}

static uint64_t any_key(const weft_batch *batch, uint32_t row, void *context) {
    (void)batch, (void)context;
    return row;
}

static int press(void) {
    return EDITION;
}

static void start(weft_world *world, weft_entity entity, void *context) {
    (void)entity, (void)context;
    host_ledger->starts++;
    if (host_ledger->strays) {
        weft_system_add(world, &(weft_system_desc){.name = "stray", .each = tick});
        WEFT_OBSERVE(world, WEFT_ON_ADD, observe, NULL, Score);
        host_ledger->view =
            weft_sorted_create(world, &(weft_sorted_desc){.terms = &(weft_term){.component = WEFT_COMPONENT(Score)},
                                                          .term_count = 1,
                                                          .keys = &(weft_sort_key){.function = any_key},
                                                          .key_count = 1});
    }
    if (host_ledger->callbacks) {
        WEFT_SINGLETON_SET(world, Button, press);
    }
}

static weft_status set_up_game(weft_world *world, void *config) {
    host_ledger = WEFT_SINGLETON_GET(world, Wire)->ledger;
    host_ledger->motto = ((game_config *)config)->motto;
    host_ledger->speed = ((game_config *)config)->speed;
    const weft_phase late = weft_phase_add(world, &(weft_phase_desc){.name = "Late", .after = WEFT_ON_UPDATE});
    const weft_observer_desc observer = {
        .on = WEFT_ON_ADD, .component = WEFT_COMPONENT(Health), .callback = observe, .release = release};
    bool ready =
        late.id && WEFT_REGISTER(world, Hit, Ship, Health, Score, Position, Follows, Speed) == WEFT_OK &&
        WEFT_ADD_SYSTEM(world, move, .context = config).id && WEFT_ADD_SYSTEM(world, take_hits, .pinned = true).id &&
        WEFT_ADD_SYSTEM(world, greet, .pinned = true, .phase = late).id &&
        weft_system_add(world, &(weft_system_desc){.name = "tick", .each = tick, .interval = 3, .release = release})
            .id &&
        weft_system_add(world, &(weft_system_desc){.name = "start", .each = start, .phase = WEFT_ON_START}).id &&
        weft_observer_add(world, &observer).id;
#if EDITION == 1
    ready = ready && WEFT_REGISTER(world, Fuel) == WEFT_OK && WEFT_ADD_SYSTEM(world, burn).id;
#endif
    host_ledger->setups += ready;
    return ready ? WEFT_OK : weft_last_error(world);
}

static void tear_down_game(weft_world *world, void *config) {
    (void)world, (void)config;
    host_ledger->teardowns++;
}

// The plugin has only the name of this one.
static const weft_module_desc engine_module = {.name = "engine"};

static const weft_module_desc game_module = {
    .name = "game",
    .setup = set_up_game,
    .teardown = tear_down_game,
    .config_size = sizeof(game_config),
    .default_config = &(const game_config){.motto = EDITION == 1 ? "first" : "later", .speed = EDITION == 3 ? 2 : 1},
    .dependencies = (const weft_module_desc *const[]){&engine_module},
    .dependency_count = 1,
};

static weft_status set_up_saboteur(weft_world *world, void *config) {
    (void)config;
    if (host_ledger->sabotage[EDITION] == SABOTAGE_HOST_TYPE) {
        const weft_component_desc wider = {.name = "Score", .size = 2 * sizeof(Score)};
        return weft_component_register(world, &wider).id ? WEFT_OK : weft_last_error(world);
    }
    if (host_ledger->sabotage[EDITION] == SABOTAGE_SETUP) {
        WEFT_SPAWN(world, (Health, .hp = 1), (Score, 5));
        WEFT_SINGLETON_SET(world, Score, -1);
        WEFT_SINGLETON_SET(world, Health, .hp = -1);
        weft_destroy(world, host_ledger->victim);
        weft_system_add(world, &(weft_system_desc){.name = "doomed", .each = tick});
        return WEFT_ERROR_IO;
    }
    return WEFT_OK;
}

static const weft_module_desc saboteur_module = {.name = "saboteur", .setup = set_up_saboteur};

#ifdef __GNUC__
__attribute__((destructor)) static void note_unmapping(void) {
    if (host_ledger) {
        host_ledger->unmapped++;
    }
}
#endif

#if EDITION < 3
WEFT_PLUGIN(&game_module, &cargo_module, &saboteur_module);
#else
WEFT_PLUGIN(&game_module, &saboteur_module);
#endif
