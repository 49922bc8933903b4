"""Which of the task's rows and columns a fit used. Scripts rename and derive them, so their values decide."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references import Data, Design, DesignError
from causalverify.references.expressions import Array
from causalverify.references.syntax import quote
from causalverify.verify.read.headline.record import Fitted, Grouping, Moments

_SAME = 1e-6
_MOST_COLUMNS, _MOST_FACTORS, _MOST_LEVELS = 60, 16, 5000
_FORMS = ("{}", "log({})", "log({} + 1)", "100 * {}", "{} / 100", "{} / 1000")
_POWERS = ("I({}**2)", "I({}**3)", "I({}**4)", "sqrt({})")


@dataclass(frozen=True)
class Rows:
    """They pass `filter` and `window`, which lies around a cutoff, and have a value in each of `complete`."""

    mask: Array
    filter: str | None
    complete: frozenset[str]
    window: str | None = None


def mentioned_in(script: str, data: Data) -> list[str]:
    words = set(re.findall(r"\w+", script))
    return [name for name in data.columns if name in (words if name.isidentifier() else script)]


class Search:
    """The key's `designs` only add to the expressions that are tried. Values alone decide whether one fits."""

    def __init__(self, data: Data, script: str, designs: Sequence[Design]) -> None:
        self.data, self.designs = data, designs
        self.texts = list(dict.fromkeys(text for each in designs for role, text in each.texts() if role != "sample"))
        self.mentioned = mentioned_in(script, data)
        self.columns = list(dict.fromkeys([*self.mentioned, *data.columns]))[:_MOST_COLUMNS]
        self.numeric = [name for name in self.columns if name in data.numeric]
        self.numbers = functools.lru_cache(4 * _MOST_COLUMNS)(self._numbers)
        self._distances = tuple(f"abs(({each.running}) - {each.cutoff!r})" for each in designs if each.running)
        self._found: dict[tuple[int, Moments], Variables | None] = {}

    def variables(self, fit: Fitted) -> "Variables | None":
        """None if its outcome on its rows is none that is tried."""
        if not (fit.outcome and 0 < fit.rows <= len(self.data) and fit.outcome[0].spread > 0):
            return None
        if (key := (fit.rows, fit.outcome[0])) not in self._found:
            self._found[key] = self._variables(fit)
        return self._found[key]

    def _variables(self, fit: Fitted) -> "Variables | None":
        wanted = fit.outcome[0]
        forms = (form.format(quote(name)) for form in _FORMS for name in self.numeric[:_MOST_FACTORS])
        asked = (each.outcome for each in self.designs if each.outcome)
        outcomes = list(dict.fromkeys([*asked, *map(quote, self.numeric), *forms]))
        for rows, text in ((rows, text) for rows in self._rows(fit) for text in outcomes):
            values = self.numbers(text)[rows.mask]
            if abs(values.mean() - wanted.mean) <= _SAME * wanted.spread and values.std() > 0:
                found = Variables(self, rows, text)
                if found.is_same(text, wanted):
                    return found
        return None

    def _rows(self, fit: Fitted) -> Iterator[Rows]:
        words = {word for name in fit.names for word in re.findall(r"[\w.]+", name)}
        outcome = self.data.columns_of(filter(None, [self.designs[0].outcome]))
        named, keyed = outcome | words.intersection(self.data.columns), self.data.columns_of(self.texts)
        gappy = {name for name in self.data.columns if self.data.frame[name].hasnans}
        sets = (outcome, named, named | keyed, self.mentioned, gappy, ())
        starts = [
            Rows(self.data.keeps(sample) & self.data.frame[sorted(names)].notna().all(axis=1).to_numpy(), sample, names)
            for sample in dict.fromkeys([None, *(each.sample for each in self.designs)])
            for names in dict.fromkeys(frozenset(gappy.intersection(each)) for each in sets)
        ]
        yield from (rows for rows in starts if rows.mask.sum() == fit.rows)
        for rows in (rows for rows in starts if rows.mask.sum() > fit.rows):
            for condition in self.conditions(rows.mask, fit.rows):
                mask = rows.mask & self.data.keeps(condition)
                if condition.startswith(self._distances):
                    yield Rows(mask, rows.filter, rows.complete, condition)
                else:
                    yield Rows(mask, f"({rows.filter}) and {condition}" if rows.filter else condition, rows.complete)

    def conditions(self, among: Array, count: int) -> Iterator[str]:
        """Those on one column that so many of these rows meet."""
        for text in dict.fromkeys([*self._distances, *map(quote, self.mentioned[:_MOST_COLUMNS])]):
            counts = pd.Series(self.data.values(text)[among]).value_counts().sort_index()
            tests = {"==": counts, "!=": counts.sum() - counts} if len(counts) <= _MOST_COLUMNS else {}
            if pd.api.types.is_numeric_dtype(counts.index):
                tests |= {"<=": counts.cumsum(), ">=": counts[::-1].cumsum()}
            for sign, met in tests.items():
                yield from (f"{text} {sign} {value!r}" for value in met.index[met == count].tolist()[:8])

    def _numbers(self, text: str) -> Array:
        with contextlib.suppress(DesignError), np.errstate(all="ignore"):
            values = self.data.numbers(text)
            return np.where(np.isfinite(values), values, np.nan)
        return np.full(len(self.data), np.nan)


