#include "persist/difference.h"

#include "scene/scene.h"

uint32_t weft_image_locate(const wf_image *image, weft_entity entity) {
    const uint32_t index = id_index(entity);
    const wf_page_image *page = index / PAGE_ROWS < image->page_count ? &image->pages[index / PAGE_ROWS] : NULL;
    if (!page || (!page->records && !page->generation)) {
        return 0;
    }
    const weft_entity record = page->records ? page->records[index % PAGE_ROWS] : make_id(index, page->generation);
    return id_generation(record) == id_generation(entity) && !record_is_dead(record) ? id_index(record) : 0;
}

static const wf_cell_image *find_cell(const wf_image *image, uint32_t index, uint32_t page) {
    const wf_column_image *column = index < image->column_count ? &image->columns[index] : NULL;
    uint32_t low = 0, high = column ? column->cell_count : 0;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (column->cells[middle].page == page) {
            return &column->cells[middle];
        }
        *(column->cells[middle].page < page ? &low : &high) = middle + (column->cells[middle].page < page);
    }
    return NULL;
}

const void *weft_image_find(const wf_image *image, uint32_t column, uint32_t slot) {
    const wf_cell_image *cell = slot ? find_cell(image, column, slot / PAGE_ROWS) : NULL;
    return cell && bits_has(cell->mask, slot % PAGE_ROWS)
               ? image_value(image->columns[column].type, cell, slot % PAGE_ROWS)
               : NULL;
}

static uint64_t hash_of(const wf_type *type, weft_entity entity, const void *value) {
    return weft_value_mix(type, value, weft_key_mix_(type->name_hash, entity.id));
}

#define EACH_LIVING_ROW(image, cell, row)                                                                              \
    EACH_ROW ((cell)->mask, row)                                                                                       \
        if (bits_has((image)->pages[(cell)->page].alive, row))

uint64_t weft_image_hash(const wf_image *image) {
    uint64_t sum = 0;
    for (uint32_t page = 1; page < image->page_count; page++) {
        EACH_ROW (image->pages[page].alive, row) {
            sum += weft_key_mix_(0, image_entity(image, page * PAGE_ROWS + row).id);
        }
    }
    for (uint32_t i = 0; i < image->column_count; i++) {
        const wf_column_image *column = &image->columns[i];
        for (uint32_t k = 0; k < column->cell_count && !column->type->desc.transient; k++) {
            const wf_cell_image *cell = &column->cells[k];
            EACH_LIVING_ROW (image, cell, row) {
                sum += hash_of(column->type, image_entity(image, cell->page * PAGE_ROWS + row),
                               image_value(column->type, cell, row));
            }
        }
    }
    return sum;
}

static void *allocate_zeroed(wf_difference *difference, size_t count, size_t size) {
    void *block =
        difference->failed || count > SIZE_MAX / size ? NULL : weft_arena_allocate(&difference->arena, count * size, 8);
    difference->failed = !block;
    return block ? memset(block, 0, count * size) : NULL;
}

// NULL if memory ran out.
static wf_row_difference *row_at(wf_difference *difference, uint32_t slot) {
    wf_row_difference **page = &difference->pages[slot / PAGE_ROWS];
    *page = *page ? *page : allocate_zeroed(difference, PAGE_ROWS, sizeof **page);
    return *page ? *page + slot % PAGE_ROWS : NULL;
}

static bool pages_alike(const wf_page_image *a, const wf_page_image *b) {
    const weft_entity *ids = a->entities ? a->entities : a->records, *other = b->entities ? b->entities : b->records;
    if (memcmp(a->alive, b->alive, sizeof a->alive) != 0 || !ids || !other) {
        return a->generation && a->generation == b->generation;
    }
    EACH_ROW (a->alive, row) {
        if (ids[row].id != other[row].id) {
            return false;
        }
    }
    return true;
}

