// From a configuration to singletons, prefabs and fleets.
#include "config.h"
#include "modules.h"

#include <stdio.h>

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    return render_register_components(world);
}

const weft_module_desc battle_module = {
    .name = "battle", .setup = set_up, WEFT_DEPENDS_ON(&effects_module, &fleets_module)};

// What a ship and a shot have in common. The paths are shared, so making an instance copies no string.
static weft_entity make_prefab(weft_world *world, weft_string name, const Look *look) {
    Transform transform = transform_at(0, 0, 0);
    vec_store(transform.scale, vec_load(look->scale));
    weft_entity prefab = WEFT_PREFAB(world, name.text, WEFT_FROM(Transform, &transform), WorldTransform,
                                     (Mesh, look->mesh), (Material, look->material), Tint);
    bool made =
        prefab.id && WEFT_SHARE(world, prefab, Mesh) == WEFT_OK && WEFT_SHARE(world, prefab, Material) == WEFT_OK;
    return made ? prefab : WEFT_NULL_ENTITY;
}

static bool make_weapon(weft_world *world, const WeaponType *type) {
    weft_entity prefab = make_prefab(world, type->name, &type->look);
    return prefab.id && WEFT_SET_FROM(world, prefab, Weapon, &type->stats) == WEFT_OK &&
           WEFT_SHARE(world, prefab, Weapon) == WEFT_OK;
}

static bool make_ship(weft_world *world, const ShipType *type) {
    weft_entity weapon = type->weapon.length ? weft_find_prefab(world, type->weapon.text) : WEFT_NULL_ENTITY;
    weft_entity prefab = make_prefab(world, type->name, &type->look);
    return prefab.id && WEFT_SET_FROM(world, prefab, Ship, &type->stats) == WEFT_OK &&
           WEFT_SHARE(world, prefab, Ship) == WEFT_OK && WEFT_SET(world, prefab, Gun, .weapon = weapon) == WEFT_OK &&
           WEFT_ADD(world, prefab, Velocity) == WEFT_OK && WEFT_ADD(world, prefab, Helm) == WEFT_OK &&
           WEFT_ADD(world, prefab, Damage) == WEFT_OK;
}

static Sprite light_of(weft_string texture, float size, Vec3 color) {
    Sprite sprite = sprite_of(texture.text, size, size);
    vec_store(sprite.color, color);
    sprite.blend = RENDER_ADD;
    sprite.billboard = true;
    return sprite;
}

// A fleet's ships are a variant of their type, in the team's colours.
static bool make_fleet(weft_world *world, const Battle *config, uint32_t number, const FleetPlan *plan) {
    const TeamPlan *team = &config->teams.items[number];
    const Vec3 color = vec_load(team->color);
    Side side = {.team = number};
    Tint paint = {.fade = 0};
    Sprite engine = light_of(config->scenery.glow, 0.75F, color);
    vec_store(side.color, color);
    vec_store(paint.color, vec_step((Vec3){0.8F, 0.8F, 0.8F}, color, 0.3F));
    engine.offset[2] = 0.55F;

    char name[2 * MAX_NAME + 2];
    snprintf(name, sizeof name, "%s %s", team->name.text, plan->ship.text);
    weft_entity ship = WEFT_VARIANT(world, weft_find_prefab(world, plan->ship.text), name, WEFT_FROM(Side, &side),
                                    WEFT_FROM(Tint, &paint), WEFT_FROM(Sprite, &engine));
    Fleet fleet = {.ship = ship, .size = plan->size, .squadron = plan->squadron};
    vec_store(fleet.base, vec_load(team->base));
    return ship.id && WEFT_SHARE(world, ship, Side) == WEFT_OK && WEFT_SHARE(world, ship, Tint) == WEFT_OK &&
           WEFT_SHARE(world, ship, Sprite) == WEFT_OK &&
           WEFT_SPAWN(world, WEFT_FROM(Fleet, &fleet), (weft_name, weft_string_borrow(name))).id;
}

