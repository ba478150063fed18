// Remembering states of the reference and going back to them, and snapshots.
#include <stdlib.h>

#include "soak.h"

static uint64_t digest_of_entity(const scene_model *m, weft_entity entity) {
    uint64_t digest = digest_add(entity.id, digest_at(m, entity, KIND_PAIR));
    if (weft_has(m->world, entity, m->ballast_tag)) {
        return digest;
    }
    digest =
        digest_add(digest_add(digest, weft_get_parent(m->world, entity).id), weft_next_sibling(m->world, entity).id);
    digest = digest_add(digest_add(digest, weft_get_prefab(m->world, entity).id), weft_is_enabled(m->world, entity));
    for (kind k = 0; k < KIND_COUNT; k++) {
        digest =
            digest_add(digest_add(digest, digest_at(m, entity, k)), weft_is_shared(m->world, entity, m->components[k]));
    }
    return digest;
}

uint64_t digest_of_state(soak *s) {
    const scene_model *m = &s->model;
    const size_t entity_count = weft_entity_count(m->world);
    weft_entity *entities = calloc(entity_count + 1, sizeof *entities);
    if (!entities) {
        abort();
    }
    weft_list_entities(m->world, entities, entity_count);
    uint64_t digest = digest_of_total(m->world);
    for (kind k = KIND_PAIR; k <= KIND_OWNED; k++) {
        const void *singleton = weft_singleton_get(m->world, m->components[k]);
        digest = digest_add(digest, singleton ? digest_of_value(m, k, singleton) : 0);
    }
    for (size_t i = 0; i < entity_count; i++) {
        digest += digest_of_entity(m, entities[i]);
    }
    free(entities);
    return digest;
}

void remember(soak *s, moment *into) {
    const scene_model *m = &s->model;
    into->version = s->version;
    into->adrift = s->adrift;
    into->edition = s->edition;
    into->hash = weft_world_hash(m->world);
    into->digest = digest_of_state(s);
    into->grave = m->grave;
    into->ballast_count = m->ballast_count;
    memcpy(into->ballast, m->ballast, sizeof m->ballast);
    copy_reference(&into->nodes, &m->now);
}

void recall(soak *s, const moment *from) {
    scene_model *m = &s->model;
    if (s->adrift && !from->adrift) {
        note(s, EVENT_RETURN);
    }
    s->version = from->version;
    s->adrift = from->adrift;
    m->grave = from->grave;
    m->ballast_count = from->ballast_count;
    memcpy(m->ballast, from->ballast, sizeof m->ballast);
    copy_reference(&m->now, &from->nodes);
    note_edition(s, s->edition);
    if (!s->adrift) {
        copy_reference(&m->saved, &m->now);
        bind_nodes(m);
        verify_nodes(m);
    }
    EXPECT(s, digest_of_state(s) == from->digest);
    EXPECT(s, from->edition != s->edition || weft_world_hash(m->world) == from->hash);
}

static weft_status try_snapshot(soak *s, void *argument) {
    weft_snapshot **snapshot = argument;
    if (*snapshot) {
        return weft_snapshot_update(*snapshot);
    }
    *snapshot = weft_snapshot_create(s->model.world);
    return *snapshot ? WEFT_OK : weft_last_error(s->model.world);
}

// Of the ids in the order of iteration.
static uint64_t digest_of_order(const weft_world *world) {
    weft_entity entities[MAX_NODES + MAX_BALLAST];
    const size_t listed = weft_list_entities(world, entities, COUNT_OF(entities));
    uint64_t digest = listed;
    for (size_t i = 0; i < listed && i < COUNT_OF(entities); i++) {
        digest = digest_add(digest, entities[i].id);
    }
    return digest;
}

void update_checkpoint(soak *s, checkpoint *point) {
    if (roll(&s->model, 3) == 0) {
        EXPECT(s, weft_snapshot_destroy(point->snapshot) == WEFT_OK);
        point->snapshot = NULL;
    }
    EXPECT(s, persist(s, (attempt){.event = EVENT_SNAPSHOT, .make = try_snapshot, .argument = &point->snapshot}) ==
                  WEFT_OK);
    point->tick = ++s->tick;
    point->unread = s->unread;
    point->order = digest_of_order(s->model.world);
    remember(s, &point->moment);
}

void take_snapshot(soak *s) {
    scene_model *m = &s->model;
    checkpoint *point = &s->checkpoints[s->adrift + roll(m, MAX_SNAPSHOTS - s->adrift)];
    if (!point->snapshot || roll(m, 3)) {
        update_checkpoint(s, point);
        return;
    }
    // An update that fails keeps the old contents, as a later restore will show.
    const size_t refusals = m->heap.refusals;
    starve(s, roll(m, 8));
    const weft_status status = weft_snapshot_update(point->snapshot);
    if (relent(s, refusals) && status == WEFT_ERROR_OUT_OF_MEMORY) {
        s->tally->events[EVENT_SNAPSHOT].starved++;
    } else {
        EXPECT(s, status == WEFT_OK);
        update_checkpoint(s, point);
    }
}

static weft_status try_restore(soak *s, void *snapshot) {
    (void)s;
    return weft_snapshot_restore(snapshot);
}

void restore_checkpoint(soak *s, const checkpoint *point) {
    scene_model *m = &s->model;
    const size_t notices = m->notices;
    EXPECT(s,
           persist(s, (attempt){.event = EVENT_RESTORE, .make = try_restore, .argument = point->snapshot}) == WEFT_OK);
    EXPECT(s, m->notices == notices && digest_of_order(m->world) == point->order);
    if (point->moment.edition != s->edition) {
        note(s, EVENT_RESTORE_CONVERTED);
    }
    remake_mirrors(m);
    s->unread = point->unread;
    recall(s, &point->moment);
    rewind_history(s, point->tick);
}

void restore_snapshot(soak *s) {
    const checkpoint *point = &s->checkpoints[roll(&s->model, MAX_SNAPSHOTS)];
    restore_checkpoint(s, point->snapshot ? point : s->checkpoints);
}
