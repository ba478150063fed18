#include "persist/timeline.h"

static void end_timeline(weft_world *world) {
    wf_timeline *timeline = world->timeline;
    if (timeline->history) {
        timeline->free_history(world);
    }
    while (timeline->snapshots) {
        timeline->free_snapshot(timeline->snapshots);
    }
    weft_multimap_free(&timeline->locals, &world->heap);
    HEAP_DELETE(&world->heap, wf_timeline, timeline, 1);
    world->timeline = NULL;
}

wf_timeline *weft_timeline_open(weft_world *world, const char *call) {
    if (world->closing) {
        (void)FAIL(world, WEFT_ERROR_BUSY, "%s: the world is being destroyed", call);
        return NULL;
    }
    if (!world->timeline) {
        world->timeline = HEAP_NEW(&world->heap, wf_timeline, 1);
        world->end_timeline = end_timeline;
    }
    if (!world->timeline) {
        (void)FAIL_MEMORY(world, call);
    }
    return world->timeline;
}

weft_status weft_converter_build(wf_converter *converter, weft_world *world, const wf_type *to, void *value,
                                 const wf_type *from, const void *source) {
    if (to == from) {
        return world_build_value(world, to, value, SOURCE_COPY, source);
    }
    weft_status status = WEFT_OK;
    if (converter->from != from) {
        wf_error error;
        weft_converter_free(converter);
        status = weft_conversion_plan(&converter->plan, to, from, NULL, &error);
        converter->from = status == WEFT_OK ? from : NULL;
    }
    world->guards += GUARD_LOCK;
    status = status == WEFT_OK ? weft_conversion_build(&converter->plan, value, source) : status;
    world->guards -= GUARD_LOCK;
    return status;
}

void weft_converter_free(wf_converter *converter) {
    if (converter->from) {
        weft_conversion_free(&converter->plan);
        converter->from = NULL;
    }
}
