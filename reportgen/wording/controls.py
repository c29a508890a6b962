"""Characters that act on the text around them."""

import re

# These have no glyph, and some are not allowed in HTML.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Unicode's Bidi_Control characters. One in a label can reverse the figures after it.
_DIRECTIONS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    """Text that is safe on a page. Arabic and Hebrew keep their direction, which their letters carry."""
    return _DIRECTIONS.sub("", _CONTROLS.sub(" ", text))
