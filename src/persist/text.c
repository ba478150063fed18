// The public calls that print and set values as text.
#include <weft/text.h>

#include "persist/descriptions.h"
#include "reflect/parse.h"
#include "scene/names.h"
#include "world/host_buffer.h"
#include "world/paths.h"

typedef struct wf_text_job {
    weft_world *world;
    wf_filling filling;
    wf_output output;
    wf_printer printer;
} wf_text_job;

static weft_status begin_text_job(wf_text_job *job, weft_world *world, weft_buffer *text, const char *call) {
    if (!world || !text) {
        return world ? FAIL_ARGUMENT(world, "%s: the buffer is NULL", call) : WEFT_ERROR_INVALID_ARGUMENT;
    }
    job->world = world;
    job->output.writer = weft_filling_begin(&job->filling, text, &world->heap);
    job->output.bytes = NULL;
    job->output.failed = false;
    job->output.used = 0;
    job->printer = (wf_printer){.output = &job->output, .unsaved_too = true};
    return WEFT_OK;
}

static weft_status end_text_job(wf_text_job *job, weft_status status, const wf_error *error, const char *call) {
    const bool whole = weft_filling_end(&job->filling, status == WEFT_OK && weft_output_finish(&job->output));
    return status != WEFT_OK ? FAIL(job->world, status, "%s: %s", call, error->message)
           : whole           ? WEFT_OK
                             : FAIL_MEMORY(job->world, call);
}

static weft_status print_place(const wf_place *place, void *printer, wf_error *error) {
    (void)error;
    weft_print_bare(printer, place->shape, place->value);
    return WEFT_OK;
}

weft_status weft_value_get_text(weft_world *world, weft_component component, const void *value, const char *path,
                                weft_buffer *text) {
    wf_text_job job;
    wf_error error;
    const weft_status status = begin_text_job(&job, world, text, __func__);
    return status != WEFT_OK ? status
                             : end_text_job(&job,
                                            weft_value_path_read(world, component, value, path ? path : "", print_place,
                                                                 &job.printer, &error),
                                            &error, __func__);
}

weft_status weft_path_get_text(weft_world *world, weft_entity entity, const char *path, weft_buffer *text) {
    wf_text_job job;
    wf_error error;
    const weft_status status = begin_text_job(&job, world, text, __func__);
    return status != WEFT_OK
               ? status
               : end_text_job(&job, weft_entity_path_read(world, entity, path, print_place, &job.printer, &error),
                              &error, __func__);
}

// The first in order of name after `previous`, which may be NULL. An entity has few, and this needs no memory.
static const wf_column *next_component(const wf_store *store, wf_slot slot, const wf_column *previous) {
    const wf_column *next = NULL;
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        const wf_column *column = column_meant(store->columns[slot.page->columns[i]]);
        const char *name = column->type->desc.name;
        if (!column_is_hidden(column) && slot_has(column, slot) &&
            (!previous || strcmp(name, previous->type->desc.name) > 0) &&
            (!next || strcmp(name, next->type->desc.name) < 0)) {
            next = column;
        }
    }
    return next;
}

