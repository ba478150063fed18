// The parser's numbers, bools, texts, enums, flags and entities.
#include "reflect/parse.h"
#include "reflect/scalar.h"

#include <inttypes.h>

static wf_span trimmed(wf_span text) {
    while (text.size && (unsigned char)text.text[text.size - 1] <= ' ') {
        text.size--;
    }
    while (text.size && (unsigned char)*text.text <= ' ') {
        text = (wf_span){text.text + 1, text.size - 1};
    }
    return text;
}

static bool mismatch(wf_parser *parser, wf_shape shape, const char *at) {
    static const char *const wanted[] = {
        [WEFT_CATEGORY_BOOL] = "true or false",
        [WEFT_CATEGORY_NUMBER] = "a number",
        [WEFT_CATEGORY_ENTITY] = "an id such as \"#256\" or null",
        [WEFT_CATEGORY_ENUM] = "the name of a value",
        [WEFT_CATEGORY_FLAGS] = "a list of names",
        [WEFT_CATEGORY_TEXT] = "a text in quotes",
    };
    const bool one_char = shape.kind == WEFT_TYPE_CHAR && !shape.count;
    return weft_parser_misfit(parser, shape, at, WEFT_ERROR_TYPE_MISMATCH,
                              one_char ? "a number or one byte in quotes" : wanted[weft_shape_category(shape)]);
}

static inline void store_low_bits(void *value, uint64_t bits, size_t size) {
    if (size == 4) {
        memcpy(value, &(uint32_t){(uint32_t)bits}, 4);
    } else if (size == 8) {
        memcpy(value, &bits, 8);
    } else if (size == 2) {
        memcpy(value, &(uint16_t){(uint16_t)bits}, 2);
    } else {
        *(unsigned char *)value = (unsigned char)bits;
    }
}

static COLD bool integer_misfit(wf_parser *parser, wf_shape shape, const char *at, uint64_t below, uint64_t above) {
    char wanted[80] = "";
    weft_text_append(wanted, sizeof wanted, "a whole number from %s%" PRIu64 " to %" PRIu64, below ? "-" : "", below,
                     above);
    return weft_parser_misfit(parser, shape, at, WEFT_ERROR_OUT_OF_RANGE,
                              shape.kind == WEFT_TYPE_BOOL ? "true or false" : wanted);
}

// Also for a bool, an enum and flags.
static inline bool take_integer(wf_parser *parser, wf_shape shape, void *value, const wf_decimal *number,
                                const char *at) {
    const weft_field_type kind = shape.type ? shape.type->desc.element_type : shape.kind;
    const bool is_signed = kind >= WEFT_TYPE_I8 && kind <= WEFT_TYPE_I64;
    const uint64_t above = kind == WEFT_TYPE_BOOL ? 1 : UINT64_MAX >> (64 - 8 * shape.size + is_signed);
    const uint64_t below = is_signed ? above + 1 : 0;
    uint64_t magnitude = number->digits;
    if (UNLIKELY(((number->exponent || number->rest) && weft_decimal_magnitude(number, &magnitude) != DECIMAL_WHOLE) ||
                 magnitude > (number->negative ? below : above))) {
        return integer_misfit(parser, shape, at, below, above);
    }
    store_low_bits(value, number->negative ? 0 - magnitude : magnitude, shape.size);
    return true;
}

// One that was written as a float is shown as one.
static void print_bound(char *text, double bound) {
    const bool narrow = bound > -1e7 && bound < 1e7 && (float)bound == bound;
    *(narrow ? weft_print_f32(text, (float)bound) : weft_print_f64(text, bound)) = '\0';
}

