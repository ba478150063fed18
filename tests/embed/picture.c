// picture PNG CONFIG SHIPS FRAMES runs the battle with no engine, works out where the ships are in view, and looks
// there in the picture for their team's colour. It fails unless most of each team are found.
#include "battle/game/battle.h"
#include "battle/game/components.h"
#include "embed/options.h"

#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLUE, RED, TEAMS };
enum { REACH = 4, FEWEST_IN_VIEW = 20, NO_VERDICT = 2 };

typedef struct picture {
    int width, height;
    uint8_t *rgb;
} picture;

// False if the point is out of view.
static bool project(const picture *shot, const float point[3], float distance, int *x, int *y) {
    const float right = cosf(VIEW_YAW) * point[0] - sinf(VIEW_YAW) * point[2];
    const float back = sinf(VIEW_YAW) * point[0] + cosf(VIEW_YAW) * point[2];
    const float up = cosf(VIEW_PITCH) * point[1] - sinf(VIEW_PITCH) * back;
    const float depth = distance - sinf(VIEW_PITCH) * point[1] - cosf(VIEW_PITCH) * back;
    const float pixels = shot->height / (2 * tanf(VIEW_FOV / 2) * fmaxf(depth, 1));
    *x = (int)(shot->width / 2.0F + right * pixels);
    *y = (int)(shot->height / 2.0F - up * pixels);
    return depth > 10 && *x >= REACH && *x < shot->width - REACH && *y >= REACH && *y < shot->height - REACH;
}

// Brighter and purer than the sky.
static bool has_colour_near(const picture *shot, int x, int y, uint32_t team) {
    for (int row = y - REACH; row <= y + REACH; row++) {
        for (int column = x - REACH; column <= x + REACH; column++) {
            const uint8_t *pixel = &shot->rgb[3 * ((size_t)row * shot->width + column)];
            const int own = pixel[team == RED ? 0 : 2], other = pixel[team == RED ? 2 : 0];
            if (own > 130 && own > other + 70) {
                return true;
            }
        }
    }
    return false;
}

static int judge(const picture *shot, weft_world *world) {
    const float distance = view_distance(WEFT_SINGLETON_GET(world, Arena)->radius);
    int in_view[TEAMS] = {0}, found[TEAMS] = {0};
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Transform), WEFT_READ(Side), WEFT_WITH(Ship)), it) {
        const uint32_t team = WEFT_ITER_GET(it, Side)->team;
        int x, y;
        if (project(shot, WEFT_ITER_GET(it, Transform)->position, distance, &x, &y)) {
            in_view[team]++;
            found[team] += has_colour_near(shot, x, y, team);
        }
    }
    printf("found %d of %d blue ships and %d of %d red\n", found[BLUE], in_view[BLUE], found[RED], in_view[RED]);
    if (in_view[BLUE] < FEWEST_IN_VIEW || in_view[RED] < FEWEST_IN_VIEW) {
        return NO_VERDICT;
    }
    return found[BLUE] >= 0.7 * in_view[BLUE] && found[RED] >= 0.7 * in_view[RED] ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    picture shot;
    if (argc != 5 || !(shot.rgb = stbi_load(argv[1], &shot.width, &shot.height, NULL, 3))) {
        fputs("Usage: picture PNG CONFIG SHIPS FRAMES\n", stderr);
        return NO_VERDICT;
    }
    weft_world *world = weft_world_create(NULL);
    const battle_desc desc = {.config = argv[2], .ships = (uint32_t)strtoul(argv[3], NULL, 10)};
    battle_result battle;
    bool ran = battle_start(world, &desc, &battle);
    for (long frames = strtol(argv[4], NULL, 10); ran && frames > 0; frames--) {
        ran = weft_progress(world, 1.0F / 60) == WEFT_OK;
    }
    const int status = ran ? judge(&shot, world) : NO_VERDICT;
    weft_world_destroy(world);
    stbi_image_free(shot.rgb);
    return status;
}