static uint32_t last_generation(const wf_image *image, uint32_t index) {
    const wf_page_image *page = index / PAGE_ROWS < image->page_count ? &image->pages[index / PAGE_ROWS] : NULL;
    return !page              ? 0
           : page->records    ? id_generation(page->records[index % PAGE_ROWS])
           : page->generation ? page->generation
                              : page->floor;
}

static void compare_lives(wf_difference *difference) {
    const wf_image *from = difference->from, *to = difference->to;
    wf_entities *deaths = &difference->deaths;
    difference->alike[0] = true;
    for (uint32_t page = 1; page < MAX(from->page_count, to->page_count) && !difference->failed; page++) {
        difference->alike[page] =
            page < MIN(from->page_count, to->page_count) && pages_alike(&from->pages[page], &to->pages[page]);
        for (uint32_t slot = page * PAGE_ROWS; !difference->alike[page] && slot < (page + 1) * PAGE_ROWS; slot++) {
            const bool was = page < from->page_count && bits_has(from->pages[page].alive, slot % PAGE_ROWS);
            const bool is = page < to->page_count && bits_has(to->pages[page].alive, slot % PAGE_ROWS);
            if (was && !weft_image_locate(to, image_entity(from, slot))) {
                difference->failed |=
                    !ARRAY_RESERVE(difference->arena.pool->heap, deaths->items, deaths->capacity, deaths->count + 1);
                difference->hash -= weft_key_mix_(0, image_entity(from, slot).id);
                if (!difference->failed) {
                    deaths->items[deaths->count++] = image_entity(from, slot);
                }
            }
            wf_row_difference *row =
                is && !weft_image_locate(from, image_entity(to, slot)) ? row_at(difference, slot) : NULL;
            if (row) {
                const weft_entity entity = image_entity(to, slot);
                row->born = true;
                difference->revivals |= last_generation(from, id_index(entity)) >= id_generation(entity);
                difference->hash += weft_key_mix_(0, entity.id);
            }
        }
    }
}

static void note_family(wf_difference *difference, uint32_t slot, const wf_family *before, const wf_family *after) {
    const weft_parent *parent = before && after && before->next.id != after->next.id
                                    ? weft_image_find(difference->to, difference->parents, slot)
                                    : NULL;
    wf_row_difference *row = parent ? row_at(difference, weft_image_locate(difference->to, parent->entity)) : NULL;
    if (row) {
        row->reordered = true;
    }
}

static void note(wf_difference *difference, uint32_t slot, wf_unlike unlike) {
    if (unlike.column == difference->families) {
        note_family(difference, slot, unlike.before, unlike.after);
        return;
    }
    wf_row_difference *row = row_at(difference, slot);
    wf_unlike *copy = row && unlike.column != difference->parents ? allocate_zeroed(difference, 1, sizeof *copy) : NULL;
    if (copy) {
        *copy = unlike;
        copy->next = row->first;
        row->first = copy;
    } else if (row) {
        row->moved = true;
    }
}

// The cell of the other image in which an entity has the component, and its row there.
typedef struct counterpart {
    uint32_t slot;
    bool alive;
    const wf_cell_image *cell;
} counterpart;

static counterpart find_counterpart(const wf_difference *difference, const wf_image *image, const wf_image *other,
                                    uint32_t column, uint32_t slot, const wf_cell_image *beside) {
    const uint32_t there =
        difference->alike[slot / PAGE_ROWS] ? slot : weft_image_locate(other, image_entity(image, slot));
    const wf_cell_image *cell = slot && !there                          ? NULL
                                : there / PAGE_ROWS == slot / PAGE_ROWS ? beside
                                                                        : find_cell(other, column, there / PAGE_ROWS);
    return (counterpart){there, there || !slot, cell && bits_has(cell->mask, there % PAGE_ROWS) ? cell : NULL};
}

