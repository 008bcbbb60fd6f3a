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
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import _lru_cache_wrapper, cache, cached_property, lru_cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from numpy.random import BitGenerator

from ..notation.expr import Expr
from ..script.entries import Deferred, Entry, Sheet
from .layout import FOLDER, PACKAGE

_PACKAGE = f"{PACKAGE}{os.sep}"
_REFLECTION = frozenset({"globals", "eval", "exec", "modules", "environ", "getenv", "__doc__"})
_IMPORTERS = frozenset({"__import__", "import_module"})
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
        self._formulas: dict[Expr, int] = {}
        self._library = cache(_library)
        self.found = Fingerprint()

    def persistent_id(self, value: Any) -> bytes | int | None:
        # Whether two equal strings or formulas are one object varies from run to run, and would show in the pickle.
        if isinstance(value, Expr):
            if value in self._formulas:
                return self._formulas[value]
            self._formulas[value] = len(self._formulas)
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        description = self._describe(value)
        return NotImplemented if description is None else (object, (), description)  # as state, it may be cyclic

    def _describe(self, value: Any) -> Any:
        if isinstance(value, Sheet | ModuleSpec | SourceFileLoader):  # where a thing was declared is no part of it
            return ()
        if isinstance(value, Expr):
            return type(value), _unshared(value.parts)
        if isinstance(value, Deferred):
            return (value.function,)
        if isinstance(value, Entry):
            return type(value), [member for member in _members(value) if member[0] not in ("line", "prose")]
        if isinstance(value, BitGenerator):
            self.found.generators.append(value)
            return (value.state,)
        if isinstance(value, _lru_cache_wrapper) and self._is_own(sys.modules.get(value.__module__)):
            self.found.caches.append(value)
        if isinstance(value, ModuleType):
            return _members(value) if self._is_own(value) else self._library(value.__name__)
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
            return (value.__bases__, _members(value)) if own else (self._library(value.__module__), value.__qualname__)
        return None

    def _function(self, function: FunctionType) -> Any:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        bound = cells, function.__defaults__, function.__kwdefaults__, vars(function)
        if function.__globals__.get("__file__") and not self._is_own_file(function.__globals__["__file__"]):
            return self._library(function.__globals__["__name__"]), function.__qualname__, bound
        digest, names, imports = _read(function.__code__)
        own = [name for name in imports if not name or self._has_module(name)]
        imports_code = bool(own or names & _IMPORTERS)
        if names & _REFLECTION or FOLDER in own or (imports_code and self._is_script(function, own)):
            raise pickle.PicklingError("the function finds its dependencies as it runs")
        used = [(name, function.__globals__[name]) for name in sorted(names & function.__globals__.keys())]
        libraries = [_dates(getattr(find_spec(name), "origin", None)) for name in imports if name not in own]
        return digest, function.__name__, bound, used, libraries, imports_code and self._sources

    def _has_module(self, name: str) -> bool:
        return name != "chalkproof" and any(os.path.exists(self._root + name + suffix) for suffix in ("", ".py"))

    def _is_script(self, function: FunctionType, own: list[str]) -> bool:
        """Whether an import that names no package could be of a chapter."""
        return function.__code__.co_filename.startswith(f"{self._root}{FOLDER}") and not (own and all(own))

    @cached_property
    def _sources(self) -> list[bytes]:
        """All the code beside the chapters: an import in a function's body may reach any of it."""
        root = Path(self._root)
        packages = [path for path in root.iterdir() if path.name != FOLDER and any(path.glob("*.py"))]
        files = [*root.glob("*.py"), *(file for package in packages for file in package.rglob("*.py"))]
        return [file.read_bytes() for file in sorted(files) if self._is_own_file(str(file))]

    def _is_own(self, module: ModuleType | None) -> bool:
        if module is None:  # a script that was run without being imported
            return True
        places = [vars(module).get("__file__") or "", *vars(module).get("__path__", ())]
        return any(map(self._is_own_file, places))

    def _is_own_file(self, file: str) -> bool:
        """In the book's folder, and neither Chalkproof nor in a virtual environment that is kept there."""
        return file.startswith(self._root) and "site-packages" not in file and not file.startswith(_PACKAGE)


def _unshared(part: Any) -> Any:
    if isinstance(part, tuple):
        return list(map(_unshared, part))
    return str(part) if isinstance(part, Fraction) else part


def _members(namespace: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in sorted(vars(namespace).items()) if name not in _BOOKKEEPING]


def _library(name: str) -> tuple[str, list[int]]:
    return name, _dates(*(getattr(sys.modules.get(part), "__file__", None) for part in (name, name.partition(".")[0])))


def _dates(*files: str | None) -> list[int]:
    return [os.stat(file).st_mtime_ns for file in files if file and os.path.isabs(file)]


class _Code(NamedTuple):
    """A function's code, with that of the functions inside it. Its docstring and its line numbers do not count."""

    digest: bytes
    names: frozenset[str]
    imports: tuple[str, ...]  # the top package of each import statement; empty for a relative one


@lru_cache(maxsize=10_000)
def _read(code: CodeType) -> _Code:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    loaded = [code.co_consts[step.arg or 0] for step in steps if step.opcode in dis.hasconst]
    inner = [_read(constant) for constant in loaded if isinstance(constant, CodeType)]
    constants = [sorted(map(repr, it)) if type(it) is frozenset else it for it in loaded if type(it) is not CodeType]
    signature = code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    whole = code.co_code, code.co_exceptiontable, code.co_names, constants, signature, [part.digest for part in inner]
    places = (place for place, step in enumerate(steps) if step.opname == "IMPORT_NAME")
    imports = ("" if steps[place - 2].argval else steps[place].argval.partition(".")[0] for place in places)
    return _Code(
        hashlib.sha256(repr(whole).encode()).digest(),
        frozenset(code.co_names).union(*(part.names for part in inner)),
        (*imports, *(name for part in inner for name in part.imports)),
    )
