// The rules of the game, mostly on a few ships that are placed by hand.
#include "arena.h"
#include "battle/game/grid.h"

static void edit(weft_world *world, weft_entity entity, const char *path, double value) {
    cr_assert_eq(WEFT_PATH_WRITE(world, entity, path, &value), WEFT_OK, "%s", weft_last_error_message(world));
}

// The prefabs and settings, with no ships or fleets.
static weft_world *open_empty(void) {
    weft_world *world = open_battle(4000);
    EACH_WITH (world, Fleet, fleet) {
        weft_destroy(world, fleet);
    }
    EACH_WITH (world, Ship, ship) {
        weft_destroy(world, ship);
    }
    return world;
}

static weft_entity place(weft_world *world, const char *prefab, Vec3 at, Vec3 velocity) {
    Transform transform = transform_at(at.x, at.y, at.z);
    weft_entity ship = WEFT_INSTANTIATE(world, weft_find_prefab(world, prefab), WEFT_FROM(Transform, &transform),
                                        (Velocity, velocity));
    CHECK(ship.id);
    return ship;
}

// It hardly moves, and does not shoot.
static weft_entity place_hulk(weft_world *world, const char *prefab, Vec3 at) {
    weft_entity ship = place(world, prefab, at, (Vec3){1, 0, 0});
    edit(world, ship, "Ship.speed", 0.1);
    WEFT_REMOVE(world, ship, Gun);
    return ship;
}

static weft_entity wait_for(weft_world *world, weft_component component) {
    size_t count = 0;
    for (int frame = 0; frame < 600 && !count_with(world, component); frame++) {
        advance(world, 1);
    }
    const weft_entity *found = list_with(world, component, &count);
    CHECK(count > 0);
    return found[0];
}

static float distance(Vec3 a, Vec3 b) {
    return vec_length(vec_sub(a, b));
}

static float damage_of(const weft_world *world, weft_entity ship) {
    return WEFT_GET(world, ship, Damage)->taken;
}

