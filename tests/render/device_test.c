// Opening devices, their events, and drawing inside a host's window.
#define _XOPEN_SOURCE 700
#include "stage.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <epoxy/gl.h>
#include <stdlib.h>

static void assert_refused(render_desc desc, const char *part) {
    render_device *device = render_open(&desc);
    ASSERT_CONTAINS(render_error(device), part);
    // The later calls do nothing.
    render_begin(device, &(render_view){0});
    render_print(device, 0, 0, (render_color){0}, "text");
    render_present(device);
    render_close(device);
}

static void have_no_screen(void) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    setenv("TERM", "dumb", 1);
}

Test(device, says_why_it_cannot_open) {
    have_no_screen();
    assert_refused((render_desc){.backend = "vulkan"},
                   "vulkan: there is no such backend (choose gl, sdl, term or none)");
    assert_refused((render_desc){.backend = "gl", .output = RENDER_ON_SCREEN}, "there is no display");
    assert_refused((render_desc){.backend = "sdl", .output = RENDER_ON_SCREEN}, "there is no display");
    assert_refused((render_desc){.backend = "term", .output = RENDER_ON_SCREEN}, "not a terminal");
    assert_refused((render_desc){.backend = "sdl", .output = RENDER_HOSTED}, "only gl");
    assert_refused((render_desc){.output = RENDER_HOSTED}, "the context is missing");
    assert_refused((render_desc){.size = {-1, 5}}, "from 1 to 16384");
}

Test(device, falls_back_to_gl_off_screen_and_without_opengl_to_sdl) {
    have_no_screen();
    for (int i = 0; i < 2; i++) {
        render_device *device = render_open(&(render_desc){0});
        ASSERT_TRUE(!render_error(device) && !render_get_info(device).visible);
        cr_assert_str_eq(render_get_info(device).backend, i ? "sdl" : "gl");
        render_close(device);
        setenv("SDL_VIDEO_EGL_DRIVER", "libm.so.6", 1);
    }
}

Test(device, reports_a_screenshot_that_cannot_be_taken) {
    stage_open("sdl");
    draw_frame();
    render_save_png(stage.device, in_project("missing/a.png"));
    ASSERT_CONTAINS(render_error(stage.device), "missing/a.png: No such file or directory");
    stage_close();

    stage_open("none");
    render_save_png(stage.device, in_project("a.png"));
    ASSERT_CONTAINS(render_error(stage.device), "draws nothing");
    stage_close();
}

static render_event translated(SDL_Event raw) {
    render_event last = {0};
    SDL_PushEvent(&raw);
    for (render_event event; render_poll(stage.device, &event);) {
        last = event;
    }
    return last;
}

Test(device, passes_on_a_windows_events) {
    stage_open("gl");
    ASSERT_EQUAL(translated((SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_LEFT}}).key, RENDER_KEY_LEFT);
    ASSERT_EQUAL(translated((SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_ESCAPE}}).key, RENDER_KEY_ESCAPE);
    ASSERT_EQUAL(translated((SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_r}}).type, 0);
    ASSERT_EQUAL(translated((SDL_Event){.text = {SDL_TEXTINPUT, .text = "r"}}).key, 'r');
    ASSERT_EQUAL(translated((SDL_Event){.motion = {SDL_MOUSEMOTION, .xrel = 3}}).type, 0);
    render_event drag = translated((SDL_Event){.motion = {SDL_MOUSEMOTION, .state = SDL_BUTTON_RMASK, .yrel = -4}});
    ASSERT_TRUE(drag.type == RENDER_EVENT_DRAG && drag.button == RENDER_BUTTON_RIGHT && drag.dy == -4);
    render_event press = translated((SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = 7}});
    ASSERT_TRUE(press.type == RENDER_EVENT_PRESS && press.button == RENDER_BUTTON_LEFT && press.x == 7);
    ASSERT_EXACTLY(translated((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = 2}}).dy, 2);
    ASSERT_EQUAL(translated((SDL_Event){.type = SDL_QUIT}).type, RENDER_EVENT_QUIT);

    SDL_SetWindowSize(SDL_GL_GetCurrentWindow(), 100, 60);
    ASSERT_EQUAL(translated((SDL_Event){.type = SDL_USEREVENT}).type, RENDER_EVENT_RESIZE);
    ASSERT_EQUAL(render_get_info(stage.device).size.width, 100);
    draw_frame();
    stage_close();
}

static render_color host_pixel(int x, int y) {
    render_color color;
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    return color;
}

Test(device, draws_into_a_part_of_a_hosts_window) {
    // The stage's own device stands in for the host: it has a window and a current context.
    stage_open("gl");
    render_device *device = render_open(&(render_desc){.output = RENDER_HOSTED});
    weft_world *world = weft_world_create(NULL);
    ASSERT_TRUE(renderer_import(world, device, NULL) != NULL);
    Sprite sprite = sprite_of("", 1, 1);
    WEFT_SPAWN(world, (Camera, 0, 2, -1, 1), (Sky, .color = {0, 1, 0}), Transform, WEFT_FROM(Sprite, &sprite));

    for (int width = 100; width <= 200; width += 100) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClearColor(0, 0, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_SCISSOR_TEST); // As a user interface leaves it.
        glScissor(0, 0, 1, 1);
        render_set_area(device, 20, 30, (render_size){width, 100});
        ASSERT_EQUAL(weft_progress(world, 0), WEFT_OK);
        render_present(device);
        ASSERT_TRUE(!render_error(device) && glGetError() == GL_NO_ERROR);
        assert_color(host_pixel(19, 30), (render_color){0, 0, 255, 0}, 0, __FILE__, __LINE__);
        assert_color(host_pixel(20, 30), (render_color){0, 255, 0, 0}, 0, __FILE__, __LINE__);
        assert_color(host_pixel(20 + width / 2, 80), (render_color){255, 255, 255, 0}, 0, __FILE__, __LINE__);
        assert_color(host_pixel(19 + width, 129), (render_color){0, 255, 0, 0}, 0, __FILE__, __LINE__);
        assert_color(host_pixel(19 + width, 130), (render_color){0, 0, 255, 0}, 0, __FILE__, __LINE__);
    }
    weft_world_destroy(world);
    render_close(device);
    ASSERT_TRUE(SDL_GL_GetCurrentContext() != NULL);
    stage_close();
}
