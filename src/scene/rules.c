// What setting, removing and spawning mean for the scene's own components and for prefabs.
#include "scene/prefab.h"

static bool check_column(wf_edit *edit, wf_slot slot, const wf_column *column) {
    const char *name = column->type->desc.name;
    if (column->role && !scene_of(edit->world)->complete) {
        EDIT_FAIL(edit, WEFT_ERROR_UNKNOWN_COMPONENT, "%s: %s is not fully registered (call weft_scene_register)",
                  edit->call, name);
    } else if (column_is_hidden(column)) {
        EDIT_FAIL(edit, WEFT_ERROR_READ_ONLY, "%s: %s is Weft's own to change", edit->call, name);
    } else if (column->role && slot.page && !slot.page->number) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s is for entities, and cannot be a singleton", edit->call,
                  name);
    }
    return edit_ok(edit);
}

void weft_check_target(wf_edit *edit, const wf_column *relation, weft_entity target) {
    const wf_slot slot = locate(edit->world, target);
    if (!slot.page) {
        EDIT_FAIL(edit, WEFT_ERROR_STALE_HANDLE,
                  "%s: a target of %s is null, has been destroyed, or is not of this world", edit->call,
                  relation->type->desc.name);
    } else if (is_sealed(slot)) {
        EDIT_FAIL(edit, WEFT_ERROR_BUSY, "%s: %s is being destroyed or cleared, so %s cannot link to it", edit->call,
                  weft_label_of(edit->world, target).text, relation->type->desc.name);
    }
}

// Gives whether the value says nothing: an empty name, or no target.
static bool check_value(wf_edit *edit, const wf_column *column, const void *value) {
    if (column->role == ROLE_NAME) {
        return !((const weft_name *)value)->text.length;
    }
    const wf_links links = column->role == ROLE_RELATION ? links_of(column->type, value) : (wf_links){0};
    const bool empty = column->role == ROLE_RELATION &&
                       (!links.count || (!relation_has_many(column->type) && !link_target(links, 0).id));
    for (size_t i = 0; !empty && i < links.count; i++) {
        weft_check_target(edit, column, link_target(links, i));
    }
    return empty;
}

void weft_scene_put(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from) {
    weft_world *world = edit->world;
    if (!check_column(edit, slot, column) || ((source == SOURCE_DEFAULT || !column->size) && slot_has(column, slot))) {
        return;
    }
    if (column->role == ROLE_PREFAB) {
        weft_prefab_make(edit, slot);
    } else if (column->role && source == SOURCE_DEFAULT) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s has no default (set it instead)", edit->call,
                  column->type->desc.name);
    } else if (column->role == ROLE_PARENT) {
        const weft_entity parent = ((const weft_parent *)from)->entity;
        if (parent.id != parent_at(world, slot).id) {
            weft_tree_attach(edit, slot, parent, WEFT_NULL_ENTITY);
        }
    } else if (check_value(edit, column, from)) {
        weft_scene_erase(edit, slot, column);
        if (source == SOURCE_MOVE) {
            weft_edit_temporary(edit, column->type, SOURCE_MOVE, from);
        }
    } else {
        const bool lends = slot_shares(column, slot) && is_prefab(world, slot) && column->role != ROLE_NAME;
        weft_prefab_change(edit, slot, column, &(wf_change){CHANGE_PUT, lends, source, from, NULL});
    }
}

void weft_scene_erase(wf_edit *edit, wf_slot slot, wf_column *column) {
    if (!slot_has(column, slot) || !check_column(edit, slot, column)) {
        return;
    }
    if (column->role == ROLE_PREFAB) {
        weft_prefab_unmake(edit, slot);
    } else if (column->role == ROLE_PARENT) {
        weft_tree_attach(edit, slot, WEFT_NULL_ENTITY, WEFT_NULL_ENTITY);
    } else {
        weft_prefab_change(edit, slot, column, &(wf_change){.action = CHANGE_DROP});
    }
}

static void check_part(wf_edit *edit, const wf_part *part, size_t count) {
    const size_t values = part->column->role != ROLE_RELATION ? 0 : part->stride ? count : 1;
    for (size_t i = 0; check_column(edit, (wf_slot){0}, part->column) && i < values; i++) {
        check_value(edit, part->column, part_data(part, i));
    }
}

// The end of the edit would do this too, but by then the instances of a prefab may have been given the entity.
static void drop_empty_values(wf_edit *edit, wf_slot slot, const wf_part *parts, size_t part_count) {
    for (const wf_part *part = parts; part < parts + part_count; part++) {
        if ((part->column->role == ROLE_NAME || part->column->role == ROLE_RELATION) &&
            check_value(edit, part->column, column_value(part->column, slot))) {
            weft_edit_erase(edit, slot, part->column);
        }
    }
}

// The entities are spawned with an empty parent and family, so that they are placed with others that have those.
weft_entity *weft_scene_make(wf_edit *edit, wf_slot prefab, const wf_part *given, size_t part_count, size_t count) {
    const wf_scene *scene = scene_of(edit->world);
    wf_part *parts = weft_edit_complete(edit, given, &part_count, prefab, 1), parents = {0};
    bool as_prefab = false;
    size_t kept = 0;
    for (size_t i = 0; parts && i < part_count; i++) {
        check_part(edit, &parts[i], count);
        if (parts[i].column->role == ROLE_PARENT) {
            parents = parts[i];
            parts[kept++] = (wf_part){.column = scene->parents};
        } else if (parts[i].column->role == ROLE_PREFAB && prefab.page) {
            as_prefab = true;
        } else {
            parts[kept++] = parts[i];
        }
    }
    if (!parts || !edit_ok(edit)) {
        return NULL;
    }
    if (parents.column) {
        parts[kept++] = (wf_part){.column = scene->families};
    }
    weft_entity *made = prefab.page
                            ? weft_tree_copy(edit, &(wf_copy){prefab, count, true, {0}, parts, kept})
                            : weft_edit_spawn(edit, &(wf_spawn){.parts = parts, .part_count = kept, .count = count});
    for (size_t i = 0; made && (parents.column || as_prefab) && i < count && edit_ok(edit); i++) {
        const wf_slot slot = slot_of(edit->world, made[i]);
        if (as_prefab) {
            weft_prefab_make(edit, slot);
        }
        if (parents.column) {
            weft_entity parent;
            memcpy(&parent, part_data(&parents, i), sizeof parent);
            drop_empty_values(edit, slot, parts, scene->prefabs->cell_count ? kept : 0);
            weft_tree_attach(edit, slot, parent, WEFT_NULL_ENTITY);
        }
    }
    return edit_ok(edit) ? made : NULL;
}

weft_entity *weft_scene_spawn(wf_edit *edit, const wf_part *parts, size_t part_count, size_t count) {
    return weft_scene_make(edit, (wf_slot){0}, parts, part_count, count);
}
