"""The fourth layer: is the result the canonical one, on the task's data and on every hidden draw?"""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from causalverify.references import Analysis
from causalverify.references.choices import MATTERS_OF_CONVENTION
from causalverify.references.estimators import estimator_of, is_fixed
from causalverify.references.key import allows_lin
from causalverify.references.methods import STRATEGIES
from causalverify.references.mistakes import Mistake
from causalverify.references.mistakes.base import listed
from causalverify.verify.read.observation import Observation
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign
from causalverify.verify.score.diagnosis import CLUSTERING_CODES, Diagnosis, Finding
from causalverify.verify.score.equality import Result
from causalverify.verify.score.faithful import is_faithful, own_analysis
from causalverify.verify.score.gaps import outside_band, unequal
from causalverify.verify.score.implementation import failure
from causalverify.verify.score.wording import figures
from causalverify.verify.verdict import DrawVerdict, Recovery, Rule

_FACTS = {"estimate", "se", "reference_estimate", "reference_se"}


def no_recovery(
    reason: str, answers: Answers, design: JudgedDesign | None, observation: Observation | None
) -> Recovery:
    """For a workflow that gave no pair of numbers on some draw. The others keep their own results."""
    runs = observation.runs if observation else ()
    result = Result(
        [run.reported.estimate or 0 for run in runs] or [0], [run.reported.se or 0 for run in runs] or [0], answers
    )
    in_band = result.in_band(answers.key.reference)
    draws = [
        DrawVerdict(
            status=run.status,
            estimate=run.reported.estimate,
            se=run.reported.se,
            within_band=in_band[draw] and not failure(run, observation.limits, needs_se=answers.has_se),
            **_reference(answers, draw),
        )
        for draw, run in enumerate(runs)
        if observation
    ]
    unrun = range(len(draws), len(answers.draws))
    draws += [
        DrawVerdict(status="not_run", estimate=None, se=None, within_band=False, **_reference(answers, draw))
        for draw in unrun
    ]
    faithful = False if design and own_analysis(design, answers) else None
    facts = draws[0].model_dump(include=_FACTS)
    return Recovery(
        passed=False, reason=reason, within_band=False, exact=False, faithful=faithful, draws=tuple(draws), **facts
    )


def result_of(observation: Observation, answers: Answers) -> Result:
    estimates, ses = ([getattr(run.reported, name) or 0 for run in observation.runs] for name in ("estimate", "se"))
    return Result(estimates, ses, answers, picked=bool(observation.headline and observation.headline.extraction))


def score_recovery(
    script: str, observation: Observation, design: JudgedDesign | None, answers: Answers, rule: Rule
) -> Recovery:
    """For a script that passed implementation."""
    for draw, run in enumerate(observation.runs):
        if problem := failure(run, observation.limits, needs_se=answers.has_se):
            reason = f"it works on the task's data but not on hidden draw {draw}, an altered copy: {problem}"
            return no_recovery(reason, answers, design, observation)
    result = result_of(observation, answers)
    return _Judge(result, script, design, answers, observation.runs[0].read_data).verdict(rule)


def score_numbers(pairs: Sequence[tuple[float, float | None]], script: str, answers: Answers) -> Recovery:
    """As if a script with no declared design had read the data and reported these, one for each draw."""
    result = Result([estimate for estimate, _ in pairs], [se or 0 for _, se in pairs], answers)
    return _Judge(result, script, None, answers, read_data=True).verdict("strict")


