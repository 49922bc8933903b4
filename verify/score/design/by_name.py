"""Compare designs where there is no data to compare them on: by the names in each role."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from causalverify.references import Analysis, Conventions, Design
from causalverify.references.design import LIST_ROLES, TEXT_ROLES
from causalverify.references.methods import STRATEGIES, method_named
from causalverify.references.syntax import find_column
from causalverify.verify.score.design.named_controls import control_faults, instrument_fault, is_same_set
from causalverify.verify.score.design.named_cutoff import as_discontinuity, cutoff_faults, near_cutoff
from causalverify.verify.score.design.names import Names
from causalverify.verify.score.design.prose import without_prose
from causalverify.verify.score.design.readings import with_mediator_found
from causalverify.verify.score.design.roles import Fault, are_proportional, wrong_cluster, wrong_role, wrong_weights

_LONGEST = 2000
_TIMED = (STRATEGIES["did"], STRATEGIES["synthetic_control"], STRATEGIES["abnormal_returns"])
_REWEIGHTS = ("matching", "weighting")
# `over_limit (bac >= 0.08)` reads as a call, and `did = nj * autumn` as a comparison.
_DEFINED = re.compile(r"(\w+)(?: +\((.*)\)| *=(?!=) *(.*[A-Za-z].*))")
_WHOLE_FILE = re.compile(
    r"(use |keep )?(all|every|the (full|whole|entire) sample of) (the )?"
    r"(\d[\d,]* [a-z-]+|[a-z-]+(?= in the)|rows?|obs\w*|respondents|participants|individuals|people|units|cases)"
    r"( in the (file|data|data ?set|sample|study))?([ ,;(]+(no|without)( \w+)? (filter|restrict|exclu)\w*)?\W*",
    re.IGNORECASE,
)


def readings_by_name(declared: Design, wanted: Design, names: Names, *, is_fuzzy: bool) -> Iterator[Design]:
    """As with data, what only spells the estimator out is dropped, and the panel's indices may be meant as effects."""
    if _too_long(declared, names):
        yield declared
        return
    design = without_prose(_without_definitions(declared, names), Analysis(wanted, Conventions()), names.data)
    if design.sample and _WHOLE_FILE.fullmatch(design.sample[:200]):
        design = design.but(sample=None)
    if wanted.running:
        design = as_discontinuity(design, wanted, names, is_fuzzy=is_fuzzy or bool(wanted.instruments))
    if wanted.mediator:
        design = with_mediator_found(design, lambda text: names.same(wanted.mediator, text))
    if wanted.cluster and design.unit and not design.cluster and method_named(design.method) == "staggered_did":
        design = design.but(cluster=(design.unit,))  # these estimators cluster by unit unasked
    panel = tuple(filter(None, (design.unit, design.time)))
    for each in dict.fromkeys([design, design.but(covariates=(*design.covariates, *_main_effects(design, names)))]):
        yield each
        # Listed effects that name the unit or the time are the whole list, unless the estimator removes both unasked.
        is_listed = any(names.same(index, effect) for index in panel for effect in each.fixed_effects)
        if panel and (not is_listed or method_named(each.method) in ("staggered_did", "synthetic_control")):
            yield each.but(fixed_effects=(*each.fixed_effects, *panel))


def faults_by_name(declared: Design, wanted: Design, allowed: Sequence[str], names: Names) -> dict[str, Fault | None]:
    if roles := _too_long(declared, names):
        return {role: Fault(f"{role} is too long to be made of the task's columns") for role in roles}
    return {
        "outcome": _single("outcome", declared, wanted, names),
        **_treatment_faults(declared, wanted, names),
        "instruments": instrument_fault(declared, wanted, names),
        **(cutoff_faults(declared, wanted, names) if wanted.running else {}),
        **control_faults(declared, wanted, allowed, names),
        "weights": _weights(declared, wanted, names),
        "cluster": _cluster(declared, wanted, names),
        "sample": _sample(declared, wanted, names),
        "estimand": _estimand(declared, wanted),
        **({"mediator": _single("mediator", declared, wanted, names)} if wanted.mediator else {}),
    }


def _too_long(design: Design, names: Names) -> list[str]:
    """A bound on the work. It leaves room for each column several times."""
    longest, lengths = _LONGEST + 4 * sum(map(len, names.data.columns)), dict[str, int]()
    for role, text in design.texts():
        lengths[role] = lengths.get(role, 0) + len(text) + 2
    return [role for role, length in lengths.items() if length > longest]


def _without_definitions(design: Design, names: Names) -> Design:
    def meant(text: str) -> str:
        if find_column(text, names.data.columns) or not (found := _DEFINED.fullmatch(text[:400])):
            return text
        if find_column(found[1], names.data.columns):
            return found[1] if names.columns(found[2] or found[3]) else text
        return found[3] if names.columns(found[3]) else text

    texts = {role: meant(text) for role in TEXT_ROLES if role != "sample" and (text := getattr(design, role))}
    return design.but(**texts, **{role: tuple(map(meant, getattr(design, role))) for role in LIST_ROLES})


def _main_effects(design: Design, names: Names) -> list[str]:
    """A treatment written `treated * post` may be meant as in a formula."""
    terms = names.terms(filter(None, [design.treatment]))
    return [term.label for term in terms[:2] if term.label != design.treatment] if len(terms) == 3 else []


