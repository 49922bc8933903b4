"""What each column of the real data is to the design, and how its rows are grouped."""

import contextlib
import re

import numpy as np
import pandas as pd

from causalverify.references import Data, DesignError
from causalverify.references.estimators import with_treatment
from causalverify.references.key import Key
from causalverify.references.syntax import find_column, quote

_MOST_PERIODS = 200
_TIME_WORDS = re.compile(r"year|time|period|quarter|month|week|wave|day", re.IGNORECASE)


class Layout:
    """`frame` is the real data, with `hidden` columns added: the outcome if it is an expression, and `start`.

    `early` are the columns that a right analysis may read, but for the outcome, in the order in which they arise.
    The key needs the very labels of those that are `read_by_value`, as in `county < 1048`.
    """

    def __init__(self, key: Key, data: Data) -> None:
        self.reference, self.frame = key.reference, data.frame.copy()
        design, self.hidden = key.reference.design, list[str]()
        self.treatment = str(with_treatment(key.reference).treatment)
        stated = [each.design for each in key.stated().values()]

        def columns(*texts: str | None) -> list[str]:
            return [name for text in texts if text for name in sorted(data.columns_in(text))]

        self.effects = list(dict.fromkeys(columns(design.unit, design.time, *design.fixed_effects)))
        groups = [*self.effects, *columns(*(text for each in stated for text in each.cluster))]
        groups.sort(key=lambda name: -data.levels[name])
        self.unit, self.time = self._indices(data, groups, columns(*design.covariates))
        is_panel = self.unit and self.time and not self.frame.duplicated([self.unit, self.time]).any()
        self.panel = (str(self.unit), str(self.time)) if is_panel else None
        self.groups = list(dict.fromkeys([*(self.panel or ()), *groups]))
        self.outcome = find_column(str(design.outcome), data.columns) or self._hide(
            "outcome", data.numbers(str(design.outcome))
        )
        self.start = self._start(data, columns(design.cohort))
        self.instruments = columns(*(text for each in stated for text in each.instruments))
        controls = columns(design.running, design.weights, design.sample, *design.covariates)
        self.exposures = [name for name in columns(self.treatment) if name not in (*controls, *self.groups)]
        sources = [*filter(None, [self.start]), *self.instruments, *self.exposures]
        # An outcome may be a change from an earlier value, which is a harmless control.
        outcomes = {self.outcome} | set(columns(*(each.outcome for each in stated))) - {
            *controls,
            *columns(*key.allowed),
        }
        others = [name for name in data.columns if name in key.columns(data) and name not in sources]
        ordered = dict.fromkeys([*self.groups, *controls, *others, *sources])
        self.early = [name for name in ordered if name not in outcomes]
        self.late = [name for name in data.columns if name not in (*self.early, self.outcome)]
        tests = (text for each in stated for text in (each.treatment, each.sample, each.cohort, *each.instruments))
        named_unit = design.unit if key.reference.conventions.treated_unit else None
        self.read_by_value = set(columns(*tests, named_unit))
        self.data = Data(self.frame)

    def constant_in(self, name: str, groups: list[str]) -> str | None:
        """The coarsest of these groupings in which a column never changes."""
        column, rows = self.frame[name], len(self.frame)
        real = (each for each in groups if each != name and self.data.levels[each] < rows)
        found = [each for each in real if column.groupby(self.frame[each]).nunique().max() <= 1]
        return min(found, key=self.data.levels.__getitem__, default=None)

    def _indices(self, data: Data, groups: list[str], controls: list[str]) -> tuple[str | None, str | None]:
        """Where the key names none, a numbered column that a grouping is seen once at is the time."""
        design = self.reference.design
        if design.unit and design.time:
            return find_column(design.unit, data.columns), find_column(design.time, data.columns)
        times = [
            name for name in (*groups[1:], *controls) if name in data.numeric and data.levels[name] <= _MOST_PERIODS
        ]
        for time in sorted(times, key=lambda name: not _TIME_WORDS.search(name)):
            for unit in (name for name in groups if name != time):
                is_full = 2 * len(data) >= data.levels[unit] * data.levels[time]
                is_named = _TIME_WORDS.search(time) and {unit, time} <= set(self.effects)
                if is_named or (is_full and not self.frame.duplicated([unit, time]).any()):
                    return unit, time
        return None, None

    def _start(self, data: Data, cohort: list[str]) -> str | None:
        """Each unit's first treated period, with 0 for never, where treatment is a matter of timing."""
        design = self.reference.design
        if cohort or not (self.unit and self.time) or design.instruments or design.running:
            return self._without_gaps(cohort[0]) if cohort else None
        with contextlib.suppress(DesignError):
            time, treated = data.numbers(self.time), data.numbers(self.treatment)
            if set(np.unique(treated)) == {0, 1}:
                if not design.event_time and (given := _cohort_among(data, time, treated)):
                    return self._without_gaps(given)
                since = np.nan_to_num(data.numbers(design.event_time)) if design.event_time else 0
                starts = pd.Series(np.where(treated == 1, time - since, np.nan))
                first = starts.groupby(self.frame[self.unit].to_numpy()).transform("min")
                if first.nunique(dropna=False) > 1 and first.max() > time.min() and 0 not in first.to_numpy():
                    return self._hide("start", first.fillna(0).to_numpy())
        return None

    def _without_gaps(self, cohort: str) -> str:
        """Where the never treated are left empty, that column becomes a formula of this one."""
        column = self.frame[cohort]
        return self._hide("start", column.fillna(0).to_numpy()) if column.hasnans else cohort

    def _hide(self, name: str, values: np.ndarray) -> str:
        while find_column(name, list(self.frame)):
            name += "_"
        self.frame[name] = values
        self.hidden.append(name)
        return name


def _cohort_among(data: Data, time: np.ndarray, treated: np.ndarray) -> str | None:
    """A column that dates the treatment, which a panel with gaps would not show by itself."""
    for name in (name for name in data.columns if name in data.numeric):
        start = np.nan_to_num(data.numbers(quote(name)))
        if start.max() > time.min() and np.array_equal((start != 0) & (time >= start), treated == 1):
            return (
                name
                if np.isin(start[treated == 1], time).all() and 1 < len(np.unique(start)) <= _MOST_PERIODS
                else None
            )
    return None
