// Recording commands. This runs on any thread, so it only reads the world, and keeps its errors in the buffer.
#include "world/commands.h"

static COLD weft_status keep_error(weft_commands *buffer, const wf_error *error) {
    buffer_expect_commands(buffer);
    if (buffer->error.status == WEFT_OK || origin_precedes(&buffer->origin, &buffer->error_origin)) {
        buffer->error = *error;
        buffer->error_origin = buffer->origin;
    }
    return error->status;
}

static COLD weft_status refuse(weft_commands *buffer, weft_status status, const wf_type *type, const char *call) {
    wf_error error;
    (void)ERROR_SET(&error, status, "%s could not record a command%s%s: %s", call, type ? " for " : "",
                    type ? type->desc.name : "", weft_status_text(status));
    return keep_error(buffer, &error);
}

static COLD weft_status refuse_excess(weft_commands *buffer, const char *limit, const char *call) {
    wf_error error;
    (void)ERROR_SET(&error, WEFT_ERROR_LIMIT, "%s could not record a command: %s", call, limit);
    return keep_error(buffer, &error);
}

#define TOO_MANY_SPAWNS "one call or batch may spawn at most 1048576 entities"
_Static_assert(1 << SEQUENCE_BITS == 1048576, "the message names the limit");
#define TOO_MANY_BYTES "its values or its text must take under 1 GiB"

static COLD weft_status refuse_component(weft_commands *buffer, weft_component component, const char *name) {
    wf_error error;
    weft_types_explain_unknown(&buffer->world->types, component, name, &error);
    return keep_error(buffer, &error);
}

void weft_name_unknown_command_(weft_commands *commands, weft_component component, const char *name) {
    if (commands && commands->error.status == WEFT_ERROR_UNKNOWN_COMPONENT) {
        wf_error nameless;
        weft_types_explain_unknown(&commands->world->types, component, NULL, &nameless);
        if (strcmp(commands->error.message, nameless.message) == 0) {
            weft_types_explain_unknown(&commands->world->types, component, name, &commands->error);
        }
    }
}

FORCE_INLINE weft_status check_buffer(const weft_commands *buffer) {
    return UNLIKELY(!buffer)                                      ? WEFT_ERROR_INVALID_ARGUMENT
           : UNLIKELY(buffer->flushing || buffer->world->closing) ? WEFT_ERROR_BUSY
                                                                  : WEFT_OK;
}

FORCE_INLINE weft_status check_target(weft_commands *buffer, weft_entity entity) {
    weft_status status = check_buffer(buffer);
    if (LIKELY(status == WEFT_OK) && UNLIKELY(!index_locate(&buffer->world->store, entity).page) &&
        !id_is_provisional(entity)) {
        buffer_expect_commands(buffer);
        buffer->refused++;
        return WEFT_ERROR_STALE_HANDLE;
    }
    return status;
}

// Room for a value that starts at an address aligned to 8.
static size_t value_bytes(const wf_type *type) {
    return align_up(type->desc.size, 8) + (type->desc.alignment > 8 ? type->desc.alignment - 8 : 0);
}

FORCE_INLINE wf_command *push(weft_commands *buffer, wf_op op, weft_entity entity, size_t number, size_t extra) {
    size_t bytes = sizeof(wf_command) + extra;
    wf_command *command = (wf_command *)(void *)buffer->arena.at;
    if (LIKELY(buffer->open && bytes <= (size_t)(buffer->arena.limit - buffer->arena.at))) {
        buffer->open->command_count++;
        buffer->arena.at += bytes;
    } else {
        command = weft_buffer_extend(buffer, bytes);
    }
    if (LIKELY(command)) {
        *command = (wf_command){entity, (uint32_t)bytes, (uint16_t)op, (uint16_t)number};
    }
    return command;
}

// A hook that reaches the buffer must find it closed, because a command is half written.
static weft_status build_value(weft_commands *buffer, const wf_type *type, void *to, wf_source source,
                               const void *from) {
    buffer->flushing = true;
    const weft_status status = weft_value_build(type, to, source, from);
    buffer->flushing = false;
    return status;
}

FORCE_INLINE weft_status record(weft_commands *buffer, wf_op op, weft_entity entity, weft_component component,
                                wf_source source, const void *value, const char *call) {
    const bool has_value = op == OP_SET || op == OP_EMIT;
    weft_status status = op == OP_EMIT || op == OP_EMIT_DEFAULT ? check_buffer(buffer) : check_target(buffer, entity);
    if (UNLIKELY(status != WEFT_OK)) {
        return status;
    }
    const wf_column *column = store_column(&buffer->world->store, component);
    if (UNLIKELY(!column)) {
        return refuse_component(buffer, component, NULL);
    }
    const wf_type *type = column->type;
    if (has_value && UNLIKELY(!value && column->size)) {
        return refuse(buffer, WEFT_ERROR_INVALID_ARGUMENT, type, call);
    }
    if (source == SOURCE_COPY && UNLIKELY(!type->copyable)) {
        return refuse(buffer, WEFT_ERROR_NOT_COPYABLE, type, call);
    }
    wf_command *command = push(buffer, op, entity, column->index, has_value ? value_bytes(type) : 0);
    if (UNLIKELY(!command)) {
        return refuse(buffer, WEFT_ERROR_OUT_OF_MEMORY, type, call);
    }
    if (has_value && !type->managed) {
        copy_bytes(command_value(command, type), value, column->size);
    } else if (has_value) {
        status = build_value(buffer, type, command_value(command, type), source, value);
    }
    if (UNLIKELY(status != WEFT_OK)) {
        command->op = OP_CANCELLED;
        command->number = 0;
        return refuse(buffer, status, type, call);
    }
    return WEFT_OK;
}

