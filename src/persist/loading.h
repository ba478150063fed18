// A load, whatever its format. The format's reader turns a file into a document: a list of nodes, each an entity with
// claims about its components. When every document has been read, the nodes are linked into trees, instances get the
// nodes that their prefabs have gained, the entities are spawned, and their values are filled in, prefabs first.
//
// All of it is one edit, during which the world is locked. The first failure is kept and further calls do nothing.
#ifndef WEFT_SRC_PERSIST_LOADING_H
#define WEFT_SRC_PERSIST_LOADING_H

#include "persist/saving.h"
#include "reflect/convert.h"
#include "reflect/parse.h"

// A component as one file names it.
typedef struct wf_file_type {
    const char *name;
    wf_column *column;    // NULL if its values are dropped.
    const wf_type *saved; // The file's description, with its fields listed in their order; or NULL.
    bool changed;         // The two differ, so values go through weft_document_convert or the parser.
    bool migrates;        // The host's callback is to see each value.
    bool has_plan;
    bool adds_required; // It requires components that the file did not know it would.
    wf_conversion plan;
    struct wf_document *document;
    struct wf_file_type *next, *follower; // `follower` is for the reader: the one that came after it last time.

    const char *described_at;
    bool defining, resolved;
} wf_file_type;

typedef struct wf_item {
    wf_file_type *type;
    // Either a value of the world's type, or NULL for the default. It is copied, and its references are remapped.
    // Or, if it is `unread`, whatever the document's `read` needs in order to find the value.
    const void *data;
    uint8_t claim; // A wf_claim.
    bool unread;
} wf_item;

// An entity of a file, by its id or else by a label. All zero for none.
typedef struct wf_reference {
    weft_entity id;
    wf_span label; // Must last as long as the load.
    const char *at;
} wf_reference;

// Some of an instance's pins.
typedef struct wf_pin_list {
    const uint64_t *pins;
    size_t count;
    struct wf_pin_list *next;
} wf_pin_list;

// What few nodes have.
typedef struct wf_details {
    wf_reference parent, instance_of, root;
    bool unusual_root; // Then `root` counts, even if it is none.
    wf_reference *lost_nodes;
    uint32_t lost_count;
    wf_pin_list *pins;
    wf_span label, name; // To find it by. An entity's name also needs an item.
    weft_entity key;
    const char *file; // Of the root of an import, or of a prefab that is copied from another world.

    // From here on, the loader's.
    struct wf_node *prefab, *instance_root; // `prefab` is also what an import has been found to be.
    struct wf_node *first_child, *last_child, *previous, *next;
    struct wf_node *next_of_name;
    struct wf_node *import;               // NULL, or the one that `instance_of` goes through.
    bool orphaned;                        // Its parent was dropped, and it has taken that one's place.
    bool stray;                           // Its node has left its prefab, and it stays as an ordinary entity.
    const struct wf_document *claimed_by; // One of its imports has been found to be this.
} wf_details;

typedef struct wf_node {
    weft_entity id;   // In its file, or null.
    weft_entity made; // In the world. Until it is spawned, null or the id that it is to have.
    wf_item *items;
    wf_details *details;          // May be NULL.
    struct wf_node *parent;       // The reader may set this in the place of details->parent.
    const char *at;               // For messages.
    struct wf_document *document; // NULL if it stands for an entity that the world has already.
    struct wf_node *next, *next_built;
    struct wf_breed *breed;
    uint32_t item_count;
    uint8_t progress;
    bool prefab; // The reader sets this for a root.
    bool import;
    bool dropped, switched_off, disables;
} wf_node;

// Entities that have the same components and nothing else: no parent, child, prefab or switch. This is the fast way in.
// The items claim values. Each is an array of `count`, which need not be aligned if the type is plain bytes. One that
// is `unread` is read `count` times in order, and `read` may advance its `data`.
typedef struct wf_block {
    const weft_entity *ids; // Aligned, and at best ascending.
    size_t count;
    bool one_range; // Each id is one more than the last.
    wf_item *items;
    uint32_t item_count;
    const void *seal; // For the document's `vouch`.
    weft_entity *made;
    struct wf_block *next;
} wf_block;

