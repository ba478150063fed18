// Bringing a sorted view up to date.
#include "scene/sorted.h"

#include "world/match.h"

// Of a sheet: the rows that had the view's shape, and then those that had each side.
enum { SHEET_SHAPED, SHEET_FIRST_SIDE };

// One row, as a key function sees it.
typedef struct key_row {
    weft_batch batch;
    weft_column columns[WEFT_MAX_TERMS];
} key_row;

typedef struct sorted_round {
    const wf_store *store;
    wf_sorted *view;
    bool everything; // Every key is read again.
    bool has_function;
    key_row row;
    wf_probe_room rooms[WEFT_MAX_SORT_KEYS];
} sorted_round;

void weft_sorted_lay_out(wf_sorted *view) {
    wf_roster *roster = &view->roster;
    weft_roster_free(roster);
    roster->part_count = 0;
    view->plain = true;
    for (uint32_t i = 0; i < view->key_count; i++) {
        wf_sort_key *key = &view->keys[i];
        const bool text = !key->function && key->probe.kind == PROBE_TEXT;
        key->may_miss = key->optional || key->probe.may_miss;
        view->plain &= !key->function && !key->may_miss && !key->probe.hop_count;
        if (key->may_miss) {
            roster->parts[roster->part_count++] = (wf_key_part){.bits = 1};
        }
        roster->parts[roster->part_count++] =
            (wf_key_part){key->function ? 64 : key->probe.bits, text && key->descending};
        view->group_parts = i < view->group_keys ? roster->part_count : view->group_parts;
    }
    weft_roster_init(roster, SHEET_FIRST_SIDE + view->side_count);
    view->plain &= roster->lead_parts == roster->part_count;
    view->invalid = true;
}

static void point_key_row(key_row *row, const wf_store *store, const wf_query *shape, wf_slot slot) {
    memset(row->batch.mask, 0, sizeof row->batch.mask);
    bits_set(row->batch.mask, slot.row);
    row->batch.entities = slot.page->entities;
    for (uint32_t i = 0; i < shape->term_count; i++) {
        const wf_term *term = &shape->terms[i];
        const void *value = term->access == WEFT_ACCESS_NONE ? NULL : slot_value(store, term->column, slot);
        row->columns[i].values = (void *)value;
        row->columns[i].form = value ? WEFT_FORM_SHARED : WEFT_FORM_NONE;
        row->columns[i].mask = value || slot_has(term->column, slot) ? row->batch.mask : weft_empty_mask();
    }
}

static bool put_keys(sorted_round *round, wf_slot slot) {
    wf_sorted *view = round->view;
    uint64_t numbers[MAX_KEY_PARTS];
    wf_span texts[MAX_KEY_PARTS];
    if (round->has_function) {
        point_key_row(&round->row, round->store, view->shape, slot);
    }
    uint32_t part = 0;
    for (const wf_sort_key *key = view->keys; key < view->keys + view->key_count; key++, part++) {
        if (key->function) {
            numbers[part] = key->function(&round->row.batch, slot.row, key->context) ^ (0 - (uint64_t)key->descending);
            continue;
        }
        const void *value = slot_value(round->store, key->column, slot);
        const void *place = value ? probe_place(&key->probe, value, &round->rooms[key - view->keys]) : NULL;
        if (key->may_miss) {
            numbers[part++] = !place;
        }
        if (key->probe.kind == PROBE_TEXT) {
            texts[part] = place ? weft_shape_text(key->probe.shape, place) : span_of("");
        } else {
            numbers[part] =
                place ? probe_key(&key->probe, place) ^ (key->descending ? probe_last_key(&key->probe) : 0) : 0;
        }
    }
    return weft_roster_put(&view->roster, slot.page->number * PAGE_ROWS + slot.row, slot_entity(slot), numbers, texts);
}

// For keys that are all numbers at fixed offsets and fit in the lead.
static void put_plain_keys(const sorted_round *round, wf_page *page, const uint64_t *rows) {
    wf_sorted *view = round->view;
    uint64_t leads[PAGE_ROWS];
    for (const wf_sort_key *key = view->keys; key < view->keys + view->key_count; key++) {
        const wf_probe *probe = &key->probe;
        const wf_cell *cell = column_cell(key->column, page->number);
        const char *array = cell && cell->form == WEFT_FORM_ARRAY ? cell->values : NULL;
        const uint64_t flip = key->descending ? probe_last_key(probe) : 0;
        const size_t size = key->column->size;
        EACH_WORD (word) {
            const uint64_t in_array = array ? cell->mask[word] : 0;
            for (uint64_t left = rows[word]; left; left &= left - 1) {
                const uint32_t row = word * 64 + lowest_bit(left);
                const char *value = LIKELY(array && in_array & bit_of(row))
                                        ? array + row * size
                                        : slot_value(round->store, key->column, (wf_slot){page, row});
                leads[row] = (key == view->keys ? 0 : leads[row] << probe->bits) |
                             (probe_key(probe, value + probe->offset) ^ flip);
            }
        }
    }
    weft_roster_put_leads(&view->roster, page->number, rows, page->entities, leads);
}

