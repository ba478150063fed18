// The game's types with hooks and accessors.
#include "game.h"

#include <stdlib.h>

static void *duplicate(const void *bytes, size_t size) {
    void *copy = calloc(size + 1, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

// A block of memory that knows which edition made it.
typedef struct block {
    void *bytes;
    size_t size;
    int maker;
} block;

static bool construct_block(void *value, void *context) {
    (void)context;
    *(block *)value = (block){duplicate(NULL, 0), 0, EDITION};
    host_ledger->made[EDITION]++;
    return true;
}

static bool copy_block(void *to, const void *from, void *context) {
    const block *source = from;
    (void)context;
    if (host_ledger->sabotage[EDITION] == SABOTAGE_COPY_HOOK) {
        return false;
    }
    *(block *)to = (block){duplicate(source->bytes, source->size), source->size, EDITION};
    host_ledger->made[EDITION]++;
    return true;
}

static void destroy_block(void *value, weft_world *world, weft_entity entity, void *context) {
    block *gone = value;
    (void)world, (void)entity, (void)context;
    host_ledger->destroyed[gone->maker]++;
    host_ledger->destroyed_by_another += gone->maker != EDITION;
    free(gone->bytes);
}

static bool replace_bytes(block *value, const void *bytes, size_t kept, size_t size) {
    void *fresh = calloc(size + 1, 1);
    if (fresh) {
        memcpy(fresh, bytes, kept);
        free(value->bytes);
        value->bytes = fresh;
        value->size = size;
    }
    return fresh != NULL;
}

#define BLOCK_HOOKS                                                                                                    \
    WEFT_OPTIONS(.hooks.construct = construct_block, .hooks.copy = copy_block, .hooks.destroy = destroy_block)

typedef block Label;

static const char *get_label(const void *value, size_t *length, void *context) {
    (void)context;
    *length = ((const block *)value)->size;
    return ((const block *)value)->bytes;
}

static bool set_label(void *value, const char *text, size_t length, void *context) {
    (void)context;
    return replace_bytes(value, text, length, length);
}

WEFT_REFLECT(Label, WEFT_AS_TEXT(get_label, set_label), BLOCK_HOOKS);

typedef block Route;

static size_t count_stops(const void *value, void *context) {
    (void)context;
    return ((const block *)value)->size / sizeof(Position);
}

static void *get_stop(void *value, size_t index, void *context) {
    (void)context;
    return (Position *)((block *)value)->bytes + index;
}

static bool resize_route(void *value, size_t count, void *context) {
    block *route = value;
    const size_t size = count * sizeof(Position);
    (void)context;
    return replace_bytes(route, route->bytes, size < route->size ? size : route->size, size);
}

WEFT_REFLECT(Route, WEFT_AS_SEQUENCE(Position, count_stops, get_stop, resize_route), BLOCK_HOOKS);

// Opaque, and yet plain bytes.
typedef struct {
    int quarters;
} Angle;

static void get_degrees(const void *value, void *proxy, void *context) {
    (void)context;
    *(float *)proxy = (float)((const Angle *)value)->quarters / 4;
}

static bool set_degrees(void *value, const void *proxy, void *context) {
    (void)context;
    ((Angle *)value)->quarters = (int)(*(const float *)proxy * 4);
    return true;
}

WEFT_REFLECT(Angle, WEFT_AS_PROXY(float, get_degrees, set_degrees));

// Hooks of its own, and a described field beside what they look after.
typedef struct {
    block cache;
    int weight;
} Crate;

static bool copy_crate(void *to, const void *from, void *context) {
    ((Crate *)to)->weight = ((const Crate *)from)->weight;
    return copy_block(to, from, context);
}

WEFT_REFLECT(Crate, weight,
             WEFT_OPTIONS(.hooks.construct = construct_block, .hooks.copy = copy_crate,
                          .hooks.destroy = destroy_block));

WEFT_VECTOR(Labels, Label);

typedef struct {
    Labels labels;
    Crate crate;
    Angle heading;
} Manifest;
WEFT_REFLECT(Manifest, (labels, Labels), (crate, Crate), (heading, Angle));

// Nothing of this one is described.
typedef block Secret;
WEFT_REFLECT(Secret, BLOCK_HOOKS);

typedef struct {
    int number;
} Handle;

static bool open_handle(void *value, void *context) {
    (void)value, (void)context;
    host_ledger->handles++;
    return true;
}

static void close_handle(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value, (void)world, (void)entity, (void)context;
    host_ledger->handles--;
}

WEFT_REFLECT(Handle, number, WEFT_OPTIONS(.hooks.construct = open_handle, .hooks.destroy = close_handle));

// Changes around a part that cannot be copied.
typedef struct {
    Position at;
    Handle handle;
} Dock;
WEFT_REFLECT(Dock, (at, Position), (handle, Handle));

static weft_status set_up_cargo(weft_world *world, void *config) {
    (void)config;
    // As the C++ layer does it.
    const bool known = weft_component_is_registered(world, WEFT_COMPONENT(Secret));
    return known || WEFT_REGISTER(world, Secret) == WEFT_OK ? WEFT_REGISTER(world, Dock, Route, Manifest)
                                                            : weft_last_error(world);
}

const weft_module_desc cargo_module = {.name = "cargo", .setup = set_up_cargo};
