"""What is read besides the document: shared macros, and declarations in a file beside it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from .. import limits
from ..document import SUFFIXES
from .macros import Macro, find_macros
from .sources import Source, is_inside, read_text

INCLUDE = re.compile(r"\\(?:input|include|usepackage)\s*\{([^{}\n]+)\}|\{\{< include ([^\s>]+) >\}\}")
PART = re.compile(
    r"\\(?:input|include|subfile)\s*\{([^{}\n]+)\}|\\input +([\w./-]+)|\\(?:sub)?import\*?\{([^{}\n]*)\}\{([^{}\n]+)\}"
    r"|\{\{< include ([^\s>]+) >\}\}|```\{include\} +(\S+)|\bchild ?= ?[\"']([^\"'\n]+)"
)
NOT_TEXT = re.compile(r".*\.(tikz|pgf|\w+_tex|sty|def|cfg|bbl|ind)|glyphtounicode|xy(pic)?|epsf")
MACRO_FILE = re.compile(
    r".*\.(tex|sty|cls)|(_|.*(macro|preamble|header|math|command|def|notation|latex)).*\.(q?md|html)", re.I
)


def declarations_beside(path: Path, root: Path) -> list[Source]:
    files = (path.with_name("declarations.chalk"), path.with_name(path.name + ".chalk"))
    return [Source(file, read_text(file)) for file in files if file.is_file() and is_inside(file, root)]


def shared_macros(source: Source, root: Path) -> dict[str, Macro]:
    """Those of included files, and those on which all the files around the document agree."""
    found: dict[str, set[Macro]] = {}
    for text in _neighbours(source.path.resolve(), root):
        for name, macro in macros_in(text).items():
            found.setdefault(name, set()).add(macro)
    macros = {name: meanings.pop() for name, meanings in found.items() if len(meanings) == 1}
    for text in _included(source, root):
        macros |= macros_in(text)
    return macros


def included_documents(path: Path, root: Path) -> list[Path]:
    """Those inside the root whose text is a part of this document."""
    return [file for file in parts_of(path, _text_of(path, root), root) if is_inside(file, root)]


def parts_of(path: Path, text: str, root: Path) -> Iterator[Path]:
    """The documents that a text includes."""
    return (file for _, file in _parts(path, text, root) if file)


def missing_parts(path: Path, text: str, root: Path) -> Iterator[str]:
    """What a text includes that is no document to be found. Pictures and packages hold no steps."""
    return (name for name, file in _parts(path, text, root) if not file and not NOT_TEXT.fullmatch(name))


def _parts(path: Path, text: str, root: Path) -> Iterator[tuple[str, Path | None]]:
    """LaTeX names them from the main file, which may be in a folder above."""
    folders = [folder for folder in path.parents if is_inside(folder, root)]
    for groups in PART.findall(re.sub(r"(?<!\\)%.*", "", text)):
        name = "/".join(group.strip() for group in groups if group)
        files = (folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
        found = (file.resolve() for file in files if file.suffix.lower() in SUFFIXES and os.path.isfile(file))
        yield name, next(found, None)


@lru_cache(maxsize=256)
def macros_in(text: str) -> dict[str, Macro]:
    return {name: macro for _, _, name, macro in find_macros(re.sub(r"(?m)^\s*%.*", "", text))}


def _included(source: Source, root: Path) -> Iterable[str]:
    """The text of the files that the document names, and of those that they name in turn."""
    found: dict[Path, str] = {}
    pending = [source.text]
    while pending:
        for name in (first or second for first, second in INCLUDE.findall(pending.pop())):
            for file in (source.path.parent / (name + suffix) for suffix in ("", ".tex", ".sty")):
                if (text := _text_of(file, root)) and file.resolve() not in found:
                    found[file.resolve()] = text
                    pending.append(text)
    return found.values()


def _neighbours(path: Path, root: Path) -> Iterable[str]:
    """The text of the files that may hold macros, in the document's folder and in those above it up to the root."""
    files = (file for folder in path.parents if is_inside(folder, root) for file in sorted(folder.iterdir()))
    return (_text_of(file, root) for file in files if file != path and MACRO_FILE.fullmatch(file.name))


def _text_of(file: Path, root: Path) -> str:
    """Empty if the file cannot be used, since it is only searched for macros."""
    try:
        is_usable = is_inside(file, root) and file.is_file() and file.stat().st_size <= limits.FILE_BYTES
        return file.read_text(encoding="utf-8-sig", errors="replace") if is_usable else ""
    except (OSError, ValueError):  # ValueError is for a name that no file can have
        return ""
