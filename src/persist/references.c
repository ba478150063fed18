// Finding a file's entities by id, label, name and path.
#include "base/hash.h"
#include "persist/loading.h"
#include "reflect/print.h"

static uint64_t text_key(wf_span text) {
    return weft_hash_bytes(0, text.text, text.size);
}

typedef struct wf_id_text {
    char text[ENTITY_TEXT_BYTES];
} wf_id_text;

static wf_id_text id_text(weft_entity id) {
    wf_id_text shown;
    *weft_print_id(shown.text, id) = '\0';
    return shown;
}

// An entry is a node or, with its lowest bit set, the place where a block has the entity that was made.
static wf_node *node_in(void *entry) {
    return (uintptr_t)entry & 1 ? NULL : entry;
}

static void index_id(wf_document *document, weft_entity id, void *entry, const char *at) {
    if (id.id && weft_loading_enter(document->loading, &document->by_id, id_key(id), entry) != entry) {
        weft_document_fail(document, at, WEFT_ERROR_CONFLICT, "two entities have the id %s (change or remove one)",
                           id_text(id).text);
    }
}

bool weft_document_index(wf_document *document) {
    wf_loading *loading = document->loading;
    if (document->indexed) {
        return loading_ok(loading);
    }
    document->indexed = true;
    size_t count = 0;
    EACH_LISTED_NODE (document, node) {
        count += node->id.id != 0;
    }
    weft_loading_check(loading, weft_keymap_reserve(&document->by_id, &loading->world->heap, count));
    for (wf_node *node = document->first; node && loading_ok(loading); node = node->next) {
        index_id(document, node->id, node, node->at);
        const wf_span label = node->details ? node->details->label : (wf_span){0};
        if (label.size && weft_loading_enter(loading, &document->by_label, text_key(label), node) != node) {
            weft_document_fail(document, node->at, WEFT_ERROR_CONFLICT,
                               "two entities have the id \"%.*s\" (change one)", SPAN_SHOWN(label));
        }
    }
    return loading_ok(loading);
}

static void index_blocks(wf_document *document) {
    document->blocks_indexed = true;
    for (wf_block *block = document->first_block; block; block = block->next) {
        for (size_t i = 0; block->made && i < block->count && weft_loading_afford(document->loading, 0); i++) {
            index_id(document, block->ids[i], (char *)&block->made[i] + 1, NULL);
        }
    }
}

// Each name leads to a list.
static void index_names(wf_document *document) {
    document->names_indexed = true;
    EACH_LISTED_NODE (document, node) {
        if (node->details && node->details->name.size) {
            wf_node *first =
                weft_loading_enter(document->loading, &document->by_name, text_key(node->details->name), node);
            if (first != node) {
                node->details->next_of_name = first->details->next_of_name;
                first->details->next_of_name = node;
            }
        }
    }
}

// Whether the path leads to the node from a root. Links to parents may still go round in a circle, but the path ends.
static bool is_at_path(const wf_node *node, wf_span path) {
    for (; node && node->details && node->details->name.size <= path.size; node = node->parent) {
        const wf_span name = node->details->name;
        path.size -= name.size;
        if (!name.size || memcmp(path.text + path.size, name.text, name.size) != 0) {
            return false;
        }
        if (!path.size) {
            return !node->parent;
        }
        if (path.text[--path.size] != '/') {
            return false;
        }
    }
    return false;
}

static size_t find_by_name_or_path(wf_document *document, wf_span label, wf_node **found) {
    if (!document->names_indexed) {
        index_names(document);
    }
    wf_node *first = map_find(&document->by_name, text_key(label));
    size_t count = first ? 1U + (first->details->next_of_name != NULL) : 0;
    *found = first;
    // Among several of a name, the only root is the one at that path.
    wf_span last = label;
    for (size_t i = 0; !first && i < label.size; i++) {
        last = label.text[i] == '/' ? (wf_span){label.text + i + 1, label.size - i - 1} : last;
    }
    size_t at_path = 0;
    for (wf_node *node = count == 1 ? NULL : map_find(&document->by_name, text_key(last)); node && at_path < 2;
         node = node->details->next_of_name) {
        if (is_at_path(node, label)) {
            *found = node;
            at_path++;
        }
    }
    return at_path ? at_path : count;
}

