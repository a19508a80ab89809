"""Settings and programs, and the host's errors as ordinary exceptions."""

import json
from collections.abc import Callable
from typing import Any

from componentize_py_types import Err
from wit_world.imports import host, programs


class HostError(Exception):
    """The host refused a request, or could not carry it out."""


def call_host[T, *Args](function: Callable[[*Args], T], *args: *Args) -> T:
    """Calls an import that can fail."""
    try:
        return function(*args)
    except Err as error:
        raise HostError(error.value) from None


def settings() -> dict[str, Any]:
    """The plugin's `settings` table, which the host has checked against its schema."""
    return dict(json.loads(host.settings()))


def run(*arguments: str, input: str = "") -> programs.Exit:
    """Runs a granted program in the project's root, with no shell."""
    return call_host(programs.run, list(arguments), input)
