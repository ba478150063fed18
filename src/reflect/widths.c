#include "reflect/widths.h"

static bool width_may_vary(weft_field_type kind) {
    return kind == WEFT_TYPE_I32 || kind == WEFT_TYPE_I64 || kind == WEFT_TYPE_U32 || kind == WEFT_TYPE_U64;
}

static bool set_width_bit(wf_bytes *widths, size_t number) {
    while (widths->size <= number / 8) {
        if (!weft_bytes_append(widths, "", 1)) {
            return false;
        }
    }
    ((unsigned char *)widths->data)[number / 8] |= (unsigned char)(1U << number % 8);
    return true;
}

// Adds the shape's integers to the count, and to `widths` unless that is NULL.
static bool number_integers(wf_shape shape, size_t *count, wf_bytes *widths) {
    if (width_may_vary(shape.kind)) {
        const size_t number = (*count)++;
        return !widths || shape.size == 4 || set_width_bit(widths, number);
    }
    const wf_type *type = shape.type;
    bool ok = !type || !kind_has_element(shape.kind) || number_integers(shape_of_element(type), count, widths);
    for (size_t i = 0; ok && type && i < type->desc.field_count; i++) {
        const size_t index = type->name_order[i];
        ok = !field_is_saved(&type->desc.fields[index]) || number_integers(shape_of_field(type, index), count, widths);
    }
    return ok;
}

bool weft_widths_find(wf_bytes *widths, const wf_type *type) {
    size_t count = 0;
    widths->size = 0;
    return number_integers(shape_of_type(type), &count, widths);
}

typedef struct repacker {
    wf_bytes *to;
    wf_cursor from;
    wf_span others;
    wf_repacking way;
    size_t next; // The number of the integer that comes next.
    weft_status status;
} repacker;

static void repack_put(repacker *job, const void *bytes, size_t size) {
    if (job->status == WEFT_OK) {
        job->status = job->from.failed                          ? WEFT_ERROR_SYNTAX
                      : weft_bytes_append(job->to, bytes, size) ? WEFT_OK
                                                                : WEFT_ERROR_OUT_OF_MEMORY;
    }
}

static void repack_integer(repacker *job, wf_shape shape) {
    const size_t number = job->next++;
    const bool wide = number / 8 < job->others.size && (unsigned char)job->others.text[number / 8] >> number % 8 & 1;
    const size_t other = wide ? 8 : 4;
    const size_t had = job->way == REPACK_TO_OWN ? other : shape.size,
                 gets = job->way == REPACK_TO_OWN ? shape.size : other;
    const unsigned char *given = cursor_take(&job->from, had);
    unsigned char bytes[8] = {0};
    if (given) {
        const bool negative = (shape.kind == WEFT_TYPE_I32 || shape.kind == WEFT_TYPE_I64) && given[3] & 0x80;
        memcpy(bytes, given, 4);
        memset(bytes + 4, negative ? 0xff : 0, 4);
        if (had > gets && memcmp(bytes, given, had) != 0) {
            job->status = WEFT_ERROR_OUT_OF_RANGE;
        }
        memcpy(bytes, given, had);
    }
    repack_put(job, bytes, gets);
}

static void repack_shape(repacker *job, wf_shape shape);

static void repack_sequence(repacker *job, wf_shape shape) {
    const unsigned char *start = job->from.at;
    size_t count = shape.count ? shape.count : (size_t)cursor_at_most(&job->from, WEFT_MAX_LENGTH);
    repack_put(job, start, (size_t)(job->from.at - start));
    const size_t first = job->next;
    if (!count) {
        (void)number_integers(shape, &job->next, NULL);
    }
    // If one takes no bytes, none does.
    for (const unsigned char *before = NULL; count && job->from.at != before && job->status == WEFT_OK; count--) {
        before = job->from.at;
        job->next = first;
        repack_shape(job, shape_of_item(shape));
    }
}

static void repack_shape(repacker *job, wf_shape shape) {
    const weft_category category = weft_shape_category(shape);
    if (shape_is_proxy(shape)) {
        repack_shape(job, shape_of_element(shape.type));
    } else if (category == WEFT_CATEGORY_SEQUENCE) {
        repack_sequence(job, shape);
    } else if (category == WEFT_CATEGORY_STRUCT) {
        ASSUME(shape.type);
        for (size_t i = 0; i < shape.type->desc.field_count && job->status == WEFT_OK; i++) {
            const size_t index = shape.type->name_order[i];
            if (field_is_saved(&shape.type->desc.fields[index])) {
                repack_shape(job, shape_of_field(shape.type, index));
            }
        }
    } else if (width_may_vary(shape.kind)) {
        repack_integer(job, shape);
    } else {
        const unsigned char *start = job->from.at;
        weft_skip_packed(&job->from, shape, 1);
        repack_put(job, start, (size_t)(job->from.at - start));
    }
}

weft_status weft_widths_repack(wf_bytes *to, wf_cursor from, const wf_type *type, wf_span others, wf_repacking way) {
    repacker job = {.to = to, .from = from, .others = others, .way = way};
    to->size = 0;
    repack_shape(&job, shape_of_type(type));
    return job.status == WEFT_OK && cursor_left(&job.from) ? WEFT_ERROR_SYNTAX : job.status;
}
