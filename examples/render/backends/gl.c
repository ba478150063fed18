// The backend on OpenGL 3.3. It draws into framebuffers of its own and copies the result out, so a window, a part of a
// host's window and no window at all are the same to it.
#include "gl_shaders.h"

#include "../linear.h"
#include "../shapes.h"
#include "window.h"

#ifdef RENDER_KEEP_DRIVER
#include <dlfcn.h>
#endif

// The scene is drawn to SAMPLED and resolved to PLAIN. Without antialiasing, it is drawn to PLAIN.
enum { PLAIN, SAMPLED, DEPTH };

typedef struct gl_state {
    SDL_Window *window; // NULL when hosted.
    SDL_GLContext context;
    bool ready, software;
    int samples;
    render_size size; // Of the renderbuffers.
    GLuint framebuffers[2], renderbuffers[3];
    GLint host_draw, host_read; // The framebuffers that were bound when the frame began.
    GLuint programs[SHADER_VARIANTS];
    render_mesh sky;
} gl_state;

static bool create_context(render_device *device, const render_desc *desc) {
    gl_state *gl = device->state;
    if (!window_start(device, desc)) {
        return false;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    gl->window = window_open(device, desc, SDL_WINDOW_OPENGL);
    gl->context = gl->window ? SDL_GL_CreateContext(gl->window) : NULL;
    if (!gl->context) {
        render_fail(device, "cannot start OpenGL 3.3", SDL_GetError());
        return false;
    }
#ifdef RENDER_KEEP_DRIVER
    // Once Mesa's driver is unloaded, a leak checker takes what its globals held for leaks.
    dlopen("libgallium_dri.so", RTLD_LAZY | RTLD_NOLOAD);
#endif
    SDL_GL_SetSwapInterval(device->info.visible);
    return true;
}

static void gl_open(render_device *device, const render_desc *desc) {
    gl_state *gl = device->state;
    if (desc->output != RENDER_HOSTED && !create_context(device, desc)) {
        return;
    }
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 33) {
        render_fail(device, "cannot start OpenGL 3.3", "the context is missing or too old");
        return;
    }
    if (shape_create("sphere", &gl->sky)) {
        render_fail(device, "cannot start OpenGL 3.3", "out of memory");
        return;
    }
    const char *name = (const char *)glGetString(GL_RENDERER);
    gl->software = strstr(name, "llvmpipe") || strstr(name, "softpipe");
    GLint most;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    gl->samples = desc->samples ? desc->samples : gl->software && device->info.visible ? 1 : 4;
    gl->samples = gl->samples <= 1 ? 0 : gl->samples < most ? gl->samples : most;
    glGenFramebuffers(2, gl->framebuffers);
    glGenRenderbuffers(3, gl->renderbuffers);
    gl->ready = true;
}

static void gl_close(render_device *device) {
    gl_state *gl = device->state;
    if (gl->ready) {
        for (int i = 0; i < SHADER_VARIANTS; i++) {
            glDeleteProgram(gl->programs[i]);
        }
        glDeleteFramebuffers(2, gl->framebuffers);
        glDeleteRenderbuffers(3, gl->renderbuffers);
    }
    if (gl->context) {
        SDL_GL_DeleteContext(gl->context);
    }
    if (gl->window) {
        window_close(gl->window);
    }
    mesh_free(&gl->sky);
}

static bool gl_poll(render_device *device, render_event *event) {
    return window_poll(device, ((gl_state *)device->state)->window, event);
}

// Textures and meshes

static void release_texture(void *texture) {
    glDeleteTextures(1, texture);
}

static void bind_texture(render_device *device, GLenum unit, const render_image *image, GLint wrap) {
    gl_state *gl = device->state;
    GLuint *texture = image ? render_copy_of(device, image, NULL, sizeof *texture, release_texture) : NULL;
    if (!texture) {
        return;
    }
    bool fresh = !*texture;
    if (fresh) {
        glGenTextures(1, texture);
    }
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, *texture);
    if (fresh) {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->size.width, image->size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image->pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                        gl->software ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

enum { VERTICES, INDICES, INSTANCES };

typedef struct gl_mesh {
    GLuint array, buffers[3];
} gl_mesh;

static void release_mesh(void *data) {
    gl_mesh *mesh = data;
    glDeleteVertexArrays(1, &mesh->array);
    glDeleteBuffers(3, mesh->buffers);
}

static void set_attribute(GLuint location, GLint count, GLenum type, size_t offset) {
    bool per_instance = location >= AT_INSTANCE;
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, per_instance);
    glVertexAttribPointer(location, count, type, type != GL_FLOAT,
                          per_instance ? sizeof(render_instance) : sizeof(render_vertex),
                          (const void *)offset); // NOLINT(performance-no-int-to-ptr): OpenGL takes an offset so.
}

