"""The symbols that the chapters share. The first chapter explains them."""

from chalkproof import *

m, n, k = sizes("m n k")  # samples, features, classes
i, j, l, s = indices("i j l s")

theta = vector("theta", n + 1, first=0)
x, y = vector("x", n + 1, first=0), symbols("y")  # one sample
X, Y = matrix("X", m, n + 1, first=(1, 0)), vector("y", m)  # all of them

z = symbols("z")  # a score
lam, sigma = symbols("lambda sigma", positive=True)
