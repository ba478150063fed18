// Loops over a sorted view.
//
// A loop takes a few members at a time and looks up their values together, so that the cache misses overlap. Once the
// world's structure has changed under it, it trusts none of that, and matches each member again at its turn.
#include "scene/sorted.h"

#include "world/loop.h"

enum { SORTED_VIEW, SORTED_HOLD };
// The place and the number in the order of the first member in hand, and the number at which the group or view ends.
enum { SORTED_BLOCK, SORTED_ROW, SORTED_FIRST, SORTED_IN_HAND, SORTED_END, SORTED_GROUPED };

static const uint64_t never_disturbed = 1, always_disturbed = 0;

static void start_sorted(weft_sorted_iter *iter, const weft_world *world, weft_status status) {
    memset(iter, 0, offsetof(weft_sorted_iter, components_));
    iter->status = status;
    iter->ended_ = status != WEFT_OK;
    iter->undisturbed_ = &always_disturbed;
    iter->world_ = world;
}

static void enter_sorted(weft_sorted_iter *iter, wf_sorted *view) {
    iter->pointers_[SORTED_VIEW] = view;
    iter->numbers_[SORTED_END] = view->roster.count;
}

static weft_sorted_iter begin_sorted(weft_world *world, weft_sorted sorted, bool scoped) {
    static const char call[] = "weft_sorted_begin";
    weft_status status = check_changeable(world, call);
    wf_sorted *view = weft_sorted_check(world, sorted, &status, call);
    const bool outermost = view && !view->shape->open_loops;
    status = outermost ? weft_sorted_refresh(world, view, call) : status;
    // A loop of the world's, over no pages: it holds the world, and hears of every change of structure.
    wf_loop *hold = view && status == WEFT_OK ? weft_loop_open(world, view->shape) : NULL;
    weft_sorted_iter iter;
    start_sorted(&iter, world, status == WEFT_OK && !hold ? FAIL_MEMORY(world, call) : status);
    if (hold) {
        hold->scoped = scoped;
        hold->page_end = 0;
        // A value can change what these two match, and of that the loop would not hear.
        hold->cursor.left.easy = outermost && !view->filter && !view->linked;
        iter.undisturbed_ = &hold->cursor.left.easy;
        iter.pointers_[SORTED_HOLD] = hold;
        enter_sorted(&iter, view);
    }
    return iter;
}

weft_sorted_iter weft_sorted_begin(weft_world *world, weft_sorted sorted) {
    return begin_sorted(world, sorted, false);
}

weft_sorted_iter weft_sorted_begin_scoped_(weft_world *world, weft_sorted sorted) {
    return begin_sorted(world, sorted, true);
}

static weft_status check_sorted_step(weft_world *world, const weft_step *step, const char *call) {
    if (!world) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (!world_locked(world)) {
        return FAIL_ARGUMENT(world, "%s: this is no declared system (use weft_sorted_begin)", call);
    }
    return step->worker ? FAIL(world, WEFT_ERROR_BUSY, "%s: a view is for the calling thread (pin the system)", call)
                        : WEFT_OK;
}

weft_sorted_iter weft_sorted_begin_in(const weft_step *step, weft_sorted sorted) {
    // Only the view, the heap and the last error are written, and the other workers share the last two under a lock.
    weft_world *world = step ? (weft_world *)step->world : NULL;
    weft_status status = check_sorted_step(world, step, __func__);
    wf_sorted *view = weft_sorted_check(world, sorted, &status, __func__);
    const bool outermost = view && !view->shape->open_loops;
    status = outermost ? weft_sorted_refresh(world, view, __func__) : status;
    weft_sorted_iter iter;
    start_sorted(&iter, world, status);
    if (view && status == WEFT_OK) {
        ASSUME(world);
        for (uint32_t i = 0; view->tracker && i < view->tracker->term_count; i++) {
            const wf_term *term = &view->tracker->terms[i];
            world_note_read(world, term->given_match == WEFT_MATCH_CHANGED && term->column->size ? term->column : NULL);
        }
        view->shape->open_loops++;
        iter.undisturbed_ = outermost ? &never_disturbed : &always_disturbed;
        enter_sorted(&iter, view);
    }
    return iter;
}

void weft_sorted_end(weft_sorted_iter *iter) {
    if (!iter || iter->ended_) {
        return;
    }
    const wf_sorted *view = iter->pointers_[SORTED_VIEW];
    if (iter->pointers_[SORTED_HOLD]) {
        weft_loop_close((weft_world *)iter->world_, iter->pointers_[SORTED_HOLD]);
    } else if (view) {
        view->shape->open_loops--;
    }
    start_sorted(iter, iter->world_, iter->status);
    iter->ended_ = true;
}

