// Projects in a scratch folder, whose games are really compiled.
#include "fixture.h"
#include "physics/physics.h"
#include "project/diagnostics.h"
#include "project/project.h"
#include "project/system.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define QUICK_FLAGS "\"compile_flags\": \"-O0 -g0\""

static char scratch[PATH_MAX], messages[16384];
static render_device *device;
static project *game;

static void record(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)context;
    const char *slash = file ? strrchr(file, '/') : NULL;
    const size_t used = strlen(messages);
    snprintf(messages + used, sizeof messages - used, "%c %s:%d %s\n", "IWE"[level], slash ? slash + 1 : "", line,
             message);
}

static void assert_has(const char *text, const char *part) {
    cr_assert(text && strstr(text, part), "\"%s\" is not in:\n%s", part, text ? text : "NULL");
}

static void assert_logged(const char *part) {
    assert_has(messages, part);
    messages[0] = 0;
}

static void assert_done(bool done, const char *call, int line) {
    cr_assert(done, "line %d: %s failed:\n%s", line, call, messages);
}
#define ASSERT_DONE(call) assert_done(call, #call, __LINE__)

static void put(const char *file, const char *text) {
    ASSERT_DONE(write_file(file, text, strlen(text)));
}

static project_desc desc_of(const char *folder) {
    return (project_desc){.folder = folder, .device = device, .log = record, .editing = true};
}

static project *try_open(const char *folder) {
    const project_desc desc = desc_of(folder);
    return project_open(&desc);
}

static void reopen(void) {
    project_close(game);
    ASSERT_DONE((game = try_open(".")));
}

// The folder's name needs quoting for both Ninja and the shell.
static void begin(void) {
    snprintf(scratch, sizeof scratch, "%s/weft-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    ASSERT_DONE(mkdtemp(scratch) && chdir(scratch) == 0);
    setenv("XDG_CACHE_HOME", path_in(scratch, "cache").text, 1);
    setenv("XDG_STATE_HOME", path_in(scratch, "state").text, 1);
    device = render_open(&(render_desc){.backend = "none"});
    const project_desc desc = desc_of("my $game's");
    ASSERT_DONE(project_create(&desc) && chdir(desc.folder) == 0);
    put(PROJECT_FILE, "{" QUICK_FLAGS "}");
    reopen();
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(name);
}

#define PROJECT_TEST(suite, name)                                                                                      \
    static void name(void);                                                                                            \
    Test(suite, name) {                                                                                                \
        begin();                                                                                                       \
        name();                                                                                                        \
        project_close(game);                                                                                           \
        render_close(device);                                                                                          \
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);                                                          \
    }                                                                                                                  \
    static void name(void)

static project_info info(void) {
    return project_get_info(game);
}

static weft_world *world(void) {
    return info().world;
}

// As an editor would: in a transaction.
static weft_entity add_entity(const char *name, const char *component) {
    ASSERT_OK(weft_transaction_begin(world(), "Add"));
    const weft_entity made = WEFT_SPAWN(world(), (weft_name, weft_string_borrow(name)));
    ASSERT_OK(weft_add(world(), made, weft_component_find(world(), component)));
    ASSERT_OK(weft_transaction_commit(world()));
    return made;
}

static double number_at(weft_entity entity, const char *field) {
    weft_buffer text = {0};
    ASSERT_DONE(weft_path_get_text(world(), entity, field, &text) == WEFT_OK);
    const double number = strtod(text.data, NULL);
    weft_buffer_free(&text);
    return number;
}

static void run(int frames) {
    for (int i = 0; i < frames; i++) {
        ASSERT_DONE(project_frame(game, 1.0F / 60));
    }
}

static bool is_active(const char *system) {
    weft_system_info found;
    return weft_system_get_info(world(), weft_system_find(world(), system), &found) == WEFT_OK && !found.removed;
}

PROJECT_TEST(project, what_cannot_be_opened_or_made_is_refused_with_the_cause) {
    ASSERT_TRUE(!try_open("absent"));
    assert_logged("\"absent\": No such file");
    ASSERT_TRUE(!try_open("assets"));
    assert_logged("it has no project.json");
    const project_desc here = desc_of(".");
    ASSERT_TRUE(!project_create(&here));
    assert_logged("not empty");

    const weft_entity kept = add_entity("kept", "Transform");
    put("broken.json", "{\"entities\": [\n{\"name\" 1}]}");
    ASSERT_TRUE(!project_open_scene(game, "broken.json"));
    assert_has(project_error(game), "broken.json:2:");
    ASSERT_TRUE(!project_save_scene(game, "absent/scene.json") && !project_save_scene(game, "./" PROJECT_FILE));
    ASSERT_TRUE(weft_alive(world(), kept) && info().modified);
    assert_has(info().scene, "/scene.json");

    ASSERT_TRUE(!project_scene_file_has_changed(game) && rename("broken.json", "scene.json") == 0);
    ASSERT_TRUE(project_scene_file_has_changed(game));
    messages[0] = 0;
    reopen();
    assert_logged("scene.json:2:");
    ASSERT_TRUE(!info().scene && project_save_scene(game, "scene.json") && !project_scene_file_has_changed(game));

    put(PROJECT_FILE, "{\n\"sorces\": \"src\"}");
    ASSERT_TRUE(!try_open(PROJECT_FILE));
    assert_has(messages, "project.json:2:1");
    assert_logged("did you mean \"sources\"");
    put(PROJECT_FILE, "{\"sources\": \"absent\"}");
    reopen();
    ASSERT_TRUE(!project_wait_for_build(game));
    assert_logged("/absent: No such file");
}

