"""The coefficients of a script's fits on every draw, and which of them are the treatment's."""

import collections
import functools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from causalverify.references.estimators.discontinuity import treated_rows
from causalverify.verify.read.headline import words
from causalverify.verify.read.headline.record import Fitted
from causalverify.verify.read.headline.variables import Search, same_shape

Series = tuple[float | None, ...]
Name = tuple[object, ...]

_MOST_TERMS, _FEWEST_UNITS = 40, 5
_DECORATION = re.compile(r"^fit_|\(fit\)|\[[^\]]*\]|::[^:]*|TRUE|\b(C|I|i|factor|as\.factor)(?=\()")
# As a second stage, or a regression of residuals, names what it made of the treatment.
_MADE_FROM_IT = re.compile(
    r"[_.](hat|fit(ted)?|pred(icted)?|res(id(ual)?s?)?|tilde)$|^(pred(icted)?|res(id)?)[_.]", re.I
)
_TREATMENT = re.compile(r"(d|t|did|att|above|below|eligible|treat(ed|ment)?|(treat\w*[_:]post|post[_:]treat\w*))\d?")


@dataclass(frozen=True, eq=False)
class Coefficient:
    """`ses` has a series for each kind of standard error that the script computed, the fit's own first."""

    fit: Fitted
    term: int
    estimates: Series
    ses: list[tuple[Series, bool]]
    is_effect: bool
    is_iv: bool

    @property
    def estimate(self) -> float:
        return self.fit.estimates[self.term]

    @property
    def name(self) -> str:
        return self.fit.names[self.term]


