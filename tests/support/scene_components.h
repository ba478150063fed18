// The components that the tests of scenes share.
#ifndef TESTS_SCENE_COMPONENTS_H
#define TESTS_SCENE_COMPONENTS_H

#include "components.h"

typedef struct Mesh {
    int id;
} Mesh;
WEFT_REFLECT(Mesh, id);

WEFT_VECTOR(Numbers, int);

typedef struct Label {
    weft_string text;
    Numbers numbers;
    int size;
} Label;
WEFT_REFLECT(Label, text, (numbers, Numbers), size);

typedef struct Sprite {
    int frame;
} Sprite;
WEFT_REFLECT(Sprite, frame, WEFT_REQUIRES(Position, Health));

typedef struct DockedAt {
    weft_entity station;
    int bay;
} DockedAt;
WEFT_REFLECT(DockedAt, station, bay, WEFT_DEFAULT({0}, 7), WEFT_RELATION(WEFT_DROP_LINK));

typedef struct OwnedBy {
    weft_entity owner;
} OwnedBy;
WEFT_REFLECT(OwnedBy, owner, WEFT_RELATION(WEFT_DESTROY_SOURCE));

WEFT_VECTOR(Targets, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct Membership {
    weft_entity guild;
    weft_string rank;
} Membership;
WEFT_REFLECT(Membership, guild, rank);
WEFT_VECTOR(MemberOf, Membership, WEFT_RELATION(WEFT_DROP_LINK));

#endif
