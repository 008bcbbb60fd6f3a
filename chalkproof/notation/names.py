"""How a name is spelled: theta_hat is θ̂, and x1 is x₁. A name that fits no such pattern appears as typed."""

from __future__ import annotations

import re
from functools import lru_cache

from .tree import ONE, Symbol

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_VARIANT = "omega varepsilon vartheta varphi ell"
GREEK = dict(zip(f"{_SMALL} {_CAPITAL} {_VARIANT}".split(), "αβγδεζηθικλμνξπρστυφχψΓΔΘΛΞΠΣΥΦΨΩωϵϑϕℓ", strict=True))
_COMMANDS = {letter: name for name, letter in GREEK.items()} | {"ε": "varepsilon", "ϵ": "epsilon", "ϕ": "phi"}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}

_LETTER = "|".join([*GREEK, "lamda", *_COMMANDS, "[A-Za-z]"])
_PART = rf"(?:[A-Za-z0-9]+|[{''.join(_COMMANDS)}])"
_NAME = re.compile(
    rf"(?:(?P<letter>{_LETTER})(?:_?(?P<accent>hat|bar|tilde))?|(?P<word>[A-Za-z]+))"
    rf"(?P<subscript>[0-9]*(?:_{_PART})*)(?P<primes>'*)"
)
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "-": "{-}", " ": "\\ "}
)


@lru_cache(maxsize=1 << 12)
def name_text(name: str) -> str:
    if (parts := _NAME.fullmatch(name)) is None:
        return _visible(name)
    head = parts["word"] or GREEK.get(_letter(parts), parts["letter"])
    return head + _ACCENTS.get(parts["accent"], "") + parts["subscript"] + parts["primes"]


@lru_cache(maxsize=1 << 12)
def name_latex(name: str) -> str:
    if (parts := _NAME.fullmatch(name)) is None:
        return rf"\text{{{_visible(name).translate(_ESCAPES)}}}"
    head = rf"\mathrm{{{parts['word']}}}" if parts["word"] else _part_latex(_letter(parts))
    head = (rf"\{parts['accent']}{{{head}}}" if parts["accent"] else head) + parts["primes"]
    labels = [_part_latex(label) for label in parts["subscript"].split("_") if label]
    return f"{head}_{group(','.join(labels))}" if labels else head


def symbol_template(symbol: Symbol) -> str:
    """The symbol in LaTeX, with #1, #2… for a family's indices. A family of vectors leaves room below for entries."""
    name = symbol.latex or name_latex(symbol.name)
    if not symbol.slots or "#1" in symbol.latex:
        return name
    slots = ",".join(f"#{number}" for number in range(1, symbol.slots + 1))
    nucleus, below, above = split_scripts(name)
    if symbol.shape != (ONE, ONE) and not above:
        return join_scripts(nucleus, below, f"({slots})")
    return join_scripts(nucleus, f"{below},{slots}" if below else slots, above)


def group(latex: str) -> str:
    """As one argument of a subscript or superscript."""
    return latex if re.fullmatch(r"[A-Za-z0-9]", latex) or latex[1:] in GREEK and latex[0] == "\\" else f"{{{latex}}}"


_BACKWARD_TOKEN = re.compile(r"[A-Za-z]+\\|.\\(?!\\)|.", re.DOTALL)


def split_scripts(latex: str) -> tuple[str, str, str]:
    """What carries the trailing subscript and superscript, and those two."""
    scripts = {"_": "", "^": ""}
    while True:
        start, depth = len(latex), 0
        for token in _BACKWARD_TOKEN.finditer(latex[::-1]):
            depth += (token[0] == "}") - (token[0] == "{")
            start -= len(token[0])
            if depth == 0:
                break
        mark, script = latex[start - 1 : start], latex[start:]
        if mark not in scripts or scripts[mark] or latex[:start].endswith("\\_"):
            return latex, scripts["_"], scripts["^"]
        latex, scripts[mark] = latex[: start - 1], script[1:-1] if script.startswith("{") else script


def join_scripts(nucleus: str, below: str, above: str) -> str:
    return nucleus + (below and f"_{group(below)}") + (above and f"^{group(above)}")


def _letter(parts: re.Match[str]) -> str:
    return "lambda" if parts["letter"] == "lamda" else parts["letter"]


def _part_latex(part: str) -> str:
    if part in GREEK or part in _COMMANDS:
        return "\\" + _COMMANDS.get(part, part)
    return part if len(part) <= 2 or part.isdigit() else rf"\mathrm{{{part}}}"


def _visible(name: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)
