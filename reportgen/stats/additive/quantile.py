"""A quantile of y as an additive model, by a smoothed check loss (He, Pan, Tan and Zhou 2023)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from reportgen.stats.additive.blocks import BlockDesign
from reportgen.stats.additive.fit import AdditiveFit, fit_additive, step
from reportgen.stats.additive.penalties import Problem, Smooth
from reportgen.stats.arrays import Vector
from reportgen.stats.families import GAUSSIAN, POISSON

MOST_STEPS = 40
TUNED_STEPS = 12


def fit_quantile(
    design: BlockDesign, y: Vector, prior: Vector, probability: float, smooths: Sequence[Smooth]
) -> tuple[AdditiveFit, Vector]:
    """And the weight of each row's residual in its score.

    Residuals are measured in a smooth estimate of their own size, so the density at the quantile is one number, and
    every step has the same X'WX.
    """
    rows, bounded = len(y), np.clip(y, *np.quantile(y, [0.02, 0.98]))
    pilot = fit_additive(design, bounded, prior, GAUSSIAN, smooths)
    distances = np.abs(bounded - pilot.predictor)
    distances += distances.mean() / 20 + 1e-9 * y.std()
    size = POISSON.mean(fit_additive(design, distances, prior, POISSON, smooths).predictor)
    weights = prior / size**2
    gram, free = design.gram(weights), len(pilot.live) - sum(len(smooth.columns) for smooth in smooths)
    predictor = pilot.predictor + size * np.quantile((y - pilot.predictor) / size, probability)
    tail, fit, damping = min(probability, 1 - probability), pilot, 1.0
    # Hall and Sheather's rate for the density. The loss itself is smoothed less, which keeps its bias out of sight.
    reach, last = min((tail**2 * 8 / rows) ** (1 / 3), tail * 0.9), np.inf
    for count in range(MOST_STEPS):
        standard = (y - predictor) / size
        low, high = np.quantile(standard[:: max(rows // 50_000, 1)], [probability - reach, probability + reach])
        sparsity = max(high - low, 1e-3) / (2 * reach)
        signs = probability - expit(-standard / (sparsity * reach / 4))
        working = predictor + signs * size * sparsity
        problem = Problem(gram, design.sums(weights * working), float(weights @ working**2), rows - free, None)
        penalties, solver = step(design, problem, smooths, fit.penalties, pilot.live, tune=int(count < TUNED_STEPS))
        coefficients = solver @ (problem.moments @ solver)
        fitted = design.times(coefficients)
        scores = weights * (working - fitted)
        fit = AdditiveFit(design, tuple(smooths), penalties, coefficients, solver, pilot.live, fitted, weights, scores)
        # In squared standard errors.
        moved = float(weights @ (fitted - predictor) ** 2) / (sparsity**2 * tail * prior.mean())
        if moved < 0.01:
            break
        damping, last = damping / (2 if moved > last else 1), moved
        predictor = predictor + damping * (fitted - predictor)
    return fit, weights
