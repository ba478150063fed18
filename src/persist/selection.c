// Choosing the entities of a save, and their order.
#include "base/sort.h"
#include "persist/saving.h"

static bool has_trees(const wf_saving *saving) {
    return scene_to_read(saving->world);
}

static weft_entity next_node(const wf_saving *saving, weft_entity node, weft_entity root, bool descends) {
    return has_trees(saving) ? weft_tree_next(saving->world, node, root, descends) : WEFT_NULL_ENTITY;
}

static void index_origins(wf_saving *saving) {
    const weft_vector origins = weft_kept_get(saving->world, KEPT_ORIGINS);
    for (uint32_t i = 0; i < origins.count; i++) {
        wf_provenance *origin = (wf_provenance *)origins.items + i;
        saving_check(saving, weft_keymap_enter(&saving->origins, saving->heap, id_key(origin->node), origin));
    }
}

static const char *file_of(const wf_saving *saving, weft_entity root) {
    const wf_provenance *origin = saving_origin(saving, root);
    return origin && origin->file.length ? origin->file.text : NULL;
}

// Until they are put in order, `entities` lists the chosen ones as they come.
static void choose_tree(wf_saving *saving, weft_entity root) {
    for (weft_entity node = root; node.id && saving_ok(saving);) {
        const bool fresh = !bitset_has(&saving->saved, id_index(node));
        if (fresh && saving_check(saving, bitset_add(&saving->saved, saving->heap, id_index(node)))) {
            saving_push(saving, &saving->entities, node);
        }
        node = next_node(saving, node, root, fresh);
    }
}

static void choose_prefab(wf_saving *saving, weft_entity root, wf_entities *imported) {
    const char *file = file_of(saving, root);
    // A variant with no name of its own would be taken for its base.
    const bool named = column_cell_with(scene_of(saving->world)->names, slot_of(saving->world, root));
    const bool elsewhere = (file && (!saving->copying || weft_kept_has_file(saving->copying, file))) ||
                           (saving->desc->prefabs_by_name && named);
    bool partly_saved = false;
    EACH_NODE (saving->world, root, node) {
        partly_saved |= bitset_has(&saving->saved, id_index(node));
    }
    if (partly_saved || !elsewhere) {
        choose_tree(saving, root);
    } else if (saving_push(saving, imported, root)) {
        EACH_NODE (saving->world, root, node) {
            saving_check(saving, bitset_add(&saving->imported, saving->heap, id_index(node)));
        }
    }
}

typedef struct wf_prefab_search {
    wf_saving *saving;
    wf_entities *imported;
} wf_prefab_search;

static bool need_prefab(weft_entity entity, void *context) {
    const wf_prefab_search *closure = context;
    wf_saving *saving = closure->saving;
    const wf_slot slot = locate(saving->world, entity);
    if (slot.page && is_prefab(saving->world, slot) && !bitset_has(&saving->saved, id_index(entity)) &&
        !bitset_has(&saving->imported, id_index(entity))) {
        choose_prefab(saving, weft_tree_top(saving->world, entity), closure->imported);
    }
    return saving_ok(saving);
}

// Those that the chosen entities are instances of or refer to, and so on. The list grows on the way.
static void choose_needed_prefabs(wf_saving *saving, wf_entities *imported) {
    const weft_world *world = saving->world;
    wf_prefab_search closure = {saving, imported};
    for (uint32_t i = 0; i < saving->entities.count && saving_ok(saving); i++) {
        const wf_slot slot = slot_of(world, saving->entities.items[i]);
        const weft_entity prefab = instance_at(world, slot).prefab;
        // Part of a prefab may have been chosen, but an instance needs it whole.
        need_prefab(prefab.id ? weft_tree_top(world, prefab) : prefab, &closure);
        for (uint32_t k = 0; k < slot.page->column_count; k++) {
            const wf_column *column = world->store.columns[slot.page->columns[k]];
            if (column->type->has_entities && !column_is_structure(column) && column_cell_with(column, slot) &&
                (saving->copying || !column->type->desc.transient)) {
                weft_value_visit_entities(column->type, column_value(column, slot), need_prefab, &closure);
            }
        }
    }
}

static void choose_part(wf_saving *saving, wf_entities *imported) {
    weft_world *world = saving->world;
    const weft_selection *only = &saving->desc->only;
    for (size_t i = 0; i < only->root_count && saving_ok(saving); i++) {
        if (!only->roots || !locate(world, only->roots[i]).page) {
            saving->status = ERROR_SET(&saving->error, WEFT_ERROR_STALE_HANDLE,
                                       "%s: roots[%zu] is null, destroyed or not of this world", saving->call, i);
        } else {
            choose_tree(saving, only->roots[i]);
        }
    }
    if (only->query.id && saving_ok(saving)) {
        weft_iter iter = weft_iter_begin_const(world, only->query);
        if (iter.status != WEFT_OK) {
            saving->status = ERROR_SET(&saving->error, iter.status, "%s: cannot loop over the query: %s", saving->call,
                                       weft_status_text(iter.status));
        }
        while (weft_iter_next(&iter)) {
            choose_tree(saving, locate(world, iter.entity).page ? iter.entity : WEFT_NULL_ENTITY);
        }
    }
    if (has_trees(saving) && scene_of(world)->prefabs->cell_count) {
        choose_needed_prefabs(saving, imported);
    }
}

