// Entities in iteration order, from an index that has none. The caller's array holds slots until the end.
#include "base/sort.h"
#include "scene/scene.h"

static void sift_entity_down(weft_entity *heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].id > heap[child].id;
        if (heap[child].id < heap[at].id) {
            break;
        }
        const weft_entity higher = heap[child];
        heap[child] = heap[at];
        heap[at] = higher;
    }
}

void weft_pick_add(wf_pick *pick, wf_slot slot) {
    const size_t capacity = pick->entities ? pick->capacity : 0, count = pick->count++;
    if (count < capacity) {
        pick->entities[count].id = slot_number(slot);
        return;
    }
    for (size_t at = count == capacity ? capacity / 2 : 0; at-- > 0;) {
        sift_entity_down(pick->entities, capacity, at);
    }
    if (capacity && slot_number(slot) < pick->entities[0].id) {
        pick->entities[0].id = slot_number(slot);
        sift_entity_down(pick->entities, capacity, 0);
    }
}

static bool is_lower(const void *a, const void *b) {
    return ((const weft_entity *)a)->id < ((const weft_entity *)b)->id;
}

size_t weft_pick_finish(wf_pick *pick, const weft_world *world) {
    const size_t kept = pick->entities ? MIN(pick->count, pick->capacity) : 0;
    if (kept) {
        weft_sort(pick->entities, kept, sizeof *pick->entities, is_lower);
    }
    for (size_t i = 0; i < kept; i++) {
        pick->entities[i] = slot_entity(slot_at(&world->store, id_index(pick->entities[i])));
    }
    return pick->count;
}
