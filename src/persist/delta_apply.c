// Turning a delta into a patch of the replica.
#include "persist/delta_read.h"
#include "persist/patch.h"
#include "scene/scene.h"
#include "schedule/schedule.h"
#include "store/page.h"

#include <inttypes.h>

// An id is kept only if the index has to grow by no more than this for it, which bounds what a small delta can cost.
#define SPARE_INDEXES (UINT64_C(1) << 24)

typedef struct apply_job {
    wf_edit edit;
    weft_world *world;
    wf_delta delta;
    wf_column *remotes, *replica;
    wf_patch_subject *subjects; // Those of the delta in its order, and then any others.
    size_t count;
    wf_multimap numbers;       // From the source's ids to the subjects.
    wf_bytes packed, repacked; // With the source's widths, and with this world's where those differ.
    size_t budget;
    uint32_t highest_index; // Of the pages that there are, or will be.
    bool mirror;            // Every entity is the source's, and has its id.
} apply_job;

static const wf_key subjects_key = {0, 0};

static const wf_patch_subject *find_subject(const apply_job *job, weft_entity remote) {
    const wf_entry *entry = weft_multimap_find(&job->numbers, subjects_key, remote.id ? remote.id : UINT64_MAX);
    return entry ? &job->subjects[entry->data] : NULL;
}

// A reference to a dead entity stays as it is only where it cannot be taken for one of the replica's own.
static weft_entity to_local(weft_entity remote, void *context) {
    apply_job *job = context;
    const wf_patch_subject *subject = remote.id ? find_subject(job, remote) : NULL;
    const weft_entity local = subject ? subject->entity : weft_replica_local(job->world, job->remotes, remote);
    if (local.id || !job->mirror) {
        return local;
    }
    // Nor may one that the replica makes later have that id.
    if (id_index(remote) <= job->highest_index && !weft_index_bury(&job->world->store, remote)) {
        weft_edit_fail_memory(&job->edit);
    }
    return remote;
}

static weft_entity to_remote(weft_entity local, void *context) {
    const apply_job *job = context;
    return remote_at(job->remotes, locate(job->world, local));
}

static COLD void fail_base(apply_job *job, weft_entity remote, const char *problem, const char *name) {
    EDIT_FAIL(&job->edit, WEFT_ERROR_WRONG_BASE,
              "%s: the delta is for another state: the source's entity %" PRIu32 " %s%s here", job->edit.call,
              id_index(remote), problem, name);
}

static void check_base(apply_job *job) {
    wf_store *store = &job->world->store;
    const wf_replica *replica = column_value(job->replica, store_singletons(store));
    if (job->delta.whole || (replica ? replica->state : 0) == job->delta.base) {
        return;
    }
    if (weft_entities_hash(job->world) != job->delta.base) {
        EDIT_FAIL(&job->edit, WEFT_ERROR_WRONG_BASE,
                  "%s: the delta starts from state %016" PRIx64 ", which is not this world's (%s)", job->edit.call,
                  job->delta.base,
                  replica && replica->state == job->delta.state ? "it has been applied already"
                                                                : "apply the ones before it, or a whole one");
        return;
    }
    EACH_LIVING (store, number) {
        const wf_slot slot = slot_at(store, number);
        weft_edit_put(&job->edit, slot, job->remotes, SOURCE_COPY,
                      &(wf_remote){slot_entity(slot).id, slot_entity(slot).id});
    }
}

static bool is_mirror(const apply_job *job) {
    const wf_store *store = &job->world->store;
    return !job->world->timeline->locals.count && weft_column_count_holders(store, job->remotes) == store->entity_count;
}

// Outside a mirror, an id that has been issued here must not come back, because the host may still hold it.
static bool can_keep_id(const apply_job *job, weft_entity remote, uint64_t most) {
    const wf_store *store = &job->world->store;
    const uint32_t index = id_index(remote), generation = id_generation(remote);
    if (index < PAGE_ROWS || index > MIN(most, INT32_MAX) || !generation || generation > LAST_GENERATION) {
        return false;
    }
    const wf_page *page = index_page(store, index);
    const uint32_t floor = index / PAGE_ROWS < store->page_count ? store->floors[index / PAGE_ROWS] : 0;
    const weft_entity record = page ? page->records[index % PAGE_ROWS] : dead_record(index, floor);
    if (!record_is_dead(record)) {
        const weft_entity tenant = remote_at(job->remotes, slot_at(store, id_index(record)));
        const wf_patch_subject *leaving = tenant.id ? find_subject(job, tenant) : NULL;
        if (!leaving || leaving->fate != FATE_DIES || id_generation(record) == generation) {
            return false;
        }
    }
    return job->mirror || (id_generation(record) < generation && !index_is_kept(store, index));
}

