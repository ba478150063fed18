#include "reflect/print.h"

#include "base/bits.h"
#include "base/number.h"
#include "base/wire.h"
#include "reflect/describe.h"

#define NUMBERS_A_LINE 16
#define MOST_ITEMS_INLINE 4
#define SCALAR_TEXT_BYTES (NUMBER_TEXT_BYTES + 2)

char *weft_print_id(char *text, weft_entity entity) {
    *text = '#';
    text = weft_print_u64(text + 1, (uint32_t)entity.id);
    *text = 'v';
    return entity.id >> 32 == 1 ? text : weft_print_u64(text + 1, entity.id >> 32);
}

void weft_print_entity(wf_printer *printer, weft_entity entity) {
    entity = entity.id && printer->remap ? printer->remap(entity, printer->context) : entity;
    if (!entity.id) {
        OUTPUT_LITERAL(printer->output, "null");
        return;
    }
    char *out = output_room(printer->output, ENTITY_TEXT_BYTES + 2);
    *out = '"';
    out = weft_print_id(out + 1, entity);
    *out = '"';
    output_advance(printer->output, out + 1);
}

void weft_print_break(wf_printer *printer, bool comma) {
    const size_t indent = 2 * (size_t)printer->level;
    char *out = output_room(printer->output, indent + 2 + 8);
    *out = ',';
    out += comma;
    *out++ = '\n';
    for (size_t done = 0; done < indent; done += 8) {
        memset(out + done, ' ', 8);
    }
    output_advance(printer->output, out + indent);
}

void weft_print_key(wf_printer *printer, const char *name) {
    weft_output_quoted(printer->output, name, strlen(name));
    OUTPUT_LITERAL(printer->output, ": ");
}

// The top bit of the first byte that ends a name or may need an escape. Later bits mean nothing.
static inline uint64_t unusual_bytes(uint64_t word) {
    const uint64_t ones = 0x0101010101010101U;
    return (word | (word - ones * ('"' + 1)) | ((word ^ ones * '\\') - ones)) & ones << 7;
}

FORCE_INLINE void print_padded_key(wf_printer *printer, const char *name) {
    char *const out = output_room(printer->output, WEFT_MAX_NAME + NAME_PADDING + 4);
    size_t length = 0;
    uint64_t stops;
    *out = '"';
    do {
        memcpy(out + 1 + length, name + length, sizeof stops);
        stops = unusual_bytes(load_u64(name + length));
        length += stops ? lowest_bit(stops) / 8 : sizeof stops;
    } while (!stops);
    if (UNLIKELY(name[length])) {
        weft_print_key(printer, name);
        return;
    }
    memcpy(out + 1 + length, "\": ", 4);
    output_advance(printer->output, out + length + 4);
}

void weft_print_padded_key(wf_printer *printer, const char *name) {
    print_padded_key(printer, name);
}

// JSON has no words for what is not finite, so those go in quotes.
static NOINLINE char *quote_word(char *text, char *end) {
    memmove(text + 1, text, (size_t)(end - text));
    text[0] = end[1] = '"';
    return end + 2;
}

// In room for SCALAR_TEXT_BYTES. Returns the end.
FORCE_INLINE char *spell_scalar(char *text, weft_field_type kind, const void *value) {
    char *end;
#define PRINT_AS(T, print)                                                                                             \
    {                                                                                                                  \
        T number;                                                                                                      \
        memcpy(&number, value, sizeof number);                                                                         \
        end = print(text, number);                                                                                     \
        break;                                                                                                         \
    }
    switch (kind) {
    case WEFT_TYPE_BOOL:
        memcpy(text, *(const unsigned char *)value ? "true" : "false", 5);
        return text + (*text == 't' ? 4 : 5);
    case WEFT_TYPE_I8:
        PRINT_AS(int8_t, weft_print_i64)
    case WEFT_TYPE_I16:
        PRINT_AS(int16_t, weft_print_i64)
    case WEFT_TYPE_I32:
        PRINT_AS(int32_t, weft_print_i64)
    case WEFT_TYPE_I64:
        PRINT_AS(int64_t, weft_print_i64)
    case WEFT_TYPE_U16:
        PRINT_AS(uint16_t, weft_print_u64)
    case WEFT_TYPE_U32:
        PRINT_AS(uint32_t, weft_print_u64)
    case WEFT_TYPE_U64:
        PRINT_AS(uint64_t, weft_print_u64)
    case WEFT_TYPE_F32:
        PRINT_AS(float, weft_print_f32)
    case WEFT_TYPE_F64:
        PRINT_AS(double, weft_print_f64)
    default:
        PRINT_AS(uint8_t, weft_print_u64)
    }
#undef PRINT_AS
    return UNLIKELY(end[-1] > '9') ? quote_word(text, end) : end;
}

