"""Compare controls, fixed effects and instruments by name."""

import re
from collections import Counter
from collections.abc import Sequence

from causalverify.references import Design
from causalverify.references.methods import STRATEGIES
from causalverify.references.mistakes.base import listed
from causalverify.verify.score.design.names import Named, Names
from causalverify.verify.score.design.roles import Fault

_ROLES = {"covariates": "a control for", "fixed_effects": "fixed effects for"}
_MAY_FIT_ARMS_APART = ("experiment", "matching", "weighting", "dml")


def control_faults(declared: Design, wanted: Design, allowed: Sequence[str], names: Names) -> dict[str, Fault | None]:
    ours, theirs = _controls(wanted.with_panel_effects(), names), _controls(declared, names)
    held = [term for terms in theirs.values() for term in terms]
    named = [*(term for terms in ours.values() for term in terms), *names.terms(allowed)]
    ordered = _needing_levels(allowed, names)
    # A product may be allowed, and that makes no other use of its columns harmless.
    free = frozenset[str]().union(*(term.columns for term in names.terms(allowed) if len(term.columns) == 1))
    faults: dict[str, Fault | None] = {}
    for role, what in _ROLES.items():
        extra = [term for term in theirs[role] if not _is_harmless(term, named, free, wanted, names)]
        missing = [term for term in ours[role] if not _is_held(term, held, ordered, names)]
        reasons = [f"the controls that the task counts as harmless do not include {_labels(extra)}"] * bool(extra)
        reasons += [f"it lacks {what} {_labels(missing)}"] * bool(missing)
        faults[role] = Fault(", and ".join(reasons)) if reasons else None
    return faults


def instrument_fault(declared: Design, wanted: Design, names: Names) -> Fault | None:
    if not wanted.instruments:
        needless = listed(declared.instruments)
        return Fault(f"no instrument is needed, and {needless} is declared") if needless else None
    ours, theirs = (_excluded(each, names) for each in (wanted, declared))
    if is_same_set(ours, theirs, names):
        return None
    instead = f", not {_labels(theirs)}" if theirs else ""
    return Fault(f"{wanted.treatment} is to be instrumented with {listed(wanted.instruments)}{instead}")


def is_same_set(ours: Sequence[Named], theirs: Sequence[Named], names: Names) -> bool:
    sides = ((ours, theirs), (theirs, ours))
    return all(any(names.is_same_term(a, b) for b in second) for first, second in sides for a in first)


def _controls(design: Design, names: Names) -> dict[str, list[Named]]:
    return {role: names.terms(getattr(design, role), as_groups=role == "fixed_effects") for role in _ROLES}


def _needing_levels(allowed: Sequence[str], names: Names) -> frozenset[str]:
    """Where a straight line is not a level for each value. A bare `state` can only mean its dummies, but not `year`."""
    times = (names.columns(each.time) for each in names.designs)
    slopes = names.terms([*allowed, *(text for each in names.designs for text in each.covariates)])
    return names.factors.union(*times).difference(
        *(t.columns for t in slopes if len(t.columns) == 1 and not t.has_levels)
    )


def _is_held(term: Named, held: Sequence[Named], ordered: frozenset[str], names: Names) -> bool:
    if names.spans([each for each in held if each.has_levels] if term.has_levels else held, term):
        return True
    needs_levels = term.has_levels and term.columns & ordered
    return not needs_levels and any(names.is_same_term(term, each) for each in held)


def _is_harmless(term: Named, named: Sequence[Named], free: frozenset[str], wanted: Design, names: Names) -> bool:
    """`free` are the columns that may enter in any form."""
    if term.has_levels and any(term.columns & names.columns(each.running) for each in names.designs):
        return False  # nothing would be left to compare
    if any(names.is_same_term(term, each) for each in named):
        return True
    if not term.columns:
        return False
    treatment = names.columns(wanted.treatment)
    if not wanted.instruments and any(names.same(text, term.label) for text in _treatments(names)):
        return True  # it only spells the whole regression out
    if _spells_timing_out(term, wanted, names):
        return True
    if wanted.method in _MAY_FIT_ARMS_APART and not wanted.instruments and treatment < term.columns:
        return term.columns - treatment <= free
    # A level for each unit in each period, say, would leave nothing to compare.
    units = frozenset[str]().union(*map(names.columns, (wanted.unit, *wanted.cluster)))
    return term.columns <= free and not (len(term.columns) > 1 and term.columns & units)


def _treatments(names: Names) -> list[str]:
    return [each.treatment for each in names.designs if each.treatment]


def _spells_timing_out(term: Named, wanted: Design, names: Names) -> bool:
    """Dummies for cohorts and event times, or a donor pool's past outcomes."""
    if wanted.method == "synthetic_control":
        return term.columns <= names.columns(wanted.outcome)
    texts = (text for each in names.designs for text in (each.cohort, each.event_time))
    timing = frozenset[str]().union(*map(names.columns, texts))
    is_timed = STRATEGIES.get(wanted.method) == STRATEGIES["did"] and bool(term.columns & timing)
    return is_timed and term.columns <= timing | names.columns(wanted.time) | names.columns(wanted.treatment)


def _excluded(design: Design, names: Names) -> list[Named]:
    """As in R's formulas, controls may be listed again as their own instruments."""
    controls = [term for terms in _controls(design, names).values() for term in terms]
    terms = [term for term in names.terms(design.instruments) if not any(names.is_same_term(term, c) for c in controls)]
    # Several dummies for the values of one column are that column as a factor.
    dummies = [term for term in terms if len(term.columns) == 1 and re.search(r"(?<![<>!])=", term.label)]
    spelt = {columns for columns, count in Counter(term.columns for term in dummies).items() if count > 1}
    # Any smooth function of an instrument, such as its logarithm, is as valid.
    whole = [t for t in terms if (t.columns in spelt if t in dummies else len(t.columns) == 1 and t.values is not None)]
    return [Named(term.label, term.columns, has_levels=True) if term in whole else term for term in terms]


def _labels(terms: Sequence[Named]) -> str:
    return listed(tuple(dict.fromkeys(term.label for term in terms)))
