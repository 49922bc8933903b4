"""Compare designs where there is no data to compare them on: by the names in each role."""

import re
from collections.abc import Sequence

from causalverify.references import Design
from causalverify.references.mistakes.base import listed
from causalverify.verify.score.design.roles import Fault

_ROLES = (
    "outcome",
    "treatment",
    "instruments",
    "running",
    "cohort",
    "event_time",
    "weights",
    "cluster",
    "sample",
    "mediator",
)


def faults_by_name(declared: Design, wanted: Design, allowed: Sequence[str]) -> dict[str, Fault | None]:
    skipped = {"treatment"} if wanted.running and not wanted.treatment else set()
    skipped |= set() if wanted.mediator else {"mediator"}
    faults = {
        role: None if _names(declared, role).keys() == _names(wanted, role).keys() else _differs(wanted, role)
        for role in _ROLES
        if role not in skipped
    }
    if wanted.running:
        same_side = declared.treated_side in (None, wanted.treated_side or "above")
        faults["cutoff"] = None if declared.cutoff == wanted.cutoff else _differs(wanted, "cutoff")
        faults["treated_side"] = None if same_side else _differs(wanted, "treated_side")
    if wanted.method in ("matching", "weighting") and declared.estimand and wanted.estimand:
        faults["estimand"] = None if declared.estimand == wanted.estimand else _differs(wanted, "estimand")
    return faults | {"covariates": _controls(declared, wanted.with_panel_effects(), allowed)}


def _controls(declared: Design, wanted: Design, allowed: Sequence[str]) -> Fault | None:
    declared = declared.with_panel_effects() if wanted.fixed_effects else declared
    ours, theirs = (_names(each, "covariates") | _names(each, "fixed_effects") for each in (wanted, declared))
    if missing := tuple(text for name, text in ours.items() if name not in theirs):
        return Fault(f"it lacks a control for {listed(missing)}")
    if extra := tuple(text for name, text in theirs.items() if name not in {*ours, *map(_plain, allowed)}):
        return Fault(f"{listed(extra)} is not among the controls that the task counts as harmless")
    return None


def _differs(wanted: Design, role: str) -> Fault:
    return Fault(f"{role} should be {listed(tuple(_names(wanted, role).values())) or 'empty'}")


def _names(design: Design, role: str) -> dict[str, str]:
    value = getattr(design, role)
    texts = value if isinstance(value, tuple) else () if value is None else (str(value),)
    return {_plain(text): text for text in texts}


def _plain(text: str) -> str:
    bare = re.sub(r"^(?:c|factor|i)\((.*)\)$", r"\1", re.sub(r"[\s`]", "", text).casefold())
    return ":".join(sorted(re.split(r"[:*]", bare.replace("**", "^"))))
