"""Find the columns that are formulas of others, so that a twin keeps what its column notes say of them."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from causalverify.references import Data, DesignError
from causalverify.references.estimators.discontinuity import treated_rows
from causalverify.references.expressions import Array
from causalverify.references.syntax import quote
from causalverify.scenarios.twins.calibration.layout import Layout
from causalverify.scenarios.twins.calibration.moments import is_renumbered
from causalverify.scenarios.twins.figures import significant
from causalverify.scenarios.twins.recipe import Formula

_UNEXPLAINED, _EXACT = 2e-3, 1e-6  # of a standard deviation; the first leaves room for a column that was stored rounded
_ROWS_TO_SEARCH = 300
_MOST_PAIRED = 30
_MOST_LEVELS = 60
_ONE = ("{0}", "{0}**2", "log({0})", "exp({0})", "log1p({0})", "log10({0})", "{0} % 4")
# Sums and products are sought first, so that a total is made from its parts and no part from the total.
_TWO = (("{0} + {1}", "{0} * {1}", "{0} == {1}"), ("{0} - {1}", "{0} / {1}", "{1} / {0}"))


class Relations:
    """`formulas` may add hidden columns to the layout's frame. `stated` are those that made the real data."""

    def __init__(self, layout: Layout, stated: Iterable[str]) -> None:
        self._layout, self._stated = layout, list(stated)
        self.formulas: dict[str, Formula] = {}
        self.renumbered = {name for name in layout.frame if is_renumbered(name, layout)}
        self._steps = self._across_rows()
        frame = layout.frame.assign(**{name: values for name, (_, values) in self._steps.items()})
        self._all = Data(frame)
        self._few = Data(frame.sample(min(len(frame), _ROWS_TO_SEARCH), random_state=0))
        design = layout.reference.design
        drawn = {*(layout.panel or ()), layout.unit, layout.time, *self._all.columns_of(filter(None, [design.running]))}
        drawn |= set(layout.exposures) if design.instruments or layout.reference.conventions.fuzzy else set()
        order = [name for name in (*layout.late, *reversed(layout.early)) if name not in drawn]
        for pairs in _TWO:
            for name in (name for name in order if name not in self.formulas and name in self._all.numeric):
                if layout.data.levels[name] > 1 and (text := self._best(name, pairs)):
                    self._keep(name, text)

    def inputs(self, name: str) -> frozenset[str]:
        formula = self.formulas.get(name) or (self._steps[name][0] if name in self._steps else None)
        if not formula:
            return frozenset()
        return self._all.columns_in(formula.formula) | frozenset(formula.mean_by)

    def _keep(self, name: str, text: str) -> None:
        self.formulas[name] = Formula(formula=text, hidden=name in self._layout.hidden)
        self.formulas |= {step: self._steps[step][0] for step in sorted(self.inputs(name)) if step in self._steps}

    def _rests_on(self, name: str, other: str) -> bool:
        return name == other or any(self._rests_on(each, other) for each in self.inputs(name))

    def _across_rows(self) -> dict[str, tuple[Formula, Array]]:
        """Earlier values and group means, which only a column that no right analysis reads may be made from."""
        layout, frame = self._layout, self._layout.frame
        steps = {}
        if layout.panel:
            by_unit = frame.sort_values(layout.panel[1]).groupby(layout.panel[0])
            for name in [layout.outcome, *sorted(layout.data.numeric - set(layout.groups))][:_MOST_PAIRED]:
                formula = Formula(formula=quote(name), lag=1, hidden=True)
                steps[f"{name}_before"] = (formula, by_unit[name].shift().sort_index().to_numpy(dtype=float))
        for name in (name for name in layout.data.columns if name != layout.time and name != layout.outcome):
            if name in layout.groups or 2 < layout.data.levels[name] <= _MOST_LEVELS:
                keys = tuple(filter(None, (name, layout.time if name != layout.unit else None)))
                means = frame.groupby(list(keys))[layout.outcome].transform("mean").to_numpy(dtype=float)
                formula = Formula(formula=quote(layout.outcome), mean_by=keys, hidden=True)
                steps[f"{layout.outcome}_by_{name}"] = (formula, means)
        return {name: step for name, step in steps.items() if name not in frame}

    def _best(self, name: str, pairs: tuple[str, ...]) -> str | None:
        layout = self._layout
        pool = layout.early if name in layout.early else [layout.outcome, *layout.early, *layout.late, *self._steps]
        pool = [each for each in pool if not (each in self.renumbered or self._rests_on(each, name))]
        found: list[tuple[float, str]] = []
        for text in self._candidates(name, pool, pairs):
            with contextlib.suppress(DesignError):
                if self._all.columns_in(text) <= set(pool) and _line(self._few, name, text, few=True):
                    found += filter(None, [_line(self._all, name, text)])
                    if found and found[-1][0] < _EXACT:
                        break
        return min(found)[1] if found else None

    def _candidates(self, name: str, pool: list[str], pairs: tuple[str, ...]) -> Iterator[str]:
        layout, design = self._layout, self._layout.reference.design
        numbers = [quote(each) for each in pool if each in self._all.numeric]
        if pairs is _TWO[0]:
            yield from [treated_rows(design)] if design.running else ()
            if layout.start and layout.time:
                time, start = quote(layout.time), quote(layout.start)
                if layout.frame[name].hasnans and name != layout.start:
                    yield f"ifelse({start} != 0, {start}, log(-1))"
                yield f"{start} != 0"
                yield from (f"({start} != 0) & ({time} {test} {start})" for test in (">=", "==", ">"))
                yield from (f"({start} != 0) & ({time} == {start} + {shift})" for shift in (1, 2, -1))
                yield from (f"ifelse({start} != 0, {time} - {start}, {never})" for never in ("log(-1)", -1, 0))
            yield from self._stated
            yield from filter(None, (_test(layout.frame[name], self._all.frame[each]) for each in pool))
            yield from (form.format(each) for form in _ONE for each in numbers)
        recent = [quote(each) for each in self._steps if each in pool]
        plain = [each for each in numbers if each not in recent][:_MOST_PAIRED]
        twos = [
            *itertools.combinations(plain, 2),
            *((each, f"{each}_before") for each in plain if f"{each}_before" in recent),
        ]
        yield from (form.format(*two) for form in pairs for two in twos)


