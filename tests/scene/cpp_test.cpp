#include "stage.h"

namespace {

void follow(const Mesh *parent, Mesh *mesh) {
    mesh->id += parent ? parent->id : 0;
}
WEFT_SYSTEM(follow, WEFT_PARENT(Mesh), WEFT_WRITE(Mesh));

} // namespace

SCENE_TEST(cpp, the_macros_of_prefabs_work) {
    const weft_entity base = WEFT_PREFAB(world, "base", (Mesh, 1), Sprite), bare = WEFT_PREFAB(world, nullptr);
    const weft_entity variant = WEFT_VARIANT(world, base, "variant", (Health, 1, 2));
    weft_commands *commands = weft_commands_create(world);
    weft_entity many[2];
    ASSERT_OK(WEFT_SHARE(world, base, Mesh));
    const weft_entity root = WEFT_INSTANTIATE(world, bare);
    ASSERT_OK(WEFT_INSTANTIATE_MANY(world, variant, 2, many, (weft_parent, root)));
    ASSERT_MADE(WEFT_DEFER_INSTANTIATE(commands, base, (weft_parent, root), (weft_name, WEFT_STRING("late"))));
    ASSERT_OK(WEFT_DEFER_INSTANTIATE_MANY(commands, base, 1, nullptr, (weft_parent, many[0])));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TREE(root, "?(variant(base) variant late)");
    ASSERT_OK(WEFT_OVERRIDE(world, many[0], Mesh));
    ASSERT_OK(WEFT_REVERT(world, many[0], Mesh));
    ASSERT_TRUE(WEFT_GET(world, many[0], Mesh) == WEFT_GET(world, base, Mesh));
}

SCENE_TEST(cpp, the_macros_of_trees_and_relations_work) {
    const weft_entity root = grow("root(a b)");
    weft_commands *commands = weft_commands_create(world);
    WEFT_EACH_IN_TREE (world, root, node) {
        ASSERT_OK(WEFT_SET(world, node, Mesh, 2));
    }
    WEFT_EACH_CHILD (world, root, child) {
        ASSERT_OK(WEFT_LINK(world, root, Targets, child));
        ASSERT_OK(WEFT_DEFER_LINK(commands, child, DockedAt, root));
    }
    ASSERT_OK(WEFT_DEFER_UNLINK(commands, the("a"), DockedAt, root));
    ASSERT_OK(WEFT_UNLINK(world, root, Targets, the("b")));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TRUE(WEFT_IS_LINKED(world, root, Targets, the("a")));
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_RELATED(DockedAt, root)), "b");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_UNRELATED(DockedAt, root), WEFT_PARENT_FIRST), "root a");
    ADD_SYSTEM(follow);
    ASSERT_OK(weft_progress(world, 1));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_PARENT(Mesh), WEFT_READ(Mesh), WEFT_WITH(weft_parent)), it) {
        tell("%d%d ", WEFT_ITER_PARENT(it, Mesh)->id, WEFT_ITER_GET(it, Mesh)->id);
    }
    ASSERT_STORY("24 24 ");
}
