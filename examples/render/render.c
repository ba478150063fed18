// Chooses a backend and passes calls on to it.
#include "backend.h"
#include "image.h"
#include "linear.h"
#include "shapes.h"

#include <errno.h>
#include <stdio.h>

static const render_backend none = {.name = "none"};

// The best first.
static const render_backend *const backends[] = {&render_backend_gl, &render_backend_sdl, &render_backend_term};

void render_fail(render_device *device, const char *what, const char *why) {
    if (!render_error(device)) {
        snprintf(device->error, sizeof device->error, "%s: %s", what, why);
    }
}

const char *render_error(const render_device *device) {
    return device->error[0] ? device->error : NULL;
}

static bool works(const render_device *device) {
    return device->info.draws && !render_error(device);
}

// Copies of assets

void *render_copy_of(render_device *device, const void *asset, const void *variant, size_t size,
                     void (*release)(void *data)) {
    for (size_t i = 0; i < device->copies.count; i++) {
        if (device->copies.items[i].asset == asset && device->copies.items[i].variant == variant) {
            return device->copies.items[i].data;
        }
    }
    void *data = calloc(1, size);
    if (!data || !LIST_PUSH(device->copies, (render_copy){asset, variant, data, release})) {
        render_fail(device, "cannot draw", "out of memory");
        free(data);
        return NULL;
    }
    return data;
}

void render_forget(render_device *device) {
    while (device->copies.count > 0) {
        render_copy copy = device->copies.items[--device->copies.count];
        copy.release(copy.data);
        free(copy.data);
    }
}

// Opening

static void close_backend(render_device *device) {
    render_forget(device);
    if (device->state) {
        device->backend->close(device);
    }
    free(device->state);
    free(device->copies.items);
    free(device->instances.items);
    free(device->order.items);
    free(device->font.pixels);
}

static bool try_backends(render_device *device, render_desc desc, render_output output) {
    desc.output = output;
    for (size_t i = 0; i < sizeof backends / sizeof backends[0]; i++) {
        const render_backend *backend = backends[i];
        if (desc.backend && strcmp(desc.backend, backend->name) != 0) {
            continue;
        }
        close_backend(device);
        *device = (render_device){
            .backend = backend,
            .state = calloc(1, backend->state_size),
            .info = {backend->name, desc.size, .draws = true, .visible = output != RENDER_OFF_SCREEN, backend->flat}};
        if (!device->state) {
            render_fail(device, backend->name, "out of memory");
        } else {
            backend->open(device, &desc);
        }
        if (!render_error(device)) {
            return true;
        }
    }
    return false;
}

render_device *render_open(const render_desc *desc) {
    render_device *device = calloc(1, sizeof *device);
    if (!device) {
        return NULL;
    }
    render_desc chosen = *desc;
    chosen.title = chosen.title ? chosen.title : "";
    chosen.size = chosen.size.width || chosen.size.height ? chosen.size : (render_size){1280, 720};
    chosen.backend = !chosen.backend && chosen.output == RENDER_HOSTED ? "gl" : chosen.backend;

    if (!image_size_is_valid(chosen.size)) {
        render_fail(device, "cannot open a device", "its width and height must be from 1 to 16384");
    } else if (chosen.output == RENDER_HOSTED && strcmp(chosen.backend, "gl") != 0) {
        render_fail(device, chosen.backend, "only gl can draw in a host's context");
    } else if (chosen.backend && strcmp(chosen.backend, none.name) == 0) {
        *device = (render_device){.backend = &none, .info = {none.name, chosen.size, .draws = false}};
    } else if (chosen.output != RENDER_ANYWHERE) {
        try_backends(device, chosen, chosen.output);
    } else if (!try_backends(device, chosen, RENDER_ON_SCREEN)) {
        try_backends(device, chosen, RENDER_OFF_SCREEN);
    }
    if (!device->backend) {
        render_fail(device, chosen.backend, "there is no such backend (choose gl, sdl, term or none)");
    }
    return device;
}

void render_close(render_device *device) {
    if (device) {
        close_backend(device);
        free(device);
    }
}

render_info render_get_info(const render_device *device) {
    return device->info;
}

