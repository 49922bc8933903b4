"""Judge each reading of a declared design against each right analysis, field by field, and keep the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from causalverify.references import Analysis, Design, DesignError
from causalverify.references.estimators import estimator_of
from causalverify.references.methods import method_named
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import controls, roles, timing
from causalverify.verify.score.design.by_name import faults_by_name, readings_by_name
from causalverify.verify.score.design.names import Names
from causalverify.verify.score.design.readings import readings, without_window
from causalverify.verify.score.design.roles import Check, Fault, Pair
from causalverify.verify.score.wording import quoted
from causalverify.verify.verdict import DesignLayer, FieldVerdict

_CHECKS: dict[str, Check] = {
    "outcome": roles.outcome,
    "treatment": roles.treatment,
    "instruments": controls.instruments,
    "running": roles.running,
    "cutoff": roles.cutoff,
    "treated_side": roles.treated_side,
    "covariates": controls.covariates,
    "fixed_effects": controls.fixed_effects,
    "weights": roles.weights,
    "cluster": roles.cluster,
    "sample": roles.sample,
    "estimand": roles.estimand,
}
_DISCONTINUITY_ROLES = ("running", "cutoff", "treated_side")
_ONLY_COLUMNS = "a design names the task's columns or expressions of them, and none that a script makes"


@dataclass(frozen=True)
class JudgedDesign:
    """`reading` is the declaration as it was understood, and `against` the right analysis nearest to it.

    `others` are the further ways in which it passes: read otherwise, or against another estimator that is accepted.
    """

    layer: DesignLayer
    reading: Design
    against: Analysis
    others: tuple["JudgedDesign", ...] = ()

    @property
    def accepted(self) -> Analysis:
        """The right analysis with the declared controls. For a design that passed, its other roles are the same."""
        own = self.reading
        instruments = own.instruments if self.against.design.instruments else ()
        return self.against.but(
            outcome=own.outcome, covariates=own.covariates, fixed_effects=own.fixed_effects, instruments=instruments
        )


def score_design(declaration: Declaration, answers: Answers) -> JudgedDesign:
    method = method_named(declaration.design.method)
    stated = answers.key.stated().items()
    judged = [each for name, analysis in stated for each in _against(analysis, name, declaration, answers)]
    judged.sort(key=lambda each: (_count_faults(each.layer), each.against.design.method != method))
    return replace(judged[0], others=tuple(each for each in judged[1:] if each.layer.passed))


def _against(analysis: Analysis, name: str, declaration: Declaration, answers: Answers) -> Iterator[JudgedDesign]:
    checks = _CHECKS | timing.checks_for(analysis)
    checks |= {"mediator": roles.mediator} if "mediator" in estimator_of(analysis).needs else {}
    design = declaration.design
    is_window_fixed = answers.key.states_conventions and (analysis.conventions.bandwidth or not analysis.design.running)
    forms = [design] if is_window_fixed else dict.fromkeys([without_window(design, answers.data), design])
    for reading in dict.fromkeys(each for form in forms for each in readings(form, analysis, answers.data)):
        pair = Pair(reading, analysis, answers)
        faults = {field: _fault(field, check, pair, declaration) for field, check in checks.items()}
        yield JudgedDesign(_layer(faults, reading, analysis.design, name), reading, analysis)


def score_design_by_name(
    declaration: Declaration,
    designs: Sequence[Design],
    allowed: Sequence[str],
    columns: Sequence[str] = (),
    *,
    is_fuzzy: bool = True,
) -> DesignLayer:
    """`columns` are the task's candidates. Unless `is_fuzzy`, a discontinuity needs no treatment."""
    declared, names = declaration.design, Names(columns, designs, allowed)
    checked = _CHECKS.keys() - (() if designs[0].running else _DISCONTINUITY_ROLES)
    unreadable = {field: _unreadable(field, text) for field, text in declaration.unreadable.items() if field in checked}
    layers = [
        _layer(faults_by_name(reading, each, allowed, names) | unreadable, reading, each, "the key")
        for each in designs
        for reading in readings_by_name(declared, each, names, is_fuzzy=is_fuzzy)
    ]
    return min(layers, key=_count_faults)


def _fault(field: str, check: Check, pair: Pair, declaration: Declaration) -> Fault | None:
    if text := declaration.unreadable.get(field):
        matters = roles.estimand_matters(pair) if field == "estimand" else field not in _DISCONTINUITY_ROLES
        return _unreadable(field, text) if matters or (pair.wanted.running and field != "estimand") else None
    try:
        return check(pair)
    except DesignError as error:
        return Fault(f"{field}: {error}")


def _unreadable(field: str, text: str) -> Fault:
    return Fault(f"{field} cannot be {text}")


def _layer(faults: Mapping[str, Fault | None], declared: Design, wanted: Design, name: str) -> DesignLayer:
    fields = {
        field: FieldVerdict(
            passed=fault is None,
            declared=_shown(declared, field),
            expected=_shown(wanted, field),
            reason=quoted(fault.reason) if fault else "",
            code=fault.code if fault else None,
        )
        for field, fault in faults.items()
        if fault or _shown(declared, field) or _shown(wanted, field)
    }
    reasons = [field.reason for field in fields.values() if not field.passed]
    if unknown := [reason for reason in reasons if "there is no column" in reason]:
        # One made-up name, such as a script's own `post`, often stands in several fields.
        first = {reason.partition(": ")[2]: reason for reason in reversed(unknown)}.values()
        reasons = [*(reason for reason in reasons if reason not in unknown or reason in first), _ONLY_COLUMNS]
    return DesignLayer(passed=not reasons, reason="; ".join(reasons) or f"it agrees with {name}", fields=fields)


def _count_faults(layer: DesignLayer) -> int:
    return sum(not field.passed for field in layer.fields.values())


def _shown(design: Design, field: str) -> str:
    value = getattr(design, field)
    return quoted(", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value))
