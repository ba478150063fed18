#include "tool_types.h"

#include <math.h>

static void assert_finds(const char *text, const char *expected, int line) {
    weft_world *world = fixture.world;
    weft_query_error error;
    const weft_query query = weft_query_parse(world, text, &error);
    cr_assert(query.id && error.status == WEFT_OK, "line %d: %s", line, error.message);
    bool found[10] = {false};
    size_t count = 0;
    WEFT_EACH_CONST (world, query, it) {
        found[number_of(world, it.entity)] = weft_query_matches(world, query, it.entity);
        count++;
    }
    for (int number = 0; number < 10; number++) {
        tell("%.*d", found[number], found[number] ? number : 0);
    }
    assert_story(expected, __FILE__, line);
    ASSERT_EQUAL(weft_query_count(world, query), count);
    ASSERT_OK(weft_query_destroy(world, query));
}
#define ASSERT_FINDS(text, expected) assert_finds(text, expected, __LINE__)

// The fault is what stands between the two backticks in `marked`.
static void assert_wrong(const char *marked, weft_status status, const char *message, const char *suggestion,
                         int line) {
    const char *open = strchr(marked, '`'), *close = strrchr(marked, '`');
    char text[1024];
    snprintf(text, sizeof text, "%.*s%.*s%s", (int)(open - marked), marked, (int)(close - open - 1), open + 1,
             close + 1);
    weft_query_error error;
    const weft_query query = weft_query_parse(fixture.world, text, &error);
    cr_assert(!query.id && error.status == status && error.offset == (size_t)(open - marked) &&
                  error.length == (size_t)(close - open - 1) && strstr(error.message, message) &&
                  strcmp(error.suggestion, suggestion) == 0,
              "line %d: %s at %zu+%zu: %s [%s]", line, weft_status_text(error.status), error.offset, error.length,
              error.message, error.suggestion);
}
#define ASSERT_WRONG(marked, status, message) assert_wrong(marked, WEFT_ERROR_##status, message, "", __LINE__)
#define ASSERT_SUGGESTS(marked, status, name) assert_wrong(marked, WEFT_ERROR_##status, name, name, __LINE__)

static weft_entity fleet[5];

static void build_fleet(weft_world *world) {
    static const char *const names[] = {"mothership", "Big \"Wasp\"", "gun", "gun", "Orc\xc3\xa9"};
    register_tool_types(world);
    spawn_numbered(world, fleet, 5);
    for (size_t i = 0; i < 5; i++) {
        ASSERT_OK(weft_set_name(world, fleet[i], names[i]));
    }
    weft_set_parent(world, fleet[2], fleet[0]);
    WEFT_SET(world, fleet[1], Health, 5, 10);
    WEFT_SET(world, fleet[2], Health, -3, 10);
    WEFT_SET(world, fleet[3], Health, 10, 10);
    WEFT_ADD(world, fleet[2], Frozen);
    WEFT_ADD(world, fleet[4], Enemy);
    WEFT_SET(world, fleet[1], Velocity, 0.1f, NAN);
    WEFT_SET(world, fleet[4], Velocity, -0.0f, -INFINITY);
    WEFT_LINK(world, fleet[1], Targets, fleet[4]);
    WEFT_LINK(world, fleet[1], Targets, fleet[0]);
    WEFT_LINK(world, fleet[2], Targets, fleet[0]);
    WEFT_LINK(world, fleet[3], Targets, fleet[2]);
    WEFT_LINK(world, fleet[4], Targets, fleet[1]);
    WEFT_SET(world, fleet[0], Unit, Fleeing, Flying | Armed, true, -128, UINT64_MAX, INT64_MIN, 0.1, .code = "x1");
    WEFT_SET(world, fleet[1], Unit, Charging, Armed, false, 127, UINT64_MAX - 1, 0, 2,
             {'f', 'u', 'l', 'l', ' ', 'o', 'n', 'e'}, .corners = {{0, 0}, {4, 0}});
    set_title(world, fleet[0], "it's\ta, b");
    set_route(world, fleet[0], NULL, 0);
    set_route(world, fleet[1], (const Position[]){{1, 0}, {7, 0}}, 2);
    set_route(world, fleet[2], (const Position[]){{7, 0}}, 1);
    WEFT_SET(world, fleet[1], Target, fleet[0]);
    WEFT_ADD(world, fleet[2], Target);
}

