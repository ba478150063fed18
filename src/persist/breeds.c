// Spawning a load's entities, all of a breed at once and with default values. A breed is a set of components and a
// prefab.
#include "base/nearest.h"
#include "base/sort.h"
#include "persist/loading.h"

// A spawn of this many is checked against the limit of memory before the next.
#define SPAWN_SLICE 4096

// In a mark for each column: the entity has a value of its own, and it has the companion tag.
enum { HAS_OWN = 1, HAS_SHARES = 2, IS_LISTED = 4 };

typedef struct wf_trait {
    wf_column *column;
    uint8_t has;
} wf_trait;

typedef struct wf_breeder {
    wf_loading *loading;
    const wf_scene *scene;
    uint8_t *marks;
    wf_trait *traits; // Those that are marked.
    uint32_t trait_count;
    wf_breed *first, **last;
} wf_breeder;

static void set_trait(wf_breeder *breeder, wf_column *column, unsigned has) {
    if (!breeder->marks[column->index]) {
        breeder->traits[breeder->trait_count++].column = column;
    }
    breeder->marks[column->index] = (uint8_t)(has | IS_LISTED);
}

static unsigned trait_of(const wf_breeder *breeder, const wf_column *column) {
    return breeder->marks[column->index] & (HAS_OWN | HAS_SHARES);
}

// Whether a shared value refers to a node of its prefab, and so must be copied after all, is seen when it is filled in.
static void inherit(wf_breeder *breeder, wf_column *column, const wf_node *node) {
    const wf_node *prefab = node->details->prefab;
    wf_column *meant = column_meant(column);
    // A node with a prefab has opened the scene.
    ASSUME(breeder->scene);
    if (meant == breeder->loading->world->disabled ? prefab->switched_off
                                                   : meant->role >= ROLE_PARENT && meant != breeder->scene->off) {
        return;
    }
    const bool lent = column != meant || meant->role == ROLE_NAME || trait_of(breeder, meant) == HAS_SHARES;
    set_trait(breeder, meant, lent ? HAS_SHARES : HAS_OWN);
}

static void inherit_all(wf_breeder *breeder, const wf_node *node) {
    const weft_world *world = breeder->loading->world;
    const wf_node *prefab = node->details->prefab;
    if (prefab->breed) {
        for (uint32_t i = 0; i < prefab->breed->part_count; i++) {
            inherit(breeder, prefab->breed->parts[i].column, node);
        }
        return;
    }
    const wf_slot slot = slot_of(world, prefab->made);
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        wf_column *column = world->store.columns[slot.page->columns[i]];
        if (column_cell_with(column, slot)) {
            inherit(breeder, column, node);
        }
    }
}

static COLD void report_unshared(const wf_breeder *breeder, const wf_node *node, const wf_item *item, bool has) {
    const char *name = item->type->name, *verb = item->claim == CLAIM_SHARED ? "shared" : "owned";
    const char *at = node->document->format == WEFT_FORMAT_JSON && !node->document->copies ? item->data : NULL;
    wf_nearest nearest = {.wanted = span_of(name)};
    for (uint32_t i = 0; !has && i < breeder->trait_count; i++) {
        if (trait_of(breeder, breeder->traits[i].column)) {
            weft_nearest_offer(&nearest, breeder->traits[i].column->type->desc.name);
        }
    }
    weft_document_note(
        node->document, at, WEFT_NOTE_DROPPED, "%s is listed as %s, but %s, so that was ignored" NEAREST_FORMAT, name,
        verb, has ? "a tag or relation is always copied" : "the node does not have it", NEAREST_SHOWN(nearest));
}

static void apply_claim(wf_breeder *breeder, const wf_node *node, const wf_item *item) {
    wf_column *column = item->type->column;
    const unsigned has = trait_of(breeder, column);
    const bool shareable = node->prefab && column->size && !column->role;
    if (item->claim <= CLAIM_OVERRIDE) {
        if (item->claim == CLAIM_OVERRIDE && !has && node_prefab(node)) {
            weft_document_note(
                node->document, node->at, WEFT_NOTE_CONVERTED,
                "the prefab no longer has %s, so the fields that an instance did not override took their defaults",
                item->type->name);
        }
        set_trait(breeder, column, HAS_OWN | (shareable ? has & HAS_SHARES : 0));
    } else if (item->claim == CLAIM_WITHOUT ? !node_prefab(node) && !type_is_wefts(column->type) : !node->prefab) {
        weft_document_note(node->document, node->at, WEFT_NOTE_DROPPED, "only %s, so that was ignored for %s",
                           item->claim == CLAIM_WITHOUT ? "an instance can be without a component"
                                                        : "a prefab can share or own",
                           item->type->name);
    } else if (item->claim == CLAIM_WITHOUT) {
        set_trait(breeder, column, 0);
    } else if (shareable && has) {
        set_trait(breeder, column, item->claim == CLAIM_SHARED ? HAS_OWN | HAS_SHARES : HAS_OWN);
    } else if (!type_is_wefts(column->type) && (!has || item->claim == CLAIM_SHARED)) {
        report_unshared(breeder, node, item, has);
    }
}

