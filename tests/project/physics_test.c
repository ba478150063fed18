#include "fixture.h"
#include "physics/physics.h"

#include <math.h>

#define STEP (1.0F / 60)
#define ASSERT_NEAR(actual, expected, within) assert_near(actual, expected, within, #actual, __LINE__)

static void assert_near(float actual, float expected, float within, const char *text, int line) {
    cr_assert(fabsf(actual - expected) <= within, "line %d: %s is %g, not %g", line, text, actual, expected);
}

static weft_entity add_floor(weft_world *world) {
    ASSERT_MADE(weft_module_import(world, &physics_module, NULL));
    return WEFT_SPAWN(world, PlaneCollider, (weft_name, WEFT_STRING("floor")));
}

static weft_entity add_shape(weft_world *world, weft_component shape, float x, float y) {
    const Transform place = transform_at(x, y, 0);
    const weft_entity made = WEFT_SPAWN(world, WEFT_FROM(Transform, &place), RigidBody);
    ASSERT_OK(weft_add(world, made, shape));
    return made;
}

static weft_entity add_box(weft_world *world, float x, float y) {
    return add_shape(world, WEFT_COMPONENT(BoxCollider), x, y);
}

static void run(weft_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        ASSERT_OK(weft_progress(world, STEP));
    }
}

static const float *place_of(weft_entity entity) {
    return WEFT_GET(fixture.world, entity, WorldTransform)->matrix + 12;
}

static RigidBody *body_of(weft_entity entity) {
    return WEFT_MODIFY(fixture.world, entity, RigidBody);
}

WORLD_TEST(physics, a_body_falls_as_gravity_says_whatever_its_mass) {
    add_floor(world);
    const weft_entity light = add_box(world, 0, 50), heavy = add_box(world, 5, 50);
    *body_of(light) = (RigidBody){.mass = 1};
    *body_of(heavy) = (RigidBody){.mass = 900};
    run(world, 60);
    ASSERT_NEAR(body_of(light)->velocity[1], -9.81F, 0.001F);
    ASSERT_NEAR(place_of(heavy)[1], 50 - 9.81F / 2, 0.1F);
    ASSERT_OK(WEFT_SINGLETON_SET(world, Physics, {0, 9.81F, 0}, 10));
    run(world, 60);
    ASSERT_NEAR(body_of(heavy)->velocity[1], 0, 0.001F);
}

WORLD_TEST(physics, scaled_shapes_rest_on_planes_and_on_colliders_with_no_body) {
    add_floor(world);
    const Transform table = {{10, 1, 0}, {0, 0, 0, 1}, {4, 2, 4}};
    WEFT_SPAWN(world, WEFT_FROM(Transform, &table), BoxCollider);
    const weft_entity box = add_box(world, 0, 3), ball = add_shape(world, WEFT_COMPONENT(SphereCollider), 10, 5);
    WEFT_MODIFY(world, box, Transform)->scale[1] = 0.5F;
    WEFT_MODIFY(world, ball, Transform)->scale[0] = 2;
    run(world, 120);
    ASSERT_NEAR(place_of(box)[1], 0.25F, 0.01F);
    ASSERT_NEAR(place_of(ball)[1], 3, 0.01F);
}

WORLD_TEST(physics, a_straight_stack_stands) {
    add_floor(world);
    weft_entity top = {0};
    for (int i = 0; i < 6; i++) {
        top = add_box(world, 0, 0.5F + (float)i);
    }
    run(world, 600);
    ASSERT_NEAR(place_of(top)[1], 5.5F, 0.03F);
    ASSERT_NEAR(hypotf(place_of(top)[0], place_of(top)[2]), 0, 0.05F);
}

WORLD_TEST(physics, friction_stops_a_box_after_the_distance_that_coulomb_gives) {
    add_floor(world);
    const weft_entity rough = add_box(world, 0, 0.499F), smooth = add_box(world, 20, 0.499F);
    *body_of(rough) = (RigidBody){.mass = 3, .friction = 0.4F, .velocity = {4}};
    *body_of(smooth) = (RigidBody){.mass = 3, .velocity = {4}};
    run(world, 120);
    ASSERT_NEAR(place_of(rough)[0], 4 * 4 / (2 * 0.4F * 9.81F), 0.1F);
    ASSERT_NEAR(place_of(smooth)[0], 28, 0.01F);
}

