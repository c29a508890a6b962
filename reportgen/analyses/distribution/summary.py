"""The quantiles of one set of rows, as far as privacy lets them be shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from reportgen.analyses.base import Context
from reportgen.analyses.groups import Measure
from reportgen.analyses.sample import Sample
from reportgen.results.estimates import Estimate
from reportgen.stats.arrays import Vector
from reportgen.stats.quantiles import Quantiles

BOX = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Summary:
    """A quantile that privacy hides has no entry in `estimates`."""

    sample: Sample
    quantiles: Quantiles
    estimates: dict[float, Estimate]
    limits: tuple[float, float]  # The values that may be shown lie between these.

    @property
    def box(self) -> Vector | None:
        if 0.25 not in self.estimates or 0.75 not in self.estimates:
            return None
        return np.clip([self.quantiles.at(probability) for probability in BOX], *self.limits)

    def median_measure(self) -> Measure:
        median, error, below = self.quantiles.smooth_median()
        return Measure(self.estimates[0.5], below.degrees, below.scores, self.sample.cluster_values, (median, error))


def summarise(sample: Sample, y: str, probabilities: Sequence[float], context: Context) -> Summary:
    """The quartiles are always among the quantiles. Under privacy, a value needs `min_group` rows on each side."""
    values = sample.data.columns[y].values
    dependence = sample.dependence
    if dependence.time is not None:
        dependence = dependence.with_block_for(np.sign(values - np.median(values)))
    quantiles, depth = Quantiles(values, dependence), context.min_group or 1
    least, most = float(quantiles.ordered[depth - 1]), float(quantiles.ordered[-depth])
    estimates = {}
    for probability in sorted({*probabilities, *BOX[1:-1]}):
        if least <= (value := quantiles.at(probability)) <= most:
            low, high = (
                end if least <= end <= most else np.nan for end in quantiles.interval(probability, context.level)
            )
            error = (high - low) / (2 * ndtri((1 + context.level) / 2))
            estimates[probability] = context.estimate("quantile", value, error, low, high, at=probability)
    return Summary(sample, quantiles, estimates, (least, most))
