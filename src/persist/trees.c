// Linking the nodes of a document into trees.
#include "persist/trees.h"

bool weft_node_attach(wf_loading *loading, wf_node *node, wf_node *parent, wf_node *after) {
    wf_details *own = weft_node_details(loading, node), *above = weft_node_details(loading, parent);
    if (!own || !above) {
        return false;
    }
    node->parent = parent;
    own->previous = after;
    own->next = after ? after->details->next : above->first_child;
    *(after ? &after->details->next : &above->first_child) = node;
    *(own->next ? &own->next->details->previous : &above->last_child) = node;
    return true;
}

wf_called weft_node_called(const wf_node *node) {
    wf_called shown = {""};
    const wf_span name = !node->details             ? (wf_span){0}
                         : node->details->name.size ? node->details->name
                                                    : node->details->label;
    if (name.size) {
        weft_text_append(shown.text, sizeof shown.text, "\"%.*s\"", SPAN_SHOWN(name));
    } else {
        weft_text_append(shown.text, sizeof shown.text, node->id.id ? "#%lu" : "an entity",
                         (unsigned long)id_index(node->id));
    }
    return shown;
}

static bool find_parent(wf_document *document, wf_node *node) {
    const wf_reference *reference = &node->details->parent;
    if (node->parent) {
        return weft_document_fail(document, reference->at, WEFT_ERROR_SYNTAX,
                                  "%s is among \"children\", so it takes no \"parent\"", weft_node_called(node).text);
    }
    node->parent = weft_document_find(document, reference, false);
    if (!node->parent || node->parent->import != node->import) {
        return weft_document_fail(document, reference->at, WEFT_ERROR_NOT_FOUND,
                                  "the parent of %s is not among the file's %s", weft_node_called(node).text,
                                  node->import ? "imports" : "entities");
    }
    return true;
}

static void refuse_cycle(wf_document *document, const wf_node *node) {
    // Going up from below a circle comes into it, and then meets a node again.
    const wf_node *ahead = node->parent;
    for (; ahead != node; ahead = ahead->parent->parent) {
        node = node->parent;
    }
    weft_document_fail(document, node->at, WEFT_ERROR_CYCLE,
                       "%s cannot be a child of %s, because it would be its own ancestor", weft_node_called(node).text,
                       weft_node_called(node->parent).text);
}

// Ids that ascend cannot repeat, and then a file with no references needs no index.
static bool check_ids(wf_document *document) {
    uint32_t last = 0;
    EACH_LISTED_NODE (document, node) {
        if (node->id.id ? id_index(node->id) <= last : node->details && node->details->label.size) {
            return weft_document_index(document);
        }
        last = MAX(last, id_index(node->id));
    }
    return true;
}

bool weft_document_link_trees(wf_document *document) {
    wf_loading *loading = document->loading;
    if (!check_ids(document)) {
        return false;
    }
    // Ids first: a path needs the parents of the entities on it.
    for (int labels = 0; labels < 2; labels++) {
        EACH_LISTED_NODE (document, node) {
            if (node->details && names_something(&node->details->parent) &&
                (node->details->parent.label.size > 0) == labels && !find_parent(document, node)) {
                return false;
            }
        }
    }
    EACH_LISTED_NODE (document, node) {
        if (node->parent && !weft_node_attach(loading, node, node->parent,
                                              node->parent->details ? node->parent->details->last_child : NULL)) {
            return false;
        }
    }
    EACH_LISTED_NODE (document, root) {
        for (wf_node *node = root->parent ? NULL : root; node; node = node_next(node, root, true)) {
            if (node->prefab && !root->prefab) {
                return weft_document_fail(document, node->at, WEFT_ERROR_SYNTAX,
                                          "%s has a parent, so it cannot be a prefab of its own",
                                          weft_node_called(node).text);
            }
            node->progress = PROGRESS_IN_A_TREE;
            node->prefab = root->prefab;
            // Of another file, only the prefabs are wanted.
            node->dropped = document != loading->main && !root->prefab && !root->import;
        }
    }
    EACH_LISTED_NODE (document, node) {
        if (node->progress == PROGRESS_NONE) {
            refuse_cycle(document, node);
            break;
        }
    }
    weft_document_index_prefabs(document);
    return loading_ok(loading);
}