static void add_subject(apply_job *job, weft_entity remote, wf_patch_subject subject) {
    wf_entry *entry = NULL;
    if (find_subject(job, remote)) {
        weft_delta_fail_malformed(&job->edit, "it lists an entity twice");
    } else if (!(entry = weft_multimap_add(&job->numbers, &job->world->heap, subjects_key,
                                           remote.id ? remote.id : UINT64_MAX))) {
        weft_edit_fail_memory(&job->edit);
    } else {
        entry->data = (uint32_t)job->count;
        job->subjects[job->count++] = subject;
    }
}

static void find_subjects(apply_job *job) {
    const wf_delta *delta = &job->delta;
    const wf_store *store = &job->world->store;
    for (size_t i = 0; i < delta->subject_count && edit_ok(&job->edit); i++) {
        const wf_delta_subject *given = &delta->subjects[i];
        const weft_entity local = weft_replica_local(job->world, job->remotes, given->entity);
        if (given->entity.id && !delta->whole && given->born == (local.id != 0)) {
            fail_base(job, given->entity, given->born ? "exists already" : "does not exist", "");
        }
        const wf_fate fate = given->dies ? FATE_DIES : given->born && !local.id ? FATE_NEW : FATE_STAYS;
        add_subject(job, given->entity, (wf_patch_subject){.entity = local, .fate = (uint8_t)fate});
    }
    if (!delta->whole || !edit_ok(&job->edit)) {
        return;
    }
    EACH_LIVING (store, number) {
        const wf_slot slot = slot_at(store, number);
        const weft_entity remote = remote_at(job->remotes, slot);
        if (remote.id && !find_subject(job, remote)) {
            add_subject(job, remote, (wf_patch_subject){.entity = slot_entity(slot), .fate = FATE_DIES});
        }
    }
}

static void choose_ids(apply_job *job) {
    const uint64_t most = (uint64_t)job->world->store.page_count * PAGE_ROWS +
                          job->delta.subject_count * (uint64_t)PAGE_ROWS + SPARE_INDEXES;
    bool renumbers = false;
    job->highest_index = job->world->store.page_count * PAGE_ROWS - 1;
    for (size_t i = 0; i < job->delta.subject_count; i++) {
        wf_patch_subject *subject = &job->subjects[i];
        const weft_entity remote = job->delta.subjects[i].entity;
        if (subject->fate == FATE_NEW) {
            subject->fate = can_keep_id(job, remote, most) ? FATE_BORN : FATE_NEW;
            subject->entity = subject->fate == FATE_BORN ? remote : newborn_id(i);
            renumbers |= subject->fate == FATE_NEW;
            job->highest_index =
                MAX(job->highest_index, subject->fate == FATE_BORN ? id_index(remote) | (PAGE_ROWS - 1) : 0);
        }
    }
    job->mirror &= !renumbers;
}

static bool amend(wf_bytes *packed, const wf_delta_item *item) {
    wf_cursor runs = cursor_over(item->bytes, item->size);
    for (size_t at = 0, length; cursor_left(&runs); at += length) {
        at += (size_t)cursor_at_most(&runs, packed->size - at);
        const char *run = weft_cursor_text(&runs, &length);
        if (length > packed->size - at) {
            return false;
        }
        if (length) {
            memcpy(packed->data + at, run, length);
        }
    }
    return !runs.failed;
}

// Leaves the old value in `packed` as the source packed it, and counts it towards the check.
static weft_status pack_old_value(apply_job *job, weft_entity remote, wf_delta_type *given, const void *old) {
    const wf_type *type = given->column->type;
    wf_bytes *own = given->widths.text ? &job->repacked : &job->packed;
    wf_packer packer = {.bytes = own, .map = to_remote, .context = job, .one_nan = true};
    own->size = 0;
    weft_status status = weft_pack_values(&packer, type, old, 1) ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK && given->widths.text) {
        status =
            weft_widths_repack(&job->packed, cursor_over(own->data, own->size), type, given->widths, REPACK_FROM_OWN);
    }
    given->check -= delta_check(remote, &job->packed);
    return status == WEFT_ERROR_OUT_OF_RANGE ? WEFT_ERROR_WRONG_BASE : status;
}

// Finds the bytes of the new value, as this world would pack it.
static weft_status find_new_bytes(apply_job *job, weft_entity remote, const wf_delta_item *item, const void *old,
                                  wf_cursor *cursor) {
    weft_status status = item->op == ITEM_ADD ? WEFT_OK : pack_old_value(job, remote, item->type, old);
    *cursor = cursor_over(item->bytes, item->size);
    if (status == WEFT_OK && item->op == ITEM_AMEND) {
        status = amend(&job->packed, item) ? WEFT_OK : WEFT_ERROR_SYNTAX;
        *cursor = cursor_over(job->packed.data, job->packed.size);
    }
    if (status == WEFT_OK && item->type->widths.text) {
        status =
            weft_widths_repack(&job->repacked, *cursor, item->type->column->type, item->type->widths, REPACK_TO_OWN);
        *cursor = cursor_over(job->repacked.data, job->repacked.size);
    }
    return status;
}

