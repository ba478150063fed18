// Each operation: what it does to the reference, the call on the world, and the same as a command.
#include "state.h"

#define COMPONENT(m, c) ((m)->components[(c)->kinds[0]])

// NULL, and a refusal, if it is dead. With `optional`, null is allowed.
static node *living(reference *r, ref self, bool optional) {
    node *n = node_at(r, self);
    if (!n && (self || !optional)) {
        refuse(r, WEFT_ERROR_STALE_HANDLE);
    }
    return n;
}

static weft_status status_of(const scene_model *m, weft_entity made) {
    return made.id ? WEFT_OK : weft_last_error(m->world);
}

// Components

// An empty name and a relation without a target stand for no component.
static slot checked(reference *r, kind k, value v) {
    const bool empty = k == KIND_NAME ? !v.numbers[0] : scene_kinds[k].aim == AIM_ONE ? !v.links[0].target : false;
    for (size_t i = 0; i < v.count && !empty; i++) {
        const node *target = is_relation(k) ? living(r, v.links[i].target, false) : node_at(r, v.links[i].target);
        v.links[i].target = target ? target->self : 0;
    }
    return empty || (is_relation(k) && !v.count) ? (slot){0} : (slot){.owns = true, .value = v};
}

static void check_repeats(reference *r, const value *v) {
    for (size_t i = 0; i < v->count; i++) {
        for (size_t k = 0; k < i; k++) {
            refuse(r, v->links[i].target == v->links[k].target ? WEFT_ERROR_INVALID_ARGUMENT : WEFT_OK);
        }
    }
}

static void set_value(reference *r, node *n, kind k, value v) {
    slot fresh = checked(r, k, v);
    check_repeats(r, &v);
    if (k == KIND_NEEDY && !node_has(n, k) && !node_has(n, KIND_PAIR)) {
        set_value(r, n, KIND_PAIR, default_value(KIND_PAIR));
    }
    fresh.shares = fresh.owns && n->is_prefab && n->slots[k].shares && k != KIND_NAME;
    slot_change(r, n, k, fresh);
}

static void expect_set(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    if (n) {
        set_value(r, n, c->kinds[0], c->values[0]);
    }
}

static weft_status perform_set(scene_model *m, call *c) {
    return weft_set(m->world, c->subject_id, COMPONENT(m, c), c->given[0].data);
}

static weft_status record_set(scene_model *m, call *c) {
    return weft_defer_set(m->commands, c->subject_id, COMPONENT(m, c), c->given[0].data);
}

static void expect_add(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    const kind k = c->kinds[0];
    if (n && !node_has(n, k) && (k == KIND_NAME || is_relation(k))) {
        refuse(r, WEFT_ERROR_INVALID_ARGUMENT);
    } else if (n && !node_has(n, k)) {
        set_value(r, n, k, default_value(k));
    }
}

static weft_status perform_add(scene_model *m, call *c) {
    return weft_add(m->world, c->subject_id, COMPONENT(m, c));
}

static weft_status record_add(scene_model *m, call *c) {
    return weft_defer_add(m->commands, c->subject_id, COMPONENT(m, c));
}

static void expect_remove(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    if (n) {
        slot_change(r, n, c->kinds[0], (slot){0});
    }
}

static weft_status perform_remove(scene_model *m, call *c) {
    return weft_remove(m->world, c->subject_id, COMPONENT(m, c));
}

static weft_status record_remove(scene_model *m, call *c) {
    return weft_defer_remove(m->commands, c->subject_id, COMPONENT(m, c));
}

static void expect_clear(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    for (kind k = 0; n && k < KIND_COUNT; k++) {
        slot_change(r, n, k, (slot){0});
    }
}

static weft_status perform_clear(scene_model *m, call *c) {
    return weft_clear(m->world, c->subject_id);
}

static void adjust_modify(scene_model *m, call *c) {
    c->kinds[0] = roll(m, 2) ? KIND_PAIR : KIND_WIDE;
}

