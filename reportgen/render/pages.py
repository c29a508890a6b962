"""The templates, filled in for the screen and for print."""

import re
from functools import lru_cache
from html import escape, unescape
from importlib.resources import files
from itertools import count
from pathlib import Path

from jinja2 import ChoiceLoader, DictLoader, FileSystemLoader, PrefixLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from reportgen.errors import OutputError
from reportgen.render import fonts
from reportgen.render.downloads import download
from reportgen.render.links import Links
from reportgen.render.outline import outline
from reportgen.render.pdf import Job
from reportgen.render.summary import summary
from reportgen.results.report import Report
from reportgen.spec.theme import LOGO_TYPES, Theme
from reportgen.wording.catalog import say
from reportgen.wording.controls import without_controls
from reportgen.wording.grammar import abridged, shortened
from reportgen.wording.units import level_text

TEMPLATES = Path(str(files("reportgen.templates")))
# The side margin that leaves Letter paper the same width of text as A4.
LETTER_MARGIN = "22.95mm"
# A line may break between a sign and a currency symbol, which would turn a loss into a gain, unless they are joined.
_SIGNED_MONEY = re.compile("(?<=[+−])(?=[$£€¥₹₩₽₺])")
# Laying out a cell or a word takes time as the square of its length. This finds long text, outside code.
_TEXT = re.compile(r"<(style|script)\b.*?</\1>|(?P<tag><(?P<cell>t[dh]\b)?[^<>]*>)(?P<text>[^<]{300,})", re.DOTALL)
# Scripts from Thai onwards may have no spaces.
_LONG_WORD = re.compile(r"[!-\u0dff]{300,}")
LONGEST_CELL, ABRIDGED = 1000, 160  # In letters.


def compile_templates() -> None:
    """Ahead of need, in a process that has time to spare or that workers will be forked from."""
    for path in TEMPLATES.glob("*.html"):
        _environment(()).get_template(path.name)


class Pages:
    """One report in one theme. All that is costly is drawn once, for both the HTML and the PDF."""

    def __init__(self, report: Report, theme: Theme, folder: Path) -> None:
        self._report, self._theme = report, theme
        try:
            self._own = {path.name: path.read_text(encoding="utf-8-sig") for path in theme.template_files(folder)}
            logo = theme.logo and fonts.data_url(
                (folder / theme.logo).read_bytes(), LOGO_TYPES[Path(theme.logo).suffix.lower()]
            )
        except (OSError, UnicodeError) as error:
            raise OutputError(f"a file of the theme cannot be read ({error}). Templates must be UTF-8.") from error
        self._logo = logo
        self._summary = summary(report, theme.accent, has_logo=theme.logo is not None, on_a4=theme.paper == "A4")
        self._outline = outline(report, theme.accent, self._summary.printed)

    def for_screen(self, links: Links | None = None) -> str:
        """One file that needs no other."""
        texts = (self._outline.text, *(section.text for section in self._outline.sections))
        faces = fonts.embedded_faces(italic=bool(self._own) or any("<em>" in text for text in texts))
        return self._html(faces + self._css("screen.css"), links)

    def for_print(self) -> Job:
        """The job for the printer."""
        return Job(self._html(""), self._css("print.css"), self._theme.pdfa)

    def _css(self, medium: str) -> str:
        """Our style sheets, or the theme's of the same names, then the theme's settings, then its other sheets."""
        ours = [self._own.get(name) or (TEMPLATES / name).read_text(encoding="utf-8") for name in ("style.css", medium)]
        theme, usual = self._theme, Theme()
        css = "\n".join(ours).replace(usual.accent, theme.accent)
        if theme.paper != usual.paper:
            css += f"@page {{ size: {theme.paper}; margin-left: {LETTER_MARGIN}; margin-right: {LETTER_MARGIN} }}\n"
        added = (text for name, text in self._own.items() if name.endswith(".css") and not (TEMPLATES / name).exists())
        return css + "\n".join(added)

    def _html(self, css: str, links: Links | None = None) -> str:
        report = self._report
        context = {
            "title": report.title,
            "running_title": shortened(report.title, 80),
            "as_of": report.as_of.isoformat(),
            "date": say("calendar.date", day=report.as_of, short=False, year=True),
            "level": level_text(report.level),
            "checks": report.account.checks if report.account else (),
            "min_group": report.min_group,
            "footer": self._theme.footer,
            "logo": self._logo,
            "css": Markup(css.replace("</", "<\\/")),
            "summary": self._summary,
            "outline": self._outline,
            "links": links,
            "download": download,
            "say": say,
            "next_drawing": count(1).__next__,
        }
        try:
            html = _environment(tuple(self._own.items())).get_template("report.html").render(context)
        except TemplateSyntaxError as error:
            raise OutputError(f"the template {error.name}, line {error.lineno}: {error.message}") from error
        except Exception as error:  # A user's template can raise anything.
            if not self._own:
                raise
            raise OutputError(
                f"a template in '{self._theme.templates}' fails ({type(error).__name__}: {error}). "
                "Use only the names and templates listed in docs/themes.md."
            ) from error
        return _SIGNED_MONEY.sub("\u2060", _TEXT.sub(_fitted, without_controls(html)))


def _fitted(match: re.Match[str]) -> str:
    if match["text"] is None:
        return match[0]
    text = unescape(match["text"])
    if match["cell"] and len(text) > LONGEST_CELL:
        fitted = abridged(text, ABRIDGED)
    else:
        fitted = _LONG_WORD.sub(lambda word: abridged(word[0], ABRIDGED), text)
    return match[0] if fitted == text else match["tag"] + escape(fitted)


@lru_cache(maxsize=4)
def _environment(own: tuple[tuple[str, str], ...]) -> ImmutableSandboxedEnvironment:
    """The theme's templates come before ours, which they can still extend as `reportgen/NAME`."""
    ours = FileSystemLoader(TEMPLATES)
    return ImmutableSandboxedEnvironment(
        loader=ChoiceLoader([DictLoader(dict(own)), PrefixLoader({"reportgen": ours}), ours]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
