"""What a chapter holds beside its mathematics: prose, figures, experiments and ties to numpy code."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import getdoc
from typing import Any

from ..notation.expr import Expr, NotationError, lift
from .entries import Covers, Deferred, Entry, listed
from .results import described


@dataclass(eq=False, kw_only=True)
class ProseEntry(Entry):
    pass


@dataclass(eq=False, kw_only=True)
class RemarkEntry(Entry):
    pass


@dataclass(eq=False, kw_only=True)
class FigureEntry(Entry):
    body: Deferred
    caption: str
    alt: str
    label: str
    values: tuple[Any, ...]
    default: int
    panels: tuple[int, int]
    bare: bool

    def draw(self, canvas: Any, value: Any = None) -> None:
        self.body(canvas if self.bare else canvas.subplots(*self.panels), *([value] if self.values else []))


@dataclass(eq=False, kw_only=True)
class ExperimentEntry(Entry):
    body: Callable[..., Any]
    seed: int


@dataclass(eq=False, kw_only=True)
class TieEntry(Entry):
    function: Callable[..., Any]
    target: Any  # a result, a fact or a formula
    output: int | None  # its place in the tuple that the function returns
    arguments: tuple[Expr, ...]
    derivative_of: Callable[..., Any] | None
    variable: Expr | None
    assuming: tuple[Any, ...]
    of: Any
    call: Callable[..., Any] | None


def prose(markdown: str) -> None:
    """Text, or a heading."""
    ProseEntry(name="prose", prose=markdown).declare()


def cite(markdown: str, *, title: str = "", covers: Covers = ()) -> None:
    """A remark that the page marks as not checked."""
    RemarkEntry(name=title.lower() or "remark", title=title, prose=markdown, covers=covers).declare()


def figure(
    function: None = None,
    /,
    *,
    alt: str = "",
    slider: tuple[str, Iterable[Any]] | None = None,
    default: Any = None,
    panels: int | tuple[int, int] = 1,
    bare: bool = False,
    covers: Covers = (),
) -> Callable[[Callable[..., Any]], FigureEntry]:
    """Make a function of matplotlib axes, and of the slider's value if there is one, a figure."""
    if function is not None or not alt:
        raise NotationError('say what the figure shows, for readers who cannot see it: @figure(alt="…")')
    if slider is not None and (len(slider) != 2 or not isinstance(slider[0], str)):
        raise NotationError('write a slider as its label and its values: slider=("τ", [0.1, 1, 10])')
    label, values = (slider[0], tuple(slider[1])) if slider else ("", ())
    if default is not None and default not in values:
        raise NotationError(f"the default, {default}, is not one of the slider's values")

    def declare(function: Callable[..., Any]) -> FigureEntry:
        return FigureEntry(
            caption=getdoc(function) or "",
            alt=alt,
            label=label,
            values=values,
            default=len(values) // 2 if default is None else values.index(default),
            panels=(1, panels) if isinstance(panels, int) else panels,
            bare=bare,
            covers=covers,
            **described(function),
        ).declare()

    return declare


def experiment(function: Callable[..., Any] | None = None, /, *, seed: int = 0, covers: Covers = ()) -> Any:
    """Make a function of a numpy generator an experiment. It asserts its claim, and returns numbers by label."""
    if function is None:
        return lambda function: experiment(function, seed=seed, covers=covers)
    return ExperimentEntry(seed=seed, covers=covers, **described(function)).declare()


def tie(
    function: Callable[..., Any],
    result: Any,
    *arguments: Any,
    derivative_of: Callable[..., Any] | None = None,
    variable: Any = None,
    assuming: Any = (),
    of: Any = None,
    call: Callable[..., Any] | None = None,
    title: str = "",
    prose: str = "",
    covers: Covers = (),
) -> None:
    """Check a numpy function against a result's last line, or a formula, and against finite differences.

    A function that returns a tuple takes a tuple of results, with None for an output that has no formula.
    """
    if not callable(function) or not arguments:
        raise NotationError("write tie(function, result, *arguments), with a formula for each argument")
    for output, target in enumerate(result) if isinstance(result, tuple) else [(None, result)]:
        if target is not None or output is None:
            TieEntry(
                name=f"tie-{name_of(function).rpartition('.')[2]}",
                title=title,
                prose=prose,
                covers=covers,
                function=function,
                target=target,
                output=output,
                arguments=tuple(map(lift, arguments)),
                derivative_of=derivative_of,
                variable=None if variable is None else lift(variable),
                assuming=listed(assuming),
                of=of,
                call=call,
            ).declare()


def unwrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    return unwrapped(function.func) if isinstance(function, partial) else function


def name_of(function: Callable[..., Any]) -> str:
    """Its dotted name, or its own name alone if a chapter defines it."""
    function = unwrapped(function)
    module, name = getattr(function, "__module__", None), getattr(function, "__qualname__", type(function).__name__)
    return name if not module or module.startswith(("derivations.", "__main__")) else f"{module}.{name}"
