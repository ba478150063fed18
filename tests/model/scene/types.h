// The components of the scene model that the soak's systems and plugin use too.
#ifndef TESTS_SCENE_TYPES_H
#define TESTS_SCENE_TYPES_H

#include <weft/weft.h>

typedef struct Pair {
    int a, b;
} Pair;
WEFT_REFLECT(Pair, a, b, WEFT_DEFAULT(1, 2));

typedef struct Wide {
    _Alignas(64) int a;
    int b;
} Wide;
WEFT_REFLECT(Wide, a, b, WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));

WEFT_TAG(Tag);
WEFT_TAG(Ballast);
WEFT_TAG(Cue);

#endif