typedef struct wf_breed {
    wf_part *parts;
    uint32_t part_count;
    const wf_node *prefab;
    wf_node **nodes;
    size_t count;
    struct wf_breed *next;
} wf_breed;

typedef struct wf_document {
    struct wf_loading *loading;
    const char *name; // For messages.
    const char *file; // What scenes call it, or NULL.
    wf_span bytes;

    // The reader sets these.
    weft_format format;
    bool copies;  // It is another world.
    bool is_part; // What it refers to and lacks is no stale handle, so it becomes null even if ids are kept.
    uint32_t version;
    // Reads the item into `value`, which is the prefab's value if `overrides` and else a default one. References go
    // through weft_document_resolve. Every entity exists by then.
    bool (*read)(struct wf_document *document, wf_item *item, void *value, bool overrides);
    // NULL, or what checks a block's bytes just before they are used. When a load has failed it is called with NULL,
    // and may replace the error by its cause.
    bool (*vouch)(struct wf_document *document, const wf_block *block);
    void *reader; // For its own state.
    wf_node singletons;
    bool has_clock;
    weft_clock clock;

    // Open on the descriptions, or on the whole of a JSON file. In that case, places in messages are counted in it.
    wf_json json;
    wf_error json_error; // Apart from the load's, so that it cannot replace an earlier failure.
    wf_types saved_types;
    wf_keymap types_by_name, by_id, by_label, by_name, prefabs_by_name;
    wf_file_type *types;
    wf_node *first, *last;
    wf_block *first_block, *last_block;
    bool indexed, blocks_indexed, names_indexed;
    wf_bytes kept;
    struct wf_document *next;
} wf_document;

typedef struct wf_loading {
    wf_edit edit;
    weft_world *world;
    const weft_load_desc *desc;
    wf_chunk_pool pool;
    wf_arena arena;
    wf_notes notes;
    size_t heap_before, memory_limit;
    uint32_t types_before;
    bool was_empty, keeps_ids, parent_is_off;
    bool value_only; // There is no scene, so references mean the world's entities.

    wf_document *main, *last_document;
    uint32_t document_count;
    wf_system_state *systems;
    uint32_t system_count, system_capacity;

    wf_keymap residents; // The prefabs that the world had before a load that replaces it, by id.
    struct wf_resident *first_resident;
    wf_keymap existing; // Nodes for the world's own prefabs, by id.
    wf_keymap members;  // By the root of an instance and a node.
    wf_node nobody;     // The member for a node that an instance has lost.
    wf_keymap breeds;
    wf_counterparts counterparts; // While the nodes are filled.
    wf_node *first_built, **last_built;
    const wf_node *filling;          // The node whose values are being read.
    wf_entities stale;               // Ids that are referred to and must never be issued.
    uint32_t first_fresh, end_fresh; // While ids are kept: the indexes for entities that had none.
    uint32_t highest_affordable;     // The store needs memory for every index up to the highest.
    size_t made_count;
} wf_loading;

static inline bool loading_ok(const wf_loading *loading) {
    return edit_ok(&loading->edit);
}

// For readers. Pointers are NULL, and bools false, after any failure.

// Zeroed memory that lasts to the end of the load, and counts towards its limit.
void *weft_loading_allocate(wf_loading *loading, size_t count, size_t size, size_t alignment);
#define LOADING_NEW(loading, T, count) ((T *)weft_loading_allocate(loading, count, sizeof(T), _Alignof(T)))

// A copy with a terminator.
wf_span weft_loading_keep(wf_loading *loading, wf_span text);

// Fails if the load has passed its limit of memory, or would with `more` bytes.
bool weft_loading_afford(wf_loading *loading, uint64_t more);

