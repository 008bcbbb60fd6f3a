"""Compact Unicode, for terminals and messages."""

from __future__ import annotations

import re

from . import tree as t
from .almost_sure import as_shown
from .expr import Expr
from .functions import Function
from .names import name_text
from .printer import Level, Printed, Printer, built_in, is_matrix

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTER = r"[^\W\dᵀ⁰¹²³⁴⁵⁶⁷⁸⁹]"


def text(expr: Expr) -> str:
    return _Text()(as_shown(expr)).text


class _Text(Printer):
    forms = {
        "pi": "π", "e": "e", "oo": "∞", "dots": "…", "thin": "", "by": "×", "+": "⁺", "-": "⁻",
        "=": " = ", "!=": " ≠ ", "<": " < ", "<=": " ≤ ", ">": " > ", ">=": " ≥ ", "in": " ∈ ",
        "Implies": " ⇒ ", "Iff": " ⇔ ", "word": "%s", "words": " %s ", "last words": " %s",
        "Transpose": "ᵀ", "Inverse": "⁻¹", "Trace": "tr", "Determinant": "det", "Diag": "diag", "Hadamard": " ⊙ ",
        "Identity": "I%.0s", "zeros": "0", "ones": "ones(%s)", "delta": "δ[%s]", "Indicator": "𝟙",
        "sum": "Σ", "product": "Π", "min": "min", "max": "max",
        "d": "d", "partial": "∂", "Derivative": "%s/%s", "nabla": "∇_%s",
        "Piecewise": "{%s}", "case": "%s if %s", "otherwise": "%s otherwise", "next case": "; ",
        "range": "_{%s=%s..%s}",
        "range where": "_{%s=%s..%s, %s}",
        "from to": "%s = %s, …, %s",
        "integers": "ℤ", "cap": " ∩ ", "reals": "ℝ^{%s}",
        "Integral": "∫_{%s..%s}",
        "differential": " d%s",
        "Limit": "lim_{%s→%s}",
        "At": "%s|_{%s=%s}",
        "Optimisers": "arg%s_{%s}",
        "such that": "%s: %s",
        "Elementwise": "%s.%s",
        "Stack": "[]",
        "maps to": "%s ↦ %s",
        "entrywise power": "^∘%s",
        "proportional": " ∝ ", "drawn from": "%s ∼ %s", "from": " ‖ ",
        "law": "%s", "Normal": "𝒩", "entropy": "H", "KL": "KL",
        "Expectation": "E", "Variance": "Var", "Covariance": "Cov", "Probability": "P", "given": " | ",
        "independent": " ⊥ ", "distributed": " ∼ ",
    }  # fmt: skip

    def bracket(self, text: str, pair: str = "()") -> str:
        return pair[0] + text + pair[1]

    def name(self, expr: t.Symbol | t.Indexed | t.Named) -> Printed:
        if isinstance(expr, t.Symbol):
            name = name_text(expr.name)
            return Printed(name, Level.SUM if re.search(r"[-+*/^ ]", name) else Level.ATOM)
        if isinstance(expr, t.Indexed):
            return self.subscript(expr.base, list(expr.indices))
        definition = expr.definition
        pair = "[]" if all(parameter.integer for parameter in definition.parameters) else "()"
        arguments = self.bracket(self.listed(expr.arguments), pair) if expr.arguments else ""
        return Printed(name_text(definition.name) + arguments)

    def call(self, function: Function, arguments: tuple[Expr, ...]) -> Printed:
        inside = self.listed(arguments)
        match built_in(function):
            case "Abs":
                return Printed(f"|{inside}|" if "|" not in inside else f"abs({inside})")
            case "sqrt":
                return Printed("√" + self.at_least(Level.ATOM, arguments[0]).text, Level.POWER)
            case "factorial":
                return Printed(self.at_least(Level.ATOM, arguments[0]).text + "!", Level.POWER)
        return Printed(f"{self.head(function)}({inside})")

    def head(self, function: Function | t.Abbreviation) -> str:
        name = built_in(function)
        return "Γ" if name == "gamma" else name.lower() or name_text(function.name)

    def subscript(self, base: Expr, indices: list[Expr]) -> Printed:
        return Printed(f"{self.at_least(Level.ATOM, base).text}[{self.listed(indices)}]")

    def superscript(self, base: Expr, script: Expr | str) -> Printed:
        if isinstance(script, Expr):
            raised = self(script)
            whole = re.fullmatch("-?[0-9]+", raised.text)
            script = raised.text.translate(_RAISED) if whole else "^" + self.at_least(Level.ATOM, raised).text
        return Printed(self.at_least(Level.ATOM, base).text + script, Level.POWER)

    def order(self, order: int) -> str:
        return "" if order == 1 else str(order).translate(_RAISED)

    def fraction(self, above: Printed, below: Printed) -> Printed:
        return self.slash(above, below)

    def times(self, left: Expr, right: Expr, before: str, after: str) -> str:
        """Nothing between matrices, after a number or between brackets, unless two names would run together."""
        tight = (
            is_matrix(left) or (is_matrix(right) and after[:1] != "(") or before[:1] + before[-1:] + after[:1] == "()("
        )
        ends_open = re.search(rf"{_LETTER}({_LETTER}|[0-9])$|[√^_][^)]*$", before)
        starts_open = re.match(rf"[0-9\[]|{_LETTER}({_LETTER}|[0-9_])", after)
        return "" if (tight or before.lstrip("-").isdecimal()) and not (ends_open or starts_open) else "·"

    def grid(self, rows: list[list[str]]) -> Printed:
        if len(rows) > 1 and all(len(row) == 1 for row in rows):
            return Printed(f"[{', '.join(row[0] for row in rows)}]ᵀ", Level.POWER)
        lines = [f"[{', '.join(row)}]" for row in rows]
        return Printed(lines[0] if len(lines) == 1 else f"[{', '.join(lines)}]")
