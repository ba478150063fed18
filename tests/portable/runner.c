// The main of a test program that is built without Criterion. Tests use globals, so a process runs only one.
// Usage: PROGRAM --list | SUITE/NAME [VARIABLE=VALUE]
// The variable goes into the environment, which a program for Node does not inherit.
#define _XOPEN_SOURCE 700
#include <criterion/criterion.h>

#include <stdarg.h>
#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static runner_entry *entries;
static bool failed;

void runner_add(runner_entry *entry) {
    entry->next = entries;
    entries = entry;
}

#define PRINT_LINE(format)                                                                                             \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        (void)vfprintf(stderr, (format) ? (format) : "", arguments);                                                   \
        va_end(arguments);                                                                                             \
        (void)fputc('\n', stderr);                                                                                     \
    } while (0)

static void begin_failure(const char *file, int line, const char *condition) {
    failed = true;
    (void)fprintf(stderr, "%s:%d: %s%s", file, line, condition ? condition : "", condition ? " is false. " : "");
}

void runner_fail(const char *file, int line, const char *condition, const char *format, ...) {
    begin_failure(file, line, condition);
    PRINT_LINE(format);
    exit(EXIT_FAILURE);
}

void runner_expect(const char *file, int line, const char *condition, const char *format, ...) {
    begin_failure(file, line, condition);
    PRINT_LINE(format);
}

void runner_skip(const char *format, ...) {
    PRINT_LINE(format);
    exit(failed ? EXIT_FAILURE : EXIT_SKIPPED);
}

void runner_warn(const char *format, ...) {
    PRINT_LINE(format);
}

static void call(void (*function)(void)) {
    if (function) {
        function();
    }
}

static int run(const runner_entry *test, const char *name) {
    runner_entry suite = {0};
    for (const runner_entry *entry = entries; entry; entry = entry->next) {
        if (!entry->body && strcmp(entry->suite, test->suite) == 0) {
            suite = *entry;
        }
    }
    call(suite.init);
    call(test->init);
    test->body();
    call(test->fini);
    call(suite.fini);
    // An emulator or Node may end early with status 0, so the status alone does not show that the test got here.
    printf("%s %s\n", failed ? "failed" : "passed", name);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const bool lists = argc == 2 && strcmp(argv[1], "--list") == 0;
    for (const runner_entry *entry = entries; entry && argc >= 2; entry = entry->next) {
        if (!entry->body) {
            continue;
        }
        char name[256];
        (void)snprintf(name, sizeof name, "%s/%s", entry->suite, entry->name);
        if (lists) {
            puts(name);
        } else if (strcmp(name, argv[1]) == 0) {
            return argc > 2 && putenv(argv[2]) != 0 ? EXIT_USAGE : run(entry, name);
        }
    }
    if (!lists) {
        (void)fputs("Give --list, or one of the tests that it names.\n", stderr);
    }
    return lists ? EXIT_SUCCESS : EXIT_USAGE;
}
