#include "base/executable.h"

typedef struct wf_executable {
    const char *bytes;
    size_t size;
    bool whole; // Until something is asked for that lies beyond the end.
} wf_executable;

static bool executable_has(wf_executable *file, uint64_t offset, uint64_t size) {
    file->whole &= !size || (offset <= file->size && size <= file->size - offset);
    return file->whole;
}

// A number of 2, 4 or 8 bytes. Only a file in the machine's own byte order can be loaded.
static uint64_t executable_number(wf_executable *file, uint64_t offset, size_t size) {
    uint16_t small = 0;
    uint32_t medium = 0;
    uint64_t large = 0;
    if (executable_has(file, offset, size)) {
        memcpy(size == 2 ? (void *)&small : size == 4 ? (void *)&medium : (void *)&large, file->bytes + offset, size);
    }
    return small | medium | large;
}

#if defined(_WIN32)

bool weft_executable_is_whole(const char *bytes, size_t size, size_t *span) {
    enum { SECTION_BYTES = 40 };
    wf_executable file = {bytes, size, size >= 2 && memcmp(bytes, "MZ", 2) == 0};
    const uint64_t header = executable_number(&file, 0x3c, 4), optional = header + 24;
    if (!executable_has(&file, header, 4) || memcmp(bytes + header, "PE\0", 4) != 0) {
        return false;
    }
    const uint64_t count = executable_number(&file, header + 6, 2);
    const uint64_t sections = optional + executable_number(&file, header + 20, 2);
    for (uint64_t at = sections; at < sections + count * SECTION_BYTES; at += SECTION_BYTES) {
        executable_has(&file, executable_number(&file, at + 20, 4), executable_number(&file, at + 16, 4));
    }
    *span = (size_t)executable_number(&file, optional + 56, 4);
    return file.whole;
}

#elif defined(__APPLE__)

// The loader checks a file's length itself, and picks the part of a universal one.
bool weft_executable_is_whole(const char *bytes, size_t size, size_t *span) {
    wf_executable file = {bytes, size, true};
    *span = 0;
    return executable_number(&file, 0, 4) != 0;
}

size_t weft_executable_loaded_span(const char *base) {
    enum { HEADER_BYTES = 32, SEGMENT_COMMAND = 0x19 };
    wf_executable file = {base, SIZE_MAX, true};
    uint64_t at = HEADER_BYTES, start = UINT64_MAX, end = 0;
    for (uint64_t left = executable_number(&file, 16, 4); left > 0; left--) {
        if (executable_number(&file, at, 4) == SEGMENT_COMMAND) {
            const uint64_t address = executable_number(&file, at + 24, 8);
            start = MIN(start, address);
            end = MAX(end, address + executable_number(&file, at + 32, 8));
        }
        at += executable_number(&file, at + 4, 4);
    }
    return (size_t)(end - start);
}

#else

// The two classes of ELF differ in the size of a word, and in where a segment's flags lie.
bool weft_executable_is_whole(const char *bytes, size_t size, size_t *span) {
    enum { LOADED_SEGMENT = 1, DYNAMIC_SEGMENT = 2 };
    if (size < 16 || memcmp(bytes, "\177ELF", 4) != 0) {
        return false;
    }
    wf_executable file = {bytes, size, true};
    const size_t word = bytes[4] == 1 ? 4 : 8;
    const uint64_t segments = executable_number(&file, 24 + word, word);
    const uint64_t sections = executable_number(&file, 24 + 2 * word, word), sizes = 30 + 3 * word;
    const uint64_t segment_size = executable_number(&file, sizes, 2);
    const uint64_t section_size = executable_number(&file, sizes + 4, 2);
    const uint64_t section_count = executable_number(&file, sizes + 6, 2);
    uint64_t start = UINT64_MAX, end = 0;
    bool linked = false;
    for (uint64_t i = 0, count = executable_number(&file, sizes + 2, 2); i < count && file.whole; i++) {
        const uint64_t at = segments + i * segment_size, type = executable_number(&file, at, 4);
        const uint64_t offset = executable_number(&file, at + word, word);
        const uint64_t address = executable_number(&file, at + 2 * word, word);
        if (type == LOADED_SEGMENT && executable_has(&file, offset, executable_number(&file, at + 4 * word, word))) {
            start = MIN(start, address - offset);
            end = MAX(end, address + executable_number(&file, at + 5 * word, word));
        }
        linked |= type == DYNAMIC_SEGMENT && executable_number(&file, offset, word) != 0;
    }
    // A file that was given its full length at once has zeros where the writer has yet to come.
    const bool finished =
        section_count < 2 || executable_number(&file, sections + (section_count - 1) * section_size + 4, 4) != 0;
    *span = (size_t)(end - start);
    return executable_has(&file, sections, section_count * section_size) && linked && finished && start < end;
}

#endif
