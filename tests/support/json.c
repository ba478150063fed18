// Each skip_ function returns the end of what it names, or NULL if that is malformed or it was given NULL.
#include "json.h"

#include <string.h>

static const char *skip_space(const char *at) {
    return at ? at + strspn(at, " \t\r\n") : NULL;
}

static const char *skip_digits(const char *at) {
    size_t count = at ? strspn(at, "0123456789") : 0;
    return count ? at + count : NULL;
}

static const char *skip_number(const char *at) {
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.') {
        at = skip_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    return at;
}

static const char *skip_string(const char *at) {
    if (!at || *at++ != '"') {
        return NULL;
    }
    for (; *at != '"'; at++) {
        if ((unsigned char)*at < ' ') {
            return NULL;
        }
        if (*at == '\\') {
            at++;
            bool known = *at == 'u' ? strspn(at + 1, "0123456789abcdefABCDEF") >= 4 : *at && strchr("\"\\/bfnrt", *at);
            if (!known) {
                return NULL;
            }
        }
    }
    return at + 1;
}

static const char *skip_value(const char *at);

static const char *skip_members(const char *at, char closing) {
    at = skip_space(at);
    if (*at == closing) {
        return at + 1;
    }
    for (;; at++) {
        if (closing == '}') {
            at = skip_space(skip_string(skip_space(at)));
            at = at && *at == ':' ? at + 1 : NULL;
        }
        at = skip_space(skip_value(at));
        if (!at || *at != ',') {
            return at && *at == closing ? at + 1 : NULL;
        }
    }
}

static const char *skip_value(const char *at) {
    static const char *const words[] = {"true", "false", "null"};
    at = skip_space(at);
    if (!at) {
        return NULL;
    }
    if (*at == '{' || *at == '[') {
        return skip_members(at + 1, *at == '{' ? '}' : ']');
    }
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (strncmp(at, words[i], strlen(words[i])) == 0) {
            return at + strlen(words[i]);
        }
    }
    return *at == '"' ? skip_string(at) : skip_number(at);
}

bool json_is_valid(const char *text) {
    const char *end = skip_space(skip_value(text));
    return end && *end == '\0';
}