// `at` is a place in a JSON file, or NULL. A note that something was dropped fails a strict load.
COLD bool weft_document_fail(wf_document *document, const char *at, weft_status status, const char *format, ...)
    WEFT_PRINTF_(4, 5);
bool weft_document_note(wf_document *document, const char *at, weft_note_kind kind, const char *format, ...)
    WEFT_PRINTF_(4, 5);

// Refuses a format version that is newer than this build's.
bool weft_document_check_version(wf_document *document, const char *at, uint64_t version);

// Opens `json` on a text, for a format that is not JSON.
bool weft_document_open_json(wf_document *document, wf_span text);

// Reads the descriptions at the place where `json` is. Call it at most once, before the first weft_document_type.
bool weft_document_read_types(wf_document *document);

// Finds the world's component for a name, by former names too. It registers one that is unknown, or drops it. `version`
// must have been set.
wf_file_type *weft_document_type(wf_document *document, wf_span name, const char *at);

// Adds a node after the others.
wf_node *weft_document_add_node(wf_document *document, const char *at);
wf_details *weft_node_details(wf_loading *loading, wf_node *node);

// Adds a block that the reader has filled in. Its entities cannot be parents or prefabs.
bool weft_document_add_block(wf_document *document, wf_block *block);

bool weft_document_add_system(wf_document *document, wf_span name, uint32_t state);

// While values are read: the entity for an id of the file. `document` is a wf_document, so this is a wf_remap_fn.
weft_entity weft_document_resolve(weft_entity id, void *document);

// A parser for one value of the type in `json`, whose notes, references and limits are the load's.
void weft_document_parser(wf_document *document, const wf_file_type *type, wf_json *json, wf_parser *parser);

// Replaces `value` by what can be made of `saved`, a value of the file's description, and reports what was lost.
// References stay as they are.
bool weft_document_convert(wf_file_type *type, void *value, const void *saved);

// If the type `migrates`: calls the host, which reads the saved value as JSON from `at`. Its references are the file's.
bool weft_document_migrate(wf_file_type *type, void *value, wf_json *json, const char *at);

// Takes on a failure of `json`. Returns whether all is well.
static inline bool loading_sync(wf_loading *loading, const wf_json *json) {
    if (UNLIKELY(json->status != WEFT_OK) && loading_ok(loading)) {
        loading->edit.status = json->status;
        loading->edit.error = *json->error;
    }
    return loading_ok(loading);
}

// The formats. Each reads `document->bytes`. `value` is a default value of the column's type.

bool weft_json_read_scene(wf_document *document);
bool weft_json_read_value(wf_document *document, wf_column *column, void *value);
bool weft_binary_read_scene(wf_document *document);
bool weft_binary_read_value(wf_document *document, wf_column *column, void *value);

// Between the parts of the loader.

// loading.c
void weft_loading_begin(wf_loading *loading, weft_world *world, const weft_load_desc *desc, const char *call);
wf_document *weft_loading_add_document(wf_loading *loading, const char *name, const char *file);
bool weft_loading_open_scene(wf_loading *loading);
// Gives `done`, and records that memory ran out if that is false.
bool weft_loading_check(wf_loading *loading, bool done);
// Adds a key unless the map has it, and gives what it then has.
void *weft_loading_enter(wf_loading *loading, wf_keymap *map, uint64_t key, void *value);
// Commits the edit or takes it back, and tells the notes. The nodes last until weft_loading_free.
weft_status weft_loading_end(wf_loading *loading);
void weft_loading_free(wf_loading *loading);

// load.c: everything after the main document has been read, and the end.
weft_status weft_check_load(weft_world *world, const weft_load_desc *desc, const char *call);
wf_document *weft_loading_open(wf_loading *loading, const weft_source *source, const char *file);
bool weft_document_read_scene(wf_document *document);
weft_status weft_loading_finish(wf_loading *loading, weft_load_result *result);

// descriptions_load.c
wf_file_type *weft_document_enter_type(wf_document *document, wf_span name);
// The type of that name in the table, which is the world's or the document's. It is made if need be.
const wf_type *weft_document_define(wf_document *document, wf_types *table, wf_file_type *type, uint32_t depth);
const wf_type *weft_loading_register(wf_loading *loading, const weft_component_desc *desc, bool foreign);

