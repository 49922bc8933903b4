"""What a list of terms spans on the task's data, which is the same however it is spelled."""

from collections.abc import Sequence

import numpy as np

from causalverify.references import DesignError
from causalverify.references.data import Term
from causalverify.references.expressions import Array
from causalverify.references.projection import Projection
from causalverify.references.restated import same_values
from causalverify.references.sample import effects_of, slopes_of
from causalverify.verify.score.design.roles import Pair

# Of a term's spread. It leaves room for a square or a logarithm that was stored in single precision.
_INSIDE = 1e-5


def control_terms(pair: Pair, *, declared: bool) -> dict[str, list[Term]]:
    """By role. A text that cannot be read is the fault of its own role, and is left out of the other's."""
    design = pair.declared if declared else pair.wanted
    terms: dict[str, list[Term]] = {}
    for role in ("covariates", "fixed_effects"):
        try:
            terms[role] = pair.data.terms(getattr(design, role), as_groups=role == "fixed_effects")
        except DesignError:
            terms[role] = []
    return terms


def together(controls: dict[str, list[Term]]) -> list[Term]:
    return [term for terms in controls.values() for term in terms]


def shared_rows(pair: Pair, terms: Sequence[Term]) -> Array:
    rows = np.all([pair.rows, *(term.present() for term in terms)], axis=0)
    if rows.sum() < 3:
        raise DesignError("it is missing in nearly every row that the analysis uses")
    return np.asarray(rows)


def outside(terms: Sequence[Term], span_terms: Sequence[Term], rows: Array) -> list[Term]:
    """The terms that add something to the span."""
    terms = [term for term in terms if not any(_is_restated(term, other, rows) for other in span_terms)]
    span = span_of(span_terms, rows) if terms else None
    return [term for term in terms if span and not _is_inside(_member(term, rows), span)]


def _is_restated(term: Term, other: Term, rows: Array) -> bool:
    if term.values is None or other.values is None or term.groups is not None or other.groups is not None:
        return False
    return same_values(other.values[rows], term.values[rows])


def span_of(terms: Sequence[Term], rows: Array) -> Projection:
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
