// Finding the entity that a query's text names.
#ifndef WEFT_SRC_SCENE_ENTITY_TEXT_H
#define WEFT_SRC_SCENE_ENTITY_TEXT_H

#include "scene/scanner.h"

// Takes a name or a path from the roots that one entity has, or a living id. `written` is how it stands in the
// scanner's text, and `text` is that without quotes.
bool weft_entity_from_text(const weft_world *world, wf_scanner *scanner, wf_span written, const char *text,
                           weft_entity *entity);

#endif
