"""A distribution's section of the report, from top to bottom."""

from dataclasses import replace

from reportgen.analyses.distribution.categories import categories_section, cut
from reportgen.analyses.distribution.keys import Distribution
from reportgen.analyses.distribution.numbers import numbers_section
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.models.sample import select
from reportgen.results.blocks import Section
from reportgen.results.context import Context


def distribution_section(keys: Distribution, dataset: Dataset, context: Context) -> Section:
    sample = select(dataset, [keys.y, keys.by] if keys.by else [keys.y])
    column, rows = sample.data.columns[keys.y], len(sample.data)
    if column.variable.type == "date":
        raise FitError(
            f"'{keys.y}' is a date, and a distribution needs a number or a category. Use 'derive' to make one."
        )
    section = Section(context.analysis, records=(context.estimate("rows", rows, rows=rows),))
    if column.variable.type == "category":
        section += categories_section(sample, column, column.levels, keys.by, context, test=True)
    else:
        section += numbers_section(keys, sample, context)
        if keys.cuts:
            # The groups have had their test, on the medians. A second would double the false alarms.
            section += replace(
                categories_section(sample, *cut(column, keys.cuts), keys.by, context, test=False), findings=()
            )
    return section + Section(context.analysis, blocks=sample.notes)
