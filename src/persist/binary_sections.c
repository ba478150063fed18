// The frame of a binary file, and its checksums.
//
// A table is checked just before it is spawned, so that it comes from memory once and not twice. Until then only its
// extent is relied on, and if the load fails in the meantime, damage is looked for as the likelier cause.
#include "persist/binary_load.h"

#include "base/checksum.h"

wf_section weft_section_take(wf_cursor *file, uint64_t previous) {
    const unsigned char *kind = cursor_take(file, 1);
    const size_t size = cursor_count(file);
    const void *contents = cursor_take(file, size);
    return (wf_section){.kind = contents && kind ? *kind : 0U,
                        .contents = cursor_over(contents, contents ? size : 0),
                        .previous = previous,
                        .checksum = cursor_u64(file)};
}

static bool is_intact(const wf_document *document, const wf_section *section) {
    return section->checksum == weft_checksum_using(weft_world_has_avx2(document->loading->world),
                                                    section_seed(section->previous, section->kind),
                                                    section->contents.at, cursor_left(&section->contents));
}

static bool refuse_damaged(wf_document *document, const wf_section *section) {
    return weft_document_fail(
        document, NULL, WEFT_ERROR_SYNTAX,
        "the file is damaged: the %zu bytes from byte %zu on fail their checksum (use another copy)",
        cursor_left(&section->contents), offset_of(document, &section->contents));
}

static void blame_damage(wf_document *document) {
    wf_cursor file = cursor_over(document->bytes.text, document->bytes.size);
    cursor_take(&file, BINARY_MAGIC_BYTES);
    for (wf_section section = {.checksum = cursor_varint(&file)}; cursor_left(&file);) {
        section = weft_section_take(&file, section.checksum);
        if (section.kind == SECTION_TABLE && !is_intact(document, &section)) {
            document->loading->edit.status = WEFT_OK;
            refuse_damaged(document, &section);
            return;
        }
    }
}

static bool vouch(wf_document *document, const wf_block *block) {
    if (!block) {
        blame_damage(document);
    } else if (!is_intact(document, block->seal)) {
        refuse_damaged(document, block->seal);
    }
    return loading_ok(document->loading);
}

static bool check_start(wf_document *document, wf_cursor *file, uint64_t *version) {
    const void *magic = cursor_take(file, BINARY_MAGIC_BYTES);
    *version = cursor_varint(file);
    if (magic && (memcmp(magic, BINARY_MAGIC, BINARY_MAGIC_BYTES) != 0 || (!*version && !file->failed))) {
        return weft_document_fail(document, NULL, WEFT_ERROR_SYNTAX, "%s",
                                  memcmp(magic, BINARY_MAGIC, 5) == 0
                                      ? "the file's start is damaged, as by a transfer as text (copy it as binary)"
                                      : "this is not a file of Weft's");
    }
    return weft_document_check_version(document, NULL, *version);
}

bool weft_sections_open(wf_document *document, wf_cursor *sections) {
    wf_cursor file = cursor_over(document->bytes.text, document->bytes.size);
    wf_section section = {0};
    if (!check_start(document, &file, &section.checksum)) {
        return false;
    }
    *sections = file;
    const bool spawns_tables = document == document->loading->main;
    while (section.kind != SECTION_END) {
        section = weft_section_take(&file, section.checksum);
        if (file.failed) {
            return weft_document_fail(document, NULL, WEFT_ERROR_SYNTAX,
                                      "the file is cut short or damaged: it ends after %zu bytes (use another copy)",
                                      document->bytes.size);
        }
        if (!(spawns_tables && section.kind == SECTION_TABLE) && !is_intact(document, &section)) {
            return refuse_damaged(document, &section);
        }
    }
    document->vouch = vouch;
    return !cursor_left(&file) || weft_document_fail(document, NULL, WEFT_ERROR_SYNTAX,
                                                     "the file should end after %zu bytes, and has %zu more",
                                                     offset_of(document, &file), cursor_left(&file));
}
