"""Everything that `from chalkproof import *` gives a script. site/manual/scripts.md is the reference."""

from ..notation.functions import FUNCTIONS
from ..notation.tree import INFINITY, PI, E
from .arguments import subs
from .declarations import family, indices, matrix, sizes, symbols, vector
from .definitions import assumption, define, distribution, function
from .densities import *  # noqa: F403
from .densities import __all__ as _densities
from .exhibits import cite, experiment, figure, prose, tie
from .probability import *  # noqa: F403
from .probability import __all__ as _chance
from .results import derivation, erratum, theorem, typo
from .slack import equal_up_to_constant, proportional
from .values import evaluate, to_sympy
from .vocabulary import *  # noqa: F403
from .vocabulary import __all__ as _formulas

pi, oo = PI, INFINITY
globals().update(FUNCTIONS)

__all__ = [
    "sizes", "indices", "symbols", "vector", "matrix", "family",
    "define", "distribution", "function", "assumption",
    "derivation", "theorem", "erratum", "typo", "prose", "cite", "figure", "experiment", "tie",
    "equal_up_to_constant", "proportional",
    "subs", "evaluate", "to_sympy", "pi", "E", "oo", *FUNCTIONS, *_formulas, *_densities, *_chance,
]  # fmt: skip
