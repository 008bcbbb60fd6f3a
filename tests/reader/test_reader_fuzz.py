"""Seeded fuzzing: random formulas keep their value, and no jumble of LaTeX ends in a traceback."""

import os
import random
from fractions import Fraction

import pytest

from chalkproof.notation import tree as t
from chalkproof.notation.expr import NotationError
from chalkproof.reader import DocumentError, read_line
from chalkproof.reader.text.vocabulary import ACCENTS, BOLD, TEXT, TOKENS, TWO_ARGUMENTS, UPRIGHT
from chalkproof.refuter import evaluate

SEEDS = range(int(os.environ.get("CHALKPROOF_FUZZ_SEEDS", "8")))
VALUES = {"a": Fraction(3, 2), "b": Fraction(-2), r"\alpha": Fraction(5, 7)}
NAMES = {name.lstrip("\\"): t.Symbol(name.lstrip("\\")) for name in VALUES}
SCRAPS = [
    *sorted({*TOKENS, *BOLD, *TEXT, *UPRIGHT, *ACCENTS, *TWO_ARGUMENTS}),
    *"{}{}()()__^^==++--xxyyijAfdeIET0129.$%#'" * 4,
    *(r"\begin{cases}", r"\end{cases}", r"\begin{bmatrix}", r"\end{bmatrix}", r"\begin{array}", r"\left", r"\right"),
    *(r"\stackrel", r"\underbrace", r"\not", r"\sum_{i=1}^n", r"\frac{d}{dx}", "x_i", "f(x)", "E[X]", "其中", "\n"),
]


def formula(rng, depth):
    """LaTeX in one of its many spellings, and its value."""
    if depth == 0:
        return rng.choice([*VALUES.items(), ("2", Fraction(2)), ("0.25", Fraction(1, 4))])
    (left, x), (right, y) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    brackets = rng.choice(["(%s)", r"\left( %s \right)", "{[%s]}", r"\bigl(%s\bigr)"])
    first, second = brackets % left, brackets % right
    options = [
        (f"{left} + {second}", x + y),
        (f"{left} - {second}", x - y),
        (first + rng.choice(["", r" \cdot ", r"\,", r" \times "]) + second, x * y),
        (rng.choice(["%s^2", "{%s}^{2}"]) % first, x * x),
        (rng.choice(["|%s|", r"\left| %s \right|", r"\lvert %s \rvert"]) % first, abs(x)),
        (rf"\left(\sum_{{k=1}}^3 {first}\right)", 3 * x),
    ]
    if y:
        options.append((rng.choice([r"\frac{%s}{%s}", r"{%s \over %s}", r"((%s)/(%s))"]) % (left, right), x / y))
    return rng.choice(options)


def mutated(rng, text):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text))
        text = text[:start] + rng.choice(["", f" {rng.choice(SCRAPS)} "]) + text[start + rng.randrange(4) :]
    return text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_formula_is_read_with_its_value(seed):
    rng = random.Random(seed)
    point = {NAMES[name.lstrip("\\")]: value for name, value in VALUES.items()}
    for _ in range(25):
        latex, value = formula(rng, 4)
        assert evaluate(read_line(latex, NAMES), point) == pytest.approx(float(value)), latex


@pytest.mark.parametrize("seed", SEEDS)
def test_a_jumble_in_a_script_is_read_or_refused(seed):
    rng = random.Random(seed)
    for _ in range(100):
        latex = " ".join(rng.choices(SCRAPS, k=rng.randint(0, 8)))
        try:
            assert isinstance(read_line(latex, NAMES), t.Expr)
        except NotationError as error:
            assert str(error)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_step_of_a_damaged_document_has_a_place_and_a_reason(check, seed):
    rng = random.Random(seed)
    lines = [
        r"Let $A \in \mathbb{R}^{m \times n}$ be a matrix, $0 < c < 1$, and $f(x) = \frac{x}{1 + x^2}$.",
        r"$$\begin{aligned} \nabla_x \|Ax\|^2 &= 2 A^T A x \\ &= 2 (x^T A^T A)^T \end{aligned}$$",
        r"$$\sum_{i=1}^n (x_i - c) = \sum_i x_i - nc, \quad f'(c) = \frac{d}{dc} f(c)$$",
        r"$E[X + c] = E[X] + c$ and $\int_0^1 t \, dt = \left[ t^2 / 2 \right]_0^1$, for $j = 1, \ldots, n$.",
    ]
    for _ in range(6):
        jumble = "$$" + " ".join(rng.choices(SCRAPS, k=12)) + "$$"
        text = "\n\n".join([*(mutated(rng, line) for line in lines), jumble])
        try:
            document = check(text)
        except DocumentError as error:
            assert "notes.md" in str(error)
            continue
        assert all(step.reason and 1 <= step.line <= text.count("\n") + 1 for step in document.steps), text
