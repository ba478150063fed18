#include "base/output.h"

bool weft_output_finish(wf_output *output) {
    if (output->used && !output->failed) {
        output->failed = !output->writer.write(output->buffer, output->used, output->writer.context);
    }
    output->used = 0;
    return !output->failed;
}

void weft_output_bytes(wf_output *output, const char *bytes, size_t size) {
    while (size) {
        if (output->used == sizeof output->buffer) {
            weft_output_finish(output);
        }
        size_t piece = MIN(size, sizeof output->buffer - output->used);
        memcpy(output->buffer + output->used, bytes, piece);
        output->used += piece;
        bytes += piece;
        size -= piece;
    }
}

void weft_output_text(wf_output *output, const char *text) {
    weft_output_bytes(output, text, strlen(text));
}

void weft_output_format(wf_output *output, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(text, sizeof text, format, arguments);
    va_end(arguments);
    weft_output_text(output, text);
}

void weft_output_escaped(wf_output *output, const char *text, size_t size) {
    for (const char *at = text; at < text + size; at++) {
        if (*at == '"' || *at == '\\') {
            weft_output_format(output, "\\%c", *at);
        } else if (*at == '\n' || *at == '\t' || *at == '\r') {
            weft_output_text(output, *at == '\n' ? "\\n" : *at == '\t' ? "\\t" : "\\r");
        } else if ((unsigned char)*at < 0x20) {
            weft_output_format(output, "\\u%04x", (unsigned)*at);
        } else {
            weft_output_bytes(output, at, 1);
        }
    }
}
