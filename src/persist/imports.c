// Finding the prefabs that a file refers to and does not hold: in the world, or in other files, which are then read
// too.
#include "persist/loading.h"

static wf_node *wrap_entity(wf_loading *loading, weft_entity entity) {
    const weft_world *world = loading->world;
    wf_node *node = LOADING_NEW(loading, wf_node, 1);
    wf_details *details = node ? weft_node_details(loading, node) : NULL;
    if (!details) {
        return NULL;
    }
    const wf_slot slot = slot_of(world, entity);
    const char *name = weft_get_name(world, entity);
    *node = (wf_node){.id = entity, .made = entity, .details = details, .prefab = true};
    details->name = span_of(name ? name : "");
    wf_node *parent = map_find(&loading->existing, id_key(parent_at(world, slot)));
    node->switched_off = column_cell_with(scene_of(world)->off, slot) || (parent && parent->disables);
    node->disables =
        node->switched_off && (column_cell_with(scene_of(world)->off, slot) || column_cell_with(world->disabled, slot));
    weft_loading_enter(loading, &loading->existing, id_key(entity), node);
    return !parent || weft_node_attach(loading, node, parent, parent->details->last_child) ? node : NULL;
}

// Gives nodes to one of the world's prefabs, so that it can be treated like those of the files.
static wf_node *wrap_prefab(wf_loading *loading, weft_entity root) {
    wf_node *top = map_find(&loading->existing, id_key(root));
    if (top || !root.id) {
        return top;
    }
    EACH_NODE (loading->world, root, entity) {
        if (!wrap_entity(loading, entity)) {
            return NULL;
        }
    }
    const weft_vector origins = weft_kept_get(loading->world, KEPT_ORIGINS);
    for (uint32_t i = 0; i < origins.count; i++) {
        const wf_provenance *origin = (const wf_provenance *)origins.items + i;
        wf_node *node = map_find(&loading->existing, id_key(origin->node));
        if (node) {
            node->details->key.id = origin->key;
        }
    }
    return map_find(&loading->existing, id_key(root));
}

wf_node *weft_loading_find_prefab(wf_loading *loading, const char *name) {
    return wrap_prefab(loading, weft_find_prefab(loading->world, name));
}

static weft_entity key_of_node(const wf_node *node) {
    return node->details && node->details->key.id ? node->details->key : node->id;
}

// Its own, or else the one that it has from its prefab.
static wf_span name_of_node(const wf_node *node) {
    for (int depth = 0; depth <= WEFT_MAX_PREFAB_DEPTH && node && node->details; depth++) {
        if (node->details->name.text || !node->document) {
            return node->details->name;
        }
        const wf_node *base =
            node->import ? NULL : weft_document_find(node->document, &node->details->instance_of, true);
        node = base || node->import ? base : node->details->prefab;
    }
    return span_of("");
}

// How well a node answers to an import. A name counts for more than a key, because a file that is made by code gets
// other ids whenever that code changes.
static int likeness_to(const wf_node *import, const wf_node *node) {
    const wf_span wanted = import->details->name, name = name_of_node(node);
    const bool named = wanted.size == name.size && (!name.size || memcmp(wanted.text, name.text, name.size) == 0);
    const bool keyed = import->details->key.id && import->details->key.id == key_of_node(node).id;
    return (named ? 2 : 0) + keyed;
}

typedef struct wf_match {
    const wf_node *import;
    wf_node *node;
    int likeness;
} wf_match;

static void offer_node(wf_match *match, wf_node *node) {
    if (!node || !node->details) {
        return;
    }
    const int likeness = likeness_to(match->import, node);
    if (likeness > match->likeness &&
        (!match->import->parent || node->details->claimed_by != match->import->document)) {
        *match = (wf_match){match->import, node, likeness};
    }
}

static wf_document *open_prefab_file(wf_loading *loading, const wf_node *import) {
    const weft_load_desc *desc = loading->desc;
    const char *file = import->details->file;
    EACH_DOCUMENT (loading, document) {
        if (document->file && strcmp(document->file, file) == 0) {
            return document;
        }
    }
    const uint32_t most = desc->limits.max_files ? desc->limits.max_files : WEFT_DEFAULT_MAX_FILES;
    weft_source source = {0};
    if (loading->document_count > most) {
        weft_document_fail(import->document, import->at, WEFT_ERROR_LIMIT,
                           "the load needs more than %lu other files (raise max_files)", (unsigned long)most);
    } else if (!desc->open || !desc->open(file, &source, desc->context)) {
        weft_document_fail(import->document, import->at, WEFT_ERROR_NOT_FOUND,
                           "the prefabs of \"%s\" are needed, and %s", file,
                           desc->open ? "the open callback refused" : "the world lacks them (give an open callback)");
    }
    source.name = source.name || source.path ? source.name : file;
    wf_document *document = loading_ok(loading) ? weft_loading_open(loading, &source, file) : NULL;
    return document && weft_document_read_scene(document) ? document : NULL;
}

