// What every backend draws, checked in its pixels.
#include "stage.h"

#include <math.h>
#include <string.h>

#define ON_EVERY_BACKEND(name)                                                                                         \
    static void name(weft_world *world);                                                                               \
    STAGE_TEST(gl, name)                                                                                               \
    STAGE_TEST(sdl, name)                                                                                              \
    STAGE_TEST(term, name)                                                                                             \
    static void name(__attribute__((unused)) weft_world *world)

#define ON_GL(name)                                                                                                    \
    static void name(weft_world *world);                                                                               \
    STAGE_TEST(gl, name)                                                                                               \
    static void name(__attribute__((unused)) weft_world *world)

static const char looks[] = "newmtl flat\nKd 1 1 1\nillum 0\n"
                            "newmtl picture\nKd 1 1 1\nillum 0\nmap_Kd quarters.png\n"
                            "newmtl lamp\nKd 0 0 0\nKe 0 1 1\n"
                            "newmtl beam\nd 0\nKe 1 1 1\n";

ON_EVERY_BACKEND(draws_each_batch_in_one_call_with_the_tint_and_fade_of_each_instance) {
    write_text("looks.mtl", looks);
    WEFT_SET(world, spawn_mesh("builtin:cube", "looks.mtl#flat", -6, 6, 3), Tint, {1, 0, 0}, 0);
    WEFT_SET(world, spawn_mesh("builtin:cube", "looks.mtl#flat", 0, 6, 3), Tint, {0, 0, 1}, 0.5F);
    WEFT_SET(world, spawn_mesh("builtin:cube", "looks.mtl#flat", 6, 6, 3), Tint, {0, 1, 0}, 1);
    spawn_mesh("builtin:cube", "looks.mtl#flat", 60, 0, 3);
    spawn_mesh("builtin:cube", "looks.mtl#lamp", -6, 0, 3);
    spawn_mesh("builtin:sphere", "looks.mtl#flat", 0, 0, 4);
    draw_frame();
    ASSERT_COLOR(-6, 6, 255, 0, 0);
    ASSERT_COLOR(0, 6, 0, 0, 128);
    ASSERT_COLOR(6, 6, 0, 0, 0);
    ASSERT_COLOR(-6, 0, 0, 255, 255);
    ASSERT_COLOR(0, 0, 255, 255, 255);
    ASSERT_COLOR(1.8F, 1.8F, 0, 0, 0);
    ASSERT_EQUAL(render_get_info(stage.device).draw_calls, 3);
    ASSERT_EQUAL(render_get_info(stage.device).instances, 4);
}

