// Command buffers.
//
// A buffer holds segments: the commands of one run of a system on one page. A flush applies the segments of any number
// of buffers in order of (serial, page), where the serial counts the runs of systems. So the order does not depend on
// which thread ran what, and neither does a provisional id, which is made of the serial, the page and a sequence
// number.
#ifndef WEFT_SRC_WORLD_COMMANDS_H
#define WEFT_SRC_WORLD_COMMANDS_H

#include "world/query.h"

#define SEQUENCE_BITS 20
#define PAGE_BITS 23
#define SERIAL_BITS 20

static inline bool id_is_provisional(weft_entity entity) {
    return entity.id >> 63;
}

typedef enum wf_op {
    OP_ADD,
    OP_SET,
    OP_REMOVE,
    OP_DESTROY,
    OP_SPAWN,
    OP_CALL,
    OP_EMIT,
    OP_EMIT_DEFAULT,
    OP_LOG,
    OP_CANCELLED
} wf_op;

// A set or emit is followed by its value, a spawn by its parts and then their values, and a message by its file name
// and text. A call is like a spawn, and ends in a wf_call. Commands never move once recorded, so their values need no
// move hook.
typedef struct wf_command {
    weft_entity entity; // For a message: its line. For a call: the offset of its wf_call.
    uint32_t bytes;     // To the next command.
    uint16_t op;
    uint16_t number; // Of the column; for a spawn, of the parts; for a message, its level.
} wf_command;

typedef struct wf_arguments {
    const wf_part *parts; // To be copied.
    size_t part_count;
    weft_entity *spawned; // Receives the ids.
} wf_arguments;

// A command of a higher layer. It is dropped if one of its entities is neither null nor alive.
typedef struct wf_call {
    weft_status (*apply)(weft_world *world, const struct wf_call *call, const wf_arguments *arguments);
    weft_entity entities[3];
    weft_component component;
    size_t spawn_count; // Also the length of each value that has a stride.
    const char *text;   // Copied. May be NULL.
    bool flag;
} wf_call;

// Who is recording.
typedef struct wf_origin {
    uint64_t serial;
    uint32_t turn; // The page, unless the system visits pages in another order.
    uint32_t page;
    const wf_query *query; // If a system: its terms, whose written columns may receive provisional ids.
} wf_origin;

typedef struct wf_segment {
    wf_origin origin;
    wf_chunk *chunk;
    wf_command *first;
    size_t command_count;
    uint32_t first_spawn, spawn_count; // In the buffer's `spawned`.
} wf_segment;

typedef weft_status (*wf_flush_fn)(weft_world *world, weft_commands *const *buffers, uint32_t count);

struct weft_commands {
    weft_world *world;
    wf_arena arena;
    wf_segment *open; // The segment for `origin`, once it has a command.
    wf_origin origin;

    wf_segment *segments;
    uint32_t segment_count, segment_capacity;
    uint32_t applied;    // Segments, during a flush.
    wf_entities spawned; // The real id for each spawn: provisional until it has been applied.
    uint64_t refused;    // Commands aimed at entities that were dead already.
    bool for_systems;
    bool flushing;
    weft_commands *next;
    wf_arena scratch; // For weft_scratch, which finds it through the step.
    wf_origin error_origin;
    wf_error error; // The first failure to record.

    // Set with the first attempt to record, so that a linker can drop them from a program that makes none.
    wf_flush_fn flush;
    void (*discard)(weft_commands *buffer);
};

#define COMMAND_NAME "a command" // In messages.

static inline void buffer_set_origin(weft_commands *buffer, wf_origin origin) {
    buffer->origin = origin;
    buffer->open = NULL;
}

static inline bool origin_precedes(const wf_origin *a, const wf_origin *b) {
    return a->serial != b->serial ? a->serial < b->serial : a->turn < b->turn;
}

static inline void *command_value(wf_command *command, const wf_type *type) {
    return aligned_after(command + 1, type->desc.alignment);
}

static inline wf_part *command_parts(wf_command *command) {
    return (wf_part *)(void *)(command + 1);
}

static inline wf_call *command_call(wf_command *command) {
    return (wf_call *)(void *)((char *)command + command->entity.id);
}

// Takes the next command off a copy of a segment, or returns NULL.
static inline wf_command *pop_command(wf_segment *rest) {
    if (!rest->command_count) {
        return NULL;
    }
    if ((char *)rest->first == rest->chunk->end) {
        rest->chunk = rest->chunk->next;
        rest->first = (wf_command *)(void *)(rest->chunk + 1);
    }
    wf_command *command = rest->first;
    rest->first = (wf_command *)(void *)((char *)command + command->bytes);
    rest->command_count--;
    return command;
}

// NULL if memory ran out.
weft_commands *weft_buffer_create(weft_world *world, bool for_systems);

// Its commands have been applied or discarded.
void weft_commands_free(weft_commands *buffer);

// Returns room for a command of that many bytes, as the last of the open segment, or NULL.
wf_command *weft_buffer_extend(weft_commands *buffer, size_t bytes);

// The first entity must be alive or provisional. `spawned` is NULL or receives the provisional ids.
weft_status weft_buffer_record_call(weft_commands *buffer, const wf_call *call, const weft_value *values,
                                    size_t value_count, weft_entity *spawned, const char *name);

// Forgets the commands, whose values are gone already, and keeps the memory for reuse.
void weft_buffer_reset(weft_commands *buffer);

// Applies the commands of these buffers as one sequence. Returns the first failure.
weft_status weft_buffers_flush(weft_world *world, weft_commands *const *buffers, uint32_t count);

// Releases the values of the commands without applying them.
void weft_buffer_discard(weft_commands *buffer);

static inline void buffer_expect_commands(weft_commands *buffer) {
    buffer->flush = weft_buffers_flush;
    buffer->discard = weft_buffer_discard;
}

// For all of a world's buffers.
void weft_buffers_discard(weft_world *world);
void weft_buffers_trim(weft_world *world);
void weft_buffers_free(weft_world *world);

#endif
