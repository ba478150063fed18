// Loading what an older build saved.
#include "scenes.h"

typedef enum OldMood { OLD_CALM, OLD_ANGRY, OLD_SLEEPY } OldMood;
WEFT_ENUM_AS("Mood", OldMood, (OLD_CALM, "calm"), (OLD_ANGRY, "angry"), (OLD_SLEEPY, "sleepy"));
typedef struct OldUnit {
    int16_t hp;
    float speed, degrees;
    OldMood mood;
    char title[8];
    weft_entity friend;
    int hq;
} OldUnit;
WEFT_REFLECT_AS("Soldier", OldUnit, hp, speed, degrees, (mood, OldMood), title, friend, hq);

typedef enum Mood { MOOD_BRAVE = 3, MOOD_ANGRY = 5, MOOD_CALM = 9 } Mood;
WEFT_ENUM(Mood, (MOOD_BRAVE, "brave"), (MOOD_ANGRY, "angry"), (MOOD_CALM, "calm"), WEFT_DEFAULT(MOOD_BRAVE));
typedef struct Unit {
    weft_string title;
    Mood mood;
    double speed;
    int64_t health;
    float turns;
    weft_entity ally;
} Unit;
WEFT_REFLECT(Unit, title, (mood, Mood), speed, WEFT_FIELD(health, WEFT_FORMERLY("hp")), turns, ally,
             WEFT_FORMERLY("Soldier"), WEFT_REQUIRES(Position));

static weft_entity angry, sleepy, veteran;

static const weft_buffer *old_save(uint32_t version) {
    weft_world *old = bare_world();
    ASSERT_OK(WEFT_REGISTER(old, OldUnit));
    angry = WEFT_SPAWN(old, (OldUnit, -7, 0.1f, 90, OLD_ANGRY, "major", {0}, 1));
    sleepy = WEFT_SPAWN(old, (OldUnit, 1, 2, 180, OLD_SLEEPY, "", angry, 1));
    veteran = WEFT_INSTANTIATE(old, WEFT_PREFAB(old, "Recruit", (OldUnit, 10, 3, 360, OLD_CALM, "private", {0}, 0)));
    WEFT_MODIFY(old, veteran, OldUnit)->hp = 20;
    return save_with(old, (weft_save_desc){.version = version});
}

FORMAT_TEST(change, fields_and_values_are_matched_by_name) {
    ASSERT_OK(WEFT_REGISTER(world, Unit));
    const weft_buffer *saved = old_save(0);
    ASSERT_FAILS(load_with(world, saved, (weft_load_desc){.strict = true}), WEFT_ERROR_DATA_LOSS);
    LOAD(world, saved);
    const Unit *unit = WEFT_GET(world, angry, Unit);
    ASSERT_TRUE(unit->health == -7 && unit->speed == 0.1f && unit->mood == MOOD_ANGRY &&
                strcmp(unit->title.text, "major") == 0);
    ASSERT_EQUAL(WEFT_GET(world, sleepy, Unit)->mood, MOOD_BRAVE);
    ASSERT_SHOWS(world, veteran, "Unit",
                 "{'title': 'private', 'mood': 'calm', 'speed': 3, 'health': 20, 'turns': 0, 'ally': null}");
    ASSERT_TRUE(WEFT_HAS(world, angry, Position) && WEFT_HAS(world, veteran, Position));
    static const char *const told[] = {"Soldier is now called Unit", "hq", "degrees", "turns", "hp", "speed", "sleepy"};
    for (size_t i = 0; i < COUNT_OF(told); i++) {
        ASSERT_TOLD(told[i]);
    }
    ASSERT_TRUE(!strstr(fixture.story, "hp is now called"));
}

