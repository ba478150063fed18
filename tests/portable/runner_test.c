// Tests for runner_test.sh. The name of each suite is the status with which its tests must end.
#include <criterion/criterion.h>

static int one = 1, two = 2;
static const char *nothing, *text = "text", *empty = "";

// Each check is tried both ways.
#define BOTH(check, right, wrong)                                                                                      \
    Test(status_0, check##_holds) {                                                                                    \
        check right;                                                                                                   \
    }                                                                                                                  \
    Test(status_1, check##_fails) {                                                                                    \
        check wrong;                                                                                                   \
    }                                                                                                                  \
    _Static_assert(1, "")

BOTH(cr_assert, (one), (!one, "with %s", text));
BOTH(cr_assert_not, (!one), (one));
BOTH(cr_assert_null, (nothing), (text));
BOTH(cr_assert_not_null, (text), (nothing));
BOTH(cr_assert_eq, (one, 1), (one, two));
BOTH(cr_assert_neq, (one, two), (one, 1));
BOTH(cr_assert_lt, (one, two), (one, 1));
BOTH(cr_assert_leq, (one, 1), (two, one));
BOTH(cr_assert_gt, (two, one), (one, 1));
BOTH(cr_assert_geq, (one, 1), (one, two));
BOTH(cr_assert_str_eq, (text, "text"), (text, "texts"));
BOTH(cr_assert_str_not_empty, (text), (empty));
BOTH(cr_expect, (one), (!one));
BOTH(cr_expect_eq, (one, 1), (one, two));

Test(status_1, an_outright_failure) {
    cr_assert_fail("%s", text);
}

Test(status_77, a_skip) {
    cr_skip_test("%s", text);
}

static bool prepared;

static void prepare(void) {
    prepared = true;
}

static void object(void) {
    cr_assert_fail("%s", text);
}

TestSuite(status_0, .init = prepare);

Test(status_0, its_suite_prepares_it) {
    cr_assert(prepared);
}

Test(status_1, a_failure_after_its_body, .fini = object) {
    cr_log_warn("%s", text);
}
