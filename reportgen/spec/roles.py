"""One column can serve two analyses, as a number for one and as groups for the other."""

from collections.abc import Iterable
from dataclasses import replace

from reportgen.analyses.base import Analysis
from reportgen.data.dataset import Dataset, Role, as_categories

_STRICTEST_FIRST: tuple[Role, ...] = ("number", "axis", "outcome", "any", "category", "id")


def shared_roles(analyses: Iterable[Analysis]) -> dict[str, Role]:
    """The role in which to read each column, so that it can serve all the analyses."""
    roles: dict[str, Role] = {}
    for analysis in analyses:
        for name, role in analysis.columns().items():
            both = {role, roles.get(name, role)}
            # An axis cannot be words, and an outcome cannot be dates.
            roles[name] = "number" if both == {"axis", "outcome"} else min(both, key=_STRICTEST_FIRST.index)
    return dict(sorted(roles.items()))


def as_seen_by(analysis: Analysis, dataset: Dataset) -> Dataset:
    """The dataset with categories wherever this analysis needs them."""
    recast = {
        name: as_categories(dataset.columns[name]) for name, role in analysis.columns().items() if role == "category"
    }
    return replace(dataset, columns={**dataset.columns, **recast}) if recast else dataset
