"""`reportgen check`."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from reportgen.cli.progress import exit_code, say
from reportgen.data.names import listing, quoted
from reportgen.errors import ReportgenError, SpecError
from reportgen.spec.files import SpecFile, read_specs
from reportgen.wording.catalog import worded


def check_specs(paths: Sequence[Path], data_as_of: date | None) -> int:
    """Say what is wrong with each spec and, given a date, with its data. Returns the exit code."""
    codes = []
    for path, spec in zip(paths, read_specs(paths), strict=True):
        if isinstance(spec, SpecError):
            say("invalid", path, str(spec).splitlines(), 2)
            codes.append(2)
        elif (fault := _fault_in_recipients(spec)) is not None:
            say("invalid", path, [f"{path}: {fault}"], 2)
            codes.append(2)
        elif data_as_of is None:
            say("valid", path, _without_readers(spec))
        else:
            codes += _check_data(spec, data_as_of)
            if lacking := _without_readers(spec, data_as_of):
                say("no reader", path, lacking)
    return exit_code(codes)


def _tables(source: SpecFile) -> dict[str, dict[str, list[str]]]:
    from reportgen.delivery.orders import Order

    return {
        each.email_each: Order.of(source).recipients(each.email_each) for each in source.spec.deliver if each.email_each
    }


def _fault_in_recipients(source: SpecFile) -> SpecError | None:
    try:
        _tables(source)
    except SpecError as error:
        return error
    return None


def _without_readers(source: SpecFile, as_of: date | None = None) -> list[str]:
    """Only the data can say which values there are. Data that cannot be read are for `--data` to tell of."""
    if not (tables := _tables(source)):
        return []
    from reportgen.batch.planning import Options, load_parts

    try:
        values = [str(part.value).strip() for part in load_parts(source, Options(as_of or date.today()))]
    except ReportgenError:
        values = list(own.listed or ()) if (own := source.spec.columns.get(source.spec.for_each or "")) else []
    lacking = {name: [quoted(value) for value in values if not table.get(value)] for name, table in tables.items()}
    return [f"{name} has no address for {listing(some, 50)}." for name, some in lacking.items() if some]


def _check_data(source: SpecFile, as_of: date) -> Iterator[int]:
    from reportgen.batch.outcomes import Outcome
    from reportgen.batch.planning import Options, plan

    for step in plan(source, Options(as_of), others=0):
        target = step.target if isinstance(step, Outcome) else step[0]
        subject = source.path if target.value is None else f"{source.path}, {target.value}"
        if isinstance(step, Outcome):
            say("fails" if step.verb == "withheld" else step.verb, subject, step.messages, step.exit_code)
            yield step.exit_code
        elif account := step[1].account:
            unusual = [worded(check.text) for check in account.checks if check.unusual]
            say("valid", f"{subject}: {account.kept:,} of {account.read:,} rows", unusual)
        else:
            say("valid", subject)