static bool migrate_unit(const weft_migration *migration, void *refuses) {
    Unit *unit = migration->value;
    float degrees;
    weft_buffer mood = {0};
    ASSERT_TRUE(migration->component.id == WEFT_COMPONENT(Unit).id && migration->version == 3);
    if (weft_migration_read(migration, "degrees", WEFT_TYPE_F32, &degrees) == WEFT_OK) {
        unit->turns = degrees / 360;
        ASSERT_OK(weft_migration_read(migration, "friend", WEFT_TYPE_ENTITY, &unit->ally));
        ASSERT_STATUS(weft_migration_read(migration, "title", WEFT_TYPE_F32, &degrees), WEFT_ERROR_TYPE_MISMATCH);
        ASSERT_OK(weft_migration_get_text(migration, "mood", &mood));
        unit->mood = strcmp(mood.data, "sleepy") == 0 ? MOOD_CALM : unit->mood;
    }
    weft_buffer_free(&mood);
    return !refuses;
}

FORMAT_TEST(change, a_callback_does_the_rest) {
    ASSERT_OK(WEFT_REGISTER(world, Unit));
    const weft_entity first = WEFT_SPAWN(world, Position);
    const weft_buffer *saved = old_save(3);
    ASSERT_FAILS(load_with(world, saved, (weft_load_desc){.migrate = migrate_unit, .context = world}),
                 WEFT_ERROR_HOOK_FAILED);
    ASSERT_EQUAL(weft_entity_count(world), 1);
    ASSERT_LOADED(world, load_with(world, saved, (weft_load_desc){.migrate = migrate_unit, .version = 4}));
    ASSERT_EQUAL(loaded.version, 3);
    float turns = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Unit)), it) {
        const Unit *unit = WEFT_ITER_GET(it, Unit);
        turns += unit->turns;
        ASSERT_TRUE(unit->turns != 0.5f || (unit->mood == MOOD_CALM && unit->ally.id != first.id &&
                                            WEFT_GET(world, unit->ally, Unit)->health == -7));
    }
    ASSERT_EXACTLY(turns, 1.75);
}

static bool double_health(const weft_migration *migration, void *context) {
    (void)context;
    ((Health *)migration->value)->max *= 2;
    return true;
}

FORMAT_TEST(change, a_new_version_alone_calls_it_too) {
    const weft_entity entity = WEFT_SPAWN(world, Health);
    const weft_buffer *saved = save_with(world, (weft_save_desc){.version = 1});
    for (uint32_t version = 1; version <= 2; version++) {
        weft_world *other = twin_world();
        ASSERT_LOADED(other, load_with(other, saved, (weft_load_desc){.migrate = double_health, .version = version}));
        ASSERT_EQUAL(WEFT_GET(other, entity, Health)->max, 100 * version);
    }
}

FORMAT_TEST(change, a_requirement_that_the_file_knew_is_not_forced) {
    weft_world *other = twin_world();
    ASSERT_TRUE(WEFT_REGISTER(world, Unit) == WEFT_OK && WEFT_REGISTER(other, Unit) == WEFT_OK);
    ASSERT_OK(WEFT_REMOVE(world, WEFT_SPAWN(world, Unit), Position));
    LOAD(other, save(world));
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
}

JSON_TEST(change, a_value_that_was_edited_for_the_new_type_loads_under_old_descriptions) {
    ASSERT_OK(WEFT_REGISTER(world, Unit));
    LOAD_TEXT(world, "{types: {Unit: {fields: {title: 'i32', hq: 'i32'}}}, entities: [{components: {Unit: {title: 4, "
                     "hq: 1, turns: 2}}}]}");
    ASSERT_SHOWS(world, loaded.root, "Unit.turns", "2");
    ASSERT_TOLD("Unit.title now takes a text in quotes, so its value was dropped");
}

JSON_TEST(change, an_unknown_type_keeps_its_default) {
    weft_world *editor = bare_world();
    LOAD_TEXT(editor, "{types: {Health: {fields: {current: 'i32', max: 'i32'}, default: {current: 80, max: 100}}},"
                      "entities: [{components: {Health: {current: 5}}}]}");
    ASSERT_OK(weft_path_set_text(editor, loaded.root, "Health.current", "6"));
    LOAD(world, save(editor));
    ASSERT_SHOWS(world, loaded.root, "Health", "{'current': 6, 'max': 100}");
}

