// A roster: entities in the order of their keys. It knows nothing of components.
//
// Each member has a record, found by its slot, that holds its keys. The order is a list of blocks, so that moving one
// member shifts one block and not the whole list. A record points back at its block, so a member can leave after its
// keys have been overwritten. When many members have moved, all blocks are filled anew by a radix sort.
#ifndef WEFT_SRC_SCENE_ROSTER_H
#define WEFT_SRC_SCENE_ROSTER_H

#include "base/utf8.h"
#include "store/store.h"

#include <weft/sorted.h>

#ifdef WEFT_TINY_LIMITS
#define BLOCK_ROWS 8U
#else
#define BLOCK_ROWS 128U
#endif

// A key that may be missing is two parts, of which the first says so.
#define MAX_KEY_PARTS (2 * WEFT_MAX_SORT_KEYS)

typedef struct wf_key_part {
    uint8_t bits;    // 0 for text.
    bool descending; // For text. A number is inverted before it comes here.
} wf_key_part;

typedef struct wf_key_text {
    size_t size, capacity;
    char bytes[];
} wf_key_text;

typedef union wf_key_word {
    uint64_t number;
    wf_key_text *text; // A copy, because the world may change while a loop looks for the end of a group. NULL is "".
} wf_key_word;

typedef struct wf_roster_block {
    uint32_t count; // Never 0.
    uint32_t slots[BLOCK_ROWS];
    uint64_t leads[BLOCK_ROWS];
    weft_entity entities[BLOCK_ROWS];
} wf_roster_block;

typedef struct wf_roster_record {
    weft_entity entity;
    uint64_t lead; // The first parts, as many as are numbers and fit. Most comparisons need no more.
    wf_roster_block *block;
    wf_key_word rest[];
} wf_roster_record;

// The records of one page follow the masks.
typedef struct wf_sheet {
    uint64_t members[WEFT_MASK_WORDS];
    uint64_t masks[][WEFT_MASK_WORDS]; // For the roster's owner.
} wf_sheet;

typedef struct wf_roster_move {
    wf_roster_block *from; // NULL if it was no member.
    uint32_t slot;
    bool arrives;
} wf_roster_move;

typedef struct wf_sort_item {
    uint64_t word;
    uint32_t slot;
    uint32_t next_part; // Not 0 in the first of a run of items that are equal so far.
} wf_sort_item;

typedef struct wf_roster {
    wf_heap *heap;
    wf_key_part parts[MAX_KEY_PARTS];
    uint32_t part_count, lead_parts, lead_bits;
    uint32_t record_bytes, records_offset;
    uint32_t count;

    wf_sheet **sheets; // By page.
    wf_roster_block **blocks;
    wf_roster_move *moves;
    wf_sort_item *items, *spare_items;
    uint32_t sheet_capacity, block_count, block_capacity, move_count, move_capacity, item_capacity, spare_capacity;
    uint32_t move_limit; // Beyond so many moves a sort is cheaper.
    bool unsorted;       // There were more, and the blocks mean nothing.
    wf_freelist sheet_pool, block_pool;
} wf_roster;

// A place in the order.
typedef struct wf_roster_place {
    uint32_t block, row;
} wf_roster_place;

// For a zeroed or freed roster whose heap and parts are set.
void weft_roster_init(wf_roster *roster, uint32_t masks_in_sheet);
void weft_roster_clear(wf_roster *roster);
void weft_roster_free(wf_roster *roster);

// Returns a zeroed sheet, or NULL.
wf_sheet *weft_roster_open_sheet(wf_roster *roster, uint32_t page);

// The sheet has no members.
void weft_roster_close_sheet(wf_roster *roster, uint32_t page);

// A round of changes: begin, put or drop each slot at most once, and settle. False if memory ran out, after which the
// roster must be cleared. `numbers` and `texts` are indexed by part.
bool weft_roster_begin(wf_roster *roster);
bool weft_roster_put(wf_roster *roster, uint32_t slot, weft_entity entity, const uint64_t *numbers,
                     const wf_span *texts);
// The same for rows of one page, where the lead is all of the key. `entities` and `leads` are indexed by row.
void weft_roster_put_leads(wf_roster *roster, uint32_t page, const uint64_t *rows, const weft_entity *entities,
                           const uint64_t *leads);
void weft_roster_drop(wf_roster *roster, uint32_t slot);
bool weft_roster_settle(wf_roster *roster);

// The members' slots in order, which last until the next sort. NULL if memory ran out.
const uint32_t *weft_roster_sort(wf_roster *roster);

// How many members, from the one at `place` on, agree with it in the first `parts` parts.
uint32_t weft_roster_run(const wf_roster *roster, wf_roster_place place, uint32_t parts);

// There is a member `distance` places on.
static inline void roster_advance(const wf_roster *roster, wf_roster_place *place, uint32_t distance) {
    for (place->row += distance; place->row >= roster->blocks[place->block]->count; place->block++) {
        place->row -= roster->blocks[place->block]->count;
    }
}

static inline wf_sheet *roster_sheet(const wf_roster *roster, uint32_t page) {
    return page < roster->sheet_capacity ? roster->sheets[page] : NULL;
}

static inline wf_roster_record *roster_record(const wf_roster *roster, uint32_t slot) {
    char *records = (char *)roster->sheets[slot / PAGE_ROWS] + roster->records_offset;
    return (wf_roster_record *)(void *)(records + (size_t)(slot % PAGE_ROWS) * roster->record_bytes);
}

static inline wf_span key_text_span(const wf_key_text *text) {
    return text ? (wf_span){text->bytes, text->size} : (wf_span){"", 0};
}

#endif
