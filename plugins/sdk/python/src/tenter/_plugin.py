"""A plugin's description of itself: its manifest and its handlers, in one value."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict, TypeVar

from wit_world.imports.types import ToolKind

from . import _schema
from ._event import Call, Output, Stop
from ._verdict import Answer, Objection, OutputVerdict, Verdict

Handler = TypeVar("Handler", bound=Callable[..., object])
OnSettings = TypeVar("OnSettings", bound=Callable[[dict[str, Any]], None])
OnCall = TypeVar("OnCall", bound=Callable[[Call], Answer[Verdict]])
OnOutput = TypeVar("OnOutput", bound=Callable[[Call, Output], Answer[OutputVerdict]])
OnStop = TypeVar("OnStop", bound=Callable[[Stop], Answer[Objection]])
OnPrompt = TypeVar("OnPrompt", bound=Callable[[str], Answer[Objection]])
OnSession = TypeVar("OnSession", bound=Callable[[str], None])
Tool = TypeVar("Tool", bound=Callable[..., str])


class Wants(TypedDict, total=False):
    """The capabilities that a plugin asks for. It gets those that the operator also grants."""

    read: list[str]
    write: list[str]
    http: list[str]
    env: list[str]
    run: list[str]
    verdicts: list[Literal["allow", "rewrite-input", "rewrite-output"]]


class Plugin:
    """What a plugin is, handles and wants. `main.py` keeps one in the variable `plugin`.

    `rules` gives each rule that its verdicts name a line on what that stops. `settings` is the JSON
    Schema that its settings must fit. The methods are decorators, which declare its handlers.
    """

    def __init__(
        self,
        name: str,
        *,
        version: str = "",
        description: str = "",
        rules: Mapping[str, str] | None = None,
        settings: Mapping[str, object] | None = None,
        wants: Wants | None = None,
    ) -> None:
        self.handlers: dict[str, Callable[..., Any]] = {}
        self.manifest: dict[str, Any] = {
            "name": name,
            "version": version,
            "description": description,
            "rules": [{"id": id, "description": line} for id, line in (rules or {}).items()],
            "settings": settings,
            "wants": wants or {},
            "hooks": {},
            "tools": [],
        }

    def init(self, start: OnSettings) -> OnSettings:
        """Runs once with the settings. Every call then starts from the memory that it left."""
        self.manifest["init"] = True
        return self._keep("init", start)

    def pre_tool_use(
        self, *kinds: ToolKind, tools: list[str] | None = None, mentions: list[str] | None = None
    ) -> Callable[[OnCall], OnCall]:
        """Judges calls of these kinds or tool names before they run; with neither, all calls.

        `mentions` narrows that to the calls whose input holds one of these texts.
        """
        matcher = _matcher(kinds, tools, mentions)
        return lambda judge: self._hook("pre-tool-use", judge, matcher)

    def post_tool_use(
        self, *kinds: ToolKind, tools: list[str] | None = None, mentions: list[str] | None = None
    ) -> Callable[[OnOutput], OnOutput]:
        """Judges the outputs of such calls before the model sees them."""
        matcher = _matcher(kinds, tools, mentions)
        return lambda judge: self._hook("post-tool-use", judge, matcher)

    def stop(self, judge: OnStop) -> OnStop:
        """Judges whether the model may end its turn."""
        return self._hook("stop", judge)

    def subagent_stop(self, judge: OnStop) -> OnStop:
        """Judges whether a subagent may end its turn."""
        return self._hook("subagent-stop", judge)

    def prompt_submit(self, judge: OnPrompt) -> OnPrompt:
        """Judges a person's prompt."""
        return self._hook("prompt-submit", judge)

    def session_start(self, run: OnSession) -> OnSession:
        """Runs when a session begins, with the agent's word for why, such as `resume`."""
        return self._hook("session-start", run)

    def session_end(self, run: OnSession) -> OnSession:
        """Runs when a session ends, with the agent's word for why."""
        return self._hook("session-end", run)

    def tool(
        self, *, read_only: bool = False, schema: Mapping[str, object] | None = None
    ) -> Callable[[Tool], Tool]:
        """Gives the model a function as a tool, described by its docstring and its signature."""

        def declare(run: Tool) -> Tool:
            self.manifest["tools"].append(
                {
                    "name": run.__name__,
                    "description": inspect.getdoc(run) or "",
                    "schema": schema or _schema.of_function(run),
                    "read-only": read_only,
                }
            )
            return self._keep(f"tool {run.__name__}", run)

        return declare

    def _hook(self, hook: str, handler: Handler, matcher: object = None) -> Handler:
        self.manifest["hooks"][hook] = matcher or {}
        return self._keep(hook, handler)

    def _keep(self, key: str, handler: Handler) -> Handler:
        if key in self.handlers:
            raise ValueError(f"{key} has a handler already; call both from one function")
        if inspect.iscoroutinefunction(handler):
            raise TypeError(f"the handler of {key} cannot be async; remove `async`")
        self.handlers[key] = handler
        return handler


def _matcher(
    kinds: tuple[ToolKind, ...], tools: list[str] | None, mentions: list[str] | None
) -> dict[str, list[str]]:
    if not all(isinstance(kind, ToolKind) for kind in kinds):
        raise TypeError("give kinds in brackets, as in @plugin.pre_tool_use(Kind.SHELL)")
    return {
        "kinds": [kind.name.lower() for kind in kinds],
        "tools": tools or [],
        "mentions": mentions or [],
    }