// Takes the members from number `first` on in hand, which is not before those in hand now.
static void take_members(weft_sorted_iter *iter, const wf_sorted *view, uint32_t first) {
    uint32_t *numbers = iter->numbers_;
    wf_roster_place place = {numbers[SORTED_BLOCK], numbers[SORTED_ROW]};
    roster_advance(&view->roster, &place, first - numbers[SORTED_FIRST]);
    const wf_roster_block *block = view->roster.blocks[place.block];
    numbers[SORTED_BLOCK] = place.block;
    numbers[SORTED_ROW] = place.row;
    numbers[SORTED_FIRST] = first;
    numbers[SORTED_IN_HAND] = MIN(block->count - place.row, WEFT_SORTED_ROWS_);
    iter->entities_ = block->entities + place.row;
    iter->column_count_ = 0;
    EACH_TERM (view->shape, term) {
        if (*iter->undisturbed_ && term->access != WEFT_ACCESS_NONE && iter->column_count_ < WEFT_SORTED_COLUMNS_) {
            iter->components_[iter->column_count_] = term->column->handle;
            weft_get_many(iter->world_, iter->entities_, numbers[SORTED_IN_HAND], term->column->handle,
                          iter->values_[iter->column_count_++]);
        }
    }
}

static bool still_matches(const wf_store *store, const wf_sorted *view, weft_entity entity) {
    const wf_slot slot = index_locate(store, entity);
    if (!slot.page || !weft_query_matches_slot(view->linked ? view->linked : view->shape, slot)) {
        return false;
    }
    uint64_t rows[WEFT_MASK_WORDS] = {0};
    bits_set(rows, slot.row);
    if (view->filter) {
        view->filter->apply(view->filter, slot.page, rows);
    }
    return !mask_is_empty(rows);
}

// Makes the first member from number `wanted` on that still matches both the current one and the next. False if the
// group or view has none.
static bool seek_member(weft_sorted_iter *iter, const wf_sorted *view, uint32_t wanted) {
    const uint32_t *numbers = iter->numbers_;
    for (; wanted < numbers[SORTED_END]; wanted++) {
        if (wanted >= numbers[SORTED_FIRST] + numbers[SORTED_IN_HAND]) {
            take_members(iter, view, wanted);
        }
        const uint32_t index = wanted - numbers[SORTED_FIRST];
        if (*iter->undisturbed_ || still_matches(&iter->world_->store, view, iter->entities_[index])) {
            iter->current_ = iter->next_ = index;
            iter->stop_ = MIN(numbers[SORTED_IN_HAND], numbers[SORTED_END] - numbers[SORTED_FIRST]);
            iter->entity = iter->entities_[index];
            return true;
        }
    }
    iter->next_ = iter->stop_ = numbers[SORTED_END] - numbers[SORTED_FIRST];
    return false;
}

bool weft_sorted_next(weft_sorted_iter *iter) {
    const wf_sorted *view = iter ? iter->pointers_[SORTED_VIEW] : NULL;
    if (view && seek_member(iter, view, iter->numbers_[SORTED_FIRST] + iter->next_)) {
        iter->next_++;
        return true;
    }
    if (view && !iter->numbers_[SORTED_GROUPED]) {
        weft_sorted_end(iter);
    }
    return false;
}

bool weft_sorted_next_group(weft_sorted_iter *iter) {
    const wf_sorted *view = iter ? iter->pointers_[SORTED_VIEW] : NULL;
    if (!view) {
        return false;
    }
    uint32_t *numbers = iter->numbers_;
    uint32_t first = numbers[SORTED_GROUPED] ? numbers[SORTED_END] : numbers[SORTED_FIRST] + iter->next_;
    numbers[SORTED_GROUPED] = true;
    for (; first < view->roster.count; first = numbers[SORTED_END]) {
        wf_roster_place place = {numbers[SORTED_BLOCK], numbers[SORTED_ROW]};
        roster_advance(&view->roster, &place, first - numbers[SORTED_FIRST]);
        iter->group_size = weft_roster_run(&view->roster, place, view->group_parts);
        numbers[SORTED_END] = first + (uint32_t)iter->group_size;
        if (seek_member(iter, view, first)) {
            return true;
        }
    }
    weft_sorted_end(iter);
    return false;
}

const void *weft_sorted_get(const weft_sorted_iter *iter, weft_component component) {
    return iter ? weft_sorted_get_(iter, component) : NULL;
}

size_t weft_sorted_count(const weft_world *world, weft_sorted sorted) {
    const wf_sorted *view = weft_sorted_find(world, sorted);
    return view ? view->roster.count : 0;
}

size_t weft_sorted_list(const weft_world *world, weft_sorted sorted, size_t first, weft_entity *entities,
                        size_t capacity) {
    const wf_sorted *view = entities ? weft_sorted_find(world, sorted) : NULL;
    size_t written = 0;
    for (uint32_t i = 0; view && i < view->roster.block_count && written < capacity; i++) {
        const wf_roster_block *block = view->roster.blocks[i];
        const size_t skipped = MIN(first, block->count), count = MIN(block->count - skipped, capacity - written);
        memcpy(entities + written, block->entities + skipped, count * sizeof *entities);
        first -= skipped;
        written += count;
    }
    return written;
}
