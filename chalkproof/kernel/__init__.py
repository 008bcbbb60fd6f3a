"""Trusted mathematics that the core does not know. It enters a proof by name, through `axiom` or `cite`.

`table` and `enclosure` are about functions, `theorems` about matrices and slopes, and `smoothness`, `limits`,
`integrals` and `series` about analysis. `raising` turns terms back into notation.
"""
