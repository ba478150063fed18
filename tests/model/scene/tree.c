// The reference's nodes and trees. It keeps no index: every question is answered by looking at all nodes.
#include "state.h"

node *node_at(reference *r, ref self) {
    node *n = &r->nodes[self % MAX_NODES];
    return self % MAX_NODES < r->used && n->alive && n->self == self ? n : NULL;
}

node *node_of(scene_model *m, weft_entity entity) {
    for (node *n = m->now.nodes; entity.id && n < m->now.nodes + m->now.used; n++) {
        if (n->alive && n->entity.id == entity.id) {
            return n;
        }
    }
    return NULL;
}

weft_entity entity_of(scene_model *m, ref self) {
    const node *n = node_at(&m->now, self);
    return n ? n->entity : self == REF_DEAD ? m->grave : WEFT_NULL_ENTITY;
}

void refuse(reference *r, weft_status status) {
    r->status = r->status == WEFT_OK ? status : r->status;
}

node *node_create(reference *r) {
    size_t at = 0;
    while (at < r->used && r->nodes[at].alive) {
        at++;
    }
    if (at == MAX_NODES - 1) {
        r->status = WEFT_ERROR_LIMIT;
        return NULL;
    }
    const ref last = at < r->used ? r->nodes[at].self : (ref)at;
    r->nodes[at] = (node){.self = last + MAX_NODES, .alive = true, .rank = SIZE_MAX};
    r->used += at == r->used;
    r->living++;
    return &r->nodes[at];
}

node *tree_next(reference *r, const node *n, const node *top) {
    if (n->first) {
        return node_at(r, n->first);
    }
    while (n != top && !n->next) {
        n = node_at(r, n->parent);
    }
    return n == top ? NULL : node_at(r, n->next);
}

node *tree_top(reference *r, node *n) {
    return n->parent ? tree_top(r, node_at(r, n->parent)) : n;
}

bool tree_holds(reference *r, const node *top, const node *n) {
    return n && (n == top || tree_holds(r, top, node_at(r, n->parent)));
}

bool tree_is_off(reference *r, const node *n) {
    return n && (n->slots[KIND_OFF].owns || tree_is_off(r, node_at(r, n->parent)));
}

bool tree_has_instances(reference *r, node *top) {
    EACH_LIVING_NODE (r, n) {
        if (tree_holds(r, top, node_at(r, n->prefab))) {
            return true;
        }
    }
    return false;
}

size_t list_instances(reference *r, const node *prefab, node **instances) {
    size_t count = 0;
    EACH_LIVING_NODE (r, n) {
        if (n->prefab == prefab->self) {
            size_t at = count++;
            for (; at && instances[at - 1]->rank > n->rank; at--) {
                instances[at] = instances[at - 1];
            }
            instances[at] = n;
        }
    }
    return count;
}

static void move_node(reference *r, node *n, node *parent, const node *before) {
    ref *link = n->parent ? &node_at(r, n->parent)->first : NULL;
    while (link && *link != n->self) {
        link = &node_at(r, *link)->next;
    }
    if (link) {
        *link = n->next;
    }
    n->parent = parent ? parent->self : 0;
    n->next = before ? before->self : 0;
    link = parent ? &parent->first : NULL;
    while (link && *link != n->next) {
        link = &node_at(r, *link)->next;
    }
    if (link) {
        *link = n->self;
    }
}

void tree_make_prefab(reference *r, node *top) {
    EACH_TREE_NODE (r, top, n) {
        const node *base = node_at(r, n->prefab);
        n->is_prefab = true;
        for (kind k = KIND_NAME + 1; base && k < KIND_COUNT; k++) {
            n->slots[k].shares |= n->slots[k].owns && base->slots[k].shares;
        }
    }
}

static node *place_among(reference *r, const node *parent, const node *before) {
    for (; before; before = node_at(r, before->next)) {
        for (node *child = node_at(r, parent->first); child; child = node_at(r, child->next)) {
            if (child->prefab == before->self) {
                return child;
            }
        }
    }
    return NULL;
}

static void spread_addition(reference *r, node *n, node *parent, const node *before) {
    node *instances[MAX_NODES];
    const size_t count = list_instances(r, parent, instances);
    for (size_t i = 0; i < count && r->status == WEFT_OK; i++) {
        node *copy = tree_copy(r, n, true, instances[i]->root);
        if (copy) {
            tree_attach(r, copy, instances[i], place_among(r, instances[i], before));
        }
    }
    if (r->status == WEFT_OK && (count || list_instances(r, tree_top(r, parent), instances))) {
        welcome(r, n);
    }
}

