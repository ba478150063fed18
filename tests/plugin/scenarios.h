// The tests of plugins, which load real shared libraries. They need no test framework.
#ifndef TESTS_PLUGIN_SCENARIOS_H
#define TESTS_PLUGIN_SCENARIOS_H

#include <weft/base.h>

#define PLUGIN_SCENARIOS(X)                                                                                            \
    X(host_and_plugin_agree_on_types_in_any_order)                                                                     \
    X(an_unloaded_plugin_leaves_nothing_behind)                                                                        \
    X(a_reload_keeps_the_world_and_migrates_it)                                                                        \
    X(systems_carry_on_after_a_reload)                                                                                 \
    X(modules_keep_their_handles_and_configuration)                                                                    \
    X(a_module_that_did_not_start_again_returns_with_the_next_reload)                                                  \
    X(the_hosts_modules_stay_the_hosts)                                                                                \
    X(two_plugins_share_a_struct_that_changes)                                                                         \
    X(a_bad_file_leaves_the_old_code_running)                                                                          \
    X(no_part_of_a_file_is_taken_for_the_whole)                                                                        \
    X(a_failed_setup_leaves_the_old_code_and_data)                                                                     \
    X(a_failed_first_load_leaves_the_data)                                                                             \
    X(polling_reloads_each_new_file_once)                                                                              \
    X(copies_are_private_and_cleaned_up)                                                                               \
    X(misuse_is_refused)                                                                                               \
    X(values_with_hooks_pass_to_the_new_code)                                                                          \
    X(values_with_hooks_outlive_their_code)                                                                            \
    X(deltas_go_on_after_a_reload)                                                                                     \
    X(values_that_would_be_lost_stop_an_unload)                                                                        \
    X(values_that_cannot_be_copied_are_handed_over)                                                                    \
    X(pending_commands_delay_a_migration)                                                                              \
    X(what_was_added_outside_a_setup_goes_too)                                                                         \
    X(a_build_stays_while_a_value_points_into_it)                                                                      \
    X(any_allocation_of_a_reload_may_fail)                                                                             \
    X(two_hundred_reloads_with_changing_structs)

typedef struct plugin_options {
    const char *folder;                            ///< Has the libraries, and takes scratch files.
    const char *(*check)(const weft_world *world); ///< Optional: says what is wrong inside a world, or NULL.
} plugin_options;

typedef struct plugin_result {
    char failure[1024]; ///< Empty if the scenario passed.
} plugin_result;

typedef struct plugin_rig plugin_rig;

#define PLUGIN_DECLARE_SCENARIO(name) bool name(plugin_rig *rig);
PLUGIN_SCENARIOS(PLUGIN_DECLARE_SCENARIO)

/// `name` tells the scenario's scratch files from those of others that run at the same time.
plugin_result plugin_scenario_run(bool (*scenario)(plugin_rig *rig), const char *name, plugin_options options);

#endif
