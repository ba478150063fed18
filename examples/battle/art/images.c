// Each image is a function from a point, with both coordinates from 0 to 1, to a colour.
#include "art.h"

#include <cglm/cglm.h>
#include <stb_image_write.h>
#include <stb_perlin.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef void painter(float u, float v, vec4 color);

static float chance(int x, int y, int z) {
    uint32_t bits = (uint32_t)x * 0x8da6b343U + (uint32_t)y * 0xd8163841U + (uint32_t)z * 0xcb1ab31fU;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    return (float)(bits >> 8) / (1 << 24);
}

// About -1 to 1.
static float clouds(const vec3 at, float scale, float shift, int octaves) {
    return stb_perlin_fbm_noise3(at[0] * scale + shift, at[1] * scale, at[2] * scale, 2.1F, 0.55F, octaves);
}

static float bell(float x, float width) {
    return expf(-x * x / (width * width));
}

// Hulls

static bool is_port(float x, float y) {
    return fmodf(x * 8, 1) > 0.6F && fmodf(y * 14, 1) > 0.4F && x > 0.2F && x < 0.8F &&
           chance((int)(x * 8), (int)(y * 14), 3) > 0.35F;
}

static void hull(float u, float y, vec3 metal, vec3 paint, vec4 color) {
    tile skin = (tile)(u * TILE_COUNT);
    float x = fmodf(u * TILE_COUNT, 1);
    // Plates are laid like bricks.
    float column = x * 4, row = y * 6 + 0.5F * floorf(column);
    bool seam = fmodf(column, 1) < 0.05F || fmodf(row, 1) < 0.07F;
    float wear = seam ? 0.62F : 0.78F + 0.22F * chance((int)column, (int)row, (int)skin);
    const float shades[TILE_COUNT] = {[PLATE] = 1, [PAINT] = 1, [PORTS] = 0.6F, [DARK] = 0.4F, [GLASS] = 0.15F};
    glm_vec3_scale(skin == PAINT ? paint : metal, shades[skin] * wear, color);
}

static void hull_glow(float u, float y, vec3 paint, vec4 color) {
    tile skin = (tile)(u * TILE_COUNT);
    float x = fmodf(u * TILE_COUNT, 1);
    float white = skin == FLAME ? bell(y, 0.45F) : skin == PORTS && is_port(x, y) ? 0.7F : 0;
    const float glows[TILE_COUNT] = {[PAINT] = 0.15F, [GLASS] = 0.45F, [FLAME] = 1};
    glm_vec3_scale(paint, glows[skin] + white / 2, color);
    glm_vec3_adds(color, white, color);
}

#define BLUE ((vec3){0.1F, 0.5F, 1})
#define RED ((vec3){1, 0.24F, 0.1F})

static void blue_hull(float u, float v, vec4 color) {
    hull(u, v, (vec3){0.82F, 0.87F, 0.93F}, BLUE, color);
}

static void red_hull(float u, float v, vec4 color) {
    hull(u, v, (vec3){0.74F, 0.7F, 0.68F}, RED, color);
}

static void blue_glow(float u, float v, vec4 color) {
    hull_glow(u, v, BLUE, color);
}

static void red_glow(float u, float v, vec4 color) {
    hull_glow(u, v, RED, color);
}

// Sprites

// 1 at the middle of each edge.
static float off_centre(float u, float v) {
    return 2 * hypotf(u - 0.5F, v - 0.5F);
}

static void glow(float u, float v, vec4 color) {
    float r = off_centre(u, v);
    glm_vec4(GLM_VEC3_ONE, (bell(r, 0.25F) + 0.5F * bell(r, 0.7F)) * glm_clamp_zo(1 - r), color);
}

static void fireball(float u, float v, vec4 color) {
    float r = off_centre(u, v);
    float heat = glm_clamp_zo((1.25F - 1.45F * r + 0.75F * r * clouds((vec3){u, v, 0.3F}, 6, 0, 4)));
    float halo = 0.35F * glm_clamp_zo(1 - r);
    float alpha = (glm_smoothstep(0.05F, 0.6F, heat) + halo) * glm_smoothstep(1, 0.85F, r);
    glm_vec4((vec3){1, 0.3F + 0.8F * heat * heat, 0.08F + 0.85F * powf(heat, 5)}, alpha, color);
}

static void shock_wave(float u, float v, vec4 color) {
    float inside = 0.92F - off_centre(u, v);
    glm_vec4(GLM_VEC3_ONE, 0.5F * (inside > 0 ? expf(-inside / 0.1F) : bell(inside, 0.03F)), color);
}

// The sky