WORLD_TEST(query_text, matches_by_presence) {
    build_fleet(world);
    ASSERT_FINDS("Position, !Frozen, ?Velocity, Targets(mothership), Health.current < 10", "1");
    ASSERT_FINDS(" \n", "01234");
    ASSERT_FINDS("Health,! Frozen", "13");
    ASSERT_FINDS("Frozen || Enemy || Velocity, Health || Enemy", "124");
    ASSERT_FINDS("!Health || Frozen", "024");
    ASSERT_FINDS("Health, Health, write Health, Health.max = 10, Health || Enemy", "123");
    weft_enable(world, fleet[3], false);
    ASSERT_FINDS("Health", "12");
    ASSERT_FINDS("Health, ?weft.Disabled", "123");
}

WORLD_TEST(query_text, matches_by_target) {
    build_fleet(world);
    ASSERT_FINDS("Targets(*)", "1234");
    ASSERT_FINDS("!Targets( * )", "0");
    ASSERT_FINDS("!Targets(mothership)", "034");
    ASSERT_FINDS("Targets(mothership), Targets(Orc\xc3\xa9)", "1");
    ASSERT_FINDS("Targets(mothership/gun) || Targets('Big \"Wasp\"')", "34");
    ASSERT_FINDS("Targets(\"Big \\\"Wasp\\\"\")", "4");
    ASSERT_FINDS("Frozen || !Targets(/mothership)", "0234");
    ASSERT_FINDS("changed Targets(mothership)", "12");
    char text[32];
    snprintf(text, sizeof text, "Targets(#%u)", (unsigned)(uint32_t)fleet[2].id);
    ASSERT_FINDS(text, "3");
}

WORLD_TEST(query_text, compares_integers_exactly) {
    build_fleet(world);
    ASSERT_FINDS("Health.current<=5", "12");
    ASSERT_FINDS("Health.current != 5", "23");
    ASSERT_FINDS("!Health.current >= 5", "2");
    ASSERT_FINDS("Health.current > 4.9999999999999999999999, Health.current < 5.5", "1");
    ASSERT_FINDS("Health.current < -2.5, Health.current > -3.5", "2");
    ASSERT_FINDS("Health.current == 5.5 || Health.current == 1e1", "3");
    ASSERT_FINDS("Unit.level < 128, Unit.level > -129, Unit.level > -1e99", "01");
    ASSERT_FINDS("Unit.level == -128 || Unit.level == 383", "0");
    ASSERT_FINDS("Unit.serial == 18446744073709551615, Unit.debt == -9223372036854775808", "0");
    ASSERT_FINDS("Unit.serial > -0.5, Unit.serial < 0xffffffffffffffff", "1");
}

WORLD_TEST(query_text, compares_reals_in_their_own_precision) {
    build_fleet(world);
    ASSERT_FINDS("Velocity.x == 0.1", "1");
    ASSERT_FINDS("Unit.mass == .1", "0");
    ASSERT_FINDS("Velocity.x == 0", "4");
    ASSERT_FINDS("Velocity.y > 0 || Velocity.y <= 0", "4");
    ASSERT_FINDS("Velocity.y != 0", "14");
    ASSERT_FINDS("Velocity.y == nan", "1");
    ASSERT_FINDS("Velocity.y != NaN, Velocity.y == -inf, Velocity.x < inf", "4");
}

WORLD_TEST(query_text, compares_enums_flags_bools_text_and_entities) {
    build_fleet(world);
    ASSERT_FINDS("Unit.stance == Fleeing", "0");
    ASSERT_FINDS("Unit.stance > Idle, Unit.stance == 5, Unit.stance == 'Charging'", "1");
    ASSERT_FINDS("Unit.traits has Armed", "01");
    ASSERT_FINDS("Unit.traits has Armed | Flying||Enemy", "04");
    ASSERT_FINDS("Unit.traits == Armed, !Unit.traits has Cloaked, Unit.level has 0x41", "1");
    ASSERT_FINDS("Unit.awake", "0");
    ASSERT_FINDS("!Unit.awake, Unit.awake == false", "1");
    ASSERT_FINDS("Unit.code == x1, Unit.title == 'it\\'s\\ta, b'", "0");
    ASSERT_FINDS("Unit.code == \"full one\", Unit.title == ''", "1");
    ASSERT_FINDS("weft.Name contains ORC || weft.Name.text > h", "04");
    ASSERT_FINDS("Target.entity == mothership", "1");
    ASSERT_FINDS("Target == null, weft.Parent == mothership", "2");
}

