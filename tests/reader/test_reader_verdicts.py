# ruff: noqa: E501
"""Each document is written twice: «wrong¦right» marks where the two versions differ."""

import re
from pathlib import Path

import pytest

from chalkproof.reader import check_document

SAMPLES = Path(__file__).parent / "samples"

PAIRS = {
    "bars side by side": r"$$|2ab| = «¦2»|a||b|$$",
    "Kronecker delta": r"For $1 \le i \le n$, $$\sum_{j=1}^n 2 \delta_{ij} a_j = «¦2» a_i$$",
    "binary label": r"For a binary label $y$, $$(1 - y)^2 = 1 «+¦-» y$$",
    "sum over a listed set": r"$$\sum_{i \in \{1, \ldots, n\}} 2i = n(n «-¦+» 1)$$",
    "sum with one bound": r"$$\sum_{k \ge 0} 2^{-k} = «1¦2»$$",
    "integral runs on": r"$$\int_0^1 2x - 3x^2 + 1 \, dx = «2¦1»$$",
    "transposed gradient": r"Let $f(x) = x^T x$. $$\nabla f(x)^T v = «¦2» x^T v$$",
    "inverse transpose": r"For an invertible matrix $A$, $$A^{-T} A^T x = «2¦» x$$",
    "exchanged indices": r"For $A \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$, $$(Ax)_i = \sum_{j=1}^n A_{«ji¦ij»} x_j$$",
    "distances to a centre": r"With $J(m) = \sum_{i=1}^N r_i \|x_i - m\|^2$, $$\nabla_m J = «¦-»2\sum_{i=1}^N r_i (x_i - m)$$",
    "integral of nothing": r"$$\int_0^1 0 \, dz + \int_0^1 z \, dz = \frac{1}{«3¦2»}$$",
    "first-order condition": r"The first-order condition uses $\frac{d}{db} (c - ab)^2 = -2«¦a»(c - ab)$.",
    "conditional probability": r"条件概率的分母为 $(1 - r)^2 = 1 «+¦-» 2r + r^2$。",
    "labelled variable": r"For $w_y, x \in \mathbb{R}^d$, $\nabla_{w_y} (1 - w_y^T x) = «¦-»x$.",
    "swapped entries": r"$$\begin{pmatrix} a & 0 \\ 0 & b \end{pmatrix}^2 = \begin{pmatrix} «b^2 & 0 \\ 0 & a^2¦a^2 & 0 \\ 0 & b^2» \end{pmatrix}$$",
    "given by its logarithm": r"$$\log L(a) = n a - a^2$$ $$\frac{\partial \log L(a)}{\partial a} = n «+¦-» 2a$$",
    "slip under a definition": r"Let $m = E[X]$. $$E[(X-c)^2] = E[(X-m+m-c)^2] = E[(X-m)^2] «-¦+» (m-c)^2$$",
    "by a variance": r"For $\sigma > 0$, $L(m, \sigma^2) = m/\sigma^2$. So $\frac{\partial L}{\partial \sigma^2} = «¦-»m/\sigma^4$.",
    "likelihood without its arguments": r"Take $L(a \mid y) = a^3 y$. Then $\frac{\partial L}{\partial a} = «2¦3»a^2 y$.",
    "series on the right": r"$$e^x = \sum_{k=«1¦0»}^\infty \frac{x^k}{k!}$$",
    "error rate": r"错误率为 $r$，于是 $(1 - r)^2 = 1 «+¦-» 2r + r^2$。",
    "wrong class": r"With dropout, the incorrect class scores $(1 - r)^2 = 1 «+¦-» 2r + r^2$.",
    "a quantity is needed": r"We need the log of the ratio, $\log(e^a / e^b) = a «+¦-» b$.",
    "a sign is no approximation": r"The approximation has slope $\frac{d}{dx} (1 - x)^2 = 2x «+¦-» 2$.",
    "lone identity": r"For vectors $u$ and $v$, $\|u - v\|^2 = \|u\|^2 «+¦-» 2u^Tv + \|v\|^2$.",
    "definition after use": r"$$\sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - «¦n» m^2,$$ where $m = \frac1n \sum_i x_i$.",
    "function definition": r"Let $s(x) = 1/(1+e^{-x})$. Then $1 - s(x) = s(«¦-»x)$.",
    "primes": r"For $f(x) = x^4$ we have $f''(x) = 12 x«¦^2»$.",
    "chain rule": r"Let $z = wx$ and $L = z^2$. $$\frac{dL}{dw} = \frac{dL}{dz} \frac{dz}{dw} = 2z«¦ x»$$",
    "distinct indices": r"Let $p_i = e^{z_i} / \sum_{k=1}^K e^{z_k}$. For $i \ne j$, $\partial p_i/\partial z_j = «¦-»p_i p_j$.",
    "assumed equation": r"Suppose $\sum_{i=1}^n w_i = 1$. $$\sum_{i=1}^n w_i (x_i + c) = «2¦»c + \sum_{i=1}^n w_i x_i$$",
    "sum runs on": r"$$\frac{\partial}{\partial b} \sum_{i=1}^n b x_i + b y_i = \sum_{i=1}^n x_i «-¦+» y_i$$",
    "sum over a set": r"$$\frac{1}{|B|} \sum_{i \in B} (x_i + c) = «2¦»c + \frac{1}{|B|} \sum_{i \in B} x_i$$",
    "two products": r"$$\prod_{i=1}^n 2 a_i b_i = 2«¦^n» \prod_{i=1}^n a_i \times \prod_{i=1}^n b_i$$",
    "numbered recurrence": r"Let $h_1 = w h_0$ and $h_2 = w h_1$. $$\frac{d h_2}{dw} = «¦2» h_1$$",
    "rows of a matrix": r"$X$ has rows $x_i^T$. $$\sum_i (x_i^T w)^2 = \|Xw\|«¦^2»$$",
    "dots": r"$$1 + 2 + \cdots + n = \frac{n(n «-¦+» 1)}{2}$$",
    "entries": r"For $x, y \in \mathbb{R}^2$, $$x^\top y = \sum_i x_i y_i = x_1 y_1 + x_2 «y_1¦y_2»$$",
    "written matrices": r"$$\det\begin{pmatrix} 2 & 1 \\ 4 & 5 \end{pmatrix} = «14¦6»$$",
    "gradient in two variables": r"Let $f(x, y) = x^2 y$. Then $\nabla f(x, y) = [2xy, «x¦x^2»]$.",
    "integral": r"$$\int_0^1 x^2 \, dx = \left[ \frac{x^3}{3} \right]_0^1 = \frac{1}{«2¦3»}$$",
    "expectation": r"$$\mathrm{Var}(X) = E[(X - E[X])^2] = E[X^2] «+¦-» E[X]^2$$",
    "inequality": r"$$(a + b)^2 = a^2 + 2ab + b^2 «\geq¦\leq» 2a^2 + 2b^2$$",
    "update": r"$$w \leftarrow w - \eta (g + \lambda w) = (1 - «¦\eta »\lambda) w - \eta g$$",
    "declared shapes": r"Let $A \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$. $$\nabla_x \|Ax\|^2 = 2 «A¦A^T» A x$$",
    "members with their own shapes": (
        r"Let $W^{(1)} \in \mathbb{R}^{h \times d}$, $W^{(2)} \in \mathbb{R}^{q \times h}$ and $x \in \mathbb{R}^d$."
        r" $$\nabla_x \|W^{(2)} W^{(1)} x\|^2 = «¦2» (W^{(2)} W^{(1)})^T W^{(2)} W^{(1)} x$$"
    ),
    "prime as transpose": r"A prime is a transpose, and $A$ and $B$ are matrices. $(A + B)'(A + B) = A'A + A'B + B'A «-¦+» B'B$",
    "Chinese": r"设 $\boldsymbol{x}\in\mathbb{R}^d$，求导可得 $\cfrac{\partial \boldsymbol{x}^{\mathrm{T}}\boldsymbol{x}}{\partial \boldsymbol{x}}=«¦2»\boldsymbol{x}$",
    "power of a numbered letter": r"For each $x^{(i)}$, and any $x$, $$(x + 1)^2 = x^2 «-¦+» 2x + 1$$",
    "square brackets that group": r"$$n[n - 1] + n[n + 1] = «¦2»n^2$$",
    "primed partner": r"$$(x - x')(x + x') = x^2 «+¦-» x'^2$$",
    "taken at a point": r"$$h = 2u + u \quad \text{at } u = v^2 \\ = «2¦3»v^2$$",
    "trace without brackets": r"For matrices $A$ and $B$, $$trAB = «2¦» tr BA$$",
    "a display that opens with a lone side": r"$$g = (a + 1)^2 = a^2 + 2a + 1$$ Next, $$\begin{aligned} & (a - 1)^2 \\ &= a^2 «+¦-» 2a + 1 \end{aligned}$$",
    "mean over an interval": r"$$\int_u^v \frac{2t}{v - u} \, dt = u «-¦+» v$$",
    "slope of a noisy model": r"Let $y = a x^2 + \epsilon$. $$\frac{\partial y}{\partial x} = «¦2» a x$$",
    "Unicode": "Note that $(α − β)² = α² − 2αβ «−¦+» β²$.",
}

