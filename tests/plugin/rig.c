#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

bool rig_fail(plugin_rig *rig, const char *file, int line, const char *condition) {
    if (!rig->result.failure[0]) {
        snprintf(rig->result.failure, sizeof rig->result.failure,
                 "%s:%d: %.200s\n  last read: %.200s\n  last error: %.400s", file, line, condition, rig->text,
                 weft_last_error_message(rig->world));
    }
    return false;
}

char *rig_read_library(const plugin_rig *rig, const char *library, size_t *size) {
    char path[RIG_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s.plugin", rig->options.folder, library);
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    char *bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

bool write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

bool file_exists(const char *path) {
    FILE *file = fopen(path, "rb");
    return file && fclose(file) == 0;
}

// The files come faster than the clock of a file system ticks, so each gets another length.
bool rig_install(plugin_rig *rig, const char *library) {
    size_t size = 0;
    char *bytes = rig_read_library(rig, library, &size);
    FILE *file = bytes && write_file(rig->path, bytes, size) ? fopen(rig->path, "ab") : NULL;
    free(bytes);
    return file && fprintf(file, "%*s", (int)(++rig->installs % 64), "") >= 0 && fclose(file) == 0;
}

weft_status rig_load(plugin_rig *rig, const char *library) {
    if (!rig_install(rig, library)) {
        return WEFT_ERROR_LIMIT;
    }
    rig->plugin = weft_plugin_load(rig->world, &(weft_plugin_desc){.path = rig->path});
    return rig->plugin.id ? WEFT_OK : weft_last_error(rig->world);
}

weft_status rig_reload(plugin_rig *rig, const char *library) {
    return rig_install(rig, library) ? weft_plugin_reload(rig->world, rig->plugin) : WEFT_ERROR_LIMIT;
}

weft_plugin_info rig_info(const plugin_rig *rig) {
    weft_plugin_info info = {0};
    weft_plugin_get_info(rig->world, rig->plugin, &info);
    return info;
}

bool rig_is_sound(plugin_rig *rig) {
    const char *fault = rig->options.check ? rig->options.check(rig->world) : NULL;
    return !fault || rig_fail(rig, __FILE__, __LINE__, fault);
}

int rig_take_log(plugin_rig *rig, const char *text) {
    int count = 0;
    for (const char *at = rig->log; (at = strstr(at, text)); at++) {
        count++;
    }
    rig->log[0] = '\0';
    return count;
}

weft_component rig_type(const plugin_rig *rig, const char *name) {
    return weft_component_find(rig->world, name);
}

static void *parse_value(plugin_rig *rig, weft_component type, const char *json) {
    void *value = weft_value_create(rig->world, type);
    if (value && weft_value_set_text(rig->world, type, value, "", json) != WEFT_OK) {
        weft_value_destroy(rig->world, type, value);
        return NULL;
    }
    return value;
}

bool rig_put(plugin_rig *rig, weft_entity entity, const char *component, const char *json) {
    const weft_component type = rig_type(rig, component);
    void *value = parse_value(rig, type, json);
    const bool put = value && (entity.id ? weft_set(rig->world, entity, type, value)
                                         : weft_singleton_set(rig->world, type, value)) == WEFT_OK;
    weft_value_destroy(rig->world, type, value);
    return put;
}

bool rig_emit(plugin_rig *rig, const char *component, const char *json) {
    const weft_component type = rig_type(rig, component);
    void *value = parse_value(rig, type, json);
    const bool sent = value && weft_emit(rig->world, type, value) == WEFT_OK;
    weft_value_destroy(rig->world, type, value);
    return sent;
}

bool rig_reads(plugin_rig *rig, weft_entity entity, const char *path, const char *json) {
    char name[WEFT_MAX_NAME + 1];
    const size_t length = strcspn(path, ".[");
    snprintf(name, sizeof name, "%.*s", (int)length, path);
    const weft_component type = rig_type(rig, name);
    const void *value = entity.id ? weft_get(rig->world, entity, type) : weft_singleton_get(rig->world, type);
    weft_buffer text = {0};
    const bool read =
        value && weft_value_get_text(rig->world, type, value, path + length + (path[length] == '.'), &text) == WEFT_OK;
    snprintf(rig->text, sizeof rig->text, "%s", read ? text.data : "nothing");
    weft_buffer_free(&text);
    return strcmp(rig->text, json) == 0;
}

weft_system_info rig_system(const plugin_rig *rig, const char *name) {
    weft_system_info info = {0};
    weft_system_get_info(rig->world, weft_system_find(rig->world, name), &info);
    return info;
}

static void keep_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    plugin_rig *rig = context;
    const char *const levels[] = {"info", "warning", "error"};
    const size_t length = strlen(rig->log);
    (void)file, (void)line;
    snprintf(rig->log + length, sizeof rig->log - length, "%s: %s\n", levels[level], message);
}

static weft_status set_up_engine(weft_world *world, void *config) {
    plugin_rig *rig = *(plugin_rig **)config;
    rig->engine_setups++;
    return WEFT_REGISTER(world, Wire, Button, Score) == WEFT_OK ? WEFT_SINGLETON_SET(world, Wire, &rig->ledger)
                                                                : weft_last_error(world);
}

static bool run_and_end(plugin_rig *rig, bool (*scenario)(plugin_rig *rig)) {
    const weft_module_desc engine = {.name = "engine", .setup = set_up_engine, .config_size = sizeof(plugin_rig *)};
    REQUIRE(weft_module_import(rig->world, &engine, &rig).id);
    REQUIRE(scenario(rig) && rig_is_sound(rig));
    REQUIRE_OK(weft_world_destroy(rig->world));
    rig->world = NULL;
    REQUIRE(!heap_check_empty(&rig->heap));
    const ledger *counts = &rig->ledger;
    REQUIRE(memcmp(counts->made, counts->destroyed, sizeof counts->made) == 0);
    REQUIRE(counts->destroyed_by_another == 0 && counts->handles == 0 && counts->teardowns == counts->setups);
    REQUIRE(counts->releases >= 2 * counts->setups);
    for (int number = 0; number < 4; number++) {
        char copy[RIG_PATH_BYTES + 32];
        snprintf(copy, sizeof copy, "%s.%d.loaded", rig->path, number);
        REQUIRE(!file_exists(copy));
    }
    return true;
}

plugin_result plugin_scenario_run(bool (*scenario)(plugin_rig *rig), const char *name, plugin_options options) {
    plugin_rig rig = {.options = options};
    snprintf(rig.path, sizeof rig.path, "%s/%s.scratch", options.folder, name);
    rig.world = weft_world_create(
        &(weft_world_desc){.allocator = heap_allocator(&rig.heap), .log = keep_message, .log_context = &rig});
    run_and_end(&rig, scenario);
    heap_recover(&rig.heap);
    weft_world_destroy(rig.world);
    remove(rig.path);
    return rig.result;
}
