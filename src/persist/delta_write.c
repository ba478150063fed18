// Writing a delta.
#include "persist/delta.h"
#include "persist/difference.h"
#include "scene/scene.h"
#include "world/destination.h"

// Equal bytes between two runs that differ are sent too, if they are fewer than a run's header would be.
#define SHORTEST_GAP 3

typedef struct used_type {
    uint32_t number; // Plus one; 0 while it is not used.
    uint64_t check;
} used_type;

typedef struct delta_job {
    weft_world *world;
    wf_difference difference;
    wf_bytes head, body, items, before, after, runs, widths;
    used_type *types; // By column.
    uint16_t *order;  // The columns by number.
    uint32_t type_count;
    uint32_t last_index;
    size_t subject_count;
    bool whole, failed;
    const wf_type *undescribed;
} delta_job;

static void put(delta_job *job, bool done) {
    job->failed |= !done;
}

static weft_entity unless_dead(weft_entity entity, void *image) {
    return weft_image_locate(image, entity) ? entity : WEFT_NULL_ENTITY;
}

static void pack_for_delta(delta_job *job, wf_bytes *bytes, const wf_type *type, const void *value, bool old) {
    wf_packer packer = {
        .bytes = bytes, .map = old ? unless_dead : NULL, .context = (void *)job->difference.from, .one_nan = old};
    bytes->size = 0;
    put(job, !value || weft_pack_values(&packer, type, value, 1));
}

static void find_runs(delta_job *job) {
    const char *before = job->before.data, *after = job->after.data;
    job->runs.size = 0;
    for (size_t at = 0, done = 0, size = job->after.size; at < size; at++) {
        if (before[at] == after[at]) {
            continue;
        }
        size_t end = at + 1;
        for (size_t next = end; next < size && next < end + SHORTEST_GAP; next++) {
            end = before[next] != after[next] ? next + 1 : end;
        }
        put(job, weft_put_varint(&job->runs, at - done) && weft_put_text(&job->runs, after + at, end - at));
        at = done = end;
    }
}

// Gives whether there was anything to say: two values may differ only in what is not saved.
static bool write_item(delta_job *job, weft_entity entity, const wf_unlike *unlike) {
    const wf_image *to = job->difference.to;
    const wf_type *type = unlike->has ? to->columns[unlike->column].type : NULL;
    wf_item_op op = !unlike->has ? ITEM_REMOVE : unlike->before ? ITEM_REPLACE : ITEM_ADD;
    const wf_bytes *payload = &job->after;
    if (type && type->desc.size && type->desc.kind == WEFT_TYPE_STRUCT && !type->desc.field_count) {
        job->undescribed = type;
    }
    pack_for_delta(job, &job->after, type, unlike->after, false);
    pack_for_delta(job, &job->before, type, unlike->before, true);
    if (op == ITEM_REPLACE && job->before.size == job->after.size && !job->failed) {
        find_runs(job);
        // A reference to a dead entity that has become null looks unchanged, and is not.
        if (!job->runs.size && !type->has_entities) {
            return false;
        }
        op = job->runs.size < job->after.size ? ITEM_AMEND : op;
        payload = op == ITEM_AMEND ? &job->runs : payload;
    }
    used_type *used = &job->types[unlike->column];
    if (!used->number) {
        job->order[job->type_count] = unlike->column;
        used->number = ++job->type_count;
    }
    used->check += unlike->before ? delta_check(entity, &job->before) : 0;
    put(job, weft_put_varint(&job->items, (uint64_t)(used->number - 1) << ITEM_BITS | op));
    put(job, !unlike->after || weft_put_text(&job->items, payload->size ? payload->data : "", payload->size));
    return true;
}

static void write_id(delta_job *job, weft_entity entity) {
    put(job, weft_put_varint(&job->body, zigzag((int64_t)id_index(entity) - job->last_index)) &&
                 weft_put_varint(&job->body, id_generation(entity)));
    job->last_index = id_index(entity);
}

static void write_subject(delta_job *job, uint32_t slot, const wf_row_difference *row) {
    const wf_difference *difference = &job->difference;
    const weft_entity entity = image_entity(difference->to, slot);
    uint64_t count = 0;
    job->items.size = 0;
    for (const wf_unlike *unlike = row->first; unlike; unlike = unlike->next) {
        count += write_item(job, entity, unlike);
    }
    if (!count && !row->born && !row->moved) {
        return;
    }
    job->subject_count++;
    write_id(job, entity);
    put(job, weft_put_varint(&job->body, count << SUBJECT_BITS | (row->born ? SUBJECT_BORN : 0U) |
                                             (row->moved ? SUBJECT_MOVED : 0U)));
    if (row->moved) {
        const weft_parent *parent = weft_image_find(difference->to, difference->parents, slot);
        const wf_family *family = weft_image_find(difference->to, difference->families, slot);
        put(job, weft_put_entity(&job->body, parent ? parent->entity : WEFT_NULL_ENTITY) &&
                     weft_put_entity(&job->body, family ? family->next : WEFT_NULL_ENTITY));
    }
    put(job, !job->items.size || weft_bytes_append(&job->body, job->items.data, job->items.size));
}