static void expect_modify(reference *r, call *c) {
    node *n = living(r, c->subject, false), *instances[MAX_NODES];
    const kind k = c->kinds[0];
    if (n && !node_has(n, k)) {
        refuse(r, WEFT_ERROR_NOT_FOUND);
    } else if (n && (node_borrows(n, k) || (!n->slots[k].shares && list_instances(r, n, instances)))) {
        refuse(r, WEFT_ERROR_READ_ONLY);
    } else if (n) {
        n->slots[k].value.numbers[0] = (int)c->count;
    }
}

static weft_status perform_modify(scene_model *m, call *c) {
    int *first = weft_modify(m->world, c->subject_id, COMPONENT(m, c));
    if (first) {
        *first = (int)c->count;
        excuse_observers(m, c->kinds[0]);
    }
    return first ? WEFT_OK : weft_last_error(m->world);
}

// Relations

static void adjust_link(scene_model *m, call *c) {
    const node *n = node_at(&m->now, c->subject);
    const kind k = c->kinds[0] = KIND_DOCKED + (kind)roll(m, KIND_COUNT - KIND_DOCKED);
    const value *links = n ? &n->slots[k].value : NULL;
    c->other = links && links->count && roll(m, 2) ? links->links[roll(m, links->count)].target : c->other;
    c->given_count = 1;
    c->values[0] = (value){.numbers = {scene_kinds[k].fields ? (int)roll(m, 3) : 0}, .count = 1};
    c->values[0].links[0].data = scene_kinds[k].link_data ? (int)roll(m, 3) : 0;
}

static void expect_link(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    const kind k = c->kinds[0];
    const value data = c->flag ? c->values[0] : default_value(k);
    value v = n ? n->slots[k].value : data;
    size_t at = position_of(&v, c->other);
    if (!living(r, c->other, false) || !n || (at < v.count && !c->flag)) {
        return;
    }
    if (scene_kinds[k].aim == AIM_ONE) {
        v = data;
        at = 0;
    } else if (at == MAX_LINKS) {
        refuse(r, WEFT_ERROR_LIMIT);
        return;
    }
    v.count += at == v.count;
    v.links[at].target = c->other;
    v.links[at].data = data.links[0].data;
    set_value(r, n, k, v);
}

static const void *link_data(const call *c) {
    return !c->flag ? NULL : scene_kinds[c->kinds[0]].aim == AIM_ONE ? c->given[0].data : c->rooms[0].items;
}

static weft_status perform_link(scene_model *m, call *c) {
    return weft_link(m->world, c->subject_id, COMPONENT(m, c), c->other_id, link_data(c));
}

static weft_status record_link(scene_model *m, call *c) {
    return weft_defer_link(m->commands, c->subject_id, COMPONENT(m, c), c->other_id, link_data(c));
}

static void expect_unlink(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    value v = n ? n->slots[c->kinds[0]].value : (value){0};
    if (position_of(&v, c->other) < v.count) {
        value_cut(&v, position_of(&v, c->other));
        set_value(r, n, c->kinds[0], v);
    }
}

static weft_status perform_unlink(scene_model *m, call *c) {
    return weft_unlink(m->world, c->subject_id, COMPONENT(m, c), c->other_id);
}

static weft_status record_unlink(scene_model *m, call *c) {
    return weft_defer_unlink(m->commands, c->subject_id, COMPONENT(m, c), c->other_id);
}

// Trees

// A flag asks for a place among the siblings. Half of the moves stay inside a tree.
static void adjust_place(scene_model *m, call *c) {
    reference *r = &m->now;
    node *n = node_at(r, c->subject), *top = n && roll(m, 2) ? tree_top(r, n) : NULL;
    EACH_TREE_NODE (r, top, candidate) {
        c->other = candidate == top || roll(m, 3) == 0 ? candidate->self : c->other;
    }
    const node *parent = node_at(r, c->other), *before = parent ? node_at(r, parent->first) : NULL;
    while (before && roll(m, 2)) {
        before = node_at(r, before->next);
    }
    c->before = !c->flag ? 0 : roll(m, 16) == 0 ? pick_node(m, NEED_ANY) : before ? before->self : 0;
}

