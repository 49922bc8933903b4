"""A task's answer key, and the analyses that it accepts."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from causalverify.references.analysis import Analysis
from causalverify.references.data import Data
from causalverify.references.design import DesignError
from causalverify.references.estimators import estimator_of
from causalverify.references.expressions import Array
from causalverify.references.syntax import quote

_RESTATING = ("log", "log1p", "asinh", "exp", "sqrt", "scale")


@dataclass(frozen=True)
class Key:
    """`allowed` are harmless extra controls. Without `fixes_vcov`, the prompt leaves the standard error's kind open."""

    reference: Analysis
    alternatives: Mapping[str, Analysis] = field(default_factory=dict)
    allowed: tuple[str, ...] = ()
    fixes_vcov: bool = True

    def stated(self) -> dict[str, Analysis]:
        """By the name that a reason gives each."""
        others = {f"the alternative {name!r}": analysis for name, analysis in self.alternatives.items()}
        return {"the reference": self.reference, **others}

    def columns(self, data: Data) -> frozenset[str]:
        """Every column that some right analysis may read."""
        texts = [text for analysis in self.stated().values() for _, text in analysis.design.texts()]
        return frozenset().union(*map(data.columns_in, [*texts, *self.allowed]))


def equally_right(analysis: Analysis, data: Data) -> Iterator[Analysis]:
    """The analysis itself, then its variants under the choices that a prompt leaves open."""
    for each in (analysis, *(analysis.but(outcome=text) for text in _restated_outcomes(analysis, data))):
        yield each
        yield from estimator_of(each).open_choices(each)


def same_values(first: Array, second: Array) -> bool:
    """Equal but for the rounding of a stored column, which is small and has no drift."""
    gaps, spread = first - second, float(np.std(first))
    if not len(gaps) or np.isnan(gaps).any():
        return False
    largest = float(np.abs(gaps).max())
    unbiased = abs(gaps.mean()) <= 4 * gaps.std() / np.sqrt(len(np.unique(first)))
    return bool(largest <= 1e-6 * max(spread, np.abs(first).max()) or (largest <= 0.02 * spread and unbiased))


def _restated_outcomes(analysis: Analysis, data: Data) -> Iterator[str]:
    """`log(wage)` for a stored `lwage`: as right, though the stored one was rounded."""
    outcome = data.numbers(analysis.design.outcome or "")
    present = ~np.isnan(outcome)
    for column in data.frame.select_dtypes("number"):
        texts = [f"{transform}({quote(column)})" for transform in _RESTATING]
        # numpy and scikit-learn standardise by N, and pandas and R by N - 1.
        count = data.frame[column].count()
        for text in (*texts, f"scale({quote(column)}) * sqrt({count} / {max(count - 1, 1)})"):
            with contextlib.suppress(DesignError), np.errstate(all="ignore"):
                if text != analysis.design.outcome and same_values(outcome[present], data.numbers(text)[present]):
                    yield text