static void choose_all(wf_saving *saving, wf_entities *imported) {
    const weft_world *world = saving->world;
    const wf_store *store = &world->store;
    saving_check(saving,
                 ARRAY_RESERVE(saving->heap, saving->entities.items, saving->entities.capacity, store->entity_count));
    for (uint32_t number = 1; number < store->page_count && saving_ok(saving); number++) {
        wf_page *page = store->pages[number];
        for (uint32_t row = 0; page && (row = weft_mask_next_(page->alive, row)) < PAGE_ROWS; row++) {
            const wf_slot slot = {page, row};
            if (has_trees(saving) && parent_at(world, slot).id) {
                continue;
            }
            if (is_prefab(world, slot)) {
                choose_prefab(saving, slot_entity(slot), imported);
            } else {
                choose_tree(saving, slot_entity(slot));
            }
        }
    }
}

static bool index_is_lower(const void *a, const void *b) {
    return id_index(*(const weft_entity *)a) < id_index(*(const weft_entity *)b);
}

// As weft_tree_is_off, but with the answer for the parent at hand. `above` is that for a top.
static void note_switch(wf_saving *saving, wf_bitset *set, weft_entity node, bool top, bool above) {
    const weft_world *world = saving->world;
    const wf_column *off = scene_of(world)->off;
    const wf_slot slot = slot_of(world, node);
    const weft_entity parent = parent_at(world, slot);
    if (!top) {
        above = bitset_has(set, id_index(parent)) && (column_cell_with(off, slot_of(world, parent)) ||
                                                      column_cell_with(world->disabled, slot_of(world, parent)));
    }
    if (above || column_cell_with(off, slot)) {
        saving_check(saving, bitset_add(set, saving->heap, id_index(node)));
    }
}

static void note_switches(wf_saving *saving, weft_entity node, bool top) {
    const weft_world *world = saving->world;
    note_switch(saving, &saving->switched_off, node, top, top && weft_tree_is_off(world, parent_of(world, node)));
    note_switch(saving, &saving->off_in_file, node, top, false);
}

static void note_member(wf_saving *saving, weft_entity node) {
    const wf_instance instance = instance_at(saving->world, slot_of(saving->world, node));
    const uint64_t key = member_key(instance.root.id, instance.prefab.id);
    if (instance.prefab.id && instance.root.id != node.id) {
        saving_check(saving, weft_keymap_enter(&saving->members, saving->heap, key, saving));
    }
}

static void order_trees(wf_saving *saving) {
    const weft_world *world = saving->world;
    wf_entities tops = {0}, *all = &saving->entities;
    for (uint32_t i = 0; i < all->count; i++) {
        if (!saving_has(saving, parent_of(world, all->items[i]))) {
            saving_push(saving, &tops, all->items[i]);
        }
    }
    weft_sort(tops.items, tops.count, sizeof *tops.items, index_is_lower);
    all->count = 0;
    for (int prefabs = 1; prefabs >= 0 && saving_ok(saving); prefabs--) {
        for (uint32_t i = 0; i < tops.count; i++) {
            const bool now = is_prefab(world, slot_of(world, tops.items[i])) == prefabs;
            EACH_NODE (world, now ? tops.items[i] : WEFT_NULL_ENTITY, node) {
                all->items[all->count++] = node;
                note_member(saving, node);
                if (scene_of(world)->off->cell_count) {
                    note_switches(saving, node, node.id == tops.items[i].id);
                }
            }
        }
    }
    ARRAY_FREE(saving->heap, tops.items, tops.capacity);
}

static void list_imports(wf_saving *saving, weft_entity root) {
    const weft_world *world = saving->world;
    const char *file = file_of(saving, root);
    EACH_NODE (world, root, node) {
        if (!saving_check(saving, ARRAY_RESERVE(saving->heap, saving->imports, saving->import_capacity,
                                                saving->import_count + 1))) {
            return;
        }
        const wf_provenance *origin = saving_origin(saving, node);
        saving->imports[saving->import_count++] = (wf_import){.entity = node,
                                                              .parent = parent_of(world, node),
                                                              .key = {!file    ? 0
                                                                      : origin ? origin->key
                                                                               : node.id},
                                                              .file = node.id == root.id ? file : NULL,
                                                              .name = weft_get_name(world, node)};
    }
}

bool weft_saving_select(wf_saving *saving) {
    wf_entities imported = {0};
    index_origins(saving);
    (saving->whole ? choose_all : choose_part)(saving, &imported);
    if (saving_ok(saving) && has_trees(saving)) {
        order_trees(saving);
    } else {
        weft_sort(saving->entities.items, saving->entities.count, sizeof(weft_entity), index_is_lower);
    }
    weft_sort(imported.items, imported.count, sizeof *imported.items, index_is_lower);
    for (uint32_t i = 0; i < imported.count; i++) {
        list_imports(saving, imported.items[i]);
    }
    ARRAY_FREE(saving->heap, imported.items, imported.capacity);
    return saving_ok(saving);
}
