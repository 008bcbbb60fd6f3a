"""A file into formulas, each with its tokens and the prose around it.

`sources` loads it, `markup` blanks out code and comments, `spans` finds the maths, `macros` expands it and `tokens`
drops its typesetting; `formulas` runs them in turn. All the LaTeX that the reader knows is listed in `vocabulary`, and
all its English and Chinese in `phrases`.
"""