class _Judge:
    def __init__(
        self, result: Result, script: str, design: JudgedDesign | None, answers: Answers, read_data: bool
    ) -> None:
        self._result, self._script, self._design, self._answers = result, script, design, answers
        self._read_data = read_data
        self._diagnosis = Diagnosis(self._result, answers, script)
        self._own = own_analysis(design, answers) if design else None
        self._right = {analysis: name for name, analysis in answers.key.stated().items()}
        self._passed = (design, *design.others) if design and design.layer.passed else ()
        for each in self._passed:
            self._right.setdefault(each.accepted, "its declared design")
        if design and self._own and self._passed and _is_open_method(self._own, design, answers):
            self._right.setdefault(self._own.but(rule="band"), "its declared design")

    def verdict(self, rule: Rule) -> Recovery:
        result, answers = self._result, self._answers
        if columns := self._unmoved_stand_ins():
            remedy = "If one of them follows from the outcome, give its formula under [draws] tied in the task"
            reason = f"it is right on the task's data, but names {listed(columns)}, which hidden draws leave alone"
            return Recovery.unjudged("harness", f"could not judge: {reason}. {remedy}")
        in_band = result.in_band(answers.key.reference)
        exact, findings = self._exact(), self._findings()
        if not (exact or findings) and (loose := self._loosely):
            findings = self._loose_findings(loose)
        if not answers.key.states_conventions and self._allowance():
            findings = self._beyond_convention(findings)
        passed, reason = self._by_band(in_band, findings) if rule == "band" else self._strictly(findings)
        draws = tuple(
            DrawVerdict(
                status="ok",
                estimate=result.estimates[draw],
                se=result.ses[draw] if answers.has_se else result.ses[draw] or None,
                within_band=inside,
                **_reference(answers, draw),
            )
            for draw, inside in enumerate(in_band)
        )
        return Recovery(
            passed=passed,
            reason=reason,
            within_band=all(in_band),
            exact=bool(exact) and not findings,
            faithful=is_faithful(result, self._own, self._design, answers) if self._own and self._design else None,
            diagnosis=tuple(finding.code for finding in findings),
            draws=draws,
            **draws[0].model_dump(include=_FACTS),
        )

    def _beyond_convention(self, findings: list[Finding]) -> list[Finding]:
        """A convention that the model was never told cannot overturn the band."""
        return [finding for finding in findings if finding.code not in MATTERS_OF_CONVENTION]

    def _unmoved_stand_ins(self) -> tuple[str, ...]:
        """A script may get the right estimate from a column that is tied to the outcome in a way that we missed."""
        result, answers = self._result, self._answers
        if not (self._read_data and result.is_frozen) or self._diagnosis.is_typed(result.estimates[0]):
            return ()
        own_data = Result(result.estimates[:1], result.ses[:1], answers)
        if own_data.se_is_coarse or own_data.estimate_is_coarse or not own_data.has_estimate(answers.key.reference):
            return ()
        return self._diagnosis.other_columns()

    def _strictly(self, findings: list[Finding]) -> tuple[bool, str]:
        if findings:
            return False, _explained(findings)
        if exact := self._exact():
            return True, f"{self._pair()} equals {exact} on {self._every_draw()}"
        if reason := self._allowance():
            return True, reason
        nearest = next(iter(self._same_estimate or self._right))
        if self._same_estimate or not is_fixed(nearest):
            return False, f"{outside_band(self._result, nearest, self._answers)}; no known mistake fits"
        return False, unequal(self._result, self._answers)

    def _allowance(self) -> str | None:
        """Why a result that is not exact is close enough, if it is."""
        draws, loose = self._every_draw(), self._loosely
        if name := self._in_band_of(self._same_estimate.items()):
            return f"the estimate equals {name} on {draws}; only the band judges its standard error, as for a bootstrap"
        if name := self._in_band_of(item for item in self._right.items() if not is_fixed(item[0])):
            chance = ", since the estimator is random" * estimator_of(self._answers.key.reference).is_random
            return f"{self._pair()} is in the band of {name} on {draws}, which decides here{chance}"
        if loose and (name := loose._exact() or self._in_band_of(loose._same_estimate.items())):
            return f"{self._pair()} is as close to {name} as two solvers come, on {draws}"
        return None

    def _in_band_of(self, right: Iterable[tuple[Analysis, str]]) -> str | None:
        for own, name in right:
            if all(self._result.in_band(own)):
                return name
            if own.design.running and self._result.in_band_across_the_cutoff(own):
                return f"{name} (with the error of one weighted regression)"
            for other, counts in self._answers.other_bands(own).items():
                if counts and all(self._result.in_band(other)):
                    changed = (
                        f"{key} = {value}" for key, value in other.conventions if value != getattr(own.conventions, key)
                    )
                    return f"{name} (with {', '.join(changed)})"
        return None

    @functools.cached_property
    def _loosely(self) -> "_Judge | None":
        """A second look, where a solver's stopping rule or chance keeps two programs from agreeing exactly."""
        result = self._result
        if result.loose or not any(estimator_of(each).play for each in self._right):
            return None
        loose = Result(result.estimates, result.ses, self._answers, loose=True, picked=result.picked)
        return _Judge(loose, self._script, self._design, self._answers, self._read_data)

    def _loose_findings(self, loose: "_Judge") -> list[Finding]:
        """They overturn the band only for a wrong standard error. A nearby wrong estimate could be chance."""
        return loose._findings() if loose._same_estimate or not self._allowance() else []

    def _by_band(self, in_band: list[bool], findings: list[Finding]) -> tuple[bool, str]:
        aside = f"; {_explained(findings)}" if findings else ""
        if all(in_band):
            return True, f"{self._pair()} is in the band on {self._every_draw()}{aside}"
        return False, outside_band(self._result, self._answers.key.reference, self._answers) + aside

    def _exact(self) -> str | None:
        for analysis, name in self._same_estimate.items():
            if convention := self._result.convention(analysis):
                return f"{name} ({convention})"
        return None

    @functools.cached_property
    def _same_estimate(self) -> dict[Analysis, str]:
        """The right analyses that have this estimate. Their variants are tried only if none of them is exact."""
        same = {each: name for each, name in self._right.items() if self._result.has_estimate(each)}
        if any(self._result.convention(each) for each in same):
            return same
        variants = (
            (each, name) for analysis, name in self._with_lin().items() for each in self._answers.variants(analysis)
        )
        how = "" if self._answers.key.states_conventions else " under usual conventions"
        same = {each: name + how for each, name in variants if self._result.has_estimate(each)}
        if same or self._design or not self._answers.key.graph:
            return same
        # With nothing declared, the script's columns are all that says which valid design it took.
        valid = self._answers.valid_on_graph(self._diagnosis.scope.mentioned)
        quick = (each for each in valid if not estimator_of(each).is_random)
        return dict.fromkeys(filter(self._result.has_estimate, quick), "a design that is valid on the task's graph")

    def _with_lin(self) -> dict[Analysis, str]:
        right = dict(self._right)
        for each in self._passed:
            if allows_lin(each.against):
                right.setdefault(each.accepted.but(estimator="lin"), "its declared design, fully interacted")
        return right

    def _findings(self) -> list[Finding]:
        diagnosis, exact = self._diagnosis, self._exact()
        if exact:
            found = []
        elif self._same_estimate:
            found = diagnosis.of_errors(list(self._same_estimate), self._declared_faults())
        else:
            found = diagnosis.of_estimate(list(self._right), self._faults_that_move_the_estimate())
        # Rounding, or a mistake such as the first stage, can explain a number that does not move.
        return diagnosis.constants(read_data=self._read_data or bool(exact), only_literals=bool(exact or found)) + found

    def _declared_faults(self) -> list[Mistake]:
        if not (self._design and self._own):
            return []
        return [
            Mistake(
                field.code, "what its declared design gives", field.reason[:1].upper() + field.reason[1:], self._own
            )
            for field in self._design.layer.fields.values()
            if field.code
        ]

    def _faults_that_move_the_estimate(self) -> list[Mistake]:
        """The clustering alone explains a wrong estimate only if all else in the declared design is right."""
        faults, design, own = self._declared_faults(), self._design, self._own
        if not (design and own) or any(fault.code not in CLUSTERING_CODES for fault in faults):
            return faults
        only_cluster = all(field.passed or name == "cluster" for name, field in design.layer.fields.items())
        suits = estimator_of(own) is estimator_of(design.against) or _is_open_method(own, design, self._answers)
        return faults if only_cluster and suits else []

    def _pair(self) -> str:
        return figures(self._result.estimates[0])[0] + f" (SE {figures(self._result.ses[0])[0]})" * self._answers.has_se

    def _every_draw(self) -> str:
        count = len(self._answers.draws)
        return f"all {count} data sets" if count > 1 else "the task's data"


def _is_open_method(own: Analysis, design: JudgedDesign, answers: Answers) -> bool:
    """Told no estimator, a model may take any on the same strategy, but not one regression for staggered starts."""
    ours, theirs = design.against.design.method, own.design.method
    is_sound = STRATEGIES.get(ours) == STRATEGIES.get(theirs) and ours != "staggered_did"
    return not answers.key.states_conventions and is_sound and estimator_of(own) is not estimator_of(design.against)


def _explained(findings: list[Finding]) -> str:
    """Several codes can describe one number, so only the first of those gets a sentence."""
    sentences = {finding.sentence.split(" is ")[0]: finding.sentence for finding in reversed(findings)}
    return ". Also, ".join(sentence for finding in findings if (sentence := finding.sentence) in sentences.values())


def _reference(answers: Answers, draw: int) -> dict[str, Any]:
    reference = answers.draws[draw].reference
    return {"seed": answers.draws[draw].seed, "reference_estimate": reference.estimate, "reference_se": reference.se}
