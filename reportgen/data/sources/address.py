"""`data.source` with its `${NAME}` variables filled in, and the little of it that may be shown."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote

from reportgen.errors import SpecError

VARIABLE = re.compile(r"\$\{(\w+)\}")
# Two settings, or a password. One alone, such as host=web1, may be a partition's folder.
SETTINGS = re.compile(
    r"(password|passwd|\bpwd)\s*=|^\s*(host|hostaddr|dbname|user|port|server|driver|dsn)\s*=[^/]*[\s;]\w+\s*=",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    """A path, glob or URL."""

    written: str = field(repr=False)
    text: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, source: str) -> Self:
        """Fill in the variables. One that stands for a user or password may hold any character."""
        names = VARIABLE.findall(source)
        if unset := [name for name in names if not os.environ.get(name)]:
            raise SpecError(
                f"data.source: the environment variable {unset[0]} is not set. Set it where the report runs."
            )

        def value(match: re.Match[str]) -> str:
            before, after = source[: match.start()], source[match.end() :]
            in_login = "://" in before and "@" in after
            return quote(os.environ[match[1]], safe="") if in_login else os.environ[match[1]]

        address = cls(source, VARIABLE.sub(value, source), tuple(os.environ[name] for name in names))
        if SETTINGS.search(address.text) and not re.match(r"[\w+]+://", address.text):
            raise SpecError(
                "data.source: this is a list of connection settings, not a URL. "
                "Write postgresql://USER:${PASSWORD}@HOST/NAME, and set PASSWORD where the report runs."
            )
        return address

    @property
    def is_url(self) -> bool:
        """Whether it names a database by URL."""
        return "://" in self.text

    @property
    def shown(self) -> str:
        """The last part of a path, as the spec writes it."""
        return re.split(r"[/\\@]", self.written.partition("?")[0] if self.is_url else self.written.rstrip("/"))[-1]

    def scrubbed(self, message: str, *more: str | None) -> str:
        """The message without any variable's value, or any of these words."""
        for secret in sorted(filter(None, (*self.secrets, *more)), key=len, reverse=True):
            message = message.replace(secret, "***")
        return message
