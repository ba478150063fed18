// The public calls that save.
#include "persist/descriptions.h"
#include "persist/saving.h"
#include "persist/streams.h"

typedef struct wf_save_job {
    wf_saving saving;
    const wf_type *type; // NULL for a scene.
    const void *value;
} wf_save_job;

static void write_json_value(const wf_save_job *job, wf_output *output) {
    wf_printer printer = {.output = output, .breaks_lists = true, .breaks_structs = true};
    weft_print_stored(&printer, job->type, job->value, NULL);
    OUTPUT_LITERAL(output, "\n");
}

static weft_status write_job(wf_output *output, void *context) {
    wf_save_job *job = context;
    const bool binary = job->saving.desc->format == WEFT_FORMAT_BINARY;
    if (!job->type) {
        (binary ? weft_binary_write_scene : weft_json_write_scene)(&job->saving, output);
    } else if (binary) {
        weft_binary_write_value(&job->saving, output, job->type, job->value);
    } else {
        write_json_value(job, output);
    }
    return job->saving.status;
}

static weft_status check_save(weft_world *world, const weft_save_desc *desc, const char *call) {
    const weft_status status = CHECK_DESC(world, desc, call);
    if (status != WEFT_OK) {
        return status;
    }
    if ((unsigned)desc->format > WEFT_FORMAT_BINARY) {
        return FAIL_ARGUMENT(world, "%s: %d is not a weft_format", call, (int)desc->format);
    }
    return WEFT_OK;
}

static weft_status run_save(weft_world *world, wf_save_job *job, const weft_save_desc *desc, const char *call) {
    wf_saving *saving = &job->saving;
    world->guards += GUARD_LOCK;
    if (job->type ? weft_saving_begin_value(saving, world, desc, job->type, call)
                  : weft_saving_begin(saving, world, desc, NULL, call)) {
        job->type ? weft_saving_check_texts(saving, job->type, job->value) : weft_saving_check_all_texts(saving);
    }
    if (saving_ok(saving)) {
        saving->status = weft_destination_fill(world, &desc->to, write_job, job, &saving->error, call);
    }
    if (saving_ok(saving)) {
        weft_notes_tell(&saving->notes, world, desc->report, desc->context);
    } else {
        destination_clear(&desc->to);
    }
    weft_saving_free(saving);
    world->guards -= GUARD_LOCK;
    return saving_ok(saving) ? WEFT_OK : weft_world_report(world, &saving->error);
}

weft_status weft_save(weft_world *world, const weft_save_desc *desc) {
    const weft_status status = check_save(world, desc, __func__);
    wf_save_job job = {.type = NULL};
    return status == WEFT_OK ? run_save(world, &job, desc, __func__) : status;
}

weft_status weft_save_value(weft_world *world, weft_component component, const void *value,
                            const weft_save_desc *desc) {
    wf_column *column = NULL;
    weft_status status = check_save(world, desc, __func__);
    status = status == WEFT_OK ? check_lone_value(world, component, value, &column, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    wf_save_job job = {.type = column->type, .value = value};
    return run_save(world, &job, desc, __func__);
}
