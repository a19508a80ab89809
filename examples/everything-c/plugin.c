// Uses every hook and capability once. Each language has the same plugin, under the same cases.

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tenter.h"

static const char SETTINGS[] = TENTER_JSON({
    "type": "object",
    "properties": {"banned": {"type": "string"}, "greeting": {"type": "string"}}
});
static const char ARGUMENTS[] = TENTER_JSON({
    "type": "object",
    "properties": {"action": {"type": "string"}, "text": {"type": "string"}},
    "required": ["action", "text"]
});
static const tenter_rule RULES[] = {
    {"banned", "The program that the settings ban"},
    {"unclear", "A command that cannot be followed"},
    {"harmless", "pwd needs no approval"},
    {"quiet", "make runs with -s"},
    {"lock", "A write to a lock file"},
    {"plain-http", "A fetch without TLS"},
    {"failed", "A command that failed"},
    {"password", "A password in an output"},
    {"unfinished", "A stop with work left"},
    {"silent", "A subagent with nothing to say"},
    {"leak", "A password in a prompt"},
    {0},
};
static const char PASSWORD[] = "hunter2";

static const char *banned;

static void init(const char *settings) { banned = tenter_json_string(settings, "banned"); }

static void before(const tenter_call *call) {
    (void)call;
    tenter_analysis shell = tenter_shell();
    TENTER_EACH(command, shell.commands) {
        if (banned && tenter_equals(command->program, banned)) {
            const char *cwd = tenter_chars(command->cwd.text);
            tenter_deny("banned", tenter_format("%s is banned in %s.", banned, cwd));
        }
    }
    if (shell.gaps.len) tenter_ask("unclear", "This cannot be followed.");

    tenter_string command = tenter_command();
    if (tenter_equals(command, "pwd")) tenter_allow("harmless", "It changes nothing.");
    if (tenter_equals(command, "make")) {
        const char *quiet = tenter_json_quote("make -s");
        tenter_rewrite("quiet", "Less output.", tenter_json_with(tenter_input(), "command", quiet));
    }
    if (tenter_equals(command, "crash")) assert(!"crashed on purpose");

    TENTER_EACH(path, tenter_paths()) {
        const char *extension = strrchr(tenter_chars(path->resolved), '.');
        if (extension && strcmp(extension, ".lock") == 0) {
            tenter_deny("lock", "Leave lock files to their tools.");
        }
    }
    TENTER_EACH(text, tenter_written()) {
        if (tenter_contains(*text, "TODO")) tenter_add_context("Finish each TODO.");
    }
    if (strncmp(tenter_chars(tenter_url()), "http://", strlen("http://")) == 0) {
        tenter_deny("plain-http", "Use https.");
    }
}

/// Masks each password in place, and returns the new length.
static size_t mask(char *text, size_t length) {
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        if (strncmp(text + at, PASSWORD, strlen(PASSWORD)) == 0) {
            memset(text + kept, '*', 3);
            kept += 3;
            at += strlen(PASSWORD);
        } else {
            text[kept++] = text[at++];
        }
    }
    return kept;
}

static void after(const tenter_call *call, bool failed) {
    tenter_string output = tenter_text();
    if (tenter_contains(output, PASSWORD) && tenter_rule_enabled("password")) {
        char *text = (char *)output.ptr;
        tenter_replace("password", "Masked.", text, mask(text, output.len));
    } else if (failed) {
        tenter_feedback("failed", tenter_format("%s failed.", tenter_chars(call->name)));
    }
}

static void stop(uint32_t continuations) {
    if (continuations == 0 && tenter_contains(tenter_text(), "TODO")) {
        tenter_object("unfinished", "Finish the work.");
    }
}

static void subagent_stop(uint32_t continuations) {
    (void)continuations;
    if (tenter_text().len == 0) tenter_object("silent", "Say what you found.");
}

static void prompt(tenter_string text) {
    if (tenter_contains(text, PASSWORD)) tenter_object("leak", "That is a password.");
}

static void start(const char *source) {
    tenter_log("a session starts");
    tenter_add_context(tenter_format("Session %s: %s.", tenter_chars(tenter_session().id), source));
}