class Terms:
    """Only the question's outcome and treatment are used here, and never the reference's numbers."""

    def __init__(self, records: Sequence[Sequence[Fitted]], search: Search) -> None:
        self.fits, self._search, self._asked = records[0], search, search.designs[0]
        self._named = [dict(_named(record)) for record in records]

    @functools.cached_property
    def coefficients(self) -> list[Coefficient]:
        """In the order of fitting. A fit that is repeated with other standard errors counts once."""
        found: dict[str, Coefficient] = {}
        for key, fit in self._named[0].items():
            effects, terms = self._effects(fit), range(len(fit.names))
            # Dummies for units may stand before the other terms, or after them.
            for term in dict.fromkeys([*effects, *terms[:_MOST_TERMS], *terms[-_MOST_TERMS // 2 :]]):
                if not math.isfinite(estimate := fit.estimates[term]):
                    continue
                is_iv = fit.kind == "iv" or self.first_stage(fit, term) is not None
                new = Coefficient(
                    fit, term, self._series(key, fit.names[term], "estimates"), [], term in effects, is_iv
                )
                # Each row of rdrobust is a pair of its own. Equal estimates of two specifications stay apart too.
                shape = (fit.names, fit.rows, fit.effects, term if fit.kind == "threshold" else None)
                same = [each for each in found.values() if each.estimate == estimate] if fit.kind == "errors" else []
                own = same[-1] if same else found.setdefault(f"{estimate:.10g} {hash(shape)}", new)
                own.ses.extend([(self._series(key, fit.names[term], "ses"), fit.robust)] if fit.ses else [])
        return list(found.values())

    def first_stage(self, fit: Fitted, term: int) -> Fitted | None:
        """The earlier fit whose fitted values this term holds, in two stages by hand."""
        if fit.kind != "linear" or not fit.columns or not (own := fit.columns[term]).spread > 0:
            return None
        for first in self._first_stages.get(fit.rows, ()):
            fitted = first.fitted[0]
            if first is not fit and math.dist(own[:3], fitted[:3]) <= 1e-7 * (1 + own.spread):
                is_its_own = first.outcome and same_shape(first.outcome[0], fit.outcome[0]) and first.names == fit.names
                return None if is_its_own else first
        return None

    @functools.cached_property
    def treatment_names(self) -> set[str]:
        """As a label would spell it."""
        columns = self._search.data.columns_in(self._asked.treatment or "1")
        return set(map(words.plain, columns)) if len(columns) == 1 else set()

    def may_be_the_effect(self, coefficient: Coefficient) -> bool:
        """Of a fit in which no term is the treatment, as one with a dummy for each period, or a mean."""
        fit = coefficient.fit
        is_mean = len(fit.names) == 1 and fit.kind == "linear"
        is_of_outcome = self._outcome_is_asked(fit) and not self.has_fit_per_unit
        return bool(is_mean or is_of_outcome) and not self._effects(fit)

    @property
    def propensity(self) -> Fitted | None:
        for fit in (fit for fit in self.fits if fit.kind == "binary" and fit.columns and self._asked.treatment):
            variables = self._search.variables(fit)
            if variables and variables.is_same(str(self._asked.treatment), fit.outcome[0]):
                return fit
        return None

    @property
    def has_fit_per_unit(self) -> bool:
        """As a market model has: one line of the script fits many small parts of the data."""
        most = len(self._search.data) / _FEWEST_UNITS
        places = collections.Counter(fit.lines for fit in self.fits if fit.kind == "linear" and 0 < fit.rows < most)
        return max(places.values(), default=0) >= _FEWEST_UNITS

    @functools.cached_property
    def _first_stages(self) -> dict[int, list[Fitted]]:
        by_rows = collections.defaultdict(list)
        for fit in (fit for fit in self.fits if fit.fitted):
            by_rows[fit.rows].append(fit)
        return by_rows

    def _effects(self, fit: Fitted) -> list[int]:
        terms = range(len(fit.names))
        if fit.kind in ("threshold", "matching", "cohorts", "means"):
            return list(terms)
        if self._is_other_outcome(fit):
            return []
        found = [term for term in terms if self._is_treatment(fit, term)]
        found = found or [term for term in terms if fit.names[term] in fit.endogenous or self.first_stage(fit, term)]
        found = found or [term for term in terms if self._is_named_as_treatment(fit.names[term])]
        found = found or [term for term in terms if _MADE_FROM_IT.search(fit.names[term])][:1]
        if found or self._search.variables(fit):
            return found
        return [term for term in terms if _TREATMENT.fullmatch(_DECORATION.sub("", fit.names[term]).casefold())][-1:]

    def _is_other_outcome(self, fit: Fitted) -> bool:
        """As in a first stage, or a test of balance, beside a fit of the outcome that was asked for."""
        return self._has_asked_outcome and self._outcome_is_asked(fit) is False

    @functools.cached_property
    def _has_asked_outcome(self) -> bool:
        return any(map(self._outcome_is_asked, self.fits))

    def _outcome_is_asked(self, fit: Fitted) -> bool | None:
        if (variables := self._search.variables(fit)) is None:
            return None
        columns_in = self._search.data.columns_in
        return bool(columns_in(variables.outcome) & columns_in(self._asked.outcome or "1"))

    def _is_treatment(self, fit: Fitted, term: int) -> bool:
        if not (fit.columns and (variables := self._search.variables(fit))):
            return False
        asked = self._asked
        text = asked.treatment or (treated_rows(asked) if asked.running else None)
        # A script may have taken the wrong side for the treated one.
        texts = (text, f"1 - ({text})") if asked.running else (text,)
        return bool(text) and any(variables.is_same(str(each), fit.columns[term]) for each in texts)

    def _is_named_as_treatment(self, name: str) -> bool:
        columns = self._search.data.columns_in(self._asked.treatment or "1")
        return bool(columns) and set(re.findall(r"[\w.]+", _DECORATION.sub("", name))) == columns

    def _series(self, key: Name, name: str, field: str) -> Series:
        fits = (each.get(key) for each in self._named)
        pairs = (dict(zip(fit.names, getattr(fit, field), strict=False)) if fit else {} for fit in fits)
        return tuple(value if math.isfinite(value := each.get(name, math.nan)) else None for each in pairs)


def _named(record: Sequence[Fitted]) -> Iterator[tuple[Name, Fitted]]:
    """By where in the script it was made, and how many came from there before."""
    counts: collections.Counter[Name] = collections.Counter()
    for fit in record:
        counts[fit.lines, fit.kind] += 1
        yield (fit.lines, fit.kind, counts[fit.lines, fit.kind]), fit
