#include "support/fixture.h"

typedef struct settings {
    char word[8];
    weft_status outcome;
} settings;

static void tell_notice(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell("+%s", (const char *)notice->context);
}

// Adds a system and an observer that tell the word.
static weft_status set_up(weft_world *world, void *config) {
    settings *own = config;
    ASSERT_EQUAL((uintptr_t)config % 64, 0);
    tell("<%s", own->word);
    ASSERT_OK(WEFT_REGISTER(world, Position, Stranger));
    add_teller(own->word, (weft_system_desc){0});
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, tell_notice, own->word, Enemy));
    return own->outcome;
}

static void tear_down(weft_world *world, void *config) {
    tell("%s%zu>", ((settings *)config)->word, weft_entity_count(world) + WEFT_SINGLETON_HAS(world, Health));
}

#define MODULE(module_name, word, ...)                                                                                 \
    {                                                                                                                  \
        .name = module_name, .setup = set_up, .teardown = tear_down, .config_size = sizeof(settings),                  \
        .default_config = &(const settings){word, WEFT_OK}, __VA_ARGS__                                                \
    }
#define NEEDS(module) .dependencies = (const weft_module_desc *const[]){&module}, .dependency_count = 1

static const weft_module_desc physics = MODULE("physics", "p", .dependency_count = 0);
static const weft_module_desc game = MODULE("game", "g", NEEDS(physics));
static const weft_module_desc editor = MODULE("editor", "e", NEEDS(physics));

static weft_module import(const weft_module_desc *desc, const settings *config) {
    weft_module module = weft_module_import(fixture.world, desc, config);
    ASSERT_MADE(module);
    return module;
}

static weft_module_info info_of(weft_module module) {
    weft_module_info info = {0};
    ASSERT_OK(weft_module_get_info(fixture.world, module, &info));
    return info;
}

static void assert_active(const char *story) {
    ASSERT_OK(weft_destroy(fixture.world, WEFT_SPAWN(fixture.world, Enemy)));
    ASSERT_FRAME(1, story);
}

WORLD_TEST(module, is_imported_once_after_its_dependencies) {
    weft_module first = import(&game, NULL);
    weft_module second = import(&editor, NULL);
    ASSERT_EQUAL(import(&game, NULL).id, first.id);
    ASSERT_STORY("<p<g<e");
    assert_active("+p+g+epge");
    weft_module_info info = info_of(second);
    ASSERT_TRUE(strcmp(info.name, "editor") == 0 && info.enabled && info.dependency_count == 1);
    ASSERT_EQUAL(info.dependencies[0].id, weft_module_find(world, "physics").id);
    ASSERT_TRUE(weft_module_count(world) == 3 && weft_module_at(world, 2).id == second.id);
    ASSERT_TRUE(!weft_module_at(world, 3).id && !weft_module_find(world, "sound").id);
}

WORLD_TEST(module, keeps_a_copy_of_its_configuration_and_refuses_one_that_it_would_ignore) {
    settings config = {"x", WEFT_OK};
    weft_module module = import(&physics, &config);
    config.word[0] = 'y';
    ASSERT_REFUSED(weft_module_import(world, &physics, &config).id, WEFT_ERROR_CONFLICT);
    assert_message_names("physics");
    import(&game, NULL);
    ASSERT_FRAME(1, "<x<gxg");
    ASSERT_EQUAL(((settings *)info_of(module).config)->word[0], 'x');
}

static weft_status tell_config(weft_world *world, void *config) {
    (void)world;
    tell("%d", config ? *(int *)config : -1);
    return WEFT_OK;
}

WORLD_TEST(module, has_a_configuration_of_zeros_by_default_and_none_without_a_size) {
    ASSERT_MADE(weft_module_import(world, &(weft_module_desc){.name = "a", tell_config, .config_size = 4}, NULL));
    ASSERT_MADE(weft_module_import(world, &(weft_module_desc){.name = "b", tell_config}, NULL));
    ASSERT_STORY("0-1");
}

