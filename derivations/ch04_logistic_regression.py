"""Logistic regression."""

from chalkproof import *
from derivations.notation import theta, x, z

g = define("g", z, 1 / (1 + exp(-z)), title="The sigmoid", covers="R33")
h = define("h", theta, x, g(theta.T * x), latex=r"h_{#1}(#2)", title="The logistic hypothesis", covers="R33")
