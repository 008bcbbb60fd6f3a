"""Other ways to put one step. Each gives a claim and its givens, or None if it does not apply."""

from dataclasses import replace

from chalkproof.notation import tree as t
from chalkproof.notation.traversal import free_symbols, walk

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
size, place = t.Symbol("size", integer=True, sign="positive"), t.Symbol("place", integer=True)
frame, square = (t.Symbol(name, shape=(size, size)) for name in ("frame", "square"))
share, rate = t.Symbol("share", sign="positive", slots=1), t.Symbol("rate")
IRRELEVANT = (
    t.Property("orthogonal", frame),
    t.Property("positive_definite", square) & t.Relation("=", t.Trace(square), t.ONE),
    t.Relation("=", t.Reduce(share[place], place, "sum", t.ONE, size), t.ONE),
    t.Relation("=", rate**2, rate + 1),
    t.Relation("=", size, t.ONE + 6) & t.Relation("=", square * square, square),
)


def _everywhere(change, claim, given):
    def visit(node):
        return change(node.map(visit))

    return visit(claim), tuple(map(visit, given))


def _nodes(kind, claim, given):
    return [node for node in walk(t.And((claim, *given))) if isinstance(node, kind)]


def renamed(claim, given, rng):
    old = sorted({symbol.name for symbol in _nodes(t.Symbol, claim, given)})
    new = dict(zip(old, rng.sample(old, len(old)), strict=True))
    return _everywhere(lambda own: replace(own, name=new[own.name]) if isinstance(own, t.Symbol) else own, claim, given)


def with_sides_swapped(claim, given, rng):
    def swapped(own):
        return t.Relation(MIRRORED[own.op], own.right, own.left) if isinstance(own, t.Relation) else own

    return _everywhere(swapped, claim, given)


def with_a_premise_moved(claim, given, rng):
    """Into the givens, or else out of them. A given says that it is defined, so only a polynomial one may leave."""
    if isinstance(claim, t.Implies):
        return claim.conclusion, (*given, claim.premise)
    partial = t.Div | t.Pow | t.Apply | t.Inverse | t.Entry | t.Shorthand | t.Derivative | t.Integral | t.Limit
    if given and not _nodes(partial, given[-1], ()):
        return t.Implies(given[-1], claim), given[:-1]
    return None


def with_a_family_member(claim, given, rng):
    bound = {binder.variable for binder in _nodes(t.Binder, claim, given)}
    plain = [own for own in free_symbols(claim) if not (own.slots or own.integer or own in bound)]
    if not plain:
        return None
    symbol = rng.choice(plain)
    member = replace(symbol, slots=1, latex="")[t.Symbol("member", integer=True)]
    return _everywhere(lambda own: member if own == symbol else own, claim, given)


def with_an_irrelevant_given(claim, given, rng):
    return claim, (rng.choice(IRRELEVANT), *given)


REPHRASINGS = (renamed, with_sides_swapped, with_a_premise_moved, with_a_family_member, with_an_irrelevant_given)
