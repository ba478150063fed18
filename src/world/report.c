// The last error and the log.
#include "world/commands.h"

#include <inttypes.h>

// The caller has the mutex. If the world is locked already, this may be a worker, which must not write to the guards.
static void deliver(weft_world *world, weft_log_level level, const char *file, int line, const char *message) {
    if (world->log) {
        const bool lock = !world_locked(world);
        world->logging = true;
        if (lock) {
            world->guards += GUARD_LOCK;
        }
        world->log(level, file, line, message, world->log_context);
        if (lock) {
            world->guards -= GUARD_LOCK;
        }
        world->logging = false;
    }
}

COLD void weft_log(weft_world *world, weft_log_level level, const char *file, int line, const char *format, ...) {
    if (world && (!format || (unsigned)level > WEFT_LOG_ERROR)) {
        (void)FAIL_ARGUMENT(world, "weft_log: %s", format ? "the level is not a weft_log_level" : "the format is NULL");
    } else if (world && world->log) {
        char message[LOG_MESSAGE_BYTES];
        va_list arguments;
        va_start(arguments, format);
        weft_text_format(message, sizeof message, format, arguments);
        va_end(arguments);
        heap_lock(&world->heap);
        if (!world->logging) {
            deliver(world, level, file ? file : "", line, message);
        }
        heap_unlock(&world->heap);
    }
}

static void record_error(weft_world *world, const wf_error *error, weft_component unknown) {
    heap_lock(&world->heap);
    // What the log callback does wrong must not replace the error that it is being told of.
    if (!world->logging) {
        world->error = *error;
        world->unknown = unknown;
        deliver(world, WEFT_LOG_ERROR, error->file, error->line, world->error.message);
    }
    heap_unlock(&world->heap);
}

weft_status weft_world_report(weft_world *world, const wf_error *error) {
    record_error(world, error, (weft_component){0});
    return error->status;
}

void weft_world_fail_locked(weft_world *world, const char *call) {
    (void)FAIL(world, WEFT_ERROR_BUSY, "%s: the world cannot change inside %s%s (record a command instead)", call,
               world->checker ? "the declared system "
                              : "a declared system, a construct, copy or move hook, a writer or the log",
               world->checker ? world->checker->system : "");
}

void weft_world_fail(weft_world *world, weft_status status, const char *file, int line, const char *format, ...) {
    wf_error error = {.status = status, .file = file, .line = line};
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    weft_world_report(world, &error);
}

void weft_world_fail_entity(weft_world *world, weft_entity entity, const char *call) {
    const weft_status stale = WEFT_ERROR_STALE_HANDLE;
    if (!entity.id) {
        (void)FAIL(world, stale, "%s: the entity is null", call);
    } else if (id_is_provisional(entity)) {
        (void)FAIL(world, stale, "%s: 0x%" PRIx64 " is a provisional id, which only commands can use", call, entity.id);
    } else {
        (void)FAIL(world, stale,
                   "%s: entity %" PRIu32 " (generation %" PRIu32 ") has been destroyed, or is not of this world", call,
                   id_index(entity), id_generation(entity));
    }
}

void weft_world_fail_component(weft_world *world, weft_component component, const char *name) {
    wf_error error;
    weft_types_explain_unknown(&world->types, component, name, &error);
    record_error(world, &error, name ? (weft_component){0} : component);
}

void weft_name_unknown_component_(weft_world *world, const char *name) {
    if (world && name) {
        heap_lock(&world->heap);
        if (world->unknown.id && world->error.status == WEFT_ERROR_UNKNOWN_COMPONENT) {
            weft_world_fail_component(world, world->unknown, name);
        }
        heap_unlock(&world->heap);
    }
}

weft_status weft_explain_value(wf_error *error, weft_status status, const wf_type *type, const char *call) {
    const char *name = type->desc.name;
    if (status == WEFT_ERROR_NOT_COPYABLE) {
        return ERROR_SET(error, status, "%s: %s has a destroy hook but no copy hook (give it one, or move the value)",
                         call, name);
    }
    if (status == WEFT_ERROR_HOOK_FAILED) {
        return ERROR_SET(error, status, "%s: the construct or copy hook of %s failed", call, name);
    }
    return ERROR_SET(error, status, "%s: %s for %s", call, weft_status_text(status), name);
}

void weft_world_fail_value(weft_world *world, weft_status status, const wf_type *type, const char *call) {
    wf_error error;
    weft_explain_value(&error, status, type, call);
    weft_world_report(world, &error);
}

weft_status weft_explain_unrecorded(wf_error *error, const weft_world *world, weft_status status, const char *call) {
    const wf_type *type = world->recorder->failed;
    return ERROR_SET(error, status, "%s: the transaction cannot keep the old %s: %s%s", call,
                     type ? type->desc.name : "state", weft_status_text(status),
                     status == WEFT_ERROR_NOT_COPYABLE ? " (give it a copy hook, or make it transient)" : "");
}

weft_status weft_world_fail_unrecorded(weft_world *world, weft_status status, const char *call) {
    wf_error error;
    weft_explain_unrecorded(&error, world, status, call);
    return weft_world_report(world, &error);
}

weft_status weft_last_error(const weft_world *world) {
    return world ? world->error.status : WEFT_ERROR_INVALID_ARGUMENT;
}

const char *weft_last_error_message(const weft_world *world) {
    return world ? world->error.message : "the world is NULL";
}

void weft_clear_error(weft_world *world) {
    if (world && !world->logging) {
        world->error = (wf_error){0};
    }
}
