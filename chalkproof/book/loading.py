"""Running a book's scripts, so that they can import one another and the code in the book's root."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

from ..script.entries import Sheet, writing_on
from . import reads
from .layout import FOLDER, is_script, slug_of

NOT_OURS = re.compile(rf"^chalkproof\b|^(?!{FOLDER}\.).*\b(test_\w+|conftest)$")  # pytest has its own loader for tests


@dataclass
class Script:
    """A file of derivations/ that has been run, as far as it got."""

    path: Path
    sheet: Sheet
    source: str = ""
    docstring: str | None = None
    error: BaseException | None = None


@lru_cache(maxsize=256)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True, optimize=0)  # experiments need their asserts


class _Loader(SourceFileLoader):
    """Never uses bytecode: flipping a sign keeps a file's size and, within a second, its recorded time."""

    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self.importer = importer

    def get_code(self, name: str) -> CodeType:
        self.importer.sources[name] = (Path(self.path), source := self.get_data(self.path))
        return _compiled(source, self.path)

    def exec_module(self, module: ModuleType) -> None:
        if not module.__name__.startswith(f"{FOLDER}.") or self.is_package(module.__name__):
            before = self.importer.declarations()
            with reads.noting(self.importer.data):
                super().exec_module(module)
            self.importer.reusable &= self.importer.declarations() == before
            return
        path = Path(self.path)
        if (earlier := self.importer.scripts.get(path)) and earlier.error:
            raise earlier.error
        script = self.importer.scripts[path] = Script(path, Sheet(slug_of(path, self.importer.root)))
        try:
            with writing_on(script.sheet):
                code = self.get_code(module.__name__)
                script.source = self.get_source(module.__name__) or ""
                exec(code, module.__dict__)
        except (Exception, SystemExit) as error:
            script.error = error
            raise
        finally:
            script.docstring = module.__doc__


class Importer:
    """Finds modules in one book's root. One is active at a time, and only its book is in `sys.modules`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.scripts: dict[Path, Script] = {}
        self.sources: dict[str, tuple[Path, bytes]] = {}
        self.data: reads.Stamps = {}  # files that the code beside the chapters read as it was imported
        self.reusable = True  # that code is not, once it has declared something on a chapter's page
        self._modules: dict[str, ModuleType] = {}  # while another is active
        for earlier in _retire():
            libraries = {name: source for name, source in earlier.sources.items() if name.partition(".")[0] != FOLDER}
            same = earlier.reusable and earlier.root == root and reads.unchanged(earlier.data)
            if same and all(_unchanged(*source) for source in libraries.values()):
                self.sources, self.data = libraries, earlier.data
                self._modules = {name: module for name, module in earlier._modules.items() if name in libraries}
        invalidate_caches()
        linecache.checkcache()
        self.activate()

    def declarations(self) -> int:
        return sum(len(script.sheet.entries) for script in self.scripts.values())

    def activate(self) -> None:
        if self not in sys.meta_path:
            _retire()
            self._forget_namesakes()
            sys.modules.update(self._modules)
            sys.meta_path.insert(0, self)  # before installed packages, and before pytest rewrites a file it was given

    def run(self, path: Path) -> None:
        """Run a script, unless another has imported it. What it raises is kept in its `Script`."""
        if path in self.scripts:
            return
        try:
            if self.root / FOLDER in path.parents and "." not in path.stem:
                import_module(".".join(path.relative_to(self.root).with_suffix("").parts))
            else:  # no import could name it
                loader = _Loader(f"{FOLDER}.script", str(path), self)
                sys.modules[loader.name] = module = module_from_spec(ModuleSpec(loader.name, loader))
                module.__file__ = loader.path
                loader.exec_module(module)
        except (Exception, SystemExit) as error:
            self.scripts.setdefault(path, Script(path, Sheet(slug_of(path, self.root)), error=error))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if NOT_OURS.search(name) or top in sys.stdlib_module_names or (path and top not in (FOLDER, *self.sources)):
            return None
        spec = PathFinder.find_spec(name, path or [str(self.root)])
        if spec and isinstance(spec.loader, SourceFileLoader):
            if top == FOLDER and not is_script(Path(spec.loader.path)):
                return None
            spec.loader = _Loader(name, spec.loader.path, self)
        elif spec and spec.loader is None and not path:
            # A folder without __init__.py yields to an installed package, unless it is the book itself.
            if name != FOLDER and PathFinder.find_spec(name) not in (None, spec):
                return None
            spec.submodule_search_locations = [str(self.root / name)]
            self.sources[name] = (self.root / name, b"")
        return spec

    def _forget_namesakes(self) -> None:
        """Drop every chapter, and any package that came from elsewhere under the name of one in this root."""
        names = {FOLDER}
        for package in self.root.glob("*/__init__.py"):
            loaded = getattr(sys.modules.get(package.parent.name), "__file__", None)
            if loaded and Path(loaded).resolve() != package and package.parent.name != "chalkproof":
                names.add(package.parent.name)
        _forget(names - sys.stdlib_module_names)


def _unchanged(path: Path, source: bytes) -> bool:
    return path.is_dir() or (path.is_file() and path.read_bytes() == source)


def _retire() -> list[Importer]:
    """Take out the active importer, if there is one, with all that it loaded."""
    active = [finder for finder in sys.meta_path if isinstance(finder, Importer)]
    for importer in active:
        sys.meta_path.remove(importer)
        importer._modules = _forget({name.partition(".")[0] for name in importer.sources})
    return active


def _forget(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
