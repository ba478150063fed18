// Reading the literal of a comparison as a value of the field that it is compared with.
#include "scene/filter.h"

#include "base/number.h"

static wf_span compared_field(const wf_test *test) {
    return span_between(test->subject.name.text, test->subject.path.text + test->subject.path.size);
}

static bool fail_literal(const wf_test *test, wf_scanner *scanner, wf_span literal, const char *expected) {
    return SCAN_FAIL(scanner, literal, WEFT_ERROR_TYPE_MISMATCH, "%.*s expects %s, found %s%.*s%s",
                     SPAN_SHOWN(compared_field(test)), expected, is_quote(*literal.text) ? "the text " : "\"",
                     SPAN_SHOWN(literal), is_quote(*literal.text) ? "" : "\"");
}

static bool fail_symbol(const wf_test *test, wf_scanner *scanner, const char *reason) {
    return SCAN_FAIL(scanner, test->symbol, WEFT_ERROR_TYPE_MISMATCH, "\"%.*s\" does not apply to %.*s: %s",
                     SPAN_SHOWN(test->symbol), SPAN_SHOWN(compared_field(test)), reason);
}

static bool tests_equality(const wf_test *test) {
    return !(test->accepted & IS_LESS) == !(test->accepted & IS_GREATER);
}

// Rounded to the field's precision, so that a float that was set to 0.1 equals 0.1.
static bool bind_real(wf_test *test, wf_scanner *scanner) {
    const wf_span literal = test->literal;
    const bool single = test->probe.bits == 32, negative = *literal.text == '-';
    if (weft_span_is_like(literal, "nan")) {
        test->key = probe_last_key(&test->probe);
        return tests_equality(test) || fail_symbol(test, scanner, "NaN has no order (use == or !=)");
    }
    if (weft_span_is_like((wf_span){literal.text + negative, literal.size - negative}, "inf")) {
        test->key = key_of_real_bits((single ? UINT64_C(0xff) << 23 : UINT64_C(0x7ff) << 52) |
                                         (uint64_t)negative << (test->probe.bits - 1),
                                     test->probe.bits);
        return true;
    }
    wf_decimal decimal;
    if (!decimal_scan_all(&decimal, literal)) {
        return fail_literal(test, scanner, literal, "a number");
    }
    union {
        float narrow;
        double wide;
    } real = {.wide = 0};
    if (single ? !weft_decimal_to_f32(&decimal, &real.narrow) : !weft_decimal_to_f64(&decimal, &real.wide)) {
        return SCAN_FAIL(scanner, literal, WEFT_ERROR_OUT_OF_RANGE, "%.*s is too large for a %s (write inf)",
                         SPAN_SHOWN(literal), single ? "float" : "double");
    }
    test->key = probe_key(&test->probe, &real);
    return true;
}

// Exactly, also if the number has a fraction or the field cannot hold it.
static void bind_integer(wf_test *test, const wf_decimal *decimal) {
    uint64_t magnitude = 0;
    wf_wholeness wholeness = weft_decimal_magnitude(decimal, &magnitude);
    if (wholeness == DECIMAL_FRACTION) {
        wholeness = decimal->exponent > 0 ? DECIMAL_TOO_LARGE : wholeness;
        magnitude = decimal->digits;
        for (int32_t exponent = decimal->exponent; exponent < 0 && magnitude; exponent++) {
            magnitude /= 10;
        }
    }
    const uint64_t zero = probe_zero_key(&test->probe);
    const uint64_t most = decimal->negative ? zero : probe_last_key(&test->probe) - zero;
    const bool beyond = wholeness == DECIMAL_TOO_LARGE || magnitude > most;
    magnitude = beyond ? most : magnitude;
    test->key = decimal->negative ? zero - magnitude : zero + magnitude;
    test->tie = !beyond && wholeness == DECIMAL_WHOLE ? IS_EQUAL : decimal->negative ? IS_GREATER : IS_LESS;
}

