// The invariants of names, the hierarchy, relations and prefabs, and all that is derived from them. It takes linear
// time.
#include "checker.h"
#include "scene/prefab.h"

typedef struct census {
    size_t listed;   // Names and links.
    size_t parented; // Entities with a parent.
    size_t reached;  // Those among them that a walk from a root comes to.
} census;

static void check_children(checker *check, weft_entity parent, const wf_family *family) {
    const weft_world *world = check->world;
    weft_entity previous = {0};
    uint64_t count = 0;
    for (weft_entity child = family->first; child.id && count <= family->child_count; count++) {
        const wf_slot slot = locate(world, child);
        const wf_family *own = slot.page ? family_at(world, slot) : NULL;
        if (!HOLDS(own && parent_at(world, slot).id == parent.id) || !own) {
            return;
        }
        HOLDS(!previous.id || own->previous.id == previous.id);
        HOLDS(is_prefab(world, slot) == is_prefab(world, slot_of(world, parent)));
        previous = child;
        child = own->next;
    }
    HOLDS(count == family->child_count);
    HOLDS(!count || family_at(world, slot_of(world, family->first))->previous.id == previous.id);
}

// A dying entity keeps its family to the end.
static void check_family(checker *check, wf_slot slot, census *found) {
    const wf_family *family = family_at(check->world, slot);
    const weft_entity parent = parent_at(check->world, slot);
    found->parented += parent.id != 0;
    HOLDS(!column_cell_with(check->store->parents, slot) || locate(check->world, parent).page);
    HOLDS((family != NULL) == (parent.id || (family && family->first.id)) || is_sealed(slot));
    if (family) {
        HOLDS(parent.id ? family->previous.id != 0 : !family->previous.id && !family->next.id);
        check_children(check, slot_entity(slot), family);
    }
}

static void check_listed(checker *check, wf_slot slot, census *found) {
    const wf_scene *scene = scene_of(check->world);
    const uint64_t id = slot_entity(slot).id;
    const weft_string *name = column_value(scene->names, slot);
    if (name && HOLDS(name->length && name->capacity && strlen(name->text) == name->length)) {
        HOLDS(weft_multimap_find(&scene->index, key_of(scene->names, weft_name_hash(name->text, name->length)), id));
        found->listed++;
    }
    for (uint32_t i = 0; i < scene->relation_count; i++) {
        const wf_column *relation = scene->relations[i];
        const wf_links links = links_of(relation->type, column_value(relation, slot));
        HOLDS(links.count || !column_cell_with(relation, slot));
        for (size_t k = 0; k < links.count; k++, found->listed++) {
            const wf_slot target = locate(check->world, link_target(links, k));
            const wf_entry *entry = weft_multimap_find(&scene->index, key_of(relation, link_target(links, k).id), id);
            HOLDS(target.page && column_cell_with(scene->targeted, target) && entry && entry->data == k);
        }
    }
}

static void check_sharing(checker *check, wf_slot slot) {
    const weft_world *world = check->world;
    const wf_scene *scene = scene_of(world);
    const weft_entity prefab = instance_at(world, slot).prefab;
    const wf_slot node = locate(world, prefab);
    if (column_cell_with(scene->instances, slot) && HOLDS(node.page && is_prefab(world, node))) {
        HOLDS(slot.page->origin.id == prefab.id || slot.page->origin.id == MANY_ORIGINS);
        HOLDS(weft_multimap_find(&scene->index, key_of(scene->instances, prefab.id),
                                 id_index(slot_entity(slot)) / PAGE_ROWS));
    }
    HOLDS(prefab.id || is_sealed(slot) || !column_cell_with(scene->pins, slot));
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        const wf_column *tag = check->store->columns[slot.page->columns[i]], *column = tag->shares_of;
        if (column && column_cell_with(tag, slot)) {
            HOLDS(column->shares == tag && column->size && (!column->role || column == scene->names));
            HOLDS(column_cell_with(column, slot) ? is_prefab(world, slot) && !column->role
                                                 : node.page && offer_is_lent(weft_offer_at(world, node, column)));
        }
    }
}

static void check_index(checker *check, const census *found) {
    const wf_scene *scene = scene_of(check->world);
    const wf_multimap *index = &scene->index;
    size_t used = 0, listed = 0, members = 0, counted = 0;
    for (uint32_t number = 1; number < index->used; number++) {
        const wf_entry *entry = multimap_entry(index, number);
        if (entry->next) {
            const wf_entry *next = multimap_entry(index, entry->next);
            HOLDS(next->previous == number && next->key == entry->key && next->space == entry->space);
            HOLDS(weft_multimap_find(index, (wf_key){entry->space, entry->key}, entry->member) == entry);
            HOLDS(entry->member || entry->data);
            used++;
            members += entry->member != 0;
            counted += entry->member ? 0 : entry->data;
            listed += entry->member && entry->space != scene->instances->index;
        }
    }
    HOLDS(used == index->count && members == counted && listed == found->listed);
}