FORCE_INLINE void print_scalar(wf_output *output, weft_field_type kind, const void *value) {
    output_advance(output, spell_scalar(output_room(output, SCALAR_TEXT_BYTES), kind, value));
}

static void print_name(wf_output *output, const char *name, bool bare) {
    (bare ? weft_output_bytes : weft_output_quoted)(output, name, strlen(name));
}

static void print_enum(wf_output *output, const wf_type *type, const void *value, bool bare) {
    ASSUME(type);
    const weft_enumerator *enumerator = weft_enum_by_value(type, weft_enum_load(type, value));
    if (enumerator) {
        print_name(output, enumerator->name, bare);
    } else {
        print_scalar(output, type->desc.element_type, value);
    }
}

// Single bits come first: a name for several, such as "all", is the likeliest to change its meaning.
static void print_flags(wf_output *output, const wf_type *type, const void *value, bool bare) {
    ASSUME(type);
    const char *const separator = bare ? " | " : ", ";
    const uint64_t bits = enumerator_bits(weft_enum_load(type, value), type->desc.size);
    uint64_t left = bits;
    weft_output_text(output, bare ? "" : "[");
    for (int several = 0; several < 2; several++) {
        for (size_t i = 0; left && i < type->desc.enumerator_count; i++) {
            const uint64_t mask = enumerator_bits(type->desc.enumerators[i].value, type->desc.size);
            if ((left & mask) && (bits & mask) == mask && (several || !(mask & (mask - 1)))) {
                weft_output_text(output, left == bits ? "" : separator);
                print_name(output, type->desc.enumerators[i].name, bare);
                left &= ~mask;
            }
        }
    }
    if (left || (bare && !bits)) {
        weft_output_text(output, left == bits ? "" : separator);
        print_scalar(output, WEFT_TYPE_U64, &left);
    }
    weft_output_text(output, bare ? "" : "]");
}

static inline bool shape_is_number(wf_shape shape) {
    return shape.kind < WEFT_TYPE_ENTITY && !shape.count;
}

// What most components hold: a few numbers in a row.
static void print_few_numbers(wf_output *output, const weft_field_desc *field, const char *items) {
    char *out = output_room(output, NUMBERS_A_LINE * (SCALAR_TEXT_BYTES + 2));
    const size_t size = weft_scalar_size(field->type);
    *out++ = '[';
    for (size_t left = field->count; left; left--, items += size) {
        out = spell_scalar(out, field->type, items);
        memcpy(out, ", ", 2);
        out += 2;
    }
    out[-2] = ']';
    output_advance(output, out - 1);
}

static void print_sequence(wf_printer *printer, wf_shape shape, const void *value) {
    const wf_shape item = shape_of_item(shape);
    const size_t count = weft_shape_count(shape, value);
    const char *items = weft_shape_items(shape, value);
    const bool numbers = shape_is_number(item);
    const bool broken = printer->breaks_lists && count > (numbers ? NUMBERS_A_LINE : MOST_ITEMS_INLINE);
    size_t lines = 0;
    OUTPUT_LITERAL(printer->output, "[");
    for (size_t i = 0; i < count; i++) {
        if (broken && (!numbers || i % NUMBERS_A_LINE == 0)) {
            print_next_line(printer, &lines);
        } else if (i) {
            OUTPUT_LITERAL(printer->output, ", ");
        }
        const void *element = items ? items + i * item.size : weft_shape_item(shape, value, i);
        if (numbers) {
            print_scalar(printer->output, item.kind, element);
        } else {
            weft_print_shape(printer, item, element);
        }
    }
    print_close(printer, lines, ']');
}

static void print_changes(wf_printer *printer, wf_shape shape, const void *value, const void *base);

static bool counts_as_changed(const wf_printer *printer, wf_shape shape, const char *value, const char *base) {
    return weft_shape_differs(shape, value, base) ||
           (printer->pinned && memchr(printer->pinned + (value - printer->whole), 1, shape_bytes(shape)));
}