// Adds the rows in which `now` differs from what the sheet remembers, and remembers it.
static void note_differences(uint64_t *dirty, uint64_t *remembered, const uint64_t *now) {
    EACH_WORD (word) {
        dirty[word] |= remembered[word] ^ now[word];
        remembered[word] = now[word];
    }
}

static void find_dirty_rows(const sorted_round *round, uint32_t number, const uint64_t *shaped, uint64_t *dirty) {
    const wf_sorted *view = round->view;
    wf_sheet *sheet = view->roster.sheets[number];
    for (uint32_t i = 0; i < view->side_count; i++) {
        uint64_t holders[WEFT_MASK_WORDS];
        weft_column_holders(round->store, view->sides[i], number, holders);
        note_differences(dirty, sheet->masks[SHEET_FIRST_SIDE + i], holders);
    }
    if (view->blind) {
        EACH_ROW (shaped, row) {
            // A row that is no member has no id to compare with.
            if (!bits_has(sheet->members, row) || roster_record(&view->roster, number * PAGE_ROWS + row)->entity.id !=
                                                      round->store->pages[number]->entities[row].id) {
                bits_set(dirty, row);
            }
        }
    }
    EACH_WORD (word) {
        dirty[word] = round->everything ? shaped[word] : dirty[word] & shaped[word];
    }
    note_differences(dirty, sheet->masks[SHEET_SHAPED], shaped);
}

static bool update_rows(sorted_round *round, uint32_t number, const uint64_t *shaped, const uint64_t *dirty) {
    wf_sorted *view = round->view;
    uint64_t matching[WEFT_MASK_WORDS];
    wf_page *page = mask_count_common(dirty, shaped) ? round->store->pages[number] : NULL;
    memcpy(matching, shaped, sizeof matching);
    if (page && view->linked) {
        weft_query_match(view->linked, page, matching);
    }
    EACH_WORD (word) {
        matching[word] &= dirty[word];
    }
    if (page && view->filter) {
        view->filter->apply(view->filter, page, matching);
    }
    const uint64_t *members = view->roster.sheets[number]->members;
    EACH_WORD (word) {
        for (uint64_t rows = dirty[word] & members[word] & ~matching[word]; rows; rows &= rows - 1) {
            weft_roster_drop(&view->roster, number * PAGE_ROWS + word * 64 + lowest_bit(rows));
        }
        for (uint64_t rows = page && !view->plain ? matching[word] : 0; rows; rows &= rows - 1) {
            if (!put_keys(round, (wf_slot){page, word * 64 + lowest_bit(rows)})) {
                return false;
            }
        }
    }
    if (page && view->plain) {
        put_plain_keys(round, page, matching);
    }
    return true;
}

static bool update_page(sorted_round *round, uint32_t number, bool may_match, bool marked) {
    wf_sorted *view = round->view;
    uint64_t shaped[WEFT_MASK_WORDS] = {0}, dirty[WEFT_MASK_WORDS] = {0};
    if (may_match) {
        weft_query_match(view->shape, round->store->pages[number], shaped);
    }
    if (marked) {
        memcpy(dirty, view->tracker->marks.rows[number], sizeof dirty);
        memset(view->tracker->marks.rows[number], 0, sizeof dirty);
        bits_clear(view->tracker->marks.summary, number);
    }
    const bool empty = mask_is_empty(shaped);
    if (!roster_sheet(&view->roster, number)) {
        if (empty || !weft_roster_open_sheet(&view->roster, number)) {
            return empty;
        }
        bits_set(view->held.words, number);
    }
    find_dirty_rows(round, number, shaped, dirty);
    if (!mask_is_empty(dirty) && !update_rows(round, number, shaped, dirty)) {
        return false;
    }
    if (empty) {
        weft_roster_close_sheet(&view->roster, number);
        bits_clear(view->held.words, number);
    }
    return true;
}

