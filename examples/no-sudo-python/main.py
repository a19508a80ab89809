"""Denies any shell command that runs sudo, however it is wrapped or quoted."""

from tenter import Call, Kind, Plugin, Verdict, deny

plugin = Plugin("no-sudo", rules={"sudo": "Any command that runs sudo"})


@plugin.pre_tool_use(Kind.SHELL)
def judge(call: Call) -> Verdict | None:
    runs_sudo = any(command.program == "sudo" for command in call.shell.commands)
    return deny("sudo", "sudo is not allowed here. Do without it.") if runs_sudo else None
