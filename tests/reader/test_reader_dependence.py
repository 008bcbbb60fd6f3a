"""A document's equations tie its symbols as a script's do."""

import pytest

HELD_CONSTANT = [
    r"Suppose $wx = z$. $$\frac{\partial}{\partial w}(z^2 + w) = 1$$",
    r"Suppose $x^2 + y^2 = 1$. $$\frac{d}{dx}(xy) = y$$",
    r"Suppose $x^2 + y^2 = r^2$. $$\frac{d}{dx}(xy) = y$$",
    r"Suppose $\log z = wx$. $$\frac{\partial}{\partial w}(z w) = z$$",
    r"Suppose $x + y = 1$. $$\int_0^1 x y \, dx = y/2$$",
    r"Suppose $2y = x^2$. $$\int_0^1 x y \, dx = y/2$$",
    r"Let $y = e^x$. $$\frac{d}{dy}(x + y) = 1$$",
    r"Let $h_{t+1} = w h_t$. $$\frac{\partial}{\partial h_t}(h_{t+1} + h_t) = 1$$",
]
RIGHT = [
    r"Suppose $wx = z$. $$\frac{\partial}{\partial w}(z^2 + w) = 2zx + 1$$",
    r"Suppose $x + y = 1$. $$\frac{\partial}{\partial x}(xy + \lambda(x + y - 1)) = y + \lambda$$",
    r"Suppose $X^T X w = X^T y$. $$\nabla_w \|Xw - y\|^2 = 0$$",
]


@pytest.mark.parametrize("text", HELD_CONSTANT)
def test_a_tied_symbol_is_not_held_constant(statuses, text):
    assert statuses(text)[-1] in ("refuted", "undecided", "skipped")


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_line_beside_an_equation_is_proved(statuses, text):
    assert statuses(text)[-1] == "proved"
