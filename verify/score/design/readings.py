"""The ways in which a declared design can fairly be read. It passes if one of them does."""

import contextlib
import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from causalverify.references import Analysis, Data, Design, DesignError
from causalverify.references.estimators import estimator_of
from causalverify.references.estimators.discontinuity import treated_rows
from causalverify.references.key import allows_lin
from causalverify.references.methods import method_named
from causalverify.references.restated import same_values
from causalverify.references.sample import select
from causalverify.references.syntax import find_column, quote
from causalverify.verify.score.design import timing
from causalverify.verify.score.design.prose import without_prose

_WINDOW = re.compile(r"bandwidth|window|near|close|within|around", re.IGNORECASE)


def readings(declared: Design, reference: Analysis, data: Data) -> Iterator[Design]:
    design = _without_repeated_treatment(
        _with_codes_read(without_prose(declared, reference, data), reference, data), data
    )
    if reference.design.running or design.running:
        design = _as_discontinuity(design, reference, data)
    if _has_arm_slopes(reference):
        design = _without_arm_slopes(design, data)
    if reference.design.mediator:
        wanted = data.columns_in(reference.design.mediator)
        design = with_mediator_found(design, lambda text: data.parses(text) and data.columns_in(text) == wanted)
    if timing.is_timed(reference):
        design = timing.as_timed(design, reference, data)
        if "unit" in estimator_of(reference).needs:
            yield design
            return
    for form in dict.fromkeys([design, *_as_two_groups(design, data)]):
        yield from _with_effects(form, data)


def _as_two_groups(design: Design, data: Data) -> Iterator[Design]:
    """With a before and an after, the treated group may be named as the treatment or as the cohort."""
    with contextlib.suppress(DesignError):
        if method_named(design.method) == "did" and design.time and not design.unit:
            periods = np.unique(data.numbers(design.time))
            if len(periods := periods[~np.isnan(periods)]) == 2 and design.treatment:
                after = f"({design.treatment}) * (({design.time}) == {periods[1]:.15g})"
                yield design.but(treatment=after, unit=design.treatment)
                yield design.but(unit=design.cohort)


def _with_effects(design: Design, data: Data) -> Iterator[Design]:
    panel = tuple(text for text in (design.unit, design.time) if text)
    bare = design.but(unit=None, time=None)
    for each in dict.fromkeys([bare, _with_main_effects(bare, data)]):
        # Listed effects that name the unit or the time are the whole list.
        if not {text.casefold() for text in panel} & {text.casefold() for text in each.fixed_effects}:
            yield each.but(fixed_effects=(*each.fixed_effects, *panel))
        yield each


def without_window(design: Design, data: Data) -> Design:
    """Where no bandwidth is stated, a filter that keeps the rows near a cutoff is the model's choice of one."""
    if not (design.running and design.sample and data.parses(design.running)):
        return design
    running, sample = data.columns_in(design.running), design.sample[:400]
    named = {find_column(word, data.columns) for word in re.findall(r"\w+", sample)} - {None}
    is_window = named == running or (not named and _WINDOW.search(sample))
    return design.but(sample=None) if is_window and not _is_one_sided(design, data) else design


def _is_one_sided(design: Design, data: Data) -> bool:
    with contextlib.suppress(DesignError):
        if design.cutoff is not None:
            kept = data.numbers(design.running or "")[data.keeps(design.sample or "")]
            return not ((kept < design.cutoff).any() and (kept > design.cutoff).any())
    return False


def _with_codes_read(design: Design, reference: Analysis, data: Data) -> Design:
    """A column of two labels, such as `arm`, names a yes-or-no role if it splits the rows as that role does."""
    for role in ("outcome", "treatment"):
        declared, wanted = getattr(design, role), getattr(reference.design, role)
        if declared and wanted and declared != wanted:
            with contextlib.suppress(DesignError):
                design = design.but(**{role: _as_indicator(declared, wanted, reference, data)})
    return design


def _as_indicator(declared: str, wanted: str, reference: Analysis, data: Data) -> str:
    rows = select(reference.design, data).rows
    codes = pd.DataFrame({"wanted": data.numbers(wanted)[rows], "label": data.values(declared)[rows]})
    pairs = codes.drop_duplicates().sort_values("wanted")
    if pairs.wanted.tolist() != [0, 1] or pairs.label.nunique() != 2:
        return declared
    no, yes = pairs.label.tolist()
    # Other numbers are amounts, and a dummy for the other group has the other sign.
    is_coded = data.columns_in(declared) == data.columns_in(wanted) and declared.strip("`") in data.columns
    is_label = isinstance(yes, str) or ({no, yes} != {0, 1} and (is_coded or yes - no == 1))
    return f"({declared}) == {yes!r}" if is_label else declared


