// Bringing the instances of a load up to date with their prefabs, and putting prefabs before their instances.
#include "persist/trees.h"

static void detach_node(wf_node *node) {
    const wf_details *own = node->details;
    wf_details *above = node->parent->details;
    *(own->previous ? &own->previous->details->next : &above->first_child) = own->next;
    *(own->next ? &own->next->details->previous : &above->last_child) = own->previous;
    node->parent = NULL;
}

static wf_node *top_of(wf_node *node) {
    while (node->parent) {
        node = node->parent;
    }
    return node;
}

// Whether it is not below another part of its instance, and so is the user's as much as the prefab's.
static bool is_stray(const wf_node *node) {
    const wf_details *above = node->parent ? node->parent->details : NULL;
    return !above || node->details->unusual_root || above->stray ||
           !(above->prefab || names_something(&above->instance_of));
}

// For an instance of a node that its prefab no longer has. What is below it takes its place, and has its own fate.
// Returns the next node of a walk from `top`, if that is not NULL.
static wf_node *lose_node(wf_node *node, const wf_node *prefab, const wf_node *top) {
    wf_details *details = node->details;
    wf_node *next = top ? node_next(node, top, true) : NULL;
    details->prefab = details->import = NULL;
    details->stray = is_stray(node);
    weft_document_note(node->document, node->at, WEFT_NOTE_DROPPED,
                       "the node %s has left its prefab, so its instance %s",
                       prefab ? weft_node_called(prefab).text : "that was saved",
                       details->stray ? "has only the values that were its own" : "was dropped");
    if (details->stray) {
        return next;
    }
    for (wf_node *child; (child = details->last_child);) {
        detach_node(child);
        weft_node_attach(node->document->loading, child, node->parent, node);
        child->details->orphaned = true;
    }
    detach_node(node);
    node->dropped = true;
    return next;
}

// The node of a prefab that a reference means, or NULL. `import` receives the import that it goes through, if any.
static wf_node *find_prefab(wf_document *document, const wf_reference *reference, wf_node **import) {
    wf_node *node = weft_document_find_prefab(document, reference);
    *import = node && node->import ? node : NULL;
    return *import ? node->details->prefab : node;
}

// A node of an import that has not been found may yet come when its prefab is completed.
static void link_instance(wf_document *document, wf_node *node) {
    wf_details *details = node->details;
    const wf_reference *reference = &details->instance_of;
    const wf_node *prefab = details->prefab = find_prefab(document, reference, &details->import);
    const wf_node *top = !prefab && details->import ? top_of(details->import) : NULL;
    if (prefab && !prefab->prefab) {
        weft_document_fail(document, reference->at, WEFT_ERROR_TYPE_MISMATCH,
                           "%s is not a prefab (give it \"prefab\": true)", weft_node_called(prefab).text);
    } else if (top && !top->details->prefab) {
        weft_document_fail(document, top->at, WEFT_ERROR_NOT_FOUND, "there is no prefab %s in %s",
                           weft_node_called(top).text,
                           top->details->file ? top->details->file : "the world (make or load it first)");
    } else if (!prefab && !top && !(node->parent && names_something(&node->parent->details->instance_of))) {
        weft_document_fail(document, reference->at, WEFT_ERROR_NOT_FOUND, "the prefab of %s is not in the file",
                           weft_node_called(node).text);
    } else if (!prefab && !top) {
        lose_node(node, NULL, NULL);
    }
}

static uint64_t key_of_member(const wf_node *root, const wf_node *prefab) {
    return member_key((uintptr_t)root, (uintptr_t)prefab);
}

static wf_node *member_for(const wf_loading *loading, wf_node *root, const wf_node *prefab) {
    wf_node *member = prefab == root->details->prefab ? root : map_find(&loading->members, key_of_member(root, prefab));
    return member && !member->dropped ? member : NULL;
}

// Its parent has been given its root already.
static void join_instance(wf_loading *loading, wf_node *node) {
    wf_details *details = node->details;
    if (details->unusual_root) {
        details->instance_root = weft_document_find(node->document, &details->root, false);
        details->instance_root =
            details->instance_root && details->instance_root->import ? NULL : details->instance_root;
    } else {
        details->instance_root = !details->prefab->parent ? node
                                 : node->parent           ? node->parent->details->instance_root
                                                          : NULL;
    }
    if (details->instance_root && details->instance_root != node) {
        weft_loading_enter(loading, &loading->members, key_of_member(details->instance_root, details->prefab), node);
    }
}

