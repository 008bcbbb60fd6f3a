"""Expressions as written: the one form that is checked, evaluated and printed."""

from . import operators

operators.install()