static void add_required_traits(wf_breeder *breeder, const wf_item *item) {
    const wf_type *type = item->type->column->type;
    for (uint32_t i = 0; item->claim <= CLAIM_OVERRIDE && i < type->required_count; i++) {
        wf_column *column = breeder->loading->world->store.columns[type->required[i]->index];
        if (!breeder->marks[column->index] && weft_file_type_adds(item->type, type->required[i])) {
            set_trait(breeder, column, HAS_OWN);
        }
    }
}

static void apply_items(wf_breeder *breeder, const wf_node *node) {
    const wf_item *const end = node->item_count ? node->items + node->item_count : node->items;
    bool more = false;
    for (const wf_item *item = node->items; item != end; item++) {
        if (item->type->column && item->claim <= CLAIM_OVERRIDE) {
            apply_claim(breeder, node, item);
        }
        more |= item->claim > CLAIM_OVERRIDE || item->type->adds_required;
    }
    for (const wf_item *item = node->items; more && item != end; item++) {
        if (item->type->column && item->claim == CLAIM_WITHOUT) {
            apply_claim(breeder, node, item);
        }
    }
    for (const wf_item *item = node->items; more && item != end; item++) {
        if (item->type->column && item->type->adds_required) {
            add_required_traits(breeder, item);
        }
    }
    for (const wf_item *item = node->items; more && item != end; item++) {
        if (item->type->column && item->claim > CLAIM_WITHOUT) {
            apply_claim(breeder, node, item);
        }
    }
}

static void add_structure(wf_breeder *breeder, wf_node *node) {
    const wf_scene *scene = breeder->scene;
    wf_column *disabled = breeder->loading->world->disabled;
    const bool off = trait_of(breeder, scene->off);
    node->switched_off = off || (node->parent && node->parent->disables);
    if (node->switched_off && !node_item(node, disabled, CLAIM_WITHOUT, CLAIM_WITHOUT)) {
        set_trait(breeder, disabled, HAS_OWN);
    }
    node->disables = node->switched_off && (off || trait_of(breeder, disabled));
    const bool attached = node->parent || (breeder->loading->desc->parent.id && !node->prefab);
    wf_column *const columns[] = {attached ? scene->parents : NULL,
                                  attached || node_first_child(node) ? scene->families : NULL,
                                  node->prefab ? scene->prefabs : NULL, node_prefab(node) ? scene->instances : NULL};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (columns[i]) {
            set_trait(breeder, columns[i], HAS_OWN);
        }
    }
}

static bool column_is_lower(const void *a, const void *b) {
    return strcmp(((const wf_part *)a)->column->type->desc.name, ((const wf_part *)b)->column->type->desc.name) < 0;
}

static wf_breed *make_breed(wf_breeder *breeder, const wf_node *prefab) {
    wf_loading *loading = breeder->loading;
    wf_breed *breed = LOADING_NEW(loading, wf_breed, 1);
    wf_part *parts = LOADING_NEW(loading, wf_part, 2 * (size_t)breeder->trait_count);
    if (!breed || !parts) {
        return NULL;
    }
    *breed = (wf_breed){.parts = parts, .prefab = prefab};
    for (const wf_trait *trait = breeder->traits; trait < breeder->traits + breeder->trait_count; trait++) {
        if (trait->has & HAS_OWN) {
            parts[breed->part_count++].column = trait->column;
        }
        if (trait->has & HAS_SHARES &&
            !(parts[breed->part_count++].column = weft_shares_ensure(&loading->edit, trait->column))) {
            return NULL;
        }
    }
    // Observers hear of an entity's components in this order, which so does not depend on that of the file.
    weft_sort(parts, breed->part_count, sizeof *parts, column_is_lower);
    *breeder->last = breed;
    breeder->last = &breed->next;
    return breed;
}

// Takes the marks away, and gives their breed.
static wf_breed *find_breed(wf_breeder *breeder, const wf_node *prefab) {
    uint64_t key = weft_key_mix_(0, (uintptr_t)prefab);
    for (wf_trait *trait = breeder->traits; trait < breeder->traits + breeder->trait_count; trait++) {
        trait->has = (uint8_t)trait_of(breeder, trait->column);
        breeder->marks[trait->column->index] = 0;
        key += trait->has ? weft_key_mix_(trait->has, (uint64_t)trait->column->index << 8) : 0;
    }
    wf_loading *loading = breeder->loading;
    wf_breed *breed = map_find(&loading->breeds, key);
    if (!breed && (breed = make_breed(breeder, prefab))) {
        weft_loading_enter(loading, &loading->breeds, key, breed);
    }
    breeder->trait_count = 0;
    return breed;
}

static void sort_into_breeds(wf_breeder *breeder) {
    wf_loading *loading = breeder->loading;
    EACH_BUILT_NODE (loading, node) {
        if (node_prefab(node)) {
            inherit_all(breeder, node);
        }
        apply_items(breeder, node);
        if (breeder->scene) {
            add_structure(breeder, node);
        }
        node->breed = find_breed(breeder, node_prefab(node));
        if (node->breed) {
            node->breed->count++;
        }
    }
    for (wf_breed *breed = breeder->first; breed; breed = breed->next) {
        breed->nodes = LOADING_NEW(loading, wf_node *, breed->count);
        breed->count = 0;
    }
    EACH_BUILT_NODE (loading, node) {
        node->breed->nodes[node->breed->count++] = node;
    }
}

