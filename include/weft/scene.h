// What names, the hierarchy, relations and prefabs have in common.
#ifndef WEFT_SCENE_H
#define WEFT_SCENE_H

#include <weft/component.h>
#include <weft/entity.h>

WEFT_BEGIN_DECLS_

/// Registers Weft's own types for names, the hierarchy and prefabs, and lets relations be registered. Every call of
/// theirs that changes the world does this first, and so does WEFT_REGISTER of a relation or of any of those types.
/// A program that does neither links none of their code.
WEFT_API weft_status weft_scene_register(weft_world *world);

// An item of WEFT_REFLECT for a type that needs the above.
#define WEFT_NEEDS_SCENE_ (WEFT_DESCRIBE_SCENE_, ~, (~))
#define WEFT_DESCRIBE_SCENE_(T, ignored)                                                                               \
    if (weft_scene_register(weft_world_) != WEFT_OK) {                                                                 \
        return WEFT_LITERAL_(weft_component, 0);                                                                       \
    }

WEFT_END_DECLS_

#endif