static const weft_buffer *prefab_file;

static bool open_prefab(const char *file, weft_source *source, void *context) {
    (void)file;
    (void)context;
    *source = (weft_source){.bytes = prefab_file->data, .size = prefab_file->size};
    return true;
}

static bool scale_health(const weft_migration *migration, void *context) {
    Health *health = migration->value;
    (void)context;
    *health = (Health){health->current * 10, health->max * 10};
    return true;
}

FORMAT_TEST(change, what_an_instance_has_from_its_prefab_is_migrated_once) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship", (Health, 1, 2));
    const weft_entity one = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, ship, "Plain"), (Health, 3, 2));
    const weft_load_desc desc = {.migrate = scale_health, .version = 2, .open = open_prefab};
    weft_world *together = twin_world(), *apart = twin_world();
    ASSERT_LOADED(together, load_with(together, save(world), desc));
    ASSERT_SHOWS(together, one, "Health", "{'current': 30, 'max': 20}");

    // The prefab's file has been brought up to date, and the scene has not.
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    prefab_file = save_with(together, (weft_save_desc){.only = {.roots = &ship, .root_count = 1}, .version = 2});
    ASSERT_LOADED(apart, load_with(apart, save(world), desc));
    ASSERT_SHOWS(apart, one, "Health", "{'current': 30, 'max': 20}");
}

FORMAT_TEST(change, a_file_of_a_later_game_is_reported) {
    const weft_buffer *saved = save_with(world, (weft_save_desc){.version = 3});
    ASSERT_FAILS(load_with(world, saved, (weft_load_desc){.version = 2, .strict = true}), WEFT_ERROR_DATA_LOSS);
    ASSERT_OK(load_with(world, saved, (weft_load_desc){.version = 4}));
    ASSERT_TOLD("the file's version is 3 and the program's is 4");
}

JSON_TEST(change, an_editor_does_not_cut_one_file_to_fit_another) {
    const char *wider = "{types: {H: {fields: {a: 'u8', b: 'u8'}}}, entities: [{components: {H: {a: 1, b: 2}}}]}";
    LOAD_TEXT(world, "{types: {H: {fields: {a: 'u8'}}}, entities: [{components: {H: {a: 1}}}]}");
    ASSERT_FAILS(load_text_with(world, wider, (weft_load_desc){0}), WEFT_ERROR_DATA_LOSS);
    ASSERT_OK(load_text_with(world, wider, (weft_load_desc){.drop_unknown = true}));
}

typedef struct WholeScore {
    int32_t points;
} WholeScore;
WEFT_REFLECT_AS("Score", WholeScore, points);

typedef struct RealScore {
    float points;
} RealScore;
WEFT_REFLECT_AS("Score", RealScore, points);

FORMAT_TEST(change, a_digit_that_a_float_cannot_hold_is_a_loss) {
    ASSERT_OK(WEFT_REGISTER(world, WholeScore));
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (WholeScore, 16777216));
    const weft_entity holders[] = {WEFT_SPAWN(world, (WholeScore, -3)),
                                   WEFT_INSTANTIATE(world, prefab, (WholeScore, 7))};
    weft_world *newer = bare_world();
    ASSERT_OK(WEFT_REGISTER(newer, RealScore));
    ASSERT_LOADED(newer, load_with(newer, save(world), (weft_load_desc){.strict = true}));
    for (size_t i = 0; i < 2; i++) {
        ASSERT_OK(WEFT_SET(world, holders[i], WholeScore, -16777217));
        ASSERT_STATUS(load_with(newer, save(world), (weft_load_desc){.strict = true}), WEFT_ERROR_DATA_LOSS);
        ASSERT_HOLDS(weft_last_error_message(newer), "Score.points was -16777217, and is now the nearest float");
        ASSERT_OK(WEFT_SET(world, holders[i], WholeScore, 1));
    }
}