WORLD_TEST(query_text, follows_paths_through_arrays_and_vectors) {
    build_fleet(world);
    ASSERT_FINDS("Unit.corners[1].x == 4", "1");
    ASSERT_FINDS("Unit.corners[*].x > 0", "1");
    ASSERT_FINDS("Route.points[1].x != 0", "1");
    ASSERT_FINDS("!Route.points[1].x == 7", "02");
    ASSERT_FINDS("Route.points[*].x == 7", "12");
    ASSERT_FINDS("Route.points.length == 0 || Targets.length > 1", "01");
    ASSERT_FINDS("Targets[0] == mothership", "2");
}

WEFT_VECTOR(Numbers, int);
WEFT_VECTOR(Grid, Numbers);

typedef struct Packed {
    uint8_t bytes[2];
} Packed;

static void unpack(const void *value, void *proxy, void *context) {
    const Packed *packed = value;
    (void)context;
    *(Position *)proxy = (Position){packed->bytes[0], packed->bytes[1]};
}

static bool refuse_to_pack(void *value, const void *proxy, void *context) {
    (void)value, (void)proxy, (void)context;
    return false;
}
WEFT_REFLECT(Packed, WEFT_AS_PROXY(Position, unpack, refuse_to_pack));

WORLD_TEST(query_text, follows_paths_through_nested_vectors_and_proxies) {
    build_fleet(world);
    ASSERT_OK(WEFT_REGISTER(world, Grid, Packed));
    Numbers rows[] = {{(int[]){1, 2}, 2, 0}, {0}, {(int[]){3}, 1, 0}};
    WEFT_SET(world, fleet[0], Grid, rows, 3, 0);
    WEFT_SET(world, fleet[1], Grid, rows, 2, 0);
    ASSERT_FINDS("Grid[*][*] == 3", "0");
    ASSERT_FINDS("Grid[*][1] == 2, Grid[*].length == 0, !Grid[*][*] > 3", "01");
    WEFT_SET(world, fleet[3], Packed, {1, 200});
    WEFT_SET(world, fleet[4], Packed, {1, 100});
    ASSERT_FINDS("Packed.y > 150", "3");
}

WORLD_TEST(query_text, takes_the_longest_dotted_name_and_quoted_ones) {
    build_fleet(world);
    const weft_field_desc field = {.name = "max", .type = WEFT_TYPE_I32};
    static const char *const names[] = {"Health.max", "Hit Points", "parent"};
    for (size_t i = 0; i < 3; i++) {
        const weft_component_desc desc = {.name = names[i], .size = 4, .fields = &field, .field_count = 1};
        ASSERT_OK(weft_add(world, fleet[i], weft_component_register(world, &desc)));
    }
    ASSERT_FINDS("Health.max.max == 0", "0");
    ASSERT_FINDS("'Health'.max == 10", "123");
    ASSERT_FINDS("\"Hit Points\".max == 0", "1");
    ASSERT_FINDS("parent, write parent", "2");
}

WORLD_TEST(query_text, compares_values_shared_with_a_prefab) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", (Position, 9, 0), (Health, 5, 5));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    WEFT_INSTANTIATE(world, prefab, (Position, 0, 0));
    WEFT_INSTANTIATE(world, prefab, (Position, 1, 0), (Health, 1, 1));
    ASSERT_FINDS("Health.max == 5", "0");
    ASSERT_FINDS("write Health.max > 0", "1");
    ASSERT_FINDS("weft.Prefab, weft.Name == Ship", "9");
    WEFT_SET(world, prefab, Health, 1, 1);
    ASSERT_FINDS("Health.max == 1", "01");
}

WORLD_TEST(query_text, writes_and_tracks_changes) {
    build_fleet(world);
    const weft_query hurt = weft_query_parse(world, "changed Health, Health.current < 10", NULL);
    const weft_query heal = weft_query_parse(world, "Health.current < 0, write Health, ?write Velocity", NULL);
    for (int pass = 0; pass < 3; pass++) {
        WEFT_EACH (world, hurt, it) {
            tell("%d ", WEFT_ITER_GET(it, Health)->current);
        }
        WEFT_EACH_BATCH (world, heal, it) {
            ASSERT_EQUAL(it.batch->column_count, 2);
            WEFT_EACH_ROW (it.batch, row) {
                WEFT_ROW_MODIFY(it.batch, row, Health)->current = 1;
            }
        }
        tell("/ ");
    }
    ASSERT_STORY("5 -3 / 1 / / ");
}