WORLD_TEST(module, owns_the_systems_and_the_new_types_of_its_setup_and_no_others) {
    weft_module module = import(&game, NULL);
    weft_system_info info = {0};
    ASSERT_OK(weft_system_get_info(world, weft_system_find(world, "g"), &info));
    ASSERT_EQUAL(info.module.id, module.id);
    ASSERT_OK(weft_system_get_info(world, add_teller("host", (weft_system_desc){0}), &info));
    ASSERT_EQUAL(info.module.id, 0);
    ASSERT_EQUAL(weft_component_module(world, WEFT_COMPONENT(Stranger)).id, weft_module_find(world, "physics").id);
    ASSERT_EQUAL(weft_component_module(world, WEFT_COMPONENT(Position)).id, 0);
}

WORLD_TEST(module, disables_its_systems_and_observers_and_leaves_them_their_own_setting) {
    weft_module module = import(&game, NULL);
    ASSERT_STORY("<p<g");
    ASSERT_OK(weft_module_enable(world, module, false));
    ASSERT_TRUE(!info_of(module).enabled);
    assert_active("+pp");
    ASSERT_OK(weft_module_enable(world, module, true));
    assert_active("+p+gpg");
    ASSERT_OK(weft_system_enable(world, weft_system_find(world, "g"), false));
    ASSERT_OK(weft_module_enable(world, module, false));
    ASSERT_OK(weft_module_enable(world, module, true));
    assert_active("+p+gp");
}

WORLD_TEST(module, removal_takes_its_systems_and_observers_and_leaves_its_data_for_the_next_import) {
    weft_module module = import(&physics, NULL);
    weft_system system = weft_system_find(world, "p");
    weft_entity entity = WEFT_SPAWN(world, (Stranger, 5));
    ASSERT_OK(weft_module_remove(world, module));
    assert_active("<pp1>");
    ASSERT_TRUE(weft_system_restore(world, system) != WEFT_OK);
    ASSERT_TRUE(!weft_module_count(world) && !weft_module_find(world, "physics").id);
    ASSERT_EQUAL(weft_component_module(world, WEFT_COMPONENT(Stranger)).id, 0);
    import(&physics, NULL);
    ASSERT_FAILS(weft_module_remove(world, module), WEFT_ERROR_STALE_HANDLE);
    assert_active("<p+pp");
    ASSERT_EQUAL(WEFT_GET(world, entity, Stranger)->number, 5);
}

static weft_status set_up_with_a_phase(weft_world *world, void *config) {
    (void)config;
    weft_phase phase = weft_phase_add(world, &(weft_phase_desc){.name = "Own", .before = WEFT_ON_RENDER});
    ASSERT_MADE(phase);
    add_teller("own", (weft_system_desc){.phase = phase});
    return WEFT_OK;
}

WORLD_TEST(module, that_adds_a_phase_can_be_imported_again) {
    const weft_module_desc desc = {.name = "phased", .setup = set_up_with_a_phase};
    ASSERT_OK(weft_module_remove(world, import(&desc, NULL)));
    ASSERT_EQUAL(weft_phase_count(world), 7);
    import(&desc, NULL);
    ASSERT_EQUAL(weft_phase_count(world), 7);
    ASSERT_FRAME(1, "own");
}

static weft_status set_up_around_an_import(weft_world *world, void *config) {
    import(config, NULL);
    add_teller("outer", (weft_system_desc){0});
    return weft_last_error(world);
}

WORLD_TEST(module, cannot_be_removed_while_another_lists_or_has_imported_it) {
    const weft_module_desc desc = {
        .name = "outer", .setup = set_up_around_an_import, .config_size = sizeof game, .default_config = &game};
    weft_module outer = import(&desc, NULL);
    ASSERT_EQUAL(weft_module_at(world, 0).id, outer.id);
    ASSERT_FAILS(weft_module_remove(world, weft_module_find(world, "physics")), WEFT_ERROR_BUSY);
    assert_message_names("game");
    ASSERT_FAILS(weft_module_remove(world, weft_module_find(world, "game")), WEFT_ERROR_BUSY);
    ASSERT_OK(weft_module_remove(world, outer));
    ASSERT_FRAME(1, "<p<gpg");
    ASSERT_OK(weft_module_remove(world, weft_module_find(world, "game")));
}

