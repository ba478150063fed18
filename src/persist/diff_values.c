// Comparing two values whose types need not be the same, and putting a difference into words.
#include "persist/diff.h"

#include "base/number.h"
#include "reflect/print.h"

#define DEEPEST_PATH 64

static void append(wf_diff *diff, wf_bytes *bytes, const char *text) {
    if (!weft_bytes_append(bytes, text, strlen(text))) {
        diff->status = WEFT_ERROR_OUT_OF_MEMORY;
    }
}

// The terminator does not count in the size.
static const char *terminated(wf_diff *diff, wf_bytes *bytes) {
    if (!weft_bytes_reserve(bytes, 1)) {
        diff->status = WEFT_ERROR_OUT_OF_MEMORY;
        return "";
    }
    bytes->data[bytes->size] = '\0';
    return bytes->data;
}

size_t weft_diff_enter(wf_diff *diff, const char *separator, const char *name) {
    const size_t before = diff->path.size;
    append(diff, &diff->path, separator);
    append(diff, &diff->path, name);
    return before;
}

size_t weft_diff_enter_item(wf_diff *diff, size_t index) {
    char text[NUMBER_TEXT_BYTES + 2];
    memcpy(weft_print_u64(text, index), "]", 2);
    return weft_diff_enter(diff, "[", text);
}

// The depth is bounded so that a long chain in which every node differs takes linear time.
static const char *entity_path(wf_diff *diff) {
    const weft_entity entity = diff->entity;
    const weft_world *world = diff->worlds[!weft_alive(diff->worlds[0], entity)];
    const char *name = weft_get_name(world, entity);
    size_t depth = 0;
    for (weft_entity node = entity; depth <= DEEPEST_PATH && (node = weft_get_parent(world, node)).id;) {
        depth++;
    }
    if (depth > DEEPEST_PATH || (!depth && !name)) {
        return name ? name : "";
    }
    const size_t size = weft_get_path(world, entity, NULL, 0) + 1;
    if (!weft_bytes_reserve(&diff->entity_path, size)) {
        diff->status = WEFT_ERROR_OUT_OF_MEMORY;
        return "";
    }
    weft_get_path(world, entity, diff->entity_path.data, size);
    return diff->entity_path.data;
}

static wf_output *begin_text(wf_diff *diff, wf_bytes *text) {
    text->size = 0;
    diff->output.writer = weft_bytes_writer(text);
    return &diff->output;
}

static const char *end_text(wf_diff *diff, wf_bytes *text) {
    if (!weft_output_finish(&diff->output)) {
        diff->status = WEFT_ERROR_OUT_OF_MEMORY;
    }
    return terminated(diff, text);
}

static void put_words(wf_output *output, const char *first, const char *second) {
    weft_output_text(output, first);
    weft_output_text(output, second);
}

static void put_subject(wf_output *output, const weft_difference *difference) {
    char id[ENTITY_TEXT_BYTES];
    if (difference->entity.id) {
        weft_output_bytes(output, id, (size_t)(weft_print_id(id, difference->entity) - id));
    } else {
        weft_output_text(output, difference->kind == WEFT_DIFFERENT_TIME ? "clock" : "singleton");
    }
    if (difference->entity_path[0]) {
        OUTPUT_LITERAL(output, " (");
        for (const char *at = difference->entity_path; *at; at++) {
            output_short(output, (unsigned char)*at < ' ' ? " " : at, 1);
        }
        OUTPUT_LITERAL(output, ")");
    }
    put_words(output, difference->path[0] ? ": " : "", difference->path);
}

static const char *message_of(wf_diff *diff, const weft_difference *difference) {
    wf_output *output = begin_text(diff, &diff->message);
    const char *a = difference->a, *b = difference->b, *a_name = diff->desc.a_name, *b_name = diff->desc.b_name;
    put_subject(output, difference);
    if (difference->kind == WEFT_DIFFERENT_TYPE) {
        put_words(output, " has equal values, but its description in ", a_name);
        put_words(output, " is not the one in ", b_name);
    } else if (a && b) {
        put_words(output, " is ", a);
        put_words(output, " in ", a_name);
        put_words(output, " and ", b);
        put_words(output, " in ", b_name);
    } else {
        put_words(output, " is only in ", a ? a_name : b_name);
        if (difference->kind != WEFT_DIFFERENT_ENTITY && strcmp(a ? a : b, "{}") != 0) {
            put_words(output, ", as ", a ? a : b);
        }
    }
    return end_text(diff, &diff->message);
}

