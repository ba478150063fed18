// Reading a value from JSON in the course of a load.
#ifndef WEFT_SRC_PERSIST_JSON_LOAD_H
#define WEFT_SRC_PERSIST_JSON_LOAD_H

#include "persist/loading.h"

// Reads the next value of `json`, whose failure becomes the load's, into a value of the type's column. That is the
// prefab's value if `overrides`, and else a default one. It converts and migrates as need be.
bool weft_json_read_component(wf_file_type *type, wf_json *json, void *value, bool overrides);

// For a type that `migrates`: reads an override of the node that is being filled, at `at` in its document.
bool weft_document_migrate_override(wf_file_type *type, void *value, const char *at);

// Points the references in a component that has no description at the entities that were made.
void weft_document_follow_raw(wf_document *document, const wf_type *type, void *value, const char *at);

// Moves into the next value as far as a path such as "ships[1].weapon" leads. Returns whether that is to its end.
bool weft_json_follow(wf_json *json, const char *path);

#endif
