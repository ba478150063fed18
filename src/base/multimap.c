#include "base/multimap.h"

#include <weft/detail/key.h>

static uint32_t *bucket_of(const wf_multimap *map, wf_key key, uint64_t member) {
    const uint64_t hash = weft_key_mix_(key.number * 0x9fb21c651e98df25U + key.space, member);
    const uint32_t bucket = (uint32_t)hash & map->bucket_mask;
    return &multimap_entry(map, bucket < map->used ? bucket : bucket & map->bucket_mask / 2)->bucket;
}

// The link that refers to the entry, or else the last of its bucket.
static uint32_t *link_to(const wf_multimap *map, wf_key key, uint64_t member) {
    uint32_t *link = bucket_of(map, key, member);
    for (; *link; link = &multimap_entry(map, *link)->chain) {
        const wf_entry *entry = multimap_entry(map, *link);
        if (entry->key == key.number && entry->member == member && entry->space == key.space) {
            break;
        }
    }
    return link;
}

wf_entry *weft_multimap_find(const wf_multimap *map, wf_key key, uint64_t member) {
    const uint32_t number = map->count ? *link_to(map, key, member) : 0;
    return number ? multimap_entry(map, number) : NULL;
}

static void chain(wf_multimap *map, uint32_t number) {
    wf_entry *entry = multimap_entry(map, number);
    uint32_t *bucket = bucket_of(map, (wf_key){entry->space, entry->key}, entry->member);
    entry->chain = *bucket;
    *bucket = number;
}

static bool grow(wf_multimap *map, wf_heap *heap) {
    const uint32_t block = map->capacity / MULTIMAP_BLOCK;
    const uint32_t size = MIN(MAX(map->capacity * 2, 8), MULTIMAP_BLOCK), kept = block ? 0 : map->capacity;
    wf_entry *entries = ARRAY_RESERVE(heap, map->blocks, map->block_capacity, block + 1)
                            ? weft_heap_allocate(heap, size * sizeof *entries, _Alignof(wf_entry))
                            : NULL;
    if (!entries) {
        return false;
    }
    if (kept) {
        memcpy(entries, map->blocks[0], map->used * sizeof *entries);
        HEAP_DELETE(heap, wf_entry, map->blocks[0], kept);
    }
    map->blocks[block] = entries;
    map->capacity += size - kept;
    return true;
}

static bool reserve(wf_multimap *map, wf_heap *heap, size_t count) {
    while (map->capacity <= count) {
        if (count > UINT32_MAX / 4 || !grow(map, heap)) {
            return false;
        }
    }
    return true;
}

static uint32_t append_entry(wf_multimap *map) {
    if (!map->used) {
        *multimap_entry(map, map->used++) = (wf_entry){0};
        map->bucket_mask = 0;
    }
    const uint32_t number = map->used++;
    map->bucket_mask = number > map->bucket_mask ? map->bucket_mask * 2 + 1 : map->bucket_mask;
    multimap_entry(map, number)->bucket = 0;
    wf_entry *split = multimap_entry(map, number & map->bucket_mask / 2);
    uint32_t next = split->bucket;
    for (split->bucket = 0; next;) {
        const uint32_t moved = next;
        next = multimap_entry(map, moved)->chain;
        chain(map, moved);
    }
    // The next split would wait for this.
    PREFETCH(multimap_entry(map, multimap_entry(map, (number + 4) & map->bucket_mask / 2)->bucket));
    return number;
}

static uint32_t take_entry(wf_multimap *map, wf_key key, uint64_t member) {
    const uint32_t number = map->first_free ? map->first_free : append_entry(map);
    wf_entry *entry = multimap_entry(map, number);
    map->first_free = map->first_free ? entry->chain : 0;
    *entry = (wf_entry){.key = key.number,
                        .member = member,
                        .space = key.space,
                        .previous = number,
                        .next = number,
                        .bucket = entry->bucket};
    chain(map, number);
    map->count++;
    return number;
}

