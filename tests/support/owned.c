#include "owned.h"

#include <stdlib.h>

void owned_init(owned_ledger *ledger, Owned *value, uint64_t payload) {
    if (ledger->issued == ledger->capacity) {
        ledger->capacity = 2 * ledger->capacity + 64;
        bool *grown = realloc(ledger->alive, ledger->capacity * sizeof(bool));
        if (!grown) {
            abort();
        }
        ledger->alive = grown;
    }
    *value = (Owned){payload, ledger->issued, value};
    ledger->alive[ledger->issued++] = true;
    ledger->live++;
}

bool owned_is_live(const owned_ledger *ledger, const Owned *value) {
    return value->self == value && value->serial < ledger->issued && ledger->alive[value->serial];
}

void owned_release(owned_ledger *ledger, Owned *value) {
    if (!owned_is_live(ledger, value)) {
        ledger->fault = "a value was released twice, without being built, or after its bytes were moved";
        return;
    }
    ledger->alive[value->serial] = false;
    ledger->live--;
    ledger->released++;
    value->self = NULL;
}

static bool fails_now(owned_ledger *ledger) {
    return ledger->fail_in > 0 && --ledger->fail_in == 0;
}

static bool construct(void *value, void *context) {
    if (fails_now(context)) {
        return false;
    }
    owned_init(context, value, OWNED_DEFAULT);
    return true;
}

static bool copy(void *to, const void *from, void *context) {
    owned_ledger *ledger = context;
    const Owned *source = from;
    if (!owned_is_live(ledger, source)) {
        ledger->fault = "a dead value was copied";
    }
    if (fails_now(ledger)) {
        return false;
    }
    owned_init(ledger, to, source->payload);
    return true;
}

static void move(void *to, void *from, void *context) {
    owned_ledger *ledger = context;
    Owned *source = from;
    Owned *target = to;
    if (!owned_is_live(ledger, source)) {
        ledger->fault = "a dead value was moved";
    }
    *target = (Owned){source->payload, source->serial, target};
    source->self = NULL;
}

static void destroy(void *value, weft_world *world, weft_entity entity, void *context) {
    owned_ledger *ledger = context;
    if (ledger->on_release) {
        ledger->on_release(value, world, entity);
    }
    // Last, which shows that the value stays intact whatever the hook does to the world.
    owned_release(ledger, value);
}

weft_hooks owned_hooks(owned_ledger *ledger) {
    return (weft_hooks){construct, copy, move, destroy, ledger};
}

weft_component owned_register(weft_world *world, owned_ledger *ledger, const char *name, weft_storage storage) {
    const weft_field_desc payload = {.name = "payload", .type = WEFT_TYPE_U64, .offset = offsetof(Owned, payload)};
    const weft_component_desc desc = {.name = name,
                                      .size = sizeof(Owned),
                                      .alignment = _Alignof(Owned),
                                      .fields = &payload,
                                      .field_count = 1,
                                      .hooks = owned_hooks(ledger),
                                      .storage = storage};
    return weft_component_register(world, &desc);
}

const char *ledger_close(owned_ledger *ledger) {
    free(ledger->alive);
    ledger->alive = NULL;
    if (ledger->fault) {
        return ledger->fault;
    }
    return ledger->live ? "a value was never released" : NULL;
}
