// Copied entities, as a scene in JSON. That holds no references to entities outside it, so they are kept here for a
// paste into the same world.
#ifndef EDITOR_CLIPBOARD_H
#define EDITOR_CLIPBOARD_H

#include "entities.h"

class Clipboard {
  public:
    /// The entities with their subtrees. Returns the text for the system's clipboard, which is empty on failure.
    std::string copy(weft_world *world, const Entities &roots);

    /// If `text` is that of the last copy, references lead out of it as they did, and those to originals that have been
    /// destroyed since lead to what is pasted.
    bool paste(weft_world *world, const char *text, Entities &roots) const;

  private:
    /// Saved, and not cloned, so that it outlasts a reload that changes its type.
    struct Value {
        weft_entity holder;
        weft_component type;
        std::string saved;
    };

    std::string last_text;
    std::vector<Value> leading_out;
};

#endif