def _accepted(role: str, wanted: Design, names: Names) -> list[Design]:
    """An alternative that changes this role alone holds together with any other that leaves the role as it is."""
    reference = names.designs[0]
    if getattr(wanted, role) != getattr(reference, role):
        return [wanted]
    return [each for each in names.designs if each.but(**{role: getattr(reference, role)}) == reference]


def _single(role: str, declared: Design, wanted: Design, names: Names) -> Fault | None:
    text, right = getattr(declared, role), getattr(wanted, role)
    if any(names.same(getattr(each, role), text) for each in _accepted(role, wanted, names)):
        return None
    if not right:
        return Fault(f"{text} is not the {role}")
    return wrong_role(role, right, text)


def _treatment_faults(declared: Design, wanted: Design, names: Names) -> dict[str, Fault | None]:
    if wanted.running and not declared.treatment:
        return {}
    if STRATEGIES.get(wanted.method) not in _TIMED:
        return {"treatment": _single("treatment", declared, wanted, names)}
    # One true account of who is treated when will do, and none may be false. One that the key lacks cannot be checked.
    accounts = {role: _account(role, declared, wanted, names) for role in ("treatment", "cohort", "event_time")}
    faults: dict[str, Fault | None] = {
        role: Fault(f"{getattr(declared, role)} is not the {role.replace('_', ' ')}") if is_true is False else None
        for role, is_true in accounts.items()
    }
    is_told = any(accounts.values()) or (wanted.method == "synthetic_control" and not declared.treatment)
    if wanted.treatment and (accounts["treatment"] is False or not is_told):
        faults["treatment"] = _single("treatment", declared, wanted, names)
    elif not is_told and (wanted.cohort or wanted.event_time):
        faults["treatment"] = Fault("no treatment, cohort or event time of the task says who is treated when")
    return faults


def _account(role: str, declared: Design, wanted: Design, names: Names) -> bool | None:
    """Whether it says rightly who is treated when. None if it is absent, made in code, or cannot be checked."""
    text = getattr(declared, role)
    rights = [right for each in names.designs if (right := getattr(each, role))]
    if role == "event_time":
        rights += [f"({each.time}) - ({each.cohort})" for each in names.designs if each.time and each.cohort]
    if role == "treatment" and wanted.treatment:
        rights = [str(each.treatment) for each in _accepted(role, wanted, names)]
    if any(names.same(right, text) for right in rights):
        return True
    if not (columns := names.columns(text)):
        return None
    if role == "event_time" and any(_is_shifted(right, text, names) for right in rights):
        return True
    # `year - 1993`, say, is made of the right columns, in a way that only the data could bear out.
    may_be_right = not columns & names.columns(wanted.outcome) and (not rights or role == "event_time")
    return None if may_be_right else False


def _is_shifted(wanted: str, declared: str, names: Names) -> bool:
    ours, theirs = names.numbers(wanted), names.numbers(declared)
    return ours is not None and theirs is not None and bool(np.ptp(ours - theirs) < 1e-9)


def _weights(declared: Design, wanted: Design, names: Names) -> Fault | None:
    if names.same(wanted.weights, declared.weights):
        return None
    ours, theirs = (names.numbers(each.weights or "1") for each in (wanted, declared))
    is_alike = names.columns(wanted.weights) == names.columns(declared.weights)
    if is_alike and ours is not None and theirs is not None and are_proportional(theirs, ours, 1e-9):
        return None
    return wrong_weights(wanted.weights, declared.weights)


def _cluster(declared: Design, wanted: Design, names: Names) -> Fault | None:
    theirs = names.terms(declared.cluster, as_groups=True)
    for each in _accepted("cluster", wanted, names):
        if is_same_set(names.terms(each.cluster, as_groups=True), theirs, names):
            return None
    return wrong_cluster(wanted.cluster, declared.cluster)


def _sample(declared: Design, wanted: Design, names: Names) -> Fault | None:
    """Where a narrower filter is right too, as one that restates what the file holds, so is any between the two."""
    if declared.sample == wanted.sample:
        return None
    near = near_cutoff(wanted, names) if names.designs[0].running else {}
    for each in _accepted("sample", wanted, names):
        if each.sample == declared.sample:
            return None
        if rows := names.kept([wanted.sample, each.sample, declared.sample], near):
            widest, narrowest, theirs = rows
            if (narrowest <= theirs).all() and (theirs <= widest).all():
                return None
    if not wanted.sample:
        return Fault(f"every row is to be used, and not just {declared.sample}")
    return Fault(f"the sample is {wanted.sample}, " + (f"not {declared.sample}" if declared.sample else "not all rows"))


def _estimand(declared: Design, wanted: Design) -> Fault | None:
    """It changes the number where rows that differ in their traits are matched or reweighted."""
    is_observed = STRATEGIES.get(wanted.method) == STRATEGIES["matching"]
    matters = is_observed and (wanted.method in _REWEIGHTS or method_named(declared.method) in _REWEIGHTS)
    if not (matters and declared.estimand and wanted.estimand) or declared.estimand == wanted.estimand:
        return None
    return Fault(f"the question asks for the {wanted.estimand.upper()}, and here that changes the number")
