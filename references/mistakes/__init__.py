"""The table of known mistakes. A new one is a function and a line here. Those listed first are explained first."""

from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.mistakes import errors, methods, reporting, specification
from causalverify.references.mistakes.base import Mistake, Scope, Source

__all__ = ["Mistake", "Scope", "wrong_errors", "wrong_estimates"]

_ESTIMATES: tuple[Source, ...] = (
    reporting.misreports,
    methods.instrument_mistakes,
    specification.naive_comparisons,
    methods.matching_mistakes,
    methods.discontinuity_mistakes,
    specification.omissions,
    specification.pooled_groups,
    specification.wrong_weights,
    specification.wrong_terms,
    specification.extra_controls,
    specification.wrong_samples,
    specification.wrong_columns,
)
_ERRORS: tuple[Source, ...] = (errors.wrong_formulas, errors.wrong_clustering)


def wrong_estimates(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    """Candidates only: some cannot be fitted on the data, and some give the right number there."""
    return (mistake for source in _ESTIMATES for mistake in source(analysis, scope))


def wrong_errors(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    return (mistake for source in _ERRORS for mistake in source(analysis, scope))
