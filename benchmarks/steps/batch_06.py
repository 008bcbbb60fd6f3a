"""Boosting, trees, ensembles, evaluation metrics and learning theory."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

round_loss = (1 - eps) * exp(-t) + eps * exp(t)
best_vote = log((1 - eps) / eps) / 2
leaf = sum_i(u[i] * t + w[i] * t**2 / 2) + lam * t**2 / 2
gini = sum_s(p[s] * (1 - p[s]))
entropy = -rho * log(rho) - (1 - rho) * log(1 - rho)
committee = sum_c(p[c] * u[c])
precision, recall = alpha / (alpha + beta), alpha / (alpha + tau)
margins = had(vy, X * vw)
best_blend = S.I * ones / quad(ones, S.I)
binomial_mass = binomial(m, i) * rho**i * (1 - rho) ** (m - i)

CASES = [
    # Matrices
    true(
        "exponential-loss-gradient",
        eq(D(OneMatrix(1, m) * (-margins).applyfunc(exp), vw), -X.T * had(vy, (-margins).applyfunc(exp))),
    ),
    true(
        "exponential-risk-hessian",
        eq(D(OneMatrix(1, m) * (X * vw).applyfunc(exp), vw, vw), X.T * diag((X * vw).applyfunc(exp)) * X),
    ),
    true("blend-weights-sum-to-one", eq(dot(ones, vw), 1), definite(S), Eq(vw, best_blend)),
    true("blend-variance", eq(quad(vw, S), 1 / quad(ones, S.I)), definite(S), Eq(vw, best_blend)),
    true(
        "blend-lagrangian",
        eq(D(quad(vw, S) - 2 * t * (dot(ones, vw) - 1), vw), 2 * S * vw - 2 * t * ones),
        symmetric(S),
    ),
    true("two-boosting-rounds", eq(A * vb + A * (vb - A * vb), (In - (In - A) ** 2) * vb)),
    true("perceptron-norm-growth", eq(sq(vw + t * vx), sq(vw) + 2 * t * dot(vw, vx) + sq(vx)), spin(t)),
    true(
        "bagged-variance",
        eq(
            quad(ones / n, sigma**2 * ((1 - rho) * In + rho * ones * ones.T)), rho * sigma**2 + (1 - rho) * sigma**2 / n
        ),
    ),
    true("confusion-matrix-errors", eq(dot(ones * ones.T - In, C), quad(ones, C) - tr(C))),
    true(
        "optimism-gradient",
        eq(D(sq((In - A) * vb) + 2 * sigma**2 * tr(A), A), 2 * sigma**2 * In - 2 * (In - A) * vb * vb.T),
    ),
    true("metric-learning-gradient", eq(D(sq(X * (va - vb)), X), 2 * X * (va - vb) * (va - vb).T)),
    true(
        "influence-of-a-point", eq(D((S + t * vx * vx.T).I * vb, t), -S.I * vx * vx.T * S.I * vb), definite(S), Eq(t, 0)
    ),
    # Sums and products
    true(
        "round-loss-splits",
        eq(
            sum_i(w[i] * exp(-t * y[i] * z[i])),
            exp(-t) * sum_i(w[i]) + (exp(t) - exp(-t)) * sum_i(w[i] * (1 - y[i] * z[i]) / 2),
        ),
        spin(y[i]),
        spin(z[i]),
    ),
    true(
        "weights-unroll",
        eq(Product(exp(-u[l] * b * z[l]) / q[l], (l, 1, n)), exp(-b * sum_l(u[l] * z[l])) / Product(q[l], (l, 1, n))),
    ),
    true("gini-as-disagreement", eq(gini, sum_s(sum_c((1 - delta(s, c)) * p[s] * p[c]))), simplex(p)),
    true(
        "ambiguity-decomposition",
        eq((committee - b) ** 2, sum_s(p[s] * (u[s] - b) ** 2) - sum_s(p[s] * (u[s] - committee) ** 2)),
        simplex(p),
    ),
    true(
        "split-at-a-threshold",
        eq(sum_i(y[i] ** 2), Sum(y[i] ** 2, (i, 1, j)) + Sum(y[i] ** 2, (i, j + 1, m))),
        *within(j, m, 0),
    ),
    true(
        "brier-score-of-a-label",
        eq(sum_s((p[s] - delta(s, label[j])) ** 2), sum_s(p[s] ** 2) - 2 * p[label[j]] + 1),
        labelled,
        *within(j, m),
    ),
    true(
        "left-and-right-leaves", eq(sum_i(indicator(x[i] <= t) * y[i]) + sum_i(indicator(x[i] > t) * y[i]), sum_i(y[i]))
    ),
    true(
        "area-by-parts",
        eq(sum_l(y[l] * (x[l] - x[l - 1])), x[n] * y[n] - x[0] * y[0] - sum_l(x[l - 1] * (y[l] - y[l - 1]))),
    ),
    # Functions
    true("round-normaliser", eq(round_loss, 2 * sqrt(eps * (1 - eps))), eps < 1, Eq(t, best_vote)),
    true(
        "f-score-from-counts", eq(2 * precision * recall / (precision + recall), 2 * alpha / (2 * alpha + beta + tau))
    ),
    true("entropy-curvature", eq(D(entropy, rho, rho), -1 / (rho * (1 - rho))), rho < 1),
    true("pseudo-residual", eq(D(sum_i(F(y[i], z[i])), z[j]), D(F(y[j], z[j]), z[j])), *within(j, m)),
    true("bayes-error-by-margin", eq(Min(t, 1 - t), half - Abs(2 * t - 1) / 2)),
    # Inequalities
    true("training-error-below-exponential-loss", le(sum_i(indicator(y[i] * z[i] <= 0)), sum_i(exp(-y[i] * z[i])))),
    true("edge-shrinks-the-loss", le(sqrt(1 - 4 * t**2), exp(-2 * t**2)), Contains(t, Interval(0, half))),
    true("gini-at-most-uniform", le(gini, 1 - 1 / k), simplex(p)),
    true("markov-inequality", le(sum_s(p[s] * indicator(w[s] >= lam)), sum_s(p[s] * w[s]) / lam)),
    true("split-gain-nonnegative", le((a + b) ** 2 / (alpha + beta), a**2 / alpha + b**2 / beta)),
    # Integrals, series and limits
    true("binomial-variance", eq(Sum((i - m * rho) ** 2 * binomial_mass, (i, 0, m)), m * rho * (1 - rho)), rho < 1),
    true("out-of-bag-limit", eq(Limit((1 - 1 / tau) ** tau, tau, oo), exp(-1))),
    true("area-under-a-power-curve", eq(Integral(a**alpha, (a, 0, 1)), 1 / (alpha + 1))),
    true("sub-gaussian-tail-integral", eq(on_ray(2 * a * exp(-(a**2) / (2 * sigma**2))), 2 * sigma**2)),
    # Statements
    true("leaf-weight-is-the-minimum", le(-(sum_i(u[i]) ** 2) / (2 * (sum_i(w[i]) + lam)), leaf)),
    true(
        "sample-complexity", Equivalent(le(2 * k * exp(-2 * m * eps**2), rho), le(log(2 * k / rho) / (2 * eps**2), m))
    ),
    true("weak-learner-gets-a-vote", Equivalent(lt(0, best_vote), lt(eps, half)), eps < 1),
    true("exponential-is-below-its-chord", le(exp(t * a + (1 - t) * b), t * exp(a) + (1 - t) * exp(b)), unit(t)),
    # Mistakes
    false(
        "exponential-loss-gradient-lost-labels",
        eq(D(OneMatrix(1, m) * (-margins).applyfunc(exp), vw), -X.T * (-margins).applyfunc(exp)),
    ),
    false("blend-variance-uninverted", eq(quad(vw, S), 1 / quad(ones, S)), definite(S), Eq(vw, best_blend)),
    false(
        "bagging-removes-all-variance",
        eq(quad(ones / n, sigma**2 * ((1 - rho) * In + rho * ones * ones.T)), sigma**2 / n),
    ),
    false(
        "round-loss-with-bits",
        eq(
            sum_i(w[i] * exp(-t * y[i] * z[i])),
            exp(-t) * sum_i(w[i]) + (exp(t) - exp(-t)) * sum_i(w[i] * (1 - y[i] * z[i]) / 2),
        ),
        bit(y[i]),
        bit(z[i]),
    ),
    false(
        "leaves-share-the-threshold",
        eq(sum_i(indicator(x[i] <= t) * y[i]) + sum_i(indicator(x[i] >= t) * y[i]), sum_i(y[i])),
    ),
    false("gini-at-most-half", le(gini, half), simplex(p)),
    false(
        "penalised-split-always-gains",
        le((a + b) ** 2 / (alpha + beta + lam), a**2 / (alpha + lam) + b**2 / (beta + lam)),
    ),
    false("out-of-bag-is-a-third", eq(Limit((1 - 1 / tau) ** tau, tau, oo), Rational(1, 3))),
    false(
        "sample-complexity-lost-square",
        Equivalent(le(2 * k * exp(-2 * m * eps**2), rho), le(log(2 * k / rho) / (2 * eps), m)),
    ),
    # Undefined somewhere
    unsafe("vote-of-a-perfect-learner", eq(log((1 - h) / h), log(1 - h) - log(h)), Contains(h, Interval(0, half))),
    unsafe("precision-with-no-predictions", le(sum_i(y[i] * z[i]) / sum_i(z[i]), 1), bit(y[i]), bit(z[i])),
    unsafe("weak-learner-worse-than-chance", le(0, best_vote), eps < half, 1 - eps < half),
]