Test(rules, a_bolt_travels_past_a_friend_and_damages_an_enemy) {
    weft_world *world = open_empty();
    place(world, "blue dart", (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    weft_entity ally = place_hulk(world, "blue dart", (Vec3){20, 0, 0});
    weft_entity enemy = place_hulk(world, "red talon", (Vec3){40, 0, 0});
    weft_entity bolt = wait_for(world, WEFT_COMPONENT(Bolt));
    const float speed = WEFT_GET(world, bolt, Weapon)->speed, start = position_of(world, bolt).x;
    advance(world, 6);
    CHECK_BETWEEN(position_of(world, bolt).x - start, speed / 10 - 0.01, speed / 10 + 0.01);
    CHECK(damage_of(world, enemy) == 0);
    advance(world, 20);
    CHECK(!weft_alive(world, bolt) && damage_of(world, enemy) == 1 && damage_of(world, ally) == 0);
    weft_world_destroy(world);
}

Test(rules, a_bolt_that_misses_expires) {
    weft_world *world = open_empty();
    place(world, "blue dart", (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    weft_entity enemy = place_hulk(world, "red talon", (Vec3){40, 0, 0});
    weft_entity bolt = wait_for(world, WEFT_COMPONENT(Bolt));
    weft_destroy(world, enemy);
    advance(world, (int)(WEFT_GET(world, bolt, Weapon)->lifetime / STEP) - 3);
    CHECK(weft_alive(world, bolt));
    advance(world, 4);
    CHECK(COUNT(world, Bolt) == 0);
    weft_world_destroy(world);
}

Test(rules, a_beam_is_one_mesh_stretched_between_two_moving_ships) {
    weft_world *world = open_empty();
    weft_entity source = place(world, "blue lance", (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    weft_entity target = place(world, "red fang", (Vec3){30, 4, 5}, (Vec3){1, 0, 0});
    WEFT_REMOVE(world, target, Gun);
    weft_entity beam = wait_for(world, WEFT_COMPONENT(Beam));
    advance(world, 10);
    float matrix[16];
    transform_to_matrix(WEFT_GET(world, beam, Transform), matrix);
    Vec3 middle = vec_load(matrix + 12), length = vec_load(matrix + 8);
    CHECK_BETWEEN(distance(vec_step(middle, length, 0.5F), position_of(world, source)), 0, 0.01);
    CHECK_BETWEEN(distance(vec_step(middle, length, -0.5F), position_of(world, target)), 0, 0.01);
    CHECK(COUNT(world, Beam) == 1 && damage_of(world, target) == WEFT_GET(world, beam, Weapon)->damage);
    weft_world_destroy(world);
}

Test(rules, a_gun_fires_once_a_cooldown_and_follows_an_edit_of_its_prefab) {
    weft_world *world = open_empty();
    weft_entity laser = weft_find_prefab(world, "laser");
    edit(world, weft_find_prefab(world, "lance"), "Ship.speed", 0.1);
    edit(world, weft_find_prefab(world, "fang"), "Ship.hull", 1000);
    edit(world, laser, "Weapon.damage", 1);
    place(world, "blue lance", (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    weft_entity target = place_hulk(world, "red fang", (Vec3){20, 0, 0});
    edit(world, laser, "Weapon.cooldown", 1);
    advance(world, 600);
    CHECK_BETWEEN(damage_of(world, target), 9, 12);
    edit(world, laser, "Weapon.cooldown", 0.25);
    advance(world, 600);
    CHECK_BETWEEN(damage_of(world, target), 42, 54);
    weft_world_destroy(world);
}

Test(rules, a_ship_explodes_when_its_hull_is_spent_and_leaves_nothing) {
    weft_world *world = open_empty();
    const size_t entities = weft_entity_count(world);
    weft_entity ship = place_hulk(world, "red talon", (Vec3){5, 6, 7});
    WEFT_EMIT(world, Hit, ship, WEFT_GET(world, ship, Ship)->hull - 1);
    advance(world, 30);
    CHECK(weft_alive(world, ship) && COUNT(world, Swell) == 0);
    WEFT_EMIT(world, Hit, ship, 1);
    advance(world, 1);
    weft_entity fireball;
    CHECK(!weft_alive(world, ship));
    CHECK(weft_list_instances(world, WEFT_SINGLETON_GET(world, Effects)->fireball, &fireball, 1) == 1);
    CHECK_BETWEEN(distance(position_of(world, fireball), (Vec3){5, 6, 7}), 0, 0.2);
    advance(world, 90);
    CHECK(weft_entity_count(world) == entities);
    weft_world_destroy(world);
}

// Two friends fly for a third of a second under these weights. Gives their distance, and how alike their headings are.
static void fly_pair(Boids boids, float gap, Vec3 second_heading, float *apart, float *alike) {
    weft_world *world = open_empty();
    WEFT_SINGLETON_SET_FROM(world, Boids, &boids);
    weft_entity a = place(world, "blue dart", (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    weft_entity b = place(world, "blue dart", (Vec3){0, 0, gap}, second_heading);
    advance(world, 20);
    *apart = distance(position_of(world, a), position_of(world, b));
    *alike = vec_dot(vec_unit(WEFT_GET(world, a, Velocity)->value), vec_unit(WEFT_GET(world, b, Velocity)->value));
    weft_world_destroy(world);
}

Test(rules, each_weight_of_the_boids_does_its_part) {
    const Vec3 ahead = {1, 0, 0}, askew = {0.8F, 0.6F, 0};
    float apart, alike;
    fly_pair((Boids){.sight = 20}, 1, ahead, &apart, &alike);
    CHECK_BETWEEN(apart, 0.99, 1.01);
    fly_pair((Boids){.sight = 20, .separation = 1}, 1, ahead, &apart, &alike);
    CHECK_BETWEEN(apart, 3, 6);
    fly_pair((Boids){.sight = 20, .cohesion = 1}, 10, ahead, &apart, &alike);
    CHECK_BETWEEN(apart, 5, 8);
    fly_pair((Boids){.sight = 5, .cohesion = 1}, 10, ahead, &apart, &alike);
    CHECK_BETWEEN(apart, 9.99, 10.01);
    fly_pair((Boids){.sight = 20, .alignment = 1}, 5, askew, &apart, &alike);
    CHECK_BETWEEN(alike, 0.9, 1);
}

Test(rules, a_search_of_the_grid_finds_what_a_look_at_every_ship_does) {
    weft_world *world = open_battle(1000);
    weft_run_phase(world, WEFT_PRE_UPDATE, 0);
    size_t count, total = 0;
    const weft_entity *ships = list_with(world, WEFT_COMPONENT(Ship), &count);
    dice luck = {1};
    for (size_t i = 0; i < count; i += 2) {
        const Vec3 centre = vec_step(position_of(world, ships[i]), roll_point(&luck), 20);
        const float radius = roll(&luck, 1, 40);
        const uint32_t teams = 1 + roll_bits(&luck) % 3;
        nearby near;
        grid_search(WEFT_SINGLETON_GET(world, Grid), teams, centre, radius, &near);
        uint32_t expected = 0, found = 0;
        for (size_t k = 0; k < count; k++) {
            if (distance(position_of(world, ships[k]), centre) < radius &&
                teams >> WEFT_GET(world, ships[k], Side)->team & 1) {
                bool listed = false;
                for (uint32_t n = 0; n < near.count; n++) {
                    listed |= near.contacts[n]->ship.id == ships[k].id;
                }
                expected++;
                found += listed;
            }
        }
        CHECK_BETWEEN(found, near.count, near.count);
        CHECK(found == (expected < MAX_NEARBY ? expected : MAX_NEARBY));
        total += found;
    }
    CHECK(total > 1000);
    weft_world_destroy(world);
}

static size_t bytes_of(const weft_world *world) {
    weft_world_stats stats;
    weft_world_get_stats(world, &stats);
    return stats.bytes;
}

Test(rules, the_fight_goes_on_inside_the_arena_in_flat_memory) {
    enum { SHIPS = 100 };
    weft_world *world = open_battle(SHIPS);
    const Arena arena = *WEFT_SINGLETON_GET(world, Arena);
    advance(world, 4000);
    const size_t bytes = bytes_of(world);
    for (int round = 0; round < 8; round++) {
        advance(world, 500);
        CHECK_BETWEEN(COUNT(world, Ship), SHIPS / 4.0, SHIPS);
        EACH_WITH (world, Ship, ship) {
            Vec3 at = position_of(world, ship);
            CHECK_BETWEEN(hypotf(at.x, at.z), 0, arena.radius + 60);
            CHECK_BETWEEN(fabsf(at.y), 0, arena.height / 2 + 60);
        }
    }
    CHECK_BETWEEN(bytes_of(world), bytes, 1.05 * bytes);
    EACH_WITH (world, Fleet, entity) {
        const Fleet *fleet = WEFT_GET(world, entity, Fleet);
        CHECK(fleet->size < 10 || fleet->launched > 2 * fleet->size);
    }
    weft_world_destroy(world);
}

Test(rules, any_number_of_ships_is_met_at_the_same_density) {
    const uint32_t sizes[] = {1, 7, 999, 4000, 8001};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        weft_world *world = open_battle(sizes[i]);
        const float radius = WEFT_SINGLETON_GET(world, Arena)->radius;
        CHECK(COUNT(world, Ship) == sizes[i]);
        CHECK_BETWEEN(radius * radius / (float)sizes[i], 32, sizes[i] > 1 ? 33 : 100);
        advance(world, 2);
        weft_world_destroy(world);
    }
}

Test(rules, a_fleet_grows_when_its_size_is_edited) {
    weft_world *world = open_battle(100);
    advance(world, 1);
    edit(world, weft_find(world, "blue lance"), "Fleet.size", 30);
    advance(world, 31);
    CHECK(weft_list_instances(world, weft_find_prefab(world, "blue lance"), NULL, 0) == 30 && COUNT(world, Arriving));
    advance(world, 31);
    EACH_WITH (world, Ship, ship) {
        const Transform *shape = WEFT_GET(world, weft_get_prefab(world, ship), Transform);
        CHECK(WEFT_HAS(world, ship, Arriving) || WEFT_GET(world, ship, Transform)->scale[2] == shape->scale[2]);
    }
    weft_world_destroy(world);
}

Test(rules, it_runs_on_whatever_an_editor_takes_away) {
    weft_world *world = open_battle(200);
    advance(world, 60);
    WEFT_REMOVE(world, weft_find_prefab(world, "blaster"), Weapon);
    WEFT_REMOVE(world, weft_find_prefab(world, "fang"), Ship);
    WEFT_SINGLETON_SET(world, Effects, .flash = WEFT_NULL_ENTITY);
    WEFT_MODIFY(world, weft_find(world, "blue dart"), Fleet)->ship = WEFT_NULL_ENTITY;
    WEFT_SINGLETON_MODIFY(world, Arena)->cell_size = 2;
    size_t count;
    const weft_entity *ships = list_with(world, WEFT_COMPONENT(Ship), &count);
    WEFT_MODIFY(world, ships[0], Transform)->position[0] = 1e30F;
    WEFT_MODIFY(world, ships[1], Transform)->position[1] = NAN;
    WEFT_REMOVE(world, ships[2], Damage);
    advance(world, 60);
    weft_system_enable(world, weft_system_find(world, "build_grid"), false);
    advance(world, 30);
    const size_t bytes = bytes_of(world);
    advance(world, 90);
    CHECK(COUNT(world, Ship) > 50 && bytes_of(world) < 1.1 * bytes);
    weft_world_destroy(world);
}
