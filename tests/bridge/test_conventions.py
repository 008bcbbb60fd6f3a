"""Which givens hold at every index, and which are definitions."""

import pytest
import sympy as sp
from sympy import Derivative, Eq, Sum, exp, log

from chalkproof import verify
from chalkproof.elaborate.conventions import make_explicit
from chalkproof.notation import tree as t
from chalkproof.notation.expr import Unsupported
from chalkproof.notation.from_sympy import from_sympy
from chalkproof.notation.shapes import check
from chalkproof.notation.to_sympy import to_sympy
from chalkproof.notation.traversal import free_symbols, walk
from chalkproof.verifier import status_of

m, n, k = sp.symbols("m n k", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
a, b, c = sp.symbols("a b c", real=True)
x, y, z, W = (sp.IndexedBase(name, real=True) for name in "xyzW")
f = sp.Function("f", real=True)
A, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1)


def explicit(claim, *given):
    reading = make_explicit(from_sympy(claim), tuple(map(from_sympy, given)), status_of)
    for statement in (reading.claim, *reading.given):
        check(statement)
    return reading.claim, reading.given


def givens(claim, *given):
    return [str(fact) for fact in explicit(claim, *given)[1]]


def value(term, *given):
    """The term with the definitions written out, evaluated by SymPy."""
    return to_sympy(explicit(Eq(term, 0, evaluate=False), *given)[0].left).doit()


def names(expr):
    return [symbol.name for symbol in free_symbols(expr)]


def test_an_unbounded_index_runs_over_all_values():
    assert givens(a > 0, x[i] > 0, W[i, j] < 1) == ["x[i] > 0 for all i", "W[i, j] < 1 for all j for all i"]
    assert givens(Sum(x[i], (i, 1, m)) > 0, x[i] > 0) == ["x[i] > 0 for all i"]
    assert givens(a > 0, sp.Implies(sp.Ne(i, j), W[i, j] > 0))[0].endswith("for all j for all i")


def test_other_indices_are_fixed():
    assert givens(x[i] > 0, y[i] > 0) == ["y[i] > 0"]
    assert givens(a > 0, x[j] > 0, j <= m) == ["x[j] > 0", "j ≤ m"]
    assert "for all" not in givens(a > 0, (x[j] > 0) & (j <= m))[0]
    assert givens(a > 0, x[k] > 0, Eq(Sum(x[i], (i, 1, k)), 1))[0] == "x[k] > 0"
    assert givens(a > 0, v[n - 1, 0] > 0) == ["v[n - 1] > 0"]


def test_an_index_of_a_matrix_runs_over_its_entries():
    assert givens(a > 0, v[i, 0] > 0) == ["v[i] > 0 for all i = 0, …, n - 1"]
    assert givens(a > 0, v[k, 0] > 0) == ["k > 0 ⇒ v[k] > 0 for all k = 0, …, n - 1"]


def test_an_undeclared_index_or_size_is_an_integer():
    assert explicit(a > 0, x[b] > 0)[1][0].variable.integer
    claim, _ = explicit(sp.Trace(sp.MatrixSymbol("B", b, b)) > b)
    assert claim.right == t.Symbol("b", integer=True, sign="positive")


def test_a_definition_keeps_its_name_and_its_equation():
    claim, given = explicit(a > 1, Eq(a, b**2), a < 2)
    assert (str(claim), names(claim), names(given[1])) == ("a > 1", ["b"], ["b"])
    assert given[0] == from_sympy(Eq(a, b**2))


def test_chains_in_any_order():
    chain = [Eq(a, b**2), Eq(b, exp(c))]
    assert value(Derivative(a, c), *chain) == value(Derivative(a, c), *reversed(chain)) == 2 * exp(2 * c)


def test_the_variable_of_a_derivative_names_a_point():
    assert value(Derivative(a**2, a), Eq(a, 3)) == 6
    assert value(Derivative(a, b), Eq(b, 2 * c), Eq(a, b**2)) == 4 * c
    assert value(Derivative(a, b, c), Eq(b, 2 * c), Eq(a, b**2)) == 4


def test_circular_equations_define_nothing():
    for given in ([Eq(a, a**2)], [Eq(a, b + 1), Eq(b, 2 * a)], [Eq(x[i], x[i - 1] + 1)]):
        claim, _ = explicit(a + b + x[1] > 0, *given)
        assert not any(isinstance(node, t.Named) for node in walk(claim))


