"""A key for a question of CauSciBench: from the reading that gives its listed value, or from its names alone."""

import contextlib
import warnings
from dataclasses import dataclass, replace

import numpy as np

from causalverify.references import Analysis, Data, Design, DesignError, Fit, canonical, fit
from causalverify.references.estimators import default_estimator
from causalverify.references.sample import select
from causalverify.scenarios.listed import UNSTATED, Listed
from causalverify.verify.importers.causcibench_readings import Reading
from causalverify.verify.importers.causcibench_roles import Roles
from causalverify.verify.importers.tasks import Keys

_NEVER_STATED = ("cluster", "weights", "sample")
_NEEDED = {"iv": ("treatment", "instruments"), "rdd": ("running",), "did": ()}


@dataclass(frozen=True)
class Choice:
    """`tried` counts the readings that could be fitted. `others` are right whenever the chosen one is."""

    chosen: Reading
    fit: Fit
    others: list[Reading]
    tried: int
    is_plainest: bool
    is_confirmed: bool


def choose(readings: list[Reading], data: Data, listed: Listed | None) -> Choice:
    """The first reading that gives the listed value, or else the plainest."""
    fits, problems = {}, []
    for reading in readings:
        try:
            fits[reading] = fit(canonical(reading.analysis.design, reading.analysis.conventions), data)
        except DesignError as error:
            problems.append(f"{error.field}: {error}" if error.field else str(error))
    if not (plain := next((each for each in fits if each.asks == readings[0].asks), None)):
        raise DesignError(problems[0])
    shares = [each for each in fits if each.asks == plain.asks and listed and _is_in_percent(each, data, listed)]
    if shares:
        fits = {_in_percent(each): replace(fits[each], estimate=100 * fits[each].estimate) for each in shares} | fits
        plain = _in_percent(shares[0])
    chosen = next((each for each, found in fits.items() if listed and listed.is_reproduced_by(found)), plain)
    others = [each for each in fits if each.asks == chosen.asks and each != chosen]
    return Choice(
        chosen, fits[chosen], others, len(fits), chosen == plain, bool(listed and listed.is_reproduced_by(fits[chosen]))
    )


def _is_in_percent(reading: Reading, data: Data, listed: Listed) -> bool:
    """No yes-or-no treatment moves a share by more than one."""
    design = reading.analysis.design
    if abs(listed.estimate) <= 1 or design.instruments or not design.treatment:
        return False
    sample = select(design, data)
    return bool(set(sample.treatment) == {0, 1} and sample.outcome.min() >= 0 and sample.outcome.max() <= 1)


def _in_percent(reading: Reading) -> Reading:
    return reading.but("in percent", outcome=f"100 * {reading.analysis.design.outcome}")


def key_with_data(choice: Choice, roles: Roles, *, optional: bool) -> Keys:
    reference = choice.chosen.analysis
    right = {each.name: each.analysis for each in (choice.chosen, *choice.others)}
    right |= {f"{name}, not clustered": each.but(cluster=()) for name, each in right.items() if each.design.cluster}
    if reference.design.method == "experiment":
        right[f"{choice.chosen.name}, as a regression"] = reference.but(method="regression")
    others = [{"name": name, **_changes(each, reference)} for name, each in right.items() if each != reference]
    unstated = [*_NEVER_STATED, *["covariates"] * ("covariates" in roles.absent)]
    if not choice.is_confirmed:
        unstated += [*(role for role in roles.doubtful() if role in Design.model_fields), "fixed_effects"]
        unstated += ["cutoff", "treated_side"] * bool(reference.design.running)
    return {
        "design": _keys(reference.design),
        "conventions": reference.conventions.model_dump(exclude_none=True),
        "allow": {"covariates": list(roles.all("covariates"))} if optional and roles.all("covariates") else {},
        "alternatives": others,
        "sources": _sources([role for role in unstated if not (role == "sample" and reference.design.sample)]),
    }


def key_by_name(design: Design, roles: Roles, *, optional: bool) -> Keys:
    """A field that the source leaves out, or names in a way that no model is shown, is not held against a reply."""
    needed = ("outcome", *_NEEDED.get(design.method, ("treatment",)))
    unstated = [*_NEVER_STATED, *(role for role in needed if not getattr(design, role) or role in roles.doubtful())]
    unstated += ["covariates"] * ("covariates" in roles.doubtful())
    allowed = [*design.covariates] * optional + [*roles.all("interaction"), *roles.all("unit"), *roles.all("time")]
    if design.method == "did":
        # Its treatment may be the group alone, and two dummies may stand for the effects.
        unstated += ["treatment", "cohort", "event_time", "fixed_effects"]
        allowed += filter(None, [design.treatment])
    else:
        design = design.but(unit=None, time=None)
    unstated += ["treatment", "cutoff", "treated_side"] * (design.method == "rdd")
    others = [{"name": "as a regression", "design": {"method": "regression"}}] * (design.method == "experiment")
    if (other := roles.one("interaction")) and design.treatment and design.method != "did":
        product = f"{design.treatment}:{other}"
        allowed += [product, design.treatment]
        others.append({"name": "the interaction's coefficient", "design": {"treatment": product}})
    return {
        "design": _keys(design.but(covariates=()) if optional else design),
        "allow": {"covariates": list(dict.fromkeys(allowed))} if allowed else {},
        "alternatives": others,
        "sources": _sources(unstated),
    }


def binary_models(design: Design, data: Data) -> dict[str, float]:
    """The treatment's coefficient in a logit and in a probit. Neither is a canonical estimator."""
    import statsmodels.api as sm

    sample, found = select(design.with_panel_effects(), data), {}
    if set(sample.outcome) != {0, 1}:
        raise DesignError("its outcome is not 0 or 1")
    regressors = np.column_stack([sample.treatment, np.ones(len(sample)), sample.covariates_and_dummies()])
    for name, link in {"logit": sm.families.links.Logit(), "probit": sm.families.links.Probit()}.items():
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(ValueError):
            found[name] = float(sm.GLM(sample.outcome, regressors, sm.families.Binomial(link)).fit().params[0])
    if not (found := {name: value for name, value in found.items() if np.isfinite(value)}):
        raise DesignError("neither a logit nor a probit converges")
    return found


def _changes(other: Analysis, reference: Analysis) -> Keys:
    """An alternative that names its estimator inherits no convention."""
    ours, theirs = _keys(reference.design), _keys(other.design)
    design = {role: theirs.get(role, "") for role in ours | theirs if ours.get(role) != theirs.get(role)}
    own = {"estimator": default_estimator(other.design.method), **other.conventions.model_dump(exclude_none=True)}
    is_same = other.conventions == reference.conventions
    return {"design": design, "conventions": {} if is_same else own}


def _keys(design: Design) -> Keys:
    return design.model_dump(mode="json", exclude_defaults=True)


def _sources(unstated: list[str]) -> Keys:
    return {role: {"source": UNSTATED} for role in unstated}
