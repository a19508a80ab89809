// Finds and changes the members of a JSON object. It does not validate, since the host sends only
// valid JSON, but it never reads past the end of any text.

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static const char SPACE[] = " \t\r\n";

typedef struct {
    const char *start, *end;
} span;

/// From a string's opening quote to just after its closing one.
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++) {
        if (*at == '\\' && at[1]) at++;
    }
    return *at ? at + 1 : at;
}

static const char *skip_value(const char *at) {
    if (!strchr("\"[{", *at)) return at + strcspn(at, ",]} \t\r\n");
    size_t depth = 0;
    while (*at) {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' ? skip_string(at) : at + 1;
        if (depth == 0) break;
    }
    return at;
}

/// Reads a `\uXXXX` escape, if there is one at `*at`.
static bool read_unit(const char **at, uint32_t *unit) {
    if (strncmp(*at, "\\u", 2) != 0) return false;
    for (size_t i = 2; i < 6; i++) {
        if (!isxdigit((unsigned char)(*at)[i])) return false;
    }
    char digits[5] = {0};
    *unit = (uint32_t)strtoul(memcpy(digits, *at + 2, 4), NULL, 16);
    *at += 6;
    return true;
}

static void append_utf8(tenter_buffer *out, uint32_t point) {
    static const uint8_t LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char bytes[4];
    for (size_t i = extra; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3F));
    bytes[0] = (char)(LEADS[extra] | point);
    tenter_append(out, bytes, extra + 1);
}

/// The content of the string whose opening quote is at `at`.
static tenter_string unquote(const char *at) {
    static const char LETTERS[] = "bfnrt", CONTROLS[] = "\b\f\n\r\t";
    tenter_buffer out = {0};
    for (at++;;) {
        size_t plain = strcspn(at, "\"\\");
        tenter_append(&out, at, plain);
        at += plain;
        if (*at != '\\' || !at[1]) return (tenter_string){(uint8_t *)out.text, out.length};

        uint32_t point, low;
        if (read_unit(&at, &point)) {
            bool is_pair = point >> 10 == 0xD800 >> 10 && read_unit(&at, &low);
            append_utf8(&out, is_pair ? 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF)) : point);
        } else {
            const char *letter = strchr(LETTERS, at[1]);
            tenter_append(&out, letter ? &CONTROLS[letter - LETTERS] : &at[1], 1);
            at += 2;
        }
    }
}

/// Where a member's value is. If a key is repeated, the last one counts, as it does in the host.
static span find(const char *object, const char *key) {
    span found = {0};
    const char *at = object + strspn(object, SPACE);
    if (*at != '{') return found;
    do {
        at += 1 + strspn(at + 1, SPACE);
        if (*at != '"') break;
        tenter_string name = unquote(at);
        at = skip_string(at);
        at += strspn(at, ": \t\r\n");
        span value = {at, skip_value(at)};
        if (tenter_equals(name, key)) found = value;
        free(name.ptr);
        at = value.end + strspn(value.end, SPACE);
    } while (*at == ',');
    return found;
}

const char *tenter_json_member(const char *object, const char *key) {
    span value = find(object, key);
    return value.start ? tenter_copy(value.start, (size_t)(value.end - value.start)) : NULL;
}

const char *tenter_json_string(const char *object, const char *key) {
    span value = find(object, key);
    if (!value.start || *value.start != '"') return NULL;
    tenter_string text = unquote(value.start);
    // A guard would judge only the part before the zero.
    if (memchr(text.ptr, '\0', text.len)) return tenter_fail("%s holds a zero byte", key);
    return tenter_chars(text);
}

const char *tenter_json_with(const char *object, const char *key, const char *value) {
    span old = find(object, key);
    if (old.start) {
        return tenter_format("%.*s%s%s", (int)(old.start - object), object, value, old.end);
    }
    const char *members = strchr(object, '{');
    if (!members++) return tenter_fail("cannot set %s in something that is no JSON object", key);
    bool is_empty = members[strspn(members, SPACE)] == '}';
    return tenter_format("{%s:%s%s%s", tenter_json_quote(key), value, is_empty ? "" : ",", members);
}

const char *tenter_json_quote(const char *text) {
    tenter_buffer out = {0};
    tenter_append(&out, "\"", 1);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '"' || byte == '\\') {
            char escape[sizeof "\\u0000"];
            tenter_append(&out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", byte));
        } else {
            tenter_append(&out, text, 1);
        }
    }
    tenter_append(&out, "\"", 1);
    return out.text;
}