static void expect_place(reference *r, call *c) {
    node *n = living(r, c->subject, false), *parent = living(r, c->other, true), *before = living(r, c->before, true);
    if (r->status == WEFT_OK && (c->flag || n->parent != c->other)) {
        tree_attach(r, n, parent, before);
    }
}

static weft_status perform_place(scene_model *m, call *c) {
    return c->flag         ? weft_insert_child(m->world, c->subject_id, c->other_id, c->before_id)
           : c->count == 1 ? WEFT_SET_FROM(m->world, c->subject_id, weft_parent, &c->parent)
                           : weft_set_parent(m->world, c->subject_id, c->other_id);
}

static weft_status record_place(scene_model *m, call *c) {
    return c->flag ? weft_defer_insert_child(m->commands, c->subject_id, c->other_id, c->before_id)
                   : weft_defer_set_parent(m->commands, c->subject_id, c->other_id);
}

static void adjust_enable(scene_model *m, call *c) {
    c->flag = roll(m, 3);
    EACH_LIVING_NODE (&m->now, n) {
        c->subject = c->flag && n->slots[KIND_OFF].owns && roll(m, 3) == 0 ? n->self : c->subject;
    }
}

static void expect_enable(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    if (n) {
        slot_change(r, n, KIND_OFF, (slot){.owns = !c->flag});
    }
}

static weft_status perform_enable(scene_model *m, call *c) {
    return weft_enable(m->world, c->subject_id, c->flag);
}

static weft_status record_enable(scene_model *m, call *c) {
    return weft_defer_enable(m->commands, c->subject_id, c->flag);
}

static void expect_destroy(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    if (n) {
        refuse(r, !n->parent && tree_has_instances(r, n) ? WEFT_ERROR_BUSY : WEFT_OK);
        n->doomed = true;
    }
}

static weft_status perform_destroy(scene_model *m, call *c) {
    return c->flag ? weft_destroy(m->world, c->subject_id) : weft_destroy_many(m->world, &c->subject_id, 1);
}

static weft_status record_destroy(scene_model *m, call *c) {
    return weft_defer_destroy(m->commands, c->subject_id);
}

static void expect_clone(reference *r, call *c) {
    node *n = living(r, c->subject, false), *copy = n ? tree_copy(r, n, false, 0) : NULL;
    if (copy) {
        c->expected[0] = copy->self;
        tree_attach(r, copy, node_at(r, n->parent), node_at(r, n->next));
    }
}

static weft_status perform_clone(scene_model *m, call *c) {
    return status_of(m, c->made[0] = weft_clone(m->world, c->subject_id));
}

// Spawning and instantiating. A flag makes one prefab, and `other` is the parent.

static void adjust_make(scene_model *m, call *c) {
    c->given_count = roll(m, c->given_count + 1);
    c->other = roll(m, 2) ? c->other : 0;
    c->flag = roll(m, 4) == 0;
    c->count = c->flag ? 1 : c->count;
}

static void make_roots(reference *r, call *c, node *prefab) {
    slot given[MAX_GIVEN];
    for (size_t i = 0; i < c->given_count; i++) {
        given[i] = checked(r, c->kinds[i], c->values[i]);
    }
    node *parent = living(r, c->other, true);
    for (size_t made = 0; made < c->count && r->status == WEFT_OK; made++) {
        node *n = prefab ? tree_copy(r, prefab, true, 0) : node_create(r);
        for (size_t i = 0; n && i < c->given_count; i++) {
            n->slots[c->kinds[i]] = given[i];
            if (c->kinds[i] == KIND_NEEDY && !node_has(n, KIND_PAIR)) {
                n->slots[KIND_PAIR] = checked(r, KIND_PAIR, default_value(KIND_PAIR));
            }
        }
        c->expected[made] = n ? n->self : 0;
    }
    for (size_t made = 0; made < c->count && r->status == WEFT_OK; made++) {
        if (c->flag) {
            tree_make_prefab(r, node_at(r, c->expected[made]));
        }
        tree_attach(r, node_at(r, c->expected[made]), parent, NULL);
    }
    for (size_t i = 0; i < c->given_count; i++) {
        check_repeats(r, &c->values[i]);
    }
}

