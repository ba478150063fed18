#include "batches.h"

static const render_material white = {{1, 1, 1, 1}, .shine = 0.2F};
static const render_material magenta = {{1, 0, 1, 1}, .glow = {0.3F, 0, 0.3F}};

static bool has_key(const batch *self, batch_key key) {
    return self->key.layer == key.layer && self->key.blend == key.blend && !self->key.mesh == !key.mesh &&
           strcmp(self->key.look, key.look) == 0 && (!key.mesh || strcmp(self->key.mesh, key.mesh) == 0);
}

// Solid meshes first, then by layer, with added light last in each. Names settle the rest, so that the picture does not
// depend on which batch was made first.
static bool is_drawn_before(const batch *a, const batch *b) {
    bool a_solid = a->mesh && a->material.blend == RENDER_SOLID;
    bool b_solid = b->mesh && b->material.blend == RENDER_SOLID;
    if (a_solid != b_solid) {
        return a_solid;
    }
    if (a->key.layer != b->key.layer) {
        return a->key.layer < b->key.layer;
    }
    if (a->material.blend != b->material.blend) {
        return a->material.blend < b->material.blend;
    }
    int order = strcmp(a->key.look, b->key.look);
    return (order ? order : strcmp(a->mesh ? a->key.mesh : "", b->mesh ? b->key.mesh : "")) < 0;
}

// False if memory ran out.
static bool load_files(batch *self, assets *files) {
    batch_key key = self->key;
    if (!key.mesh) {
        const render_image *texture = key.look[0] ? assets_texture(files, key.look) : NULL;
        self->material = key.look[0] && !texture ? magenta : white;
        self->material.texture = texture;
        self->material.blend = key.blend == RENDER_SOLID || key.blend == RENDER_ADD ? key.blend : RENDER_ALPHA;
        self->material.unlit = true;
        return true;
    }
    self->mesh = assets_mesh(files, key.mesh);
    const render_material *material = key.look[0] ? assets_material(files, key.look) : &white;
    self->material = self->mesh && material ? *material : magenta;
    self->mesh = self->mesh ? self->mesh : assets_mesh(files, "builtin:cube");
    return self->mesh != NULL;
}

static void free_batch(batch *self) {
    free((char *)self->key.mesh);
    free((char *)self->key.look);
    free(self->instances.items);
    free(self->places.items);
    free(self);
}

batch *batches_find(batches *self, assets *files, batch_key key) {
    for (size_t i = 0; i < self->all.count; i++) {
        if (has_key(self->all.items[i], key)) {
            return self->all.items[i];
        }
    }
    batch *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    made->key = (batch_key){key.mesh ? copy_text(key.mesh, strlen(key.mesh)) : NULL,
                            copy_text(key.look, strlen(key.look)), key.layer, key.blend};
    if (!made->key.look || (key.mesh && !made->key.mesh) || !load_files(made, files) || !LIST_PUSH(self->all, made)) {
        free_batch(made);
        return NULL;
    }
    for (batch **at = &self->all.items[self->all.count - 1]; at > self->all.items && is_drawn_before(made, at[-1]);
         at--) {
        at[0] = at[-1];
        at[-1] = made;
    }
    return made;
}

// The lowest free place, which keeps the batch short.
static bool take_place(batch *self, weft_entity entity, size_t *place) {
    size_t at = self->search_from;
    while (at < self->places.count && self->places.items[at].owner.id) {
        at++;
    }
    if (at == self->places.count) {
        if (!LIST_RESERVE(self->instances, at + 1) || !LIST_RESERVE(self->places, at + 1)) {
            return false;
        }
        self->instances.count = self->places.count = at + 1;
    }
    self->places.items[at].owner = entity;
    self->search_from = at + 1;
    *place = at;
    return true;
}

render_instance *batches_claim(batches *self, assets *files, batch_key key, weft_entity entity) {
    size_t index = 2 * (size_t)(uint32_t)entity.id + !key.mesh;
    if (!LIST_RESERVE(self->addresses, index + 1)) {
        return NULL;
    }
    batch_address *address = &self->addresses.items[index];
    batch *found = address->batch && has_key(address->batch, key) ? address->batch : batches_find(self, files, key);
    if (!found) {
        return NULL;
    }
    bool is_there = found == address->batch && found->places.items[address->place].owner.id == entity.id;
    if (!is_there && !take_place(found, entity, &address->place)) {
        return NULL;
    }
    address->batch = found;
    found->places.items[address->place].claimed = true;
    return &found->instances.items[address->place];
}

void batches_sweep(batches *self) {
    for (size_t i = 0; i < self->all.count; i++) {
        batch *each = self->all.items[i];
        size_t end = 0;
        for (size_t at = 0; at < each->places.count; at++) {
            batch_place *place = &each->places.items[at];
            if (place->claimed) {
                end = at + 1;
            } else {
                place->owner = WEFT_NULL_ENTITY;
                each->instances.items[at].color[3] = 0;
            }
            place->claimed = false;
        }
        each->instances.count = each->places.count = end;
        each->search_from = 0;
    }
}

void batches_clear(batches *self) {
    for (size_t i = 0; i < self->all.count; i++) {
        free_batch(self->all.items[i]);
    }
    free(self->all.items);
    free(self->addresses.items);
    *self = (batches){0};
}
