// What trees.c and members.c share.
#ifndef WEFT_SRC_PERSIST_TREES_H
#define WEFT_SRC_PERSIST_TREES_H

#include "persist/loading.h"

// A node's `progress`.
enum { PROGRESS_NONE, PROGRESS_IN_A_TREE, PROGRESS_COMPLETING, PROGRESS_COMPLETE, PROGRESS_WAITING, PROGRESS_ORDERED };

// How a message speaks of a node.
typedef struct wf_called {
    char text[96];
} wf_called;

wf_called weft_node_called(const wf_node *node);

static inline bool names_something(const wf_reference *reference) {
    return reference->id.id || reference->label.size;
}

#endif
