#include "chaos.h"

#include "components.h"
#include "invariants.h"
#include "random.h"

#include <stdio.h>

WEFT_VECTOR(Friends, weft_entity);
typedef struct Label {
    weft_string text;
    Friends friends;
} Label;
WEFT_REFLECT(Label, text, (friends, Friends));

typedef struct DockedAt {
    weft_entity station;
    int bay;
} DockedAt;
WEFT_REFLECT(DockedAt, station, bay, WEFT_RELATION(WEFT_DESTROY_SOURCE));
WEFT_VECTOR(Likes, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct Tally {
    uint64_t digest;
} Tally;
WEFT_REFLECT(Tally, digest);

#define MOST_ENTITIES 900

static void move(const weft_step *step, weft_entity entity, Position *p, const Velocity *v) {
    p->x += v->x * step->dt;
    if (p->x > 90) {
        weft_defer_destroy(step->commands, entity);
        WEFT_DEFER_SPAWN(step->commands, (Position, 1, p->y), (Velocity, v->x, 0));
        WEFT_DEFER_EMIT(step->commands, Label, WEFT_STRING("gone"), {0});
    }
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity));

static void count_change(weft_entity entity, Tally *tally) {
    tally->digest = digest_add(tally->digest, entity.id);
}
WEFT_SYSTEM(count_change, WEFT_CHANGED(Health), WEFT_WRITE_SINGLETON(Tally));

static void count_removal(weft_entity entity, Tally *tally) {
    count_change(entity, tally);
}
WEFT_SYSTEM(count_removal, WEFT_REMOVED(Position), WEFT_WRITE_SINGLETON(Tally));

static void count_event(const Label *label, Tally *tally) {
    tally->digest = digest_add(tally->digest, label->text.length);
}
WEFT_SYSTEM(count_event, WEFT_EVENT(Label), WEFT_WRITE_SINGLETON(Tally));

static void descend(weft_entity entity, const Position *above, Tally *tally) {
    tally->digest = digest_add(tally->digest, entity.id + (above ? (uint64_t)above->y : 0));
}
WEFT_SYSTEM(descend, WEFT_PARENT(Position), WEFT_WRITE_SINGLETON(Tally));

static void count_member(weft_world *world, const weft_notice *notice) {
    chaos *state = notice->context;
    state->members = notice->change == WEFT_ON_RESTORE ? weft_query_count(world, state->member_query)
                     : notice->change == WEFT_ON_ENTER ? state->members + 1
                                                       : state->members - 1;
}

void chaos_open(chaos *state, bool lively) {
    *state = (chaos){0};
    weft_world *world = state->world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&state->heap)});
    if (lively) {
        // In another order, as a replica may have them.
        WEFT_REGISTER(world, Likes, Tally, Rare);
    }
    WEFT_REGISTER(world, Position, Velocity, Health, Target, Rare, Frozen, Label, DockedAt, Likes, Tally);
    owned_register(world, &state->ledger, "Owned", WEFT_STORAGE_AUTO);
    state->member_query = WEFT_QUERY(world, WEFT_WITH(Health));
    WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, count_member, state, WEFT_WITH(Health));
    weft_observer_add(world, &(weft_observer_desc){.on = WEFT_ON_RESTORE, .callback = count_member, .context = state});
    if (lively) {
        WEFT_SINGLETON_ADD(world, Tally);
        WEFT_ADD_SYSTEM(world, move, .phase = WEFT_ON_FIXED_UPDATE);
        WEFT_ADD_SYSTEM(world, count_change, .every = 3);
        WEFT_ADD_SYSTEM(world, count_removal, .interval = 0.1f);
        WEFT_ADD_SYSTEM(world, count_event, .every = 4);
        WEFT_ADD_SYSTEM(world, descend);
    }
}

const char *chaos_check(const chaos *state) {
    return state->ledger.fault                                                     ? state->ledger.fault
           : state->members != weft_query_count(state->world, state->member_query) ? "enters and leaves do not add up"
                                                                                   : world_check(state->world);
}

const char *chaos_close(chaos *state) {
    const char *unsound = chaos_check(state);
    weft_world_destroy(state->world);
    const char *misused = ledger_close(&state->ledger);
    return unsound ? unsound : misused ? misused : heap_check_empty(&state->heap);
}

