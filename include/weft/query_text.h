// Queries from text, for editors, consoles and scripts.
//
//     Position, !Frozen, ?Velocity, Targets(mothership), Health.current < 10
//
// The guide's page on queries for tools has the whole language.
#ifndef WEFT_QUERY_TEXT_H
#define WEFT_QUERY_TEXT_H

#include <weft/query.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_QUERY_TESTS 64 ///< Comparisons and alternatives in one text.

typedef struct weft_query_error {
    weft_status status;
    size_t column; ///< In characters from the start of the text, counting from 1. 0 if the text is not at fault.
    size_t offset, length; ///< The bytes to underline. The length is 0 if something is missing at the end.
    char message[256];     ///< Without the column.
    /// The name that was probably meant in the place of those bytes, or "".
    char suggestion[WEFT_MAX_NAME + 1];
    void *reserved[4];
} weft_query_error;

/// Returns an ordinary query, or null. The entities that the text names are looked up now.
/// If `error` is not NULL it is always filled in, and a failure is neither logged nor recorded as the world's last
/// error, so a filter box can call this at every keystroke.
WEFT_API weft_query weft_query_parse(weft_world *world, const char *text, weft_query_error *error);

WEFT_END_DECLS_

#endif
