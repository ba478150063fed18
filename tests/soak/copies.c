// Copies of the world, through a file or through deltas, which must have its hash and agree with the reference.
#include "soak.h"

// With all types but the plugin's.
static weft_world *create_twin(soak *s) {
    scene_model *m = &s->model;
    weft_world *own = m->world, *twin = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&m->heap)});
    m->world = twin;
    EXPECT(s, twin && register_kinds(m) && register_frame_types(twin));
    m->world = own;
    find_guests(m);
    return twin;
}

static void verify_twin(soak *s, weft_world *twin) {
    scene_model *m = &s->model;
    weft_world *own = m->world;
    verify_world(s, twin);
    m->world = twin;
    find_guests(m);
    if (!s->adrift) {
        verify_nodes(m);
    }
    m->world = own;
    find_guests(m);
    EXPECT(s, weft_world_hash(twin) == weft_world_hash(own));
}

// Files

typedef struct parcel {
    weft_buffer bytes;
    weft_format format;
    weft_world *to;
    weft_snapshot *from;
} parcel;

static weft_status try_save(soak *s, void *argument) {
    parcel *p = argument;
    return weft_save(s->model.world, &(weft_save_desc){.to.buffer = &p->bytes, .format = p->format, .strict = true});
}

static weft_status try_load(soak *s, void *argument) {
    const parcel *p = argument;
    const weft_load_desc desc = {.from = {.bytes = p->bytes.data, .size = p->bytes.size},
                                 .ids = WEFT_IDS_KEEP,
                                 .replace = p->to == s->model.world,
                                 .no_systems = p->to != s->model.world,
                                 .strict = true};
    return weft_load(p->to, &desc, NULL);
}

static bool round_trip(soak *s, weft_world *to, event e) {
    parcel p = {.format = roll(&s->model, 2) ? WEFT_FORMAT_JSON : WEFT_FORMAT_BINARY, .to = to};
    const bool saved =
        CHECK(&s->model, persist(s, (attempt){.event = EVENT_SAVE, .make = try_save, .argument = &p}) == WEFT_OK);
    const bool loaded =
        saved && persist(s, (attempt){.event = e, .make = try_load, .argument = &p, .world = to}) == WEFT_OK;
    if (!loaded) {
        scene_fail(&s->model, weft_last_error_message(to), __FILE__, __LINE__);
    }
    weft_buffer_free(&p.bytes);
    return loaded;
}

// The new world learns the plugin's types from the file.
void save_and_load(soak *s) {
    weft_world *twin = create_twin(s);
    if (round_trip(s, twin, EVENT_LOAD)) {
        verify_twin(s, twin);
    }
    EXPECT(s, weft_world_destroy(twin) == WEFT_OK);
}

void save_and_replace(soak *s) {
    note_change(s);
    keep_saved_pins(&s->model.now);
    remember(s, &s->still);
    if (round_trip(s, s->model.world, EVENT_REPLACE)) {
        forget_history(s);
        s->unread.count = 0;
        recall(s, &s->still);
    }
}

// Deltas

void open_replica(soak *s) {
    s->replica = create_twin(s);
    s->replica_plugin = load_guest(s, s->replica);
    EXPECT(s, s->replica_plugin.id != 0);
}

static weft_status try_delta_write(soak *s, void *argument) {
    parcel *p = argument;
    return weft_delta_write(p->from, s->latest, (weft_destination){.buffer = &p->bytes});
}

static weft_status try_delta_apply(soak *s, void *argument) {
    const parcel *p = argument;
    return weft_delta_apply(s->replica, p->bytes.data, p->bytes.size, NULL);
}

// A whole delta removes no singleton.
static void remove_singletons(soak *s) {
    for (size_t i = 0; i < weft_component_count(s->replica); i++) {
        const weft_component component = weft_component_at(s->replica, i);
        if (weft_singleton_has(s->replica, component) && !weft_singleton_has(s->model.world, component)) {
            EXPECT(s, weft_singleton_remove(s->replica, component) == WEFT_OK);
        }
    }
}

void update_replica(soak *s) {
    scene_model *m = &s->model;
    weft_snapshot *spare = s->sent;
    s->sent = s->latest;
    s->latest = spare ? spare : weft_snapshot_create(m->world);
    EXPECT(s, s->latest && weft_snapshot_update(s->latest) == WEFT_OK);
    parcel p = {.from = roll(m, 8) ? s->sent : NULL};
    if (!p.from) {
        remove_singletons(s);
    }
    EXPECT(s, persist(s, (attempt){.event = EVENT_DELTA_WRITE, .make = try_delta_write, .argument = &p}) == WEFT_OK);
    if (persist(s,
                (attempt){.event = EVENT_DELTA_APPLY, .make = try_delta_apply, .argument = &p, .world = s->replica}) ==
        WEFT_OK) {
        verify_twin(s, s->replica);
    } else {
        scene_fail(m, weft_last_error_message(s->replica), __FILE__, __LINE__);
    }
    weft_buffer_free(&p.bytes);
}
