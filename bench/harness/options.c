#include "harness/options.h"

#include "harness/case.h"
#include "harness/support.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTITIES = 100000000, MAX_REPETITIONS = 1000 };

typedef enum option_id { CSV, JSON, FILTER, ENTITIES, LIBRARIES, REPETITIONS, OPTION_COUNT } option_id;

static const struct {
    const char *name;
    const char *value;
    const char *fallback;
    const char *help;
} known[OPTION_COUNT] = {
    [CSV] = {"--csv", "FILE", NULL, "also write workload,entities,library,cost rows"},
    [JSON] = {"--json", "FILE", NULL, "also write the whole table, with its ratios and targets"},
    [FILTER] = {"--filter", "REGEX", ".", "run the workloads whose name contains a match"},
    [ENTITIES] = {"--entities", "N[,N...]", "1000,100000,1000000",
                  "world sizes; scale-* and stall-* go to ten times the greatest"},
    [LIBRARIES] = {"--libraries", "REGEX", ".", "run the libraries whose name contains a match"},
    [REPETITIONS] = {"--repetitions", "N", "7", "keep the best of N; at most 3 for scale-* and stall-*"},
};

static void print_help(void) {
    puts("Usage: weft-bench [OPTION...]\nMeasures Weft and its rivals, and prints the ratios of their costs.\n");
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        printf("  %-13s %-9s %s", known[id].name, known[id].value, known[id].help);
        if (known[id].fallback) {
            printf(" (default: %s)", known[id].fallback);
        }
        putchar('\n');
    }
    printf("  %-23s print this text\n", "--help");
    puts("\nExit status: 0 even if a target is missed, 1 if checksums differ, 2 for any other error.\n\nWorkloads:");
    for (const bench_row *row = bench_rows; row->name; row++) {
        printf("  %s\n", row->name);
    }
}

static option_id find_option(const char *argument, size_t length) {
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (strlen(known[id].name) == length && strncmp(known[id].name, argument, length) == 0) {
            return id;
        }
    }
    bench_fail("unknown argument \"%s\" (see --help)", argument);
}

static size_t parse_count(option_id id, const char *text, size_t length, size_t limit) {
    char *end;
    unsigned long long count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || end != text + length || count < 1 || count > limit) {
        bench_fail("%s expects a whole number from 1 to %zu, found \"%.*s\"", known[id].name, limit, (int)length, text);
    }
    return (size_t)count;
}

static void parse_sizes(bench_options *options, const char *text) {
    do {
        if (options->size_count == BENCH_MAX_SIZES) {
            bench_fail("%s takes at most %d sizes", known[ENTITIES].name, BENCH_MAX_SIZES);
        }
        size_t length = strcspn(text, ",");
        options->sizes[options->size_count++] = parse_count(ENTITIES, text, length, MAX_ENTITIES);
        text += length;
    } while (*text++ == ',');
}

static void parse_pattern(option_id id, regex_t *pattern, const char *text) {
    int error = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (error != 0) {
        char reason[128];
        regerror(error, pattern, reason, sizeof reason);
        bench_fail("%s expects an extended regular expression, found \"%s\": %s", known[id].name, text, reason);
    }
}

void bench_options_parse(bench_options *options, int argc, char **argv) {
    const char *values[OPTION_COUNT];
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        values[id] = known[id].fallback;
    }
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            print_help();
            exit(EXIT_SUCCESS);
        }
        size_t length = strcspn(argv[i], "=");
        option_id id = find_option(argv[i], length);
        if (argv[i][length] == '=') {
            values[id] = argv[i] + length + 1;
        } else if (i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0) {
            values[id] = argv[++i];
        } else {
            bench_fail("%s needs a value (write %s %s)", known[id].name, known[id].name, known[id].value);
        }
    }

    *options = (bench_options){.csv_path = values[CSV], .json_path = values[JSON]};
    options->repetitions = parse_count(REPETITIONS, values[REPETITIONS], strlen(values[REPETITIONS]), MAX_REPETITIONS);
    parse_sizes(options, values[ENTITIES]);
    parse_pattern(FILTER, &options->rows, values[FILTER]);
    parse_pattern(LIBRARIES, &options->libraries, values[LIBRARIES]);
}

void bench_options_free(bench_options *options) {
    regfree(&options->rows);
    regfree(&options->libraries);
}

bool bench_matches(const regex_t *pattern, const char *name) {
    return regexec(pattern, name, 0, NULL, 0) == 0;
}
