"""The commands. Each imports what it needs when it runs, which keeps `--help` and `check` quick."""

import json
import sys
from contextlib import AbstractContextManager
from datetime import date, datetime
from pathlib import Path
from typing import Any

import click

from reportgen.batch.calls import FORMATS, cores, parse_formats
from reportgen.batch.workers import Workers, cluster, processes, this_process
from reportgen.errors import ReportgenError, SpecError
from reportgen.installation import own_version
from reportgen.render.printer import start_early
from reportgen.spec.places import find_specs, look_like_one_report

_PATH = click.Path(path_type=Path, readable=False)
_specs = click.argument("places", metavar="SPEC_OR_FOLDER...", nargs=-1, required=True, type=_PATH)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_out = click.option("--out", default="output", type=_FOLDER, help="Where reports are published.")
_outbox = click.option("--outbox", type=_FOLDER, help="Write the emails here as .eml files, and send nothing.")
_as_of = click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The date of the reports, at which windows end.  [default: today]",
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReportgenError as error:
            click.echo(error, err=True)
            sys.exit(2 if isinstance(error, SpecError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(own_version())
def commands() -> None:
    """Statistical reports from short YAML specs, as PDF, HTML and JSON."""


@commands.command()
@_specs
@_out
@_as_of
@click.option("--format", "formats", default=",".join(FORMATS), help="What to write. JSON is always written.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="The cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Make the reports on this Dask cluster.")
@click.option("--deliver", "delivers", is_flag=True, help="Also send the reports, as each spec's `deliver` says.")
@_outbox
@click.option("--quiet", is_flag=True, help="Print only failures, alerts and stale reports.")
@click.option("--debug", is_flag=True, help="Show where a fault in reportgen itself arose.")
def run(
    places: tuple[Path, ...],
    out: Path,
    as_of: datetime | None,
    formats: str,
    jobs: int | None,
    scheduler: str | None,
    delivers: bool,
    outbox: Path | None,
    quiet: bool,
    debug: bool,
) -> None:
    """Make and publish reports.

    \b
    Exit code 0: every report was published.
              1: a report was withheld; the rest were published.
              2: a spec or the call is wrong; other specs' reports were published.
              3: every report was published, and an alert fired.
              4: every report was published, and a delivery failed.
    """
    paths, kinds, jobs = find_specs(places), parse_formats(formats), jobs or cores()
    with _workers(paths, kinds, jobs, scheduler) as workers:
        from reportgen.batch.coordinator import read_or_refuse, record_status, run_specs
        from reportgen.batch.planning import Options
        from reportgen.cli.progress import Progress, exit_code

        options = Options(_day(as_of), out, kinds, 1 if scheduler else jobs)
        progress = Progress(len(paths), out, quiet=quiet, debug=debug)
        progress.follow(run_specs(read_or_refuse(paths), options, workers))
    progress.summarise()
    record_status(progress.outcomes, options)
    codes = [outcome.exit_code for outcome in progress.outcomes]
    if delivers or outbox:
        from reportgen.cli.delivering import deliver_specs

        codes.append(deliver_specs(paths, out, outbox, as_of=options.as_of, quiet=quiet))
    sys.exit(exit_code(codes))


@commands.command()
@_specs
@_out
@_outbox
def deliver(places: tuple[Path, ...], out: Path, outbox: Path | None) -> None:
    """Send what is published and not yet sent. Exit code 4: a delivery failed, and the next call tries it again."""
    from reportgen.cli.delivering import deliver_specs

    sys.exit(deliver_specs(find_specs(places), out, outbox))


def _workers(
    paths: list[Path], formats: frozenset[str], jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers]:
    """Other processes are started first, so that their imports overlap with ours."""
    if scheduler is not None:
        return cluster(scheduler)
    if not look_like_one_report(paths):
        return processes(jobs, draws=formats != {"json"})
    if "pdf" in formats and jobs > 1:
        start_early()
    return this_process()


@commands.command()
@_specs
@click.option("--data", "with_data", is_flag=True, help="Also read the data and make its checks, without fitting.")
@_as_of
def check(places: tuple[Path, ...], with_data: bool, as_of: datetime | None) -> None:
    """Validate specs, and write nothing."""
    from reportgen.cli.checking import check_specs

    sys.exit(check_specs(find_specs(places), _day(as_of) if with_data else None))


@commands.command()
@click.argument("data_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--y", metavar="COLUMN", help="The outcome.  [default: the likeliest]")
def init(data_file: Path, y: str | None) -> None:
    """Print a starter spec for a data file."""
    from reportgen.data.starter import starter_spec

    click.echo(starter_spec(data_file, y).rstrip("\n"))


@commands.command()
@click.argument("old")
@click.argument("new")
@_as_of
@click.option("--all", "whole", is_flag=True, help="List every point along each curve.")
def diff(old: str, new: str, as_of: datetime | None, whole: bool) -> None:
    """Print the numbers that moved, as Markdown.

    OLD and NEW are each a run's folder, a results.json or a spec. A spec is run on the data, and nothing is published.
    OLD may be a spec in git, as in main:specs/sales.yaml.
    """
    from reportgen.cli.comparing import compare

    click.echo(compare(old, new, _day(as_of), whole=whole))


@commands.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from reportgen.spec.schema import editor_schema

    click.echo(json.dumps(editor_schema(), indent=2))


def _day(as_of: datetime | None) -> date:
    return date.today() if as_of is None else as_of.date()
