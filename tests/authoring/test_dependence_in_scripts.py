"""An assumed equation is followed by calculus, and a result keeps the reading that it was checked under."""

import pytest

NAMES = """
w, x = symbols('w x'); k, l = indices('k l'); f = function('f')
W, h, s, g = family('W', n, n), family('h', n), family('s', n), vector('g', n)
layers = for_all(Eq(s[k], W[k] * h[k - 1]) & Eq(h[k], tanh(s[k])), (k, 1, m)), between(l, 1, m)

@derivation
def flat(d):
    d.show(Eq(diff(z**2, w), 0))

@derivation
def moving(d):
    d.assume(Eq(z, w * x))
    d.show(for_all(Eq(diff(b * z**2, w), 2 * b * z * x), b))

@derivation
def other(d):
    d.assume(Eq(z, a))
    d.show(Eq(diff(z**2, w), 0))
"""


@pytest.fixture
def last(book):
    def status(*lines):
        item = book.derive(*lines, before=NAMES)
        assert not item.problems
        return item.chains[-1].lines[-1].status

    return status


@pytest.mark.parametrize(
    ("given", "term", "right", "wrong"),
    [
        ("Eq(z, w * x)", "diff(z**2, w)", "2 * z * x", "0"),
        ("Eq(w * x, z), Eq(a, exp(z))", "diff(a, w)", "a * x", "0"),
        ("Eq(z, x**2)", "Integral(z, (x, 0, 3))", "9", "3 * z"),
        ("Eq(y, X * theta)", "grad(norm(y)**2, theta)", "2 * X.T * y", "ZeroMatrix(n, 1)"),
        ("for_all(Eq(u[i], w * theta[i]), (i, 1, n))", "diff(g.T * u, w)", "g.T * theta", "0"),
        ("for_all(Eq(f(x), w * x), x)", "diff(f(2), w)", "2", "0"),
        ("layers", "grad(g.T * s[l], h[l - 1])", "W[l].T * g", "ZeroMatrix(n, 1)"),
        ("layers", "grad(g.T * s[l], W[l])", "g * h[l - 1].T", "ZeroMatrix(n, n)"),
        ("Eq(X.T * X * theta, X.T * y)", "grad(norm(X * theta - y)**2, theta)", "ZeroMatrix(n, 1)", "theta"),
    ],
)
def test_an_assumed_equation(last, given, term, right, wrong):
    assert last(f"d.assume({given})", f"d.show(Eq({term}, {right}))") == "proved"
    assert last(f"d.assume({given})", f"d.show(Eq({term}, {wrong}))") == "refuted"


def test_an_equation_at_one_point_gives_no_slope(last):
    assert last("d.assume(Eq(f(x), x**2))", "d.show(Eq(diff(f(x), x), 2 * x))") == "undecided"


@pytest.mark.parametrize("fact", ["flat", "flat.for_all(z).instance(z)", "flat.at({z: a})"])
def test_a_result_is_not_read_again_where_it_is_used(last, fact):
    assert last("d.assume(Eq(z, w * x), Eq(a, z))", f"d.show(Eq(z * x, 0), by={fact})") == "refuted"


def test_a_substitution_does_not_tie_what_was_constant(last):
    lines = "d.assume(Eq(z, a))", "d.show(Eq(diff(z**2, a), 0), by=other.at({w: a}))"
    assert last(*lines) == "refuted"


def test_a_result_is_used_as_it_was_read(last):
    fact = "moving.at({x: a}).instance(1)"
    assert last("d.assume(Eq(z, w * a))", f"d.show(Eq(diff(z**2, w), 2 * z * a), by={fact})") == "proved"


def test_a_chain_through_a_followed_equation(last):
    lines = "d.assume(Eq(z, w * x))", "d.start(diff(z**2, w))", "d.equals(2 * z * diff(z, w))", "d.equals(2 * z * x)"
    assert last(*lines) == "proved"


def test_a_chain_does_not_conclude_what_a_later_equation_makes_false(last):
    assert last("d.start(diff(z, w))", "d.equals(0)", "d.assume(Eq(z, w * x))", "d.equals(0 * x)") == "undecided"
    assert last("d.start(Eq(z, w * x))", "d.implies(x**2 >= 0)", "d.implies(Eq(diff(z, w), 0))") == "undecided"