// The fixture was written by the first release, and every later one must open it. Never write it anew.
PROJECT_TEST(project, one_of_version_1_opens_whole) {
    project_close(game);
    messages[0] = 0;
    ASSERT_DONE((game = try_open(FIXTURES "/v1")) && project_wait_for_build(game) && is_active("spin"));
    cr_assert_str_eq(info().name, "Version one");
    assert_has(info().assets, "/v1/art");
    assert_has(info().scene, "/v1/levels/first.json");
    ASSERT_DONE(!strstr(messages, "W :") && !strstr(messages, "E :") && !info().modified);
    ASSERT_EQUAL(weft_entity_count(world()), 26);
    const weft_entity crate = weft_find_path(world(), WEFT_NULL_ENTITY, "Stack/Crate 5");
    ASSERT_TRUE(weft_is_instance_of(world(), crate, weft_find_prefab(world(), "Crate")));
    ASSERT_EXACTLY(number_at(crate, "Transform.position[1]"), 1.5);
    ASSERT_EXACTLY(number_at(weft_find_prefab(world(), "Ball"), "RigidBody.mass"), 4);
    ASSERT_EXACTLY(number_at(weft_find(world(), "Gem"), "Spin.speed"), 90);
}

PROJECT_TEST(project, one_of_a_later_version_is_refused_as_such) {
    put(PROJECT_FILE, "{\"sources\": [\"a\", \"b\"], \"versions\": 0, \"version\": 2}");
    ASSERT_TRUE(!try_open("."));
    assert_logged("is of version 2, and this program reads up to 1");
}

Test(project, diagnostics_are_split_into_level_file_line_and_message) {
    static const char *const cases[][2] = {
        {"/a b/c:d.c:12:5: error: expected ';': note: this", "E c:d.c:12 expected ';': note: this\n"},
        {"/src/a.h:3:10: fatal error: b.h: No such file", "E a.h:3 b.h: No such file\n"},
        {"/src/a.c:7: warning: \"X\" redefined", "W a.c:7 \"X\" redefined\n"},
        {"/src/a.c:8:1: note: declared here", "I a.c:8 declared here\n"},
        {"cc: error: unrecognized option '-fwarp'", "E :0 unrecognized option '-fwarp'\n"},
        {"/usr/bin/ld: 1.o:/src/a.c:4: multiple definition of `f'", "E a.c:4 multiple definition of `f'\n"},
        {"    9 |     puts(\"a.c:1: error: quoted\");", ""},
        {"/src/a.c: In function 'f':", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        path line = path_of("%s", cases[i][0]);
        diagnostic found;
        messages[0] = 0;
        if (diagnostic_parse(line.text, &found)) {
            record(found.level, found.file, found.line, found.message, NULL);
        }
        cr_assert(strcmp(messages, cases[i][1]) == 0, "%s gave %s", cases[i][0], messages);
    }
}

PROJECT_TEST(project, a_new_component_builds_without_a_warning_and_a_bad_name_is_refused) {
    static const char *const refused[][2] = {{"", "needs a name"},
                                             {"3D", "capital"},
                                             {"int", "capital"},
                                             {"Hit points", "only"},
                                             {"../Up", "only"},
                                             {"NULL", "C library"},
                                             {"WeftWorld", "the library"},
                                             {"Rigidbody", "the type RigidBody"},
                                             {"EnemyAIState", "src/enemy_ai_state.c"}};
    assert_has(project_new_component(game, "EnemyAIState"), "/src/enemy_ai_state.c");
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++) {
        ASSERT_TRUE(!project_new_component(game, refused[i][0]));
        assert_logged(refused[i][1]);
    }
    ASSERT_DONE(project_wait_for_build(game) && !strstr(messages, "W "));
    ASSERT_TRUE(!info().modified && is_active("enemy_ai_state_fixed_update"));
    const weft_entity enemy = add_entity("enemy", "EnemyAIState");
    ASSERT_DONE(project_step(game));
    run(3);
    ASSERT_EXACTLY((float)number_at(enemy, "EnemyAIState.elapsed"), 1.0F / 60);

    // The next editor reads the scene before it has the code.
    ASSERT_DONE(project_stop(game));
    ASSERT_OK(weft_system_remove(world(), weft_system_find(world(), "enemy_ai_state_update")));
    ASSERT_DONE(project_save_scene(game, NULL));
    reopen();
    ASSERT_TRUE(info().build == PROJECT_BUILDING && number_at(enemy, "EnemyAIState.speed") == 1);
    ASSERT_DONE(project_wait_for_build(game));
    ASSERT_TRUE(!is_active("enemy_ai_state_update") && is_active("enemy_ai_state_fixed_update") && !info().modified);

    // Only the code can say what this one means.
    put("scene.json", "{types: {EnemyAIState: {fields: {speed: 'f32'}}},"
                      " entities: [{name: 'typed', components: {EnemyAIState: {elapsed: 7}}}]}");
    reopen();
    ASSERT_EXACTLY(number_at(weft_find(world(), "typed"), "EnemyAIState.elapsed"), 7);
}