static void upload_mesh(gl_mesh *copy, const render_mesh *mesh) {
    glGenVertexArrays(1, &copy->array);
    glGenBuffers(3, copy->buffers);
    glBindVertexArray(copy->array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->buffers[INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, mesh->index_count * sizeof(uint32_t), mesh->indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, copy->buffers[VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, mesh->vertex_count * sizeof(render_vertex), mesh->vertices, GL_STATIC_DRAW);
    set_attribute(AT_POSITION, 3, GL_FLOAT, offsetof(render_vertex, position));
    set_attribute(AT_NORMAL, 3, GL_FLOAT, offsetof(render_vertex, normal));
    set_attribute(AT_UV, 2, GL_FLOAT, offsetof(render_vertex, uv));
    set_attribute(AT_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(render_vertex, color));
    glBindBuffer(GL_ARRAY_BUFFER, copy->buffers[INSTANCES]);
    for (GLuint i = 0; i < sizeof(render_instance) / sizeof(vec4); i++) {
        set_attribute(AT_INSTANCE + i, 4, GL_FLOAT, i * sizeof(vec4));
    }
}

// Drawing

static void set_enabled(GLenum feature, bool enabled) {
    (enabled ? glEnable : glDisable)(feature);
}

static void use_program(render_device *device, const render_batch *batch, const float *clip) {
    gl_state *gl = device->state;
    const render_material *material = batch->material;
    bool adds = material->blend == RENDER_ADD;
    unsigned features = (adds || material->unlit ? 0 : SHADER_LIT) | (adds && batch->mesh ? SHADER_SOFT : 0) |
                        (material->texture ? SHADER_TEXTURE : 0) | (material->glow_texture ? SHADER_GLOW_TEXTURE : 0);
    if (!gl->programs[features]) {
        gl->programs[features] = gl_compile_program(device, features);
    }
    GLuint program = gl->programs[features];
    const render_view *view = &device->view;
    const float *direction = view->light_direction;
    mat4 camera;
    glm_mat4_inv(MAT(view->view), camera);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip"), 1, GL_FALSE, clip);
    glUniform4fv(glGetUniformLocation(program, "eye"), 1, camera[view->projection[15] == 0 ? 3 : 2]);
    glUniform3f(glGetUniformLocation(program, "to_light"), -direction[0], -direction[1], -direction[2]);
    glUniform3fv(glGetUniformLocation(program, "light"), 1, view->light_color);
    glUniform3fv(glGetUniformLocation(program, "ambient"), 1, view->ambient);
    glUniform4fv(glGetUniformLocation(program, "color"), 1, material->color);
    glUniform3fv(glGetUniformLocation(program, "glow"), 1, material->glow);
    glUniform1f(glGetUniformLocation(program, "shine"), material->shine);
    glUniform1f(glGetUniformLocation(program, "solid"), material->blend == RENDER_SOLID);
    glUniform1i(glGetUniformLocation(program, "glow_texture"), 1);
}

static void draw_through(render_device *device, const render_batch *batch, const float *clip, GLint wrap) {
    const render_material *material = batch->material;
    const render_mesh *mesh = shape_or_square(batch->mesh);
    gl_mesh *copy = render_copy_of(device, mesh, NULL, sizeof *copy, release_mesh);
    use_program(device, batch, clip);
    bind_texture(device, GL_TEXTURE1, material->glow_texture, wrap);
    bind_texture(device, GL_TEXTURE0, material->texture, wrap);
    if (render_error(device)) {
        return;
    }
    bool culls = batch->mesh && !material->two_sided;
    bool blends = material->blend != RENDER_SOLID;
    for (size_t i = 0; i < batch->count; i++) {
        culls = culls && !is_mirror(batch->instances[i].matrix);
        blends = blends || batch->instances[i].color[3] < 1;
    }
    set_enabled(GL_CULL_FACE, culls);
    set_enabled(GL_BLEND, blends);
    glBlendFunc(GL_ONE, material->blend == RENDER_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(material->blend == RENDER_SOLID);

    if (!copy->array) {
        upload_mesh(copy, mesh);
    }
    glBindVertexArray(copy->array);
    glBindBuffer(GL_ARRAY_BUFFER, copy->buffers[INSTANCES]);
    glBufferData(GL_ARRAY_BUFFER, batch->count * sizeof(render_instance), batch->instances, GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL, (GLsizei)batch->count);
}

static void gl_draw(render_device *device, const render_batch *batch) {
    draw_through(device, batch, device->clip, batch->mesh ? GL_REPEAT : GL_CLAMP_TO_EDGE);
}

// A sphere around the eye, seen from inside, with its texture mirrored to make up for that.
static void draw_sky(render_device *device) {
    gl_state *gl = device->state;
    const float *scene = device->view.projection;
    mat4 clip;
    mat4 turn;
    glm_perspective(scene[15] == 0 ? 2 * atanf(1 / scene[5]) : 1, scene[5] / scene[0], 0.01F, 1, clip);
    glm_mat4_copy(MAT(device->view.view), turn);
    glm_vec3_zero(turn[3]);
    glm_mat4_mul(clip, turn, clip);
    render_material material = {{1, 1, 1, 1}, .texture = device->view.sky, .unlit = true, .two_sided = true};
    render_instance instance = {.color = {1, 1, 1, 1}, .region = {1, 0, 0, 1}};
    glm_mat4_identity(MAT(instance.matrix));
    glDisable(GL_DEPTH_TEST);
    draw_through(device, &(render_batch){&gl->sky, &material, &instance, 1}, clip[0], GL_CLAMP_TO_EDGE);
}

// Frames

static void attach(gl_state *gl, int buffer, int samples, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, gl->renderbuffers[buffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, gl->size.width, gl->size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, gl->renderbuffers[buffer]);
}

static void resize(render_device *device) {
    gl_state *gl = device->state;
    gl->size = device->info.size;
    glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[PLAIN]);
    attach(gl, PLAIN, 0, GL_RGB8, GL_COLOR_ATTACHMENT0);
    if (gl->samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[SAMPLED]);
        attach(gl, SAMPLED, gl->samples, GL_RGB8, GL_COLOR_ATTACHMENT0);
    }
    attach(gl, DEPTH, gl->samples, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        render_fail(device, "cannot begin a frame", "OpenGL has no framebuffer of this size");
    }
}

static void bind_scene(gl_state *gl, GLenum target) {
    glBindFramebuffer(target, gl->framebuffers[gl->samples ? SAMPLED : PLAIN]);
}

static void gl_begin(render_device *device) {
    gl_state *gl = device->state;
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    // A frame may be begun again without having been presented.
    if ((GLuint)bound != gl->framebuffers[PLAIN] && (GLuint)bound != gl->framebuffers[SAMPLED]) {
        gl->host_draw = bound;
        glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &gl->host_read);
    }
    if (memcmp(&gl->size, &device->info.size, sizeof gl->size) != 0) {
        resize(device);
    }
    bind_scene(gl, GL_FRAMEBUFFER);
    glViewport(0, 0, gl->size.width, gl->size.height);
    glDisable(GL_SCISSOR_TEST);
    glBlendEquation(GL_FUNC_ADD);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearColor(device->view.background[0], device->view.background[1], device->view.background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (device->view.sky) {
        draw_sky(device);
    }
    glEnable(GL_DEPTH_TEST);
}

static void copy_to(const gl_state *gl, GLuint framebuffer, int x, int y) {
    render_size size = gl->size;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, size.width, size.height, x, y, x + size.width, y + size.height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

// Leaves the finished picture bound for reading.
static void resolve(gl_state *gl) {
    if (gl->samples) {
        bind_scene(gl, GL_READ_FRAMEBUFFER);
        copy_to(gl, gl->framebuffers[PLAIN], 0, 0);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->framebuffers[PLAIN]);
}

static void gl_read_pixels(render_device *device, render_color *pixels) {
    gl_state *gl = device->state;
    resolve(gl);
    for (int y = 0; y < gl->size.height; y++) {
        glReadPixels(0, gl->size.height - 1 - y, gl->size.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels + y * gl->size.width);
    }
    bind_scene(gl, GL_FRAMEBUFFER);
}

static void gl_present(render_device *device) {
    gl_state *gl = device->state;
    if (device->info.visible && gl->size.width > 0) {
        resolve(gl);
        copy_to(gl, (GLuint)gl->host_draw, device->area_x, device->area_y);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)gl->host_draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)gl->host_read);
    if (!gl->window) {
        return; // The errors and the swap are the host's.
    }
    GLenum error = glGetError();
    if (error != GL_NO_ERROR) {
        render_fail(device, "cannot draw", error == GL_OUT_OF_MEMORY ? "out of memory" : "OpenGL refused a call");
    }
    if (device->info.visible) {
        SDL_GL_SwapWindow(gl->window);
    } else {
        glFinish(); // Or frames would queue up, and seem to cost nothing.
    }
}

const render_backend render_backend_gl = {
    .name = "gl",
    .state_size = sizeof(gl_state),
    .open = gl_open,
    .close = gl_close,
    .poll = gl_poll,
    .begin = gl_begin,
    .draw = gl_draw,
    .read_pixels = gl_read_pixels,
    .present = gl_present,
};
