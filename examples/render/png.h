#ifndef RENDER_PNG_H
#define RENDER_PNG_H

#include "render.h"

/// On failure, errno says why.
bool png_write(const char *path, const render_image *image);

#endif
