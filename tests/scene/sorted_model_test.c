// Sorted views against a naive sort, through random changes.
#include "tool_types.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENTITIES = 4000, PREFAB_COUNT = 3 };

// What the naive sort knows of an entity: up to two keys of which each is missing, a number or a text.
typedef struct naive_key {
    bool missing;
    long double number;
    const char *text;
} naive_key;

typedef struct naive_row {
    weft_entity entity;
    naive_key keys[2];
} naive_row;

typedef struct view_case {
    const char *query, *order;
    bool (*read)(weft_entity entity, naive_key *keys); ///< False if it does not match.
    size_t group_keys;
    bool descending[2];
} view_case;

static weft_world *world;
static weft_entity entities[MOST_ENTITIES], prefabs[PREFAB_COUNT], flagship;
static size_t entity_count;
static uint64_t seed;
static const view_case *current;

static size_t below(size_t bound) {
    return random_below(&seed, bound);
}

static bool read_depth(weft_entity entity, naive_key *keys) {
    const Position *position = WEFT_GET(world, entity, Position);
    keys[0].number = position ? position->y : 0;
    return position && !WEFT_HAS(world, entity, Frozen);
}

static bool read_mesh_and_health(weft_entity entity, naive_key *keys) {
    const Mesh *mesh = WEFT_GET(world, entity, Mesh);
    const Health *health = WEFT_GET(world, entity, Health);
    keys[0].number = mesh ? mesh->id : 0;
    keys[1] = (naive_key){!health, health ? health->current : 0, NULL};
    return mesh != NULL;
}

static bool read_title_and_debt(weft_entity entity, naive_key *keys) {
    const Unit *unit = WEFT_GET(world, entity, Unit);
    keys[0].text = unit ? unit->title.text : NULL;
    keys[1].number = unit ? (long double)unit->debt : 0;
    return unit != NULL;
}

static bool read_mass_and_title(weft_entity entity, naive_key *keys) {
    const Unit *unit = WEFT_GET(world, entity, Unit);
    keys[0].number = unit ? unit->mass : 0;
    keys[1].text = unit ? unit->title.text : NULL;
    return unit && !WEFT_IS_LINKED(world, entity, Targets, flagship);
}

static bool read_filtered(weft_entity entity, naive_key *keys) {
    const Health *health = WEFT_GET(world, entity, Health);
    return ((health && health->current < 0) || WEFT_HAS(world, entity, Enemy)) && read_depth(entity, keys);
}

static bool read_any_health(weft_entity entity, naive_key *keys) {
    const Health *health = WEFT_GET(world, entity, Health);
    keys[0] = (naive_key){!health, health ? health->current : 0, NULL};
    return true;
}

static bool read_linked(weft_entity entity, naive_key *keys) {
    return WEFT_IS_LINKED(world, entity, Targets, flagship) && read_any_health(entity, keys);
}

static bool read_either(weft_entity entity, naive_key *keys) {
    return (WEFT_HAS(world, entity, Health) || WEFT_HAS(world, entity, Enemy)) && read_any_health(entity, keys);
}

static const view_case cases[] = {
    {"!Frozen", "Position.y", read_depth, 1, {false}},
    {"?Health", "Mesh.id desc, Health.current desc", read_mesh_and_health, 1, {true, true}},
    {"", "Unit.title desc, Unit.debt", read_title_and_debt, 1, {true, false}},
    {"!Targets(flagship)", "Unit.mass, Unit.title", read_mass_and_title, 2, {false, false}},
    {"Health.current < 0 || Enemy, !Frozen", "Position.y desc", read_filtered, 1, {true}},
    {"?Health", "Health.current", read_any_health, 1, {false}},
    {"Targets(flagship), ?Health", "Health.current", read_linked, 1, {false}},
    {"Health || Enemy", "Health.current", read_either, 1, {false}},
};

static int compare_keys(const naive_row *a, const naive_row *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const naive_key *x = &a->keys[i], *y = &b->keys[i];
        if (x->missing != y->missing) {
            return x->missing - y->missing;
        }
        const int order = x->text                                ? strcmp(x->text, y->text)
                          : isnan(x->number) || isnan(y->number) ? !!isnan(x->number) - !!isnan(y->number)
                                                                 : (x->number > y->number) - (x->number < y->number);
        if (order) {
            return current->descending[i] ? -order : order;
        }
    }
    return 0;
}

