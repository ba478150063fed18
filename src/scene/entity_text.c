#include "scene/entity_text.h"

#include "base/number.h"
#include "world/world.h"

// So that a keystroke stays quick in a world of any size.
#define MOST_NAMES_OFFERED 10000

static weft_entity entity_at_digits(const wf_store *store, const char *digits) {
    wf_decimal decimal;
    uint64_t index = 0;
    const char *end = digits + strlen(digits);
    if (weft_decimal_scan(&decimal, digits, end) != end || decimal.negative ||
        weft_decimal_magnitude(&decimal, &index) != DECIMAL_WHOLE || index < PAGE_ROWS || index > UINT32_MAX) {
        return WEFT_NULL_ENTITY;
    }
    const wf_page *page = index_page(store, (uint32_t)index);
    return page && !record_is_dead(page->records[index % PAGE_ROWS])
               ? make_id((uint32_t)index, id_generation(page->records[index % PAGE_ROWS]))
               : WEFT_NULL_ENTITY;
}

static void offer_entity_names(const wf_store *store, wf_nearest *nearest) {
    const wf_column *names = store_column(store, WEFT_COMPONENT(weft_name));
    uint32_t offered = 0;
    for (uint32_t page = 1; names && page < store->page_count && offered < MOST_NAMES_OFFERED; page++) {
        const wf_cell *cell = column_cell(names, page);
        for (uint32_t word = 0; cell && cell->open && word < WEFT_MASK_WORDS; word++) {
            for (uint64_t rows = cell->mask[word] & store->pages[page]->alive[word]; rows; rows &= rows - 1) {
                const weft_name *name = cell_value(names, cell, word * 64 + lowest_bit(rows));
                weft_nearest_offer(nearest, name->text.text ? name->text.text : "");
                offered++;
            }
        }
    }
}

bool weft_entity_from_text(const weft_world *world, wf_scanner *scanner, wf_span written, const char *text,
                           weft_entity *entity) {
    if (*written.text == '#') {
        *entity = entity_at_digits(&world->store, text + 1);
        return entity->id || SCAN_FAIL(scanner, written, WEFT_ERROR_NOT_FOUND, "no living entity has the index %.*s",
                                       SPAN_SHOWN(span_of(text + 1)));
    }
    const size_t count = weft_find_all(world, text, entity, 1);
    if (count > 1) {
        return SCAN_FAIL(scanner, written, WEFT_ERROR_CONFLICT,
                         "%zu entities are named \"%.*s\" (give a path such as /ship/gun, or an index such as #%u)",
                         count, SPAN_SHOWN(span_of(text)), (unsigned)id_index(*entity));
    }
    if (!count) {
        *entity = weft_find_path(world, WEFT_NULL_ENTITY, text + (*text == '/'));
    }
    if (entity->id) {
        return true;
    }
    const char *slash = strrchr(text, '/');
    wf_nearest nearest = {.wanted = span_of(slash ? slash + 1 : text)};
    offer_entity_names(&world->store, &nearest);
    nearest.name = nearest.name && span_is(nearest.wanted, nearest.name) ? NULL : nearest.name;
    // The suggestion stands for the last name of a path alone, which can be pointed at unless it has escapes.
    const char *end = written.text + written.size - is_quote(*written.text);
    const bool plain = !memchr(written.text, '\\', written.size);
    (void)SCAN_FAIL(scanner, nearest.name && plain ? span_between(end - nearest.wanted.size, end) : written,
                    WEFT_ERROR_NOT_FOUND, "no entity %s \"%.*s\"", slash ? "has the path" : "is named",
                    SPAN_SHOWN(span_of(text)));
    return plain && weft_scan_suggest(scanner, &nearest);
}
