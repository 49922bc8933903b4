"""One task's right and wrong answers on its draws, each computed once and only when asked for."""

import copy
import functools
from collections.abc import Callable

from causalverify.references import Analysis, DesignError, Fit, fit
from causalverify.references.choices import under_usual_conventions
from causalverify.references.estimators import estimator_of
from causalverify.references.flags import flags
from causalverify.references.key import equally_right
from causalverify.references.mistakes import Scope
from causalverify.references.restated import restatements
from causalverify.scenarios.draws import Draws
from causalverify.scenarios.task import Problem
from causalverify.verify.read.headline.variables import Search, mentioned_in

Fits = Callable[[Analysis, int, bool], Fit | None]

_FITS_KEPT = 4096
_ENOUGH_FRESH = 3
_AGREEING = 2  # standard errors


class Answers:
    """`alongside` are the answers to another key on the same draws, whose fits are then shared."""

    def __init__(self, problem: Problem, draws: Draws, alongside: "Answers | None" = None) -> None:
        self.key, self.data, self.draws = problem.key, problem.table.data, draws.each
        self.flags = (*flags(self.key.reference, self.data), *draws.flags)
        self.allowed = self.data.columns_of(self.key.allowed)
        self.has_se = problem.reference.se is not None
        # On that many independent data sets, no two estimators agree to three digits by chance.
        self.rules_out_chance = draws.fresh and len(draws.each) >= _ENOUGH_FRESH
        self.altered = frozenset(draws.altered)
        self._fits: Fits = alongside._fits if alongside else functools.lru_cache(_FITS_KEPT)(self._fit)
        self._restated = functools.lru_cache(_FITS_KEPT)(self._restatements)
        self.valid_on_graph = functools.lru_cache(_FITS_KEPT)(self._valid_on_graph)
        self.variants = functools.lru_cache(_FITS_KEPT)(self._variants)

    def fit(self, analysis: Analysis, draw: int = 0, *, thorough: bool = False) -> Fit | None:
        """None where the analysis cannot be fitted."""
        if analysis == self.key.reference and not thorough:
            return self.draws[draw].reference
        # These two say how a result is judged, and move no number.
        is_plain = analysis.conventions.rule is None and analysis.conventions.edges is None
        return self._fits(analysis if is_plain else analysis.but(rule=None, edges=None), draw, thorough)

    def other_bands(self, analysis: Analysis) -> dict[Analysis, bool]:
        """Whether each counts. A learner whose estimate lies far off has missed what this one found."""
        own = self.fit(analysis)
        others = {each: self.fit(each) for each in estimator_of(analysis).other_bands(analysis)}
        return {
            each: abs(found.estimate - own.estimate) <= _AGREEING * own.yardstick
            for each, found in others.items()
            if own and found
        }

    def search(self, script: str) -> Search:
        """For the variables of its fits. It gets the key's designs, and none of their numbers."""
        return Search(self.data, script, [analysis.design for analysis in self.key.stated().values()])

    @functools.cached_property
    def without_se(self) -> "Answers":
        """For a result of which only the estimate is judged."""
        answers = copy.copy(self)
        answers.has_se = False
        return answers

    def scope(self, script: str) -> Scope:
        return Scope(self.data, self._harmless, frozenset(mentioned_in(script, self.data)), self.key.fixes_vcov)

    @functools.cached_property
    def _harmless(self) -> frozenset[str]:
        return self.key.harmless(self.data)

    def _fit(self, analysis: Analysis, draw: int, thorough: bool) -> Fit | None:
        try:
            return fit(analysis, self.draws[draw].table.data, thorough=thorough)
        except DesignError:
            return None

    def _restatements(self, outcome: str) -> tuple[str, ...]:
        return restatements(outcome, [draw.table.data for draw in self.draws])

    def _valid_on_graph(self, columns: frozenset[str]) -> tuple[Analysis, ...]:
        return tuple(self.key.valid_on_graph(columns, self.data))

    def _variants(self, analysis: Analysis) -> tuple[Analysis, ...]:
        """The analysis, and those that are right whenever it is."""
        usual = () if self.key.states_conventions else under_usual_conventions(analysis)
        return tuple(dict.fromkeys([*equally_right(analysis, self._restated(analysis.design.outcome or "")), *usual]))
