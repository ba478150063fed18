#include "base/multimap.h"

#include <weft/detail/key.h>

static uint32_t *bucket_of(const wf_multimap *map, wf_key key, uint64_t member) {
    const uint64_t hash = weft_key_mix_(key.number * 0x9fb21c651e98df25U + key.space, member);
    return &map->buckets[hash & (map->bucket_count - 1)];
}

// The link that refers to the entry, or else the last of its bucket.
static uint32_t *link_to(const wf_multimap *map, wf_key key, uint64_t member) {
    uint32_t *link = bucket_of(map, key, member);
    for (; *link; link = &map->entries[*link].chain) {
        const wf_entry *entry = &map->entries[*link];
        if (entry->key == key.number && entry->member == member && entry->space == key.space) {
            break;
        }
    }
    return link;
}

wf_entry *weft_multimap_find(const wf_multimap *map, wf_key key, uint64_t member) {
    const uint32_t number = map->count ? *link_to(map, key, member) : 0;
    return number ? &map->entries[number] : NULL;
}

static void chain(wf_multimap *map, uint32_t number) {
    wf_entry *entry = &map->entries[number];
    uint32_t *bucket = bucket_of(map, (wf_key){entry->space, entry->key}, entry->member);
    entry->chain = *bucket;
    *bucket = number;
}

// A free entry is in no ring.
static void chain_all(wf_multimap *map) {
    memset(map->buckets, 0, map->bucket_count * sizeof *map->buckets);
    for (uint32_t number = 1; number < map->used; number++) {
        if (map->entries[number].next) {
            chain(map, number);
        }
    }
}

static bool reserve(wf_multimap *map, wf_heap *heap, size_t count) {
    if (count > UINT32_MAX / 4 || !ARRAY_RESERVE(heap, map->entries, map->capacity, count + 1)) {
        return false;
    }
    if (count > map->bucket_count) {
        uint32_t grown = 16;
        while (grown < count) {
            grown *= 2;
        }
        uint32_t *buckets = HEAP_NEW(heap, uint32_t, grown);
        if (!buckets) {
            return false;
        }
        HEAP_DELETE(heap, uint32_t, map->buckets, map->bucket_count);
        map->buckets = buckets;
        map->bucket_count = grown;
        chain_all(map);
    }
    return true;
}

static uint32_t take_entry(wf_multimap *map, wf_key key, uint64_t member) {
    map->used = MAX(map->used, 1);
    const uint32_t number = map->first_free ? map->first_free : map->used++;
    map->first_free = map->first_free ? map->entries[number].chain : 0;
    map->entries[number] =
        (wf_entry){.key = key.number, .member = member, .space = key.space, .previous = number, .next = number};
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
    wf_entry *entry = &map->entries[number];
    entry->next = head;
    entry->previous = map->entries[head].previous;
    map->entries[entry->previous].next = map->entries[head].previous = number;
    map->entries[head].data++;
    return entry;
}

static void free_entry(wf_multimap *map, uint32_t *link) {
    const uint32_t number = *link;
    wf_entry *entry = &map->entries[number];
    map->entries[entry->previous].next = entry->next;
    map->entries[entry->next].previous = entry->previous;
    *link = entry->chain;
    *entry = (wf_entry){.chain = map->first_free};
    map->first_free = number;
    map->count--;
}

void weft_multimap_remove(wf_multimap *map, wf_key key, uint64_t member) {
    uint32_t *link = map->count && member ? link_to(map, key, member) : NULL;
    if (link && *link) {
        free_entry(map, link);
        link = link_to(map, key, 0);
        if (--map->entries[*link].data == 0) {
            free_entry(map, link);
        }
    }
}

static uint32_t merge(wf_entry *entries, uint32_t a, uint32_t b) {
    uint32_t first = 0, *link = &first;
    while (a && b) {
        uint32_t *lower = entries[a].member < entries[b].member ? &a : &b;
        *link = *lower;
        link = &entries[*lower].next;
        *lower = *link;
    }
    *link = a ? a : b;
    return first;
}

void weft_multimap_sort(wf_multimap *map, wf_key key) {
    const uint32_t head = map->count ? *link_to(map, key, 0) : 0;
    wf_entry *entries = map->entries;
    if (!head || entries[head].data < 2) {
        return;
    }
    uint32_t runs[33] = {0}; // Run i is empty or has 2^i members.
    for (uint32_t next = entries[head].next; next != head;) {
        uint32_t run = next, i = 0;
        next = entries[run].next;
        entries[run].next = 0;
        for (; runs[i]; runs[i++] = 0) {
            run = merge(entries, runs[i], run);
        }
        runs[i] = run;
    }
    uint32_t sorted = 0, previous = head;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        sorted = merge(entries, runs[i], sorted);
    }
    for (entries[head].next = sorted; sorted; previous = sorted, sorted = entries[sorted].next) {
        entries[sorted].previous = previous;
    }
    entries[previous].next = head;
    entries[head].previous = previous;
}

bool weft_multimap_reserve_copy(wf_multimap *to, wf_heap *heap, const wf_multimap *from) {
    return !from->count || reserve(to, heap, MAX(from->used - 1, from->bucket_count));
}

void weft_multimap_copy(wf_multimap *to, const wf_multimap *from) {
    to->used = from->count ? from->used : 0;
    to->first_free = from->count ? from->first_free : 0;
    to->count = from->count;
    if (to->used) {
        memcpy(to->entries, from->entries, from->used * sizeof *from->entries);
    }
    if (to->used && to->bucket_count == from->bucket_count) {
        memcpy(to->buckets, from->buckets, from->bucket_count * sizeof *from->buckets);
    } else if (to->buckets) {
        chain_all(to);
    }
}

void weft_multimap_free(wf_multimap *map, wf_heap *heap) {
    ARRAY_FREE(heap, map->entries, map->capacity);
    HEAP_DELETE(heap, uint32_t, map->buckets, map->bucket_count);
    *map = (wf_multimap){0};
}