static wf_nearest nearest_in_file(const wf_document *document, wf_span label) {
    wf_nearest nearest = {.wanted = label};
    EACH_LISTED_NODE (document, node) {
        if (node->details) {
            weft_nearest_offer(&nearest, node->details->label.size ? node->details->label.text : "");
            weft_nearest_offer(&nearest, node->details->name.size ? node->details->name.text : "");
        }
    }
    return nearest;
}

static void refuse_label(wf_document *document, const wf_reference *reference, size_t count) {
    const wf_nearest nearest = count ? (wf_nearest){0} : nearest_in_file(document, reference->label);
    weft_document_fail(document, reference->at, WEFT_ERROR_NOT_FOUND,
                       "%s entity in the file is called \"%.*s\"%s" NEAREST_FORMAT, count ? "more than one" : "no",
                       SPAN_SHOWN(reference->label), count ? " (refer to it by an id)" : "", NEAREST_SHOWN(nearest));
}

// The only one whose label or name differs from the wanted one in letter case alone.
static size_t find_alike(const wf_document *document, wf_span label, wf_node **found) {
    size_t count = 0;
    EACH_LISTED_NODE (document, node) {
        const wf_details *details = node->details;
        if (details && ((details->label.size && weft_span_is_like(label, details->label.text)) ||
                        (details->name.size && weft_span_is_like(label, details->name.text)))) {
            *found = node;
            count++;
        }
    }
    return count;
}

wf_node *weft_document_find(wf_document *document, const wf_reference *reference, bool optional) {
    const wf_span label = reference->label;
    if ((!reference->id.id && !label.size) || !weft_document_index(document)) {
        return NULL;
    }
    if (reference->id.id) {
        return node_in(map_find(&document->by_id, id_key(reference->id)));
    }
    wf_node *node = map_find(&document->by_label, text_key(label));
    if (node) {
        return node;
    }
    size_t count = find_by_name_or_path(document, label, &node);
    count = count || optional ? count : find_alike(document, label, &node);
    if (count > 1 || (!count && !optional)) {
        refuse_label(document, reference, count);
    }
    // What took a search is not searched for again.
    return count == 1 ? weft_loading_enter(document->loading, &document->by_label, text_key(label), node) : NULL;
}

wf_node *weft_document_prefab_named(wf_document *document, wf_span name) {
    return map_find(&document->prefabs_by_name, text_key(name));
}

wf_node *weft_loading_prefab_named(wf_loading *loading, wf_span name) {
    EACH_DOCUMENT (loading, document) {
        wf_node *root = weft_document_prefab_named(document, name);
        if (root) {
            return root;
        }
    }
    return NULL;
}

void weft_document_index_prefabs(wf_document *document) {
    EACH_LISTED_NODE (document, node) {
        if (node->prefab && !node->import && !node->parent && node->details && node->details->name.size) {
            weft_loading_enter(document->loading, &document->prefabs_by_name, text_key(node->details->name), node);
        }
    }
}

static void refuse_prefab_name(wf_document *document, const wf_reference *reference) {
    const weft_world *world = document->loading->world;
    wf_nearest nearest = nearest_in_file(document, reference->label);
    const wf_scene *scene = scene_to_read(world);
    for (uint32_t number = 1; scene && number < world->store.page_count; number++) {
        wf_page *page = world->store.pages[number];
        for (uint32_t row = 0; page && page->has_prefabs && row < PAGE_ROWS; row++) {
            const wf_slot slot = {page, row};
            const bool root = slot_alive(slot) && is_prefab_root(world, slot);
            const weft_name *name = root ? column_value(scene->names, slot) : NULL;
            weft_nearest_offer(&nearest, name && name->text.length ? name->text.text : "");
        }
    }
    weft_document_fail(document, reference->at, WEFT_ERROR_NOT_FOUND,
                       "no prefab in the file or in the world is called \"%.*s\"" NEAREST_FORMAT,
                       SPAN_SHOWN(reference->label), NEAREST_SHOWN(nearest));
}

