// Reading a value from JSON in the course of a load.
#ifndef WEFT_SRC_PERSIST_JSON_LOAD_H
#define WEFT_SRC_PERSIST_JSON_LOAD_H

#include "persist/loading.h"

// Reads the next value of `json`, whose failure becomes the load's, into a value of the type's column. That is the
// prefab's value if `overrides`, and else a default one. It converts and migrates as need be.
bool weft_json_read_component(wf_file_type *type, wf_json *json, void *value, bool overrides);

// Moves into the next value as far as a path such as "ships[1].weapon" leads. Returns whether that is to its end.
bool weft_json_follow(wf_json *json, const char *path);

#endif