WORLD_TEST(physics, a_collision_shares_out_speed_by_mass_and_bounce) {
    add_floor(world);
    ASSERT_OK(WEFT_SINGLETON_SET(world, Physics, {0, 0, 0}, 20));
    const weft_entity heavy = add_shape(world, WEFT_COMPONENT(SphereCollider), 0, 5);
    const weft_entity light = add_shape(world, WEFT_COMPONENT(SphereCollider), 2, 5);
    *body_of(heavy) = (RigidBody){.mass = 3, .bounce = 1, .velocity = {2}};
    *body_of(light) = (RigidBody){.mass = 1};
    run(world, 60);
    ASSERT_NEAR(body_of(heavy)->velocity[0], 1, 0.02F);
    ASSERT_NEAR(body_of(light)->velocity[0], 3, 0.02F);
}

WORLD_TEST(physics, a_kinematic_body_lifts_what_is_on_it) {
    add_floor(world);
    const weft_entity lift = add_box(world, 0, 2), load = add_box(world, 0, 3);
    *body_of(lift) = (RigidBody){.kinematic = true, .friction = 1, .velocity = {0, 1}};
    run(world, 60);
    ASSERT_NEAR(place_of(lift)[1], 3, 0.001F);
    ASSERT_NEAR(place_of(load)[1], 4, 0.02F);
}

WORLD_TEST(physics, a_body_under_a_turned_parent_stands_on_the_colliders_of_its_children) {
    add_floor(world);
    const weft_entity group = WEFT_SPAWN(world, (Transform, {7, 4, 0}, {0, 1, 0, 1}, {2, 2, 2}));
    const weft_entity table = WEFT_SPAWN(world, RigidBody, (weft_parent, group));
    for (int side = -1; side <= 1; side += 2) {
        const Transform leg = transform_at((float)side, -1, 0);
        WEFT_SPAWN(world, WEFT_FROM(Transform, &leg), BoxCollider, (weft_parent, table));
    }
    run(world, 120);
    ASSERT_NEAR(place_of(table)[0], 7, 0.01F);
    ASSERT_NEAR(place_of(table)[1], 3, 0.01F);
    ASSERT_NEAR(WEFT_GET(world, table, Transform)->position[1], -0.5F, 0.01F);
    ASSERT_NEAR(WEFT_GET(world, table, Transform)->rotation[3], 1, 0.001F);
}

WORLD_TEST(physics, an_instance_falls_and_the_prefab_that_it_shares_with_does_not) {
    add_floor(world);
    const weft_entity prefab =
        WEFT_PREFAB(world, "box", (Transform, {0, 3, 0}, {0, 0, 0, 1}, {1, 1, 1}), RigidBody, BoxCollider);
    ASSERT_OK(WEFT_SHARE(world, prefab, RigidBody));
    const weft_entity box = WEFT_INSTANTIATE(world, prefab);
    run(world, 90);
    ASSERT_NEAR(place_of(box)[1], 0.5F, 0.01F);
    ASSERT_EXACTLY(WEFT_GET(world, prefab, Transform)->position[1], 3);
}

static void tell_began(weft_world *world, const ContactBegan *contact) {
    tell("%s met at %.0f,%.0f along %.0f at %.0f", weft_get_name(world, contact->a), contact->point[0] + 0.1,
         contact->point[1] + 0.2, contact->normal[1], contact->speed);
}
WEFT_WORLD_SYSTEM(tell_began, WEFT_EVENT(ContactBegan));

static void tell_ended(weft_world *world, const ContactEnded *contact) {
    tell("%s left by the %s", weft_get_name(world, contact->a), weft_alive(world, contact->b) ? "living" : "dead");
}
WEFT_WORLD_SYSTEM(tell_ended, WEFT_EVENT(ContactEnded));

