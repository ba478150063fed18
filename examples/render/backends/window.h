// An SDL window and its events, for the backends that have one. A process has one at a time.
#ifndef RENDER_WINDOW_H
#define RENDER_WINDOW_H

#include "../backend.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

/// Starts SDL's video on the display, or for RENDER_OFF_SCREEN with its offscreen driver. False after a failure.
bool window_start(render_device *device, const render_desc *desc);

/// Returns NULL after a failure, with SDL's video stopped again.
SDL_Window *window_open(render_device *device, const render_desc *desc, Uint32 flags);

/// Stops SDL too. These two allow NULL.
void window_close(SDL_Window *window);
bool window_poll(render_device *device, SDL_Window *window, render_event *event);

#endif
