"""Derivations, outside theorems and errata, as objects that later steps can name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, get_args

from ..notation.expr import NotationError
from .entries import Covers, Deferred, Entry, as_typed, formula, listed, title_and_prose, writing_on
from .facts import Fact
from .origins import Origin
from .recorder import Recorder

Fault = Literal["false", "ill-formed", "gap", "slip", "typo"]


class BrokenResult(Exception):
    """A result was named whose own script raised."""


@dataclass(eq=False, kw_only=True)
class Result(Entry):
    """Its body runs when it is first needed, so checking one chapter does not compute the others."""

    body: Callable[[Recorder], Any] = field(repr=False)
    error: BaseException | None = None
    _recorder: Recorder | None = field(default=None, repr=False)
    _running: bool = False

    @property
    def record(self) -> Recorder:
        """The lines, as far as the body got. `error` holds what stopped it."""
        if self._running:
            raise NotationError(f"circular use: {self.name} rests on itself")
        if self._recorder is None:
            self._recorder, self._running = Recorder(self, isinstance(self, ErratumEntry)), True
            try:
                with writing_on(self.sheet, before=self):
                    self.body(self._recorder)
            except (Exception, SystemExit) as error:
                self.error = error
            finally:
                self._running = False
        return self._recorder

    @property
    def fact(self) -> Fact:
        """The conclusion of every chain."""
        record = self.record
        if self.error:
            raise BrokenResult(f"{self.name} cannot be used until its own error is mended") from self.error
        shown = tuple(pair for chain in record.chains if (last := chain.lines[-1].shown) for pair in last.shown)
        if not shown:
            raise NotationError(f"{self.name} concludes nothing")
        return Fact.of(Origin(shown, self), record.assumptions)

    def __getitem__(self, position: int) -> Fact:
        """The conclusion of one chain, under the assumptions made up to its end."""
        conclusion, needs = self.fact.origin.shown[position]
        return Fact.of(Origin(((conclusion, needs),), self), needs)

    def at(self, values: Mapping[Any, Any]) -> Fact:
        return self.fact.at(values)

    def for_all(self, *ranges: Any) -> Fact:
        return self.fact.for_all(*ranges)

    def instance(self, *values: Any) -> Fact:
        return self.fact.instance(*values)

    assumptions = property(lambda self: self.fact.needs)
    statement = property(lambda self: self.fact.statement)
    left = property(lambda self: self.fact.left)
    right = property(lambda self: self.fact.right)

    markdown: ClassVar[Callable[[Result], str]] = repr  # showing a result checks it, so book.notebook supplies this

    def _repr_markdown_(self) -> str:
        return Result.markdown(self)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.title}>"


@dataclass(eq=False, kw_only=True, repr=False)
class TheoremEntry(Result):
    pass


@dataclass(eq=False, kw_only=True, repr=False)
class ErratumEntry(Result):
    fault: Fault
    written: str = ""
    corrected: str = ""


def described(function: Callable[..., Any]) -> dict[str, Any]:
    """The name, words and body of a decorated function."""
    body = Deferred(function)
    title, prose = title_and_prose(as_typed(function.__doc__ or ""), function.__name__)
    return {"name": function.__name__, "title": title, "prose": prose, "body": body}


def derivation(function: Callable[[Recorder], Any] | None = None, /, *, covers: Covers = ()) -> Any:
    """Make a function of `d` a checked result."""
    if function is None:
        return lambda function: derivation(function, covers=covers)
    return Result(covers=covers, **described(function)).declare()


def erratum(fault: Fault, /, *, covers: Covers = ()) -> Callable[[Callable[[Recorder], Any]], ErratumEntry]:
    """Make a function of `d` a mistake, which must fail as `fault` says, and its correction."""
    if fault not in get_args(Fault):
        raise NotationError('say what the fault is: @erratum("false"), "ill-formed", "gap" or "slip"')
    return lambda function: ErratumEntry(fault=fault, covers=covers, **described(function)).declare()


def typo(written: str, corrected: str, *, title: str = "", prose: str = "", covers: Covers = ()) -> None:
    """A slip of the pen and its correction, both in Markdown."""
    words = {"title": title, "prose": prose, "written": written, "corrected": corrected}
    ErratumEntry(name="typo", fault="typo", covers=covers, body=lambda d: None, **words).declare()  # type: ignore[arg-type]


def theorem(statement: Any, *, title: str, assuming: Any = (), prose: str = "", covers: Covers = ()) -> Result:
    """An outside theorem, for steps to name in `by=`. Whatever rests on it shows as cited."""
    claim = formula(statement)
    assumptions = [formula(each) if isinstance(each, str) else each for each in listed(assuming)]

    def body(d: Recorder) -> None:
        d.assume(assumptions)
        d.show(claim, cited=title)
        d.chains[0].lines[0] = replace(d.chains[0].lines[0], file=entry.file, line=entry.line)

    if not title:
        raise NotationError("an outside theorem needs a title")
    entry = TheoremEntry(name=title.lower(), title=title, prose=prose, covers=covers, body=body).declare()
    return entry
