// Applying commands, and replacing provisional ids by real ones.
#include "base/sort.h"
#include "world/commands.h"
#include "world/mutate.h"
#include "world/watch.h"

typedef struct flush_job {
    weft_world *world;
    weft_commands *const *buffers;
    uint32_t buffer_count;
    uint64_t first_serial; // Provisional ids hold only the low bits of theirs.
    bool spawns;
    bool replaced; // Set whenever an id is replaced.
    weft_status status;
} flush_job;

static const weft_entity *find_spawn(const weft_commands *buffer, const wf_origin *origin, uint32_t sequence) {
    uint32_t low = 0, high = buffer->segment_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const wf_segment *segment = &buffer->segments[middle];
        if (origin_precedes(&segment->origin, origin)) {
            low = middle + 1;
        } else if (origin_precedes(origin, &segment->origin)) {
            high = middle;
        } else {
            return sequence < segment->spawn_count ? &buffer->spawned.items[segment->first_spawn + sequence] : NULL;
        }
    }
    return NULL;
}

// An id of another flush, or of a spawn that is still to come, stays as it is.
static weft_entity resolve(weft_entity entity, void *context) {
    flush_job *job = context;
    if (LIKELY(!id_is_provisional(entity))) {
        return entity;
    }
    uint64_t since_first = ((entity.id >> (PAGE_BITS + SEQUENCE_BITS)) - job->first_serial) % (1U << SERIAL_BITS);
    wf_origin origin = {.serial = job->first_serial + since_first,
                        .turn = (uint32_t)(entity.id >> SEQUENCE_BITS) % (1U << PAGE_BITS)};
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        const weft_entity *real = find_spawn(job->buffers[i], &origin, (uint32_t)entity.id % (1U << SEQUENCE_BITS));
        if (real) {
            job->replaced |= real->id != entity.id;
            return *real;
        }
    }
    return entity;
}

static void patch_value(flush_job *job, const wf_type *type, const void *value) {
    if (job->spawns && type->has_entities && value) {
        weft_value_remap(type, (void *)value, resolve, job);
    }
}

static void patch_written_columns(flush_job *job, const wf_origin *origin) {
    EACH_TERM (origin->query, term) {
        const wf_column *column = term->column;
        const uint32_t page = term_is_local(term) ? origin->page : 0;
        const wf_cell *cell = term_writes(term) && column->type->has_entities ? column_cell(column, page) : NULL;
        for (uint32_t row = 0; cell && (row = weft_mask_next_(cell->mask, row)) < PAGE_ROWS; row++) {
            job->replaced = false;
            patch_value(job, column->type, cell_value(column, cell, row));
            if (job->replaced && column->watch) {
                uint64_t rows[WEFT_MASK_WORDS] = {0};
                bits_set(rows, row);
                weft_watch_record_changes(column->watch, page, rows, origin->query);
            }
        }
    }
}

static void release_values(weft_world *world, wf_command *command) {
    if (command->op == OP_SET || command->op == OP_EMIT) {
        const wf_type *type = world->types.all[command->number];
        world_release_value(world, type, command_value(command, type), WEFT_NULL_ENTITY);
    } else if (command->op == OP_SPAWN || command->op == OP_CALL || command->op == OP_CANCELLED) {
        for (const wf_part *part = command_parts(command); part < command_parts(command) + command->number; part++) {
            for (size_t i = 0; part->column->type->destroys && i < part->held; i++) {
                world_release_value(world, part->column->type, (void *)part_data(part, i), WEFT_NULL_ENTITY);
            }
        }
    }
}

static void patch_parts(flush_job *job, wf_command *command) {
    for (const wf_part *part = command_parts(command); part < command_parts(command) + command->number; part++) {
        for (size_t i = 0; part->column->type->has_entities && i < part->held; i++) {
            patch_value(job, part->column->type, part_data(part, i));
        }
    }
}

static weft_status apply_spawn(flush_job *job, wf_command *command, weft_entity *spawned) {
    patch_parts(job, command);
    *spawned = WEFT_NULL_ENTITY;
    return weft_parts_spawn(job->world, command_parts(command), command->number, 1, spawned, COMMAND_NAME);
}

static weft_status apply_call(flush_job *job, wf_command *command, weft_entity *spawned) {
    wf_call *call = command_call(command);
    weft_status status = WEFT_OK;
    patch_parts(job, command);
    for (weft_entity *entity = call->entities; entity < call->entities + COUNT_OF(call->entities); entity++) {
        if (entity->id) {
            *entity = resolve(*entity, job);
            status = index_locate(&job->world->store, *entity).page ? status : WEFT_ERROR_STALE_HANDLE;
        }
    }
    for (size_t i = 0; i < call->spawn_count; i++) {
        spawned[i] = WEFT_NULL_ENTITY;
    }
    const wf_arguments arguments = {command_parts(command), command->number, spawned};
    status = status == WEFT_OK ? call->apply(job->world, call, &arguments) : status;
    if (status == WEFT_OK) {
        release_values(job->world, command);
    }
    return status;
}

