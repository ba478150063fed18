// Keeping the scene's index in step with the values of names, relations and instances.
#include "base/utf8.h"
#include "reflect/containers.h"
#include "scene/prefab.h"

// Up to this many sources, a query goes by their list to find its pages.
#define FEW_SOURCES 256

uint64_t weft_name_hash(const char *text, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = name_hash_step(hash, text[i]);
    }
    return hash;
}

static wf_entry *enter_listing(wf_edit *edit, wf_key key, uint64_t member) {
    wf_multimap *index = &scene_of(edit->world)->index;
    wf_entry *entry = weft_multimap_add(index, &edit->world->heap, key, member);
    if (!entry && edit->restoring) {
        // The room that the value had has gone to the instances of the edit that failed.
        weft_instances_tidy(edit->world, WEFT_NULL_ENTITY);
        entry = weft_multimap_add(index, &edit->world->heap, key, member);
    }
    if (!entry) {
        weft_edit_fail_memory(edit);
    }
    return entry;
}

static void enter_once(wf_edit *edit, wf_key key, uint64_t member) {
    if (!weft_multimap_find(&scene_of(edit->world)->index, key, member)) {
        enter_listing(edit, key, member);
    }
}

static void list_name(wf_edit *edit, wf_slot slot, wf_column *column, weft_string *name) {
    if (!name->length) {
        weft_edit_erase(edit, slot, column);
    } else if (!weft_utf8_valid(name->text, name->length) || memchr(name->text, 0, name->length)) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: a name must be UTF-8, with no zero byte", edit->call);
    } else if (!name->capacity &&
               weft_string_splice(&edit->world->heap, name, 0, name->text, name->length) != WEFT_OK) {
        weft_edit_fail_memory(edit);
    } else {
        enter_once(edit, key_of(column, weft_name_hash(name->text, name->length)), slot_entity(slot).id);
    }
}

void weft_links_erase(const wf_type *type, weft_vector *vector, size_t position) {
    char *link = (char *)vector->items + position * type->element_size;
    const char *last = (char *)vector->items + (size_t)--vector->count * type->element_size;
    if (type->element) {
        weft_value_release(type->element, link, WEFT_NULL_ENTITY);
    }
    if (link != last && type->element) {
        weft_value_build(type->element, link, SOURCE_MOVE, last);
    } else {
        memmove(link, last, type->element_size);
    }
}

static bool can_be_target(const wf_edit *edit, weft_entity target) {
    const wf_slot slot = locate(edit->world, target);
    return slot.page && (!is_sealed(slot) || edit->restoring);
}

static void list_link(wf_edit *edit, wf_slot slot, const wf_column *column, weft_entity target, size_t position) {
    weft_world *world = edit->world;
    const wf_key key = key_of(column, target.id);
    wf_entry *entry = weft_multimap_find(&scene_of(world)->index, key, slot_entity(slot).id);
    if (entry && entry->data != position) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s links to %s twice", edit->call, column->type->desc.name,
                  weft_label_of(world, target).text);
    } else if (!entry && (entry = enter_listing(edit, key, slot_entity(slot).id))) {
        entry->data = (uint32_t)position;
        weft_edit_put(edit, slot_of(world, target), scene_of(world)->targeted, SOURCE_DEFAULT, NULL);
    }
}

static void list_links(wf_edit *edit, wf_slot slot, wf_column *column, void *value) {
    const wf_type *type = column->type;
    wf_links links = links_of(type, value);
    // What was moved in may be borrowed, and so could change behind the index.
    const weft_status status =
        relation_has_many(type) && links.count ? weft_items_reserve(type, value, links.count) : WEFT_OK;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, type);
    }
    links = links_of(type, value);
    for (size_t i = 0; i < links.count && edit_ok(edit);) {
        if (can_be_target(edit, link_target(links, i))) {
            list_link(edit, slot, column, link_target(links, i), i);
            i++;
        } else if (links.count-- > 1) {
            weft_links_cut(edit->world, type, value, i);
        }
    }
    if (!links.count) {
        weft_edit_erase(edit, slot, column);
    }
}

