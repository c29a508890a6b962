"""Whether a published report needs someone's attention."""

from reportgen.archive.alerts import alert_texts
from reportgen.archive.record import Results
from reportgen.wording.catalog import say


def attention(results: Results) -> tuple[str, ...]:
    """The reasons: its alerts, then its suspect data. Empty if it needs none."""
    suspect = (say("past.attention", text=note.text) for note in results.notes if note.suspect)
    return (*alert_texts(results.alerts), *suspect)
