// One worker's share of a stage.
#include "schedule/ahead.h"
#include "schedule/stage.h"
#include "world/queue.h"

// One system, made ready for this worker.
typedef struct wf_runner {
    wf_pass pass;
    weft_step step;
    weft_batch_fn function;
    const wf_member *member;
    wf_survey survey;
    uint32_t index; // In the stage.
    bool whole;     // The batch holds a whole page.
    bool elaborate; // There is more to a batch than the call.
} runner;

typedef struct wf_task_job {
    const wf_stage *stage;
    const wf_task *task;
    const wf_store *store;
    wf_worker *worker;
    bool measured;
} task_job;

static NOINLINE void call_elaborately(const task_job *job, runner *run, uint32_t page) {
    wf_pass *pass = &run->pass;
    const wf_body *body = &run->member->system->body;
    if (pass->query->tracks && !weft_batch_keep_marked(&pass->batch, pass->query, page)) {
        return;
    }
    if (pass->watchful) {
        job->stage->world->extras.pass_enter(pass, page, &run->step.commands->scratch);
    }
    if (body->reduce_count) {
        job->stage->world->schedule->start_partials(body, &pass->batch, page);
    }
    if (job->measured && (page || pass->query->stream)) {
        job->worker->entities[run->index] += mask_count(pass->batch.mask);
    }
    if (job->stage->audit) {
        job->stage->audit->batch(job->stage, pass, page, false);
    }
    run->function(&run->step, &pass->batch);
    if (job->stage->audit) {
        job->stage->audit->batch(job->stage, pass, page, true);
    }
    if (pass->tracked) {
        job->stage->world->extras.pass_leave(pass, page);
    }
}

FORCE_INLINE void call_batch(const task_job *job, runner *run, uint32_t page) {
    if (UNLIKELY(run->elaborate)) {
        call_elaborately(job, run, page);
    } else {
        run->function(&run->step, &run->pass.batch);
    }
    wf_arena *scratch = &run->step.commands->scratch;
    if (UNLIKELY(scratch->first)) {
        arena_rewind(scratch);
    }
}

FORCE_INLINE void run_page(const task_job *job, runner *run, uint32_t page) {
    const bool whole = run->survey.whole & bit_of(page);
    if (LIKELY(whole && run->whole)) {
        batch_turn_whole(&run->pass.batch, job->store, run->pass.query, page);
    } else {
        run->whole = whole;
        weft_batch *batch = &run->pass.batch;
        if (UNLIKELY(run->survey.lent & bit_of(page))
                ? !job->stage->world->extras.batch_fill_lent(batch, job->store, run->pass.query,
                                                             job->store->pages[page])
                : !batch_fill_surveyed(batch, job->store, run->pass.query, run->survey.easy, page)) {
            return;
        }
    }
    buffer_set_origin(run->step.commands, (wf_origin){run->member->serial, page, page, run->pass.query});
    call_batch(job, run, page);
}

static void run_without_entities(const task_job *job, runner *run) {
    wf_query *query = run->pass.query;
    weft_batch *batch = &run->pass.batch;
    buffer_set_origin(run->step.commands, (wf_origin){run->member->serial, 0, 0, query});
    if (!query->stream) {
        if (weft_batch_fill_once(batch, job->store, query)) {
            call_batch(job, run, 0);
        }
        return;
    }
    const wf_extras *extras = &job->stage->world->extras;
    for (uint32_t count;
         (count = extras->batch_fill_stream(batch, job->store, query, query->position, query->queue->end));) {
        call_batch(job, run, 0);
        query->position += count;
    }
}

static NOINLINE void run_alone(const task_job *job, runner *run, uint32_t group) {
    for (uint64_t pages = run->survey.pages; pages; pages &= pages - 1) {
        run_page(job, run, group * GROUP_PAGES + lowest_bit(pages));
    }
}

static void run_tiers(const task_job *job, runner *run) {
    const wf_query *query = run->pass.query;
    weft_batch *batch = &run->pass.batch;
    for (uint32_t turn = job->task->first_tier; turn < job->task->first_tier + job->task->tier_count; turn++) {
        const wf_tier *tier = &job->stage->descent.tiers[turn];
        weft_descent_expect(&job->stage->descent, query, turn);
        if (weft_batch_fill(batch, job->store, query, job->store->pages[tier->page]) && batch_keep_tier(batch, tier) &&
            (!query->tracks || weft_batch_keep_marked(batch, query, tier->page))) {
            weft_batch_gather_parents(batch, query, tier->page, &run->step.commands->scratch);
            buffer_set_origin(run->step.commands, (wf_origin){run->member->serial, turn, tier->page, query});
            call_batch(job, run, tier->page);
        }
    }
}

