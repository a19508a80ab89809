"""What a hook is told. Each part is fetched from the host when it is first asked for."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wit_world.imports import event, shell, types


@dataclass
class Call:
    """A tool call: the agent's own name for the tool, and what that does in any agent."""

    name: str
    kind: types.ToolKind

    @cached_property
    def input(self) -> dict[str, Any]:
        """The tool's input."""
        return dict(json.loads(event.input()))

    @cached_property
    def command(self) -> str | None:
        """The text of a shell call."""
        return event.command()

    @cached_property
    def shell(self) -> shell.Analysis:
        """What a shell call would run. Empty for any other call."""
        return shell.analyse()

    @cached_property
    def paths(self) -> list[event.Path]:
        """What a read, write or search touches. For a shell call, words that lead through a link."""
        return event.paths()

    @cached_property
    def written(self) -> list[str]:
        """Each piece of text that a write would put into a file."""
        return event.written()

    @cached_property
    def url(self) -> str | None:
        """What a fetch would fetch."""
        return event.url()


@dataclass
class Output:
    """What a tool call gave, and whether the tool reported an error."""

    failed: bool

    @cached_property
    def text(self) -> str:
        """What the model would be shown."""
        return event.text()


@dataclass
class Stop:
    """A model's wish to end its turn, and how often it has been sent back since the prompt."""

    continuations: int

    @cached_property
    def last_message(self) -> str:
        """What it said last."""
        return event.text()
