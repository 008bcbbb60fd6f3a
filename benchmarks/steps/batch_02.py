"""Mixtures and EM, discriminant analysis, conjugate priors, and variational inference."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

mixture = sum_s(p[s] * normal(x[i], u[s], sigma))
responsibility = p[j] * normal(x[i], u[j], sigma) / mixture
beta_kernel = a ** (alpha - 1) * (1 - a) ** (beta - 1)
beta_norm = gamma(alpha) * gamma(beta) / gamma(alpha + beta)
gaussian_kl = (tr(S.I * C) + quad(vmu, S.I) - n + log(det(S)) - log(det(C))) / 2
latent_kl = sum_l(u[l] ** 2 + exp(v[l]) - v[l] - 1) / 2
evidence = sum_s(w[s])
elbo = sum_s(q[s] * log(w[s] / q[s]))
between = (va - vb) * (va - vb).T

CASES = [
    # Matrices
    true(
        "discriminant-is-linear",
        eq(quad(vx - vb, S.I) - quad(vx - va, S.I), 2 * dot(va - vb, S.I * vx) - quad(va, S.I) + quad(vb, S.I)),
        definite(S),
    ),
    true("between-class-scatter", eq(vw.T * between * vw, (vw.T * va - vw.T * vb) ** 2)),
    true("fisher-direction", eq(between * vw, quad(va - vb, S.I) * S * vw), definite(S), Eq(vw, S.I * (va - vb))),
    true("precision-gradient", eq(D(m * log(det(A)) - tr(A * X.T * X), A), m * A.I - X.T * X), definite(A)),
    true(
        "covariance-estimate-stationary", eq(D(log(det(S)) + tr(S.I * C), S), ZeroMatrix(n, n)), definite(C), Eq(S, C)
    ),
    true("gaussian-kl-by-covariance", eq(D(gaussian_kl, C), (S.I - C.I) / 2), definite(S), definite(C)),
    true("diagonal-covariance-trace", eq(tr(A * diag(va)), Sum(A[l, l] * va[l, 0], (l, 0, n - 1)))),
    true(
        "reparameterised-sample-jacobian", eq(D(vmu + had(va.applyfunc(exp), vx), va), diag(had(va.applyfunc(exp), vx)))
    ),
    true("factor-of-covariance-determinant", eq(log(det(A * A.T)), 2 * log(Abs(det(A)))), invertible(A)),
    true("product-of-gaussians-covariance", eq(Inverse(S.I + C.I), S * Inverse(S + C) * C), definite(S), definite(C)),
    true(
        "decoder-mean-gradient",
        eq(D((vx - W * vz).T * S.I * (vx - W * vz), vz), -2 * W.T * S.I * (vx - W * vz)),
        definite(S),
    ),
    true(
        "scatter-about-a-point",
        eq((X - OneMatrix(m, 1) * vmu.T).T * (X - OneMatrix(m, 1) * vmu.T), X.T * X - m * vmu * vmu.T),
        Eq(vmu, X.T * OneMatrix(m, 1) / m),
    ),
    # Sums and products
    true(
        "responsibilities-sum-to-one",
        eq(sum_c(p[c] * normal(a, u[c], sigma) / sum_s(p[s] * normal(a, u[s], sigma))), 1),
    ),
    true("effective-counts-total", eq(sum_s(sum_i(R[i, s])), m), Eq(sum_s(R[i, s]), 1)),
    true(
        "mixture-mean-score",
        eq(D(sum_i(log(mixture)), u[j]), sum_i(responsibility * (x[i] - u[j])) / sigma**2),
        *within(j, k),
    ),
    true(
        "complete-data-likelihood",
        eq(Product((p[s] * w[s]) ** delta(label[j], s), (s, 1, k)), p[label[j]] * w[label[j]]),
        labelled,
        *within(j, m),
    ),
    true("evidence-splits", eq(log(evidence), elbo + sum_s(q[s] * log(q[s] * sum_c(w[c]) / w[s]))), simplex(q)),
    true(
        "mixture-variance",
        eq(sum_s(p[s] * (w[s] + (u[s] - mu) ** 2)), sum_s(p[s] * (w[s] + u[s] ** 2)) - mu**2),
        simplex(p),
        Eq(mu, sum_c(p[c] * u[c])),
    ),
    true("stick-breaking", eq(sum_s(v[s] * Product(1 - v[c], (c, 1, s - 1))), 1 - Product(1 - v[c], (c, 1, k)))),
    true(
        "dirichlet-rest-of-the-mass", eq(sum_s((1 - delta(s, j)) * w[s]) / evidence, 1 - w[j] / evidence), *within(j, k)
    ),
    # Functions
    true(
        "beta-mean-from-normalisers",
        eq(gamma(alpha + 1) * gamma(beta) / gamma(alpha + beta + 1) / beta_norm, alpha / (alpha + beta)),
    ),
    true(
        "dirichlet-normaliser-slope",
        eq(D(sum_s(log(gamma(w[s]))) - log(gamma(evidence)), w[j]), digamma(w[j]) - digamma(evidence)),
        *within(j, k),
    ),
    true("latent-kl-by-log-variance", eq(D(latent_kl, v[j]), (exp(v[j]) - 1) / 2), *within(j, n)),
    true("reparameterisation-trick", eq(D(f(mu + sigma * b), sigma), b * D(f(mu + sigma * b), mu))),
    true("free-bits-slope", eq(D(Max(lam, a**2), a), 2 * a * indicator(a**2 > lam)), Ne(a**2, lam)),
    # Inequalities
    true("evidence-lower-bound", le(elbo, log(evidence)), simplex(q)),
    true("latent-kl-nonnegative", le(0, latent_kl)),
    true("posterior-variance-shrinks", lt(1 / (1 / tau**2 + m / sigma**2), tau**2)),
    true("fisher-criterion-bound", le(dot(vw, va) ** 2, quad(vw, S) * quad(va, S.I)), definite(S)),
    true("mixture-above-component", le(log(p[j] * w[j]), log(sum_s(p[s] * w[s]))), *within(j, k)),
    # Integrals, series and limits
    true("beta-mass", eq(Integral(beta_kernel, (a, 0, 1)), beta_norm)),
    true("gamma-mean", eq(on_ray(a * beta**alpha * a ** (alpha - 1) * exp(-beta * a) / gamma(alpha)), alpha / beta)),
    true("gaussian-cross-entropy", eq(on_line(normal(a, mu, sigma) * (a - nu) ** 2), sigma**2 + (mu - nu) ** 2)),
    true("flat-prior-limit", eq(Limit((sigma**2 * mu + m * tau**2 * b) / (sigma**2 + m * tau**2), tau, oo), b)),
    # Statements
    true("beta-mode", Equivalent(eq(alpha / rho - beta / (1 - rho), 0), eq(rho, alpha / (alpha + beta))), rho < 1),
    true("mixing-weight-from-multiplier", Implies(eq(w[j] / p[j] - lam, 0), eq(p[j], w[j] / lam)), *within(j, k)),
    true("variance-update-is-the-maximum", le(-log(tau) - lam / tau, -log(lam) - 1)),
    true(
        "same-ranking-as-log-posterior",
        Equivalent(lt(p[j] * w[j] / lam, p[o] * w[o] / lam), lt(log(p[j]) + log(w[j]), log(p[o]) + log(w[o]))),
    ),
    # Mistakes
    false(
        "discriminant-unequal-covariances",
        eq(quad(vx - vb, C.I) - quad(vx - va, S.I), 2 * dot(S.I * va - C.I * vb, vx) - quad(va, S.I) + quad(vb, C.I)),
        definite(S),
        definite(C),
    ),
    false("product-of-gaussians-order", eq(Inverse(S.I + C.I), S * C * Inverse(S + C)), definite(S), definite(C)),
    false("gaussian-kl-gradient-sign", eq(D(gaussian_kl, C), (S.I + C.I) / 2), definite(S), definite(C)),
    false(
        "mixture-score-without-responsibility",
        eq(D(sum_i(log(mixture)), u[j]), sum_i(p[j] * (x[i] - u[j])) / sigma**2),
        *within(j, k),
    ),
    false(
        "stick-breaking-off-by-one", eq(sum_s(v[s] * Product(1 - v[c], (c, 1, s))), 1 - Product(1 - v[c], (c, 1, k)))
    ),
    false("lower-bound-reversed", le(log(evidence), elbo), simplex(q)),
    false("latent-kl-strictly-positive", lt(0, latent_kl)),
    false(
        "gamma-mean-scale-for-rate",
        eq(on_ray(a * beta**alpha * a ** (alpha - 1) * exp(-beta * a) / gamma(alpha)), alpha * beta),
    ),
    false(
        "beta-mean-is-the-mode",
        eq(gamma(alpha + 1) * gamma(beta) / gamma(alpha + beta + 1) / beta_norm, (alpha - 1) / (alpha + beta - 2)),
        alpha > 1,
        beta > 1,
    ),
    # Undefined somewhere
    unsafe("fisher-ratio-at-zero", le(0, quad(vw, between) / quad(vw, S)), definite(S)),
    unsafe(
        "entropy-with-empty-component",
        eq(sum_s(u[s] * log(u[s] * w[s])), sum_s(u[s] * log(u[s])) + sum_s(u[s] * log(w[s]))),
        u[s] >= 0,
    ),
    unsafe("free-bits-at-the-threshold", eq(D(Max(lam, a**2), a), 2 * a * indicator(a**2 > lam))),
]
