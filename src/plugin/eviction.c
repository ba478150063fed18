// Unloading a build that no plugin runs any more, once nothing in the world points into it.
#include "plugin/plugin.h"

#ifndef WEFT_NO_LOADER

#include "persist/held_values.h"
#include "reflect/containers.h"
#include "scene/sorted.h"
#include "schedule/plan.h"
#include "world/watch.h"

#define IN_BUILD(build, pointer) library_contains(&(build)->library, (uintptr_t)(pointer))

void weft_build_free(weft_world *world, wf_build *build) {
    if (build) {
        weft_library_close(&build->library, &world->heap);
        HEAP_DELETE(&world->heap, wf_build, build, 1);
    }
}

static void disconnect_system(weft_world *world, wf_system *system, const wf_build *build) {
    weft_system_desc *desc = &system->body.desc;
    if (!system->retired &&
        (IN_BUILD(build, desc->batch) || IN_BUILD(build, desc->each) || IN_BUILD(build, desc->world_batch) ||
         IN_BUILD(build, desc->condition) || IN_BUILD(build, desc->combine) || IN_BUILD(build, desc->release) ||
         IN_BUILD(build, desc->context))) {
        system->module = 0;
        system->retired = true;
        weft_system_take_out(world, system);
        WEFT_LOG(world, WEFT_LOG_WARNING,
                 "the system %s has gone with the plugin's old code (add it in a module's setup)", system->name);
    }
    // It is never called again, but weft_system_get_info shows this.
    desc->context = system->retired ? NULL : desc->context;
}

void weft_build_disconnect(weft_world *world, const wf_build *build) {
    for (uint32_t i = 0; i < world->schedule->system_count; i++) {
        disconnect_system(world, world->schedule->systems[i], build);
    }
    weft_order_drop_retired(world->schedule);
    for (uint32_t i = 0; i < world->observers.count; i++) {
        const wf_observer *observer = world->observers.entries[i].object;
        if (observer && (IN_BUILD(build, observer->callback) || IN_BUILD(build, observer->release) ||
                         IN_BUILD(build, observer->context))) {
            (void)weft_observer_remove(world, (weft_observer){observer->handle});
            WEFT_LOG(world, WEFT_LOG_WARNING,
                     "an observer has gone with the plugin's old code (add it in a module's setup)");
        }
    }
    for (uint32_t i = 0; i < world->queries.count; i++) {
        const weft_sorted handle = {(uint64_t)world->queries.entries[i].generation << 32 | i};
        const wf_sorted *view = weft_sorted_find(world, handle);
        bool calls = false;
        for (uint32_t k = 0; view && k < view->key_count; k++) {
            calls |= IN_BUILD(build, view->keys[k].function) || IN_BUILD(build, view->keys[k].context);
        }
        if (calls) {
            (void)weft_sorted_destroy(world, handle);
        }
    }
}

// Members that are not described may be pointers to the build's functions or texts. Whatever looks like one counts.

static bool type_hides_words(const wf_type *type) {
    size_t hidden = type->desc.kind == WEFT_TYPE_STRUCT || kind_is_opaque(type->desc.kind) ? type->desc.size : 0;
    for (size_t i = 0; i < type->desc.field_count; i++) {
        hidden -= shape_bytes(shape_of_field(type, i));
    }
    return hidden >= sizeof(void *) && type->desc.alignment >= _Alignof(void *);
}

static bool type_may_point(const wf_type *type, const void *build) {
    bool may = type_hides_words(type) ||
               (type->desc.kind == WEFT_TYPE_VECTOR && type->element && type_may_point(type->element, build));
    for (size_t i = 0; !may && i < type->desc.field_count; i++) {
        may = type->nested[i] && type_may_point(type->nested[i], build);
    }
    return may;
}

static bool values_point_into(const wf_type *type, const char *values, size_t count, const wf_build *build);

