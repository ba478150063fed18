// The host here is linked statically and exports Weft. That of main.c uses the shared library.
#include <criterion/criterion.h>

#include "invariants.h"
#include "plugin/plugin.h"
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

WEFT_PLUGIN();

Test(plugin, loads_in_any_later_library_of_its_major_version) {
    const uint32_t later = WEFT_VERSION + 502;
    weft_plugin_contents_ contents = {0};
    cr_assert(weft_plugin_entry_(WEFT_VERSION + 10000, &contents) == WEFT_VERSION && !contents.library);
    cr_assert(weft_plugin_entry_(later, &contents) == WEFT_VERSION && contents.library);
    cr_assert(version_serves(later, WEFT_VERSION) && !version_serves(WEFT_VERSION, later));
    cr_assert(!version_serves(WEFT_VERSION + 10000, WEFT_VERSION));
}
