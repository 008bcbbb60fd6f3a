"""Large and oversized inputs, each checked under a cap on memory and time: `python -m benchmarks.scale [WORD…]`.

Time is wall time. Memory is the peak resident size of the largest process. This needs Linux.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from textwrap import dedent

MAX_BYTES = 2 << 30  # of address space, which is well above the resident size
MAX_SECONDS = 600  # of CPU time in one process
PREAMBLE = """from chalkproof import *
m, n = sizes("m n")
i, j = indices("i j")
x, y, z, w = symbols("x y z w")
X, Y, theta = matrix("X", m, n), vector("Y", m), vector("theta", n)
"""


@dataclass(frozen=True)
class Case:
    name: str
    files: dict[str, str]
    command: tuple[str, ...] = ("check",)


def derivation(*lines: str, name: str = "result") -> str:
    return f"\n@derivation\ndef {name}(d):\n" + "".join(f"    {line}\n" for line in lines)


def script(name: str, *lines: str) -> Case:
    return Case(name, {"derivations/large.py": PREAMBLE + derivation(*lines)})


def book(chapters: int) -> dict[str, str]:
    """Chapters of 60 ordinary steps. No two steps are alike, so no verdict is reused."""
    files = {}
    for chapter in range(chapters):
        text = PREAMBLE
        for c in range(6 * chapter + 2, 6 * chapter + 8):
            text += f'J{c} = define("J_{c}", theta, (X * theta - Y).T * (X * theta - Y) / 2 + {c} * theta.T * theta)\n'
            text += f'g{c} = define("g_{c}", z, 1 / (1 + exp({c} - z)))\n'
            text += derivation(
                f"d.start(grad(J{c}(theta), theta))",
                f"d.equals(X.T * (X * theta - Y) + 2 * {c} * theta)",
                f"d.equals((X.T * X + {2 * c} * Identity(n)) * theta - X.T * Y)",
                f"d.show(J{c}(theta) >= 0)",
                name=f"ridge_{c}",
            )
            text += derivation(
                f"d.start(diff(g{c}(z), z))",
                f"d.equals(exp({c} - z) / (1 + exp({c} - z)) ** 2)",
                f"d.equals(g{c}(z) * (1 - g{c}(z)))",
                "d.at_least(0)",
                f"d.show(Eq(g{c}(z) + g{c}({2 * c} - z), 1))",
                name=f"sigmoid_{c}",
            )
            text += derivation(
                f"d.start(diff(Sum((Y[i] - {c} * x) ** 2, (i, 1, m)), x))",
                f"d.equals(Sum(-2 * {c} * (Y[i] - {c} * x), (i, 1, m)))",
                f"d.equals({2 * c} * ({c} * m * x - Sum(Y[i], (i, 1, m))))",
                f"d.show(Eq(Product(exp({c} * Y[i]), (i, 1, m)), exp({c} * Sum(Y[i], (i, 1, m)))))",
                name=f"mean_{c}",
            )
        files[f"derivations/ch{chapter}_part{chapter}.py"] = text
    return files


def chain(steps: int) -> Case:
    lines = (f"d.equals((x + {c}) ** 2 - {2 * c} * x - {c * c})" for c in range(1, steps + 1))
    return script(f"a chain of {steps} steps", "d.start(x**2)", *lines)


def polynomial(degree: int) -> Case:
    """A product of three polynomials, and all of its terms."""
    factors = (" + ".join(f"{power + 1} * {letter}**{power}" for power in range(degree + 1)) for letter in "xyz")
    powers = list(product(range(degree + 1), repeat=3))
    terms = (f"{(a + 1) * (b + 1) * (c + 1)} * x**{a} * y**{b} * z**{c}" for a, b, c in powers)
    lines = f"d.start(({') * ('.join(factors)}))", f"d.equals(sum([{', '.join(terms)}]))"
    return script(f"a polynomial of {len(powers):,} terms", *lines)


def nested_sums(depth: int) -> Case:
    """The trace of a product of matrices, written out, and summed in the opposite order."""
    body = " * ".join(f"A[{place}][k[{place}], k[{(place + 1) % depth}]]" for place in range(depth))
    limits = [f"(k[{place}], 1, n)" for place in range(depth)]
    return script(
        f"sums nested {depth} deep",
        f"A = [matrix(f'A_{{place}}', n, n) for place in range({depth})]",
        f"k = [indices(f'k_{{place}}') for place in range({depth})]",
        f"d.start(Trace({' * '.join(f'A[{place}]' for place in range(depth))}))",
        *(f"d.equals({'Sum(' * depth}{body}, {'), '.join(order)}))" for order in (limits, limits[::-1])),
    )


def network(layers: int) -> Case:
    """Backpropagation to the first layer's weights, with a different symbolic width for each layer."""
    lines = f"""
        widths = [sizes(f"n_{{layer}}") for layer in range({layers + 1})]
        W = [matrix(f"W_{{layer}}", widths[layer + 1], widths[layer]) for layer in range({layers})]
        a, target = [vector("a", widths[0])], vector("t", widths[-1])
        for weights in W:
            a.append(tanh(weights * a[-1]))
        delta = a[-1] - target
        for layer in reversed(range({layers})):
            delta = delta - HadamardProduct(HadamardProduct(a[layer + 1], a[layer + 1]), delta)
            delta = W[layer].T * delta if layer else delta
        d.start(grad((a[-1] - target).T * (a[-1] - target) / 2, W[0]))
        d.equals(delta * a[0].T)
    """
    return script(f"the gradient of a network of {layers} layers", *dedent(lines).strip().splitlines())


