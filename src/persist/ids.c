// Deciding whether a load keeps the ids of its file.
#include "persist/loading.h"
#include "store/page.h"

#include <inttypes.h>

// What the store's directories take for each page below the highest, with a few dozen components.
#define BYTES_FOR_A_PAGE 1024

// No id of that index with a higher generation has been issued.
static uint32_t latest_generation(const wf_store *store, uint32_t index) {
    const wf_page *page = index_page(store, index);
    return page                                        ? id_generation(page->records[index % PAGE_ROWS])
           : index / PAGE_ROWS < store->floor_capacity ? store->floors[index / PAGE_ROWS]
                                                       : 0;
}

static bool is_possible(weft_entity id) {
    return id_index(id) >= PAGE_ROWS && id_generation(id) - 1 < LAST_GENERATION && !record_is_dead(id);
}

typedef struct wf_id_survey {
    const wf_store *store;
    uint32_t highest;
    bool usable;
    weft_entity outdated; // Null, or one whose index has had a later entity.
} wf_id_survey;

static inline void survey_id(wf_id_survey *survey, weft_entity id) {
    survey->highest = MAX(survey->highest, id_index(id));
    const uint32_t latest = survey->store->page_count == 1 ? 0 : latest_generation(survey->store, id_index(id));
    survey->usable &= is_possible(id) && id_generation(id) > latest;
    if (UNLIKELY(id_generation(id) < latest) && is_possible(id)) {
        survey->outdated = id;
    }
}

static void give_fresh_id(wf_loading *loading, wf_node *node) {
    const wf_store *store = &loading->world->store;
    for (; !node->made.id && loading->end_fresh < RECORD_DEAD; loading->end_fresh++) {
        const wf_page *page = weft_page_ensure(&loading->world->store, loading->end_fresh / PAGE_ROWS);
        if (!weft_loading_check(loading, page) || !page) {
            return;
        }
        const uint32_t generation = id_generation(page->records[loading->end_fresh % PAGE_ROWS]);
        if (generation < LAST_GENERATION && !index_is_kept(store, loading->end_fresh)) {
            node->made = make_id(loading->end_fresh, generation + 1);
        }
    }
}

// Entities that have no id to keep take indexes above all the others, so that each is known before the first spawn.
void weft_loading_choose_ids(wf_loading *loading) {
    const wf_store *store = &loading->world->store;
    const weft_id_mode mode = loading->desc->ids;
    wf_id_survey survey = {.store = store, .usable = true};
    if (mode == WEFT_IDS_REMAP || (mode == WEFT_IDS_AUTO && !loading->was_empty)) {
        return;
    }
    EACH_LISTED_NODE (loading->main, node) {
        if (node->id.id) {
            survey_id(&survey, node->id);
        }
    }
    for (const wf_block *block = loading->main->first_block; block; block = block->next) {
        // In a world that has issued no id, the ends of a range speak for all of it.
        const size_t step = block->one_range && store->page_count == 1 ? MAX(block->count - 1, 1) : 1;
        for (size_t i = 0; i < block->count; i += step) {
            survey_id(&survey, block->ids[i]);
        }
    }
    const size_t pages = (loading->memory_limit - loading->heap_before) / BYTES_FOR_A_PAGE + store->page_count;
    loading->highest_affordable = (uint32_t)MIN(pages, MAX_PAGES - 1) * PAGE_ROWS;
    if (mode == WEFT_IDS_KEEP && survey.highest > loading->highest_affordable) {
        weft_loading_afford(loading, UINT64_MAX);
    }
    // Its index would go on from there, and issue again ids that the host may still hold.
    if (mode == WEFT_IDS_KEEP && survey.outdated.id && !loading->desc->replace) {
        weft_document_fail(loading->main, NULL, WEFT_ERROR_CONFLICT,
                           "the id of entity %" PRIu32 " cannot be kept, because a later entity has had its index "
                           "(remap the ids, or replace the world)",
                           id_index(survey.outdated));
        return;
    }
    const bool empty_file = !loading->main->first && !loading->main->first_block;
    loading->keeps_ids = mode == WEFT_IDS_KEEP || empty_file ||
                         (survey.usable && survey.highest && survey.highest <= loading->highest_affordable);
    if (!loading->keeps_ids) {
        return;
    }
    loading->first_fresh = loading->end_fresh =
        MAX(survey.highest + 1, loading->was_empty ? PAGE_ROWS : store->page_count * PAGE_ROWS);
    EACH_LISTED_NODE (loading->main, node) {
        wf_node *target = node->import ? node->details->prefab : node;
        if (target && !target->made.id) {
            target->made = node->id;
        }
    }
    EACH_BUILT_NODE (loading, node) {
        give_fresh_id(loading, node);
    }
}

void weft_loading_bury_stale_ids(wf_loading *loading) {
    wf_store *store = &loading->world->store;
    const wf_entities *stale = &loading->stale;
    // The memory first: a generation that has been raised cannot be lowered again.
    for (uint32_t i = 0; i < stale->count && weft_loading_afford(loading, 0); i++) {
        weft_loading_check(loading, weft_page_ensure(store, id_index(stale->items[i]) / PAGE_ROWS));
    }
    for (uint32_t i = 0; i < stale->count && loading_ok(loading); i++) {
        weft_index_bury(store, stale->items[i]);
    }
}
