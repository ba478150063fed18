// Writing a scene or a value in binary. docs/binary-format.md is the specification.
#include "persist/binary.h"

#include "base/checksum.h"
#include "base/sort.h"
#include "persist/saved_pins.h"
#include "reflect/pack.h"

// A table is of one stretch of indexes, so that the writer holds little at a time and the reader fills pages in order.
#define WINDOW_ROWS 2048
#define FEWEST_TABLE_ROWS 8
#define SECTION_BYTES (64 * 1024)

// An entity that waits for others with the same components.
typedef struct wf_table_row {
    uint64_t key;
    weft_entity entity;
} wf_table_row;

typedef struct wf_binary_writer {
    wf_saving *saving;
    wf_output *output;
    uint64_t checksum;
    wf_bytes section; // Records gather here; any other section is written as soon as it is whole.
    wf_packer packer;
    weft_entity previous;               // In this section.
    uint32_t *numbers, number_capacity; // By type: its place in the file.
    wf_table_row *rows;
    uint32_t row_count, row_capacity;
} wf_binary_writer;

static void put_number(wf_binary_writer *writer, uint64_t number) {
    saving_check(writer->saving, weft_put_varint(&writer->section, number));
}

static void put_file_text(wf_binary_writer *writer, const char *text) {
    saving_check(writer->saving, weft_put_text(&writer->section, text, text ? strlen(text) : 0));
}

static void put_entity(wf_binary_writer *writer, weft_entity entity) {
    saving_check(writer->saving, weft_put_entity(&writer->section, entity));
}

static void put_near(wf_binary_writer *writer, weft_entity entity, weft_entity from) {
    const bool first_generation = id_generation(entity) == 1;
    put_number(writer, zigzag((int64_t)id_index(entity) - id_index(from)) * 2 + !first_generation);
    if (!first_generation) {
        put_number(writer, id_generation(entity));
    }
}

static void put_values(wf_binary_writer *writer, const wf_type *type, const void *values, size_t count) {
    saving_check(writer->saving, !type->desc.size || weft_pack_values(&writer->packer, type, values, count));
}

static void end_section(wf_binary_writer *writer, wf_section_kind kind) {
    wf_bytes *section = &writer->section;
    const size_t size = section->size;
    writer->checksum = weft_checksum(section_seed(writer->checksum, kind), section->data, size);
    // The frame is put after the contents, whose size it holds, and written around them.
    saving_check(writer->saving, weft_put_u64(section, writer->checksum));
    put_number(writer, kind);
    put_number(writer, size);
    if (saving_ok(writer->saving)) {
        const size_t head = size + sizeof writer->checksum;
        weft_output_bytes(writer->output, section->data + head, section->size - head);
        weft_output_bytes(writer->output, section->data, head);
    }
    section->size = 0;
    writer->previous = WEFT_NULL_ENTITY;
}

static void end_records(wf_binary_writer *writer) {
    if (writer->section.size) {
        end_section(writer, SECTION_RECORDS);
    }
}

static void put_items(wf_binary_writer *writer, const wf_portrait *portrait) {
    put_number(writer, portrait->item_count);
    for (uint32_t i = 0; i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        const wf_type *type = item->column->type;
        // Only a prefab that is not in the file can have changed by the time that the file is loaded.
        const bool with_base = item->base && writer->saving->import_count;
        put_number(writer,
                   writer->numbers[type->index] * ITEM_FORMS + (with_base ? ITEM_OVERRIDE_WITH_BASE : item->claim));
        if (item->claim <= CLAIM_OVERRIDE) {
            put_values(writer, type, item->value, 1);
        }
        if (with_base) {
            put_values(writer, type, item->base, 1);
        }
    }
}

static void put_pins(wf_binary_writer *writer, const wf_portrait *portrait, size_t pinned_items) {
    put_number(writer, pinned_items);
    for (const wf_outgoing *item = portrait->items; item < portrait->items + portrait->item_count; item++) {
        if (item->pinned) {
            put_number(writer, writer->numbers[item->column->type->index]);
            saving_check(writer->saving, weft_put_pinned_paths(&writer->section, item));
        }
    }
}

static void put_record(wf_binary_writer *writer, const wf_portrait *portrait) {
    size_t pinned_items = 0;
    for (uint32_t i = 0; portrait->instance_of.id && i < portrait->item_count; i++) {
        pinned_items += portrait->items[i].pinned != NULL;
    }
    put_number(writer, (portrait->parent.id ? RECORD_PARENT : 0U) | (portrait->instance_of.id ? RECORD_INSTANCE : 0U) |
                           (portrait->prefab ? RECORD_PREFAB : 0U) | (portrait->unusual_root ? RECORD_ROOT : 0U) |
                           (portrait->key.id ? RECORD_KEY : 0U) |
                           (portrait->lost_nodes.count ? RECORD_LOST_NODES : 0U) | (pinned_items ? RECORD_PINS : 0U));
    put_near(writer, portrait->entity, writer->previous);
    writer->previous = portrait->entity;
    if (portrait->parent.id) {
        put_near(writer, portrait->parent, portrait->entity);
    }
    if (portrait->instance_of.id) {
        put_entity(writer, portrait->instance_of);
    }
    if (portrait->unusual_root) {
        put_entity(writer, portrait->root);
    }
    if (portrait->key.id) {
        put_entity(writer, portrait->key);
    }
    if (portrait->lost_nodes.count) {
        put_number(writer, portrait->lost_nodes.count);
        for (uint32_t i = 0; i < portrait->lost_nodes.count; i++) {
            put_entity(writer, portrait->lost_nodes.items[i]);
        }
    }
    put_items(writer, portrait);
    if (pinned_items) {
        put_pins(writer, portrait, pinned_items);
    }
    if (writer->section.size >= SECTION_BYTES) {
        end_records(writer);
    }
}