static void write_body(delta_job *job) {
    const wf_difference *difference = &job->difference;
    for (uint32_t i = 0; i < difference->deaths.count; i++) {
        write_id(job, difference->deaths.items[i]);
    }
    for (uint32_t page = 0; page < difference->to->page_count && !job->failed; page++) {
        for (uint32_t row = 0; difference->pages[page] && row < PAGE_ROWS; row++) {
            write_subject(job, page * PAGE_ROWS + row, &difference->pages[page][row]);
        }
    }
}

static void write_delta_type(delta_job *job, const wf_column *column) {
    const wf_image *to = job->difference.to;
    const wf_type *type = column->index < to->column_count ? to->columns[column->index].type : column->type;
    const char *name = (column->shares_of ? column->shares_of : column)->type->desc.name;
    wf_bytes *head = &job->head, *widths = &job->widths;
    put(job, weft_widths_find(widths, type) && weft_put_text(head, name, strlen(name)) &&
                 weft_put_varint(head, (column->shares_of ? TYPE_SHARES : 0U) | (type->desc.size ? TYPE_VALUED : 0U) |
                                           (widths->size ? TYPE_WIDTHS : 0U)));
    put(job, !type->desc.size || (weft_put_u64(head, weft_type_signature_narrowed(type)) &&
                                  weft_put_u64(head, job->types[column->index].check)));
    put(job, !widths->size || weft_put_text(head, widths->data, widths->size));
}

static void write_head(delta_job *job, uint64_t base, uint64_t state) {
    const wf_image *to = job->difference.to;
    wf_bytes *head = &job->head;
    put(job,
        weft_bytes_append(head, DELTA_MAGIC, 4) && weft_put_varint(head, DELTA_VERSION) &&
            weft_put_varint(head, (job->whole ? DELTA_WHOLE : 0U) | (scene_to_read(job->world) ? DELTA_SCENE : 0U)) &&
            weft_put_u64(head, base) && weft_put_u64(head, state) && weft_put_f64(head, to->clock.time) &&
            weft_put_f64(head, to->clock.accumulator) && weft_put_varint(head, to->clock.frames) &&
            weft_put_varint(head, to->clock.fixed_steps) && weft_put_varint(head, job->type_count));
    for (uint32_t i = 0; i < job->type_count; i++) {
        write_delta_type(job, job->world->store.columns[job->order[i]]);
    }
    put(job, weft_put_varint(head, job->difference.deaths.count) && weft_put_varint(head, job->subject_count));
    put(job, (!job->body.size || weft_bytes_append(head, job->body.data, job->body.size)) &&
                 weft_put_u64(head, weft_checksum(0, head->data, head->size)));
}

// Either hash follows from the other, unless that one is outdated.
static void settle_hashes(weft_snapshot *from, weft_snapshot *to, uint64_t gain) {
    if (from && !from->hashed) {
        from->hash = to->hashed && !to->outdated ? to->hash - gain : weft_image_hash(&from->image);
        from->hashed = true;
    }
    if (!to->hashed) {
        to->hash = from && from->outdated ? weft_image_hash(&to->image) : (from ? from->hash : 0) + gain;
        to->hashed = true;
    }
}

static void encode(delta_job *job, weft_snapshot *from, weft_snapshot *to) {
    static const wf_page_image singletons = {.alive = {1}};
    const wf_image empty = {.pages = &singletons, .page_count = 1};
    const size_t columns = job->world->store.column_count;
    put(job, weft_difference_find(&job->difference, job->world, from ? &from->image : &empty, &to->image));
    job->types = job->failed ? NULL : weft_arena_allocate(&job->difference.arena, columns * sizeof *job->types, 8);
    job->order = job->types ? weft_arena_allocate(&job->difference.arena, columns * sizeof *job->order, 8) : NULL;
    put(job, job->order != NULL);
    if (job->types && job->order) {
        memset(job->types, 0, columns * sizeof *job->types);
        settle_hashes(from, to, job->difference.hash);
        write_body(job);
        write_head(job, from ? from->hash : 0, to->hash);
    }
    weft_difference_free(&job->difference);
}

static weft_status produce_delta(wf_output *output, void *context) {
    const wf_bytes *delta = context;
    // One call of the writer for the whole delta, so that it can be one message.
    output->failed = !output->writer.write(delta->data, delta->size, output->writer.context);
    return WEFT_OK;
}

weft_status weft_delta_write(weft_snapshot *from, weft_snapshot *to, weft_destination out) {
    weft_world *world = to ? to->world : from ? from->world : NULL;
    destination_clear(&out);
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!to || (from && from->world != world)) {
        return FAIL_ARGUMENT(world, "%s: %s", __func__, to ? "the snapshots are of different worlds" : "`to` is NULL");
    }
    delta_job job = {.world = world, .whole = !from};
    wf_bytes *const buffers[] = {&job.head, &job.body, &job.items, &job.before, &job.after, &job.runs, &job.widths};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i]->heap = &world->heap;
    }
    world->guards += GUARD_LOCK;
    encode(&job, from, to);
    world->guards -= GUARD_LOCK;
    wf_error error;
    if (job.undescribed) {
        status = ERROR_SET(&error, WEFT_ERROR_INVALID_ARGUMENT,
                           "%s: %s has no fields described, so it cannot be sent (describe them, or make it transient)",
                           __func__, job.undescribed->desc.name);
    } else if (job.failed) {
        status = ERROR_SET(&error, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", __func__);
    } else {
        status = weft_destination_fill(world, &out, produce_delta, &job.head, &error, __func__);
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        weft_bytes_free(buffers[i]);
    }
    return status == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}
