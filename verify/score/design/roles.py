"""Compare each role of a declared design with the reference's, by the numbers that it stands for."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causalverify.references import Analysis, Design, DesignError
from causalverify.references.data import cross
from causalverify.references.estimators import estimator_of
from causalverify.references.estimators.discontinuity import EDGE, treated_rows
from causalverify.references.expressions import Array
from causalverify.references.mistakes.base import listed
from causalverify.references.restated import same_values
from causalverify.references.sample import effects_of, select
from causalverify.verify.score.answers import Answers

_WITH_AN_INTERCEPT = ("ols", "2sls", "lin", "local_polynomial", "event_study", "nn_match")


@dataclass(frozen=True)
class Fault:
    """`code` is the diagnosis of a result that follows the design in this."""

    reason: str
    code: str | None = None


class Pair:
    """A declared design beside a right analysis, on the rows that the right one uses."""

    def __init__(self, declared: Design, analysis: Analysis, answers: Answers) -> None:
        self.declared, self.analysis, self.wanted = declared, analysis, analysis.design
        self.answers, self.data = answers, answers.data
        self.is_sharp = bool(self.wanted.running) and not analysis.conventions.fuzzy
        self._read = self.wanted.but(treatment=None) if self.is_sharp else self.wanted
        self.rows = select(self._read, self.data).rows

    def numbers(self, text: str | None) -> Array:
        return np.asarray(self.data.numbers(text or "1")[self.rows])

    def rows_under(self, row_filter: str | None) -> Array:
        return select(self._read.but(sample=row_filter), self.data).rows


Check = Callable[[Pair], Fault | None]


def wrong_role(role: str, wanted: str | None, declared: str | None, code: str | None = None) -> Fault:
    return Fault(f"the {role} is {wanted}, " + (f"not {declared}" if declared else "and none is declared"), code)


def outcome(pair: Pair) -> Fault | None:
    """A constant that an intercept takes up does not count, as between the logs of cents and of dollars."""
    if pair.declared.outcome and pair.analysis.conventions.estimator in _WITH_AN_INTERCEPT:
        ours, theirs = (pair.numbers(design.outcome) for design in (pair.wanted, pair.declared))
        if same_values(ours - ours.mean(), theirs - theirs.mean()):
            return None
    return _same(pair, "outcome", pair.declared.outcome, pair.wanted.outcome, "wrong_outcome")


def treatment(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.treatment, pair.wanted.treatment
    if not pair.is_sharp:
        return _same(pair, "treatment", declared, wanted, "wrong_treatment")
    if declared is None or (wanted and not _same(pair, "treatment", declared, wanted, "")):
        return None
    # A row exactly at the cutoff may be given to either side.
    values, side = pair.numbers(declared), pair.numbers(treated_rows(pair.wanted))
    if ((values == side) | np.isnan(values) | (pair.numbers(pair.wanted.running) == pair.wanted.cutoff)).all():
        return None
    return Fault(f"the treatment is being on the treated side of the cutoff, not {declared}")


def mediator(pair: Pair) -> Fault | None:
    return _same(pair, "mediator", pair.declared.mediator, pair.wanted.mediator, "wrong_mediator")


def running(pair: Pair) -> Fault | None:
    """Up to a change of origin or direction, which the cutoff and the side then have to follow."""
    declared, wanted = pair.declared.running, pair.wanted.running
    if not wanted or (declared and _direction(pair)):
        return None
    return wrong_role("running variable", wanted, declared)


def cutoff(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.cutoff, pair.wanted.cutoff or 0.0
    if not pair.wanted.running:
        return None
    if declared is None:
        return Fault(f"the cutoff is {wanted:g}, and none is declared")
    if direction := pair.declared.running and _direction(pair):
        distance = pair.numbers(pair.wanted.running) - wanted
        offset = float(np.mean((pair.numbers(pair.declared.running) - declared) * direction - distance))
    else:
        distance, offset = np.array([0.0, 1.0]), declared - wanted
    return (
        Fault(f"the cutoff is at {pair.wanted.running} = {wanted:g}") if abs(offset) > 1e-5 * distance.std() else None
    )


def treated_side(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.treated_side, pair.wanted.treated_side or "above"
    # A fuzzy estimate is a ratio of two jumps, and so the same from either side.
    if not (pair.is_sharp and declared):
        return None
    is_reversed = bool(pair.declared.running) and _direction(pair) < 0
    return (
        Fault(f"the treated lie {wanted} the cutoff", "sign_flipped") if (declared == wanted) == is_reversed else None
    )


def weights(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.weights, pair.wanted.weights
    return None if are_proportional(pair.numbers(declared), pair.numbers(wanted)) else wrong_weights(wanted, declared)


def are_proportional(first: Array, second: Array, tolerance: float = 1e-5) -> bool:
    with np.errstate(all="ignore"):
        ratios = first / second
        return bool(ratios.min() > 0 and np.ptp(ratios) <= tolerance * ratios.min())


def wrong_weights(wanted: str | None, declared: str | None) -> Fault:
    if not wanted:
        return Fault(f"each row counts once; do not weight by {declared}", "wrong_weights")
    return Fault(f"rows are to be weighted by {wanted}", "wrong_weights" if declared else "unweighted")


def cluster(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.cluster, pair.wanted.cluster
    ours, theirs = _partitions(pair, wanted), _partitions(pair, declared)
    if all(any(same_groups(a, b) for b in second) for first, second in ((ours, theirs), (theirs, ours)) for a in first):
        return None
    return wrong_cluster(wanted, declared)


def wrong_cluster(wanted: tuple[str, ...], declared: tuple[str, ...]) -> Fault:
    if not wanted:
        return Fault(f"the rows are independent; do not cluster by {listed(declared)}", "wrong_cluster")
    instead = f", not by {listed(declared)}" if declared else ""
    return Fault(
        f"errors are to be clustered by {listed(wanted)}{instead}", "wrong_cluster" if declared else "unclustered_se"
    )


def sample(pair: Pair) -> Fault | None:
    kept, matter = pair.rows_under(pair.declared.sample), np.ones(len(pair.data), dtype=bool)
    # Rows that a declared control lacks are lost anyway, and so are those beyond a stated bandwidth.
    with contextlib.suppress(DesignError):
        for term in pair.data.terms(pair.declared.covariates):
            matter &= term.present()
    if width := pair.analysis.conventions.bandwidth:
        matter &= np.abs(pair.data.numbers(pair.wanted.running or "") - (pair.wanted.cutoff or 0)) < width * (1 - EDGE)
    lost, added = int((pair.rows & ~kept & matter).sum()), int((kept & ~pair.rows & matter).sum())
    if not lost and not added:
        return None
    changes = [f"drops {lost} of the {pair.rows.sum()} rows to be used"] * bool(lost)
    changes += [f"keeps {added} rows that fail {pair.wanted.sample}"] * bool(added)
    return Fault(f"the sample {' and '.join(changes)}", "wrong_sample")


def estimand(pair: Pair) -> Fault | None:
    declared = pair.declared.estimand
    if declared in (None, pair.wanted.estimand) or not estimand_matters(pair):
        return None
    own, other = (pair.answers.fit(each) for each in (pair.analysis, pair.analysis.but(estimand=declared)))
    if own and other and abs(own.estimate - other.estimate) <= 1e-6 * own.yardstick:
        return None
    return Fault(
        f"the question does not ask for the {str(declared).upper()}, and here that changes the number", "wrong_estimand"
    )


def estimand_matters(pair: Pair) -> bool:
    if "estimand" not in estimator_of(pair.analysis).reads:
        return False
    first, second = (pair.answers.fit(pair.analysis.but(estimand=each)) for each in ("att", "ate"))
    return not (first and second and abs(first.estimate - second.estimate) <= 1e-6 * first.yardstick)


def _same(pair: Pair, role: str, declared: str | None, wanted: str | None, code: str) -> Fault | None:
    if not declared:
        return wrong_role(role, wanted, None)
    if same_values(pair.numbers(wanted), pair.numbers(declared)):
        return None
    return wrong_role(role, wanted, declared, code)


def _direction(pair: Pair) -> int:
    """1 or -1 if the declared running variable is the right one but for origin and sign, and otherwise 0."""
    ours, theirs = (pair.numbers(design.running) for design in (pair.wanted, pair.declared))
    return next((sign for sign in (1, -1) if same_values(ours - ours.mean(), sign * (theirs - theirs.mean()))), 0)


def _partitions(pair: Pair, texts: tuple[str, ...]) -> list[Array]:
    """Without a cluster, each row is its own."""
    return effects_of(pair.data.terms(texts, as_groups=True), pair.rows) or [np.arange(pair.rows.sum())]


def same_groups(first: Array, second: Array) -> bool:
    return len(np.unique(first)) == len(np.unique(second)) == len(np.unique(cross([first + 1, second + 1])))