static void expect_spawn(reference *r, call *c) {
    make_roots(r, c, NULL);
}

static weft_status perform_spawn(scene_model *m, call *c) {
    return c->flag ? status_of(m, c->made[0] = weft_prefab_create(m->world, NULL, c->given, c->value_count))
                   : weft_spawn_many(m->world, c->count, c->given, c->value_count, c->made);
}

static void expect_instantiate(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    refuse(r, n && (!n->is_prefab || n->parent) ? WEFT_ERROR_INVALID_ARGUMENT : WEFT_OK);
    if (r->status == WEFT_OK) {
        make_roots(r, c, n);
    }
}

static weft_status perform_instantiate(scene_model *m, call *c) {
    if (c->flag) {
        return status_of(m, c->made[0] =
                                weft_prefab_create_variant(m->world, c->subject_id, NULL, c->given, c->value_count));
    }
    return weft_instantiate_many(m->world, c->subject_id, c->count, c->given, c->value_count, c->made);
}

// The real ids come back through the reference of a ballast entity, which a command sets.
static weft_status record_instantiate(scene_model *m, call *c) {
    weft_entity roots[MAX_MADE];
    c->given[c->value_count] = (weft_value){.component = WEFT_COMPONENT(weft_prefab)};
    weft_status status =
        weft_defer_instantiate_many(m->commands, c->subject_id, c->count, c->given, c->value_count + c->flag, roots);
    for (size_t i = 0; status == WEFT_OK && i < c->count; i++) {
        const weft_entity aim[2] = {roots[i]};
        status = weft_defer_set(m->commands, m->ballast[i], m->components[KIND_AIM], aim);
    }
    return status;
}

// Prefabs

static void expect_convert(reference *r, call *c) {
    node *top = living(r, c->subject, false);
    if (!top || top->is_prefab == c->flag) {
        return;
    }
    refuse(r, top->parent ? WEFT_ERROR_INVALID_ARGUMENT : tree_has_instances(r, top) ? WEFT_ERROR_BUSY : WEFT_OK);
    if (c->flag) {
        tree_make_prefab(r, top);
        return;
    }
    EACH_TREE_NODE (r, top, n) {
        n->is_prefab = false;
        for (kind k = 0; k < KIND_COUNT; k++) {
            n->slots[k].shares &= !n->slots[k].owns;
        }
    }
}

static weft_status perform_convert(scene_model *m, call *c) {
    return (c->flag ? weft_add : weft_remove)(m->world, c->subject_id, WEFT_COMPONENT(weft_prefab));
}

// Mostly a kind that the subject has.
static void adjust_held(scene_model *m, call *c) {
    const node *n = node_at(&m->now, c->subject);
    for (size_t tries = 0; n && tries < 8 && !node_has(n, c->kinds[0]); tries++) {
        c->kinds[0] = (kind)roll(m, KIND_DOCKED + 1);
    }
    c->given_count = 0;
    c->flag = roll(m, 4);
}

static void expect_share(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    const kind k = c->kinds[0];
    if (!n || !n->is_prefab || k == KIND_NAME || k == KIND_TAG || is_relation(k)) {
        refuse(r, n && n->is_prefab && c->flag == (k == KIND_NAME) ? WEFT_OK : WEFT_ERROR_INVALID_ARGUMENT);
    } else if (!node_has(n, k)) {
        refuse(r, WEFT_ERROR_NOT_FOUND);
    } else if (c->flag != n->slots[k].shares) {
        slot_change(r, n, k, (slot){true, c->flag, offer_of(r, n, k).value});
    }
}

static weft_status perform_share(scene_model *m, call *c) {
    return weft_prefab_share(m->world, c->subject_id, COMPONENT(m, c), c->flag);
}

static slot own_copy(reference *r, node *n, kind k) {
    return (slot){true, n->is_prefab && k != KIND_NAME, offer_of(r, n, k).value};
}

