#include "reflect/path.h"

#include "reflect/spelling.h"

static void take_attributes(wf_place *place, const weft_attributes *attributes) {
    if (attributes) {
        place->range = has_range(attributes) ? attributes : place->range;
        place->read_only |= attributes->read_only;
    }
}

// `attributes` are those of the field, and outrank those of the type.
static wf_place enter(const wf_place *outer, wf_shape shape, void *value, const char *name,
                      const weft_attributes *attributes) {
    const weft_attributes *of_type = shape.type ? shape.type->desc.attributes : NULL;
    wf_place place = {shape,       value, name, attributes ? attributes : of_type, outer->range, outer->read_only,
                      outer->saved};
    take_attributes(&place, of_type);
    take_attributes(&place, attributes);
    return place;
}

static wf_place root_place(const wf_type *type, const void *value) {
    const wf_place outside = {.saved = !type->desc.transient};
    return enter(&outside, shape_of_type(type), (void *)value, type->desc.name, NULL);
}

wf_place weft_place_field(const wf_place *place, size_t index) {
    ASSUME(place->shape.type);
    const weft_field_desc *field = &place->shape.type->desc.fields[index];
    wf_place inner = enter(place, shape_of_field(place->shape.type, index), (char *)place->value + field->offset,
                           field->name, field->attributes);
    inner.saved &= field_is_saved(field);
    return inner;
}

wf_place weft_place_item(const wf_place *place, size_t index) {
    return enter(place, shape_of_item(place->shape), weft_shape_item(place->shape, place->value, index), NULL,
                 place->attributes);
}

wf_place weft_place_proxy(const wf_place *place, wf_proxy *proxy) {
    return enter(place, shape_of_element(place->shape.type), proxy->bytes, place->name, place->attributes);
}

weft_status weft_place_explain(const wf_place *place, weft_status status, wf_error *error) {
    const char *name = shape_name(place->shape);
    switch (status) {
    case WEFT_OK:
        return WEFT_OK;
    case WEFT_ERROR_HOOK_FAILED:
        return ERROR_SET(error, status, "a hook or accessor of %s refused", name);
    case WEFT_ERROR_NOT_COPYABLE:
        return ERROR_SET(error, status, "%s holds a type with a destroy hook but no copy hook (give it one)", name);
    case WEFT_ERROR_LIMIT:
        return ERROR_SET(error, status, "%s holds at most %d elements or bytes", name, WEFT_MAX_LENGTH);
    default:
        return ERROR_SET(error, status, "%s", weft_status_text(status));
    }
}

typedef struct path_walk {
    const char *path, *at;
    bool writing;
    wf_place_fn visit;
    void *context;
    wf_error *error;
} path_walk;

static weft_status refuse_syntax(const path_walk *walk) {
    return ERROR_SET(walk->error, WEFT_ERROR_INVALID_ARGUMENT, "this is not a path (write it like corners[2].y)");
}

static weft_status refuse_field(const wf_type *type, wf_span name, wf_error *error) {
    const weft_component_desc *desc = &type->desc;
    const wf_nearest nearest = weft_suggest_part(type, name);
    weft_status status =
        ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "%s has no field \"%.*s\"" NEAREST_FORMAT "; it has%s", desc->name,
                  SPAN_SHOWN(name), NEAREST_SHOWN(nearest), desc->field_count ? "" : " none described");
    for (size_t i = 0; i < desc->field_count; i++) {
        weft_text_append(error->message, sizeof error->message, "%s %s", i ? "," : "", desc->fields[i].name);
    }
    return status;
}

static weft_status step_to_field(path_walk *walk, wf_place *place) {
    if (walk->at != walk->path && *walk->at++ != '.') {
        return refuse_syntax(walk);
    }
    const wf_span name = {walk->at, strcspn(walk->at, ".[]")};
    if (!name.size) {
        return refuse_syntax(walk);
    }
    const weft_category category = weft_shape_category(place->shape);
    if (category != WEFT_CATEGORY_STRUCT) {
        return ERROR_SET(walk->error, WEFT_ERROR_NOT_FOUND, "%s is %s, so it has no fields",
                         place->name ? place->name : "the element",
                         category == WEFT_CATEGORY_SEQUENCE ? "a sequence (give an index)" : shape_name(place->shape));
    }
    const size_t index = weft_type_find_field(place->shape.type, name.text, name.size);
    if (index == SIZE_MAX) {
        return refuse_field(place->shape.type, name, walk->error);
    }
    walk->at += name.size;
    *place = weft_place_field(place, index);
    return WEFT_OK;
}