static uint64_t bytes_of(const wf_part *parts, size_t part_count) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < part_count; i++) {
        bytes += parts[i].column->size;
    }
    return bytes;
}

static bool comes_earlier(const void *a, const void *b) {
    return id_index((*(wf_node *const *)a)->made) < id_index((*(wf_node *const *)b)->made);
}

static void spawn_breed(wf_loading *loading, const wf_breed *breed) {
    weft_entity *ids = loading->keeps_ids ? LOADING_NEW(loading, weft_entity, breed->count) : NULL;
    if (ids) {
        weft_sort(breed->nodes, breed->count, sizeof *breed->nodes, comes_earlier);
    }
    for (size_t i = 0; ids && i < breed->count; i++) {
        ids[i] = breed->nodes[i]->made;
    }
    for (size_t done = 0; done < breed->count; done += SPAWN_SLICE) {
        const wf_spawn spawn = {.parts = breed->parts,
                                .part_count = breed->part_count,
                                .count = MIN(breed->count - done, SPAWN_SLICE),
                                .prefab = breed->prefab ? breed->prefab->made : WEFT_NULL_ENTITY,
                                .ids = ids ? ids + done : NULL};
        const weft_entity *made = weft_loading_afford(loading, spawn.count * bytes_of(spawn.parts, spawn.part_count))
                                      ? weft_edit_spawn(&loading->edit, &spawn)
                                      : NULL;
        for (size_t i = 0; made && i < spawn.count; i++) {
            breed->nodes[done + i]->made = made[i];
        }
    }
    loading->made_count += breed->count;
}

static void spawn_block(wf_breeder *breeder, wf_block *block) {
    wf_loading *loading = breeder->loading;
    wf_node node = {.items = block->items, .item_count = block->item_count, .document = loading->main};
    apply_items(breeder, &node);
    if (breeder->scene) {
        add_structure(breeder, &node);
    }
    const wf_breed *breed = find_breed(breeder, NULL);
    wf_part *parts = breed ? LOADING_NEW(loading, wf_part, breed->part_count) : NULL;
    block->made = loading->keeps_ids ? (weft_entity *)block->ids : LOADING_NEW(loading, weft_entity, block->count);
    for (size_t done = 0; parts && block->made && done < block->count; done += SPAWN_SLICE) {
        for (uint32_t i = 0; i < breed->part_count; i++) {
            wf_column *column = breed->parts[i].column;
            const wf_item *item = node_item(&node, column, CLAIM_VALUE, CLAIM_OVERRIDE);
            parts[i] = item && !item->unread && item->data && column->size
                           ? (wf_part){.column = column,
                                       .data = (const char *)item->data + done * column->size,
                                       .stride = column->size,
                                       .source = SOURCE_COPY}
                           : (wf_part){.column = column};
        }
        const wf_spawn spawn = {.parts = parts,
                                .part_count = breed->part_count,
                                .count = MIN(block->count - done, SPAWN_SLICE),
                                .ids = loading->keeps_ids ? block->ids + done : NULL,
                                .one_range = loading->keeps_ids && block->one_range};
        const weft_entity *made = weft_loading_afford(loading, spawn.count * bytes_of(parts, spawn.part_count))
                                      ? weft_edit_spawn(&loading->edit, &spawn)
                                      : NULL;
        if (made && !loading->keeps_ids) {
            memcpy(block->made + done, made, spawn.count * sizeof *made);
        }
    }
    loading->made_count += block->count;
}

static bool needs_scene(const wf_loading *loading) {
    for (const wf_node *node = loading->first_built; node; node = node->next_built) {
        if (node->parent || node->prefab) {
            return true;
        }
    }
    return loading->desc->parent.id;
}

bool weft_loading_spawn(wf_loading *loading) {
    if (needs_scene(loading) && !weft_loading_open_scene(loading)) {
        return false;
    }
    // Sharing may register a tag for each type.
    const size_t columns = 2 * (size_t)loading->world->store.column_count;
    wf_breeder breeder = {.loading = loading,
                          .scene = scene_to_read(loading->world),
                          .marks = LOADING_NEW(loading, uint8_t, columns),
                          .traits = LOADING_NEW(loading, wf_trait, columns)};
    if (!breeder.marks || !breeder.traits) {
        return false;
    }
    breeder.last = &breeder.first;
    weft_loading_choose_ids(loading);
    sort_into_breeds(&breeder);
    for (const wf_breed *breed = breeder.first; breed && loading_ok(loading); breed = breed->next) {
        spawn_breed(loading, breed);
    }
    for (wf_block *block = loading->main->first_block; block && loading_ok(loading); block = block->next) {
        if (!block->seal || loading->main->vouch(loading->main, block)) {
            spawn_block(&breeder, block);
        }
    }
    return weft_loading_afford(loading, 0);
}
