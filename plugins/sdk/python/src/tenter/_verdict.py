"""What a hook answers."""

import json
from collections.abc import Iterable, Mapping

from wit_world.imports import types

type Verdict = types.CallVerdict
"""An answer about a call that has not run yet."""

type OutputVerdict = types.OutputVerdict
"""An answer about a call that has run."""

Objection = types.Ruling
"""A rule and a reason. At a stop, sends the model back to work. At a prompt, refuses it."""

type Answer[V] = V | Iterable[V] | None
"""`None` is a pass. If several rules apply, return them all, in a list or by `yield`."""


def deny(rule: str, reason: str) -> Verdict:
    """The call must not run. The reason should say what to do instead."""
    return types.CallVerdict_Deny(Objection(rule, reason))


def ask(rule: str, reason: str) -> Verdict:
    """A person must approve the call."""
    return types.CallVerdict_Ask(Objection(rule, reason))


def allow(rule: str, reason: str) -> Verdict:
    """The call runs without asking, unless another guard objects. Needs the `allow` grant."""
    return types.CallVerdict_Allow(Objection(rule, reason))


def rewrite(rule: str, reason: str, input: Mapping[str, object]) -> Verdict:
    """The call runs with this as its whole input. Needs the `rewrite-input` grant."""
    text = json.dumps(dict(input))
    return types.CallVerdict_Rewrite(types.Change(Objection(rule, reason), text))


def feedback(rule: str, reason: str) -> OutputVerdict:
    """The model is told the reason, beside the output."""
    return types.OutputVerdict_Feedback(Objection(rule, reason))


def replace(rule: str, reason: str, text: str) -> OutputVerdict:
    """The model is shown `text` instead of the output. Needs the `rewrite-output` grant."""
    return types.OutputVerdict_Replace(types.Change(Objection(rule, reason), text))