static weft_status step_to_item(path_walk *walk, wf_place *place) {
    const char *digits = walk->at + 1, *end = digits, *name = place->name ? place->name : "the element";
    uint64_t index = 0;
    // A number too large for any sequence stays too large.
    for (; *end >= '0' && *end <= '9'; end++) {
        index = MIN(index * 10 + (uint64_t)(*end - '0'), UINT64_MAX / 16);
    }
    if (end == digits || *end != ']') {
        return refuse_syntax(walk);
    }
    if (!place->shape.count && weft_shape_category(place->shape) != WEFT_CATEGORY_SEQUENCE) {
        return ERROR_SET(walk->error, WEFT_ERROR_TYPE_MISMATCH, "%s is not an array or a vector", name);
    }
    const size_t count = weft_shape_count(place->shape, place->value);
    if (index >= count) {
        return ERROR_SET(walk->error, WEFT_ERROR_OUT_OF_RANGE, "%s has only %zu elements", name, count);
    }
    const weft_status status = walk->writing ? weft_shape_own(place->shape, place->value) : WEFT_OK;
    if (status == WEFT_OK) {
        walk->at = end + 1;
        *place = weft_place_item(place, (size_t)index);
    }
    return weft_place_explain(place, status, walk->error);
}

static weft_status step(path_walk *walk, wf_place *place) {
    return *walk->at == '[' ? step_to_item(walk, place) : step_to_field(walk, place);
}

static weft_status follow(path_walk *walk, wf_place place);

static NOINLINE weft_status follow_proxy(path_walk *walk, const wf_place *place) {
    wf_proxy proxy;
    if (!walk->writing) {
        weft_proxy_get(place->shape, place->value, &proxy);
        return follow(walk, weft_place_proxy(place, &proxy));
    }
    weft_status status = weft_proxy_open(place->shape, place->value, &proxy);
    if (status != WEFT_OK) {
        return weft_place_explain(place, status, walk->error);
    }
    status = follow(walk, weft_place_proxy(place, &proxy));
    const weft_status closed = weft_proxy_close(place->shape, place->value, &proxy, status);
    return status == WEFT_OK ? weft_place_explain(place, closed, walk->error) : status;
}

static weft_status follow(path_walk *walk, wf_place place) {
    while (!shape_is_proxy(place.shape) && *walk->at) {
        if (step(walk, &place) != WEFT_OK) {
            return walk->error->status;
        }
    }
    if (shape_is_proxy(place.shape)) {
        return follow_proxy(walk, &place);
    }
    if (walk->writing && place.read_only) {
        return ERROR_SET(walk->error, WEFT_ERROR_READ_ONLY, "it is read-only, so only code may change it");
    }
    return walk->visit(&place, walk->context, walk->error);
}

static COLD weft_status prefix_path(const wf_type *type, const char *path, weft_status status, wf_error *error) {
    const wf_error cause = *error;
    error->message[0] = 0;
    weft_text_append(error->message, sizeof error->message, "%s%s%.*s: %s", type->desc.name,
                     *path && *path != '[' ? "." : "", SPAN_SHOWN(span_of(path)), cause.message);
    return status;
}

weft_status weft_path_visit(const wf_type *type, void *value, const char *path, bool writing, wf_place_fn visit,
                            void *context, wf_error *error) {
    path_walk walk = {path, path, writing, visit, context, error};
    const weft_status status = follow(&walk, root_place(type, value));
    return status == WEFT_OK ? WEFT_OK : prefix_path(type, path, status, error);
}

// Follows the path through the default value, where only the addresses matter.
weft_status weft_path_resolve(const wf_type *type, const char *path, weft_field *field, wf_error *error) {
    path_walk walk = {.path = path, .at = path, .error = error};
    wf_place place = root_place(type, type->desc.default_value);
    weft_status status = *path ? WEFT_OK : refuse_syntax(&walk);
    while (status == WEFT_OK && *walk.at) {
        status = !place.shape.count && kind_has_element(place.shape.kind)
                     ? ERROR_SET(error, WEFT_ERROR_TYPE_MISMATCH,
                                 "what is in %s has no fixed offset (use weft_value_read and weft_value_write)",
                                 shape_name(place.shape))
                     : step(&walk, &place);
    }
    if (status != WEFT_OK) {
        return prefix_path(type, path, status, error);
    }
    *field = (weft_field){.component = type->handle,
                          .nested = {place.shape.type ? place.shape.type->handle.id : 0},
                          .type = place.shape.kind,
                          .offset = (uint32_t)((char *)place.value - (const char *)type->desc.default_value),
                          .count = place.shape.count};
    return WEFT_OK;
}

void weft_path_append(const wf_type *type, const weft_field *field, char *text, size_t size) {
    weft_text_append(text, size, "%s", type->desc.name);
    size_t offset = field->offset;
    for (size_t i = 0; type && i < type->desc.field_count;) {
        const weft_field_desc *member = &type->desc.fields[i];
        size_t stride = shape_of_field(type, i).size;
        if (offset - member->offset >= stride * field_elements(member)) {
            i++;
            continue;
        }
        bool last = member->type == field->type && member->nested.id == field->nested.id;
        offset -= member->offset;
        weft_text_append(text, size, ".%s", member->name);
        if (member->count && !(last && field->count)) {
            weft_text_append(text, size, "[%zu]", offset / stride);
        }
        offset %= stride;
        type = last ? NULL : type->nested[i];
        i = 0;
    }
}
