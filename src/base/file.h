// Files, by UTF-8 paths. With WEFT_NO_FILES defined, each call fails with WEFT_ERROR_PLATFORM.
#ifndef WEFT_SRC_BASE_FILE_H
#define WEFT_SRC_BASE_FILE_H

#include "base/bytes.h"

// Appends the whole file. WEFT_ERROR_NOT_FOUND if there is none, WEFT_ERROR_LIMIT if it has more than `limit` bytes.
weft_status weft_file_read(wf_bytes *bytes, const char *path, size_t limit, wf_error *error);

// Gives the file what `produce` writes, or leaves it as it was: the bytes go to a new file beside it, which is flushed
// to the disk and then renamed. A link is followed and permissions are kept. A device or pipe is simply written to.
// `produce` sets the error when it fails, and a failure of the file then replaces that.
weft_status weft_file_replace(wf_heap *heap, const char *path,
                              weft_status (*produce)(weft_writer writer, void *context), void *context,
                              wf_error *error);

#endif
