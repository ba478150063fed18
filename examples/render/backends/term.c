// The backend on a terminal. Small things are letters: an arrow for a solid mesh, a stroke for something long, and a
// dot or star for the rest. Large ones colour the ground behind, which has two pixels to a cell.
#include "../image.h"
#include "../linear.h"
#include "flat.h"
#include "tty.h"

#include <stdio.h>

enum { WIDTH = RENDER_CELL_WIDTH, HEIGHT = RENDER_CELL_HEIGHT };

// A letter replaces another only if it matters as much.
typedef enum rank { RANK_DOT, RANK_STROKE, RANK_SOLID, RANK_TEXT } rank;

typedef struct cell {
    render_color ink, ground[2]; // The ground's upper half, then its lower.
    char letter;                 // 0 for none.
    uint8_t rank;
} cell;

typedef struct term_state {
    bool on_screen, true_color, unicode;
    int columns, rows;
    LIST(cell) cells, shown;
    LIST(char) output;
} term_state;

static void resize(render_device *device, render_size cells) {
    term_state *term = device->state;
    size_t count = (size_t)cells.width * (size_t)cells.height;
    // A cell needs at most a move, two colours and three bytes of text.
    if (!LIST_RESERVE(term->cells, count) || !LIST_RESERVE(term->shown, count) ||
        !LIST_RESERVE(term->output, count * 64)) {
        render_fail(device, "cannot draw in the terminal", "out of memory");
        return;
    }
    term->columns = cells.width;
    term->rows = cells.height;
    term->cells.count = count;
    memset(term->shown.items, 0xff, count * sizeof(cell));
    device->info.size = (render_size){cells.width * WIDTH, cells.height * HEIGHT};
}

static bool setting_has(const char *name, const char *part) {
    const char *value = getenv(name);
    return value && strstr(value, part);
}

static void term_open(render_device *device, const render_desc *desc) {
    term_state *term = device->state;
    if (desc->output == RENDER_OFF_SCREEN) {
        term->unicode = true;
        resize(device,
               (render_size){(desc->size.width + WIDTH - 1) / WIDTH, (desc->size.height + HEIGHT - 1) / HEIGHT});
    } else if (tty_open()) {
        const char *locale = getenv("LC_ALL") ? "LC_ALL" : getenv("LC_CTYPE") ? "LC_CTYPE" : "LANG";
        term->on_screen = true;
        term->unicode = setting_has(locale, "UTF-8") || setting_has(locale, "utf8");
        term->true_color = setting_has("COLORTERM", "truecolor") || setting_has("COLORTERM", "24bit");
        resize(device, tty_size());
    } else {
        render_fail(device, "cannot draw on screen", "standard output is not a terminal");
    }
}

static void term_close(render_device *device) {
    term_state *term = device->state;
    if (term->on_screen) {
        tty_close();
    }
    free(term->cells.items);
    free(term->shown.items);
    free(term->output.items);
}

static bool term_poll(render_device *device, render_event *event) {
    bool happened = ((term_state *)device->state)->on_screen && tty_poll(event);
    if (event->type == RENDER_EVENT_RESIZE) {
        resize(device, tty_size());
    }
    return happened;
}

// Drawing

static render_color pack(const float *rgb, float scale) {
    return (render_color){(uint8_t)glm_clamp(rgb[0] * scale, 0, 255), (uint8_t)glm_clamp(rgb[1] * scale, 0, 255),
                          (uint8_t)glm_clamp(rgb[2] * scale, 0, 255), 255};
}

static render_color mix(render_color under, float keep, render_color over, float add) {
    vec3 sum = {under.r * keep + over.r * add, under.g * keep + over.g * add, under.b * keep + over.b * add};
    return pack(sum, 1);
}

// `x` and `y` run from 0 to 1 over the region.
static render_color sample(const render_image *image, const float *region, float x, float y) {
    return image_sample(image, glm_lerp(region[0], region[2], x), glm_lerp(region[1], region[3], y));
}

// The mean of nine samples, or a star that one of them met would fill the pixel.
static render_color sky_pixel(const render_device *device, int x, int y) {
    const term_state *term = device->state;
    float region[4];
    flat_sky_region(device, region);
    vec3 sum = {0};
    for (int down = 0; down < 3; down++) {
        for (int across = 0; across < 3; across++) {
            render_color texel = sample(device->view.sky, region, (x + across / 3.0F) / term->columns,
                                        (y + down / 3.0F) / (2 * term->rows));
            glm_vec3_add(sum, (vec3){texel.r, texel.g, texel.b}, sum);
        }
    }
    return pack(sum, 1.0F / 9);
}