WORLD_TEST(physics, a_contact_begins_once_and_ends_once) {
    add_floor(world);
    ADD_SYSTEM(tell_began);
    ADD_SYSTEM(tell_ended);
    const weft_entity box = add_box(world, 3, 0.499F);
    body_of(box)->velocity[1] = -2;
    ASSERT_FRAME(STEP, "floor met at 3,0 along -1 at 2");
    run(world, 100);
    ASSERT_STORY("");
    weft_snapshot *resting = weft_snapshot_create(world);
    WEFT_MODIFY(world, box, Transform)->position[1] = 9;
    ASSERT_FRAME(STEP, "floor left by the living");
    ASSERT_OK(weft_snapshot_restore(resting));
    ASSERT_FRAME(STEP, "");
    ASSERT_OK(weft_destroy(world, box));
    ASSERT_FRAME(STEP, "floor left by the dead");
}

// It leans, so it comes down in a way that would show up any difference.
static weft_entity add_leaning_stack(weft_world *world) {
    add_floor(world);
    weft_entity top = {0};
    for (int i = 0; i < 8; i++) {
        top = add_box(world, 0.3F * (float)i, 0.6F + 1.1F * (float)i);
        WEFT_MODIFY(world, top, Transform)->rotation[1] = 0.1F * (float)i;
    }
    return top;
}

static uint64_t fall(weft_world *world) {
    run(world, 150);
    return weft_world_hash(world);
}

WORLD_TEST(physics, a_stack_falls_the_same_way_after_a_restore_whatever_was_done_meanwhile) {
    const weft_entity top = add_leaning_stack(world);
    weft_snapshot *start = weft_snapshot_create(world);
    const uint64_t first = fall(world);
    ASSERT_TRUE(place_of(top)[1] < 2);

    uint64_t edited[2];
    for (int play = 0; play < 2; play++) {
        ASSERT_OK(weft_snapshot_restore(start));
        run(world, 20);
        body_of(top)->mass = 40;
        add_box(world, 1, 12);
        ASSERT_OK(WEFT_REMOVE(world, top, BoxCollider));
        run(world, 130);
        edited[play] = weft_world_hash(world);
    }
    ASSERT_EQUAL(edited[1], edited[0]);
    ASSERT_TRUE(edited[0] != first);
    ASSERT_OK(weft_snapshot_restore(start));
    ASSERT_EQUAL(fall(world), first);
}

WORLD_TEST(physics, a_fall_that_is_saved_half_way_goes_on_the_same_in_another_world) {
    add_leaning_stack(world);
    run(world, 40);
    weft_buffer file = {0};
    ASSERT_OK(weft_save(world, &(weft_save_desc){.to.buffer = &file}));
    weft_world *other = weft_world_create(NULL);
    ASSERT_MADE(weft_module_import(other, &physics_module, NULL));
    ASSERT_OK(weft_load(other, &(weft_load_desc){.from = {.bytes = file.data, .size = file.size}}, NULL));
    ASSERT_EQUAL(fall(other), fall(world));
    weft_world_destroy(other);
    weft_buffer_free(&file);
}

WORLD_TEST(physics, useless_numbers_cost_one_warning_and_stop_nothing_else) {
    add_floor(world);
    const weft_entity sound = add_box(world, 0, 1), weightless = add_box(world, 3, 5), lost = add_box(world, NAN, 1);
    const weft_entity flat = add_box(world, 6, 1), unturned = add_box(world, 9, 1), wild = add_box(world, 12, 1);
    body_of(weightless)->mass = 0;
    body_of(wild)->spin[0] = INFINITY;
    WEFT_MODIFY(world, flat, Transform)->scale[1] = 0;
    WEFT_MODIFY(world, unturned, Transform)->rotation[3] = 0;
    ASSERT_OK(WEFT_SET(world, lost, SphereCollider, -1));
    WEFT_SPAWN(world, (PlaneCollider, {0, 0, 0}));
    run(world, 90);
    ASSERT_EQUAL(fixture.warnings, 4);
    ASSERT_EXACTLY(place_of(weightless)[1], 5);
    ASSERT_NEAR(place_of(sound)[1], 0.5F, 0.01F);
    ASSERT_NEAR(place_of(unturned)[1], 0.5F, 0.01F);
    ASSERT_NEAR(place_of(flat)[1], 0, 0.01F);
}
