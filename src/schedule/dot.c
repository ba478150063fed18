// The schedule in Graphviz's language.
#include "schedule/export.h"
#include "schedule/plan.h"

#include <inttypes.h>

static const char reason_texts[][20] = {
    [REASON_ORDER] = "before/after",      [REASON_WORLD_SYSTEM] = "world system", [REASON_COMMANDS] = "sees commands",
    [REASON_CONDITION] = "run condition", [REASON_LOOKUP] = "look-up of ",        [REASON_SINGLETON] = "singleton ",
    [REASON_CHANGES] = "changes to ",     [REASON_SAME_CONTEXT] = "same context", [REASON_WRITE] = "write to ",
    [REASON_PINNED] = "both pinned",      [REASON_PARENTS] = "parents first",
};

static void write_quoted(wf_output *output, const char *before, const char *text, const char *after) {
    weft_output_text(output, before);
    weft_output_escaped(output, text, strlen(text));
    weft_output_text(output, after);
}

static void write_edge(const weft_world *world, wf_output *output, const wf_system *earlier, const wf_system *later) {
    const wf_dependency dependency = weft_plan_dependency(world->schedule, earlier, later);
    if (dependency.reason != REASON_NONE) {
        write_quoted(output, "    \"", earlier->name, "\" -> ");
        write_quoted(output, "\"", later->name, "\" [label=\"");
        write_quoted(output, reason_texts[dependency.reason],
                     dependency.component == SIZE_MAX ? "" : world->types.all[dependency.component]->desc.name,
                     dependency.barrier || dependency.reason == REASON_PINNED ? "\"];\n" : "\", style=dashed];\n");
    }
}

static void write_phase(const weft_world *world, wf_output *output, const wf_phase *phase) {
    const wf_turn *turns = world->schedule->plan + phase->first;
    weft_output_format(output, "  subgraph cluster_%" PRIu64 " {\n", phase->handle.id);
    write_quoted(output, "    label=\"", weft_phase_name(world, phase->handle), "\";\n");
    for (uint32_t i = 0; i < phase->count; i++) {
        const weft_system_desc *desc = &turns[i].system->body.desc;
        write_quoted(output, "    \"", turns[i].system->name, "\"");
        weft_output_format(output, " [shape=%s%s];\n", desc->batch ? "box" : "octagon",
                           desc->disabled || turns[i].system->muted ? ", color=gray, fontcolor=gray" : "");
        // What comes before a world system is implied by the edge from it.
        for (uint32_t j = i; j-- > 0;) {
            write_edge(world, output, turns[j].system, turns[i].system);
            if (!turns[j].system->body.desc.batch) {
                break;
            }
        }
    }
    weft_output_text(output, "  }\n");
}

static void write_schedule(const weft_world *world, wf_output *output) {
    const wf_schedule *schedule = world->schedule;
    const wf_phase *previous = NULL;
    weft_output_text(output, "digraph schedule {\n  compound=true;\n");
    for (const wf_phase *phase = schedule->phases; phase < schedule->phases + schedule->phase_count; phase++) {
        if (!phase->count) {
            continue;
        }
        write_phase(world, output, phase);
        if (previous) {
            write_quoted(output, "  \"", schedule->plan[previous->first + previous->count - 1].system->name, "\" -> ");
            write_quoted(output, "\"", schedule->plan[phase->first].system->name,
                         "\" [label=\"next phase\", style=bold");
            weft_output_format(output, ", ltail=cluster_%" PRIu64 ", lhead=cluster_%" PRIu64 "];\n",
                               previous->handle.id, phase->handle.id);
        }
        previous = phase;
    }
    weft_output_text(output, "}\n");
}

weft_status weft_schedule_write_dot(weft_world *world, weft_destination to) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, __func__);
    if (!schedule) {
        return status;
    }
    // Inside a frame, this shows the plan that is running.
    if (!schedule->running) {
        weft_plan_update(schedule);
    }
    return weft_export(world, to, write_schedule, __func__);
}