// Gives the bits of a name, or of a whole number.
static bool read_constant(const wf_test *test, wf_scanner *scanner, wf_span name, uint64_t *bits) {
    wf_decimal decimal;
    wf_nearest nearest = {.wanted = name};
    if (weft_probe_constant(&test->probe, &nearest, bits)) {
        return true;
    }
    if (decimal_scan_all(&decimal, name)) {
        return (!decimal.negative && weft_decimal_magnitude(&decimal, bits) == DECIMAL_WHOLE &&
                *bits <= probe_last_key(&test->probe)) ||
               fail_literal(test, scanner, name, "bits that it can hold");
    }
    if (!test->probe.constants) {
        return fail_literal(test, scanner, name, "a number");
    }
    (void)SCAN_FAIL(scanner, name, WEFT_ERROR_NOT_FOUND, "%s has no constant \"%.*s\"",
                    test->probe.constants->desc.name, SPAN_SHOWN(name));
    return weft_scan_suggest(scanner, &nearest);
}

static bool read_constants(const wf_test *test, wf_scanner *scanner, uint64_t *bits) {
    const wf_span literal = test->literal;
    if (is_quote(*literal.text)) {
        wf_nearest nearest = {.wanted = test->text};
        return weft_probe_constant(&test->probe, &nearest, bits) ||
               fail_literal(test, scanner, literal, test->probe.constants ? "one of its constants" : "a number");
    }
    wf_scanner names = {.at = literal.text};
    *bits = 0;
    do {
        uint64_t more = 0;
        if (!read_constant(test, scanner, weft_scan_word(&names), &more)) {
            return false;
        }
        *bits |= more;
    } while (names.at < literal.text + literal.size && weft_scan_symbol(&names, "|"));
    return true;
}

static bool bind_whole(wf_test *test, wf_scanner *scanner) {
    wf_decimal decimal;
    if (test->kind == TEST_ORDER && decimal_scan_all(&decimal, test->literal)) {
        bind_integer(test, &decimal);
        return true;
    }
    const bool is_enum = test->probe.constants && !test->probe.flags;
    if (is_enum && test->kind == TEST_FLAGS) {
        return fail_symbol(test, scanner, "its constants are not flags (use ==)");
    }
    if (is_enum && !is_quote(*test->literal.text) && memchr(test->literal.text, '|', test->literal.size)) {
        return fail_literal(test, scanner, test->literal, "one constant (join comparisons with ||)");
    }
    if (!read_constants(test, scanner, &test->key)) {
        return false;
    }
    test->key &= probe_last_key(&test->probe);
    test->key ^= test->kind == TEST_FLAGS ? 0 : probe_zero_key(&test->probe);
    return true;
}

static bool bind_bool(wf_test *test, wf_scanner *scanner) {
    test->key = span_is(test->literal, "true") || span_is(test->literal, "1");
    return test->key || span_is(test->literal, "false") || span_is(test->literal, "0") ||
           fail_literal(test, scanner, test->literal, "true or false");
}

bool weft_test_bind(wf_test *test, wf_scanner *scanner) {
    const wf_probe_kind kind = test->probe.kind;
    test->tie = IS_EQUAL;
    if (test->kind == TEST_TRUTH) {
        test->key = 0;
        test->accepted = IS_GREATER;
        return kind == PROBE_BOOL ||
               SCAN_FAIL(scanner, compared_field(test), WEFT_ERROR_SYNTAX,
                         "%.*s is not a bool, so it needs a comparison", SPAN_SHOWN(compared_field(test)));
    }
    if (test->kind == TEST_CONTAINS && kind != PROBE_TEXT) {
        return fail_symbol(test, scanner, "it is not text");
    }
    if (test->kind == TEST_FLAGS && kind != PROBE_INTEGER) {
        return fail_symbol(test, scanner, "it is neither flags nor an integer");
    }
    if ((kind == PROBE_BOOL || kind == PROBE_ENTITY) && !tests_equality(test)) {
        return fail_symbol(test, scanner, "it has no order (use == or !=)");
    }
    switch (kind) {
    case PROBE_REAL:
        return bind_real(test, scanner);
    case PROBE_INTEGER:
        return bind_whole(test, scanner);
    case PROBE_BOOL:
        return bind_bool(test, scanner);
    case PROBE_ENTITY:
        test->key = probe_key(&test->probe, &test->entity);
        return true;
    default:
        return true;
    }
}
