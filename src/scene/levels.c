// The order of a parent-first pass.
//
// A root is on level 0. A child is on its parent's level if it lies in a later row of the same page, and otherwise on
// the next. So the pages of one level do not depend on each other, and a tree that was spawned in one piece is visited
// in one sweep. The order follows from the slots and the hierarchy alone. A change only marks its row, and the next
// pass works out what follows.
#include "scene/tree.h"

static bool is_moved(const wf_scene *scene, uint32_t slot) {
    return bits_has(scene->moved.rows[slot / PAGE_ROWS], slot % PAGE_ROWS);
}

// Gives whether the node's children have to be looked at. Slots go by their numbers, which spares reading their pages.
static bool settle_row(const weft_world *world, wf_scene *scene, uint32_t slot, weft_entity parent) {
    const uint32_t above = parent.id ? slot_number_of(world, parent) : slot;
    const uint32_t level =
        parent.id ? scene->level_of[above] + (above / PAGE_ROWS != slot / PAGE_ROWS || above > slot) : 0;
    const bool changed = scene->level_of[slot] != level, moved = is_moved(scene, slot);
    scene->level_of[slot] = level;
    bits_clear(scene->moved.rows[slot / PAGE_ROWS], slot % PAGE_ROWS);
    if (changed) {
        bits_set(scene->moved.summary, slot / PAGE_ROWS);
    }
    return changed || moved;
}

// Returns the number of nodes visited.
static size_t settle_tree(const weft_world *world, wf_scene *scene, weft_entity root, bool whole) {
    size_t visited = 0;
    for (weft_entity node = root; node.id; visited++) {
        const bool descends = settle_row(world, scene, slot_number_of(world, node), parent_of(world, node));
        node = weft_tree_next(world, node, root, descends || whole);
    }
    return visited;
}

// False if that takes more work than starting afresh would, which only an unlucky order of moves brings about.
static bool settle_moves(const weft_world *world, wf_scene *scene) {
    size_t work = 0;
    for (uint32_t number = 1; number < world->store.page_count; number++) {
        uint64_t *rows = scene->moved.rows[number];
        while (bits_has(scene->moved.summary, number) && !mask_is_empty(rows)) {
            const wf_slot slot = {world->store.pages[number], weft_mask_next_(rows, 0)};
            if (!slot_alive(slot)) {
                settle_row(world, scene, slot_number(slot), WEFT_NULL_ENTITY);
                continue;
            }
            weft_entity top = slot_entity(slot);
            for (weft_entity parent;
                 (parent = parent_of(world, top)).id && is_moved(scene, slot_number_of(world, parent));) {
                top = parent;
            }
            work += settle_tree(world, scene, top, false);
            if (work > 2 * world->store.entity_count) {
                return false;
            }
        }
    }
    return true;
}

static void settle_all(const weft_world *world, wf_scene *scene) {
    const uint32_t pages = world->store.page_count;
    memset(scene->level_of, 0, scene->level_capacity * sizeof *scene->level_of);
    memset(scene->moved.rows, 0, pages * sizeof *scene->moved.rows);
    memset(scene->levels.deep.rows, 0, pages * sizeof *scene->levels.deep.rows);
    scene->levels.tier_count = 0;
    EACH_CELL_PAGE (scene->families, number) {
        wf_page *page = world->store.pages[number];
        EACH_ROW (column_open_cell(scene->families, number)->mask, row) {
            const wf_slot slot = {page, row};
            if (slot_alive(slot) && !parent_at(world, slot).id) {
                settle_tree(world, scene, slot_entity(slot), true);
            }
        }
    }
}

// Writes a tier for each level above 0 in the page, and returns how many.
static uint32_t cut_page(wf_scene *scene, uint32_t number, wf_tier *tiers) {
    const uint32_t *levels = &scene->level_of[(size_t)number * PAGE_ROWS];
    uint64_t *deep = scene->levels.deep.rows[number];
    uint8_t guesses[64] = {0};
    uint32_t count = 0;
    memset(deep, 0, sizeof *scene->levels.deep.rows);
    for (uint32_t row = 0; row < PAGE_ROWS; row++) {
        if (!levels[row]) {
            continue;
        }
        uint8_t *guess = &guesses[levels[row] % 64];
        if (*guess >= count || tiers[*guess].level != levels[row]) {
            uint32_t at = 0;
            while (at < count && tiers[at].level != levels[row]) {
                at++;
            }
            if (at == count) {
                tiers[count++] = (wf_tier){.level = levels[row], .page = number};
            }
            *guess = (uint8_t)at;
        }
        bits_set(tiers[*guess].rows, row);
        bits_set(deep, row);
    }
    return count;
}