def test_only_the_first_equation_for_a_name_defines_it():
    assert names(explicit(a > 0, Eq(a, b**2), Eq(a, c**2))[1][1]) == ["b", "c"]


def test_a_family():
    assert value(Derivative(z[1] + z[2], a), Eq(z[i], a**2 * x[i])).expand() == 2 * a * x[1] + 2 * a * x[2]
    assert value(W[1, 2], Eq(W[j, i], 10 * j + i)) == 12


def test_part_of_a_family_is_no_definition():
    assert value(z[j], Eq(z[j], 1)) == z[j]
    assert value(z[1], Eq(z[1], 1)) == z[1]
    assert value(W[1, 2], Eq(W[i, i], 1)) == W[1, 2]
    assert value(z[0] + z[1], Eq(z[k], k)) == z[0] + 1
    assert value(a, Eq(a, x[i])) == a


def test_one_member_is_defined_where_a_derivative_needs_it():
    def status(term, slope, *given):
        return verify(Eq(Derivative(term, a), slope, evaluate=False), given).status

    member = Eq(z[j], a * x[j])
    assert (status(z[j], x[j], member), status(z[j], 0, member)) == ("proved", "refuted")
    assert status(y[j], 2 * x[j], Eq(y[j], 2 * z[j]), member) == "proved"
    assert status(z[1] + z[2], 2 * a, Eq(z[1], a**2)) == "proved"
    assert status(z[2], x[2], Eq(z[1], b), Eq(z[i], a * x[i])) == "proved"


def test_nothing_is_captured():
    with pytest.raises(Unsupported, match="ties z to j"):
        value(Sum(z[j], (j, 1, 2)), Eq(z[i], W[i, j]), j >= 1)
    assert value(z[j], Eq(z[i], Sum(W[i, j], (j, 1, 2)))) == W[j, 1] + W[j, 2]


def test_a_function():
    assert value(Derivative(f(2 * a), a), Eq(f(a), a**2)) == 8 * a
    assert value(f(f(b)), Eq(f(a), a + c)) == b + 2 * c
    assert value(f(a**2).diff(a), Eq(f(b), b**3)) == 6 * a**5
    assert value(f(b), Eq(f(a), 0)) == f(b)


def test_a_definition_speaks_only_of_what_its_parameters_declare():
    p = sp.Symbol("p", positive=True)
    size, turns = Eq(f(p), 2 * abs(p)), Eq(f(i), 2 * i * sp.cos(2 * sp.pi * i))  # SymPy makes both of them linear
    assert verify(Eq(f(a), 2 * a), [size]).status == verify(Eq(f(a), 2 * a), [turns]).status == "refuted"
    assert verify(Eq(f(exp(a)), 2 * exp(a)), [size]).status == verify(Eq(f(j), 2 * j), [turns]).status == "proved"
    assert verify(Eq(Derivative(f(p), p), 1 / p), [Eq(f(p), log(p))]).status == "proved"
    assert verify(Eq(x[a], 2 * a), [Eq(x[i], turns.rhs)]).status != "proved"


def test_a_matrix_defined_entry_by_entry():
    claim, (equation,) = explicit(sp.Trace(A) > 0, Eq(A[i, j], x[i] * y[j]))
    assert to_sympy(claim.left.operand[1, 2].matrix)[1, 2] == x[1] * y[2]
    assert names(equation.left) == ["A", "n"]
    assert "A" in names(explicit(sp.Trace(A) > 0, Eq(A[i, i], 1))[0])


def test_a_defined_size_makes_shapes_fit():
    claim, _ = explicit(Eq(A, sp.MatrixSymbol("B", m, m), evaluate=False), Eq(n, m))
    assert "n" not in names(claim)


def test_what_a_name_declares_is_given_of_its_value():
    u, p = sp.Symbol("u", positive=True), sp.IndexedBase("p", positive=True)
    _, given = explicit(a > 0, Eq(u, log(b)), Eq(p[i], x[i] - c))
    assert [str(fact) for fact in given[2:]] == ["u > 0", "p[i] > 0 for all i"]
    assert [names(fact) for fact in given[2:]] == [["b"], ["x", "c"]]


def test_the_givens_stay_in_step_with_the_users():
    assert givens(a > 0, sp.true, Eq(a, b) & (x[i] > 0), sp.false) == [
        "true",
        "true and (x[i] > 0 for all i)",
        "false",
        "a = b",
    ]
