"""The kinds of analysis: ours, and those that other packages add under the entry-point group `reportgen.analyses`."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, get_args

import numpy as np

from reportgen.analyses.base import Analysis
from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.curve.section import curve_section
from reportgen.analyses.distribution.keys import Distribution
from reportgen.analyses.distribution.section import distribution_section
from reportgen.analyses.metric.keys import Metric
from reportgen.analyses.regression.keys import Regression
from reportgen.analyses.regression.section import regression_section
from reportgen.analyses.simulation.keys import Simulation
from reportgen.analyses.simulation.section import simulation_section
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.privacy.filter import protected
from reportgen.privacy.pooling import Pooling
from reportgen.results.blocks import Note, Section
from reportgen.results.context import Context
from reportgen.results.text import Text

GROUP = "reportgen.analyses"


@dataclass(frozen=True)
class Kind:
    """Its keys, the recipe that makes its section and, for another package's, the YAML file of its words."""

    keys: type[Analysis]
    recipe: Callable[[Any, Dataset, Context], Section]
    text: Path | None = None

    @property
    def name(self) -> str:
        return str(get_args(self.keys.model_fields["kind"].annotation)[0])


def _metric_section(keys: Metric, dataset: Dataset, context: Context) -> Section:
    # It needs pandas, which checking a spec does not.
    from reportgen.analyses.metric.section import metric_section

    return metric_section(keys, dataset, context)


OURS = (
    Kind(Curve, curve_section),
    Kind(Regression, regression_section),
    Kind(Distribution, distribution_section),
    Kind(Simulation, simulation_section),
    Kind(Metric, _metric_section),
)


@cache
def kinds() -> dict[str, Kind]:
    """By name. A package that cannot be loaded stops only the specs that need it."""
    found = {kind.name: kind for kind in OURS}
    for entry in sorted(entry_points(group=GROUP)):
        try:
            kind = entry.load()
            if found.setdefault(kind.name, kind) is not kind:
                raise ValueError(f"there is already a kind '{kind.name}'")
        except Exception as error:
            print(f"The analysis {entry.value} is left out ({error}). Mend or uninstall its package.", file=sys.stderr)
    return found


def analyse(keys: Analysis, dataset: Dataset, context: Context, min_group: int | None = None) -> Section:
    """The one way to run an analysis, so that none can forget privacy."""
    recipe = kind_of(keys).recipe
    if min_group is None or not (keys.columns() or keys.looks_back):
        return recipe(keys, dataset, context)
    rule = pooling(keys, min_group)
    while (strays := rule.strays(dataset)).any():
        dataset = dataset.take(np.flatnonzero(~strays))
    if len(dataset) < min_group:
        raise FitError(f"there are fewer rows than 'privacy.min_group' ({min_group}). Add rows, or use wider groups.")
    dataset, changed = rule.pooled(dataset)
    notes = tuple(Note(Text("privacy.pooled", by=column.variable, fewest=min_group)) for column in changed)
    return protected(recipe(keys, dataset, context) + Section(context.analysis, blocks=notes), min_group)


def kind_of(keys: Analysis) -> Kind:
    return next(kind for kind in kinds().values() if kind.keys is type(keys))


def pooling(keys: Analysis, min_group: int) -> Pooling:
    return Pooling(keys.columns(), getattr(keys, "y", None), getattr(keys, "weights", None), min_group)
