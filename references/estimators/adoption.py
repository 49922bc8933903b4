"""Who starts treatment when, in a panel where it then stays on."""

from collections.abc import Iterator

import numpy as np

from causalverify.references.analysis import Analysis
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, blame, recode, select, select_with


def since_adoption(design: Design) -> str:
    """The expression for the rows under treatment."""
    if not design.cohort:
        return str(design.treatment)
    return f"notna({design.cohort}) & (({design.cohort}) != 0) & (({design.time}) >= ({design.cohort}))"


def adoptions(design: Design, data: Data) -> tuple[Sample, Array, Array, Array]:
    """The sample, and each row's unit, period and first period under treatment, which is infinite for never.

    Units that are treated from the start have no period to compare with, and are dropped.
    """
    sample, unit, time, cohort = _starts(design, data)
    kept = cohort > time.min()
    if not np.isfinite(cohort[kept]).any():
        raise DesignError("no unit starts treatment after the first period and within the data", "cohort")
    if not kept.all():
        rows = sample.rows.copy()
        rows[sample.rows] = kept
        sample = select(_as_read(design), data, rows)
    return sample, recode(unit[kept]), time[kept], cohort[kept]


def check_never_treated(cohort: Array) -> None:
    if np.isfinite(cohort).all():
        remedy = "Code the never treated as 0 or, with `sample`, end the data before the last cohort starts"
        raise DesignError(f"no unit stays untreated. {remedy}", "cohort")


def caveats(analysis: Analysis, data: Data) -> Iterator[str]:
    design = analysis.design
    sample, unit, time, cohort = _starts(design, data)
    if early := len(np.unique(unit[cohort <= time.min()])):
        yield f"{early} of {unit.max() + 1} units count as treated from the first period, and are dropped"
    if design.cohort and design.treatment:
        stated = data.numbers(design.treatment)[sample.rows]
        if odd := int((((stated == 0) & (time > cohort)) | ((stated == 1) & (time < cohort))).sum()):
            yield f"{design.treatment} disagrees with {design.cohort} in {odd} rows, and the cohort decides"


def _as_read(design: Design) -> Design:
    return design.but(treatment=None) if design.cohort else design


def _starts(design: Design, data: Data) -> tuple[Sample, Array, Array, Array]:
    if not (design.cohort or design.treatment):
        raise DesignError("it is missing; give each unit's first treated period, with 0 for never", "cohort")
    sample, (unit, time) = select_with(_as_read(design), data, "unit", "time")
    if design.cohort:
        with blame("cohort"):
            stated = np.nan_to_num(data.numbers(design.cohort)[sample.rows])
        starts = np.where(stated == 0, np.inf, stated)
    else:
        starts = np.where(sample.treatment > 0, time, np.inf)
    first = np.full(unit.max() + 1, np.inf)
    np.minimum.at(first, unit, starts)
    if design.cohort and (first[unit] != starts).any():
        raise DesignError("it changes within a unit; give the unit's first treated period in all its rows", "cohort")
    if not design.cohort and ((time > first[unit]) & (sample.treatment <= 0)).any():
        remedy = "With `sample`, leave out such units or their later rows"
        raise DesignError(
            f"it switches off again in some unit, and this estimator needs it to stay on. {remedy}", "treatment"
        )
    return sample, unit, time, np.where(first[unit] > time.max(), np.inf, first[unit])
