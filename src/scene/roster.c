#include "scene/roster.h"

#include "scene/probe.h"
#include "store/index.h"

// A sort leaves room in each block, so that the moves after it seldom split one.
#define SORTED_BLOCK_ROWS (BLOCK_ROWS / 4 * 3)
// Moving one member costs about as much as sorting this many.
#define SORTS_PER_MOVE 32

void weft_roster_init(wf_roster *roster, uint32_t masks_in_sheet) {
    uint32_t bits = 0, lead = 0;
    while (lead < roster->part_count && roster->parts[lead].bits && bits + roster->parts[lead].bits <= 64) {
        bits += roster->parts[lead++].bits;
    }
    roster->lead_parts = lead;
    roster->lead_bits = bits;
    roster->record_bytes = (uint32_t)(sizeof(wf_roster_record) + (roster->part_count - lead) * sizeof(wf_key_word));
    roster->records_offset = (uint32_t)(sizeof(wf_sheet) + masks_in_sheet * sizeof(uint64_t[WEFT_MASK_WORDS]));
    weft_blocks_init(&roster->sheet_pool, roster->records_offset + (size_t)PAGE_ROWS * roster->record_bytes, 8);
    weft_blocks_init(&roster->block_pool, sizeof(wf_roster_block), _Alignof(wf_roster_block));
}

static void free_key_text(wf_heap *heap, wf_key_text *text) {
    if (text) {
        weft_heap_free(heap, text, sizeof *text + text->capacity, _Alignof(wf_key_text));
    }
}

wf_sheet *weft_roster_open_sheet(wf_roster *roster, uint32_t page) {
    wf_sheet *sheet = ARRAY_RESERVE(roster->heap, roster->sheets, roster->sheet_capacity, page + 1)
                          ? blocks_take(&roster->sheet_pool, roster->heap)
                          : NULL;
    if (sheet) {
        roster->sheets[page] = memset(sheet, 0, roster->sheet_pool.size);
    }
    return sheet;
}

void weft_roster_close_sheet(wf_roster *roster, uint32_t page) {
    for (uint32_t part = roster->lead_parts; part < roster->part_count; part++) {
        for (uint32_t row = 0; !roster->parts[part].bits && row < PAGE_ROWS; row++) {
            free_key_text(roster->heap,
                          roster_record(roster, page * PAGE_ROWS + row)->rest[part - roster->lead_parts].text);
        }
    }
    blocks_give(&roster->sheet_pool, roster->sheets[page]);
    roster->sheets[page] = NULL;
}

static void keep_blocks(wf_roster *roster, uint32_t count) {
    while (roster->block_count > count) {
        blocks_give(&roster->block_pool, roster->blocks[--roster->block_count]);
    }
}

void weft_roster_clear(wf_roster *roster) {
    for (uint32_t page = 0; page < roster->sheet_capacity; page++) {
        if (roster->sheets[page]) {
            weft_roster_close_sheet(roster, page);
        }
    }
    keep_blocks(roster, 0);
    roster->count = 0;
}

void weft_roster_free(wf_roster *roster) {
    wf_heap *heap = roster->heap;
    weft_roster_clear(roster);
    ARRAY_FREE(heap, roster->sheets, roster->sheet_capacity);
    ARRAY_FREE(heap, roster->blocks, roster->block_capacity);
    ARRAY_FREE(heap, roster->moves, roster->move_capacity);
    ARRAY_FREE(heap, roster->items, roster->item_capacity);
    ARRAY_FREE(heap, roster->spare_items, roster->spare_capacity);
    weft_blocks_release(&roster->sheet_pool, heap);
    weft_blocks_release(&roster->block_pool, heap);
}

// Changing the records

static uint32_t moves_worth_making(const wf_roster *roster) {
    return roster->count / SORTS_PER_MOVE + 4;
}

bool weft_roster_begin(wf_roster *roster) {
    roster->move_count = 0;
    roster->move_limit = moves_worth_making(roster);
    roster->unsorted = false;
    return ARRAY_RESERVE(roster->heap, roster->moves, roster->move_capacity, roster->move_limit);
}

static void note_move(wf_roster *roster, wf_roster_move move) {
    if (roster->move_count < roster->move_limit) {
        roster->moves[roster->move_count++] = move;
    } else {
        roster->unsorted = true;
    }
}

static bool keep_key_text(wf_heap *heap, wf_key_text **kept, wf_span text) {
    if (text.size > (*kept ? (*kept)->capacity : 0)) {
        const size_t capacity = align_up(text.size + text.size / 4, 16);
        wf_key_text *larger = weft_heap_allocate(heap, sizeof *larger + capacity, _Alignof(wf_key_text));
        if (!larger) {
            return false;
        }
        free_key_text(heap, *kept);
        larger->capacity = capacity;
        *kept = larger;
    }
    if (*kept) {
        (*kept)->size = text.size;
        memcpy((*kept)->bytes, text.text, text.size);
    }
    return true;
}