static void spread_move(reference *r, node *n, const node *old, const node *parent, const node *before) {
    node *instances[MAX_NODES];
    for (size_t i = 0, count = list_instances(r, n, instances); i < count; i++) {
        node *moved = instances[i], *above = node_at(r, moved->parent);
        if (!above || above->prefab != old->self || above->root != moved->root) {
            continue;
        }
        node *target = old == parent                                   ? above
                       : tree_holds(r, node_at(r, moved->root), moved) ? counterpart(r, moved->root, parent)
                                                                       : NULL;
        if (target && !tree_holds(r, moved, target)) {
            tree_attach(r, moved, target, place_among(r, target, before));
        }
    }
}

// Whether the subtree has an instance of a tree that has one, and so on, of the prefab.
static bool leads_to(reference *r, node *top, const node *prefab, bool *seen) {
    EACH_TREE_NODE (r, top, n) {
        node *source = n->prefab ? tree_top(r, node_at(r, n->prefab)) : NULL;
        if (source && !seen[source->self % MAX_NODES]) {
            seen[source->self % MAX_NODES] = true;
            if (source == prefab || leads_to(r, source, prefab, seen)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_under_instance(reference *r, const node *n, const node *top) {
    for (const node *base = n ? node_at(r, n->prefab) : NULL; base; base = node_at(r, base->prefab)) {
        if (tree_holds(r, top, base)) {
            return true;
        }
    }
    return n && is_under_instance(r, node_at(r, n->parent), top);
}

// What `n` is to be an instance of once it has left its own, or NULL. `above` is its parent, if that has left too.
static node *nested_prefab(reference *r, const node *n, const node *above) {
    const node *holder = above && above->prefab ? tree_top(r, node_at(r, above->prefab)) : NULL;
    node *base = node_at(r, node_at(r, n->prefab)->prefab);
    while (base && base->parent && !tree_holds(r, holder, base)) {
        base = node_at(r, base->prefab);
    }
    return base;
}

static void leave_instance(reference *r, node *top) {
    const ref root = top->root;
    EACH_TREE_NODE (r, top, n) {
        if (!n->prefab || n->root != root) {
            continue;
        }
        const node *above = n == top ? NULL : node_at(r, n->parent);
        node *base = nested_prefab(r, n, above);
        for (kind k = 0; k < KIND_COUNT; k++) {
            if (node_borrows(n, k) && (!base || owner_of(r, base, k) != owner_of(r, n, k))) {
                n->slots[k] = (slot){.owns = true, .value = offer_of(r, n, k).value};
            }
        }
        n->prefab = base ? base->self : 0;
        n->root = !base ? 0 : base->parent && above ? above->root : n->self;
        if (!base) {
            memset(n->pins, 0, sizeof n->pins);
        }
    }
}

void tree_attach(reference *r, node *n, node *parent, node *before) {
    node *old = node_at(r, n->parent);
    if (!n->is_prefab && old != parent && n->prefab && n->root != n->self && !(parent && parent->root == n->root)) {
        leave_instance(r, n);
    }
    const bool in_prefab = parent && parent->is_prefab;
    const bool within = in_prefab && old && tree_top(r, old) == tree_top(r, parent);
    if (before && (!parent || before->parent != parent->self)) {
        refuse(r, WEFT_ERROR_INVALID_ARGUMENT);
    } else if (tree_holds(r, n, parent)) {
        refuse(r, WEFT_ERROR_CYCLE);
    } else if (n->is_prefab && parent && !in_prefab) {
        refuse(r, WEFT_ERROR_INVALID_ARGUMENT);
    } else if (in_prefab && !old && tree_has_instances(r, n)) {
        refuse(r, WEFT_ERROR_BUSY);
    } else if (in_prefab && !within &&
               (leads_to(r, n, tree_top(r, parent), (bool[MAX_NODES]){0}) || is_under_instance(r, parent, n))) {
        refuse(r, WEFT_ERROR_CYCLE);
    }
    if (r->status != WEFT_OK || before == n || (old && old == parent && node_at(r, n->next) == before)) {
        return;
    }
    EACH_LIVING_NODE (r, instance) {
        instance->doomed |= old && !within && tree_holds(r, n, node_at(r, instance->prefab));
    }
    move_node(r, n, parent, before);
    if (in_prefab && !n->is_prefab) {
        tree_make_prefab(r, n);
    }
    if (within) {
        spread_move(r, n, old, parent, before);
    } else if (in_prefab) {
        spread_addition(r, n, parent, before);
    }
}

static ref copy_of(reference *r, const ref *copies, ref source) {
    return node_at(r, source) && copies[source % MAX_NODES] ? copies[source % MAX_NODES] : source;
}

static void copy_slot(reference *r, node *copy, node *source, kind k, const ref *copies, bool instance) {
    const offer offered = offer_of(r, source, k);
    slot *to = &copy->slots[k];
    copy->pins[k] = instance ? 0 : source->pins[k];
    *to = !instance           ? source->slots[k]
          : is_lent(&offered) ? (slot){.shares = true}
                              : (slot){.owns = offered.present, .value = offered.value};
    for (size_t i = 0; i < to->value.count; i++) {
        to->value.links[i].target = copy_of(r, copies, to->value.links[i].target);
    }
    if (instance && to->owns && !localise(r, k, &to->value, source, copy->root, NULL)) {
        *to = (slot){0};
    }
}

node *tree_copy(reference *r, node *source, bool instance, ref joins) {
    ref copies[MAX_NODES] = {0};
    EACH_TREE_NODE (r, source, n) {
        node *copy = node_create(r);
        if (!copy) {
            return NULL;
        }
        copies[n->self % MAX_NODES] = copy->self;
        move_node(r, copy, n == source ? NULL : node_at(r, copies[n->parent % MAX_NODES]), NULL);
    }
    const ref top = copies[source->self % MAX_NODES];
    EACH_TREE_NODE (r, source, n) {
        node *copy = node_at(r, copies[n->self % MAX_NODES]);
        copy->is_prefab = !instance && n->is_prefab;
        copy->prefab = instance ? n->self : n->prefab;
        copy->root = !instance ? copy_of(r, copies, n->root) : joins ? joins : top;
        for (kind k = 0; k <= KIND_COUNT; k++) {
            copy_slot(r, copy, n, k, copies, instance);
        }
        size_t depth = 0;
        for (const node *base = copy; base; base = node_at(r, base->prefab)) {
            r->status = ++depth < WEFT_MAX_PREFAB_DEPTH ? r->status : WEFT_ERROR_LIMIT;
        }
    }
    return node_at(r, top);
}

static bool is_doomed(reference *r, ref self) {
    return node_at(r, self) && node_at(r, self)->doomed;
}

static bool dies_with_prefab(reference *r, const node *n) {
    return n && (is_doomed(r, n->prefab) || dies_with_prefab(r, node_at(r, n->parent)));
}

static bool is_spared(reference *r, const node *source, const node *target) {
    return source->is_prefab || (source->root && source->root == target->root &&
                                 (dies_with_prefab(r, target) ||
                                  tree_top(r, node_at(r, source->prefab)) != tree_top(r, node_at(r, target->prefab))));
}

static bool dies_too(reference *r, const node *n) {
    bool dies = is_doomed(r, n->parent) || is_doomed(r, n->prefab);
    for (kind k = 0; k < KIND_COUNT; k++) {
        for (size_t i = 0; scene_kinds[k].fatal && i < n->slots[k].value.count; i++) {
            const node *target = node_at(r, n->slots[k].value.links[i].target);
            dies |= target->doomed && !is_spared(r, n, target);
        }
    }
    return dies;
}

static void forget_the_doomed(reference *r, slot *s, kind k) {
    for (size_t i = s->value.count; i-- > 0;) {
        if (is_doomed(r, s->value.links[i].target) && is_relation(k)) {
            value_cut(&s->value, i);
            *s = s->value.count ? *s : (slot){0};
        } else if (is_doomed(r, s->value.links[i].target)) {
            s->value.links[i].target = 0;
        }
    }
}

void destroy_doomed(reference *r) {
    for (bool more = true; more;) {
        more = false;
        EACH_LIVING_NODE (r, n) {
            if (!n->doomed && dies_too(r, n)) {
                more = n->doomed = true;
            }
        }
    }
    EACH_LIVING_NODE (r, n) {
        for (kind k = 0; k < KIND_COUNT; k++) {
            forget_the_doomed(r, &n->slots[k], k);
        }
        if (n->doomed && !is_doomed(r, n->parent)) {
            move_node(r, n, NULL, NULL);
        }
    }
    EACH_LIVING_NODE (r, n) {
        r->living -= n->doomed;
        n->alive = !n->doomed;
    }
}
