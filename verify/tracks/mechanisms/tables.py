"""Replay by setting, the matched differences, alternatives, and the audit ladder."""

import statistics
from collections.abc import Iterator, Sequence

from causalverify.verify.tabulate import Cell, Difference, Rate, Table, difference, grouped, rates
from causalverify.verify.tracks.base import Answered
from causalverify.verify.tracks.mechanisms.items import KINDS
from causalverify.verify.tracks.tables import RESPONDENT, by_respondent, judged, mean_of, passing, share

_SETTING = {**RESPONDENT, "setting": str, "order": str}
_SIZES = ("variables", "parents", "nodes", "worlds", "rows", "coverage", "parent_coverage")


def tables(answers: Sequence[Answered]) -> Iterator[Table]:
    answers = judged(answers)
    replays = [each for each in answers if each.entry.kind != "alternative"]
    yield _replay(replays)
    yield _alternatives([each for each in answers if each.entry.kind == "alternative"])
    yield _matched(replays)
    yield _items(answers)


def _by_setting(answers: Sequence[Answered]) -> Iterator[tuple[list[Cell], list[Answered]]]:
    for respondent, own in by_respondent(answers).items():
        for (kind, order), found in grouped(own, _setting).items():
            yield [*respondent, KINDS[kind], order], found


def _setting(answer: Answered) -> tuple[int, str]:
    return list(map(str, KINDS)).index(answer.entry.kind), answer.text("order")


def _valid(answers: Sequence[Answered]) -> Rate:
    return share(answers, lambda each: each.score.status == "valid")


def _replay(answers: Sequence[Answered]) -> Table:
    def worlds(own: Sequence[Answered], split: str) -> float:
        return statistics.fmean(each.score.values.get(f"{split}_worlds", 0) for each in own)

    rows = [
        [
            *key,
            _valid(own),
            *(passing(own, each) for each in ("train", "heldout", "roots")),
            worlds(own, "train"),
            worlds(own, "heldout"),
        ]
        for key, own in _by_setting(answers)
    ]
    note = (
        "Of the judged answers, and an invalid one fails all. HeldoutExact needs every training and held-out value. "
        "The last two columns are the mean shares of worlds without a fault."
    )
    columns = {**_SETTING, **rates("Valid", "TrainExact", "HeldoutExact", "RootExact")}
    columns |= {"TrainWorldExact": float, "HeldoutWorldExact": float}
    return Table("mechanisms-replay", "mechanisms: replay", note, columns, rows)


def _alternatives(answers: Sequence[Answered]) -> Table:
    rows: list[list[Cell]] = []
    for key, own in _by_setting(answers):
        found = share(own, lambda each: bool(each.passed("train") and each.passed("distinct")))
        checks = passing(own, "train"), found, passing(own, "separates"), passing(own, "witness")
        rows.append([*key, _valid(own), *checks, mean_of(own, "optimality")])
    note = (
        "Of the judged answers. Each step needs those before it, so a true witness is joint success. Optimality is how "
        "many of the roots' patterns the experiment parts, over the most that any does, for answers that got so far."
    )
    columns = {**_SETTING, **rates("Valid", "TrainExact", "and distinct", "separates", "witness"), "optimality": float}
    return Table("mechanisms-alternatives", "mechanisms: alternative models", note, columns, rows)


def _matched(answers: Sequence[Answered]) -> Table:
    def mean(own: Sequence[Answered]) -> float:
        return statistics.fmean(bool(each.passed("heldout")) for each in own)

    base = grouped(
        (each for each in answers if each.entry.kind == "ordered"), lambda each: (*each.respondent, each.cluster)
    )
    rows: list[list[Cell]] = []
    for key, own in _by_setting([each for each in answers if each.entry.kind != "ordered"]):
        models = grouped(own, lambda each: (*each.respondent, each.cluster))
        if gaps := [(model[-1], mean(found) - mean(base[model])) for model, found in models.items() if model in base]:
            rows.append([*key, gain := difference(gaps), gain.p])
    note = "HeldoutExact in each setting less that in the ordered one, on the same models. p is a sign test's."
    columns = {**_SETTING, "gain": Difference, "p": float}
    return Table("mechanisms-matched", "mechanisms: each setting against the ordered one", note, columns, rows)


def _items(answers: Sequence[Answered]) -> Table:
    rows: list[list[Cell]] = []
    for kind, own in grouped({each.item: each for each in answers}.values(), lambda each: _setting(each)[0]).items():
        means = (statistics.fmean(each.number(size) for each in own) for size in _SIZES)
        rows.append([KINDS[kind], len(own), *means, sum(bool(each.number("proved")) for each in own)])
    note = (
        "Means over the items that were answered; parents and nodes are per mechanism. Coverage is the share of the "
        "patterns of the variables just before a variable that training shows, and parent coverage that of its true "
        "parents. A proved item has just one model with at most five parents for each variable."
    )
    columns = {"setting": str, "items": int, **{size.replace("_", " "): float for size in _SIZES}, "proved": int}
    return Table("mechanisms-items", "mechanisms: sizes and the audit ladder", note, columns, rows)
