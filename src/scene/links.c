// The public calls on relations.
#include "reflect/containers.h"
#include "scene/prefab.h"
#include "world/commands.h"
#include "world/loop.h"

static wf_entry *find_link(const weft_world *world, wf_slot slot, const wf_column *relation, weft_entity target) {
    return weft_multimap_find(&scene_of(world)->index, key_of(relation, target.id), slot_entity(slot).id);
}

// The type of one link, or NULL if that is a bare entity.
static const wf_type *link_type(const wf_type *type) {
    return relation_has_many(type) ? type->element : type;
}

// A link to `target` with the data of `data`, or the default. It lasts to the end of the edit.
static void *make_link(wf_edit *edit, const wf_type *relation, weft_entity target, const void *data) {
    const wf_type *type = link_type(relation);
    void *link = type ? weft_edit_temporary(edit, type, data ? SOURCE_COPY : SOURCE_DEFAULT, data)
                      : EDIT_NEW(edit, weft_entity, 1U);
    return link ? memcpy(link, &target, sizeof target) : NULL;
}

// Puts a link at a place in the vector, or at its end. After a failure the vector has the links that it had.
static void store_link(wf_edit *edit, const wf_type *relation, weft_vector *vector, size_t position, void *link) {
    const wf_type *type = relation->element;
    const bool grows = position == vector->count;
    void *spare = type && !grows ? weft_edit_allocate(edit, type->desc.size, type->desc.alignment) : NULL;
    if (!edit_ok(edit)) {
        return;
    }
    edit->world->guards += GUARD_LOCK;
    weft_status status = weft_items_reserve(relation, vector, position + 1);
    char *place = status == WEFT_OK ? (char *)vector->items + position * relation->element_size : NULL;
    if (place && spare) {
        // The old link takes the new one's place, and so is released with the edit.
        weft_value_build(type, spare, SOURCE_MOVE, place);
        weft_value_build(type, place, SOURCE_MOVE, link);
        weft_value_build(type, link, SOURCE_MOVE, spare);
    } else if (place && type) {
        status = weft_value_build(type, place, SOURCE_COPY, link);
    } else if (place) {
        memcpy(place, link, sizeof(weft_entity));
    }
    edit->world->guards -= GUARD_LOCK;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, relation);
    }
    vector->count += grows && status == WEFT_OK;
}

// In place, so that the cost does not grow with the number of links. What cannot be taken back comes last.
static void link_in_place(wf_edit *edit, wf_slot slot, wf_column *relation, weft_entity target, size_t position,
                          void *link) {
    weft_world *world = edit->world;
    wf_scene *scene = scene_of(world);
    weft_vector *vector = column_value(relation, slot);
    const wf_key key = key_of(relation, target.id);
    const bool grows = position == vector->count;
    weft_edit_put(edit, slot_of(world, target), scene->targeted, SOURCE_DEFAULT, NULL);
    weft_edit_touch(edit, slot, relation);
    weft_edit_keep(edit, slot, relation);
    if (!edit_ok(edit)) {
        return;
    }
    wf_entry *entry = grows && loops_before_change(world, slot, relation)
                          ? weft_multimap_add(&scene->index, &world->heap, key, slot_entity(slot).id)
                          : NULL;
    if (entry) {
        entry->data = (uint32_t)position;
    } else if (grows) {
        weft_edit_fail_memory(edit);
    }
    store_link(edit, relation->type, vector, position, link);
    if (entry && !edit_ok(edit)) {
        weft_multimap_remove(&scene->index, key, slot_entity(slot).id);
    }
}

