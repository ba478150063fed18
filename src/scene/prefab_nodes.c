// How a change to the tree of a prefab reaches the instances.
#include "scene/prefab.h"

static void tag_tree(wf_edit *edit, weft_entity root) {
    weft_world *world = edit->world;
    for (weft_entity node = root; node.id && edit_ok(edit); node = weft_tree_next(world, node, root, true)) {
        const wf_slot slot = slot_of(world, node);
        const weft_entity prefab = instance_at(world, slot).prefab;
        weft_edit_put(edit, slot, scene_of(world)->prefabs, SOURCE_DEFAULT, NULL);
        // What overrides a shared value is shared in turn.
        for (uint32_t i = prefab.id ? slot.page->column_count : 0; i-- > 0;) {
            const wf_column *column = world->store.columns[slot.page->columns[i]];
            if (!column->role && column_cell_with(column, slot) && slot_shares(column, slot_of(world, prefab))) {
                weft_edit_put(edit, slot, column->shares, SOURCE_DEFAULT, NULL);
            }
        }
    }
}

static bool check_root(wf_edit *edit, wf_slot slot, const char *what) {
    if (parent_at(edit->world, slot).id) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s has a parent, so it cannot %s a prefab (detach it first)",
                  edit->call, weft_label_of(edit->world, slot_entity(slot)).text, what);
    }
    return edit_ok(edit);
}

static void refuse_used(wf_edit *edit, weft_entity root, weft_entity instance, const char *advice) {
    EDIT_FAIL(edit, WEFT_ERROR_BUSY, "%s: the prefab %s has instances, such as entity %u (%s)", edit->call,
              weft_label_of(edit->world, root).text, (unsigned)id_index(instance), advice);
}

static bool check_unused(wf_edit *edit, weft_entity root, const char *advice) {
    const weft_entity instance = weft_instances_any(edit->world, root);
    if (instance.id) {
        refuse_used(edit, root, instance, advice);
    }
    return edit_ok(edit);
}

void weft_prefab_make(wf_edit *edit, wf_slot root) {
    if (check_root(edit, root, "become")) {
        tag_tree(edit, slot_entity(root));
    }
}

void weft_prefab_unmake(wf_edit *edit, wf_slot root) {
    weft_world *world = edit->world;
    if (!check_root(edit, root, "cease to be") ||
        !check_unused(edit, slot_entity(root), "destroy or unpack them first")) {
        return;
    }
    EACH_NODE (world, slot_entity(root), node) {
        const wf_slot slot = slot_of(world, node);
        weft_edit_erase(edit, slot, scene_of(world)->prefabs);
        weft_instances_tidy(world, node);
        for (uint32_t i = 0; i < slot.page->column_count; i++) {
            wf_column *column = world->store.columns[slot.page->columns[i]];
            if (column_cell_with(column, slot)) {
                weft_edit_unshare(edit, slot, column, NULL);
            }
        }
    }
}

static bool instances_keep_alive(const weft_world *world, wf_slot slot) {
    return is_prefab_root(world, slot) && !is_sealed(slot) && !world->closing;
}

weft_status weft_prefab_check_destroy(weft_world *world, wf_slot slot, const char *call) {
    if (!instances_keep_alive(world, slot)) {
        return WEFT_OK;
    }
    wf_edit check;
    weft_edit_begin(&check, world, call);
    check_unused(&check, slot_entity(slot), "destroy or unpack them first");
    return weft_edit_end(&check);
}

typedef struct condemned {
    wf_bitset indexes; // Of those that are listed.
    weft_entity spared;
} condemned;

static bool is_condemned(const weft_world *world, wf_slot slot, void *context) {
    condemned *list = context;
    weft_entity above = slot_entity(slot);
    while (above.id && !bitset_has(&list->indexes, id_index(above))) {
        above = parent_of(world, above);
    }
    list->spared = above.id ? list->spared : slot_entity(slot);
    return above.id;
}

