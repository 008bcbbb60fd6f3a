"""Neural networks: normalisation, attention, activations, recurrence and optimisers."""

# ruff: noqa: F403, F405

from benchmarks.steps.vocabulary import *

centred = x[i] - mean(x)
variance = sum_r((x[r] - mean(x)) ** 2) / m
rms = sqrt(sum_l(x[l] ** 2) / n + eps)
attention = exp(z[s]) / sum_c(exp(z[c]))
context = sum_s(attention * v[s])
log_sum_exp = log(sum_s(exp(z[s])))
softplus = log(1 + exp(a))
cdf = (1 + erf(a / sqrt(2))) / 2
state = (A * vx + vb).applyfunc(tanh)
gate = va.applyfunc(sigmoid)
rotation = Matrix([[cos(t), -sin(t)], [sin(t), cos(t)]])

CASES = [
    # Matrices
    true("dense-layer-bias-gradient", eq(D(dot(Y, X * W + OneMatrix(m, 1) * vz.T), vz), Y.T * OneMatrix(m, 1))),
    true("attention-scores-by-query-weights", eq(D(dot(G, X * W * V.T * X.T), W), X.T * G * X * V)),
    true(
        "residual-block-jacobian",
        eq(D(vx + A * vx.applyfunc(tanh), vx), In + diag(ones - HadamardPower(vx.applyfunc(tanh), 2)) * A.T),
    ),
    true("recurrent-weight-gradient", eq(D(va.T * state, A), had(va, ones - had(state, state)) * vx.T)),
    true(
        "gate-gradient", eq(D(vw.T * (had(gate, vx) + had(ones - gate, vb)), va), had(vw, vx - vb, gate, ones - gate))
    ),
    true("orthogonality-penalty", eq(D(sq(W.T * W - Ik), W), 4 * W * (W.T * W - Ik))),
    true("low-rank-adapter-gradient", eq(D(sq((A + W * V.T) * vx - vb) / 2, W), ((A + W * V.T) * vx - vb) * vx.T * V)),
    true(
        "weight-normalisation",
        eq(D(dot(va, vw) / sqrt(sq(vw)), vw), va / sqrt(sq(vw)) - dot(va, vw) * vw / sq(vw) ** Rational(3, 2)),
        sq(vw) > 0,
    ),
    true("orthogonal-recurrence-keeps-norm", eq(sq(U**3 * vx), sq(vx)), orthogonal(U)),
    true("dropout-mask-as-diagonal", eq(had(va * vb.T, A), diag(va) * A * diag(vb))),
    true("rotary-positions-are-relative", eq(rotation.subs(t, a).T * rotation.subs(t, b), rotation.subs(t, b - a))),
    true("linear-recurrence-unrolls", eq(A * (A**k * vx + vb) + vb, A ** (k + 1) * vx + (A + In) * vb)),
    # Sums and products
    true("batch-variance-slope", eq(D(variance, x[j]), 2 * (x[j] - mean(x)) / m), *within(j, m)),
    true("batch-norm-second-moment", eq(sum_i((centred / sqrt(variance + eps)) ** 2) / m, variance / (variance + eps))),
    true(
        "rms-norm-jacobian",
        eq(D(x[o] / rms, x[j]), delta(o, j) / rms - x[o] * x[j] / (n * rms**3)),
        *within(j, n),
        *within(o, n),
    ),
    true("attention-by-score", eq(D(context, z[j]), attention.subs(s, j) * (v[j] - context)), *within(j, k)),
    true(
        "convolution-kernel-gradient",
        eq(D(sum_i(y[i] * sum_l(u[l] * x[i + l - 1])), u[j]), sum_i(y[i] * x[i + j - 1])),
        *within(j, n),
    ),
    true(
        "causal-mask-gradient",
        eq(D(sum_i(y[i] * Sum(M[i, r] * v[r], (r, 1, i))), v[j]), Sum(y[i] * M[i, j], (i, j, m))),
        *within(j, m),
    ),
    true("adam-bias-correction", eq((1 - beta) * sum_l(beta ** (n - l)), 1 - beta**n)),
    true(
        "label-smoothing",
        eq(sum_s(((1 - eps) * delta(s, j) + eps / k) * log(p[s])), (1 - eps) * log(p[j]) + eps * sum_s(log(p[s])) / k),
        *within(j, k),
    ),
    # Functions
    true(
        "swish-slope",
        eq(
            D(a * sigmoid(beta * a), a),
            beta * a * sigmoid(beta * a) + sigmoid(beta * a) * (1 - beta * a * sigmoid(beta * a)),
        ),
    ),
    true("gelu-slope", eq(D(a * cdf, a), cdf + a * normal(a, 0, 1))),
    true("stable-softplus", eq(softplus, Max(a, 0) + log(1 + exp(-Abs(a))))),
    true("elu-slope", eq(D(Piecewise((a, a > 0), (exp(a) - 1, True)), a), Piecewise((1, a > 0), (exp(a), True)))),
    true("two-layer-chain-rule", eq(D(f(b * g(t * a)), t) * t, a * D(f(b * g(t * a)), a))),
    # Inequalities
    true("softplus-above-relu", lt(Max(0, a), softplus)),
    true("saturation-bounds-the-slope", le(D(sigmoid(a), a), Rational(1, 4))),
    true("log-sum-exp-above-each-score", le(z[j], log_sum_exp), *within(j, k)),
    true("layer-gain-bound", le(sq(X * vx), sq(X) * sq(vx))),
    true("clipped-gradient-norm", le(Abs(a * Min(1, tau / Abs(a))), tau), Ne(a, 0)),
    # Integrals, series and limits
    true("he-initialisation", eq(on_ray(a**2 * normal(a, 0, sigma)), sigma**2 / 2)),
    true("glorot-uniform-variance", eq(Integral(a**2 / (2 * tau), (a, -tau, tau)), tau**2 / 3)),
    true("momentum-mean-delay", eq(Sum((1 - beta) * i * beta**i, (i, 0, oo)), beta / (1 - beta)), beta < 1),
    true("sharp-softplus-limit", eq(Limit(log(1 + exp(beta * lam)) / beta, beta, oo), lam)),
    # Statements
    true("inverse-softplus", Equivalent(eq(softplus, lam), eq(a, log(exp(lam) - 1)))),
    true("tanh-rises", Implies(lt(a, b), lt(tanh(a), tanh(b)))),
    true("relu-is-convex", le(Max(0, t * a + (1 - t) * b), t * Max(0, a) + (1 - t) * Max(0, b)), unit(t)),
    true(
        "temperature-keeps-the-order",
        Equivalent(
            le(exp(z[j] / tau) / sum_s(exp(z[s] / tau)), exp(z[o] / tau) / sum_s(exp(z[s] / tau))), le(z[j], z[o])
        ),
        *within(j, k),
        *within(o, k),
    ),
    # Mistakes
    false("attention-scores-lost-transpose", eq(D(dot(G, X * W * V.T * X.T), W), X.T * G.T * X * V)),
    false(
        "residual-jacobian-order",
        eq(D(vx + A * vx.applyfunc(tanh), vx), In + A.T * diag(ones - HadamardPower(vx.applyfunc(tanh), 2))),
    ),
    false("orthogonality-penalty-lost-two", eq(D(sq(W.T * W - Ik), W), 2 * W * (W.T * W - Ik))),
    false("batch-norm-ignores-epsilon", eq(sum_i((centred / sqrt(variance + eps)) ** 2) / m, 1)),
    false(
        "causal-mask-gradient-looks-back",
        eq(D(sum_i(y[i] * Sum(M[i, r] * v[r], (r, 1, i))), v[j]), Sum(y[i] * M[i, j], (i, 1, j))),
        *within(j, m),
    ),
    false("adam-bias-off-by-one", eq((1 - beta) * sum_l(beta ** (n - l)), 1 - beta ** (n - 1))),
    false("gelu-is-a-sigmoid", eq(a * cdf, a * sigmoid(Rational(1702, 1000) * a))),
    false("swish-rises", Implies(lt(a, b), lt(a * sigmoid(a), b * sigmoid(b)))),
    false("he-initialisation-lost-half", eq(on_ray(a**2 * normal(a, 0, sigma)), sigma**2)),
    # Undefined somewhere
    unsafe("batch-norm-without-epsilon", eq(sum_i((centred / sqrt(variance)) ** 2), m)),
    unsafe("leaky-relu-at-zero", eq(D(Max(a, rho * a), a), Piecewise((1, a > 0), (rho, True))), rho < 1),
    unsafe("momentum-series-any-decay", eq(Sum(beta**i, (i, 0, oo)) * (1 - beta), 1)),
]
