"""Uses every hook and capability once. Each language has the same plugin, under the same cases."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import tenter
from tenter import Call, Kind, Objection, Output, OutputVerdict, Stop, Verdict, http, shell, state

plugin = tenter.Plugin(
    "everything",
    description="Uses every hook and capability",
    rules={
        "banned": "The program that the settings ban",
        "unclear": "A command that cannot be followed",
        "harmless": "pwd needs no approval",
        "quiet": "make runs with -s",
        "lock": "A write to a lock file",
        "plain-http": "A fetch without TLS",
        "failed": "A command that failed",
        "password": "A password in an output",
        "unfinished": "A stop with work left",
        "silent": "A subagent with nothing to say",
        "leak": "A password in a prompt",
    },
    settings={
        "type": "object",
        "properties": {"banned": {"type": "string"}, "greeting": {"type": "string"}},
    },
    wants={
        "read": ["{project}/data"],
        "write": ["{project}/notes"],
        "env": ["TEAM"],
        "run": ["git status"],
        "http": ["api.example.com"],
        "verdicts": ["allow", "rewrite-input", "rewrite-output"],
    },
)
banned: set[str | None] = set()


@plugin.init
def init(settings: dict[str, Any]) -> None:
    banned.add(settings.get("banned"))


@plugin.pre_tool_use(Kind.SHELL, Kind.WRITE, Kind.FETCH)
def before(call: Call) -> Iterator[Verdict]:
    for command in call.shell.commands:
        if command.program in banned:
            yield tenter.deny("banned", f"{command.program} is banned in {command.cwd.text}.")
    if call.shell.gaps:
        yield tenter.ask("unclear", "This cannot be followed.")
    match call.command:
        case "pwd":
            yield tenter.allow("harmless", "It changes nothing.")
        case "make":
            yield tenter.rewrite("quiet", "Less output.", call.input | {"command": "make -s"})
        case "crash":
            raise RuntimeError("crashed on purpose")
    if any(path.resolved.endswith(".lock") for path in call.paths):
        yield tenter.deny("lock", "Leave lock files to their tools.")
    if any("TODO" in text for text in call.written):
        tenter.add_context("Finish each TODO.")
    if call.url and call.url.startswith("http://"):
        yield tenter.deny("plain-http", "Use https.")


@plugin.post_tool_use(tools=["Bash"])
def after(call: Call, output: Output) -> OutputVerdict | None:
    if "hunter2" in output.text and tenter.rule_enabled("password"):
        return tenter.replace("password", "Masked.", output.text.replace("hunter2", "***"))
    return tenter.feedback("failed", f"{call.name} failed.") if output.failed else None


@plugin.stop
def stop(stop: Stop) -> Objection | None:
    is_early = stop.continuations == 0 and "TODO" in stop.last_message
    return Objection("unfinished", "Finish the work.") if is_early else None


@plugin.subagent_stop
def subagent_stop(stop: Stop) -> Objection | None:
    return None if stop.last_message else Objection("silent", "Say what you found.")


@plugin.prompt_submit
def prompt(prompt: str) -> Objection | None:
    return Objection("leak", "That is a password.") if "hunter2" in prompt else None


@plugin.session_start
def start(source: str) -> None:
    print("a session starts")
    tenter.add_context(f"Session {tenter.session().id}: {source}.")


@plugin.session_end
def end(reason: str) -> None:
    state.session.remove("count")
    state.project.set("ended", reason)


@plugin.tool()
def act(action: Annotated[str, "Which capability"], text: str) -> str:
    """Uses one capability."""
    project = Path(tenter.session().project)
    match action:
        case "greet":
            return f"{tenter.settings().get('greeting', 'Hello')}, {text}!"
        case "analyse":
            return " ".join(command.program for command in shell.analyse_text(text, "/").commands)
        case "count":
            return f"count {state.session.update('count', lambda count: count + 1, default=0)}"
        case "recall":
            return str(state.project.get(text, "nothing"))
        case "read":
            try:
                return (project / text).read_text()
            except OSError as error:
                raise ValueError("cannot read it") from error
        case "write":
            (project / "notes/last.txt").write_text(text)
            return "written"
        case "variable":
            return os.environ.get(text, "unset")
        case "run":
            exit = tenter.run("git", text)
            return f"{exit.code} {exit.output}"
        case "post":
            response = http.send(text, method="POST", headers={"accept": "text/plain"}, body="ping")
            return f"{response.status} {response.text}"
        case "clock":
            return str(int(time.time()))
    raise ValueError(f"no action is called {action}")