static void link_root(wf_loading *loading, wf_node *import) {
    const wf_details *details = import->details;
    wf_match match = {.import = import};
    bool in_world = !details->file;
    const weft_vector origins = weft_kept_get(loading->world, KEPT_ORIGINS);
    for (uint32_t i = 0; details->file && i < origins.count; i++) {
        const wf_provenance *origin = (const wf_provenance *)origins.items + i;
        if (weft_origin_is_root(loading->world, origin) && strcmp(origin->file.text, details->file) == 0) {
            offer_node(&match, wrap_prefab(loading, origin->node));
            in_world = true;
        }
    }
    const wf_document *document = in_world ? NULL : open_prefab_file(loading, import);
    wf_node *only = NULL;
    size_t count = 0;
    for (wf_node *node = document ? document->first : NULL; node; node = node->next) {
        if (node->prefab && !node->parent && !node->import && weft_node_details(loading, node)) {
            offer_node(&match, only = node);
            count++;
        }
    }
    import->details->prefab = !details->file
                                  ? weft_loading_find_prefab(loading, details->name.size ? details->name.text : "")
                              : match.node || details->name.size || count != 1 ? match.node
                                                                               : only;
}

static void claim(wf_node *import, wf_node *node) {
    import->details->prefab = node;
    if (node) {
        node->details->claimed_by = import->document;
    }
}

// Among the children of what its parent is. The first round takes only those whose name and key both agree.
static void link_by_name(wf_node *import, int least) {
    wf_match match = {.import = import, .likeness = least - 1};
    const wf_node *above = import->parent->details->prefab;
    for (wf_node *child = above ? node_first_child(above) : NULL; child; child = child->details->next) {
        offer_node(&match, child);
    }
    claim(import, match.node);
}

// Anywhere in the prefab, for a node that has been renamed or moved. One that another import names is not taken.
static void link_by_key(wf_node *import, wf_node *root) {
    wf_node *top = root->details->prefab;
    for (wf_node *node = import->details->key.id ? node_next(top, top, true) : NULL; node;
         node = node_next(node, top, true)) {
        if (key_of_node(node).id == import->details->key.id && node->details->claimed_by != import->document) {
            claim(import, node);
            return;
        }
    }
}

static void link_children(wf_node *root, wf_node *parent) {
    for (int least = 3; least >= 2; least--) {
        for (wf_node *import = node_first_child(parent); import; import = import->details->next) {
            if (!import->details->prefab) {
                link_by_name(import, least);
            }
        }
    }
    for (wf_node *import = node_first_child(parent); import; import = import->details->next) {
        if (!import->details->prefab) {
            link_by_key(import, root);
        }
    }
}

void weft_import_link_nodes(wf_node *root) {
    for (wf_node *import = root->details->prefab ? root : NULL; import; import = node_next(import, root, true)) {
        link_children(root, import);
    }
}

bool weft_loading_link_imports(wf_loading *loading) {
    // The list of documents grows on the way.
    EACH_DOCUMENT (loading, document) {
        for (wf_node *root = document->first; root && loading_ok(loading); root = root->next) {
            if (root->import && !root->parent && weft_loading_open_scene(loading)) {
                link_root(loading, root);
                weft_import_link_nodes(root);
            }
        }
    }
    return loading_ok(loading);
}

// The load's own names are not in the world's index yet.
void weft_loading_note_namesakes(wf_loading *loading) {
    EACH_BUILT_NODE (loading, node) {
        const wf_span name = node->prefab && !node->parent && node->details ? node->details->name : (wf_span){0};
        if (name.size &&
            (weft_loading_prefab_named(loading, name) != node || weft_find_prefab(loading->world, name.text).id)) {
            weft_document_note(node->document, node->at, WEFT_NOTE_DUPLICATE,
                               "there is another prefab called \"%.*s\", which this one's instances do not follow "
                               "(to use the world's, save with prefabs_by_name)",
                               SPAN_SHOWN(name));
        }
    }
}

static bool has_origin(const wf_node *node) {
    return node->prefab && node->document &&
           (node->document->file || (node->details && (node->details->file || node->details->key.id)));
}

void weft_loading_note_origins(wf_loading *loading) {
    const weft_vector old = weft_kept_get(loading->world, KEPT_ORIGINS);
    size_t count = 0;
    EACH_BUILT_NODE (loading, node) {
        count += has_origin(node);
    }
    wf_provenance *origins = count ? LOADING_NEW(loading, wf_provenance, count + old.count) : NULL;
    count = 0;
    for (uint32_t i = 0; origins && i < old.count; i++) {
        origins[count] = ((const wf_provenance *)old.items)[i];
        count += origin_matters(loading->world, &origins[count]);
    }
    for (const wf_node *node = origins ? loading->first_built : NULL; node; node = node->next_built) {
        if (has_origin(node)) {
            const char *file = node->details && node->details->file ? node->details->file : node->document->file;
            const weft_entity key = key_of_node(node);
            origins[count++] = (wf_provenance){node->made, key.id ? key.id : node->made.id,
                                               weft_string_borrow(node->parent ? NULL : file)};
        }
    }
    if (origins) {
        weft_kept_put(&loading->edit, KEPT_ORIGINS, origins, count);
    }
}
