"""A line for each report, a bar on a terminal, and a closing summary, all on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reportgen.data.names import listing

if TYPE_CHECKING:
    from reportgen.batch.outcomes import Outcome

_STEPS = 10_000  # For each spec. How many reports it has is known only once its data are read.
_CLEAR_LINE = "\r\033[K"
_COLOURS = {0: None, 1: "red", 2: "red", 3: "yellow", 4: "red"}


def exit_code(codes: Iterable[int]) -> int:
    """The gravest of these: a wrong spec, then a withheld report, then a failed delivery, then an alert."""
    return max(codes, key=(0, 3, 4, 1, 2).index, default=0)


def say(verb: str, subject: object, messages: Iterable[str] = (), code: int = 0) -> None:
    """A report's line, with its messages below it. Text from the data cannot steer the terminal."""
    heading = f"{click.style(f'{verb:<9}', fg=_COLOURS[code])} {_printable(str(subject))}"
    indent = "" if verb == "invalid" else "  "  # Editors jump to a `file:line:` that starts its line.
    click.echo("\n".join([heading, *(indent + _printable(message) for message in messages)]), err=True)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


@dataclass
class Progress:
    """Tells of outcomes as they come, and keeps them."""

    specs: int
    out: Path
    quiet: bool = False
    debug: bool = False
    outcomes: list["Outcome"] = field(default_factory=list)

    def follow(self, outcomes: Iterable["Outcome"]) -> None:
        """Run through the outcomes."""
        hidden = self.quiet or not sys.stderr.isatty()
        with click.progressbar(length=self.specs * _STEPS, label="Reports", file=sys.stderr, hidden=hidden) as bar:
            for outcome in outcomes:
                # Only alerts and notes are wanted later, and a thousand reports' estimates would fill memory.
                results = outcome.results and replace(outcome.results, estimates=(), history=(), profile=None)
                self.outcomes.append(replace(outcome, results=results))
                if not hidden:
                    click.echo(_CLEAR_LINE, nl=False, err=True)
                self._tell(outcome)
                bar.label = f"{len(self.outcomes):,} done"
                bar.update(max(1, round(outcome.target.share * _STEPS)))

    def _tell(self, outcome: "Outcome") -> None:
        target = outcome.target
        if self.quiet and not outcome.exit_code and not outcome.attention and outcome.verb != "absent":
            return
        subject = self.out / target.folder / outcome.run if outcome.run else target.folder
        if outcome.verb == "invalid":
            subject = target.path or subject
        say(outcome.verb, subject, outcome.messages, outcome.exit_code)
        if self.debug and (trace := getattr(outcome.error, "trace", None)):
            click.echo(trace, err=True)

    def summarise(self) -> None:
        """Count the outcomes, and name the failures again, since their lines may have scrolled away."""
        counts = Counter[str](outcome.verb for outcome in self.outcomes)
        counts["with an alert"] = sum(outcome.exit_code == 3 for outcome in self.outcomes)
        counts["with suspect data"] = sum(
            any(note.suspect for note in outcome.results.notes) for outcome in self.outcomes if outcome.results
        )
        if self.outcomes and not (
            self.quiet and not any(outcome.exit_code or outcome.attention for outcome in self.outcomes)
        ):
            summary = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count)
            failed = sorted(outcome.target.folder for outcome in self.outcomes if outcome.exit_code in (1, 2))
            again = f" Not made: {listing(failed, 10)}." if failed and len(self.outcomes) > 1 else ""
            click.echo(_printable(f"{summary}.{again}"), err=True)
