"""What the verifier answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from .notation.expr import Expr


class Status(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    REFUTED = "refuted"
    TESTED = "tested"
    UNDECIDED = "undecided"
    INVALID = "invalid"


@dataclass(frozen=True)
class Counterexample:
    """A point that meets the givens. `values` pairs each symbol, member or function with what it is there."""

    values: tuple[tuple[Expr, Expr], ...]
    left: str = ""  # the two sides of the relation that fails
    right: str = ""
    note: str = ""

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {value}" for name, value in self.values)
        sides = self.left and f"left side {self.left}, right side {self.right}"
        return "; ".join(part for part in (point, sides, self.note) if part)


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str
    counterexample: Counterexample | None = None
    conditions: tuple[Expr, ...] = ()  # statements which, once given, turn `conditional` into `proved`
    unused: tuple[Expr, ...] = ()  # givens that the proof did not need
    remarks: tuple[str, ...] = ()  # true and worth saying, such as givens that only size 1 can meet
    leftover: Expr | None = None  # the difference of the sides that no rule could remove
    axioms: tuple[str, ...] = ()  # the names of the general results on which the proof rests
    points: int = 0  # at how many distinct points the refuter evaluated the claim, and found it to hold

    @property
    def confirmation(self) -> str:
        """What evaluation adds to a proof."""
        if self.status != Status.PROVED:
            return ""
        return f"by evaluation at {self.points} point{'s' * (self.points > 1)}" if self.points else "by the proof alone"

    def __str__(self) -> str:
        return f"{self.status}: {self.reason}"

    def _repr_markdown_(self) -> str:
        from .notation.latex import latex

        lines = [f"**{self.status}**" + ("" if self.counterexample or self.conditions else f": `{self.reason}`")]
        if (found := self.counterexample) is not None:
            lines += [f"- ${latex(name)} = {latex(value)}$" for name, value in found.values]
            lines += [f"- left side `{found.left}`, right side `{found.right}`"] * bool(found.left)
        return "\n".join([*lines, *(f"- needs ${latex(condition)}$" for condition in self.conditions)])
