// How a change to a value in the reference reaches the instances.
#include "state.h"

node *owner_of(reference *r, node *n, kind k) {
    return n->slots[k].owns ? n : n->slots[k].shares ? owner_of(r, node_at(r, n->prefab), k) : NULL;
}

static bool is_inner(reference *r, ref target, node *prefab, const node *newcomer) {
    node *n = node_at(r, target);
    return n && tree_top(r, n) == tree_top(r, prefab) && !tree_holds(r, newcomer, n);
}

static offer make_offer(reference *r, node *n, kind k, const value *v, const node *newcomer) {
    offer o = {.newcomer = newcomer, .present = v != NULL, .marked = v && (k == KIND_NAME || n->slots[k].shares)};
    o.value = v ? *v : o.value;
    for (size_t i = 0; i < o.value.count; i++) {
        o.inner |= is_inner(r, o.value.links[i].target, n, newcomer);
    }
    return o;
}

offer offer_of(reference *r, node *n, kind k) {
    const node *owner = owner_of(r, n, k);
    return make_offer(r, n, k, owner ? &owner->slots[k].value : NULL, NULL);
}

node *counterpart(reference *r, ref root, const node *prefab) {
    node *top = node_at(r, root);
    EACH_TREE_NODE (r, top, n) {
        if (n->prefab == prefab->self && n->root == root) {
            return n;
        }
    }
    return NULL;
}

bool localise(reference *r, kind k, value *v, node *prefab, ref root, const node *newcomer) {
    for (size_t i = 0; i < v->count; i++) {
        if (is_inner(r, v->links[i].target, prefab, newcomer)) {
            const node *own = counterpart(r, root, node_at(r, v->links[i].target));
            v->links[i].target = own ? own->self : 0;
        }
    }
    for (size_t i = 0; is_relation(k) && i < v->count;) {
        if (v->links[i].target && position_of(v, v->links[i].target) == i) {
            i++;
        } else {
            value_cut(v, i);
        }
    }
    return !is_relation(k) || v->count;
}

static offer localised(reference *r, const node *n, kind k, offer o) {
    o.present = o.present && localise(r, k, &o.value, node_at(r, n->prefab), n->root, o.newcomer);
    return o;
}

static offer offer_to(reference *r, const node *n, kind k) {
    return localised(r, n, k, offer_of(r, node_at(r, n->prefab), k));
}

bool is_overridden(reference *r, node *n, kind k) {
    if (!n->prefab || node_borrows(n, k)) {
        return false;
    }
    const offer o = offer_to(r, n, k);
    return is_lent(&o) || (n->slots[k].owns && n->pins[k]) || o.present != n->slots[k].owns ||
           (o.present && !values_equal(&o.value, &n->slots[k].value));
}

static unsigned equal_fields(const value *a, const value *b, bool indivisible) {
    return indivisible ? (unsigned)values_equal(a, b) << 3
                       : (unsigned)(a->numbers[0] == b->numbers[0]) | (unsigned)(a->numbers[1] == b->numbers[1]) << 1 |
                             (unsigned)(memcmp(a->links, b->links, sizeof a->links) == 0) << 2;
}

void keep_saved_pins(reference *r) {
    EACH_LIVING_NODE (r, n) {
        for (kind k = 0; k < KIND_COUNT; k++) {
            const offer o = n->prefab && n->slots[k].owns ? offer_to(r, n, k) : (offer){0};
            n->pins[k] &= o.present && !is_lent(&o) ? equal_fields(&n->slots[k].value, &o.value, r->indivisible[k]) : 0;
        }
    }
}

static slot taken(reference *r, node *n, kind k, const offer *o) {
    n->pins[k] = 0;
    if (k == KIND_NEEDY && o->present && !node_has(n, k) && !node_has(n, KIND_PAIR)) {
        slot_revert(r, n, KIND_PAIR);
    }
    return is_lent(o)   ? (slot){.shares = true}
           : o->present ? (slot){true, o->marked && n->is_prefab, o->value}
                        : (slot){0};
}

static bool follows(uint8_t *pins, size_t field, const void *own, const void *old, const void *fresh, size_t size) {
    if (memcmp(own, old, size) != 0) {
        *pins |= (uint8_t)((memcmp(own, fresh, size) == 0) << field);
        return false;
    }
    return !(*pins >> field & 1);
}

static value merged(value own, const value *old, const value *fresh, uint8_t *pins, bool indivisible) {
    if (indivisible) {
        return follows(pins, 3, &own, old, fresh, sizeof own) ? *fresh : own;
    }
    for (size_t i = 0; i < COUNT_OF(own.numbers); i++) {
        if (follows(pins, i, &own.numbers[i], &old->numbers[i], &fresh->numbers[i], sizeof(int))) {
            own.numbers[i] = fresh->numbers[i];
        }
    }
    if (follows(pins, 2, own.links, old->links, fresh->links, sizeof own.links)) {
        own.count = fresh->count;
        memcpy(own.links, fresh->links, sizeof own.links);
    }
    return own;
}

// What an instance has once its prefab's offer has changed.
static slot followed(reference *r, node *n, kind k, const offer *before) {
    const slot own = n->slots[k];
    const offer old = localised(r, n, k, *before), fresh = offer_to(r, n, k);
    if (!own.owns) {
        return own.shares || (!old.present && fresh.present) ? taken(r, n, k, &fresh) : own;
    }
    if (!old.present || is_lent(&old)) {
        return own;
    }
    if (fresh.present && !is_lent(&fresh)) {
        return (slot){true, own.shares, merged(own.value, &old.value, &fresh.value, &n->pins[k], r->indivisible[k])};
    }
    return !n->pins[k] && values_equal(&own.value, &old.value) ? taken(r, n, k, &fresh) : own;
}

static void spread(reference *r, node *prefab, kind k, const offer *before) {
    node *instances[MAX_NODES];
    for (size_t i = 0, count = prefab->is_prefab ? list_instances(r, prefab, instances) : 0; i < count; i++) {
        node *n = instances[i];
        const offer theirs = node_borrows(n, k) ? make_offer(r, n, k, &before->value, NULL) : offer_of(r, n, k);
        n->slots[k] = followed(r, n, k, before);
        spread(r, n, k, &theirs);
    }
}

void slot_change(reference *r, node *n, kind k, slot fresh) {
    const offer before = offer_of(r, n, k);
    n->slots[k] = fresh;
    spread(r, n, k, &before);
}

void slot_revert(reference *r, node *n, kind k) {
    const offer o = offer_to(r, n, k);
    slot_change(r, n, k, taken(r, n, k, &o));
}

void welcome(reference *r, node *newcomer) {
    node *top = tree_top(r, newcomer);
    EACH_TREE_NODE (r, top, n) {
        for (kind k = 0; k < KIND_COUNT && !tree_holds(r, newcomer, n); k++) {
            const offer now = offer_of(r, n, k), before = make_offer(r, n, k, &now.value, newcomer);
            bool refers = false;
            for (size_t i = 0; i < now.value.count; i++) {
                refers |= tree_holds(r, newcomer, node_at(r, now.value.links[i].target));
            }
            if (refers) {
                spread(r, n, k, &before);
            }
        }
    }
}
