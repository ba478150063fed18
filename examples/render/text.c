// Text: a monospaced font in one image, and lines of it as sprites.
#include "backend.h"
#include "image.h"
#include "linear.h"

#include <stb_easy_font.h>
#include <stb_truetype.h>
#include <stdarg.h>
#include <stdio.h>

enum { WIDTH = RENDER_CELL_WIDTH, HEIGHT = RENDER_CELL_HEIGHT, BASELINE = 12, BLOCK = 127 };

static const char *const font_files[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
    "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
    "/usr/share/fonts/TTF/DejaVuSansMono.ttf",
    "/System/Library/Fonts/Menlo.ttc",
    "C:/Windows/Fonts/consola.ttf",
};

typedef uint8_t glyph[HEIGHT][WIDTH];

static void paint_outline(const stbtt_fontinfo *font, int character, glyph coverage) {
    int advance;
    int width;
    int height;
    int left;
    int top;
    stbtt_GetCodepointHMetrics(font, 'M', &advance, NULL);
    uint8_t *bitmap =
        stbtt_GetCodepointBitmap(font, 0, (float)WIDTH / advance, character, &width, &height, &left, &top);
    for (int i = 0; bitmap && i < width * height; i++) {
        int x = left + i % width;
        int y = BASELINE + top + i / width;
        if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT) {
            coverage[y][x] = (uint8_t)(255 * powf(bitmap[i] / 255.0F, 0.7F)); // Thin light strokes need the weight.
        }
    }
    stbtt_FreeBitmap(bitmap, NULL);
}

// For a machine with none of the font files.
static void paint_strokes(int character, glyph coverage) {
    struct {
        float x, y, z, color;
    } strokes[32][4];
    char text[] = {(char)character, 0};
    int left = (WIDTH - stb_easy_font_width(text) + 1) / 2;
    int count = stb_easy_font_print((float)left, 4, text, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++) {
        for (int y = (int)strokes[i][0].y; y < (int)strokes[i][2].y && y < HEIGHT; y++) {
            for (int x = (int)fmaxf(0, strokes[i][0].x); x < (int)strokes[i][2].x && x < WIDTH; x++) {
                coverage[y][x] = 255;
            }
        }
    }
}

const render_image *render_font(render_device *device) {
    if (device->font.pixels) {
        return &device->font;
    }
    device->font = image_create((render_size){FONT_COLUMNS * WIDTH, FONT_ROWS * HEIGHT});
    if (!device->font.pixels) {
        render_fail(device, "cannot write text", "out of memory");
        return NULL;
    }
    uint8_t *file = NULL;
    for (size_t i = 0, size; !file && i < sizeof font_files / sizeof font_files[0]; i++) {
        file = read_file(font_files[i], &size);
    }
    stbtt_fontinfo font;
    int offset = file ? stbtt_GetFontOffsetForIndex(file, 0) : -1;
    bool has_font = offset >= 0 && stbtt_InitFont(&font, file, offset);

    for (int cell = 0; cell < FONT_COLUMNS * FONT_ROWS; cell++) {
        glyph coverage = {0};
        if (' ' + cell == BLOCK) {
            memset(coverage, 255, sizeof coverage);
        } else if (has_font) {
            paint_outline(&font, ' ' + cell, coverage);
        } else {
            paint_strokes(' ' + cell, coverage);
        }
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = cell % FONT_COLUMNS * WIDTH + i % WIDTH;
            int y = cell / FONT_COLUMNS * HEIGHT + i / WIDTH;
            device->font.pixels[y * device->font.size.width + x] =
                (render_color){255, 255, 255, coverage[i / WIDTH][i % WIDTH]};
        }
    }
    free(file);
    return &device->font;
}

// The units are cells, with Y up.
static bool add_sprite(render_device *device, int column, int row, int character, render_color color) {
    int across = (character - ' ') % FONT_COLUMNS;
    int down = (character - ' ') / FONT_COLUMNS;
    return LIST_PUSH(device->instances,
                     (render_instance){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, column + 0.5F, -row - 0.5F, 0, 1},
                                       {color.r / 255.0F, color.g / 255.0F, color.b / 255.0F, color.a / 255.0F},
                                       {(float)across / FONT_COLUMNS, (float)down / FONT_ROWS,
                                        (across + 1.0F) / FONT_COLUMNS, (down + 1.0F) / FONT_ROWS}});
}

static void print_line(render_device *device, int column, int row, render_color color, const char *text, int length) {
    if (device->backend->print) {
        device->backend->print(device, column, row, color, text, length);
        return;
    }
    for (int i = 0; i < length; i++) {
        if (!add_sprite(device, column + i, row, BLOCK, (render_color){0, 0, 0, 140}) ||
            !add_sprite(device, column + i, row, text[i], color)) {
            render_fail(device, "cannot write text", "out of memory");
        }
    }
}

static void draw_sprites(render_device *device) {
    render_material material = {{1, 1, 1, 1}, .texture = render_font(device), .blend = RENDER_ALPHA, .unlit = true};
    mat4 scene;
    glm_mat4_copy(MAT(device->clip), scene);
    // The text lies just behind the near plane, in front of the scene.
    render_size size = device->info.size;
    glm_ortho(0, (float)size.width / WIDTH, -(float)size.height / HEIGHT, 0, -1e-6F, 1, MAT(device->clip));
    if (!render_error(device)) {
        device->backend->draw(device,
                              &(render_batch){NULL, &material, device->instances.items, device->instances.count});
    }
    glm_mat4_copy(scene, MAT(device->clip));
}

void render_print(render_device *device, int column, int row, render_color color, const char *format, ...) {
    if (!device->info.draws || render_error(device)) {
        return;
    }
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++) {
        *c = (*c >= ' ' && *c < BLOCK) || *c == '\n' ? *c : '?';
    }

    column += column < 0 ? device->info.size.width / WIDTH : 0;
    row += row < 0 ? device->info.size.height / HEIGHT : 0;
    device->instances.count = 0;
    for (const char *line = text; *line; row++) {
        size_t length = strcspn(line, "\n");
        print_line(device, column, row, color, line, (int)length);
        line += length + (line[length] == '\n');
    }
    if (device->instances.count > 0) {
        draw_sprites(device);
    }
}