WORLD_TEST(query_text, reads_parents_singletons_events_and_removals) {
    build_fleet(world);
    WEFT_SINGLETON_SET(world, Velocity, 3, 4);
    const weft_query children = weft_query_parse(world, "Position.x == 2, parent Position, singleton Velocity", NULL);
    WEFT_EACH (world, children, it) {
        tell("%g %g ", ((const Position *)weft_batch_value(it.batch, 1, it.row))->x, WEFT_ITER_GET(it, Velocity)->y);
    }
    ASSERT_STORY("0 4 ");
    const weft_query losses = weft_query_parse(world, "removed Health", NULL);
    const weft_query events = weft_query_parse(world, "event Rare", NULL);
    WEFT_REMOVE(world, fleet[1], Health);
    ASSERT_EQUAL(weft_query_count(world, losses), 1);
    ASSERT_MADE(events);
}

WORLD_TEST(query_text, points_at_a_wrong_name_and_suggests_the_nearest) {
    build_fleet(world);
    ASSERT_SUGGESTS("Health, !`Frozn`", UNKNOWN_COMPONENT, "Frozen");
    ASSERT_SUGGESTS("`Helth`.current < 3", UNKNOWN_COMPONENT, "Health");
    ASSERT_SUGGESTS("`weft.Nmae`.text == a", UNKNOWN_COMPONENT, "weft.Name");
    ASSERT_SUGGESTS("'`helth`'", UNKNOWN_COMPONENT, "Health");
    ASSERT_SUGGESTS("Health.`curent` < 3", NOT_FOUND, "current");
    ASSERT_SUGGESTS("Route.points.`lenght` < 3", NOT_FOUND, "length");
    ASSERT_SUGGESTS("Unit.stance == `idle`", NOT_FOUND, "Idle");
    ASSERT_SUGGESTS("Unit.traits has Armed|`Fly`", NOT_FOUND, "Flying");
    ASSERT_SUGGESTS("Targets(`mothershp`)", NOT_FOUND, "mothership");
    ASSERT_SUGGESTS("Targets('mothership/`gnu`')", NOT_FOUND, "gun");
    ASSERT_WRONG("`Zzzzzzzz`", UNKNOWN_COMPONENT, "no component");
    ASSERT_WRONG("Targets(`gun`)", CONFLICT, "several entities");
    ASSERT_WRONG("Targets(`#9999999`)", NOT_FOUND, "has the id");
}

WORLD_TEST(query_text, points_at_wrong_syntax_and_types) {
    build_fleet(world);
    ASSERT_WRONG("Health,``", SYNTAX, "text ends");
    ASSERT_WRONG("Health `Frozen`", SYNTAX, "comma");
    ASSERT_WRONG("Health `&`& Frozen", SYNTAX, "comma");
    ASSERT_WRONG("Health || `,`", SYNTAX, "a component");
    ASSERT_WRONG("Targets(mothership``", SYNTAX, "\")\"");
    ASSERT_WRONG("Unit.code == `'abc`", SYNTAX, "never closed");
    ASSERT_WRONG("Health.max < ``", SYNTAX, "a value");
    ASSERT_WRONG("`Health.max`", SYNTAX, "needs a comparison");
    ASSERT_WRONG("`?Health` || Frozen", SYNTAX, "optional");
    ASSERT_WRONG("`!write Health` ", SYNTAX, "excluded");
    ASSERT_WRONG("Frozen || `changed Health`", SYNTAX, "comma");
    ASSERT_WRONG("`parent Health.max > 1`", SYNTAX, "own components");
    ASSERT_WRONG("Health`\xff`", SYNTAX, "UTF-8");
    ASSERT_WRONG("Health.max < `ten`", TYPE_MISMATCH, "expects a number");
    ASSERT_WRONG("Position.x < `'1'`", TYPE_MISMATCH, "the text '1'");
    ASSERT_WRONG("Position.x < `1e39`", OUT_OF_RANGE, "float");
    ASSERT_WRONG("Unit.awake `<` true", TYPE_MISMATCH, "no order");
    ASSERT_WRONG("Unit.stance `has` Idle", TYPE_MISMATCH, "not flags");
    ASSERT_WRONG("Unit.stance == `Idle|Charging`", TYPE_MISMATCH, "one constant");
    ASSERT_WRONG("Health.max `contains` 1", TYPE_MISMATCH, "not text");
    ASSERT_WRONG("`Health`(mothership)", TYPE_MISMATCH, "not a relation");
    ASSERT_WRONG("`Health` < 3", TYPE_MISMATCH, "Health.current");
    ASSERT_WRONG("`Frozen` == 1", TYPE_MISMATCH, "no fields");
    ASSERT_WRONG("Unit.corners[`2`].x > 0", OUT_OF_RANGE, "2 elements");
    ASSERT_WRONG("Unit.level`[0]` > 0", TYPE_MISMATCH, "no elements");
    ASSERT_WRONG("Unit.corners`[x].y` > 0", SYNTAX, "index");
    ASSERT_WRONG("Health, `write Targets`, Frozen", READ_ONLY, "cannot write");
    ASSERT_WRONG("Health, `removed Frozen`", INVALID_ARGUMENT, "removal");
}

