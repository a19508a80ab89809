// Turns `plugin` into the JSON that wit/manifest.schema.json describes.

#include <string.h>

#include "internal.h"

// What the author left out is NULL, and stays out of the manifest.

static const char *text(const char *value) { return value ? tenter_json_quote(value) : NULL; }

static const char *flag(bool value) { return value ? "true" : NULL; }

static void set(const char **object, const char *key, const char *value) {
    if (value) *object = tenter_json_with(*object, key, value);
}

static void push(tenter_buffer *array, const char *value) {
    tenter_append(array, array->length ? "," : "[", 1);
    tenter_append(array, value, strlen(value));
}

static const char *finish(tenter_buffer array) {
    if (array.length) tenter_append(&array, "]", 1);
    return array.text;
}

static const char *texts(const char *const *list) {
    tenter_buffer array = {0};
    for (; list && *list; list++) push(&array, text(*list));
    return finish(array);
}

static const char *matcher(tenter_matcher calls) {
    const char *json = "{}";
    set(&json, "kinds", texts(calls.kinds));
    set(&json, "tools", texts(calls.tools));
    set(&json, "mentions", texts(calls.mentions));
    return json;
}

static const char *hooks(void) {
    const char *json = "{}";
    if (plugin.pre_tool_use.judge) set(&json, "pre-tool-use", matcher(plugin.pre_tool_use.calls));
    if (plugin.post_tool_use.judge)
        set(&json, "post-tool-use", matcher(plugin.post_tool_use.calls));
    if (plugin.stop) set(&json, "stop", "{}");
    if (plugin.subagent_stop) set(&json, "subagent-stop", "{}");
    if (plugin.prompt_submit) set(&json, "prompt-submit", "{}");
    if (plugin.session_start) set(&json, "session-start", "{}");
    if (plugin.session_end) set(&json, "session-end", "{}");
    return json;
}

static const char *rules(void) {
    tenter_buffer array = {0};
    for (const tenter_rule *rule = plugin.rules; rule && rule->id; rule++) {
        const char *json = "{}";
        set(&json, "id", text(rule->id));
        set(&json, "description", text(rule->description));
        push(&array, json);
    }
    return finish(array);
}

static const char *tools(void) {
    tenter_buffer array = {0};
    for (const tenter_tool *tool = plugin.tools; tool && tool->name; tool++) {
        const char *json = "{}";
        set(&json, "name", text(tool->name));
        set(&json, "description", text(tool->description));
        set(&json, "read-only", flag(tool->read_only));
        set(&json, "schema", tool->schema);
        push(&array, json);
    }
    return finish(array);
}

static const char *wants(void) {
    const char *json = "{}";
    set(&json, "read", texts(plugin.wants.read));
    set(&json, "write", texts(plugin.wants.write));
    set(&json, "http", texts(plugin.wants.http));
    set(&json, "env", texts(plugin.wants.env));
    set(&json, "run", texts(plugin.wants.run));
    set(&json, "verdicts", texts(plugin.wants.verdicts));
    return json;
}

const char *tenter_manifest(void) {
    const char *json = "{}";
    set(&json, "name", text(plugin.name));
    set(&json, "version", text(plugin.version));
    set(&json, "description", text(plugin.description));
    set(&json, "hooks", hooks());
    set(&json, "rules", rules());
    set(&json, "tools", tools());
    set(&json, "wants", wants());
    set(&json, "init", flag(plugin.init));
    set(&json, "settings", plugin.settings);
    return json;
}
