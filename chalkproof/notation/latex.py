"""LaTeX that KaTeX can set, showing an expression exactly as it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from . import tree as t
from .almost_sure import as_shown
from .expr import Expr
from .functions import Function
from .names import group, join_scripts, name_latex, split_scripts, symbol_template
from .printer import Level, Printed, Printer, built_in, is_matrix, shape_of

LONGEST_EXPONENT = 28  # visible characters in e^{…}; a longer one is set as exp(…)

_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|begin|left|lim|max_|min_|operatorname\*)")
_DELIMITERS = {"{": r"\{", "}": r"\}"}
_BARS = {"||": (r"\lvert ", r"\rvert"), "‖‖": (r"\lVert ", r"\rVert")}
_COMMANDS = {
    name: "\\" + name for name in ["exp", "log", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "coth"]
} | {
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "Max": r"\max",
    "Min": r"\min",
    "gamma": r"\Gamma",
    "loggamma": r"\log\Gamma",
    "beta": r"\mathrm{B}",
}
# In a template, what sets an argument off from its neighbours, so that it needs no bracket.
_SEPARATOR = r"[,;:|=<>&]|\\(?:\||mid|[lr]?[vV]ert|[lr]angle|parallel|to|sim|le|ge)(?![A-Za-z])"
_SET_OFF_BEFORE = re.compile(rf"(?:^|[(\[{{]|{_SEPARATOR})(?:\s|\\[,;:! ])*$")
_SET_OFF_AFTER = re.compile(rf"(?:\s|\\[,;:! ])*(?:$|[)\]}}]|\\}}|\\right|\\middle|{_SEPARATOR})")
_BARE_GROUP = re.compile(r"(?<![A-Za-z_^}\]\\])\{([^{}]*)\}")  # braces that no command takes, and nobody sees
_SIMPLE_INDEX = re.compile(r"[A-Za-z0-9]'*|\\[A-Za-z]+'*")


def latex(expr: Expr) -> str:
    return _Latex()(as_shown(expr)).text


def latex_pieces(expr: Expr) -> list[str]:
    """`latex(expr)`, cut before each relation, term and factor that no bracket encloses. Each piece can be set alone.

    Joined with spaces, they give the whole.
    """
    printed = _Latex()(as_shown(expr))
    return [printed.text[start:end].strip() for start, end in pairwise((0, *printed.breaks, None))]


def left_out(definition: t.Abbreviation) -> list[t.Symbol]:
    """The parameters that its template does not show."""
    places = enumerate(definition.parameters if definition.latex else (), 1)
    return [parameter for place, parameter in places if f"#{place}" not in definition.latex]


def _outermost(template: str) -> str:
    """The template without whatever its braces, brackets and bars enclose, which leave an @, and without scripts."""
    inner = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]|\\langle.*?\\rangle|\\l[vV]ert.*?\\r[vV]ert|\|[^|]*\|")
    while (shorter := inner.sub("@", template)) != template:
        template = shorter
    return re.sub(r"[_^](#[0-9]|\\[A-Za-z]+|.)", "", template)


def _is_exposed(before: str, after: str) -> bool:
    """Whether an argument between these parts of a template touches a sign, a factor or a script."""
    if after[:1] == "}" and _BARE_GROUP.sub("", before + "}") == _BARE_GROUP.sub("", before[:-1]):
        return _is_exposed(before[:-1], after[1:])
    return not (_SET_OFF_BEFORE.search(before) and _SET_OFF_AFTER.match(after))


class _Latex(Printer):
    forms = {
        "pi": r"\pi", "e": "e", "oo": r"\infty", "dots": r"\dots", "thin": r"\,", "by": r" \times ",
        "=": " = ", "!=": r" \ne ", "<": " < ", "<=": r" \le ", ">": " > ", ">=": r" \ge ", "in": r" \in ",
        "Implies": r" \implies ", "Iff": r" \iff ", "Hadamard": r" \odot ", "+": "+", "-": "-",
        "word": r"\text{%s}", "words": r" \text{ %s } ", "last words": r" \text{ %s}",
        "Transpose": "T", "Inverse": "-1", "Trace": r"\operatorname{tr}", "Determinant": r"\det",
        "Diag": r"\operatorname{diag}", "Identity": "I%.0s", "zeros": r"\mathbf{0}", "ones": r"\mathbf{1}_{%s}",
        "delta": r"\delta_{%s}", "Indicator": r"\mathbb{1}",
        "sum": r"\sum", "product": r"\prod", "min": r"\min", "max": r"\max",
        "d": "d", "partial": r"\partial ", "Derivative": r"\frac{%s}{%s}", "nabla": r"\nabla_{%s}",
        "Piecewise": r"\begin{cases} %s \end{cases}",
        "case": r"%s & \text{if } %s",
        "otherwise": r"%s & \text{otherwise}",
        "next case": r" \\ ",
        "range": "_{%s=%s}^{%s}",
        "range where": r"_{\substack{%s=%s \\ %s}}^{%s}",
        "from to": r"%s = %s, \dots, %s",
        "integers": r"\mathbb{Z}", "cap": r" \cap ", "reals": r"\mathbb{R}^{%s}",
        "Integral": r"\int_{%s}^{%s}",
        "differential": r" \, d%s",
        "Limit": r"\lim_{%s \to %s}",
        "At": r"\left. %s \right|_{%s=%s}",
        "Optimisers": r"\operatorname*{arg\,%s}_{%s}",
        "such that": r"%s \,:\, %s",
        "Elementwise": r"%s^{\circ}%s",
        "Stack": "()",  # in square brackets it would be an antiderivative between its limits
        "maps to": r"%s \mapsto %s",
        "entrywise power": r"\circ %s",
        "proportional": r" \propto ", "drawn from": r"%s \sim %s", "from": r" \,\|\, ",
        "law": r"\operatorname{%s}", "Normal": r"\mathcal{N}", "entropy": r"\mathbb{H}", "KL": r"\operatorname{KL}",
        "Expectation": r"\mathbb{E}", "Variance": r"\operatorname{Var}", "Covariance": r"\operatorname{Cov}",
        "Probability": r"\mathbb{P}", "given": r" \mid ", "independent": r" \perp ",
        "distributed": r" \sim ",
    }  # fmt: skip

    def __init__(self, inline: bool = False) -> None:
        super().__init__()
        self.inline = inline  # in a script, where a fraction is set with a slash
        self.in_script = self if inline else _Latex(inline=True)

    def small(self, expr: Expr) -> str:
        return self.in_script(expr).text

    def bracket(self, text: str, pair: str = "()") -> str:
        opening, closing = _BARS.get(pair) or (_DELIMITERS.get(side, side) for side in pair)
        return rf"\left{opening}{text}\right{closing}" if _TALL.search(text) else opening + text + closing

    def indices(self, indices: Iterable[Expr]) -> str:
        texts = [self.small(index) for index in indices]
        is_plain = all(map(_SIMPLE_INDEX.fullmatch, texts)) and sum(text[0].isdigit() for text in texts) == 0
        return re.sub(r"(?<![A-Za-z]{2}) ", "", " ".join(texts)) if is_plain else ",".join(texts)

    def name(self, expr: t.Symbol | t.Indexed | t.Named) -> Printed:
        if isinstance(expr, t.Symbol):
            return self.filled_in(symbol_template(expr), (), bare=expr.slots)
        if isinstance(expr, t.Indexed):
            return self.filled_in(symbol_template(expr.base), expr.indices)
        definition = expr.definition
        printed = self.applied(definition.latex or name_latex(definition.name), expr.arguments, definition.latex)
        for parameter, argument in zip(definition.parameters, expr.arguments, strict=False):
            if parameter != argument and parameter in left_out(definition):
                printed = self.at(printed, parameter, argument)
        return printed

    def applied(self, head: str, arguments: tuple[Expr, ...], template: str) -> Printed:
        """A template shows the arguments itself, and may leave some out; a plain name takes a bracket of them."""
        if template or not arguments:
            return self.filled_in(head, arguments)
        return Printed(head + self.bracket(self.listed(arguments)))

    def filled_in(self, template: str, arguments: tuple[Expr, ...], bare: int = 0) -> Printed:
        """With `bare`, a whole family: dots stand for that many indices."""
        exposed = _outermost(_BARE_GROUP.sub(lambda own: own[0] if own[1][:-1] == "#" else own[1], template))
        level = Level.SUM if re.search(r".[-+]", exposed) else Level.NEGATION if exposed[:1] == "-" else Level.ATOM
        if level == Level.ATOM and re.search(r"#|/|\\(frac|cdot|times|log|sum|prod|nabla)", exposed):
            level = Level.OPERATOR if re.fullmatch(r"\\nabla ?[A-Za-z]@?", exposed) else Level.QUOTIENT
        if level == Level.ATOM and len(re.findall(r"[A-Za-z]", re.sub(r"\\[A-Za-z]+", "", exposed))) > 1:
            level = Level.OPERATOR  # the inverse of X^T X is not X^T X^{-1}
        if "#" not in template:
            return Printed(template, level)
        slots = ",".join(f"#{number}" for number in range(1, len(arguments) + 1))
        if len(arguments) > 1 and f"_{{{slots}}}" in template:
            template = template.replace(f"_{{{slots}}}", "_{#0}")

        def argument(slot: re.Match[str]) -> str:
            number, before = int(slot["number"]), template[: slot.start()]
            if number > len(arguments):
                return slot["mark"] + (r"{\cdot}" if bare else rf"{{\#{number}}}")
            in_script = slot["mark"] or re.search(r"[_^]\{[^{}]*$", before)
            text = self.indices(arguments if number == 0 else [arguments[number - 1]]) if in_script else ""
            if slot["mark"]:
                return slot["mark"] + group(text)
            printed, after = self(arguments[number - 1]), template[slot.end() :]
            text = text or printed.text
            if number and _is_exposed(before, after):
                runs_on = before.rstrip()[-1:].isdigit() and text[0].isdigit()
                text = self.bracket(text) if printed.level < Level.ATOM or runs_on else text
            crowded = template[slot.end() : slot.end() + 1] in ("^", "_") and any(split_scripts(text)[1:])
            text = self.bracket(text) if crowded else text
            return " " * before[-1:].isalpha() + text + " " * template[slot.end() : slot.end() + 1].isalpha()

        template = re.sub(r"([_^])\{(#[0-9])\}", r"\1\2", template)
        if any(_TALL.search(self(value).text) for value in arguments):
            template = re.sub(r"(?<![{_^])(?<!\\left)\(([^(){}]*#[^(){}]*)\)", r"\\left(\1\\right)", template)
        return Printed(re.sub(r"(?<!\\)(?P<mark>[_^]?)#(?P<number>[0-9])", argument, template), level)

    def call(self, function: Function, arguments: tuple[Expr, ...]) -> Printed:
        name = built_in(function)
        if not name or function.latex:
            template = function.latex if "#" in function.latex else ""
            return self.applied(function.latex or name_latex(function.name), arguments, template)
        first = self(arguments[0])
        if name == "Abs":
            return Printed(self.bracket(first.text, "||"))
        if name == "sqrt":
            return Printed(rf"\sqrt{{{first.text}}}", Level.POWER)
        if name == "factorial":
            return Printed(self.at_least(Level.ATOM, first).text + "!", Level.POWER)
        if name == "binomial":
            return Printed(rf"\binom{{{first.text}}}{{{self(arguments[1]).text}}}")
        if name == "exp" and (power := self.as_power_of_e(arguments[0])):
            return Printed(power, Level.POWER)
        whole = self.head(function) + self.bracket(self.listed(arguments))
        is_bare = first.level >= Level.OPERATOR and not first.text.startswith(("(", r"\left"))  # not log (A v)_j
        if name == "log" and is_bare and not isinstance(arguments[0], t.Pow | t.Derivative):
            return Printed(rf"\log {first.text}", Level.OPERATOR, greedy=True, closed=whole)
        return Printed(whole, Level.POWER if name in ("exp", "log", "loggamma") else Level.ATOM)

    def head(self, function: Function | t.Abbreviation) -> str:
        if "#" in function.latex:
            return self.bracket(self.filled_in(function.latex, (), bare=1).text)
        if name := built_in(function):
            return _COMMANDS.get(name, rf"\operatorname{{{name.lower()}}}")
        return f"{{{function.latex}}}" if function.latex else name_latex(function.name)

    def as_power_of_e(self, exponent: Expr) -> str:
        """Only for a short exponent on one line, and never for a matrix, where it would mean something else."""
        script = self.small(exponent)
        visible = re.sub(r"\\[A-Za-z]+", "x", re.sub(r"[{}_^ ]", "", script))
        nested = _TALL.search(script) or "e^" in script or ("/" in script and (len(visible) > 8 or "(-" in script))
        return "" if nested or is_matrix(exponent) or len(visible) > LONGEST_EXPONENT else f"e^{group(script)}"

    def subscript(self, base: Expr, indices: list[Expr]) -> Printed:
        printed = self(base)
        nucleus, below, above = split_scripts(printed.text)
        if below or printed.level < Level.ATOM:
            nucleus, above = self.bracket(printed.text), ""
        return Printed(join_scripts(nucleus, self.indices(indices), above))

    def superscript(self, base: Expr, script: Expr | str) -> Printed:
        printed = self(base)
        nucleus, below, above = split_scripts(printed.text)
        # A_{ij}^{-1} and A_{ij}^T are read as entries of the inverse and of the transpose.
        mark = script if isinstance(script, str) else self.small(script)
        of_matrix = isinstance(base, t.Entry) and mark in ("T", "-1") and t.ONE not in (shape_of(base.matrix) or ())
        if above or of_matrix or printed.level < Level.ATOM or (below and nucleus.endswith("'")):
            nucleus, below = self.bracket(printed.text), ""
        return Printed(join_scripts(nucleus, below, mark), Level.POWER)

    def order(self, order: int) -> str:
        return "" if order == 1 else f"^{group(str(order))}"

    def binder(self, expr: t.Binder) -> Printed:
        if isinstance(expr, t.Reduce) and expr.kind in ("min", "max") and expr.where is None:
            span = r" \le ".join(map(self.small, (expr.lower, expr.variable, expr.upper)))
            return self.operator(f"{self.form(expr.kind)}_{{{span}}}", expr.body)
        return super().binder(expr)

    def interval(self, expr: t.Between) -> str:
        return super().interval(expr).replace(r"\{0, \dots, 1\}", r"\{0, 1\}")

    def limits(self, key: str, *parts: str) -> str:
        return self.form(key, *parts[:2], *reversed(parts[2:]))  # the condition goes below, so before the upper limit

    def slope(self, above: str, below: str, body: Expr, operand: Printed) -> Printed:
        is_name = isinstance(body, t.Symbol | t.Indexed | t.Entry | t.Named | t.Apply) and operand.level == Level.ATOM
        if is_name and not _TALL.search(operand.text) and len(operand.text) <= 40:
            return Printed(self.form("Derivative", above + operand.text, below), Level.POWER)
        return super().slope(above, below, body, operand)

    def fraction(self, above: Printed, below: Printed) -> Printed:
        return (
            self.slash(above, below) if self.inline else Printed(rf"\frac{{{above.text}}}{{{below.text}}}", Level.POWER)
        )

    def ends_in_slash(self, printed: Printed) -> bool:
        return bool(re.search(r"/|\\odot", _outermost(printed.text)))

    def times(self, left: Expr, right: Expr, before: str, after: str) -> str:
        """A dot where two numbers would run together, and a thin space to set off a word."""
        is_number = re.fullmatch(r"-?[0-9.]+", before)
        if re.match(r"[0-9]|\\mathb[bf]\{[01]", after) and (after[0].isdigit() or is_number):
            return r" \cdot "
        if (is_number and after.startswith(r"\frac")) or before == "d":  # d times x is not dx
            return r" \cdot "
        if before.startswith(r"\frac") and re.match(r"\\frac\{[0-9]+\}\{[0-9]+\}", after):
            return r" \cdot "
        if before.startswith(r"\sqrt") and not after.startswith(
            ("(", r"\left")
        ):  # or the next letter seems to be under it
            return r" \, "
        word = r"\\(mathrm|text)\{[^{}]*\}"
        return r" \, " if re.match(word, after) or re.match(word, before) or re.search(r"!$|^\\log\(", before) else " "

    def grid(self, rows: list[list[str]]) -> Printed:
        return Printed(r"\begin{bmatrix} %s \end{bmatrix}" % r" \\ ".join(map(" & ".join, rows)))  # noqa: UP031