NOT_MISTAKES = [
    r"A full tree has $\log(2n) = \log 2 + \log n = 1 + \log n$ levels.",
    r"$$\mathbf{u} \times \mathbf{v} = -\mathbf{v} \times \mathbf{u}$$",
    r"The root has $z_m^m = 1$.",
    r"Each pass costs $O(n) = 3n$, and all of them $O(2n) = O(n + n) = O(n)$.",
    r"$$\sum_{i \in \{1, 3, \ldots, 9\}} i = 25$$",
    r"Let $k \in \{2, 4, \ldots, 10\}$. Then $$(-1)^k (a+b) = a + b$$",
    r"The means are zero, so $\mathrm{Cov}[X, Y] = E[XY] - E[X]E[Y] = E[XY]$.",
    r"The two have one distribution, so $E[X + Y] = 2E[X]$.",
    r"Solve $x^2 + 2x = 3x + 6$.",
    r"$$(x-1)^2 + y^2 = (x+1)^2 - y^2$$",
    r"A matrix is normal if $A^TA = AA^T$, and two matrices commute when $AB = BA$.",
    r"A linear map has $f(x + y) = f(x) + f(y)$.",
    r"$$\theta := \theta - \alpha g, \qquad x = x + 1$$",
    r"$$e^x \approx 1 + x$$",
    r"$$\frac{1}{3} + \frac{1}{3} = 0.67$$",
    r"Dropping the constant, $$(x - 1)^2 = x^2 - 2x + 1 = x^2 - 2x$$",
    r"$$\sum_{i=1}^n p_i (c + x_i) = \sum_{i=1}^n p_i c + \sum_{i=1}^n p_i x_i = c + \sum_{i=1}^n p_i x_i$$",
    r"Let $L(w) = (w - a)^2$. At the minimum $$\frac{dL}{dw} = 2(w - a) = 0.$$",
    r"Let $f(x) = x^2$. Now let $f(x) = x^3$.",
    r"$$\nabla_x x^T A x = 2Ax$$",
    r"$$\sqrt{s^2} = \sqrt{s s} = s$$",
    r"$$\frac{\partial L}{\partial w} = \frac{\partial L}{\partial y} x$$",
    r"$X$ and $Y$ are independent. $$E[(X + Y)^2] = E[X^2] + 2E[XY] + E[Y^2] = E[X^2] + 2E[X]E[Y] + E[Y^2]$$",
    r"$$v_t = \beta v_{t-1} + g_t = \beta^2 v_{t-2} + \beta g_{t-1} + g_t$$",
    r"$$v' = A^T v = v$$",
    r"$$z = r e^{i\theta} = r(\cos\theta + i \sin\theta)$$",
    r"$$s = (t + 1)^2 = t^2 + 2t + 1 ~~~~ t < 1$$",
    r"$$3 \text{ km} = 3000 \text{ m}$$",
    r"To first order, $(1 + h)^2 = (1 + h)(1 + h) = 1 + 2h$.",
    r"后一项与 $x$ 无关，故 $(x - a)^2 = (x - a)(x - a) = x^2 - 2ax$。",
    r"We need the sum to vanish, or $(x + 1)^2 = x^2 - 2x + 1$.",
    r"Take $L(a \mid y) = a y$ and $L(a \mid z) = a^2 z$. Then $\frac{\partial L}{\partial a} = y$.",
    r"Take $L(a, 0) = a^2$. Then $\frac{\partial L}{\partial a} = 3a$.",
    r"One model has $\log L(a) = n a - a^2$. Another has $\log L(a) = n a + a^2$.",
    r"$$\log p(x \mid a) = a x - a^2 + c$$ and, as a function of $a$, $$\log p(x \mid a) = a x - a^2$$",
    r"Floor division shares the cards out. Each hand gets $\frac{14}{2 \cdot 2} = \frac{14}{4} = 3$.",
    r"If $q$ is prime, it has few divisors: $g(q) = q + 1$. Also $g(2) + g(4) = 3 + 7 = 10$.",
    r"Here $m$ is an even integer, so $s = m + (-1)^m m = m - (-1)^m m + 2m$.",
    r"The table $c$ is symmetric, so $t = c[k + 1][j - 1] = c[k - 1][j + 1]$.",
    r"Each cell holds $c[k] = 2k$. After the pass, $c[1] + c[2] = 5 + 7 = 12$.",
    r"The edge is $AB = B - A = (3, 4)$.",
    r"Swap two cards of $s$ to get $s'$. $$D = 2 s'_1 + 3 s'_2 + 5 s'_1 s_2 = 2 s_2 + 3 s_1 + 5 s'_1 s_2 + 0 s'_2 s_1$$",
    r"Layer $k$ has gain $G^{(k)}$ and width $W^{(k)}$. $$T = 1 + W^{k+1} G^k = 1 + W^k G^k G^k$$",
    r"$$k = \frac{g_U(\sqrt{s})}{s} + \frac{g_U(-\sqrt{s})}{s} = \frac{e^{-s}}{s} + \frac{e^{-s}}{s}$$",
    "Take $h(u) = u^2$.\n\n" r"Now $h: V \to W$ is additive, so $d = h(u + v) = h(u) + h(v)$.",
    r"A line is $z = a_0 + a_1 t$. It fits badly, unlike $z = a_0 + a_1 t + a_2 \sin(3t) + 0 t^2$.",
    r"Coins have $c(t) = \log(1 + e^t)$. Counts can be written $$b = 1 \\ c(t) = e^t + e^{2t}$$",
    r"Only the sign counts: $s(a + b) = s(2a + 2b)$, and $s(a)^3 = s(a)$.",
    r"$$u_j = \frac{v_j}{n} = \frac{a b}{n} = 0$$ $$m = c_0 u_0 + \sum_{k=1}^K c_k u_k = c_0 u_0$$",
    r"With $H = \foo$, we know $H^2 = H$. $$r = H(Hy + z) = Hy + Hz$$",
    r"$$g(t) = 3 e^{-t^2} \propto e^{-t^2}$$ $$s = \log g(t) + t = t - t^2$$",
    r"$$c = \sum_{k=1}^K I_{jk} + \sum_{k=1}^K I_{jk} \mathbf{x}^T \mathbf{x} = 1 + \mathbf{x}^T \mathbf{x}$$",
    r"A set has $P(A) = 0$, and $P$ is finite, so $m = \sum_k P(\{k\}) = \sum_k 0$.",
    r"$$\binom{m}{a_1 \cdots a_r} = \frac{m!}{a_1! \cdots a_r!}$$",
    r"$$s = \sum_{n=1}^N \sum_{k=1}^K r_{nk} (c + x_k) = N c + \sum_{n=1}^N \sum_{k=1}^K r_{nk} x_k$$",
    r"The whole has $M(W) = 1$, so its two parts have $t = M(U) + M(V) = 1$.",
    r"Let $g(x) = w_0 + w_1 x_1 + w_2 x_2$. $$s = g(x) \cdot \frac{\partial}{\partial w_j} (\sum_{i=0}^n w_i x_i) = g(x) x_j$$",
    "One is $f(t) = t$.\n\nOne is $f(t) = t^2$.\n\nOne is $f(t) = t^3$.\n\nAll have $t > 0$.\n\nThe second has $m = f(t) + 1 = t^2 + 1$.",
    "| low | high |\n|---|---|\n| $> 3$ | $> 40$ |",
    r"Each $x_k = c + \epsilon_k$. $$\frac{\partial}{\partial c} \sum_{k=1}^n (x_k - c)^2 = -2 \sum_{k=1}^n (x_k - c)$$",
    r"A line is $v = a t$, and $C = (\hat v - v)^2$. $$\frac{\partial C}{\partial a} = 2t(\hat v - v)$$",
    "# One\n\nTake $m = 2$.\n\n# Two\n\n$$s = 3^m = 3^4 = 81$$",
    "Take $m = 2$.\n\nDraw $s$ cards.\n\nWith four, $$s = 3^m = 3^4 = 81$$",
    r"It is a common mistake to write $(a + b)^2 = a^2 + b^2$.",
    "<!-- chalkproof: skip -->\n$$1 + 1 = 3$$",
]

