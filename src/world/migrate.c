#include "world/migrate.h"

#include "store/page.h"
#include "world/commands.h"
#include "world/watch.h"

static bool command_names(wf_command *command, const wf_column *column) {
    if (command->op == OP_DESTROY || command->op == OP_LOG) {
        return false;
    }
    if (command->op != OP_SPAWN && command->op != OP_CALL && command->op != OP_CANCELLED) {
        return command->number == column->index;
    }
    for (uint16_t i = 0; i < command->number; i++) {
        if (command_parts(command)[i].column == column) {
            return true;
        }
    }
    return command->op == OP_CALL && command_call(command)->component.id == column->handle.id;
}

static bool is_in_commands(const weft_world *world, const wf_column *column) {
    for (const weft_commands *buffer = world->buffers; buffer; buffer = buffer->next) {
        for (uint32_t i = 0; i < buffer->segment_count; i++) {
            wf_segment rest = buffer->segments[i];
            for (wf_command *command; (command = pop_command(&rest));) {
                if (command_names(command, column)) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool is_built_in(const wf_type *type) {
    return strncmp(type->desc.name, "weft.", 5) == 0;
}

static wf_migration_pass *reloading_pass(const weft_world *world) {
    wf_migration_pass *pass = world->migration_pass;
    while (pass && !pass->reloads) {
        pass = pass->outer;
    }
    return pass;
}

static weft_status check_replacement(const weft_world *world, const wf_type *old, const wf_type *fresh,
                                     wf_error *error) {
    const wf_column *column = world->store.columns[old->index];
    const char *name = old->desc.name;
    if (is_built_in(old) || is_built_in(fresh)) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "names that begin with \"weft.\" are Weft's own");
    }
    if (!old->desc.size != !fresh->desc.size) {
        return ERROR_SET(error, WEFT_ERROR_CONFLICT, "%s cannot %s a tag (use another name)", name,
                         old->desc.size ? "become" : "cease to be");
    }
    if (old->desc.relation != fresh->desc.relation || (old->desc.relation && old->desc.kind != fresh->desc.kind)) {
        return ERROR_SET(error, WEFT_ERROR_CONFLICT,
                         "%s cannot change whether it is a relation, its policy, or whether it has one target or many "
                         "(use another name)",
                         name);
    }
    if (column->shares && old->name_hash != fresh->name_hash) {
        return ERROR_SET(error, WEFT_ERROR_CONFLICT,
                         "%s cannot be renamed once a prefab has shared it (save the world, and load it anew)", name);
    }
    const bool unchanged = old->handle.id == fresh->handle.id && !old->hooked && !fresh->hooked;
    if (!(unchanged && reloading_pass(world)) && is_in_commands(world, column)) {
        return ERROR_SET(error, WEFT_ERROR_BUSY, "a recorded command names %s (flush the buffers first)", name);
    }
    return WEFT_OK;
}

static weft_status explain_values(weft_status status, const wf_conversion *plan, wf_error *error) {
    const char *name = plan->root->from.type->desc.name;
    if (status == WEFT_ERROR_CONFLICT) {
        return ERROR_SET(error, status, "the links of %s would lose their targets (keep the name of the first field)",
                         name);
    }
    if (status == WEFT_ERROR_NOT_COPYABLE && plan->stranded) {
        return ERROR_SET(error, status,
                         "%s has changed and cannot be copied, so what it owns would be lost (give a finish callback)",
                         plan->stranded->desc.name);
    }
    return ERROR_SET(error, status, "%s while converting the values of %s", weft_status_text(status), name);
}

static void retype_column(weft_world *world, wf_column *column, const wf_type *type) {
    wf_store *store = &world->store;
    wf_reader *reader = &store->readers[short_cut_of(column->handle)];
    if (reader->key == column->handle.id) {
        *reader = (wf_reader){0};
    }
    store_forget_recent(store, short_cut_of(column->handle));
    weft_keymap_remove(&store->by_handle, column->handle.id);
    weft_keymap_insert(&store->by_handle, type->handle.id, column);
    column->type = type;
    column->handle = type->handle;
    column->default_value = type->desc.default_value;
    column->ruled = column->role || type->required_count;
    weft_world_expect_extras(world);
    if (column->watch) {
        column->watch->events.type = type;
        weft_watch_update(world, column);
    } else {
        weft_column_set_needs(store, column, !type->managed, type->destroys);
    }
    weft_column_reset_short_cuts(store, column);
}

weft_status weft_migration_replace(weft_world *world, wf_replacement *replacement, const weft_conversion_desc *desc,
                                   wf_error *error) {
    const wf_type *old = replacement->old, *fresh = replacement->fresh;
    wf_column *column = world->store.columns[old->index];
    wf_migration_pass *reload = reloading_pass(world);
    wf_conversion plan;
    if (check_replacement(world, old, fresh, error) != WEFT_OK ||
        weft_conversion_plan(&plan, fresh, old, desc, error) != WEFT_OK) {
        return error->status;
    }
    // The bits of dead rows must go: their values are not to be converted, nor destroyed by a new hook.
    weft_pages_sweep(&world->store);
    const bool recopies = reload && (old->in_charge || old->destroy_hooks) && old->copyable && fresh->copyable;
    const bool converts = column->size && (recopies || !conversion_is_identity(&plan));
    plan.desc.finish = conversion_is_identity(&plan) ? NULL : plan.desc.finish;
    wf_staged_values staged;
    weft_status status = converts ? weft_values_stage(&staged, world, column, &plan) : WEFT_OK;
    wf_migration_step *step = NULL;
    if (status == WEFT_OK && reload && !replacement->returns &&
        !(step = weft_migration_step_create(world, replacement->old, converts ? (size_t)staged.built : 0))) {
        status = WEFT_ERROR_OUT_OF_MEMORY;
        if (converts) {
            weft_values_discard(&staged);
        }
    }
    if (status != WEFT_OK) {
        status = explain_values(status, &plan, error);
        weft_conversion_free(&plan);
        return status;
    }
    if (!replacement->returns) {
        replacement->fresh->module = world->importing ? world->importing : old->module;
    }
    weft_replacement_commit(replacement, &world->types);
    if (converts) {
        weft_values_swap(&staged);
    }
    retype_column(world, column, fresh);
    if (converts) {
        staged.step = step;
        weft_values_discard(&staged);
    }
    world->epoch++;
    if (step) {
        step->plan = plan;
        step->next = reload->steps;
        reload->steps = step;
    } else {
        weft_conversion_free(&plan);
    }
    return WEFT_OK;
}

weft_component weft_type_migrate(weft_world *world, const wf_type *old, const weft_component_desc *type,
                                 const weft_conversion_desc *desc, bool foreign) {
    wf_replacement replacement;
    wf_error error;
    weft_status status = WEFT_OK;
    if (world->guards != world->setups * GUARD_HOLD + (world->recorder && reloading_pass(world) ? GUARD_RECORD : 0)) {
        status = ERROR_SET(&error, WEFT_ERROR_BUSY, "not allowed inside a loop, system, callback or transaction");
    } else if ((status = weft_replacement_prepare(&replacement, &world->types, old, type, &error)) == WEFT_OK) {
        replacement.fresh->foreign = foreign;
        world->guards += GUARD_LOCK;
        status = weft_migration_replace(world, &replacement, desc, &error);
        world->guards -= GUARD_LOCK;
        if (status != WEFT_OK) {
            weft_replacement_cancel(&replacement, &world->types);
        }
    }
    if (status != WEFT_OK) {
        (void)FAIL(world, status, "cannot migrate %s: %s", old->desc.name, error.message);
        return (weft_component){0};
    }
    const wf_column *column = world->store.columns[old->index];
    if (world->schedule && column->handle.id != old->handle.id) {
        world->outdate_systems(world, column);
    }
    return column->handle;
}

weft_component weft_component_migrate(weft_world *world, const weft_component_desc *type,
                                      const weft_conversion_desc *desc) {
    if (check_changeable(world, __func__) != WEFT_OK) {
        return (weft_component){0};
    }
    if (!type) {
        (void)FAIL_ARGUMENT(world, "%s: the description is NULL", __func__);
        return (weft_component){0};
    }
    const wf_type *old = weft_types_find_predecessor(&world->types, type);
    return old ? weft_type_migrate(world, old, type, desc, false) : weft_component_register(world, type);
}

static bool is_due_to_migrate(const wf_migration_pass *pass, const wf_types *types, const wf_type *type) {
    for (uint32_t i = pass->retired_count; i < types->retired_count; i++) {
        if (types->retired[i]->index == type->index) {
            return false;
        }
    }
    return type->index < pass->type_count && !is_built_in(type) && (!pass->reloads || type->module == MODULE_GONE);
}

static bool replace_type(weft_world *world, const weft_component_desc *desc, weft_component *handle) {
    const wf_migration_pass *pass = world->migration_pass;
    const wf_type *old = weft_types_find_predecessor(&world->types, desc);
    if (!old || !(old->foreign || (pass && is_due_to_migrate(pass, &world->types, old)))) {
        return false;
    }
    *handle = weft_type_migrate(world, old, desc, pass ? pass->desc : NULL, false);
    return true;
}

void weft_world_expect_foreign(weft_world *world) {
    world->replace_type = replace_type;
}

void weft_migration_pass_begin(weft_world *world, wf_migration_pass *pass, const weft_conversion_desc *desc) {
    *pass = (wf_migration_pass){.desc = desc,
                                .type_count = world->types.count,
                                .retired_count = world->types.retired_count,
                                .outer = world->migration_pass};
    world->migration_pass = pass;
    world->replace_type = replace_type;
}

void weft_migration_pass_end(weft_world *world, wf_migration_pass *pass) {
    world->migration_pass = pass->outer;
}

weft_status weft_migrate_all_(weft_world *world, const weft_conversion_desc *desc, const weft_register_fn_ *functions) {
    weft_status status = check_changeable(world, "WEFT_MIGRATE");
    if (status == WEFT_OK) {
        wf_migration_pass pass;
        weft_migration_pass_begin(world, &pass, desc);
        status = weft_register_all_(world, functions);
        weft_migration_pass_end(world, &pass);
    }
    return status;
}
