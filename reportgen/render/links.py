"""Where a published report's HTML leads. `latest` stands beside the dated folders, so one path serves both."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Links:
    """Relative URLs. `siblings` and `archive` are places in the index, which alone knows what is published now."""

    index: str
    pdf: str | None = None
    overview: str | None = None
    siblings: str | None = None
    archive: str | None = None
    nights: tuple[tuple[date, str], ...] = ()  # Newest first.
