// Running a plan on one value. The target is a valid value throughout, which each step overwrites a part of.
#include "reflect/convert.h"

#include "base/number.h"
#include "base/utf8.h"
#include "reflect/parse.h"
#include "reflect/scalar.h"

#include <inttypes.h>

// The field that notes are about.
typedef struct site {
    const wf_conversion *plan;
    const char *type, *field;
} site;

#define NOTE(at, kind, ...) weft_conversion_report((at)->plan, kind, (at)->type, (at)->field, __VA_ARGS__)

static weft_status convert(const site *at, const wf_convert_node *node, char *to, const char *from);

// From an integer to a float.
static void note_lost_digits(const site *at, const void *to, weft_field_type target, const void *from,
                             weft_field_type source) {
    uint64_t back = 0;
    if (weft_scalar_convert(&back, source, to, target) != WEFT_OK ||
        memcmp(&back, from, weft_scalar_size(source)) != 0) {
        const uint64_t bits = weft_scalar_bits(from, source);
        const bool negative = source <= WEFT_TYPE_I64 && bits > INT64_MAX;
        NOTE(at, WEFT_VALUE_ALTERED, "was %s%" PRIu64 ", and is now the nearest %s", negative ? "-" : "",
             negative ? 0 - bits : bits, weft_field_type_name(target));
    }
}

static void convert_number(const site *at, const wf_convert_node *node, void *to, const void *from) {
    const weft_field_type target = shape_scalar(node->to), source = shape_scalar(node->from);
    if (LIKELY(weft_scalar_convert(to, target, from, source) == WEFT_OK)) {
        if (source <= WEFT_TYPE_U64 && (target == WEFT_TYPE_F32 || target == WEFT_TYPE_F64)) {
            note_lost_digits(at, to, target, from, source);
        }
        return;
    }
    double number = 0;
    char text[NUMBER_TEXT_BYTES];
    (void)weft_scalar_convert(&number, WEFT_TYPE_F64, from, source);
    *(source == WEFT_TYPE_F32 ? weft_print_f32(text, (float)number) : weft_print_f64(text, number)) = 0;
    // The neighbour of an enum's value has nothing to do with it.
    if (!node->to.type && weft_scalar_nearest(to, target, from, source)) {
        NOTE(at, WEFT_VALUE_ALTERED, "was %s, and is now the nearest %s", text, shape_name(node->to));
    } else {
        NOTE(at, WEFT_VALUE_LOST, "was %s, which %s cannot hold, so it takes its default", text, shape_name(node->to));
    }
}

static void convert_enum(const site *at, const wf_convert_node *node, void *to, const void *from) {
    const weft_component_desc *source = &node->from.type->desc;
    const int64_t number = weft_enum_load(node->from.type, from);
    const char *name = NULL;
    for (size_t i = 0; i < source->enumerator_count; i++) {
        if (source->enumerators[i].value == number && node->partners[i]) {
            (void)weft_enum_store(node->to.type, to, node->partners[i]->value);
            return;
        }
        name = !name && source->enumerators[i].value == number ? source->enumerators[i].name : name;
    }
    // A number that had no name stays, unless it has come to mean something.
    if (name) {
        NOTE(at, WEFT_VALUE_LOST, "was %s, which %s no longer has, so it takes its default", name,
             shape_name(node->to));
    } else if (weft_enum_by_value(node->to.type, number) || !weft_enum_store(node->to.type, to, number)) {
        NOTE(at, WEFT_VALUE_LOST, "was %" PRId64 ", which had no name, so it takes its default", number);
    }
}

static void convert_flags(const site *at, const wf_convert_node *node, void *to, const void *from) {
    const weft_component_desc *source = &node->from.type->desc, *target = &node->to.type->desc;
    const uint64_t bits = (uint64_t)weft_enum_load(node->from.type, from);
    uint64_t left = bits, result = 0, named = target->size < 8 ? UINT64_MAX << 8 * target->size : 0;
    // Single flags go first. A mask such as ALL may have gained bits that this value never had.
    for (int masks = 0; masks < 2; masks++) {
        for (size_t i = 0; i < source->enumerator_count; i++) {
            const uint64_t flag = (uint64_t)source->enumerators[i].value;
            if (node->partners[i] && ((flag & (flag - 1)) != 0) == masks && flag && (left & flag) == flag) {
                result |= (uint64_t)node->partners[i]->value;
                left &= ~flag;
            }
        }
    }
    for (size_t i = 0; left && i < source->enumerator_count + target->enumerator_count; i++) {
        named |= (uint64_t)(i < source->enumerator_count ? source->enumerators[i].value
                                                         : target->enumerators[i - source->enumerator_count].value);
    }
    (void)weft_enum_store(node->to.type, to, (int64_t)(result | (left & ~named)));
    if (left & named) {
        NOTE(at, WEFT_VALUE_ALTERED, "had the bits 0x%" PRIx64 ", which %s no longer has", left & named, target->name);
    }
}