static NOINLINE bool check_range(wf_parser *parser, wf_shape shape, const void *value, const char *at) {
    double number = 0;
    (void)weft_scalar_convert(&number, WEFT_TYPE_F64, value, shape.kind);
    if (shape.kind == WEFT_TYPE_BOOL || range_admits(parser->range, shape.kind, number)) {
        return true;
    }
    char min[NUMBER_TEXT_BYTES], max[NUMBER_TEXT_BYTES], wanted[2 * NUMBER_TEXT_BYTES] = "";
    print_bound(min, parser->range->min);
    print_bound(max, parser->range->max);
    weft_text_append(wanted, sizeof wanted, "a number from %s to %s", min, max);
    // The value has been written, so this cannot be a drop.
    weft_json_expected(parser->json, at, weft_parser_trail(parser, true).text, wanted);
    parser->json->status = parser->json->error->status = WEFT_ERROR_OUT_OF_RANGE;
    return false;
}

// A whole number that was saved as an integer, and now goes into a float.
static NOINLINE bool check_digits_kept(wf_parser *parser, wf_shape shape, const void *value, const wf_decimal *number,
                                       const char *at) {
    const weft_field_type was = shape_scalar(weft_parser_saved(parser));
    uint64_t magnitude = 0;
    double real = 0;
    (void)weft_scalar_convert(&real, WEFT_TYPE_F64, value, shape.kind);
    real = real < 0 ? -real : real;
    return was < WEFT_TYPE_I8 || was > WEFT_TYPE_U64 || weft_decimal_magnitude(number, &magnitude) != DECIMAL_WHOLE ||
           (real < 0x1p64 && (uint64_t)real == magnitude) ||
           weft_parser_note(parser, at, true, "%s was %s%" PRIu64 ", and is now the nearest %s",
                            weft_parser_trail(parser, false).text, number->negative ? "-" : "", magnitude,
                            shape_name(shape));
}

static inline bool take_number(wf_parser *parser, wf_shape shape, void *value, const wf_decimal *number,
                               const char *at) {
    char before[8];
    memcpy(before, value, UNLIKELY(parser->range) ? shape.size : 0);
    float narrow;
    double wide;
    if (shape.kind == WEFT_TYPE_F32 && weft_decimal_to_f32(number, &narrow)) {
        memcpy(value, &narrow, sizeof narrow);
    } else if (shape.kind == WEFT_TYPE_F64 && weft_decimal_to_f64(number, &wide)) {
        memcpy(value, &wide, sizeof wide);
    } else if (UNLIKELY(shape.kind == WEFT_TYPE_F32 || shape.kind == WEFT_TYPE_F64)) {
        return weft_parser_misfit(parser, shape, at, WEFT_ERROR_OUT_OF_RANGE,
                                  shape.size == 4 ? "a number within 3.4e38 of zero"
                                                  : "a number within 1.7e308 of zero");
    } else if (!take_integer(parser, shape, value, number, at)) {
        return false;
    }
    if (UNLIKELY(parser->retyped) && (shape.kind == WEFT_TYPE_F32 || shape.kind == WEFT_TYPE_F64) &&
        !check_digits_kept(parser, shape, value, number, at)) {
        return false;
    }
    // An editor must be able to write back what it has printed.
    return !parser->range || shape.type || (parser->editing && memcmp(before, value, shape.size) == 0) ||
           check_range(parser, shape, value, at);
}

static bool spell_number(wf_parser *parser, wf_shape shape, void *value, wf_span text, const char *at) {
    wf_decimal number;
    if (decimal_scan_all(&number, text)) {
        return take_number(parser, shape, value, &number, at);
    }
    if (shape.kind == WEFT_TYPE_BOOL && (weft_span_is_like(text, "true") || weft_span_is_like(text, "false"))) {
        store_low_bits(value, text.size == 4, 1);
        return true;
    }
    const bool has_sign = text.size && (*text.text == '-' || *text.text == '+');
    const wf_span word = {text.text + has_sign, text.size - has_sign};
    const bool nan = weft_span_is_like(word, "nan"), negative = has_sign && *text.text == '-' && !nan;
    if ((shape.kind == WEFT_TYPE_F32 || shape.kind == WEFT_TYPE_F64) &&
        (nan || weft_span_is_like(word, "infinity") || weft_span_is_like(word, "inf"))) {
        const uint64_t bits =
            shape.size == 4 ? (nan ? 0x7fc00000U : 0x7f800000U) : (uint64_t)(nan ? 0x7ff8 : 0x7ff0) << 48;
        store_low_bits(value, bits | (uint64_t)negative << (8 * shape.size - 1), shape.size);
        return !parser->range || check_range(parser, shape, value, at);
    }
    char pointed[32] = "";
    char *comma = text.size < sizeof pointed ? strchr(memcpy(pointed, text.text, text.size), ',') : NULL;
    if (comma) {
        *comma = '.';
    }
    const bool advise = comma && decimal_scan_all(&number, span_of(pointed));
    const bool dropped = mismatch(parser, shape, at);
    if (!dropped && advise && parser->json->status == WEFT_ERROR_TYPE_MISMATCH) {
        weft_text_append(parser->json->error->message, sizeof parser->json->error->message, " (write %s)", pointed);
    }
    return dropped;
}

