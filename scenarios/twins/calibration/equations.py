"""Estimate a twin's equations from the real data.

The key's assumptions hold by construction. The treatment depends on the key's controls and instruments alone, and the
outcome on the treatment and those controls. Whatever no right analysis reads comes after the outcome.
"""

import contextlib
import math
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from causalverify.references import Data, DesignError, fit
from causalverify.references.estimators.discontinuity import centred_running, treated_rows
from causalverify.references.estimators.dynamic import event_time
from causalverify.references.expressions import Array
from causalverify.references.key import Key
from causalverify.references.projection import Projection
from causalverify.references.sample import select
from causalverify.references.syntax import find_column, quote
from causalverify.scenarios.twins.calibration import moments
from causalverify.scenarios.twins.calibration.layout import Layout
from causalverify.scenarios.twins.calibration.relations import Relations
from causalverify.scenarios.twins.figures import check_size, significant
from causalverify.scenarios.twins.recipe import MOST_COLUMNS, Amount, Choice, Equation, Outcome, Recipe
from causalverify.scenarios.twins.simulation import standardised

_MOST_PARENTS, _WEAKEST_PARENT, _STRONGEST_PULL, _STRONGEST_TRAIT = 4, 0.1, 4, 1
_MOST_DUMMIES = 8
_BEYOND_CHANCE = 4  # rows that would lie elsewhere, were the two columns unrelated
_LEAST_CONFOUNDING, _FIRST_MISFIT = 0.2, 0.05  # of the outcome's noise


def recipe_for(key: Key, data: Data, stated_formulas: Iterable[str] = ()) -> Recipe:
    # Such as the log of zero. The reference drops these rows, as it does those with a gap.
    data = Data(data.frame[~np.isnan(data.numbers(str(key.reference.design.outcome)))].reset_index(drop=True))
    _check_data(key, data)
    return _Estimation(key, data, stated_formulas).recipe()


def fault_of(name: str, data: Data) -> str | None:
    """Why a column cannot have a twin, and what to do."""
    if "`" in name:
        return "has a backtick in its name, which no equation can spell; rename it in the data"
    if name in data.numeric and np.isinf(data.frame[name]).any():
        return "holds an infinite value; empty that cell"
    return None if data.levels[name] else "is empty in the rows that are used; leave it out"


def _check_data(key: Key, data: Data) -> None:
    check_size(len(data), "real.data")
    for name in data.columns:
        if fault := fault_of(name, data):
            raise DesignError(f"the column {name!r} {fault}", "columns")
    if len(data.columns) > MOST_COLUMNS:
        raise DesignError(f"a twin has at most {MOST_COLUMNS}; keep those that a model should choose from", "columns")
    time = key.reference.design.time
    if time and not data.columns_in(time) <= data.numeric:
        raise DesignError("it holds text, so the order of the periods is unknown; use a column of numbers", "time")


