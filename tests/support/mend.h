// Lets a test or a fuzzer change a binary file and still get past its checksums.
#ifndef TESTS_MEND_H
#define TESTS_MEND_H

#include <stddef.h>

/// Rewrites the checksum of each section that is whole.
void mend_binary(void *bytes, size_t size);

#endif