class Variables:
    """Expressions for the variables of fits with this outcome on these rows."""

    def __init__(self, search: Search, rows: Rows, outcome: str) -> None:
        self._search, self.rows, self.outcome = search, rows, outcome
        values = self.values(outcome)
        self._scaled = (values - values.mean()) / values.std()
        self._moments = functools.cache(self._moments_of)

    def values(self, text: str) -> Array:
        return np.asarray(self._search.numbers(text)[self.rows.mask])

    def is_same(self, text: str, wanted: Moments) -> bool:
        own = self._moments(text)
        is_level = max(abs(own.mean - wanted.mean), abs(own.spread - wanted.spread)) <= _SAME * wanted.spread
        return is_level and same_shape(own, wanted) > 0

    def text_of(self, wanted: Moments, name: str = "", factors: Sequence[str] = ()) -> tuple[str, str] | None:
        """One expression that it equals but for origin and unit, and one exactly. `factors` may multiply to it."""
        near = None
        for text in self._expressions(wanted, name, factors):
            if self.is_same(text, wanted):
                return text, text
            near = near or (text if same_shape(self._moments(text), wanted) else None)
            if near and not _is_dummy(wanted):
                break
        if near is None:
            return None
        own = self._moments(near)
        slope = same_shape(own, wanted) * wanted.spread / own.spread
        return near, f"I({slope:.12g} * ({near}) + {wanted.mean - slope * own.mean:.12g})"

    def levels_among(self, wanted: Sequence[Moments]) -> Iterator[tuple[str, dict[int, object], int]]:
        """Each column, which of these variables are dummies of which of its levels, and how many levels it has."""
        dummies = {number: each for number, each in enumerate(wanted) if _is_dummy(each)}
        for name in self._search.columns if dummies else ():
            codes, levels = pd.factorize(self._search.data.frame[name].to_numpy()[self.rows.mask])
            if not 1 < len(levels) <= min(_MOST_LEVELS, len(codes) / 2) or codes.min() < 0:
                continue
            share = np.bincount(codes) / len(codes)
            product = np.bincount(codes, self._scaled) / len(codes) / np.sqrt(share * (1 - share))
            hits = {
                number: np.flatnonzero(np.hypot(share - each.mean, product - each.with_outcome) <= _SAME / 100)
                for number, each in dummies.items()
            }
            found = {number: levels.tolist()[hit[0]] for number, hit in hits.items() if len(hit)}
            yield quote(name), found, len(levels)

    def grouping(self, wanted: Grouping) -> str | None:
        singles = list(dict.fromkeys([*self._search.texts, *map(quote, self._search.columns)]))
        pairs = itertools.combinations(map(quote, self._search.mentioned[:_MOST_FACTORS]), 2)
        for text in (*singles, *map(":".join, pairs)):
            with contextlib.suppress(DesignError):
                first, *others = self._search.data.terms([text], as_groups=True)
                codes = pd.factorize(np.asarray(first.groups)[self.rows.mask])[0] if first.groups is not None else None
                if codes is not None and not others and codes.max() + 1 == wanted.groups:
                    share = (np.bincount(codes, self._scaled) ** 2 / np.bincount(codes)).sum() / len(codes)
                    if abs(share - wanted.share) <= _SAME:
                        return text
        return None

    def _expressions(self, wanted: Moments, name: str, factors: Sequence[str]) -> Iterable[str]:
        search = self._search
        columns = list(map(quote, search.numeric))
        few = columns[:_MOST_FACTORS]
        yield from (*[quote(name)] * (name in search.numeric), *search.texts, *columns)
        yield from (form.format(text) for form in (*_FORMS[1:3], *_POWERS) for text in few)
        if _is_dummy(wanted):
            count = round(wanted.mean * len(self._scaled))
            yield from (f"I({condition})" for condition in search.conditions(self.rows.mask, count))
        for running, cutoff in dict.fromkeys((each.running, each.cutoff) for each in search.designs if each.running):
            sides = ("1", f"(({running}) >= {cutoff!r})", f"(({running}) < {cutoff!r})")
            yield from (f"I((({running}) - {cutoff!r})**{power} * {side})" for power in (1, 2, 3) for side in sides)
        pool = list(dict.fromkeys([*factors[:_MOST_FACTORS], *few]))
        pairs = itertools.combinations_with_replacement(pool, 2)
        yield from (f"I(({first}) * ({second}))" for first, second in pairs)

    def _moments_of(self, text: str) -> Moments:
        values = self.values(text)
        with np.errstate(all="ignore"):
            own = (values - values.mean()) / values.std()
        rest = (float(np.mean(own * other)) for other in (own * own, self._scaled, self._scaled**2))
        return Moments(float(values.mean()), float(values.std()), *rest)


def same_shape(first: Moments, second: Moments) -> int:
    """1 or -1 if one rises or falls in a straight line with the other, and else 0."""
    for sign in (1, -1):
        if all(abs(a - sign * b) <= _SAME * (1 + abs(a)) for a, b in zip(first[2:], second[2:], strict=True)):
            return sign
    return 0


def is_constant(variable: Moments) -> bool:
    return variable.spread <= 1e-12 * abs(variable.mean)


def _is_dummy(variable: Moments) -> bool:
    return 0 < variable.mean < 1 and abs(variable.spread**2 - variable.mean * (1 - variable.mean)) <= 1e-9