// file_types.c
// Whether a load adds a component that the type requires: it does unless the file knew of that, and so may lack it on
// purpose.
bool weft_file_type_adds(const wf_file_type *type, const wf_type *required);
bool weft_document_bind(wf_file_type *type, wf_column *column, const char *at);

// references.c. NULL if there is none, which is a failure for a label unless it is `optional`.
bool weft_document_index(wf_document *document);
wf_node *weft_document_find(wf_document *document, const wf_reference *reference, bool optional);
// Whether an entity of the file has this id or label. Names do not count.
bool weft_document_knows(wf_document *document, const wf_reference *reference);
weft_entity weft_document_refer(wf_document *document, const wf_reference *reference);
// The first root of a prefab that has this name, or NULL: in one document, or in any. The index comes first.
void weft_document_index_prefabs(wf_document *document);
wf_node *weft_document_prefab_named(wf_document *document, wf_span name);
wf_node *weft_loading_prefab_named(wf_loading *loading, wf_span name);
// As weft_document_find, but a label may also be the name of a prefab in another document, or else in the world.
wf_node *weft_document_find_prefab(wf_document *document, const wf_reference *reference);

// imports.c
bool weft_loading_link_imports(wf_loading *loading);
// Finds what it can of the nodes below the root of an import. A prefab that has been completed may have more.
void weft_import_link_nodes(wf_node *root);
// The node for the world's prefab with that name, or NULL.
wf_node *weft_loading_find_prefab(wf_loading *loading, const char *name);
void weft_loading_note_origins(wf_loading *loading);
void weft_loading_note_namesakes(wf_loading *loading);

// replace.c
// Takes out, as steps of the edit, what the main document is to replace.
bool weft_loading_make_room(wf_loading *loading);
void weft_loading_note_lost_prefabs(wf_loading *loading);
// Drops the unread events, the undo history, and what the index has of instances that have gone.
void weft_world_forget_past(weft_world *world);

// trees.c and members.c
bool weft_document_link_trees(wf_document *document);
bool weft_loading_order(wf_loading *loading);
bool weft_node_attach(wf_loading *loading, wf_node *node, wf_node *parent, wf_node *after);

// ids.c
void weft_loading_choose_ids(wf_loading *loading);
void weft_loading_bury_stale_ids(wf_loading *loading);

// breeds.c and fill.c
bool weft_loading_spawn(wf_loading *loading);
bool weft_loading_fill(wf_loading *loading);

#define EACH_DOCUMENT(loading, document)                                                                               \
    for (wf_document *document = (loading)->main; document; (document) = (document)->next)
#define EACH_LISTED_NODE(document, node) for (wf_node *node = (document)->first; node; (node) = (node)->next)
#define EACH_BUILT_NODE(loading, node)                                                                                 \
    for (wf_node *node = (loading)->first_built; node && loading_ok(loading); (node) = (node)->next_built)

static inline wf_node *node_first_child(const wf_node *node) {
    return node->details ? node->details->first_child : NULL;
}

static inline wf_node *node_prefab(const wf_node *node) {
    return node->details ? node->details->prefab : NULL;
}

// The next of a depth-first walk.
static inline wf_node *node_next(const wf_node *node, const wf_node *root, bool descends) {
    if (descends && node_first_child(node)) {
        return node->details->first_child;
    }
    while (node != root && !node->details->next) {
        node = node->parent;
    }
    return node != root ? node->details->next : NULL;
}

static inline const wf_item *node_item(const wf_node *node, const wf_column *column, wf_claim lowest,
                                       wf_claim highest) {
    for (const wf_item *item = node->items; node->item_count && item < node->items + node->item_count; item++) {
        if (item->type->column == column && item->claim >= lowest && item->claim <= highest) {
            return item;
        }
    }
    return NULL;
}

#endif
