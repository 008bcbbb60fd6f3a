"""Convergence proofs, acceleration, online learning and iterative solvers."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

gap = quad(vx, S) / 2 - dot(vb, vx) - quad(vmu, S) / 2 + dot(vb, vmu)
damped = (S + lam * In).I
heavy_ball = Matrix([[1 + beta - alpha * lam, -beta], [1, 0]])
coordinate_step = sum_c(sum_s((u[s] - alpha * delta(s, c) * v[s]) ** 2)) / k
next_weight = (1 + sqrt(1 + 4 * tau**2)) / 2
newton_root = (tau + lam / tau) / 2
rosenbrock = (1 - a) ** 2 + 100 * (b - a**2) ** 2

CASES = [
    # Matrices
    true("three-point-identity", eq(2 * dot(va - vb, va - vx), sq(va - vb) + sq(va - vx) - sq(vb - vx))),
    true("gap-from-the-gradient", eq(gap, quad(S * vx - vb, S.I) / 2), definite(S), Eq(vmu, S.I * vb)),
    true(
        "norm-of-an-averaged-step",
        eq(sq((1 - t) * va + t * vb), (1 - t) * sq(va) + t * sq(vb) - t * (1 - t) * sq(va - vb)),
    ),
    true(
        "newton-is-affine-invariant", eq(A * B.I * A.T * va, S.I * va), definite(S), invertible(A), Eq(B, A.T * S * A)
    ),
    true("newton-schulz-squares-the-residual", eq(In - A * C, (In - A * B) ** 2), Eq(C, B * (2 * In - A * B))),
    true(
        "kaczmarz-step-distance", eq(sq(vx - dot(va, vx) / sq(va) * va), sq(vx) - dot(va, vx) ** 2 / sq(va)), sq(va) > 0
    ),
    true(
        "splitting-is-preconditioning", eq(B.I * (C * vx + vb), vx + B.I * (vb - A * vx)), invertible(B), Eq(A, B - C)
    ),
    true("power-iteration-on-an-eigenvector", eq(A**k * vx, lam**k * vx), Eq(A * vx, lam * vx)),
    true(
        "cubic-model-gradient",
        eq(
            D(dot(va, vx) + quad(vx, S) / 2 + lam * sq(vx) ** Rational(3, 2) / 6, vx),
            va + S * vx + lam * sqrt(sq(vx)) * vx / 2,
        ),
        symmetric(S),
        sq(vx) > 0,
    ),
    true(
        "heavy-ball-characteristic-polynomial",
        eq(det(t * Matrix.eye(2) - heavy_ball), t**2 - (1 + beta - alpha * lam) * t + beta),
    ),
    true("trust-region-step-by-damping", eq(D(sq(damped * va), lam), -2 * quad(va, damped**3)), definite(S)),
    true("deep-linear-middle-layer", eq(D(sq(A * B * C - S) / 2, B), A.T * (A * B * C - S) * C.T)),
    # Sums and products
    true("weighted-gaps-telescope", eq(sum_l(l * (l - 1) * w[l] - l * (l + 1) * w[l + 1]), -n * (n + 1) * w[n + 1])),
    true("frank-wolfe-contraction-product", eq(Product(1 - 2 / (l + 2), (l, 1, n)), 2 / ((n + 1) * (n + 2)))),
    true(
        "random-coordinate-step",
        eq(coordinate_step, sum_s(u[s] ** 2) - 2 * alpha * sum_s(u[s] * v[s]) / k + alpha**2 * sum_s(v[s] ** 2) / k),
    ),
    true(
        "saga-table-update",
        eq(sum_i(Piecewise((b, Eq(i, j)), (y[i], True))) / m, mean(y) + (b - y[j]) / m),
        *within(j, m),
    ),
    true("iterate-from-past-gradients", eq(x[n + 1], x[1] - alpha * sum_l(v[l])), Eq(x[l + 1], x[l] - alpha * v[l])),
    true(
        "entropic-bregman-divergence",
        eq(
            sum_s(p[s] * log(p[s])) - sum_s(q[s] * log(q[s])) - sum_s((1 + log(q[s])) * (p[s] - q[s])),
            sum_s(p[s] * log(p[s] / q[s])),
        ),
        simplex(p),
        simplex(q),
    ),
    true(
        "regularised-leader-slope",
        eq(
            D(sum_i(sum_s(M[i, s] * p[s])) + sum_s(p[s] * log(p[s])) / alpha, p[j]),
            sum_i(M[i, j]) + (1 + log(p[j])) / alpha,
        ),
        *within(j, k),
    ),
    true(
        "sampled-gradient-variance",
        eq(sum_i(p[i] * (x[i] / (m * p[i]) - mean(x)) ** 2), sum_i(x[i] ** 2 / p[i]) / m**2 - mean(x) ** 2),
        Eq(sum_i(p[i]), 1),
    ),
    # Functions
    true("nesterov-weights", eq(h**2 - h, tau**2), Eq(h, next_weight)),
    true("newton-square-root-error", eq(newton_root - sqrt(lam), (tau - sqrt(lam)) ** 2 / (2 * tau))),
    true("rosenbrock-curvature", eq(D(rosenbrock, a, a), 2 - 400 * b + 1200 * a**2)),
    true("log-barrier-is-self-concordant", eq(Abs(D(-log(tau), tau, 3)), 2 * D(-log(tau), tau, 2) ** Rational(3, 2))),
    true(
        "best-fixed-step-rate",
        eq(Max(Abs(1 - h * alpha), Abs(1 - h * beta)), (beta - alpha) / (beta + alpha)),
        alpha <= beta,
        Eq(h, 2 / (alpha + beta)),
    ),
    # Inequalities
    true("relaxed-triangle-inequality", le(sq(va + vb), (1 + eps) * sq(va) + (1 + 1 / eps) * sq(vb))),
    true("root-step-sizes-add-up", le(sum_l(1 / sqrt(l)), 2 * sqrt(n))),
    true("adagrad-one-step", le(beta / sqrt(alpha + beta), 2 * (sqrt(alpha + beta) - sqrt(alpha)))),
    true("exponential-weights-second-order", le(exp(-a), 1 - a + a**2 / 2), a >= 0),
    true("ridge-bowl-is-strongly-monotone", le(lam * sq(va - vb), dot((X.T * X + lam * In) * (va - vb), va - vb))),
    # Integrals, series and limits
    true("squared-steps-are-summable", eq(Sum((alpha / i) ** 2, (i, 1, oo)), alpha**2 * pi**2 / 6)),
    true("descent-lemma-remainder", eq(Integral(beta * t * sq(va - vb), (t, 0, 1)), beta * sq(va - vb) / 2)),
    true("doubling-trick", eq(Sum(sqrt(2**i), (i, 0, m)), (sqrt(2) ** (m + 1) - 1) / (sqrt(2) - 1))),
    true("average-regret-vanishes", eq(Limit((alpha * sqrt(tau) + beta * log(tau)) / tau, tau, oo), 0)),
    # Statements
    true(
        "iterations-for-a-linear-rate", Equivalent(le(lam * rho**n, eps), le(log(lam / eps) / log(1 / rho), n)), rho < 1
    ),
    true(
        "armijo-on-a-parabola",
        Equivalent(
            le(lam * (a - alpha * lam * a) ** 2 / 2, lam * a**2 / 2 - rho * alpha * (lam * a) ** 2),
            le(alpha, 2 * (1 - rho) / lam),
        ),
        Ne(a, 0),
    ),
    true("self-bounding-regret", Implies(le(tau, alpha + beta * sqrt(tau)), le(tau, 2 * alpha + beta**2))),
    true("clipping-is-nonexpansive", le(Abs(Max(-tau, Min(a, tau)) - Max(-tau, Min(b, tau))), Abs(a - b))),
    # Mistakes
    false("three-point-identity-sign", eq(2 * dot(va - vb, va - vx), sq(va - vb) - sq(va - vx) + sq(vb - vx))),
    false("trust-region-slope-lost-power", eq(D(sq(damped * va), lam), -2 * quad(va, damped**2)), definite(S)),
    false("preconditioned-matrix-is-symmetric", eq((C.I * S).T, C.I * S), definite(S), definite(C)),
    false("coordinate-step-squares-the-chance", eq(coordinate_step, sum_s((u[s] - alpha * v[s] / k) ** 2))),
    false("frank-wolfe-product-off-by-one", eq(Product(1 - 2 / (l + 2), (l, 1, n)), 2 / (n * (n + 1)))),
    false("squared-norm-is-subadditive", le(sq(va + vb), sq(va) + sq(vb))),
    false("harmonic-sum-below-log", le(sum_l(1 / l), log(n + 1))),
    false("second-order-bound-with-gains", le(exp(-a), 1 - a + a**2 / 2), a >= -1),
    false(
        "iterations-divide-by-a-negative-log",
        Equivalent(le(lam * rho**n, eps), le(n, log(eps / lam) / log(rho))),
        rho < 1,
    ),
    # Undefined somewhere
    unsafe(
        "barzilai-borwein-at-a-standstill",
        eq(sq(va) / dot(va, vb), sq(va) / quad(va, S)),
        definite(S),
        Eq(vb, S * va),
    ),
    unsafe("adagrad-before-any-gradient", le(Abs(v[n]) / sqrt(sum_l(v[l] ** 2)), 1)),
    unsafe(
        "step-size-integral-any-exponent",
        eq(Integral(a ** (-2 * alpha), (a, 1, oo)), 1 / (2 * alpha - 1)),
        Ne(alpha, half),
    ),
]
