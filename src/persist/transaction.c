#include "persist/transaction.h"

#include "base/sort.h"
#include "persist/patch.h"
#include "persist/saving.h"
#include "scene/tree.h"

static wf_recording *recording_of(const weft_world *world) {
    return (wf_recording *)(void *)world->recorder;
}

static wf_key fact_key(wf_fact fact, const wf_column *column) {
    return (wf_key){fact, column ? column->index : 0};
}

// The singletons go by an id that no entity has.
static uint64_t member_of(weft_entity entity) {
    return entity.id ? entity.id : 1;
}

static wf_record *find_record(const wf_recording *recording, weft_entity entity, wf_fact fact,
                              const wf_column *column) {
    const wf_entry *entry = weft_multimap_find(&recording->seen, fact_key(fact, column), member_of(entity));
    return entry ? &recording->transaction->records[entry->data] : NULL;
}

static bool add_record(weft_world *world, wf_recording *recording, wf_record record, const wf_column *column) {
    wf_transaction *transaction = recording->transaction;
    wf_entry *entry =
        ARRAY_RESERVE(&world->heap, transaction->records, transaction->capacity, transaction->count + 1)
            ? weft_multimap_add(&recording->seen, &world->heap, fact_key(record.fact, column), member_of(record.entity))
            : NULL;
    if (entry) {
        ASSUME(transaction->records);
        entry->data = transaction->count;
        transaction->records[transaction->count++] = record;
    }
    return entry != NULL;
}

// A worker finds the world locked already, and must not write to the guards.
static void release_record(weft_world *world, wf_record *record) {
    if (record->fact == FACT_COMPONENT && record->value) {
        const uint64_t lock = world_locked(world) ? 0 : GUARD_LOCK;
        if (lock) {
            world->guards += lock;
        }
        weft_value_release(record->type, record->value, WEFT_NULL_ENTITY);
        if (lock) {
            world->guards -= lock;
        }
        weft_heap_free(&world->heap, record->value, record->type->desc.size, record->type->desc.alignment);
    }
    if (record->keeps) {
        weft_index_let_go(&world->store, id_index(record->entity));
        world->timeline->now.keepers--;
    }
}

