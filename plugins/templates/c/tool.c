// Gives the model a `count_words` tool.

#include <string.h>

#include "tenter.h"

static const char SCHEMA[] = TENTER_JSON(
    {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]});
static const char SPACE[] = " \t\r\n";

static const char *count(const char *arguments) {
    const char *text = tenter_json_string(arguments, "text");
    if (!text) return NULL;
    size_t words = 0;
    for (; *(text += strspn(text, SPACE)); text += strcspn(text, SPACE)) words++;
    return tenter_format("%zu words", words);
}

const tenter_plugin plugin = {
    .name = "word-count",
    .tools = TENTER_TOOLS({
        .name = "count_words",
        .description = "Counts the words in a text.",
        .schema = SCHEMA,
        .read_only = true,
        .run = count,
    }),
};
