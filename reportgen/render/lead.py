"""Which findings go on page 1."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.results.blocks import Section

MOST_FINDINGS = 3


def without_repeats(sections: Sequence[Section]) -> list[Section]:
    """Two findings on one question would differ a little, so the later is left out, unless it leads its section."""
    asked = {section.findings[0].question for section in sections if section.findings}
    kept = []
    for section in sections:
        others = [each for each in section.findings[1:] if each.question is None or each.question not in asked]
        asked |= {each.question for each in others}
        kept.append(replace(section, findings=(*section.findings[:1], *others)))
    return kept


def with_page_one(sections: Sequence[Section]) -> tuple[Section, ...]:
    """Each section's first finding before the clearest of the others, and no question given the same answer twice.

    A clear gap between groups was asked for, so it leads those others.
    """
    ranked = sorted(
        (bool(place), bool(place) and (not each.clear, each.code != "groups.differ", each.p_value or 0), number, place)
        for number, section in enumerate(sections)
        for place, each in enumerate(section.findings)
    )
    answers: dict[object, tuple[int, int]] = {}
    for *_, number, place in ranked:
        finding = sections[number].findings[place]
        answers.setdefault((finding.question or finding.text, finding.direction), (number, place))
    chosen = list(answers.values())[:MOST_FINDINGS]
    return tuple(
        replace(s, findings=tuple(replace(f, page_one=(number, place) in chosen) for place, f in enumerate(s.findings)))
        for number, s in enumerate(sections)
    )
