// Writing a scene as JSON. docs/json-format.md is the specification.
#include "persist/descriptions.h"
#include "persist/json_keys.h"
#include "persist/saving.h"

typedef struct wf_json_writer {
    wf_printer printer;
    wf_saving *saving;
    const wf_column *names, *off;
} wf_json_writer;

// The key is the name of a type, or a wf_word.
static void print_line_key(wf_printer *printer, size_t *count, const char *key) {
    print_next_line(printer, count);
    weft_print_padded_key(printer, key);
}

static void print_plain_id(wf_printer *printer, weft_entity entity) {
    wf_printer plain = {.output = printer->output};
    weft_print_entity(&plain, entity);
}

static void print_reference(wf_printer *printer, size_t *count, const char *key, weft_entity entity) {
    if (entity.id) {
        print_line_key(printer, count, key);
        print_plain_id(printer, entity);
    }
}

static void print_quoted(wf_printer *printer, const char *text) {
    weft_output_quoted(printer->output, text, strlen(text));
}

static bool has_own_key(const wf_json_writer *writer, const wf_outgoing *item) {
    return item->column == writer->names || item->column == writer->off;
}

static void print_values(wf_json_writer *writer, const wf_portrait *portrait, wf_claim claim) {
    wf_printer *printer = &writer->printer;
    size_t count = 0;
    OUTPUT_LITERAL(printer->output, "{");
    for (uint32_t i = 0; i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        if (item->claim == claim && !has_own_key(writer, item)) {
            print_line_key(printer, &count, item->column->type->desc.name);
            printer->pinned = item->pinned;
            printer->whole = item->value;
            weft_print_stored(printer, item->column->type, item->value, item->base);
        }
    }
    print_close(printer, count, '}');
}

static void print_names(wf_json_writer *writer, const wf_portrait *portrait, wf_claim claim) {
    const char *separator = "[";
    for (uint32_t i = 0; i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        if (item->claim == claim && !has_own_key(writer, item)) {
            weft_output_text(writer->printer.output, separator);
            print_quoted(&writer->printer, item->column->type->desc.name);
            separator = ", ";
        }
    }
    OUTPUT_LITERAL(writer->printer.output, "]");
}

// Returns a bit for each claim that the other items make.
static unsigned print_name_and_switch(wf_json_writer *writer, const wf_portrait *portrait, size_t *count) {
    wf_printer *printer = &writer->printer;
    unsigned claims = 0;
    for (uint32_t i = 0; i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        const bool has = item->claim <= CLAIM_OVERRIDE;
        if (LIKELY(!has_own_key(writer, item))) {
            claims |= 1U << item->claim;
        } else if (item->claim <= CLAIM_WITHOUT && item->column == writer->names) {
            print_line_key(printer, count, entity_keys[KEY_NAME]);
            print_quoted(printer, has ? ((const weft_name *)item->value)->text.text : "");
        } else if (item->claim <= CLAIM_WITHOUT) {
            print_line_key(printer, count, entity_keys[KEY_ENABLED]);
            weft_output_text(printer->output, has ? "false" : "true");
        }
    }
    return claims;
}

static void print_portrait(wf_json_writer *writer, const wf_portrait *portrait) {
    wf_printer *printer = &writer->printer;
    size_t count = 0;
    OUTPUT_LITERAL(printer->output, "{");
    print_reference(printer, &count, entity_keys[KEY_ID], portrait->entity);
    const unsigned claims = print_name_and_switch(writer, portrait, &count);
    print_reference(printer, &count, entity_keys[KEY_KEY], portrait->key);
    print_reference(printer, &count, entity_keys[KEY_PARENT], portrait->parent);
    if (portrait->prefab) {
        print_line_key(printer, &count, entity_keys[KEY_PREFAB]);
        OUTPUT_LITERAL(printer->output, "true");
    }
    print_reference(printer, &count, entity_keys[KEY_INSTANCE_OF], portrait->instance_of);
    if (portrait->unusual_root) {
        print_line_key(printer, &count, entity_keys[KEY_INSTANCE_ROOT]);
        print_plain_id(printer, portrait->root);
    }
    for (wf_claim claim = CLAIM_VALUE; claims >> claim; claim++) {
        if (claims >> claim & 1) {
            print_line_key(printer, &count, entity_keys[KEY_COMPONENTS + claim]);
            (claim <= CLAIM_OVERRIDE ? print_values : print_names)(writer, portrait, claim);
        }
    }
    if (portrait->lost_nodes.count) {
        print_line_key(printer, &count, entity_keys[KEY_WITHOUT_NODES]);
        for (uint32_t i = 0; i < portrait->lost_nodes.count; i++) {
            weft_output_text(printer->output, i ? ", " : "[");
            print_plain_id(printer, portrait->lost_nodes.items[i]);
        }
        OUTPUT_LITERAL(printer->output, "]");
    }
    print_close(printer, count, '}');
}

