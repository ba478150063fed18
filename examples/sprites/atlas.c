#include "atlas.h"

#include <math.h>

enum { CELL_SIZE = 64, ATLAS_WIDTH = 4 * CELL_SIZE };

// The opacity of a picture at a point, where both coordinates run from -1 to 1.
static float opacity(atlas_cell cell, float x, float y) {
    float square = x * x + y * y;
    float fade = fmaxf(0, 1 - square);
    switch (cell) {
    case CELL_STAR:
        // Like the others it is clear at its edge, which filtering blends into the next cell.
        return square < 0.25F ? 1 : 0;
    case CELL_GLOW:
        return fade * fade * expf(-square);
    default: {
        float spikes = expf(-24 * fabsf(x)) + expf(-24 * fabsf(y));
        return fminf(1, fade * fade * (0.7F * spikes + 0.018F / (square + 0.008F)));
    }
    }
}

render_texture atlas_create(render_device *device, render_region cells[CELL_COUNT]) {
    render_color pixels[CELL_SIZE][ATLAS_WIDTH] = {0};
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        int left = cell * CELL_SIZE;
        cells[cell] = (render_region){(float)left / ATLAS_WIDTH, 0, (float)(left + CELL_SIZE) / ATLAS_WIDTH, 1};
        for (int y = 0; y < CELL_SIZE; y++) {
            for (int x = 0; x < CELL_SIZE; x++) {
                float alpha =
                    opacity((atlas_cell)cell, (float)(2 * x + 1) / CELL_SIZE - 1, (float)(2 * y + 1) / CELL_SIZE - 1);
                pixels[y][left + x] = (render_color){255, 255, 255, (uint8_t)(255 * alpha + 0.5F)};
            }
        }
    }
    // Most stars cover one pixel. With one texel to match, a software renderer need not scale them.
    const float middle = CELL_SIZE / 2.0F;
    cells[CELL_STAR] =
        (render_region){middle / ATLAS_WIDTH, middle / CELL_SIZE, (middle + 1) / ATLAS_WIDTH, (middle + 1) / CELL_SIZE};
    return render_create_texture(device, &(render_image){{ATLAS_WIDTH, CELL_SIZE}, pixels[0]});
}
