// A world with a renderer that draws off screen, a project folder of its own, and assertions on what was drawn.
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "fixture.h"
#include "render/orbit.h"

/// The camera looks along -Z with no perspective. The origin is in the middle, and a unit is 16 pixels.
enum { STAGE_SIDE = 320, STAGE_UNIT = 16 };

typedef struct test_stage {
    weft_world *world;
    render_device *device;
    renderer *drawing;
    char project[64];
    char log[4096]; ///< The warnings and errors, a line each.
    render_color pixels[STAGE_SIDE][STAGE_SIDE];
} test_stage;

extern test_stage stage;

weft_world *stage_open(const char *backend);
void stage_close(void);

/// Replaces the world and the renderer with new ones that have no camera.
weft_world *stage_new_world(void);

#define STAGE_TEST(backend, name)                                                                                      \
    Test(backend, name) {                                                                                              \
        name(stage_open(#backend));                                                                                    \
        stage_close();                                                                                                 \
    }

/// Each writes a file of the project.
void write_file(const char *name, const void *bytes, size_t size);
void write_text(const char *name, const char *text);

/// A PNG whose quarters are red and green above, and blue and white below.
void write_quarters(const char *name);

/// Valid until the next call.
const char *in_project(const char *name);

/// Runs a frame, and reads its pixels.
void draw_frame(void);

weft_entity spawn_mesh(const char *mesh, const char *material, float x, float y, float size);
weft_entity spawn_sprite(const char *texture, float x, float y, float size);

render_color pixel_at(float x, float y);

/// How many pixels have this channel (0 to 2) well above the other two.
int count_pixels(int channel);

#define ASSERT_COLOR(x, y, r, g, b) assert_color(pixel_at(x, y), (render_color){r, g, b, 0}, 12, __FILE__, __LINE__)
#define ASSERT_NEAR(actual, expected)                                                                                  \
    assert_between(actual, (expected)-1e-3, (expected) + 1e-3, #actual, __FILE__, __LINE__)
#define ASSERT_BETWEEN(actual, low, high) assert_between(actual, low, high, #actual, __FILE__, __LINE__)
#define ASSERT_CONTAINS(text, part) assert_contains(text, part, __FILE__, __LINE__)

void assert_color(render_color actual, render_color expected, int tolerance, const char *file, int line);
void assert_between(double actual, double low, double high, const char *text, const char *file, int line);
void assert_contains(const char *text, const char *part, const char *file, int line);

#endif
