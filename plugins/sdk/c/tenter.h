// Write a Tenter plugin in C. Define `plugin`, and `tenter build` does the rest.
//
// Memory: every call runs in a fresh instance, so nothing that the SDK returns needs freeing.
//
// Errors: a function that cannot do its job calls tenter_fail, and returns NULL or false. The hook
// or tool has then failed, whatever else it does, unless it calls tenter_recover.
//
// Files, variables and the clock are reached through the C library, as far as they are granted.
// Paths must be absolute, and all text for the host must be UTF-8.

#ifndef TENTER_H
#define TENTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bindings/wit.h"

#define TENTER_FORMAT(position) __attribute__((format(printf, position, position + 1)))

// Text and lists

/// UTF-8 text from the host: `len` bytes at `ptr`. It may hold zero bytes, and one follows it.
typedef wit_string_t tenter_string;

/// The text as a C string, which ends at its first zero byte.
const char *tenter_chars(tenter_string text);
/// Whether the whole text is `other`.
bool tenter_equals(tenter_string text, const char *other);
/// Whether `part` is anywhere in the text, after a zero byte too.
bool tenter_contains(tenter_string text, const char *part);
/// A new string, made as by printf.
char *tenter_format(const char *format, ...) TENTER_FORMAT(1);

/// Loops over a list from the host. `item` points to each element in turn.
#define TENTER_EACH(item, list)                                                                    \
    for (__typeof__(list) item##_list = (list), *item##_once = &item##_list; item##_once;          \
         item##_once = NULL)                                                                       \
        for (__typeof__(item##_list.ptr) item = item##_list.ptr;                                   \
             item < item##_list.ptr + item##_list.len; item++)

/// A list of strings for the SDK.
#define TENTER_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// The event. wit/host.wit and wit/shell.wit describe each field.

/// A tool call: the agent's `name` for the tool, and its `kind`, such as WIT_TYPES_TOOL_KIND_SHELL.
typedef wit_types_tool_call_t tenter_call;
typedef wit_event_session_info_t tenter_session_info;
typedef wit_event_list_path_t tenter_path_list;
typedef wit_list_string_t tenter_string_list;
typedef wit_shell_analysis_t tenter_analysis;

/// The session that the event or tool call belongs to.
tenter_session_info tenter_session(void);
/// The tool's input, as a JSON object.
const char *tenter_input(void);
/// The text of a shell call. Empty for any other call.
tenter_string tenter_command(void);
/// What a shell call would run: its `commands`, and the `gaps` that could not be followed.
tenter_analysis tenter_shell(void);
/// The same for other shell text, run in the absolute directory `cwd`.
tenter_analysis tenter_analyse(const char *text, const char *cwd);
/// What a read, write or search touches, each as `named` and `resolved`.
tenter_path_list tenter_paths(void);
/// Each piece of text that a write would put into a file.
tenter_string_list tenter_written(void);
/// What a fetch would fetch. Empty for any other call.
tenter_string tenter_url(void);
/// After a tool, its output. At a stop, the model's last message. At a prompt, the prompt.
tenter_string tenter_text(void);

// Verdicts. A hook that gives none passes. If several rules apply, give them all, so that
// switching one off hides no other. `rule` is the id of one of the plugin's rules.

/// Before a call: it must not run. The reason should say what to do instead.
void tenter_deny(const char *rule, const char *reason);
/// Before a call: a person must approve it.
void tenter_ask(const char *rule, const char *reason);
/// Before a call: it runs without asking, unless another guard objects. Needs the `allow` grant.
void tenter_allow(const char *rule, const char *reason);
/// Before a call: it runs with this JSON object as its input. Needs the `rewrite-input` grant.
void tenter_rewrite(const char *rule, const char *reason, const char *input);
/// After a call: the model is told the reason, beside the output.
void tenter_feedback(const char *rule, const char *reason);
/// After a call: the model is shown these bytes of UTF-8 instead. Needs the `rewrite-output` grant.
void tenter_replace(const char *rule, const char *reason, const char *text, size_t length);
/// At a stop, sends the model back to work. At a prompt, refuses it.
void tenter_object(const char *rule, const char *reason);

/// Fails the hook or tool with a message made as by printf. Returns NULL, for a tool to return.
void *tenter_fail(const char *format, ...) TENTER_FORMAT(1);
/// Takes back the first failure so far, and returns its message. NULL if there was none.
const char *tenter_recover(void);

// What every plugin may use

/// The plugin's `settings` table, as a JSON object that fits its schema.
const char *tenter_settings(void);
/// False if the operator has switched this rule off.
bool tenter_rule_enabled(const char *rule);
/// Tells the model something, whatever the verdict.
void tenter_add_context(const char *text);
/// Writes a line for the plugin's author, as printf does. The model never sees it.
void tenter_log(const char *format, ...) TENTER_FORMAT(1);
/// Tenter's own folders and its program, for guards that protect them.
tenter_string_list tenter_own_folders(void);

/// Who shares a stored value.
typedef enum {
    TENTER_SESSION = WIT_STATE_SCOPE_SESSION,
    TENTER_PROJECT = WIT_STATE_SCOPE_PROJECT,
} tenter_scope;

/// The value under `key`, or NULL if there is none.
const char *tenter_state_get(tenter_scope scope, const char *key);
/// Stores `value` under `key`. NULL deletes the key.
bool tenter_state_set(tenter_scope scope, const char *key, const char *value);
/// Replaces the value under `key` atomically, and returns the new one. NULL stands for no value.
/// `change` runs again if another call got there first.
const char *tenter_state_update(tenter_scope scope, const char *key,
                                const char *(*change)(const char *old));

// What needs a grant

/// A program's exit `code`, its `output` and its `errors`.
typedef wit_programs_exit_t tenter_exit;
/// Runs a program in the project's root, with no shell. `arguments` is a TENTER_LIST.
const tenter_exit *tenter_run(const char *const *arguments, const char *input);

typedef struct {
    /// GET if left out.
    const char *method;
    const char *url;
    /// A TENTER_LIST of each name followed by its value.
    const char *const *headers;
    const void *body;
    size_t body_length;
} tenter_request;

/// A `status`, `headers` and a `body`, which a zero byte follows.
typedef wit_http_response_t tenter_response;
/// Sends an HTTP request. A response of any status is a success; redirects are not followed.
const tenter_response *tenter_send(tenter_request request);

// JSON: enough to read and change the objects that the host hands over

/// JSON as a string literal, with no quotes to escape.
#define TENTER_JSON(...) #__VA_ARGS__
/// The JSON text of an object's member, or NULL if it has none.
const char *tenter_json_member(const char *object, const char *key);
/// The member's string, or NULL if it has none or is no string. One that holds a zero byte fails.
const char *tenter_json_string(const char *object, const char *key);
/// A copy of the object in which `key` has this JSON text as its value.
const char *tenter_json_with(const char *object, const char *key, const char *value);
/// The text as a JSON string.
const char *tenter_json_quote(const char *text);

// The plugin

/// A rule that verdicts name, and that an operator can switch off.
typedef struct {
    const char *id;
    /// One line on what it stops.
    const char *description;
} tenter_rule;
#define TENTER_RULES(...) ((const tenter_rule[]){__VA_ARGS__, {0}})

/// A tool for the model.
typedef struct {
    const char *name;
    /// Tells the model what it does and when to use it.
    const char *description;
    /// The JSON Schema of its arguments. The host checks them before `run`.
    const char *schema;
    /// Whether it changes nothing, so that it may run beside other calls.
    bool read_only;
    /// Takes a JSON object, and returns the result. A failure goes to the model as an error.
    const char *(*run)(const char *arguments);
} tenter_tool;
#define TENTER_TOOLS(...) ((const tenter_tool[]){__VA_ARGS__, {0}})

/// The calls that a hook is called for: those that fit either TENTER_LIST, or all without one.
typedef struct {
    /// "shell", "read", "write", "search", "fetch", "mcp", "subagent" or "other".
    const char *const *kinds;
    /// An agent's own tool names. One that ends in `*` is a prefix.
    const char *const *tools;
    /// Narrows those to the calls whose input holds one of these texts.
    const char *const *mentions;
} tenter_matcher;

/// What a plugin is, handles and wants. Only the name is required.
typedef struct {
    /// Lower-case letters, digits, `-` and `_`.
    const char *name;
    const char *version;
    const char *description;
    /// TENTER_RULES, or an array that ends in `{0}`.
    const tenter_rule *rules;
    /// TENTER_TOOLS, or an array that ends in `{0}`.
    const tenter_tool *tools;
    /// The JSON Schema that its settings must fit.
    const char *settings;
    /// The capabilities that it asks for, each a TENTER_LIST. `verdicts` may hold "allow",
    /// "rewrite-input" and "rewrite-output".
    struct {
        const char *const *read;
        const char *const *write;
        const char *const *http;
        const char *const *env;
        const char *const *run;
        const char *const *verdicts;
    } wants;

    /// Runs with the settings before any hook or tool, which start from the memory that it left.
    void (*init)(const char *settings);
    /// Judges tool calls before they run.
    struct {
        void (*judge)(const tenter_call *call);
        tenter_matcher calls;
    } pre_tool_use;
    /// Judges tools' outputs before the model sees them. `failed` is the tool's own word.
    struct {
        void (*judge)(const tenter_call *call, bool failed);
        tenter_matcher calls;
    } post_tool_use;
    /// Judges whether the model may end its turn, having been sent back this many times.
    void (*stop)(uint32_t continuations);
    /// The same for a subagent.
    void (*subagent_stop)(uint32_t continuations);
    /// Judges a person's prompt.
    void (*prompt_submit)(tenter_string prompt);
    /// Runs when a session begins, with the agent's word for why, such as "startup".
    void (*session_start)(const char *source);
    /// Runs when a session ends, with the agent's word for why.
    void (*session_end)(const char *reason);
} tenter_plugin;

/// Defined by the plugin's author.
extern const tenter_plugin plugin;

#endif
