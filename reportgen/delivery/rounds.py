"""One spec's round: which letter goes by which route, and what became of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from reportgen.archive import writing
from reportgen.archive.folders import OVERVIEW
from reportgen.archive.status import Entry
from reportgen.delivery import chat, mail
from reportgen.delivery.ledger import Ledger, mark_of, opened
from reportgen.delivery.letters import Letter, notice, problem, report_letter
from reportgen.delivery.orders import Order
from reportgen.errors import OutputError, ReportgenError
from reportgen.spec.delivery import Route
from reportgen.wording.catalog import speaking

PUBLISHED = ("published", "alert")


@dataclass(frozen=True)
class Receipt:
    verb: Literal["sent", "written", "unsent", "no reader"]
    subject: str
    cause: str | None = None


@dataclass(frozen=True)
class Round:
    """`entries` are the spec's reports as the index has them. With an `outbox`, nothing leaves."""

    order: Order
    entries: Sequence[Entry]
    out: Path
    outbox: Path | None
    postbox: mail.Postbox

    def deliver(self) -> Iterator[Receipt]:
        """Those who hear of problems come last, so that they hear of this round's too."""
        letter_of, failed = cache(partial(report_letter, self.out)), list[str]()
        with opened(self.out / self.order.name) as ledger, speaking(self.order.text_files, 0.95):
            for route in sorted(self.order.routes, key=lambda route: route.when == "problem"):
                for receipt in self._route(route, ledger, letter_of, tuple(failed)):
                    failed += [f"{receipt.subject}: {receipt.cause}"] * (receipt.verb == "unsent")
                    yield receipt

    def _route(
        self, route: Route, ledger: Ledger, letter_of: Callable[[Entry], Letter], failed: Sequence[str]
    ) -> Iterator[Receipt]:
        try:
            pairs = list(self._audience(route))
        except ReportgenError as error:
            yield Receipt("unsent", self.order.name, str(error))
            return
        for entry, readers in pairs:
            if not readers and entry.state in PUBLISHED:
                yield Receipt("no reader", entry.folder, f"{route.email_each} has no address for it.")
            for reader in dict.fromkeys(readers):
                subject = f"{entry.folder} to {reader}"
                try:
                    for letter in self._letters(route, entry, letter_of, failed):
                        yield from (Receipt(verb, subject) for verb in self._post(route, reader, letter, ledger))
                except (ReportgenError, OSError) as error:
                    yield Receipt("unsent", subject, getattr(error, "strerror", None) or str(error))

    def _audience(self, route: Route) -> Iterator[tuple[Entry, Sequence[str]]]:
        own = [each for each in self.entries if each.value is not None]
        whole = [each for each in self.entries if each.value is None]
        if route.folder:
            yield from ((each, [route.folder]) for each in self.entries)
        elif route.email_each:
            readers = self.order.recipients(route.email_each)
            yield from ((each, readers.get(str(each.value).strip(), ())) for each in own)
            if not own:  # The spec failed before it ever had values.
                yield from ((each, [name for names in readers.values() for name in names]) for each in whole)
        else:
            first = min(whole or own, key=lambda each: not each.folder.endswith(f"/{OVERVIEW}"))
            if not whole or (first.state == "absent" and any(each.state == "withheld" for each in own)):
                first = replace(first, value=None, folder=self.order.name, title=self.order.name, state="withheld")
            yield first, route.email or [str(route.notify)]

    def _letters(
        self, route: Route, entry: Entry, letter_of: Callable[[Entry], Letter], failed: Sequence[str]
    ) -> Iterator[Letter]:
        covered = self.entries if entry.value is None and not route.folder else [entry]
        if route.when == "problem":
            lines = [
                f"{each.title}: {text}"
                for each in covered
                if each.state in ("withheld", "invalid")
                for text in each.messages
            ]
            # A value's own readers are not shown causes, which can quote the rows of others.
            if lines:
                yield (
                    notice(entry) if route.email_each else problem(self.order.name, entry.attempted, "withheld", lines)
                )
            if failed and not route.email_each:
                yield problem(self.order.name, entry.attempted, "unsent", list(failed))
        elif entry.state not in PUBLISHED:
            yield from [notice(entry)] * (route.when == "always" and not route.folder)
        elif route.when == "always" or any(each.attention and each.state in PUBLISHED for each in covered):
            yield letter_of(entry)

    def _post(self, route: Route, reader: str, letter: Letter, ledger: Ledger) -> Iterator[Literal["sent", "written"]]:
        is_mail, mark = bool(route.email or route.email_each), mark_of(letter.content)
        key: tuple[object, ...] = (letter.topic, reader.casefold() if is_mail else reader)
        last = ledger.last(*key)
        if self.outbox is not None:
            # A trial must not use up the real delivery, so each outbox keeps its own account.
            key = (*key, str(self.outbox.resolve()))
            last = last if last == mark else ledger.last(*key) or last
        if last == mark or (self.outbox is not None and not is_mail):
            return
        corrected = last is not None
        if route.folder:
            self._copy(self.order.folder / Path(reader).expanduser(), letter)
        elif route.notify:
            chat.notify(reader, letter, corrected=corrected)
        elif self.outbox is None:
            self.postbox.send(mail.message(letter, reader, self.order.accent, corrected=corrected))
        else:
            draft = mail.message(
                letter, reader, self.order.accent, corrected=corrected, default_sender="reportgen@localhost"
            )
            mail.write_to(self.outbox, draft, letter)
        ledger.add(mark, *key)
        yield "sent" if self.outbox is None else "written"

    @staticmethod
    def _copy(folder: Path, letter: Letter) -> None:
        if letter.pdf is None:
            raise OutputError("the report has no PDF. Run it again with 'pdf' among its formats.")
        folder.mkdir(parents=True, exist_ok=True)
        writing.replace(folder / letter.pdf_name, letter.pdf.read_bytes())
