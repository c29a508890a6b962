"""HTML to tagged PDF, with WeasyPrint. Whatever it would skip or draw wrongly in silence is an error here."""

import gc
import io
import logging
import os
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from types import ModuleType
from typing import Any

from reportgen.errors import OutputError
from reportgen.render import fonts

STYLE_SHEETS = ("style.css", "print.css")
INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in an MSYS2 shell)",
}.get(sys.platform, "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0")
CJK = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
# Pango's font map and WeasyPrint's log are shared by a process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Job:
    """A document to print."""

    html: str
    css: str
    pdfa: bool


def print_pdf(job: Job) -> bytes:
    """The PDF."""
    weasyprint = _weasyprint()
    options: dict[str, Any] = {"pdf_variant": "pdf/a-2a" if job.pdfa else "pdf/ua-1"}
    with _ONE_AT_A_TIME, _watched(), _collector_paused():
        options["stylesheets"] = [_style_sheet(job.css)]
        html = weasyprint.HTML(string=job.html, url_fetcher=_fetcher())
        document = html.render(font_config=_font_configuration(), **options)
        pdf: bytes = document.write_pdf(**options)
    if missing := [code for font in document.fonts.values() for code in font.missing]:
        raise OutputError(_missing_font(chr(missing[0])))
    return pdf


def warm_up() -> None:
    """Load WeasyPrint, but no fonts: Pango finds those in a thread, which a forked worker would wait on for ever."""
    _weasyprint()


def rehearse() -> None:
    """Load all that does not depend on the report, in the process that will print it."""
    css = "\n".join((files("reportgen.templates") / name).read_text(encoding="utf-8") for name in STYLE_SHEETS)
    print_pdf(Job('<html lang="en"><title>a</title><h1>a</h1><p>a', css, pdfa=False))


@cache
def _weasyprint() -> ModuleType:
    try:
        with redirect_stdout(io.StringIO()), _collector_paused():  # Without Pango, it prints a banner.
            import weasyprint
    except OSError as error:
        raise OutputError(
            f"making a PDF needs the Pango library, which is not installed. Type: {INSTALL_PANGO}\n"
            "Or leave the PDF out, with --format html,json."
        ) from error
    if weasyprint.text.ffi.harfbuzz_subset is None:
        os.environ.setdefault("SOURCE_DATE_EPOCH", "0")  # fontTools then cuts the fonts, and would stamp the time.
    module: ModuleType = weasyprint
    return module


def _fetcher() -> Any:
    return _weasyprint().urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)


@cache
def _font_configuration() -> Any:
    from weasyprint.text.ffi import ffi, fontconfig, pangoft2
    from weasyprint.text.fonts import FontConfiguration

    # An @font-face rule would copy each file to a temporary folder, which a worker that is ended leaves behind.
    configuration = FontConfiguration()
    for name in fonts.UPRIGHT | fonts.ITALIC:
        fontconfig.FcConfigAppFontAddFile(configuration._config, os.fsencode(fonts.FOLDER / name))
    pangoft2.pango_fc_font_map_config_changed(ffi.cast("PangoFcFontMap *", configuration.font_map))
    return configuration


@lru_cache(maxsize=4)
def _style_sheet(css: str) -> Any:
    return _weasyprint().CSS(string=css, url_fetcher=_fetcher(), font_config=_font_configuration())


class _Faults(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(f"the PDF cannot be drawn: {record.getMessage()[-300:]}. Check the theme's files.")


@contextmanager
def _watched() -> Iterator[None]:
    faults, logger = _Faults(), logging.getLogger("weasyprint")
    level, disabled = logger.level, logger.disabled
    # A caller may have silenced the log, which is the only place where WeasyPrint says what it skipped.
    logger.setLevel(min(logger.getEffectiveLevel(), logging.ERROR))
    logger.disabled = False
    logger.addHandler(faults)
    try:
        yield
    except _weasyprint().urls.FatalURLFetchingError as error:
        raise OutputError(
            f"the theme asks for a file or address, and reports fetch nothing ({str(error)[:200]}). "
            "Embed it as a data: URL."
        ) from None
    finally:
        logger.removeHandler(faults)
        logger.setLevel(level)
        logger.disabled = disabled
    if faults.messages:
        raise OutputError(faults.messages[0])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Layout makes a great many objects that all stay alive, so looking for garbage among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _missing_font(letter: str) -> str:
    name = unicodedata.name(letter, "unnamed")
    if name.startswith(CJK):
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    elif ord(letter) >= 0x1F000 and unicodedata.category(letter) == "So":
        font, package = "Noto Color Emoji", "fonts-noto-color-emoji"
    else:
        script = name.split()[0].title() if unicodedata.category(letter)[0] in "LM" else "Symbols"
        font, package = f"Noto Sans {script}", "fonts-noto-core"
    return (
        f"no installed font can draw '{letter}' (U+{ord(letter):04X}, {name.lower()}) in the PDF. "
        f"Install the font {font}; on Debian or Ubuntu, type: sudo apt-get install {package}"
    )
