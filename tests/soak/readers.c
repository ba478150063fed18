// Two readers of the plugin's type that outlive its reloads: a query for its events, and a sorted view.
#include "soak.h"

void open_readers(soak *s) {
    scene_model *m = &s->model;
    const weft_term events = {.component = m->components[KIND_NEEDY], .match = WEFT_MATCH_EVENT};
    s->events = weft_query_create(m->world, &events, 1);
    s->view = WEFT_SORTED(m->world, "Needy.b desc, Pair.a", WEFT_WITHOUT(Ballast));
    EXPECT(s, s->events.id && s->view.id);
}

static weft_status try_emit(soak *s, void *argument) {
    return weft_emit(s->model.world, s->model.components[KIND_NEEDY], argument);
}

// Snapshots hold the unread events, and transactions do not.
void send_events(soak *s) {
    scene_model *m = &s->model;
    for (size_t left = 1 + roll(m, 4); left && s->unread.count < MAX_UNREAD; left--) {
        const value sent = pick_value(m, KIND_NEEDY);
        room space;
        void *event_value = value_to_world(m, KIND_NEEDY, &sent, &space);
        EXPECT(s, persist(s, (attempt){.event = EVENT_SEND, .make = try_emit, .argument = event_value}) == WEFT_OK);
        s->unread.digests[s->unread.count++] = digest_of_value(m, KIND_NEEDY, event_value);
    }
}

void read_events(soak *s) {
    size_t seen = 0;
    WEFT_EACH (s->model.world, s->events, it) {
        const uint64_t digest = digest_of_value(&s->model, KIND_NEEDY, weft_batch_value(it.batch, 0, it.row));
        EXPECT(s, seen < s->unread.count && s->unread.digests[seen] == digest);
        seen++;
        note(s, EVENT_READ);
    }
    EXPECT(s, seen == s->unread.count);
    s->unread.count = 0;
}

// Ascends with the view's order. 0 for an entity that does not belong in it.
static uint64_t place_in_view(scene_model *m, weft_entity entity) {
    const Pair *pair = WEFT_GET(m->world, entity, Pair);
    const void *needy = weft_get(m->world, entity, m->components[KIND_NEEDY]);
    if (!pair || !needy || WEFT_HAS(m->world, entity, weft_prefab) || WEFT_HAS(m->world, entity, weft_disabled)) {
        return 0;
    }
    const int b = value_from_world(m, KIND_NEEDY, needy).numbers[1];
    return (uint64_t)(16 * (16 - b) + pair->a) << 32 | weft_entity_index(entity);
}

static weft_status try_update(soak *s, void *argument) {
    (void)argument;
    return weft_sorted_update(s->model.world, s->view);
}

void read_view(soak *s) {
    scene_model *m = &s->model;
    EXPECT(s, persist(s, (attempt){.event = EVENT_VIEW, .make = try_update}) == WEFT_OK);
    size_t members = 0;
    WEFT_EACH_OF (m->world, it, WEFT_WITHOUT(Ballast)) {
        members += place_in_view(m, it.entity) != 0;
    }
    EXPECT(s, weft_sorted_count(m->world, s->view) == members);
    uint64_t last = 0;
    WEFT_EACH_SORTED (m->world, s->view, it) {
        EXPECT(s, place_in_view(m, it.entity) > last);
        last = place_in_view(m, it.entity);
    }
}
