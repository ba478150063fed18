// Transforms, places in batches, picking and the orbit camera.
#include "stage.h"

#include "render/renderer_state.h"

#include <math.h>

static const float *position_of(weft_entity entity) {
    return WEFT_GET(stage.world, entity, WorldTransform)->matrix + 12;
}

Test(transform, follows_the_hierarchy_in_the_same_frame_and_in_a_pause) {
    weft_world *world = stage_open("none");
    weft_entity gun = WEFT_SPAWN(world, (Transform, {0, 0, -1}, {0, 0, 0, 1}, {1, 1, 1}));
    weft_entity turret = WEFT_SPAWN(world, (Transform, {0, 1, 0}, {0, 1, 0, 1}, {1, 1, 1}));
    weft_entity ship = WEFT_SPAWN(world, (Transform, {10, 0, 0}, {0, 0, 0, 1}, {2, 2, 2}));
    weft_set_parent(world, gun, turret);
    weft_set_parent(world, turret, ship);
    draw_frame();
    ASSERT_NEAR(position_of(gun)[0], 8);
    ASSERT_NEAR(position_of(gun)[1], 2);
    ASSERT_NEAR(position_of(gun)[2], 0);

    weft_clock_pause(world, true);
    weft_set_parent(world, turret, WEFT_NULL_ENTITY);
    draw_frame();
    ASSERT_NEAR(position_of(gun)[0], -1);

    WEFT_REMOVE(world, turret, Transform);
    draw_frame();
    ASSERT_TRUE(!WEFT_HAS(world, turret, WorldTransform));
    ASSERT_NEAR(position_of(gun)[2], -1);
    stage_close();
}

