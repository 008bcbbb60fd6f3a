"""Principal components, k-means, naive Bayes, Poisson and exponential models, and gradient descent."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

distortion = sum_i(sum_s(R[i, s] * (x[i] - u[s]) ** 2))
poisson = lam**i * exp(-lam) / factorial(i)
poisson_likelihood = Product(lam ** label[i] * exp(-lam) / factorial(label[i]), (i, 1, m))
marginal = W * W.T + sigma**2 * In
bowl = quad(vx, S) / 2 - dot(vb, vx)
class_count = sum_i(delta(label[i], j))

CASES = [
    # Matrices
    true("pca-reconstruction-error", eq(sq(vx - W * W.T * vx), sq(vx) - sq(W.T * vx)), Eq(W.T * W, Ik)),
    true("pca-lagrangian", eq(D(vw.T * S * vw - t * vw.T * vw, vw), 2 * (S - t * In) * vw), symmetric(S)),
    true("pca-variance-is-eigenvalue", eq(quad(vw, S), t), Eq(S * vw, t * vw), Eq(sq(vw), 1)),
    true("total-variance-under-rotation", eq(tr(U.T * S * U), tr(S)), orthogonal(U)),
    true("subspace-variance-gradient", eq(D(tr(W.T * S * W), W), 2 * S * W), symmetric(S)),
    true("linear-autoencoder-decoder", eq(D(sq(X - X * W * V.T), V), -2 * (X - X * W * V.T).T * X * W)),
    true("whitening", eq(B * S * B.T, In), invertible(A), Eq(S, A * A.T), Eq(B, A.I)),
    true("probabilistic-pca-normaliser", eq(D(log(det(marginal)), W), 2 * marginal.I * W)),
    true(
        "descent-error-recursion", eq(vx - alpha * (S * vx - vb) - vmu, (In - alpha * S) * (vx - vmu)), Eq(vb, S * vmu)
    ),
    true("determinant-from-spectrum", eq(det(U * diag(va) * U.T), Product(va[l, 0], (l, 0, n - 1))), orthogonal(U)),
    true(
        "projected-energy-by-entry",
        eq(D(sq(X * vw), X[j, o]), 2 * (X * vw)[j, 0] * vw[o, 0]),
        *within(j, m - 1, 0),
        *within(o, n - 1, 0),
    ),
    true("bowl-hessian", eq(D(bowl, vx, vx), (S + S.T) / 2)),
    # Sums and products
    true("centroid-gradient", eq(D(distortion, u[j]), 2 * sum_i(R[i, j] * (u[j] - x[i]))), *within(j, k)),
    true("scatter-as-pair-distances", eq(sum_i(sum_r((x[i] - x[r]) ** 2)), 2 * m * sum_i((x[i] - mean(x)) ** 2))),
    true(
        "hard-assignments",
        eq(sum_i(sum_s(delta(label[i], s) * (x[i] - u[s]) ** 2)), sum_i((x[i] - u[label[i]]) ** 2)),
        labelled,
    ),
    true("class-prior-by-counts", eq(sum_i(log(p[label[i]])), sum_s(sum_i(delta(label[i], s)) * log(p[s]))), labelled),
    true("laplace-smoothing-normalises", eq(sum_s((w[s] + 1) / (sum_c(w[c]) + k)), 1)),
    true("running-centroid", eq(Sum(x[i], (i, 1, m + 1)) / (m + 1), mean(x) + (x[m + 1] - mean(x)) / (m + 1))),
    true(
        "descent-gaps-telescope",
        eq(sum_l((x[l - 1] - mu) ** 2 - (x[l] - mu) ** 2), (x[0] - mu) ** 2 - (x[n] - mu) ** 2),
    ),
    true("class-prior-score", eq(D(sum_i(log(p[label[i]])), p[j]), class_count / p[j]), labelled, *within(j, k)),
    # Functions
    true("poisson-score", eq(D(log(poisson_likelihood), lam), sum_i(label[i]) / lam - m), label[i] >= 0),
    true("poisson-ratio", eq(poisson.subs(i, count + 1), lam / (count + 1) * poisson.subs(i, count))),
    true(
        "gaussian-naive-bayes-log-odds",
        eq(log(normal(a, mu, sigma) / normal(a, nu, sigma)), (mu - nu) * (a - (mu + nu) / 2) / sigma**2),
    ),
    true("line-search-slope", eq(D(f(a - t * b) ** 2, t), -2 * b * f(a - t * b) * D(f(a - t * b), a))),
    true("nearer-of-two-centroids", eq(Min((a - b) ** 2, (a + b) ** 2), a**2 + b**2 - 2 * Abs(a * b))),
    # Inequalities
    true("mean-minimises-distortion", le(sum_i((x[i] - mean(x)) ** 2), sum_i((x[i] - b) ** 2))),
    true("projection-shortens", le(sq(W.T * vx), sq(vx)), Eq(W.T * W, Ik)),
    true(
        "descent-step-decreases", le(-alpha * a**2 + beta * alpha**2 * a**2 / 2, -alpha * a**2 / 2), alpha * beta <= 1
    ),
    true("linear-rate-below-exponential", le((1 - rho) ** n, exp(-rho * n)), rho < 1),
    true("poisson-deviance-nonnegative", le(0, sum_i(p[i] * log(p[i] / q[i]) - p[i] + q[i]))),
    # Integrals, series and limits
    true("poisson-mass", eq(Sum(poisson, (i, 0, oo)), 1)),
    true("poisson-mean", eq(Sum(i * poisson, (i, 0, oo)), lam)),
    true("exponential-variance", eq(on_ray((a - 1 / lam) ** 2 * lam * exp(-lam * a)), 1 / lam**2)),
    true("no-arrivals-limit", eq(Limit((1 + lam / tau) ** -tau, tau, oo), exp(-lam))),
    # Statements
    true("rate-estimate", Equivalent(eq(m / lam - sum_i(w[i]), 0), eq(lam, 1 / mean(w)))),
    true("bisector", Equivalent(le(sq(vx - va), sq(vx - vb)), le(2 * dot(vb - va, vx), sq(vb) - sq(va)))),
    true("stable-step-sizes", Equivalent(lt(Abs(1 - alpha * lam), 1), lt(alpha, 2 / lam))),
    true("survival-falls", Implies(lt(a, b), lt(exp(-lam * b), exp(-lam * a)))),
    # Mistakes
    false("reconstruction-without-orthonormality", eq(sq(vx - W * W.T * vx), sq(vx) - sq(W.T * vx))),
    false("projector-is-identity", eq(W * W.T, In), Eq(W.T * W, Ik)),
    false("probabilistic-pca-lost-two", eq(D(log(det(marginal)), W), marginal.I * W)),
    false("pair-distances-counted-once", eq(sum_i(sum_r((x[i] - x[r]) ** 2)), m * sum_i((x[i] - mean(x)) ** 2))),
    false("laplace-smoothing-adds-one", eq(sum_s((w[s] + 1) / (sum_c(w[c]) + 1)), 1)),
    false("running-centroid-old-count", eq(Sum(x[i], (i, 1, m + 1)) / (m + 1), mean(x) + (x[m + 1] - mean(x)) / m)),
    false(
        "descent-step-too-long", le(-alpha * a**2 + beta * alpha**2 * a**2 / 2, -alpha * a**2 / 2), alpha * beta <= 2
    ),
    false("poisson-second-moment", eq(Sum(i**2 * poisson, (i, 0, oo)), lam**2)),
    false("stable-steps-include-the-edge", Equivalent(lt(Abs(1 - alpha * lam), 1), le(alpha, 2 / lam))),
    # Undefined somewhere
    unsafe(
        "centroid-of-empty-cluster",
        eq(sum_i(delta(label[i], j) * (x[i] - sum_r(delta(label[r], j) * x[r]) / sum_r(delta(label[r], j)))), 0),
        labelled,
        *within(j, k),
    ),
    unsafe("precision-of-sample-covariance", eq(D(log(det(X.T * X)), X), 2 * X * Inverse(X.T * X))),
    unsafe("exponential-mass-any-rate", eq(on_ray(t * exp(-t * a)), 1), Ne(t, 0)),
]
