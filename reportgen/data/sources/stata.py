"""Stata's value labels: the names of categories, the anchors of a scale, or reasons for having no value."""

import re
from collections.abc import Mapping

import numpy as np

from reportgen.stats.arrays import Vector

NO_ANSWER = re.compile(
    r"refus|declin|n.?t know|unknown|unsure|not sure|missing|applicable|no (answer|response|opinion)"
    r"|not (asked|stated|answered)|skip|^(dk|na|n/a|iap|niu)$",
    re.IGNORECASE,
)


def shown_labels(codes: Vector, labels: Mapping[float, str]) -> dict[float, str]:
    """The labels that replace their codes. Anchors do not, while 99 for "refused" must never pass for a number."""
    bare = np.setdiff1d(codes[~np.isnan(codes)], list(labels))
    if not bare.size:
        return dict(labels)
    low, high = bare[0], bare[-1]
    reach = max(2, (high - low) / 2)
    anchors = sorted(
        code
        for code, label in labels.items()
        if low - reach <= code <= high + reach
        and not (
            NO_ANSWER.search(label) or code < 0 <= low or (code > high + 1 and re.fullmatch(r"9+[789]", f"{code:g}"))
        )
    )
    # Neighbouring codes with labels are categories, of which some were left without one.
    on_scale = () if (np.diff(anchors) == 1).any() else anchors
    return {code: label for code, label in labels.items() if code not in on_scale}
