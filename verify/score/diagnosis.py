"""Name the known mistakes whose numbers a result equals on every draw. It never guesses."""

import ast
import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from causalverify.references import Analysis
from causalverify.references.estimators import estimator_of, is_fixed
from causalverify.references.mistakes import Mistake, Scope, wrong_errors, wrong_estimates
from causalverify.verify.read import r
from causalverify.verify.read.python import parsed
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.equality import Result, rounding
from causalverify.verify.score.wording import figures

_RESAMPLES = re.compile(
    r"boot|resampl|\bsample(\.int|_n|_frac)?\(|slice_sample|\.choices?\(|\.integers\(|randint\(", re.IGNORECASE
)
_ESTIMATES = {"iv": "IV", "did": "DiD", "rdd": "RDD", "matching": "matching"}
# Within an estimator's play, a mistake is named only if it lies this many times as far from the reference.
_CLEARLY_APART = 4
_REACH = 5  # standard errors, beyond which no choice of clusters or ties takes an estimate
CLUSTERING_CODES = ("unclustered_se", "wrong_cluster")


@dataclass(frozen=True)
class Finding:
    code: str
    sentence: str


class Diagnosis:
    """`script` is only searched for words and numbers."""

    def __init__(self, result: Result, answers: Answers, script: str) -> None:
        self._result, self._answers, self._script = result, answers, script
        self._reference = answers.draws[0].reference

    @functools.cached_property
    def scope(self) -> Scope:
        return self._answers.scope(self._script)

    def of_errors(self, right: Sequence[Analysis], declared: Sequence[Mistake]) -> list[Finding]:
        """For a result whose estimate is that of these right analyses."""
        if self._result.se_is_coarse and _RESAMPLES.search(self._script) and all(self._result.in_band(right[0])):
            return []  # a rounded bootstrap can equal any nearby formula by chance
        for analysis in right:
            if found := self._wrong_errors(analysis):
                return found
        # Some wrong specifications leave the estimate alone, as omitted strata do in a balanced experiment.
        for candidates in (wrong_estimates(right[0], self.scope), declared):
            same = [each for each in candidates if self._has_wrong_estimate(each) and self._has_error(each)]
            if same := [each for each in same if not self._has_same_sandwich(each, right[0])]:
                return _one_for_each_code(self._about_error(each, f"that of {each.what}") for each in same)
        return []

    def of_estimate(self, right: Sequence[Analysis], declared: Sequence[Mistake]) -> list[Finding]:
        """For a result whose estimate is that of no right analysis. `declared` are the faults of its own design."""
        starts = [*right, *(each for analysis in right for each in self._with_named_variance(analysis))]
        for candidates in (*(wrong_estimates(analysis, self.scope) for analysis in starts), declared):
            same = [each for each in candidates if self._has_wrong_estimate(each) and self._is_no_accident(each)]
            if same:
                explained = any(each.rescale or self._has_error(each) for each in same)
                errors = [] if explained else self._wrong_errors(same[0].analysis)
                return _one_for_each_code([*map(self._about_estimate, same), *errors])
        # Wrong clustering can move the estimate too, through the rows that lack a cluster or a chosen bandwidth.
        variants = (
            each for analysis in filter(self._is_within_reach, right) for each in self._answers.variants(analysis)
        )
        return next(filter(None, (self._wrong_errors(each, only_moved=True) for each in variants)), [])

    def constants(self, *, read_data: bool, only_literals: bool) -> list[Finding]:
        """Numbers that stay the same although every draw moves the reference."""
        result = self._result
        named = {"estimate": result.estimates} | ({"standard error": result.ses} if self._answers.has_se else {})
        fixed = {name: values[0] for name, values in named.items() if len(values) > 1 and len(set(values)) == 1}
        typed = all(map(self.is_typed, fixed.values()))
        found = []
        if fixed and (typed or not only_literals):
            numbers = " and ".join(f"the {name} {figures(value)[0]}" for name, value in fixed.items())
            sentence = f"it reports {numbers} whatever the data. Compute every number from data.csv"
            found.append(Finding("constant", sentence))
        if not read_data:
            found.append(Finding("ignores_data", "it never reads data.csv"))
        elif found and len(fixed) == len(named) and not typed:
            found.append(Finding("ignores_data", "its result does not depend on the outcome in data.csv"))
        return found

    def is_typed(self, value: float) -> bool:
        """Whether the script holds this number, or one that rounds to it."""
        slack = rounding([value])[0] + 1e-9 * abs(value)
        return any(abs(abs(value) - literal) <= slack for literal in _literals(self._script))

    def other_columns(self) -> tuple[str, ...]:
        """Those that the script names, that no right analysis reads and that no draw alters."""
        answers = self._answers
        spare = self.scope.columns(but=answers.key.columns(answers.data) | answers.altered)
        return tuple(name for name in spare if name in self.scope.mentioned)

    def _with_named_variance(self, analysis: Analysis) -> Iterator[Analysis]:
        """The variance moves a data-driven bandwidth, and so every wrong estimate too. The script says which to try."""
        words = set(re.findall(r"\w+", self._script.casefold()))
        for each in self._answers.variants(analysis):
            vcov = str(each.conventions.vcov)
            if each != analysis and each == analysis.but(vcov=vcov) and vcov.casefold() in words:
                yield each

    def _is_no_accident(self, mistake: Mistake) -> bool:
        """Where a right or a rounded estimate could meet a wrong one by chance, the standard error has to fit too."""
        result, reference = self._result, self._answers.key.reference
        could_be_right = not is_fixed(reference) and result.is_near(0, self._reference)
        by_chance = (could_be_right or result.loose) and not self._answers.rules_out_chance
        is_random = result.loose and estimator_of(reference).is_random
        in_doubt = result.estimate_is_coarse or result.is_frozen or by_chance or is_random
        if mistake.code in CLUSTERING_CODES:
            return self._has_error(mistake)
        if not in_doubt or self._has_error(mistake):
            return True
        return not mistake.rescale and bool(self._wrong_errors(mistake.analysis))

    def _is_within_reach(self, analysis: Analysis) -> bool:
        for draw, estimate in enumerate(self._result.estimates):
            found = self._answers.fit(analysis, draw)
            if not found or abs(estimate - found.estimate) > _REACH * found.yardstick:
                return False
        return True

    def _may_move_estimate(self, wrong: Analysis, right: Analysis) -> bool:
        data, design = self._answers.data, right.design
        has_gaps = any(data.frame[name].hasnans for name in data.columns_of((*wrong.design.cluster, *design.cluster)))
        return bool(
            design.running or has_gaps or wrong.but(cluster=design.cluster, vcov=right.conventions.vcov) != right
        )

    def _wrong_errors(self, analysis: Analysis, *, only_moved: bool = False) -> list[Finding]:
        """`only_moved` spares the fits whose estimate is bound to be that of `analysis`."""
        known = wrong_errors(analysis, self.scope) if self._answers.has_se else ()
        candidates = (each for each in known if not only_moved or self._may_move_estimate(each.analysis, analysis))
        same = (each for each in candidates if self._result.has_estimate(each.analysis) and self._has_error(each))
        return _one_for_each_code(self._about_error(each, each.what, analysis) for each in same)

    def _has_wrong_estimate(self, mistake: Mistake) -> bool:
        play = self._result.play(mistake.analysis)
        if estimator_of(mistake.analysis).is_random and not (play or mistake.rescale):
            return False  # costly to fit, and no script has the same luck
        is_same = self._result.has_estimate(mistake.analysis, mistake.rescale)
        return is_same and not (play and self._is_near_reference(mistake, play.estimate))

    def _has_same_sandwich(self, mistake: Mistake, right: Analysis) -> bool:
        """Then only a small-sample factor differs, as with two dummies in place of a balanced panel's effects."""
        fits = (self._answers.fit(each) for each in (mistake.analysis, right))
        first, second = (each.errors.get("accepted", {}).get("CR0") if each else None for each in fits)
        return bool(first and second and not mistake.rescale and abs(first - second) <= 1e-9 * second)

    def _is_near_reference(self, mistake: Mistake, play: float) -> bool:
        for number, draw in enumerate(self._answers.draws):
            wrong, right = self._answers.fit(mistake.analysis, number) or draw.reference, draw.reference
            estimate = mistake.rescale(wrong.estimate, wrong.yardstick)[0] if mistake.rescale else wrong.estimate
            if abs(estimate - right.estimate) > _CLEARLY_APART * play * right.yardstick:
                return False
        return True

    def _has_error(self, mistake: Mistake) -> bool:
        return self._result.convention(mistake.analysis, mistake.errors, mistake.rescale) is not None

    def _about_estimate(self, mistake: Mistake) -> Finding:
        got, wanted = figures(self._result.estimates[0], self._reference.estimate)
        name = _ESTIMATES.get(self._answers.key.reference.design.method, "reference")
        return Finding(mistake.code, f"{got} is {mistake.what}; the {name} estimate is {wanted}. {mistake.remedy}")

    def _about_error(self, mistake: Mistake, what: str, of: Analysis | None = None) -> Finding:
        right = (of and self._answers.fit(of)) or self._reference
        got, wanted = figures(self._result.ses[0], right.yardstick)
        return Finding(mistake.code, f"the standard error {got} is {what}; it should be {wanted}. {mistake.remedy}")


def _one_for_each_code(findings: Iterable[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.code, finding)
    return list(first.values())


def _literals(script: str) -> Iterator[float]:
    if (tree := parsed(script)) is None:  # it ran, so it is R
        yield from r.numbers_in(script)
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            yield min(abs(node.value), 1e300)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from map(float, re.findall(r"\d+\.\d+(?:[eE][-+]?\d+)?", node.value))