static bool has_moves(const checker *check) {
    const wf_scene *scene = scene_of(check->world);
    for (uint32_t number = 1; number < check->store->page_count; number++) {
        if (bits_has(scene->moved.summary, number)) {
            return true;
        }
    }
    return false;
}

// A row that has not been marked follows from its parent's, even while other rows wait for the next pass.
static void check_level(checker *check, wf_slot slot) {
    const wf_scene *scene = scene_of(check->world);
    const weft_entity parent = parent_at(check->world, slot);
    const wf_slot above = parent.id ? slot_of(check->world, parent) : slot;
    const uint32_t level = slot_number(slot) < scene->level_capacity ? scene->level_of[slot_number(slot)] : 0;
    if (bits_has(scene->moved.rows[slot.page->number], slot.row)) {
        HOLDS(bits_has(scene->moved.summary, slot.page->number));
    } else if (HOLDS(!parent.id || slot_number(above) < scene->level_capacity)) {
        const bool follows = above.page == slot.page && above.row < slot.row;
        HOLDS(level == (parent.id ? scene->level_of[slot_number(above)] + !follows : 0));
    }
}

static void check_tiers(checker *check) {
    const wf_scene *scene = scene_of(check->world);
    const wf_levels *levels = &scene->levels;
    size_t rows = 0, deep = 0, leveled = 0;
    for (uint32_t i = 0; i < levels->tier_count; i++) {
        const wf_tier *tier = &levels->tiers[i];
        HOLDS(tier->level &&
              (!i || tier[-1].level < tier->level || (tier[-1].level == tier->level && tier[-1].page < tier->page)));
        EACH_ROW (tier->rows, row) {
            HOLDS(scene->level_of[tier->page * PAGE_ROWS + row] == tier->level);
            HOLDS(bits_has(levels->deep.rows[tier->page], row));
            rows++;
        }
    }
    for (uint32_t number = 0; number < check->store->page_count; number++) {
        deep += mask_count(levels->deep.rows[number]);
    }
    for (uint32_t number = 0; number < scene->level_capacity; number++) {
        leveled += scene->level_of[number] != 0;
    }
    HOLDS(rows == deep && rows == leveled);
}

static void check_rows(checker *check, void (*check_row)(checker *, wf_slot, census *), census *found) {
    for (uint32_t number = 1; number < check->store->page_count; number++) {
        wf_page *page = check->store->pages[number];
        for (uint32_t row = 0; page && !check->broken && (row = weft_mask_next_(page->alive, row)) < PAGE_ROWS; row++) {
            check_row(check, (wf_slot){page, row}, found);
        }
    }
}

static bool keeps_levels(const checker *check) {
    const wf_scene *scene = scene_of(check->world);
    return scene->levels_valid && scene->levels_epoch == check->world->epoch;
}

// The families are sound.
static void check_node(checker *check, wf_slot slot, census *found) {
    const weft_entity entity = slot_entity(slot);
    EACH_NODE (check->world, parent_at(check->world, slot).id ? WEFT_NULL_ENTITY : entity, node) {
        found->reached += node.id != entity.id;
    }
    check_listed(check, slot, found);
    check_sharing(check, slot);
    if (keeps_levels(check)) {
        check_level(check, slot);
    }
}

void check_scene(checker *check) {
    const wf_scene *scene = scene_to_read(check->world);
    if (!scene) {
        return;
    }
    for (uint32_t number = 1; number < check->store->page_count; number++) {
        const wf_page *page = check->store->pages[number];
        const wf_cell *prefabs = column_cell(scene->prefabs, number);
        HOLDS(!page || page->has_prefabs == (prefabs && prefabs->open));
        HOLDS(scene->destroying || mask_is_empty(scene->doomed.rows[number]));
    }
    census found = {0};
    check_rows(check, check_family, &found);
    check_rows(check, check_node, &found);
    HOLDS(found.reached == found.parented);
    HOLDS(scene->destroying ? check->world->guards != 0 : !scene->doomed_count);
    check_index(check, &found);
    if (keeps_levels(check) && !has_moves(check)) {
        check_tiers(check);
    }
}