static weft_status put_text(const site *at, wf_shape shape, void *to, wf_span chars) {
    size_t length = chars.size;
    if (shape.count) {
        const char *zero = memchr(chars.text, 0, length);
        length = MIN(zero ? (size_t)(zero - chars.text) : length, shape.count - 1);
        while (length > 0 && length < chars.size && (chars.text[length] & 0xc0) == 0x80) {
            length--;
        }
    }
    if (length < chars.size) {
        NOTE(at, WEFT_VALUE_ALTERED, "had %zu bytes, and was cut to %zu", chars.size, length);
    }
    return weft_shape_set_text(shape, to, chars.text, length);
}

static weft_status convert_to_name(const site *at, const wf_convert_node *node, void *to, const void *from) {
    const int64_t number = weft_enum_load(node->from.type, from);
    const weft_enumerator *named = weft_enum_by_value(node->from.type, number);
    if (!named) {
        NOTE(at, WEFT_VALUE_LOST, "was %" PRId64 ", which had no name, so it takes its default", number);
    }
    return named ? put_text(at, node->to, to, span_of(named->name)) : WEFT_OK;
}

static void convert_from_name(const site *at, const wf_convert_node *node, void *to, const void *from) {
    const wf_span name = weft_shape_text(node->from, from);
    const weft_enumerator *named = weft_enum_by_name(node->to.type, name.text, name.size);
    if (named) {
        (void)weft_enum_store(node->to.type, to, named->value);
    } else {
        NOTE(at, WEFT_VALUE_LOST, "was \"%.*s\", which is no value of %s, so it takes its default", SPAN_SHOWN(name),
             shape_name(node->to));
    }
}

// One side of a conversion of sequences, where a single value counts as a fixed array of one.
typedef struct side {
    wf_shape shape;
    const char *value;
    bool single;
    size_t count;
} side;

static side side_of(wf_shape shape, const char *value) {
    const bool single = weft_shape_category(shape) != WEFT_CATEGORY_SEQUENCE;
    return (side){shape, value, single, single ? 1 : weft_shape_count(shape, value)};
}

static char *side_item(const side *of, size_t index) {
    return of->single ? (char *)of->value : weft_shape_item(of->shape, of->value, index);
}

static bool side_is_array(const side *of) {
    return of->single || weft_shape_items(of->shape, of->value);
}

static weft_status convert_sequence(const site *at, const wf_convert_node *node, char *to, const char *from) {
    const side source = side_of(node->from, from);
    side target = side_of(node->to, to);
    weft_status status = WEFT_OK;
    if (!target.single && !node->to.count) {
        // Elements start as their own default, not as those in the default of the sequence.
        status = target.count ? weft_shape_resize(node->to, to, 0) : WEFT_OK;
        status = status == WEFT_OK ? weft_shape_resize(node->to, to, source.count) : status;
        target.count = source.count;
    }
    const size_t count = status == WEFT_OK ? MIN(target.count, source.count) : 0;
    const wf_convert_node *inner = node->inner;
    if (target.count < source.count) {
        NOTE(at, WEFT_VALUE_ALTERED, "had %zu elements, and was cut to %zu", source.count, target.count);
    }
    if (count && inner->op == CONVERT_COPY && !shape_is_managed(inner->to) && side_is_array(&target) &&
        side_is_array(&source)) {
        memcpy(side_item(&target, 0), side_item(&source, 0), count * shape_bytes(inner->to));
        return WEFT_OK;
    }
    for (size_t i = 0; i < count && status == WEFT_OK; i++) {
        status = convert(at, inner, side_item(&target, i), side_item(&source, i));
    }
    return status;
}

static weft_status convert_struct(const wf_conversion *plan, const wf_convert_node *node, char *to, const char *from) {
    weft_status status = WEFT_OK;
    for (uint32_t i = 0; i < node->step_count && status == WEFT_OK; i++) {
        const wf_convert_step *step = &node->steps[i];
        if (step->node) {
            const site at = {plan, node->to.type->desc.name, step->field};
            status = convert(&at, step->node, to + step->to, from + step->from);
        } else {
            copy_bytes(to + step->to, from + step->from, step->bytes);
        }
    }
    return status;
}

static NOINLINE weft_status convert_proxy(const site *at, const wf_convert_node *node, char *to, const char *from) {
    wf_proxy proxy;
    if (node->op == CONVERT_FROM_PROXY) {
        weft_proxy_get(node->from, from, &proxy);
        return convert(at, node->inner, to, proxy.bytes);
    }
    const weft_status status = weft_proxy_open(node->to, to, &proxy);
    return status == WEFT_OK ? weft_proxy_close(node->to, to, &proxy, convert(at, node->inner, proxy.bytes, from))
                             : status;
}

