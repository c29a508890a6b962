"""Names that become folders."""

import os
import re
import unicodedata

_RESERVED = re.compile(r"latest|index\.html|status\.json|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
UNSAFE = re.compile(r"[^\w .,&+()'-]|^[ .-]|[ .]$")
_LONGEST = 150  # In bytes.


def is_plain(name: str) -> bool:
    """Whether a folder can bear this name on any system, without hiding or standing in for one of ours."""
    return 0 < len(os.fsencode(name)) <= _LONGEST and not (UNSAFE.search(name) or _RESERVED.fullmatch(name))


def folded(name: str) -> str:
    """Names that fold alike are one name to macOS and Windows."""
    return unicodedata.normalize("NFKC", name).casefold()
