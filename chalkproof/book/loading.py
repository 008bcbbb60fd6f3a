"""Running a book's scripts, so that they can import one another and the code in the book's root."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType

from ..script.entries import Sheet, writing_on
from .layout import FOLDER, is_script, slug_of

NOT_OURS = re.compile(rf"^chalkproof\b|^(?!{FOLDER}\.).*\b(test_\w+|conftest)$")  # pytest has its own loader for tests
_INSTALLED = re.compile(r"(site|dist)-packages")


@dataclass
class Script:
    """A file of derivations/ that has been run, as far as it got."""

    path: Path
    sheet: Sheet
    source: str = ""
    docstring: str | None = None
    error: BaseException | None = None


class _SourceLoader(SourceFileLoader):
    """Never uses bytecode: flipping a sign keeps a file's size and, within a second, its recorded time."""

    def get_code(self, name: str) -> CodeType:
        source = self.get_data(self.path)
        return compile(source, self.path, "exec", dont_inherit=True, optimize=0)  # experiments need their asserts


class _Loader(_SourceLoader):
    """For a module in the book's root."""

    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self.importer = importer

    def exec_module(self, module: ModuleType) -> None:
        self.importer.loaded.add(module.__name__.partition(".")[0])
        if not module.__name__.startswith(f"{FOLDER}.") or self.is_package(module.__name__):
            super().exec_module(module)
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
        self.loaded: set[str] = set()  # the top-level names that were found in the root
        self._modules: dict[str, ModuleType] = {}  # while another is active
        invalidate_caches()
        linecache.checkcache()
        self.activate()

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
        if NOT_OURS.search(name) or top in sys.stdlib_module_names:
            return None
        may_be_own = not path or top in (FOLDER, *self.loaded)
        return (self._in_root(name, path) if may_be_own else None) or self._outside(name, path)

    def _outside(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Where Python would find it, but from its source unless it is an installed library."""
        later = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in later)), None)
        if spec and type(spec.loader) is SourceFileLoader and not _INSTALLED.search(spec.loader.path):
            spec.loader = _SourceLoader(name, spec.loader.path)
        return spec

    def _in_root(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path or [str(self.root)])
        if spec and isinstance(spec.loader, SourceFileLoader):
            if name.startswith(f"{FOLDER}.") and not is_script(Path(spec.loader.path)):
                return None
            spec.loader = _Loader(name, spec.loader.path, self)
        elif spec and spec.loader is None and not path:
            # A folder without __init__.py yields to an installed package, unless it is the book itself.
            if name != FOLDER and PathFinder.find_spec(name) not in (None, spec):
                return None
            spec.submodule_search_locations = [str(self.root / name)]
            self.loaded.add(name)
        return spec

    def _forget_namesakes(self) -> None:
        """Drop every chapter, and any package that came from elsewhere under the name of one in this root."""
        names = {FOLDER}
        for package in self.root.glob("*/__init__.py"):
            loaded = getattr(sys.modules.get(package.parent.name), "__file__", None)
            if loaded and Path(loaded).resolve() != package and package.parent.name != "chalkproof":
                names.add(package.parent.name)
        _forget(names - sys.stdlib_module_names)


def _retire() -> None:
    """Take out the active importer, if there is one, with all that it loaded."""
    for importer in [finder for finder in sys.meta_path if isinstance(finder, Importer)]:
        sys.meta_path.remove(importer)
        importer._modules = _forget(importer.loaded)


def _forget(packages: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}
