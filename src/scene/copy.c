// Cloning and instantiating: one spawn for each node of the source, and then the references between the copies.
#include "scene/prefab.h"

typedef struct node {
    weft_entity source;
    weft_entity *made; // One for each copy.
} node;

typedef struct copy_job {
    wf_edit *edit;
    weft_world *world;
    const wf_copy *copy;
    node *table; // By a hash of the source.
    size_t mask;
    size_t index; // The copy whose references are being replaced.
} copy_job;

// The entry for the entity, or an empty one.
static node *find_node(const copy_job *job, weft_entity source) {
    size_t at = (size_t)(source.id * 0x9e3779b97f4a7c15U >> 32) & job->mask;
    while (job->table[at].source.id && job->table[at].source.id != source.id) {
        at = (at + 1) & job->mask;
    }
    return &job->table[at];
}

static bool list_nodes(copy_job *job, weft_entity root) {
    size_t count = 1, size = 2;
    EACH_NODE (job->world, root, source) {
        count += source.id != root.id;
    }
    // Each node's spawn checks only its own part, after those before it have taken their memory.
    const wf_spawn all = {.count = job->copy->count > SIZE_MAX / count ? SIZE_MAX : job->copy->count * count};
    if (edit_ok(job->edit)) {
        job->edit->status = weft_rows_check(job->world, &all, &job->edit->error, job->edit->call);
    }
    while (size < 2 * count) {
        size *= 2;
    }
    job->mask = size - 1;
    job->table = EDIT_NEW(job->edit, node, size);
    if (job->table) {
        memset(job->table, 0, size * sizeof *job->table);
        EACH_NODE (job->world, root, source) {
            find_node(job, source)->source = source;
        }
    }
    return job->table != NULL;
}

static bool is_outside(weft_entity entity, void *job) {
    return !entity.id || !find_node(job, entity)->source.id;
}

static bool refers_inside(copy_job *job, wf_slot slot, const wf_column *column) {
    if (!column->type->has_entities) {
        return false;
    }
    if (job->copy->joins.id) {
        return weft_offer_at(job->world, slot, column).inner;
    }
    return !weft_value_visit_entities(column->type, slot_value(&job->world->store, column, slot), is_outside, job);
}

// What the copies have for one column of the source, or NULL.
static wf_column *column_of_copies(copy_job *job, wf_slot slot, wf_column *column, bool root) {
    const wf_scene *scene = scene_of(job->world);
    const wf_copy *copy = job->copy;
    wf_column *meant = column_meant(column);
    if (!column_cell_with(column, slot) || column == scene->targeted ||
        (root && (column == scene->parents || parts_include(copy->parts, copy->part_count, UINT64_MAX, meant))) ||
        (root && column == scene->families && !family_at(job->world, slot)->first.id)) {
        return NULL;
    }
    if (!copy->instances) {
        return column;
    }
    if (column == scene->prefabs || column == scene->instances || column == scene->pins ||
        (column != meant && column_cell_with(meant, slot))) {
        return NULL;
    }
    const bool lent = (meant == scene->names || slot_shares(meant, slot)) && !refers_inside(job, slot, meant);
    return lent ? weft_shares_ensure(job->edit, meant) : meant;
}

static void spawn_copies(copy_job *job, weft_entity source, bool root) {
    const wf_store *store = &job->world->store;
    const wf_copy *copy = job->copy;
    const wf_slot slot = slot_of(job->world, source);
    const uint32_t columns = slot.page->column_count;
    wf_part *parts = EDIT_NEW(job->edit, wf_part, columns + copy->part_count + 1);
    size_t count = 0;
    for (uint32_t i = 0; parts && i < columns; i++) {
        wf_column *column = column_of_copies(job, slot, store->columns[slot.page->columns[i]], root);
        if (column) {
            const wf_source how = !copy->instances ? source_of_clone(column->type)
                                  : column->size   ? SOURCE_COPY
                                                   : SOURCE_DEFAULT;
            parts[count++] = (wf_part){.column = column, .data = slot_value(store, column, slot), .source = how};
        }
    }
    for (size_t i = 0; parts && root && i < copy->part_count; i++) {
        parts[count++] = copy->parts[i];
    }
    const wf_instance instance = {source, copy->joins};
    if (parts && copy->instances) {
        parts[count++] = (wf_part){.column = store->instances, .data = &instance, .source = SOURCE_COPY};
    }
    const weft_entity prefab = copy->instances ? source : instance_at(job->world, slot).prefab;
    find_node(job, source)->made =
        parts ? weft_edit_spawn(
                    job->edit, &(wf_spawn){.parts = parts, .part_count = count, .count = copy->count, .prefab = prefab})
              : NULL;
}

static const weft_entity *copies_of(const copy_job *job, weft_entity source) {
    return source.id ? find_node(job, source)->made : NULL;
}

