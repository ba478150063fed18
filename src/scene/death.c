// Destroying an entity with all that depends on it: its subtree, its instances and the links to it.
//
// It needs no memory and does not recurse, but from a prefab to its instances. Callbacks may destroy anything
// meanwhile. They cannot add to what is dying, because its rows are sealed.
#include "scene/prefab.h"

void weft_scene_leave(weft_world *world, wf_slot slot, const wf_column *column) {
    wf_scene *scene = scene_of(world);
    if (column->role == ROLE_PARENT) {
        const weft_entity parent = parent_at(world, slot);
        const wf_slot above = slot_of(world, parent);
        weft_tree_unlink(world, NULL, slot, parent);
        const wf_family *family = family_at(world, above);
        if (!family->first.id && !family->previous.id) {
            weft_slot_drop(world, above, scene->families);
        }
    }
    weft_scene_unlist(world, slot, column);
}

// An instance that is being destroyed for its prefab's sake.
typedef struct wf_dying {
    weft_entity instance;
    const struct wf_dying *outer;
} wf_dying;

// Lets the prefab die first. The row is sealed, so the loop ends.
static void disown(weft_world *world, wf_slot slot) {
    for (uint32_t i = 0; i < slot.page->column_count && slot_alive(slot); i++) {
        wf_column *column = world->store.columns[slot.page->columns[i]];
        if (column->shares_of && slot_borrows(column->shares_of, slot)) {
            weft_slot_drop(world, slot, column);
            i = UINT32_MAX;
        }
    }
    if (slot_alive(slot)) {
        weft_slot_drop(world, slot, scene_of(world)->instances);
    }
}

// While a node moves between prefabs, callbacks can put it under an old instance of its own. Each would then wait for
// the other's death.
static void destroy_instance(weft_world *world, wf_slot slot) {
    wf_scene *scene = scene_of(world);
    const wf_dying dying = {slot_entity(slot), scene->dying}, *same = dying.outer;
    while (same && same->instance.id != dying.instance.id) {
        same = same->outer;
    }
    if (same) {
        disown(world, slot);
        return;
    }
    scene->dying = &dying;
    weft_scene_destroy(world, slot);
    scene->dying = dying.outer;
}

static void destroy_instances(weft_world *world, weft_entity prefab) {
    wf_scene *scene = scene_of(world);
    const wf_key key = key_of(scene->instances, prefab.id);
    weft_multimap_sort(&scene->index, key);
    for (const wf_entry *entry; (entry = multimap_first(&scene->index, key));) {
        const uint32_t number = (uint32_t)entry->member;
        for (uint32_t row = 0; row < PAGE_ROWS; row++) {
            const wf_slot slot = weft_instance_at(world, prefab, number * PAGE_ROWS + row);
            if (slot.page) {
                destroy_instance(world, slot);
            }
        }
        weft_multimap_remove(&scene->index, key, number);
    }
}

static void doom(wf_scene *scene, wf_slot slot) {
    if (!bits_has(scene->doomed.rows[slot.page->number], slot.row)) {
        marks_set(&scene->doomed, slot.page->number, slot.row);
        scene->first_doomed_page =
            scene->doomed_count++ ? MIN(scene->first_doomed_page, slot.page->number) : slot.page->number;
    }
}

static wf_slot take_doomed(const weft_world *world, wf_scene *scene) {
    uint32_t word = scene->first_doomed_page / 64;
    while (!scene->doomed.summary[word]) {
        word++;
    }
    const uint32_t number = scene->first_doomed_page = word * 64 + lowest_bit(scene->doomed.summary[word]);
    uint64_t *rows = scene->doomed.rows[number];
    const wf_slot slot = {world->store.pages[number], weft_mask_next_(rows, 0)};
    bits_clear(rows, slot.row);
    if (mask_is_empty(rows)) {
        bits_clear(scene->doomed.summary, number);
    }
    scene->doomed_count--;
    return slot;
}

// An edit of a prefab takes only the link from the prefab's own source, and so from its instances too.
static bool is_spared(const weft_world *world, wf_slot source, weft_entity target) {
    const wf_instance own = instance_at(world, source), dying = instance_at(world, slot_of(world, target));
    return is_prefab(world, source) ||
           (own.root.id == dying.root.id && locate(world, own.prefab).page && locate(world, dying.prefab).page &&
            (scene_of(world)->dying || weft_tree_top(world, own.prefab).id != weft_tree_top(world, dying.prefab).id));
}

static void drop_links_of(weft_world *world, wf_column *relation, weft_entity target) {
    wf_scene *scene = scene_of(world);
    const wf_key key = key_of(relation, target.id);
    weft_multimap_sort(&scene->index, key);
    for (const wf_entry *entry; (entry = multimap_first(&scene->index, key));) {
        const wf_slot source = slot_of(world, (weft_entity){entry->member});
        if (relation->type->desc.relation == WEFT_DESTROY_SOURCE && !is_spared(world, source, target)) {
            doom(scene, source);
        }
        weft_link_drop(world, source, relation, target);
    }
}

static void drop_links_to(weft_world *world, weft_entity target) {
    const wf_scene *scene = scene_of(world);
    // A relation that a callback registers can only push the others on, so none is missed.
    for (uint32_t i = 0; i < scene->relation_count; i++) {
        drop_links_of(world, scene->relations[i], target);
    }
}

static void kill_node(weft_world *world, wf_slot slot) {
    const wf_scene *scene = scene_of(world);
    const weft_entity entity = slot_entity(slot);
    if (is_prefab(world, slot)) {
        destroy_instances(world, entity);
    }
    if (slot_alive(slot) && column_cell_with(scene->targeted, slot)) {
        drop_links_to(world, entity);
    }
    if (slot_alive(slot)) {
        weft_slot_kill(world, slot);
    }
    bits_clear(slot.page->sealed, slot.row);
}

static void destroy_tree(weft_world *world, wf_slot root) {
    for (wf_slot slot = root; slot_alive(root);) {
        bits_set(slot.page->sealed, slot.row);
        const wf_family *family = family_at(world, slot);
        if (family && family->first.id) {
            slot = slot_of(world, family->first);
            continue;
        }
        const weft_entity parent = parent_at(world, slot);
        const wf_slot above = parent.id ? slot_of(world, parent) : root;
        kill_node(world, slot);
        slot = slot_alive(above) ? above : root;
    }
}

void weft_scene_destroy(weft_world *world, wf_slot slot) {
    wf_scene *scene = scene_of(world);
    if (UNLIKELY(!scene->complete)) {
        weft_slot_kill(world, slot);
        return;
    }
    world_hold(world);
    scene->destroying++;
    destroy_tree(world, slot);
    while (scene->destroying == 1 && scene->doomed_count) {
        destroy_tree(world, take_doomed(world, scene));
    }
    scene->destroying--;
    world_let_go(world);
}
