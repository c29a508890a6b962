"""One curve, fitted as its keys ask."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analyses.curve.keys import Curve
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.estimands.claims import Claim
from reportgen.estimands.comparisons import comparisons
from reportgen.estimands.gradients import SUMMARIES, Gradients
from reportgen.estimands.grid import as_number, grid, on_scale
from reportgen.estimands.profile import Profile
from reportgen.estimands.rivals import Adjusted, adjusted
from reportgen.models.base import Model
from reportgen.models.fitting import fit_model
from reportgen.models.formula import Formula
from reportgen.models.local import LocalModel, fit_local
from reportgen.models.sample import Sample, select
from reportgen.models.terms import Term
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Series, Variable
from reportgen.stats.additive.fit import COLLINEAR
from reportgen.stats.arrays import Vector
from reportgen.stats.families import GAUSSIAN, Family
from reportgen.stats.local import lack_of_fit
from reportgen.stats.local.fit import LocalFit
from reportgen.stats.sorted_sample import SortedSample


@dataclass(frozen=True)
class FittedCurve:
    """`points` are the `at` values that lie within the data, on the model's scale.

    `formula` is the curve as an additive model, which a local smoother's finding is checked by.
    """

    keys: Curve
    formula: Formula
    profile: Profile
    points: dict[float | str, float]

    @property
    def controls(self) -> tuple[Variable, ...]:
        return tuple(self.profile.model.sample.data.columns[term.column].variable for term in self.keys.controls)

    @cached_property
    def adjusted(self) -> Adjusted:
        return adjusted(self.profile.model, self.formula, [self.keys.x], self.keys.by, self.profile.context)

    @cached_property
    def claim(self) -> Claim:
        own, model = self.profile, self.adjusted.model
        profile = own if model is own.model else Profile(model, own.along, own.context)
        (main,) = comparisons(model, own.along, own.context)
        return Claim(replace(main, allowing=(*(each.phrase for each in self.controls), *self.adjusted.rivals)), profile)

    @cached_property
    def gradients(self) -> Gradients:
        return Gradients(self.profile, gaps=self.keys.gradients.over == "gaps")

    @cached_property
    def smooth(self) -> LocalFit:
        """The curve as a smoother of the rows, with the controls held equal, for the checks that compare it."""
        model = self.profile.model
        if isinstance(model, LocalModel):
            return model.fit
        return LocalFit.of(self.keys.fit.recipe(), self.profile.rows, np.empty(0))

    @cached_property
    def linearity(self) -> float | None:
        """The p-value of a straight line, against smooth curves. None when there are too few rows to tell."""
        profile, context = self.profile, self.profile.context
        if self.keys.fit.method == "spline":
            at = np.unique(profile.rows.x.take(profile.rows.x.searchsorted(profile.grid[::3]), mode="clip"))
            if len(at) < 3:
                return None
            off = profile.off_line(at)
            # An exact line has errors as small as the arithmetic that bends it.
            exact = np.abs(off.value).max() <= 10 * profile.model.inference.engine.rounding
            return 1.0 if exact else float(off.p_values(joint=True).min())
        found = lack_of_fit.from_line(self.smooth, self.profile.grid[::3], context.resamples, context.rng())
        return None if found is None else float(found.p_values(joint=True).min())

    @cached_property
    def summaries(self) -> dict[str, Estimate]:
        """The mean, median, SD and IQR of the gradients, and the gradient at the mean of x."""
        profile, found = self.profile, self.gradients.summaries
        each = {name: found[[place]] for place, name in enumerate(SUMMARIES)}
        each["gradient_at_mean"] = profile.model.inference.estimate(profile.slope(_mean_x(profile.rows)))
        return {name: profile.context.records(name, estimates)[0] for name, estimates in each.items()}

    @cached_property
    def at_points(self) -> dict[float | str, tuple[Estimate, Estimate]]:
        """The fit and the slope at each `at` value. Both are undefined outside the data."""
        profile, context, at = self.profile, self.profile.context, np.array(list(self.points.values()))
        both = [profile.predictions(at), profile.model.inference.estimate(profile.slope(at))]
        if self.keys.fit.method == "spline":
            # A stiff spline draws on many rows even far out, where to give it at all shows that a few lie beyond.
            x = profile.rows.x
            beyond = np.minimum(x.searchsorted(at, "right"), len(x) - x.searchsorted(at))
            both = [replace(each, rows=np.minimum(each.rows, beyond)) for each in both]
        fits = context.records("fit", both[0], at=list(self.points))
        slopes = context.records("slope", both[1], at=list(self.points))
        found = dict(zip(self.points, zip(fits, slopes, strict=True), strict=True))
        return {
            at: found.get(at) or (context.estimate("fit", at=at), context.estimate("slope", at=at))
            for at in self.keys.at
        }

    def records(self) -> tuple[Estimate | Series, ...]:
        """The `at` values come before the grid, where people will look for them."""
        profile, context, rows = self.profile, self.profile.context, len(self.profile.rows)
        return (
            context.estimate("rows", rows, rows=rows),
            *self.summaries.values(),
            context.estimate("linearity_p_value", self.linearity, rows=rows),
            *(estimate for pair in self.at_points.values() for estimate in pair),
            profile.fit,
            profile.band,
            profile.series("slope", profile.slopes),
            profile.series("slope_band", profile.slopes, joint=True),
        )


def curve_sample(keys: Curve, dataset: Dataset) -> Sample:
    """The rows that have every column of the curve."""
    return select(dataset, [keys.y, keys.x, *(term.column for term in keys.controls)], weights=keys.weights)


def fit_curve(keys: Curve, sample: Sample, context: Context, family: Family = GAUSSIAN) -> FittedCurve:
    """A line or polynomial is the same model as in a regression."""
    sample.require_varying(keys.x)
    sample.require_varying(keys.y)
    column, recipe, width = sample.data.columns[keys.x], keys.fit.recipe(), keys.gradients.step
    low, high = column.scaled.min(), column.scaled.max()
    if width is not None and width < 1e-9 * max(abs(low), abs(high)):
        raise FitError(f"a 'step' of {width:g} is lost in the rounding of '{keys.x}'. Use a larger one.")
    scaled = on_scale(column.variable, [as_number(column.variable, at) for at in keys.at]).tolist()
    points = {at: x for at, x in zip(keys.at, scaled, strict=True) if low <= x <= high}

    def anchors(rows: SortedSample) -> Vector:
        read = np.concatenate([grid(rows.axis), list(points.values()), _mean_x(rows)])
        if width is None:
            return read
        centres = np.append(read, rows.axis.distinct if len(rows.axis.distinct) <= 300 else [])
        return np.asarray(np.clip(np.concatenate([read, centres - width / 2, centres + width / 2]), low, high))

    model: Model
    line, spline = keys.fit.method == "linear", keys.fit.method == "spline"
    bending = [term.column for term in keys.controls if spline and _may_bend(term, sample, keys.x)]
    terms = (Term.of(keys.x, degree=recipe.degree if line else 1), *keys.controls)
    formula = Formula(keys.y, terms, keys.inference, family, frozenset([*[keys.x] * (not line), *bending]), keys.x)
    if keys.is_additive:
        model = fit_model(sample, formula, context)
    else:
        if isinstance(recipe.size, tuple):
            recipe = replace(recipe, size=tuple(on_scale(column.variable, list(recipe.size)).tolist()))
        model = fit_local(sample, keys.y, keys.x, keys.controls, recipe, keys.inference, context, anchors)
    return FittedCurve(keys, formula, Profile(model, keys.x, context, width=width), points)


def _may_bend(control: Term, sample: Sample, x: str) -> bool:
    """A spline in x under other units would take some of x's own bends."""
    if not (control.may_bend and sample.is_numeric(control.column)):
        return False
    own, other = (sample.data.columns[name].scaled for name in (control.column, x))
    return not np.ptp(own) or bool(1 - np.corrcoef(own, other)[0, 1] ** 2 > COLLINEAR)


def _mean_x(rows: SortedSample) -> Vector:
    """Weighted, as the fit is."""
    return np.array([rows.x[0] + np.average(rows.x - rows.x[0], weights=rows.weights)])