// The tiers of the marked pages, in the order of the levels' list. NULL if memory ran out.
static wf_tier *cut_pages(weft_world *world, wf_scene *scene, wf_arena *arena, uint32_t *count) {
    uint32_t highest = 0;
    *count = 0;
    for (uint32_t number = 1; number < world->store.page_count; number++) {
        if (bits_has(scene->moved.summary, number)) {
            if (!ARRAY_RESERVE(&world->heap, scene->cut, scene->cut_capacity, (size_t)*count + PAGE_ROWS)) {
                return NULL;
            }
            for (uint32_t made = cut_page(scene, number, scene->cut + *count); made; made--, ++*count) {
                highest = MAX(highest, scene->cut[*count].level);
            }
        }
    }
    uint32_t *starts = weft_arena_allocate(arena, (highest + (size_t)2) * sizeof *starts, sizeof *starts);
    wf_tier *sorted = starts ? weft_arena_allocate(arena, *count * sizeof *sorted, 8) : NULL;
    if (sorted) {
        memset(starts, 0, (highest + (size_t)2) * sizeof *starts);
        for (uint32_t i = 0; i < *count; i++) {
            starts[scene->cut[i].level + 1]++;
        }
        for (uint32_t level = 1; level <= highest; level++) {
            starts[level] += starts[level - 1];
        }
        for (uint32_t i = 0; i < *count; i++) {
            sorted[starts[scene->cut[i].level]++] = scene->cut[i];
        }
    }
    return sorted;
}

static bool replace_tiers(weft_world *world, wf_scene *scene, const wf_tier *fresh, uint32_t count) {
    wf_levels *levels = &scene->levels;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < levels->tier_count; i++) {
        if (!bits_has(scene->moved.summary, levels->tiers[i].page)) {
            levels->tiers[kept++] = levels->tiers[i];
        }
    }
    levels->tier_count = kept;
    if (!ARRAY_RESERVE(&world->heap, levels->tiers, levels->tier_capacity, (size_t)kept + count)) {
        return false;
    }
    levels->tier_count += count;
    while (count) {
        ASSUME(levels->tiers);
        const wf_tier *old = kept ? &levels->tiers[kept - 1] : NULL, *next = &fresh[count - 1];
        const bool later = old && (old->level != next->level ? old->level > next->level : old->page > next->page);
        levels->tiers[kept + count - 1] = later ? *old : *next;
        *(later ? &kept : &count) -= 1;
    }
    memset(scene->moved.summary, 0, scene->moved.summary_capacity * sizeof *scene->moved.summary);
    return true;
}

static bool any_moved(const wf_scene *scene) {
    uint64_t any = 0;
    for (uint32_t i = 0; i < scene->moved.summary_capacity; i++) {
        any |= scene->moved.summary[i];
    }
    return any;
}

const wf_levels *weft_levels_update(weft_world *world) {
    wf_scene *scene = scene_of(world);
    wf_store *store = &world->store;
    if (!scene->complete || (!scene->levels_valid && !scene->parents->cell_count)) {
        return &scene->levels;
    }
    if ((!scene->moved.rows && !weft_marks_add(store, &scene->moved)) ||
        (!scene->levels.deep.rows && !weft_marks_add(store, &scene->levels.deep)) ||
        !ARRAY_RESERVE(&world->heap, scene->level_of, scene->level_capacity, (size_t)store->page_count * PAGE_ROWS)) {
        return NULL;
    }
    if (!scene->levels_valid || scene->levels_epoch != world->epoch ||
        (any_moved(scene) && !settle_moves(world, scene))) {
        settle_all(world, scene);
    }
    scene->levels_valid = true;
    scene->levels_epoch = world->epoch;
    if (!any_moved(scene)) {
        return &scene->levels;
    }
    wf_arena arena = {.pool = &world->chunks};
    uint32_t count;
    const wf_tier *fresh = cut_pages(world, scene, &arena, &count);
    const bool done = fresh && replace_tiers(world, scene, fresh, count);
    weft_arena_release(&arena);
    return done ? &scene->levels : NULL;
}

void weft_levels_free(weft_world *world) {
    wf_scene *scene = scene_of(world);
    if (scene->moved.rows) {
        weft_marks_remove(&world->store, &scene->moved);
    }
    if (scene->levels.deep.rows) {
        weft_marks_remove(&world->store, &scene->levels.deep);
    }
    ARRAY_FREE(&world->heap, scene->levels.tiers, scene->levels.tier_capacity);
    ARRAY_FREE(&world->heap, scene->level_of, scene->level_capacity);
    ARRAY_FREE(&world->heap, scene->cut, scene->cut_capacity);
    scene->levels.tier_count = 0;
    scene->levels_valid = false;
}
