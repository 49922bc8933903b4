"""The table of known mistakes. A new one is a function and a line here. Those listed first are explained first."""

from collections import Counter
from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.estimators import estimator_of
from causalverify.references.mistakes import adjustment, errors, methods, panels, reporting, specification, stocks
from causalverify.references.mistakes.base import Mistake, Scope, Source

__all__ = ["Mistake", "Scope", "wrong_errors", "wrong_estimates"]

_MOST_COSTLY = 3  # of each code, where every fit trains learners

_ESTIMATES: tuple[Source, ...] = (
    reporting.misreports,
    methods.instrument_mistakes,
    panels.staggering_mistakes,
    specification.naive_comparisons,
    adjustment.wrong_estimands,
    adjustment.wrong_settings,
    adjustment.front_door_mistakes,
    panels.event_study_mistakes,
    panels.double_differences,
    panels.donor_mistakes,
    stocks.stock_mistakes,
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
    costly: Counter[str] = Counter()
    for mistake in (mistake for source in _ESTIMATES for mistake in source(analysis, scope)):
        is_costly = mistake.analysis != analysis and estimator_of(mistake.analysis).is_random
        costly[mistake.code] += is_costly
        if not is_costly or costly[mistake.code] <= _MOST_COSTLY:
            yield mistake


def wrong_errors(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    return (mistake for source in _ERRORS for mistake in source(analysis, scope))
