// Plays rounds of the soak, each with the next seed, until one fails or there have been enough.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "soak.h"

enum { SECONDS_UNTIL_HUNG = 600, MOST_ROUNDS_TO_REACH_ALL = 40 };

typedef struct options {
    uint64_t seed, rounds, seconds;
} options;

static char replay_line[2 * PATH_BYTES];

static void print_replay_line(int signal_number) {
    const ssize_t written = write(STDERR_FILENO, replay_line, strlen(replay_line));
    (void)written;
    _exit(128 + signal_number);
}

static bool parse(int argc, char **argv, options *o) {
    for (int i = 1; i < argc; i += 2) {
        uint64_t *number = strcmp(argv[i], "--seed") == 0      ? &o->seed
                           : strcmp(argv[i], "--rounds") == 0  ? &o->rounds
                           : strcmp(argv[i], "--seconds") == 0 ? &o->seconds
                                                               : NULL;
        if (!number || i + 1 == argc || !argv[i + 1][0] || argv[i + 1][strspn(argv[i + 1], "0123456789")]) {
            return false;
        }
        *number = strtoull(argv[i + 1], NULL, 10);
    }
    return !o->rounds != !o->seconds;
}

// A short run plays some more rounds if a rare thing has yet to happen.
static bool goes_on(options o, uint64_t played, time_t start, const tally *counts) {
    return (o.rounds ? played < o.rounds : difftime(time(NULL), start) < (double)o.seconds) ||
           (o.rounds != 1 && played < MOST_ROUNDS_TO_REACH_ALL && !review_tally(counts, false));
}

static bool play_rounds(const char *program, const char *scratch, options o, tally *counts) {
    const time_t start = time(NULL);
    uint64_t played = 0;
    for (; goes_on(o, played, start, counts); played++) {
        const uint64_t seed = o.seed + played;
        (void)snprintf(replay_line, sizeof replay_line,
                       "To replay the round that failed: %s --seed %" PRIu64 " --rounds 1\n", program, seed);
        alarm(SECONDS_UNTIL_HUNG);
        const model_result result = soak_round(seed, PLUGIN_FOLDER, scratch, counts);
        if (result.failure[0]) {
            (void)fprintf(stderr, "%s\n%s", result.failure, replay_line);
            return false;
        }
    }
    printf("%" PRIu64 " rounds agreed with the reference\n", played);
    return true;
}

int main(int argc, char **argv) {
    options o = {.seed = (uint64_t)time(NULL)};
    if (!parse(argc, argv, &o)) {
        (void)fprintf(
            stderr,
            "Usage: %s [--seed FIRST] (--rounds N | --seconds N)\nWith WEFT_SOAK_TRACE set, it prints each step.\n",
            argv[0]);
        return 2;
    }
    char scratch[] = PLUGIN_FOLDER "/scratch-XXXXXX";
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return 2;
    }
    // A sanitizer that is told to abort comes here too.
    (void)signal(SIGABRT, print_replay_line);
    (void)signal(SIGALRM, print_replay_line);
#ifndef SANITIZED
    (void)signal(SIGSEGV, print_replay_line);
#endif
    printf("The first seed is %" PRIu64 "\n", o.seed);
    (void)fflush(stdout);
    tally counts = {0};
    const bool agreed = play_rounds(argv[0], scratch, o, &counts);
    // One round is for replaying, and is too short to reach everything.
    const bool complete = !agreed || review_tally(&counts, true) || o.rounds == 1;
    if (!complete) {
        (void)fputs("Something never happened, so the run proves too little\n", stderr);
    }
    (void)rmdir(scratch);
    return agreed && complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
