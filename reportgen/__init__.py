"""Nightly statistical reports from a short YAML spec."""

from importlib import import_module
from typing import TYPE_CHECKING

from reportgen.errors import DataError, FitError, OutputError, ReportgenError, SpecError

if TYPE_CHECKING:
    from reportgen.api import PartlyWithheld, Results, read_results, run

__all__ = [
    "DataError",
    "FitError",
    "OutputError",
    "PartlyWithheld",
    "ReportgenError",
    "Results",
    "SpecError",
    "read_results",
    "run",
]


def __getattr__(name: str) -> object:
    # Every module's import passes through here, so the API is loaded only when it is asked for.
    if name in __all__:
        return getattr(import_module("reportgen.api"), name)
    raise AttributeError(f"module 'reportgen' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