weft_status weft_prefab_check_destroy_many(weft_world *world, const weft_entity *entities, size_t count,
                                           const char *call) {
    wf_edit check;
    weft_edit_begin(&check, world, call);
    condemned list = {.spared = {0}};
    size_t marked = 0;
    for (size_t i = 0; i < count && edit_ok(&check); i++) {
        if (!instances_keep_alive(world, slot_of(world, entities[i])) || !weft_instances_any(world, entities[i]).id) {
            continue;
        }
        for (; marked < count && edit_ok(&check); marked++) {
            if (!bitset_add(&list.indexes, &world->heap, id_index(entities[marked]))) {
                weft_edit_fail_memory(&check);
            }
        }
        EACH_NODE (world, entities[i], node) {
            if (edit_ok(&check) && !weft_instances_visit(world, node, is_condemned, &list)) {
                refuse_used(&check, entities[i], list.spared, "list them too, or unpack them first");
            }
        }
    }
    bitset_free(&list.indexes, &world->heap);
    return weft_edit_end(&check);
}

// The trees that have yet to be searched for instances, and all that ever were.
typedef struct holding {
    wf_edit *edit;
    wf_multimap tops;
    weft_entity top; // That of the tree which must not be reached.
    wf_instance_fn leaves;
    void *context;
} holding;

static const wf_key tops_key = {0, 0};

// Gives false if the subtree has an instance of the forbidden tree.
static bool note_sources(holding *search, weft_entity root, weft_entity parent) {
    weft_world *world = search->edit->world;
    bool stays = true;
    for (weft_entity node = root; node.id; node = weft_tree_next(world, node, root, stays)) {
        stays = !search->leaves || !search->leaves(world, slot_of(world, node), search->context);
        // The other nodes of an instance derive from the same tree as its root, if that comes along.
        const wf_instance instance = instance_at(world, slot_of(world, node));
        const weft_entity above = node.id == root.id ? WEFT_NULL_ENTITY : parent_of(world, node);
        if (!stays || !locate(world, instance.prefab).page ||
            (above.id && instance_at(world, slot_of(world, above)).root.id == instance.root.id)) {
            continue;
        }
        const weft_entity source = weft_tree_top(world, instance.prefab);
        search->top = search->top.id ? search->top : weft_tree_top(world, parent);
        if (source.id == search->top.id) {
            return false;
        }
        if (!weft_multimap_find(&search->tops, tops_key, source.id) &&
            !weft_multimap_add(&search->tops, &world->heap, tops_key, source.id)) {
            weft_edit_fail_memory(search->edit);
        }
    }
    return true;
}

// It goes by the prefabs as they are, not by what the subtree has kept of them, as a file does.
void weft_prefab_check_not_held(wf_edit *edit, weft_entity root, weft_entity parent, wf_instance_fn leaves,
                                void *context) {
    weft_world *world = edit->world;
    holding search = {.edit = edit, .leaves = leaves, .context = context};
    bool apart = note_sources(&search, root, parent);
    // Entries move as more are added, but keep their numbers and their order.
    for (const wf_entry *entry = multimap_first(&search.tops, tops_key); apart && entry && edit_ok(edit);) {
        const uint32_t number = multimap_number(&search.tops, entry);
        apart = note_sources(&search, (weft_entity){entry->member}, parent);
        entry = multimap_next(&search.tops, multimap_entry(&search.tops, number));
    }
    weft_multimap_free(&search.tops, &world->heap);
    if (!apart) {
        EDIT_FAIL(edit, WEFT_ERROR_CYCLE, "%s: %s cannot go under %s, because the prefab %s would hold itself",
                  edit->call, weft_label_of(world, root).text, weft_label_of(world, parent).text,
                  weft_label_of(world, search.top).text);
    }
}

// A subtree that leaves its prefab takes its instances with it, so it cannot go under one of them.
static void check_not_under_instance(wf_edit *edit, weft_entity root, weft_entity parent) {
    const weft_world *world = edit->world;
    for (weft_entity above = parent; above.id && edit_ok(edit); above = parent_of(world, above)) {
        for (weft_entity prefab = above; (prefab = instance_at(world, slot_of(world, prefab)).prefab).id;) {
            if (weft_tree_holds(world, root, prefab)) {
                EDIT_FAIL(edit, WEFT_ERROR_CYCLE, "%s: %s cannot go under %s, which is made from it", edit->call,
                          weft_label_of(world, root).text, weft_label_of(world, parent).text);
            }
        }
    }
}