static bool note_raw_part(wf_parser *parser, const char *place, bool dropped, const char *message) {
    (void)place;
    NOTE((const site *)parser->context, dropped ? WEFT_VALUE_LOST : WEFT_VALUE_ALTERED, "was kept as text: %s",
         message);
    return true;
}

// The load has put ids in the place of the file's labels, but could not tell a name from any other text.
static bool refer_from_raw(wf_parser *parser, wf_span label, const char *place, weft_entity *entity) {
    (void)entity;
    return !label.size || weft_parser_note(parser, place, true, "the reference to \"%.*s\" is lost", SPAN_SHOWN(label));
}

static NOINLINE weft_status convert_from_raw(site at, const wf_convert_node *node, char *to, const char *from) {
    const wf_span text = weft_shape_text(shape_of_field(node->from.type, 0), from);
    wf_json json;
    wf_error error;
    wf_parser parser = {.json = &json,
                        .subject = at.type,
                        .refer = refer_from_raw,
                        .note = note_raw_part,
                        .context = &at,
                        .strangers = STRANGERS_DROP,
                        .tolerant = true};
    if (weft_json_open(&json, node->to.heap, text, NULL, 0, &error) && text.size) {
        weft_parse_shape(&parser, node->to, to);
    }
    weft_json_close(&json);
    if (json.status != WEFT_OK && json.status != WEFT_ERROR_OUT_OF_MEMORY) {
        note_raw_part(&parser, NULL, true, error.message);
        return WEFT_OK;
    }
    return json.status;
}

static weft_status convert(const site *at, const wf_convert_node *node, char *to, const char *from) {
    switch (node->op) {
    case CONVERT_COPY:
        return node->takes ? WEFT_OK : weft_shape_assign(node->to, to, SOURCE_COPY, from);
    case CONVERT_NUMBER:
        convert_number(at, node, to, from);
        break;
    case CONVERT_ENUM:
        convert_enum(at, node, to, from);
        break;
    case CONVERT_FLAGS:
        convert_flags(at, node, to, from);
        break;
    case CONVERT_TO_NAME:
        return convert_to_name(at, node, to, from);
    case CONVERT_FROM_NAME:
        convert_from_name(at, node, to, from);
        break;
    case CONVERT_TEXT:
        return put_text(at, node->to, to, weft_shape_text(node->from, from));
    case CONVERT_SEQUENCE:
        return convert_sequence(at, node, to, from);
    case CONVERT_STRUCT:
        return convert_struct(at->plan, node, to, from);
    case CONVERT_FROM_RAW:
        return convert_from_raw(*at, node, to, from);
    case CONVERT_FROM_PROXY:
    case CONVERT_TO_PROXY:
        return convert_proxy(at, node, to, from);
    case CONVERT_NOTHING:
        break;
    }
    return WEFT_OK;
}

weft_status weft_conversion_build(const wf_conversion *plan, void *to, const void *from) {
    const wf_convert_node *root = plan->root;
    const wf_type *type = root->to.type;
    const bool copies = root->op == CONVERT_COPY && !root->takes;
    weft_status status = weft_value_build(type, to, copies ? SOURCE_COPY : SOURCE_DEFAULT, from);
    if (status != WEFT_OK) {
        return status;
    }
    if (!copies) {
        status = convert(&(site){plan, type->desc.name, NULL}, root, to, from);
    }
    if (status == WEFT_OK && plan->desc.finish && !plan->desc.finish(to, from, plan->desc.context)) {
        status = WEFT_ERROR_HOOK_FAILED;
    }
    if (status != WEFT_OK) {
        weft_value_release(type, to, WEFT_NULL_ENTITY);
    }
    return status;
}

// A proxy has no hooks, so what cannot be copied is never in one.
static void take(const wf_conversion *plan, const wf_convert_node *node, char *to, char *from) {
    if (!node || !node->takes) {
        return;
    }
    if (node->op == CONVERT_COPY) {
        (void)weft_shape_build(node->to, plan->spare, SOURCE_MOVE, to);
        (void)weft_shape_build(node->to, to, SOURCE_MOVE, from);
        (void)weft_shape_build(node->to, from, SOURCE_MOVE, plan->spare);
    } else if (node->op == CONVERT_SEQUENCE) {
        const side target = side_of(node->to, to), source = side_of(node->from, from);
        for (size_t i = 0; i < MIN(target.count, source.count); i++) {
            take(plan, node->inner, side_item(&target, i), side_item(&source, i));
        }
    }
    for (uint32_t i = 0; i < node->step_count; i++) {
        take(plan, node->steps[i].node, to + node->steps[i].to, from + node->steps[i].from);
    }
}

void weft_conversion_take(const wf_conversion *plan, void *to, void *from) {
    take(plan, plan->root, to, from);
}
