// plugin_scenarios FOLDER [NAME] runs the scenarios without Criterion. The folder has the test libraries.
#include "scenarios.h"

#include <stdio.h>
#include <string.h>

#define SCENARIO_ENTRY(name) {#name, name},

int main(int argc, char **argv) {
    const struct {
        const char *name;
        bool (*run)(plugin_rig *rig);
    } scenarios[] = {PLUGIN_SCENARIOS(SCENARIO_ENTRY)};
    int run = 0, failed = 0;
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (argc > 2 && strcmp(argv[2], scenarios[i].name) != 0) {
            continue;
        }
        const plugin_result result = plugin_scenario_run(scenarios[i].run, "main", (plugin_options){argv[1], NULL});
        run++;
        if (result.failure[0]) {
            printf("%s failed at %s\n", scenarios[i].name, result.failure);
            failed++;
        }
    }
    printf("%d of %d scenarios passed\n", run - failed, run);
    return failed || !run;
}