static void add_link(wf_edit *edit, wf_slot slot, wf_column *relation, weft_entity target, const void *data) {
    const wf_type *type = relation->type;
    const void *value = column_value(relation, slot);
    const wf_entry *known = find_link(edit->world, slot, relation, target);
    const size_t position = known ? known->data : links_of(type, value).count;
    void *link = known && !data ? NULL : make_link(edit, type, target, data);
    if (link && !relation_has_many(type)) {
        weft_edit_set(edit, slot, relation, SOURCE_COPY, link);
    } else if (link && value && !is_prefab(edit->world, slot) && !is_sealed(slot)) {
        link_in_place(edit, slot, relation, target, position, link);
    } else if (link) {
        weft_vector *copy = weft_edit_temporary(edit, type, SOURCE_COPY, value ? value : &(weft_vector){0});
        if (copy) {
            store_link(edit, type, copy, position, link);
            weft_edit_set(edit, slot, relation, SOURCE_COPY, copy);
        }
    }
}

static weft_status check_relation(weft_world *world, weft_entity entity, wf_slot *slot, weft_component relation,
                                  wf_column **column, const char *call) {
    const weft_status status = weft_scene_check_with(world, entity, slot, relation, column, call);
    if (status == WEFT_OK && (*column)->role != ROLE_RELATION) {
        return FAIL(world, WEFT_ERROR_TYPE_MISMATCH, "%s: %s is not a relation (describe it with WEFT_RELATION)", call,
                    (*column)->type->desc.name);
    }
    return status;
}