static void join_copies(const copy_job *job, weft_entity source, bool root) {
    const weft_world *world = job->world;
    const wf_scene *scene = scene_of(world);
    const wf_copy *copy = job->copy;
    const wf_slot slot = slot_of(world, source);
    const wf_family none = {0}, *family = family_at(world, slot) ? family_at(world, slot) : &none;
    const weft_entity *made = copies_of(job, source), *first = copies_of(job, family->first);
    const weft_entity *parent = root ? NULL : copies_of(job, parent_at(world, slot));
    const weft_entity *previous = root ? NULL : copies_of(job, family->previous);
    const weft_entity *next = root ? NULL : copies_of(job, family->next);
    const weft_entity *roots =
        copy->joins.id ? NULL
                       : copies_of(job, copy->instances ? slot_entity(copy->source) : instance_at(world, slot).root);
    for (size_t i = 0; i < copy->count; i++) {
        const wf_slot to = slot_of(world, made[i]);
        if (parent) {
            ((weft_parent *)column_value(scene->parents, to))->entity = parent[i];
        }
        if (parent || first) {
            *family_at(world, to) =
                (wf_family){first ? first[i] : WEFT_NULL_ENTITY, previous ? previous[i] : WEFT_NULL_ENTITY,
                            next ? next[i] : WEFT_NULL_ENTITY, family->child_count};
        }
        if (roots) {
            ((wf_instance *)column_value(scene->instances, to))->root = roots[i];
        }
    }
}

static weft_entity point_into_copy(weft_entity entity, void *context) {
    const copy_job *job = context;
    const weft_entity *made = copies_of(job, entity);
    return made ? made[job->index] : entity;
}

static void remap_copies(copy_job *job, weft_entity source, bool root) {
    weft_world *world = job->world;
    const wf_copy *copy = job->copy;
    const wf_slot slot = slot_of(world, source);
    const weft_entity *made = copies_of(job, source);
    const wf_slot first = slot_of(world, made[0]);
    for (uint32_t i = 0; i < first.page->column_count; i++) {
        const wf_column *column = world->store.columns[first.page->columns[i]];
        if (!column->type->has_entities || column_is_structure(column) || !column_cell_with(column, first) ||
            (root && parts_include(copy->parts, copy->part_count, UINT64_MAX, column)) ||
            !refers_inside(job, slot, column)) {
            continue;
        }
        world->guards += GUARD_LOCK;
        for (job->index = 0; job->index < copy->count; job->index++) {
            void *value = column_value(column, slot_of(world, made[job->index]));
            weft_value_remap(column->type, value, point_into_copy, job);
            if (copy->joins.id) {
                weft_offer_fit(world, column, value, (wf_instance){source, copy->joins}, WEFT_NULL_ENTITY);
            }
        }
        world->guards -= GUARD_LOCK;
    }
}

weft_entity *weft_tree_copy(wf_edit *edit, const wf_copy *copy) {
    weft_world *world = edit->world;
    const weft_entity root = slot_entity(copy->source);
    copy_job job = {.edit = edit, .world = world, .copy = copy};
    if (!copy->count || !list_nodes(&job, root)) {
        return NULL;
    }
    EACH_NODE (world, root, source) {
        spawn_copies(&job, source, source.id == root.id);
    }
    if (!edit_ok(edit)) {
        return NULL;
    }
    EACH_NODE (world, root, source) {
        join_copies(&job, source, source.id == root.id);
    }
    EACH_NODE (world, root, source) {
        remap_copies(&job, source, source.id == root.id);
    }
    weft_entity *made = find_node(&job, root)->made;
    // The copies are roots, so they must not keep what the source's ancestors have disabled.
    if (weft_tree_is_off(world, parent_at(world, copy->source)) &&
        !column_cell_with(scene_of(world)->off, copy->source)) {
        for (size_t i = 0; i < copy->count; i++) {
            weft_tree_disable(edit, made[i], false);
        }
    }
    return edit_ok(edit) ? made : NULL;
}

weft_entity *weft_tree_clone(wf_edit *edit, wf_slot slot) {
    const weft_world *world = edit->world;
    if (!scene_of(world)->complete) {
        return weft_edit_clone(edit, slot);
    }
    const weft_entity parent = parent_at(world, slot);
    // With these from the start, the copy is placed among its like.
    const wf_part attached[] = {{.column = scene_of(world)->parents}, {.column = scene_of(world)->families}};
    weft_entity *made = weft_tree_copy(
        edit, &(wf_copy){.source = slot, .count = 1, .parts = attached, .part_count = parent.id ? 2 : 0});
    if (made && parent.id) {
        weft_tree_attach(edit, slot_of(world, *made), parent, family_at(world, slot)->next);
    }
    return edit_ok(edit) ? made : NULL;
}
