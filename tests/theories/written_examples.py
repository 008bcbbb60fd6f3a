"""What the row test cannot find by sampling, by the name of the row."""

# Points that it evaluates like its own: an instance, or a counterexample to the row without one premise.
# A value is a number, a list of rows, or a Python function of notation. A variable left out is drawn.
POINTS = {}

# Premises whose need the evaluator cannot see, by their position from 0, each with a counterexample in words.
COUNTEREXAMPLES = {}
