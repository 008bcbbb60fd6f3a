"""What the row test cannot find by sampling, by the name of the row."""

import analysis_examples

# Points that it evaluates like its own: an instance, or a counterexample to the row without one premise.
# A value is a number, a list of rows, or a Python function of notation. A variable left out is drawn.
POINTS = {**analysis_examples.POINTS}

# Premises whose need the evaluator cannot see, by their position from 0, each with a counterexample in words.
COUNTEREXAMPLES = {
    **analysis_examples.COUNTEREXAMPLES,
    "Jensen's inequality": {1: "A log-normal X has every moment, and for f = exp, f(X) has no mean."},
    "definition of the maximum": {0: "A vector with no entries has no largest one."},
    "strict monotonicity of the determinant": {0: "With no rows, A - B is definite and both determinants are 1."},
}
