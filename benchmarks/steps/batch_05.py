"""Gaussian processes, Kalman filters, time series and classical estimation."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

noisy = S + sigma**2 * In
innovation = X * S * X.T + G
gain = S * X.T * innovation.I
K = MatrixSymbol("K", n, m)
joseph = (In - K * X) * S * (In - K * X).T + K * G * K.T
matern = (1 + lam / tau) * exp(-lam / tau)
laplace = exp(-Abs(a - mu) / beta) / (2 * beta)
sample_variance = sum_i((x[i] - mean(x)) ** 2)
pair = Matrix([[1, t], [t, 1]])
weibull = exp(-((tau / lam) ** alpha))

CASES = [
    # Matrices
    true("process-fit-residual", eq(vb - S * noisy.I * vb, sigma**2 * noisy.I * vb), definite(S)),
    true(
        "evidence-by-noise",
        eq(D(quad(vb, noisy.I) + log(det(noisy)), sigma), 2 * sigma * (tr(noisy.I) - sq(noisy.I * vb))),
        definite(S),
    ),
    true(
        "evidence-by-signal-scale", eq(D(log(det(lam * S + C)), lam), tr((lam * S + C).I * S)), definite(S), definite(C)
    ),
    true("joseph-form-expands", eq(joseph, S - K * X * S - S * X.T * K.T + K * innovation * K.T)),
    true("gain-gradient", eq(D(tr(joseph), K), 2 * K * innovation - 2 * S * X.T), symmetric(S), symmetric(G)),
    true("joseph-form-at-the-gain", eq(joseph, (In - K * X) * S), definite(S), definite(G), Eq(K, gain)),
    true("prediction-stays-symmetric", eq((A * S * A.T + C).T, A * S * A.T + C), symmetric(S), symmetric(C)),
    true("cholesky-solve", eq(quad(vb, Inverse(S)), sq(A.I * vb)), invertible(A), Eq(S, A * A.T)),
    true("vector-autoregression-gradient", eq(D(sq(V - A * W), A), 2 * (A * W - V) * W.T)),
    true("bivariate-correlation-determinant", eq(det(sigma**2 * pair), sigma**4 * (1 - t) * (1 + t))),
    true("predictive-variances-as-diagonal", eq(had(X * S, X) * ones, had(X * S * X.T, Im) * OneMatrix(m, 1))),
    true(
        "generalised-estimator-covariance",
        eq(K * G * K.T, Inverse(X.T * G.I * X)),
        definite(G),
        Q.fullrank(X),
        m >= n,
        Eq(K, Inverse(X.T * G.I * X) * X.T * G.I),
    ),
    # Sums and products
    true("variance-shortcut", eq(sample_variance, sum_i(x[i] ** 2) - m * mean(x) ** 2)),
    true(
        "welford-update",
        eq(Sum((x[i] - nu) ** 2, (i, 1, m + 1)), sum_i((x[i] - mu) ** 2) + (x[m + 1] - mu) * (x[m + 1] - nu)),
        Eq(mu, mean(x)),
        Eq(nu, mu + (x[m + 1] - mu) / (m + 1)),
    ),
    true(
        "autoregression-unrolls",
        eq(Sum(t ** (n + 1 - l) * u[l], (l, 1, n + 1)), t * sum_l(t ** (n - l) * u[l]) + u[n + 1]),
    ),
    true("moving-average-update", eq(Sum(x[l], (l, j + 1, j + n)), Sum(x[l], (l, j, j + n - 1)) + x[j + n] - x[j])),
    true(
        "leave-one-out-mean",
        eq(sum_i((1 - delta(i, j)) * x[i]) / (m - 1), (m * mean(x) - x[j]) / (m - 1)),
        m >= 2,
        *within(j, m),
    ),
    true(
        "equicorrelated-mean-variance",
        eq(sum_i(sum_r(sigma**2 * (t + (1 - t) * delta(i, r)))) / m**2, sigma**2 * (1 + (m - 1) * t) / m),
    ),
    true("sum-of-ranks", eq(sum_i((i - (m + 1) / 2) ** 2), m * (m**2 - 1) / 12)),
    true("survival-curve-telescopes", eq(sum_l(log(w[l] / w[l - 1])), log(w[n] / w[0]))),
    # Functions
    true("matern-by-length-scale", eq(D(matern, tau), lam**2 * exp(-lam / tau) / tau**3)),
    true("weibull-hazard", eq(-D(log(weibull), tau), alpha / lam * (tau / lam) ** (alpha - 1))),
    true("brownian-increment-variance", eq(alpha + beta - 2 * Min(alpha, beta), Abs(alpha - beta))),
    true(
        "delta-method-for-a-ratio",
        eq(D(f(a) / density(a), a), (D(f(a), a) - f(a) * D(log(density(a)), a)) / density(a)),
    ),
    true(
        "fisher-transform-slope",
        eq(D(log((1 + t) / (1 - t)) / 2, t), 1 / (1 - t**2)),
        Contains(t, Interval.open(-1, 1)),
    ),
    # Inequalities
    true("conditioning-reduces-variance", le(lam - quad(va, noisy.I), lam), definite(S)),
    true(
        "correlation-at-most-one",
        le(sum_i((x[i] - mu) * (y[i] - nu)) ** 2, sum_i((x[i] - mu) ** 2) * sum_i((y[i] - nu) ** 2)),
    ),
    true("equal-weights-have-least-variance", le(1 / k, sum_s(u[s] ** 2)), simplex(u)),
    true("scalar-gain-below-one", lt(tau / (tau + sigma**2), 1)),
    true("geometric-below-arithmetic-mean", le(sum_i(log(w[i])) / m, log(mean(w)))),
    # Integrals, series and limits
    true("laplace-variance", eq(on_line((a - mu) ** 2 * laplace), 2 * beta**2)),
    true(
        "gaussian-moment-generating-function",
        eq(on_line(exp(t * a) * normal(a, mu, sigma)), exp(mu * t + sigma**2 * t**2 / 2)),
    ),
    true("stationary-variance", eq(Sum(sigma**2 * t ** (2 * i), (i, 0, oo)), sigma**2 / (1 - t**2)), Abs(t) < 1),
    true("box-cox-limit", eq(Limit((tau**t - 1) / t, t, 0, "+-"), log(tau))),
    # Statements
    true(
        "stationary-variance-solves-recursion",
        Equivalent(eq(h, t**2 * h + sigma**2), eq(h, sigma**2 / (1 - t**2))),
        t**2 < 1,
    ),
    true(
        "confidence-interval",
        Equivalent(
            le(Abs(a - mu) * sqrt(m) / sigma, lam),
            And(le(a - lam * sigma / sqrt(m), mu), le(mu, a + lam * sigma / sqrt(m))),
        ),
    ),
    true("inverse-variance-weight-is-best", le(alpha * beta / (alpha + beta), t**2 * alpha + (1 - t) ** 2 * beta)),
    true("yule-walker", Implies(eq(S * vw, vb), eq(vw, S.I * vb)), definite(S)),
    # Mistakes
    false(
        "evidence-by-noise-lost-chain",
        eq(D(quad(vb, noisy.I) + log(det(noisy)), sigma), tr(noisy.I) - sq(noisy.I * vb)),
        definite(S),
    ),
    false("short-form-at-any-gain", eq(joseph, (In - K * X) * S), definite(S), definite(G)),
    false("cholesky-solve-wrong-factor", eq(quad(vb, Inverse(S)), sq(A.T.I * vb)), invertible(A), Eq(S, A * A.T)),
    false(
        "welford-old-mean-twice",
        eq(Sum((x[i] - nu) ** 2, (i, 1, m + 1)), sum_i((x[i] - mu) ** 2) + (x[m + 1] - mu) ** 2),
        Eq(mu, mean(x)),
        Eq(nu, mu + (x[m + 1] - mu) / (m + 1)),
    ),
    false(
        "moving-average-window-too-long", eq(Sum(x[l], (l, j + 1, j + n)), Sum(x[l], (l, j, j + n)) + x[j + n] - x[j])
    ),
    false("brownian-increment-lost-abs", eq(alpha + beta - 2 * Min(alpha, beta), alpha - beta)),
    false("predictive-variance-any-covariance-vector", le(0, lam - quad(va, noisy.I)), definite(S)),
    false("laplace-variance-lost-two", eq(on_line((a - mu) ** 2 * laplace), beta**2)),
    false(
        "stationary-variance-lost-square", eq(Sum(sigma**2 * t ** (2 * i), (i, 0, oo)), sigma**2 / (1 - t)), Abs(t) < 1
    ),
    # Undefined somewhere
    unsafe(
        "leave-one-out-of-one",
        eq(sum_i((1 - delta(i, j)) * x[i]) / (m - 1), (m * mean(x) - x[j]) / (m - 1)),
        *within(j, m),
    ),
    unsafe("noise-free-process", eq(D(quad(vb, Inverse(W * W.T)), vb), 2 * Inverse(W * W.T) * vb)),
    unsafe("cauchy-mean", eq(on_line(a / (pi * (1 + a**2))), 0)),
]