static void end(const char *reason) {
    tenter_state_set(TENTER_SESSION, "count", NULL);
    tenter_state_set(TENTER_PROJECT, "ended", reason);
}

static const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

static FILE *open_in_project(const char *path, const char *mode) {
    return fopen(tenter_format("%s/%s", tenter_chars(tenter_session().project), path), mode);
}

static const char *read_line(const char *path) {
    static char line[256];
    FILE *file = open_in_project(path, "r");
    return file && fgets(line, sizeof line, file) ? line : tenter_fail("cannot read it");
}

static const char *write_note(const char *text) {
    FILE *file = open_in_project("notes/last.txt", "w");
    bool is_written = file && fputs(text, file) >= 0 && fclose(file) == 0;
    return is_written ? "written" : tenter_fail("cannot write it");
}

static const char *list_programs(const char *text) {
    const char *names = "";
    TENTER_EACH(command, tenter_analyse(text, "/").commands) {
        names = tenter_format("%s%s%s", names, *names ? " " : "", tenter_chars(command->program));
    }
    return names;
}

static const char *add_one(const char *count) {
    return tenter_format("%d", atoi(or_else(count, "0")) + 1);
}

static const char *count(void) {
    const char *now = tenter_state_update(TENTER_SESSION, "count", add_one);
    return now ? tenter_format("count %s", now) : NULL;
}

static const char *run_git(const char *subcommand) {
    const tenter_exit *git = tenter_run(TENTER_LIST("git", subcommand), "");
    return git ? tenter_format("%d %s", git->code, tenter_chars(git->output)) : NULL;
}

static const char *post(const char *url) {
    const tenter_response *response = tenter_send((tenter_request){
        .method = "POST",
        .url = url,
        .headers = TENTER_LIST("accept", "text/plain"),
        .body = "ping",
        .body_length = strlen("ping"),
    });
    return response ? tenter_format("%d %s", response->status, response->body.ptr) : NULL;
}

static const char *act(const char *arguments) {
    const char *action = tenter_json_string(arguments, "action");
    const char *text = tenter_json_string(arguments, "text");
    if (!action || !text) return NULL;

    if (strcmp(action, "greet") == 0) {
        const char *greeting = tenter_json_string(tenter_settings(), "greeting");
        return tenter_format("%s, %s!", or_else(greeting, "Hello"), text);
    }
    if (strcmp(action, "analyse") == 0) return list_programs(text);
    if (strcmp(action, "count") == 0) return count();
    if (strcmp(action, "recall") == 0)
        return or_else(tenter_state_get(TENTER_PROJECT, text), "nothing");
    if (strcmp(action, "read") == 0) return read_line(text);
    if (strcmp(action, "write") == 0) return write_note(text);
    if (strcmp(action, "variable") == 0) return or_else(getenv(text), "unset");
    if (strcmp(action, "run") == 0) return run_git(text);
    if (strcmp(action, "post") == 0) return post(text);
    if (strcmp(action, "clock") == 0) return tenter_format("%lld", (long long)time(NULL));
    return tenter_fail("no action is called %s", action);
}

const tenter_plugin plugin = {
    .name = "everything",
    .description = "Uses every hook and capability",
    .rules = RULES,
    .settings = SETTINGS,
    .wants.read = TENTER_LIST("{project}/data"),
    .wants.write = TENTER_LIST("{project}/notes"),
    .wants.env = TENTER_LIST("TEAM"),
    .wants.run = TENTER_LIST("git status"),
    .wants.http = TENTER_LIST("api.example.com"),
    .wants.verdicts = TENTER_LIST("allow", "rewrite-input", "rewrite-output"),
    .init = init,
    .pre_tool_use = {before, {.kinds = TENTER_LIST("shell", "write", "fetch")}},
    .post_tool_use = {after, {.tools = TENTER_LIST("Bash")}},
    .stop = stop,
    .subagent_stop = subagent_stop,
    .prompt_submit = prompt,
    .session_start = start,
    .session_end = end,
    .tools = TENTER_TOOLS({
        .name = "act",
        .description = "Uses one capability.",
        .schema = ARGUMENTS,
        .run = act,
    }),
};