wf_entry *weft_multimap_add(wf_multimap *map, wf_heap *heap, wf_key key, uint64_t member) {
    uint32_t head = map->count ? *link_to(map, key, 0) : 0;
    if (!reserve(map, heap, (size_t)map->count + 1 + !head)) {
        return NULL;
    }
    head = head ? head : take_entry(map, key, 0);
    const uint32_t number = take_entry(map, key, member);
    wf_entry *entry = multimap_entry(map, number);
    entry->next = head;
    entry->previous = multimap_entry(map, head)->previous;
    multimap_entry(map, entry->previous)->next = multimap_entry(map, head)->previous = number;
    multimap_entry(map, head)->data++;
    return entry;
}

static void free_entry(wf_multimap *map, uint32_t *link) {
    const uint32_t number = *link;
    wf_entry *entry = multimap_entry(map, number);
    multimap_entry(map, entry->previous)->next = entry->next;
    multimap_entry(map, entry->next)->previous = entry->previous;
    *link = entry->chain;
    *entry = (wf_entry){.chain = map->first_free, .bucket = entry->bucket};
    map->first_free = number;
    map->count--;
}

void weft_multimap_remove(wf_multimap *map, wf_key key, uint64_t member) {
    uint32_t *link = map->count && member ? link_to(map, key, member) : NULL;
    if (link && *link) {
        free_entry(map, link);
        link = link_to(map, key, 0);
        if (--multimap_entry(map, *link)->data == 0) {
            free_entry(map, link);
        }
    }
}

static uint32_t merge(const wf_multimap *map, uint32_t a, uint32_t b) {
    uint32_t first = 0, *link = &first;
    while (a && b) {
        uint32_t *lower = multimap_entry(map, a)->member < multimap_entry(map, b)->member ? &a : &b;
        *link = *lower;
        link = &multimap_entry(map, *lower)->next;
        *lower = *link;
    }
    *link = a ? a : b;
    return first;
}

void weft_multimap_sort(wf_multimap *map, wf_key key) {
    const uint32_t head = map->count ? *link_to(map, key, 0) : 0;
    if (!head || multimap_entry(map, head)->data < 2) {
        return;
    }
    uint32_t runs[33] = {0}; // Run i is empty or has 2^i members.
    for (uint32_t next = multimap_entry(map, head)->next; next != head;) {
        uint32_t run = next, i = 0;
        next = multimap_entry(map, run)->next;
        multimap_entry(map, run)->next = 0;
        for (; runs[i]; runs[i++] = 0) {
            run = merge(map, runs[i], run);
        }
        runs[i] = run;
    }
    uint32_t sorted = 0, previous = head;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        sorted = merge(map, runs[i], sorted);
    }
    for (multimap_entry(map, head)->next = sorted; sorted;
         previous = sorted, sorted = multimap_entry(map, sorted)->next) {
        multimap_entry(map, sorted)->previous = previous;
    }
    multimap_entry(map, previous)->next = head;
    multimap_entry(map, head)->previous = previous;
}

bool weft_multimap_reserve_copy(wf_multimap *to, wf_heap *heap, const wf_multimap *from) {
    return !from->count || reserve(to, heap, from->used - 1);
}

void weft_multimap_copy(wf_multimap *to, const wf_multimap *from) {
    to->used = from->count ? from->used : 0;
    to->first_free = from->count ? from->first_free : 0;
    to->bucket_mask = from->bucket_mask;
    to->count = from->count;
    for (uint32_t first = 0; first < to->used; first += MULTIMAP_BLOCK) {
        memcpy(multimap_entry(to, first), multimap_entry(from, first),
               MIN(to->used - first, MULTIMAP_BLOCK) * sizeof(wf_entry));
    }
}

void weft_multimap_free(wf_multimap *map, wf_heap *heap) {
    for (uint32_t first = 0; first < map->capacity; first += MULTIMAP_BLOCK) {
        HEAP_DELETE(heap, wf_entry, multimap_entry(map, first), MIN(map->capacity, MULTIMAP_BLOCK));
    }
    ARRAY_FREE(heap, map->blocks, map->block_capacity);
    *map = (wf_multimap){0};
}
