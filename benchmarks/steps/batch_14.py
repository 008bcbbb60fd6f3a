"""Embeddings, matrix factorisation, signals, flow matching and the training of language models."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

centring = In - ones * ones.T / n
distances = va * ones.T + ones * va.T - 2 * W * W.T
correlation = dot(vw, C * vx) / sqrt(quad(vw, S))
cayley = (In - (A - A.T)) * Inverse(In + A - A.T)
skip_gram = log(sigmoid(dot(va, vx))) + log(sigmoid(-dot(vb, vx)))
shear = Matrix([[1, 0], [h, exp(t)]])
rebuilt = sum_c(P[i, c] * R[c, l])
poisson_loss = sum_i(sum_l(rebuilt - M[i, l] * log(rebuilt)))
distillation = -sum_s(p[s] * log(exp(z[s] / tau) / sum_c(exp(z[c] / tau))))
tilted = q[s] * exp(u[s] / beta) / sum_c(q[c] * exp(u[c] / beta))
focal = -((1 - rho) ** alpha) * log(rho)
annealed = alpha * (1 + cos(pi * t / tau)) / 2
older = sum_s(exp(z[s] - a))

CASES = [
    # Matrices
    true(
        "double-centring-recovers-the-gram-matrix",
        eq(-centring * distances * centring / 2, centring * W * W.T * centring),
    ),
    true("locally-linear-embedding-cost", eq(sq(W - A * W), tr(W.T * (In - A).T * (In - A) * W))),
    true(
        "canonical-correlation-gradient",
        eq(D(correlation, vw), C * vx / sqrt(quad(vw, S)) - correlation * S * vw / quad(vw, S)),
        definite(S),
        sq(vw) > 0,
    ),
    true(
        "alternating-least-squares-step",
        eq((W * V.T - A) * V + lam * W, ZeroMatrix(n, k)),
        Eq(W, A * V * Inverse(V.T * V + lam * Ik)),
    ),
    true("factors-are-not-unique", eq(B * C.T, S * U.T), invertible(A), Eq(B, S * A), Eq(C, U * A.I.T)),
    true("cayley-transform-is-orthogonal", eq(cayley.T * cayley, In)),
    true("oja-update-is-tangent", eq(dot(vw, dot(vw, vx) * (vx - dot(vw, vx) * vw)), 0), Eq(sq(vw), 1)),
    true(
        "negative-sampling-gradient", eq(D(skip_gram, vx), (1 - sigmoid(dot(va, vx))) * va - sigmoid(dot(vb, vx)) * vb)
    ),
    true("delta-rule-memory", eq(A - beta * (A * va - vb) * va.T, A * (In - beta * va * va.T) + beta * vb * va.T)),
    true("redundancy-penalty-gradient", eq(D(sq(W.T * S * V - Ik), V), 2 * S.T * W * (W.T * S * V - Ik))),
    true(
        "smoothing-migrates-the-scale", eq(X * Inverse(diag(va.applyfunc(exp))) * (diag(va.applyfunc(exp)) * W), X * W)
    ),
    true("coupling-layer-log-determinant", eq(log(det(shear)), t)),
    # Sums and products
    true(
        "nonnegative-factor-slope",
        eq(D(poisson_loss, P[j, o]), sum_l(R[o, l]) - sum_l(R[o, l] * M[j, l] / sum_c(P[j, c] * R[c, l]))),
        *within(j, m),
        *within(o, k),
    ),
    true(
        "distillation-gradient",
        eq(D(distillation, z[j]), (exp(z[j] / tau) / sum_c(exp(z[c] / tau)) - p[j]) / tau),
        simplex(p),
        *within(j, k),
    ),
    true("running-softmax-normaliser", eq(Sum(exp(z[s] - b), (s, 1, k + 1)), exp(a - b) * older + exp(z[k + 1] - b))),
    true("linear-attention-reassociates", eq(sum_i(sum_l(u[l] * M[i, l]) * v[i]), sum_l(u[l] * sum_i(M[i, l] * v[i])))),
    true(
        "value-of-the-regularised-policy",
        eq(sum_s(tilted * (u[s] - beta * log(tilted / q[s]))), beta * log(sum_s(q[s] * exp(u[s] / beta)))),
    ),
    true("convolution-commutes", eq(Sum(u[l] * x[n - l], (l, 0, n)), Sum(u[n - l] * x[l], (l, 0, n)))),
    true(
        "haar-step-keeps-energy",
        eq(
            sum_l(((x[2 * l - 1] + x[2 * l]) / sqrt(2)) ** 2 + ((x[2 * l - 1] - x[2 * l]) / sqrt(2)) ** 2),
            Sum(x[l] ** 2, (l, 1, 2 * n)),
        ),
    ),
    true(
        "pass-rate-estimator-as-a-product",
        eq(binomial(m - k, n) / binomial(m, n), Product(1 - n / i, (i, m - k + 1, m))),
        n + k <= m,
    ),
    # Functions
    true(
        "focal-loss-slope", eq(D(focal, rho), (1 - rho) ** (alpha - 1) * (alpha * log(rho) - (1 - rho) / rho)), rho < 1
    ),
    true("cosine-schedule-as-a-square", eq(annealed, alpha * cos(pi * t / (2 * tau)) ** 2)),
    true("straight-path-velocity", eq((b - h) / (1 - t), b - a), t < 1, Eq(h, (1 - t) * a + t * b)),
    true(
        "gaussian-solves-the-heat-equation", eq(D(normal(a, mu, sqrt(tau)), tau), D(normal(a, mu, sqrt(tau)), a, a) / 2)
    ),
    true(
        "preference-cancels-the-partition",
        eq(
            sigmoid(beta * log(p[1] * lam / q[1]) - beta * log(p[2] * lam / q[2])),
            1 / (1 + (p[2] * q[1] / (p[1] * q[2])) ** beta),
        ),
    ),
    # Inequalities
    true("factor-norms-bound-the-trace", le(tr(W * V.T), (sq(W) + sq(V)) / 2)),
    true("focal-loss-below-log-loss", le(focal, -log(rho)), rho < 1),
    true("euclidean-norm-below-absolute-sum", le(sqrt(sum_l(x[l] ** 2)), sum_l(Abs(x[l])))),
    true("speculative-acceptance-at-most-one", le(sum_s(q[s] * Min(1, p[s] / q[s])), 1), simplex(p), simplex(q)),
    true(
        "multiplicative-update-majorises",
        le(sum_s(w[s] * u[s]) ** 2, sum_s(w[s] * q[s]) * sum_s(w[s] * u[s] ** 2 / q[s])),
    ),
    # Integrals, series and limits
    true("harmonics-have-equal-power", eq(Integral(sin(n * a) ** 2, (a, 0, 2 * pi)), pi)),
    true(
        "state-space-input-over-a-step",
        eq(Integral(exp(h * (tau - a)) * b, (a, 0, tau)), (exp(h * tau) - 1) * b / h),
        Ne(h, 0),
    ),
    true("logarithm-of-a-residual-flow", eq(Sum((-1) ** (i + 1) * t**i / i, (i, 1, oo)), log(1 + t)), Abs(t) < 1),
    true("sinc-at-the-origin", eq(Limit(sin(pi * lam * a) / (pi * a), a, 0, "+-"), lam)),
    # Statements
    true(
        "compute-optimal-model-size",
        Equivalent(
            eq(alpha * sigma / tau**alpha, beta * rho * (tau / lam) ** beta),
            eq(tau, (alpha * sigma * lam**beta / (beta * rho)) ** (1 / (alpha + beta))),
        ),
    ),
    true(
        "preference-loss-is-convex",
        le(-log(sigmoid(beta * (a + b) / 2)), -(log(sigmoid(beta * a)) + log(sigmoid(beta * b))) / 2),
    ),
    true(
        "triplet-loss-is-inactive",
        Equivalent(eq(Max(0, sq(vx - va) - sq(vx - vb) + alpha), 0), le(sq(vx - va) + alpha, sq(vx - vb))),
    ),
    true("hard-threshold-keeps-large-entries", Equivalent(lt(lam, b**2 / 2), lt(sqrt(2 * lam), Abs(b)))),
    # Mistakes
    false("trace-of-a-square-is-a-norm", le(0, tr(A**2))),
    false(
        "delta-rule-erases-on-the-left",
        eq(A - beta * (A * va - vb) * va.T, (In - beta * va * va.T) * A + beta * vb * va.T),
    ),
    false(
        "negative-sample-pulls-closer",
        eq(D(skip_gram, vx), (1 - sigmoid(dot(va, vx))) * va + sigmoid(dot(vb, vx)) * vb),
    ),
    false(
        "distillation-lost-temperature",
        eq(D(distillation, z[j]), exp(z[j] / tau) / sum_c(exp(z[c] / tau)) - p[j]),
        simplex(p),
        *within(j, k),
    ),
    false(
        "running-softmax-rescaled-backwards",
        eq(Sum(exp(z[s] - b), (s, 1, k + 1)), exp(b - a) * older + exp(z[k + 1] - b)),
    ),
    false(
        "quantisation-errors-do-not-add",
        le(Abs(sum_l((u[l] - v[l]) * x[l])), eps * Abs(sum_l(x[l]))),
        Abs(u[l] - v[l]) <= eps,
    ),
    false("absolute-sum-below-euclidean-norm", le(sum_l(Abs(x[l])), sqrt(sum_l(x[l] ** 2)))),
    false("hard-threshold-at-the-penalty", Equivalent(lt(lam, b**2 / 2), lt(lam, Abs(b)))),
    false("residual-flow-series-lost-signs", eq(Sum(t**i / i, (i, 1, oo)), log(1 + t)), Abs(t) < 1),
    # Undefined somewhere
    unsafe(
        "alternating-step-without-a-penalty",
        eq(tr(V * Inverse(V.T * V) * V.T * A), tr(Inverse(V.T * V) * V.T * A * V)),
        k <= n,
    ),
    unsafe("state-space-step-of-an-integrator", eq(Integral(exp(h * a), (a, 0, tau)), (exp(h * tau) - 1) / h), h <= 0),
    unsafe(
        "group-advantages-with-equal-rewards",
        eq(sum_i((y[i] - mean(y)) / sqrt(sum_r((y[r] - mean(y)) ** 2) / m)), 0),
        bit(y[i]),
        m >= 2,
    ),
]
