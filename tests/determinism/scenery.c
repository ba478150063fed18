// The trees, relations, prefabs and strings of a seed.
#include "simulation.h"

WEFT_VECTOR(Entries, Bond);

typedef struct Diary {
    weft_string text;
    Entries seen;
} Diary;
WEFT_REFLECT(Diary, text, (seen, Entries));

// It allocates from every worker, and its result shows the tree, the names and the links.
static void keep_diary(const weft_step *step, weft_entity entity, Diary *diary, const Bonds *bonds) {
    const weft_world *world = step->world;
    const char *name = weft_get_name(world, weft_get_parent(world, entity));
    Bond latest = {weft_next_sibling(world, entity), weft_list_sources(world, entity, WEFT_COMPONENT(Bonds), NULL, 0)};
    latest.bits += bonds ? bonds->items[bonds->count - 1].bits : 0;
    simulation_require(step->context,
                       weft_string_append(world, &diary->text, name ? name : "-") == WEFT_OK &&
                           WEFT_VECTOR_PUSH(world, Entries, &diary->seen, &latest) == WEFT_OK,
                       "a diary could not grow");
    simulation_reach(step->context, FEATURE_CONTAINERS);
}
WEFT_SYSTEM(keep_diary, WEFT_WRITE(Diary), WEFT_READ_OPTIONAL(Bonds));

static void require_ok(simulation *s, weft_status status) {
    simulation_require(s, status == WEFT_OK, "the scenery was refused");
}

// A base with a child that it refers to, a variant of it, and a prefab that holds the variant.
static void make_prefabs(simulation *s) {
    weft_world *world = s->world;
    cell data[3];
    weft_value values[COUNT_OF(data)];
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        data[i] = cell_from(random_next(&s->random), WEFT_NULL_ENTITY);
        values[i] = (weft_value){.component = s->cells[i], .data = &data[i]};
    }
    const weft_entity base = s->prefabs[0] = weft_prefab_create(world, "base", values, COUNT_OF(values));
    data[0].link = weft_spawn(world, values, 2);
    require_ok(s, weft_set_parent(world, data[0].link, base));
    require_ok(s, weft_set(world, base, s->cells[0], &data[0]));
    require_ok(s, WEFT_SET(world, base, Diary, .text = WEFT_STRING("born")));
    require_ok(s, weft_prefab_share(world, base, s->cells[1], true));
    require_ok(s, weft_prefab_share(world, base, s->cells[2], true));
    data[1].bits++;
    s->prefabs[1] = weft_prefab_create_variant(world, base, "variant", &values[1], 1);
    s->prefabs[2] = weft_prefab_create(world, "holder", &values[2], 1);
    require_ok(s, WEFT_INSTANTIATE_MANY(world, s->prefabs[1], 1, NULL, (weft_parent, s->prefabs[2])));
}

// Parents come before and after their children, so that there are several levels with several pages each.
static void grow_trees(simulation *s) {
    weft_entity all[POPULATION];
    weft_list_entities(s->world, all, POPULATION);
    for (size_t i = 0; i < POPULATION; i++) {
        const weft_entity other = all[random_below(&s->random, POPULATION)];
        if (i % 3 && !weft_has_ancestor(s->world, other, all[i]) && other.id != all[i].id) {
            require_ok(s, weft_set_parent(s->world, all[i], other));
        }
        require_ok(s, i % 16 ? WEFT_OK : WEFT_LINK(s->world, all[i], Bonds, other));
        require_ok(s, i % 8 ? WEFT_OK : WEFT_ADD(s->world, all[i], Diary));
    }
}

void generate_scenery(simulation *s) {
    require_ok(s, WEFT_REGISTER(s->world, Bonds, Leash, Diary, weft_name, weft_parent));
    grow_trees(s);
    make_prefabs(s);
    require_ok(s, weft_instantiate_many(s->world, s->prefabs[0], 100, NULL, 0, NULL));
    simulation_require(s, WEFT_ADD_SYSTEM(s->world, keep_diary, .context = s).id != 0, "a system was refused");
}
