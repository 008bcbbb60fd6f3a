"""From a row of the table to a theorem about particular terms. The search chooses them, so no matcher is trusted."""

from __future__ import annotations

from collections.abc import Mapping

from ..core import rewrite
from ..core.context import Context
from ..core.formulas import All, Given, Literal, conjuncts
from ..core.masks import NIL, NONNEGATIVE, NONPOSITIVE
from ..core.terms import Name, Poly
from ..core.theorem import Theorem, axiom
from ..core.work import need
from ..notation import tree as t
from ..notation.functions import Function
from ..notation.meaning import declared
from ..notation.scope import free_symbols
from ..notation.shapes import SCALAR
from ..theories.axioms import Axiom
from .definedness import conditions
from .enclosure import enclose
from .terms import Translator


def instance(context: Context, row: Axiom, values: Mapping[t.Symbol | Function, rewrite.Value]) -> Theorem:
    """That its hypotheses, less those that are evident, imply its conclusion and what that needs to be defined."""
    need(all(isinstance(key, t.Symbol) or key.is_unknown and not key.sign for key in values))
    scope = Translator(context, values)
    scope.holds_names = False
    symbols = free_symbols(t.And((*row.premises, row.conclusion)))
    free = frozenset().union(*[{value} if isinstance(value, Name) else value.free for value in values.values()])
    for symbol in (symbol for symbol in symbols if symbol.shape != SCALAR or symbol.slots):
        need(not (symbol.sign or symbol.integer) and not any(name.is_axis or name.label == "link" for name in free))
        need(symbol not in values or _fits(scope, symbol, values[symbol]))

    premises = t.And((*(declared(symbol, symbol) for symbol in symbols), *row.premises))
    needs = (own.usual for own in conditions(premises, True) if not any(map(scope.is_evident, own.sufficient)))
    hypotheses = [scope.statement(part) for part in (*needs, premises)]
    gives = (own.exact for own in conditions(row.conclusion, True) if own.exact in own.sufficient)
    conclusions = [scope.statement(own) for own in gives if not scope.is_evident(own)]
    conclusions.append(scope.statement(row.conclusion))

    before, after = All((scope.proviso, *hypotheses)), All(tuple(conclusions)) if conclusions[1:] else conclusions[0]
    premise, conclusion = (own if scope.facts is context else rewrite.restate(context, own) for own in (before, after))
    unmet = tuple(dict.fromkeys(own for own in conjuncts(premise) if not context.holds(own)))
    return axiom(context, row.name, Given(All(unmet), conclusion) if unmet else conclusion, about=free)


def enclosure(context: Context, poly: Poly) -> list[Theorem]:
    """A lower and an upper bound on a polynomial without variables, if there are any."""
    ends = zip(enclose(poly) or (), (NONNEGATIVE, NONPOSITIVE), strict=False)
    return [axiom(context, "interval arithmetic", Literal(poly - end, side)) for end, side in ends]


def _fits(scope: Translator, symbol: t.Symbol, value: rewrite.Value) -> bool:
    """Whether the value has an entry wherever the array does."""
    if not isinstance(value, rewrite.Family):
        return isinstance(value, Name) and value.size is None
    axes, own = scope.indices(symbol.shape), value.parameters[symbol.slots :]
    gaps = (axis.extent - name.size for axis, name in zip(axes, own, strict=False) if name.size is not None)
    return len(axes) == len(own) and all(scope.facts.holds(Literal(gap, NIL)) for gap in gaps)
