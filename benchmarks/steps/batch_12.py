"""Bayesian regression, Fisher information, shrinkage, decision theory and sampling distributions."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

gram = X.T * X
posterior = Inverse(alpha * In + beta * gram)
shrunk = Inverse(gram + lam * In)
slopes = Matrix([[1 / b, -a / b**2]])
moments = Matrix([[sigma**2, h], [h, tau**2]])
spread = sum_i((x[i] - mean(x)) ** 2)
jackknife = sum_i(((m * mean(x) - x[i]) / (m - 1) - mean(x)) ** 2)
pooled = (m * mean(x) + lam * nu) / (m + lam)
stein_divergence = sum_l(D(x[l] / Sum(x[d] ** 2, (d, 1, n)), x[l]))
partition = sum_c(w[c] * exp(theta * u[c]))
tilted = w[s] * exp(theta * u[s]) / partition
log_normal = normal(log(a), mu, sigma) / a
inverse_gamma = beta**alpha * a ** (-alpha - 1) * exp(-beta / a) / gamma(alpha)
marginal = p[1] * normal(a, mu, sigma) + p[2] * normal(a, nu, sigma)
posterior_mean = (p[1] * normal(a, mu, sigma) * mu + p[2] * normal(a, nu, sigma) * nu) / marginal

CASES = [
    # Matrices
    true(
        "evidence-misfit-at-the-posterior-mean",
        eq(beta * sq(vy - X * vw) + alpha * sq(vw), beta * dot(vy, vy - X * vw)),
        Eq(vw, beta * posterior * X.T * vy),
    ),
    true(
        "posterior-mean-corrects-the-prior",
        eq(Inverse(S + gram) * (S * vmu + X.T * vy), vmu + Inverse(S + gram) * X.T * (vy - X * vmu)),
        definite(S),
    ),
    true("bias-of-the-ridge-estimate", eq(shrunk * gram * vw - vw, -lam * shrunk * vw)),
    true(
        "g-prior-shrinks-evenly",
        eq(Inverse(gram + gram / tau) * X.T * vy, tau / (1 + tau) * gram.I * X.T * vy),
        invertible(gram),
    ),
    true(
        "evidence-by-prior-precision",
        eq(
            D(n * log(alpha) - alpha * sq(vw) - log(det(alpha * In + beta * gram)), alpha),
            n / alpha - sq(vw) - tr(posterior),
        ),
    ),
    true("well-determined-parameters", eq(beta * tr(X * posterior * X.T), n - alpha * tr(posterior))),
    true(
        "information-in-a-covariance",
        eq(D(log(det(S + t * C)), t, t), -tr(S.I * C * S.I * C)),
        definite(S),
        symmetric(C),
        Eq(t, 0),
    ),
    true(
        "covariance-of-a-regression-residual",
        eq(A - B * C.T - C * B.T + B * S * B.T, A - C * S.I * C.T),
        definite(S),
        Eq(B, C * S.I),
    ),
    true(
        "variance-of-a-ratio-by-delta-method",
        eq((slopes * moments * slopes.T)[0, 0], (sigma**2 - 2 * a * h / b + a**2 * tau**2 / b**2) / b**2),
        Ne(b, 0),
    ),
    true("multinomial-covariance-is-singular", eq((diag(va) - va * va.T) * ones, zeros), Eq(dot(ones, va), 1)),
    true("distance-to-the-shrinkage-target", eq(sq(S - tr(S) / n * In), tr(S**2) - tr(S) ** 2 / n), symmetric(S)),
    true(
        "multivariate-student-score",
        eq(
            D(-(tau + n) / 2 * log(1 + quad(vx - vmu, S.I) / tau), vmu),
            (tau + n) / (tau + quad(vx - vmu, S.I)) * S.I * (vx - vmu),
        ),
        definite(S),
    ),
    # Sums and products
    true("james-stein-divergence", eq(stein_divergence, (n - 2) / sum_l(x[l] ** 2)), Sum(x[d] ** 2, (d, 1, n)) > 0),
    true("jackknife-variance-of-the-mean", eq((m - 1) / m * jackknife, spread / (m * (m - 1))), m >= 2),
    true(
        "normal-gamma-exponent",
        eq(
            sum_i((x[i] - mu) ** 2) + lam * (mu - nu) ** 2,
            (m + lam) * (mu - pooled) ** 2 + spread + m * lam / (m + lam) * (mean(x) - nu) ** 2,
        ),
    ),
    true("urn-draws-as-a-gamma-ratio", eq(Product(alpha + i - 1, (i, 1, m)), gamma(alpha + m) / gamma(alpha))),
    true(
        "information-is-a-variance",
        eq(D(log(partition), theta, theta), sum_s(tilted * u[s] ** 2) - sum_s(tilted * u[s]) ** 2),
    ),
    true(
        "gamma-prior-times-counts",
        eq(
            lam ** (alpha - 1) * exp(-beta * lam) * Product((lam * w[i]) ** label[i] * exp(-lam * w[i]), (i, 1, m)),
            Product(w[i] ** label[i], (i, 1, m))
            * lam ** (alpha + sum_i(label[i]) - 1)
            * exp(-lam * (beta + sum_i(w[i]))),
        ),
        label[i] >= 0,
    ),
    true(
        "expected-number-of-tables", eq(sum_i(alpha / (alpha + i - 1)), alpha * (digamma(alpha + m) - digamma(alpha)))
    ),
    true(
        "iterated-expectation",
        eq(sum_i(sum_c(P[i, c]) * sum_s(P[i, s] / sum_c(P[i, c]) * u[s])), sum_s(u[s] * sum_i(P[i, s]))),
    ),
    # Functions
    true("tweedie-formula", eq(a + sigma**2 * D(log(marginal), a), posterior_mean)),
    true(
        "jeffreys-prior-in-log-odds",
        eq(D(sigmoid(theta), theta) / sqrt(sigmoid(theta) * (1 - sigmoid(theta))), 1 / (2 * cosh(theta / 2))),
    ),
    true(
        "minimax-proportion-has-flat-risk",
        eq(
            (m * rho * (1 - rho) + (sqrt(m) / 2 - sqrt(m) * rho) ** 2) / (m + sqrt(m)) ** 2,
            1 / (4 * (1 + sqrt(m)) ** 2),
        ),
    ),
    true(
        "beta-variance-from-moments",
        eq(
            alpha * (alpha + 1) / ((alpha + beta) * (alpha + beta + 1)) - (alpha / (alpha + beta)) ** 2,
            alpha * beta / ((alpha + beta) ** 2 * (alpha + beta + 1)),
        ),
    ),
    true("density-of-the-smallest-draw", eq(D(1 - (1 - rho) ** m, rho), m * (1 - rho) ** (m - 1)), rho < 1),
    # Inequalities
    true("ridge-lowers-total-variance", le(sum_l(w[l] / (w[l] + lam) ** 2), sum_l(1 / w[l]))),
    true("nuisance-parameter-costs-precision", le(1 / alpha, beta / (alpha * beta - h**2)), h**2 < alpha * beta),
    true(
        "variance-of-a-bounded-variable",
        le(sum_s(p[s] * u[s] ** 2) - sum_s(p[s] * u[s]) ** 2, Rational(1, 4)),
        simplex(p),
        unit(u[s]),
    ),
    true("ridge-shortens-the-estimate", le(sq(Inverse(S + lam * In) * vb), sq(S.I * vb)), definite(S)),
    true(
        "pinsker-for-two-coins",
        le(2 * (alpha - beta) ** 2, alpha * log(alpha / beta) + (1 - alpha) * log((1 - alpha) / (1 - beta))),
        alpha < 1,
        beta < 1,
    ),
    # Integrals, series and limits
    true("log-normal-mean", eq(on_ray(a * log_normal), exp(mu + sigma**2 / 2))),
    true("inverse-gamma-mean", eq(on_ray(a * inverse_gamma), beta / (alpha - 1)), alpha > 1),
    true(
        "poisson-generating-function",
        eq(Sum(exp(t * i) * exp(-lam) * lam**i / factorial(i), (i, 0, oo)), exp(lam * (exp(t) - 1))),
    ),
    true("data-swamp-the-prior", eq(Limit((alpha + rho * tau) / (alpha + beta + tau), tau, oo), rho)),
    # Statements
    true("cost-sensitive-threshold", Equivalent(lt(alpha * (1 - t), beta * t), lt(alpha / (alpha + beta), t)), unit(t)),
    true(
        "posterior-mean-lies-between",
        Implies(le(mu, a), And(le(mu, (alpha * mu + m * a) / (alpha + m)), le((alpha * mu + m * a) / (alpha + m), a))),
    ),
    true(
        "gamma-moments-matched",
        Equivalent(
            And(eq(alpha / beta, lam), eq(alpha / beta**2, sigma**2)),
            And(eq(alpha, lam**2 / sigma**2), eq(beta, lam / sigma**2)),
        ),
    ),
    true("schwarz-penalty-exceeds-akaike", Implies(le(8, m), lt(2 * k, k * log(m)))),
    # Mistakes
    false("well-determined-parameters-lost-precision", eq(beta * tr(X * posterior * X.T), n - tr(posterior))),
    false("ridge-covariance-lost-sandwich", eq(shrunk * X.T * (sigma**2 * Im) * X * shrunk, sigma**2 * shrunk)),
    false(
        "james-stein-divergence-lost-two",
        eq(stein_divergence, (n - 1) / sum_l(x[l] ** 2)),
        Sum(x[d] ** 2, (d, 1, n)) > 0,
    ),
    false(
        "bounded-variance-on-a-wider-range",
        le(sum_s(p[s] * u[s] ** 2) - sum_s(p[s] * u[s]) ** 2, Rational(1, 4)),
        simplex(p),
        Abs(u[s]) <= 1,
    ),
    false("root-of-an-unbiased-variance", le(sqrt(sum_s(p[s] * w[s])), sum_s(p[s] * sqrt(w[s]))), simplex(p)),
    false("tweedie-formula-lost-square", eq(a + sigma * D(log(marginal), a), posterior_mean)),
    false("log-normal-mean-is-the-median", eq(on_ray(a * log_normal), exp(mu))),
    false("shrinkage-always-lowers-risk", le(rho**2 * sigma**2 + (1 - rho) ** 2 * theta**2, sigma**2), rho < 1),
    false("schwarz-penalty-for-small-samples", lt(2 * k, k * log(m)), m >= 2),
    # Undefined somewhere
    unsafe("g-prior-with-collinear-columns", eq(Inverse(gram + gram / tau) * gram * vw, tau / (1 + tau) * vw), m >= n),
    unsafe(
        "inverse-gamma-second-moment-any-shape",
        eq(on_ray(a**2 * inverse_gamma), beta**2 / ((alpha - 1) * (alpha - 2))),
        alpha > 1,
    ),
    unsafe("information-of-a-certain-coin", eq(1 / t + 1 / (1 - t), 1 / (t * (1 - t))), unit(t)),
]
