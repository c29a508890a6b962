"""The `theme:` mapping: how a report looks."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from reportgen.keys import Keys

LOGO_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}
TEMPLATE_TYPES = (".html", ".css")


class Theme(Keys):
    """Logo, colour, paper, footer and templates."""

    logo: str | None = Field(None, description="A PNG, JPEG or SVG file for the top of page 1, relative to the spec.")
    accent: str = Field("#12518c", description='The colour of headings and fitted lines, in quotes: `"#12518c"`.')
    paper: Literal["A4", "Letter"] = Field("A4", description="The size of the PDF's pages.")
    footer: str | None = Field(None, max_length=200, description="A line of text for the foot of every page.")
    templates: str | None = Field(None, description="A folder of templates that override ours, relative to the spec.")
    pdfa: bool = Field(False, description="Write the PDF as PDF/A-2a, for archives. It stays tagged.")

    @field_validator("logo")
    @classmethod
    def _is_a_picture(cls, logo: str | None) -> str | None:
        if logo is not None and Path(logo).suffix.lower() not in LOGO_TYPES:
            raise ValueError(f"'{logo}' is not a PNG, JPEG or SVG file. Save the logo as one of those")
        return logo

    @field_validator("accent", mode="before")
    @classmethod
    def _is_a_colour(cls, accent: object) -> str:
        if not (match := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", str(accent).strip().lower())):
            raise ValueError('write the colour in hexadecimal and in quotes, such as "#12518c"')
        digits = match[1]
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))

    @field_validator("paper", mode="before")
    @classmethod
    def _in_any_case(cls, paper: object) -> object:
        return paper.capitalize() if isinstance(paper, str) else paper

    def template_files(self, folder: Path) -> list[Path]:
        """The user's templates and style sheets."""
        if self.templates is None:
            return []
        return sorted(path for path in (folder / self.templates).glob("*") if path.suffix in TEMPLATE_TYPES)

    def text_files(self, folder: Path) -> list[Path]:
        """The user's sentences."""
        return [] if self.templates is None else sorted((folder / self.templates / "text").glob("*.yaml"))

    def files(self, folder: Path) -> list[Path]:
        """Every file that the theme reads. A folder with no templates is listed as a `report.html` that is missing."""
        logo = [] if self.logo is None else [folder / self.logo]
        if self.templates is None:
            return logo
        return logo + (
            self.template_files(folder) + self.text_files(folder) or [folder / self.templates / "report.html"]
        )
