#include "window.h"

static bool may_have_display(void) {
#if defined(__linux__)
    // Left to itself SDL tries every driver, and some of them complain on stderr.
    return SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") || SDL_getenv("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

bool window_start(render_device *device, const render_desc *desc) {
    SDL_SetMainReady();
    if (desc->output == RENDER_OFF_SCREEN) {
        if (SDL_VideoInit("offscreen") != 0) {
            render_fail(device, "cannot draw off screen", SDL_GetError());
        }
    } else if (!may_have_display() || SDL_VideoInit(NULL) != 0 ||
               SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0 ||
               SDL_strcmp(SDL_GetCurrentVideoDriver(), "dummy") == 0) {
        render_fail(device, "cannot open a window", "there is no display");
    }
    if (render_error(device)) {
        window_close(NULL);
    }
    return !render_error(device);
}

SDL_Window *window_open(render_device *device, const render_desc *desc, Uint32 flags) {
    SDL_Window *window = SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, desc->size.width,
                                          desc->size.height, flags | SDL_WINDOW_RESIZABLE);
    if (window) {
        SDL_GetWindowSize(window, &device->info.size.width, &device->info.size.height);
    } else {
        render_fail(device, "cannot open a window", SDL_GetError());
        window_close(NULL);
    }
    return window;
}

void window_close(SDL_Window *window) {
    if (window) {
        SDL_DestroyWindow(window);
    }
    // This also gives Ctrl-C back, which SDL turns into an event.
    SDL_VideoQuit();
    SDL_Quit();
}

// The keys that type nothing. The others come as text, by the user's layout.
static int special_key(SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT:
        return RENDER_KEY_LEFT;
    case SDLK_RIGHT:
        return RENDER_KEY_RIGHT;
    case SDLK_UP:
        return RENDER_KEY_UP;
    case SDLK_DOWN:
        return RENDER_KEY_DOWN;
    default:
        return key < ' ' ? key : 0;
    }
}

static render_event key_event(int key) {
    return (render_event){key ? RENDER_EVENT_KEY : 0, .key = key};
}

static render_event drag_event(const SDL_MouseMotionEvent *motion) {
    render_button button = motion->state & SDL_BUTTON_LMASK   ? RENDER_BUTTON_LEFT
                           : motion->state & SDL_BUTTON_RMASK ? RENDER_BUTTON_RIGHT
                                                              : RENDER_BUTTON_MIDDLE;
    return (render_event){
        motion->state ? RENDER_EVENT_DRAG : 0, 0, button, motion->x, motion->y, motion->xrel, motion->yrel};
}

// The type is 0 for one that does not concern the host.
static render_event translate(const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        return (render_event){.type = RENDER_EVENT_QUIT};
    case SDL_KEYDOWN:
        return key_event(special_key(event->key.keysym.sym));
    case SDL_TEXTINPUT:
        return key_event(event->text.text[0] & 0x80 ? 0 : event->text.text[0]);
    case SDL_MOUSEBUTTONDOWN:
        return (render_event){event->button.button <= SDL_BUTTON_RIGHT ? RENDER_EVENT_PRESS : 0,
                              .button = event->button.button - SDL_BUTTON_LEFT, event->button.x, event->button.y};
    case SDL_MOUSEMOTION:
        return drag_event(&event->motion);
    case SDL_MOUSEWHEEL:
        return (render_event){RENDER_EVENT_WHEEL, .dy = event->wheel.preciseY};
    case SDL_WINDOWEVENT:
        return (render_event){.type = event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED ? RENDER_EVENT_RESIZE : 0};
    default:
        return (render_event){0};
    }
}

bool window_poll(render_device *device, SDL_Window *window, render_event *event) {
    for (SDL_Event raw; window && !event->type && SDL_PollEvent(&raw);) {
        *event = translate(&raw);
    }
    if (event->type == RENDER_EVENT_RESIZE) {
        SDL_GetWindowSize(window, &device->info.size.width, &device->info.size.height);
    }
    return event->type != 0;
}