static bool value_points_into(const wf_type *type, const void *value, const void *context) {
    const wf_build *build = context;
    if (type->desc.kind == WEFT_TYPE_VECTOR) {
        const weft_vector vector = vector_load(value);
        return values_point_into(type->element, vector.items, vector.count, build);
    }
    bool points = false;
    for (size_t at = 0; at + sizeof(uintptr_t) <= type->desc.size; at += _Alignof(void *)) {
        uintptr_t word;
        memcpy(&word, (const char *)value + at, sizeof word);
        points |= IN_BUILD(build, word);
    }
    for (size_t i = 0; !points && type->owns_memory && i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        points = values_point_into(type->nested[i], (const char *)value + field->offset, field_elements(field), build);
    }
    return points;
}

static bool values_point_into(const wf_type *type, const char *values, size_t count, const wf_build *build) {
    const bool may = type && type_may_point(type, build);
    for (size_t i = 0; may && i < count; i++) {
        if (value_points_into(type, values + i * type->desc.size, build)) {
            return true;
        }
    }
    return false;
}

static bool column_points_into(const weft_world *world, const wf_column *column, const wf_build *build) {
    const wf_type *type = column->type;
    if (!type_may_point(type, build)) {
        return false;
    }
    bool points = value_points_into(type, type->desc.default_value, build);
    EACH_CELL_PAGE (column, page) {
        const wf_cell *cell = column_open_cell(column, page);
        EACH_ROW (cell->mask, row) {
            points = points || (bits_has(world->store.pages[page]->alive, row) &&
                                value_points_into(type, cell_value(column, cell, row), build));
        }
    }
    const wf_queue *events = column->watch ? &column->watch->events : NULL;
    for (uint64_t number = events ? events->first : 0; events && !points && number < events->end; number++) {
        points = value_points_into(type, queue_item(events, number), build);
    }
    return points;
}

static const wf_type *find_pointer_into(const weft_world *world, const wf_build *build) {
    for (uint32_t i = 0; i < world->store.column_count; i++) {
        if (column_points_into(world, world->store.columns[i], build)) {
            return world->store.columns[i]->type;
        }
    }
    return weft_held_values_find(world, type_may_point, value_points_into, build);
}

static const char *unloaded_text(const void *value, size_t *length, void *context) {
    (void)value, (void)context;
    *length = 0;
    return "";
}

static size_t unloaded_count(const void *value, void *context) {
    (void)value, (void)context;
    return 0;
}

static void unloaded_proxy(const void *value, void *proxy, void *context) {
    (void)value, (void)proxy, (void)context;
}

// A replaced layout can still be described, and be the type of a loose value or the source of a converter. Such a value
// reads as empty, and is leaked rather than destroyed.
static void strip_replaced_type(wf_type *type) {
    type->desc.hooks = (weft_hooks){0};
    type->own_hooks = type->relocates = false;
    if (type->in_charge) {
        type->destroys = type->copyable = false;
    }
    if (type->desc.accessors) {
        *(weft_accessors *)type->desc.accessors =
            (weft_accessors){.get_text = unloaded_text, .count = unloaded_count, .get = unloaded_proxy};
    }
}

static bool evict_build(weft_world *world, wf_build *build) {
    weft_build_disconnect(world, build);
    weft_status status = weft_types_leave_build(world, build);
    status = status == WEFT_OK ? weft_held_values_convert(world, weft_type_needs_build, build) : status;
    const wf_type *pointing = status == WEFT_OK ? find_pointer_into(world, build) : NULL;
    if (status == WEFT_OK && !pointing) {
        for (uint32_t i = 0; i < world->types.retired_count; i++) {
            if (weft_type_is_of_build(world->types.retired[i], build)) {
                strip_replaced_type(world->types.retired[i]);
            }
        }
        return true;
    }
    if (!build->reported && pointing) {
        WEFT_LOG(world, WEFT_LOG_WARNING, "%s stays in memory, because a value of %s points into it",
                 build->library.copy, pointing->desc.name);
    } else if (!build->reported) {
        WEFT_LOG(world, WEFT_LOG_WARNING,
                 "%s stays in memory, because values that need its hooks could not be converted (%s)",
                 build->library.copy, weft_status_text(status));
    }
    build->reported = true;
    return false;
}

void weft_builds_evict(weft_world *world) {
    for (wf_build **link = &world->plugins->leaving; *link;) {
        wf_build *build = *link;
        if (evict_build(world, build)) {
            *link = build->next;
            weft_build_free(world, build);
        } else {
            link = &build->next;
        }
    }
}

#endif
