"""Recovery by condition, level and budget, the families of metrics, and whose fault the wrong edges are."""

import math
from collections.abc import Iterator, Sequence

from causalverify.verify.tabulate import Cell, Rate, Table, grouped, rate, rates
from causalverify.verify.tracks.base import Answered
from causalverify.verify.tracks.discovery.blame import MISREAD
from causalverify.verify.tracks.discovery.scoring import CHARGES
from causalverify.verify.tracks.tables import RESPONDENT, judged, mean_of, passing, share

_ARM = {**RESPONDENT, "condition": str}
_RECOVERY = rates("exact parents", "effects right", "submitted")
_OF_EPISODES = "Of the judged episodes. One that never submitted fails."
_FAMILIES = {
    "structure": ("precision", "recall", "f1"),
    "effects": ("effect_error", "right_signs"),
    "cost": ("spent", "budget_used", "rows", "experiments"),
    "design": ("tested", "controlled", "powered", "resolved"),
    "inference": ("read_right",),
    "stopping": ("stopped_early", "spent_after_resolved"),
    "validity": ("steps", "refused"),
}


def tables(answers: Sequence[Answered]) -> Iterator[Table]:
    answers = judged(answers)
    arms = grouped(answers, lambda each: (*each.respondent, _condition(each)))
    rows = [[*arm, *_recovery(own)] for arm, own in arms.items()]
    yield Table("discovery-recovery", "discovery: recovery", _OF_EPISODES, {**_ARM, **_RECOVERY}, rows)
    levels = grouped(answers, lambda each: (*each.respondent, _condition(each), each.text("level")))
    rows = [[*arm, *_recovery(own)] for arm, own in levels.items()]
    yield Table(
        "discovery-by-level", "discovery: recovery by level", _OF_EPISODES, {**_ARM, "level": str, **_RECOVERY}, rows
    )
    yield _budget(answers)
    yield _blame(arms)
    yield _metrics(arms)


def _agent(answer: Answered) -> str:
    tools = f"{answer.text('tools').replace('none', 'no')} tools"
    return tools if answer.entry.kind == "tools" else "script" + f", {tools}" * (tools != "no tools")


def _condition(answer: Answered) -> str:
    given, scale = answer.text("given"), answer.number("scale")
    return _agent(answer) + f", {given} given" * (given != "nothing") + f", budget x{scale:g}" * (scale != 1)


def _recovery(answers: Sequence[Answered]) -> list[Cell]:
    submitted = share(answers, lambda each: each.score.status == "valid")
    return [passing(answers, "parents"), passing(answers, "effects"), submitted]


def _budget(answers: Sequence[Answered]) -> Table:
    plain = (each for each in answers if each.text("given") == "nothing")
    groups = grouped(plain, lambda each: (*each.respondent, _agent(each), each.number("scale")))
    rows: list[list[Cell]] = [
        [*key, passing(own, "parents"), mean_of(own, "budget_used")] for key, own in groups.items()
    ]
    columns = {**_ARM, "budget": float, "exact parents": Rate, "budget used": float}
    note = f"The budget is a multiple of each item's default. {_OF_EPISODES}"
    return Table("discovery-budget", "discovery: recovery against budget", note, columns, rows)


def _blame(arms: dict[tuple[str, int, str], list[Answered]]) -> Table:
    def edges(answer: Answered, charges: Sequence[str]) -> int:
        return round(math.fsum(answer.score.values.get(f"edges_{each}", 0) for each in charges))

    rows: list[list[Cell]] = []
    for arm, own in arms.items():
        to_inference = rate((each.cluster, edges(each, [MISREAD]), edges(each, CHARGES)) for each in own)
        to_design = rate((each.cluster, edges(each, CHARGES[:-1]), edges(each, CHARGES)) for each in own)
        rows.append(
            [*arm, *(sum(edges(each, [charge]) for each in own) for charge in CHARGES), to_design, to_inference]
        )
    note = "Missed and false parents of submitted episodes. Misread ones are the fault of inference, others of design."
    columns = {**_ARM, **{charge.replace("_", " "): int for charge in CHARGES}, **rates("design", "inference")}
    return Table("discovery-blame", "discovery: wrong edges by the state of the evidence", note, columns, rows)


def _metrics(arms: dict[tuple[str, int, str], list[Answered]]) -> Table:
    rows: list[list[Cell]] = [
        [*arm, family, name.replace("_", " "), sum(name in each.score.values for each in own), mean]
        for arm, own in arms.items()
        for family, names in _FAMILIES.items()
        for name in names
        if (mean := mean_of(own, name)) is not None
    ]
    note = "Means over the episodes in which the metric is defined; most need a submission."
    columns = {**_ARM, "family": str, "metric": str, "episodes": int, "mean": float}
    return Table("discovery-metrics", "discovery: metrics by family", note, columns, rows)
