// One batch of instances for each mesh and material, or each kind of sprite, made when it is first needed.
//
// An entity keeps its place in its batch for as long as it is drawn there. Nothing listens for deaths: each frame
// claims the places that are still in use, and the rest are freed for later entities. So it does not matter how the
// world came to be as it is.
#ifndef RENDER_BATCHES_H
#define RENDER_BATCHES_H

#include "assets.h"

#include <weft/base.h>

typedef struct batch_key {
    const char *mesh; ///< NULL for sprites.
    const char *look; ///< The material, or the sprites' texture. Empty for none.
    int32_t layer;
    render_blend blend; ///< Of sprites.
} batch_key;

typedef struct batch_place {
    weft_entity owner; ///< Null if the place is free.
    bool claimed;      ///< In this frame.
} batch_place;

typedef struct batch {
    batch_key key; ///< With strings of its own.
    const render_mesh *mesh;
    render_material material;
    LIST(render_instance) instances; ///< A free one has an opacity of 0.
    LIST(batch_place) places;        ///< As many.
    size_t search_from;              ///< No place before this is free.
} batch;

typedef struct batch_address {
    batch *batch;
    size_t place;
} batch_address;

typedef struct batches {
    LIST(batch *) all; ///< In the order of drawing.
    /// By an entity's index, where its mesh and its sprite were last. Only a hint: the place's owner decides.
    LIST(batch_address) addresses;
} batches;

/// A file that cannot be used is replaced by a magenta cube or square. NULL if memory ran out.
batch *batches_find(batches *self, assets *files, batch_key key);

/// The entity's instance for this frame, for the caller to fill in. NULL if memory ran out.
render_instance *batches_claim(batches *self, assets *files, batch_key key, weft_entity entity);

/// Ends a frame's claims, and frees the places that had none.
void batches_sweep(batches *self);

void batches_clear(batches *self);

#endif