def _test(column: pd.Series, other: pd.Series) -> str | None:
    """The condition on another column that tells a two-valued one, if there is one."""
    known = column.notna() & other.notna()
    if column.nunique() != 2 or len(sides := [values for _, values in other[known].groupby(column[known])]) != 2:
        return None
    (no, yes), name = sides, quote(str(other.name))
    for one, rest, test in ((yes, no, "=="), (no, yes, "!=")):
        if one.nunique() == 1 and not (rest == one.iloc[0]).any():
            return f"{name} {test} {one.tolist()[0]!r}"
    for low, high, tests in (
        ((no, yes, (">=", ">")), (yes, no, ("<", "<="))) if pd.api.types.is_numeric_dtype(other) else ()
    ):
        # The roundest limit that parts them is likely to be the one that was meant.
        for digits, end in itertools.product(range(1, 18), (high.min(), low.max())):
            if low.max() < high.min() and low.max() <= (limit := significant(end, digits)) <= high.min():
                return f"{name} {tests[int(limit == low.max())]} {limit!r}"
    return None


def _line(data: Data, name: str, text: str, *, few: bool = False) -> tuple[float, str] | None:
    """The column as a straight line in this term, and what that leaves unexplained. Among `few` rows it may be flat."""
    target, term = data.numbers(quote(name)), np.broadcast_to(data.numbers(text), len(data))
    known = np.isfinite(target) & np.isfinite(term)
    if known.sum() < np.isfinite(target).sum() * (0.45 if "_before" in text else 0.99) or not known.any():
        return None
    target, term = target[known], term[known]
    with np.errstate(all="ignore"):
        spread, slope = target.std(), np.cov(target, term, bias=True)[0, 1] / term.var() if np.ptp(term) else 0.0
        if not spread:
            return (0, text) if few else None
        if not np.isfinite(slope):
            return None
        slope = significant(slope, 6)
        for shift, scale in ((0, 1), (0, slope), (significant(np.mean(target - slope * term), 6), slope)):
            if (left := np.sqrt(np.mean((target - shift - scale * term) ** 2)) / spread) < _UNEXPLAINED:
                scaled = text if scale == 1 and not shift else f"({text})" if scale == 1 else f"{scale:.15g} * ({text})"
                return float(left), f"{shift:.15g} + {scaled}" if shift else scaled
    return None
