#include "image.h"

#include "list.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>

bool image_size_is_valid(render_size size) {
    return size.width >= 1 && size.width <= 16384 && size.height >= 1 && size.height <= 16384;
}

render_image image_create(render_size size) {
    size_t count = (size_t)size.width * (size_t)size.height;
    return (render_image){size, image_size_is_valid(size) ? calloc(count, sizeof(render_color)) : NULL};
}

const char *image_decode(const uint8_t *bytes, size_t size, render_image *image) {
    *image = (render_image){0};
    if (size >= 4 && memcmp(bytes, "DDS ", 4) == 0) {
        return image_decode_dds(bytes, size, image);
    }
    if (size > INT_MAX || !stbi_info_from_memory(bytes, (int)size, &image->size.width, &image->size.height, NULL)) {
        return "it is not a PNG, JPEG or DDS image";
    }
    if (!image_size_is_valid(image->size)) {
        return "it is more than 16384 pixels wide or high";
    }
    int channels;
    image->pixels =
        (render_color *)stbi_load_from_memory(bytes, (int)size, &image->size.width, &image->size.height, &channels, 4);
    return image->pixels ? NULL : "the image is damaged or cut short";
}

static void write_bytes(void *file, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file);
}

// stb's own writer of files does not notice a full disk.
bool image_write_png(const render_image *image, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    bool written =
        stbi_write_png_to_func(write_bytes, file, image->size.width, image->size.height, 4, image->pixels, 0) &&
        !ferror(file);
    return fclose(file) == 0 && written;
}

static int wrap(float at, int length) {
    float index = (at - floorf(at)) * (float)length;
    return index < (float)length ? (int)index : length - 1;
}

render_color image_sample(const render_image *image, float u, float v) {
    return image ? image->pixels[wrap(v, image->size.height) * image->size.width + wrap(u, image->size.width)]
                 : (render_color){255, 255, 255, 255};
}

uint8_t *read_file(const char *path, size_t *size) {
    enum { CHUNK = 1 << 16, MOST = 1 << 30 };
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    LIST(uint8_t) bytes = {0};
    int error = 0;
    do {
        if (bytes.count > MOST || !LIST_RESERVE(bytes, bytes.count + CHUNK)) {
            error = EFBIG;
        } else {
            bytes.count += fread(bytes.items + bytes.count, 1, CHUNK, file);
            error = ferror(file) ? errno : 0;
        }
    } while (!error && !feof(file));
    fclose(file);
    if (error) {
        free(bytes.items);
        errno = error;
        return NULL;
    }
    *size = bytes.count;
    return bytes.items;
}
