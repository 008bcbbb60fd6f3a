"""Reinforcement learning, Markov chains, hidden Markov models and bandits."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

bellman = In - rho * A
policy = exp(z[s]) / sum_c(exp(z[c]))
stochastic = Eq(sum_c(P[s, c]), 1)
soft_value = tau * log(sum_s(exp(u[s] / tau)))
residual = X * vw - vy - rho * G * X * vw
clipped = Min(lam * a, Max(1 - eps, Min(lam, 1 + eps)) * a)
flip = Matrix([[1 - alpha, alpha], [beta, 1 - beta]])
geometric = rho * (1 - rho) ** (i - 1)

CASES = [
    # Matrices
    true("value-solves-bellman", eq(vx, vb + rho * A * vx), invertible(bellman), Eq(vx, bellman.I * vb)),
    true("value-by-discount", eq(D(bellman.I * vb, rho), bellman.I * A * bellman.I * vb), invertible(bellman)),
    true(
        "simulation-lemma",
        eq(bellman.I - (In - rho * B).I, rho * bellman.I * (A - B) * (In - rho * B).I),
        invertible(bellman),
        invertible(In - rho * B),
    ),
    true("two-steps-stay-stochastic", eq(A * B * ones, ones), Eq(A * ones, ones), Eq(B * ones, ones)),
    true(
        "teleporting-stays-stochastic", eq((rho * A + (1 - rho) * ones * ones.T / n) * ones, ones), Eq(A * ones, ones)
    ),
    true("bellman-residual-gradient", eq(D(residual.T * residual / 2, vw), (X - rho * G * X).T * residual)),
    true(
        "linear-quadratic-control-gradient",
        eq(D(quad(A * vx + W * vz, S) + lam * sq(vz), vz), 2 * W.T * S * (A * vx + W * vz) + 2 * lam * vz),
        symmetric(S),
    ),
    true("natural-gradient-step-length", eq(quad(alpha * S.I * va, S), alpha**2 * quad(va, S.I)), definite(S)),
    true("forward-step-as-matrices", eq(had(vb, A.T * va), (va.T * A * diag(vb)).T)),
    true(
        "two-state-stationary",
        eq(Matrix([[a, b]]) * flip, Matrix([[a, b]])),
        Eq(a, beta / (alpha + beta)),
        Eq(b, alpha / (alpha + beta)),
    ),
    true("bandit-design-determinant", eq(det(S + vx * vx.T), det(S) * (1 + quad(vx, S.I))), definite(S)),
    true(
        "return-by-transition-entry",
        eq(D(va.T * A**2 * vb, A[j, o]), va[j, 0] * (A * vb)[o, 0] + (A.T * va)[j, 0] * vb[o, 0]),
        *within(j, n - 1, 0),
        *within(o, n - 1, 0),
    ),
    # Sums and products
    true("return-recursion", eq(Sum(rho**l * u[l], (l, 0, n)), u[0] + rho * Sum(rho**l * u[l + 1], (l, 0, n - 1)))),
    true(
        "td-errors-telescope",
        eq(
            Sum(rho**l * (u[l] + rho * v[l + 1] - v[l]), (l, 0, n - 1)),
            Sum(rho**l * u[l], (l, 0, n - 1)) + rho**n * v[n] - v[0],
        ),
    ),
    true("reward-to-go", eq(sum_l(u[l] * Sum(x[d], (d, 1, l))), sum_l(x[l] * Sum(u[d], (d, l, n))))),
    true("baseline-adds-no-bias", eq(sum_s(policy * D(log(policy), z[j]) * b), 0), *within(j, k)),
    true("advantages-average-to-zero", eq(sum_s(p[s] * (u[s] - sum_c(p[c] * u[c]))), 0), simplex(p)),
    true(
        "detailed-balance-gives-stationarity",
        eq(sum_s(p[s] * P[s, j]), p[j]),
        Eq(p[s] * P[s, c], p[c] * P[c, s]),
        stochastic,
        *within(j, k),
    ),
    true("regret-by-arm", eq(sum_i(mu - u[label[i]]), sum_s((mu - u[s]) * sum_i(delta(label[i], s)))), labelled),
    true(
        "path-log-probability",
        eq(
            log(p[label[1]] * Product(P[label[i - 1], label[i]], (i, 2, m))),
            log(p[label[1]]) + Sum(log(P[label[i], label[i + 1]]), (i, 1, m - 1)),
        ),
        labelled,
    ),
    # Functions
    true(
        "log-derivative-trick",
        eq(
            D(sum_s(density(theta, s) * u[s]), theta),
            sum_s(density(theta, s) * D(log(density(theta, s)), theta) * u[s]),
        ),
    ),
    true(
        "gaussian-policy-score",
        eq(D(log(normal(a, f(theta), sigma)), theta), (a - f(theta)) * D(f(theta), theta) / sigma**2),
    ),
    true("squashed-action-correction", eq(log(1 - tanh(a) ** 2), 2 * (log(2) - a - log(1 + exp(-2 * a))))),
    true("clipped-objective-good-action", eq(clipped, a * Min(lam, 1 + eps)), a >= 0, eps < 1),
    true("confidence-radius", eq(exp(-2 * m * eps**2), tau**-4), tau > 1, Eq(eps, sqrt(2 * log(tau) / m))),
    # Inequalities
    true("max-is-a-contraction", le(Abs(Max(a, b) - Max(mu, nu)), Max(Abs(a - mu), Abs(b - nu)))),
    true("expected-value-below-bound", le(sum_s(p[s] * u[s]), b), simplex(p), u[s] <= b),
    true("soft-value-above-mean", le(sum_s(p[s] * u[s]), soft_value), simplex(p)),
    true("effective-sample-size", le(sum_i(w[i]) ** 2 / sum_i(w[i] ** 2), m)),
    true("exploration-bonus-positive", lt(0, quad(vx, (lam * In + X.T * X).I)), sq(vx) > 0),
    # Integrals, series and limits
    true("lambda-return-weights", eq((1 - lam) * Sum(lam ** (i - 1), (i, 1, oo)), 1), lam < 1),
    true("mean-time-in-a-state", eq(Sum(i * geometric, (i, 1, oo)), 1 / rho), rho < 1),
    true("continuous-discounting", eq(Integral(b * exp(-lam * a), (a, 0, tau)), b * (1 - exp(-lam * tau)) / lam)),
    true("undiscounted-limit", eq(Limit((1 - t**n) / (1 - t), t, 1, "-"), n)),
    # Statements
    true("td-fixed-point", Equivalent(eq(h + alpha * (b + rho * h - h), h), eq(h, b / (1 - rho))), rho < 1),
    true("error-bound-from-contraction", Implies(le(a, eps + rho * a), le(a, eps / (1 - rho))), rho < 1),
    true("hedge-rate-is-the-minimum", le(2 * sqrt(alpha * beta), alpha / lam + lam * beta)),
    true("bonus-falls-with-visits", Implies(lt(alpha, beta), lt(sqrt(lam / beta), sqrt(lam / alpha)))),
    # Mistakes
    false("value-by-discount-sign", eq(D(bellman.I * vb, rho), -bellman.I * A * bellman.I * vb), invertible(bellman)),
    false("rows-stochastic-columns-too", eq(A.T * ones, ones), Eq(A * ones, ones)),
    false("semi-gradient-is-the-gradient", eq(D(residual.T * residual / 2, vw), X.T * residual)),
    false(
        "td-errors-lost-bootstrap",
        eq(Sum(rho**l * (u[l] + rho * v[l + 1] - v[l]), (l, 0, n - 1)), Sum(rho**l * u[l], (l, 0, n - 1)) - v[0]),
    ),
    false("reward-to-go-skips-now", eq(sum_l(u[l] * Sum(x[d], (d, 1, l))), sum_l(x[l] * Sum(u[d], (d, l + 1, n))))),
    false("action-dependent-baseline", eq(sum_s(policy * D(log(policy), z[j]) * v[s]), 0), *within(j, k)),
    false("clipped-objective-any-action", eq(clipped, a * Min(lam, 1 + eps)), eps < 1),
    false("mean-time-counts-failures", eq(Sum(i * geometric, (i, 1, oo)), (1 - rho) / rho), rho < 1),
    false("error-bound-without-contraction", Implies(le(a, eps + rho * a), le(a, eps / (1 - rho))), Ne(rho, 1)),
    # Undefined somewhere
    unsafe("value-of-any-transition-matrix", eq(bellman.I * vb, vb + rho * A * bellman.I * vb), rho < 1),
    unsafe("finite-horizon-any-discount", eq(Sum(rho**l, (l, 0, n - 1)), (1 - rho**n) / (1 - rho))),
    unsafe("confidence-radius-before-the-start", le(0, sqrt(2 * log(tau) / m))),
]