static weft_status keep_value(weft_world *world, wf_recording *recording, wf_slot slot, const wf_column *column) {
    const wf_type *type = column->type;
    // Weft's own transient values say how the state came about, so they go back with it.
    const void *value = type->desc.transient && !type_is_wefts(type) ? NULL : column_value(column, slot);
    if (value && !type->copyable && recording->lenient) {
        return WEFT_OK;
    }
    const size_t before = world->heap.bytes;
    wf_record record = {
        .entity = slot_entity(slot), .type = type, .fact = FACT_COMPONENT, .present = column_cell_with(column, slot)};
    if (value) {
        void *copy = type->copyable ? weft_heap_allocate(&world->heap, type->desc.size, type->desc.alignment) : NULL;
        const weft_status status = !copy ? type->copyable ? WEFT_ERROR_OUT_OF_MEMORY : WEFT_ERROR_NOT_COPYABLE
                                   : world_locked(world) ? weft_value_build(type, copy, SOURCE_COPY, value)
                                                         : world_build_value(world, type, copy, SOURCE_COPY, value);
        if (status != WEFT_OK) {
            weft_heap_free(&world->heap, copy, type->desc.size, type->desc.alignment);
            return status;
        }
        record.value = copy;
        record.bytes = (uint32_t)MIN(world->heap.bytes - before, UINT32_MAX);
    }
    if (!add_record(world, recording, record, column)) {
        release_record(world, &record);
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    return WEFT_OK;
}

// A neighbour's family changes before the neighbour itself may move, so its place is noted at the first of the two.
static weft_status keep_place(weft_world *world, wf_recording *recording, wf_slot slot, bool moves) {
    wf_record *record = find_record(recording, slot_entity(slot), FACT_PLACE, NULL);
    if (record) {
        record->present |= moves;
        return WEFT_OK;
    }
    const wf_family *family = family_at(world, slot);
    const wf_record place = {.entity = slot_entity(slot),
                             .parent = parent_at(world, slot),
                             .next = family ? family->next : WEFT_NULL_ENTITY,
                             .fact = FACT_PLACE,
                             .present = moves};
    return add_record(world, recording, place, NULL) ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
}

static bool is_newborn(const wf_recording *recording, weft_entity entity) {
    const wf_record *life = find_record(recording, entity, FACT_LIFE, NULL);
    return life && !life->present;
}

static weft_status keep_component(weft_world *world, wf_recording *recording, wf_slot slot, const wf_column *column) {
    const wf_scene *scene = column->role ? scene_of(world) : NULL;
    if ((scene && column == scene->targeted) || find_record(recording, slot_entity(slot), FACT_COMPONENT, column) ||
        is_newborn(recording, slot_entity(slot))) {
        return WEFT_OK;
    }
    const weft_status status = scene && (column == scene->parents || column == scene->families)
                                   ? keep_place(world, recording, slot, column == scene->parents)
                                   : keep_value(world, recording, slot, column);
    if (status != WEFT_OK) {
        world->recorder->failed = column->type;
    }
    return status;
}

static weft_status keep_entity(weft_world *world, wf_recording *recording, wf_slot slot) {
    wf_store *store = &world->store;
    const weft_entity entity = slot_entity(slot);
    if (is_newborn(recording, entity)) {
        return WEFT_OK;
    }
    world->recorder->failed = NULL;
    if (entity.id &&
        (!weft_index_expect_keeper(store, id_index(entity)) ||
         (!find_record(recording, entity, FACT_LIFE, NULL) &&
          !add_record(world, recording, (wf_record){.entity = entity, .fact = FACT_LIFE, .present = true}, NULL)))) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    weft_status status = WEFT_OK;
    for (uint32_t i = 0; status == WEFT_OK && i < slot.page->column_count; i++) {
        const wf_column *column = store->columns[slot.page->columns[i]];
        status = column_cell_with(column, slot) ? keep_component(world, recording, slot, column) : WEFT_OK;
    }
    return status;
}

// A death takes the root out of its parent's list, and cannot be refused any more.
static weft_status keep_neighbours(weft_world *world, wf_recording *recording, wf_slot slot) {
    const weft_entity parent = parent_at(world, slot);
    if (!parent.id) {
        return WEFT_OK;
    }
    const wf_family *own = family_at(world, slot);
    const weft_entity neighbours[] = {parent, family_at(world, slot_of(world, parent))->first, own->previous,
                                      own->next};
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < COUNT_OF(neighbours) && status == WEFT_OK && neighbours[i].id; i++) {
        status = keep_component(world, recording, slot_of(world, neighbours[i]), scene_of(world)->families);
    }
    return status;
}

static weft_status keep_tree(weft_world *world, wf_recording *recording, wf_slot slot) {
    if (!scene_to_read(world)) {
        return keep_entity(world, recording, slot);
    }
    weft_status status = keep_neighbours(world, recording, slot);
    const weft_entity root = slot_entity(slot);
    for (weft_entity node = root; node.id && status == WEFT_OK;) {
        // What has been kept whole was kept with its subtree.
        const bool kept = find_record(recording, node, FACT_LIFE, NULL);
        status = kept ? WEFT_OK : keep_entity(world, recording, slot_of(world, node));
        node = weft_tree_next(world, node, root, !kept);
    }
    return status;
}

// The recorder's calls. Each open transaction has its own record of a change, so that any can be cancelled.
#define EACH_RECORDING(world, recording)                                                                               \
    for (wf_recording *recording = recording_of(world); recording; (recording) = (recording)->outer)

static weft_status will_change(weft_world *world, wf_slot slot, const wf_column *column) {
    weft_status status = WEFT_OK;
    EACH_RECORDING(world, recording) {
        status = status == WEFT_OK ? keep_component(world, recording, slot, column) : status;
    }
    return status;
}

