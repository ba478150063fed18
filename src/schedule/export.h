// Writing a description of the world.
#ifndef WEFT_SRC_SCHEDULE_EXPORT_H
#define WEFT_SRC_SCHEDULE_EXPORT_H

#include "world/destination.h"

typedef struct wf_export {
    const weft_world *world;
    void (*write)(const weft_world *world, wf_output *output);
} wf_export;

static inline weft_status produce_export(wf_output *output, void *context) {
    const wf_export *job = context;
    job->write(job->world, output);
    return WEFT_OK;
}

static inline weft_status weft_export(weft_world *world, weft_destination to,
                                      void (*write)(const weft_world *, wf_output *), const char *call) {
    wf_error error;
    const weft_status status =
        weft_destination_fill(world, &to, produce_export, &(wf_export){world, write}, &error, call);
    return status == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}

#endif
