// Libraries with no modules, most of which are unfit to be plugins.
#include <weft/plugin.h>

#if defined(OTHER_VERSION)
#undef WEFT_VERSION_MINOR
#define WEFT_VERSION_MINOR 99
#elif defined(OTHER_MAJOR)
#undef WEFT_VERSION_MAJOR
#define WEFT_VERSION_MAJOR 0
#elif defined(OTHER_PATCH)
#undef WEFT_VERSION_PATCH
#define WEFT_VERSION_PATCH 99
#endif

#ifdef NO_ENTRY
WEFT_PLUGIN_EXPORT_ int something_else(void) {
    return 1;
}
#else
WEFT_PLUGIN();
#endif
