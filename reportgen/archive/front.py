"""What the index tells of a run. It is kept in `status.json`, so that the index need not read every report."""

from dataclasses import dataclass
from typing import Self

from reportgen.archive.record import Glance, Results
from reportgen.results.estimates import Shown
from reportgen.wording.catalog import say
from reportgen.wording.reading import Reading

MOST_FIGURES = 4


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    detail: str
    tone: str | None = None


@dataclass(frozen=True)
class Front:
    """The headline and main figures of the dated folder `run`."""

    run: str
    headline: str | None = None
    figures: tuple[Figure, ...] = ()
    text: str | None = None  # The headline's own words, where no figure gives its size.

    @classmethod
    def of(cls, run: str, results: Results) -> Self:
        """Metrics outside their range come first, and then the figure behind the headline."""
        lead = min(results.findings, key=lambda each: (each.rank is None, each.rank or 0), default=None)
        glances = sorted(
            (each for each in results.glances if each.state or (each.estimate and each.estimate.estimate is not None)),
            key=lambda each: (each.state in (None, "normal", "unknown"), not lead or each.analysis != lead.analysis),
        )
        text = lead.text if lead and all(each.analysis != lead.analysis for each in glances) else None
        return cls(
            run, lead.heading if lead else None, tuple(dict.fromkeys(map(_figure, glances)))[:MOST_FIGURES], text
        )


def _figure(glance: Glance) -> Figure:
    if glance.state or glance.estimate is None:
        detail = say("index.expected", state=glance.state, range=glance.range).strip()
        return Figure(glance.label, glance.value, detail, glance.tone)
    reading = Reading.of(Shown(glance.estimate, glance.form))
    return Figure(glance.label, say("index.value", r=reading), say("index.range", r=reading))
