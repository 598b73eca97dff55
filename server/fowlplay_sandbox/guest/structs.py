"""Stands in for msgspec, which is a C extension, as far as the rules need it."""

from dataclasses import dataclass, field
from typing import Any

UNSET, UnsetType = ..., type(...)
Meta = dict


class Struct:
    def __init_subclass__(cls, kw_only: bool = False, tag: str = "", **_: object) -> None:
        for name in cls.__annotations__:
            if vars(cls).get(name) == {}:
                setattr(cls, name, field(default_factory=dict))
        cls._tag = tag  # type: ignore[attr-defined]
        dataclass(cls, kw_only=kw_only, unsafe_hash=True)  # frozen ones are slow to make


def to_builtins(value: Any) -> Any:
    """Returns one struct as a map, for `json` to go on with."""
    if not isinstance(value, Struct):
        raise TypeError(f"{value!r:.40} is not a number, a text, a list or an event")
    return {"kind": value._tag, **vars(value)}  # type: ignore[attr-defined]


def convert(*_: object) -> None:
    raise TypeError("Give it the state that `choose` was given.")
