"""Generative models, contrastive learning, graphs and information theory."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

laplacian = diag(A * ones) - A
cosine = dot(va, vb) / sqrt(sq(va) * sq(vb))
critic = alpha * log(rho) + beta * log(1 - rho)
partition = sum_s(exp(-F(theta, s)))
spins = sum_i(sum_r(E[i, r] * y[i] * y[r]))
joint = sum_s(sum_l(p[s] * q[l] * log(p[s] * q[l])))
contrast = -log(exp(z[1] / tau) / sum_s(exp(z[s] / tau)))
gumbel = exp(-a - exp(-a))
planar = In + t * va * vb.T

CASES = [
    # Matrices
    true("laplacian-kills-constants", eq(laplacian * ones, zeros)),
    true(
        "laplacian-quadratic-form",
        eq(quad(vx, laplacian), Sum(A[i, r] * (vx[i, 0] - vx[r, 0]) ** 2, (i, 0, n - 1), (r, 0, n - 1)) / 2),
        symmetric(A),
    ),
    true(
        "label-propagation-stationary",
        eq(D(tr(W.T * S * W) + lam * sq(W - V), W), ZeroMatrix(n, k)),
        definite(S),
        Eq(W, lam * (S + lam * In).I * V),
    ),
    true("graph-layer-is-equivariant", eq(U * A * U.T * (U * W), U * A * W), orthogonal(U)),
    true("triangle-count-gradient", eq(D(tr(A**3) / 6, A), A**2 / 2), symmetric(A)),
    true("planar-flow-determinant", eq(det(planar), 1 + t * dot(vb, va))),
    true(
        "unmixing-gradient",
        eq(
            D(log(Abs(det(A))) - dot(ones, (A * vx).applyfunc(lambda e: log(cosh(e)))), A),
            A.I.T - (A * vx).applyfunc(tanh) * vx.T,
        ),
        invertible(A),
    ),
    true("composed-flows", eq(log(det(A * B)), log(det(A)) + log(det(B))), det(A) > 0, det(B) > 0),
    true(
        "cosine-gradient", eq(D(cosine, va), vb / sqrt(sq(va) * sq(vb)) - cosine * va / sq(va)), sq(va) > 0, sq(vb) > 0
    ),
    true("unit-distance-from-similarity", eq(sq(va - vb), 2 - 2 * dot(va, vb)), Eq(sq(va), 1), Eq(sq(vb), 1)),
    true(
        "score-of-noised-sample",
        eq(D(-sq(vx - sqrt(rho) * va) / (2 * (1 - rho)), vx), -vb / sqrt(1 - rho)),
        rho < 1,
        Eq(vx, sqrt(rho) * va + sqrt(1 - rho) * vb),
    ),
    true(
        "boltzmann-free-energy",
        eq(
            D(dot(OneMatrix(k, 1), (W.T * vx).applyfunc(lambda e: log(1 + exp(e)))), W),
            vx * (W.T * vx).applyfunc(sigmoid).T,
        ),
    ),
    # Sums and products
    true(
        "entropy-of-independent-pair",
        eq(joint, sum_s(p[s] * log(p[s])) + sum_l(q[l] * log(q[l]))),
        simplex(p),
        Eq(sum_l(q[l]), 1),
    ),
    true("divergence-from-uniform", eq(sum_s(p[s] * log(k * p[s])), log(k) + sum_s(p[s] * log(p[s]))), simplex(p)),
    true("contrastive-loss-by-negatives", eq(contrast, log(1 + Sum(exp((z[s] - z[1]) / tau), (s, 2, k))))),
    true(
        "noise-schedule-recursion",
        eq(1 - Product(w[l], (l, 1, n)), w[n] * (1 - Product(w[l], (l, 1, n - 1))) + 1 - w[n]),
    ),
    true("local-field", eq(D(spins, y[j]), 2 * sum_r(E[j, r] * y[r])), Eq(E[i, r], E[r, i]), *within(j, m)),
    true(
        "cut-size-from-spins",
        eq(sum_i(sum_r(R[i, r] * (y[i] - y[r]) ** 2)), 2 * sum_i(sum_r(R[i, r] * (1 - y[i] * y[r])))),
        spin(y[i]),
    ),
    true("perplexity", eq(exp(-sum_i(log(p[label[i]])) / m), Product(p[label[i]], (i, 1, m)) ** (-1 / m)), labelled),
    true(
        "edges-counted-twice",
        eq(sum_i(sum_r((1 - delta(i, r)) * (x[i] - x[r]) ** 2)), 2 * sum_i(Sum((x[i] - x[r]) ** 2, (r, i + 1, m)))),
    ),
    # Functions
    true(
        "log-partition-slope",
        eq(D(log(partition), theta), -sum_s(exp(-F(theta, s)) * D(F(theta, s), theta)) / partition),
    ),
    true("student-kernel-slope", eq(D(log(1 / (1 + (a - b) ** 2)), a), -2 * (a - b) / (1 + (a - b) ** 2))),
    true(
        "denoising-posterior-variance",
        eq(1 / (alpha / (1 - alpha) + 1 / (1 - rho)), (1 - alpha) * (1 - rho) / (1 - alpha * rho)),
        alpha < 1,
        rho < 1,
    ),
    true(
        "total-variation-by-overlap",
        eq(sum_s(Abs(p[s] - q[s])) / 2, 1 - sum_s(Min(p[s], q[s]))),
        simplex(p),
        simplex(q),
    ),
    true("chi-squared-recurrence", eq(2 ** (k / 2 + 1) * gamma(k / 2 + 1), k * 2 ** (k / 2) * gamma(k / 2))),
    # Inequalities
    true("entropy-at-most-uniform", le(-sum_s(p[s] * log(p[s])), log(k)), simplex(p)),
    true("contrastive-loss-nonnegative", le(0, contrast)),
    true("bhattacharyya-at-most-one", le(sum_s(sqrt(p[s] * q[s])), 1), simplex(p), simplex(q)),
    true("graph-energy-nonnegative", le(0, sum_i(sum_r(R[i, r] * (x[i] - x[r]) ** 2)))),
    true("channel-capacity-positive", lt(0, log(det(In + S))), definite(S)),
    # Integrals, series and limits
    true("gumbel-mass", eq(on_line(gumbel), 1)),
    true("exponential-entropy", eq(on_ray(-lam * exp(-lam * a) * (log(lam) - lam * a)), 1 - log(lam))),
    true(
        "two-noising-steps", eq(on_line(normal(b, a, sigma) * normal(a, 0, tau)), normal(b, 0, sqrt(sigma**2 + tau**2)))
    ),
    true("zero-log-zero", eq(Limit(a * log(a), a, 0, "+"), 0)),
    # Statements
    true(
        "best-discriminator",
        le(critic, alpha * log(alpha / (alpha + beta)) + beta * log(beta / (alpha + beta))),
        rho < 1,
    ),
    true(
        "sample-from-noise-estimate",
        Equivalent(eq(a, sqrt(rho) * b + sqrt(1 - rho) * h), eq(b, (a - sqrt(1 - rho) * h) / sqrt(rho))),
        rho < 1,
    ),
    true("gumbel-inverse-transform", Equivalent(eq(exp(-exp(-a)), rho), eq(a, -log(-log(rho)))), rho < 1),
    true(
        "signal-to-noise-rises",
        Implies(lt(alpha, beta), lt(alpha / (1 - alpha), beta / (1 - beta))),
        alpha < 1,
        beta < 1,
    ),
    # Mistakes
    false(
        "directed-laplacian-form",
        eq(quad(vx, laplacian), Sum(A[i, r] * (vx[i, 0] - vx[r, 0]) ** 2, (i, 0, n - 1), (r, 0, n - 1)) / 2),
    ),
    false("planar-flow-determinant-power", eq(det(planar), (1 + t * dot(vb, va)) ** n)),
    false("cosine-gradient-fixed-norm", eq(D(cosine, va), vb / sqrt(sq(va) * sq(vb))), sq(va) > 0, sq(vb) > 0),
    false("local-field-any-couplings", eq(D(spins, y[j]), 2 * sum_r(E[j, r] * y[r])), *within(j, m)),
    false(
        "divergence-is-symmetric",
        eq(sum_s(p[s] * log(p[s] / q[s])), sum_s(q[s] * log(q[s] / p[s]))),
        simplex(p),
        simplex(q),
    ),
    false(
        "log-partition-slope-sign",
        eq(D(log(partition), theta), sum_s(exp(-F(theta, s)) * D(F(theta, s), theta)) / partition),
    ),
    false("contrastive-loss-positive", lt(0, contrast)),
    false("noise-scales-add", eq(on_line(normal(b, a, sigma) * normal(a, 0, tau)), normal(b, 0, sigma + tau))),
    false("differential-entropy-nonnegative", le(0, log(2 * pi * exp(1) * sigma**2) / 2)),
    # Undefined somewhere
    unsafe("composed-flows-may-reflect", eq(log(det(A * B)), log(det(A)) + log(det(B))), invertible(A), invertible(B)),
    unsafe("cosine-of-a-zero-vector", le(cosine, 1)),
    unsafe("random-walk-isolated-node", eq(sum_r(E[j, r] / sum_i(E[j, i])), 1), E[i, r] >= 0, *within(j, m)),
]
