"""Two sets of results as a Markdown table of the numbers that moved."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.archive.record import Results
from reportgen.results.estimates import Estimate, EstimateKey
from reportgen.wording.numbers import estimate_text

TOLERANCE = 1e-9  # Relative. Less than this is rounding, as between two processors.


@dataclass(frozen=True)
class _Pair:
    """One estimate in the old results and the new. One side may lack it."""

    either: Estimate
    old: Estimate | None
    new: Estimate | None

    @property
    def change(self) -> float | None:
        old, new = (side.estimate if side else None for side in (self.old, self.new))
        return None if old is None or new is None else new - old

    @property
    def moved(self) -> bool:
        if self.old is None or self.new is None:
            return True
        margin = TOLERANCE * (self.old.se or 0)
        pairs = ((getattr(self.old, name), getattr(self.new, name)) for name in ("estimate", "se", "low", "high"))
        return not all(
            a is b if a is None or b is None else math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=margin)
            for a, b in pairs
        )

    def row(self, remark: str = "") -> str:
        texts = ["" if side is None else estimate_text(side) for side in (self.old, self.new)]
        if self.old is None or self.new is None:
            change = "added" if self.new else "removed"
        elif self.change is None or self.change == 0:
            change = "" if self.change is None else "interval only"
        else:
            change = f"{self.change:+,.0f}" if abs(self.change) >= 100 else f"{self.change:+.3g}"
            if self.old.se:
                change += f" ({abs(self.change) / self.old.se:.1f} se)"
        names = (_literal(self.either.analysis), _literal(_name(self.either)) + remark)
        return f"| {' | '.join((*names, *texts, change))} |"


def diff(old: Mapping[str | None, Results], new: Mapping[str | None, Results], *, whole: bool = False) -> str:
    """Reports are matched by their value of `for_each`. Unless `whole`, a curve's grid gives its largest move only."""
    if len(old) == len(new) == 1:
        return "\n".join(_report(next(iter(old.values())), next(iter(new.values())), whole))
    parts = []
    for value in sorted(old.keys() | new.keys(), key=str):
        if value in old and value in new:
            parts.append("\n".join(_report(old[value], new[value], whole)))
        else:
            results, side = (old[value], "old") if value in old else (new[value], "new")
            parts.append(f"### {_literal(results.title)}\n\nOnly in the {side} results.")
    return "\n\n".join(parts)


def _report(old: Results, new: Results, whole: bool) -> Iterator[str]:
    yield f"### {_literal(new.title)}\n"
    then, now = old.provenance, new.provenance
    differences = {
        "the spec": (then.spec_hash, then.theme_hash) != (now.spec_hash, now.theme_hash),
        "the rows or columns used": then.data_hash != now.data_hash,
        "the software": then.versions != now.versions,
    }
    causes = ", ".join(name for name, differs in differences.items() if differs)
    dates = f"As of {new.as_of}" if old.as_of == new.as_of else f"From {old.as_of} to {new.as_of}"
    before, after = ({estimate.key: estimate for estimate in side.estimates} for side in (old, new))
    pairs = [_Pair(either, before.get(key), after.get(key)) for key, either in (before | after).items()]
    moved = [pair for pair in pairs if pair.moved]
    count = f"{len(moved):,} of {len(pairs):,} estimates moved." if moved else "No number moved."
    yield f"{dates}. {f'Changed: {causes}.' if causes else 'Same spec, data and software.'} {count}"
    if moved:
        yield "\n| Analysis | Estimate | Old | New | Change |\n| --- | --- | ---: | ---: | ---: |"
        grid = set() if whole else _on_a_grid([pair.either for pair in pairs])
        curves = defaultdict(list)
        for pair in moved:
            if pair.either.key in grid:
                curves[pair.either.key[:4]].append(pair)
            else:
                yield pair.row()
        for points in curves.values():
            largest = max(points, key=lambda pair: -1 if pair.change is None else abs(pair.change))
            yield largest.row(f" (1 of {len(points)} along the curve)" if len(points) > 1 else "")
    for label, notes, others in (("New notes", new.notes, old.notes), ("Notes no longer made", old.notes, new.notes)):
        if only := [
            note for note in notes if note.text not in {other.text for other in others} and note.analysis is not None
        ]:
            yield f"\n{label}:\n"
            yield from (f"- {_literal(f'{note.analysis}: {note.text}')}" for note in only)


def _name(estimate: Estimate) -> str:
    """An estimate's quantity, with whatever else picks it out."""
    at = f"{estimate.at:.10g}" if isinstance(estimate.at, float) else estimate.at
    parts = {"": estimate.quantity, "of ": estimate.term, "at ": at, "in ": estimate.group}
    return " ".join(f"{word}{part}" for word, part in parts.items() if part is not None)


def _on_a_grid(estimates: list[Estimate]) -> set[EstimateKey]:
    """The points that draw a curve, as against those that the spec asked for, which have no `band`."""
    banded = {(each.analysis, each.group, each.at) for each in estimates if each.quantity == "band"}
    asked = ("fit", "slope", "slope_effect", "prediction", "quantile", "effect", "raw_effect", "effect_without")
    return {
        each.key
        for each in estimates
        if each.at is not None and (each.quantity not in asked or (each.analysis, each.group, each.at) in banded)
    }


def _literal(text: str) -> str:
    """Text that stays text in Markdown. An underscore inside a word already does."""
    return re.sub(r"[\\`*|<>\[\]~&$@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