// Half of the time one of the first few, so that those get tangled.
static weft_entity pick(const chaos *state, uint64_t *seed) {
    weft_entity all[MOST_ENTITIES];
    const size_t most = random_below(seed, 2) ? 24 : MOST_ENTITIES, count = weft_list_entities(state->world, all, most);
    return count ? all[random_below(seed, count < most ? count : most)] : WEFT_NULL_ENTITY;
}

static weft_component pick_component(uint64_t *seed) {
    const weft_component all[] = {WEFT_COMPONENT(Position), WEFT_COMPONENT(Health), WEFT_COMPONENT(Health),
                                  WEFT_COMPONENT(Target),   WEFT_COMPONENT(Rare),   WEFT_COMPONENT(Frozen),
                                  WEFT_COMPONENT(Label),    WEFT_COMPONENT(Owned)};
    return all[random_below(seed, COUNT_OF(all))];
}

static void set_something(chaos *state, uint64_t *seed, weft_entity entity, weft_entity other) {
    weft_world *world = state->world;
    const int number = (int)random_below(seed, 90);
    char text[16];
    snprintf(text, sizeof text, "n%d", number % 7);
    weft_entity friends[] = {other, entity};
    Owned owned;
    Health *health;
    switch (random_below(seed, 9)) {
    case 0:
        WEFT_SET(world, entity, Position, (float)number, 2);
        break;
    case 1:
        WEFT_SET(world, entity, Health, number, 100);
        break;
    case 2:
        WEFT_SET(world, entity, Target, other);
        break;
    case 3:
        WEFT_SET(world, entity, Label, weft_string_borrow(text), {friends, (uint32_t)number % 3, 0});
        break;
    case 4:
        owned_init(&state->ledger, &owned, (uint64_t)number);
        WEFT_SET_FROM(world, entity, Owned, &owned);
        owned_release(&state->ledger, &owned);
        break;
    case 5:
        weft_set_name(world, entity, number % 5 ? text : NULL);
        break;
    case 6:
        WEFT_SINGLETON_SET(world, Target, other);
        break;
    case 7:
        if ((health = WEFT_MODIFY(world, entity, Health))) {
            health->max += number;
        }
        break;
    default:
        weft_add(world, entity, pick_component(seed));
    }
}

static void change_prefabs(weft_world *world, uint64_t *seed, weft_entity entity, weft_entity other) {
    weft_entity prefabs[16];
    const weft_query roots =
        WEFT_QUERY(world, WEFT_WITH(weft_prefab), WEFT_WITHOUT(weft_parent), WEFT_MAYBE(weft_disabled));
    size_t count = 0;
    WEFT_EACH_CONST (world, roots, it) {
        prefabs[count % COUNT_OF(prefabs)] = it.entity;
        count += count < COUNT_OF(prefabs);
    }
    weft_query_destroy(world, roots);
    const weft_entity prefab = count ? prefabs[random_below(seed, count)] : entity;
    const bool room = weft_entity_count(world) < MOST_ENTITIES / 2;
    switch (random_below(seed, 10)) {
    case 0:
        (random_below(seed, 4) ? weft_add : weft_remove)(world, entity, WEFT_COMPONENT(weft_prefab));
        break;
    case 1:
    case 2:
        weft_instantiate_many(world, prefab, room ? 1 + random_below(seed, 3) : 0, NULL, 0, NULL);
        break;
    case 3:
        if (room) {
            random_below(seed, 2) ? WEFT_VARIANT(world, prefab, NULL)
                                  : WEFT_INSTANTIATE(world, prefab, (weft_parent, other));
        }
        break;
    case 4:
    case 5:
        weft_prefab_share(world, prefab, pick_component(seed), random_below(seed, 4));
        break;
    case 6:
        WEFT_SET(world, prefab, Health, (int)random_below(seed, 9), 100);
        break;
    case 7:
        weft_override(world, entity, pick_component(seed));
        break;
    case 8:
        weft_revert(world, entity, pick_component(seed));
        break;
    default:
        weft_unpack(world, entity);
    }
}

