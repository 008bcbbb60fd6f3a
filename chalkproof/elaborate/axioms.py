"""From a row of the table to a theorem about particular terms. The search chooses them, so no matcher is trusted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..core import rewrite
from ..core.context import Context
from ..core.formulas import And, Formula, Implies, Literal, conjuncts
from ..core.masks import DECLARED, NIL, NONNEGATIVE, NONPOSITIVE
from ..core.terms import Name, Poly
from ..core.theorem import Theorem, axiom
from ..core.work import need
from ..notation import tree as t
from ..notation.almost_sure import explicit
from ..notation.expr import Expr
from ..notation.functions import Function
from ..notation.meaning import declared
from ..notation.shapes import SCALAR
from ..notation.traversal import free_symbols
from ..theories.axioms import METHODS, Axiom
from .definedness import conditions, supplied
from .enclosure import enclose
from .lemmas import Lemma
from .terms import Translator


def instance(
    context: Context,
    row: Axiom | Lemma,
    values: Mapping[t.Symbol | Function, rewrite.Value],
    sizes: Mapping[t.Symbol, Expr] = {},
) -> Theorem:
    """That its hypotheses, less those that are evident, imply its conclusion and what that needs to be defined."""
    is_lemma = isinstance(row, Lemma)  # its functions are the author's, not any at all
    need(is_lemma or isinstance(row, Axiom))
    need(all(isinstance(key, t.Symbol) or key.is_unknown and not (key.sign or is_lemma) for key in values))
    values = {key: _well_formed(context, value) for key, value in values.items()}
    scope = Translator(context, values)
    scope.holds_names, scope.sizes = is_lemma, sizes
    symbols = free_symbols(t.And((*row.premises, row.conclusion)))
    free = frozenset().union(*[{value} if isinstance(value, Name) else value.free for value in values.values()])
    arrays = [symbol for symbol in symbols if symbol.shape != SCALAR or symbol.slots or symbol.random]
    need(not (arrays or is_lemma) or not any(name.is_axis or name.label == "link" for name in free))
    need(all(_fits(scope, symbol, values[symbol]) for symbol in arrays if symbol in values))

    kinds = (declared(symbol, symbol) for symbol in symbols if symbol in values and not symbol.slots)
    moments = (t.Integrable(symbol, every_power=True) for symbol in symbols if symbol.random)
    premises, statement = explicit(t.And((*kinds, *moments, *row.premises))), explicit(row.conclusion, assumed=True)
    needs = (own.usual for own in conditions(premises, True) if not any(map(scope.is_evident, own.sufficient)))
    hypotheses = [scope.statement(part) for part in (*needs, premises)]
    gives = (own.exact for own in supplied(statement))
    conclusions = [scope.statement(own) for own in gives if not scope.is_evident(own)]
    conclusions.append(scope.statement(statement))

    is_single = not conclusions[1:] and not isinstance(conclusions[0], Implies)  # which would look like hypotheses
    before, after = And((scope.proviso, *hypotheses)), conclusions[0] if is_single else And(tuple(conclusions))
    premise, conclusion = (own if scope.facts is context else rewrite.restate(context, own) for own in (before, after))
    unmet = tuple(dict.fromkeys(own for own in conjuncts(premise) if not context.holds(own)))
    return axiom(context, row.name, Implies(And(unmet), conclusion) if unmet else conclusion, about=free)


def method(context: Context, name: str, formula: Formula, *premises: Theorem, about: Iterable[Name] = ()) -> Theorem:
    """For the trusted rules that no row can state. Each goes by a name that the manual lists among the methods."""
    need(name in METHODS)
    return axiom(context, name, formula, *premises, about=about)


def enclosure(context: Context, poly: Poly) -> list[Theorem]:
    """A lower and an upper bound on a polynomial without variables, if there are any."""
    ends = zip(enclose(poly) or (), (NONNEGATIVE, NONPOSITIVE), strict=False)
    return [axiom(context, "interval arithmetic", Literal(poly - end, side)) for end, side in ends]


def _well_formed(context: Context, value: rewrite.Value) -> rewrite.Value:
    """The same value, in a form that may be multiplied: u⁻¹ would cancel a u that is 0."""
    if isinstance(value, rewrite.Family):
        return replace(value, body=rewrite.safely(context, value.body))
    return value if isinstance(value, Name) else rewrite.safely(context, value)


def _fits(scope: Translator, symbol: t.Symbol, value: rewrite.Value) -> bool:
    """Whether the value has an entry wherever the array does, and is what a family declares."""
    if symbol.slots and (symbol.sign or symbol.integer):
        own = value if isinstance(value, Name) and value.size is None else None
        return own is not None and own.integer >= symbol.integer and not own.signs & ~DECLARED[symbol.sign]
    if not isinstance(value, rewrite.Family):
        return isinstance(value, Name) and value.size is None
    axes, rest = scope.indices(symbol.shape), value.parameters[symbol.random + symbol.slots :]
    gaps = (axis.extent - name.size for axis, name in zip(axes, rest, strict=False) if name.size is not None)
    return len(axes) == len(rest) and all(scope.facts.holds(Literal(gap, NIL)) for gap in gaps)