bool weft_roster_put(wf_roster *roster, uint32_t slot, weft_entity entity, const uint64_t *numbers,
                     const wf_span *texts) {
    wf_roster_record *record = roster_record(roster, slot);
    uint64_t lead = roster->lead_parts ? numbers[0] : 0;
    for (uint32_t part = 1; part < roster->lead_parts; part++) {
        lead = lead << roster->parts[part].bits | numbers[part];
    }
    bool same = record->lead == lead && record->entity.id == entity.id;
    record->lead = lead;
    record->entity = entity;
    wf_key_word *word = record->rest;
    for (uint32_t part = roster->lead_parts; part < roster->part_count; part++, word++) {
        if (roster->parts[part].bits) {
            same &= word->number == numbers[part];
            word->number = numbers[part];
        } else if (span_order(key_text_span(word->text), texts[part]) != 0) {
            same = false;
            if (!keep_key_text(roster->heap, &word->text, texts[part])) {
                return false;
            }
        }
    }
    uint64_t *members = roster->sheets[slot / PAGE_ROWS]->members;
    if (!bits_has(members, slot % PAGE_ROWS)) {
        bits_set(members, slot % PAGE_ROWS);
        roster->count++;
        note_move(roster, (wf_roster_move){NULL, slot, true});
    } else if (!same) {
        note_move(roster, (wf_roster_move){record->block, slot, true});
    }
    return true;
}

void weft_roster_put_leads(wf_roster *roster, uint32_t page, const uint64_t *rows, const weft_entity *entities,
                           const uint64_t *leads) {
    wf_roster_record *first = roster_record(roster, page * PAGE_ROWS);
    uint64_t *members = roster->sheets[page]->members;
    EACH_WORD (word) {
        const uint64_t newcomers = rows[word] & ~members[word];
        for (uint64_t left = rows[word]; left; left &= left - 1) {
            const uint32_t row = word * 64 + lowest_bit(left);
            wf_roster_record *record = (void *)((char *)first + row * sizeof *first);
            const bool member = !(newcomers & bit_of(row));
            if (!roster->unsorted && (!member || record->lead != leads[row] || record->entity.id != entities[row].id)) {
                note_move(roster, (wf_roster_move){member ? record->block : NULL, page * PAGE_ROWS + row, true});
            }
            record->lead = leads[row];
            record->entity = entities[row];
        }
        members[word] |= newcomers;
        roster->count += count_bits(newcomers);
    }
}

void weft_roster_drop(wf_roster *roster, uint32_t slot) {
    bits_clear(roster->sheets[slot / PAGE_ROWS]->members, slot % PAGE_ROWS);
    roster->count--;
    note_move(roster, (wf_roster_move){roster_record(roster, slot)->block, slot, false});
}

// Comparing

// By the parts after the lead and before `end`.
static int order_of_rest(const wf_roster *roster, uint32_t slot, uint32_t other_slot, uint32_t end) {
    const wf_key_word *a = roster_record(roster, slot)->rest, *b = roster_record(roster, other_slot)->rest;
    for (uint32_t part = roster->lead_parts; part < end; part++, a++, b++) {
        const wf_key_part kind = roster->parts[part];
        const int order = kind.bits ? (a->number > b->number) - (a->number < b->number)
                                    : span_order(key_text_span(a->text), key_text_span(b->text));
        if (order) {
            return kind.descending ? -order : order;
        }
    }
    return 0;
}

static bool comes_before(const wf_roster *roster, uint32_t slot, const wf_roster_record *record,
                         const wf_roster_block *block, uint32_t row) {
    if (LIKELY(record->lead != block->leads[row])) {
        return record->lead < block->leads[row];
    }
    const int order = order_of_rest(roster, slot, block->slots[row], roster->part_count);
    return order ? order < 0 : id_index(record->entity) < id_index(block->entities[row]);
}

uint32_t weft_roster_run(const wf_roster *roster, wf_roster_place place, uint32_t parts) {
    const wf_roster_block *block = roster->blocks[place.block];
    const uint64_t lead = block->leads[place.row];
    const uint32_t slot = block->slots[place.row];
    uint32_t ignored_bits = 0, length = 0;
    for (uint32_t part = parts; part < roster->lead_parts; part++) {
        ignored_bits += roster->parts[part].bits;
    }
    for (; place.block < roster->block_count; place.block++, place.row = 0) {
        block = roster->blocks[place.block];
        // The last row is tried first, which passes over the blocks of a large group.
        uint32_t low = place.row, high = block->count;
        for (uint32_t row = high - 1; low < high; row = (low + high) / 2) {
            if ((block->leads[row] ^ lead) >> ignored_bits || order_of_rest(roster, slot, block->slots[row], parts)) {
                high = row;
            } else {
                low = row + 1;
            }
        }
        length += low - place.row;
        if (low < block->count) {
            break;
        }
    }
    return length;
}

// Changing the blocks

