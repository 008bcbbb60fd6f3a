"""Formulas into chains of parsed sides. Nothing is decided here about what a symbol means.

`cutting` finds the `chains`, `parser` turns each side into `nodes`, and `usage` sums up how a node uses its symbols.
"""