NEVER_PROVED = [
    r"$$\sum_{i \in \{1, 3, \ldots, 9\}} i = 45$$",
    r"$$(AB)^T = A^T B^T$$",
    r"$A$ and $B$ are matrices, and $AB + A = BA + A$.",
    r"$$x^T x + 0 = x x^T$$",
    r"$$\frac{\partial L}{\partial w} = 0$$",
    r"Let $y = \sup_t g(w, t)$. $$\frac{d}{dw} (w y) = y$$",
    r"$$E[X] + 0 = X$$",
    r"Let $x = m + s \epsilon$. $$\frac{\partial}{\partial m} (m x) = x$$",
    r"$$2 S_{1|2} = S_{12} + S_{12}$$",
    r"With $M(W) = 1$, $$M(U) + M(V) = 2$$",
    r"$$\sum_{x \in S} x = \frac{|S| (|S| + 1)}{2}$$",
    r"At $x = 1$ the curves meet. Elsewhere too, $$x^2 + x = x^3 + x$$",
    r"$$\sum_x p_x = \sum_x p_x + \sum_x (p_x - p_y)$$",
]


def versions(text):
    return [re.sub("«(.*?)¦(.*?)»", group, text) for group in (r"\1", r"\2")]


@pytest.mark.parametrize("topic", PAIRS)
def test_one_mistake_is_found_and_the_right_version_is_proved(check, topic):
    wrong, right = (check(text) for text in versions(PAIRS[topic]))
    assert sum(step.is_mistake for step in wrong.steps) == 1
    assert {step.status for step in right.steps} == {"proved"}