def document(sections: int) -> str:
    """Markdown with four steps and about 2 KB in each section."""
    words = "The cost is a sum over the samples, and each of its terms is a square, so its slope is easy to find. " * 17
    return "".join(
        f"## Section {c}\n\n{words}\n\n"
        f"$$(x + {c})^2 - {c * c} = x^2 + {2 * c} x = x (x + {2 * c})$$\n\n"
        rf"$$\frac{{d}}{{dx}} \log(1 + e^{{{c} x}}) = \frac{{{c} e^{{{c} x}}}}{{1 + e^{{{c} x}}}}"
        rf" = \frac{{{c}}}{{1 + e^{{-{c} x}}}}$$"
        "\n\n"
        for c in range(2, sections + 2)
    )


def oversized() -> Iterator[Case]:
    yield script("a sum to the power 10⁶", "d.show(Eq((x + y + z + w) ** 10**6, (x + y + z + w + 1) ** 10**6))")
    yield script("a true claim about 500th powers", "d.show(Eq((x + y + z) ** 500, ((x + y + z) ** 2) ** 250))")
    yield script("a tower of numbers", "d.show(Rational(9) ** Rational(9) ** Rational(9) ** Rational(9) > x)")
    yield script("a tower of 100 exponents", "t = x", "for _ in range(100): t = exp(t)", "d.show(Eq(diff(t, x), t))")
    yield script("nesting 5,000 deep", "t = x", "for _ in range(5000): t = sin(t + 1)", "d.show(t <= 1)")
    yield script("2⁶⁰ shared terms", "t = x", "for _ in range(60): t = sin(t) * cos(t)", "d.show(t <= 1)")
    yield script("a sum of 10¹² terms", "d.show(Eq(Sum(sin(i * x), (i, 1, 10**12)), 0))")
    yield script("the millionth derivative", "d.show(Eq(diff(exp(x**2), x, 10**6), 0))")
    yield script("a determinant of size 10⁵", "d.show(det(matrix('A', 10**5, 10**5)) > 0)")
    for name, text in {
        "a tower of numbers in a document": "$$9^{9^{9^{9^9}}} = 10^{10^{10^{10}}} + 1$$",
        "10,000 brackets in a document": f"$${'(' * 10_000}x{')' * 10_000} = x$$",
        "a document of 20 MB": "Words. " * 3_000_000,
    }.items():
        yield Case(name, {"notes.md": text}, ("check", "notes.md"))


def cases() -> Iterator[Case]:
    for chapters, command in product((11, 110), ("check", "build")):
        yield Case(f"a book of {chapters} chapters", book(chapters), (command,))
    yield from (chain(50), chain(500), polynomial(5), polynomial(12), nested_sums(6), network(3), network(5))
    for text in map(document, (105, 1050)):
        yield Case(f"a document of {len(text) / 1e6:.1f} MB", {"notes.md": text}, ("check", "notes.md"))
    yield from oversized()


def rows(words: Sequence[str] = ()) -> Iterator[str]:
    for case in cases():
        if all(word in f"{case.name} {case.command[0]}" for word in words):
            seconds, megabytes, outcome = run(case)
            yield f"{case.name} | `{case.command[0]}` | {seconds:.1f} | {megabytes:.0f} | {outcome}"


def run(case: Case) -> tuple[float, float, str]:
    with tempfile.TemporaryDirectory() as root:
        for name, text in case.files.items():
            Path(root, name).parent.mkdir(exist_ok=True)
            Path(root, name).write_text(text, encoding="utf-8")
        command, start = [sys.executable, "-m", "chalkproof", *case.command], time.perf_counter()
        with subprocess.Popen(
            command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=_cap
        ) as child:
            assert child.stdout
            output = child.stdout.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
        return time.perf_counter() - start, usage.ru_maxrss / 1024, _outcome(output, status)


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))


def _outcome(output: str, status: int) -> str:
    if os.WIFSIGNALED(status) or "Traceback" in output or "MemoryError" in output:
        return f"**crashed, or met the cap**: {output.strip()[-100:]!r}"
    found = re.search(r"error: (.*)", output, re.IGNORECASE) or re.search(r"(?:Passed|Failed): (.*)\.", output)
    return found[1][:120] if found else "built" if "Built" in output else output.strip()[:120]


if __name__ == "__main__":
    for row in rows(sys.argv[1:]):
        print(f"| {row} |", flush=True)
