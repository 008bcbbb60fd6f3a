"""The `d` of a derivation. It records lines; judging them is the book's job."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partialmethod, reduce
from typing import Any, Literal

from ..notation import tree as t
from ..notation.expr import Expr, NotationError, Unsupported
from ..notation.shapes import ShapeError, check
from ..notation.traversal import conjuncts
from .arguments import nonempty
from .definitions import AssumptionEntry, supports
from .domains import is_statement
from .entries import Entry, as_typed, caller, formula, listed
from .facts import Fact
from .origins import Origin
from .slack import Slack, varying, weakest

Link = Literal["", "=", "<", "<=", ">", ">=", "implies", "iff", "proportional"]
Role = Literal["", "written", "corrected"]
# Within a group, two links make the later of the two.
DIRECTIONS: tuple[tuple[Link, ...], ...] = (("=", "<=", "<"), ("=", ">=", ">"), ("iff", "implies"))


@dataclass(frozen=True, kw_only=True)
class Line:
    file: str
    line: int
    expr: Expr | None = None
    quoted: str = ""
    link: Link = ""
    claim: Expr | None = None
    reason: str = ""
    assumptions: tuple[Expr, ...] = ()
    by: tuple[Fact, ...] = ()
    mark: Literal["", "tested", "cited"] = ""
    citation: str = ""
    role: Role = ""
    witness: Mapping[Any, Any] | None = None
    slack: Slack | None = None  # what the chain has dropped, down to this line
    shown: Origin | None = None  # by the chain, down to this line


@dataclass
class Chain:
    prose: str
    assumed: tuple[Expr, ...]
    lines: list[Line] = field(default_factory=list)

    @property
    def conclusion(self) -> Expr | None:
        return None if (origin := self.lines[-1].shown) is None else origin.shown[0][0]


def join(first: Link, second: Link) -> Link:
    """The link across two links. That the chain shows it is checked with its steps."""
    for group in DIRECTIONS:
        if first in group and second in group:
            return max(first, second, key=group.index)
    raise NotationError(f"a chain goes in one direction, so {second} cannot follow {first}: open another with d.start")


def relate(left: Expr, link: Link, right: Expr) -> Expr:
    if link in ("implies", "iff"):
        return t.Implies(left, right) if link == "implies" else t.Iff(left, right)
    return t.Relation(link, left, right)  # type: ignore[arg-type]


def shown_by(lines: list[Line]) -> Expr:
    """The weakest relation between the ends. An inequality and a dropped constant make none: they stand apart."""
    first, last, steps = lines[0].expr, lines[-1].expr, lines[1:]
    assert first is not None and last is not None
    links: list[Link] = ["=" if line.link == "proportional" else line.link for line in steps]
    across = reduce(join, links)
    claims, slack = tuple(line.claim for line in steps if line.claim is not None), lines[-1].slack
    if slack is None or not any(isinstance(claim, t.UpToConstant) for claim in claims):
        return relate(first, across, last)
    return slack.between(first, last) if across == "=" else t.And((*conjuncts(shown_by(lines[:-1])), claims[-1]))


class Recorder:
    def __init__(self, source: Entry, erratum: bool = False) -> None:
        self.chains: list[Chain] = []
        self.assumptions: tuple[Expr, ...] = ()
        self.hypotheses: list[AssumptionEntry] = []
        self.said = ""  # since the last chain began
        self._source, self._erratum = source, erratum
        self._announced = 0  # how many assumptions the chains so far have shown
        self._across: Link = ""  # from the first line of the open chain to its last

    def assume(self, *statements: Any) -> Fact:
        """Give statements to every later step."""
        parts = tuple(self._parts(statements))
        with suppress(ShapeError if self._erratum else Unsupported, Unsupported):  # the steps report those
            check(t.And(parts))
        self.assumptions = tuple(dict.fromkeys((*self.assumptions, *nonempty(t.And(parts)), *parts)))
        origin = Origin(tuple((part, self.assumptions) for part in parts), self._source, (0, 0))
        return Fact.of(origin, self.assumptions)

    def _parts(self, statements: Iterable[Any]) -> Iterator[Expr]:
        for statement in statements:
            if isinstance(statement, list | tuple):
                yield from self._parts(statement)
            elif isinstance(statement, AssumptionEntry):
                self.hypotheses.append(statement)
                yield from self._parts(statement.statements())
            elif isinstance(expr := _statement(statement, "d.assume"), t.And):
                yield from self._parts(expr.statements)
            else:
                yield expr

    def say(self, markdown: str) -> None:
        """Prose, which goes before the next chain."""
        self.said = f"{self.said}\n\n{as_typed(markdown)}".strip()

    def start(self, line: Any, reason: str = "") -> None:
        """Open a chain, of terms or of statements."""
        if not is_statement(expr := formula(line)):
            self.assume(*supports(expr, self.assumptions))
        self._open(self._line(expr, reason))

    def show(self, statement: Any, reason: str = "", **options: Any) -> Fact:
        """Check one statement."""
        expr = _statement(statement, "d.show")
        self._open(self._line(expr, reason, claim=expr, **options))
        return self._conclude(expr)

    def _step(self, link: Link, line: Any, reason: str = "", *, dropping: Slack | None = None, **options: Any) -> Fact:
        """Add a line, and return what the chain has shown so far."""
        lines = self.chains[-1].lines if self.chains else []
        if not lines or lines[0].expr is None or lines[-1].expr is None or lines[0].role == "written":
            raise NotationError("there is no line to go on from: open a chain with d.start")
        expr, logical = formula(line), link in ("implies", "iff")
        if {is_statement(lines[-1].expr), is_statement(expr)} != {logical}:
            raise NotationError("d.implies and d.iff join statements; d.equals and the inequalities join terms")
        across = join(self._across or link, link)
        claim = dropping.between(lines[-1].expr, expr) if dropping else relate(lines[-1].expr, link, expr)
        slack, sign = weakest(lines[-1].slack, dropping), "proportional" if dropping and dropping.is_factor else link
        lines.append(self._line(expr, reason, link=sign, claim=claim, slack=slack, **options))
        self._across = across
        if slack:
            return self._conclude(shown_by(lines))
        shown = logical and lines[0].claim is not None
        return self._conclude(expr if shown else relate(lines[0].expr, self._across, expr))

    def equals(self, line: Any, reason: str = "", *, up_to_constant_in: Any = None, **options: Any) -> Fact:
        dropping = None if up_to_constant_in is None else Slack(varying(up_to_constant_in))
        return self._step("=", line, reason, dropping=dropping, **options)

    def proportional_to(self, line: Any, reason: str = "", *, in_: Any = (), **options: Any) -> Fact:
        return self._step("=", line, reason, dropping=Slack(varying(in_), is_factor=True), **options)

    implies, iff = partialmethod(_step, "implies"), partialmethod(_step, "iff")
    at_most, less_than = partialmethod(_step, "<="), partialmethod(_step, "<")
    at_least, greater_than = partialmethod(_step, ">="), partialmethod(_step, ">")

    def written(self, line: Any, reason: str = "", *, witness: Mapping[Any, Any] | None = None) -> None:
        """An erratum's line, as its source wrote it."""
        if not self._erratum:
            raise NotationError("d.written belongs in an @erratum")
        expr = formula(line)
        self._open(self._line(expr, reason, claim=_claim(expr), role="written", witness=witness))

    def corrected(self, line: Any, reason: str = "", **options: Any) -> Fact:
        """The line as it should be. A term only has to be well formed and defined."""
        if not self._erratum:
            raise NotationError("d.corrected belongs in an @erratum: write d.show")
        expr = formula(line)
        self._open(self._line(expr, reason, claim=_claim(expr), role="corrected", **options))
        return self._conclude(_claim(expr))

    def quote(self, latex: str, reason: str = "") -> None:
        """An erratum's line that cannot be entered at all. It is shown, and not checked."""
        if not self._erratum:
            raise NotationError("d.quote belongs in an @erratum: every line of a derivation is checked")
        self._open(self._line(None, reason, quoted=latex, role="written"))

    def _line(
        self, expr: Expr | None, reason: str, *, by: Any = (), tested: bool = False, cited: str = "", **fields: Any
    ) -> Line:
        if not isinstance(reason, str) or not isinstance(cited, str):
            raise NotationError('a step takes one line, then words: d.equals(line, "why", by=result, cited="source")')
        if unknown := fields.keys() - {"link", "claim", "role", "witness", "quoted", "slack"}:
            raise NotationError(f"a step has no option {min(unknown)}=, only by=, tested= and cited=")
        if expr is not None:
            self.assume(*nonempty(expr))
        frame = caller()
        return Line(
            file=frame.f_code.co_filename,
            line=frame.f_lineno,
            expr=expr,
            reason=as_typed(reason),
            assumptions=self.assumptions,
            by=tuple(map(_fact, listed(by))),
            mark="cited" if cited else "tested" if tested else "",
            citation=cited,
            **fields,
        )

    def _open(self, line: Line) -> None:
        self.chains.append(Chain(self.said, self.assumptions[self._announced :], [line]))
        self.said, self._announced, self._across = "", len(self.assumptions), ""

    def _conclude(self, statement: Expr) -> Fact:
        chain = self.chains[-1]
        chain.assumed += self.assumptions[self._announced :]
        self._announced = len(self.assumptions)
        reach = len(self.chains) - 1, len(chain.lines)
        origin = Origin(((statement, self.assumptions),), self._source, reach)
        chain.lines[-1] = replace(chain.lines[-1], shown=origin)
        return Fact.of(origin, self.assumptions)


def _statement(value: Any, call: str) -> Expr:
    if not isinstance(value, Expr) and hasattr(value, "statement"):
        raise NotationError(f"{call} takes a statement: to use an earlier result, name it in a step's by=")
    expr = formula(value)
    if not is_statement(expr):
        raise NotationError(f"{call} takes a statement, such as Eq(a, b) or a > 0, not {expr}")
    return expr


def _claim(expr: Expr) -> Expr:
    return expr if is_statement(expr) else t.Relation("=", expr, expr)


def _fact(value: Any) -> Fact:
    fact = getattr(value, "fact", value)
    if not isinstance(fact, Fact):
        raise NotationError("by= takes results and earlier steps; definitions and assumptions need no mention")
    return fact
