"""Expressions as written: the one form that is checked, evaluated and printed."""

from . import expr as expr  # first, because it and `tree` import each other
