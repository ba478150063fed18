// Recording commands, and applying them to the reference once the world has flushed them.
#include "state.h"

// Spawned after each recorded spawn. The flush patches its entity, which is how the model learns the real id.
typedef struct Receipt {
    weft_entity entity;
    uint64_t command;
} Receipt;
WEFT_REFLECT(Receipt, entity, command);

static void open_buffer(model *m) {
    m->pending.buffer = weft_commands_create(m->world);
    m->pending.count = 0;
    (void)EXPECT(m, m->pending.buffer != NULL);
}

void commands_register(model *m) {
    (void)EXPECT(m, WEFT_REGISTER(m->world, Receipt) == WEFT_OK);
    open_buffer(m);
}

// Null if the command that it happens on is not a spawn.
static weft_entity pick_provisional(model *m, const command_list *list) {
    const command *c = &list->commands[pick(m, list->count)];
    return list->count > 0 && c->type == COMMAND_SPAWN ? c->entity : WEFT_NULL_ENTITY;
}

static void record_spawn(model *m, command_list *list) {
    any_value storage[MAX_SPAWNED_KINDS];
    // Without defaults, which may be built when recorded or when applied, the number of owned values is known.
    command c = {.type = COMMAND_SPAWN, .recipe = recipe_pick(m, storage, false)};
    c.entity = weft_defer_spawn(list->buffer, c.recipe.values, c.recipe.count);
    recipe_release(m, &c.recipe, storage);
    (void)EXPECT(m, c.entity.id != 0 && !weft_alive(m->world, c.entity));
    (void)EXPECT(m, WEFT_DEFER_SPAWN(list->buffer, (Receipt, c.entity, list->count)).id != 0);
    list->commands[list->count++] = c;
}

static weft_status record_set(model *m, command_list *list, command *c) {
    size_t kind = c->recipe.kinds[0];
    weft_entity provisional = pick_provisional(m, list);
    c->recipe.payloads[0] = kind == KIND_LINK && provisional.id ? provisional.id : pick_payload(m, kind);
    any_value storage;
    void *value = value_init(m, kind, &storage, c->recipe.payloads[0]);
    if (one_in(m, 2)) {
        return weft_defer_set_moved(list->buffer, c->entity, m->components[kind], value);
    }
    weft_status status = weft_defer_set(list->buffer, c->entity, m->components[kind], value);
    value_release(m, kind, &storage);
    return status;
}

static weft_status record_change(model *m, command_list *list, command *c) {
    weft_component component = m->components[c->recipe.kinds[0]];
    switch (c->type) {
    case COMMAND_DESTROY:
        return weft_defer_destroy(list->buffer, c->entity);
    case COMMAND_ADD:
        return weft_defer_add(list->buffer, c->entity, component);
    case COMMAND_REMOVE:
        return weft_defer_remove(list->buffer, c->entity, component);
    default:
        return record_set(m, list, c);
    }
}

static void record_event(model *m, command_list *list) {
    size_t kind = pick_event_kind(m);
    weft_entity provisional = pick_provisional(m, list);
    command c = {.type = COMMAND_EMIT, .recipe = {.count = 1, .kinds = {kind}}};
    c.recipe.payloads[0] = kind == KIND_LINK && provisional.id ? provisional.id : pick_payload(m, kind);
    any_value storage;
    const void *value = value_init(m, kind, &storage, c.recipe.payloads[0]);
    (void)EXPECT(m, weft_defer_emit(list->buffer, m->components[kind], value) == WEFT_OK);
    list->commands[list->count++] = c;
}

