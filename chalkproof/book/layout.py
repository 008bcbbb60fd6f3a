"""Where a book keeps things. This imports nothing heavy, since pytest asks it about every project."""

from __future__ import annotations

import ast
import os
import re
import stat
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]  # Chalkproof itself, which may lie inside a book
FOLDER = "derivations"
LEDGER = f"{FOLDER}/ledger.csv"
FOREIGN = ("node_modules", "site-packages", "__pycache__")  # folders that hold nobody's notes
DECLARATIONS = re.compile(r"(\w+\.)?(derivation|erratum|experiment|figure|define|assumption|theorem|typo|tie|cite)")


def absolute(path: Path) -> Path:
    """With links followed, except in derivations/: what is linked there belongs to the book."""
    typed = Path.cwd() / path
    for folder in (typed, *typed.parents):
        if folder.name == FOLDER and ".." not in typed.relative_to(folder).parts:
            return folder.parent.resolve() / typed.relative_to(folder.parent)
    return path.resolve()


def find_root(path: Path) -> Path | None:
    """The nearest folder at or above the path that holds derivations/."""
    path = absolute(path)
    return next((folder for folder in (path, *path.parents) if os.path.isdir(folder / FOLDER)), None)


def walk(
    top: Path, on_error: Callable[[OSError], object], is_entered: Callable[[Path], bool] = lambda folder: True
) -> Iterator[Path]:
    """Every file that is not hidden. Links are followed, and no folder is entered twice."""
    seen, pending = set(), [top]
    while pending:
        folder = pending.pop()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            on_error(error)
            continue
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name in FOREIGN:
                continue
            try:
                mode, path = entry.stat().st_mode, Path(entry)
            except OSError as error:  # such as a link to nothing
                on_error(error)
                continue
            if stat.S_ISREG(mode):
                yield path
            elif stat.S_ISDIR(mode) and not real.is_relative_to(path.resolve()) and is_entered(path):
                pending.insert(0 if entry.is_symlink() else len(pending), path)  # a folder's own name comes first


def is_script(path: Path) -> bool:
    """Whether a Python file is Chalkproof's to run. A name such as test_error.py does not make it pytest's."""
    if not re.fullmatch(r"test_.*|.*_test", path.stem):
        return path.stem != "conftest"
    return not holds_tests(path) or any(map(_declares, _parsed(path).body))


def holds_tests(path: Path) -> bool:
    """Whether it has a function for pytest to call: one named as a test, that it neither declares nor uses."""
    nodes = list(ast.walk(_parsed(path)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return any(node.name.startswith("test") and node.name not in used and not _declares(node) for node in functions)


def holds_results(path: Path) -> bool:
    return any(map(is_result, _parsed(path).body))


def is_result(node: ast.AST) -> bool:
    """Whether it is a statement that declares something to check."""
    if isinstance(node, ast.FunctionDef):
        calls = [each.func if isinstance(each, ast.Call) else each for each in node.decorator_list]
    else:
        calls = [node.value.func] if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else []
    return any(re.fullmatch(r"(\w+\.)?(derivation|erratum|experiment|tie)", ast.unparse(call)) for call in calls)


def _declares(statement: ast.stmt) -> bool:
    """Whether a statement at the top of a file puts something on a page."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        calls = [each.func if isinstance(each, ast.Call) else each for each in statement.decorator_list]
        takes_recorder = [node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)] == ["d"]
        if takes_recorder and not calls:  # its decorator was forgotten, which the check reports
            return True
    else:
        calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return any(DECLARATIONS.fullmatch(ast.unparse(call)) for call in calls)


def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):  # running it will say why
        return ast.Module([], [])


def reading_order(path: Path) -> list[list[str | int]]:
    """Sorts ch2 before ch10."""
    pieces = (re.split(r"([0-9]+)", part.casefold()) for part in path.parts)
    return [[int(piece) if place % 2 else piece for place, piece in enumerate(part)] for part in pieces]


def slug_of(path: Path, root: Path) -> str:
    """A chapter's name without its number, so that links outlive a change of order."""
    parts = path.relative_to(root / FOLDER if root / FOLDER in path.parents else path.parent).with_suffix("").parts
    words = "-".join(re.sub(r"^(?:ch|chapter|part|c|p)?_?[0-9]+[a-z]?[_\- ]+(?=.)", "", part) for part in parts)
    return re.sub(r"[\W_]+", "-", words).strip("-").lower() or "chapter"


@lru_cache(maxsize=1 << 10)
def relative(file: str | Path, root: Path) -> str:
    path = Path(file)
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