static void term_begin(render_device *device) {
    term_state *term = device->state;
    memset(term->cells.items, 0, term->cells.count * sizeof(cell));
    for (int y = 0; y < 2 * term->rows; y++) {
        for (int x = 0; x < term->columns; x++) {
            term->cells.items[y / 2 * term->columns + x].ground[y % 2] =
                device->view.sky ? sky_pixel(device, x, y) : pack(device->view.background, 255);
        }
    }
}

static cell *put(term_state *term, float x, float y, char letter, rank importance, render_color ink) {
    if (x < 0 || y < 0 || x >= term->columns * WIDTH || y >= term->rows * HEIGHT) {
        return NULL;
    }
    cell *at = &term->cells.items[(int)y / HEIGHT * term->columns + (int)x / WIDTH];
    if (importance >= at->rank) {
        at->letter = letter;
        at->rank = (uint8_t)importance;
        at->ink = ink;
    }
    return at;
}

static void fill(term_state *term, flat_sprite *sprite, const render_image *image, render_blend blend) {
    float area = glm_vec2_cross(sprite->across, sprite->down);
    int first[2];
    int end[2];
    for (int k = 0; k < 2; k++) {
        float reach = fabsf(sprite->across[k]) + fabsf(sprite->down[k]);
        first[k] = (int)fmaxf(0, (sprite->centre[k] - reach) / WIDTH);
        end[k] = (int)fminf(k ? 2 * term->rows : term->columns, (sprite->centre[k] + reach) / WIDTH + 1);
    }
    for (int y = first[1]; y < end[1]; y++) {
        for (int x = first[0]; x < end[0]; x++) {
            vec2 offset = {(x + 0.5F) * WIDTH - sprite->centre[0], (y + 0.5F) * WIDTH - sprite->centre[1]};
            float u = glm_vec2_cross(offset, sprite->down) / area;
            float v = glm_vec2_cross(sprite->across, offset) / area;
            if (fabsf(u) < 1 && fabsf(v) < 1) {
                render_color texel = sample(image, sprite->region, (u + 1) / 2, (v + 1) / 2);
                const float *tint = sprite->color;
                render_color color = pack((vec3){texel.r * tint[0], texel.g * tint[1], texel.b * tint[2]}, 1);
                float alpha = tint[3] * texel.a / 255;
                float keep = blend == RENDER_ADD ? 1 : 1 - alpha;
                cell *at = &term->cells.items[y / 2 * term->columns + x];
                at->ground[y % 2] = mix(at->ground[y % 2], keep, color, alpha);
                if (keep < 0.5F) {
                    at->letter = 0;
                    at->rank = RANK_DOT;
                }
            }
        }
    }
}

// A letter covers little of its cell, so it takes the hue of the sprite's middle at full brightness.
static render_color ink_of(const flat_sprite *sprite, const render_image *image) {
    render_color texel = sample(image, sprite->region, 0.5F, 0.5F);
    vec3 hue = {texel.r + 1, texel.g + 1, texel.b + 1};
    glm_vec3_mul(hue, VEC(sprite->color), hue);
    return pack(hue, 255 * sqrtf(sprite->color[3]) / fmaxf(1e-3F, glm_vec3_max(hue)));
}

// Which of `count` equal parts of a turn a direction points to, clockwise from the right.
static int sector(const float *direction, int count) {
    return (int)lroundf(atan2f(direction[1], direction[0]) / (2 * GLM_PIf) * count + count) % count;
}

static void draw_sprite(term_state *term, const render_batch *batch, flat_sprite *sprite, const render_image *image) {
    bool is_wide = glm_vec2_norm(sprite->across) > glm_vec2_norm(sprite->down);
    float *along = is_wide ? sprite->across : sprite->down;
    float length = 2 * glm_vec2_norm(along);
    float breadth = 2 * glm_vec2_norm(is_wide ? sprite->down : sprite->across);
    bool is_solid = batch->mesh && batch->material->blend == RENDER_SOLID;
    render_color ink = ink_of(sprite, image);
    float x = sprite->centre[0];
    float y = sprite->centre[1];

    if (breadth >= HEIGHT) {
        fill(term, sprite, image, batch->material->blend);
    } else if (is_solid && length < 3 * HEIGHT) {
        put(term, x, y, ">v<^"[sector(sprite->heading, 4)], RANK_SOLID, ink);
    } else if (length > 2 * breadth && length > WIDTH) {
        char stroke = "-\\|/"[sector(along, 8) % 4];
        int steps = (int)ceilf(2 * fmaxf(fabsf(along[0]) / WIDTH, fabsf(along[1]) / HEIGHT));
        for (int i = 0; i < steps; i++) {
            float t = (2 * i + 1.0F) / steps - 1;
            put(term, x + t * along[0], y + t * along[1], stroke, RANK_STROKE, ink);
        }
    } else {
        put(term, x, y, length < WIDTH ? '.' : '*', RANK_DOT, ink);
    }
}