static weft_status apply_message(flush_job *job, wf_command *command) {
    if (command->op == OP_LOG) {
        const char *file = (const char *)(command + 1);
        weft_log(job->world, command->number, file, (int)(uint32_t)command->entity.id, "%s", file + strlen(file) + 1);
        return WEFT_OK;
    }
    wf_column *column = job->world->store.columns[command->number];
    void *value = command->op == OP_EMIT ? command_value(command, column->type) : NULL;
    patch_value(job, column->type, value);
    return weft_event_push(job->world, column, value ? SOURCE_MOVE : SOURCE_DEFAULT, value, COMMAND_NAME);
}

static weft_status apply_change(flush_job *job, wf_command *command) {
    weft_world *world = job->world;
    wf_slot slot = index_locate(&world->store, resolve(command->entity, job));
    if (!slot.page) {
        return WEFT_ERROR_STALE_HANDLE;
    }
    wf_column *column = world->store.columns[command->number];
    if (command->op == OP_SET) {
        void *value = command_value(command, column->type);
        patch_value(job, column->type, value);
        return weft_slot_put(world, slot, column, SOURCE_MOVE, value, COMMAND_NAME);
    }
    if (command->op == OP_DESTROY) {
        const weft_status status = check_destroy(world, slot, COMMAND_NAME);
        if (status == WEFT_OK) {
            weft_slot_destroy(world, slot);
        }
        return status;
    }
    return command->op == OP_ADD ? weft_slot_put(world, slot, column, SOURCE_DEFAULT, NULL, COMMAND_NAME)
                                 : weft_slot_erase(world, slot, column, COMMAND_NAME);
}

static void apply_segment(flush_job *job, weft_commands *buffer, wf_segment rest) {
    for (wf_command *command; (command = pop_command(&rest));) {
        if (command->op == OP_CANCELLED) {
            release_values(job->world, command);
            continue;
        }
        weft_status status;
        if (LIKELY(command->op < OP_SPAWN)) {
            status = apply_change(job, command);
        } else if (command->op == OP_SPAWN) {
            status = apply_spawn(job, command, &buffer->spawned.items[rest.first_spawn++]);
        } else if (command->op == OP_CALL) {
            const uint32_t count = (uint32_t)command_call(command)->spawn_count;
            status = apply_call(job, command, count ? &buffer->spawned.items[rest.first_spawn] : NULL);
            rest.first_spawn += count;
        } else {
            status = apply_message(job, command);
        }
        if (UNLIKELY(status != WEFT_OK)) {
            release_values(job->world, command);
            job->world->dropped_commands++;
            job->status = job->status == WEFT_OK && status != WEFT_ERROR_STALE_HANDLE ? status : job->status;
        }
    }
    if (rest.spawn_count && rest.origin.query) {
        patch_written_columns(job, &rest.origin);
    }
}

static bool segment_precedes(const void *a, const void *b) {
    return origin_precedes(&((const wf_segment *)a)->origin, &((const wf_segment *)b)->origin);
}

static weft_commands *buffer_with_next_segment(const flush_job *job) {
    weft_commands *best = NULL;
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        weft_commands *buffer = job->buffers[i];
        if (buffer->applied < buffer->segment_count &&
            (!best || segment_precedes(&buffer->segments[buffer->applied], &best->segments[best->applied]))) {
            best = buffer;
        }
    }
    return best;
}

weft_status weft_buffers_flush(weft_world *world, weft_commands *const *buffers, uint32_t count) {
    flush_job job = {.world = world, .buffers = buffers, .buffer_count = count};
    const weft_commands *failed = NULL;
    for (uint32_t i = 0; i < count; i++) {
        weft_commands *buffer = buffers[i];
        buffer->flushing = true;
        weft_sort(buffer->segments, buffer->segment_count, sizeof(wf_segment), segment_precedes);
        job.spawns |= buffer->spawned.count > 0;
        world->dropped_commands += buffer->refused;
        if (buffer->error.status != WEFT_OK &&
            (!failed || origin_precedes(&buffer->error_origin, &failed->error_origin))) {
            failed = buffer;
        }
    }
    job.status = failed ? weft_world_report(world, &failed->error) : WEFT_OK;
    weft_commands *buffer = buffer_with_next_segment(&job);
    job.first_serial = buffer ? buffer->segments[0].origin.serial : 0;
    for (; buffer; buffer = buffer_with_next_segment(&job)) {
        apply_segment(&job, buffer, buffer->segments[buffer->applied++]);
    }
    for (uint32_t i = 0; i < count; i++) {
        buffers[i]->flushing = false;
        weft_buffer_reset(buffers[i]);
    }
    return job.status;
}

void weft_buffer_discard(weft_commands *buffer) {
    buffer->flushing = true;
    for (uint32_t i = 0; i < buffer->segment_count; i++) {
        wf_segment rest = buffer->segments[i];
        for (wf_command *command; (command = pop_command(&rest));) {
            release_values(buffer->world, command);
        }
    }
    buffer->flushing = false;
    weft_buffer_reset(buffer);
}