weft_status weft_link(weft_world *world, weft_entity entity, weft_component relation, weft_entity target,
                      const void *link) {
    wf_slot slot;
    wf_column *column;
    const weft_status status = check_relation(world, entity, &slot, relation, &column, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    weft_check_target(&edit, column, target);
    if (edit_ok(&edit)) {
        add_link(&edit, slot, column, target, link);
    }
    return weft_edit_end(&edit);
}

weft_status weft_typed_link_with_(weft_world *world, weft_entity entity, weft_component relation, const char *name,
                                  weft_component link_type, const void *link) {
    wf_slot slot;
    wf_column *column;
    const weft_status status = check_relation(world, entity, &slot, relation, &column, "WEFT_LINK_WITH");
    if (status != WEFT_OK) {
        return weft_typed_status_(world, status, name);
    }
    const wf_type *type = column->type;
    if (link_type.id != (relation_has_many(type) ? type->desc.element : relation).id) {
        return FAIL(world, WEFT_ERROR_TYPE_MISMATCH, "WEFT_LINK_WITH: the links of %s are not of the type given", name);
    }
    return weft_link(world, entity, relation, *(const weft_entity *)link, link);
}

void weft_link_drop(weft_world *world, wf_slot source, wf_column *relation, weft_entity target) {
    void *value = column_value(relation, source);
    const wf_links links = links_of(relation->type, value);
    if (links.count <= 1) {
        weft_slot_drop(world, source, relation);
        return;
    }
    const uint32_t position = find_link(world, source, relation, target)->data;
    // Without memory for this, an open loop may visit the source one pass early.
    (void)loops_before_change(world, source, relation);
    world_will_change(world, source, relation);
    find_link(world, source, relation, link_target(links, links.count - 1))->data = position;
    weft_multimap_remove(&scene_of(world)->index, key_of(relation, target.id), slot_entity(source).id);
    weft_links_cut(world, relation->type, value, position);
    loops_after_change(world, source.page, relation);
    weft_slot_report_set(world, source, relation);
}

weft_status weft_unlink(weft_world *world, weft_entity entity, weft_component relation, weft_entity target) {
    wf_slot slot;
    wf_column *column;
    const weft_status status = check_relation(world, entity, &slot, relation, &column, __func__);
    const wf_entry *entry = status == WEFT_OK ? find_link(world, slot, column, target) : NULL;
    if (!entry) {
        return status;
    }
    const void *value = column_value(column, slot);
    if (links_of(column->type, value).count == 1) {
        return weft_ruled_erase(world, slot, column, __func__);
    }
    if (!is_prefab(world, slot)) {
        if (!loops_before_change(world, slot, column)) {
            return FAIL_MEMORY(world, __func__);
        }
        if (check_recorded(world, slot, column, __func__) != WEFT_OK) {
            return world->error.status;
        }
        weft_link_drop(world, slot, column, target);
        return WEFT_OK;
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    weft_vector *copy = weft_edit_temporary(&edit, column->type, SOURCE_COPY, value);
    if (copy) {
        weft_links_cut(world, column->type, copy, entry->data);
        weft_prefab_change(&edit, slot, column, &(wf_change){CHANGE_PUT, false, SOURCE_COPY, copy, NULL});
    }
    return weft_edit_end(&edit);
}

static weft_status apply_link(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    const void *data = arguments->part_count ? arguments->parts[0].data : NULL;
    return call->flag ? weft_link(world, call->entities[0], call->component, call->entities[1], data)
                      : weft_unlink(world, call->entities[0], call->component, call->entities[1]);
}

weft_status weft_defer_link(weft_commands *commands, weft_entity entity, weft_component relation, weft_entity target,
                            const void *link) {
    const wf_column *column = commands ? store_column(&commands->world->store, relation) : NULL;
    const wf_type *type = column && column->role == ROLE_RELATION && link ? link_type(column->type) : NULL;
    const weft_value data = {.component = type ? type->handle : relation, .data = link};
    const wf_call call = {.apply = apply_link, .entities = {entity, target}, .component = relation, .flag = true};
    // An unknown relation is given as a value, to be refused now like any other command's component.
    return weft_buffer_record_call(commands, &call, &data, type || !column, NULL, __func__);
}

weft_status weft_defer_unlink(weft_commands *commands, weft_entity entity, weft_component relation,
                              weft_entity target) {
    const wf_call call = {.apply = apply_link, .entities = {entity, target}, .component = relation};
    const bool unknown = commands && !store_column(&commands->world->store, relation);
    return weft_buffer_record_call(commands, &call, &(weft_value){.component = relation}, unknown, NULL, __func__);
}

static const wf_column *relation_to_read(const weft_world *world, weft_component relation) {
    const wf_column *column = world ? store_column(&world->store, relation) : NULL;
    return column && column->role == ROLE_RELATION ? column : NULL;
}

static wf_links read_links(const weft_world *world, weft_entity entity, const wf_column *column) {
    const wf_slot slot = column ? locate(world, entity) : (wf_slot){0};
    return slot.page ? links_of(column->type, column_value(column, slot)) : (wf_links){0};
}

const void *weft_get_link(const weft_world *world, weft_entity entity, weft_component relation, weft_entity target) {
    const wf_column *column = relation_to_read(world, relation);
    const wf_links links = read_links(world, entity, column);
    if (links.count <= 1) {
        return links.count && link_target(links, 0).id == target.id ? links.items : NULL;
    }
    const wf_entry *entry = find_link(world, slot_of(world, entity), column, target);
    return entry ? links.items + entry->data * links.size : NULL;
}

weft_entity weft_get_target(const weft_world *world, weft_entity entity, weft_component relation) {
    weft_entity target = {0};
    weft_list_targets(world, entity, relation, &target, 1);
    return target;
}

size_t weft_list_targets(const weft_world *world, weft_entity entity, weft_component relation, weft_entity *targets,
                         size_t capacity) {
    const wf_links links = read_links(world, entity, relation_to_read(world, relation));
    for (size_t i = 0; targets && i < MIN(links.count, capacity); i++) {
        targets[i] = link_target(links, i);
    }
    return links.count;
}

size_t weft_list_sources(const weft_world *world, weft_entity target, weft_component relation, weft_entity *sources,
                         size_t capacity) {
    const wf_column *column = relation_to_read(world, relation);
    if (!column || !sources || !capacity) {
        return column ? multimap_count(&scene_of(world)->index, key_of(column, target.id)) : 0;
    }
    wf_pick pick = {sources, capacity, 0};
    EACH_ENTRY (&scene_of(world)->index, key_of(column, target.id), entry) {
        weft_pick_add(&pick, slot_of(world, (weft_entity){entry->member}));
    }
    return weft_pick_finish(&pick, world);
}