def test_a_tie_follows_the_equations_of_its_result(book):
    report = book.check("""
        w, x = symbols('w x')

        @derivation
        def slope(d):
            d.assume(Eq(z, w * x))
            d.show(Eq(diff(z**2, w), 2 * z * x))

        def right(z, x):
            return 2 * z * x

        def flat(z, x):
            return 0 * z

        tie(right, slope, z, x)
        tie(flat, slope.left, z, x, of=slope)
    """)
    assert [item.ok for item in report.items.values()] == [True, True, False]


def test_a_minimiser_moves_with_the_data_of_its_problem(last):
    best = "d.assume(minimises(z, (a - w) ** 2, a))"
    assert last(best, "d.show(Eq(diff(z, w), 0))") == "undecided"
    assert last(best, "d.show(Eq(Integral(z, (w, 0, 1)), z))") == "undecided"
    assert last(best, "d.show(Eq(diff(z * x, x), z))") == "proved"
    assert last(best, "d.show(Eq(diff(z * w, z), w))") == "proved"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("minimises(z, (a - w) ** 2, a), Eq(b, z**2)", "Eq(diff(b, w), 0)"),
        ("minimises(z, (a - w) ** 2, a), Eq(w, exp(x))", "Eq(diff(z, x), 0)"),
        ("minimises(z, (a - k) ** 2, a)", "Eq(Sum(z, (k, 1, n)), n * z)"),
        ("Eq(z, x**2), Eq(x, 1)", "for_all(Eq(z, 1), x)"),
        ("Eq(z, w * x)", "Eq(define('L', w, (z - b) ** 2 + w**2)(0), (z - b) ** 2)"),
        ("Eq(z, x**2)", "Eq(define('slope', x, diff(z, x))(2), 0)"),
        ("Eq(b, y[i])", "Eq(define('r', i, b * y[i])(1), b * y[1])"),
    ],
)
def test_optimisers_quantifiers_and_definitions_hide_no_tie(last, given, claim):
    assert last(f"d.assume({given})", f"d.show({claim})") == "undecided"


@pytest.mark.parametrize(
    ("given", "claim", "status"),
    [
        ("Eq(a, n * b)", "Eq(Limit(b + 1 / n, n, oo), b)", "undecided"),
        ("Eq(a, sqrt(n) * b / 2), Eq(z, 1 - b)", "Eq(Limit(z + 1 / n, n, oo), z)", "undecided"),
        ("Eq(a, b * n**2)", "Eq(Limit(a / n**2, n, oo), b)", "undecided"),
        ("Eq(b, a / n)", "Eq(Limit(n * b, n, oo), a)", "proved"),
        ("Eq(a, n * b)", "Eq(Limit(z / n, n, oo), 0)", "proved"),
        ("Eq(z, w * x)", "Eq(Limit(z, w, 1), x)", "proved"),
        ("Eq(k, 2 * x), Eq(z, k)", "Eq(diff(z, x), 0)", "refuted"),
        ("z >= w * x, w * x - z >= 0", "Eq(diff(z, w), 0)", "undecided"),
        ("Contains(z, Interval(w, w))", "Eq(diff(z, w), 0)", "undecided"),
        ("diff(z, x) <= a * z", "a * z >= 0", "undecided"),
        ("Eq(z, w * x), diff(z, x) > 0", "w > 0", "proved"),
        ("diff(f(x), x) > 0", "diff(a * f(x), x) * a >= 0", "proved"),
        ("z >= w, z <= w + 1", "Eq(diff(z, w), 0)", "proved"),
        ("implies(x > 0, Eq(z, 1)), Eq(a, z + 1)", "Eq(Integral(a, (x, -1, 1)), 2 * a)", "undecided"),
        ("(x > 0) & Eq(z, 1) | (x <= 0) & Eq(z, 0)", "Eq(Integral(z, (x, -1, 1)), 2 * z)", "undecided"),
        ("implies(w > 0, Eq(z, 1))", "Eq(Integral(z, (x, -1, 1)), 2 * z)", "proved"),
    ],
)
def test_a_tie_that_is_no_plain_definition(last, given, claim, status):
    assert last(f"d.assume({given})", f"d.show({claim})") == status
