// Checks that a screenshot of the demo shows a galaxy: a bright warm core, blue arms with pink knots, and dark sky.
#include <stb_image.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, PATCH = 40 };

// The mean of one channel over a square patch.
static int mean(const unsigned char *pixels, int left, int top, int channel) {
    int sum = 0;
    for (int y = top; y < top + PATCH; y++) {
        for (int x = left; x < left + PATCH; x++) {
            sum += pixels[(y * WIDTH + x) * 3 + channel];
        }
    }
    return sum / (PATCH * PATCH);
}

static bool expect(const char *what, int value, int low, int high) {
    bool holds = value >= low && value <= high;
    printf("%s: %s is %d (from %d to %d will do)\n", holds ? "ok" : "WRONG", what, value, low, high);
    return holds;
}

static bool shows_galaxy(const unsigned char *pixels) {
    int blue = 0;
    int pink = 0;
    for (const unsigned char *p = pixels; p < pixels + WIDTH * HEIGHT * 3; p += 3) {
        blue += p[2] > 90 && p[2] > p[0] + 40;
        pink += p[0] > 120 && p[0] > p[1] + 30 && p[2] > p[1] + 30;
    }
    const int left = (WIDTH - PATCH) / 2;
    const int top = (HEIGHT - PATCH) / 2;
    bool holds = expect("the core's red", mean(pixels, left, top, 0), 220, 255);
    holds &= expect("the bulge's red less its blue",
                    mean(pixels, left + PATCH, top, 0) - mean(pixels, left + PATCH, top, 2), 10, 255);
    holds &= expect("the top left corner's blue", mean(pixels, 0, 0, 2), 8, 30);
    holds &= expect("the bottom right corner's blue", mean(pixels, WIDTH - PATCH, HEIGHT - PATCH, 2), 8, 30);
    holds &= expect("the number of blue pixels", blue, 30000, 150000);
    holds &= expect("the number of pink pixels", pink, 1000, 50000);
    return holds;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "Usage: check-picture FILE\n");
        return EXIT_FAILURE;
    }
    int width;
    int height;
    unsigned char *pixels = stbi_load(argv[1], &width, &height, NULL, 3);
    if (!pixels) {
        fprintf(stderr, "cannot read %s: %s\n", argv[1], stbi_failure_reason());
        return EXIT_FAILURE;
    }
    bool holds = expect("the width", width, WIDTH, WIDTH) && expect("the height", height, HEIGHT, HEIGHT) &&
                 shows_galaxy(pixels);
    stbi_image_free(pixels);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