static weft_entity make_effect(weft_world *world, const char *name, Sprite sprite, float seconds) {
    weft_entity prefab = WEFT_PREFAB(world, name, Transform, WorldTransform, WEFT_FROM(Sprite, &sprite), Tint, Velocity,
                                     Swell, (Life, seconds, 0));
    return prefab.id && WEFT_SHARE(world, prefab, Sprite) == WEFT_OK ? prefab : WEFT_NULL_ENTITY;
}

static bool make_scenery(weft_world *world, const Scenery *scenery) {
    Sprite ring = light_of(scenery->shock_wave, 7, (Vec3){1, 0.6F, 0.3F});
    ring.billboard = false;
    Effects effects;
    effects.flash = make_effect(world, "flash", light_of(scenery->glow, 4, (Vec3){1, 0.9F, 0.7F}), 0.2F);
    effects.fireball = make_effect(world, "fireball", light_of(scenery->fireball, 4.5F, (Vec3){1, 1, 1}), 0.9F);
    effects.shock_wave = make_effect(world, "shock wave", ring, 0.6F);
    effects.ember = make_effect(world, "ember", light_of(scenery->glow, 0.8F, (Vec3){1, 0.7F, 0.3F}), 1.1F);
    return effects.flash.id && effects.fireball.id && effects.shock_wave.id && effects.ember.id &&
           WEFT_SINGLETON_SET_FROM(world, Effects, &effects) == WEFT_OK &&
           WEFT_SPAWN(world, (Sky, .texture = scenery->sky), WEFT_FROM(Light, &scenery->sun),
                      (weft_name, WEFT_STRING("scenery")))
               .id;
}

static bool make_battle(weft_world *world, const Battle *config) {
    bool made = WEFT_SINGLETON_SET_FROM(world, Arena, &config->arena) == WEFT_OK &&
                WEFT_SINGLETON_SET_FROM(world, Boids, &config->boids) == WEFT_OK;
    for (uint32_t i = 0; made && i < config->weapons.count; i++) {
        made = make_weapon(world, &config->weapons.items[i]);
    }
    for (uint32_t i = 0; made && i < config->ships.count; i++) {
        made = make_ship(world, &config->ships.items[i]);
    }
    for (uint32_t i = 0; i < config->teams.count; i++) {
        for (uint32_t k = 0; made && k < config->teams.items[i].fleets.count; k++) {
            made = make_fleet(world, config, i, &config->teams.items[i].fleets.items[k]);
        }
    }
    return made && make_scenery(world, &config->scenery);
}

// The fleets keep their proportions, and the arena its height and its density.
static void scale_to(Battle *config, uint32_t ships) {
    const uint64_t planned = config_count_ships(config);
    uint64_t counted = 0;
    for (uint32_t i = 0; i < config->teams.count; i++) {
        for (uint32_t k = 0; k < config->teams.items[i].fleets.count; k++) {
            // Rounding the running total, and not each fleet, makes the sizes add up.
            uint32_t *size = &config->teams.items[i].fleets.items[k].size;
            uint64_t before = counted * ships / planned;
            counted += *size;
            *size = (uint32_t)(counted * ships / planned - before);
        }
    }
    float factor = sqrtf((float)ships / (float)planned);
    config->arena.radius = clamp(config->arena.radius * factor, 10, 50000);
    config->arena.spawn_range = clamp(config->arena.spawn_range * factor, 0, 50000);
}

bool battle_start(weft_world *world, const battle_desc *desc, battle_result *result) {
    *result = (battle_result){0};
    Battle *config = weft_module_import(world, &battle_module, NULL).id ? config_read(world, desc, result) : NULL;
    if (config && desc->ships) {
        scale_to(config, desc->ships);
    }
    if (config && desc->seed) {
        config->arena.seed = *desc->seed;
    }
    bool started = config && make_battle(world, config) &&
                   (desc->no_launch || weft_run_system(world, weft_system_find(world, "reinforce"), 0) == WEFT_OK);
    if (started) {
        result->ships = (uint32_t)config_count_ships(config);
    } else if (!result->error[0]) {
        snprintf(result->error, sizeof result->error, "%s", weft_last_error_message(world));
    }
    if (config) {
        weft_value_destroy(world, WEFT_COMPONENT(Battle), config);
    }
    return started;
}
