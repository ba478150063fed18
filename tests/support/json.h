#ifndef TESTS_JSON_H
#define TESTS_JSON_H

#include <stdbool.h>

/// Whether the text is one value in the grammar of RFC 8259.
bool json_is_valid(const char *text);

#endif
