// Compares the world with the reference.
#include "state.h"
#include "support/invariants.h"

static void bind_children(scene_model *m, const node *parent) {
    weft_entity entity = weft_first_child(m->world, parent->entity);
    for (node *child = node_at(&m->now, parent->first); child; child = node_at(&m->now, child->next)) {
        child->entity = child->entity.id ? child->entity : entity;
        entity = weft_next_sibling(m->world, entity);
        bind_children(m, child);
    }
}

// Which link takes the place of a dropped one depends on the order in which the targets died.
static void adopt_link_order(scene_model *m, node *n, kind k) {
    value *own = &n->slots[k].value;
    weft_entity targets[MAX_LINKS] = {{0}};
    weft_list_targets(m->world, n->entity, m->components[k], targets, MAX_LINKS);
    const value unordered = *own;
    for (size_t i = 0; i < own->count; i++) {
        for (size_t at = 0; at < own->count; at++) {
            if (entity_of(m, unordered.links[at].target).id == targets[i].id) {
                own->links[i] = unordered.links[at];
            }
        }
    }
}

void bind_nodes(scene_model *m) {
    reference *r = &m->now;
    EACH_LIVING_NODE (r, n) {
        if (!n->parent) {
            bind_children(m, n);
        }
    }
    bool died = false;
    for (size_t i = 0; i < m->saved.used; i++) {
        if (m->saved.nodes[i].alive && !node_at(r, m->saved.nodes[i].self)) {
            m->grave = m->saved.nodes[i].entity;
            died = CHECK(m, !weft_alive(m->world, m->grave));
        }
    }
    EACH_LIVING_NODE (r, n) {
        for (kind k = KIND_FRIENDS; died && k < KIND_COUNT; k++) {
            adopt_link_order(m, n, k);
        }
    }
    weft_entity entities[MAX_NODES + MAX_BALLAST];
    if (CHECK(m, weft_list_entities(m->world, entities, COUNT_OF(entities)) == r->living + m->ballast_count)) {
        for (size_t i = 0; i < r->living + m->ballast_count; i++) {
            node *n = weft_has(m->world, entities[i], m->ballast_tag) ? NULL : node_of(m, entities[i]);
            if (n) {
                n->rank = i;
                m->result.model.digest = digest_add(m->result.model.digest, entities[i].id);
            }
        }
    }
}

static void verify_slot(scene_model *m, node *n, kind k) {
    const weft_component component = m->components[k];
    const node *owner = owner_of(&m->now, n, k);
    const void *found = weft_get(m->world, n->entity, component);
    if (!CHECK(m, weft_has(m->world, n->entity, component) == (owner != NULL)) || !owner || k == KIND_TAG) {
        return;
    }
    if (CHECK(m, found && (uintptr_t)found % (k == KIND_WIDE ? 64 : 4) == 0)) {
        const value actual = value_from_world(m, k, found);
        const offer offered = offer_of(&m->now, n, k);
        (void)CHECK(m, values_equal(&actual, &owner->slots[k].value));
        (void)CHECK(m, owner == n || found == weft_get(m->world, owner->entity, component));
        (void)CHECK(m,
                    weft_is_shared(m->world, n->entity, component) == (n->is_prefab ? is_lent(&offered) : owner != n));
    }
}

void verify_nodes(scene_model *m) {
    const weft_world *world = m->world;
    reference *r = &m->now;
    size_t owned = 0;
    EACH_LIVING_NODE (r, n) {
        const weft_entity e = n->entity;
        (void)CHECK(m, weft_alive(world, e) && weft_get_parent(world, e).id == entity_of(m, n->parent).id);
        (void)CHECK(m, weft_first_child(world, e).id == entity_of(m, n->first).id);
        (void)CHECK(m, weft_next_sibling(world, e).id == entity_of(m, n->next).id);
        (void)CHECK(m, WEFT_HAS(world, e, weft_prefab) == n->is_prefab);
        (void)CHECK(m, WEFT_HAS(world, e, weft_disabled) == tree_is_off(r, n));
        (void)CHECK(m, weft_is_enabled(world, e) == !n->slots[KIND_OFF].owns);
        (void)CHECK(m, weft_get_prefab(world, e).id == entity_of(m, n->prefab).id);
        (void)CHECK(m, weft_get_instance_root(world, e).id == entity_of(m, n->root).id);
        for (kind k = 0; k < KIND_COUNT; k++) {
            verify_slot(m, n, k);
        }
        owned += n->slots[KIND_OWNED].owns;
    }
    (void)CHECK(m, m->ledger.live == owned || (m->keeps_copies && m->ledger.live > owned));
}

void verify_soundness(scene_model *m) {
    const char *faults[] = {world_check(m->world), m->heap.fault, m->ledger.fault};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i]) {
            scene_fail(m, faults[i], __FILE__, __LINE__);
        }
    }
}

typedef struct question {
    kind kind;
    ref target;
    int name;
    bool writes;
} question;

typedef bool (*answer_fn)(reference *r, node *n, const question *q);

// The entities are exactly the nodes that answer the question, in iteration order.
static void verify_list(scene_model *m, const weft_entity *entities, size_t count, answer_fn answers, question q) {
    size_t expected = 0, rank = 0;
    EACH_LIVING_NODE (&m->now, n) {
        expected += answers(&m->now, n, &q);
    }
    for (size_t i = 0; CHECK(m, count == expected) && i < count; i++) {
        node *n = node_of(m, entities[i]);
        rank = CHECK(m, n && answers(&m->now, n, &q) && n->rank >= rank) ? n->rank + 1 : rank;
    }
}