static void term_draw(render_device *device, const render_batch *batch) {
    const render_image *image = flat_image(device, batch);
    for (size_t i = 0; i < batch->count; i++) {
        flat_sprite sprite;
        if (flat_project(device, batch, i, &sprite)) {
            draw_sprite(device->state, batch, &sprite, image);
        }
    }
}

static void term_print(render_device *device, int column, int row, render_color color, const char *text, int length) {
    for (int i = 0; i < length; i++) {
        cell *at = put(device->state, (float)(column + i) * WIDTH, (float)row * HEIGHT, text[i], RANK_TEXT, color);
        if (at) {
            at->ground[0] = at->ground[1] = mix(at->ground[0], 0.2F, at->ground[1], 0.2F);
        }
    }
}

// Showing

// A terminal's cell has two colours. The two halves of the ground get one each only where there is no letter.
static cell as_shown(const term_state *term, cell at) {
    if (at.letter || !term->unicode) {
        at.ground[0] = at.ground[1] = mix(at.ground[0], 0.5F, at.ground[1], 0.5F);
    }
    return at;
}

static void term_read_pixels(render_device *device, render_color *pixels) {
    const term_state *term = device->state;
    const render_image *font = render_font(device);
    for (int y = 0; font && y < device->info.size.height; y++) {
        for (int x = 0; x < device->info.size.width; x++) {
            cell at = as_shown(term, term->cells.items[y / HEIGHT * term->columns + x / WIDTH]);
            int glyph = at.letter ? at.letter - ' ' : 0;
            int texel = (glyph / FONT_COLUMNS * HEIGHT + y % HEIGHT) * font->size.width + glyph % FONT_COLUMNS * WIDTH +
                        x % WIDTH;
            float alpha = font->pixels[texel].a / 255.0F;
            *pixels++ = mix(at.ground[y % HEIGHT >= HEIGHT / 2], 1 - alpha, at.ink, alpha);
        }
    }
}

// The nearest of the usual 256 colours: a cube with the levels 0, 95, 135 and so on, then 24 greys.
static int palette_index(render_color color) {
    const int channels[] = {color.r, color.g, color.b};
    int grey = (color.r + color.g + color.b) / 3;
    grey = grey > 238 ? 23 : (grey - 3) / 10;
    int index = 0;
    int cube_gain = 0;
    for (int i = 0; i < 3; i++) {
        int level = channels[i] < 48 ? 0 : channels[i] < 115 ? 1 : (channels[i] - 35) / 40;
        index = 6 * index + level;
        cube_gain += abs(channels[i] - (8 + 10 * grey)) - abs(channels[i] - (level ? 55 + 40 * level : 0));
    }
    return cube_gain >= 0 ? 16 + index : 232 + grey;
}

enum { INK = 38, GROUND = 48 };

static int set_color(const term_state *term, char *out, int layer, render_color color, int *current) {
    int code = term->true_color ? color.r << 16 | color.g << 8 | color.b : palette_index(color);
    if (code == *current) {
        return 0;
    }
    *current = code;
    return term->true_color ? sprintf(out, "\033[%d;2;%d;%d;%dm", layer, color.r, color.g, color.b)
                            : sprintf(out, "\033[%d;5;%dm", layer, code);
}

// Sends only the cells that have changed.
static void term_present(render_device *device) {
    term_state *term = device->state;
    if (!term->on_screen) {
        return;
    }
    char *out = term->output.items;
    int ink = -1;
    int ground = -1;
    for (int i = 0, cursor = -1; i < (int)term->cells.count; i++) {
        cell at = as_shown(term, term->cells.items[i]);
        if (memcmp(&at, &term->shown.items[i], sizeof at) == 0) {
            continue;
        }
        term->shown.items[i] = at;
        if (i != cursor || i % term->columns == 0) {
            out += sprintf(out, "\033[%d;%dH", i / term->columns + 1, i % term->columns + 1);
        }
        cursor = i + 1;
        out += set_color(term, out, GROUND, at.ground[1], &ground);
        bool halves = memcmp(&at.ground[0], &at.ground[1], sizeof(render_color)) != 0;
        if (at.letter || halves) {
            out += set_color(term, out, INK, at.letter ? at.ink : at.ground[0], &ink);
        }
        out += halves ? sprintf(out, "\xe2\x96\x80") : sprintf(out, "%c", at.letter ? at.letter : ' ');
    }
    if (!tty_show(term->output.items, (size_t)(out - term->output.items))) {
        render_fail(device, "cannot draw", "the terminal has gone");
    }
}

const render_backend render_backend_term = {
    .name = "term",
    .state_size = sizeof(term_state),
    .flat = true,
    .open = term_open,
    .close = term_close,
    .poll = term_poll,
    .begin = term_begin,
    .draw = term_draw,
    .print = term_print,
    .read_pixels = term_read_pixels,
    .present = term_present,
};
