// What each backend draws of the battle, with no display.
#include "arena.h"
#include "render/renderer.h"

#include <stdlib.h>

enum {
    SHIPS = 600,
    SIDE = 640,
    VIEW = 400,               // The world's units from one edge to the other.
    SHIP_TYPES = 6,           // Each has a mesh of its own.
    BATCHES = SHIP_TYPES + 5, // With bolts, beams, glows, fireballs and shock waves.
};

typedef render_color picture[SIDE][SIDE];

static weft_entity find_long_beam(weft_world *world) {
    EACH_WITH (world, Beam, beam) {
        if (WEFT_GET(world, beam, Transform)->scale[2] > 60 && WEFT_GET(world, beam, Tint)->fade < 0.1F) {
            return beam;
        }
    }
    return WEFT_NULL_ENTITY;
}

static bool shows_everything(weft_world *world) {
    const weft_entity ring = WEFT_SINGLETON_GET(world, Effects)->shock_wave;
    return weft_list_instances(world, ring, NULL, 0) > 2 && COUNT(world, Bolt) && find_long_beam(world).id;
}

static size_t draw(weft_world *world, render_device *device, picture pixels) {
    advance(world, 1);
    render_read_pixels(device, pixels[0]);
    cr_assert_null(render_error(device), "%s", render_error(device));
    return render_get_info(device).draw_calls;
}

static int count_hue(picture pixels, bool blue) {
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        render_color c = pixels[i / SIDE][i % SIDE];
        count += (blue ? c.b - c.r : c.r - c.b) > 80;
    }
    return count;
}

// Whether the pictures differ within a terminal's cell of the point.
static bool differ_at(picture a, picture b, Vec3 point) {
    const int column = SIDE / 2 + (int)(point.x * SIDE / VIEW), row = SIDE / 2 + (int)(point.z * SIDE / VIEW);
    bool differ = false;
    for (int y = row - 8; y <= row + 8; y++) {
        for (int x = column - 8; x <= column + 8; x++) {
            differ |= x >= 0 && y >= 0 && x < SIDE && y < SIDE && memcmp(&a[y][x], &b[y][x], 3) != 0;
        }
    }
    return differ;
}

static void hide(weft_world *world, weft_entity entity) {
    CHECK(WEFT_ADD(world, entity, weft_disabled) == WEFT_OK);
}

static void check_backend(const char *backend) {
    static picture before, after;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    weft_world *unseen = open_battle(SHIPS), *world = open_battle(SHIPS);
    render_device *device = render_open(
        &(render_desc){.backend = backend, .output = RENDER_OFF_SCREEN, .size = {SIDE, SIDE}, .samples = 1});
    renderer *drawing = renderer_import(world, device, BATTLE_ASSETS);
    cr_assert(drawing && !render_error(device), "%s", render_error(device));
    Transform above = transform_at(0, 300, 0);
    transform_face(&above, (float[]){0, -1, 0});
    renderer_look(drawing, &(Camera){.height = VIEW, .nearest = 1, .farthest = 600}, &above);

    // Every tenth frame is drawn, and the hash keeps up with that of a world that has no renderer.
    int frames = 0;
    for (; frames < 1000 && !shows_everything(world); frames++) {
        weft_module_enable(world, weft_module_find(world, RENDERER_MODULE), frames % 10 == 0);
        CHECK(weft_progress(world, STEP) == WEFT_OK);
    }
    CHECK(shows_everything(world) && weft_world_hash(world) == advance(unseen, frames));
    weft_module_enable(world, weft_module_find(world, RENDERER_MODULE), true);
    weft_clock_pause(world, true);
    CHECK_BETWEEN(draw(world, device, before), BATCHES, BATCHES);
    cr_assert_null(renderer_problem(drawing), "%s", renderer_problem(drawing));

    // With the ships alone, each team's colour comes and goes with its ships.
    const weft_entity beam = find_long_beam(world);
    hide(world, weft_find(world, "scenery"));
    EACH_WITH (world, Life, each) {
        hide(world, each);
    }
    CHECK_BETWEEN(draw(world, device, before), SHIP_TYPES + 1, SHIP_TYPES + 1);
    const int blue = count_hue(before, true), red = count_hue(before, false);
    CHECK_BETWEEN(blue, SHIPS, SIDE * SIDE / 4.0);
    CHECK_BETWEEN(red, SHIPS, SIDE * SIDE / 4.0);
    for (uint32_t team = 0; team < 2; team++) {
        EACH_WITH (world, Ship, ship) {
            if (WEFT_GET(world, ship, Side)->team == team) {
                hide(world, ship);
            }
        }
        draw(world, device, before);
        CHECK_BETWEEN(count_hue(before, true), 0, 0);
        CHECK_BETWEEN(count_hue(before, false), team ? 0 : 0.9 * red, team ? 0 : 2 * red);
    }

    // One beam alone runs from end to end, and no further.
    const Beam ends = *WEFT_GET(world, beam, Beam);
    CHECK(WEFT_REMOVE(world, beam, weft_disabled) == WEFT_OK);
    CHECK_BETWEEN(draw(world, device, after), 1, 1);
    for (int tenth = -5; tenth <= 15; tenth++) {
        bool seen = differ_at(before, after, vec_step(ends.from, vec_sub(ends.to, ends.from), (float)tenth / 10));
        CHECK(tenth > 0 && tenth < 10 ? seen : tenth == -5 || tenth == 15 ? !seen : true);
    }
    weft_world_destroy(unseen);
    weft_world_destroy(world);
    render_close(device);
}

Test(picture, gl_draws_both_teams_and_a_beam_with_one_call_a_batch) {
    check_backend("gl");
}

Test(picture, sdl_draws_both_teams_and_a_beam_with_one_call_a_batch) {
    check_backend("sdl");
}

Test(picture, term_draws_both_teams_and_a_beam_with_one_call_a_batch) {
    check_backend("term");
}