static void put_ranges(wf_binary_writer *writer, const wf_table_row *rows, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && rows[end].entity.id == rows[end - 1].entity.id + 1) {
            end++;
        }
        put_near(writer, rows[first].entity, first ? rows[first - 1].entity : WEFT_NULL_ENTITY);
        put_number(writer, end - first - 1);
    }
}

static void put_column(wf_binary_writer *writer, const wf_column *column, const wf_table_row *rows, size_t count) {
    const weft_world *world = writer->saving->world;
    for (size_t first = 0, end = 1; column->size && first < count; first = end++) {
        const char *values = column_value(column, slot_of(world, rows[first].entity));
        while (end < count &&
               column_value(column, slot_of(world, rows[end].entity)) == values + (end - first) * column->size) {
            end++;
        }
        put_values(writer, column->type, values, end - first);
    }
}

static void put_table(wf_binary_writer *writer, const wf_portrait *first, const wf_table_row *rows, size_t count) {
    put_number(writer, count);
    put_ranges(writer, rows, count);
    put_number(writer, first->item_count);
    for (uint32_t i = 0; i < first->item_count; i++) {
        put_number(writer, writer->numbers[first->items[i].column->index]);
        put_column(writer, first->items[i].column, rows, count);
    }
}

static void put_alike(wf_binary_writer *writer, const wf_table_row *rows, size_t count) {
    wf_saving *saving = writer->saving;
    const wf_portrait *portrait;
    if (count < FEWEST_TABLE_ROWS) {
        for (size_t i = 0; i < count && (portrait = weft_saving_portray(saving, rows[i].entity)) != NULL; i++) {
            put_record(writer, portrait);
        }
        return;
    }
    end_records(writer);
    portrait = weft_saving_portray(saving, rows[0].entity);
    for (size_t done = 0, most = count; portrait && done < count && saving_ok(saving);) {
        const size_t now = MIN(count - done, most);
        put_table(writer, portrait, rows + done, now);
        if (now > MAX(writer->section.size, FREE_TABLE_ROWS)) {
            writer->section.size = 0;
            most = FREE_TABLE_ROWS;
        } else {
            end_section(writer, SECTION_TABLE);
            done += now;
        }
    }
}

static bool row_is_lower(const void *a, const void *b) {
    const wf_table_row *left = a, *right = b;
    return left->key != right->key ? left->key < right->key : id_index(left->entity) < id_index(right->entity);
}

static void end_window(wf_binary_writer *writer) {
    const wf_table_row *rows = writer->rows;
    weft_sort(writer->rows, writer->row_count, sizeof *rows, row_is_lower);
    for (size_t first = 0, end = 1; first < writer->row_count; first = end++) {
        while (end < writer->row_count && rows[end].key == rows[first].key) {
            end++;
        }
        put_alike(writer, rows + first, end - first);
    }
    writer->row_count = 0;
}

// Which components the entity has, or 0 if there is more to say about it than a table can.
static uint64_t table_key(const wf_binary_writer *writer, const wf_portrait *portrait) {
    const weft_world *world = writer->saving->world;
    if (portrait->prefab || portrait->instance_of.id || portrait->key.id ||
        (scene_to_read(world) && family_of(world, portrait->entity))) {
        return 0;
    }
    uint64_t key = 1;
    for (uint32_t i = 0; i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        if (item->claim != CLAIM_VALUE || item->column->role || item->column == world->disabled) {
            return 0;
        }
        key = weft_key_mix_(key, item->column->type->name_hash);
    }
    return key;
}

static void put_entities(wf_binary_writer *writer) {
    wf_saving *saving = writer->saving;
    bool has_root = false;
    for (uint32_t i = 0; i < saving->entities.count && !writer->output->failed; i++) {
        const weft_entity entity = saving->entities.items[i];
        const wf_portrait *portrait = weft_saving_portray(saving, entity);
        if (!portrait) {
            return;
        }
        // A load gives back the first root, so that must not lose its place.
        const uint64_t key = has_root ? table_key(writer, portrait) : 0;
        has_root |= !portrait->prefab && !portrait->parent.id;
        if (!key) {
            put_record(writer, portrait);
            continue;
        }
        if (writer->row_count && id_index(writer->rows[0].entity) / WINDOW_ROWS != id_index(entity) / WINDOW_ROWS) {
            end_window(writer);
        }
        if (saving_check(saving,
                         ARRAY_RESERVE(saving->heap, writer->rows, writer->row_capacity, writer->row_count + 1))) {
            writer->rows[writer->row_count++] = (wf_table_row){key, entity};
        }
    }
    end_window(writer);
    end_records(writer);
}

