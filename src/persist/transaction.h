// A transaction: how things were before it, for each component, place and life that it touched.
//
// Undoing one is recorded like any other change, and that recording is the transaction that redoes it. So whatever an
// undo sets off, by way of hooks or of deaths, can be redone too.
#ifndef WEFT_SRC_PERSIST_TRANSACTION_H
#define WEFT_SRC_PERSIST_TRANSACTION_H

#include "persist/timeline.h"

// In this order for each entity.
typedef enum wf_fact { FACT_LIFE, FACT_PLACE, FACT_COMPONENT } wf_fact;

typedef struct wf_record {
    weft_entity entity; // Null for the singletons.
    union {
        struct {
            weft_entity parent, next;
        };
        struct {
            const wf_type *type; // As it was then.
            void *value;
        };
    };
    uint32_t bytes; // Of the value, with what it owns.
    uint8_t fact;
    bool present; // It was alive, had been moved since, or had the component.
    bool keeps;   // The entity has died, and this record keeps its index.
} wf_record;

typedef struct wf_transaction {
    wf_record *records;
    uint32_t count, capacity;
    size_t bytes;
    uint64_t serial, replayed; // Ticks of the history.
    char name[];
} wf_transaction;

typedef struct wf_recording {
    wf_recorder recorder;
    wf_transaction *transaction;
    wf_multimap seen;           // From each fact to the entities that have a record of it, with its number.
    bool lenient;               // A change to a value that cannot be copied goes unrecorded, and is not refused.
    struct wf_recording *outer; // NULL, or the one that was open when this began. It goes on recording.
    weft_tie_ *ties;
} wf_recording;

// False if memory ran out.
bool weft_recording_begin(wf_recording *recording, weft_world *world, const char *name);

// For the innermost. Drops the records of what is as it was, and returns the transaction.
wf_transaction *weft_recording_end(wf_recording *recording, weft_world *world);

// Puts things back as the transaction has them. Records any error.
weft_status weft_transaction_apply(wf_transaction *transaction, weft_world *world, const char *call);

// Those that can be undone, and then those that can be redone. NULL past the end.
wf_transaction *weft_history_at(const weft_world *world, size_t index);

void weft_transaction_free(wf_transaction *transaction, weft_world *world);

#endif
