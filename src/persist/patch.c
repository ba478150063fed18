#include "persist/patch.h"

#include "scene/prefab.h"

static uint32_t *table_place(const wf_patch *patch, weft_entity entity) {
    size_t at = (size_t)(entity.id * 0x9e3779b97f4a7c15U >> 32) & patch->mask;
    while (patch->table[at] && patch->subjects[patch->table[at] - 1].entity.id != entity.id) {
        at = (at + 1) & patch->mask;
    }
    return &patch->table[at];
}

wf_patch_subject *weft_patch_find(const wf_patch *patch, weft_entity entity) {
    const uint32_t number = *table_place(patch, entity);
    return number ? &patch->subjects[number - 1] : NULL;
}

static void fill_table(wf_patch *patch) {
    memset(patch->table, 0, (patch->mask + 1) * sizeof *patch->table);
    for (size_t i = 0; i < patch->count; i++) {
        if (patch->subjects[i].fate != FATE_NEW) {
            *table_place(patch, patch->subjects[i].entity) = (uint32_t)i + 1;
        }
    }
}

static bool stays_dead(weft_entity entity, void *context) {
    const wf_patch *patch = context;
    const bool newborn = (entity.id ^ newborn_id(0).id) < patch->count;
    const wf_patch_subject *subject = weft_patch_find(patch, entity);
    return !newborn && !weft_alive(patch->edit->world, entity) && !(subject && subject->fate == FATE_BORN);
}

// A relation with only dead targets would be dropped anyway, but its observers would be given links they never knew.
static bool is_left_present(const wf_patch *patch, const wf_patch_item *item) {
    return item->present && !(item->column->role == ROLE_RELATION && item->value &&
                              weft_value_visit_entities(item->column->type, item->value, stays_dead, (void *)patch));
}

// What comes goes in before what leaves goes out, so that a value which turns from owned to shared is never missing.
static void change_components(const wf_patch *patch, const wf_patch_subject *subject) {
    wf_edit *edit = patch->edit;
    const wf_slot slot = locate_holder(edit->world, subject->entity);
    if (!slot.page || !subject->item_count) {
        return;
    }
    const wf_patch_item *const end = subject->items + subject->item_count;
    for (const wf_patch_item *item = subject->items; item < end; item++) {
        if (is_left_present(patch, item) && (item->value || !column_cell_with(item->column, slot))) {
            weft_edit_put(edit, slot, item->column, item->value ? SOURCE_COPY : SOURCE_DEFAULT, item->value);
        }
    }
    for (const wf_patch_item *item = subject->items; item < end; item++) {
        if (!item->present && item->column->shares_of) {
            weft_patch_stop_sharing(patch, slot, item->column->shares_of);
        }
    }
    for (const wf_patch_item *item = subject->items; item < end; item++) {
        if (!is_left_present(patch, item)) {
            weft_edit_erase(edit, slot, item->column);
        }
    }
}

static void bear(wf_edit *edit, wf_patch_subject *subject) {
    const wf_store *store = &edit->world->store;
    wf_part *parts = EDIT_NEW(edit, wf_part, (size_t)subject->item_count + 2);
    wf_spawn spawn = {.parts = parts, .count = 1, .ids = subject->fate == FATE_BORN ? &subject->entity : NULL};
    if (!parts) {
        return;
    }
    for (size_t k = 0; k < subject->item_count; k++) {
        const wf_patch_item *item = &subject->items[k];
        if (item->present) {
            const bool given = item->value || !item->column->size;
            parts[spawn.part_count++] =
                (wf_part){.column = item->column, .data = item->value, .source = given ? SOURCE_COPY : SOURCE_DEFAULT};
            spawn.prefab = item->column == store->instances && item->value ? ((const wf_instance *)item->value)->prefab
                                                                           : spawn.prefab;
        }
    }
    if (subject->moved && subject->parent.id) {
        parts[spawn.part_count++] = (wf_part){.column = scene_of(edit->world)->parents};
        parts[spawn.part_count++] = (wf_part){.column = scene_of(edit->world)->families};
    }
    const weft_entity *made = weft_edit_spawn(edit, &spawn);
    subject->entity = made ? *made : subject->entity;
}

