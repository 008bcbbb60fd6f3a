"""The compiler, with a rule for every kind of node."""

from . import analysis, binders, calls, joints, statements, terms
from .compiler import Compiler


class Machine(Compiler):
    rules = terms.RULES | calls.RULES | binders.RULES | analysis.RULES | statements.RULES | joints.RULES
