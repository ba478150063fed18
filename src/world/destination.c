#include "world/destination.h"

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
    if (USES_RESERVED(to)) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: the destination " RESERVED_ADVICE, call);
    }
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
