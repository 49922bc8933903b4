"""The tables that every track has, and the counting that their own tables share."""

import itertools
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from causalverify.verify.tabulate import Cell, Columns, Difference, Rate, Table, difference, grouped, rate, rates
from causalverify.verify.tracks.base import Answered, Track

RESPONDENT: Columns = {"model": str, "revisions": int}


def tables_of(track: Track, answers: Sequence[Answered]) -> Iterator[Table]:
    """Only those that have rows. Each is made when it is asked for."""
    common = (build(track.name, answers) for build in (_validity, _causes, _revisions))
    return (table for table in itertools.chain(track.tables(answers), common) if table.rows)


def by_respondent(answers: Iterable[Answered]) -> dict[tuple[str, int], list[Answered]]:
    return grouped(answers, lambda each: each.respondent)


def judged(answers: Iterable[Answered]) -> list[Answered]:
    return [each for each in answers if each.score.status != "harness"]


def share(answers: Iterable[Answered], test: Callable[[Answered], float | None]) -> Rate:
    """Of those for which `test` is not None."""
    return rate((each.cluster, found, 1) for each in answers if (found := test(each)) is not None)


def passing(answers: Iterable[Answered], check: str) -> Rate:
    return share(answers, lambda each: each.passed(check))


def mean_of(answers: Iterable[Answered], name: str) -> float | None:
    """Over those that have the value."""
    values = [each.score.values[name] for each in answers if name in each.score.values]
    return statistics.fmean(values) if values else None


def _validity(name: str, answers: Sequence[Answered]) -> Table:
    items = {each.item for each in answers}
    rows: list[list[Cell]] = [
        [
            *respondent,
            len(own),
            share(judged(own), lambda each: each.score.status == "invalid"),
            share(own, lambda each: each.score.gap is not None),
            len(items - {each.item for each in own}),
        ]
        for respondent, own in by_respondent(answers).items()
    ]
    note = (
        "Invalid is of the answers that were judged, and fails whatever could not be read. Those that could not be "
        "judged, such as cut-off replies, are left out of all other rates. Missing are items that only others answered."
    )
    columns = {**RESPONDENT, "answers": int, **rates("invalid", "could not judge"), "missing": int}
    return Table(f"{name}-answers", f"{name}: valid answers", note, columns, rows)


def _causes(name: str, answers: Sequence[Answered]) -> Table:
    counts = Counter((*each.respondent, *cause) for each in answers for cause in _causes_of(each))
    rows: list[list[Cell]] = [[*key, count] for key, count in sorted(counts.items())]
    note = "An invalid answer counts once, under its first cause."
    columns = {**RESPONDENT, "check": str, "cause": str, "answers": int}
    return Table(f"{name}-causes", f"{name}: causes of failure", note, columns, rows)


def _causes_of(answer: Answered) -> Iterator[tuple[str, str]]:
    if answer.score.status == "invalid":
        yield "invalid", str(answer.score.cause)
    yield from ((check, str(mark.code)) for check, mark in answer.score.marks.items() if mark.passed is False)


def _revisions(name: str, answers: Sequence[Answered]) -> Table:
    first = {(each.model, each.item, each.sample): each for each in answers if not each.round}
    rows: list[list[Cell]] = []
    for respondent, own in by_respondent(each for each in answers if each.round).items():
        pairs = [(before, each) for each in own if (before := first.get((each.model, each.item, each.sample)))]
        for check in dict.fromkeys(check for pair in pairs for check in pair[0].score.marks):
            marks = [(after.cluster, before.passed(check), after.passed(check)) for before, after in pairs]
            gaps = [
                (cluster, after - before) for cluster, before, after in marks if not (before is None or after is None)
            ]
            if gaps:
                counts, gain = Counter(gap for _, gap in gaps), difference(gaps)
                rows.append([*respondent, check, counts[1], counts[-1], gain, gain.p])
    note = (
        "Each revised answer against the first answer of its own conversation, where both were judged. The gain is in "
        "points, and p is that of an exact sign test."
    )
    columns = {**RESPONDENT, "check": str, "mended": int, "broken": int, "gain": Difference, "p": float}
    return Table(f"{name}-revisions", f"{name}: what critique and revision gained", note, columns, rows)