static void put_clock(wf_binary_writer *writer, const weft_clock *clock) {
    wf_bytes *section = &writer->section;
    saving_check(writer->saving, weft_put_f64(section, clock->time) && weft_put_f64(section, clock->accumulator) &&
                                     weft_put_f64(section, clock->dropped_time));
    put_number(writer, clock->frames);
    put_number(writer, clock->fixed_steps);
    end_section(writer, SECTION_CLOCK);
}

static void put_systems(wf_binary_writer *writer) {
    const wf_saving *saving = writer->saving;
    for (uint32_t i = 0; i < saving->system_count; i++) {
        put_file_text(writer, saving->systems[i].name.text);
        put_number(writer, saving->systems[i].state & (SYSTEM_DISABLED | SYSTEM_REMOVED));
    }
    end_section(writer, SECTION_SYSTEMS);
}

static void put_imports(wf_binary_writer *writer) {
    const wf_saving *saving = writer->saving;
    for (const wf_import *import = saving->imports; import < saving->imports + saving->import_count; import++) {
        put_entity(writer, import->entity);
        put_entity(writer, import->parent);
        put_entity(writer, import->key);
        put_file_text(writer, import->file);
        put_file_text(writer, import->name);
    }
    end_section(writer, SECTION_IMPORTS);
}

// A file has one description for a name, and values can be read by no other.
static void check_described_part(wf_saving *saving, const wf_type *type, const wf_type *part) {
    const wf_type *now = part ? saving->world->types.all[part->index] : NULL;
    if (now && now != part && saving_ok(saving) &&
        !(weft_shapes_pack_alike(shape_of_type(now), shape_of_type(part), NULL) &&
          weft_type_signature(now) == weft_type_signature(part))) {
        saving->status = ERROR_SET(&saving->error, WEFT_ERROR_CONFLICT,
                                   "%s: %s holds an earlier version of %s (migrate %s too, or save as JSON)",
                                   saving->call, type->desc.name, part->desc.name, type->desc.name);
    }
}

static bool begin_file(wf_binary_writer *writer, wf_saving *saving, wf_output *output) {
    *writer = (wf_binary_writer){.saving = saving, .output = output, .checksum = FORMAT_VERSION};
    writer->section.heap = saving->heap;
    writer->packer = (wf_packer){.bytes = &writer->section, .context = saving, .as_listed = true, .terminates = true};
    if (!saving_check(saving, ARRAY_RESERVE(saving->heap, writer->numbers, writer->number_capacity,
                                            saving->world->types.count))) {
        return false;
    }
    ASSUME(writer->numbers);
    for (uint32_t i = 0; i < saving->type_count; i++) {
        const wf_type *type = saving->types[i];
        writer->numbers[type->index] = i;
        check_described_part(saving, type, type->element);
        for (size_t k = 0; k < type->desc.field_count; k++) {
            check_described_part(saving, type, field_is_saved(&type->desc.fields[k]) ? type->nested[k] : NULL);
        }
    }
    OUTPUT_LITERAL(output, BINARY_MAGIC);
    output_short(output, &(char){FORMAT_VERSION}, 1);
    put_number(writer, saving->desc->version);
    wf_output types = {.writer = weft_bytes_writer(&writer->section)};
    weft_saving_print_types(saving, &types, false);
    saving_check(saving, weft_output_finish(&types));
    end_section(writer, SECTION_HEAD);
    return saving_ok(saving);
}

static void end_file(wf_binary_writer *writer) {
    wf_heap *heap = writer->saving->heap;
    end_section(writer, SECTION_END);
    weft_bytes_free(&writer->section);
    ARRAY_FREE(heap, writer->numbers, writer->number_capacity);
    ARRAY_FREE(heap, writer->rows, writer->row_capacity);
}

void weft_binary_write_scene(wf_saving *saving, wf_output *output) {
    wf_binary_writer writer;
    if (begin_file(&writer, saving, output)) {
        writer.packer.map = weft_saving_reference;
        if (saving->has_clock) {
            put_clock(&writer, &saving->clock);
        }
        if (saving->system_count) {
            put_systems(&writer);
        }
        const wf_portrait *singletons = saving->has_singletons ? weft_saving_portray(saving, WEFT_NULL_ENTITY) : NULL;
        if (singletons) {
            put_items(&writer, singletons);
            end_section(&writer, SECTION_SINGLETONS);
        }
        if (saving->import_count) {
            put_imports(&writer);
        }
        put_entities(&writer);
    }
    end_file(&writer);
}

void weft_binary_write_value(wf_saving *saving, wf_output *output, const wf_type *type, const void *value) {
    wf_binary_writer writer;
    if (begin_file(&writer, saving, output)) {
        put_number(&writer, writer.numbers[type->index]);
        put_values(&writer, type, value, 1);
        end_section(&writer, SECTION_VALUE);
    }
    end_file(&writer);
}
