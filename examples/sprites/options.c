#include "options.h"

#include "config.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/threads.h>

enum { DEFAULT_SPRITES = 100000, MAX_SPRITES = 5000000, MAX_FRAMES = 1000000000, EXIT_USAGE = 2 };

static void print_help(void) {
    printf("Usage: weft-sprites [--sprites N] [--threads N] [--frames N] [--screenshot FILE]\n"
           "\n"
           "Shows a galaxy in which every sprite is an entity. Esc quits.\n"
           "\n"
           "  --sprites N         how many, from 1 to %d (default %d)\n"
           "  --threads N         how many move them, from 1 to %d (default 1); the picture is the same\n"
           "  --frames N          quit after N steps of 1/60 s (default: run until closed)\n"
           "  --screenshot FILE   write the last frame as a PNG\n"
           "  --help              show this text\n"
           "\n"
           "With no display it draws off screen, by default for 60 frames and to\n%s\n",
           MAX_SPRITES, DEFAULT_SPRITES, WEFT_MAX_THREADS, DEFAULT_SCREENSHOT);
}

// Matches both "--name value" and "--name=value", and steps `index` past what it takes.
static bool take(char **argv, int *index, const char *name, const char **value) {
    size_t length = strlen(name);
    const char *argument = argv[*index];
    if (strncmp(argument, name, length) != 0 || (argument[length] != '\0' && argument[length] != '=')) {
        return false;
    }
    *value = argument[length] == '=' ? argument + length + 1 : argv[++*index];
    if (!*value || !**value || strncmp(*value, "--", 2) == 0) {
        fprintf(stderr, "weft-sprites: %s needs a value (--help lists the options)\n", name);
        exit(EXIT_USAGE);
    }
    return true;
}

static long parse_count(const char *name, const char *text, long max) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > max) {
        fprintf(stderr, "weft-sprites: %s expects a whole number from 1 to %ld, found \"%s\"\n", name, max, text);
        exit(EXIT_USAGE);
    }
    return count;
}

demo_options options_parse(int argc, char **argv) {
    demo_options options = {.sprites = DEFAULT_SPRITES, .threads = 1};
    for (int i = 1; i < argc; i++) {
        const char *value;
        if (take(argv, &i, "--sprites", &value)) {
            options.sprites = parse_count("--sprites", value, MAX_SPRITES);
        } else if (take(argv, &i, "--threads", &value)) {
            options.threads = parse_count("--threads", value, WEFT_MAX_THREADS);
        } else if (take(argv, &i, "--frames", &value)) {
            options.frames = parse_count("--frames", value, MAX_FRAMES);
        } else if (take(argv, &i, "--screenshot", &value)) {
            options.screenshot = value;
        } else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help();
            exit(EXIT_SUCCESS);
        } else {
            fprintf(stderr, "weft-sprites: there is no option \"%s\" (--help lists them)\n", argv[i]);
            exit(EXIT_USAGE);
        }
    }
    return options;
}
