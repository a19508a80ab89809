"""Write a Tenter plugin in Python.

Files, variables and `print` work as usual, as far as they are granted. Import every module at the
top of a file: only what is imported while the plugin is built exists when it runs.
"""

from wit_world.imports.event import Path, session
from wit_world.imports.event import SessionInfo as Session
from wit_world.imports.host import add_context, log, own_folders, rule_enabled
from wit_world.imports.programs import Exit
from wit_world.imports.types import ToolKind as Kind

from . import http, shell, state
from ._event import Call, Output, Stop
from ._host import HostError, run, settings
from ._plugin import Plugin, Wants
from ._verdict import (
    Answer,
    Objection,
    OutputVerdict,
    Verdict,
    allow,
    ask,
    deny,
    feedback,
    replace,
    rewrite,
)

__all__ = [
    "Answer",
    "Call",
    "Exit",
    "HostError",
    "Kind",
    "Objection",
    "Output",
    "OutputVerdict",
    "Path",
    "Plugin",
    "Session",
    "Stop",
    "Verdict",
    "Wants",
    "add_context",
    "allow",
    "ask",
    "deny",
    "feedback",
    "http",
    "log",
    "own_folders",
    "replace",
    "rewrite",
    "rule_enabled",
    "run",
    "session",
    "settings",
    "shell",
    "state",
]
