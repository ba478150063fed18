// The public calls on names and paths.
#include "base/utf8.h"
#include "scene/prefab.h"
#include "world/commands.h"

#include <inttypes.h>
#include <stdio.h>

weft_status weft_set_name(weft_world *world, weft_entity entity, const char *name) {
    wf_slot slot;
    const weft_status status = weft_scene_check(world, entity, &slot, __func__);
    const size_t length = name ? strlen(name) : 0;
    if (status == WEFT_OK && length >= INT32_MAX) {
        return FAIL(world, WEFT_ERROR_LIMIT, "%s: a name must be shorter than 2 GiB", __func__);
    }
    const weft_name value = {{name, (uint32_t)length, 0}};
    return status == WEFT_OK ? weft_ruled_put(world, slot, scene_of(world)->names, SOURCE_COPY, &value, __func__)
                             : status;
}

static weft_status apply_name(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    (void)arguments;
    return weft_set_name(world, call->entities[0], call->text);
}

weft_status weft_defer_set_name(weft_commands *commands, weft_entity entity, const char *name) {
    const wf_call call = {.apply = apply_name, .entities = {entity}, .text = name};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

static wf_span name_at(const weft_world *world, wf_slot slot) {
    const weft_name *name = slot_value(&world->store, scene_of(world)->names, slot);
    return name && name->text.length ? (wf_span){name->text.text, name->text.length} : (wf_span){NULL, 0};
}

const char *weft_get_name(const weft_world *world, weft_entity entity) {
    const wf_slot slot = scene_to_read(world) ? locate(world, entity) : (wf_slot){0};
    return slot.page ? name_at(world, slot).text : NULL;
}

wf_label weft_label_of(const weft_world *world, weft_entity entity) {
    const char *name = weft_get_name(world, entity);
    wf_label label;
    if (name) {
        (void)snprintf(label.text, sizeof label.text, "\"%.*s\"", SPAN_SHOWN(span_of(name)));
    } else {
        (void)snprintf(label.text, sizeof label.text, "entity %" PRIu32, id_index(entity));
    }
    return label;
}

// Those whose name has a given hash. The index has the owners, and the borrowers are found through them.
typedef struct namesakes {
    void (*visit)(const weft_world *world, wf_slot slot, struct namesakes *search);
    const char *text;
    bool prefabs;
    wf_pick pick;
    uint64_t best_rank;
    weft_entity best;
} namesakes;

static bool visit_borrower(const weft_world *world, wf_slot slot, void *context);

static void visit_namesake(const weft_world *world, wf_slot slot, namesakes *search) {
    search->visit(world, slot, search);
    if (is_prefab(world, slot)) {
        weft_instances_visit(world, slot_entity(slot), visit_borrower, search);
    }
}

static bool visit_borrower(const weft_world *world, wf_slot slot, void *context) {
    if (slot_borrows(scene_of(world)->names, slot)) {
        visit_namesake(world, slot, context);
    }
    return true;
}

static void visit_namesakes(const weft_world *world, uint64_t hash, namesakes *search) {
    const wf_scene *scene = scene_of(world);
    EACH_ENTRY (&scene->index, key_of(scene->names, hash), entry) {
        const wf_slot slot = slot_of(world, (weft_entity){entry->member});
        // A variant that has no name of its own is not what is looked for under its base's.
        if (search->prefabs) {
            search->visit(world, slot, search);
        } else {
            visit_namesake(world, slot, search);
        }
    }
}

static void pick_named(const weft_world *world, wf_slot slot, namesakes *search) {
    if (is_prefab(world, slot) == search->prefabs && !(search->prefabs && parent_at(world, slot).id) &&
        span_is(name_at(world, slot), search->text)) {
        weft_pick_add(&search->pick, slot);
    }
}

static size_t find_named(const weft_world *world, const char *name, bool prefabs, weft_entity *entities,
                         size_t capacity) {
    namesakes search = {.visit = pick_named, .text = name, .prefabs = prefabs, .pick = {entities, capacity, 0}};
    if (scene_to_read(world) && name) {
        visit_namesakes(world, weft_name_hash(name, strlen(name)), &search);
    }
    return weft_pick_finish(&search.pick, world);
}

size_t weft_find_all(const weft_world *world, const char *name, weft_entity *entities, size_t capacity) {
    return find_named(world, name, false, entities, capacity);
}

weft_entity weft_find(const weft_world *world, const char *name) {
    weft_entity found = {0};
    find_named(world, name, false, &found, 1);
    return found;
}

weft_entity weft_find_prefab(const weft_world *world, const char *name) {
    weft_entity found = {0};
    find_named(world, name, true, &found, 1);
    return found;
}

// Takes the next byte of a segment, which has one.
static char take_byte(const char **at) {
    *at += (*at)[0] == '\\' && ((*at)[1] == '/' || (*at)[1] == '\\');
    return *(*at)++;
}

static bool ends_segment(const char *at) {
    return !*at || *at == '/';
}

// The index in a segment such as "\#12", or 0.
static uint32_t segment_index(const char **segment) {
    const char *at = *segment;
    uint64_t index = 0;
    if (at[0] != '\\' || at[1] != '#') {
        return 0;
    }
    for (at += 2; *at >= '0' && *at <= '9' && index <= UINT32_MAX; at++) {
        index = index * 10 + (uint64_t)(*at - '0');
    }
    *segment = at;
    return ends_segment(at) && index <= UINT32_MAX ? (uint32_t)index : 0;
}

// The end of the segment if it names the entity, else NULL.
static const char *match_segment(const weft_world *world, weft_entity entity, const char *at) {
    if (at[0] == '\\' && at[1] == '#') {
        return segment_index(&at) == id_index(entity) ? at : NULL;
    }
    const wf_span name = scene_to_read(world) ? name_at(world, slot_of(world, entity)) : (wf_span){NULL, 0};
    for (size_t i = 0; i < name.size; i++) {
        if (ends_segment(at) || take_byte(&at) != name.text[i]) {
            return NULL;
        }
    }
    return name.size && ends_segment(at) ? at : NULL;
}

// `segment` is not the first.
static const char *previous_segment(const char *path, const char *segment) {
    for (const char *at = segment - 1; at > path; at--) {
        const char *escapes = at - 1;
        while (at[-1] == '/' && escapes > path && escapes[-1] == '\\') {
            escapes--;
        }
        if (at[-1] == '/' && (at - 1 - escapes) % 2 == 0) {
            return at;
        }
    }
    return path;
}

// A depth-first search that climbs back through the parents, and so needs no stack.
static weft_entity follow_path(const weft_world *world, weft_entity parent, const char *path) {
    const char *segment = path;
    for (weft_entity child = weft_first_child(world, parent); child.id || segment != path;) {
        const char *end = child.id ? match_segment(world, child, segment) : NULL;
        if (end && !*end) {
            return child;
        }
        if (end) {
            parent = child;
            child = weft_first_child(world, parent);
            segment = end + 1;
        } else if (child.id) {
            child = weft_next_sibling(world, child);
        } else {
            child = weft_next_sibling(world, parent);
            parent = weft_get_parent(world, parent);
            segment = previous_segment(path, segment);
        }
    }
    return WEFT_NULL_ENTITY;
}

static void try_root(const weft_world *world, wf_slot slot, namesakes *search) {
    const uint64_t rank = (uint64_t)is_prefab(world, slot) << 32 | slot_number(slot);
    const weft_entity root = slot_entity(slot);
    const char *end =
        rank < search->best_rank && !weft_get_parent(world, root).id ? match_segment(world, root, search->text) : NULL;
    const weft_entity found = !end ? WEFT_NULL_ENTITY : *end ? follow_path(world, root, end + 1) : root;
    if (found.id) {
        search->best = found;
        search->best_rank = rank;
    }
}

weft_entity weft_find_path(const weft_world *world, weft_entity parent, const char *path) {
    if (!world || !path || parent.id) {
        return world && path ? follow_path(world, parent, path) : WEFT_NULL_ENTITY;
    }
    namesakes search = {.visit = try_root, .text = path, .best_rank = UINT64_MAX};
    const uint32_t index = segment_index(&path);
    const wf_page *page = index >= PAGE_ROWS ? index_page(&world->store, index) : NULL;
    if (page && !record_is_dead(page->records[index % PAGE_ROWS])) {
        try_root(world, slot_at(&world->store, id_index(page->records[index % PAGE_ROWS])), &search);
    } else if (scene_to_read(world)) {
        uint64_t hash = 0;
        while (!ends_segment(path)) {
            hash = name_hash_step(hash, take_byte(&path));
        }
        visit_namesakes(world, hash, &search);
    }
    return search.best;
}

// Writes the part of the segment that fits, so that it ends at `end`, and gives its length.
static size_t write_segment(const weft_world *world, weft_entity entity, char *path, size_t size, size_t end) {
    char index[16];
    const char *name = weft_get_name(world, entity);
    const char *text = name ? name : index;
    size_t length = 0;
    if (!name) {
        (void)snprintf(index, sizeof index, "\\#%" PRIu32, id_index(entity));
    }
    for (size_t i = strlen(text); i-- > 0;) {
        const bool escaped = name && (text[i] == '/' || text[i] == '\\');
        for (size_t k = 0; k <= escaped; k++) {
            if (end - ++length < size) {
                path[end - length] = k ? '\\' : text[i];
            }
        }
    }
    return length;
}

size_t weft_get_path(const weft_world *world, weft_entity entity, char *path, size_t size) {
    entity = weft_alive(world, entity) ? entity : WEFT_NULL_ENTITY;
    size = path ? size : 0;
    size_t length = 0;
    for (weft_entity node = entity; node.id; node = weft_get_parent(world, node)) {
        length += write_segment(world, node, path, 0, 0) + (node.id != entity.id);
    }
    size_t end = length;
    for (weft_entity node = entity; node.id; node = weft_get_parent(world, node)) {
        end -= write_segment(world, node, path, size, end);
        if (end && --end < size) {
            path[end] = '/';
        }
    }
    if (size) {
        path[MIN(length, size - 1)] = '\0';
    }
    return length;
}