static void join_instances(wf_loading *loading, wf_node *top) {
    for (wf_node *node = top; node; node = node_next(node, top, true)) {
        if (node_prefab(node)) {
            join_instance(loading, node);
        }
    }
}

static bool is_top(const wf_node *node) {
    return !node->parent && !node->dropped && !node->import;
}

static void link_instances(wf_document *document) {
    wf_loading *loading = document->loading;
    for (wf_node *node = document->first; node && loading_ok(loading); node = node->next) {
        if (node->details && !node->dropped && names_something(&node->details->instance_of) &&
            weft_loading_open_scene(loading)) {
            link_instance(document, node);
        } else if (node->details && node->details->lost_count && !node->dropped) {
            weft_document_note(document, node->at, WEFT_NOTE_DROPPED,
                               "only an instance can be without nodes, so that was ignored");
        }
    }
    for (wf_node *root = document->first; root && loading_ok(loading); root = root->next) {
        join_instances(loading, is_top(root) ? root : NULL);
    }
}

static bool holds(const wf_node *root, const wf_node *node) {
    while (node && node != root) {
        node = node->parent;
    }
    return node;
}

// Where a member belongs among the children of `parent`: after the one for the node before its own.
static wf_node *sibling_before(const wf_loading *loading, wf_node *root, const wf_node *prefab, const wf_node *parent) {
    for (const wf_node *before = prefab->details->previous; before; before = before->details->previous) {
        wf_node *member = member_for(loading, root, before);
        if (member && member->parent == parent) {
            return member;
        }
    }
    return NULL;
}

// Whether the member is where its node was when the file was saved, and that node has since been moved; or it has
// lost its parent.
static bool follows_move(wf_node *member, const wf_node *prefab) {
    const wf_node *import = member->details->import;
    const wf_node *was_under = import && import->parent ? import->parent->details->prefab : NULL;
    return member->details->orphaned ||
           (was_under && was_under != prefab->parent && member->parent && node_prefab(member->parent) == was_under &&
            member->parent->details->instance_root == member->details->instance_root);
}

static wf_node *add_member(wf_loading *loading, wf_node *root, wf_node *prefab, wf_node *parent) {
    wf_node *member = weft_document_add_node(root->document, root->at);
    if (!member || !weft_node_attach(loading, member, parent, sibling_before(loading, root, prefab, parent))) {
        return NULL;
    }
    member->prefab = parent->prefab;
    member->progress = PROGRESS_IN_A_TREE;
    member->details->prefab = prefab;
    member->details->instance_root = root;
    weft_loading_enter(loading, &loading->members, key_of_member(root, prefab), member);
    return member;
}

static void complete_instance(wf_loading *loading, wf_node *root) {
    const wf_details *details = root->details;
    for (uint32_t i = 0; i < details->lost_count; i++) {
        wf_node *import, *lost = find_prefab(root->document, &details->lost_nodes[i], &import);
        if (lost) {
            weft_loading_enter(loading, &loading->members, key_of_member(root, lost), &loading->nobody);
        }
    }
    wf_node *const top = details->prefab;
    for (wf_node *prefab = node_next(top, top, true); prefab && loading_ok(loading);) {
        wf_node *member = member_for(loading, root, prefab), *parent = member_for(loading, root, prefab->parent);
        if (!member && parent && !map_find(&loading->members, key_of_member(root, prefab))) {
            member = add_member(loading, root, prefab, parent);
        } else if (member && parent && member->parent != parent && follows_move(member, prefab) &&
                   !holds(member, parent) && parent->prefab == member->prefab) {
            detach_node(member);
            weft_node_attach(loading, member, parent, sibling_before(loading, root, prefab, parent));
        }
        prefab = node_next(prefab, top, member);
    }
}

static void complete_tree(wf_loading *loading, wf_node *top, uint32_t depth);

