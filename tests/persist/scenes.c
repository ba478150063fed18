#include "scenes.h"

weft_format scene_format;
weft_load_result loaded;

static weft_world *worlds[32];
static weft_buffer buffers[64];
static size_t world_count, buffer_count;

void scenes_close(void) {
    while (world_count) {
        assert_sound(worlds[--world_count]);
        ASSERT_OK(weft_world_destroy(worlds[world_count]));
    }
    while (buffer_count) {
        weft_buffer_free(&buffers[--buffer_count]);
    }
    fixture_close();
    fixture.story[0] = '\0';
}

weft_world *bare_world(void) {
    ASSERT_TRUE(world_count < COUNT_OF(worlds));
    return worlds[world_count++] = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap)});
}

weft_world *twin_world(void) {
    weft_world *world = bare_world();
    ASSERT_OK(WEFT_REGISTER(world, Enemy, Frozen, Rare, Big, Target, Health, Velocity, Position));
    ASSERT_MADE(owned_register(world, &fixture.ledger, "Owned", WEFT_STORAGE_AUTO));
    return world;
}

weft_buffer *new_buffer(void) {
    ASSERT_TRUE(buffer_count < COUNT_OF(buffers));
    return &buffers[buffer_count++];
}

void tell_note(const weft_note *note, void *context) {
    static const char *const kinds[] = {"converted", "dropped", "kept", "duplicate"};
    (void)context;
    if (strlen(fixture.story) < sizeof fixture.story - 500) {
        tell("%s x%zu: %s\n", kinds[note->kind], note->count, note->message);
    }
}

const weft_buffer *save_with(weft_world *world, weft_save_desc desc) {
    desc.to.buffer = new_buffer();
    desc.format = scene_format;
    desc.report = desc.report ? desc.report : tell_note;
    ASSERT_LOADED(world, weft_save(world, &desc));
    return desc.to.buffer;
}

const weft_buffer *save(weft_world *world) {
    return save_with(world, (weft_save_desc){0});
}

const weft_buffer *save_tree(weft_world *world, weft_entity root) {
    return save_with(world, (weft_save_desc){.only = {.roots = &root, .root_count = 1}});
}

weft_status load_with(weft_world *world, const weft_buffer *saved, weft_load_desc desc) {
    desc.from = (weft_source){.bytes = saved->data, .size = saved->size, .name = "a.json"};
    desc.report = desc.report ? desc.report : tell_note;
    return weft_load(world, &desc, &loaded);
}

const char *quoted(const char *text) {
    static char copy[8192];
    ASSERT_TRUE(strlen(text) < sizeof copy);
    for (char *at = strcpy(copy, text); (at = strchr(at, '\''));) {
        *at = '"';
    }
    return copy;
}

weft_status load_text_with(weft_world *world, const char *text, weft_load_desc desc) {
    return load_with(world, &(weft_buffer){.data = (char *)quoted(text), .size = strlen(text)}, desc);
}

weft_entity entity_at(const weft_world *world, const char *path) {
    const weft_entity entity = weft_find_path(world, WEFT_NULL_ENTITY, path);
    cr_assert(entity.id, "nothing is at %s", path);
    return entity;
}

void assert_loaded(const weft_world *world, weft_status status, const char *file, int line) {
    cr_assert(status == WEFT_OK, "%s:%d: %s", file, line, weft_last_error_message(world));
    assert_sound(world);
}

void assert_text_fails(weft_world *world, const char *text, weft_status status, const char *message, const char *file,
                       int line) {
    const uint64_t before = weft_world_hash(world);
    const weft_status actual = load_text_with(world, text, (weft_load_desc){0});
    cr_assert(actual == status && strcmp(weft_last_error_message(world), message) == 0, "%s:%d: %s: %s", file, line,
              weft_status_text(actual), weft_last_error_message(world));
    assert_equal(weft_world_hash(world), before, "the hash", file, line);
}

void assert_same_bytes(const weft_buffer *a, const weft_buffer *b, const char *file, int line) {
    size_t same = 0;
    while (same < a->size && same < b->size && a->data[same] == b->data[same]) {
        same++;
    }
    const size_t from = same > 200 ? same - 200 : 0;
    cr_assert(same == a->size && same == b->size, "%s:%d: they differ at %zu:\n%.400s\n---\n%.400s", file, line, same,
              a->data + from, b->data + from);
}

void assert_holds(const char *text, const char *part, const char *file, int line) {
    cr_assert(strstr(text, part), "%s:%d: no \"%s\" in:\n%.3000s", file, line, part, text);
}

void assert_shows(weft_world *world, weft_entity entity, const char *path, const char *expected, const char *file,
                  int line) {
    weft_buffer text = {0};
    const bool shown = weft_path_get_text(world, entity, path, &text) == WEFT_OK;
    cr_assert(shown && strcmp(text.data, quoted(expected)) == 0, "%s:%d: %s is %s", file, line, path,
              shown ? text.data : weft_last_error_message(world));
    weft_buffer_free(&text);
}

// Each attempt has a world of its own: memory that a failed one leaves in the pools would hide later allocations.
size_t fail_each_allocation_of(weft_status (*call)(weft_world *), bool (*prepare)(weft_world *),
                               const weft_world *result) {
    size_t failures = 0;
    for (size_t successes = 0, refusals = 1; refusals; successes++) {
        weft_world *world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap)});
        ASSERT_TRUE(prepare(world));
        const uint64_t before = weft_world_hash(world);
        const size_t count = weft_entity_count(world);
        refusals = fixture.heap.refusals;
        heap_fail(&fixture.heap, successes, successes % 2 ? 1 : SIZE_MAX);
        const weft_status status = call(world);
        heap_recover(&fixture.heap);
        refusals = fixture.heap.refusals - refusals;
        if (status != WEFT_OK) {
            cr_assert(status == WEFT_ERROR_OUT_OF_MEMORY && refusals, "%zu: %s", successes,
                      weft_last_error_message(world));
            ASSERT_TRUE(weft_world_hash(world) == before && weft_entity_count(world) == count);
            assert_sound(world);
            ASSERT_LOADED(world, call(world));
            failures++;
        }
        ASSERT_TRUE(!result || weft_world_hash(world) == weft_world_hash(result));
        ASSERT_OK(weft_world_destroy(world));
    }
    return failures;
}