wf_node *weft_document_find_prefab(wf_document *document, const wf_reference *reference) {
    const wf_span label = reference->label;
    wf_node *node = weft_document_find(document, reference, true), *alike;
    if (!label.size || (node && (node->prefab || node->import))) {
        return node;
    }
    wf_node *other = weft_loading_prefab_named(document->loading, label);
    other = other ? other : weft_loading_find_prefab(document->loading, label.text);
    if (!other && !node && !find_alike(document, label, &alike)) {
        refuse_prefab_name(document, reference);
        return NULL;
    }
    return other ? other : weft_document_find(document, reference, false);
}

static weft_entity entity_of(const wf_node *node) {
    node = node->import ? node->details->prefab : node;
    return node && !node->dropped ? node->made : WEFT_NULL_ENTITY;
}

// While ids are kept, one that is not in the file stays what it is, unless it could come to mean another entity.
static bool may_stay(wf_loading *loading, weft_entity id) {
    const wf_store *store = &loading->world->store;
    const uint32_t index = id_index(id);
    const wf_page *page = index_page(store, index);
    const weft_entity record = page ? page->records[index % PAGE_ROWS] : dead_record(index, 0);
    if (index >= loading->first_fresh && index < loading->end_fresh) {
        return false;
    }
    if (!record_is_dead(record)) {
        return id_generation(id) <= id_generation(record);
    }
    if (id_generation(id) <= id_generation(record) || id_generation(id) > LAST_GENERATION) {
        return true;
    }
    wf_entities *stale = &loading->stale;
    if (index < PAGE_ROWS || index > loading->highest_affordable ||
        !weft_loading_check(loading,
                            ARRAY_RESERVE(&loading->world->heap, stale->items, stale->capacity, stale->count + 1))) {
        return false;
    }
    stale->items[stale->count++] = id;
    return true;
}

static weft_entity resolve_id(wf_document *document, weft_entity id, const char *at) {
    wf_loading *loading = document->loading;
    const bool kept = loading->keeps_ids && document == loading->main;
    if (!id.id || loading->value_only) {
        return id;
    }
    if (!kept && !document->blocks_indexed) {
        index_blocks(document);
    }
    void *entry = weft_document_index(document) ? map_find(&document->by_id, id_key(id)) : NULL;
    if (entry) {
        return node_in(entry) ? entity_of(entry) : *(const weft_entity *)(const void *)((char *)entry - 1);
    }
    if (kept && !document->is_part && may_stay(loading, id)) {
        return id;
    }
    weft_document_note(document, at, WEFT_NOTE_DROPPED, "a reference to an entity that is not in the file became null");
    return WEFT_NULL_ENTITY;
}

weft_entity weft_document_resolve(weft_entity id, void *document) {
    return resolve_id(document, id, NULL);
}

bool weft_document_knows(wf_document *document, const wf_reference *reference) {
    const wf_span label = reference->label;
    if (!weft_document_index(document)) {
        return false;
    }
    if (!label.size) {
        if (!document->blocks_indexed) {
            index_blocks(document);
        }
        return map_find(&document->by_id, id_key(reference->id));
    }
    const wf_node *node = map_find(&document->by_label, text_key(label));
    return node && node->details && node->details->label.size && span_is(label, node->details->label.text);
}

weft_entity weft_document_refer(wf_document *document, const wf_reference *reference) {
    wf_loading *loading = document->loading;
    if (!reference->label.size) {
        return resolve_id(document, reference->id, reference->at);
    }
    const wf_node *node = weft_document_find(document, reference, true);
    node = node ? node : weft_loading_prefab_named(loading, reference->label);
    if (node || !loading_ok(loading)) {
        return node ? entity_of(node) : WEFT_NULL_ENTITY;
    }
    const char *name = weft_loading_keep(loading, reference->label).text;
    weft_entity entity =
        loading->value_only ? weft_find_path(loading->world, WEFT_NULL_ENTITY, name) : WEFT_NULL_ENTITY;
    entity = entity.id ? entity : weft_find_prefab(loading->world, name);
    node = entity.id ? NULL : weft_document_find(document, reference, false);
    return node ? entity_of(node) : entity;
}
