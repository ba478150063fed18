// The memory and the lifetime of command buffers.
#include "world/commands.h"

weft_commands *weft_buffer_create(weft_world *world, bool for_systems) {
    weft_commands *buffer = HEAP_NEW(&world->heap, weft_commands, 1);
    if (buffer) {
        buffer->world = world;
        buffer->arena.pool = buffer->scratch.pool = &world->chunks;
        buffer->for_systems = for_systems;
        buffer->next = world->buffers;
        world->buffers = buffer;
        weft_buffer_reset(buffer);
    }
    return buffer;
}

wf_command *weft_buffer_extend(weft_commands *buffer, size_t bytes) {
    wf_arena *arena = &buffer->arena;
    if ((!arena->last || bytes > (size_t)(arena->limit - arena->at)) && !weft_arena_grow(arena, bytes)) {
        return NULL;
    }
    wf_command *command = (wf_command *)(void *)arena->at;
    if (!buffer->open) {
        if (!ARRAY_RESERVE(&buffer->world->heap, buffer->segments, buffer->segment_capacity,
                           buffer->segment_count + 1)) {
            return NULL;
        }
        buffer_expect_commands(buffer);
        buffer->open = &buffer->segments[buffer->segment_count++];
        *buffer->open = (wf_segment){buffer->origin, arena->last, command, 0, buffer->spawned.count, 0};
    }
    buffer->open->command_count++;
    arena->at += bytes;
    return command;
}

void weft_buffer_reset(weft_commands *buffer) {
    weft_world *world = buffer->world;
    weft_arena_release(&buffer->arena);
    buffer->segment_count = buffer->applied = buffer->spawned.count = 0;
    buffer->refused = 0;
    buffer->error.status = WEFT_OK;
    buffer_set_origin(buffer, (wf_origin){.serial = buffer->for_systems ? 0 : world->next_serial++});
}

static void free_arrays(weft_commands *buffer) {
    weft_arena_release(&buffer->scratch);
    ARRAY_FREE(&buffer->world->heap, buffer->segments, buffer->segment_capacity);
    ARRAY_FREE(&buffer->world->heap, buffer->spawned.items, buffer->spawned.capacity);
}

void weft_commands_free(weft_commands *buffer) {
    weft_world *world = buffer->world;
    weft_commands **link = &world->buffers;
    while (*link != buffer) {
        link = &(*link)->next;
    }
    *link = buffer->next;
    weft_buffer_reset(buffer);
    free_arrays(buffer);
    HEAP_DELETE(&world->heap, weft_commands, buffer, 1);
}

void weft_buffers_discard(weft_world *world) {
    // From the start each time, because a hook may destroy a buffer.
    for (weft_commands *buffer = world->buffers; buffer;) {
        if (buffer->segment_count) {
            buffer->discard(buffer);
            buffer = world->buffers;
        } else {
            buffer = buffer->next;
        }
    }
}

void weft_buffers_trim(weft_world *world) {
    for (weft_commands *buffer = world->buffers; buffer; buffer = buffer->next) {
        if (!buffer->segment_count) {
            free_arrays(buffer);
        }
    }
}

void weft_buffers_free(weft_world *world) {
    while (world->buffers) {
        weft_commands_free(world->buffers);
    }
}

weft_commands *weft_commands_create(weft_world *world) {
    if (check_changeable(world, __func__) != WEFT_OK) {
        return NULL;
    }
    weft_commands *buffer = weft_buffer_create(world, false);
    if (!buffer) {
        (void)FAIL_MEMORY(world, __func__);
    }
    return buffer;
}

static weft_status check_own_buffer(weft_commands *commands, const char *call) {
    weft_status status = check_changeable(commands->world, call);
    if (status == WEFT_OK && (commands->for_systems || commands->flushing)) {
        return FAIL(commands->world, WEFT_ERROR_BUSY, "%s: the buffer %s", call,
                    commands->for_systems ? "belongs to the systems" : "is in use");
    }
    return status;
}

weft_status weft_commands_destroy(weft_commands *commands) {
    weft_status status = commands ? check_own_buffer(commands, __func__) : WEFT_OK;
    if (commands && status == WEFT_OK) {
        weft_buffer_discard(commands);
        weft_commands_free(commands);
    }
    return status;
}

weft_status weft_commands_flush(weft_commands *commands) {
    weft_status status = commands ? check_own_buffer(commands, __func__) : WEFT_ERROR_INVALID_ARGUMENT;
    return status == WEFT_OK ? weft_buffers_flush(commands->world, &commands, 1) : status;
}

uint64_t weft_commands_dropped(const weft_world *world) {
    return world ? world->dropped_commands : 0;
}
