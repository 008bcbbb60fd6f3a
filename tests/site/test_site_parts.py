import random
import re
from itertools import combinations

import pytest

from chalkproof import exp, symbols
from chalkproof.book.report import Chain, Step
from chalkproof.notation.latex import latex
from chalkproof.render import breaking, chains, katex, layout, prose
from chalkproof.render.inserts import Inserts
from chalkproof.render.templating import small


def reachable(count, edges):
    beneath = [set() for _ in range(count)]
    for used, user in sorted(edges, key=lambda edge: edge[1]):
        beneath[user] |= beneath[used] | {used}
    return beneath


@pytest.mark.parametrize("seed", range(20))
def test_boxes_stand_apart_and_below_what_they_use(seed):
    rng = random.Random(seed)
    count = rng.randint(1, 24)
    edges = [edge for edge in combinations(range(count), 2) if rng.random() < 0.15]
    drawing = layout.layers(count, tuple(edges))
    assert reachable(count, [path[:2] for path in drawing.paths]) == reachable(count, edges)
    assert all(drawing.corners[used][1] < drawing.corners[user][1] for used, user in edges)
    for (x, y), (other_x, other_y) in combinations(drawing.corners, 2):
        assert y != other_y or abs(x - other_x) > layout.BOX_WIDTH
    assert all(0 <= x <= drawing.width - layout.BOX_WIDTH for x, _ in drawing.corners)


def test_an_implied_edge_is_left_out():
    assert layout.essential(3, [(0, 1), (1, 2), (0, 2)]) == [(0, 1), (1, 2)]


def flattened(pieces):
    return pieces if isinstance(pieces, str) else "".join(map(flattened, pieces))


def test_a_long_line_breaks_before_its_terms_and_loses_nothing():
    a, b, c = symbols("a b c")
    line = a * b * c * exp(a + b) - 3 * a**2 * b * c + a / (b + c) * (a + b + c) - (a - b) * (b - c) * (c - a)
    pieces = breaking.pieces(line)
    assert [flattened(piece)[:3] for piece in pieces[1:]] == ["{}-", "{}+", "{}-"]
    assert re.sub(r"\{\}| ", "", flattened(pieces)) == latex(line).replace(" ", "")


@pytest.mark.parametrize("tall", [False, True])
def test_a_long_bracket_breaks_into_pieces_that_can_be_set_alone(tall):
    a, b = symbols("a b")
    pieces = breaking.pieces(((a / b if tall else a) + a * b * (a - b) * (a + b) - 3 * a * b * (a - 2 * b)) ** 2)
    assert len(pieces) == 3 and all(map(katex.typeset, pieces))
    assert pieces[1] == "{} + a b (a - b) (a + b)"


def test_only_the_outer_bracket_of_a_sum_is_enlarged():
    assert breaking.enlarged("(y (1 - g(z)) - y) x") == r"\bigl(y (1 - g(z)) - y\bigr) x"
    assert breaking.enlarged("(x^{(i)} - y) e^{(1 - g(z))}") == "(x^{(i)} - y) e^{(1 - g(z))}"


def test_only_a_short_first_line_stands_left_of_the_link():
    a, b = symbols("a b")

    def leads(first):
        lines = Step(file="", line=1, expr=first), Step(file="", line=2, link="=", expr=b)
        return [row.lead for row in chains.rows(Chain(lines))]

    assert leads(a) == ["a"]
    assert leads((a + b) * (a - b) * (a + 2 * b) * (a - 2 * b)) == ["", ""]


def test_maths_reads_as_text_in_search():
    assert katex.as_text(r"\frac{1}{2}\theta^T x_j < a") == "1/2θᵀx<sub>j</sub> &lt; a"


def shown(markdown):
    inserts = Inserts()
    return inserts.restore(prose.paragraphs(markdown, inserts))


def test_prices_and_code_are_not_maths():
    assert "katex" not in shown("It costs $5 or $6, and `$x$` is code.")
    assert prose.line("from $5 to $6, `$x$`", Inserts()) == "from $5 to $6, <code>$x$</code>"


def test_a_display_needs_no_blank_lines():
    assert shown("So\n$$\na = b\n$$\nand\n\\[ c \\]\nend").count("katex-display") == 2


@pytest.mark.parametrize(
    "markdown",
    ["[a](javascript:alert(1))", "[a](java&#115;cript:alert(1))", "[a]( JavaScript:alert(1))", "[a](//[b)"],
)
def test_prose_links_only_to_pages(markdown):
    assert "href" not in shown(markdown)


@pytest.mark.parametrize("source", ["https://example.org/a.png", "//example.org/a.png"])
def test_a_picture_from_elsewhere_becomes_a_link(source):
    assert shown(f"![a]({source})") == f'<p><a href="{source}">a</a></p>'


def test_a_comment_does_not_show_unless_it_is_code():
    assert shown("a <!-- b --> `<!-- c -->`") == "<p>a  <code>&lt;!-- c --&gt;</code></p>"


def test_an_error_is_rounded_up():
    assert [small(error) for error in (0.0, 2.1e-13, 9.5e-7)] == ["0", "3 × 10<sup>−13</sup>", "1 × 10<sup>−6</sup>"]
