// The host here is linked statically and exports Weft. That of main.c uses the shared library.
#include <criterion/criterion.h>

#include "invariants.h"
#include "scenarios.h"

// On Windows it uses the DLL, which hides what the checker needs.
#ifdef _WIN32
#define CHECK NULL
#else
#define CHECK world_check
#endif

#define SCENARIO_TEST(name)                                                                                            \
    Test(plugin, name) {                                                                                               \
        const plugin_result result = plugin_scenario_run(name, #name, (plugin_options){PLUGIN_FOLDER, CHECK});         \
        cr_assert_eq(result.failure[0], '\0', "%s", result.failure);                                                   \
    }

PLUGIN_SCENARIOS(SCENARIO_TEST)
