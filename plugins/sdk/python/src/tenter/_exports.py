"""Routes each WIT export to the handler that the author declared. A build starts here."""

import json
import os
import random
import re
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from traceback import walk_tb
from typing import Any

from componentize_py_types import Err
from wit_world import exports
from wit_world.imports import environment, event, types

from . import _event
from ._plugin import Plugin

# The standard library imports these on first use, which would be too late.
for module in ("_strptime", "encodings.ascii", "encodings.latin_1", "encodings.utf_8_sig"):
    import_module(module)

_plugin: Plugin = import_module("main").plugin
if not isinstance(_plugin, Plugin):
    raise TypeError("main.py needs `plugin = Plugin(...)`")


def _run[T](key: str, use: Callable[[Callable[..., Any]], T]) -> T:
    """Runs a handler. If it raises, the author gets the stack, and the host the message."""
    try:
        if "init" in _plugin.handlers:
            # Python reads these once, and the snapshot that was taken after `init` holds that reading.
            os.environ.update(environment.get_environment())
            random.seed()
        return use(_plugin.handlers[key])
    except Exception as error:  # noqa: BLE001, since the host must hear of any
        message = f"{type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            message += "; import it at the top of a file, so that it is built in"
        print("Traceback (most recent call last):", *_frames(error), message, sep="\n")
        raise Err(message) from None
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


def _frames(error: Exception) -> Iterable[str]:
    # `traceback` would look for the sources, and import more modules.
    for frame, line in walk_tb(error.__traceback__):
        if frame.f_globals is not globals():
            # The build mounts each folder of sources under a number.
            file = re.sub(r"^/\d+/", "", frame.f_code.co_filename)
            yield f'  File "{file}", line {line}, in {frame.f_code.co_qualname}'


def _judge(hook: str, *args: object) -> list[Any]:
    def collect(handler: Callable[..., Any]) -> list[Any]:
        answer = handler(*args)
        # `isinstance` would walk every subclass of `Iterable`, afresh in each instance.
        found = [] if answer is None else list(answer) if hasattr(answer, "__iter__") else [answer]
        if not all(type(each).__module__ == types.__name__ for each in found):
            raise TypeError(f"a {hook} handler returns verdicts or None, not {answer!r}")
        return found

    return _run(hook, collect)


class Describe(exports.Describe):
    def describe(self) -> str:
        return json.dumps(_plugin.manifest)


class Init(exports.Init):
    def init(self, settings: str) -> None:
        _run("init", lambda start: start(json.loads(settings)))


class PreToolUse(exports.PreToolUse):
    def handle(self, call: types.ToolCall) -> list[types.CallVerdict]:
        return _judge("pre-tool-use", _event.Call(call.name, call.kind))


class PostToolUse(exports.PostToolUse):
    def handle(self, call: types.ToolCall, failed: bool) -> list[types.OutputVerdict]:
        return _judge("post-tool-use", _event.Call(call.name, call.kind), _event.Output(failed))


class Stop(exports.Stop):
    def handle(self, continuations: int) -> list[types.Ruling]:
        return _judge("stop", _event.Stop(continuations))


class SubagentStop(exports.SubagentStop):
    def handle(self, continuations: int) -> list[types.Ruling]:
        return _judge("subagent-stop", _event.Stop(continuations))


class PromptSubmit(exports.PromptSubmit):
    def handle(self) -> list[types.Ruling]:
        return _judge("prompt-submit", event.text())


class SessionStart(exports.SessionStart):
    def handle(self, source: str) -> None:
        _run("session-start", lambda start: start(source))


class SessionEnd(exports.SessionEnd):
    def handle(self, reason: str) -> None:
        _run("session-end", lambda end: end(reason))


class Tools(exports.Tools):
    def call(self, name: str, arguments: str) -> str:
        return _run(f"tool {name}", lambda run: str(run(**json.loads(arguments))))
