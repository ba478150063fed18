// Commands: structural changes that are recorded now and applied later, in the order of recording.
//
// Applying a command has the same effect as the immediate call. One that fails then, as when its entity has been
// destroyed, is dropped and counted, and its value is released.
//
// Recording reads the world and never changes it, so it reports by its return value, and the next flush records the
// error with a message. Two refusals are by return value alone: an entity that is dead already
// (WEFT_ERROR_STALE_HANDLE, counted as dropped), and a buffer that is being flushed or whose world is ending
// (WEFT_ERROR_BUSY).
#ifndef WEFT_COMMANDS_H
#define WEFT_COMMANDS_H

#include <weft/entity.h>
#include <weft/world.h>

WEFT_BEGIN_DECLS_

/// A buffer of commands for one world, and for one thread at a time. A declared system finds its own in its step.
typedef struct weft_commands weft_commands;

/// Returns an empty buffer, or NULL. The world destroys the buffers that remain.
WEFT_API weft_commands *weft_commands_create(weft_world *world);

/// Frees the buffer and releases the values of the commands that were not applied. NULL is allowed.
/// Refused for a system's buffer, and during the buffer's own flush.
WEFT_API weft_status weft_commands_destroy(weft_commands *commands);

/// Applies the commands and empties the buffer. A command aimed at a dead entity is dropped without an error. Any other
/// failure, here or in recording, does not stop the rest, and the first is returned.
/// Refused for a system's buffer, and during the buffer's own flush.
WEFT_API weft_status weft_commands_flush(weft_commands *commands);

/// How many commands have been dropped since the world was created.
WEFT_API uint64_t weft_commands_dropped(const weft_world *world);

/// Records a spawn, and returns a provisional id or null. Later commands of the same flush may aim at that id. The
/// flush puts the real id (null if the spawn failed) in its place in the reflected entity fields of recorded values,
/// and of the columns that the spawning batch may write; those get it when that batch's commands have all been applied,
/// so their observers may still find the provisional one. Any other copy of it is stale, and must not be kept: after a
/// million runs of systems its bits may be issued again.
WEFT_API weft_entity weft_defer_spawn(weft_commands *commands, const weft_value *values, size_t value_count);

WEFT_API weft_status weft_defer_destroy(weft_commands *commands, weft_entity entity);
WEFT_API weft_status weft_defer_add(weft_commands *commands, weft_entity entity, weft_component component);
WEFT_API weft_status weft_defer_remove(weft_commands *commands, weft_entity entity, weft_component component);

/// The value is copied now.
WEFT_API weft_status weft_defer_set(weft_commands *commands, weft_entity entity, weft_component component,
                                    const void *value);

/// The value is moved now, as by weft_set_moved.
WEFT_API weft_status weft_defer_set_moved(weft_commands *commands, weft_entity entity, weft_component component,
                                          void *value);

/// Formats a message now, for the flush to log in its place among the commands.
WEFT_API weft_status weft_defer_log(weft_commands *commands, weft_log_level level, const char *file, int line,
                                    const char *format, ...) WEFT_PRINTF_(5, 6);

#define WEFT_DEFER_LOG(commands, level, ...) weft_defer_log(commands, level, __FILE__, __LINE__, __VA_ARGS__)
#define WEFT_DEFER_SPAWN(commands, ...) weft_defer_spawn(commands, WEFT_VALUES_(__VA_ARGS__))
#define WEFT_DEFER_ADD(commands, entity, T) weft_typed_defer_(weft_defer_add, commands, entity, WEFT_COMPONENT(T), #T)
#define WEFT_DEFER_REMOVE(commands, entity, T)                                                                         \
    weft_typed_defer_(weft_defer_remove, commands, entity, WEFT_COMPONENT(T), #T)
#define WEFT_DEFER_SET(commands, entity, T, ...)                                                                       \
    weft_typed_defer_set_(commands, entity, WEFT_COMPONENT(T), #T, WEFT_INITIALISED_(T, __VA_ARGS__))
#define WEFT_DEFER_SET_FROM(commands, entity, T, ...)                                                                  \
    weft_typed_defer_set_(commands, entity, WEFT_COMPONENT(T), #T, WEFT_POINTER_TO_(T, (__VA_ARGS__)))

// For the typed macros: if the buffer's error is that this component is unknown, puts its name into the message.
WEFT_API void weft_name_unknown_command_(weft_commands *commands, weft_component component, const char *name);

WEFT_FORCE_INLINE_ weft_status weft_typed_recorded_(weft_commands *commands, weft_status status,
                                                    weft_component component, const char *name) {
    if (status == WEFT_ERROR_UNKNOWN_COMPONENT) {
        weft_name_unknown_command_(commands, component, name);
    }
    return status;
}

WEFT_FORCE_INLINE_ weft_status weft_typed_defer_(weft_status (*record)(weft_commands *, weft_entity, weft_component),
                                                 weft_commands *commands, weft_entity entity, weft_component component,
                                                 const char *name) {
    return weft_typed_recorded_(commands, record(commands, entity, component), component, name);
}

WEFT_FORCE_INLINE_ weft_status weft_typed_defer_set_(weft_commands *commands, weft_entity entity,
                                                     weft_component component, const char *name, const void *value) {
    return weft_typed_recorded_(commands, weft_defer_set(commands, entity, component, value), component, name);
}

WEFT_END_DECLS_

#endif