static void expect_override(reference *r, call *c) {
    node *n = living(r, c->subject, false);
    if (n && node_borrows(n, c->kinds[0])) {
        slot_change(r, n, c->kinds[0], own_copy(r, n, c->kinds[0]));
    } else if (n && !node_has(n, c->kinds[0])) {
        refuse(r, WEFT_ERROR_NOT_FOUND);
    }
}

static weft_status perform_override(scene_model *m, call *c) {
    return weft_override(m->world, c->subject_id, COMPONENT(m, c));
}

static weft_status record_override(scene_model *m, call *c) {
    return weft_defer_override(m->commands, c->subject_id, COMPONENT(m, c));
}

static node *instance(reference *r, ref self) {
    node *n = living(r, self, false);
    refuse(r, n && !n->prefab ? WEFT_ERROR_INVALID_ARGUMENT : WEFT_OK);
    return r->status == WEFT_OK ? n : NULL;
}

static void expect_revert(reference *r, call *c) {
    node *n = instance(r, c->subject);
    if (n && !node_borrows(n, c->kinds[0])) {
        slot_revert(r, n, c->kinds[0]);
    }
}

static weft_status perform_revert(scene_model *m, call *c) {
    return weft_revert(m->world, c->subject_id, COMPONENT(m, c));
}

static weft_status record_revert(scene_model *m, call *c) {
    return weft_defer_revert(m->commands, c->subject_id, COMPONENT(m, c));
}

static void expect_unpack(reference *r, call *c) {
    node *top = instance(r, c->subject);
    const ref root = top ? top->root : 0;
    EACH_TREE_NODE (r, top, n) {
        for (kind k = 0; k < KIND_COUNT && n->root == root; k++) {
            n->slots[k] = node_borrows(n, k) ? own_copy(r, n, k) : n->slots[k];
        }
        if (n->root == root) {
            n->prefab = n->root = 0;
            memset(n->pins, 0, sizeof n->pins);
        }
    }
}

static weft_status perform_unpack(scene_model *m, call *c) {
    return weft_unpack(m->world, c->subject_id);
}

// The world as a whole

static void expect_nothing(reference *r, call *c) {
    (void)r;
    (void)c;
}

static weft_status perform_compact(scene_model *m, call *c) {
    (void)c;
    return weft_compact(m->world);
}

#define CALLS(name) #name, .expect = expect_##name, .perform = perform_##name
#define RECORDS(name) CALLS(name), .record = record_##name

const operation scene_operations[] = {
    {RECORDS(set), .weight = 30},
    {RECORDS(set), .weight = 50, .subject = NEED_PREFAB},
    {RECORDS(add), .weight = 10, .subject = NEED_PREFAB},
    {RECORDS(remove), .weight = 10},
    {RECORDS(remove), .weight = 10, .subject = NEED_PREFAB, .adjust = adjust_held},
    {CALLS(clear), .weight = 4},
    {CALLS(modify), .weight = 12, .adjust = adjust_modify},
    {RECORDS(link), .weight = 25, .adjust = adjust_link},
    {RECORDS(unlink), .weight = 15, .adjust = adjust_link},
    {RECORDS(place), .weight = 50, .adjust = adjust_place, .grows = true},
    {RECORDS(enable), .weight = 12, .adjust = adjust_enable},
    {RECORDS(destroy), .weight = 16},
    {CALLS(clone), .weight = 8, .grows = true},
    {CALLS(spawn), .weight = 25, .adjust = adjust_make, .grows = true},
    {RECORDS(instantiate), .weight = 30, .subject = NEED_ROOT, .adjust = adjust_make, .grows = true},
    {CALLS(convert), .weight = 10},
    {CALLS(share), .weight = 30, .subject = NEED_PREFAB, .adjust = adjust_held},
    {RECORDS(override), .weight = 8, .subject = NEED_INSTANCE, .adjust = adjust_held},
    {RECORDS(revert), .weight = 20, .subject = NEED_INSTANCE},
    {CALLS(unpack), .weight = 4, .subject = NEED_INSTANCE},
    {"compact", .weight = 3, .expect = expect_nothing, .perform = perform_compact, .idle = true},
    {0},
};
