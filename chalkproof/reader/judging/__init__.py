"""The readings of a step into one verdict.

`outcomes` asks the verifier. A step that is false in every reading is a mistake only if `alarms` finds no doubt, for
which it looks at the prose, at common `excuses`, and at whether one of the usual `slips` explains it.
"""
