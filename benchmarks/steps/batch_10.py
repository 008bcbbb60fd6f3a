"""Regression diagnostics, analysis of variance, causal inference, survival and hypothesis tests."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

Z = MatrixSymbol("Z", m, n)  # instruments
gram = X.T * X
hat = X * gram.I * X.T
two_stage = Inverse(X.T * Z * Inverse(Z.T * Z) * Z.T * X) * X.T * Z * Inverse(Z.T * Z) * Z.T * vy
restricted = vw - S.I * va * (dot(va, vw) - b) / quad(va, S.I)
rates = (X * vw).applyfunc(exp)
moments = Z.T * (vy - X * vw)
group_mean = sum_r(M[s, r]) / m
grand_mean = sum_c(sum_r(M[c, r])) / (k * m)
spread = sum_r((x[r] - mean(x)) ** 2)
at_risk = Sum(exp(theta * x[r]), (r, i, m))
risk_mean = Sum(x[r] * exp(theta * x[r]), (r, i, m)) / at_risk
pearson = sum_s((w[s] - m * p[s]) ** 2 / (m * p[s]))
cloglog = 1 - exp(-exp(a))
largest = m * a ** (m - 1) / tau**m

CASES = [
    # Matrices
    true("sums-of-squares-add-up", eq(sq(vy), sq(hat * vy) + sq(vy - hat * vy)), invertible(gram)),
    true(
        "omitted-variable-bias",
        eq(gram.I * X.T * vy, vw + gram.I * X.T * Y * vz),
        invertible(gram),
        Eq(vy, X * vw + Y * vz),
    ),
    true(
        "just-identified-instruments",
        eq(two_stage, Inverse(Z.T * X) * Z.T * vy),
        invertible(Z.T * Z),
        invertible(Z.T * X),
    ),
    true(
        "fit-ignores-reparameterisation",
        eq(X * A * Inverse(A.T * gram * A) * A.T * X.T, hat),
        invertible(gram),
        invertible(A),
    ),
    true("restricted-estimate-meets-the-constraint", eq(dot(va, restricted), b), definite(S), sq(va) > 0),
    true(
        "gauss-markov-excess-variance",
        eq((gram.I * X.T + Z.T) * (gram.I * X.T + Z.T).T, gram.I + Z.T * Z),
        invertible(gram),
        Eq(Z.T * X, ZeroMatrix(n, n)),
    ),
    true("cooks-distance-two-ways", eq(sq(X * va - X * vb), quad(va - vb, gram))),
    true("poisson-regression-score", eq(D(dot(vy, X * vw) - dot(OneMatrix(m, 1), rates), vw), X.T * (vy - rates))),
    true("method-of-moments-gradient", eq(D(quad(moments, S), vw), -2 * X.T * Z * S * moments), symmetric(S)),
    true(
        "random-intercept-precision",
        eq(
            Inverse(sigma**2 * In + tau**2 * ones * ones.T),
            (In - tau**2 / (sigma**2 + n * tau**2) * ones * ones.T) / sigma**2,
        ),
    ),
    true(
        "random-intercept-determinant",
        eq(det(sigma**2 * In + tau**2 * ones * ones.T), sigma ** (2 * n - 2) * (sigma**2 + n * tau**2)),
    ),
    true(
        "optimal-design-sensitivity",
        eq(D(tr(Inverse(S + lam * vx * vx.T)), lam), -sq(Inverse(S + lam * vx * vx.T) * vx)),
        definite(S),
    ),
    # Sums and products
    true(
        "one-way-analysis-of-variance",
        eq(
            sum_s(sum_i((M[s, i] - grand_mean) ** 2)),
            sum_s(sum_i((M[s, i] - group_mean) ** 2)) + m * sum_s((group_mean - grand_mean) ** 2),
        ),
    ),
    true("leverages-of-a-line-total-two", eq(sum_i(1 / m + (x[i] - mean(x)) ** 2 / spread), 2), spread > 0),
    true("pearson-statistic-shortcut", eq(pearson, sum_s(w[s] ** 2 / (m * p[s])) - m), simplex(p), Eq(sum_s(w[s]), m)),
    true(
        "observed-outcomes-of-the-treated",
        eq(sum_i(z[i] * y[i] / p[i]), sum_i(z[i] * u[i] / p[i])),
        bit(z[i]),
        Eq(y[i], z[i] * u[i] + (1 - z[i]) * v[i]),
    ),
    true(
        "cox-partial-score", eq(D(sum_i(z[i] * (theta * x[i] - log(at_risk))), theta), sum_i(z[i] * (x[i] - risk_mean)))
    ),
    true(
        "censored-exponential-likelihood",
        eq(Product(lam ** z[i] * exp(-lam * w[i]), (i, 1, m)), lam ** sum_i(z[i]) * exp(-lam * sum_i(w[i]))),
        bit(z[i]),
    ),
    true(
        "durbin-watson-numerator",
        eq(
            Sum((u[i] - u[i - 1]) ** 2, (i, 2, m)),
            2 * sum_i(u[i] ** 2) - u[1] ** 2 - u[m] ** 2 - 2 * Sum(u[i] * u[i - 1], (i, 2, m)),
        ),
    ),
    true(
        "expected-counts-keep-the-margins",
        eq(sum_s(sum_c(R[j, c]) * sum_i(R[i, s]) / sum_r(sum_c(R[r, c]))), sum_s(R[j, s])),
        *within(j, m),
    ),
    # Functions
    true("complementary-log-log-slope", eq(D(cloglog, a), -(1 - cloglog) * log(1 - cloglog))),
    true(
        "arcsine-stabilises-the-variance",
        eq(D(2 * atan(sqrt(rho / (1 - rho))), rho) ** 2 * rho * (1 - rho), 1),
        rho < 1,
    ),
    true(
        "f-statistic-from-r-squared",
        eq(((alpha - beta) / k) / (beta / (m - k - 1)), h / (1 - h) * (m - k - 1) / k),
        m > k + 1,
        Eq(h, 1 - beta / alpha),
    ),
    true("survival-from-cumulative-hazard", eq(-D(exp(-f(t)), t) / exp(-f(t)), D(f(t), t))),
    true(
        "negative-binomial-score",
        eq(
            D(count * log(lam / (lam + alpha)) + alpha * log(alpha / (lam + alpha)), lam),
            (count - lam) / (lam + lam**2 / alpha),
        ),
    ),
    # Inequalities
    true("bonferroni-is-conservative", le(1 - (1 - alpha / m) ** m, alpha), alpha < 1),
    true("fit-explains-at-most-everything", le(quad(vy, hat), sq(vy)), invertible(gram)),
    true("neyman-beats-proportional-allocation", le(sum_s(p[s] * w[s]) ** 2, sum_s(p[s] * w[s] ** 2)), simplex(p)),
    true("adjusted-r-squared-is-smaller", le(1 - (1 - h) * (m - 1) / (m - k - 1), h), unit(h), m > k + 1),
    true("kaplan-meier-below-nelson-aalen", le(Product(1 - u[l], (l, 1, n)), exp(-sum_l(u[l]))), unit(u[l])),
    # Integrals, series and limits
    true("mean-of-the-uniform-maximum", eq(Integral(a * largest, (a, 0, tau)), m * tau / (m + 1))),
    true(
        "gamma-frailty-survival",
        eq(
            on_ray(exp(-a * tau) * a ** (alpha - 1) * exp(-alpha * a) * alpha**alpha / gamma(alpha)),
            (1 + tau / alpha) ** -alpha,
        ),
    ),
    true("upper-tail-mean", eq(Integral(a * normal(a, 0, 1), (a, b, oo)), normal(b, 0, 1))),
    true("student-kernel-becomes-gaussian", eq(Limit((1 + a**2 / tau) ** (-(tau + 1) / 2), tau, oo), exp(-(a**2) / 2))),
    # Statements
    true(
        "likelihood-ratio-test-thresholds-the-mean",
        Equivalent(lt(lam, exp(m * mu * a - m * mu**2 / 2)), lt(mu / 2 + log(lam) / (m * mu), a)),
        mu > 0,
    ),
    true(
        "sidak-level",
        Equivalent(eq(1 - (1 - rho) ** m, alpha), eq(rho, 1 - (1 - alpha) ** (1 / m))),
        rho < 1,
        alpha < 1,
    ),
    true(
        "odds-ratio-overstates-the-risk-ratio",
        Implies(lt(beta, alpha), lt(alpha / beta, alpha * (1 - beta) / (beta * (1 - alpha)))),
        alpha < 1,
        beta < 1,
    ),
    true(
        "score-below-likelihood-ratio-statistic", le(m * (alpha - beta) / alpha, m * log(alpha / beta)), beta <= alpha
    ),
    # Mistakes
    false(
        "instruments-lost-transpose",
        eq(two_stage, Inverse(X.T * Z) * Z.T * vy),
        invertible(Z.T * Z),
        invertible(Z.T * X),
    ),
    false(
        "sandwich-collapses-for-any-noise",
        eq(gram.I * X.T * G * X * gram.I, tr(G) / m * gram.I),
        invertible(gram),
        definite(G),
    ),
    false(
        "random-intercept-precision-lost-size",
        eq(
            Inverse(sigma**2 * In + tau**2 * ones * ones.T),
            (In - tau**2 / (sigma**2 + tau**2) * ones * ones.T) / sigma**2,
        ),
    ),
    false(
        "between-groups-lost-group-size",
        eq(
            sum_s(sum_i((M[s, i] - grand_mean) ** 2)),
            sum_s(sum_i((M[s, i] - group_mean) ** 2)) + sum_s((group_mean - grand_mean) ** 2),
        ),
    ),
    false(
        "cox-score-ignores-risk-weights",
        eq(
            D(sum_i(z[i] * (theta * x[i] - log(at_risk))), theta),
            sum_i(z[i] * (x[i] - Sum(x[r], (r, i, m)) / (m - i + 1))),
        ),
    ),
    false("uniform-maximum-is-unbiased", eq(Integral(a * largest, (a, 0, tau)), tau)),
    false("adjusted-r-squared-nonnegative", le(0, 1 - (1 - h) * (m - 1) / (m - k - 1)), unit(h), m > k + 1),
    false(
        "pooling-keeps-the-better-rate",
        le((alpha * a + beta * b) / (alpha + beta), (sigma * mu + tau * nu) / (sigma + tau)),
        unit(a),
        unit(b),
        unit(mu),
        unit(nu),
        a <= mu,
        b <= nu,
    ),
    false(
        "ratio-test-for-either-sign",
        Equivalent(lt(lam, exp(m * mu * a - m * mu**2 / 2)), lt(mu / 2 + log(lam) / (m * mu), a)),
        Ne(mu, 0),
    ),
    # Undefined somewhere
    unsafe(
        "irrelevant-instruments",
        eq(Inverse(Z.T * X) * Z.T * (X * vw + vy), vw + Inverse(Z.T * X) * Z.T * vy),
        invertible(Z.T * Z),
        invertible(gram),
    ),
    unsafe("deleted-residual-at-full-leverage", eq(a + h * a / (1 - h), a / (1 - h)), unit(h)),
    unsafe(
        "propensity-without-overlap",
        eq(sum_i(z[i] / u[i] - (1 - z[i]) / (1 - u[i])), sum_i((z[i] - u[i]) / (u[i] * (1 - u[i])))),
        bit(z[i]),
        unit(u[i]),
    ),
]
