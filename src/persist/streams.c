#include "persist/streams.h"

#include "base/file.h"
#include "world/host_buffer.h"

typedef struct wf_production {
    weft_status (*produce)(wf_output *output, void *context);
    void *context;
    wf_error *error;
    const char *call;
    wf_bytes *to_memory;
} wf_production;

static weft_status writer_failed(const wf_production *job) {
    return job->to_memory ? ERROR_SET(job->error, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", job->call)
                          : ERROR_SET(job->error, WEFT_ERROR_IO, "%s: the writer failed", job->call);
}

static weft_status produce_to(weft_writer writer, void *context) {
    const wf_production *job = context;
    wf_output output = {.writer = writer, .bytes = job->to_memory};
    const weft_status status = job->produce(&output, job->context);
    return status != WEFT_OK || weft_output_finish(&output) ? status : writer_failed(job);
}

weft_status weft_destination_fill(weft_world *world, const weft_destination *to,
                                  weft_status (*produce)(wf_output *output, void *context), void *context,
                                  wf_error *error, const char *call) {
    if (!!to->path + !!to->buffer + !!to->writer.write != 1) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: give one of a path, a buffer and a writer", call);
    }
    wf_production job = {produce, context, error, call, NULL};
    weft_status status;
    world->guards += GUARD_LOCK;
    if (to->path) {
        status = weft_file_replace(&world->heap, to->path, produce_to, &job, error);
    } else if (to->buffer) {
        wf_filling filling;
        job.to_memory = &filling.bytes;
        status = produce_to(weft_filling_begin(&filling, to->buffer, &world->heap), &job);
        if (!weft_filling_end(&filling, status == WEFT_OK) && status == WEFT_OK) {
            status = writer_failed(&job);
        }
    } else {
        status = produce_to(to->writer, &job);
    }
    world->guards -= GUARD_LOCK;
    return status;
}

weft_status weft_source_read(const weft_source *source, size_t limit, wf_bytes *kept, wf_span *bytes, wf_error *error,
                             const char *call) {
    if (!!source->path + !!source->bytes + !!source->reader.read != 1) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: give one of a path, bytes and a reader", call);
    }
    if (source->bytes) {
        *bytes = (wf_span){source->bytes, source->size};
        return source->size <= limit ? WEFT_OK : weft_bytes_over_limit(error, source_name(source), limit);
    }
    const weft_status status = source->path ? weft_file_read(kept, source->path, limit, error)
                                            : weft_bytes_read(kept, source->reader, limit, source_name(source), error);
    *bytes = (wf_span){kept->data, kept->size};
    return status;
}