// It counts in OnRender, which a pause alone would not stop.
static const char counter[] = "#include \"project/game.h\"\n"
                              "#include \"parts/rate.h\"\n"
                              "typedef struct { int count, starts; } Counter;\n"
                              "WEFT_REFLECT(Counter, count, starts);\n"
                              "static void count(Counter *self) { self->count += RATE; }\n"
                              "WEFT_SYSTEM(count, WEFT_WRITE(Counter));\n"
                              "static void start(Counter *self) { self->starts++; }\n"
                              "WEFT_SYSTEM(start, WEFT_WRITE(Counter));\n"
                              "static weft_status set_up(weft_world *world, void *config) {\n"
                              "    WEFT_REGISTER(world, Counter);\n"
                              "    WEFT_ADD_SYSTEM(world, count, .phase = WEFT_ON_RENDER);\n"
                              "    return RATE > 1 && WEFT_ADD_SYSTEM(world, start, .phase = WEFT_ON_START).id ? "
                              "WEFT_SINGLETON_ADD(world, Counter) : WEFT_OK;\n"
                              "}\n"
                              "static const weft_module_desc module = {.name = \"counter\", .setup = set_up};\n"
                              "GAME_MODULE(module);\n";

// Returns how many polls it took, which would be few if one of them waited for the compiler.
static int poll_until(project_build_state state) {
    int polls = 0;
    for (bool begun = false; !begun || info().build == PROJECT_BUILDING; polls++) {
        project_poll(game);
        begun |= info().build == PROJECT_BUILDING;
        usleep(1000);
    }
    ASSERT_DONE(info().build == state);
    return polls;
}

PROJECT_TEST(project, changes_of_the_sources_arrive_during_play_and_stop_restores_the_scene) {
    ASSERT_DONE(make_folder("src/parts"));
    put("src/parts/rate.h", "#define RATE 1\n");
    put("src/counter.c", counter);
    ASSERT_TRUE(poll_until(PROJECT_BUILT) > 3);
    const weft_entity counted = add_entity("counted", "Counter"), body = add_entity("body", "RigidBody");
    run(2);
    ASSERT_TRUE(number_at(counted, "Counter.count") == 0 && number_at(body, "Transform.position[1]") == 0);
    const uint64_t edited = weft_world_hash(world());
    ASSERT_DONE(project_play(game));
    run(2);
    ASSERT_TRUE(number_at(counted, "Counter.count") == 2 && number_at(body, "Transform.position[1]") < 0);
    ASSERT_TRUE(!project_save_scene(game, NULL));

    put("src/parts/rate.h", "\n#error no rate\nWEFT_REFLECT(weft_entity, typo);\n");
    poll_until(PROJECT_BUILD_FAILED);
    ASSERT_DONE(strstr(messages, "typo") && !strstr(messages, "of macro 'WEFT_PP"));
    assert_has(messages, "E rate.h:2 ");
    assert_logged("the old code goes on");
    run(1);
    ASSERT_EXACTLY(number_at(counted, "Counter.count"), 3);
    ASSERT_OK(weft_destroy(world(), body));
    ASSERT_OK(weft_system_remove(world(), weft_system_find(world(), "step_physics")));
    ASSERT_DONE(project_stop(game));
    ASSERT_EQUAL(weft_world_hash(world()), edited);
    ASSERT_TRUE(is_active("step_physics") && info().modified && weft_undo_count(world()) == 2);

    ASSERT_DONE(project_save_scene(game, NULL) && project_play(game));
    put("src/parts/rate.h", "#define RATE 100\n");
    poll_until(PROJECT_BUILT);
    assert_logged("Reloaded the game");
    for (int play = 0; play < 2; play++) {
        ASSERT_DONE(project_play(game));
        run(2);
        ASSERT_TRUE(number_at(counted, "Counter.count") == 200 && number_at(counted, "Counter.starts") == 1);
        ASSERT_DONE(project_stop(game));
        ASSERT_TRUE(weft_singleton_has(world(), weft_component_find(world(), "Counter")) && !info().modified);
    }

    ASSERT_DONE(project_play(game) && rename("src/counter.c", "counter.c") == 0);
    poll_until(PROJECT_BUILT);
    ASSERT_DONE(project_stop(game));
    ASSERT_TRUE(!is_active("count") && number_at(counted, "Counter.count") == 0 && !info().modified);

    // The user has not removed the system, so it comes back with its file.
    ASSERT_DONE(project_save_scene(game, NULL) && rename("counter.c", "src/counter.c") == 0);
    poll_until(PROJECT_BUILT);
    ASSERT_TRUE(is_active("count"));
    ASSERT_DONE(project_open_scene(game, "scene.json") && is_active("count"));
    ASSERT_DONE(!strstr(messages, "E "));
}

