"""Compare controls, fixed effects and instruments by the space that they span, so that spelling does not count."""

from collections.abc import Sequence

import numpy as np

from causalverify.references import DesignError
from causalverify.references.data import Term
from causalverify.references.expressions import Array
from causalverify.references.mistakes.base import listed
from causalverify.references.projection import Projection
from causalverify.references.restated import same_values
from causalverify.references.sample import effects_of, slopes_of
from causalverify.verify.score.design.roles import Fault, Pair

# Of a term's spread. It leaves room for a square or a logarithm that was stored in single precision.
_INSIDE = 1e-5


def covariates(pair: Pair) -> Fault | None:
    return _faults(pair, "covariates", "omitted_controls")


def fixed_effects(pair: Pair) -> Fault | None:
    return _faults(pair, "fixed_effects", "omitted_fixed_effects")


def instruments(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.instruments, pair.wanted.instruments
    if not (declared or wanted):
        return None
    if not wanted:
        return Fault(f"no instrument is needed, and {listed(declared)} is declared", "wrong_instrument")
    if not declared:
        return Fault(f"{pair.wanted.treatment} is to be instrumented with {listed(wanted)}", "ols_not_iv")
    ours, theirs = pair.data.terms(wanted), pair.data.terms(declared)
    needed, stated = (_together(_controls(pair, declared=each)) for each in (False, True))
    rows = _shared_rows(pair, theirs + stated)
    # As in R's formulas, controls may be listed again as their own instruments.
    if _outside(ours, theirs + needed, rows) or _outside(theirs, ours + needed + stated, rows):
        return Fault(f"the task's instrument is {listed(wanted)}, not {listed(declared)}", "wrong_instrument")
    return None


def _faults(pair: Pair, role: str, omission: str) -> Fault | None:
    pair.data.terms(getattr(pair.declared, role), as_groups=role == "fixed_effects")  # raises if it cannot be read
    ours, theirs = _controls(pair, declared=False), _controls(pair, declared=True)
    all_ours, all_theirs = _together(ours), _together(theirs)
    rows = _shared_rows(pair, all_theirs)
    allowed = pair.data.terms(pair.answers.key.allowed)
    transformed = [term for term in all_theirs if term.columns <= pair.answers.allowed]
    harmless = all_ours + transformed + [term for term in allowed if term.present()[rows].all()]
    if pair.wanted.treatment and not (pair.wanted.instruments or pair.wanted.running):
        # `C(group) * C(period)` only spells the whole regression out.
        harmless.append(Term("", frozenset(), pair.data.numbers(pair.wanted.treatment), None))
    if harmful := _outside(theirs[role], harmless, rows):
        return Fault(f"{_names(harmful)} is not among the controls that the task counts as harmless", "bad_control")
    if (missing := _outside(ours[role], all_theirs, rows)) and not _same_contrast(pair, all_ours, all_theirs, rows):
        what = "fixed effects for" if role == "fixed_effects" else "a control for"
        return Fault(f"it lacks {what} {_names(missing)}", omission)
    return None


def _controls(pair: Pair, *, declared: bool) -> dict[str, list[Term]]:
    """By role. A text that cannot be read is the fault of its own role, and is left out of the other's."""
    design = pair.declared if declared else pair.wanted
    terms: dict[str, list[Term]] = {}
    for role in ("covariates", "fixed_effects"):
        try:
            terms[role] = pair.data.terms(getattr(design, role), as_groups=role == "fixed_effects")
        except DesignError:
            terms[role] = []
    return terms


def _together(controls: dict[str, list[Term]]) -> list[Term]:
    return [term for terms in controls.values() for term in terms]


def _shared_rows(pair: Pair, terms: Sequence[Term]) -> Array:
    rows = np.all([pair.rows, *(term.present() for term in terms)], axis=0)
    if rows.sum() < 3:
        raise DesignError("it is missing in nearly every row that the analysis uses")
    return np.asarray(rows)


def _outside(terms: Sequence[Term], span_terms: Sequence[Term], rows: Array) -> list[Term]:
    """The terms that add something to the span."""
    terms = [term for term in terms if not any(_is_restated(term, other, rows) for other in span_terms)]
    span = _span(span_terms, rows) if terms else None
    return [term for term in terms if span and not _is_inside(_member(term, rows), span)]


def _is_restated(term: Term, other: Term, rows: Array) -> bool:
    if term.values is None or other.values is None or term.groups is not None or other.groups is not None:
        return False
    return same_values(other.values[rows], term.values[rows])


def _span(terms: Sequence[Term], rows: Array) -> Projection:
    return Projection(np.ones(rows.sum()), effects_of(terms, rows), slopes_of(terms, rows))


def _member(term: Term, rows: Array) -> Array:
    """A random mix of a term's dummies lies in a span only if all of them do."""
    values = np.ones(rows.sum()) if term.values is None else term.values[rows]
    if term.groups is None:
        return values
    return np.asarray(values * np.random.default_rng(0).normal(size=term.groups.max() + 1)[term.groups[rows]])


def _is_inside(values: Array, span: Projection) -> bool:
    spread = np.linalg.norm(values - values.mean()) + 1e-7 * np.linalg.norm(values)
    return bool(np.linalg.norm(span.residuals(values)) <= _INSIDE * spread)


def _same_contrast(pair: Pair, ours: list[Term], theirs: list[Term], rows: Array) -> bool:
    """In a balanced panel, group and period dummies give the estimate and clustered error of two-way effects."""
    if not (pair.wanted.method == "did" and pair.wanted.cluster and not pair.wanted.weights):
        return False
    treatment = pair.data.numbers(pair.wanted.treatment or "")[rows]
    first, second = (_span(terms, rows).residuals(treatment) for terms in (ours, theirs))
    return bool(np.linalg.norm(first - second) <= 1e-8 * np.linalg.norm(first))


def _names(terms: Sequence[Term]) -> str:
    return listed(tuple(dict.fromkeys(term.label for term in terms)))