@pytest.mark.parametrize("text", NOT_MISTAKES)
def test_what_is_not_meant_as_an_identity_raises_no_alarm(check, text):
    steps = check(text).steps
    assert not any(step.is_mistake for step in steps)
    assert all(step.reason for step in steps)


@pytest.mark.parametrize("text", NEVER_PROVED)
def test_a_convenient_reading_proves_nothing(statuses, text):
    found = statuses(text)
    assert found
    assert not {"proved", "conditional"} & set(found)


def test_a_wrong_line_in_a_chain_is_one_mistake():
    document = check_document(SAMPLES / "ridge.md", SAMPLES)
    assert document.title == "Ridge regression"
    found = [(step.line, step.status) for step in document.steps]
    assert found == [(8, "proved"), (9, "refuted"), (10, "proved"), (14, "proved"), (14, "skipped")]
    wrong = document.steps[1]
    assert wrong.verdict.counterexample
    assert wrong.latex.endswith(r"= w^\top (X^\top X + \lambda I) w + 2 y^\top X w + y^\top y")
    assert document.text[: wrong.end].endswith("\\end{aligned}\n$$")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("moments.tex", [(8, "proved"), (9, "proved")]),
        ("logistic_zh.txt", [(5, "proved"), (7, "refuted"), (9, "proved")]),
    ],
)
def test_samples(name, expected):
    assert [(step.line, step.status) for step in check_document(SAMPLES / name, SAMPLES).steps] == expected


