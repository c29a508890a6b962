"""Which findings go on page 1, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.results.blocks import Section, Tile
from reportgen.results.findings import Finding

MOST_FINDINGS = 5
# After each analysis' own answer come those that its other keys asked for.
ASKED = ("case.", "importance.", "groups.differ", "groups.spread", "distribution.", "metric.groups.far")


def without_repeats(sections: Sequence[Section]) -> list[Section]:
    """Two findings on one question would differ a little, so the later is left out, unless it leads its section."""
    asked = {section.findings[0].question for section in sections if section.findings}
    kept = []
    for section in sections:
        others = [each for each in section.findings[1:] if each.question is None or each.question not in asked]
        asked |= {each.question for each in others}
        kept.append(replace(section, findings=(*section.findings[:1], *others)))
    return kept


def with_page_one(sections: Sequence[Section], summary: Sequence[str] = ()) -> tuple[Section, ...]:
    """What needs attention tonight leads, then what the spec asked. No question gets the same answer twice.

    `summary` names the only analyses to tell, in order. A metric that is as expected needs no more than its tile.
    """
    told = [each for each in sections if each.findings and (not summary or each.analysis in summary)]
    told.sort(key=lambda each: summary.index(each.analysis) if summary else _urgency(each))
    ranked = sorted(
        (tier, number if tier < 3 else finding.p_value or 0, number, place)
        for number, section in enumerate(told)
        for place, finding in enumerate(section.findings)
        if (tier := _tier(section, place, leads=not number, named=bool(summary))) is not None
    )
    answers: dict[object, tuple[str, int]] = {}
    for *_, number, place in ranked:
        finding = told[number].findings[place]
        if finding.code != "metric.no_trend" or len(answers) < 3:
            answers.setdefault((finding.question or finding.text, finding.direction), (told[number].analysis, place))
    ranks = {key: rank for rank, key in enumerate(list(answers.values())[: max(MOST_FINDINGS, len(summary))])}

    def placed(section: Section, place: int, finding: Finding) -> Finding:
        rank = ranks.get((section.analysis, place))
        as_tile = not place and _has_tile(section) and section in told
        return replace(finding, rank=rank, page_one=rank is not None or as_tile)

    return tuple(replace(s, findings=tuple(placed(s, *each) for each in enumerate(s.findings))) for s in sections)


def _has_tile(section: Section) -> bool:
    return any(isinstance(block, Tile) for block in section.blocks)


def _urgency(section: Section) -> int:
    """A finding that tested something and found nothing goes last."""
    first = section.findings[0]
    if _has_tile(section):
        return 0 if first.urgent else 1 if first.clear else 2
    return 3 if first.p_value is not None and not any(each.clear for each in section.findings[:1]) else 2


def _tier(section: Section, place: int, *, leads: bool, named: bool) -> float | None:
    finding, first = section.findings[place], section.findings[0]
    if place == next((at for at, each in enumerate(section.findings) if each.leads), 0):
        return 0 if leads else 1.5 if named or finding.urgent or not _has_tile(section) else None
    if finding.code.startswith("why."):
        return 1 if leads and (finding.clear or first.clear) else 2.5 if finding.clear else None
    if finding.code in ("metric.trend", "metric.no_trend"):
        return (2.7 if leads else 3) if finding.clear else 4 if leads else None
    if finding.code.startswith(ASKED):
        return 2
    if finding.code.startswith("groups."):
        return 2.8
    return 3 if finding.clear or not place else None
