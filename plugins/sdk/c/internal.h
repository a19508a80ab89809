// What the SDK's files share. Not for plugins.

#ifndef TENTER_INTERNAL_H
#define TENTER_INTERNAL_H

#include <stdarg.h>

#include "tenter.h"

/// As realloc, but it ends the call if memory runs out.
void *tenter_resize(void *old, size_t size);
/// A C string as the bindings take it, without a copy. NULL is the empty string.
wit_string_t tenter_borrow(const char *text);
/// A copy of `length` bytes, with a zero byte after them.
char *tenter_copy(const char *text, size_t length);
/// As tenter_format.
char *tenter_vformat(const char *format, va_list arguments);
/// The manifest of `plugin`, as JSON.
const char *tenter_manifest(void);

/// Text that grows at its end, and always has a zero byte after it once it has been added to.
typedef struct {
    char *text;
    size_t length, capacity;
} tenter_buffer;
void tenter_append(tenter_buffer *buffer, const char *text, size_t length);

#endif