static void add_nebula(vec3 way, vec3 color) {
    float warp = clouds(way, 2.2F, 5, 4);
    float band = bell(way[1] + 0.35F * way[0] + 0.1F + 0.2F * warp, 0.5F);
    float gas = glm_clamp_zo(0.5F + 0.75F * clouds(way, 2.6F, 0.6F * warp, 6));
    float dust = glm_smoothstep(0.45F, -0.1F, clouds(way, 4.5F, 11 + 0.4F * warp, 5));
    vec3 hue;
    glm_vec3_lerp((vec3){0.07F, 0.28F, 0.46F}, (vec3){0.4F, 0.13F, 0.4F},
                  glm_smoothstep(-0.35F, 0.35F, clouds(way, 1.7F, 23, 2)), hue);
    glm_vec3_muladds(hue, band * gas * (0.3F + 0.7F * gas) * (0.4F + 0.6F * dust), color);
}

// Space is cut into cubes, of which a few have a star.
static void add_stars(vec3 way, float cubes, float share, float brightness, vec3 color) {
    int at[3];
    vec3 star;
    for (int i = 0; i < 3; i++) {
        at[i] = (int)floorf(way[i] * cubes);
        star[i] = (float)at[i] + 0.5F;
    }
    if (chance(at[0], at[1], at[2]) < share) {
        star[0] += 0.5F * chance(at[2], at[0], at[1]) - 0.25F;
        star[1] += 0.5F * chance(at[1], at[0], at[2]) - 0.25F;
        glm_vec3_normalize(star);
        float warmth = chance(at[1], at[2], at[0]);
        glm_vec3_muladds((vec3){0.75F + 0.25F * warmth, 0.85F, 1 - 0.25F * warmth},
                         brightness * bell(glm_vec3_distance(star, way), 0.0009F), color);
    }
}

static void add_planet(vec3 way, vec3 color) {
    const float radius = 0.3F;
    vec3 centre = {0.52F, -0.5F, -0.72F}, sun = {-0.62F, 0.62F, -0.2F}, normal;
    glm_vec3_normalize(centre);
    glm_vec3_normalize(sun);
    float along = glm_vec3_dot(way, centre);
    float miss = sqrtf(fmaxf(0, 1 - along * along)) / radius;
    if (along < 0 || miss > 1.3F) {
        return;
    }
    glm_vec3_scale(way, along - radius * sqrtf(fmaxf(0, 1 - miss * miss)), normal);
    glm_vec3_sub(normal, centre, normal);
    glm_vec3_normalize(normal);
    float light = glm_vec3_dot(normal, sun);
    float latitude = normal[1] + 0.4F * normal[0] + 0.05F * clouds(normal, 5, 0, 5);
    vec3 ground;
    glm_vec3_lerp((vec3){0.1F, 0.17F, 0.3F}, (vec3){0.36F, 0.42F, 0.5F},
                  glm_clamp_zo(0.5F + clouds((vec3){latitude, 0.4F, 0.7F}, 7, 0, 4)), ground);
    glm_vec3_scale(ground, 0.06F + glm_smoothstep(-0.15F, 1, light), ground);
    glm_vec3_lerp(color, ground, glm_smoothstep(1.003F, 0.997F, miss), color);
    float air = 0.5F * expf(-fabsf(miss - 1) / (miss > 1 ? 0.018F : 0.05F));
    glm_vec3_muladds((vec3){0.35F, 0.6F, 1}, air * (0.08F + glm_smoothstep(-0.3F, 0.9F, light)), color);
}

static void sky(float u, float v, vec4 color) {
    float yaw = 2 * GLM_PIf * (u - 0.5F), pitch = GLM_PIf * (0.5F - v);
    vec3 way = {sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)};
    glm_vec3_copy((vec3){0.012F, 0.016F, 0.04F}, color);
    add_nebula(way, color);
    add_stars(way, 150, 0.025F, 0.3F, color);
    add_stars(way, 60, 0.02F, 0.8F, color);
    add_planet(way, color);
}

static bool write_image(const char *file, int width, int height, painter *paint) {
    uint8_t *pixels = malloc((size_t)width * (size_t)height * 4);
    if (!pixels) {
        return false;
    }
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width;
        vec4 color = {0, 0, 0, 1};
        paint((x + 0.5F) / width, (y + 0.5F) / height, color);
        for (int k = 0; k < 4; k++) {
            pixels[4 * i + k] = (uint8_t)lroundf(255 * glm_clamp_zo(color[k]));
        }
    }
    bool written = strstr(file, ".jpg") ? stbi_write_jpg(file, width, height, 4, pixels, 82)
                                        : stbi_write_png(file, width, height, 4, pixels, 0);
    free(pixels);
    return written;
}

bool write_images(void) {
    const int side = 128, row = side * TILE_COUNT;
    return write_image("blue_hull.png", row, side, blue_hull) && write_image("blue_glow.png", row, side, blue_glow) &&
           write_image("red_hull.png", row, side, red_hull) && write_image("red_glow.png", row, side, red_glow) &&
           write_image("glow.png", 64, 64, glow) && write_image("fireball.png", 128, 128, fireball) &&
           write_image("shock_wave.png", 128, 128, shock_wave) && write_image("sky.jpg", 4096, 2048, sky);
}
