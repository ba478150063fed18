// Finding the instances of a prefab.
#include "scene/prefab.h"

wf_slot weft_instance_at(const weft_world *world, weft_entity prefab, uint32_t index) {
    const wf_page *page = index_page(&world->store, index);
    if (!page || record_is_dead(page->records[index % PAGE_ROWS])) {
        return (wf_slot){0};
    }
    const wf_slot slot = slot_at(&world->store, id_index(page->records[index % PAGE_ROWS]));
    return instance_at(world, slot).prefab.id == prefab.id ? slot : (wf_slot){0};
}

bool weft_instances_visit(const weft_world *world, weft_entity prefab, wf_instance_fn visit, void *context) {
    const wf_scene *scene = scene_of(world);
    EACH_ENTRY (&scene->index, key_of(scene->instances, prefab.id), entry) {
        for (uint32_t row = 0; row < PAGE_ROWS; row++) {
            const wf_slot slot = weft_instance_at(world, prefab, (uint32_t)entry->member * PAGE_ROWS + row);
            if (slot.page && !visit(world, slot, context)) {
                return false;
            }
        }
    }
    return true;
}

static bool has_instance_in(const weft_world *world, const wf_entry *entry) {
    uint32_t row = 0;
    while (row < PAGE_ROWS &&
           !weft_instance_at(world, (weft_entity){entry->key}, (uint32_t)entry->member * PAGE_ROWS + row).page) {
        row++;
    }
    return row < PAGE_ROWS;
}

static void tidy_entry(weft_world *world, const wf_entry *entry) {
    wf_scene *scene = scene_of(world);
    if (entry->member && entry->space == scene->instances->index && !has_instance_in(world, entry)) {
        weft_multimap_remove(&scene->index, key_of(scene->instances, entry->key), entry->member);
    }
}

void weft_instances_tidy(weft_world *world, weft_entity node) {
    wf_scene *scene = scene_of(world);
    for (uint32_t number = 1; !node.id && number < scene->index.used; number++) {
        tidy_entry(world, multimap_entry(&scene->index, number));
    }
    for (const wf_entry *entry = node.id ? multimap_first(&scene->index, key_of(scene->instances, node.id)) : NULL,
                        *next;
         entry; entry = next) {
        next = multimap_next(&scene->index, entry);
        tidy_entry(world, entry);
    }
}

static bool pick_instance(const weft_world *world, wf_slot slot, void *pick) {
    (void)world;
    weft_pick_add(pick, slot);
    return true;
}

size_t weft_list_instances(const weft_world *world, weft_entity node, weft_entity *entities, size_t capacity) {
    wf_pick pick = {entities, capacity, 0};
    if (scene_to_read(world)) {
        weft_instances_visit(world, node, pick_instance, &pick);
    }
    return weft_pick_finish(&pick, world);
}

size_t weft_instances_gather(wf_edit *edit, weft_entity prefab, weft_entity **instances) {
    const size_t count = edit_ok(edit) ? weft_list_instances(edit->world, prefab, NULL, 0) : 0;
    *instances = count ? EDIT_NEW(edit, weft_entity, count) : NULL;
    return *instances ? weft_list_instances(edit->world, prefab, *instances, count) : 0;
}

weft_entity weft_instances_any(const weft_world *world, weft_entity root) {
    weft_entity first = {0};
    for (weft_entity node = root; node.id && !weft_list_instances(world, node, &first, 1);) {
        node = weft_tree_next(world, node, root, true);
    }
    return first;
}

// A table costs about as much as this many searches.
#define SEARCHES_BEFORE_TABLE 4

weft_entity weft_instance_counterpart(const weft_world *world, weft_entity root, weft_entity node) {
    EACH_NODE (world, locate(world, root).page ? root : WEFT_NULL_ENTITY, candidate) {
        const wf_instance instance = instance_at(world, slot_of(world, candidate));
        if (instance.prefab.id == node.id && instance.root.id == root.id) {
            return candidate;
        }
    }
    return WEFT_NULL_ENTITY;
}

static void tabulate_instance(wf_keymap *by_node, const weft_world *world, weft_entity root) {
    EACH_NODE (world, locate(world, root).page ? root : WEFT_NULL_ENTITY, member) {
        const wf_slot slot = slot_of(world, member);
        const wf_instance instance = instance_at(world, slot);
        if (instance.root.id == root.id &&
            !weft_keymap_enter(by_node, world->store.heap, weft_key_mix_(0, instance.prefab.id),
                               &slot.page->entities[slot.row])) {
            weft_keymap_free(by_node, world->store.heap);
            return;
        }
    }
}

weft_entity weft_counterparts_find(wf_counterparts *known, const weft_world *world, weft_entity root,
                                   weft_entity node) {
    if (known->root.id != root.id) {
        counterparts_free(known, world);
        known->root = root;
    }
    if (known->asked++ == SEARCHES_BEFORE_TABLE) {
        tabulate_instance(&known->by_node, world, root);
    }
    if (!known->by_node.count) {
        return weft_instance_counterpart(world, root, node);
    }
    const weft_entity *found = keymap_find(&known->by_node, weft_key_mix_(0, node.id));
    return found ? *found : WEFT_NULL_ENTITY;
}
