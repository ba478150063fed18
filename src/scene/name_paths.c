// Following and writing the paths of entities, such as "ship/gun\#300".
#include "scene/names.h"

#include <inttypes.h>
#include <stdio.h>

// Up to this many siblings are looked through without asking the index of names.
#define FEW_SIBLINGS 8

// One step of a path: a name, an index, or both.
typedef struct wf_path_step {
    const char *name; // With its escapes, unless it is `plain`.
    bool plain;
    size_t length; // Without them.
    uint64_t hash;
    uint32_t index;  // 0 for none.
    const char *end; // NULL if it is malformed.
} wf_path_step;

static char take_byte(const char **at) {
    *at += (*at)[0] == '\\' && ((*at)[1] == '/' || (*at)[1] == '\\');
    return *(*at)++;
}

static bool ends_segment(const char *at) {
    return !*at || *at == '/';
}

static wf_path_step read_path_step(const char *at) {
    wf_path_step step = {.name = at};
    for (; !ends_segment(at) && (at[0] != '\\' || at[1] != '#'); step.length++) {
        step.hash = name_hash_step(step.hash, take_byte(&at));
    }
    if (ends_segment(at)) {
        step.end = step.length ? at : NULL;
        return step;
    }
    uint64_t index = 0;
    for (at += 2; *at >= '0' && *at <= '9' && index <= UINT32_MAX; at++) {
        index = index * 10 + (uint64_t)(*at - '0');
    }
    step.index = (uint32_t)index;
    step.end = ends_segment(at) && index >= PAGE_ROWS && index <= UINT32_MAX ? at : NULL;
    return step;
}

static bool has_name_of_step(const weft_world *world, wf_slot slot, const wf_path_step *step) {
    const wf_span name = step->length && scene_to_read(world) ? name_at(world, slot) : (wf_span){NULL, 0};
    const char *at = step->name;
    size_t same = 0;
    while (name.size == step->length && same < name.size && (step->plain ? *at++ : take_byte(&at)) == name.text[same]) {
        same++;
    }
    return same == step->length;
}

// The entity that a step with an index means among the children of `parent`, or among the roots; or null.
static weft_entity take_indexed_step(const weft_world *world, weft_entity parent, const wf_path_step *step) {
    const weft_entity entity = entity_at_index(world, step->index);
    return entity.id && weft_get_parent(world, entity).id == parent.id &&
                   has_name_of_step(world, slot_of(world, entity), step)
               ? entity
               : WEFT_NULL_ENTITY;
}

typedef struct wf_sole_child {
    const wf_path_step *step;
    weft_entity parent, found;
    uint64_t patience; // How many more namesakes are worth a look.
} wf_sole_child;

static bool seek_sole_child(const weft_world *world, wf_slot slot, void *context) {
    wf_sole_child *search = context;
    if (parent_at(world, slot).id == search->parent.id && has_name_of_step(world, slot, search->step)) {
        if (search->found.id) {
            return false;
        }
        search->found = slot_entity(slot);
    }
    return search->patience-- > 0;
}

