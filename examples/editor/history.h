// The user's steps, for undo and redo.
//
// A step is one gesture: a click, a drag, or the typing in one box. While the scene is stopped that is one of Weft's
// transactions, which stays open over the frames. In play an open transaction would record the game too, so a step is
// one for each frame. Transactions do not record systems, so a step may instead be a change to one of those.
#ifndef EDITOR_HISTORY_H
#define EDITOR_HISTORY_H

#include <weft/system.h>

#include <string>
#include <vector>

struct SystemState {
    bool enabled, removed;
};

class History {
  public:
    void reset(weft_world *new_world);

    /// Call it before each change to the world. The first name of a gesture counts.
    void record(const std::string &name);

    /// Runs `change` as a step of its own, and takes it back if it returns false.
    template <typename Change>
    bool apply(const std::string &name, Change change) {
        finish();
        record(name);
        const bool done = change();
        done ? finish() : cancel();
        return done;
    }

    void change_system(const std::string &name, weft_system system, SystemState state);

    /// `widget` is the one that the user holds, or 0. The gesture lasts as long as that stays the same.
    void end_frame(unsigned widget);

    /// Each ends the gesture, if there is one: the first keeps its changes, and the second takes them back.
    void finish();
    void cancel();
    bool in_gesture() const;

    /// Closes the open transaction. The gesture goes on, and stays one step.
    void commit();

    /// NULL if there is no such step.
    const char *undo_name() const;
    const char *redo_name() const;
    void undo();
    void redo();

    /// In between, only the steps made in play can be undone. They are forgotten at the end.
    void begin_play();
    void end_play();

    /// Goes up with each change to the world, and `finished` when a gesture is over as well.
    unsigned long changes = 0, finished = 0;

  private:
    struct Step {
        std::string name;
        size_t transactions = 0;
        weft_system system{};
        SystemState before{}, after{};
    };

    void push(Step step);
    bool replay(const Step &step, bool forwards);

    weft_world *world = nullptr;
    std::vector<Step> steps;
    size_t done = 0; // The steps before this can be undone, and the others redone.

    std::string gesture; // Its name, or empty.
    unsigned gesture_widget = 0;
    bool gesture_has_step = false;
    bool recording = false;

    bool playing = false, edited_in_play = false;
    size_t done_before_play = 0;
};

#endif
