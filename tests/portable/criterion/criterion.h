// Stands in for Criterion on platforms that lack it, with as much of its interface as the tests use. runner.c has main.
#ifndef TESTS_PORTABLE_CRITERION_H
#define TESTS_PORTABLE_CRITERION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/// A test, or with no body the options of its suite.
typedef struct runner_entry {
    struct runner_entry *next;
    const char *suite, *name;
    void (*body)(void);
    void (*init)(void), (*fini)(void);
    double timeout; ///< Ignored: emulation is too slow for it.
} runner_entry;

void runner_add(runner_entry *entry);

/// In each of these, `format` may be NULL. A failed expectation lets the test go on.
_Noreturn void runner_fail(const char *file, int line, const char *condition, const char *format, ...);
void runner_expect(const char *file, int line, const char *condition, const char *format, ...);
_Noreturn void runner_skip(const char *format, ...);
void runner_warn(const char *format, ...);

#define RUNNER_ADD_(symbol, ...)                                                                                       \
    __attribute__((constructor)) static void symbol(void) {                                                            \
        static runner_entry entry = {__VA_ARGS__};                                                                     \
        runner_add(&entry);                                                                                            \
    }
#define RUNNER_TEST_(group, title, ...)                                                                                \
    static void group##_##title##_test(void);                                                                          \
    RUNNER_ADD_(group##_##title##_add, .suite = #group, .name = #title, .body = group##_##title##_test, __VA_ARGS__)   \
    static void group##_##title##_test(void)

// C11 wants an argument for each "...", so the public macros add one.
#define Test(...) RUNNER_TEST_(__VA_ARGS__, .next = NULL)
#define TestSuite(group, ...) RUNNER_ADD_(group##_add, .suite = #group, __VA_ARGS__) _Static_assert(1, "")

#define RUNNER_CHECK_(report, holds, text, ...) ((holds) ? (void)0 : report(__FILE__, __LINE__, text, __VA_ARGS__))
#define RUNNER_ONE_(report, test, a, ...) RUNNER_CHECK_(report, test(a), #test "(" #a ")", __VA_ARGS__)
#define RUNNER_TWO_(report, op, a, b, ...) RUNNER_CHECK_(report, (a)op(b), #a " " #op " " #b, __VA_ARGS__)
#define RUNNER_TEXTS_(op, a, b, ...)                                                                                   \
    RUNNER_CHECK_(runner_fail, strcmp(a, b) op 0, "strcmp(" #a ", " #b ") " #op " 0", __VA_ARGS__)

#define cr_assert(...) RUNNER_ONE_(runner_fail, !!, __VA_ARGS__, NULL)
#define cr_assert_not(...) RUNNER_ONE_(runner_fail, !, __VA_ARGS__, NULL)
#define cr_assert_null(...) RUNNER_ONE_(runner_fail, NULL ==, __VA_ARGS__, NULL)
#define cr_assert_not_null(...) RUNNER_ONE_(runner_fail, NULL !=, __VA_ARGS__, NULL)
#define cr_assert_eq(...) RUNNER_TWO_(runner_fail, ==, __VA_ARGS__, NULL)
#define cr_assert_neq(...) RUNNER_TWO_(runner_fail, !=, __VA_ARGS__, NULL)
#define cr_assert_lt(...) RUNNER_TWO_(runner_fail, <, __VA_ARGS__, NULL)
#define cr_assert_leq(...) RUNNER_TWO_(runner_fail, <=, __VA_ARGS__, NULL)
#define cr_assert_gt(...) RUNNER_TWO_(runner_fail, >, __VA_ARGS__, NULL)
#define cr_assert_geq(...) RUNNER_TWO_(runner_fail, >=, __VA_ARGS__, NULL)
#define cr_assert_str_eq(...) RUNNER_TEXTS_(==, __VA_ARGS__, NULL)
#define cr_assert_str_not_empty(...) RUNNER_TEXTS_(!=, "", __VA_ARGS__, NULL)
#define cr_assert_fail(...) runner_fail(__FILE__, __LINE__, NULL, __VA_ARGS__)
#define cr_expect(...) RUNNER_ONE_(runner_expect, !!, __VA_ARGS__, NULL)
#define cr_expect_eq(...) RUNNER_TWO_(runner_expect, ==, __VA_ARGS__, NULL)
#define cr_skip_test(...) runner_skip(__VA_ARGS__)
#define cr_log_warn(...) runner_warn(__VA_ARGS__)

#endif
