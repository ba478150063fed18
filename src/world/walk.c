// Showing a tool the places in a value.
#include "base/number.h"
#include "world/paths.h"

// Each level adds a name and up to two indexes, and so does the outermost type.
#define PATH_BYTES ((WEFT_MAX_NESTING + 2) * (WEFT_MAX_NAME + 1 + 2 * 12))

typedef struct walker {
    weft_walk_fn visit;
    void *context;
    bool stopped, overflowed;
    char path[PATH_BYTES];
} walker;

static weft_place show_place(const wf_place *place) {
    const wf_shape shape = place->shape;
    weft_place shown = {.name = place->name,
                        .category = weft_shape_category(shape),
                        .type = shape.kind,
                        .nested = {shape.type ? shape.type->handle.id : 0},
                        .fixed_count = shape.count,
                        .attributes = place->attributes,
                        .min = place->range ? place->range->min : 0,
                        .max = place->range ? place->range->max : 0,
                        .read_only = place->read_only,
                        .saved = place->saved};
    if (shown.category == WEFT_CATEGORY_STRUCT && shape.type) {
        shown.count = shape.type->desc.field_count;
    } else if (shown.category == WEFT_CATEGORY_SEQUENCE) {
        shown.count = weft_shape_count(shape, place->value);
    } else if (shown.category == WEFT_CATEGORY_TEXT) {
        shown.count = weft_shape_text(shape, place->value).size;
    }
    return shown;
}

static size_t extend_path(walker *walk, size_t length, const char *text) {
    const size_t size = strlen(text);
    if (size >= sizeof walk->path - length) {
        walk->stopped = walk->overflowed = true;
        return length;
    }
    memcpy(walk->path + length, text, size + 1);
    return length + size;
}

static size_t extend_to_item(walker *walk, size_t length, size_t index) {
    char text[NUMBER_TEXT_BYTES + 1] = "[";
    memcpy(weft_print_u64(text + 1, index), "]", 2);
    return extend_path(walk, length, text);
}

static void walk_place(walker *walk, const wf_place *place, size_t length, uint32_t depth);

static NOINLINE void walk_proxy(walker *walk, const wf_place *place, size_t length, uint32_t depth) {
    wf_proxy proxy;
    weft_proxy_get(place->shape, place->value, &proxy);
    const wf_place inner = weft_place_proxy(place, &proxy);
    walk_place(walk, &inner, length, depth);
}

static void walk_place(walker *walk, const wf_place *place, size_t length, uint32_t depth) {
    if (shape_is_proxy(place->shape)) {
        walk_proxy(walk, place, length, depth);
        return;
    }
    weft_place shown = show_place(place);
    shown.path = walk->path;
    shown.depth = depth;
    const weft_walk_step step = walk->stopped ? WEFT_WALK_STOP : walk->visit(&shown, walk->context);
    const size_t children = step == WEFT_WALK_INTO && shown.category != WEFT_CATEGORY_TEXT ? shown.count : 0;
    walk->stopped = step == WEFT_WALK_STOP;
    for (size_t i = 0; i < children && !walk->stopped; i++) {
        const bool is_field = shown.category == WEFT_CATEGORY_STRUCT;
        const wf_place child = is_field ? weft_place_field(place, i) : weft_place_item(place, i);
        walk_place(walk, &child,
                   is_field ? extend_path(walk, extend_path(walk, length, length ? "." : ""), child.name)
                            : extend_to_item(walk, length, i),
                   depth + 1);
    }
}

typedef struct walk_request {
    const char *path;
    weft_walk_fn visit;
    void *context;
} walk_request;

static weft_status begin_walk(const wf_place *place, void *context, wf_error *error) {
    const walk_request *request = context;
    walker walk;
    walk.visit = request->visit;
    walk.context = request->context;
    walk.stopped = walk.overflowed = false;
    walk_place(&walk, place, extend_path(&walk, 0, request->path), 0);
    return walk.overflowed ? ERROR_SET(error, WEFT_ERROR_LIMIT, "the path is too long") : WEFT_OK;
}

weft_status weft_value_walk(const weft_world *world, weft_component component, const void *value, const char *path,
                            weft_walk_fn visit, void *context) {
    wf_error error;
    walk_request request = {path, visit, context};
    return visit ? weft_value_path_read(world, component, value, path, begin_walk, &request, &error)
                 : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_status weft_path_walk(const weft_world *world, weft_entity entity, const char *path, weft_walk_fn visit,
                           void *context) {
    wf_error error;
    walk_request request = {path, visit, context};
    return visit ? weft_entity_path_read(world, entity, path, begin_walk, &request, &error)
                 : WEFT_ERROR_INVALID_ARGUMENT;
}

typedef struct inspection {
    const char *path;
    weft_place *place;
} inspection;

static weft_status inspect_place(const wf_place *place, void *context, wf_error *error) {
    const inspection *request = context;
    (void)error;
    *request->place = show_place(place);
    request->place->path = request->path;
    return WEFT_OK;
}

weft_status weft_value_inspect(const weft_world *world, weft_component component, const void *value, const char *path,
                               weft_place *place) {
    wf_error error;
    return place
               ? weft_value_path_read(world, component, value, path, inspect_place, &(inspection){path, place}, &error)
               : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_status weft_path_inspect(const weft_world *world, weft_entity entity, const char *path, weft_place *place) {
    wf_error error;
    return place ? weft_entity_path_read(world, entity, path, inspect_place, &(inspection){path, place}, &error)
                 : WEFT_ERROR_INVALID_ARGUMENT;
}
