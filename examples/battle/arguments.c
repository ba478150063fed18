#include "arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

uint32_t argument_number(const char *program, const char *option, uint32_t least, uint32_t most) {
    char *end;
    long long value = strtoll(optarg, &end, 10);
    if (end == optarg || *end || value < least || value > most) {
        fprintf(stderr, "%s: --%s takes a whole number from %u to %u, not \"%s\"\n", program, option, (unsigned)least,
                (unsigned)most, optarg);
        exit(EXIT_USAGE);
    }
    return (uint32_t)value;
}

void arguments_end(const char *program, int argc, char **argv) {
    if (optind < argc) {
        fprintf(stderr, "%s: \"%s\" is not an option\n", program, argv[optind]);
        arguments_refuse(program);
    }
}

void arguments_refuse(const char *program) {
    fprintf(stderr, "%s: --help lists the options\n", program);
    exit(EXIT_USAGE);
}

uint32_t default_thread_count(void) {
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    return processors < 1 ? 1 : processors > 8 ? 8 : (uint32_t)processors;
}
