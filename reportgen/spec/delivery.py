"""The `deliver` keys of a spec."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reportgen.data.names import quoted
from reportgen.keys import Keys

# Narrower than the standard, which allows quotes, commas and comments: one address can never stand for two.
_ADDRESS = re.compile(
    r"[\w!#$%&'*+/^`{|}~=-]+(\.[\w!#$%&'*+/^`{|}~=-]+)*@[a-z\d-]+(\.[a-z\d-]+)*", re.ASCII | re.IGNORECASE
)
ROUTES = ("email", "email_each", "notify", "folder")


def checked_address(text: str) -> str:
    if len(text := text.strip()) > 254 or not _ADDRESS.fullmatch(text):
        raise ValueError(f"{quoted(text)} is not an email address. Write one plain address, as in name@example.org")
    return text


def _variable(text: str) -> str:
    if not re.fullmatch(r"\$\{\w+\}", text):
        raise ValueError('its URL is a secret, so it comes from the environment. Write "${CHAT_URL}", and set that')
    return text


class Route(Keys):
    """One way in which reports go to their readers."""

    email: Annotated[
        tuple[Annotated[str, AfterValidator(checked_address)], ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names, str | list[str]),
    ] = Field((), max_length=500, description="Addresses. With `for_each` they get the overview.")
    email_each: str | None = Field(
        None, description="A table with the `for_each` column and `email`. Each address gets its own values' reports."
    )
    notify: Annotated[str, AfterValidator(_variable)] | None = Field(
        None, description="An Apprise URL for chat or a webhook, as a variable of the environment: `${CHAT_URL}`."
    )
    folder: str | None = Field(None, min_length=1, description="A folder that gets a plain copy of each PDF.")
    when: Literal["always", "attention", "problem"] = Field(
        "always",
        description="`attention`: on an alert or suspect data. `problem`: when a report is withheld, its spec is "
        "wrong or a delivery fails.",
    )

    @model_validator(mode="after")
    def _is_one_way(self) -> Self:
        if sum(bool(getattr(self, name)) for name in ROUTES) != 1:
            raise ValueError("each entry needs exactly one of 'email', 'email_each', 'notify' and 'folder'")
        if self.folder and self.when == "problem":
            raise ValueError("a folder gets PDFs, and a problem has none. Remove 'when', or use 'email'")
        return self
