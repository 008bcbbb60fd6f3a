"""Unknown joint densities."""

from fractions import Fraction

import pytest
from density_vocabulary import *

from chalkproof.legibility import confusion
from chalkproof.notation.expr import NotationError

x, y, z = indices("x y z")
f = family("f")
p = joint("p", (x, 1, L), (y, 1, M), (z, 1, K))
model, q = joint("r", (x, 1, L), (z, 1, K), parameters=[a]), joint("q", (z, 1, K), given=[x])
cell = seen, *_ = between(x, 1, L), between(y, 1, M), between(z, 1, K)
encoder, naive = q(z, given=x), p.independent(x, y, given=z)
bound = Expectation(log(model(x, z) / encoder), encoder)
score, complete_score = diff(log(model(x)), a), diff(log(model(x, z)), a)
theta, eta = vector("theta", m), vector("eta", m)
mixture, chain = joint("p", u, (z, 1, K), parameters=[theta]), joint("g", a, b, c)
markov, twice = chain.independent(a, c, given=b), subs(mixture(z), {theta: 2 * theta})
policy = joint("pi", (z, 1, K), given=[a], parameters=[theta])
tied = subs(policy(z, given=a), {a: theta[1]})


def mean_score(under):
    return Eq(grad(log(mixture(u)), theta), Expectation(grad(log(mixture(u, z)), theta), under))


TRUE = {
    "a posterior over classes": (proportional(mixture(z, given=u), mixture(u, given=z) * mixture(z), z),),
    "a gradient": (mean_score(mixture(z, given=u)),),
    "an entry of it": (Eq(grad(mixture(u), theta)[1], diff(mixture(u), theta[1])),),
    "equal arrays": (Eq(subs(mixture(u), {u: v}), mixture(u)), Eq(u, v)),
    "a Markov chain": (Eq(chain(a, b, c), chain(a) * chain(b, given=a) * chain(c, given=b)), markov),
    "total": (Eq(Sum(encoder, (z, 1, K)), 1),),
    "sum rule": (Eq(p(x), Sum(p(x, given=z) * p(z), (z, 1, K))), seen),
    "Bayes' rule": (Eq(p(z, given=x), p(x, given=z) * p(z) / p(x)), *cell),
    "a factorisation": (Eq(p(x, given=[y, z]), p(x, given=z)), *cell, naive),
    "part of a group": (p.independent(x, y), p.independent(x, [y, z])),
    "tower rule": (Eq(Expectation(f[z], p(z)), Expectation(Expectation(f[z], p(z, given=x)), p(x))),),
    "chain rule": (Eq(entropy(p(x, y)), entropy(p(x)) + Expectation(entropy(p(y, given=x)), p(x))),),
    "Gibbs": (KL(encoder, p(z)) >= 0,),
    "Jensen": (log(model(x)) >= bound, seen),
    "the gap": (Eq(log(model(x)), bound + KL(encoder, model(z, given=x))), seen),
    "Fisher's identity": (Eq(score, Expectation(complete_score, model(z, given=x))), seen),
    "against a law": (KL(p(z), density(Categorical(OneMatrix(K) / K), z)) >= 0,),
}
FALSE = {
    "a gradient under the prior": (mean_score(mixture(z)),),
    "one entry for another": (Eq(diff(mixture(u), theta[1]), diff(mixture(u), theta[m])),),
    "one point for another": (Eq(grad(mixture(u), theta), subs(grad(mixture(u), theta), {theta: eta})),),
    "no chain rule": (Eq(grad(twice, theta), Subs(grad(mixture(z), theta), theta, 2 * theta)), cell[2]),
    "a condition that moves too": (Eq(grad(tied, theta), Subs(grad(policy(z, given=a), theta), a, theta[1])), cell[2]),
    "a flat gradient": (Eq(hessian(mixture(u), theta), 0),),
    "one marginal for another": (Eq(chain(a), subs(chain(b), {b: a})),),
    "so too with independence": (Eq(chain(a), subs(chain(b), {b: a})), markov),
    "real variables are independent": (Eq(chain(a, b), chain(a) * chain(b)),),
    "transposed conditional": (Eq(p(z, given=x), p(x, given=z)), *cell),
    "marginal from conditional independence": (Eq(p(x, y), p(x) * p(y)), *cell, naive),
    "a total over the condition": (Eq(Sum(encoder, (x, 1, L)), 1), cell[2]),
    "Jensen reversed": (log(model(x)) <= bound, seen),
    "strictly": (KL(encoder, p(z)) > 0,),
    "the prior for the posterior": (Eq(score, Expectation(complete_score, model(z))), seen),
    "parameters do not matter": (Eq(model(x), subs(model(x), {a: b})), seen),
}


@pytest.mark.parametrize("case", TRUE.values(), ids=TRUE)
def test_proved(case):
    assert verdict(*case).status == Status.PROVED


@pytest.mark.parametrize("case", FALSE.values(), ids=FALSE)
def test_refuted(case, monkeypatch):
    assert verdict(*case).status == Status.REFUTED
    assert not prover_alone_accepts(monkeypatch, *case)


def test_full_independence_is_no_test_of_a_line():
    assert verdict(Eq(chain(a, c), chain(a) * chain(c)), markov).status == Status.UNDECIDED


def test_a_density_that_is_tied_to_a_parameter_is_not_held_constant():
    one, other = joint("q", (z, 1, K), parameters=[b])(z), joint("r", (z, 1, K), parameters=[a])(z)
    assert verdict(Eq(diff(one, a), 0), cell[2], Eq(one, other)).status == Status.UNDECIDED


def test_a_free_index_needs_its_range():
    assert verdict(p(z) > 0).conditions == (cell[2],)


def test_a_counterexample_is_a_whole_table():
    found = verdict(Eq(p(z, given=x), p(z)), *cell).counterexample
    values = {str(name): Fraction(str(value)) for name, value in found.values}
    table = [value for name, value in values.items() if name.startswith("p(")]
    assert (len(table), sum(table)) == (values["L"] * values["M"] * values["K"], 1)


def test_distinct_things_print_apart():
    assert str(subs(model(z, given=x), {z: x, x: 1, a: b})) == "r(z = x | x = 1; b)"
    assert [str(Expectation(1, own)) for own in (p(z), encoder)] == ["E_{p(z)}[1]", "E_{q(z | x)}[1]"]
    assert not confusion(Eq(Expectation(1, p(z)), Expectation(1, p(z, given=[x, y]))), naive)
    assert confusion(Eq(p(z), subs(p(z), {L: M})))
    assert confusion(Eq(p(z), joint("p", (z, 1, K))(z)))


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: p(1), "put in a value with subs"),
        (lambda: p(x, given=x), "each once"),
        (lambda: q(z), "belongs in given="),
        (lambda: joint("p", (z, 1, oo)), "finite range"),
        (lambda: joint("p", (x, 1, L), (z, 1, x)), "no other variable changes"),
        (lambda: joint("p", x), "must be an index with a range"),
        (lambda: entropy(chain(a)), "unknown density of a real variable"),
        (lambda: KL(p(x), p(z)), "same variables"),
        (lambda: entropy(subs(p(z, given=x), {x: z})), "cannot be in the other arguments"),
    ],
)
def test_misuse(write, words):
    with pytest.raises(NotationError, match=words):
        write()