void weft_print_struct(wf_printer *printer, const wf_type *type, const void *fields, const void *base_fields) {
    ASSUME(type);
    const char *value = fields, *base = base_fields;
    const bool broken = printer->breaks_structs;
    size_t lines = 0;
    bool first = true;
    printer->breaks_structs = false;
    OUTPUT_LITERAL(printer->output, "{");
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const size_t at = field->offset;
        if ((!field_is_saved(field) && !printer->unsaved_too) ||
            (base && !counts_as_changed(printer, shape_of_field(type, i), value + at, base + at))) {
            continue;
        }
        if (broken) {
            print_next_line(printer, &lines);
        } else if (!first) {
            OUTPUT_LITERAL(printer->output, ", ");
        }
        first = false;
        print_padded_key(printer, field->name);
        if (field->type < WEFT_TYPE_ENTITY && !field->count) {
            print_scalar(printer->output, field->type, value + at);
        } else if (field->type < WEFT_TYPE_ENTITY && field->type != WEFT_TYPE_CHAR && field->count <= NUMBERS_A_LINE &&
                   !base) {
            print_few_numbers(printer->output, field, value + at);
        } else if (base) {
            print_changes(printer, shape_of_field(type, i), value + at, base + at);
        } else {
            weft_print_shape(printer, shape_of_field(type, i), value + at);
        }
    }
    print_close(printer, lines, '}');
    printer->breaks_structs = broken;
}

static NOINLINE void print_proxy(wf_printer *printer, wf_shape shape, const void *value,
                                 void (*print)(wf_printer *, wf_shape, const void *)) {
    wf_proxy proxy;
    weft_proxy_get(shape, value, &proxy);
    print(printer, shape_of_element(shape.type), proxy.bytes);
}

void weft_print_shape(wf_printer *printer, wf_shape shape, const void *value) {
    if (LIKELY(shape.kind == WEFT_TYPE_STRUCT && !shape.count)) {
        weft_print_struct(printer, shape.type, value, NULL);
        return;
    }
    if (shape_is_proxy(shape)) {
        print_proxy(printer, shape, value, weft_print_shape);
        return;
    }
    weft_entity entity;
    wf_span chars;
    switch (weft_shape_category(shape)) {
    case WEFT_CATEGORY_SEQUENCE:
        print_sequence(printer, shape, value);
        break;
    case WEFT_CATEGORY_TEXT:
        chars = weft_shape_text_to_save(shape, value);
        weft_output_quoted(printer->output, chars.text, chars.size);
        break;
    case WEFT_CATEGORY_ENTITY:
        memcpy(&entity, value, sizeof entity);
        weft_print_entity(printer, entity);
        break;
    case WEFT_CATEGORY_ENUM:
        print_enum(printer->output, shape.type, value, false);
        break;
    case WEFT_CATEGORY_FLAGS:
        print_flags(printer->output, shape.type, value, false);
        break;
    default:
        print_scalar(printer->output, shape.kind, value);
    }
}

static bool needs_quotes(wf_span chars) {
    for (size_t i = 0; i < chars.size; i++) {
        if ((unsigned char)chars.text[i] < ' ') {
            return true;
        }
    }
    return (chars.size && chars.text[0] == '"') || !weft_utf8_valid(chars.text, chars.size);
}

void weft_print_bare(wf_printer *printer, wf_shape shape, const void *value) {
    const weft_category category = weft_shape_category(shape);
    weft_entity entity = WEFT_NULL_ENTITY;
    if (shape.kind == WEFT_TYPE_ENTITY && !shape.count) {
        memcpy(&entity, value, sizeof entity);
    }
    if (shape_is_proxy(shape)) {
        print_proxy(printer, shape, value, weft_print_bare);
    } else if (category == WEFT_CATEGORY_TEXT && !needs_quotes(weft_shape_text_to_save(shape, value))) {
        const wf_span chars = weft_shape_text_to_save(shape, value);
        weft_output_bytes(printer->output, chars.text, chars.size);
    } else if (category == WEFT_CATEGORY_ENUM || category == WEFT_CATEGORY_FLAGS) {
        (category == WEFT_CATEGORY_ENUM ? print_enum : print_flags)(printer->output, shape.type, value, true);
    } else if (entity.id) {
        output_advance(printer->output, weft_print_id(output_room(printer->output, ENTITY_TEXT_BYTES), entity));
    } else {
        weft_print_shape(printer, shape, value);
    }
}

static void print_changes(wf_printer *printer, wf_shape shape, const void *value, const void *base) {
    if (shape.kind == WEFT_TYPE_STRUCT && !shape.count) {
        weft_print_struct(printer, shape.type, value, base);
        return;
    }
    if (!shape.count || shape_is_chars(shape)) {
        weft_print_shape(printer, shape, value);
        return;
    }
    const wf_shape item = shape_of_item(shape);
    const char *separator = "";
    OUTPUT_LITERAL(printer->output, "{");
    for (size_t i = 0; i < shape.count; i++) {
        const void *now = weft_shape_item(shape, value, i), *before = weft_shape_item(shape, base, i);
        if (counts_as_changed(printer, item, now, before)) {
            weft_output_format(printer->output, "%s\"%zu\": ", separator, i);
            print_changes(printer, item, now, before);
            separator = ", ";
        }
    }
    OUTPUT_LITERAL(printer->output, "}");
}
