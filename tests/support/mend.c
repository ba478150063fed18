#include "mend.h"

#include "base/checksum.h"
#include "persist/binary.h"

void mend_binary(void *bytes, size_t size) {
    wf_cursor file = cursor_over(bytes, size);
    cursor_take(&file, BINARY_MAGIC_BYTES);
    uint64_t checksum = cursor_varint(&file);
    while (cursor_left(&file)) {
        const unsigned char *kind = cursor_take(&file, 1);
        const size_t length = cursor_count(&file);
        const void *contents = cursor_take(&file, length);
        void *stated = (void *)cursor_take(&file, sizeof checksum);
        if (stated && kind) {
            checksum = weft_checksum(section_seed(checksum, *kind), contents, length);
            copy_little(stated, &checksum, sizeof checksum);
        }
    }
}
