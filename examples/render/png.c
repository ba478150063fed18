#include "png.h"

#include <stb_image_write.h>
#include <stdio.h>

static void write_bytes(void *file, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file);
}

// stb's own writer of files does not notice a full disk.
bool png_write(const char *path, const render_image *image) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    bool written =
        stbi_write_png_to_func(write_bytes, file, image->size.width, image->size.height, 4, image->pixels, 0) &&
        !ferror(file);
    return fclose(file) == 0 && written;
}