void weft_diff_tell(wf_diff *diff, weft_difference_kind kind, const char *a, const char *b) {
    const weft_writer writer = diff->desc.writer;
    if (!diff_goes_on(diff)) {
        return;
    }
    diff->count++;
    if (!writer.write && !diff->desc.report) {
        return;
    }
    weft_difference difference = {.kind = kind, .entity = diff->entity, .a = a, .b = b};
    difference.entity_path = entity_path(diff);
    difference.path = terminated(diff, &diff->path);
    difference.message = message_of(diff, &difference);
    if (diff->status == WEFT_OK && diff->desc.report) {
        diff->desc.report(&difference, diff->desc.context);
    }
    if (diff->status == WEFT_OK && writer.write) {
        diff->message.data[diff->message.size] = '\n';
        diff->status =
            writer.write(diff->message.data, diff->message.size + 1, writer.context) ? WEFT_OK : WEFT_ERROR_IO;
    }
}

static const char *text_of(wf_diff *diff, wf_bytes *text, wf_side side) {
    if (!side.value) {
        return NULL;
    }
    wf_printer printer = {.output = begin_text(diff, text)};
    const bool quoted = weft_shape_category(side.shape) == WEFT_CATEGORY_TEXT;
    (quoted ? weft_print_shape : weft_print_bare)(&printer, side.shape, side.value);
    return end_text(diff, text);
}

void weft_diff_tell_values(wf_diff *diff, weft_difference_kind kind, wf_side a, wf_side b) {
    const char *a_text = text_of(diff, &diff->texts[0], a), *b_text = text_of(diff, &diff->texts[1], b);
    // Printing is exact, so equal texts are equal values, whatever their types.
    if ((a_text || b_text) && (!a_text || !b_text || strcmp(a_text, b_text) != 0)) {
        weft_diff_tell(diff, kind, a_text, b_text);
    }
}

static wf_side field_of(wf_side side, size_t index) {
    return (wf_side){shape_of_field(side.shape.type, index),
                     (const char *)side.value + side.shape.type->desc.fields[index].offset};
}

// `likely` is where to look first.
static wf_side field_named(wf_side side, const char *name, size_t likely) {
    const weft_component_desc *desc = &side.shape.type->desc;
    for (size_t i = 0; i < desc->field_count; i++) {
        const size_t index = (likely + i) % desc->field_count;
        if (field_is_saved(&desc->fields[index]) && strcmp(desc->fields[index].name, name) == 0) {
            return field_of(side, index);
        }
    }
    return (wf_side){0};
}

static void diff_fields(wf_diff *diff, wf_side a, wf_side b) {
    ASSUME(a.shape.type && b.shape.type);
    for (int second = 0; second < 2; second++) {
        const weft_component_desc *desc = &(second ? b : a).shape.type->desc;
        for (size_t i = 0; i < desc->field_count && diff_goes_on(diff); i++) {
            const wf_side other = field_named(second ? a : b, desc->fields[i].name, i);
            if (field_is_saved(&desc->fields[i]) && !(second && other.value)) {
                const size_t before = weft_diff_enter(diff, ".", desc->fields[i].name);
                weft_diff_values(diff, second ? other : field_of(a, i), second ? field_of(b, i) : other);
                diff->path.size = before;
            }
        }
    }
}

static wf_side item_of(wf_side side, size_t index, size_t count) {
    return (wf_side){shape_of_item(side.shape), index < count ? weft_shape_item(side.shape, side.value, index) : NULL};
}

static void diff_items(wf_diff *diff, wf_side a, wf_side b) {
    const size_t a_count = weft_shape_count(a.shape, a.value), b_count = weft_shape_count(b.shape, b.value);
    for (size_t i = 0; i < MAX(a_count, b_count) && diff_goes_on(diff); i++) {
        const size_t before = weft_diff_enter_item(diff, i);
        weft_diff_values(diff, item_of(a, i, a_count), item_of(b, i, b_count));
        diff->path.size = before;
    }
}

static NOINLINE void diff_proxy(wf_diff *diff, wf_side a, wf_side b) {
    wf_proxy proxy;
    wf_side *opaque = shape_is_proxy(a.shape) ? &a : &b;
    weft_proxy_get(opaque->shape, opaque->value, &proxy);
    *opaque = (wf_side){shape_of_element(opaque->shape.type), proxy.bytes};
    weft_diff_values(diff, a, b);
}

void weft_diff_values(wf_diff *diff, wf_side a, wf_side b) {
    const bool alike = a.value && b.value && weft_shape_category(a.shape) == weft_shape_category(b.shape);
    if (alike && (shape_is_proxy(a.shape) || shape_is_proxy(b.shape))) {
        diff_proxy(diff, a, b);
    } else if (alike && weft_shape_category(a.shape) == WEFT_CATEGORY_STRUCT) {
        diff_fields(diff, a, b);
    } else if (alike && weft_shape_category(a.shape) == WEFT_CATEGORY_SEQUENCE) {
        diff_items(diff, a, b);
    } else {
        weft_diff_tell_values(diff, WEFT_DIFFERENT_VALUE, a, b);
    }
}
