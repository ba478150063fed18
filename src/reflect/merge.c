// Carrying an edit of one value over to another, except where that one differs.
#include "reflect/value.h"

typedef struct merge_job {
    char *value;
    const char *before, *after;
    bool *changed;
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

static weft_status merge_shape(const merge_job *job, wf_shape shape, size_t at) {
    weft_status status = WEFT_OK;
    if (shape.count && !shape_is_chars(shape)) {
        for (size_t i = 0; i < shape.count && status == WEFT_OK; i++) {
            status = merge_shape(job, shape_of_item(shape), at + i * shape.size);
        }
    } else if (shape.type && shape.kind == WEFT_TYPE_STRUCT && !shape.type->own_hooks) {
        size_t covered = 0;
        for (size_t i = 0; i < shape.type->desc.field_count && status == WEFT_OK; i++) {
            const wf_shape field = shape_of_field(shape.type, i);
            status = merge_shape(job, field, at + shape.type->desc.fields[i].offset);
            covered += shape_bytes(field);
        }
        if (covered < shape.size) {
            merge_gaps(job, shape.type, at);
        }
    } else if (!weft_shape_equal(shape, job->before + at, job->after + at) &&
               weft_shape_equal(shape, job->value + at, job->before + at)) {
        status = weft_shape_assign(shape, job->value + at, SOURCE_COPY, job->after + at);
        *job->changed |= status == WEFT_OK;
    }
    return status;
}

weft_status weft_value_merge(const wf_type *type, void *value, const void *before, const void *after, bool *changed) {
    const merge_job job = {value, before, after, changed};
    return merge_shape(&job, shape_of_type(type), 0);
}
