// Reading and writing pictures. The caller frees an image's pixels.
#ifndef RENDER_IMAGE_H
#define RENDER_IMAGE_H

#include "render.h"

#ifdef __cplusplus
extern "C" {
#endif

bool image_size_is_valid(render_size size);

/// A clear image. It has no pixels if memory ran out or the size is not valid.
render_image image_create(render_size size);

/// Decodes PNG, JPEG, DDS and a few more. Returns NULL, or what is wrong.
const char *image_decode(const uint8_t *bytes, size_t size, render_image *image);
const char *image_decode_dds(const uint8_t *bytes, size_t size, render_image *image);

/// On failure, errno says why.
bool image_write_png(const render_image *image, const char *path);

/// The nearest pixel, with the image repeating; white for NULL.
render_color image_sample(const render_image *image, float u, float v);

/// Returns the bytes for the caller to free, or NULL with errno set.
uint8_t *read_file(const char *path, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