def test_an_unstated_domain_is_neither_a_proof_nor_a_mistake(check):
    (step,) = check(r"$$\log(ab) = \log a + \log b$$").steps
    assert (step.status, step.is_mistake) == ("conditional", False)
    (step,) = check(r"For $a, b > 0$, $$\log(ab) = \log a + \log b$$").steps
    assert step.status == "proved"


def test_a_skip_names_what_would_settle_it(check):
    (step,) = check(r"The Hessian is $H \in \mathbb{R}^{n \times n}$. $$\nabla_x x^T H x = 2Hx$$").steps
    assert "symmetric" in step.reason


def test_an_implication_is_checked_under_its_premise(statuses):
    assert statuses(r"$$2x + a = 7 \Rightarrow x = \frac{7 - a}{2}$$")[-1] == "proved"
    assert statuses(r"$$2x + a = 7 \Rightarrow x = \frac{7 + a}{2}$$")[-1] == "refuted"


@pytest.mark.parametrize(
    ("name", "comment"),
    [("notes.md", "<!-- chalkproof: $A$ is symmetric -->"), ("notes.tex", "% chalkproof: $A$ is symmetric")],
)
def test_declarations_in_a_comment(statuses, name, comment):
    assert statuses(comment + "\n$$\\nabla_x x^T A x = 2Ax$$", name) == ["proved"]


