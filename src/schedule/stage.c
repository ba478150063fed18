// Cutting a stage into tasks and sharing them out.
#include "schedule/stage.h"

#include "world/queue.h"

// Waking the workers and waiting for them costs a good part of this.
#define WORTH_SHARING_NANOSECONDS 40000
#define RUNS_BETWEEN_TIMINGS 16
#define WORTH_SHARING_TIERS 32
// Enough tasks that a slow worker's share is taken over by the others.
#define TASKS_PER_WORKER 16

typedef struct sharing {
    const wf_stage *stage;
    const wf_task *tasks;
    uint32_t task_count;
    uint32_t next_task;
} sharing;

// The members of the same group as the lowest of `members`.
static uint32_t first_group(const wf_stage *stage, uint32_t members) {
    const uint32_t wanted = stage->members[lowest_bit(members)].system->group;
    uint32_t group = 0;
    EACH_MEMBER (members, i) {
        group |= (uint32_t)(stage->members[i].system->group == wanted) << i;
    }
    return group;
}

static void run_here(const wf_stage *stage, uint32_t members) {
    while (members) {
        const wf_task task = whole_task(stage, first_group(stage, members));
        weft_task_run(stage, &task, 0);
        members &= ~task.members;
    }
}

static uint64_t group_pages(const wf_stage *stage, uint32_t members, uint32_t group) {
    uint64_t pages = 0;
    EACH_MEMBER (members, i) {
        pages |= query_survey(&stage->world->store, stage->members[i].system->body.query, group).pages;
    }
    return pages;
}

static bool add_task(sharing *share, wf_task task) {
    weft_world *world = share->stage->world;
    wf_schedule *schedule = world->schedule;
    if (!ARRAY_RESERVE(&world->heap, schedule->tasks, schedule->task_capacity, share->task_count + 1)) {
        return false;
    }
    schedule->tasks[share->task_count++] = task;
    share->tasks = schedule->tasks;
    return true;
}

static bool split_group(sharing *share, uint32_t members) {
    const weft_world *world = share->stage->world;
    const uint32_t groups = (world->store.page_count + GROUP_PAGES - 1) / GROUP_PAGES;
    uint32_t total = 0;
    for (uint32_t group = 0; group < groups; group++) {
        total += count_bits(group_pages(share->stage, members, group));
    }
    const uint32_t each = MAX(total / (world->schedule->crew.desc.count * TASKS_PER_WORKER), 1);
    for (uint32_t group = 0; group < groups; group++) {
        for (uint64_t pages = group_pages(share->stage, members, group), rest = pages; pages; pages = rest) {
            for (uint32_t taken = 0; rest && taken < each; taken++) {
                rest &= rest - 1;
            }
            if (!add_task(share, (wf_task){.members = members, .group = group, .pages = pages ^ rest})) {
                return false;
            }
        }
    }
    return true;
}

// The systems that cannot be split go first, as they may take the longest.
static bool make_tasks(sharing *share, uint32_t members) {
    EACH_MEMBER (members, i) {
        if (share->stage->members[i].system->body.whole) {
            members &= ~(1U << i);
            if (!add_task(share, whole_task(share->stage, 1U << i))) {
                return false;
            }
        }
    }
    for (uint32_t group; members; members &= ~group) {
        group = first_group(share->stage, members);
        if (!split_group(share, group)) {
            return false;
        }
    }
    return true;
}

static void work(sharing *share, uint32_t worker, uint32_t task) {
    for (; task < share->task_count; task = sync_add(&share->next_task, 1)) {
        weft_task_run(share->stage, &share->tasks[task], worker);
    }
}

// Each job begins with a task of its own, so that the first few tasks overlap even if the caller is quick.
static void run_job(void *data, uint32_t index) {
    sharing *share = data;
    const uint64_t begin = weft_nanoseconds();
    work(share, index + 1, index);
    share->stage->world->schedule->crew.workers[index + 1].busy = weft_nanoseconds() - begin;
}

// Returns the nanoseconds of work.
static uint64_t share_tasks(sharing *share, uint32_t pinned) {
    const wf_crew *crew = &share->stage->world->schedule->crew;
    const uint32_t jobs = share->next_task = MIN(crew->desc.count - 1, share->task_count - (pinned == 0));
    void *ticket = crew->desc.submit(run_job, share, jobs, crew->desc.context);
    const uint64_t begin = weft_nanoseconds();
    run_here(share->stage, pinned);
    work(share, 0, sync_add(&share->next_task, 1));
    uint64_t busy = weft_nanoseconds() - begin + 1;
    crew->desc.wait(ticket, crew->desc.context);
    for (uint32_t worker = 1; worker <= jobs; worker++) {
        busy += crew->workers[worker].busy;
    }
    return busy;
}

