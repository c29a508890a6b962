"""Letters to chat and webhooks, through Apprise."""

import logging
import os

from reportgen.delivery.letters import Letter
from reportgen.errors import OutputError

# Every mention needs one of these: `@here`, `<!channel>`, `<at>`. Their look-alikes call nobody, and link nowhere.
_HARMLESS = str.maketrans(
    {
        "@": "\N{FULLWIDTH COMMERCIAL AT}",
        "<": "\N{FULLWIDTH LESS-THAN SIGN}",
        ">": "\N{FULLWIDTH GREATER-THAN SIGN}",
        "[": "(",
        "]": ")",
    }
)


def notify(variable: str, letter: Letter, *, corrected: bool) -> None:
    """`variable` is written `${NAME}`."""
    try:
        import apprise
    except ImportError:
        raise OutputError("'notify' needs Apprise. Install it with 'pip install apprise'.") from None

    logging.getLogger("apprise").disabled = True  # Its messages quote the URL.
    service, name = apprise.Apprise(), variable[2:-1]
    if not (url := os.environ.get(name)) or not service.add(url):
        raise OutputError(f"{name} does not hold a URL that Apprise knows. Set it where the report is delivered.")
    title, body = (
        letter.heading(corrected=corrected),
        letter.body("txt", corrected=corrected).replace(letter.values.get("closing", ""), ""),
    )
    if not service.notify(body.translate(_HARMLESS), title.translate(_HARMLESS), body_format=apprise.NotifyFormat.TEXT):
        raise OutputError(f"the service in {name} did not take the message. Check that it is up, and the URL.")
