"""How much of y's variation a model loses without each column. A category counts as one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from reportgen.models.additive import AdditiveModel
from reportgen.stats.additive.fit import fit_additive
from reportgen.stats.arrays import Vector
from reportgen.stats.families import GAUSSIAN

MOST_REFITS = 12


@dataclass(frozen=True)
class Importance:
    model: AdditiveModel
    columns: tuple[str, ...]

    @cached_property
    def shares(self) -> dict[str, float]:
        """The fall in R squared, largest first."""
        model, lost = self.model, {}
        for name in self.columns:
            # Of many columns, each refit would cost a whole fit. The rise in the penalised squares needs none.
            if model.iterated is None or (model.family is GAUSSIAN and len(self.columns) > MOST_REFITS):
                lost[name] = float(np.sum(self._removed(name) ** 2))
            else:
                lost[name] = max(float(self._squares_without(name).sum()) - model.residual_squares, 0)
        return {name: lost[name] / model.total_squares for name in sorted(lost, key=lost.__getitem__, reverse=True)}

    def lead_p_value(self) -> float:
        """That the first two matter equally, by a paired test of their squared errors (Diebold and Mariano 1995)."""
        first, second, *_ = self.shares
        gaps, units = self._squares_without(first) - self._squares_without(second), self.model.engine.dependence.units
        totals = gaps if units is None else np.bincount(units, gaps)
        error = totals.std(ddof=1) / np.sqrt(len(totals))
        return float(2 * stdtr(len(totals) - 1, -abs(totals.mean()) / error)) if error else 1.0

    def _removed(self, name: str) -> Vector:
        """The part of a least-squares fit's coordinates that only this column supplies."""
        model = self.model
        own = model.solver[model.design.predictor(name).columns]
        basis = np.linalg.qr(own[own.any(axis=1)].T)[0]
        return np.asarray(basis @ (model.coordinates @ basis))

    def _squares_without(self, name: str) -> Vector:
        model, fit = self.model, self.model.iterated
        if fit is None:
            return np.square(model.fit.residuals + model.fit.basis @ self._removed(name))
        y, own = (
            model.sample.data.columns[model.y.name].scaled,
            np.arange(len(model.beta))[model.design.predictor(name).columns],
        )
        refit = fit_additive(fit.design, y, model.sample.prior, model.family, fit.smooths, fit, without=own)
        return model.sample.prior * np.square(y - model.family.mean(refit.predictor))
