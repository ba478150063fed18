// Checking mode.
//
// Reads by id report themselves. Writes cannot, so each component's values are checksummed before and after the system,
// and the expected sum follows only the changes to rows that a batch was allowed to write.
#include "base/hash.h"
#include "schedule/stage.h"

static uint64_t checksum_rows(const wf_store *store, const wf_column *column, uint32_t page, const uint64_t *rows) {
    const wf_cell *cell = column->size ? column_cell(column, page) : NULL;
    uint64_t sum = 0;
    for (uint32_t row = 0; cell && (row = weft_mask_next_(cell->mask, row)) < PAGE_ROWS; row++) {
        if (bits_has(rows ? rows : store->pages[page]->alive, row)) {
            sum += weft_hash_bytes((uint64_t)page * PAGE_ROWS + row, cell_value(column, cell, row), column->size);
        }
    }
    return sum;
}

static uint64_t checksum_column(const wf_store *store, const wf_column *column) {
    uint64_t sum = 0;
    EACH_CELL_PAGE (column, page) {
        sum += checksum_rows(store, column, page, NULL);
    }
    return sum;
}

static void audit_batch(const wf_stage *stage, const wf_pass *pass, uint32_t page, bool done) {
    EACH_TERM (pass->query, term) {
        if (term_writes(term) && term->match != WEFT_MATCH_REDUCE) {
            const bool local = term_is_local(term);
            uint64_t sum =
                checksum_rows(&stage->world->store, term->column, local ? page : 0, local ? pass->batch.mask : NULL);
            stage->audit->expected[term->column->index] += done ? sum : 0 - sum;
        }
    }
}

static weft_status verify(const wf_stage *stage, const wf_checker *checker) {
    weft_world *world = stage->world;
    const wf_system *system = stage->members[0].system;
    for (uint32_t i = 0; i < world->store.column_count; i++) {
        const wf_column *column = world->store.columns[i];
        if (checksum_column(&world->store, column) != stage->audit->expected[i]) {
            return FAIL(world, WEFT_ERROR_UNDECLARED, "the system %s changed %s %s", system->name,
                        column->type->desc.name,
                        bitset_has(&system->body.masks[MASK_WRITES], i)
                            ? "outside the rows of its batch (record a command instead)"
                            : "without declaring that it writes it (use WEFT_WRITE)");
        }
    }
    if (checker->undeclared) {
        const char *name = checker->undeclared->type->desc.name;
        return FAIL(world, WEFT_ERROR_UNDECLARED,
                    "the system %s read %s from the world without declaring it (add WEFT_LOOKUP(%s))", system->name,
                    name, name);
    }
    return WEFT_OK;
}

// Runs a stage of one system and verifies what it touched.
static weft_status run_audit(wf_stage *stage) {
    weft_world *world = stage->world;
    const wf_system *system = stage->members[0].system;
    wf_arena arena = {.pool = &world->chunks};
    wf_audit audit = {weft_arena_allocate(&arena, world->store.column_count * sizeof(uint64_t), sizeof(uint64_t)),
                      audit_batch};
    for (uint32_t i = 0; audit.expected && i < world->store.column_count; i++) {
        audit.expected[i] = checksum_column(&world->store, world->store.columns[i]);
    }
    wf_checker checker = {system->name, &system->body.masks[MASK_LOOKUPS], NULL};
    world->checker = &checker;
    stage->audit = audit.expected ? &audit : NULL;
    const wf_task task = whole_task(stage, 1);
    weft_task_run(stage, &task, 0);
    world->checker = NULL;
    weft_status status = stage->audit ? verify(stage, &checker) : FAIL_MEMORY(world, "checking mode");
    stage->audit = NULL;
    weft_arena_release(&arena);
    return status;
}

weft_status weft_checking_enable(weft_world *world, bool enabled) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    if (schedule) {
        schedule->run_audit = run_audit;
        schedule->checking = world->store.watching_reads = enabled;
        for (uint32_t i = 0; i < world->store.column_count; i++) {
            weft_column_reset_short_cuts(&world->store, world->store.columns[i]);
        }
    }
    return status;
}