// The tree that a root is an instance of comes first.
static void need_prefab_of(wf_loading *loading, const wf_node *node, wf_node *prefab, uint32_t depth) {
    if (!prefab->document || prefab->progress >= PROGRESS_COMPLETE) {
        return;
    }
    wf_node *top = top_of(prefab);
    if (top->progress == PROGRESS_COMPLETING) {
        weft_document_fail(node->document, node->at, WEFT_ERROR_CYCLE,
                           "%s cannot be an instance of %s, because the prefab %s would hold itself",
                           weft_node_called(node).text, weft_node_called(prefab).text, weft_node_called(top).text);
    } else if (depth == WEFT_MAX_PREFAB_DEPTH) {
        weft_document_fail(node->document, node->at, WEFT_ERROR_LIMIT, "%s derives from more than %d prefabs in a row",
                           weft_node_called(node).text, WEFT_MAX_PREFAB_DEPTH);
    } else if (top->progress < PROGRESS_COMPLETING) {
        complete_tree(loading, top, depth + 1);
    }
}

// A file need not list the nodes that a variant has from its base, so those are looked for once it has been completed.
static void complete_import(wf_loading *loading, const wf_node *node, wf_node *root, uint32_t depth) {
    if (root->progress < PROGRESS_COMPLETE) {
        need_prefab_of(loading, node, root->details->prefab, depth);
        root->progress = PROGRESS_COMPLETE;
        weft_import_link_nodes(root);
    }
}

static void link_late_instances(wf_loading *loading, wf_node *top, uint32_t depth) {
    bool changed = false;
    for (wf_node *node = top; node && loading_ok(loading);) {
        wf_node *import = node->details ? node->details->import : NULL;
        if (import && (!import->parent || !node->details->prefab)) {
            complete_import(loading, node, top_of(import), depth);
            changed |= !node->details->prefab;
            node->details->prefab = import->details->prefab;
        }
        node = import && !node->details->prefab ? lose_node(node, import, top) : node_next(node, top, true);
    }
    join_instances(loading, changed && loading_ok(loading) ? top : NULL);
}

static void complete_tree(wf_loading *loading, wf_node *top, uint32_t depth) {
    top->progress = PROGRESS_COMPLETING;
    link_late_instances(loading, top, depth);
    for (wf_node *node = top; node && loading_ok(loading);) {
        wf_node *prefab = node_prefab(node);
        if (prefab && node->details->instance_root == node) {
            need_prefab_of(loading, node, prefab, depth);
        }
        if (prefab && prefab->dropped) {
            node = lose_node(node, prefab, top);
            continue;
        }
        if (prefab && node->details->instance_root == node && loading_ok(loading)) {
            complete_instance(loading, node);
        }
        node = node_next(node, top, true);
    }
    for (wf_node *node = top; node; node = node_next(node, top, true)) {
        node->progress = PROGRESS_COMPLETE;
    }
}

static bool awaits_order(const wf_node *node) {
    return node && node->document && node->progress != PROGRESS_ORDERED;
}

// After its parent and its prefab. Those that wait for another form a stack, through `next_built`.
static void order_node(wf_loading *loading, wf_node *node) {
    node->progress = PROGRESS_WAITING;
    while (node && loading_ok(loading)) {
        wf_node *first = awaits_order(node->parent) ? node->parent : node_prefab(node);
        if (!awaits_order(first)) {
            wf_node *waiting = node->next_built;
            node->progress = PROGRESS_ORDERED;
            node->next_built = NULL;
            *loading->last_built = node;
            loading->last_built = &node->next_built;
            node = waiting;
        } else if (first->dropped || first->progress == PROGRESS_WAITING) {
            weft_document_fail(node->document, node->at, WEFT_ERROR_CYCLE,
                               "%s needs %s, which cannot be made before it", weft_node_called(node).text,
                               weft_node_called(first).text);
        } else {
            first->progress = PROGRESS_WAITING;
            first->next_built = node;
            node = first;
        }
    }
}

bool weft_loading_order(wf_loading *loading) {
    loading->nobody.dropped = true;
    EACH_DOCUMENT (loading, document) {
        link_instances(document);
    }
    EACH_DOCUMENT (loading, document) {
        for (wf_node *node = document->first; node && loading_ok(loading); node = node->next) {
            if (is_top(node) && node->progress < PROGRESS_COMPLETE) {
                complete_tree(loading, node, 0);
            }
        }
    }
    EACH_DOCUMENT (loading, document) {
        for (wf_node *top = document->first; top && loading_ok(loading); top = top->next) {
            if (top->import && !top->parent && top->details->prefab) {
                complete_import(loading, top, top, 0);
            }
            for (wf_node *node = is_top(top) ? top : NULL; node; node = node_next(node, top, true)) {
                if (awaits_order(node)) {
                    order_node(loading, node);
                }
            }
        }
    }
    return loading_ok(loading);
}
