// Saving to memory and loading from it, for tests. Notes go to the fixture's story, a line each.
#ifndef TESTS_PERSIST_SCENES_H
#define TESTS_PERSIST_SCENES_H

#include "support/fixture.h"
#include "support/sample.h"

#define LAST_FORMAT WEFT_FORMAT_BINARY

/// The format of `save`.
extern weft_format scene_format;

/// A test whose body has the fixture's `world`, and runs once for each format.
#define FORMAT_TEST(suite, name)                                                                                       \
    static void suite##_##name##_body(weft_world *world);                                                              \
    Test(suite, name) {                                                                                                \
        for (scene_format = WEFT_FORMAT_JSON; scene_format <= LAST_FORMAT; scene_format++) {                           \
            suite##_##name##_body(fixture_open());                                                                     \
            scenes_close();                                                                                            \
        }                                                                                                              \
    }                                                                                                                  \
    static void suite##_##name##_body(__attribute__((unused)) weft_world *world)

/// The same for JSON alone.
#define JSON_TEST(suite, name)                                                                                         \
    static void suite##_##name##_body(weft_world *world);                                                              \
    Test(suite, name) {                                                                                                \
        suite##_##name##_body(fixture_open());                                                                         \
        scenes_close();                                                                                                \
    }                                                                                                                  \
    static void suite##_##name##_body(__attribute__((unused)) weft_world *world)

/// Checks and frees the worlds and buffers that these calls have made, and closes the fixture.
void scenes_close(void);

/// A world with no types, on the fixture's heap.
weft_world *bare_world(void);

/// One with the types of the fixture's world.
weft_world *twin_world(void);

weft_buffer *new_buffer(void);

/// `desc` gets its destination and format, and `tell_note` unless it has a callback.
const weft_buffer *save_with(weft_world *world, weft_save_desc desc);
const weft_buffer *save(weft_world *world);
const weft_buffer *save_tree(weft_world *world, weft_entity root);

weft_status load_with(weft_world *world, const weft_buffer *saved, weft_load_desc desc);
weft_status load_text_with(weft_world *world, const char *text, weft_load_desc desc);
#define LOAD(world, saved) ASSERT_LOADED(world, load_with(world, saved, (weft_load_desc){0}))
#define LOAD_TEXT(world, text) ASSERT_LOADED(world, load_text_with(world, text, (weft_load_desc){0}))

/// Of the last load.
extern weft_load_result loaded;

/// In a text, ' stands for ". The file is called a.json.
#define ASSERT_TEXT_FAILS(world, text, status, message)                                                                \
    assert_text_fails(world, text, status, message, __FILE__, __LINE__)
#define ASSERT_LOADED(world, call) assert_loaded(world, call, __FILE__, __LINE__)
#define ASSERT_SAME_BYTES(a, b) assert_same_bytes(a, b, __FILE__, __LINE__)

/// The story has this in it. It is not reset.
#define ASSERT_TOLD(part) assert_holds(fixture.story, part, __FILE__, __LINE__)
#define ASSERT_HOLDS(text, part) assert_holds(text, part, __FILE__, __LINE__)

/// The entity's `path` prints as `expected`, in which ' stands for ".
#define ASSERT_SHOWS(world, entity, path, expected) assert_shows(world, entity, path, expected, __FILE__, __LINE__)

/// The entity at a path from the roots, which must exist.
weft_entity entity_at(const weft_world *world, const char *path);

/// With " for each '. It lasts until the next call.
const char *quoted(const char *text);

/// Makes each allocation of `call` fail in turn, in a new world that `prepare` has filled, and returns how often the
/// call then failed. It must change nothing, and succeed when repeated. `result` is NULL, or has the hash that it leads
/// to.
size_t fail_each_allocation_of(weft_status (*call)(weft_world *), bool (*prepare)(weft_world *),
                               const weft_world *result);

void tell_note(const weft_note *note, void *context);
void assert_loaded(const weft_world *world, weft_status status, const char *file, int line);
void assert_text_fails(weft_world *world, const char *text, weft_status status, const char *message, const char *file,
                       int line);
void assert_same_bytes(const weft_buffer *a, const weft_buffer *b, const char *file, int line);
void assert_holds(const char *text, const char *part, const char *file, int line);
void assert_shows(weft_world *world, weft_entity entity, const char *path, const char *expected, const char *file,
                  int line);

#endif
