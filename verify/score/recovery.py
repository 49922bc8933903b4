"""The fourth layer: is the result the canonical one, on the task's data and on every hidden draw?"""

import functools

from causalverify.references import Analysis
from causalverify.references.estimators import is_fixed
from causalverify.references.mistakes import Mistake
from causalverify.references.mistakes.base import listed
from causalverify.verify.read.observation import Observation
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign
from causalverify.verify.score.diagnosis import Diagnosis, Finding
from causalverify.verify.score.equality import Result
from causalverify.verify.score.faithful import is_faithful, own_analysis
from causalverify.verify.score.gaps import outside_band, unequal
from causalverify.verify.score.implementation import failure
from causalverify.verify.score.wording import figures
from causalverify.verify.verdict import DrawVerdict, Recovery, Rule


def no_recovery(
    reason: str, answers: Answers, design: JudgedDesign | None, observation: Observation | None
) -> Recovery:
    """For a workflow that gave no pair of numbers on some draw."""
    reported = [run.reported for run in observation.runs] if observation else []
    numbers = [(each.estimate, each.se) for each in reported] + [(None, None)] * len(answers.draws)
    draws = [
        DrawVerdict(estimate=estimate, se=se, within_band=False, **_reference(answers, draw))
        for draw, (estimate, se) in enumerate(numbers[: max(1, len(reported))])
    ]
    faithful = False if design and own_analysis(design, answers) else None
    facts = draws[0].model_dump(exclude={"within_band"})
    return Recovery(
        passed=False, reason=reason, within_band=False, exact=False, faithful=faithful, draws=tuple(draws), **facts
    )


def score_recovery(
    script: str, observation: Observation, design: JudgedDesign | None, answers: Answers, rule: Rule
) -> Recovery:
    """For a script that passed implementation."""
    for draw, run in enumerate(observation.runs):
        if problem := failure(run, observation.limits):
            reason = f"it works on the task's data but not on hidden draw {draw}, an altered copy: {problem}"
            return no_recovery(reason, answers, design, observation)
    return _Judge(script, observation, design, answers).verdict(rule)


class _Judge:
    def __init__(self, script: str, observation: Observation, design: JudgedDesign | None, answers: Answers) -> None:
        reported = [run.reported for run in observation.runs]
        self._result = Result([each.estimate or 0 for each in reported], [each.se or 0 for each in reported], answers)
        self._answers, self._design = answers, design
        self._read_data = observation.runs[0].read_data
        self._diagnosis = Diagnosis(self._result, answers, script)
        self._own = own_analysis(design, answers) if design else None
        self._right = {analysis: name for name, analysis in answers.key.stated().items()}
        if design and design.layer.passed:
            self._right.setdefault(design.accepted, "its declared design")

    def verdict(self, rule: Rule) -> Recovery:
        result, answers = self._result, self._answers
        if columns := self._unmoved_stand_ins():
            remedy = "If one of them follows from the outcome, give its formula under [draws] tied in the task"
            reason = f"it is right on the task's data, but names {listed(columns)}, which hidden draws leave alone"
            return Recovery.unjudged("harness", f"could not judge: {reason}. {remedy}")
        in_band = result.in_band(answers.key.reference)
        exact, findings = self._exact(), self._findings()
        passed, reason = self._by_band(in_band, findings) if rule == "band" else self._strictly(findings)
        draws = tuple(
            DrawVerdict(
                estimate=result.estimates[draw], se=result.ses[draw], within_band=inside, **_reference(answers, draw)
            )
            for draw, inside in enumerate(in_band)
        )
        return Recovery(
            passed=passed,
            reason=reason,
            within_band=all(in_band),
            exact=bool(exact) and not findings,
            faithful=is_faithful(result, self._own, answers) if self._own else None,
            diagnosis=tuple(finding.code for finding in findings),
            draws=draws,
            **draws[0].model_dump(exclude={"within_band"}),
        )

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
        for analysis, name in self._same_estimate.items():
            if all(self._result.in_band(analysis)):
                return (
                    True,
                    f"the estimate equals {name} and the standard error is in the band, on {self._every_draw()}",
                )
        for analysis, name in self._right.items():
            if not is_fixed(analysis) and all(self._result.in_band(analysis)):
                return True, f"{self._pair()} is in the band of {name} on {self._every_draw()}, which decides here"
        nearest = next(iter(self._same_estimate or self._right))
        if self._same_estimate or not is_fixed(nearest):
            return False, f"{outside_band(self._result, nearest, self._answers)}; no known mistake fits"
        return False, unequal(self._result, self._answers)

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
        return {each: name for each, name in variants if self._result.has_estimate(each)}

    def _with_lin(self) -> dict[Analysis, str]:
        """A model that adds harmless controls to an experiment may also choose how they enter."""
        design, right = self._design, dict(self._right)
        if design and design.layer.passed and design.against.design.method == "experiment":
            plain = design.against.design
            if design.against.conventions.estimator == "ols" and not (plain.covariates or plain.fixed_effects):
                right.setdefault(design.accepted.but(estimator="lin"), "its declared design, fully interacted")
        return right

    def _findings(self) -> list[Finding]:
        diagnosis, exact = self._diagnosis, self._exact()
        if exact:
            found = []
        elif self._same_estimate:
            found = diagnosis.of_errors(list(self._same_estimate), self._declared_faults())
        else:
            found = diagnosis.of_estimate(list(self._right), self._declared_faults())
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

    def _pair(self) -> str:
        return f"{figures(self._result.estimates[0])[0]} (SE {figures(self._result.ses[0])[0]})"

    def _every_draw(self) -> str:
        count = len(self._answers.draws)
        return f"all {count} data sets" if count > 1 else "the task's data"


def _explained(findings: list[Finding]) -> str:
    """Several codes can describe one number, so only the first of those gets a sentence."""
    sentences = {finding.sentence.split(" is ")[0]: finding.sentence for finding in reversed(findings)}
    return ". Also, ".join(sentence for finding in findings if (sentence := finding.sentence) in sentences.values())


def _reference(answers: Answers, draw: int) -> dict[str, float]:
    reference = answers.draws[draw].reference
    return {"reference_estimate": reference.estimate, "reference_se": reference.se}
