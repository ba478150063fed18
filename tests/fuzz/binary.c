#include "mend.h"
#include "scene.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 1) {
        uint8_t *file = fuzz_copy(data + 1, size - 1);
        file[0] = 0x89;
        mend_binary(file, size - 1);
        fuzz_load(data[0], file, size - 1);
        free(file);
    }
    return 0;
}

void fuzz_make_seeds(void) {
    fuzz_seed_scenes(WEFT_FORMAT_BINARY);
}
