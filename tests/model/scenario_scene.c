// The steps of the scenario that use strings, vectors, required components, names, trees, relations and prefabs.
#include "scenario.h"

#include "support/random.h"
#include "support/scene_components.h"

static const weft_register_fn_ scene_types[SCENARIO_SCENE_TYPES] = {
    weft_register_of_Mesh,     weft_register_of_Numbers, weft_register_of_Label,      weft_register_of_Sprite,
    weft_register_of_DockedAt, weft_register_of_Targets, weft_register_of_Membership, weft_register_of_MemberOf};

weft_status register_scene(scenario *s) {
    return weft_scene_register(s->world);
}

weft_status register_scene_type(scenario *s) {
    return outcome(s, scene_types[s->round](s->world).id != 0);
}

weft_status set_label(scenario *s) {
    return WEFT_SET(s->world, s->hero, Label, WEFT_STRING("hero"), WEFT_ITEMS((int[]){1, 2}), (int)s->round);
}

weft_status grow_label(scenario *s) {
    Label *label = WEFT_MODIFY(s->world, s->hero, Label);
    return s->round ? WEFT_VECTOR_RESIZE(s->world, Numbers, &label->numbers, 40)
                    : weft_string_append(s->world, &label->text, ", of whom a much longer tale is told");
}

weft_status add_required(scenario *s) {
    return WEFT_ADD(s->world, s->created[2], Sprite);
}

weft_status set_name(scenario *s) {
    return weft_set_name(s->world, s->created[2 + s->round / 2], s->round % 2 ? "second" : "first");
}

weft_status attach(scenario *s) {
    return weft_insert_child(s->world, s->created[3 + s->round], s->round < 2 ? s->hero : s->created[3],
                             s->round == 1 ? s->created[3] : WEFT_NULL_ENTITY);
}

weft_status switch_subtree(scenario *s) {
    return weft_enable(s->world, s->hero, s->round % 2);
}

weft_status link_with_data(scenario *s) {
    const Membership link = {.rank = WEFT_STRING("novice")};
    return weft_link(s->world, s->hero, WEFT_COMPONENT(MemberOf), s->created[2 + s->round % 4], &link);
}

weft_status clone_tree(scenario *s) {
    return outcome(s, weft_clone(s->world, s->hero).id != 0);
}

weft_status create_prefab(scenario *s) {
    s->prefabs[s->round] = s->round ? WEFT_VARIANT(s->world, s->prefabs[0], "variant", (Mesh, 2))
                                    : WEFT_PREFAB(s->world, "base", Mesh, Owned, Sprite, (DockedAt, s->hero, 1));
    return outcome(s, s->prefabs[s->round].id != 0);
}

weft_status share(scenario *s) {
    return weft_prefab_share(s->world, s->prefabs[0], s->round ? WEFT_COMPONENT(Mesh) : WEFT_COMPONENT(Owned), true);
}

weft_status instantiate(scenario *s) {
    return WEFT_INSTANTIATE_MANY(s->world, s->prefabs[1], COUNT_OF(s->instances), s->instances, (weft_parent, s->hero));
}

weft_status edit_prefab(scenario *s) {
    return WEFT_SET(s->world, s->prefabs[0], Label, weft_string_borrow(s->round ? "new" : "old"), {NULL, 0, 0}, 1);
}

weft_status link_prefab(scenario *s) {
    return WEFT_LINK(s->world, s->prefabs[0], Targets, s->round ? s->prefabs[0] : s->created[2]);
}

// The prefab links to the node already, so that every instance's link changes too.
weft_status add_node(scenario *s) {
    return weft_set_parent(s->world, s->created[2], s->prefabs[0]);
}

weft_status override(scenario *s) {
    return WEFT_OVERRIDE(s->world, s->instances[0], Owned);
}

weft_status revert(scenario *s) {
    return WEFT_REVERT(s->world, s->instances[0], Owned);
}

weft_status unpack(scenario *s) {
    return weft_unpack(s->world, s->instances[1]);
}

weft_status create_descent(scenario *s) {
    s->query = WEFT_QUERY(s->world, WEFT_WRITE_MARKED(Position), WEFT_PARENT(Position));
    return outcome(s, s->query.id != 0);
}

weft_status descend(scenario *s) {
    weft_iter it = weft_iter_begin(s->world, s->query);
    while (weft_iter_next(&it)) {
        const Position *parent = WEFT_ITER_PARENT(it, Position);
        WEFT_ITER_MODIFY(it, Position)->y = parent ? parent->y + 1 : 0;
    }
    return it.status;
}

weft_status defer_scene_call(scenario *s) {
    const Membership link = {.rank = WEFT_STRING("master")};
    switch (s->round) {
    case 0:
        return WEFT_DEFER_INSTANTIATE_MANY(s->commands, s->prefabs[0], 2, NULL, (Label, .text = WEFT_STRING("late")));
    case 1:
        return weft_defer_link(s->commands, s->instances[0], WEFT_COMPONENT(MemberOf), s->hero, &link);
    default:
        return weft_defer_set_name(s->commands, s->instances[0], "renamed");
    }
}
