// The program's window: SDL, OpenGL and Dear ImGui's frames.
#ifndef EDITOR_WINDOW_H
#define EDITOR_WINDOW_H

#include <SDL_events.h>
#include <imgui.h>

#include <string>
#include <vector>

enum Modifier { CTRL = 1, SHIFT = 2, ALT = 4 };

/// A key, by the user's layout, with the modifiers that were held.
struct Chord {
    SDL_Keycode key = 0;
    int modifiers = 0;

    bool operator==(const Chord &other) const {
        return key == other.key && modifiers == other.modifiers;
    }
};

/// Dear ImGui samples the state of keys and buttons once a frame, so it would lose a click that is shorter than a slow
/// frame. The window therefore queues events and hands over one change a frame. Frames that only work off the queue are
/// not shown, and cost little.
class Window {
  public:
    /// Returns what went wrong, or nothing. The size shrinks to fit the screen.
    std::string open(int width, int height);
    void close();

    /// Sleeps until there is an event, at most that long.
    void wait(int milliseconds);

    /// Whether another frame is needed before the picture is up to date with the input.
    bool has_input() const;

    void begin_frame();
    void end_frame();

    /// Whether the last frame would look different from what is on the screen.
    bool needs_showing();

    /// Between these two, draw what lies behind the interface.
    void clear();
    void show();

    void set_title(const std::string &text);

    Chord pressed;             ///< In this frame.
    bool close_wanted = false; ///< In this frame.
    unsigned long presses = 0; ///< Of keys and buttons, since the start.

  private:
    void feed_input();
    bool apply(const SDL_Event &event);

    SDL_Window *window = nullptr;
    SDL_GLContext context = nullptr;
    std::string title;

    std::vector<SDL_Event> queue;
    size_t next_event = 0;
    int settling = 0; // Frames to go before the next event: a popup takes a few to open and to get the keyboard.
    ImVec2 pointer{-FLT_MAX, -FLT_MAX};
    bool buttons[3] = {};
    int modifiers = 0;

    ImGuiID shown = 0; // A hash of the picture on the screen.
};

#endif
