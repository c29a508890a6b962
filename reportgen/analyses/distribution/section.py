"""A distribution's section of the report, from top to bottom."""

from dataclasses import replace

from reportgen.analyses.distribution.categories import categories_section, cut
from reportgen.analyses.distribution.keys import Distribution
from reportgen.analyses.distribution.numbers import numbers_section
from reportgen.data.dataset import Dataset, as_categories
from reportgen.data.outcomes import as_rate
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
    if not keys.model_fields_set & {"probabilities", "cuts"} and (rate := as_rate(column)):
        column = as_categories(column)
        column = replace(column, variable=replace(column.variable, event=rate.variable.event))
    if column.variable.type == "category":
        labels = [column.variable.named(level) for level in column.levels]
        section += categories_section(sample, column, labels, keys.by, context, test=True)
    else:
        section += numbers_section(keys, sample, context)
        if keys.cuts:
            # The groups have had their test, on the medians. A second would double the false alarms.
            section += categories_section(sample, *cut(column, keys.cuts), keys.by, context, test=False)
    return section + Section(context.analysis, blocks=sample.notes)