ON_EVERY_BACKEND(puts_a_texture_on_a_mesh_the_right_way_round_from_every_side) {
    write_text("looks.mtl", looks);
    write_quarters("quarters.png");
    weft_entity cube = spawn_mesh("builtin:cube", "looks.mtl#picture", 0, 0, 8);
    static const float directions[][3] = {{0, 0, -1}, {0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (int i = 0; i < 6; i++) {
        transform_face(WEFT_MODIFY(world, cube, Transform), directions[i]);
        draw_frame();
        ASSERT_COLOR(-2, 2, 255, 0, 0);
        ASSERT_COLOR(2, 2, 0, 255, 0);
        ASSERT_COLOR(-2, -2, 0, 0, 255);
    }
    WEFT_SET(world, cube, Transform, {0}, {0, 0, 0, 1}, {-8, 8, 8});
    draw_frame();
    ASSERT_COLOR(2, 2, 255, 0, 0);
}

ON_EVERY_BACKEND(draws_sprites_from_an_atlas_turned_and_in_layers) {
    write_quarters("atlas.png");
    weft_entity top = spawn_sprite("atlas.png", -5, 5, 3);
    Sprite *sprite = WEFT_MODIFY(world, top, Sprite);
    memcpy(sprite->region, (float[]){0.55F, 0.05F, 0.95F, 0.45F}, sizeof sprite->region);
    sprite->layer = 1;
    WEFT_SET(world, spawn_sprite("", -5, 5, 7), Tint, {1, 0, 0}, 0);
    WEFT_SET(world, spawn_sprite("atlas.png", 0, 0, 6), Transform, {5, -5, 0}, {0, 0, 1, 1}, {1, 1, 1});
    draw_frame();
    ASSERT_COLOR(-5, 5, 0, 255, 0);
    ASSERT_COLOR(-2.5F, 5, 255, 0, 0);
    // A quarter turn anticlockwise.
    ASSERT_COLOR(3.5F, -3.5F, 0, 255, 0);
    ASSERT_COLOR(3.5F, -6.5F, 255, 0, 0);

    sprite->layer = -1;
    draw_frame();
    ASSERT_COLOR(-5, 5, 255, 0, 0);
}

ON_EVERY_BACKEND(adds_light_and_turns_a_billboard_to_the_camera) {
    WEFT_SPAWN(world, (Sky, .color = {0, 0, 0.5F}));
    for (int i = 0; i < 2; i++) {
        weft_entity glow = spawn_sprite("", 0, 0, 4);
        WEFT_SET(world, glow, Tint, {0.4F, 0, 0}, 0);
        transform_face(WEFT_MODIFY(world, glow, Transform), (float[]){1, 0, 0});
        Sprite *sprite = WEFT_MODIFY(world, glow, Sprite);
        sprite->blend = RENDER_ADD;
        sprite->billboard = true;
        sprite->offset[2] = 5;
    }
    draw_frame();
    ASSERT_COLOR(-6, 1, 204, 0, 128);
    ASSERT_COLOR(0, 0, 0, 0, 128);
}

ON_EVERY_BACKEND(stretches_a_beam_to_its_target) {
    write_text("looks.mtl", looks);
    weft_entity beam = spawn_mesh("builtin:cylinder", "looks.mtl#beam", 0, 0, 0.4F);
    WEFT_SET(world, beam, Tint, {0, 1, 0}, 0);
    Transform *transform = WEFT_MODIFY(world, beam, Transform);
    transform_face(transform, (float[]){12, 12, 24});
    transform->scale[2] = sqrtf(12 * 12 + 12 * 12 + 24 * 24);
    draw_frame();
    int left = STAGE_SIDE;
    int right = 0;
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        int x = i % STAGE_SIDE;
        int y = i / STAGE_SIDE;
        if (stage.pixels[y][x].g > 80) {
            ASSERT_BETWEEN(x + y, STAGE_SIDE - 20, STAGE_SIDE + 20);
            left = x < left ? x : left;
            right = x > right ? x : right;
        }
    }
    ASSERT_BETWEEN(left, 4 * STAGE_UNIT - 8, 4 * STAGE_UNIT + 8);
    ASSERT_BETWEEN(right, 16 * STAGE_UNIT - 8, 16 * STAGE_UNIT + 8);
    ASSERT_TRUE(count_pixels(1) > 200);
}

ON_EVERY_BACKEND(shows_small_ships_in_their_teams_colours) {
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        WEFT_SET(world, spawn_mesh("builtin:cube", "", i % 10 * 2 - 9, row * 2 - 9, 0.4F), Tint, {i < 30, 0, i >= 30},
                 0);
    }
    draw_frame();
    ASSERT_TRUE(count_pixels(0) > 30 * 10);
    ASSERT_BETWEEN((double)count_pixels(2) / count_pixels(0), 2.2, 2.5);
    ASSERT_EQUAL(render_get_info(stage.device).draw_calls, 1);
}

ON_EVERY_BACKEND(shows_the_middle_of_the_sky_ahead) {
    write_quarters("sky.png");
    WEFT_SPAWN(world, (Sky, .texture = WEFT_STRING("sky.png")));
    draw_frame();
    ASSERT_COLOR(-9, 9, 255, 0, 0);
    ASSERT_COLOR(9, 9, 0, 255, 0);
    ASSERT_COLOR(-9, -9, 0, 0, 255);
}

ON_EVERY_BACKEND(prints_over_the_scene_in_cells) {
    spawn_mesh("builtin:cube", "", 0, 0, 30);
    ASSERT_EQUAL(weft_progress(world, 0), WEFT_OK);
    render_print(stage.device, 2, 1, (render_color){255, 0, 0, 255}, "%s\n%d", "HH", 8);
    render_print(stage.device, -1, -1, (render_color){0, 0, 255, 255}, "Hidden\tand cut off\nbelow");
    render_read_pixels(stage.device, stage.pixels[0]);
    ASSERT_TRUE(count_pixels(0) > 40 && count_pixels(2) > 12);
    for (int y = 0; y < STAGE_SIDE; y++) {
        for (int x = 0; x < STAGE_SIDE; x++) {
            int cell = y / RENDER_CELL_HEIGHT * 100 + x / RENDER_CELL_WIDTH;
            bool is_text = cell == 102 || cell == 103 || cell == 202 || cell == 1939;
            ASSERT_EQUAL(stage.pixels[y][x].g < 120, is_text);
        }
    }
    ASSERT_EQUAL(render_get_info(stage.device).draw_calls, 1);
}

