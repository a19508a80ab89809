// Denies any shell command that runs sudo, however it is wrapped or quoted.

#include "tenter.h"

static void judge(const tenter_call *call) {
    (void)call;
    TENTER_EACH(command, tenter_shell().commands) {
        if (tenter_equals(command->program, "sudo")) {
            tenter_deny("sudo", "sudo is not allowed here. Do without it.");
            return;
        }
    }
}

const tenter_plugin plugin = {
    .name = "no-sudo",
    .rules = TENTER_RULES({"sudo", "Any command that runs sudo"}),
    .pre_tool_use = {judge, {.kinds = TENTER_LIST("shell")}},
};
