"""A chain that drops a constant concludes no more than that."""

import pytest

from chalkproof.render.chains import rows

DROP = ("d.start((z - a)**2)", "d.equals(z**2 - 2*a*z + b, up_to_constant_in=z)")


@pytest.mark.parametrize(
    ("lines", "conclusion"),
    [
        ((*DROP, "d.equals(z * (z - 2*a) + b)"), "(z - a)² = z·(z - 2a) + b + const in z"),
        ((*DROP, "d.equals(z**2 - 2*a*z, up_to_constant_in=[z, a])"), "(z - a)² = z² - 2a·z + const in z"),
        (("d.start(2 * exp(z + a))", "d.proportional_to(exp(z), in_=z)"), "2·exp(z + a) ∝ exp(z) in z"),
        (
            (*DROP, "d.at_least(b - 2*a*z)"),
            "((z - a)² = z² - 2a·z + b + const in z) and z² - 2a·z + b ≥ b - 2a·z",
        ),
    ],
)
def test_the_weakest_relation(book, lines, conclusion):
    item = book.derive(*lines)
    assert (item.standing, str(item.chains[0].conclusion)) == ("proved", conclusion)


def test_a_link_may_rest_on_an_earlier_result(book):
    before = "\nf = function('f'); law = theorem(Eq(f(z), z**2), title='Known')"
    lines = "d.start(f(z) + a)", "d.equals(f(z), up_to_constant_in=z)", "d.equals(z**2, by=law)"
    assert book.derive(*lines, before=before).ok


def test_every_later_line_shows_the_constant(book):
    (chain,) = book.derive(*DROP, "d.equals(z * (z - 2*a) + b)").chains
    assert [r"\text{const}" in str(row.pieces) for row in rows(chain)] == [True, True]


@pytest.mark.parametrize("last", ["d.proportional_to(z, in_=z)", "d.equals(z**2, up_to_constant_in=b)"])
def test_no_relation_is_an_error(book, last):
    assert "open another with d.start" in book.derive(*DROP, last).problems[0].message


def test_a_line_in_between_must_not_narrow_the_range(book):
    lines = "d.equals(z + 0 * log(z), up_to_constant_in=z)", "d.equals(z, up_to_constant_in=z)"
    assert book.derive("d.start(abs(z))", *lines).standing == "failed"


def test_a_result_keeps_its_range(book, monkeypatch):
    before = """
    @derivation
    def right_half(d):
        d.assume(z > 0)
        d.show(equal_up_to_constant(abs(z), z, z))
    """
    claim = "d.show(equal_up_to_constant(abs(z), z, z), by=right_half{})"
    assert book.derive("d.assume(z > 1)", claim.format(""), before=before).standing == "proved"
    assert book.derive(claim.format(".at({z: 1})"), before=before).standing == "failed"
    fact = book.derive("d.assume(z > 1)", claim.format(""), before=before).steps[0].given[-1]
    assert str(fact).endswith("where z > 0")


def test_the_range_is_a_needed_assumption(book):
    item = book.derive("d.assume(z > 0, b > 0)", "d.show(equal_up_to_constant(abs(z), z, z))")
    assert list(map(str, item.unneeded)) == ["b > 0"]


def test_a_wrong_line_gets_a_hint(book):
    item = book.derive("d.start(log(density(Normal(a, 1), z)))", "d.equals((z - a)**2 / 2, up_to_constant_in=z)")
    assert item.steps[-1].status == "refuted"
    assert "sign" in item.steps[-1].hints[0]
