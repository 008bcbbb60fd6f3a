"""How much the reader takes on, and how it declines."""

from ..notation.expr import NotationError

FILE_BYTES = 16_000_000
FORMULA_CHARACTERS = 200_000
SIDE_TOKENS = 30_000
NESTING = 30
MACRO_DEPTH = 32
MACRO_SIZE = 2_000  # characters in the body of one
MACRO_GROWTH = 20  # macros may make a formula this many times longer, beyond `MACRO_SIZE`
DEFINITIONS = 16  # expanded in one step
NODES = 40_000  # translated for one step, over all its readings
PASSES = 80  # over one reading, to work out its sizes
ATTEMPTS = 40  # at reading one step
READINGS = 12  # of one step that are judged


class Unreadable(NotationError):
    """A formula that the reader cannot turn into notation. The message is the cause."""