static bool cells_equal(const wf_type *type, const wf_cell_image *a, const wf_cell_image *b) {
    if (type->managed || a->form != b->form || memcmp(a->mask, b->mask, sizeof a->mask) != 0) {
        return false;
    }
    const uint32_t count = image_is_ranked(type, a)
                               ? mask_count(a->mask)
                               : mask_end(a->mask) - MIN(weft_mask_next_(a->mask, 0), mask_end(a->mask));
    return !type->desc.size || !count || memcmp(a->values, b->values, count * type->desc.size) == 0;
}

static bool is_not_revived(weft_entity entity, void *context) {
    const wf_difference *difference = context;
    return weft_image_locate(difference->from, entity) || !weft_image_locate(difference->to, entity);
}

static void find_gains(wf_difference *difference, uint16_t index, const wf_cell_image *cell) {
    const wf_image *from = difference->from, *to = difference->to;
    const wf_type *type = to->columns[index].type,
                  *old_type = index < from->column_count ? from->columns[index].type : type;
    const wf_cell_image *beside = find_cell(from, index, cell->page);
    // A replica may have made a reference to a dead entity null, so it is sent again if that comes back.
    const bool doubtful =
        difference->revivals && type->has_entities && index != difference->parents && index != difference->families;
    if (beside && !doubtful && difference->alike[cell->page] && type == old_type && cells_equal(type, beside, cell)) {
        return;
    }
    EACH_LIVING_ROW (to, cell, row) {
        const uint32_t slot = cell->page * PAGE_ROWS + row;
        const counterpart old = find_counterpart(difference, to, from, index, slot, beside);
        const void *after = image_value(type, cell, row),
                   *before = old.cell ? image_value(old_type, old.cell, old.slot % PAGE_ROWS) : NULL;
        if (!old.cell || type != old_type || (after && !weft_value_equal(type, before, after)) ||
            (doubtful && !weft_value_visit_entities(type, after, is_not_revived, difference))) {
            const weft_entity entity = image_entity(to, slot);
            difference->hash += hash_of(type, entity, after) - (old.cell ? hash_of(old_type, entity, before) : 0);
            note(difference, slot, (wf_unlike){NULL, type == old_type ? before : NULL, after, index, true});
        }
    }
}

static void find_losses(wf_difference *difference, uint16_t index, const wf_cell_image *cell) {
    const wf_image *from = difference->from, *to = difference->to;
    const wf_type *type = from->columns[index].type;
    const wf_cell_image *beside = find_cell(to, index, cell->page);
    if (beside && difference->alike[cell->page] && memcmp(beside->mask, cell->mask, sizeof cell->mask) == 0) {
        return;
    }
    EACH_LIVING_ROW (from, cell, row) {
        const uint32_t slot = cell->page * PAGE_ROWS + row;
        const counterpart now = find_counterpart(difference, from, to, index, slot, beside);
        difference->hash -= now.cell ? 0 : hash_of(type, image_entity(from, slot), image_value(type, cell, row));
        if (!now.cell && now.alive) {
            note(difference, now.slot, (wf_unlike){.column = index});
        }
    }
}

static weft_entity relative(const wf_difference *difference, const wf_image *image, uint32_t slot, bool child) {
    const wf_family *family = weft_image_find(image, difference->families, slot);
    return !family ? WEFT_NULL_ENTITY : child ? family->first : family->next;
}

#define EACH_CHILD_SLOT(difference, image, parent, child)                                                              \
    for (uint32_t child = weft_image_locate(image, relative(difference, image, parent, true)); child;                  \
         (child) = weft_image_locate(image, relative(difference, image, child, false)))

typedef struct sibling {
    uint32_t slot, old_rank;
    uint32_t previous; // In the longest ascending run that ends here: an index plus one, or 0.
    bool stays;
} sibling;