static void die_after_an_edit(bool in_play) {
    project_close(game);
    game = NULL;
    const pid_t child = fork();
    if (child == 0) {
        reopen();
        add_entity(in_play ? "before play" : "unsaved", "RigidBody");
        if (in_play && project_play(game)) {
            add_entity("during play", "Transform");
            run(5);
        }
        project_poll(game);
        project_wait_for_build(game);
        raise(SIGKILL);
    }
    int status = 0;
    ASSERT_DONE(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    reopen();
}

PROJECT_TEST(project, the_edited_scene_outlives_the_editor_until_it_is_recovered_or_discarded) {
    add_entity("given up", "Transform");
    project_poll(game);
    project *second = try_open(".");
    ASSERT_TRUE(second && !project_recoverable(second));
    project_close(second);
    reopen();
    ASSERT_TRUE(!project_recoverable(game));

    die_after_an_edit(true);
    reopen();
    assert_has(project_recoverable(game), "scene.json");
    ASSERT_TRUE(!weft_find(world(), "before play").id);
    ASSERT_DONE(project_recover(game) && !project_scene_file_has_changed(game));
    ASSERT_TRUE(!weft_find(world(), "during play").id && info().modified && !project_recoverable(game));
    ASSERT_EXACTLY(number_at(weft_find(world(), "before play"), "Transform.position[1]"), 0);
    ASSERT_DONE(project_save_scene(game, NULL));

    die_after_an_edit(false);
    ASSERT_TRUE(project_recoverable(game) && weft_find(world(), "before play").id);
    project_discard_recoverable(game);
    reopen();
    ASSERT_TRUE(!project_recoverable(game));
}

static size_t count_matches(const char *query) {
    return weft_query_count(world(), weft_query_parse(world(), query, NULL));
}

PROJECT_TEST(battle, follows_edits_of_its_configuration_while_it_plays) {
    put(PROJECT_FILE,
        "{\"sources\": \"" EXAMPLES "/battle/game\", \"scene\": \"" EXAMPLES "/battle/scene.json\"," QUICK_FLAGS "}");
    reopen();
    ASSERT_DONE(project_wait_for_build(game) && project_play(game));
    weft_entity fleet = {0};
    WEFT_EACH (world(), weft_query_parse(world(), "Fleet", NULL), it) {
        ASSERT_OK(weft_path_set_text(world(), fleet = it.entity, "Fleet.size", "0"));
    }
    ASSERT_OK(weft_path_set_text(world(), fleet, "Fleet.size", "5"));
    run(40);
    ASSERT_EQUAL(count_matches("Helm"), 5);

    ASSERT_OK(weft_path_set_text(world(), weft_find_prefab(world(), "leviathan"), "Ship.speed", "0.125"));
    project_rebuild(game);
    ASSERT_DONE(project_wait_for_build(game));
    run(120);
    WEFT_EACH (world(), weft_query_parse(world(), "Helm", NULL), it) {
        double square = 0;
        for (const char *axis = "xyz"; *axis; axis++) {
            const double part = number_at(it.entity, path_of("Velocity.value.%c", *axis).text);
            square += part * part;
        }
        cr_assert(square > 0.12 * 0.12 && square < 0.13 * 0.13, "the square of a ship's speed is %g", square);
    }
    ASSERT_DONE(project_stop(game));
    ASSERT_TRUE(count_matches("Helm") == 0 && number_at(fleet, "Fleet.size") == 8);
    ASSERT_DONE(!strstr(messages, "E ") && !strstr(messages, "W "));
}
