// The terminal on standard output, taken over for drawing. It is given back on exit, on Ctrl-C and Ctrl-Z, and when the
// process is ended by a signal or crashes. Signal handlers need globals, so a process has one.
#ifndef RENDER_TTY_H
#define RENDER_TTY_H

#include "../render.h"

/// False if standard output is not a terminal that can be drawn on.
bool tty_open(void);
void tty_close(void);

/// In cells.
render_size tty_size(void);

/// RENDER_EVENT_RESIZE also means that the screen must be drawn anew.
bool tty_poll(render_event *event);

/// Writes a frame, no sooner than a thirtieth of a second after the last. False if the terminal has gone.
bool tty_show(const char *bytes, size_t size);

#endif