static bool has_name(reference *r, node *n, const question *q) {
    return !n->is_prefab && offer_of(r, n, KIND_NAME).value.numbers[0] == q->name;
}

static bool is_instance(reference *r, node *n, const question *q) {
    (void)r;
    return n->prefab == q->target;
}

static bool is_source(reference *r, node *n, const question *q) {
    (void)r;
    bool links = false;
    for (size_t i = 0; i < n->slots[q->kind].value.count; i++) {
        links |= n->slots[q->kind].value.links[i].target == q->target;
    }
    return links;
}

static bool is_matched(reference *r, node *n, const question *q) {
    return !n->is_prefab && !tree_is_off(r, n) && (q->writes ? n->slots[q->kind].owns : node_has(n, q->kind)) &&
           (!q->target || is_source(r, n, q));
}

static void verify_query(scene_model *m, question q) {
    const weft_term terms[] = {{.component = m->components[q.kind],
                                .access = q.writes ? WEFT_ACCESS_WRITE_MARKED : WEFT_ACCESS_READ,
                                .target = entity_of(m, q.target)},
                               {.component = m->ballast_tag, .match = WEFT_MATCH_NONE}};
    const weft_query query = weft_query_create(m->world, terms, COUNT_OF(terms));
    weft_entity found[MAX_NODES];
    size_t count = 0;
    WEFT_EACH_CONST (m->world, query, it) {
        (void)CHECK(m, weft_batch_value(it.batch, 0, it.row) == weft_get(m->world, it.entity, terms[0].component));
        found[count++ % MAX_NODES] = it.entity;
    }
    verify_list(m, found, count, is_matched, q);
    (void)CHECK(m, weft_query_destroy(m->world, query) == WEFT_OK);
}

static void verify_descent(scene_model *m, kind k) {
    const weft_term terms[] = {{.component = m->components[k], .match = WEFT_MATCH_PARENT},
                               {.component = m->ballast_tag, .match = WEFT_MATCH_NONE},
                               {.component = WEFT_COMPONENT(weft_disabled), .match = WEFT_MATCH_OPTIONAL},
                               {.component = WEFT_COMPONENT(weft_prefab), .match = WEFT_MATCH_OPTIONAL}};
    const weft_query query = weft_query_create(m->world, terms, COUNT_OF(terms));
    bool seen[MAX_NODES] = {0};
    size_t count = 0;
    WEFT_EACH (m->world, query, it) {
        const node *n = node_of(m, it.entity);
        if (CHECK(m, n && !seen[n->self % MAX_NODES] && (!n->parent || seen[n->parent % MAX_NODES]))) {
            seen[n->self % MAX_NODES] = true;
            (void)CHECK(m, weft_batch_value(it.batch, 0, it.row) ==
                               weft_get(m->world, entity_of(m, n->parent), terms[0].component));
        }
        count++;
    }
    (void)CHECK(m, count == m->now.living && weft_query_destroy(m->world, query) == WEFT_OK);
    verify_soundness(m);
}

static void verify_path(scene_model *m, const node *n) {
    char path[512];
    if (weft_get_path(m->world, n->entity, path, sizeof path) < sizeof path) {
        (void)CHECK(m, weft_same(weft_find_path(m->world, WEFT_NULL_ENTITY, path), n->entity));
    }
}

static void verify_node_look_ups(scene_model *m, node *n) {
    weft_entity found[MAX_NODES];
    for (kind k = 0; k < KIND_COUNT; k++) {
        const weft_component component = m->components[k];
        (void)CHECK(m, weft_is_overridden(m->world, n->entity, component) == is_overridden(&m->now, n, k));
        for (size_t i = 0; is_relation(k) && i < n->slots[k].value.count; i++) {
            const weft_entity target = entity_of(m, n->slots[k].value.links[i].target);
            const weft_entity *link = weft_get_link(m->world, n->entity, component, target);
            (void)CHECK(m, link && link->id == target.id);
        }
    }
    const question q = {.kind = KIND_DOCKED + (kind)roll(m, KIND_COUNT - KIND_DOCKED), .target = n->self};
    verify_list(m, found, weft_list_sources(m->world, n->entity, m->components[q.kind], found, MAX_NODES), is_source,
                q);
    verify_list(m, found, weft_list_instances(m->world, n->entity, found, MAX_NODES), is_instance, q);
    if (roll(m, 8) == 0) {
        verify_query(m, q);
        verify_path(m, n);
    }
}

void verify_look_ups(scene_model *m) {
    weft_entity found[MAX_NODES];
    for (int name = 1; name < NAME_COUNT; name++) {
        const size_t count = weft_find_all(m->world, scene_names[name], found, MAX_NODES);
        verify_list(m, found, count, has_name, (question){.name = name});
    }
    EACH_LIVING_NODE (&m->now, n) {
        verify_node_look_ups(m, n);
    }
    for (kind k = 0; k < KIND_COUNT; k++) {
        verify_query(m, (question){.kind = k, .writes = k != KIND_NAME && !is_relation(k) && roll(m, 2)});
    }
    verify_descent(m, (kind)roll(m, KIND_COUNT));
}