weft_status weft_entity_get_text(weft_world *world, weft_entity entity, weft_buffer *text) {
    wf_text_job job;
    wf_error error;
    const weft_status status = begin_text_job(&job, world, text, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    const wf_store *store = &world->store;
    wf_slot slot;
    if (weft_path_holder(world, entity, &slot, &error) != WEFT_OK) {
        return end_text_job(&job, error.status, &error, __func__);
    }
    size_t count = 0;
    OUTPUT_LITERAL(&job.output, "{");
    for (const wf_column *column = NULL; (column = next_component(store, slot, column));) {
        print_next_line(&job.printer, &count);
        weft_print_key(&job.printer, column->type->desc.name);
        weft_print_stored(&job.printer, column->type, slot_value(store, column, slot), NULL);
    }
    print_close(&job.printer, count, '}');
    return end_text_job(&job, WEFT_OK, &error, __func__);
}

typedef struct wf_text_edit {
    weft_world *world;
    const char *text;
    const wf_place *place; // As it was before the edit.
} wf_text_edit;

static bool is_another(weft_entity entity, void *sought) {
    return entity.id != ((const weft_entity *)sought)->id;
}

static bool place_refers_to(const wf_place *place, weft_entity entity) {
    const wf_shape shape = place->shape;
    bool found = false;
    for (size_t i = 0; !found && i < MAX(shape.count, 1); i++) {
        const char *item = (const char *)place->value + i * shape.size;
        found = shape.type ? !weft_value_visit_entities(shape.type, item, is_another, &entity)
                           : memcmp(item, &entity, sizeof entity) == 0;
    }
    return found;
}

static bool refer_in_world(wf_parser *parser, wf_span label, const char *at, weft_entity *entity) {
    const wf_text_edit *edit = parser->context;
    if (!label.size) {
        char id[ENTITY_TEXT_BYTES];
        *weft_print_id(id, *entity) = '\0';
        return weft_alive(edit->world, *entity) || place_refers_to(edit->place, *entity) ||
               weft_json_fail(parser->json, at, WEFT_ERROR_NOT_FOUND,
                              "no living entity has the id %s (write null for none)", id);
    }
    wf_bytes path = {.heap = &edit->world->heap};
    const bool copied = weft_bytes_append(&path, label.text, label.size) && weft_bytes_append(&path, "", 1);
    const size_t count = copied ? weft_find_typed(edit->world, path.data, entity) : 0;
    weft_bytes_free(&path);
    if (!copied) {
        return weft_json_out_of_memory(parser->json);
    }
    if (count > 1) {
        return weft_json_fail(
            parser->json, at, WEFT_ERROR_CONFLICT,
            "more than one entity has the name or path \"%.*s\" (give a path that only one has, or an id)",
            SPAN_SHOWN(label));
    }
    return count || weft_json_fail(parser->json, at, WEFT_ERROR_NOT_FOUND,
                                   "no entity is named \"%.*s\" (give its path or id)", SPAN_SHOWN(label));
}

static const char *changed_read_only(const wf_place *place, const void *old);

static NOINLINE const char *changed_in_proxy(const wf_place *place, const void *old) {
    wf_proxy now, before;
    weft_proxy_get(place->shape, place->value, &now);
    weft_proxy_get(place->shape, old, &before);
    const wf_place inner = weft_place_proxy(place, &now);
    return changed_read_only(&inner, before.bytes);
}

// The name of a read-only part in which the value differs from `old`, or NULL.
static const char *changed_read_only(const wf_place *place, const void *old) {
    const wf_shape shape = place->shape;
    if (place->read_only) {
        return weft_shape_equal(shape, place->value, old) ? NULL : place->name ? place->name : shape_name(shape);
    }
    if (shape_is_proxy(shape)) {
        return changed_in_proxy(place, old);
    }
    const weft_category category = weft_shape_category(shape);
    const char *changed = NULL;
    for (size_t i = 0; category == WEFT_CATEGORY_STRUCT && !changed && i < shape.type->desc.field_count; i++) {
        const wf_place field = weft_place_field(place, i);
        changed = changed_read_only(&field, (const char *)old + shape.type->desc.fields[i].offset);
    }
    if (category == WEFT_CATEGORY_SEQUENCE && shape.type) {
        const size_t count = MIN(weft_shape_count(shape, place->value), weft_shape_count(shape, old));
        for (size_t i = 0; !changed && i < count; i++) {
            const wf_place item = weft_place_item(place, i);
            changed = changed_read_only(&item, weft_shape_item(shape, old, i));
        }
    }
    return changed;
}

static weft_status parse_text(wf_text_edit *edit, const wf_place *place, void *value, wf_error *error) {
    edit->place = place;
    wf_json json;
    wf_parser parser = {.json = &json,
                        .subject = place->name ? place->name : "the element",
                        .refer = refer_in_world,
                        .context = edit,
                        .editing = true,
                        .checks_ranges = true,
                        .range = place->range,
                        .range_is_fields = place->range && place->range == place->attributes};
    if (weft_json_open(&json, &edit->world->heap, span_of(""), NULL, 0, error)) {
        // The text is UTF-8 whatever it starts with.
        json.start = json.at = edit->text;
        json.end = edit->text + strlen(edit->text);
        weft_parse_bare(&parser, place->shape, value);
    }
    weft_json_close(&json);
    return json.status;
}

// A value that cannot be copied is tried out on a default, and then written in place.
static weft_status set_place(const wf_place *place, void *context, wf_error *error) {
    const wf_shape shape = place->shape;
    const bool copyable = !shape.type || shape.type->copyable;
    wf_scratch scratch;
    wf_place trial = *place;
    trial.value = scratch_take(&scratch, shape);
    weft_status status = weft_place_explain(
        place,
        trial.value ? weft_shape_build(shape, trial.value, copyable ? SOURCE_COPY : SOURCE_DEFAULT, place->value)
                    : WEFT_ERROR_OUT_OF_MEMORY,
        error);
    if (status == WEFT_OK) {
        status = parse_text(context, place, trial.value, error);
        const char *changed = status == WEFT_OK ? changed_read_only(&trial, place->value) : NULL;
        if (changed) {
            status = ERROR_SET(error, WEFT_ERROR_READ_ONLY, "%s is read-only (leave it as it is)", changed);
        } else if (status == WEFT_OK) {
            status =
                copyable
                    ? weft_place_explain(place, weft_shape_assign(shape, place->value, SOURCE_MOVE, trial.value), error)
                    : parse_text(context, place, place->value, error);
        }
        if (status != WEFT_OK || !copyable) {
            weft_shape_release(shape, trial.value, WEFT_NULL_ENTITY);
        }
    }
    scratch_give(&scratch, shape);
    return status;
}

weft_status weft_value_set_text(weft_world *world, weft_component component, void *value, const char *path,
                                const char *text) {
    if (world && !text) {
        return FAIL_ARGUMENT(world, "%s: the text is NULL", __func__);
    }
    return weft_value_path_edit(world, component, value, path ? path : "", set_place,
                                &(wf_text_edit){world, text, NULL}, __func__);
}

weft_status weft_path_set_text(weft_world *world, weft_entity entity, const char *path, const char *text) {
    if (world && !text) {
        return FAIL_ARGUMENT(world, "%s: the text is NULL", __func__);
    }
    return weft_entity_path_edit(world, entity, path, set_place, &(wf_text_edit){world, text, NULL}, __func__);
}
