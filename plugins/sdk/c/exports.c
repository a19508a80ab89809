// Routes each WIT export to the author's function, and gathers the verdicts that it gives.
// The bindings free all that an export returns, so that is always a copy.

#include <stdio.h>

#include "internal.h"

/// Which verdicts the running hook may give.
typedef enum { NO_VERDICTS, CALL_VERDICTS, OUTPUT_VERDICTS, OBJECTIONS } answer_kind;

static answer_kind expected;
/// An array of the expected kind of verdict.
static tenter_buffer answer;
static const char *failure;

// An instance never exits, so nothing else would flush what it prints.
__attribute__((constructor)) static void print_at_once(void) { setvbuf(stdout, NULL, _IONBF, 0); }

static wit_string_t own(const char *text) {
    wit_string_t string = tenter_borrow(text);
    return (wit_string_t){(uint8_t *)tenter_copy(tenter_chars(string), string.len), string.len};
}

void *tenter_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!failure) failure = tenter_vformat(format, arguments);
    va_end(arguments);
    return NULL;
}

const char *tenter_recover(void) {
    const char *message = failure;
    failure = NULL;
    return message;
}

static bool succeeded(wit_string_t *error) {
    if (failure) *error = own(failure);
    return !failure;
}

static void give(const char *function, answer_kind kind, const void *verdict, size_t size) {
    if (kind == expected) {
        tenter_append(&answer, verdict, size);
    } else {
        tenter_fail("%s is not an answer that this hook can give", function);
    }
}

#define GIVE(kind, type, ...) give(__func__, kind, &(type){__VA_ARGS__}, sizeof(type))

static wit_types_ruling_t ruling(const char *rule, const char *reason) {
    return (wit_types_ruling_t){own(rule), own(reason)};
}

void tenter_deny(const char *rule, const char *reason) {
    GIVE(CALL_VERDICTS, wit_types_call_verdict_t, WIT_TYPES_CALL_VERDICT_DENY,
         .val.deny = ruling(rule, reason));
}

void tenter_ask(const char *rule, const char *reason) {
    GIVE(CALL_VERDICTS, wit_types_call_verdict_t, WIT_TYPES_CALL_VERDICT_ASK,
         .val.ask = ruling(rule, reason));
}

void tenter_allow(const char *rule, const char *reason) {
    GIVE(CALL_VERDICTS, wit_types_call_verdict_t, WIT_TYPES_CALL_VERDICT_ALLOW,
         .val.allow = ruling(rule, reason));
}

void tenter_rewrite(const char *rule, const char *reason, const char *input) {
    GIVE(CALL_VERDICTS, wit_types_call_verdict_t, WIT_TYPES_CALL_VERDICT_REWRITE,
         .val.rewrite = {ruling(rule, reason), own(input)});
}

void tenter_feedback(const char *rule, const char *reason) {
    GIVE(OUTPUT_VERDICTS, wit_types_output_verdict_t, WIT_TYPES_OUTPUT_VERDICT_FEEDBACK,
         .val.feedback = ruling(rule, reason));
}

void tenter_replace(const char *rule, const char *reason, const char *text, size_t length) {
    GIVE(OUTPUT_VERDICTS, wit_types_output_verdict_t, WIT_TYPES_OUTPUT_VERDICT_REPLACE,
         .val.replace = {ruling(rule, reason), {(uint8_t *)tenter_copy(text, length), length}});
}

void tenter_object(const char *rule, const char *reason) {
    GIVE(OBJECTIONS, wit_types_ruling_t, own(rule), own(reason));
}

/// Hands the verdicts over in `list`, which is a different type for each hook.
#define ANSWER(list, error)                                                                        \
    ((list)->ptr = (void *)answer.text, (list)->len = answer.length / sizeof *(list)->ptr,         \
     succeeded(error))

void exports_wit_describe_describe(wit_string_t *manifest) { *manifest = own(tenter_manifest()); }

// The host calls only the hooks that the manifest names, so each function here is set.

bool exports_wit_init_init(wit_string_t *settings, wit_string_t *error) {
    plugin.init(tenter_chars(*settings));
    return succeeded(error);
}

bool exports_wit_pre_tool_use_handle(tenter_call *call,
                                     exports_wit_pre_tool_use_list_call_verdict_t *verdicts,
                                     wit_string_t *error) {
    expected = CALL_VERDICTS;
    plugin.pre_tool_use.judge(call);
    return ANSWER(verdicts, error);
}

bool exports_wit_post_tool_use_handle(tenter_call *call, bool failed,
                                      exports_wit_post_tool_use_list_output_verdict_t *verdicts,
                                      wit_string_t *error) {
    expected = OUTPUT_VERDICTS;
    plugin.post_tool_use.judge(call, failed);
    return ANSWER(verdicts, error);
}

bool exports_wit_stop_handle(uint32_t continuations, exports_wit_stop_list_ruling_t *objections,
                             wit_string_t *error) {
    expected = OBJECTIONS;
    plugin.stop(continuations);
    return ANSWER(objections, error);
}

bool exports_wit_subagent_stop_handle(uint32_t continuations,
                                      exports_wit_subagent_stop_list_ruling_t *objections,
                                      wit_string_t *error) {
    expected = OBJECTIONS;
    plugin.subagent_stop(continuations);
    return ANSWER(objections, error);
}

bool exports_wit_prompt_submit_handle(exports_wit_prompt_submit_list_ruling_t *objections,
                                      wit_string_t *error) {
    expected = OBJECTIONS;
    plugin.prompt_submit(tenter_text());
    return ANSWER(objections, error);
}

bool exports_wit_session_start_handle(wit_string_t *source, wit_string_t *error) {
    plugin.session_start(tenter_chars(*source));
    return succeeded(error);
}

bool exports_wit_session_end_handle(wit_string_t *reason, wit_string_t *error) {
    plugin.session_end(tenter_chars(*reason));
    return succeeded(error);
}

bool exports_wit_tools_call(wit_string_t *name, wit_string_t *arguments, wit_string_t *result,
                            wit_string_t *error) {
    const tenter_tool *tool = plugin.tools;
    while (tool->name && !tenter_equals(*name, tool->name)) tool++;
    const char *text = tool->run ? tool->run(tenter_chars(*arguments)) : NULL;
    if (!text) tenter_fail("%s gave no result", tenter_chars(*name));
    *result = own(text);
    return succeeded(error);
}
