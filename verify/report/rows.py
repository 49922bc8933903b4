"""What tables need of one verdict. A row is small, so that a large run fits in memory."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from causalverify.verify.score import distance
from causalverify.verify.score.implementation import ENDS_INSIDE_CODE
from causalverify.verify.store import TaskEntry
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import LAYERS, Cause, PairEntry, Score, Verdict

# Each implies those before it.
STEPS = ("holds code", "ends cleanly", "reports a result", "on every draw", "recovers")
NO_SUCH_TASK = TaskEntry(sha256="", kind="unknown", method="unknown")

_NO_PAIR = PairEntry()


class Respondent(NamedTuple):
    """Arms, repairs and a pair's real data answer different questions, so no rate mixes them."""

    model: str
    arm: str


@dataclass(frozen=True, slots=True)
class Row:
    """`marks` has each check's `passed`, or else its cause. `steps` counts those of STEPS that were reached.

    `copy` tells apart replies of one name from several runs. `worst` is over all draws, and `own` on the task's data.
    """

    run: int
    workflow: str
    model: str
    task: str
    sample: str | None
    copy: int
    arm: str
    round: int
    entry: TaskEntry
    pair: PairEntry
    marks: tuple[bool | Cause, ...]
    steps: int
    causes: tuple[str, ...]
    within_band: bool
    exact: bool
    seeds: int
    seeds_in_band: int
    worst: distance.Distance
    own: distance.Distance
    delivery: str | None
    confidence: float | None
    direction_fits: bool | None
    within_listed: bool | None = None
    track: str = ANALYSIS
    score: Score | None = None

    @property
    def respondent(self) -> Respondent:
        if self.score:
            return Respondent(self.model, self.track + f", revision {self.round}" * bool(self.round))
        notes = [self.arm.replace("_", " "), *["real data"] * self.is_real, *["repairs"] * bool(self.round)]
        return Respondent(self.model, ", ".join(notes))

    @property
    def is_real(self) -> bool:
        return self.pair.data == "real"

    @property
    def cluster(self) -> str:
        return self.entry.cluster or f"task {self.task}"

    @property
    def recovered(self) -> bool | None:
        return self.passed("recovery")

    def mark(self, layer: str) -> bool | Cause:
        return self.marks[LAYERS.index(layer)]

    def passed(self, layer: str) -> bool | None:
        """None if rates leave it out. An undeclared design is a failure."""
        mark = self.mark(layer)
        return None if mark in ("harness", "not_applicable") else mark is True


def row_of(verdict: Verdict, entry: TaskEntry, run: int) -> Row:
    recovery, steps = verdict.recovery, _steps(verdict)
    is_computed = recovery.is_computed
    return Row(
        run=run,
        workflow=verdict.workflow,
        model=sys.intern(verdict.model),
        task=sys.intern(verdict.task),
        sample=verdict.sample,
        copy=0,
        arm=sys.intern(verdict.arm),
        round=verdict.round,
        entry=entry,
        pair=verdict.pair or _NO_PAIR,
        marks=tuple(layer.cause or bool(layer.passed) for layer in verdict.checks.values()),
        steps=steps,
        causes=_causes(verdict, steps) if recovery.passed is False else _codes(verdict.score),
        within_band=bool(recovery.within_band),
        exact=bool(recovery.exact),
        seeds=len(recovery.draws),
        seeds_in_band=sum(draw.within_band for draw in recovery.draws) * is_computed,
        worst=distance.in_standard_errors(recovery.draws, needs_se=_needs_se(verdict)),
        own=distance.as_a_share(recovery.draws, needs_se=_needs_se(verdict)),
        delivery=verdict.reply.status if verdict.reply else None,
        confidence=verdict.confidence,
        direction_fits=_direction_fits(verdict),
        within_listed=recovery.within_listed,
        track=sys.intern(verdict.track),
        score=verdict.score,
    )


def _needs_se(verdict: Verdict) -> bool:
    """Only a picked result passes implementation without one."""
    return not (verdict.implementation.passed and verdict.recovery.se is None)


def _steps(verdict: Verdict) -> int:
    draws = verdict.recovery.draws
    if verdict.implementation.passed:
        is_whole = all(distance.has_result(draw, needs_se=_needs_se(verdict)) for draw in draws)
        return 5 if verdict.recovery.passed else 4 if is_whole else 3
    status = draws[0].status if draws else "not_run"
    return 0 if status == "not_run" else 2 if status == "ok" else 1


def _causes(verdict: Verdict, steps: int) -> tuple[str, ...]:
    if steps == 4:
        return verdict.recovery.diagnosis or ("no known mistake fits",)
    if verdict.implementation.reason.endswith(ENDS_INSIDE_CODE):
        return ("reply ends inside its code",)
    if steps == 1:
        return ("over a limit",) if str(verdict.recovery.draws[0].status).endswith("_limit") else ("crashed",)
    return ({0: "no code", 2: "no result reported", 3: "broke on a hidden draw"}[steps],)


def _codes(score: Score | None) -> tuple[str, ...]:
    marks = score.marks.values() if score else ()
    return tuple(dict.fromkeys(f"invalid: {each.code}" if each.cause else each.code for each in marks if each.code))


def _direction_fits(verdict: Verdict) -> bool | None:
    reference = verdict.recovery.reference_estimate
    if verdict.direction is None or reference is None:
        return None
    return verdict.direction == ("positive" if reference > 0 else "negative")
