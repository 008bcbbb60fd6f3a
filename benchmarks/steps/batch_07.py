"""Sparse and robust estimation, proximal methods, duality and quasi-Newton updates."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

soft = sign(b) * Max(Abs(b) - lam, 0)
huber = Piecewise((a**2 / 2, Abs(a) <= tau), (tau * (Abs(a) - tau / 2), True))
pinball = Max(rho * a, (rho - 1) * a)
curvature = dot(vb, va)
bfgs = S - S * va * va.T * S / quad(va, S) + vb * vb.T / curvature
reflection = In - 2 * va * va.T / sq(va)
projected = vx - X.T * Inverse(X * X.T) * (X * vx - vy)
mirror = p[s] * exp(-alpha * u[s]) / sum_c(p[c] * exp(-alpha * u[c]))
prediction = sum_l(M[i, l] * u[l])

CASES = [
    # Matrices
    true("bfgs-secant-condition", eq(B * va, vb), definite(S), curvature > 0, Eq(B, bfgs)),
    true(
        "exact-line-search",
        eq(D(quad(vx + t * va, S) / 2 - dot(vb, vx + t * va), t), dot(va, S * vx - vb) + t * quad(va, S)),
        symmetric(S),
    ),
    true(
        "next-direction-is-conjugate",
        eq(dot(va, S * (vb - t * va)), 0),
        definite(S),
        sq(va) > 0,
        Eq(t, dot(va, S * vb) / quad(va, S)),
    ),
    true("householder-is-orthogonal", eq(U.T * U, In), sq(va) > 0, Eq(U, reflection)),
    true("projection-is-feasible", eq(X * projected, vy), invertible(X * X.T)),
    true(
        "augmented-lagrangian-gradient",
        eq(D(vy.T * (X * vx) + rho / 2 * (vx - va).T * (vx - va), vx), X.T * vy + rho * (vx - va)),
    ),
    true("scaled-dual-form", eq(dot(vb, va) + rho / 2 * sq(va), rho / 2 * sq(va + vb / rho) - sq(vb) / (2 * rho))),
    true("smoothed-group-penalty", eq(D(sqrt(sq(X * vw) + eps), vw), X.T * X * vw / sqrt(sq(X * vw) + eps))),
    true(
        "graphical-lasso-smooth-part",
        eq(D(tr(S * A) - log(det(A)) + rho * sq(A - B) / 2, A), S - A.I + rho * (A - B)),
        symmetric(S),
        definite(A),
    ),
    true("masked-completion-gradient", eq(D(sq(had(B, A - W * V.T)) / 2, W), -had(B, B, A - W * V.T) * V)),
    true("procrustes-objective", eq(sq(A * U - B), sq(A) + sq(B) - 2 * tr(U.T * A.T * B)), orthogonal(U)),
    true("quartic-regulariser-hessian", eq(D(sq(vx) ** 2 / 4, vx, vx), sq(vx) * In + 2 * vx * vx.T)),
    # Sums and products
    true(
        "partial-residual",
        eq(
            sum_i(M[i, j] * (y[i] - prediction)),
            sum_i(M[i, j] * (y[i] - sum_l((1 - delta(l, j)) * M[i, l] * u[l]))) - u[j] * sum_i(M[i, j] ** 2),
        ),
        *within(j, n),
    ),
    true("lasso-penalty-slope", eq(D(lam * sum_l(Abs(u[l])), u[j]), lam * sign(u[j])), Ne(u[j], 0), *within(j, n)),
    true(
        "smoothness-penalty-interior",
        eq(D(Sum((u[l + 1] - u[l]) ** 2, (l, 1, n - 1)) / 2, u[j]), 2 * u[j] - u[j - 1] - u[j + 1]),
        *within(j, n - 1, 2),
    ),
    true("mirror-step-stays-on-simplex", eq(sum_s(mirror), 1)),
    true("shift-onto-the-simplex", eq(sum_s(u[s] - t), 1), Eq(t, (sum_c(u[c]) - 1) / k)),
    true("variance-reduced-gradient-is-unbiased", eq(sum_i(x[i] - y[i] + mean(y)) / m, mean(x))),
    true(
        "barrier-slope",
        eq(D(-sum_i(log(y[i] - prediction)), u[j]), sum_i(M[i, j] / (y[i] - prediction))),
        y[i] > prediction,
        *within(j, n),
    ),
    true("averaged-iterate-weights", eq(sum_l(2 * l / (n * (n + 1))), 1)),
    # Functions
    true("huber-slope", eq(D(huber, a), Max(-tau, Min(a, tau)))),
    true("soft-threshold-by-relus", eq(soft, Max(b - lam, 0) - Max(-b - lam, 0))),
    true("pinball-by-abs", eq(pinball, Abs(a) / 2 + (rho - half) * a)),
    true("log-cosh-slope", eq(D(log(cosh(a / tau)), a), tanh(a / tau) / tau)),
    true("bregman-slope", eq(D(f(a) - f(b) - D(f(b), b) * (a - b), b), (b - a) * D(f(b), b, b))),
    # Inequalities
    true("reweighting-majorises-abs", le(Abs(a), a**2 / (2 * lam) + lam / 2)),
    true("holder-for-bounded-duals", le(sum_l(u[l] * v[l]), lam * sum_l(Abs(u[l]))), Abs(v[l]) <= lam),
    true("fenchel-young-for-a-quadratic", le(dot(va, vb), quad(va, S) / 2 + quad(vb, S.I) / 2), definite(S)),
    true("newton-direction-descends", lt(dot(va, -S.I * va), 0), definite(S), sq(va) > 0),
    true("triangle-inequality", le(sqrt(sq(va + vb)), sqrt(sq(va)) + sqrt(sq(vb)))),
    # Integrals, series and limits
    true("laplace-prior-mass", eq(on_line(lam / 2 * exp(-lam * Abs(a))), 1)),
    true("cauchy-mass", eq(on_line(tau / (pi * (tau**2 + a**2))), 1)),
    true(
        "pareto-mean",
        eq(Integral(a * alpha * tau**alpha / a ** (alpha + 1), (a, tau, oo)), alpha * tau / (alpha - 1)),
        alpha > 1,
    ),
    true("pseudo-huber-limit", eq(Limit(tau**2 * (sqrt(1 + a**2 / tau**2) - 1), tau, oo), a**2 / 2)),
    # Statements
    true(
        "soft-threshold-is-the-minimum",
        le((t - b) ** 2 / 2 + lam * Abs(t), (a - b) ** 2 / 2 + lam * Abs(a)),
        Eq(t, soft),
    ),
    true("dead-zone", Equivalent(eq(soft, 0), le(Abs(b), lam))),
    true(
        "proximal-objectives-agree",
        Equivalent(
            le(dot(vb, vx) + sq(vx) / (2 * alpha), dot(vb, vw) + sq(vw) / (2 * alpha)),
            le(sq(vx + alpha * vb), sq(vw + alpha * vb)),
        ),
    ),
    true(
        "quadratic-is-convex",
        le(quad(t * va + (1 - t) * vb, S), t * quad(va, S) + (1 - t) * quad(vb, S)),
        definite(S),
        unit(t),
    ),
    # Mistakes
    false("bfgs-secant-reversed", eq(B * vb, va), definite(S), curvature > 0, Eq(B, bfgs)),
    false("householder-lost-two", eq(U.T * U, In), sq(va) > 0, Eq(U, In - va * va.T / sq(va))),
    false("mask-need-not-be-binary", eq(D(sq(had(B, A - W * V.T)) / 2, W), -had(B, A - W * V.T) * V)),
    false(
        "smoothness-penalty-at-the-ends",
        eq(D(Sum((u[l + 1] - u[l]) ** 2, (l, 1, n - 1)) / 2, u[j]), 2 * u[j] - u[j - 1] - u[j + 1]),
        *within(j, n),
    ),
    false(
        "partial-residual-unit-columns",
        eq(
            sum_i(M[i, j] * (y[i] - prediction)),
            sum_i(M[i, j] * (y[i] - sum_l((1 - delta(l, j)) * M[i, l] * u[l]))) - u[j],
        ),
        *within(j, n),
    ),
    false("huber-above-square", le(a**2 / 2, huber)),
    false("newton-direction-indefinite", le(dot(va, -S.I * va), 0), symmetric(S), invertible(S)),
    false("cauchy-loss-is-convex", le(log(1 + ((a + b) / 2) ** 2), (log(1 + a**2) + log(1 + b**2)) / 2)),
    false("laplace-prior-lost-half", eq(on_line(lam * exp(-lam * Abs(a))), 1)),
    # Undefined somewhere
    unsafe("lasso-penalty-at-zero", eq(D(lam * sum_l(Abs(u[l])), u[j]), lam * sign(u[j])), *within(j, n)),
    unsafe("bfgs-without-curvature", eq(bfgs * va, vb), definite(S), sq(va) > 0),
    unsafe(
        "pareto-mean-heavy-tail",
        eq(Integral(a * alpha * tau**alpha / a ** (alpha + 1), (a, tau, oo)), alpha * tau / (alpha - 1)),
        Ne(alpha, 1),
    ),
]