static int compare_rows(const void *first, const void *second) {
    const naive_row *a = first, *b = second;
    const int order = compare_keys(a, b, 2);
    return order ? order : (uint32_t)a->entity.id < (uint32_t)b->entity.id ? -1 : 1;
}

static void assert_agrees(const view_case *of, weft_sorted sorted) {
    static naive_row rows[MOST_ENTITIES + 1];
    size_t count = 0, visited = 0;
    current = of;
    for (size_t i = 0; i <= entity_count; i++) {
        rows[count] = (naive_row){.entity = i < entity_count ? entities[i] : flagship};
        count += !WEFT_HAS(world, rows[count].entity, weft_disabled) && of->read(rows[count].entity, rows[count].keys);
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    WEFT_EACH_GROUP (world, sorted, it) {
        const size_t first = visited;
        ASSERT_TRUE(first == 0 || compare_keys(&rows[first - 1], &rows[first], of->group_keys) != 0);
        WEFT_EACH_MEMBER (it) {
            if (visited == count || it.entity.id != rows[visited].entity.id) {
                cr_assert_fail("\"%s\" by \"%s\" differs at %zu of %zu", of->query, of->order, visited, count);
            }
            ASSERT_TRUE(compare_keys(&rows[first], &rows[visited++], of->group_keys) == 0);
            ASSERT_TRUE(WEFT_SORTED_GET(it, Mesh) == WEFT_GET(world, it.entity, Mesh));
        }
        ASSERT_EQUAL(it.group_size, visited - first);
    }
    ASSERT_EQUAL(visited, count);
    ASSERT_EQUAL(weft_sorted_count(world, sorted), count);
}

static float random_real(void) {
    static const float rare[] = {0.0f, -0.0f, INFINITY, -INFINITY, NAN, -NAN, 1e-40f};
    return below(8) ? (float)below(2000) / 8 - 100 : rare[below(COUNT_OF(rare))];
}

static void change_unit(weft_entity entity) {
    static const char *const starts[] = {"", "a", "seven..", "eight...", "a long shared beginning ", "\xc3\xa9"};
    char title[40];
    snprintf(title, sizeof title, "%s%.*s", starts[below(COUNT_OF(starts))], (int)below(3), &"abba"[below(3)]);
    ASSERT_OK(WEFT_ADD(world, entity, Unit));
    set_title(world, entity, title);
    Unit *unit = WEFT_MODIFY(world, entity, Unit);
    unit->debt = below(2) ? (int64_t)below(3) - 1 : (int32_t)random_next(&seed) * INT64_C(1000);
    unit->mass = below(2) ? 1 : random_real();
}

static void toggle(weft_entity entity, weft_component component) {
    ASSERT_OK(weft_has(world, entity, component) ? weft_remove(world, entity, component)
                                                 : weft_add(world, entity, component));
}

static weft_entity spawn_random(void) {
    switch (below(4)) {
    case 0:
        return weft_create(world);
    case 1:
        return WEFT_INSTANTIATE(world, prefabs[below(PREFAB_COUNT)], (Position, 0, random_real()));
    case 2:
        return WEFT_SPAWN(world, Enemy);
    default:
        return WEFT_SPAWN(world, (Position, 0, random_real()), (Health, (int)below(20) - 10, 0), Unit);
    }
}

static void change_one(void) {
    const size_t index = below(entity_count);
    const weft_entity entity = entities[index];
    switch (below(13)) {
    case 0:
        ASSERT_OK(weft_destroy(world, entity));
        entities[index] = spawn_random();
        break;
    case 1:
        ASSERT_OK(WEFT_SET(world, entity, Position, 0, random_real()));
        break;
    case 2:
        ASSERT_OK(WEFT_SET(world, entity, Health, (int)below(20) - 10, 0));
        break;
    case 3:
        ASSERT_OK(WEFT_SET(world, entity, Mesh, (uint16_t)below(5)));
        break;
    case 4:
        ASSERT_OK(weft_get_prefab(world, entity).id ? WEFT_REVERT(world, entity, Mesh) : weft_clear(world, entity));
        break;
    case 5:
        toggle(entity, below(2) ? WEFT_COMPONENT(Frozen) : WEFT_COMPONENT(Enemy));
        break;
    case 6:
        toggle(entity, below(2) ? WEFT_COMPONENT(Health) : WEFT_COMPONENT(Mesh));
        break;
    case 7:
        ASSERT_OK(weft_enable(world, entity, below(3) != 0));
        break;
    case 8:
        ASSERT_OK(WEFT_LINK(world, entity, Targets, below(2) ? flagship : entities[below(entity_count)]));
        break;
    case 9:
        ASSERT_OK(WEFT_UNLINK(world, entity, Targets, flagship));
        break;
    default:
        change_unit(entity);
    }
}

static void resize_crowd(size_t count) {
    while (entity_count > count) {
        const size_t index = below(4) ? entity_count - 1 : below(entity_count);
        ASSERT_OK(weft_destroy(world, entities[index]));
        entities[index] = entities[--entity_count];
    }
    while (entity_count < count) {
        entities[entity_count++] = spawn_random();
    }
}

static void shake(Position *position) {
    position->y = position->y * -0.5f + 3;
}
WEFT_SYSTEM(shake, WEFT_WRITE(Position));

static weft_snapshot *snapshot;

// Takes a snapshot, or goes back to the last.
static void travel_in_time(void) {
    static weft_entity kept[MOST_ENTITIES];
    static size_t kept_count;
    if (snapshot && below(2)) {
        ASSERT_OK(weft_snapshot_restore(snapshot));
        memcpy(entities, kept, sizeof kept);
        entity_count = kept_count;
        return;
    }
    ASSERT_OK(weft_snapshot_destroy(snapshot));
    snapshot = weft_snapshot_create(world);
    ASSERT_TRUE(snapshot != NULL);
    memcpy(kept, entities, sizeof kept);
    kept_count = entity_count;
}

static void play_round(size_t most, weft_system shaker) {
    switch (below(16)) {
    case 0:
        resize_crowd(1 + below(most));
        break;
    case 1:
        ASSERT_OK(weft_run_system(world, shaker, 0));
        break;
    case 2:
        ASSERT_OK(below(2) ? weft_trim(world) : weft_compact(world));
        break;
    case 3:
        ASSERT_OK(WEFT_SET(world, prefabs[below(PREFAB_COUNT)], Mesh, (uint16_t)below(5)));
        break;
    case 4:
        travel_in_time();
        break;
    default:
        for (size_t changes = below(4) ? below(12) : below(entity_count / 4 + 1); changes; changes--) {
            change_one();
        }
    }
}

static void run_model(uint64_t start, size_t most, size_t rounds) {
    seed = start;
    entity_count = 0;
    world = fixture_open();
    register_tool_types(world);
    flagship = weft_create(world);
    ASSERT_OK(weft_set_name(world, flagship, "flagship"));
    for (size_t i = 0; i < PREFAB_COUNT; i++) {
        prefabs[i] = i == 2 ? WEFT_VARIANT(world, prefabs[0], NULL) : WEFT_PREFAB(world, NULL, (Mesh, (uint16_t)i));
        ASSERT_OK(i == 2 ? WEFT_OK : WEFT_SHARE(world, prefabs[i], Mesh));
    }
    const weft_system shaker = WEFT_ADD_SYSTEM(world, shake);
    resize_crowd(most);
    weft_sorted views[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const weft_query query = weft_query_parse(world, cases[i].query, NULL);
        ASSERT_MADE(query);
        views[i] = weft_sorted_create(
            world, &(weft_sorted_desc){.query = query, .order = cases[i].order, .group_keys = cases[i].group_keys});
        ASSERT_MADE(views[i]);
        ASSERT_OK(weft_query_destroy(world, query));
    }
    for (size_t round = 0; round < rounds; round++) {
        play_round(most, shaker);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            if (below(3)) {
                assert_agrees(&cases[i], views[i]);
            }
        }
    }
    ASSERT_OK(weft_snapshot_destroy(snapshot));
    snapshot = NULL;
    fixture_close();
}

Test(sorted_model, agrees_with_a_naive_sort_in_small_worlds) {
    for (uint64_t start = 1; start <= 6; start++) {
        run_model(start, 20 * start * start, 150);
    }
}

Test(sorted_model, agrees_with_a_naive_sort_in_a_large_world) {
    run_model(7, MOST_ENTITIES, 60);
}