static void check_prefab(wf_edit *edit, weft_entity entity, weft_entity prefab) {
    const weft_world *world = edit->world;
    for (uint32_t depth = 0; prefab.id && edit_ok(edit); depth++) {
        const wf_slot slot = locate(world, prefab);
        if (!slot.page || !is_prefab(world, slot)) {
            EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s is an instance of something that is not a prefab",
                      edit->call, weft_label_of(world, entity).text);
        } else if (is_sealed(slot)) {
            EDIT_FAIL(edit, WEFT_ERROR_BUSY, "%s: the prefab %s is being destroyed", edit->call,
                      weft_label_of(world, prefab).text);
        } else if (depth == WEFT_MAX_PREFAB_DEPTH) {
            EDIT_FAIL(edit, WEFT_ERROR_LIMIT, "%s: %s derives from more than %d prefabs in a row", edit->call,
                      weft_label_of(world, entity).text, WEFT_MAX_PREFAB_DEPTH);
        } else {
            prefab = instance_at(world, slot).prefab;
        }
    }
}

// Instances come by the thousand, and most have the prefab and the page of the one before.
static void list_instances(wf_edit *edit, const wf_column *column, const weft_entity *entities, size_t count) {
    weft_entity checked = {0};
    uint32_t entered = 0;
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        const wf_slot slot = locate(edit->world, entities[i]);
        const wf_instance *instance = slot.page ? column_value(column, slot) : NULL;
        if (!instance) {
            continue;
        }
        page_note_origin(slot.page, instance->prefab);
        if (!instance->prefab.id) {
            EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: an instance has no prefab", edit->call);
        } else if (instance->prefab.id != checked.id) {
            checked = instance->prefab;
            entered = 0;
            if (!edit->restoring) {
                check_prefab(edit, entities[i], checked);
            }
        }
        if (entered != id_index(entities[i]) / PAGE_ROWS && edit_ok(edit)) {
            entered = id_index(entities[i]) / PAGE_ROWS;
            enter_once(edit, key_of(column, checked.id), entered);
        }
    }
}

void weft_scene_list(wf_edit *edit, wf_column *column, const weft_entity *entities, size_t count) {
    wf_scene *scene = scene_of(edit->world);
    if (column->role == ROLE_INSTANCE) {
        list_instances(edit, column, entities, count);
        return;
    }
    for (size_t i = 0; i < count && edit_ok(edit) && (column->role != ROLE_PARENT || scene->levels_valid); i++) {
        const wf_slot slot = locate(edit->world, entities[i]);
        void *value = slot.page && column->role != ROLE_PARENT ? column_value(column, slot) : NULL;
        if (slot.page && column->role == ROLE_PARENT) {
            levels_note_move(scene, slot);
        } else if (value && column->role == ROLE_NAME) {
            list_name(edit, slot, column, value);
        } else if (value) {
            list_links(edit, slot, column, value);
        }
    }
}

void weft_scene_unlist(weft_world *world, wf_slot slot, const wf_column *column) {
    wf_scene *scene = scene_of(world);
    const void *value = column_value(column, slot);
    if (column->role == ROLE_PARENT) {
        levels_note_move(scene, slot);
    } else if (value && column->role == ROLE_NAME) {
        const weft_string *name = value;
        weft_multimap_remove(&scene->index, key_of(column, weft_name_hash(name->text, name->length)),
                             slot_entity(slot).id);
    } else if (value && column->role == ROLE_RELATION) {
        const wf_links links = links_of(column->type, value);
        for (size_t i = 0; i < links.count; i++) {
            weft_multimap_remove(&scene->index, key_of(column, link_target(links, i).id), slot_entity(slot).id);
        }
    }
}

uint64_t weft_source_pages(const weft_world *world, const wf_column *relation, weft_entity target, uint32_t group) {
    const wf_multimap *index = &scene_of(world)->index;
    if (multimap_count(index, key_of(relation, target.id)) > FEW_SOURCES) {
        return UINT64_MAX;
    }
    uint64_t pages = 0;
    EACH_ENTRY (index, key_of(relation, target.id), entry) {
        const uint32_t number = slot_of(world, (weft_entity){entry->member}).page->number;
        pages |= number / GROUP_PAGES == group ? bit_of(number) : 0;
    }
    return pages;
}