static void copy_block_rows(wf_roster_block *to, uint32_t to_row, const wf_roster_block *from, uint32_t from_row) {
    const size_t count = from->count - from_row;
    memmove(to->slots + to_row, from->slots + from_row, count * sizeof *to->slots);
    memmove(to->leads + to_row, from->leads + from_row, count * sizeof *to->leads);
    memmove(to->entities + to_row, from->entities + from_row, count * sizeof *to->entities);
}

static void fill_block_row(wf_roster_block *block, uint32_t row, uint32_t slot, wf_roster_record *record) {
    block->slots[row] = slot;
    block->leads[row] = record->lead;
    block->entities[row] = record->entity;
    record->block = block;
}

static wf_roster_block *insert_block(wf_roster *roster, uint32_t index) {
    wf_roster_block *block =
        ARRAY_RESERVE(roster->heap, roster->blocks, roster->block_capacity, roster->block_count + 1)
            ? blocks_take(&roster->block_pool, roster->heap)
            : NULL;
    if (block) {
        wf_roster_block **place = roster->blocks + index;
        memmove(place + 1, place, (roster->block_count++ - index) * sizeof(wf_roster_block *));
        *place = block;
        block->count = 0;
    }
    return block;
}

static void leave_block(wf_roster *roster, wf_roster_block *block, uint32_t slot) {
    uint32_t row = 0;
    while (block->slots[row] != slot) {
        row++;
    }
    copy_block_rows(block, row, block, row + 1);
    if (--block->count == 0) {
        uint32_t index = 0;
        while (roster->blocks[index] != block) {
            index++;
        }
        wf_roster_block **place = roster->blocks + index;
        memmove(place, place + 1, (--roster->block_count - index) * sizeof(wf_roster_block *));
        blocks_give(&roster->block_pool, block);
    }
}

static bool enter_block(wf_roster *roster, uint32_t slot) {
    if (!roster->block_count && !insert_block(roster, 0)) {
        return false;
    }
    wf_roster_record *record = roster_record(roster, slot);
    uint32_t index = 0, row = 0;
    for (uint32_t high = roster->block_count; high - index > 1;) {
        const uint32_t middle = (index + high) / 2;
        *(comes_before(roster, slot, record, roster->blocks[middle], 0) ? &high : &index) = middle;
    }
    wf_roster_block *block = roster->blocks[index];
    for (uint32_t high = block->count; row < high;) {
        const uint32_t middle = (row + high) / 2;
        if (comes_before(roster, slot, record, block, middle)) {
            high = middle;
        } else {
            row = middle + 1;
        }
    }
    if (block->count == BLOCK_ROWS) {
        wf_roster_block *upper = insert_block(roster, index + 1);
        if (!upper) {
            return false;
        }
        copy_block_rows(upper, 0, block, BLOCK_ROWS / 2);
        upper->count = block->count = BLOCK_ROWS / 2;
        for (uint32_t i = 0; i < upper->count; i++) {
            roster_record(roster, upper->slots[i])->block = upper;
        }
        if (row > BLOCK_ROWS / 2) {
            block = upper;
            row -= BLOCK_ROWS / 2;
        }
    }
    copy_block_rows(block, row + 1, block, row);
    block->count++;
    fill_block_row(block, row, slot, record);
    return true;
}

static bool refill_blocks(wf_roster *roster) {
    enum { RECORDS_AHEAD = 16 };
    const uint32_t count = roster->count;
    const uint32_t *slots = weft_roster_sort(roster);
    if (!slots) {
        return false;
    }
    keep_blocks(roster, (count + SORTED_BLOCK_ROWS - 1) / SORTED_BLOCK_ROWS);
    for (uint32_t first = 0, index = 0; first < count; first += SORTED_BLOCK_ROWS, index++) {
        wf_roster_block *block = index < roster->block_count ? roster->blocks[index] : insert_block(roster, index);
        if (!block) {
            return false;
        }
        block->count = MIN(SORTED_BLOCK_ROWS, count - first);
        for (uint32_t row = 0; row < block->count; row++) {
            const uint32_t slot = slots[first + row];
            PREFETCH(roster_record(roster, slots[MIN(first + row + RECORDS_AHEAD, count - 1)]));
            fill_block_row(block, row, slot, roster_record(roster, slot));
        }
    }
    // So that the first round after a sort is warm too.
    return ARRAY_RESERVE(roster->heap, roster->moves, roster->move_capacity, moves_worth_making(roster));
}

bool weft_roster_settle(wf_roster *roster) {
    // Blocks are never merged one by one, so a sort also follows when they have become a quarter full.
    if (roster->unsorted || roster->block_count > roster->count / (BLOCK_ROWS / 4) + 2) {
        return refill_blocks(roster);
    }
    // All leave before any arrives, because until then the blocks are not in the order of the records.
    for (uint32_t i = 0; i < roster->move_count; i++) {
        if (roster->moves[i].from) {
            leave_block(roster, roster->moves[i].from, roster->moves[i].slot);
        }
    }
    for (uint32_t i = 0; i < roster->move_count; i++) {
        if (roster->moves[i].arrives && !enter_block(roster, roster->moves[i].slot)) {
            return false;
        }
    }
    return true;
}
