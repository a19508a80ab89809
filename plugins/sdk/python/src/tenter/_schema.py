"""Turns a function's signature into the JSON Schema of a tool's arguments."""

import inspect
from collections.abc import Callable
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

_SIMPLE: dict[object, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def of_function(function: Callable[..., object]) -> dict[str, object]:
    """One property for each parameter. Those with no default are required."""
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return {
        "type": "object",
        "properties": {each.name: _of_type(each.annotation) for each in parameters},
        "required": [each.name for each in parameters if each.default is each.empty],
        "additionalProperties": False,
    }


def _of_type(annotation: object) -> dict[str, object]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _of_type(parts[0]) | {"description": str(parts[1])}
    if origin is Literal:
        return {"enum": list(parts)}
    if origin is list:
        return {"type": "array", "items": _of_type(parts[0])}
    if origin in (Union, UnionType):
        return {"anyOf": [_of_type(part) for part in parts]}
    if annotation in _SIMPLE:
        return {"type": _SIMPLE[annotation]}
    raise TypeError(f"no schema follows from {annotation!r}; annotate it, or give `schema=`")
