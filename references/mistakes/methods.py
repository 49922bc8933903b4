"""Mistakes with an instrument or a threshold."""

import itertools
from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.estimators import is_fixed
from causalverify.references.estimators.discontinuity import centred_running, kernel_weights, open_windows, treated_rows
from causalverify.references.mistakes.base import Mistake, Scope, listed, ruled_out
from causalverify.references.mistakes.specification import as_regression
from causalverify.references.syntax import quote

_DIVIDE = "Fit two-stage least squares, which divides the reduced form by the first stage"


def instrument_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    if not design.instruments:
        return
    remedy = f"Instrument {design.treatment} with {listed(design.instruments)}"
    yield Mistake("ols_not_iv", "the OLS estimate, which ignores the instrument", remedy, as_regression(analysis))
    for instrument in design.instruments:
        others = tuple(text for text in design.instruments if text != instrument)
        for controls in dict.fromkeys([(*design.covariates, *others), design.covariates]):
            reduced = as_regression(analysis, treatment=instrument, covariates=controls)
            yield Mistake("reduced_form", "the reduced form", _DIVIDE, reduced)
            yield Mistake("first_stage", "the first stage", _DIVIDE, reduced.but(outcome=design.treatment))
    spare = [quote(name) for name in scope.number_columns(but=scope.used(analysis)) if name in scope.mentioned]
    sets = [*zip(design.instruments), *zip(spare), *((*design.instruments, text) for text in spare)]
    for instruments in (each for each in sets if each != design.instruments):
        what = f"the IV estimate with {listed(instruments)} as instrument"
        yield Mistake("wrong_instrument", what, remedy, analysis.but(instruments=instruments))


def discontinuity_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design, conventions = analysis.design, analysis.conventions
    if conventions.estimator != "local_polynomial":
        return
    yield from _global_fits(analysis)
    yield from _local_regressions(analysis)
    for narrower in open_windows(analysis) if conventions.edges == "included" else ():
        yield Mistake("wrong_sample", "the estimate without the rows at the window's edge", "Keep them", narrower)
    if conventions.fuzzy:
        sharp = analysis.but(fuzzy=False)
        yield Mistake("reduced_form", "the jump in the outcome alone", "Divide it by the jump in treatment", sharp)
        first = sharp.but(outcome=design.treatment)
        yield Mistake("first_stage", "the jump in treatment", "Divide the jump in the outcome by it", first)
    # Words such as "closer cases count more" rule out the uniform kernel, but cannot tell two tapered ones apart.
    tapered = ("triangular", "epanechnikov") if is_fixed(analysis) or conventions.kernel == "uniform" else ()
    yield from ruled_out(analysis, "kernel", ("uniform", *tapered))
    yield from ruled_out(analysis, "order", (0, 1, 2, 3))
    if width := conventions.bandwidth:
        remedy = f"The task fixes the bandwidth at {width:g}"
        for other in (None, width / 2, width * 2):
            what = f"the estimate with a bandwidth {f'of {other:g}' if other else 'chosen from the data'}"
            wider = analysis.but(bandwidth=other, bias_bandwidth=None)
            for each in (wider, *itertools.islice(open_windows(wider), 1)):
                yield Mistake("wrong_convention", what, remedy, each)
    if conventions.inference == "conventional":
        for held in dict.fromkeys([analysis, analysis.but(bias_bandwidth=None)]):
            remedy = "The task asks for the conventional estimate and its own standard error"
            yield Mistake("wrong_convention", "the bias-corrected estimate", remedy, held.but(inference="robust"))
    if conventions.inference == "robust":
        remedy = "The task asks for the bias-corrected estimate and its robust standard error"
        yield Mistake("wrong_convention", "the conventional estimate", remedy, analysis.but(inference="conventional"))


def _local_regressions(analysis: Analysis) -> Iterator[Mistake]:
    """The right window and kernel in a regression by hand, with the wrong slopes."""
    design, conventions = analysis.design, analysis.conventions
    if not conventions.bandwidth or conventions.order not in (None, 1):
        return
    line, weights = f"I({design.running})", f"{kernel_weights(analysis)} * ({design.weights or 1})"
    shared = _with_slopes(analysis, (line,)).but(weights=weights)
    yield Mistake("wrong_convention", "the estimate with one slope for both sides", "Give each side its own", shared)
    if design.cutoff:
        raw = _with_slopes(analysis, (line, f"({treated_rows(design)}):{line}")).but(weights=weights)
        what = f"the gap between the two lines where {design.running} is 0"
        yield Mistake("wrong_term", what, f"Subtract the cutoff, {design.cutoff:g}, from {design.running} first", raw)


def _with_slopes(analysis: Analysis, slopes: tuple[str, ...]) -> Analysis:
    plain = as_regression(analysis, covariates=analysis.design.covariates + slopes)
    side = treated_rows(analysis.design)
    return plain.but(instruments=(side,), estimator="2sls") if analysis.conventions.fuzzy else plain


def _global_fits(analysis: Analysis) -> Iterator[Mistake]:
    design, side = analysis.design, treated_rows(analysis.design)
    for order in (1, 2, 3, 4):
        powers = tuple(f"{centred_running(design)} ** {power}" for power in range(1, order + 1))
        for slopes in (powers + tuple(f"({side}):({power})" for power in powers), powers):
            what = f"the jump in a polynomial of degree {order} over the whole range of {design.running}"
            yield Mistake(
                "global_fit", what, "Fit only near the cutoff, within a bandwidth", _with_slopes(analysis, slopes)
            )
