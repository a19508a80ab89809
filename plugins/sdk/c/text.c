// Memory and strings.

#define _GNU_SOURCE // For memmem and vasprintf.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static _Noreturn void run_out_of_memory(void) {
    fputs("out of memory\n", stderr);
    abort();
}

void *tenter_resize(void *old, size_t size) {
    void *memory = realloc(old, size);
    if (!memory && size) run_out_of_memory();
    return memory;
}

// The host allocates through this. The spare zero byte makes each of its strings a C string too.
__attribute__((export_name("cabi_realloc"))) void *cabi_realloc(void *old, size_t old_size,
                                                                size_t align, size_t size) {
    (void)old_size, (void)align; // malloc aligns to 16 bytes, and no WIT type needs more.
    char *memory = realloc(old, size + 1);
    // Printing would call the host, which is not allowed here.
    if (!memory) abort();
    memory[size] = '\0';
    return memory;
}

wit_string_t tenter_borrow(const char *text) {
    if (!text) text = "";
    return (wit_string_t){(uint8_t *)text, strlen(text)};
}

void tenter_append(tenter_buffer *buffer, const char *text, size_t length) {
    size_t needed = buffer->length + length + 1;
    if (needed > buffer->capacity) {
        buffer->capacity = needed + buffer->capacity;
        buffer->text = tenter_resize(buffer->text, buffer->capacity);
    }
    memcpy(buffer->text + buffer->length, text, length);
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
}

char *tenter_copy(const char *text, size_t length) {
    tenter_buffer copy = {0};
    tenter_append(&copy, text, length);
    return copy.text;
}

const char *tenter_chars(tenter_string text) { return text.len ? (const char *)text.ptr : ""; }

bool tenter_equals(tenter_string text, const char *other) {
    return text.len == strlen(other) && memcmp(tenter_chars(text), other, text.len) == 0;
}

bool tenter_contains(tenter_string text, const char *part) {
    return memmem(tenter_chars(text), text.len, part, strlen(part)) != NULL;
}

char *tenter_vformat(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) run_out_of_memory();
    return text;
}

char *tenter_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = tenter_vformat(format, arguments);
    va_end(arguments);
    return text;
}
