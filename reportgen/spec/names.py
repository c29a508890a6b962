"""Names that become files and folders."""

import unicodedata


def can_name_reports(name: str) -> bool:
    """Whether a spec's name can be a folder in the output, without leaving it, hiding or replacing a file of ours."""
    is_ours = name.startswith(".") or folded(name) in ("", "index.html", "status.json")
    return name.isprintable() and not is_ours and not {"/", "\\"} & set(name)


def folded(name: str) -> str:
    """Names that fold alike are one name to macOS and Windows."""
    return unicodedata.normalize("NFKC", name).casefold()
