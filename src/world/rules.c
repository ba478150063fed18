// The changes that take more than one step: those of components that require others, and those that concern the scene.
#include "world/mutate.h"

static void set_one(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from) {
    if (edit->world->scene) {
        edit->world->scene->put(edit, slot, column, source, from);
    } else if (source != SOURCE_DEFAULT || !column_cell_with(column, slot)) {
        weft_edit_put(edit, slot, column, source, from);
    }
}

void weft_edit_set(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from) {
    const wf_type *type = column->type;
    for (uint32_t i = slot_has(column, slot) ? type->required_count : 0; i < type->required_count; i++) {
        set_one(edit, slot, edit->world->store.columns[type->required[i]->index], SOURCE_DEFAULT, NULL);
    }
    set_one(edit, slot, column, source, from);
}

static void remove_one(wf_edit *edit, wf_slot slot, wf_column *column) {
    if (edit->world->scene) {
        edit->world->scene->erase(edit, slot, column);
    } else {
        weft_edit_erase(edit, slot, column);
    }
}

wf_part *weft_edit_complete(wf_edit *edit, const wf_part *parts, size_t *part_count, wf_slot given, size_t spare) {
    size_t most = *part_count + spare, count = 0;
    for (size_t i = 0; i < *part_count; i++) {
        most += parts[i].column->type->required_count;
    }
    wf_part *all = EDIT_NEW(edit, wf_part, most);
    for (size_t i = 0; all && i < *part_count; i++) {
        const wf_type *type = parts[i].column->type;
        for (uint32_t k = 0; k < type->required_count; k++) {
            wf_column *column = edit->world->store.columns[type->required[k]->index];
            if (!parts_include(parts, *part_count, UINT64_MAX, column) &&
                !parts_include(all, count, UINT64_MAX, column) && !(given.page && slot_has(column, given))) {
                all[count++] = (wf_part){.column = column, .source = SOURCE_DEFAULT};
            }
        }
        all[count++] = parts[i];
    }
    *part_count = count;
    return all;
}

weft_status weft_ruled_put(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                           const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    weft_edit_set(&edit, slot, column, source, from);
    return weft_edit_end(&edit);
}

weft_status weft_ruled_erase(weft_world *world, wf_slot slot, wf_column *column, const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    remove_one(&edit, slot, column);
    return weft_edit_end(&edit);
}

weft_status weft_ruled_clear(weft_world *world, wf_slot slot, const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    // Erasing closes no cell before the end, so the page's columns keep their places.
    for (uint32_t i = slot.page->column_count; i-- > 0;) {
        wf_column *column = column_meant(world->store.columns[slot.page->columns[i]]);
        if (!outlasts_clear(world, slot, column)) {
            remove_one(&edit, slot, column);
        }
    }
    return weft_edit_end(&edit);
}

weft_status weft_edit_deliver(wf_edit *edit, const weft_entity *made, size_t count, weft_entity *entities) {
    // The ids are written before any callback runs, and so may have to be taken back.
    if (made && entities) {
        memcpy(entities, made, count * sizeof *entities);
    }
    const weft_status status = weft_edit_end(edit);
    if (made && entities && status != WEFT_OK) {
        memset(entities, 0, count * sizeof *entities);
    }
    return status;
}

weft_status weft_ruled_spawn(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                             weft_entity *entities, const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    const weft_entity *made = NULL;
    if (world->scene) {
        made = world->scene->spawn(&edit, parts, part_count, count);
    } else {
        parts = weft_edit_complete(&edit, parts, &part_count, (wf_slot){0}, 0);
        made = parts ? weft_edit_spawn(&edit, &(wf_spawn){.parts = parts, .part_count = part_count, .count = count})
                     : NULL;
    }
    return weft_edit_deliver(&edit, made, count, entities);
}
