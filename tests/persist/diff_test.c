#include "reflect/kinds.h"

WEFT_VECTOR(Allies, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct fleet {
    weft_world *world;
    weft_entity prefab, ship, left, right, rock;
} fleet;

static fleet build_fleet(weft_world *world) {
    fleet made = {.world = world};
    ASSERT_OK(WEFT_REGISTER(world, Bag, Allies, Position, Health, Frozen));
    made.prefab = WEFT_PREFAB(world, "Ship", (Health, 5, 10));
    ASSERT_OK(WEFT_SHARE(world, made.prefab, Health));
    made.ship = WEFT_INSTANTIATE(world, made.prefab);
    made.left = weft_create(world);
    made.right = weft_create(world);
    made.rock = weft_create(world);
    ASSERT_OK(weft_set_name(world, made.left, "left"));
    ASSERT_OK(weft_set_parent(world, made.left, made.ship));
    ASSERT_OK(weft_set_parent(world, made.right, made.ship));
    ASSERT_OK(WEFT_ADD(world, made.left, Bag));
    return made;
}

static void tell_difference(const weft_difference *difference, void *context) {
    (void)context;
    // Which indexes a world issues is not the point here.
    for (const char *at = difference->message; *at; at++) {
        tell("%c", *at);
        at += *at == '#' ? strspn(at + 1, "0123456789") : 0;
    }
    tell(";");
}

static size_t tell_diff(weft_world *a, weft_world *b) {
    size_t count;
    ASSERT_OK(weft_world_diff(a, b, &(weft_diff_desc){.report = tell_difference}, &count));
    ASSERT_EQUAL(count > 0, weft_world_hash(a) != weft_world_hash(b));
    return count;
}

#define ASSERT_CHANGE_READS(change, story)                                                                             \
    do {                                                                                                               \
        const fleet b = build_fleet(weft_world_create(NULL));                                                          \
        change;                                                                                                        \
        tell_diff(world, b.world);                                                                                     \
        ASSERT_STORY(story);                                                                                           \
        weft_world_destroy(b.world);                                                                                   \
    } while (0)

WORLD_TEST(diff, names_the_entity_the_field_and_both_values) {
    const fleet a = build_fleet(world);
    ASSERT_CHANGE_READS(WEFT_MODIFY(b.world, b.left, Bag)->cache = 3, "");
    ASSERT_CHANGE_READS(WEFT_MODIFY(b.world, b.left, Bag)->weights[1] = -0.0f,
                        "# (Ship/left): game.Bag.weights[1] is 0 in a and -0.0 in b;");
    ASSERT_CHANGE_READS(WEFT_MODIFY(b.world, b.left, Bag)->mode = MODE_RUN,
                        "# (Ship/left): game.Bag.mode is walk in a and run in b;");
    ASSERT_CHANGE_READS(WEFT_MODIFY(b.world, b.left, Bag)->ticket = ((Ticket){1, 300}),
                        "# (Ship/left): game.Bag.ticket is null in a and # in b;");
    ASSERT_OK(weft_path_set_text(world, a.left, "game.Bag.words", "['one']"));
    ASSERT_CHANGE_READS(weft_path_set_text(b.world, b.left, "game.Bag.words", "['uno', 'dos']"),
                        "# (Ship/left): game.Bag.words[0] is \"one\" in a and \"uno\" in b;"
                        "# (Ship/left): game.Bag.words[1] is only in b, as \"dos\";");
}

WORLD_TEST(diff, covers_everything_that_the_hash_does) {
    build_fleet(world);
    ASSERT_CHANGE_READS(weft_destroy(b.world, b.rock), "# is only in a;");
    ASSERT_CHANGE_READS((weft_destroy(b.world, b.rock), weft_create(b.world)), "# is only in a;#v2 is only in b;");
    ASSERT_CHANGE_READS(WEFT_ADD(b.world, b.rock, Frozen), "#: Frozen is only in b;");
    ASSERT_CHANGE_READS(WEFT_LINK(b.world, b.rock, Allies, b.ship), "#: Allies is only in b, as [\"#\"];");
    ASSERT_CHANGE_READS(weft_insert_child(b.world, b.right, b.ship, b.left),
                        "# (Ship): children[0] is # in a and # in b;");
    ASSERT_CHANGE_READS(WEFT_OVERRIDE(b.world, b.ship, Health), "# (Ship): Health is borrowed in a and owned in b;");
    ASSERT_CHANGE_READS(WEFT_SET(b.world, b.prefab, Health, 6, 10),
                        "# (Ship\\#): Health.current is 5 in a and 6 in b;");
    ASSERT_CHANGE_READS(weft_enable(b.world, b.rock, false), "#: weft.Disabled is only in b;#: weft.Off is only in b;");
    ASSERT_CHANGE_READS(WEFT_SINGLETON_SET(b.world, Position, 1, 2),
                        "singleton: Position is only in b, as {\"x\": 1, \"y\": 2};");
    ASSERT_CHANGE_READS(weft_progress(b.world, 0.5f), "clock: time is 0 in a and 0.5 in b;");
}

WORLD_TEST(diff, matches_types_and_fields_by_name) {
    const weft_field_desc fields[] = {{.name = "y", .type = WEFT_TYPE_F64},
                                      {.name = "x", .type = WEFT_TYPE_F64, .offset = 8}};
    weft_world *other = weft_world_create(NULL);
    const weft_component wide = weft_component_register(
        other, &(weft_component_desc){.name = "Position", .size = 16, .fields = fields, .field_count = 2});
    for (int i = 0; i < 3; i++) {
        WEFT_SPAWN(world, (Position, 1, 2));
        weft_spawn(other, &(weft_value){.component = wide, .data = (double[]){i ? 2 : 7, 1}}, 1);
    }
    tell_diff(world, other);
    ASSERT_STORY("#: Position.y is 2 in a and 7 in b;"
                 "#: Position has equal values, but its description in a is not the one in b;");
    weft_world_destroy(other);
}

WORLD_TEST(diff, does_not_depend_on_where_entities_are_stored) {
    build_fleet(world);
    const fleet b = build_fleet(weft_world_create(NULL));
    ASSERT_OK(weft_compact(b.world));
    ASSERT_EQUAL(tell_diff(world, b.world) + tell_diff(world, world), 0);
    weft_world_destroy(b.world);
}

static bool write_unless_told_not_to(const void *bytes, size_t size, void *refuses) {
    ASSERT_STATUS(weft_compact(fixture.world), WEFT_ERROR_BUSY);
    tell("%.*s", (int)size, (const char *)bytes);
    return !refuses;
}

WORLD_TEST(diff, writes_lines_up_to_a_limit_and_reports_failures) {
    weft_world *empty = weft_world_create(NULL);
    spawn_numbered(world, NULL, 5);
    weft_diff_desc desc = {.writer.write = write_unless_told_not_to, .a_name = "host", .limit = 2};
    size_t count;
    ASSERT_OK(weft_world_diff(world, empty, &desc, &count));
    ASSERT_STORY("#256 is only in host\n#257 is only in host\n");
    ASSERT_OK(weft_world_diff(world, empty, NULL, &count));
    ASSERT_EQUAL(count, 5);
    desc.writer.context = &desc;
    ASSERT_FAILS(weft_world_diff(world, empty, &desc, NULL), WEFT_ERROR_IO);
    ASSERT_FAILS(weft_world_diff(world, NULL, NULL, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    weft_world_destroy(empty);
}

WORLD_TEST(diff, survives_each_failed_allocation) {
    build_fleet(world);
    const fleet b = build_fleet(weft_world_create(NULL));
    ASSERT_OK(weft_set_name(b.world, b.left, "port"));
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    for (size_t successes = 0; status != WEFT_OK; successes++) {
        ASSERT_STATUS(status, WEFT_ERROR_OUT_OF_MEMORY);
        ASSERT_STORY("");
        heap_fail(&fixture.heap, successes, 1);
        status = weft_world_diff(world, b.world, &(weft_diff_desc){.report = tell_difference}, NULL);
        heap_recover(&fixture.heap);
    }
    ASSERT_STORY("# (Ship/left): weft.Name.text is \"left\" in a and \"port\" in b;");
    weft_world_destroy(b.world);
}