static void change_tree(weft_world *world, uint64_t *seed, weft_entity entity, weft_entity other) {
    const weft_entity parent = weft_get_parent(world, entity);
    switch (random_below(seed, 7)) {
    case 0:
        weft_set_parent(world, entity, WEFT_NULL_ENTITY);
        break;
    case 1:
        weft_insert_child(world, entity, parent, weft_first_child(world, parent));
        break;
    case 2:
        weft_insert_child(world, entity, weft_get_parent(world, other), other);
        break;
    case 3:
        weft_enable(world, entity, random_below(seed, 3));
        break;
    default:
        weft_set_parent(world, entity, other);
    }
}

void chaos_edit(chaos *state, uint64_t *seed) {
    weft_world *world = state->world;
    const weft_entity entity = pick(state, seed), other = pick(state, seed);
    const bool room = weft_entity_count(world) < MOST_ENTITIES / 2;
    const size_t choice = random_below(seed, 100);
    if (choice < 10 && room) {
        const size_t count = random_below(seed, 30) ? 1 : 300;
        WEFT_SPAWN_MANY(world, count, NULL, (Position, (float)random_below(seed, 90), 1), (Velocity, 200, 0));
    } else if (choice < 13 && room) {
        weft_create(world);
    } else if (choice < 16 && room) {
        weft_clone(world, entity);
    } else if (choice < 24) {
        weft_destroy(world, entity);
    } else if (choice < 25) {
        weft_clear(world, entity);
    } else if (choice < 30) {
        weft_remove(world, entity, pick_component(seed));
    } else if (choice < 55) {
        set_something(state, seed, entity, other);
    } else if (choice < 72) {
        change_tree(world, seed, entity, other);
    } else if (choice < 74) {
        WEFT_SET(world, entity, DockedAt, other, 3);
    } else if (choice < 80) {
        WEFT_LINK(world, entity, Likes, other);
    } else if (choice < 82) {
        WEFT_UNLINK(world, entity, Likes, weft_get_target(world, entity, WEFT_COMPONENT(Likes)));
    } else {
        change_prefabs(world, seed, entity, other);
    }
}

void chaos_live(chaos *state, uint64_t *seed) {
    const size_t choice = random_below(seed, 200);
    if (choice < 30) {
        weft_progress(state->world, 0.01f * (float)random_below(seed, 5));
    } else if (choice < 32) {
        (choice == 30 ? weft_compact : weft_trim)(state->world);
    } else {
        chaos_edit(state, seed);
    }
}

uint64_t chaos_entity_digest(const weft_world *world, weft_entity entity, chaos_map_fn map) {
    const Position *position = WEFT_GET(world, entity, Position);
    const Health *health = WEFT_GET(world, entity, Health);
    const Target *target = WEFT_GET(world, entity, Target);
    const Label *label = WEFT_GET(world, entity, Label);
    const Likes *likes = WEFT_GET(world, entity, Likes);
    const char *name = weft_get_name(world, entity);
    uint64_t digest =
        digest_add(position ? (uint64_t)position->x : 99, health ? (uint64_t)(health->current + health->max) : 0);
    digest = digest_add(digest, name ? (uint64_t)name[1] : 0) + WEFT_HAS(world, entity, Frozen);
    digest = digest_add(digest, target ? map(world, target->entity).id : 1) + WEFT_HAS(world, entity, weft_prefab);
    digest = digest_add(digest, map(world, weft_get_prefab(world, entity)).id);
    digest = digest_add(digest, map(world, weft_get_parent(world, entity)).id);
    digest = digest_add(digest, map(world, weft_get_target(world, entity, WEFT_COMPONENT(DockedAt))).id);
    for (uint32_t i = 0; label && i < label->friends.count; i++) {
        digest = digest_add(digest, map(world, label->friends.items[i]).id);
    }
    for (uint32_t i = 0; likes && i < likes->count; i++) {
        digest = digest_add(digest, map(world, likes->items[i]).id);
    }
    WEFT_EACH_CHILD (world, entity, child) {
        digest = map(world, child).id ? digest_add(digest, map(world, child).id) : digest;
    }
    return digest;
}
