"""Compare discontinuities by name: the running variable counts up to its origin, scale and direction."""

import re

import numpy as np

from causalverify.references import Design
from causalverify.references.syntax import quote
from causalverify.verify.score.design.conditions import rows_to_tell_apart
from causalverify.verify.score.design.names import Names, is_kinked, is_linear_in
from causalverify.verify.score.design.readings import without_window
from causalverify.verify.score.design.roles import Fault, wrong_role

_KERNEL = re.compile(r"kernel|triang|uniform|epanech|rectang|bandwidth", re.IGNORECASE)
_SHAPE = re.compile(r"linear|quadratic|polynomial|slope|running|forcing", re.IGNORECASE)
_SIDE = re.compile(r"above|below|cut.?off|threshold|eligib", re.IGNORECASE)
_SPREAD = np.array([-1e3, -1, -1e-3, -1e-6, 0, 1e-6, 1e-3, 1, 1e3])


def as_discontinuity(design: Design, wanted: Design, names: Names, *, is_fuzzy: bool) -> Design:
    """Drop what only spells the estimator out: kernel weights, slopes, and the side of the cutoff as a variable."""
    running = names.columns(wanted.running)
    own = running if is_fuzzy else running | names.columns(wanted.treatment)

    def is_real(text: str) -> bool:
        if terms := [term for term in names.terms([text]) if term.columns]:
            return any(not term.columns <= own or (term.has_levels and _is_of(text, running, names)) for term in terms)
        stems = "|".join(map(re.escape, own))
        is_made = re.search(rf"(?<![a-z])({stems})(?![a-z])", text, re.IGNORECASE) or _SHAPE.search(text)
        return not (is_made and names.mentioned(text) <= own)

    if design.sample and names.designs[0].running and not names.kept([design.sample], {}):
        design = without_window(design, names.data)
    is_kernel = design.weights and (_KERNEL.search(design.weights) or not is_real(design.weights))
    # To weight by the running variable itself, as by a town's size, is no kernel.
    is_kernel = is_kernel and not _line(wanted.running, design.weights, names)
    return design.but(
        treatment=_treatment(design, wanted, names, is_fuzzy),
        covariates=tuple(filter(is_real, design.covariates)),
        instruments=design.instruments
        if wanted.instruments
        else tuple(text for text in design.instruments if _is_instrument(text, wanted, names, is_fuzzy)),
        weights=None if is_kernel and not names.columns(design.weights) - own else design.weights,
        # A fuzzy estimate is a ratio of two jumps, and so the same from either side.
        treated_side=None if is_fuzzy else design.treated_side,
    )


def cutoff_faults(declared: Design, wanted: Design, names: Names) -> dict[str, Fault | None]:
    line, cutoff, side = _line(wanted.running, declared.running, names), wanted.cutoff or 0, wanted.treated_side
    slope, shift = line or (1, 0)
    is_there = declared.cutoff is not None and np.isclose(declared.cutoff, slope * cutoff + shift, 1e-9, 1e-7)
    is_same_side = not declared.treated_side or (declared.treated_side == (side or "above")) == (slope > 0)
    return {
        "running": None if line else wrong_role("running variable", wanted.running, declared.running),
        "cutoff": None if is_there else Fault(f"the cutoff is at {wanted.running} = {cutoff:g}"),
        "treated_side": None if is_same_side else Fault(f"the treated lie {side or 'above'} the cutoff"),
    }


def near_cutoff(wanted: Design, names: Names) -> dict[str, list[float]]:
    """The running column at and beside the cutoff. A filter that keeps these is the model's choice of a bandwidth."""
    return {name: list(values[3:6]) for name, values in _around(wanted, names).items()}


def _around(wanted: Design, names: Names) -> dict[str, list[float]]:
    if len(columns := names.columns(wanted.running)) != 1:
        return {}
    (name,) = columns
    line = _line(wanted.running, quote(name), names)
    return {name: list(line[0] * (wanted.cutoff or 0) + line[1] + _SPREAD)} if line else {}


def _line(wanted: str | None, declared: str | None, names: Names) -> tuple[float, float] | None:
    """The slope and shift that turn the one into the other."""
    if names.same(wanted, declared):
        return 1, 0
    ours, theirs = names.numbers(wanted), names.numbers(declared)
    if ours is None or theirs is None or not (0 < np.ptp(ours) < 1e100 and 0 < np.ptp(theirs) < 1e100):
        return None
    if is_kinked(str(declared)) or not is_linear_in(theirs, [ours]):
        return None
    slope, shift = np.polyfit(ours, theirs, 1)
    return float(slope), float(shift)


def _treatment(design: Design, wanted: Design, names: Names, is_fuzzy: bool) -> str | None:
    """None stands for a right account of the treatment, which a sharp design need not give."""
    text, columns = design.treatment, names.columns(design.treatment)
    if is_fuzzy:
        return text or ("the side of the cutoff" if wanted.treatment else None)
    if not (text and columns):
        return text if text and names.mentioned(text) & names.columns(wanted.outcome) else None
    if columns != names.columns(wanted.running):
        # A key with no treatment does not say which column marks the side.
        return text if wanted.treatment or columns & names.columns(wanted.outcome) else None
    return None if _line(wanted.running, text, names) or _is_side(text, wanted, names) else text


def _is_side(text: str, wanted: Design, names: Names) -> bool:
    """A row exactly at the cutoff may be given to either side."""
    if not (given := _around(wanted, names)):
        return True
    data = rows_to_tell_apart(["1"], names.data.columns, given=given)
    values, running = names.numbers(text, data), data.numbers(str(wanted.running))
    side = (running > (wanted.cutoff or 0)) == (wanted.treated_side != "below")
    return values is not None and np.array_equal(values[_SPREAD != 0], side[_SPREAD != 0])


def _is_instrument(text: str, wanted: Design, names: Names, is_fuzzy: bool) -> bool:
    """Other than the side of the cutoff, under any name that is no other column's."""
    own = names.columns(wanted.running) | (frozenset() if is_fuzzy else names.columns(wanted.treatment))
    is_made = text.isidentifier() or names.mentioned(text) or _SIDE.search(text)
    return bool(names.mentioned(text) - own or names.columns(text) - own or not is_made)


def _is_of(text: str, running: frozenset[str], names: Names) -> bool:
    """A level for each value of the running variable is no slope."""
    return any(term.has_levels and term.columns & running for term in names.terms([text]))