// The new value starts as a copy of the old one, so that it keeps what is not sent.
static const void *decode_value(apply_job *job, weft_entity remote, const wf_delta_item *item, const void *old) {
    wf_edit *edit = &job->edit;
    const wf_type *type = item->type->column->type;
    wf_cursor cursor;
    job->world->guards += GUARD_LOCK;
    weft_status status = find_new_bytes(job, remote, item, old, &cursor);
    const bool too_wide = status == WEFT_ERROR_OUT_OF_RANGE, copies = old && type->copyable;
    const size_t cost = type->desc.size;
    void *value =
        cost <= job->budget ? weft_edit_temporary(edit, type, copies ? SOURCE_COPY : SOURCE_DEFAULT, old) : NULL;
    wf_unpacker unpacker = {
        .cursor = &cursor, .map = to_local, .context = job, .budget = job->budget - MIN(cost, job->budget)};
    if (status == WEFT_OK) {
        status = value ? weft_unpack_values(&unpacker, type, value, 1) : WEFT_ERROR_LIMIT;
    }
    job->world->guards -= GUARD_LOCK;
    job->budget = unpacker.budget;
    status = status == WEFT_OK && cursor_left(&cursor) ? WEFT_ERROR_SYNTAX : status;
    if (status == WEFT_ERROR_WRONG_BASE || (status == WEFT_ERROR_SYNTAX && item->op == ITEM_AMEND)) {
        fail_base(job, remote, "has another value of ", type->desc.name);
    } else if (status == WEFT_ERROR_SYNTAX) {
        weft_delta_fail_malformed(edit, "a value does not fit its type");
    } else if (too_wide) {
        EDIT_FAIL(edit, status, "%s: a number in %s needs 64 bits, and its field has 32 here (use int64_t or uint64_t)",
                  edit->call, type->desc.name);
    } else if (status == WEFT_ERROR_LIMIT) {
        EDIT_FAIL(edit, status,
                  "%s: with %s, the values need more than 64 MiB and 256 bytes for each byte of the delta (send a save "
                  "instead)",
                  edit->call, type->desc.name);
    } else if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, type);
    }
    return value;
}

static bool is_given(const wf_delta_subject *given, const wf_column *column) {
    for (uint32_t i = 0; i < given->item_count; i++) {
        if (given->items[i].type->column == column) {
            return true;
        }
    }
    return false;
}

// What a whole delta does not list, the entity does not have.
static uint32_t list_surplus(const apply_job *job, const wf_delta_subject *given, wf_slot slot, wf_patch_item *items) {
    const wf_scene *scene = scene_to_read(job->world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        wf_column *column = job->world->store.columns[slot.page->columns[i]];
        if (column_cell_with(column, slot) && !column->type->desc.transient && !is_given(given, column) &&
            !(scene && (column == scene->parents || column == scene->families))) {
            items[count++] = (wf_patch_item){column, NULL, false};
        }
    }
    return count;
}

static void decode_subject(apply_job *job, const wf_delta_subject *given, wf_patch_subject *subject) {
    const wf_store *store = &job->world->store;
    const wf_slot slot = subject->fate != FATE_STAYS ? (wf_slot){0}
                         : given->entity.id          ? locate(job->world, subject->entity)
                                                     : store_singletons(store);
    const bool renewed = job->delta.whole && slot.page && given->entity.id;
    wf_patch_item *items =
        EDIT_NEW(&job->edit, wf_patch_item, (size_t)given->item_count + 1 + (renewed ? slot.page->column_count : 0U));
    wf_remote *mark = given->born && !renewed ? EDIT_NEW(&job->edit, wf_remote, 1U) : NULL;
    for (uint32_t i = 0; items && i < given->item_count && edit_ok(&job->edit); i++) {
        const wf_delta_item *item = &given->items[i];
        wf_column *column = item->type->column;
        if (item->op != ITEM_ADD && !(slot.page && column_cell_with(column, slot))) {
            fail_base(job, given->entity, "has no ", column->type->desc.name);
            return;
        }
        const bool valued = item->op != ITEM_REMOVE && column->size;
        const void *value =
            valued ? decode_value(job, given->entity, item, slot.page ? column_value(column, slot) : NULL) : NULL;
        items[subject->item_count++] = (wf_patch_item){column, value, item->op != ITEM_REMOVE};
    }
    if (items && mark) {
        *mark = (wf_remote){given->entity.id, subject->entity.id};
        items[subject->item_count++] = (wf_patch_item){job->remotes, mark, true};
    } else if (items && renewed) {
        subject->item_count += list_surplus(job, given, slot, items + subject->item_count);
    }
    subject->items = items;
    subject->moved = given->moved || (renewed && weft_get_parent(job->world, subject->entity).id);
    subject->parent = to_local(given->parent, job);
    subject->next = to_local(given->next, job);
}

