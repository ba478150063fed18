// Sorting a whole roster. The members are listed by index and then sorted, stably, by their leads. Each run that is
// still equal is sorted by its next part, or by the next seven bytes of a text, and so on without recursion.
#include "scene/roster.h"

#include "store/index.h"

#define INSERTION_SORT_ITEMS 32
#define WIDE_DIGIT_BITS 11U
#define NARROW_DIGIT_BITS 7U
#define TEXT_WORD_BYTES 7U

static void sort_by_insertion(wf_sort_item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const wf_sort_item item = items[i];
        uint32_t place = i;
        for (; place && items[place - 1].word > item.word; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void sort_by_digit(const wf_sort_item *from, wf_sort_item *to, uint32_t count, uint32_t shift, uint32_t mask) {
    uint32_t places[1U << WIDE_DIGIT_BITS];
    memset(places, 0, (mask + 1) * sizeof *places);
    for (uint32_t i = 0; i < count; i++) {
        places[from[i].word >> shift & mask]++;
    }
    for (uint32_t digit = 0, place = 0; digit <= mask; digit++) {
        const uint32_t size = places[digit];
        places[digit] = place;
        place += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[places[from[i].word >> shift & mask]++] = from[i];
    }
}

// Gives whichever of the two arrays holds the result. Bits in which all the words agree cost nothing.
static wf_sort_item *sort_by_words(wf_sort_item *items, wf_sort_item *spare, uint32_t count) {
    if (count <= INSERTION_SORT_ITEMS) {
        sort_by_insertion(items, count);
        return items;
    }
    uint64_t varying = 0;
    bool ascending = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= items[i].word ^ items[0].word;
        ascending &= items[i - 1].word <= items[i].word;
    }
    const uint32_t mask = (1U << (count >> WIDE_DIGIT_BITS ? WIDE_DIGIT_BITS : NARROW_DIGIT_BITS)) - 1;
    while (varying && !ascending) {
        const uint32_t shift = lowest_bit(varying);
        sort_by_digit(items, spare, count, shift, mask);
        varying &= ~((uint64_t)mask << shift);
        wf_sort_item *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static void sort_all_items(wf_roster *roster) {
    if (sort_by_words(roster->items, roster->spare_items, roster->count) != roster->items) {
        wf_sort_item *items = roster->spare_items;
        const uint32_t capacity = roster->spare_capacity;
        roster->spare_items = roster->items;
        roster->spare_capacity = roster->item_capacity;
        roster->items = items;
        roster->item_capacity = capacity;
    }
}

// Leaves the items in the order of their indexes, with their leads as words.
static void list_members(wf_roster *roster) {
    wf_sort_item *item = roster->items;
    uint32_t last_index = 0;
    bool ascending = true;
    for (uint32_t page = 0; page < roster->sheet_capacity; page++) {
        for (uint32_t word = 0; roster->sheets[page] && word < WEFT_MASK_WORDS; word++) {
            for (uint64_t rows = roster->sheets[page]->members[word]; rows; rows &= rows - 1) {
                const uint32_t slot = page * PAGE_ROWS + word * 64 + lowest_bit(rows);
                const wf_roster_record *record = roster_record(roster, slot);
                ascending &= last_index <= id_index(record->entity);
                last_index = id_index(record->entity);
                *item++ = (wf_sort_item){record->lead, slot, 0};
            }
        }
    }
    // Only compaction and retired indexes part an entity's index from its slot.
    if (!ascending) {
        for (item = roster->items; item < roster->items + roster->count; item++) {
            item->word = id_index(roster_record(roster, item->slot)->entity);
        }
        sort_all_items(roster);
        for (item = roster->items; item < roster->items + roster->count; item++) {
            item->word = roster_record(roster, item->slot)->lead;
        }
    }
}

// Seven bytes, and then how many there are, or eight if the text goes on.
static uint64_t text_word(wf_span text, size_t offset) {
    const size_t left = text.size - offset;
    uint64_t word = 0;
    for (size_t i = 0; i < TEXT_WORD_BYTES; i++) {
        word = word << 8 | (i < left ? (unsigned char)text.text[offset + i] : 0);
    }
    return word << 8 | MIN(left, TEXT_WORD_BYTES + 1);
}

// The items have been sorted by the part before `next`, at `offset` if that is text. The first of each run of equal
// words is given what to sort that run by: one more than the part, and in its word the offset.
static void mark_runs(const wf_roster *roster, wf_sort_item *items, uint32_t count, uint32_t next, size_t offset) {
    const bool text = next > roster->lead_parts && !roster->parts[next - 1].bits;
    const uint64_t flip = text && roster->parts[next - 1].descending ? UINT64_MAX : 0;
    for (uint32_t i = count; i-- > 0;) {
        if (i == 0 || items[i].word != items[i - 1].word) {
            const bool goes_on = text && (uint8_t)(items[i].word ^ flip) > TEXT_WORD_BYTES;
            items[i].next_part = goes_on ? next : next + 1;
            items[i].word = goes_on ? offset + TEXT_WORD_BYTES : 0;
        }
    }
}

static void sort_run(wf_roster *roster, wf_sort_item *items, uint32_t count) {
    const uint32_t part = items->next_part - 1;
    const size_t offset = (size_t)items->word;
    const wf_key_part kind = roster->parts[part];
    items->next_part = 0;
    for (wf_sort_item *item = items; item < items + count; item++) {
        const wf_key_word word = roster_record(roster, item->slot)->rest[part - roster->lead_parts];
        item->word = kind.bits ? word.number : text_word(key_text_span(word.text), offset);
        item->word ^= kind.descending ? UINT64_MAX : 0;
    }
    if (sort_by_words(items, roster->spare_items, count) != items) {
        memcpy(items, roster->spare_items, count * sizeof *items);
    }
    mark_runs(roster, items, count, part + 1, offset);
}

// The commonest case, in half the memory: a key of 32 bits or fewer shares a word with its slot, and all digits are
// counted at once. NULL if the slots are not in the order of the indexes.
static const uint32_t *sort_short_keys(const wf_roster *roster) {
    enum { DIGITS = 3, DIGIT_VALUES = 1 << WIDE_DIGIT_BITS };
    uint32_t places[DIGITS][DIGIT_VALUES] = {{0}};
    uint64_t *from = (void *)roster->items, *to = from + roster->count;
    uint32_t count = 0, last_index = 0;
    for (uint32_t page = 0; page < roster->sheet_capacity; page++) {
        for (uint32_t word = 0; roster->sheets[page] && word < WEFT_MASK_WORDS; word++) {
            for (uint64_t rows = roster->sheets[page]->members[word]; rows; rows &= rows - 1) {
                const uint32_t slot = page * PAGE_ROWS + word * 64 + lowest_bit(rows);
                const wf_roster_record *record = roster_record(roster, slot);
                const uint64_t key = record->lead;
                if (id_index(record->entity) < last_index) {
                    return NULL;
                }
                last_index = id_index(record->entity);
                from[count++] = key << 32 | slot;
                places[0][key % DIGIT_VALUES]++;
                places[1][key / DIGIT_VALUES % DIGIT_VALUES]++;
                places[2][key / DIGIT_VALUES / DIGIT_VALUES]++;
            }
        }
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t largest = 0;
        for (uint32_t value = 0, place = 0; value < DIGIT_VALUES; value++) {
            const uint32_t size = places[digit][value];
            places[digit][value] = place;
            place += size;
            largest = MAX(largest, size);
        }
        if (largest < count) {
            for (uint32_t i = 0; i < count; i++) {
                to[places[digit][(from[i] >> (32 + digit * WIDE_DIGIT_BITS)) % DIGIT_VALUES]++] = from[i];
            }
            uint64_t *sorted = to;
            to = from;
            from = sorted;
        }
    }
    uint32_t *slots = (void *)roster->spare_items;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (uint32_t)from[i];
    }
    return slots;
}

static void sort_runs(wf_roster *roster) {
    wf_sort_item *items = roster->items;
    const uint32_t count = roster->count;
    mark_runs(roster, items, count, roster->lead_parts, 0);
    for (uint32_t first = 0; first < count;) {
        uint32_t end = first + 1;
        while (end < count && !items[end].next_part) {
            end++;
        }
        if (end - first == 1 || items[first].next_part > roster->part_count) {
            first = end;
        } else {
            sort_run(roster, items + first, end - first);
        }
    }
}

const uint32_t *weft_roster_sort(wf_roster *roster) {
    const uint32_t count = roster->count;
    if (!ARRAY_RESERVE(roster->heap, roster->items, roster->item_capacity, count + 1) ||
        !ARRAY_RESERVE(roster->heap, roster->spare_items, roster->spare_capacity, count + 1)) {
        return NULL;
    }
    const bool only_lead = roster->lead_parts == roster->part_count;
    const uint32_t *sorted =
        only_lead && roster->lead_bits <= 32 && count >> WIDE_DIGIT_BITS ? sort_short_keys(roster) : NULL;
    if (sorted) {
        return sorted;
    }
    list_members(roster);
    sort_all_items(roster);
    if (!only_lead) {
        sort_runs(roster);
    }
    uint32_t *slots = (void *)roster->spare_items;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = roster->items[i].slot;
    }
    return slots;
}