void weft_tasks_expect_tiers(wf_schedule *schedule) {
    schedule->run_tiers = run_tiers;
}

static void run_measured(const task_job *job, runner *run, uint32_t group) {
    weft_world *world = job->stage->world;
    const char *name = run->member->system->name;
    uint64_t begin = zone_begin(world, name, run->step.worker);
    if (run->pass.query->descends) {
        world->schedule->run_tiers(job, run);
    } else if (run->pass.query->has_condition) {
        run_alone(job, run, group);
    } else {
        run_without_entities(job, run);
    }
    job->worker->nanoseconds[run->index] += zone_end(world, name, run->step.worker, begin);
}

// Fusion: every system of the group has its turn on a page while that page is in cache.
static void run_fused(const task_job *job, runner *runners, uint32_t count, uint32_t group, uint64_t pages) {
    wf_ahead ahead;
    ahead.count = ahead.row_bytes = 0;
    uint64_t whole = job->store->page_count >= PAGES_BEYOND_CACHE && count > 2 ? pages : 0;
    for (const runner *run = runners; whole && run < runners + count; run++) {
        ahead_add(&ahead, run->pass.query);
        whole &= run->survey.whole;
    }
    while (pages) {
        const uint32_t page = group * GROUP_PAGES + lowest_bit(pages);
        pages &= pages - 1;
        const bool fetches = whole & pages & ~(pages - 1);
        if (fetches) {
            ahead_aim(&ahead, group * GROUP_PAGES + lowest_bit(pages));
        }
        for (runner *run = runners; run < runners + count; run++) {
            if (fetches) {
                ahead_fetch(&ahead, PAGE_ROWS / count);
            }
            if (run->survey.pages & bit_of(page)) {
                run_page(job, run, page);
            }
        }
    }
}

static void run_group(const task_job *job, runner *runners, uint32_t count, uint32_t group, uint64_t wanted) {
    uint64_t pages = 0;
    for (runner *run = runners; run < runners + count; run++) {
        weft_query_survey_into(&run->survey, job->store, run->pass.query, group);
        run->survey.pages &= wanted;
        pages |= run->survey.pages;
    }
    if (job->measured) {
        for (runner *run = runners; run < runners + count; run++) {
            if (run->survey.pages) {
                run_measured(job, run, group);
            }
        }
    } else if (count == 1) {
        run_alone(job, runners, group);
    } else {
        run_fused(job, runners, count, group, pages);
    }
}

void weft_task_run(const wf_stage *stage, const wf_task *task, uint32_t worker) {
    const weft_world *world = stage->world;
    const task_job job = {stage, task, &world->store, &world->schedule->crew.workers[worker],
                          schedule_is_measured(world->schedule)};
    runner runners[STAGE_SYSTEMS];
    weft_column columns[STAGE_TERMS];
    wf_lane lanes[STAGE_TERMS];
    uint32_t count = 0, terms = 0;
    EACH_MEMBER (task->members, i) {
        const wf_member *member = &stage->members[i];
        const wf_body *body = &member->system->body;
        if (!query_may_match(job.store, body->query)) {
            continue;
        }
        runner *run = &runners[count++];
        weft_pass_init(&run->pass, columns + terms, lanes + terms, stage->world, body->query);
        terms += body->query->term_count;
        run->step = *stage->step;
        run->step.dt = member->dt;
        run->step.worker = worker;
        run->step.context = body->desc.context;
        run->step.world = world;
        run->step.commands = job.worker->commands;
        run->function = body->desc.batch;
        run->member = member;
        run->index = i;
        run->pass.shared = task->group != ALL_PAGES;
        run->whole = false;
        run->elaborate = run->pass.watchful || body->reduce_count || job.measured || stage->audit;
    }
    if (!count) {
        return;
    }
    const wf_query *query = runners[0].pass.query;
    if (!query->has_condition || query->descends) {
        if (job.measured) {
            run_measured(&job, runners, 0);
        } else if (query->descends) {
            world->schedule->run_tiers(&job, runners);
        } else {
            run_without_entities(&job, runners);
        }
    } else if (task->group != ALL_PAGES) {
        run_group(&job, runners, count, task->group, task->pages);
    } else {
        for (uint32_t group = 0; group * GROUP_PAGES < job.store->page_count; group++) {
            run_group(&job, runners, count, group, UINT64_MAX);
        }
    }
}

void *weft_scratch(const weft_step *step, size_t size, size_t alignment) {
    if (!step || !step->commands || !is_power_of_two(alignment) || alignment > WEFT_MAX_ALIGNMENT) {
        return NULL;
    }
    return weft_arena_allocate(&step->commands->scratch, size, alignment);
}
