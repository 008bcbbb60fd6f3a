"""A digest of everything that a function's result depends on, found by following its code.

Equal digests mean equal code and equal values, down through every function, class and module of the book that the
function can reach. Libraries count by their files' dates. Unequal digests mean nothing.
"""

from __future__ import annotations

import dis
import hashlib
import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import _lru_cache_wrapper, cached_property
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numpy.random import BitGenerator

from ..script.entries import Entry, Sheet

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
_REFLECTION = frozenset(
    {"globals", "eval", "exec", "__import__", "import_module", "modules", "environ", "getenv", "__doc__"}
)
_BOOKKEEPING = frozenset({"__builtins__", "__spec__", "__loader__", "__cached__", "__path__", "__dict__", "__weakref__",
                          "_abc_impl", "__dataclass_fields__", "__dataclass_params__", "__firstlineno__",
                          "__annotations__", "__slotnames__", "__warningregistry__"})  # fmt: skip


@dataclass
class Fingerprint:
    digest: str | None = None  # None when the dependencies cannot be told, as for an open file or a call of `eval`
    generators: list[BitGenerator] = field(default_factory=list)  # state that calling the function may change
    caches: list[_lru_cache_wrapper] = field(default_factory=list)


def fingerprint(value: object, root: Path) -> Fingerprint:
    describer = _Describer(stream := io.BytesIO(), root)
    with suppress(Exception):  # an object of the author's may raise anything when it is pickled
        describer.dump(value)
        describer.found.digest = hashlib.sha256(stream.getvalue()).hexdigest()
    return describer.found


class _Describer(pickle.Pickler):
    """Pickles the book's own code by value. The result is only ever hashed."""

    def __init__(self, stream: io.BytesIO, root: Path) -> None:
        super().__init__(stream)
        self._root = f"{root}{os.sep}"
        self.found = Fingerprint()

    def persistent_id(self, value: Any) -> bytes | None:
        # Whether two equal strings are one object varies from run to run, and would show in the pickle.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        description = self._describe(value)
        return NotImplemented if description is None else (object, (), description)  # as state, it may be cyclic

    def _describe(self, value: Any) -> Any:
        if isinstance(value, Sheet | ModuleSpec | SourceFileLoader):  # where a thing was declared is no part of it
            return ()
        if isinstance(value, Entry):
            return type(value), [member for member in _members(value) if member[0] not in ("line", "prose")]
        if isinstance(value, BitGenerator):
            self.found.generators.append(value)
            return (value.state,)
        if isinstance(value, _lru_cache_wrapper) and self._is_own(sys.modules.get(value.__module__)):
            self.found.caches.append(value)
        if isinstance(value, ModuleType):
            return _members(value) if self._is_own(value) else _library(value.__name__)
        if isinstance(value, CodeType):
            loaded = {step.arg for step in dis.get_instructions(value) if step.opcode in dis.hasconst}  # no docstring
            constants = [item for place, item in enumerate(value.co_consts) if place in loaded]
            constants = [sorted(map(repr, item)) if type(item) is frozenset else item for item in constants]
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames
            return value.co_code, value.co_exceptiontable, value.co_names, constants, signature
        if isinstance(value, staticmethod | classmethod | _lru_cache_wrapper):
            return type(value).__name__, value.__wrapped__  # type: ignore[union-attr]
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, cached_property):
            return (value.func,)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type) and value is not object:
            own = self._is_own(sys.modules.get(value.__module__))
            return (value.__bases__, _members(value)) if own else (_library(value.__module__), value.__qualname__)
        return None

    def _function(self, function: FunctionType) -> Any:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        bound = cells, function.__defaults__, function.__kwdefaults__, vars(function)
        if function.__globals__.get("__file__") and not self._is_own_file(function.__globals__["__file__"]):
            return _library(function.__globals__["__name__"]), function.__qualname__, bound
        names: set[str] = set()
        libraries = []
        for code in _codes(function.__code__):
            names.update(code.co_names)
            libraries += [step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME"]
        if names & _REFLECTION or any(map(self._may_be_own, libraries)):
            raise pickle.PicklingError("the function finds its dependencies as it runs")
        used = [(name, function.__globals__[name]) for name in sorted(names & function.__globals__.keys())]
        return function.__code__, function.__name__, bound, used, list(map(_library, libraries))

    def _may_be_own(self, name: str) -> bool:
        return name not in sys.modules or self._is_own(sys.modules[name])

    def _is_own(self, module: ModuleType | None) -> bool:
        if module is None:  # a script that was run without being imported
            return True
        places = [vars(module).get("__file__") or "", *vars(module).get("__path__", ())]
        return any(map(self._is_own_file, places))

    def _is_own_file(self, file: str) -> bool:
        """In the book's folder, and neither Chalkproof nor in a virtual environment that is kept there."""
        return file.startswith(self._root) and "site-packages" not in file and not file.startswith(_PACKAGE)


def _members(namespace: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in sorted(vars(namespace).items()) if name not in _BOOKKEEPING]


def _library(name: str) -> tuple[str, list[int]]:
    files = (getattr(sys.modules.get(part), "__file__", None) for part in (name, name.partition(".")[0]))
    return name, [os.stat(file).st_mtime_ns for file in files if file]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
