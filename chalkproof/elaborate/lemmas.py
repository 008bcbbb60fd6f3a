"""A step that was accepted, as a row for later steps; and the pattern of a chain, of which the chain is an instance."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from ..notation import tree as t
from ..notation.constants import Comparison
from ..notation.expr import Expr
from ..notation.shapes import is_infinite, shape
from ..notation.traversal import conjuncts, free_symbols, walk
from .chance import states_law
from .claims import counting
from .dependence import Reading


@dataclass(frozen=True)
class Lemma:
    """Wherever the premises are true, the conclusion is. It is never read again beside other equations."""

    premises: tuple[Expr, ...]
    conclusion: Expr
    axioms: tuple[str, ...] = ()  # those of its proof, if no page shows that
    name = "an earlier step"

    @classmethod
    def of(cls, step: Reading, axioms: tuple[str, ...] = ()) -> Lemma:
        return cls((*counting(step.claim, *step.given), *step.given), step.claim, axioms)

    @property
    def statement(self) -> Expr:
        return t.Implies(t.And(self.premises), self.conclusion)

    @property
    def holds_beside_a_law(self) -> bool:
        """Not if the usual regularity was free to grant it any expectation, as a law could make that infinite."""
        return t.Regularity() not in walk(self.statement) or states_law(*self.premises)


def is_transitive(lemma: Lemma, links: tuple[Lemma, ...]) -> bool:
    """Whether it drops a constant, and follows from two links that hold wherever its variables may go."""
    if not isinstance(lemma.conclusion, t.UpToConstant) or len(links) != 2:
        return False
    whole, sides = Comparison.of(lemma.conclusion), []
    steady = (own for own in lemma.premises if set(whole.variables).isdisjoint(free_symbols(own)))
    throughout = {*conjuncts(t.And((whole.where, *steady)))}
    for link in links:
        match link.conclusion:
            case t.Relation("=", left, right):
                own = replace(whole, left=left, right=right)
            case t.UpToConstant():
                own = Comparison.of(link.conclusion)
            case _:
                return False
        is_as_strong = own.proportional == whole.proportional and set(own.variables) >= set(whole.variables)
        if not is_as_strong or not throughout.issuperset(conjuncts(t.And((own.where, *link.premises)))):
            return False
        sides.append((own.left, own.right))
    return any((a, b, d) == (whole.left, c, whole.right) for (a, b), (c, d) in (sides, sides[::-1]))


def pattern(lemma: Lemma, links: tuple[Lemma, ...], whole: Collection[Expr]) -> tuple[Expr, tuple[Expr, ...]] | None:
    """A claim and givens such that, if the claim is proved from them, the lemma follows from the links.

    A letter stands for each side, or for a statement that is `whole`. Its sign says true, false or, if 0, undefined.
    """
    letters: dict[Expr, Expr] = {}
    shapes: set[object] = set()  # a relation is about each entry, so all must have the same entries

    def letter(part: Expr) -> Expr:
        return letters.setdefault(part, t.Symbol(f"x{len(letters)}"))

    def outline(statement: Expr) -> Expr:
        match None if statement in whole else statement:
            case t.Relation(op, left, right) if op != "!=":
                shapes.add(shape(right if left == t.ZERO else left))
                return t.Relation(op, letter(left), letter(right))
            case t.Implies(left, right):
                found = (letter(left) < 0) | (letter(right) > 0)
            case t.Iff(left, right):
                found = ((letter(left) < 0) & (letter(right) < 0)) | ((letter(left) > 0) & (letter(right) > 0))
            case _:
                found = letter(statement) > 0
        shapes.add(None)
        return found

    given = tuple(outline(link.conclusion) for link in links)
    defined = len(letters)  # the sides of a true relation are
    claim = outline(lemma.conclusion)
    if any(is_infinite(side) and side not in lemma.conclusion.children for side in letters):
        return None  # two limits that are each ∞ are not equal numbers
    is_uniform = len(shapes) == 1 and len(letters) == defined
    return (claim, given) if is_uniform and all(set(own.premises) <= set(lemma.premises) for own in links) else None