static weft_entity real_id(weft_entity entity, void *context) {
    const wf_patch *patch = context;
    const uint64_t number = entity.id ^ newborn_id(0).id;
    return number < patch->count && patch->subjects[number].fate == FATE_NEW ? patch->subjects[number].entity : entity;
}

static void use_real_ids(wf_patch *patch) {
    weft_world *world = patch->edit->world;
    world->guards += GUARD_LOCK;
    for (wf_patch_subject *subject = patch->subjects; subject < patch->subjects + patch->count; subject++) {
        const wf_slot slot = locate_holder(world, subject->entity);
        subject->parent = real_id(subject->parent, patch);
        subject->next = real_id(subject->next, patch);
        for (size_t k = 0; slot.page && k < subject->item_count; k++) {
            const wf_patch_item *item = &subject->items[k];
            void *value = item->value && item->column->type->has_entities ? column_value(item->column, slot) : NULL;
            if (value) {
                weft_value_remap(item->column->type, value, real_id, patch);
            }
        }
    }
    world->guards -= GUARD_LOCK;
    for (wf_patch_subject *subject = patch->subjects; subject < patch->subjects + patch->count; subject++) {
        subject->fate = subject->fate == FATE_NEW ? FATE_BORN : subject->fate;
    }
    fill_table(patch);
}

static void make_room(const wf_patch *patch, weft_entity entity) {
    const weft_world *world = patch->edit->world;
    const weft_entity living = entity_at_index(world, id_index(entity));
    const wf_patch_subject *tenant = living.id ? weft_patch_find(patch, living) : NULL;
    if (tenant && tenant->fate == FATE_DIES) {
        weft_patch_evict(patch->edit, slot_of(world, living));
    }
}

#define EACH_SUBJECT(patch, subject, wanted)                                                                           \
    for (wf_patch_subject *subject = (patch)->subjects;                                                                \
         (subject) < (patch)->subjects + (patch)->count && edit_ok((patch)->edit); (subject)++)                        \
        if ((subject)->fate == (wanted))

void weft_patch_apply(wf_edit *edit, wf_patch_subject *subjects, size_t count) {
    weft_world *world = edit->world;
    wf_patch patch = {.edit = edit, .subjects = subjects, .count = count, .mask = 1};
    while (patch.mask < 2 * count) {
        patch.mask = 2 * patch.mask + 1;
    }
    patch.table = EDIT_NEW(edit, uint32_t, patch.mask + 1);
    if (!patch.table) {
        return;
    }
    fill_table(&patch);
    if (scene_to_read(world)) {
        weft_patch_keep_lent(&patch);
    }
    const weft_entity *old_parents = scene_to_read(world) ? weft_patch_lift(&patch) : NULL;
    EACH_SUBJECT (&patch, subject, FATE_STAYS) {
        change_components(&patch, subject);
    }
    EACH_SUBJECT (&patch, subject, FATE_BORN) {
        make_room(&patch, subject->entity);
    }
    EACH_SUBJECT (&patch, subject, FATE_BORN) {
        bear(edit, subject);
    }
    bool renumbered = false;
    EACH_SUBJECT (&patch, subject, FATE_NEW) {
        bear(edit, subject);
        renumbered = true;
    }
    if (renumbered && edit_ok(edit)) {
        use_real_ids(&patch);
    }
    if (old_parents && edit_ok(edit)) {
        weft_patch_place(&patch, old_parents);
        weft_patch_settle_prefabs(&patch);
    }
    EACH_SUBJECT (&patch, subject, FATE_DIES) {
        const wf_slot slot = locate(world, subject->entity);
        if (slot.page) {
            weft_edit_keep_tree(edit, slot);
            weft_edit_destroy(edit, subject->entity);
        }
    }
    weft_multimap_free(&patch.borrowers, &world->heap);
    ARRAY_FREE(&world->heap, patch.lent, patch.lent_capacity);
}
