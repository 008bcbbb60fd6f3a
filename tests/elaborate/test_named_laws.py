"""Each rule about a variable with a named law refuses to be misapplied, whatever the search asks of it."""

import pytest

import chalkproof as c
from chalkproof.core import logic
from chalkproof.core.formulas import TRUE, Literal
from chalkproof.core.masks import NONPOSITIVE, POSITIVE
from chalkproof.core.terms import fresh
from chalkproof.core.theorem import axiom
from chalkproof.core.work import Refused, working
from chalkproof.elaborate import distributions as rules
from chalkproof.elaborate.axioms import method
from chalkproof.elaborate.chance import VARIABLE
from chalkproof.elaborate.definedness import conditions
from chalkproof.elaborate.terms import Translator
from chalkproof.search.facts import Facts

m, i = c.sizes("m"), c.indices("i")
X, Y, Z = map(c.random_variable, "XYZ")
x, u = c.random_family("x"), c.random_variable("u", m)
standard, flat = c.Normal(0, 1), c.Uniform(0, 1)
has = c.distributed


@pytest.fixture
def facts():
    with working(200_000):
        yield Facts()


def atom(facts, statement):
    return Translator(facts).statement(statement).poly.atom


def fact(facts, statement, signs=POSITIVE):
    return axiom(facts, "test", Literal(atom(facts, statement).value, signs))


def mean(facts, body, law, function=lambda hole: hole**2, given=(), operator=None):
    """Asks for the mean of the body, as a function of the law's variable."""
    own, hole = atom(facts, c.integrable(body)), fresh()
    if operator is not None:
        own = operator(facts, own.bound, own.body).atom
    elif given:
        own = Translator(facts).term(c.Expectation(c.Expectation(body, given=given) ** 2)).atom.body.atoms[0]
    return rules.mean(facts, own, fact(facts, law), hole, function(hole.value))


def with_the_outcome(facts):
    own, hole = atom(facts, c.integrable(X * Y)), fresh()
    return rules.mean(facts, own, fact(facts, has(X, c.Bernoulli(0.5))), hole, hole.value * factor_of(own, "Y"))


def factor_of(own, name):
    return next(part.value for part in own.body.atoms if part.head.source.name == name)


def normal(facts, claim, *laws, apart=None, make=fact):
    """Each variable is given the law that is stated of it, or else the first."""

    def law_of(source):
        return make(facts, next((own for own in laws if own.operand == source.head.source), laws[0]))

    return rules.normality(facts, atom(facts, claim), law_of, None if apart is None else fact(facts, apart))


def of_members(facts, apart=None):
    def law_of(source):
        own = Translator(facts, {i: source.args[1]}).statement(has(x[i], standard))
        return axiom(facts, "test", own)

    claim = atom(facts, has(c.Sum(x[i], (i, 1, m)), c.Normal(0, m)))
    return rules.normality(facts, claim, law_of, None if apart is None else fact(facts, apart))


def assumed(facts, statement):
    return logic.assume(facts, fact(facts, statement).conclusion)


both, total, plain = (has(X, standard), has(Y, standard)), has(X + Y, c.Normal(0, 2)), c.independent(X, Y, Z)
ALLOWED = {
    "a mean": lambda f: mean(f, X**2, has(X, flat)),
    "a conditional mean": lambda f: mean(f, X**2, has(X, c.Normal(Y, 1), given=Y), given=[Y]),
    "a transform": lambda f: rules.by_transform(f, atom(f, has(X, flat))),
    "a multiple": lambda f: normal(f, has(2 * X, standard), *both),
    "a sum": lambda f: normal(f, total, *both, apart=plain),
    "a sum of members": lambda f: of_members(f, c.independent(x[i], (i, 1, m))),
    "a listed method": lambda f: method(f, "tower rule", TRUE),
}
REFUSED = {
    "a method that is not listed": lambda f: method(f, "wishful thinking", TRUE),
    "no atom": lambda f: rules.Stated.of(None),
    "another predicate": lambda f: rules.Stated.of(atom(f, plain)),
    "a law that is denied": lambda f: rules.Stated.by(fact(f, has(X, flat), NONPOSITIVE)),
    "a vector for a scalar": lambda f: rules.by_transform(f, atom(f, has(u, c.Normal(0, c.Identity(m))))),
    "a mean given something else": lambda f: mean(f, X**2, has(X, flat), given=[Y]),
    "no mean": lambda f: mean(f, X**2, has(X, flat), operator=VARIABLE),
    "another variable in the function": with_the_outcome,
    "another function": lambda f: mean(f, X**3, has(X, flat)),
    "an invalid law": lambda f: mean(f, X**2, has(X, c.Normal(0, c.symbols("s")))),
    "a transform with a random parameter": lambda f: rules.by_transform(f, atom(f, has(X, c.Uniform(Y, Y + 1)))),
    "a transform of a conditional law": lambda f: rules.by_transform(f, atom(f, has(X, flat, given=Y))),
    "a law under a hypothesis": lambda f: normal(f, has(2 * X, standard), *both, make=assumed),
    "the law of another variable": lambda f: normal(f, has(X + Z, standard), *both),
    "a claim of another law": lambda f: normal(f, has(X, flat), *both),
    "a variable of another law": lambda f: normal(f, has(X, standard), has(X, flat)),
    "two variables with no independence": lambda f: normal(f, total, *both),
    "members with no independence": of_members,
    "given more than the law is": lambda f: normal(f, has(X, standard, given=Z), *both),
    "a conditional independence": lambda f: normal(f, total, *both, apart=c.independent(X, Y, given=Z)),
    "a random mean": lambda f: normal(f, total, has(X, c.Normal(Z, 1)), both[1], apart=plain),
    "a conditional law among independent ones": lambda f: normal(
        f, total, has(X, standard, given=Z), both[1], apart=plain
    ),
    "two variables in one group": lambda f: normal(f, total, *both, apart=c.independent([X, Y], Z)),
    "given a function of the variable": lambda f: normal(f, has(X, standard, given=X**2), *both, apart=plain),
    "a square": lambda f: normal(f, has(X**2, standard), *both),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_allowed(facts, name):
    assert ALLOWED[name](facts).axioms


@pytest.mark.parametrize("name", REFUSED)
def test_refused(facts, name):
    with pytest.raises(Refused):
        REFUSED[name](facts)


def test_a_law_needs_valid_parameters():
    assert [str(own.exact) for own in conditions(has(X, c.Normal(0, Y), given=Y))] == ["Y > 0 a.s."]
