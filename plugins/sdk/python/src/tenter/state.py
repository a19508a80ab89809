"""A bounded store of JSON values, private to the plugin. Nothing else outlives a call."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wit_world.imports import state

from ._host import call_host


@dataclass(frozen=True)
class Store:
    """The values of one scope."""

    scope: state.Scope

    def get(self, key: str, default: object = None) -> Any:
        """The value under `key`, or else `default`."""
        text = call_host(state.get, self.scope, key)
        return default if text is None else json.loads(text)

    def set(self, key: str, value: object) -> None:
        """Stores `value` under `key`."""
        call_host(state.set, self.scope, key, json.dumps(value))

    def remove(self, key: str) -> None:
        """Deletes `key`."""
        call_host(state.set, self.scope, key, None)

    def update[T](self, key: str, change: Callable[[T], T], default: T) -> T:
        """Replaces a value atomically. `change` runs again if another call got there first."""
        while True:
            old = call_host(state.get, self.scope, key)
            new = change(default if old is None else json.loads(old))
            if call_host(state.swap, self.scope, key, old, json.dumps(new)):
                return new


session = Store(state.Scope.SESSION)
"""Seen by calls in this session."""

project = Store(state.Scope.PROJECT)
"""Seen by every session in this project."""