void commands_record(model *m, command_list *list, weft_entity entity) {
    static const command_type types[] = {COMMAND_DESTROY, COMMAND_ADD, COMMAND_REMOVE, COMMAND_SET, COMMAND_SET};
    if (list->count == MAX_COMMANDS) {
        return;
    }
    if (has_room(m) && one_in(m, 4)) {
        record_spawn(m, list);
        return;
    }
    if (one_in(m, 8)) {
        record_event(m, list);
        return;
    }
    weft_entity provisional = pick_provisional(m, list);
    if (!provisional.id && !reference_find(m, entity)) {
        return;
    }
    command c = {.type = types[pick(m, COUNT_OF(types))], .entity = provisional.id ? provisional : entity};
    c.recipe.count = 1;
    c.recipe.kinds[0] = one_in(m, 5) ? KIND_LINK : pick_kind(m);
    (void)EXPECT(m, record_change(m, list, &c) == WEFT_OK);
    list->commands[list->count++] = c;
}

static void collect_receipts(model *m, command_list *list) {
    weft_query receipts = WEFT_QUERY(m->world, WEFT_READ(Receipt));
    WEFT_EACH (m->world, receipts, it) {
        const Receipt *receipt = WEFT_ITER_GET(it, Receipt);
        if (EXPECT(m, receipt && receipt->command < list->count)) {
            list->commands[receipt->command].real = receipt->entity;
        }
        (void)EXPECT(m, weft_destroy(m->world, it.entity) == WEFT_OK);
    }
    (void)EXPECT(m, weft_query_destroy(m->world, receipts) == WEFT_OK);
}

static weft_entity resolve(const command_list *list, weft_entity entity) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->commands[i].type == COMMAND_SPAWN && list->commands[i].entity.id == entity.id) {
            return list->commands[i].real;
        }
    }
    return entity;
}

static void replay(model *m, const command_list *list, const command *c) {
    record *r = reference_find(m, resolve(list, c->entity));
    size_t kind = c->recipe.kinds[0];
    uint64_t payload = c->recipe.payloads[0];
    payload = kind == KIND_LINK ? resolve(list, (weft_entity){payload}).id : payload;
    m->dropped += !r && c->type != COMMAND_SPAWN && c->type != COMMAND_EMIT;
    switch (c->type) {
    case COMMAND_SPAWN:
        reference_spawn(m, c->real, &c->recipe);
        break;
    case COMMAND_DESTROY:
        reference_destroy(m, r);
        break;
    case COMMAND_ADD:
        reference_add(m, r, kind);
        break;
    case COMMAND_REMOVE:
        reference_remove(m, r, kind);
        break;
    case COMMAND_SET:
        reference_set(m, r, kind, payload);
        break;
    case COMMAND_EMIT:
        reactions_note_event(m, kind, payload);
        break;
    }
}

void commands_replay(model *m, command_list *list) {
    collect_receipts(m, list);
    for (size_t i = 0; i < list->count; i++) {
        replay(m, list, &list->commands[i]);
    }
    for (size_t i = 0; i < list->count; i++) {
        verify_entity(m, reference_find(m, resolve(list, list->commands[i].entity)));
    }
    (void)EXPECT(m, weft_commands_dropped(m->world) == m->dropped);
    list->count = 0;
}

size_t commands_owned_values(const command_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const command *c = &list->commands[i];
        for (size_t k = 0; k < c->recipe.count && (c->type == COMMAND_SPAWN || c->type == COMMAND_SET); k++) {
            count += kinds[c->recipe.kinds[k]].class == CLASS_OWNED;
        }
    }
    return count;
}

static void defer(model *m) {
    for (size_t count = 1 + pick(m, 5); count > 0; count--) {
        commands_record(m, &m->pending, pick_entity(m));
    }
}

static void flush(model *m) {
    (void)EXPECT(m, weft_commands_flush(m->pending.buffer) == WEFT_OK);
    commands_replay(m, &m->pending);
}

static void discard_buffer(model *m) {
    (void)EXPECT(m, weft_commands_destroy(m->pending.buffer) == WEFT_OK);
    open_buffer(m);
}

const operation command_operations[] = {
    OPERATION(defer, 35),
    OPERATION(flush, 10),
    OPERATION(discard_buffer, 2),
    {0},
};