ON_EVERY_BACKEND(draws_a_missing_file_in_magenta_until_it_is_there_and_reloaded) {
    spawn_sprite("late.png", 0, 0, 8);
    draw_frame();
    draw_frame();
    ASSERT_COLOR(-2, 2, 255, 0, 255);
    cr_assert_str_eq(stage.log, "error: cannot read late.png: No such file or directory\n");
    ASSERT_CONTAINS(renderer_problem(stage.drawing), "late.png");

    write_quarters("late.png");
    renderer_reload(stage.drawing);
    draw_frame();
    ASSERT_COLOR(-2, 2, 255, 0, 0);
    ASSERT_TRUE(!renderer_problem(stage.drawing));
}

ON_EVERY_BACKEND(survives_transforms_that_make_no_sense) {
    const float sizes[] = {0, NAN, INFINITY, 1e30F, 1e-30F};
    for (int i = 0; i < 5; i++) {
        WEFT_SET(world, spawn_mesh("builtin:cube", "", 0, 0, sizes[i]), Tint, {NAN, -1, 1e30F}, 0.5F);
        spawn_mesh("builtin:cube", "", sizes[i], 9, 1);
        spawn_sprite("", 0, 0, sizes[i]);
    }
    weft_entity top = spawn_sprite("", 5, 5, 4);
    WEFT_MODIFY(world, top, Sprite)->layer = 1;
    WEFT_SET(world, top, Tint, {0, 1, 0}, 0);
    draw_frame();
    ASSERT_COLOR(5, 5, 0, 255, 0);
}

ON_GL(lights_the_side_that_faces_the_light_and_hides_what_is_behind) {
    weft_entity sun = WEFT_SPAWN(world, Transform, (Light, {0, 0, -1}, {1, 0, 0}, {0, 0, 0.2F}));
    transform_face(WEFT_MODIFY(world, sun, Transform), (float[]){-1, 0, 0});
    spawn_mesh("builtin:sphere", "", 0, 0, 10);
    WEFT_SET(world, spawn_sprite("", 0, 0, 16), Tint, {0, 1, 0}, 0);
    draw_frame();
    ASSERT_BETWEEN(pixel_at(4, 0).r, 215, 255);
    ASSERT_COLOR(-4, 0, 0, 0, 51);
    ASSERT_COLOR(7, 0, 0, 255, 0);
}

ON_GL(blends_translucent_instances_from_the_back_and_in_perspective) {
    renderer_look(stage.drawing, &(Camera){90, 0, 0.1F, 100}, &(Transform){{0, 0, 10}, {0, 0, 0, 1}, {1, 1, 1}});
    weft_entity near = spawn_sprite("", 0, 0, 2);
    WEFT_SET(world, near, Tint, {1, 0, 0}, 0.25F);
    WEFT_MODIFY(world, near, Transform)->position[2] = 5;
    WEFT_SET(world, spawn_sprite("", 0, 0, 2), Tint, {0, 1, 0}, 0);
    draw_frame();
    ASSERT_COLOR(0, 0, 191, 64, 0);
    ASSERT_COLOR(1.5F, 0, 191, 0, 0);
    ASSERT_COLOR(2.5F, 0, 0, 0, 0);
}

ON_GL(smooths_edges) {
    WEFT_SET(world, spawn_sprite("", 0, 0, 8), Transform, {0}, {0, 0, 0.2F, 1}, {1, 1, 1});
    draw_frame();
    int grey = 0;
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        grey += stage.pixels[i / STAGE_SIDE][i % STAGE_SIDE].r % 255 != 0;
    }
    ASSERT_BETWEEN(grey, 200, 800);
}

Test(backends, leave_the_same_hash_as_none_on_any_number_of_threads) {
    const char *names[] = {"none", "gl", "sdl", "term"};
    uint64_t hashes[4];
    for (uint32_t i = 0; i < 4; i++) {
        weft_world *world = stage_open(names[i]);
        ASSERT_EQUAL(weft_threads_set(world, &(weft_threads_desc){.count = i + 1}), WEFT_OK);
        ASSERT_EQUAL(weft_checking_enable(world, i == 2), WEFT_OK);
        weft_entity last = spawn_sprite("missing.png", 0, 0, 1);
        for (int frame = 0; frame < 4; frame++) {
            weft_destroy(world, last);
            weft_entity parent = spawn_mesh("builtin:cube", "", frame, 0, 1);
            weft_set_parent(world, last = spawn_sprite("missing.png", 1, 1, 1), parent);
            draw_frame();
        }
        ASSERT_EQUAL(render_get_info(stage.device).draw_calls, i ? 2 : 0);
        ASSERT_EQUAL(renderer_problem(stage.drawing) != NULL, i != 0);
        hashes[i] = weft_world_hash(world);
        ASSERT_EQUAL(hashes[i], hashes[0]);
        stage_close();
    }
}
