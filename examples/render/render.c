// Chooses a backend and passes calls on to it.
#include "backend.h"
#include "png.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The best first.
static const render_backend *const backends[] = {&render_backend_sdl};

void render_fail(render_device *device, const char *what, const char *why) {
    if (!render_error(device)) {
        snprintf(device->error, sizeof device->error, "%s: %s", what, why);
    }
}

const char *render_error(const render_device *device) {
    return device->error[0] ? device->error : NULL;
}

static void close_backend(render_device *device) {
    if (device->state) {
        device->backend->close(device);
        free(device->state);
    }
}

static bool try_backend(render_device *device, const render_backend *backend, const render_desc *desc) {
    close_backend(device);
    *device = (render_device){.backend = backend, .state = calloc(1, backend->state_size)};
    if (device->state) {
        backend->open(device, desc);
    } else {
        render_fail(device, backend->name, "out of memory");
    }
    return !render_error(device);
}

render_device *render_open(const render_desc *desc) {
    render_device *device = calloc(1, sizeof *device);
    if (!device) {
        return NULL;
    }
    for (size_t i = 0; i < sizeof backends / sizeof backends[0]; i++) {
        bool wanted = !desc->backend || strcmp(desc->backend, backends[i]->name) == 0;
        if (wanted && try_backend(device, backends[i], desc)) {
            return device;
        }
    }
    if (!device->backend) {
        render_fail(device, desc->backend, "there is no such backend");
    }
    return device;
}

void render_close(render_device *device) {
    if (device) {
        close_backend(device);
        free(device);
    }
}

bool render_is_visible(const render_device *device) {
    return device->visible;
}

render_size render_frame_size(const render_device *device) {
    return device->size;
}

render_texture render_create_texture(render_device *device, const render_image *image) {
    return render_error(device) ? (render_texture){0} : device->backend->create_texture(device, image);
}

render_input render_poll(render_device *device) {
    return render_error(device) ? (render_input){0} : device->backend->poll(device);
}

void render_begin(render_device *device, render_color background) {
    if (!render_error(device)) {
        device->backend->begin(device, background);
    }
}

void render_draw_quads(render_device *device, render_material material, const render_quad *quads, size_t count) {
    if (!render_error(device) && count > 0) {
        device->backend->draw_quads(device, material, quads, count);
    }
}

void render_save_png(render_device *device, const char *path) {
    if (render_error(device)) {
        return;
    }
    size_t count = (size_t)device->size.width * (size_t)device->size.height;
    render_image image = {device->size, calloc(count, sizeof(render_color))};
    if (!image.pixels) {
        render_fail(device, path, "out of memory");
        return;
    }
    device->backend->read_pixels(device, image.pixels);
    // A window's alpha channel means nothing, and a viewer would show it as holes.
    for (size_t i = 0; i < count; i++) {
        image.pixels[i].a = 255;
    }
    if (!render_error(device) && !png_write(path, &image)) {
        char what[400];
        const char *why = strerror(errno);
        snprintf(what, sizeof what, "cannot write %s", path);
        render_fail(device, what, why);
    }
    free(image.pixels);
}

void render_present(render_device *device) {
    if (!render_error(device)) {
        device->backend->present(device);
    }
}