// The first child that the step means, after the one that it meant last if that is not null.
static weft_entity take_path_step(const weft_world *world, weft_entity parent, weft_entity last,
                                  const wf_path_step *step) {
    if (!step->end || step->index) {
        return step->end && !last.id ? take_indexed_step(world, parent, step) : WEFT_NULL_ENTITY;
    }
    // The index knows nothing of the order of siblings, so it can only show that there is no choice.
    wf_sole_child search = {step, parent, .patience = weft_child_count(world, parent)};
    if (search.patience > FEW_SIBLINGS && weft_namesakes_visit(world, step->hash, true, seek_sole_child, &search)) {
        return last.id ? WEFT_NULL_ENTITY : search.found;
    }
    weft_entity child = last.id ? weft_next_sibling(world, last) : weft_first_child(world, parent);
    while (child.id && !has_name_of_step(world, slot_of(world, child), step)) {
        child = weft_next_sibling(world, child);
    }
    return child;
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

// Counts up to `most` of the entities that a path leads to, and gives the first. It is a depth-first search that climbs
// back through the parents, and so needs no stack.
static size_t follow_path(const weft_world *world, weft_entity parent, const char *path, size_t most,
                          weft_entity *first) {
    size_t count = 0;
    weft_entity child = WEFT_NULL_ENTITY;
    for (const char *segment = path; count < most;) {
        const wf_path_step step = read_path_step(segment);
        child = take_path_step(world, parent, child, &step);
        if (child.id && !*step.end) {
            *first = count++ ? *first : child;
        } else if (child.id) {
            parent = child;
            child = WEFT_NULL_ENTITY;
            segment = step.end + 1;
        } else if (segment != path) {
            child = parent;
            parent = weft_get_parent(world, parent);
            segment = previous_segment(path, segment);
        } else {
            break;
        }
    }
    return count;
}

typedef struct wf_root_search {
    wf_path_step step;
    size_t most;      // For each root.
    size_t counts[2]; // By whether the root is a prefab.
    uint64_t best_rank;
    weft_entity best;
} wf_root_search;

static bool try_root(const weft_world *world, wf_slot slot, void *context) {
    wf_root_search *search = context;
    const bool prefab = is_prefab(world, slot);
    const uint64_t rank = (uint64_t)prefab << 32 | slot_number(slot);
    weft_entity found = slot_entity(slot);
    if ((rank > search->best_rank && search->most == 1) || weft_get_parent(world, found).id ||
        !has_name_of_step(world, slot, &search->step)) {
        return true;
    }
    const size_t count = *search->step.end ? follow_path(world, found, search->step.end + 1, search->most, &found) : 1;
    search->counts[prefab] += count;
    if (count && rank < search->best_rank) {
        search->best = found;
        search->best_rank = rank;
    }
    return true;
}

// Prefabs count only if the path leads to nothing else.
static size_t follow_from_roots(const weft_world *world, const char *path, size_t most, weft_entity *first) {
    wf_root_search search = {read_path_step(path), most, .best_rank = UINT64_MAX};
    if (search.step.end && search.step.index) {
        const weft_entity root = take_indexed_step(world, WEFT_NULL_ENTITY, &search.step);
        if (root.id) {
            try_root(world, slot_of(world, root), &search);
        }
    } else if (search.step.end && scene_to_read(world)) {
        weft_namesakes_visit(world, search.step.hash, true, try_root, &search);
    }
    *first = search.best;
    return search.counts[0] ? search.counts[0] : search.counts[1];
}

weft_entity weft_find_path(const weft_world *world, weft_entity parent, const char *path) {
    weft_entity found = WEFT_NULL_ENTITY;
    if (world && path && !parent.id) {
        follow_from_roots(world, path, 1, &found);
    } else if (path && weft_alive(world, parent)) {
        follow_path(world, parent, path, 1, &found);
    }
    return found;
}

size_t weft_find_typed(const weft_world *world, const char *text, weft_entity *first) {
    const size_t count = weft_find_all(world, text, first, 1);
    return count ? count : follow_from_roots(world, text + (*text == '/'), 2, first);
}

typedef struct wf_rivalry {
    const wf_path_step *step;
    wf_slot root;
} wf_rivalry;

static bool is_no_rival(const weft_world *world, wf_slot slot, void *context) {
    const wf_rivalry *rivalry = context;
    return slot_number(slot) == slot_number(rivalry->root) || parent_at(world, slot).id ||
           (is_prefab(world, slot) && !is_prefab(world, rivalry->root)) ||
           !has_name_of_step(world, slot, rivalry->step);
}

// Whether a step with its name alone could be taken for a sibling, or for another root.
static bool has_rival(const weft_world *world, weft_entity entity, const char *name) {
    const size_t length = strlen(name);
    const wf_path_step step = {name, true, length, weft_name_hash(name, length), 0, name + length};
    const weft_entity parent = weft_get_parent(world, entity);
    if (!parent.id) {
        return !weft_namesakes_visit(world, step.hash, true, is_no_rival, &(wf_rivalry){&step, slot_of(world, entity)});
    }
    return take_path_step(world, parent, WEFT_NULL_ENTITY, &step).id != entity.id ||
           take_path_step(world, parent, entity, &step).id;
}

// Writes the part of the text that fits, so that it ends at `end`, and gives its length.
static size_t write_backwards(const char *text, bool escapes, char *path, size_t size, size_t end) {
    size_t length = 0;
    for (size_t i = strlen(text); i-- > 0;) {
        const bool escaped = escapes && (text[i] == '/' || text[i] == '\\');
        for (size_t k = 0; k <= escaped; k++) {
            if (end - ++length < size) {
                path[end - length] = k ? '\\' : text[i];
            }
        }
    }
    return length;
}

// The same for an entity's step.
static size_t write_segment(const weft_world *world, weft_entity entity, char *path, size_t size, size_t end) {
    char index[16] = "";
    const char *name = weft_get_name(world, entity);
    if (!name || has_rival(world, entity, name)) {
        (void)snprintf(index, sizeof index, "\\#%" PRIu32, id_index(entity));
    }
    const size_t length = write_backwards(index, false, path, size, end);
    return length + write_backwards(name ? name : "", true, path, size, end - length);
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
