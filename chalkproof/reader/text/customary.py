r"""What common packages define, and what authors nearly always mean by these names.

A meaning depends on the arguments that follow, as in the physics package: \dv{x} is an operator and \dv{f}{x} a
derivative. A use in any form that is not listed has no known meaning.
"""

from __future__ import annotations


def _derivatives(d: str) -> dict[str, str]:
    return {
        "{}": rf"\frac{{{d}}}{{{d} #1}}",
        "{}{}": rf"\frac{{{d} #1}}{{{d} #2}}",
        "[]{}": rf"\frac{{{d}^{{#1}}}}{{{d} #2^{{#1}}}}",
        "[]{}{}": rf"\frac{{{d}^{{#1}} #2}}{{{d} #3^{{#1}}}}",
    }


CUSTOMARY = {
    r"\R": {"": r"\mathbb{R}"},
    r"\E": {"": r"\mathbb{E}", "[]": r"\mathbb{E}[#1]"},
    r"\T": {"": r"\top"},
    r"\dd": {"": "d", "{}": "d #1"},
    r"\norm": {"{}": r"\lVert #1\rVert"},
    r"\abs": {"{}": r"\lvert #1\rvert"},
    r"\dv": _derivatives("d"),
    r"\pdv": _derivatives(r"\partial") | {"{}{}{}": r"\frac{\partial^2 #1}{\partial #2 \partial #3}"},
}
