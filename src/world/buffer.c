// The memory and the lifetime of command buffers.
#include "world/commands.h"

#define CHUNK_HEADER align_up(sizeof(wf_chunk), 8)

weft_commands *weft_buffer_create(weft_world *world, bool for_systems) {
    weft_commands *buffer = HEAP_NEW(&world->heap, weft_commands, 1);
    if (buffer) {
        buffer->world = world;
        buffer->for_systems = for_systems;
        buffer->next = world->buffers;
        world->buffers = buffer;
        weft_buffer_reset(buffer);
    }
    return buffer;
}

static wf_chunk *take_chunk(weft_world *world, size_t bytes) {
    for (wf_chunk **link = &world->spare_chunks; *link; link = &(*link)->next) {
        wf_chunk *chunk = *link;
        // A large chunk is kept for a large value, or each frame might need a new one.
        if (chunk->bytes >= bytes && chunk->bytes / 2 < bytes) {
            *link = chunk->next;
            return chunk;
        }
    }
    wf_chunk *chunk = weft_heap_allocate(&world->heap, bytes, 8);
    if (chunk) {
        chunk->bytes = bytes;
    }
    return chunk;
}

static bool add_chunk(weft_commands *buffer, size_t command_bytes) {
    wf_chunk *chunk = take_chunk(buffer->world, MAX(CHUNK_HEADER + command_bytes, COMMAND_CHUNK_BYTES));
    if (!chunk) {
        return false;
    }
    chunk->next = NULL;
    chunk->end = NULL;
    if (buffer->last_chunk) {
        buffer->last_chunk->next = chunk;
        buffer->last_chunk->end = buffer->at;
    } else {
        buffer->first_chunk = chunk;
    }
    buffer->last_chunk = chunk;
    buffer->at = (char *)chunk + CHUNK_HEADER;
    buffer->limit = (char *)chunk + chunk->bytes;
    return true;
}

wf_command *weft_buffer_extend(weft_commands *buffer, size_t bytes) {
    if ((!buffer->last_chunk || bytes > (size_t)(buffer->limit - buffer->at)) && !add_chunk(buffer, bytes)) {
        return NULL;
    }
    wf_command *command = (wf_command *)(void *)buffer->at;
    if (!buffer->open) {
        if (!ARRAY_RESERVE(&buffer->world->heap, buffer->segments, buffer->segment_capacity,
                           buffer->segment_count + 1)) {
            return NULL;
        }
        buffer->open = &buffer->segments[buffer->segment_count++];
        *buffer->open = (wf_segment){buffer->origin, buffer->last_chunk, command, 0, buffer->spawned.count, 0};
    }
    buffer->open->command_count++;
    buffer->at += bytes;
    return command;
}

void weft_buffer_reset(weft_commands *buffer) {
    weft_world *world = buffer->world;
    if (buffer->last_chunk) {
        buffer->last_chunk->next = world->spare_chunks;
        world->spare_chunks = buffer->first_chunk;
    }
    buffer->first_chunk = buffer->last_chunk = NULL;
    buffer->at = buffer->limit = NULL;
    buffer->segment_count = buffer->applied = buffer->spawned.count = 0;
    buffer->refused = 0;
    buffer->error.status = WEFT_OK;
    buffer_set_origin(buffer, (wf_origin){.serial = buffer->for_systems ? 0 : world->next_serial++});
}

static void free_arrays(weft_commands *buffer) {
    ARRAY_FREE(&buffer->world->heap, buffer->segments, buffer->segment_capacity);
    ARRAY_FREE(&buffer->world->heap, buffer->spawned.items, buffer->spawned.capacity);
}

static void free_buffer(weft_world *world, weft_commands *buffer) {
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
            weft_buffer_discard(buffer);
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
    while (world->spare_chunks) {
        wf_chunk *chunk = world->spare_chunks;
        world->spare_chunks = chunk->next;
        weft_heap_free(&world->heap, chunk, chunk->bytes, 8);
    }
}

void weft_buffers_free(weft_world *world) {
    while (world->buffers) {
        free_buffer(world, world->buffers);
    }
    weft_buffers_trim(world);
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
                    commands->for_systems ? "belongs to the systems" : "is being flushed");
    }
    return status;
}

weft_status weft_commands_destroy(weft_commands *commands) {
    weft_status status = commands ? check_own_buffer(commands, __func__) : WEFT_OK;
    if (commands && status == WEFT_OK) {
        weft_buffer_discard(commands);
        free_buffer(commands->world, commands);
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