weft_status weft_defer_add(weft_commands *commands, weft_entity entity, weft_component component) {
    return record(commands, OP_ADD, entity, component, SOURCE_DEFAULT, NULL, __func__);
}

weft_status weft_defer_remove(weft_commands *commands, weft_entity entity, weft_component component) {
    return record(commands, OP_REMOVE, entity, component, SOURCE_DEFAULT, NULL, __func__);
}

weft_status weft_defer_set(weft_commands *commands, weft_entity entity, weft_component component, const void *value) {
    return record(commands, OP_SET, entity, component, SOURCE_COPY, value, __func__);
}

weft_status weft_defer_set_moved(weft_commands *commands, weft_entity entity, weft_component component, void *value) {
    return record(commands, OP_SET, entity, component, SOURCE_MOVE, value, __func__);
}

weft_status weft_defer_emit(weft_commands *commands, weft_component component, const void *value) {
    return record(commands, value ? OP_EMIT : OP_EMIT_DEFAULT, WEFT_NULL_ENTITY, component,
                  value ? SOURCE_COPY : SOURCE_DEFAULT, value, __func__);
}

weft_status weft_defer_log(weft_commands *commands, weft_log_level level, const char *file, int line,
                           const char *format, ...) {
    weft_status status = check_buffer(commands);
    if (status == WEFT_OK && (!format || (unsigned)level > WEFT_LOG_ERROR)) {
        return refuse(commands, WEFT_ERROR_INVALID_ARGUMENT, NULL, __func__);
    }
    if (status != WEFT_OK || !commands->world->log) {
        return status;
    }
    char message[LOG_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(message, sizeof message, format, arguments);
    va_end(arguments);
    file = file ? file : "";
    size_t file_size = strlen(file) + 1, message_size = strlen(message) + 1;
    wf_command *command =
        push(commands, OP_LOG, (weft_entity){(uint32_t)line}, level, align_up(file_size + message_size, 8));
    if (!command) {
        return refuse(commands, WEFT_ERROR_OUT_OF_MEMORY, NULL, __func__);
    }
    memcpy(command + 1, file, file_size);
    memcpy((char *)(command + 1) + file_size, message, message_size);
    return WEFT_OK;
}

weft_status weft_defer_destroy(weft_commands *commands, weft_entity entity) {
    weft_status status = check_target(commands, entity);
    if (status == WEFT_OK && !push(commands, OP_DESTROY, entity, 0, 0)) {
        return refuse(commands, WEFT_ERROR_OUT_OF_MEMORY, NULL, __func__);
    }
    return status;
}

static size_t copies_to_record(const weft_value *value, size_t count) {
    return value->stride ? count : 1;
}

static weft_status measure_parts(weft_commands *buffer, const weft_value *values, size_t value_count, size_t count,
                                 size_t *bytes, const char *call) {
    if (value_count && !values) {
        return refuse(buffer, WEFT_ERROR_INVALID_ARGUMENT, NULL, call);
    }
    if (value_count > WEFT_MAX_COMPONENTS || count > 1U << SEQUENCE_BITS) {
        return refuse_excess(
            buffer, value_count > WEFT_MAX_COMPONENTS ? "it has more values than there can be types" : TOO_MANY_SPAWNS,
            call);
    }
    uint64_t total = align_up(value_count * sizeof(wf_part), 8);
    for (size_t i = 0; i < value_count; i++) {
        const wf_column *column = store_column(&buffer->world->store, values[i].component);
        if (!column) {
            return refuse_component(buffer, values[i].component, values[i].name);
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (values[earlier].component.id == values[i].component.id) {
                return refuse(buffer, WEFT_ERROR_INVALID_ARGUMENT, column->type, call);
            }
        }
        if (values[i].data && !column->type->copyable) {
            return refuse(buffer, WEFT_ERROR_NOT_COPYABLE, column->type, call);
        }
        total += values[i].data ? (uint64_t)value_bytes(column->type) * copies_to_record(&values[i], count) : 0;
        if (total > UINT32_MAX / 4) {
            return refuse_excess(buffer, TOO_MANY_BYTES, call);
        }
    }
    *bytes = (size_t)total;
    return WEFT_OK;
}

static weft_status reserve_spawns(weft_commands *buffer, size_t count, const char *call) {
    if (buffer->open && buffer->open->spawn_count + count > 1U << SEQUENCE_BITS) {
        // With no page of its own, the recorder can go on under the next page's number.
        if (buffer->origin.query && buffer->origin.query->has_condition) {
            return refuse_excess(buffer, TOO_MANY_SPAWNS, call);
        }
        buffer->origin.turn++;
        buffer->open = NULL;
    }
    wf_entities *spawned = &buffer->spawned;
    return ARRAY_RESERVE(&buffer->world->heap, spawned->items, spawned->capacity, spawned->count + count)
               ? WEFT_OK
               : refuse(buffer, WEFT_ERROR_OUT_OF_MEMORY, NULL, call);
}

// A failure cancels the command, and leaves the values built so far for the flush to release.
static weft_status build_parts(weft_commands *buffer, wf_command *command, const weft_value *values, size_t count,
                               const char *call) {
    wf_part *parts = command_parts(command);
    char *space = (char *)parts + align_up(command->number * sizeof(wf_part), 8);
    for (uint16_t i = 0; i < command->number; i++) {
        wf_column *column = store_column(&buffer->world->store, values[i].component);
        wf_part *part = &parts[i];
        *part = (wf_part){.column = column, .source = SOURCE_DEFAULT};
        if (!values[i].data || !column->size) {
            continue;
        }
        char *first = aligned_after(space, column->type->desc.alignment);
        const size_t copies = copies_to_record(&values[i], count);
        space += value_bytes(column->type) * copies;
        *part = (wf_part){column, first, copies > 1 ? column->size : 0,
                          command->op == OP_CALL ? SOURCE_COPY : SOURCE_MOVE, 0};
        for (; part->held < copies; part->held++) {
            const weft_status status = build_value(buffer, column->type, first + part->held * part->stride, SOURCE_COPY,
                                                   (const char *)values[i].data + part->held * values[i].stride);
            if (status != WEFT_OK) {
                command->op = OP_CANCELLED;
                command->number = (uint16_t)(i + 1);
                return refuse(buffer, status, column->type, call);
            }
        }
    }
    return WEFT_OK;
}

static weft_entity issue_provisional(weft_commands *buffer) {
    const wf_origin *origin = &buffer->origin;
    const weft_entity entity = {UINT64_C(1) << 63 | origin->serial << (PAGE_BITS + SEQUENCE_BITS) |
                                (uint64_t)origin->turn << SEQUENCE_BITS | buffer->open->spawn_count++};
    return buffer->spawned.items[buffer->spawned.count++] = entity;
}

weft_entity weft_defer_spawn(weft_commands *commands, const weft_value *values, size_t value_count) {
    size_t bytes = 0;
    if (check_buffer(commands) != WEFT_OK ||
        measure_parts(commands, values, value_count, 1, &bytes, __func__) != WEFT_OK ||
        reserve_spawns(commands, 1, __func__) != WEFT_OK) {
        return WEFT_NULL_ENTITY;
    }
    wf_command *command = push(commands, OP_SPAWN, WEFT_NULL_ENTITY, value_count, bytes);
    if (!command) {
        refuse(commands, WEFT_ERROR_OUT_OF_MEMORY, NULL, __func__);
        return WEFT_NULL_ENTITY;
    }
    return build_parts(commands, command, values, 1, __func__) == WEFT_OK ? issue_provisional(commands)
                                                                          : WEFT_NULL_ENTITY;
}

weft_status weft_buffer_record_call(weft_commands *buffer, const wf_call *call, const weft_value *values,
                                    size_t value_count, weft_entity *spawned, const char *name) {
    const size_t count = call->spawn_count, text_size = call->text ? strlen(call->text) + 1 : 0;
    size_t bytes = 0;
    weft_status status = check_target(buffer, call->entities[0]);
    status = status == WEFT_OK ? measure_parts(buffer, values, value_count, count, &bytes, name) : status;
    status = status == WEFT_OK ? reserve_spawns(buffer, count, name) : status;
    if (status != WEFT_OK) {
        return status;
    }
    const weft_entity offset = {sizeof(wf_command) + bytes};
    if (text_size > UINT32_MAX / 4) {
        return refuse_excess(buffer, TOO_MANY_BYTES, name);
    }
    wf_command *command = push(buffer, OP_CALL, offset, value_count, align_up(bytes + sizeof *call + text_size, 8));
    if (!command) {
        return refuse(buffer, WEFT_ERROR_OUT_OF_MEMORY, NULL, name);
    }
    wf_call *copy = command_call(command);
    *copy = *call;
    copy->text = call->text ? memcpy(copy + 1, call->text, text_size) : NULL;
    status = build_parts(buffer, command, values, count, name);
    for (size_t i = 0; status == WEFT_OK && i < count; i++) {
        const weft_entity entity = issue_provisional(buffer);
        if (spawned) {
            spawned[i] = entity;
        }
    }
    return status;
}
