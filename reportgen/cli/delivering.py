"""`reportgen deliver`, and `run --deliver`."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date
from pathlib import Path

from reportgen.archive.status import read_status
from reportgen.cli.progress import exit_code, say
from reportgen.delivery.mail import Postbox
from reportgen.delivery.orders import Order
from reportgen.delivery.rounds import Receipt, Round
from reportgen.errors import ReportgenError, SpecError
from reportgen.spec.files import read_specs

UNSENT = 4


def deliver_specs(
    paths: Sequence[Path], out: Path, outbox: Path | None, *, as_of: date | None = None, quiet: bool = False
) -> int:
    """Send what is published and not yet sent. After a run `as_of` an earlier date than the newest, that is nothing."""
    entries, codes = read_status(out)[0], []
    with closing(Postbox()) as postbox:
        for path, spec in zip(paths, read_specs(paths), strict=True):
            if isinstance(spec, SpecError) and as_of is None:
                say("invalid", path, str(spec).splitlines(), 2)
                codes.append(2)
            order = Order.salvaged(path) if isinstance(spec, SpecError) else Order.of(spec)
            own = [each for each in entries if each.name == order.name]
            if isinstance(spec, SpecError):
                # Only a run records that the spec is wrong. Until then its routes cannot be trusted with a report.
                own = [each for each in own if each.state == "invalid"]
            if order.routes and own and (as_of is None or all(each.attempted <= as_of for each in own)):
                for receipt in _receipts(Round(order, own, out, outbox, postbox)):
                    codes.append(UNSENT if receipt.verb == "unsent" else 0)
                    if receipt.cause or not quiet:
                        say(receipt.verb, receipt.subject, filter(None, [receipt.cause]), codes[-1])
    return exit_code(codes)


def _receipts(one: Round) -> Iterator[Receipt]:
    try:
        yield from one.deliver()
    except (ReportgenError, OSError) as error:
        yield Receipt("unsent", one.order.name, getattr(error, "strerror", None) or str(error))
