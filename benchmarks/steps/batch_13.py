"""Constrained optimisation, games, control, distributed training and privacy."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

lagrangian = quad(vx, S) / 2 + dot(vy, X * vx - X * vb)
slack = vy - X * vx
least_norm = X.T * Inverse(X * X.T) * vy
closed_loop = A - W * V.T
feedback = Inverse(lam * Ik + W.T * S * W) * W.T * S * A
averaging = ones * ones.T / n
rank_one = S + (vb - S * va) * (vb - S * va).T / dot(vb - S * va, va)
payoff = sum_i(sum_s(p[i] * M[i, s] * q[s]))
fitness = sum_c(p[c] * u[c])
svm_dual = sum_i(w[i]) - sum_i(sum_r(w[i] * w[r] * y[i] * y[r] * E[i, r])) / 2
growth = rho * log(1 + t) + (1 - rho) * log(1 - t)
truthful = exp(eps) / (1 + exp(eps))
renyi = on_line(normal(a, mu, sigma) ** alpha * normal(a, 0, sigma) ** (1 - alpha))

CASES = [
    # Matrices
    true(
        "dual-of-a-quadratic-programme",
        eq(lagrangian, -quad(X.T * vy, S.I) / 2 - dot(vy, X * vb)),
        definite(S),
        Eq(vx, -S.I * X.T * vy),
    ),
    true("gap-of-a-linear-programme", eq(dot(va, vx) - dot(X * vx, vy), dot(vx, vb)), Eq(va, X.T * vy + vb)),
    true(
        "least-norm-solution-ignores-the-null-space",
        eq(sq(least_norm + vx), sq(least_norm) + sq(vx)),
        invertible(X * X.T),
        Eq(X * vx, ZeroMatrix(m, 1)),
    ),
    true("exterior-penalty-hessian", eq(D(dot(va, vx) + rho * sq(slack) / 2, vx, vx), rho * X.T * X)),
    true("cone-barrier-gradient", eq(D(-log(tau**2 - sq(vx)), vx), 2 * vx / (tau**2 - sq(vx))), sq(vx) < tau**2),
    true(
        "riccati-step-at-the-best-gain",
        eq(
            lam * feedback.T * feedback + (A - W * feedback).T * S * (A - W * feedback),
            A.T * S * A - A.T * S * W * feedback,
        ),
        definite(S),
    ),
    true(
        "closed-loop-cost-by-gain",
        eq(D(tr(closed_loop.T * S * closed_loop * C), V), -2 * C * closed_loop.T * S * W),
        symmetric(S),
        symmetric(C),
    ),
    true("lyapunov-function-falls", eq(quad(A * vx, S) - quad(vx, S), -quad(vx, C)), Eq(C, S - A.T * S * A)),
    true(
        "gossip-disagreement-recursion",
        eq((A - averaging) * (vx - averaging * vx), A * vx - averaging * vx),
        Eq(A * ones, ones),
    ),
    true("symmetric-rank-one-secant", eq(rank_one * va, vb), symmetric(S), Ne(dot(vb - S * va, va), 0)),
    true(
        "descent-ascent-spirals-out",
        eq(
            sq(vx - alpha * X.T * vy) + sq(vy + alpha * X * vx),
            sq(vx) + sq(vy) + alpha**2 * (sq(X.T * vy) + sq(X * vx)),
        ),
    ),
    true("skew-game-has-no-value", eq(quad(vx, A - A.T), 0)),
    # Sums and products
    true(
        "support-vector-dual-slope",
        eq(D(svm_dual, w[j]), 1 - y[j] * sum_i(w[i] * y[i] * (E[i, j] + E[j, i])) / 2),
        *within(j, m),
    ),
    true("replicator-keeps-the-mass", eq(sum_s(p[s] + alpha * p[s] * (u[s] - fitness)), 1), simplex(p)),
    true(
        "shifting-the-payoffs",
        eq(sum_i(sum_s(p[i] * (M[i, s] + b) * q[s])), payoff + b),
        Eq(sum_i(p[i]), 1),
        simplex(q),
    ),
    true("flow-balances-overall", eq(sum_i(sum_r(R[i, r]) - sum_r(R[r, i])), 0)),
    true(
        "water-filling-slope",
        eq(D(sum_l(log(1 + w[l] / q[l])) - lam * (sum_l(w[l]) - tau), w[j]), 1 / (q[j] + w[j]) - lam),
        *within(j, n),
    ),
    true(
        "federated-average-of-local-steps",
        eq(
            sum_s(w[s] / sum_c(w[c]) * (theta - alpha * sum_l(M[s, l]))),
            theta - alpha * sum_l(sum_s(w[s] * M[s, l])) / sum_s(w[s]),
        ),
    ),
    true(
        "error-feedback-loses-nothing", eq(sum_l(z[l]), sum_l(v[l]) + u[1] - u[n + 1]), Eq(z[l], v[l] + u[l] - u[l + 1])
    ),
    true(
        "shapley-weights-total-one",
        eq(Sum(binomial(n - 1, l) * factorial(l) * factorial(n - l - 1) / factorial(n), (l, 0, n - 1)), 1),
    ),
    # Functions
    true(
        "conjugate-of-the-softplus",
        eq(rho * a - log(1 + exp(a)), rho * log(rho) + (1 - rho) * log(1 - rho)),
        rho < 1,
        Eq(a, log(rho / (1 - rho))),
    ),
    true("one-sided-penalty-slope", eq(D(rho * Max(0, a - b) ** 2 / 2, a), rho * Max(0, a - b))),
    true("perspective-curvature", eq(D(tau * f(a / tau), tau, tau), a**2 / tau**2 * D(tau * f(a / tau), a, a))),
    true("central-path-of-a-bound", eq(h - b - tau / h, 0), Eq(h, (b + sqrt(b**2 + 4 * tau)) / 2)),
    true(
        "randomised-response-is-debiased",
        eq((truthful * t + (1 - truthful) * (1 - t) - (1 - truthful)) * (exp(eps) + 1) / (exp(eps) - 1), t),
    ),
    # Inequalities
    true("lagrangian-below-a-feasible-value", le(b + sum_i(u[i] * z[i]), b), u[i] >= 0, z[i] <= 0),
    true(
        "laplace-mechanism-is-private",
        le(exp(-eps * Abs(a - mu) / tau), exp(eps) * exp(-eps * Abs(a - nu) / tau)),
        Abs(mu - nu) <= tau,
    ),
    true("client-drift-bound", le(sum_l(alpha * v[l]) ** 2, alpha**2 * n**2 * beta**2), Abs(v[l]) <= beta),
    true("worst-case-in-a-ball", le(dot(va + A * vb, vx), dot(va, vx) + sqrt(sq(A.T * vx))), sq(vb) <= 1),
    true("subsampling-amplifies-privacy", le(log(1 + rho * (exp(eps) - 1)), 2 * rho * eps), rho <= 1, eps <= 1),
    # Integrals, series and limits
    true("renyi-moment-of-the-gaussian-mechanism", eq(renyi, exp(alpha * (alpha - 1) * mu**2 / (2 * sigma**2)))),
    true(
        "newsvendor-expected-cost",
        eq(
            Integral(alpha * (b - a), (a, 0, b)) + Integral(beta * (a - b), (a, b, 1)),
            (alpha * b**2 + beta * (1 - b) ** 2) / 2,
        ),
        unit(b),
    ),
    true("two-sided-geometric-noise-mass", eq(1 + 2 * Sum(exp(-eps * i), (i, 1, oo)), (exp(eps) + 1) / (exp(eps) - 1))),
    true("central-path-reaches-the-bound", eq(Limit((b + sqrt(b**2 + 4 * tau)) / 2, tau, 0, "+"), Max(b, 0))),
    # Statements
    true("complementarity-by-a-minimum", Equivalent(eq(Min(a, b), 0), And(le(0, a), le(0, b), eq(a * b, 0)))),
    true("large-penalty-is-exact", le(lam**2 / 2, (a - lam) ** 2 / 2 + rho * Max(0, a)), lam <= rho),
    true("max-min-below-min-max", le(Max(Min(a, b), Min(mu, nu)), Min(Max(a, mu), Max(b, nu)))),
    true("kelly-fraction", Equivalent(eq(D(growth, t), 0), eq(t, 2 * rho - 1)), rho < 1, Abs(t) < 1),
    # Mistakes
    false(
        "quadratic-dual-lost-half",
        eq(lagrangian, -quad(X.T * vy, S.I) - dot(vy, X * vb)),
        definite(S),
        Eq(vx, -S.I * X.T * vy),
    ),
    false(
        "lyapunov-equation-transposed",
        eq(quad(A * vx, S) - quad(vx, S), -quad(vx, C)),
        definite(S),
        Eq(C, S - A * S * A.T),
    ),
    false("gossip-keeps-the-mean-by-rows", eq(dot(ones, A * vx), dot(ones, vx)), Eq(A * ones, ones)),
    false(
        "support-vector-dual-slope-keeps-half",
        eq(D(svm_dual, w[j]), 1 - y[j] * sum_i(w[i] * y[i] * E[i, j]) / 2),
        *within(j, m),
    ),
    false("order-of-play-reversed", le(Min(Max(a, mu), Max(b, nu)), Max(Min(a, b), Min(mu, nu)))),
    false("lagrangian-with-free-multipliers", le(b + sum_i(u[i] * z[i]), b), z[i] <= 0),
    false("client-drift-lost-a-factor", le(sum_l(alpha * v[l]) ** 2, alpha**2 * n * beta**2), Abs(v[l]) <= beta),
    false("subsampling-scales-the-budget", le(log(1 + rho * (exp(eps) - 1)), rho * eps), rho <= 1, eps <= 1),
    false("renyi-moment-lost-half", eq(renyi, exp(alpha * (alpha - 1) * mu**2 / sigma**2))),
    # Undefined somewhere
    unsafe("symmetric-rank-one-breaks-down", eq(rank_one * va, vb), definite(S), dot(va, vb) > 0),
    unsafe(
        "cone-barrier-on-the-boundary",
        eq(D(-log(tau**2 - sq(vx)), tau), -2 * tau / (tau**2 - sq(vx))),
        sq(vx) <= tau**2,
    ),
    unsafe("regret-matching-with-no-regret", eq(sum_s(Max(0, u[s]) / sum_c(Max(0, u[c]))), 1)),
]