static void check_old_values(apply_job *job) {
    for (size_t i = 0; i < job->delta.type_count; i++) {
        const wf_delta_type *type = &job->delta.types[i];
        if (type->column && type->check) {
            EDIT_FAIL(&job->edit, WEFT_ERROR_WRONG_BASE,
                      "%s: the delta is for another state: a value of %s has been changed here", job->edit.call,
                      type->column->type->desc.name);
        }
    }
}

static void mark_newborns(apply_job *job) {
    for (size_t i = 0; i < job->delta.subject_count; i++) {
        const wf_patch_subject *subject = &job->subjects[i];
        if (subject->fate == FATE_BORN) {
            ((wf_remote *)column_value(job->remotes, slot_of(job->world, subject->entity)))->local = subject->entity.id;
            weft_replica_note(job->world, job->delta.subjects[i].entity, subject->entity);
        }
    }
}

static void patch_replica(apply_job *job) {
    wf_edit *edit = &job->edit;
    wf_store *store = &job->world->store;
    check_base(job);
    job->mirror = is_mirror(job);
    job->subjects =
        EDIT_NEW(edit, wf_patch_subject, job->delta.subject_count + (job->delta.whole ? store->entity_count : 0));
    if (job->subjects) {
        find_subjects(job);
    }
    if (!job->subjects || !edit_ok(edit)) {
        return;
    }
    choose_ids(job);
    for (size_t i = 0; i < job->delta.subject_count && edit_ok(edit); i++) {
        decode_subject(job, &job->delta.subjects[i], &job->subjects[i]);
    }
    check_old_values(job);
    if (edit_ok(edit)) {
        weft_patch_apply(edit, job->subjects, job->count);
    }
    if (edit_ok(edit)) {
        mark_newborns(job);
    }
    weft_edit_put(edit, store_singletons(store), job->replica, SOURCE_COPY, &(wf_replica){job->delta.state});
}

static weft_status prepare(weft_world *world, const void *bytes, size_t size, const weft_delta_desc *desc,
                           const char *call) {
    if (!world) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    weft_status status = world->guards == GUARD_RECORD ? WEFT_OK : weft_check_idle(world, call);
    bool needs_scene = false;
    if (status == WEFT_OK && ((size && !bytes) || (desc && USES_RESERVED(desc)))) {
        return FAIL_ARGUMENT(world, "%s: %s", call, bytes ? "the description " RESERVED_ADVICE : "the bytes are NULL");
    }
    status = status == WEFT_OK ? weft_delta_check(world, bytes, size, &needs_scene, call) : status;
    status = status == WEFT_OK && needs_scene ? weft_scene_open(world, call) : status;
    status = status == WEFT_OK ? WEFT_REGISTER(world, wf_remote, wf_replica) : status;
    if (status != WEFT_OK || !weft_schedule_open(world, &status, call)) {
        return status;
    }
    if (!weft_timeline_open(world, call)) {
        return world->error.status;
    }
    return weft_replica_index(world, store_column(&world->store, WEFT_COMPONENT(wf_remote))) ? WEFT_OK
                                                                                             : FAIL_MEMORY(world, call);
}

weft_status weft_delta_apply(weft_world *world, const void *bytes, size_t size, const weft_delta_desc *desc) {
    weft_status status = prepare(world, bytes, size, desc, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    apply_job job = {.world = world,
                     .remotes = store_column(&world->store, WEFT_COMPONENT(wf_remote)),
                     .replica = store_column(&world->store, WEFT_COMPONENT(wf_replica)),
                     .packed.heap = &world->heap,
                     .repacked.heap = &world->heap,
                     .budget = unpack_budget(size)};
    weft_edit_begin(&job.edit, world, __func__);
    weft_delta_read(&job.edit, bytes, size, desc && desc->skip_unknown, &job.delta);
    if (edit_ok(&job.edit)) {
        patch_replica(&job);
    }
    weft_multimap_free(&job.numbers, &world->heap);
    weft_bytes_free(&job.packed);
    weft_bytes_free(&job.repacked);
    weft_clock *clock = &world->schedule->clock;
    const weft_clock before = *clock;
    if (edit_ok(&job.edit)) {
        weft_clock_set_time(clock, &job.delta.clock);
    }
    status = weft_edit_end(&job.edit);
    if (status != WEFT_OK) {
        *clock = before;
    }
    return status;
}