class _Estimation:
    def __init__(self, key: Key, data: Data, stated_formulas: Iterable[str]) -> None:
        self._layout = layout = Layout(key, data)
        self._relations = Relations(layout, stated_formulas)
        self._reference, self._design = key.reference, key.reference.design
        self._effect = fit(key.reference, data).estimate
        self._data, self._sample = layout.data, select(self._design, layout.data)
        self._instruments = [text for each in key.stated().values() for text in each.design.instruments]
        self._made: dict[str, Equation] = {}

    def recipe(self) -> Recipe:
        layout, formulas = self._layout, self._relations.formulas
        for name in sorted(self._data.columns_in(str(self._design.outcome)) - {layout.outcome, *formulas}):
            raise DesignError(
                f"a twin cannot make {name!r} from it; add the outcome to the data as a column", "outcome"
            )
        for name in (*layout.early, layout.outcome, *layout.late):
            if name not in formulas:
                self._made[name] = self._outcome() if name == layout.outcome else self._ranked(name)
            while ready := [each for each in formulas if each not in self._made and self._can_follow(each)]:
                self._made |= {each: formulas[each] for each in ready}
        effect = significant(self._effect, 4)
        return Recipe(rows=len(layout.frame), effect=effect, panel=layout.panel, columns=self._made)

    def _can_follow(self, name: str) -> bool:
        return self._made.keys() >= {*self._relations.inputs(name), *(self._layout.panel or ())}

    def _ranked(self, name: str) -> Equation:
        layout, column = self._layout, self._layout.frame[name]
        rows = column.notna().to_numpy()
        is_running = bool(self._design.running) and name in self._data.columns_in(str(self._design.running))
        keys = moments.marginal_of(name, layout, is_running=is_running)
        if name in (layout.panel or ()):
            return Choice(**keys)
        groups = [each for each in layout.groups if each in self._made]
        keys |= {"per": layout.constant_in(name, groups), "gaps": math.floor(1000 * (1 - rows.mean())) / 1000}
        if name not in layout.groups and not isinstance(keys.get("values"), int) and column.nunique() > 1:
            terms = {text: values[rows] for text, values in self._parents(name, keys["per"]).items()}
            on, left = moments.pulls(column[rows], terms)
            most = {text: _STRONGEST_TRAIT if text.startswith("C(") else _STRONGEST_PULL for text in on}
            keys["on"] = {text: significant(float(np.clip(on[text], -most[text], most[text]))) for text in on}
            keys |= {} if keys["per"] else moments.dependence(left, layout, rows, groups)
            keys |= {"at_most": self._total_of(name)} if "quantiles" in keys and not keys["per"] else {}
            ends = keys.get("values") or keys["quantiles"]
            for key, end in (("unless", ends[0]), ("whenever", ends[-1])):
                keys[key] = tuple(self._settling(name, end, keys["per"]))
        return (Choice if "values" in keys else Amount).model_validate(keys | {"hidden": name in layout.hidden})

    def _parents(self, name: str, per: str | None) -> dict[str, Array]:
        layout, column = self._layout, self._layout.frame[name]
        if self._is_exposure(name):
            terms = self._controls() | (self._sources() if name in layout.exposures else {})
            steady = (text for text, values in terms.items() if not per or self._is_constant(values, per))
            return {text: terms[text] for text in steady}
        made = (each for each in self._made if each in self._data.numeric and each not in layout.groups)
        terms = self._levels() | {quote(each): self._data.numbers(quote(each)) for each in made}
        if name in layout.late and not find_column(layout.treatment, self._data.columns):
            terms |= self._known([layout.treatment])  # or a product would leave later columns unmoved
        known = column.notna().to_numpy()
        scores = moments.scores(column[known])
        ties = {text: abs(float(np.mean(standardised(values[known]) * scores))) for text, values in terms.items()}
        closest = sorted(terms, key=lambda text: -round(ties[text], 9))[:_MOST_PARENTS]
        return {text: terms[text] for text in closest if ties[text] >= _WEAKEST_PARENT}

    def _settling(self, name: str, end: object, per: str | None) -> Iterator[str]:
        """Values of earlier dummies at which this column is always at that end, too often for chance."""
        frame, known = self._layout.frame, self._layout.frame[name].notna()
        at_end = (frame[name] == end)[known]
        # The key's assumptions would not hold if anything but its controls and instruments settled an exposure.
        causes = self._data.columns_of(self._parents(name, per)) if self._is_exposure(name) else self._made
        for other in (each for each in self._made if each in self._data.numeric and self._data.levels[each] == 2):
            if not per and other in causes:
                for value in sorted(frame[other].dropna().unique().tolist()):
                    rows = (frame[other] == value)[known]
                    if at_end[rows].all() and rows.sum() * (1 - at_end.mean()) >= _BEYOND_CHANCE:
                        yield f"{quote(other)} == {value:.15g}"

    def _total_of(self, name: str) -> str | None:
        """An earlier amount that it never exceeds, though their ranges overlap widely."""
        own = self._layout.frame[name]
        for other in (each for each in self._made if each in self._data.numeric and not self._is_exposure(name)):
            total = self._layout.frame[other]
            is_bound = own.min() >= 0 and not (own > total * (1 + 1e-6)).any()
            if is_bound and (own > total.quantile(0.25)).mean() > 0.05 and other not in self._relations.renumbered:
                return quote(other)
        return None

    def _is_exposure(self, name: str) -> bool:
        return name in (*self._layout.instruments, *self._layout.exposures, self._layout.start)

    def _outcome(self) -> Outcome:
        layout, rows = self._layout, self._sample.rows
        column = layout.frame[layout.outcome][rows]
        dose = np.nan_to_num(self._data.numbers(layout.treatment))
        terms = self._controls() | self._timing(dose)
        terms = {text: values[rows] for text, values in terms.items()}
        is_confounded = bool(self._design.instruments or self._reference.conventions.fuzzy)
        if is_confounded:
            sources = {text: values[rows] for text, values in self._sources().items()}
            terms[""] = moments.slopes(dose[rows], terms | sources)[1]
        on, left = moments.slopes(column.to_numpy(dtype=float) - self._effect * dose[rows], terms)
        noise, confounding = float(left.std()), on.pop("", 0.0)
        confounding = math.copysign(max(abs(confounding), _LEAST_CONFOUNDING * noise), confounding) * is_confounded
        dependence = moments.dependence(left, layout, rows, layout.groups)
        if not (self._design.cluster or self._reference.conventions.estimator == "synth"):
            dependence.pop("persistence", None)  # a key that does not cluster takes the rows as independent
        return Outcome(
            mean=significant(column.mean(), 4),
            noise=significant(noise),
            on={text: significant(slope) for text, slope in on.items()},
            confounding=significant(confounding) + 0.0,
            misfit=significant(_FIRST_MISFIT * noise) if self._reference.conventions.estimator == "synth" else None,
            hidden=layout.outcome in layout.hidden,
            **moments.outcome_values(column),
            **dependence,
        )

    def _timing(self, dose: Array) -> dict[str, Array]:
        """How the effect changes with time since adoption, in a way that leaves the estimand as it is."""
        layout, conventions = self._layout, self._reference.conventions
        if conventions.estimator == "event_study":
            return self._known([f"({event_time(self._reference)} >= 0) - ({layout.treatment})"])
        if (
            self._design.method != "staggered_did"
            or conventions.aggregation not in (None, "simple")
            or not layout.start
        ):
            return {}
        since = f"{quote(str(layout.time))} - {quote(layout.start)}"
        mean = np.nanmean(self._data.numbers(since)[dose > 0])
        return self._known([f"({layout.treatment}) * ({since} - {mean:.4g})"])

    def _controls(self) -> dict[str, Array]:
        """Terms that the key holds fixed, and whose columns have been made."""
        design, sample = self._design, self._sample
        span = Projection(sample.weights, sample.effects, sample.covariates)
        terms = self._known(self._spellings([*design.covariates, *design.fixed_effects]))
        held = {text: values for text, values in terms.items() if span.contains(np.nan_to_num(values[sample.rows]))}
        if design.running:
            distance = centred_running(design) if design.cutoff else f"({design.running})"
            curve = [distance, f"{distance} * ({treated_rows(design)})", f"{distance}**2", f"{distance}**3"]
            held |= self._known(curve)
        return self._levels() | held

    def _sources(self) -> dict[str, Array]:
        fuzzy = [treated_rows(self._design)] if self._reference.conventions.fuzzy else []
        return self._known([*fuzzy, *self._spellings(self._instruments)])

    def _levels(self) -> dict[str, Array]:
        """A trend, and for each grouping with effects a trait. In the real data that is how much treatment it gets."""
        layout = self._layout
        first = next(iter(self._design.instruments), layout.treatment)
        exposure = pd.Series(np.nan_to_num(self._data.numbers(first if self._is_number(first) else layout.treatment)))
        many = (name for name in layout.effects if name in self._made and name != layout.time)
        traits = {
            f"C({quote(name)})": exposure.groupby(layout.frame[name].to_numpy()).transform("mean").to_numpy()
            for name in many
            if self._data.levels[name] > _MOST_DUMMIES and self._reference.conventions.estimator != "synth"
        }
        return traits | self._known([quote(layout.time)] if layout.time in layout.effects and layout.time else [])

    def _spellings(self, texts: Iterable[str]) -> Iterator[str]:
        """Each text where it is one number, and otherwise its columns, or their dummies."""
        for text in texts:
            if text not in self._design.fixed_effects and self._is_number(text):
                yield text
                continue
            is_factor = text in self._design.fixed_effects or any(
                each.groups is not None for each in self._data.terms([text])
            )
            for name in sorted(self._data.columns_in(text)):
                labels = sorted(self._layout.frame[name].dropna().unique().tolist())
                if not is_factor:
                    yield quote(name)
                elif len(labels) <= _MOST_DUMMIES and name != self._layout.time:
                    yield from (f"{quote(name)} == {label!r}" for label in labels[1:])

    def _is_number(self, text: str) -> bool:
        terms = self._data.terms([text])
        return len(terms) == 1 and terms[0].groups is None

    def _known(self, texts: Iterable[str]) -> dict[str, Array]:
        found = {}
        for text in texts:
            with contextlib.suppress(DesignError):
                if self._data.columns_in(text) <= self._made.keys():
                    found[text] = self._data.numbers(text)
        return found

    def _is_constant(self, values: Array, per: str) -> bool:
        return bool(pd.Series(values).groupby(self._layout.frame[per].to_numpy()).nunique().max() <= 1)
