#include "scene/entity_text.h"

#include "reflect/parse.h"
#include "reflect/print.h"
#include "scene/names.h"

// So that a keystroke stays quick in a world of any size.
#define MOST_NAMES_OFFERED 10000

static bool entity_from_id(const weft_world *world, wf_scanner *scanner, wf_span written, const char *text,
                           weft_entity *entity) {
    *entity = WEFT_NULL_ENTITY;
    if (weft_parse_id(span_of(text), entity) && weft_alive(world, *entity)) {
        return true;
    }
    char other[ENTITY_TEXT_BYTES] = "";
    const weft_entity living = entity_at_index(world, id_index(*entity));
    if (living.id) {
        *weft_print_id(other, living) = '\0';
    }
    return SCAN_FAIL(scanner, written, WEFT_ERROR_NOT_FOUND, "no living entity has the id %.*s%s%s%s",
                     SPAN_SHOWN(span_of(text)), *other ? " (the one with that index is " : "", other,
                     *other ? ")" : "");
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
        return entity_from_id(world, scanner, written, text, entity);
    }
    const size_t count = weft_find_typed(world, text, entity);
    if (count > 1) {
        char id[ENTITY_TEXT_BYTES];
        *weft_print_id(id, *entity) = '\0';
        return SCAN_FAIL(
            scanner, written, WEFT_ERROR_CONFLICT,
            "several entities have the name or path \"%.*s\" (give a path that only one has, or an id such as %s)",
            SPAN_SHOWN(span_of(text)), id);
    }
    if (count) {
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
