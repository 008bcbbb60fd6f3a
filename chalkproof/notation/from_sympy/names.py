"""Numbers, symbols and families."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import count
from sys import float_info
from typing import Any

import sympy
from mpmath import libmp

from .. import tree as t
from ..expr import Expr, NotationError, Unsupported, lift
from ..functions import DIGAMMA, SQRT
from ..names import name_latex
from ..shapes import SCALAR
from ..sympy_names import Name, declaration
from .reader import Reader, rule

MAX_FLOAT_EXPONENT = 10_000  # in bits


@rule(sympy.Rational)
def _rational(term: Any, read: Reader) -> Expr:
    return t.Number(Fraction(int(term.p), int(term.q)))


@rule(sympy.Float)
def _float(term: Any, read: Reader) -> Expr:
    """A Python float as scripts read it. At another precision, the shortest decimal that gives this very float."""
    _, _, exponent, bits = exact = term._mpf_
    if abs(exponent + bits) > MAX_FLOAT_EXPONENT:
        raise Unsupported("a decimal number is too large or too small")
    if term._prec == float_info.mant_dig and abs(exponent + bits) < -float_info.min_exp:
        return lift(float(term))
    decimals = (libmp.to_str(exact, digits) for digits in count(max(1, libmp.prec_to_dps(term._prec))))
    rounded = libmp.mpf_pos(exact, term._prec, "n")
    return t.Number(Fraction(next(text for text in decimals if libmp.from_str(text, term._prec, "n") == rounded)))


_CONSTANTS: dict[Any, Expr] = {
    sympy.pi: t.PI,
    sympy.E: t.E,
    sympy.oo: t.INFINITY,
    -sympy.oo: -t.INFINITY,
    sympy.EulerGamma: -DIGAMMA(1),
    sympy.GoldenRatio: (1 + SQRT(5)) / 2,
}
rule(*map(type, _CONSTANTS))(lambda term, read: _CONSTANTS[term])


@rule(type(sympy.I), type(sympy.nan), type(sympy.zoo))
def _not_real(term: Any, read: Reader) -> Expr:
    raise Unsupported(f"the expression holds {term}, which is not a real number")


def _cannot_record(name: str) -> str:
    return f"{name} can be declared only real, integer or of a sign: state anything else as a given"


@lru_cache(maxsize=1 << 14)
def _declared(name: Any, slots: int = 0) -> t.Symbol | None:
    """A `Symbol` or an `IndexedBase`."""
    label = name.label if slots else name
    if not isinstance(label, sympy.Symbol):
        raise Unsupported(f"{label} is not a name for an IndexedBase")
    if (kind := declaration(frozenset(name.assumptions0.items()))) is None:
        return None
    if isinstance(label, sympy.Dummy):
        # Numbered from a random base, which would make reports differ from run to run.
        unique = f"{label.name}_{label.dummy_index - sympy.Dummy._base_dummy_index}"
        return t.Symbol(unique, *kind, slots=slots, latex=name_latex(unique))
    if isinstance(label.name, Name) and kind == (label.name.origin.integer, label.name.origin.sign):
        return label.name.origin
    return t.Symbol(str(label.name), *kind, slots=slots)


@rule(sympy.Symbol)
def _symbol(term: Any, read: Reader) -> Expr:
    if (symbol := _declared(term)) is not None:
        return symbol
    return _once(term, read, _cannot_record(term.name))


@rule(sympy.Idx)
def _idx(term: Any, read: Reader) -> Expr:
    if term.lower is None:
        return read(term.label)
    return _once(term, read, f"Idx {term} has a range: make it an integer symbol, and state the range as a given")


def _once(term: Any, read: Reader, reason: str) -> Expr:
    """Equal SymPy symbols need not be one object, yet must get one stand-in."""
    earlier = (symbol for other, symbol in read.done.values() if type(other) is type(term) and other == term)
    symbol = next(earlier, None)
    return read.refuse_if_free(str(term.name), reason) if symbol is None else symbol


@rule(sympy.Indexed)
def _indexed(term: Any, read: Reader) -> Expr:
    base, *indices = term.args
    if not isinstance(base, sympy.IndexedBase):
        raise Unsupported(f"{base} is not an IndexedBase")
    if (family := _declared(base, len(indices))) is None:
        raise Unsupported(_cannot_record(base.name))
    if family.slots + 2 * (family.shape != SCALAR) != len(indices):
        raise NotationError(f"{term} has the wrong number of indices")
    member, entry = t.Indexed(family, read.each(indices[: family.slots])), read.each(indices[family.slots :])
    return t.Entry(member, entry[0], entry[1], family.first) if entry else member


@rule(sympy.IndexedBase)
def _bare_family(term: Any, read: Reader) -> Expr:
    raise NotationError(f"{term} is a family: give it an index, as in {term}[i]")
