// Writing a description of the world to the host's writer.
#ifndef WEFT_SRC_SCHEDULE_EXPORT_H
#define WEFT_SRC_SCHEDULE_EXPORT_H

#include "base/output.h"
#include "world/world.h"

static inline weft_status weft_export(weft_world *world, weft_writer writer,
                                      void (*write)(const weft_world *, wf_output *), const char *call) {
    if (!writer.write) {
        return FAIL_ARGUMENT(world, "%s: the writer has no function", call);
    }
    wf_output output = {.writer = writer};
    world->guards += GUARD_LOCK;
    write(world, &output);
    const bool written = weft_output_finish(&output);
    world->guards -= GUARD_LOCK;
    return written ? WEFT_OK : FAIL(world, WEFT_ERROR_IO, "%s: the writer failed", call);
}

#endif
