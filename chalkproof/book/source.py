"""What is read off a script's text, without running it."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable
from functools import lru_cache
from textwrap import dedent
from typing import Any

from .layout import is_result
from .report import Problem


def statement_at(source: str, line: int) -> str:
    """The innermost statement that holds the line, with its decorators."""
    first, last = max((span for span in _spans(source) if span[0] <= line <= span[1]), default=(1, 0))
    return "\n".join(source.split("\n")[first - 1 : last])


def code_of(function: Callable[..., Any]) -> str:
    try:
        lines, start = inspect.findsource(inspect.unwrap(function))
    except (OSError, TypeError):  # compiled, or typed at a prompt
        return ""
    return _block(tuple(lines[start:]))


@lru_cache(maxsize=1 << 10)
def _block(lines: tuple[str, ...]) -> str:
    return dedent("".join(inspect.getblock(list(lines))))


@lru_cache(maxsize=256)
def unchecked(source: str, file: str) -> tuple[Problem, ...]:
    """The mathematics that running a script passes over, so that its chapter would pass whatever that says."""
    module, found = _parsed(source), []
    for node in module.body:
        match node:
            case ast.FunctionDef(name, ast.arguments(args=[ast.arg("d")]), decorator_list=[]) if name[0] != "_":
                is_used = any(isinstance(other, ast.Name) and other.id == name for other in ast.walk(module))
                if not is_used and re.search(r"\bd\.(start|show|written)\(", ast.unparse(node)):
                    found.append(Problem(file, node.lineno, f"nothing checks {name}: put @derivation above it"))
            case ast.FunctionDef(body=body) if is_result(node):
                for claim in filter(_is_bare_claim, body):
                    found.append(Problem(file, claim.lineno, "nothing checks this line: put it in d.show(…)"))
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), body):
                for result in filter(is_result, body):
                    found.append(Problem(file, result.lineno, "nothing checks this: move it out of `if __name__`"))
    return tuple(found)


def _is_bare_claim(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Compare() | ast.Call(ast.Name("Eq" | "Ne" | "Lt" | "Le" | "Gt" | "Ge"))):
            return True
    return False


@lru_cache(maxsize=1)
def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # a notebook's cell
        return ast.Module([], [])


@lru_cache(maxsize=256)
def _spans(source: str) -> list[tuple[int, int]]:
    nodes: list[ast.AST] = [_parsed(source)]
    for node in nodes:
        nodes += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return [
        (min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))), node.end_lineno or 0)
        for node in nodes
        if isinstance(node, ast.stmt)
    ]
