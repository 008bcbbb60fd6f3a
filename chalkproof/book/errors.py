"""Turning what a script raises into one line that says where it is, and what to write instead."""

from __future__ import annotations

import re
import traceback
from pathlib import Path

from ..notation import tree
from ..notation.expr import NotationError, Unsupported
from ..notation.shapes import ShapeError
from ..script import __all__ as VOCABULARY
from ..script.results import BrokenResult
from .layout import FOLDER, PACKAGE, relative
from .report import Problem

_NODE = f"(?:{'|'.join(name for name, node in vars(tree).items() if isinstance(node, type))})"
# What Python says of a common slip, and what to say instead.
SLIPS = (
    (r"0-dimensional array given.* in (?:inv|solve)$", "numpy is for numbers: write the inverse as A.I"),
    (rf"(?:0-dimensional array given|ufunc.*{_NODE}).* in (det|norm)$", r"numpy is for numbers: write \1(A)"),
    (r"name 'I' is not defined", "I is not declared: write Identity(n)"),
    (r"name 'inv' is not defined", "write the inverse as A.I"),
    (r"name 'np' is not defined", "add import numpy as np"),
    (rf"name '({'|'.join(VOCABULARY)})' is not defined", r"\1 is not imported: add from chalkproof import *"),
    (r"name '(\w+)' is not defined", r"\1 is not defined: declare it, with symbols, vector and so on, or import it"),
    (r"'(?:int|float)' object is not callable", "a * is missing between a number and a bracket"),
    (rf"ufunc.*{_NODE}.*no callable (\w+) method", r"numpy's \1 is for numbers: use the one from chalkproof"),
    (rf"'{_NODE}' object has no attribute '(exp|log|sqrt|sin|cos|tanh)'", r"use \1(…), imported from chalkproof"),
    (rf"must be (?:a )?real number, not {_NODE}", "the math module is for numbers: use the function from chalkproof"),
    (rf"'{_NODE}' object has no attribute 'subs'", "write subs(formula, {x: value})"),
    (rf"'{_NODE}' object has no attribute 'diff'", "write diff(formula, x)"),
    (rf"'{_NODE}' object has no attribute '(?:inv|inverse)'", "write the inverse as A.I"),
    (rf"'{_NODE}' object has no attribute '(?:dot|transpose)'", "write a transpose as A.T, and a product with *"),
    (rf"'{_NODE}' object has no attribute '(det|trace|norm)'", r"write \1(A)"),
    (rf"'{_NODE}' object has no attribute '(\w+)'", r"a formula has no .\1: for SymPy's, use to_sympy(formula)"),
    (
        rf"'{_NODE}' object is not callable",
        "this formula takes no arguments: is a * missing, or a parameter of define?",
    ),
    (rf"'{_NODE}' object cannot be interpreted as an integer", "range() needs a number: write Sum(f, (i, 1, n))"),
    (rf"'{_NODE}' object is not iterable", "a formula is not a list: write Sum(f, (i, 1, n)), and one name a symbol"),
    (r"unsupported operand.*'Defined'|'Defined' object has no attribute", "a definition needs its arguments: J(theta)"),
    (r"unsupported operand type\(s\) for \^", "^ is not a power in Python: write **"),
    (
        r"'Recorder' object has no attribute '(\w+)'",
        r"d has no \1, but assume, start, equals, at_most, show and others",
    ),
    (r"partially initialized module '([\w.]+)'", r"circular use: \1 and this chapter import each other"),
    (
        r"^(\w+)\(\) takes 0 positional arguments but 1",
        r"\1 needs a parameter: d, or a figure's ax, or an experiment's rng",
    ),
    (r"maximum recursion depth", "this is nested too deeply, or defined in terms of itself"),
)


class Disagreement(AssertionError):
    """A numpy function and its formula give different numbers."""


def problem_from(error: BaseException, root: Path, file: str | Path, line: int) -> Problem:
    """The problem is placed at the innermost line of the book's own code, or else at `file` and `line`."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_authors(frame.filename, root)]
    statement = ""
    if isinstance(error, SyntaxError) and error.filename and _is_authors(error.filename, root):
        file, line = error.filename, error.lineno or 1
    elif frames:
        scripts = [frame for frame in frames if Path(frame.filename).is_relative_to(root / FOLDER)]
        last = (scripts or frames)[-1]
        file, line, statement = last.filename, last.lineno or line, last.line or ""
    message = _message(error, statement, root)
    if frames and frames[-1].filename != str(file):
        message += f" (raised at {relative(frames[-1].filename, root)}:{frames[-1].lineno})"
    # A misfit of shapes or a failed assertion is a finding about the book, not a script that cannot be run.
    return Problem(
        relative(file, root), line, message, not isinstance(error, ShapeError | AssertionError | BrokenResult)
    )


def line_in(error: BaseException, file: Path) -> int:
    """The line of a file at which the error passed through it."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame.lineno or 1 for frame in frames if frame.filename == str(file)), 1)


def _is_authors(file: str, root: Path) -> bool:
    path = Path(file)
    return path.is_relative_to(root) and not path.is_relative_to(PACKAGE) and "site-packages" not in path.parts


def _message(error: BaseException, statement: str, root: Path) -> str:
    if "neither True nor False" in str(error) and (called := re.search(r"(?<![\w.])(max|min)\(", statement)):
        return f"Python's {called[1]} is for numbers: write {called[1].title()}(a, b)"
    if "a slice is not a formula" in str(error):
        return "a matrix has no slices: write row(X, i) or column(X, j)"
    if isinstance(error, NotationError | Unsupported | BrokenResult | Disagreement):
        return str(error)
    if isinstance(error, AssertionError):
        return f"this does not hold: {statement}" + (f" ({error})" if str(error) else "")
    if isinstance(error, ModuleNotFoundError) and (root / FOLDER / f"{error.name}.py").exists():
        return f"a chapter is imported by its full name: from {FOLDER}.{error.name} import …"
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg}"
    words = str(error)
    frames = traceback.extract_tb(error.__traceback__)
    inside = next((f" in {frame.name}" for frame in frames if "linalg" in Path(frame.filename).parts), "")
    for pattern, advice in SLIPS:
        if found := re.search(pattern, words + inside):
            return found.expand(advice)
    return f"{type(error).__name__}: {words}"
