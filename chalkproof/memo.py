"""Memoising pure functions, by the whole of their input. The rounds of a watch share results through a folder.

Nothing that runs an author's code belongs here: no key can say what that code reads.
"""

from __future__ import annotations

import hashlib
import io
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from .notation.expr import Expr
from .notation.functions import FUNCTIONS, Function

Value = TypeVar("Value")
Pure = TypeVar("Pure", bound=Callable[..., Any])

folder: Path | None = None  # set in a round; it lasts no longer than the watch


def memoised(function: Pure) -> Pure:
    name = f"{function.__module__}.{function.__qualname__}"

    @lru_cache(maxsize=1 << 15)
    @wraps(function)
    def recalled(*arguments: Any, **options: Any) -> Any:
        return recall((name, arguments, options), lambda: function(*arguments, **options))

    return cast(Pure, recalled)


def recall(key: object, compute: Callable[[], Value]) -> Value:
    """What an earlier round computed for an equal key, or else what `compute` gives now."""
    if folder is None:
        return compute()
    try:
        file = f"{folder}{os.sep}{_digest(key)}"
    except (TypeError, RecursionError):
        return compute()
    with suppress(OSError), open(file, "rb") as stored:
        return _Unpickler(stored).load()
    value = compute()
    with suppress(OSError, TypeError, AttributeError, RecursionError, pickle.PicklingError):
        _Pickler(data := io.BytesIO()).dump(value)
        Path(draft := f"{file}.{os.getpid()}").write_bytes(data.getvalue())
        os.replace(draft, file)  # a round may be killed at any moment
    return value


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(_content(value)).encode()).hexdigest()


def _content(value: Any) -> object:
    """Plain data that is equal only for equal values. Anything else, such as a lambda, is a TypeError."""
    kind = type(value)
    if value is None or kind in (str, int, bool, float, Fraction):
        return value
    if kind in (tuple, list, dict):
        return kind.__name__, *map(_content, value.items() if kind is dict else value)
    if isinstance(value, Function) and value.is_built_in:
        return "built in", value.name
    if kind.__module__.startswith(f"{__package__}."):
        if isinstance(value, Expr):
            return "formula", _formula(value)
        if is_dataclass(kind) and kind.__eq__ is not object.__eq__:
            return repr(kind), *(_content(getattr(value, name)) for name in _compared(kind))
    raise TypeError(f"a {kind.__name__} is not plain data")


@lru_cache(maxsize=1 << 17)
def _formula(expr: Expr) -> str:
    return _digest((repr(type(expr)), expr.parts))


@cache
def _compared(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.compare]


class _Pickler(pickle.Pickler):
    """A built-in function goes by its name. A field that is neither compared nor shown, a link to a script, is cut."""

    def persistent_id(self, value: object) -> str | None:
        return value.name if isinstance(value, Function) and value.is_built_in else None

    def reducer_override(self, value: object) -> Any:
        if is_dataclass(kind := type(value)):
            kept = [field.name for field in fields(kind) if field.compare or field.repr]
            if len(kept) < len(fields(kind)):
                return partial(kind, **{name: getattr(value, name) for name in kept}), ()
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Function:
        return FUNCTIONS[name]