static weft_status may_destroy(weft_world *world, wf_slot slot) {
    weft_status status = WEFT_OK;
    EACH_RECORDING(world, recording) {
        status = status == WEFT_OK ? keep_tree(world, recording, slot) : status;
    }
    return status;
}

static void will_die(weft_world *world, wf_slot slot) {
    EACH_RECORDING(world, recording) {
        recorder_note(world->recorder, keep_entity(world, recording, slot));
        wf_record *life = find_record(recording, slot_entity(slot), FACT_LIFE, NULL);
        if (life && life->present && !life->keeps) {
            life->keeps = true;
            ++*index_keepers(&world->store, id_index(life->entity));
            world->timeline->now.keepers++;
        }
    }
}

static weft_status note_births(weft_world *world, const weft_entity *entities, size_t count) {
    world->recorder->failed = NULL;
    EACH_RECORDING(world, recording) {
        for (size_t i = 0; i < count; i++) {
            if (!find_record(recording, entities[i], FACT_LIFE, NULL) &&
                !add_record(world, recording, (wf_record){.entity = entities[i], .fact = FACT_LIFE}, NULL)) {
                return WEFT_ERROR_OUT_OF_MEMORY;
            }
        }
    }
    return WEFT_OK;
}

bool weft_recording_begin(wf_recording *recording, weft_world *world, const char *name) {
    const size_t size = strlen(name) + 1;
    wf_transaction *transaction =
        weft_heap_allocate_zeroed(&world->heap, 1, sizeof *transaction + size, _Alignof(wf_transaction));
    if (!transaction) {
        return false;
    }
    memcpy(transaction->name, name, size);
    *recording = (wf_recording){.recorder = {will_change, may_destroy, will_die, note_births, WEFT_OK, NULL, NULL},
                                .transaction = transaction,
                                .outer = recording_of(world)};
    world->recorder = &recording->recorder;
    weft_world_expect_extras(world);
    world->guards += recording->outer ? 0 : GUARD_RECORD;
    return true;
}

static bool is_as_it_was(const weft_world *world, const wf_record *record) {
    const wf_slot slot = record->entity.id ? locate(world, record->entity) : store_singletons(&world->store);
    if (record->fact == FACT_PLACE) {
        const wf_family *family = slot.page ? family_at(world, slot) : NULL;
        return !record->present || (slot.page && parent_at(world, slot).id == record->parent.id &&
                                    (family ? family->next.id : 0) == record->next.id);
    }
    const wf_column *column = record->fact == FACT_COMPONENT ? world->store.columns[record->type->index] : NULL;
    const bool present = slot.page && (!column || column_cell_with(column, slot));
    if (!present || !record->present || !column || !record->value) {
        return present == record->present;
    }
    const wf_type *type = record->type;
    const void *value = column_value(column, slot);
    // A value that owns something may differ in members that are not described, which cannot be compared.
    return type == column->type && !type->managed && memcmp(value, record->value, type->desc.size) == 0;
}

static bool record_precedes(const void *a, const void *b) {
    const wf_record *left = a, *right = b;
    if (left->entity.id != right->entity.id) {
        return left->entity.id << 32 != right->entity.id << 32 ? id_index(left->entity) < id_index(right->entity)
                                                               : left->entity.id < right->entity.id;
    }
    return left->fact != right->fact ? left->fact < right->fact
                                     : left->fact == FACT_COMPONENT && left->type->name_hash < right->type->name_hash;
}

