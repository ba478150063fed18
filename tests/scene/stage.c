#include "stage.h"

static uint64_t remembered;

weft_world *stage_open(void) {
    weft_world *world = fixture_open();
    ASSERT_OK(WEFT_REGISTER(world, Mesh, Label, Sprite, DockedAt, OwnedBy, Targets, MemberOf));
    return world;
}

static uint64_t fingerprint(void) {
    return digest_add(digest_add(world_digest_in_place(fixture.world), weft_world_hash(fixture.world)),
                      fixture.ledger.live);
}

void remember_world(void) {
    remembered = fingerprint();
}

bool is_as_remembered(void) {
    assert_sound(fixture.world);
    return fingerprint() == remembered;
}

weft_entity grow(const char *sketch) {
    weft_entity first = {0}, parent = {0}, last = {0};
    for (const char *at = sketch; *at;) {
        char name[32] = {0};
        const size_t length = strcspn(at, "() ");
        if (length) {
            last = weft_create(fixture.world);
            first = first.id ? first : last;
            ASSERT_OK(weft_set_name(fixture.world, last, memcpy(name, at, length % sizeof name)));
            ASSERT_OK(weft_set_parent(fixture.world, last, parent));
        } else if (*at != ' ') {
            parent = *at == '(' ? last : weft_get_parent(fixture.world, parent);
        }
        at += length ? length : 1;
    }
    return first;
}

weft_entity grow_prefab(const char *sketch) {
    const weft_entity root = grow(sketch);
    ASSERT_OK(WEFT_ADD(fixture.world, root, weft_prefab));
    return root;
}

static const char *shown_name(weft_entity entity) {
    const char *name = weft_get_name(fixture.world, entity);
    return name ? name : "?";
}

void tell_tree(weft_entity root) {
    const weft_world *world = fixture.world;
    tell("%s%s", shown_name(root), WEFT_HAS(world, root, weft_disabled) ? "-" : "");
    WEFT_EACH_CHILD (world, root, child) {
        tell("%s", weft_previous_sibling(world, child).id ? " " : "(");
        tell_tree(child);
    }
    tell("%s", weft_child_count(world, root) ? ")" : "");
}

weft_entity in(weft_entity root, const char *name) {
    WEFT_EACH_IN_TREE (fixture.world, root, node) {
        if (strcmp(shown_name(node), name) == 0) {
            return node;
        }
    }
    cr_assert_fail("%s has no %s", shown_name(root), name);
    return WEFT_NULL_ENTITY;
}

weft_entity the(const char *name) {
    const weft_entity entity = weft_find(fixture.world, name);
    cr_assert_neq(entity.id, 0, "there is no %s", name);
    return entity;
}

void tell_notice(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell("%c%s ", "+=-><"[weft_lowest_bit_(notice->change)], shown_name(notice->entity));
}

void tell_visits(weft_query query) {
    const char *space = "";
    WEFT_EACH (fixture.world, query, it) {
        tell("%s%s", space, shown_name(it.entity));
        space = " ";
    }
}
