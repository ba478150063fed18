#include "base/output.h"

#include "base/utf8.h"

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

static void output_escape(wf_output *output, unsigned char byte) {
    if (byte == '"' || byte == '\\') {
        weft_output_format(output, "\\%c", byte);
    } else if (byte == '\n' || byte == '\t' || byte == '\r') {
        weft_output_text(output, byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : "\\r");
    } else {
        weft_output_format(output, "\\u%04x", byte < 0x80 ? byte : 0xdc00U | byte);
    }
}

void weft_output_escaped(wf_output *output, const char *text, size_t size) {
    size_t done = 0;
    for (size_t at = 0; at < size;) {
        const unsigned char byte = (unsigned char)text[at];
        const size_t plain =
            byte >= 0x80 ? weft_utf8_length(text + at, text + size) : byte >= 0x20 && byte != '"' && byte != '\\';
        at += plain;
        if (!plain) {
            weft_output_bytes(output, text + done, at - done);
            output_escape(output, byte);
            done = ++at;
        }
    }
    if (done < size) {
        weft_output_bytes(output, text + done, size - done);
    }
}

void weft_output_quoted(wf_output *output, const char *text, size_t size) {
    OUTPUT_LITERAL(output, "\"");
    weft_output_escaped(output, text, size);
    OUTPUT_LITERAL(output, "\"");
}