// One name or number. `*number` stays as it is if that is dropped.
static bool spell_enumerator(wf_parser *parser, wf_shape shape, wf_span text, const char *at, int64_t *number) {
    const wf_spelling spelling = weft_spell_part(shape.type, text);
    if (spelling.likeness && !spelling.rival) {
        *number = shape.type->desc.enumerators[spelling.index].value;
        return spelling.likeness != LIKE_A_FORMER_NAME ||
               weft_parser_note(parser, at, false, "%s: \"%.*s\" is now called %s",
                                weft_parser_trail(parser, false).text, SPAN_SHOWN(text), spelling.name);
    }
    wf_decimal decimal;
    if (!decimal_scan_all(&decimal, text)) {
        return weft_parser_stranger(parser, shape.type, &spelling, at);
    }
    char held[8];
    store_low_bits(held, (uint64_t)*number, shape.size);
    const bool taken = take_integer(parser, shape, held, &decimal, at);
    *number = weft_enum_load(shape.type, held);
    return taken;
}

static bool spell_flags(wf_parser *parser, wf_shape shape, wf_span text, const char *at, uint64_t *bits) {
    // Dropping a number skips the string again, which may rewrite the text, but with the same bytes.
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && text.text[end] != '|') {
            end++;
        }
        const wf_span piece = {text.text + start, end - start};
        const bool exact = weft_spell_part(shape.type, piece).likeness == LIKE_EXACTLY;
        int64_t number = 0;
        if (!spell_enumerator(parser, shape, exact ? piece : trimmed(piece), at, &number)) {
            return false;
        }
        *bits |= (uint64_t)number;
    }
    return true;
}

static bool parse_flag_list(wf_parser *parser, wf_shape shape, void *value) {
    wf_json *json = parser->json;
    // The flags are checked together, against those that were set before.
    const bool editing = parser->editing;
    parser->editing = false;
    uint64_t bits = 0;
    for (wf_json_list items = json_enter(json); weft_json_item(json, &items);) {
        char held[8] = {0};
        const wf_json_kind kind = json_peek(json);
        if (kind == JSON_ARRAY ? mismatch(parser, shape, json->at) : weft_parse_leaf(parser, shape, held)) {
            bits |= (uint64_t)weft_enum_load(shape.type, held);
        }
    }
    parser->editing = editing;
    store_low_bits(value, bits, shape.size);
    return json->status == WEFT_OK;
}

static const char *scan_u32(const char *at, const char *end, uint64_t *number) {
    const char *start = at;
    for (*number = 0; at < end && *at >= '0' && *at <= '9' && *number <= UINT32_MAX; at++) {
        *number = *number * 10 + (uint64_t)(*at - '0');
    }
    return at > start && *number <= UINT32_MAX ? at : NULL;
}

bool weft_parse_id(wf_span text, weft_entity *entity) {
    const char *end = text.text + text.size;
    uint64_t index = 0, generation = 1;
    const char *at = text.size && *text.text == '#' ? scan_u32(text.text + 1, end, &index) : NULL;
    if (at && at < end && *at == 'v') {
        at = scan_u32(at + 1, end, &generation);
    }
    if (at == end) {
        entity->id = generation << 32 | index;
    }
    return at == end;
}