WORLD_TEST(module, a_failed_setup_undoes_all_that_the_call_imported_and_nothing_else) {
    const settings failing = {"g", WEFT_ERROR_IO};
    ASSERT_REFUSED(weft_module_import(world, &game, &failing).id, WEFT_ERROR_IO);
    assert_message_names("game");
    ASSERT_EQUAL(weft_module_count(world), 0);
    assert_active("<p<gp0>");
    import(&physics, NULL);
    ASSERT_REFUSED(weft_module_import(world, &game, &failing).id, WEFT_ERROR_IO);
    assert_active("<p<g+pp");
    ASSERT_OK(weft_module_remove(world, weft_module_find(world, "physics")));
}

static const weft_module_desc egg;
static const weft_module_desc hen = MODULE("hen", "h", NEEDS(egg));
static const weft_module_desc egg = MODULE("egg", "e", NEEDS(hen));

WORLD_TEST(module, a_cycle_is_refused_with_the_names_in_it) {
    ASSERT_REFUSED(weft_module_import(world, &hen, NULL).id, WEFT_ERROR_CYCLE);
    assert_message_names("hen");
    assert_message_names("egg");
    ASSERT_EQUAL(weft_module_count(world), 0);
    ASSERT_STORY("");
}

WORLD_TEST(shutdown, tears_modules_down_after_the_entities_and_singletons_and_before_their_dependencies) {
    import(&game, NULL);
    ASSERT_MADE(WEFT_SPAWN(world, Position));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    fixture_close();
    ASSERT_STORY("<p<gg0>p0>");
}

static weft_status set_up_ordered(weft_world *world, void *config) {
    const weft_phase phase = *(const weft_phase *)config;
    weft_system first = add_teller("a", (weft_system_desc){.phase = phase});
    return weft_system_order(world, first, add_teller("b", (weft_system_desc){.phase = phase}));
}

WORLD_TEST(module, the_order_of_its_systems_goes_with_it) {
    const weft_module_desc ordered = {.name = "ordered", .setup = set_up_ordered, .config_size = sizeof(weft_phase)};
    ASSERT_OK(weft_module_remove(world, weft_module_import(world, &ordered, &WEFT_ON_UPDATE)));
    ASSERT_MADE(weft_module_import(world, &ordered, &WEFT_ON_RENDER));
    ASSERT_FRAME(0, "ab");
}

static struct {
    weft_query query, parsed, destroyed_by_hand;
    weft_sorted view;
} made;

static weft_status set_up_queries(weft_world *world, void *config) {
    made.query = WEFT_QUERY(world, WEFT_READ(Position));
    made.parsed = weft_query_parse(world, "Position.x < 5", NULL);
    made.destroyed_by_hand = WEFT_QUERY(world, WEFT_READ(Position));
    made.view = WEFT_SORTED(world, "Position.x", WEFT_READ(Position));
    ASSERT_TRUE(made.query.id && made.parsed.id && made.view.id);
    return ((settings *)config)->outcome;
}

static void tear_down_queries(weft_world *world, void *config) {
    (void)config;
    tell("%zu", weft_query_count(world, made.query));
    ASSERT_OK(weft_query_destroy(world, made.destroyed_by_hand));
}

static const weft_module_desc seeker = {
    .name = "seeker", .setup = set_up_queries, .teardown = tear_down_queries, .config_size = sizeof(settings)};

static void assert_queries_gone(weft_world *world) {
    ASSERT_FAILS(weft_query_destroy(world, made.query), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_query_destroy(world, made.parsed), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_sorted_destroy(world, made.view), WEFT_ERROR_STALE_HANDLE);
}

WORLD_TEST(module, owns_the_queries_and_views_that_its_setup_made) {
    spawn_numbered(world, NULL, 3);
    const weft_module module = import(&seeker, NULL);
    const weft_query hosts = WEFT_QUERY(world, WEFT_READ(Position));
    WEFT_EACH (world, made.query, it) {
        ASSERT_FAILS(weft_module_remove(world, module), WEFT_ERROR_BUSY);
    }
    ASSERT_OK(weft_module_remove(world, module));
    ASSERT_STORY("3");
    assert_queries_gone(world);

    ASSERT_REFUSED(weft_module_import(world, &seeker, &(settings){"", WEFT_ERROR_IO}).id, WEFT_ERROR_IO);
    assert_queries_gone(world);
    ASSERT_EQUAL(weft_query_count(world, hosts), 3);
}