wf_transaction *weft_recording_end(wf_recording *recording, weft_world *world) {
    wf_transaction *transaction = recording->transaction;
    wf_record *const records = transaction->records;
    world->recorder = recording->outer ? &recording->outer->recorder : NULL;
    if (recording->outer) {
        world->recorder->failed = recording->recorder.lost_type;
        recorder_note(world->recorder, recording->recorder.lost);
    } else {
        world->guards += GUARD_HOLD - GUARD_RECORD;
        world_let_go(world);
    }
    weft_multimap_free(&recording->seen, &world->heap);
    // One that has been moved may have the same neighbour and yet be elsewhere, unless that holds for all.
    bool reordered = false;
    for (uint32_t i = 0; i < transaction->count; i++) {
        reordered |= records[i].fact == FACT_PLACE && !is_as_it_was(world, &records[i]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < transaction->count; i++) {
        if (records[i].fact == FACT_PLACE ? reordered && records[i].present : !is_as_it_was(world, &records[i])) {
            transaction->bytes += records[i].bytes;
            records[kept++] = records[i];
        } else {
            release_record(world, &records[i]);
        }
    }
    transaction->count = kept;
    // Threads may have recorded in any order.
    if (kept) {
        weft_sort(records, kept, sizeof *records, record_precedes);
    }
    wf_record *fitted = NULL;
    uint32_t capacity = 0;
    if (kept < transaction->capacity / 4 && ARRAY_RESERVE(&world->heap, fitted, capacity, kept) && fitted) {
        memcpy(fitted, records, kept * sizeof *records);
        ARRAY_FREE(&world->heap, transaction->records, transaction->capacity);
        transaction->records = fitted;
        transaction->capacity = capacity;
    }
    transaction->bytes += sizeof *transaction + strlen(transaction->name) + transaction->capacity * sizeof *records;
    return transaction;
}

static const void *current_value(wf_edit *edit, wf_converter *converter, const wf_record *record, const wf_type *type) {
    if (!record->value || !type->desc.size || type == record->type) {
        return type->desc.size ? record->value : NULL;
    }
    void *value = weft_edit_temporary(edit, type, SOURCE_DEFAULT, NULL);
    void *converted = weft_edit_allocate(edit, type->desc.size, type->desc.alignment);
    const weft_status status =
        converted ? weft_converter_build(converter, edit->world, type, converted, record->type, record->value)
                  : edit->status;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, type);
        return NULL;
    }
    edit->world->guards += GUARD_LOCK;
    weft_value_release(type, value, WEFT_NULL_ENTITY);
    weft_value_build(type, value, SOURCE_MOVE, converted);
    edit->world->guards -= GUARD_LOCK;
    return value;
}

weft_status weft_transaction_apply(wf_transaction *transaction, weft_world *world, const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    wf_patch_subject *subjects = EDIT_NEW(&edit, wf_patch_subject, (size_t)transaction->count), *subject = NULL;
    wf_patch_item *items = EDIT_NEW(&edit, wf_patch_item, (size_t)transaction->count);
    wf_converter converter = {0};
    size_t count = 0;
    for (uint32_t i = 0; subjects && items && i < transaction->count; i++) {
        const wf_record *record = &transaction->records[i];
        if (!subject || subject->entity.id != record->entity.id) {
            subject = &subjects[count++];
            *subject = (wf_patch_subject){.entity = record->entity, .items = items};
        }
        if (record->fact == FACT_LIFE) {
            subject->fate = !record->present ? FATE_DIES : weft_alive(world, record->entity) ? FATE_STAYS : FATE_BORN;
        } else if (record->fact == FACT_PLACE) {
            subject->moved = true;
            subject->parent = record->parent;
            subject->next = record->next;
        } else {
            wf_column *column = world->store.columns[record->type->index];
            *items++ = (wf_patch_item){column, current_value(&edit, &converter, record, column->type), record->present};
            subject->item_count++;
        }
    }
    weft_converter_free(&converter);
    world->timeline->locals_valid = false;
    if (edit_ok(&edit)) {
        weft_patch_apply(&edit, subjects, count);
    }
    return weft_edit_end(&edit);
}

void weft_transaction_free(wf_transaction *transaction, weft_world *world) {
    for (uint32_t i = 0; i < transaction->count; i++) {
        release_record(world, &transaction->records[i]);
    }
    ARRAY_FREE(&world->heap, transaction->records, transaction->capacity);
    weft_heap_free(&world->heap, transaction, sizeof *transaction + strlen(transaction->name) + 1,
                   _Alignof(wf_transaction));
}