static bool take_reference(wf_parser *parser, void *value, weft_entity entity, wf_span label, const char *at) {
    if ((entity.id || label.size) && parser->refer && !parser->refer(parser, label, at, &entity)) {
        return false;
    }
    memcpy(value, &entity, sizeof entity);
    return true;
}

static bool take_bare_index(wf_parser *parser, wf_shape shape, void *value, const wf_decimal *number, const char *at) {
    uint64_t index;
    if (weft_decimal_magnitude(number, &index) != DECIMAL_WHOLE || number->negative || index > UINT32_MAX) {
        return mismatch(parser, shape, at);
    }
    return take_reference(parser, value, (weft_entity){(uint64_t)1 << 32 | index}, span_of(""), at);
}

static bool spell_entity(wf_parser *parser, wf_shape shape, void *value, wf_span text, const char *at) {
    weft_entity entity = WEFT_NULL_ENTITY;
    if (!text.size || weft_parse_id(text, &entity)) {
        return take_reference(parser, value, entity, span_of(""), at);
    }
    return parser->refer ? take_reference(parser, value, entity, text, at) : mismatch(parser, shape, at);
}

static bool spell_text(wf_parser *parser, wf_shape shape, void *value, wf_span text, const char *at) {
    const weft_status status = weft_shape_set_text(shape, value, text.text, text.size);
    if (status != WEFT_ERROR_OUT_OF_RANGE) {
        return weft_parser_check(parser, at, status);
    }
    char wanted[64] = "";
    weft_text_append(wanted, sizeof wanted, "a text of at most %u bytes", (unsigned)shape.count - 1);
    return weft_parser_misfit(parser, shape, at, status, wanted);
}

bool weft_parse_spelled(wf_parser *parser, wf_shape shape, void *value, wf_span text, const char *at) {
    uint64_t bits = 0;
    int64_t number;
    switch (weft_shape_category(shape)) {
    case WEFT_CATEGORY_TEXT:
        return spell_text(parser, shape, value, text, at);
    case WEFT_CATEGORY_ENTITY:
        return spell_entity(parser, shape, value, text, at);
    case WEFT_CATEGORY_ENUM:
        number = weft_enum_load(shape.type, value);
        spell_enumerator(parser, shape, weft_spell_part(shape.type, text).likeness ? text : trimmed(text), at, &number);
        store_low_bits(value, (uint64_t)number, shape.size);
        return parser->json->status == WEFT_OK;
    case WEFT_CATEGORY_FLAGS:
        spell_flags(parser, shape, text, at, &bits);
        store_low_bits(value, bits, shape.size);
        return parser->json->status == WEFT_OK;
    default:
        return spell_number(parser, shape, value, trimmed(text), at);
    }
}

bool weft_parser_check_named(wf_parser *parser, wf_shape shape, const void *value, int64_t before, const char *at) {
    const weft_component_desc *desc = &shape.type->desc;
    const int64_t number = weft_enum_load(shape.type, value);
    uint64_t nameless = (uint64_t)number & ~(uint64_t)before;
    for (size_t i = 0; i < desc->enumerator_count; i++) {
        nameless &= ~(uint64_t)desc->enumerators[i].value;
    }
    const bool named =
        shape.kind == WEFT_TYPE_FLAGS ? !nameless : number == before || weft_enum_by_value(shape.type, number);
    return named || weft_json_fail(parser->json, at, WEFT_ERROR_OUT_OF_RANGE,
                                   "%s has no name for that number (give a name)", desc->name);
}

