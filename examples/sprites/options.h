#ifndef SPRITES_OPTIONS_H
#define SPRITES_OPTIONS_H

typedef struct demo_options {
    long sprites;
    long threads;
    long frames;            ///< 0 if not given.
    const char *screenshot; ///< NULL if not given.
} demo_options;

/// Exits after --help, and with status 2 after explaining a bad argument.
demo_options options_parse(int argc, char **argv);

#endif