def _without_repeated_treatment(design: Design, data: Data) -> Design:
    """Among the controls, the treatment adds nothing: `treated * post` stands there for its two main effects."""
    if design.instruments or not design.treatment:
        return design
    controls: list[str] = []
    for text in design.covariates:
        controls.append(text)
        with contextlib.suppress(DesignError):
            treatment, terms = data.numbers(design.treatment), data.terms([text])
            others = [term for term in terms if not _is_same(term.values, treatment)]
            if len(others) < len(terms) and all(term.label in data.columns for term in others):
                controls[-1:] = [quote(term.label) for term in others]
    return design.but(covariates=tuple(controls))


def _has_arm_slopes(reference: Analysis) -> bool:
    return reference.conventions.estimator in ("lin", "aipw") or allows_lin(reference)


def _without_arm_slopes(design: Design, data: Data) -> Design:
    """Products of the treatment and the controls only spell out an estimator that fits each arm apart."""
    if not (design.treatment and data.parses(design.treatment)):
        return design
    own = data.columns_in(design.treatment)
    name = rf"`?(?:{'|'.join(map(re.escape, sorted(own)))})`?"
    factor = rf"(?<![\w.`])(?:(?:C|factor|i)\({name}\)|(?:[ic1]\.)?{name})(?![\w`])"
    product = re.compile(rf"{factor} *(?:##|[:*#\N{{MULTIPLICATION SIGN}}]) *| *(?:##|[:*#]) *{factor}", re.IGNORECASE)

    def rest(text: str) -> list[str]:
        with contextlib.suppress(DesignError):
            if all(own < term.columns for term in data.terms([text])):
                return []
        bare = product.sub("", text) if data.parses(text) else text
        return [bare if data.parses(bare) else text]

    return design.but(covariates=tuple(each for text in design.covariates for each in rest(text))) if own else design


def _with_main_effects(design: Design, data: Data) -> Design:
    """A treatment written `treated * post` may be meant as in a formula."""
    with contextlib.suppress(DesignError):
        if len(terms := data.terms([design.treatment or "1"])) == 3:
            return design.but(covariates=(*design.covariates, *(quote(term.label) for term in terms[:2])))
    return design


def with_mediator_found(design: Design, is_mediator: Callable[[str], bool]) -> Design:
    """A reply that knows no key for it lists the mediator among its controls or instruments."""
    found = [text for text in (*design.covariates, *design.instruments) if is_mediator(text)]
    return design.but(
        mediator=design.mediator or next(iter(found), None),
        covariates=tuple(text for text in design.covariates if text not in found),
        instruments=tuple(text for text in design.instruments if text not in found),
    )


def _as_discontinuity(design: Design, reference: Analysis, data: Data) -> Design:
    """Drop what only spells the estimator out: kernel weights, slopes, and the side of the cutoff as a variable."""
    if not (design.running and data.parses(design.running)):
        return design
    fuzzy, running = reference.conventions.fuzzy, data.columns_in(design.running)
    own = running | (data.columns_in(design.treatment) if design.treatment and data.parses(design.treatment) else set())

    def is_real(text: str) -> bool:
        if not data.parses(text):
            return not any(name.casefold() in text.casefold() for name in running)
        others = (name for name in data.columns_in(text) - own if not _is_side(quote(name), reference, data))
        return (any(others) and not _is_side(text, reference, data)) or _has_levels_of(text, running, data)

    treatment = design.treatment
    if treatment and not fuzzy and (not data.parses(treatment) or data.columns_in(treatment) <= running):
        treatment = treatment if reference.design.running and _is_dummy(treatment, data) else None
    weights = design.weights or ""
    # To weight by the running variable itself, as by a town's size, is no kernel.
    is_kernel = not (
        data.parses(weights) and (is_real(weights) or find_column(weights.strip("`"), data.columns) in running)
    )
    return design.but(
        treatment=treatment,
        covariates=tuple(filter(is_real, design.covariates)),
        instruments=tuple(text for text in design.instruments if data.parses(text) and is_real(text)),
        weights=None if is_kernel else design.weights,
    )


def _is_side(text: str, reference: Analysis, data: Data) -> bool:
    with contextlib.suppress(DesignError):
        side = data.numbers(treated_rows(reference.design)) if reference.design.running else None
        return side is not None and any(_is_same(data.numbers(text), each) for each in (side, 1 - side))
    return False


def _is_dummy(text: str, data: Data) -> bool:
    with contextlib.suppress(DesignError):
        values = data.numbers(text)
        return set(values[~np.isnan(values)]) <= {0, 1}
    return False


def _has_levels_of(text: str, running: frozenset[str], data: Data) -> bool:
    """A level for each value of the running variable takes up the jump."""
    with contextlib.suppress(DesignError):
        factors = (term.groups for term in data.terms([text]) if term.columns == running and term.values is None)
        return any(groups is not None and groups.max() > 1 for groups in factors)
    return False


def _is_same(first: np.ndarray | None, second: np.ndarray) -> bool:
    if first is None:
        return False
    known = ~np.isnan(first + second)
    return bool(known.any()) and same_values(second[known], first[known])
