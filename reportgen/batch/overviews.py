"""The overview of each `for_each`, planned once its values' reports are known."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from reportgen.archive.folders import OVERVIEW, latest_run
from reportgen.archive.history import History
from reportgen.archive.navigation import links
from reportgen.archive.provenance import digest, spec_origin
from reportgen.batch.outcomes import Outcome, Target
from reportgen.batch.planning import Options
from reportgen.overview.members import Member
from reportgen.pipeline import Task
from reportgen.spec.files import SpecFile


@dataclass(frozen=True)
class Overviews:
    """There is none without an output folder, nor where every value was withheld."""

    sources: Mapping[str, SpecFile]
    options: Options
    members: dict[str, dict[str, Member]] = field(default_factory=lambda: defaultdict(dict))
    read_at: dict[str, float] = field(default_factory=dict)

    def noting(self, outcome: Outcome) -> Outcome:
        target, out = outcome.target, self.options.out
        if out is not None and target.value is not None and outcome.verb != "too small":
            label = self.sources[target.name].spec.label_of(target.value)
            is_secret = target.private and latest_run(out / target.folder) is None
            member = Member.of(label, outcome.results) if outcome.results else Member(None if is_secret else label)
            self.members[target.name][target.value] = member
            self.read_at[target.name] = target.read_at
        return outcome

    def plan(self) -> Iterator[tuple[Target, Task]]:
        options = self.options
        for name, by_value in self.members.items():
            source, members = self.sources[name], tuple(by_value[value] for value in sorted(by_value))
            if any(each.fingerprint for each in members):
                origin, made_from = spec_origin(source), [(each.label, each.fingerprint) for each in members]
                origin = replace(origin, fingerprint=digest(origin, options.as_of, made_from))
                title = source.spec.title_for(name, None).replace(f"{{{source.spec.for_each}}}", "all") + " (overview)"
                target = Target(name, title, f"{name}/{OVERVIEW}", path=source.path, share=0, is_overview=True)
                target = replace(target, read_at=self.read_at[name])
                yield (
                    target,
                    Task(
                        source,
                        options.as_of,
                        None,
                        None,
                        None,
                        None,
                        None,
                        origin,
                        History(),
                        options.formats,
                        1,
                        members,
                        links(
                            options.out, target.folder, options.as_of, options.formats, pruned=bool(source.spec.keep)
                        ),
                    ),
                )
