"""One recorded fit as a design, in the task's own columns."""

import contextlib
from collections.abc import Sequence

import numpy as np

from causalverify.references import Design, DesignError
from causalverify.references.sample import select
from causalverify.references.syntax import quote
from causalverify.verify.read.headline.record import Fitted, Moments
from causalverify.verify.read.headline.variables import Search, Variables, is_constant, same_shape

_MANY_LEVELS = 10
_DROPPED_LEVELS = 3  # the base, and some that other effects absorb


class Unreadable(Exception):
    """A variable is nothing that can be rebuilt from the task's columns."""


def design_of(fit: Fitted, term: int, first_stage: Fitted | None, search: Search) -> Design:
    """Its method is left empty, and its clusters too."""
    if not fit.plain or fit.kind not in ("linear", "iv", "threshold") or (variables := search.variables(fit)) is None:
        raise Unreadable("the outcome and rows of its fit could not be matched with the task's data")
    reader = _Reader(variables, search)
    design = _at_threshold(fit, reader) if fit.kind == "threshold" else _regression(fit, term, first_stage, reader)
    return _with_rows(design, variables, search)


def controls_of(propensity: Fitted, search: Search) -> tuple[str, ...]:
    if (variables := search.variables(propensity)) is None:
        raise Unreadable("its model of the treatment could not be matched with the task's data")
    return _Reader(variables, search).spanning(propensity.columns, propensity.names)


class _Reader:
    def __init__(self, variables: Variables, search: Search) -> None:
        self.variables, self.search = variables, search
        self._known: list[str] = []

    def exactly(self, wanted: Moments, name: str) -> str:
        if (found := self.variables.text_of(wanted, name, self._known)) is None:
            raise Unreadable(f"{name} could not be rebuilt from the task's columns")
        self._known.append(found[1])
        return found[1]

    def spanning(self, wanted: Sequence[Moments], names: Sequence[str]) -> tuple[str, ...]:
        """Controls or instruments, whose origin and unit do not count."""
        left = {number: each for number, each in enumerate(wanted) if not is_constant(each)}
        texts = []
        for column, dummies, levels in sorted(self.variables.levels_among(wanted), key=lambda each: -len(each[1])):
            own = dummies.keys() & left.keys()
            if levels > 2 and len(own) > 1 and len(own) >= max(levels - _DROPPED_LEVELS, levels * 2 / 3):
                texts.append(f"C({column})")
                left = {number: each for number, each in left.items() if number not in own}
        failed = []
        for number, each in left.items():
            found = self.variables.text_of(each, names[number], self._known)
            failed += [] if found else [number]
            texts += found[:1] if found else []
            self._known += found[1:] if found else []
            if len(failed) > _DROPPED_LEVELS:
                break
        # A product may come before its factors.
        return tuple(dict.fromkeys([*texts, *(self.exactly(left[number], names[number]) for number in failed)]))


def _regression(fit: Fitted, term: int, first_stage: Fitted | None, reader: _Reader) -> Design:
    others = [number for number in range(len(fit.names)) if number != term]
    controls = [fit.columns[number] for number in others]
    instruments = fit.instruments
    if first_stage:
        own = reader.search.variables(first_stage)
        if own is None or not np.array_equal(own.rows.mask, reader.variables.rows.mask):
            raise Unreadable("its first stage could not be matched with the task's data")
        treatment, stage = own.outcome, _Reader(own, reader.search)
        both = stage.spanning(first_stage.columns, first_stage.names)
    covariates = reader.spanning(controls, [fit.names[number] for number in others])
    if first_stage:
        excluded = tuple(text for text in both if text not in covariates)
    else:
        treatment = reader.exactly(fit.columns[term], fit.names[term])
        outside = [each for each in instruments if not any(same_shape(each, other) > 0 for other in controls)]
        excluded = reader.spanning(outside, ["an instrument"] * len(outside))
    effects = tuple(filter(None, map(reader.variables.grouping, fit.effects)))
    if len(effects) < len(fit.effects):
        raise Unreadable("a fixed effect could not be rebuilt from the task's columns")
    roles = {"treatment": treatment, "covariates": covariates, "instruments": excluded, "fixed_effects": effects}
    design = _with_threshold(Design(method="", outcome=reader.variables.outcome).but(**roles), reader)
    return design.but(weights=_weights(fit, design, reader))


def _weights(fit: Fitted, design: Design, reader: _Reader) -> str | None:
    if not fit.weights or is_constant(fit.weights[0]):
        return None
    try:
        return reader.exactly(fit.weights[0], "its weights")
    except Unreadable:
        if design.running:
            return None  # a kernel
        raise


def _with_threshold(design: Design, reader: _Reader) -> Design:
    """It is a discontinuity if a control alone decides the treatment, or an instrument."""
    variables, search = reader.variables, reader.search
    columns = sorted(search.data.columns_of(design.covariates) & search.data.numeric)
    asked = [each for each in search.designs if each.running and search.data.columns_in(each.running) <= set(columns)]
    for text in design.instruments or filter(None, [design.treatment]):
        side = variables.values(text) if not text.startswith("C(") else np.zeros(1)
        for running in dict.fromkeys([*(str(each.running) for each in asked), *map(quote, columns)]):
            values = variables.values(running)
            if len(np.unique(side)) != 2 or (len(np.unique(values)) < _MANY_LEVELS and not asked):
                continue
            low, high = sorted((values[side == each] for each in np.unique(side)), key=np.max)
            if low.max() < high.min():
                stated = (each.cutoff or 0 for each in asked if each.running == running)
                cutoff = next((each for each in stated if low.max() <= each <= high.min()), float(high.min()))
                return design.but(running=running, cutoff=cutoff)
    return design


def _at_threshold(fit: Fitted, reader: _Reader) -> Design:
    if not fit.running or fit.cutoff is None:
        raise Unreadable("its running variable was not recorded")
    running, controls = reader.exactly(fit.running[0], "its running variable"), fit.columns[fit.fuzzy :]
    return Design(
        method="",
        outcome=reader.variables.outcome,
        treatment=reader.exactly(fit.columns[0], "its treatment") if fit.fuzzy and fit.columns else None,
        covariates=reader.spanning(controls, ["a control"] * len(controls)),
        running=running,
        cutoff=fit.cutoff,
    )


def _with_rows(design: Design, variables: Variables, search: Search) -> Design:
    """Rows that were dropped for lack of a column that the fit does not use are a filter too.

    A discontinuity's window is not: its bandwidth is a convention, which recovery judges.
    """
    rows = variables.rows
    design = design.but(sample=rows.filter)
    windowed = design.within(rows.window) if rows.window else design
    design = design if design.running and "<=" in (rows.window or "") else windowed
    with contextlib.suppress(DesignError):
        if (select(windowed, search.data).rows & ~rows.mask).any() and rows.complete:
            return design.within(" and ".join(f"notna({quote(name)})" for name in sorted(rows.complete)))
    return design