@pytest.mark.parametrize("beside", ["notes.md.chalk", "declarations.chalk"])
def test_declarations_beside_the_document(statuses, tmp_path, beside):
    (tmp_path / beside).write_text(r"$W^T W = I$")
    assert statuses(r"$$\|Wx\|^2 = \|x\|^2$$") == ["proved"]


def test_a_later_bound_on_a_family_replaces_an_earlier_one(check):
    (step,) = check(r"First take $a_i < 0$. Now take $a_j > 0$. $$|a_k| + a_k = 2 a_k$$").steps
    assert step.status == "proved"


def test_a_remote_definition_that_does_not_fit_is_passed_over_but_raises_no_alarm(statuses):
    opening = r"The curve is $y = x^2$. " + "Note $q$. " * 30 + r"Let $x \in \mathbb{R}^n$. "
    wrong, right = versions(opening + r"With $g(x) = y \, x^T x$, $$2 g(x) - y = y (2 x^T x «+¦-» 1)$$")
    assert (statuses(wrong), statuses(right)) == (["skipped"], ["proved"])


def test_a_sum_of_matrices_is_not_taken_for_a_sum_of_weights(statuses):
    text = r"Let $S_i \in \mathbb{R}^{n \times n}$. $$w^T S_1 w + w^T S_2 w = 2 w^T (S_1 + S_2) w$$"
    assert statuses(text) == ["refuted"]


def test_a_sum_is_not_taken_for_a_size(check):
    text = r"Let $n = \sum_{i=1}^k m_i$ and $B \in \mathbb{R}^{n \times n}$. $$n B + B B + I = B (B + (m_1 + 1) I)$$"
    assert "cannot be a size" in check(text).steps[0].reason
