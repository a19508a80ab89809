// What a plugin asks of the host.

#include "internal.h"

/// The address of a C string as the bindings take it, until the end of the block.
#define TEXT(text) ((wit_string_t[]){tenter_borrow(text)})

static void *fail_with(wit_string_t error) { return tenter_fail("%s", tenter_chars(error)); }

static size_t count(const char *const *list) {
    size_t length = 0;
    while (list && list[length]) length++;
    return length;
}

tenter_session_info tenter_session(void) {
    tenter_session_info session;
    wit_event_session(&session);
    return session;
}

const char *tenter_input(void) {
    wit_string_t input;
    wit_event_input(&input);
    return tenter_chars(input);
}

tenter_string tenter_command(void) {
    wit_string_t command;
    return wit_event_command(&command) ? command : tenter_borrow("");
}

tenter_analysis tenter_shell(void) {
    tenter_analysis analysis;
    wit_shell_analyse(&analysis);
    return analysis;
}

tenter_analysis tenter_analyse(const char *text, const char *cwd) {
    tenter_analysis analysis;
    wit_shell_analyse_text(TEXT(text), TEXT(cwd), &analysis);
    return analysis;
}

tenter_path_list tenter_paths(void) {
    tenter_path_list paths;
    wit_event_paths(&paths);
    return paths;
}

tenter_string_list tenter_written(void) {
    tenter_string_list texts;
    wit_event_written(&texts);
    return texts;
}

tenter_string tenter_url(void) {
    wit_string_t url;
    return wit_event_url(&url) ? url : tenter_borrow("");
}

tenter_string tenter_text(void) {
    wit_string_t text;
    wit_event_text(&text);
    return text;
}

const char *tenter_settings(void) {
    wit_string_t settings;
    wit_host_settings(&settings);
    return tenter_chars(settings);
}

bool tenter_rule_enabled(const char *rule) { return wit_host_rule_enabled(TEXT(rule)); }

void tenter_add_context(const char *text) { wit_host_add_context(TEXT(text)); }

void tenter_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wit_host_log(TEXT(tenter_vformat(format, arguments)));
    va_end(arguments);
}

tenter_string_list tenter_own_folders(void) {
    tenter_string_list folders;
    wit_host_own_folders(&folders);
    return folders;
}

static bool load(tenter_scope scope, const char *key, const char **value) {
    wit_option_string_t stored;
    wit_string_t error;
    if (!wit_state_get(scope, TEXT(key), &stored, &error)) return fail_with(error);
    *value = stored.is_some ? tenter_chars(stored.val) : NULL;
    return true;
}

const char *tenter_state_get(tenter_scope scope, const char *key) {
    const char *value;
    return load(scope, key, &value) ? value : NULL;
}

bool tenter_state_set(tenter_scope scope, const char *key, const char *value) {
    wit_string_t error;
    return wit_state_set(scope, TEXT(key), value ? TEXT(value) : NULL, &error) || fail_with(error);
}

const char *tenter_state_update(tenter_scope scope, const char *key,
                                const char *(*change)(const char *old)) {
    for (const char *old; load(scope, key, &old);) {
        const char *value = change(old);
        bool swapped;
        wit_string_t error;
        if (!wit_state_swap(scope, TEXT(key), old ? TEXT(old) : NULL, value ? TEXT(value) : NULL,
                            &swapped, &error)) {
            return fail_with(error);
        }
        if (swapped) return value;
    }
    return NULL;
}

const tenter_exit *tenter_run(const char *const *arguments, const char *input) {
    wit_list_string_t list = {.len = count(arguments)};
    list.ptr = tenter_resize(NULL, list.len * sizeof *list.ptr);
    for (size_t i = 0; i < list.len; i++) list.ptr[i] = tenter_borrow(arguments[i]);

    tenter_exit *exit = tenter_resize(NULL, sizeof *exit);
    wit_string_t error;
    return wit_programs_run(&list, TEXT(input), exit, &error) ? exit : fail_with(error);
}

const tenter_response *tenter_send(tenter_request request) {
    size_t strings = count(request.headers);
    if (strings % 2) return tenter_fail("the header %s has no value", request.headers[strings - 1]);
    wit_http_list_header_t headers = {.len = strings / 2};
    headers.ptr = tenter_resize(NULL, headers.len * sizeof *headers.ptr);
    for (size_t i = 0; i < headers.len; i++) {
        headers.ptr[i].name = tenter_borrow(request.headers[2 * i]);
        headers.ptr[i].value = tenter_borrow(request.headers[2 * i + 1]);
    }
    wit_http_request_t sent = {
        .method = tenter_borrow(request.method ? request.method : "GET"),
        .url = tenter_borrow(request.url),
        .headers = headers,
        .body = {(uint8_t *)request.body, request.body_length},
    };

    tenter_response *response = tenter_resize(NULL, sizeof *response);
    wit_string_t error;
    return wit_http_send(&sent, response, &error) ? response : fail_with(error);
}
