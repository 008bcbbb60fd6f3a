"""A formula to be proved under some facts. It is proved when a rule has reduced it to goals that all are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..core import rewrite
from ..core.formulas import Formula, free_names
from . import rules
from .facts import Facts
from .known import need


class Goal:
    def __init__(self, facts: Facts, formula: Formula) -> None:
        self.facts, self.formula = facts, rewrite.restate(facts, formula)
        need(all(name.is_fixed for name in free_names(self.formula)))
        self._attempts: list[tuple[Callable[..., Any], list[Goal]]] = []

    def reduce(self, rule: Callable[..., Any], *hints: Any) -> list[Goal]:
        """Apply one of the kernel's rules, which raises `Refused` if the hints do not fit."""
        need(rule in rules.RULES)
        goals = [Goal(facts, formula) for facts, formula in rule(self.facts, self.formula, *hints)]
        self._attempts.append((rule, goals))
        return goals

    @property
    def is_proved(self) -> bool:
        return any(all(goal.is_proved for goal in goals) for _, goals in self._attempts)

    def methods(self) -> list[str]:
        """The names of the rules in the proof."""
        rule, goals = next(attempt for attempt in self._attempts if all(goal.is_proved for goal in attempt[1]))
        return [rule.__name__, *(method for goal in goals for method in goal.methods())]