static NOINLINE bool parse_other_leaf(wf_parser *parser, wf_shape shape, void *value, wf_json_kind kind) {
    wf_json *json = parser->json;
    const weft_category category = weft_shape_category(shape);
    const char *at = json->at;
    wf_decimal number;
    wf_span text;
    if (kind == JSON_NUMBER && category != WEFT_CATEGORY_TEXT) {
        return weft_json_number(json, &number) &&
               (shape.type ? take_integer : take_bare_index)(parser, shape, value, &number, at);
    }
    if (kind == JSON_ARRAY && category == WEFT_CATEGORY_FLAGS) {
        return parse_flag_list(parser, shape, value);
    }
    if (kind == JSON_WORD && weft_json_take_word(json, "null")) {
        return category == WEFT_CATEGORY_TEXT || category == WEFT_CATEGORY_ENTITY || category == WEFT_CATEGORY_FLAGS
                   ? weft_parse_spelled(parser, shape, value, span_of(""), at)
                   : mismatch(parser, shape, at);
    }
    if (kind == JSON_STRING || (kind == JSON_WORD && category != WEFT_CATEGORY_TEXT)) {
        if (!weft_json_text(json, &text)) {
            return false;
        }
        // In quotes, a digit or a space is a character too.
        return shape.kind == WEFT_TYPE_CHAR && !shape.count && text.size == 1
                   ? take_number(parser, shape, value, &(wf_decimal){.digits = (unsigned char)*text.text}, at)
                   : weft_parse_spelled(parser, shape, value, text, at);
    }
    return mismatch(parser, shape, at);
}

bool weft_parse_leaf(wf_parser *parser, wf_shape shape, void *value) {
    wf_json *json = parser->json;
    const wf_json_kind kind = json_peek(json);
    const char *at = json->at;
    if (parser->editing && kind_is_enum(shape.kind)) {
        const int64_t before = weft_enum_load(shape.type, value);
        return parse_other_leaf(parser, shape, value, kind) &&
               weft_parser_check_named(parser, shape, value, before, at);
    }
    if (kind != JSON_NUMBER || shape.kind >= WEFT_TYPE_ENTITY || shape.count) {
        return parse_other_leaf(parser, shape, value, kind);
    }
    wf_decimal number;
    return weft_json_number(json, &number) && take_number(parser, shape, value, &number, at);
}

static inline bool ends_plainly(const char *at, const char *end) {
    return at < end && (*at == ',' || *at == ']' || *at == '}');
}

// Returns the end of the number, or NULL.
static inline const char *take_plain_integer(const char *at, const char *end, wf_shape shape, void *value) {
    const bool is_signed = shape.kind <= WEFT_TYPE_I64, negative = is_signed && *at == '-';
    const char *const first = at + negative;
    uint64_t magnitude = 0;
    for (at = first; at < end && (unsigned char)*at - (unsigned)'0' < 10; at++) {
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    }
    if (at == first || at - first > 19 || magnitude > UINT64_MAX >> (64 - 8 * shape.size + is_signed) ||
        !ends_plainly(at, end)) {
        return NULL;
    }
    store_low_bits(value, negative ? 0 - magnitude : magnitude, shape.size);
    return at;
}

static inline const char *take_plain_float(const char *at, const char *end, wf_shape shape, void *value) {
    wf_decimal number;
    float narrow;
    double wide;
    at = weft_decimal_scan(&number, at, end);
    if (!at || !ends_plainly(at, end)) {
        return NULL;
    }
    if (shape.kind == WEFT_TYPE_F32) {
        return weft_decimal_to_f32(&number, &narrow) ? (memcpy(value, &narrow, sizeof narrow), at) : NULL;
    }
    return weft_decimal_to_f64(&number, &wide) ? (memcpy(value, &wide, sizeof wide), at) : NULL;
}

size_t weft_parse_plain_numbers(wf_json *json, wf_shape shape, char *values, size_t count) {
    const char *at = json->at, *const end = json->end;
    size_t done = 0;
    for (; done < count && shape.kind >= WEFT_TYPE_I8 && end - at > 2 && (!done || *at == ','); done++) {
        at += done > 0;
        at += *at == ' ';
        char *value = values + done * shape.size;
        at = shape.kind < WEFT_TYPE_F32 ? take_plain_integer(at, end, shape, value)
                                        : take_plain_float(at, end, shape, value);
        if (!at) {
            break;
        }
        json->at = at;
    }
    return done;
}
