"""`reportgen check`."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from reportgen.cli.progress import exit_code, say
from reportgen.errors import SpecError
from reportgen.spec.files import SpecFile, read_specs
from reportgen.wording.catalog import worded


def check_specs(paths: Sequence[Path], data_as_of: date | None) -> int:
    """Say what is wrong with each spec and, given a date, with its data. Returns the exit code."""
    codes = []
    for path, spec in zip(paths, read_specs(paths), strict=True):
        if isinstance(spec, SpecError):
            say("invalid", path, str(spec).splitlines(), 2)
            codes.append(2)
        elif data_as_of is None:
            say("valid", path)
        else:
            codes += _check_data(spec, data_as_of)
    return exit_code(codes)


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