WORLD_TEST(query_text, refuses_more_than_its_limits) {
    char text[1024] = "";
    size_t size = 0;
    for (int i = 0; i < WEFT_MAX_QUERY_TESTS; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "Rare>%d,", i);
    }
    snprintf(text + size, sizeof text - size, "`Rare<0`");
    ASSERT_WRONG(text, LIMIT, "64");
    size = 0;
    for (int i = 0; i < WEFT_MAX_TERMS / 2; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "Rare||Big,");
    }
    snprintf(text + size, sizeof text - size, "`Enemy`");
    ASSERT_WRONG(text, LIMIT, "32");
}

WORLD_TEST(query_text, records_an_error_only_if_the_caller_takes_none) {
    build_fleet(world);
    weft_query_error error;
    weft_clear_error(world);
    ASSERT_TRUE(!weft_query_parse(world, "weft.Name == \xc3\xa9, write Targets", &error).id);
    ASSERT_EQUAL(error.column, 17);
    ASSERT_OK(weft_last_error(world));
    ASSERT_REFUSED(weft_query_parse(world, "Health, Helth", NULL).id, WEFT_ERROR_UNKNOWN_COMPONENT);
    assert_message_names("column 9: no component is named \"Helth\" (did you mean \"Health\"?)");
    ASSERT_REFUSED(weft_query_parse(world, NULL, NULL).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_TRUE(!weft_query_parse(NULL, "", &error).id && error.status == WEFT_ERROR_INVALID_ARGUMENT && !error.column);
}

WORLD_TEST(query_text, survives_the_failure_of_each_allocation) {
    build_fleet(world);
    weft_query_error error = {.status = WEFT_ERROR_OUT_OF_MEMORY};
    weft_query query = {0};
    size_t successes = 0;
    for (; !query.id; successes++) {
        ASSERT_STATUS(error.status, WEFT_ERROR_OUT_OF_MEMORY);
        heap_fail(&fixture.heap, successes / 2, successes % 2 ? 1 : SIZE_MAX);
        query = weft_query_parse(world, "changed Health, Health.max > 1, Unit.awake || Frozen || Enemy", &error);
        heap_recover(&fixture.heap);
    }
    ASSERT_TRUE(successes > 8);
    ASSERT_EQUAL(weft_query_count(world, query), 1);
}

WORLD_TEST(query_text, answers_any_jumble_with_a_query_or_a_place) {
    static const char *const pieces[] = {
        "Health",     "Unit",   "Route",    "Targets", "weft.Name", "Target",     ".current", ".traits",
        ".points",    ".title", ".x",       ".awake",  ".stance",   ".length",    "[0]",      "[*]",
        "[",          "]",      ".",        ",",       ", ",        "||",         "|",        "!",
        "?",          "(",      ")",        "*",       " ",         "==",         "<",        " has ",
        " contains ", "write ", "changed ", "parent ", "'",         "\"",         "\\",       "#",
        "/",          "-",      "1",        "1e9",     "Armed",     "mothership", "null",     "\xc3\xa9"};
    build_fleet(world);
    uint64_t seed = 3;
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[256];
        size_t size = (size_t)snprintf(text, sizeof text, "%s", pieces[random_below(&seed, 6)]);
        for (size_t count = random_below(&seed, 6); count; count--) {
            size +=
                (size_t)snprintf(text + size, sizeof text - size, "%s", pieces[random_below(&seed, COUNT_OF(pieces))]);
        }
        weft_query_error error;
        const weft_query query = weft_query_parse(world, text, &error);
        ASSERT_TRUE(query.id ? weft_query_count(world, query) <= 5 && weft_query_destroy(world, query) == WEFT_OK
                             : error.column > 0 && error.offset + error.length <= size && *error.message);
        accepted += query.id != 0;
    }
    ASSERT_TRUE(accepted > 1000 && accepted < 19000);
}