static bool update_group(sorted_round *round, uint32_t group) {
    wf_sorted *view = round->view;
    const bool exists = group * GROUP_PAGES < round->store->page_count;
    const wf_survey survey = exists ? query_survey(round->store, view->shape, group) : (wf_survey){0};
    const uint64_t marked = exists && view->tracker ? view->tracker->marks.summary[group] : 0;
    const uint64_t settled = round->everything ? 0 : survey.whole & view->whole.words[group];
    view->whole.words[group] = survey.whole;
    for (uint64_t pages = ((survey.pages | view->held.words[group]) & ~settled) | marked; pages; pages &= pages - 1) {
        const uint32_t number = group * GROUP_PAGES + lowest_bit(pages);
        if (!update_page(round, number, survey.pages & bit_of(number), marked & bit_of(number))) {
            return false;
        }
    }
    return true;
}

static bool update_roster(const wf_store *store, wf_sorted *view) {
    // Not zeroed, because most updates have no use for the row or the rooms.
    sorted_round round;
    round.store = store;
    round.view = view;
    round.everything = view->invalid || view->always;
    round.has_function = false;
    for (uint32_t i = 0; i < view->key_count; i++) {
        round.has_function |= view->keys[i].function != NULL;
    }
    if (round.has_function) {
        weft_batch_prepare(&round.row.batch, round.row.columns, store, view->shape);
    }
    const size_t groups = (store->page_count + GROUP_PAGES - 1) / GROUP_PAGES;
    if (!ARRAY_RESERVE(store->heap, view->whole.words, view->whole.capacity, groups) ||
        !ARRAY_RESERVE(store->heap, view->held.words, view->held.capacity, groups) ||
        !weft_roster_begin(&view->roster)) {
        return false;
    }
    for (uint32_t group = 0; group < MIN(view->held.capacity, view->whole.capacity); group++) {
        if (!update_group(&round, group)) {
            return false;
        }
    }
    return weft_roster_settle(&view->roster);
}

static void forget_members(wf_sorted *view) {
    weft_roster_clear(&view->roster);
    for (uint32_t group = 0; group < view->held.capacity; group++) {
        view->held.words[group] = 0;
    }
    view->invalid = true;
}

static weft_status follow_migrations(weft_world *world, wf_sorted *view, const char *call) {
    for (wf_sort_key *key = view->keys; key < view->keys + view->key_count; key++) {
        if (LIKELY(!key->column || key->probe.root == key->column->type)) {
            continue;
        }
        forget_members(view);
        wf_scanner scanner = {0};
        wf_probe probe;
        if (!weft_probe_resolve(&probe, &(wf_subject){.column = key->column, .path = key->path}, &scanner)) {
            return FAIL(world, scanner.error.status,
                        "%s: the key %s%.*s does not fit the migrated type (make a new view)", call,
                        key->column->type->desc.name, SPAN_SHOWN(key->path));
        }
        key->probe = probe;
        weft_sorted_lay_out(view);
    }
    // A migration may also change what a comparison or a key function finds.
    for (uint32_t i = 0; i < view->shape->term_count; i++) {
        const wf_type *type = view->shape->terms[i].column->type;
        view->invalid |= view->types[i] != type;
        view->types[i] = type;
    }
    return WEFT_OK;
}

weft_status weft_sorted_refresh(weft_world *world, wf_sorted *view, const char *call) {
    const weft_status status = follow_migrations(world, view, call);
    if (status != WEFT_OK) {
        return status;
    }
    if (view->epoch != world->epoch) {
        view->epoch = world->epoch;
        forget_members(view);
    }
    // If the world is locked already, other threads may be reading its guards.
    const bool lock = !world_locked(world);
    if (lock) {
        world->guards += GUARD_LOCK;
    }
    const bool updated = update_roster(&world->store, view);
    if (lock) {
        world->guards -= GUARD_LOCK;
    }
    if (!updated) {
        forget_members(view);
        return FAIL_MEMORY(world, call);
    }
    view->invalid = false;
    return WEFT_OK;
}

weft_status weft_sorted_update(weft_world *world, weft_sorted sorted) {
    weft_status status;
    wf_sorted *view = weft_sorted_check_idle(world, sorted, &status, __func__);
    return view ? weft_sorted_refresh(world, view, __func__) : status;
}

weft_status weft_sorted_invalidate(weft_world *world, weft_sorted sorted) {
    weft_status status = check_changeable(world, __func__);
    wf_sorted *view = weft_sorted_check(world, sorted, &status, __func__);
    if (view) {
        view->invalid = true;
    }
    return status;
}

uint64_t weft_real_key(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return key_of_real_bits(bits, 64);
}