Test(transform, faces_any_direction_upright_and_comes_back_from_its_matrix) {
    for (int i = 0; i < 27; i++) {
        const int steps[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const float direction[] = {2.0F * steps[0], 3.0F * steps[1], 6.0F * steps[2]};
        float length = hypotf(hypotf(direction[0], direction[1]), direction[2]);
        Transform transform = {{1, 2, 3}, {0, 0, 0, 1}, {2, i % 2 ? -3 : 3, 1}};
        float matrix[16];
        float again[16];
        transform_face(&transform, direction);
        transform_to_matrix(&transform, matrix);
        for (int k = 0; k < 3; k++) {
            ASSERT_NEAR(-matrix[8 + k], length > 0 ? direction[k] / length : -(k == 2));
        }
        ASSERT_NEAR(matrix[1], 0);
        transform = transform_from_matrix(matrix);
        transform_to_matrix(&transform, again);
        for (int k = 0; k < 16; k++) {
            ASSERT_NEAR(again[k], matrix[k]);
        }
    }
}

static weft_entity owner_of(size_t place) {
    return stage.drawing->batches.all.items[0]->places.items[place].owner;
}

Test(batches, free_the_place_of_the_dead_for_reuse_and_renumber_nobody) {
    weft_world *world = stage_open("sdl");
    weft_entity ships[3];
    for (int i = 0; i < 3; i++) {
        ships[i] = spawn_mesh("builtin:cube", "", 4 * i - 4, 0, 2);
    }
    draw_frame();
    weft_destroy(world, ships[1]);
    draw_frame();
    ASSERT_COLOR(0, 0, 0, 0, 0);
    ASSERT_EQUAL(render_get_info(stage.device).instances, 2);
    ASSERT_TRUE(owner_of(0).id == ships[0].id && !owner_of(1).id && owner_of(2).id == ships[2].id);

    weft_entity next = spawn_mesh("builtin:cube", "", 0, 4, 2);
    draw_frame();
    ASSERT_TRUE(owner_of(0).id == ships[0].id && owner_of(1).id == next.id && owner_of(2).id == ships[2].id);
    ASSERT_EQUAL(stage.drawing->batches.all.items[0]->places.count, 3);

    WEFT_SET(world, ships[0], Mesh, WEFT_STRING("builtin:sphere"));
    weft_enable(world, next, false);
    weft_compact(world);
    draw_frame();
    ASSERT_TRUE(!owner_of(0).id && !owner_of(1).id && owner_of(2).id == ships[2].id);
    ASSERT_EQUAL(render_get_info(stage.device).draw_calls, 2);
    ASSERT_EQUAL(render_get_info(stage.device).instances, 2);
    stage_close();
}

Test(batches, stay_short_while_instances_of_a_prefab_come_and_go) {
    weft_world *world = stage_open("term");
    Sprite glow = sprite_of("", 0.1F, 0.1F);
    weft_entity bolt =
        WEFT_PREFAB(world, "Bolt", Transform, (Mesh, WEFT_STRING("builtin:cube")), WEFT_FROM(Sprite, &glow));
    ASSERT_EQUAL(WEFT_SHARE(world, bolt, Mesh), WEFT_OK);
    weft_entity bolts[300] = {{0}};
    for (size_t frame = 0; frame < 30; frame++) {
        for (size_t i = frame % 3; i < 300; i += 3) {
            ASSERT_TRUE(!bolts[i].id || weft_destroy(world, bolts[i]) == WEFT_OK);
            bolts[i] = WEFT_INSTANTIATE(world, bolt);
        }
        ASSERT_EQUAL(weft_progress(world, 0), WEFT_OK);
        ASSERT_EQUAL(render_get_info(stage.device).instances, frame < 2 ? 200 * (frame + 1) : 600);
        ASSERT_TRUE(stage.drawing->batches.all.items[0]->places.count <= 400);
    }
    stage_close();
}

Test(renderer, can_be_removed_and_imported_again) {
    weft_world *world = stage_open("gl");
    WEFT_SET(world, spawn_sprite("", 0, 0, 4), Tint, {1, 0, 0}, 0);
    draw_frame();
    ASSERT_TRUE(!renderer_import(world, stage.device, NULL));
    ASSERT_EQUAL(weft_module_remove(world, weft_module_find(world, RENDERER_MODULE)), WEFT_OK);
    ASSERT_TRUE(renderer_import(world, stage.device, NULL) != NULL);
    WEFT_SET(world, spawn_sprite("", 5, 0, 4), Tint, {0, 1, 0}, 0);
    draw_frame();
    ASSERT_COLOR(0, 0, 255, 0, 0);
    ASSERT_COLOR(5, 0, 0, 255, 0);
    stage_close();
}

static weft_entity pick_at(float x, float y, float *distance) {
    return renderer_pick(stage.drawing, renderer_ray(stage.drawing, 160 + x * STAGE_UNIT, 160 - y * STAGE_UNIT),
                         distance);
}

Test(picking, finds_the_nearest_triangle_or_the_top_sprite) {
    weft_world *world = stage_open("sdl");
    weft_entity wall = spawn_sprite("", 0, 0, 16);
    weft_entity poster = spawn_sprite("", 6, 6, 2);
    weft_entity ball = spawn_mesh("builtin:sphere", "", 0, 0, 8);
    WEFT_MODIFY(world, poster, Sprite)->layer = 1;
    draw_frame();
    float distance;
    ASSERT_EQUAL(pick_at(0, 0, &distance).id, ball.id);
    ASSERT_NEAR(distance, 45);
    ASSERT_EQUAL(pick_at(3.5F, 3.5F, NULL).id, wall.id); // Inside the ball's box.
    ASSERT_EQUAL(pick_at(6, 6, NULL).id, poster.id);
    ASSERT_EQUAL(pick_at(9, 0, NULL).id, 0);
    weft_destroy(world, ball);
    ASSERT_EQUAL(pick_at(0, 0, NULL).id, wall.id);
    stage_close();
}

Test(picking, agrees_with_the_picture_from_an_orbit) {
    weft_world *world = stage_open("gl");
    weft_entity root = spawn_mesh("builtin:cube", "", 1, 0, 0.002F);
    weft_entity child = spawn_mesh("builtin:cylinder", "", 2, 1, 1);
    WEFT_SET(world, root, Tint, {1, 0, 0}, 0);
    WEFT_SET(world, child, Tint, {0, 1, 0}, 0);
    weft_set_parent(world, child, root);
    render_box bounds;
    ASSERT_EQUAL(transform_update(world), WEFT_OK);
    ASSERT_TRUE(!renderer_bounds(stage.drawing, weft_create(world), &bounds));
    ASSERT_TRUE(renderer_bounds(stage.drawing, root, &bounds));
    ASSERT_NEAR(1000 * (bounds.min[0] - 1), -1);
    ASSERT_NEAR(1000 * (bounds.max[0] - 1), 5);
    ASSERT_NEAR(1000 * bounds.max[1], 3);

    orbit camera = orbit_around(bounds);
    orbit_steer(&camera, &(render_event){RENDER_EVENT_DRAG, .dx = 40, .dy = 20}, (render_size){320, 320});
    orbit_apply(&camera, stage.drawing);
    draw_frame();
    ASSERT_TRUE(count_pixels(0) > 2000 && count_pixels(1) > 2000);
    int wrong = 0;
    for (int y = 0; y < STAGE_SIDE; y += 4) {
        for (int x = 0; x < STAGE_SIDE; x += 4) {
            weft_entity picked = renderer_pick(stage.drawing, renderer_ray(stage.drawing, x + 0.5F, y + 0.5F), NULL);
            wrong += picked.id != (stage.pixels[y][x].r > 60 ? root.id : stage.pixels[y][x].g > 60 ? child.id : 0);
        }
    }
    ASSERT_BETWEEN(wrong, 0, 20); // On the outlines.
    stage_close();
}

Test(orbit, from_above_keeps_the_ground_under_the_mouse_and_zooms) {
    stage_open("sdl");
    orbit camera = orbit_around((render_box){{-5, -5, -5}, {5, 5, 5}});
    camera.from_above = true;
    orbit_apply(&camera, stage.drawing);
    spawn_mesh("builtin:sphere", "", 0, 0, 4);
    draw_frame();
    render_ray before = renderer_ray(stage.drawing, 100, 100);
    ASSERT_NEAR(before.direction[1], -1);

    orbit_steer(&camera, &(render_event){RENDER_EVENT_DRAG, .dx = 30, .dy = -50}, (render_size){320, 320});
    orbit_apply(&camera, stage.drawing);
    draw_frame();
    ASSERT_NEAR(renderer_ray(stage.drawing, 130, 50).origin[0], before.origin[0]);
    ASSERT_NEAR(renderer_ray(stage.drawing, 130, 50).origin[2], before.origin[2]);
    ASSERT_TRUE(stage.pixels[110][190].r > 200);

    float distance = camera.distance;
    orbit_steer(&camera, &(render_event){RENDER_EVENT_WHEEL, .dy = 1}, (render_size){320, 320});
    ASSERT_TRUE(camera.distance < distance);
    orbit_steer(&camera, &(render_event){RENDER_EVENT_KEY, .key = '-'}, (render_size){320, 320});
    ASSERT_NEAR(camera.distance, distance);
    stage_close();
}
