// A component that stands for one that owns something. A ledger follows every value from construction to release.
#ifndef TESTS_OWNED_H
#define TESTS_OWNED_H

#include <weft/weft.h>

WEFT_BEGIN_DECLS_

#define OWNED_DEFAULT 77

typedef struct Owned {
    uint64_t payload;
    size_t serial;
    const struct Owned *self; ///< Like a short std::string, it does not survive being moved by its bytes.
} Owned;
WEFT_REFLECT(Owned, payload);

typedef struct owned_ledger {
    size_t live;
    size_t issued;
    size_t released;
    size_t fail_in;    ///< If not 0, the construct or copy of this number from now fails.
    const char *fault; ///< A value that was misused, or NULL.

    /// Optional: runs inside the destroy hook.
    void (*on_release)(const Owned *value, weft_world *world, weft_entity entity);

    bool *alive;
    size_t capacity;
} owned_ledger;

weft_hooks owned_hooks(owned_ledger *ledger);

/// Registers a type with the layout of Owned. Under the name "Owned", the typed macros find it.
weft_component owned_register(weft_world *world, owned_ledger *ledger, const char *name, weft_storage storage);

/// Makes and releases a value of the caller's own.
void owned_init(owned_ledger *ledger, Owned *value, uint64_t payload);
void owned_release(owned_ledger *ledger, Owned *value);

bool owned_is_live(const owned_ledger *ledger, const Owned *value);

/// Frees the ledger. Returns NULL if each value was released exactly once, else what went wrong.
const char *ledger_close(owned_ledger *ledger);

WEFT_END_DECLS_

#endif
