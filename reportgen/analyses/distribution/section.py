"""A distribution's section of the report, from top to bottom."""

from dataclasses import replace

from reportgen.analyses.base import Context
from reportgen.analyses.distribution.charts import box_plots, histogram
from reportgen.analyses.distribution.keys import Distribution
from reportgen.analyses.distribution.layout import side_by_side
from reportgen.analyses.distribution.probabilities import probability_section
from reportgen.analyses.distribution.summary import Summary, summarise
from reportgen.analyses.distribution.tally import cut
from reportgen.analyses.effects import with_unit
from reportgen.analyses.groups import TOO_FEW, compare, for_each_group
from reportgen.analyses.sample import Sample, select
from reportgen.data.dataset import Dataset
from reportgen.errors import FitError
from reportgen.results.blocks import Block, Method, Note, Section, Table
from reportgen.results.findings import GroupGap, Statement, Typical

_NAMES = {0: "Lowest", 0.25: "Lower quartile", 0.5: "Median", 0.75: "Upper quartile", 1: "Highest"}
METHOD = Method(
    "The quantile at p is the smallest value that at least a share p of the rows do not exceed (R's type 1). Its "
    "interval runs between order statistics chosen by the binomial law; with clusters or serial data, on the number of "
    "independent rows that would be as precise. The standard error is read from the interval's width."
)


def distribution_section(keys: Distribution, dataset: Dataset, context: Context) -> Section:
    sample = select(dataset, [keys.y, keys.by] if keys.by else [keys.y])
    column, rows = sample.data.columns[keys.y], len(sample.data)
    if rows < (context.min_group or 0):
        raise FitError(f"there are fewer rows than 'privacy.min_group' ({context.min_group}). Add rows, or lower it.")
    if column.variable.type == "date":
        raise FitError(
            f"'{keys.y}' is a date, and a distribution needs a number or a category. Use 'derive' to make one."
        )
    parts = []
    if column.variable.type == "category":
        parts.append(probability_section(sample, column, keys.by, context, test=True))
    else:
        whole = summarise(sample, keys.y, keys.probabilities, context)
        parts.append(_overall(keys, whole, context))
        if keys.by is not None:
            parts.insert(0, _by_group(keys, sample, context))
        if keys.cuts:
            # The groups have had their test, on the medians. A second would double the false alarms.
            tables = probability_section(sample, cut(column, keys.cuts), keys.by, context, test=False)
            parts.append(replace(tables, findings=()))
    blocks = [block for part in parts for block in part.blocks]
    return Section(
        context.analysis,
        tuple(finding for part in parts for finding in part.findings),
        (
            *(b for b in blocks if not isinstance(b, Note)),
            *dict.fromkeys(b for b in blocks if isinstance(b, Note)),
            *sample.notes,
        ),
        tuple(headline for part in parts for headline in part.headlines),
        (context.estimate("rows", rows), *(record for part in parts for record in part.records)),
    )


def _name(probability: float) -> str:
    return _NAMES.get(probability, f"{100 * probability:g}% point")


def _overall(keys: Distribution, whole: Summary, context: Context) -> Section:
    y, found = whole.sample.data.columns[keys.y].variable, whole.estimates
    asked = sorted(set(keys.probabilities))
    blocks: list[Block] = []
    if 0.5 in found and (chart := histogram(whole, y, context.min_group)):
        blocks.append(chart)
    if rows := tuple((_name(each), found[each]) for each in asked if each in found):
        caption = "A 10% point is the value that 10% of the rows are at or below. Half are at or below the median."
        if any(found[each].se is None for each in asked if each in found and 0 < each < 1):
            caption += " Where a range lacks an end, there are too few rows to place it."
        blocks.append(Table(f"Quantiles of {y.phrase}", ("Quantile", with_unit(y.label, y.unit)), rows, caption))
    if len(rows) < len(asked):
        blocks.append(
            Note(f"For privacy, quantiles with fewer than {context.min_group} rows beyond them are not shown.")
        )
    if whole.quantiles.ordered[0] == whole.quantiles.ordered[-1]:
        blocks.append(Note(f"{y.label} is constant: every row has the same value.", caution=True))
    section = Section(context.analysis, (), (*blocks, METHOD), records=tuple(found.values()))
    if whole.box is None:
        text = f"There are too few rows to describe {y.phrase} without showing individual values."
        return replace(section, findings=(Statement(f"Too few rows to describe {y.phrase}", text),))
    typical = Typical(y, found[0.5], found[0.25], found[0.75])
    return replace(section, findings=(typical,), headlines=(typical,))


def _by_group(keys: Distribution, sample: Sample, context: Context) -> Section:
    assert keys.by is not None
    y = sample.data.columns[keys.y].variable

    def run(rows: Dataset, own: Context) -> Summary:
        return summarise(select(rows, [keys.y]), keys.y, keys.probabilities, own)

    groups = for_each_group(sample.data, keys.by, context, run)
    summaries, by = groups.results, groups.by
    measures = {name: each.median_measure() for name, each in summaries.items() if 0.5 in each.estimates}
    # Quantiles are in y's own units, whatever its scale.
    comparison = compare(groups, measures, context, y=replace(y, log=False))
    finding = comparison.finding
    records = [group.size for group in groups.members] + [
        each for s in summaries.values() for each in s.estimates.values()
    ]
    if isinstance(finding, GroupGap) and finding.clear and finding.lowest.estimate == finding.highest.estimate:
        records.append(finding.p_value)
        text = f"The groups share the same median {y.phrase}, but more rows lie above it in some than in others."
        finding = Statement(f"{y.label} differs by {by.phrase}, though not in its median", text)
    blocks: list[Block] = []
    if boxes := {name: box for name, each in summaries.items() if (box := each.box) is not None}:
        blocks.append(box_plots(boxes, y, by, context.min_group))
    blocks += filter(None, (comparison.chart, comparison.table, comparison.method, *groups.notes))
    asked = sorted(set(keys.probabilities) - {0.5})
    if asked and summaries:
        rows = [(name, *(each.estimates.get(p, TOO_FEW) for p in asked)) for name, each in summaries.items()]
        title = f"Quantiles of {with_unit(y.phrase, y.unit)}, by {by.phrase}"
        blocks += side_by_side(title, (by.label, *map(_name, asked)), rows, place="appendix")
    return Section(context.analysis, (finding,), tuple(blocks), records=tuple(records))