static uint64_t run_tiers_here(const wf_stage *stage, uint32_t first, uint32_t end) {
    const uint64_t begin = weft_nanoseconds();
    weft_task_run(stage, &(wf_task){.members = 1, .group = ALL_PAGES, .first_tier = first, .tier_count = end - first},
                  0);
    return weft_nanoseconds() - begin + 1;
}

static bool split_level(sharing *share, uint32_t first, uint32_t end) {
    const uint32_t each = MAX((end - first) / (share->stage->world->schedule->crew.desc.count * TASKS_PER_WORKER), 1);
    for (; first < end; first += each) {
        if (!add_task(share, (wf_task){.members = 1, .first_tier = first, .tier_count = MIN(each, end - first)})) {
            return false;
        }
    }
    return true;
}

// A parent-first system: the workers meet after each level, and the caller does the narrow ones.
static uint64_t run_levels(const wf_stage *stage) {
    const wf_descent *descent = &stage->descent;
    const uint32_t least = stage->world->schedule->crew.desc.eager ? 2 : WORTH_SHARING_TIERS;
    uint64_t busy = 0;
    uint32_t done = 0;
    for (uint32_t first = 0, end = 0; first < descent->count; first = end) {
        while (end < descent->count && descent->tiers[end].level == descent->tiers[first].level) {
            end++;
        }
        sharing share = {.stage = stage};
        if (end - first >= least && split_level(&share, first, end)) {
            busy += done < first ? run_tiers_here(stage, done, first) : 0;
            busy += share_tasks(&share, 0);
            done = end;
        }
    }
    return busy + run_tiers_here(stage, done, descent->count);
}

// Returns the nanoseconds of work, or 0 without having run anything if there is nothing to share or no memory for
// tasks.
static uint64_t run_shared(const wf_stage *stage, uint32_t members) {
    if (stage->descent.count) {
        return stage->members[0].system->body.whole ? 0 : run_levels(stage);
    }
    sharing share = {.stage = stage};
    uint32_t pinned = 0;
    EACH_MEMBER (members, i) {
        pinned |= (uint32_t)stage->members[i].system->body.desc.pinned << i;
    }
    return make_tasks(&share, members & ~pinned) && share.task_count + (pinned != 0) >= 2 ? share_tasks(&share, pinned)
                                                                                          : 0;
}

// Only the speed depends on the timings.
void weft_stage_share(const wf_stage *stage, uint32_t members) {
    wf_system *leader = stage->leader;
    const size_t entities = stage->world->store.entity_count;
    const bool unknown = !leader->stage_nanoseconds || entities / 2 > leader->entities_when_timed;
    const bool shared =
        unknown || leader->stage_nanoseconds >= WORTH_SHARING_NANOSECONDS || stage->world->schedule->crew.desc.eager;
    if (!shared && ++leader->runs_since_timed < RUNS_BETWEEN_TIMINGS) {
        run_here(stage, members);
        return;
    }
    leader->stage_nanoseconds = shared ? run_shared(stage, members) : 0;
    if (!leader->stage_nanoseconds) {
        const uint64_t begin = weft_nanoseconds();
        run_here(stage, members);
        leader->stage_nanoseconds = weft_nanoseconds() - begin + 1;
    }
    leader->entities_when_timed = entities;
    leader->runs_since_timed = 0;
}

weft_status weft_stage_run(wf_stage *stage) {
    weft_world *world = stage->world;
    const wf_schedule *schedule = world->schedule;
    weft_status status = WEFT_OK;
    uint32_t members = 0;
    wf_arena plan = {.pool = &world->chunks};
    for (uint32_t i = 0; i < stage->count; i++) {
        wf_system *system = stage->members[i].system;
        if ((system->body.reduce_count && !schedule->reserve_partials(world, &system->body)) ||
            (system->body.query->descends &&
             !world->extras.descent_plan(world, system->body.query, &plan, &stage->descent))) {
            status = FAIL_MEMORY(world, system->name);
        } else {
            members |= 1U << i;
        }
    }
    world->guards += GUARD_LOCK;
    if (schedule->checking && members) {
        status = schedule->run_audit(stage);
    } else if (schedule->crew.share) {
        schedule->crew.share(stage, members);
    } else {
        run_here(stage, members);
    }
    EACH_MEMBER (members, i) {
        const wf_body *body = &stage->members[i].system->body;
        if (body->reduce_count) {
            schedule->combine_partials(world, body);
        }
        if (body->query->queue) {
            world->extras.queue_advance(world, body->query->queue);
        }
        if (schedule_is_measured(schedule)) {
            schedule->collect_stats(stage, i);
        }
    }
    world->guards -= GUARD_LOCK;
    if (plan.first) {
        weft_arena_release(&plan);
        stage->descent = (wf_descent){0};
    }
    return status;
}
