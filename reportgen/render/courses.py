"""Where a curve rises and falls, in words."""

from dataclasses import dataclass
from itertools import groupby

from reportgen.render.numbers import decimals_for
from reportgen.render.words import agreeing, listed, value_text
from reportgen.results.estimates import Variable
from reportgen.results.findings import Shape, Stretch
from reportgen.results.units import amount

MOST_LEGS = 4


@dataclass(frozen=True)
class Leg:
    """Stretches of one direction with only unclear ones between them. `share` of its length is clear."""

    direction: str
    start: float
    end: float
    pieces: int
    share: float


def legs_of(stretches: tuple[Stretch, ...]) -> list[Leg]:
    """One leg for each change of direction."""
    legs = []
    for direction, run in groupby((s for s in stretches if s.direction != "unclear"), lambda s: s.direction):
        pieces = list(run)
        start, end = pieces[0].start, pieces[-1].end
        share = sum(piece.end - piece.start for piece in pieces) / (end - start) if end > start else 1
        legs.append(Leg(direction, start, end, len(pieces), share))
    return legs


def along(x: Variable) -> str:
    """What follows `rises`."""
    return "over time" if x.type == "date" else f"with {x.phrase}"


def course(shape: Shape, *, named: bool = True) -> str:
    """`rises with age up to about 25 years and falls after about 35 years; in between, the data cannot tell`.

    Unless `named`, the words follow `the curve` and leave x out, as a sentence before has named both.
    """
    y, x, stretches = shape.effect.y, shape.effect.x, shape.stretches
    legs = legs_of(stretches)
    verbs = [agreeing(y, leg.direction) if named else leg.direction for leg in legs]
    if len(legs) > MOST_LEGS:
        text = f"{listed(verbs[:2])} {along(x)} by turns, changing direction {len(legs) - 1} times"
    else:
        verbs[0] += f" {along(x)}" if named and (x.type != "date" or len(stretches) == 1) else ""
        text = listed([f"{verb} {extent(leg, stretches, x)}" for verb, leg in zip(verbs, legs, strict=True)])
    directions = [stretch.direction for stretch in stretches]
    if "unclear" not in directions:
        return text
    between = "unclear" not in (directions[0], directions[-1])
    return f"{text}; {'in between' if between else 'elsewhere'}, the data cannot tell"


def extent(leg: Leg, stretches: tuple[Stretch, ...], x: Variable) -> str:
    """Where a leg lies, with just enough digits to tell its ends apart."""
    first, last = leg.start <= stretches[0].start, leg.end >= stretches[-1].end
    tenth = (stretches[-1].end - stretches[0].start) / 10
    size = min(tenth, leg.end - leg.start) or tenth

    def about(number: float, *, brief: bool = False) -> str:
        if x.type == "date":
            return value_text(number, x, 3 if size >= 1 else 6)
        decimals = decimals_for(min(size, number / 3) if x.log else size, 1)
        return amount(value_text(round(number, decimals), x, 12), x.unit, brief=brief)

    # A claim holds only where the band supports it, so a broken leg is not told as a whole one.
    broken = "" if leg.pieces == 1 else "most of the way " if leg.share > 0.5 else "in places "
    if first and last:
        return broken.strip() or "throughout"
    if first or last:
        return broken + (f"up to about {about(leg.end)}" if first else f"after about {about(leg.start)}")
    if leg.start == leg.end:
        return f"at about {about(leg.end)}"
    return f"{broken}from about {about(leg.start, brief=True)} to {about(leg.end)}"
