// Following a path through a JSON text.
#include "persist/json_load.h"
#include "persist/streams.h"

static bool is_alike(wf_span a, wf_span b) {
    size_t same = 0;
    while (same < MIN(a.size, b.size) && ascii_lower(a.text[same]) == ascii_lower(b.text[same])) {
        same++;
    }
    return same == a.size && same == b.size;
}

// Where the member or item is, or NULL.
static const char *find_step(wf_json *json, wf_span step, bool is_index) {
    const wf_json_kind kind = json_peek(json);
    const char *alike = NULL;
    wf_decimal index = {0};
    if (kind != JSON_OBJECT &&
        (kind != JSON_ARRAY || !is_index || !weft_decimal_scan(&index, step.text, step.text + step.size))) {
        return NULL;
    }
    for (wf_json_list list = json_enter(json);
         kind == JSON_OBJECT ? weft_json_member(json, &list) : weft_json_item(json, &list); weft_json_skip(json)) {
        const bool matches = kind == JSON_ARRAY ? list.count - 1 == index.digits : is_alike(list.key, step);
        if (matches && (kind == JSON_ARRAY || !step.size || memcmp(list.key.text, step.text, step.size) == 0)) {
            return json->at;
        }
        alike = matches && !alike ? json->at : alike;
    }
    return alike;
}

bool weft_json_follow(wf_json *json, const char *path) {
    while (*path) {
        const bool is_index = *path == '[';
        path += is_index || *path == '.';
        const wf_span step = {path, strcspn(path, ".[]")};
        path += step.size + (path[step.size] == ']');
        const char *outer = json->at, *inner = find_step(json, step, is_index);
        json_seek(json, inner ? inner : outer);
        if (!inner) {
            return false;
        }
    }
    return json->status == WEFT_OK;
}

weft_status weft_locate_value(weft_world *world, const weft_source *from, const char *path, size_t *line,
                              size_t *column) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!from || !path || !line || !column) {
        return FAIL_ARGUMENT(world, "%s: an argument is NULL", __func__);
    }
    wf_bytes kept = {.heap = &world->heap};
    wf_span bytes = {0};
    wf_error error;
    world->guards += GUARD_LOCK;
    status = weft_source_read(from, WEFT_DEFAULT_MAX_BYTES, &kept, &bytes, &error, __func__);
    world->guards -= GUARD_LOCK;
    if (status == WEFT_OK) {
        wf_json json;
        weft_json_open(&json, &world->heap, bytes, source_name(from), 0, &error);
        weft_json_follow(&json, path);
        json_peek(&json);
        const wf_json_place place = weft_json_locate(&json, json.at);
        *line = place.line;
        *column = place.column;
        status = json.status;
        weft_json_close(&json);
    }
    weft_bytes_free(&kept);
    return status == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}
