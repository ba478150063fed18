#include <stdio.h>

#include "support/fixture.h"

Test(version, the_library_the_headers_and_the_build_agree) {
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d.%d", WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
    cr_assert_eq(weft_version(), WEFT_VERSION);
    cr_assert_str_eq(weft_version_text(), text);
    cr_assert_str_eq(weft_version_text(), PROJECT_VERSION);
}