void render_set_area(render_device *device, int x, int y, render_size size) {
    device->area_x = x;
    device->area_y = y;
    // A panel that is squeezed shut is no error.
    device->info.size = (render_size){size.width > 1 ? size.width : 1, size.height > 1 ? size.height : 1};
}

bool render_poll(render_device *device, render_event *event) {
    *event = (render_event){0};
    return works(device) && device->backend->poll(device, event);
}

// A frame

void render_begin(render_device *device, const render_view *view) {
    device->view = *view;
    glm_mat4_mul(MAT(view->projection), MAT(view->view), MAT(device->clip));
    device->info.draw_calls = device->info.instances = 0;
    if (works(device)) {
        device->backend->begin(device);
    }
}

typedef struct depth_order {
    float depth;
    const render_instance *instance;
} depth_order;

static int farthest_first(const void *left, const void *right) {
    const depth_order *a = left;
    const depth_order *b = right;
    if (a->depth != b->depth) {
        return a->depth < b->depth ? -1 : 1;
    }
    return (a->instance > b->instance) - (a->instance < b->instance);
}

// Tests the instance's box against each plane of the view. A matrix that is not finite fails too.
static bool is_in_view(const float *matrix, vec3 centre, const vec3 half, vec4 planes[6]) {
    for (int i = 0; i < 6; i++) {
        float reach = glm_vec3_dot(planes[i], centre) + planes[i][3];
        for (int axis = 0; axis < 3; axis++) {
            reach += half[axis] * fabsf(glm_vec3_dot(planes[i], VEC(matrix + 4 * axis)));
        }
        if (!(reach >= 0 && reach < INFINITY)) {
            return false;
        }
    }
    return true;
}

void render_draw(render_device *device, const render_batch *batch) {
    if (!works(device)) {
        return;
    }
    if (!LIST_RESERVE(device->instances, batch->count) || !LIST_RESERVE(device->order, batch->count)) {
        render_fail(device, "cannot draw", "out of memory");
        return;
    }
    vec4 planes[6];
    vec3 middle;
    vec3 half;
    glm_frustum_planes(MAT(device->clip), planes);
    box_measure(&shape_or_square(batch->mesh)->bounds, middle, half);

    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const render_instance *instance = &batch->instances[i];
        vec3 centre;
        glm_mat4_mulv3(MAT(instance->matrix), middle, 1, centre);
        if (instance->color[3] > 0 && is_in_view(instance->matrix, centre, half, planes)) {
            const float *view = device->view.view;
            float depth = view[2] * centre[0] + view[6] * centre[1] + view[10] * centre[2];
            device->order.items[count++] = (depth_order){depth, instance};
        }
    }
    if (count == 0) {
        return;
    }
    if (batch->material->blend == RENDER_ALPHA) {
        qsort(device->order.items, count, sizeof(depth_order), farthest_first);
    }
    for (size_t i = 0; i < count; i++) {
        device->instances.items[i] = *device->order.items[i].instance;
    }
    device->backend->draw(device, &(render_batch){batch->mesh, batch->material, device->instances.items, count});
    device->info.draw_calls++;
    device->info.instances += count;
}

void render_read_pixels(render_device *device, render_color *pixels) {
    if (!device->info.draws) {
        render_fail(device, "cannot take a screenshot", "the backend \"none\" draws nothing");
    }
    if (works(device)) {
        device->backend->read_pixels(device, pixels);
        // A window's alpha channel means nothing, and a viewer would show it as holes.
        for (int i = 0; i < device->info.size.width * device->info.size.height; i++) {
            pixels[i].a = 255;
        }
    }
}

void render_save_png(render_device *device, const char *path) {
    render_image image = image_create(device->info.size);
    if (image.pixels) {
        render_read_pixels(device, image.pixels);
    }
    if (!render_error(device) && (!image.pixels || !image_write_png(&image, path))) {
        const char *why = strerror(errno);
        char what[400];
        snprintf(what, sizeof what, "cannot write %s", path);
        render_fail(device, what, why);
    }
    free(image.pixels);
}

void render_present(render_device *device) {
    if (works(device)) {
        device->backend->present(device);
    }
}
