// A text file that says what the editor shows and where, so that a script can drive it with real input and without
// knowing its layout. docs/editor.md has the format.
#ifndef EDITOR_UI_MAP_H
#define EDITOR_UI_MAP_H

#include <imgui.h>

#include <initializer_list>
#include <string>

namespace ui {

/// Until this is called, the rest does nothing.
void start_map(const char *path);
bool is_mapping();

/// Names the panel or menu whose items are marked while it lives.
class Scope {
  public:
    explicit Scope(const char *name);
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    const char *outer;
};

/// Each enters what is visible of an item: the last one, or a part of the current window.
void mark(const std::string &label, const std::string &value = {});
void mark_area(const std::string &label, ImVec2 min, ImVec2 max, const std::string &value = {});

void add_map_line(std::initializer_list<std::string> fields);

/// At the start of each frame.
void clear_map();

/// Replaces the file if it would differ. Returns false, with errno set, if that fails.
bool write_map();

} // namespace ui

#endif
