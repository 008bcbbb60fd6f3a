"""Kernel methods, Monte Carlo, optimal transport, ranking and concentration."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

centring = In - ones * ones.T / n
coupling = diag(va) * A * diag(vb)
rbf = exp(-sq(va - vb) / (2 * tau**2))
energy = quad(vx + t * C.I * va, S) / 2 + quad(va - t * S * vx, C.I) / 2
leapfrog = Matrix([[1 - eps**2 / 2, eps], [-eps + eps**3 / 4, 1 - eps**2 / 2]])
discrepancy = sum_l((sum_i(M[i, l]) / m - sum_s(E[s, l]) / k) ** 2)
same_sample = sum_i(sum_r(sum_l(M[i, l] * M[r, l]))) / m**2 + sum_s(sum_c(sum_l(E[s, l] * E[c, l]))) / k**2
across_samples = sum_i(sum_s(sum_l(M[i, l] * E[s, l]))) / (m * k)
interactions = sum_l(Sum(u[l] * x[l] * u[d] * x[d], (d, l + 1, n)))
lagged = sum_i(sum_r(w[Abs(i - r)]))
transport_dual = sum_i(p[i] * u[i]) + sum_s(q[s] * v[s]) - eps * sum_i(sum_s(exp((u[i] + v[s] - M[i, s]) / eps)))
margins = Eq(sum_s(P[i, s]), p[i]), Eq(sum_i(P[i, s]), q[s])

CASES = [
    # Matrices
    true(
        "centred-kernel-matrix",
        eq(
            centring * S * centring,
            S - ones * ones.T * S / n - S * ones * ones.T / n + quad(ones, S) * ones * ones.T / n**2,
        ),
    ),
    true(
        "kernel-ridge-objective-gradient",
        eq(D(sq(vb - S * va) + lam * quad(va, S), va), 2 * S * ((S + lam * In) * va - vb)),
        symmetric(S),
    ),
    true(
        "kernel-ridge-optimal-value",
        eq(sq(vb - S * va) + lam * quad(va, S), lam * quad(vb, (S + lam * In).I)),
        definite(S),
        Eq(va, (S + lam * In).I * vb),
    ),
    true("alignment-of-linear-kernels", eq(tr(X * X.T * Y * Y.T), sq(X.T * Y))),
    true(
        "kernel-eigenvector-gives-a-component", eq(X.T * X * vw, lam * vw), Eq(X * X.T * vy, lam * vy), Eq(vw, X.T * vy)
    ),
    true("stein-repulsion-term", eq(D(rbf, va), (vb - va) * rbf / tau**2)),
    true("sinkhorn-row-sums", eq(coupling * ones, had(va, A * vb))),
    true("transport-cost-by-scaling", eq(D(dot(C, coupling), va), had(C, A) * vb)),
    true(
        "linear-map-between-gaussians",
        eq(B * S * B.T, C),
        invertible(A),
        Eq(S, A * A.T),
        Eq(C, U * U.T),
        Eq(B, U * A.I),
    ),
    true(
        "hamiltonian-is-conserved",
        eq(D(energy, t), 0),
        symmetric(S),
        definite(C),
        Eq(t, 0),
    ),
    true("leapfrog-keeps-volume", eq(det(leapfrog), 1)),
    true("pairwise-ranking-gradient", eq(D(log(sigmoid(dot(vw, va - vb))), vw), sigmoid(dot(vw, vb - va)) * (va - vb))),
    # Sums and products
    true("mean-discrepancy-by-kernels", eq(discrepancy, same_sample - 2 * across_samples)),
    true("factorisation-machine-trick", eq(interactions, (sum_l(u[l] * x[l]) ** 2 - sum_l(u[l] ** 2 * x[l] ** 2)) / 2)),
    true("chain-variance-by-lag", eq(lagged, m * w[0] + 2 * Sum((m - d) * w[d], (d, 1, m - 1)))),
    true("self-normalised-error", eq(sum_i(w[i] * y[i]) / sum_i(w[i]) - mu, sum_i(w[i] / sum_r(w[r]) * (y[i] - mu)))),
    true(
        "potentials-see-only-the-margins",
        eq(sum_i(sum_s(P[i, s] * (u[i] + v[s]))), sum_i(p[i] * u[i]) + sum_s(q[s] * v[s])),
        *margins,
    ),
    true(
        "entropic-dual-slope",
        eq(D(transport_dual, v[j]), q[j] - sum_i(exp((u[i] + v[j] - M[i, j]) / eps))),
        *within(j, k),
    ),
    true(
        "bradley-terry-score",
        eq(
            D(sum_s(sum_c(R[s, c] * log(w[s] / (w[s] + w[c])))), w[j]),
            sum_c(R[j, c]) / w[j] - sum_c((R[j, c] + R[c, j]) / (w[j] + w[c])),
        ),
        *within(j, k),
    ),
    true(
        "fourier-features-depend-on-the-difference",
        eq(sum_l(cos(u[l] * a) * cos(u[l] * b) + sin(u[l] * a) * sin(u[l] * b)) / n, sum_l(cos(u[l] * (a - b))) / n),
    ),
    # Functions
    true(
        "metropolis-detailed-balance",
        eq(density(a) * Min(1, density(b) / density(a)), density(b) * Min(1, density(a) / density(b))),
    ),
    true("langevin-keeps-the-target", eq(D(D(f(a), a) * exp(-f(a)), a) + D(exp(-f(a)), a, a), 0)),
    true("tilted-proposal-weight", eq(normal(a, 0, 1) / normal(a, mu, 1), exp(mu**2 / 2 - mu * a))),
    true(
        "periodic-kernel-from-a-circle", eq((cos(a) - cos(b)) ** 2 + (sin(a) - sin(b)) ** 2, 4 * sin((a - b) / 2) ** 2)
    ),
    true(
        "bernoulli-cumulant-curvature",
        eq(D(log(1 - rho + rho * exp(t)), t, t), rho * (1 - rho) * exp(t) / (1 - rho + rho * exp(t)) ** 2),
        rho < 1,
    ),
    # Inequalities
    true("rademacher-is-sub-gaussian", le(cosh(t), exp(t**2 / 2))),
    true(
        "transport-weak-duality",
        le(sum_i(sum_s(P[i, s] * (u[i] + v[s]))), sum_i(sum_s(P[i, s] * M[i, s]))),
        u[i] + v[s] <= M[i, s],
    ),
    true("effective-dimension-below-trace", le(tr(S * (S + lam * In).I), tr(S) / lam), definite(S)),
    true(
        "divergence-below-chi-squared",
        le(sum_s(p[s] * log(p[s] / q[s])), sum_s((p[s] - q[s]) ** 2 / q[s])),
        simplex(p),
        simplex(q),
    ),
    true(
        "bounded-differences-of-a-mean",
        le(Abs(mean(x) - (sum_i(x[i]) - x[j] + b) / m), 1 / m),
        unit(x[i]),
        unit(b),
        *within(j, m),
    ),
    # Integrals, series and limits
    true(
        "gaussian-kernel-from-its-spectrum",
        eq(on_line(cos(a * b) * normal(a, 0, 1 / tau)), exp(-(b**2) / (2 * tau**2))),
    ),
    true(
        "epanechnikov-roughness",
        eq(Integral((3 * (1 - a**2 / tau**2) / (4 * tau)) ** 2, (a, -tau, tau)), 3 / (5 * tau)),
    ),
    true(
        "exponential-kernel-features",
        eq(Sum(a**i / sqrt(factorial(i)) * b**i / sqrt(factorial(i)), (i, 0, oo)), exp(a * b)),
        Ne(a, 0),
        Ne(b, 0),
    ),
    true(
        "chi-squared-moment-generating-function",
        eq(on_line(exp(t * a**2) * normal(a, 0, 1)), 1 / sqrt(1 - 2 * t)),
        t < half,
    ),
    # Statements
    true("chernoff-exponent-is-the-minimum", le(-(eps**2) / (2 * sigma**2), sigma**2 * t**2 / 2 - t * eps)),
    true("accept-in-log-space", Equivalent(lt(rho, Min(1, exp(a - b))), lt(log(rho), a - b)), rho < 1),
    true(
        "sorted-matching-is-cheaper",
        Implies(And(le(a, b), le(mu, nu)), le((a - mu) ** 2 + (b - nu) ** 2, (a - nu) ** 2 + (b - mu) ** 2)),
    ),
    true("box-muller-radius", Equivalent(eq(exp(-(tau**2) / 2), rho), eq(tau, sqrt(-2 * log(rho)))), rho < 1),
    # Mistakes
    false("kernel-centred-on-one-side", eq(centring * S * centring, S - ones * ones.T * S / n), symmetric(S)),
    false("stein-repulsion-attracts", eq(D(rbf, va), (va - vb) * rbf / tau**2)),
    false("sinkhorn-column-sums-lost-transpose", eq(coupling.T * ones, had(vb, A * va))),
    false("mean-discrepancy-lost-two", eq(discrepancy, same_sample - across_samples)),
    false("chain-variance-counts-lag-zero-twice", eq(lagged, 2 * Sum((m - d) * w[d], (d, 0, m - 1)))),
    false(
        "metropolis-with-an-uneven-proposal",
        eq(alpha * density(a) * Min(1, density(b) / density(a)), beta * density(b) * Min(1, density(a) / density(b))),
    ),
    false("rademacher-bound-too-tight", le(cosh(t), exp(t**2 / 4))),
    false(
        "importance-weights-have-small-second-moment", le(sum_s(q[s] * (p[s] / q[s]) ** 2), 1), simplex(p), simplex(q)
    ),
    false("spectrum-width-uninverted", eq(on_line(cos(a * b) * normal(a, 0, tau)), exp(-(b**2) / (2 * tau**2)))),
    # Undefined somewhere
    unsafe(
        "importance-weight-variance-narrow-proposal",
        eq(on_line(normal(a, 0, 1) ** 2 / normal(a, 0, sigma)), sigma**2 / sqrt(2 * sigma**2 - 1)),
    ),
    unsafe(
        "local-average-with-an-empty-window",
        eq(sum_i(Max(0, 1 - Abs(a - x[i]) / tau) / sum_r(Max(0, 1 - Abs(a - x[r]) / tau))), 1),
    ),
    unsafe(
        "nystrom-with-repeated-landmarks",
        le(quad(W.T * vx, Inverse(W.T * W)), sq(vx)),
        k <= n,
    ),
]
