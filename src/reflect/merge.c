// Carrying an edit of one value over to another, except where that one differs.
#include "reflect/leaves.h"
#include "reflect/value.h"

typedef struct merge_job {
    char *value;
    const char *before, *after;
    bool *changed;
    const wf_leaf_judge *judge;
} merge_job;

static void merge_bytes(const merge_job *job, size_t at, size_t size) {
    if (memcmp(job->before + at, job->after + at, size) != 0 && memcmp(job->value + at, job->before + at, size) == 0) {
        memcpy(job->value + at, job->after + at, size);
        *job->changed = true;
    }
}

// Each run between fields is one leaf: byte by byte, a member that was partly overridden would be torn.
static void merge_gaps(const merge_job *job, const wf_type *type, size_t at) {
    for (size_t done = 0; done < type->desc.size;) {
        size_t start = type->desc.size, end = start;
        for (size_t i = 0; i < type->desc.field_count; i++) {
            const size_t offset = type->desc.fields[i].offset;
            if (offset >= done && offset < start) {
                start = offset;
                end = offset + shape_bytes(shape_of_field(type, i));
            }
        }
        merge_bytes(job, at + done, start - done);
        done = end;
    }
}

static weft_status merge_leaf(const merge_job *job, wf_shape shape, size_t at, uint64_t path) {
    if (weft_shape_equal(shape, job->before + at, job->after + at)) {
        return WEFT_OK;
    }
    const wf_leaf_judge *judge = job->judge;
    if (!weft_shape_equal(shape, job->value + at, job->before + at)) {
        if (judge && weft_shape_equal(shape, job->value + at, job->after + at)) {
            judge->coincides(judge->context, (uint32_t)path);
        }
        return WEFT_OK;
    }
    if (judge && judge->stays(judge->context, (uint32_t)path)) {
        return WEFT_OK;
    }
    const weft_status status = weft_shape_assign(shape, job->value + at, SOURCE_COPY, job->after + at);
    *job->changed |= status == WEFT_OK;
    return status;
}

static weft_status merge_shape(const merge_job *job, wf_shape shape, size_t at, uint64_t path) {
    weft_status status = WEFT_OK;
    if (shape_has_elements(shape)) {
        for (size_t i = 0; i < shape.count && status == WEFT_OK; i++) {
            status = merge_shape(job, shape_of_item(shape), at + i * shape.size, element_key(path, i));
        }
    } else if (shape.type && shape.kind == WEFT_TYPE_STRUCT && !shape.type->own_hooks &&
               (shape.type->desc.field_count || !shape_is_packed(shape))) {
        size_t covered = 0;
        for (size_t i = 0; i < shape.type->desc.field_count && status == WEFT_OK; i++) {
            const weft_field_desc *desc = &shape.type->desc.fields[i];
            const wf_shape field = shape_of_field(shape.type, i);
            status = merge_shape(job, field, at + desc->offset, job->judge ? field_key(path, desc) : 0);
            covered += shape_bytes(field);
        }
        if (covered < shape.size) {
            merge_gaps(job, shape.type, at);
        }
    } else {
        status = merge_leaf(job, shape, at, path);
    }
    return status;
}

weft_status weft_value_merge_judged(const wf_type *type, void *value, const void *before, const void *after,
                                    bool *changed, const wf_leaf_judge *judge) {
    const merge_job job = {value, before, after, changed, judge};
    return merge_shape(&job, shape_of_type(type), 0, 0);
}