// Among the children of an instance: the one for `before`, or else for a later sibling of that.
static weft_entity place_among(const weft_world *world, weft_entity parent, weft_entity before) {
    for (; before.id; before = weft_next_sibling(world, before)) {
        WEFT_EACH_CHILD (world, parent, child) {
            if (instance_at(world, slot_of(world, child)).prefab.id == before.id) {
                return child;
            }
        }
    }
    return WEFT_NULL_ENTITY;
}

static void spread_addition(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    const weft_world *world = edit->world;
    weft_entity *instances;
    const size_t count = weft_instances_gather(edit, parent, &instances);
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        const wf_slot above = slot_of(world, instances[i]);
        const wf_copy copy = {.source = slot, .count = 1, .instances = true, .joins = instance_at(world, above).root};
        const weft_entity *made = is_sealed(above) ? NULL : weft_tree_copy(edit, &copy);
        if (made) {
            weft_tree_attach(edit, slot_of(world, *made), instances[i], place_among(world, instances[i], before));
        }
    }
    // An instance that has lost the parent may still have values that refer to the subtree.
    const wf_scene *scene = scene_of(world);
    if (edit_ok(edit) && (count || (scene->instances->cell_count &&
                                    weft_list_instances(world, weft_tree_top(world, parent), NULL, 0)))) {
        weft_prefab_welcome(edit, slot_entity(slot));
    }
}

// An instance that has been put under another parent, or taken out of its tree, stays there.
static void spread_move(wf_edit *edit, weft_entity node, weft_entity old, weft_entity parent, weft_entity before) {
    const weft_world *world = edit->world;
    weft_entity *instances;
    for (size_t i = 0, count = weft_instances_gather(edit, node, &instances); i < count && edit_ok(edit); i++) {
        const wf_slot slot = slot_of(world, instances[i]);
        const weft_entity root = instance_at(world, slot).root, above = parent_at(world, slot);
        const wf_instance holder = above.id ? instance_at(world, slot_of(world, above)) : (wf_instance){0};
        if (holder.prefab.id != old.id || holder.root.id != root.id || is_sealed(slot)) {
            continue;
        }
        const weft_entity target = old.id == parent.id ? above : weft_instance_counterpart(world, root, parent);
        if (target.id && !is_sealed(slot_of(world, target)) && !weft_tree_holds(world, instances[i], target) &&
            (target.id == above.id || weft_tree_holds(world, root, instances[i]))) {
            weft_tree_attach(edit, slot, target, place_among(world, target, before));
        }
    }
}

static void spread_loss(wf_edit *edit, weft_entity root) {
    EACH_NODE (edit->world, root, node) {
        weft_entity *instances;
        for (size_t i = 0, count = weft_instances_gather(edit, node, &instances); i < count; i++) {
            weft_edit_destroy(edit, instances[i]);
        }
    }
}

void weft_prefab_move(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    const weft_world *world = edit->world;
    const weft_entity entity = slot_entity(slot), old = parent_at(world, slot);
    const bool was_prefab = is_prefab(world, slot);
    if (parent.id && !is_prefab(world, slot_of(world, parent))) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s is a prefab and %s is not (instantiate it there instead)",
                  edit->call, weft_label_of(world, entity).text, weft_label_of(world, parent).text);
        return;
    }
    const bool within = was_prefab && old.id && parent.id &&
                        (old.id == parent.id || weft_tree_top(world, old).id == weft_tree_top(world, parent).id);
    if (was_prefab && !old.id && parent.id) {
        check_unused(edit, entity, "to nest it, instantiate it there");
    }
    if (parent.id && !within) {
        weft_prefab_check_not_held(edit, entity, parent, NULL, NULL);
    }
    if (was_prefab && old.id && !within) {
        check_not_under_instance(edit, entity, parent);
        spread_loss(edit, entity);
    }
    weft_tree_move(edit, slot, parent, before);
    if (!was_prefab) {
        tag_tree(edit, entity);
    }
    if (within) {
        spread_move(edit, entity, old, parent, before);
    } else if (parent.id) {
        spread_addition(edit, slot, parent, before);
    }
}
