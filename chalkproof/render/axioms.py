"""The table of axioms, by topic, as the pages show it."""

from __future__ import annotations

import pkgutil
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from markdown.extensions.toc import slugify

from .. import theories
from ..book.kinds import kinds, shapes
from ..book.report import Derivation, Report
from ..notation.expr import Expr
from ..notation.traversal import conjuncts, free_symbols
from ..theories.axioms import AXIOMS, METHODS, Axiom

PAGE = "reference/axioms"


@dataclass(frozen=True)
class Topic:
    title: str
    about: str  # the module's docstring, which names its source
    rows: tuple[Axiom, ...]


def topics(names: Collection[str] | None = None) -> list[Topic]:
    """With all their rows, or only with those of these names."""
    chosen = ((own, tuple(row for row in own.rows if names is None or row.name in names)) for own in _topics())
    return [Topic(own.title, own.about, rows) for own, rows in chosen if rows]


def methods(names: Collection[str] | None = None) -> dict[str, str]:
    return {name: words for name, words in METHODS.items() if names is None or name in names}


def used(report: Report) -> set[str]:
    return {name for _, step in report.steps() if step.verdict for name in step.verdict.axioms}.union(
        *(item.axioms for item in report.all(Derivation))
    )


def anchor(name: str) -> str:
    return slugify(name.replace("–", "-"), "-")


def declarations(row: Axiom) -> list[Expr]:
    """The shapes and kinds of its symbols, apart from that a size is not negative."""
    statements = (*row.premises, row.conclusion)
    sizes = [side >= 0 for own in statements for symbol in free_symbols(own) for side in symbol.shape]
    return [*shapes(statements), *(own for own in kinds(statements) if own not in sizes)]


def conclusions(row: Axiom) -> list[Expr]:
    return conjuncts(row.conclusion)


@cache
def _topics() -> list[Topic]:
    names = (own.name for own in pkgutil.iter_modules(theories.__path__))
    modules = {name: import_module(f"{theories.__name__}.{name}") for name in names}
    return [
        Topic(name.capitalize(), own.__doc__ or "", tuple(row for row in AXIOMS.values() if row.topic == own.__name__))
        for name, own in modules.items()
    ]