// Of the children that a parent has kept, as few as can be count as moved: all but a longest run that is still in
// order.
static void find_moved_children(wf_difference *difference, uint32_t parent, uint32_t *old_ranks) {
    const wf_image *from = difference->from, *to = difference->to;
    uint32_t rank = 0, count = 0, length = 0;
    EACH_CHILD_SLOT (difference, from, weft_image_locate(from, image_entity(to, parent)), child) {
        old_ranks[child] = rank++;
    }
    sibling *kept = allocate_zeroed(difference, rank, sizeof *kept);
    uint32_t *ends = allocate_zeroed(difference, rank, sizeof *ends);
    if (!kept || !ends) {
        return;
    }
    EACH_CHILD_SLOT (difference, to, parent, child) {
        if (difference->pages[child / PAGE_ROWS] && difference->pages[child / PAGE_ROWS][child % PAGE_ROWS].moved) {
            continue;
        }
        const uint32_t old_rank = old_ranks[weft_image_locate(from, image_entity(to, child))];
        uint32_t low = 0, high = length;
        while (low < high) {
            const uint32_t middle = low + (high - low) / 2;
            *(kept[ends[middle]].old_rank < old_rank ? &low : &high) =
                middle + (kept[ends[middle]].old_rank < old_rank);
        }
        kept[count] = (sibling){child, old_rank, low ? ends[low - 1] + 1 : 0, false};
        ends[low] = count++;
        length = MAX(length, low + 1);
    }
    for (uint32_t at = length ? ends[length - 1] + 1 : 0; at; at = kept[at - 1].previous) {
        kept[at - 1].stays = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        wf_row_difference *row = kept[i].stays ? NULL : row_at(difference, kept[i].slot);
        if (row) {
            row->moved = true;
        }
    }
}

static void find_reordered(wf_difference *difference) {
    uint32_t *old_ranks = NULL;
    for (uint32_t page = 1; page < difference->to->page_count; page++) {
        for (uint32_t row = 0; difference->pages[page] && row < PAGE_ROWS && !difference->failed; row++) {
            if (difference->pages[page][row].reordered) {
                old_ranks = old_ranks ? old_ranks
                                      : allocate_zeroed(difference, (size_t)difference->from->page_count * PAGE_ROWS,
                                                        sizeof *old_ranks);
            }
            if (difference->pages[page][row].reordered && old_ranks) {
                find_moved_children(difference, page * PAGE_ROWS + row, old_ranks);
            }
        }
    }
}

bool weft_difference_find(wf_difference *difference, weft_world *world, const wf_image *from, const wf_image *to) {
    const wf_scene *scene = scene_to_read(world);
    *difference = (wf_difference){.from = from,
                                  .to = to,
                                  .arena.pool = &world->chunks,
                                  .parents = scene ? scene->parents->index : UINT32_MAX,
                                  .families = scene ? scene->families->index : UINT32_MAX};
    difference->pages = allocate_zeroed(difference, to->page_count, sizeof(wf_row_difference *));
    difference->alike = allocate_zeroed(difference, MAX(from->page_count, to->page_count), sizeof(bool));
    if (!difference->pages || !difference->alike) {
        return false;
    }
    compare_lives(difference);
    // Backwards, so that each entity's list ends up in order.
    for (uint32_t i = MAX(from->column_count, to->column_count); i-- > 0 && !difference->failed;) {
        if (world->store.columns[i]->type->desc.transient) {
            continue;
        }
        for (uint32_t k = 0; i < to->column_count && k < to->columns[i].cell_count; k++) {
            find_gains(difference, (uint16_t)i, &to->columns[i].cells[k]);
        }
        for (uint32_t k = 0; i < from->column_count && k < from->columns[i].cell_count; k++) {
            find_losses(difference, (uint16_t)i, &from->columns[i].cells[k]);
        }
    }
    find_reordered(difference);
    return !difference->failed;
}

void weft_difference_free(wf_difference *difference) {
    ARRAY_FREE(difference->arena.pool->heap, difference->deaths.items, difference->deaths.capacity);
    weft_arena_release(&difference->arena);
}
