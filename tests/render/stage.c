#define _XOPEN_SOURCE 700
#include "stage.h"

#include "render/image.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

test_stage stage;

static void record(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)file, (void)line, (void)context;
    size_t used = strlen(stage.log);
    snprintf(stage.log + used, sizeof stage.log - used, "%s: %s\n", level == WEFT_LOG_ERROR ? "error" : "warning",
             message);
}

weft_world *stage_new_world(void) {
    weft_world_destroy(stage.world);
    stage.world = weft_world_create(&(weft_world_desc){.log = record});
    stage.drawing = renderer_import(stage.world, stage.device, stage.project);
    cr_assert_not_null(stage.drawing, "%s", stage.log);
    return stage.world;
}

weft_world *stage_open(const char *backend) {
    stage = (test_stage){.project = "/tmp/weft-render-XXXXXX"};
    ASSERT_TRUE(mkdtemp(stage.project) != NULL);
    stage.device =
        render_open(&(render_desc){.backend = backend, .output = RENDER_OFF_SCREEN, .size = {STAGE_SIDE, STAGE_SIDE}});
    cr_assert_null(render_error(stage.device), "%s", render_error(stage.device));
    stage_new_world();
    Transform place = transform_at(0, 0, 50);
    WEFT_SPAWN(stage.world, WEFT_FROM(Transform, &place), (Camera, 0, (float)STAGE_SIDE / STAGE_UNIT, 1, 100));
    return stage.world;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void stage_close(void) {
    ASSERT_EQUAL(weft_world_destroy(stage.world), WEFT_OK);
    render_close(stage.device);
    ASSERT_EQUAL(nftw(stage.project, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    stage = (test_stage){0};
}

const char *in_project(const char *name) {
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", stage.project, name);
    return path;
}

void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(in_project(name), "wb");
    ASSERT_TRUE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void write_text(const char *name, const char *text) {
    write_file(name, text, strlen(text));
}

void write_quarters(const char *name) {
    static const render_color colors[] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    render_color pixels[16 * 16];
    for (int i = 0; i < 16 * 16; i++) {
        pixels[i] = colors[i / 128 * 2 + i % 16 / 8];
    }
    ASSERT_TRUE(image_write_png(&(render_image){{16, 16}, pixels}, in_project(name)));
}

void draw_frame(void) {
    cr_assert_eq(weft_progress(stage.world, 1.0F / 60), WEFT_OK, "%s", stage.log);
    if (render_get_info(stage.device).draws) {
        render_read_pixels(stage.device, stage.pixels[0]);
    }
    render_present(stage.device);
    cr_assert_null(render_error(stage.device), "%s", render_error(stage.device));
}

weft_entity spawn_mesh(const char *mesh, const char *material, float x, float y, float size) {
    return WEFT_SPAWN(stage.world, (Transform, {x, y, 0}, {0, 0, 0, 1}, {size, size, size}),
                      (Mesh, weft_string_borrow(mesh)), (Material, weft_string_borrow(material)), Tint);
}

weft_entity spawn_sprite(const char *texture, float x, float y, float size) {
    Transform place = transform_at(x, y, 0);
    Sprite sprite = sprite_of(texture, size, size);
    return WEFT_SPAWN(stage.world, WEFT_FROM(Transform, &place), WEFT_FROM(Sprite, &sprite), Tint);
}

render_color pixel_at(float x, float y) {
    return stage.pixels[STAGE_SIDE / 2 - (int)(y * STAGE_UNIT)][STAGE_SIDE / 2 + (int)(x * STAGE_UNIT)];
}

int count_pixels(int channel) {
    int count = 0;
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        render_color pixel = stage.pixels[i / STAGE_SIDE][i % STAGE_SIDE];
        const int values[] = {pixel.r, pixel.g, pixel.b, pixel.r, pixel.g};
        count += values[channel] > values[channel + 1] + 25 && values[channel] > values[channel + 2] + 25;
    }
    return count;
}

void assert_color(render_color actual, render_color expected, int tolerance, const char *file, int line) {
    cr_assert(abs(actual.r - expected.r) <= tolerance && abs(actual.g - expected.g) <= tolerance &&
                  abs(actual.b - expected.b) <= tolerance,
              "%s:%d: the colour is %d %d %d, not %d %d %d\n%s", file, line, actual.r, actual.g, actual.b, expected.r,
              expected.g, expected.b, stage.log);
}

void assert_between(double actual, double low, double high, const char *text, const char *file, int line) {
    cr_assert(actual >= low && actual <= high, "%s:%d: %s is %g, not from %g to %g", file, line, text, actual, low,
              high);
}

void assert_contains(const char *text, const char *part, const char *file, int line) {
    cr_assert(text && strstr(text, part), "%s:%d: \"%s\" is not in \"%s\"", file, line, part, text ? text : "(null)");
}
