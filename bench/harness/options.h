#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

enum { BENCH_MAX_SIZES = 16 };

typedef struct bench_options {
    /// NULL for no file.
    const char *csv_path, *json_path;
    regex_t rows;
    regex_t libraries;
    size_t sizes[BENCH_MAX_SIZES];
    size_t size_count;
    size_t repetitions;
} bench_options;

/// Exits after --help, and with a message on a bad argument.
void bench_options_parse(bench_options *options, int argc, char **argv);
void bench_options_free(bench_options *options);

bool bench_matches(const regex_t *pattern, const char *name);

#endif