// A buffer that doubles its way up is copied twice over. So now and then it gets room for what the entities that remain
// will take if they are like those so far, but not for more than 32 times as much.
static void reserve_ahead(wf_bytes *bytes, size_t start, uint32_t done, uint32_t count) {
    if (bytes && done >= 256 && is_power_of_two(done) && bytes->size > start) {
        const uint64_t each = (bytes->size - start) / done * 17 / 16 + 1;
        const uint64_t more = each * MIN(count - done, (uint64_t)32 * done);
        if (each * MIN(count - done, done) > bytes->capacity - bytes->size && more < SIZE_MAX / 4) {
            (void)weft_bytes_reserve(bytes, (size_t)more);
        }
    }
}

static void print_entities(wf_json_writer *writer) {
    wf_saving *saving = writer->saving;
    wf_printer *printer = &writer->printer;
    size_t count = 0;
    const size_t start = printer->output->bytes ? printer->output->bytes->size : 0;
    OUTPUT_LITERAL(printer->output, "[");
    for (uint32_t i = 0; i < saving->entities.count && !printer->output->failed; i++) {
        reserve_ahead(printer->output->bytes, start, i, saving->entities.count);
        const wf_portrait *portrait = weft_saving_portray(saving, saving->entities.items[i]);
        if (!portrait) {
            break;
        }
        print_next_line(printer, &count);
        print_portrait(writer, portrait);
    }
    print_close(printer, count, ']');
}

static void print_import(wf_printer *printer, const wf_import *import) {
    OUTPUT_LITERAL(printer->output, "{\"id\": ");
    print_plain_id(printer, import->entity);
    if (import->file) {
        OUTPUT_LITERAL(printer->output, ", \"file\": ");
        print_quoted(printer, import->file);
    }
    if (import->parent.id) {
        OUTPUT_LITERAL(printer->output, ", \"parent\": ");
        print_plain_id(printer, import->parent);
    }
    if (import->name) {
        OUTPUT_LITERAL(printer->output, ", \"name\": ");
        print_quoted(printer, import->name);
    }
    if (import->key.id) {
        OUTPUT_LITERAL(printer->output, ", \"key\": ");
        print_plain_id(printer, import->key);
    }
    OUTPUT_LITERAL(printer->output, "}");
}

static void print_imports(wf_printer *printer, const wf_saving *saving) {
    size_t count = 0;
    OUTPUT_LITERAL(printer->output, "[");
    for (uint32_t i = 0; i < saving->import_count; i++) {
        print_next_line(printer, &count);
        print_import(printer, &saving->imports[i]);
    }
    print_close(printer, count, ']');
}

static void print_systems(wf_printer *printer, const wf_saving *saving) {
    size_t count = 0;
    OUTPUT_LITERAL(printer->output, "{");
    for (uint32_t i = 0; i < saving->system_count; i++) {
        print_next_line(printer, &count);
        weft_print_key(printer, saving->systems[i].name.text);
        print_quoted(printer, system_states[saving->systems[i].state % COUNT_OF(system_states)]);
    }
    print_close(printer, count, '}');
}

static void print_clock(wf_printer *printer, const weft_clock *clock) {
    for (size_t i = 0; i < COUNT_OF(clock_keys); i++) {
        weft_output_text(printer->output, i ? ", " : "{");
        weft_print_key(printer, clock_keys[i]);
        weft_print_shape(printer, clock_shape(i), (const char *)clock + clock_offsets[i]);
    }
    OUTPUT_LITERAL(printer->output, "}");
}

void weft_json_write_scene(wf_saving *saving, wf_output *output) {
    const wf_scene *scene = scene_to_read(saving->world);
    wf_json_writer writer = {
        .printer = {.output = output, .remap = weft_saving_reference, .context = saving, .breaks_lists = true},
        .saving = saving};
    wf_printer *printer = &writer.printer;
    size_t count = 0;
    OUTPUT_LITERAL(output, "{");
    print_line_key(printer, &count, scene_keys[KEY_WEFT]);
    weft_output_format(output, "%d", FORMAT_VERSION);
    if (saving->desc->version) {
        print_line_key(printer, &count, scene_keys[KEY_VERSION]);
        weft_output_format(output, "%lu", (unsigned long)saving->desc->version);
    }
    print_line_key(printer, &count, scene_keys[KEY_TYPES]);
    weft_saving_print_types(saving, output, true);
    if (saving->has_clock) {
        print_line_key(printer, &count, scene_keys[KEY_CLOCK]);
        print_clock(printer, &saving->clock);
    }
    if (saving->system_count) {
        print_line_key(printer, &count, scene_keys[KEY_SYSTEMS]);
        print_systems(printer, saving);
    }
    const wf_portrait *singletons = saving->has_singletons ? weft_saving_portray(saving, WEFT_NULL_ENTITY) : NULL;
    if (singletons) {
        print_line_key(printer, &count, scene_keys[KEY_SINGLETONS]);
        print_values(&writer, singletons, CLAIM_VALUE);
    }
    if (saving->import_count) {
        print_line_key(printer, &count, scene_keys[KEY_IMPORTS]);
        print_imports(printer, saving);
    }
    writer.names = scene ? scene->names : NULL;
    writer.off = scene ? scene->off : NULL;
    print_line_key(printer, &count, scene_keys[KEY_ENTITIES]);
    print_entities(&writer);
    print_close(printer, count, '}');
    OUTPUT_LITERAL(output, "\n");
}
