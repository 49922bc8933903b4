"""The rows that a design uses, and its roles on those rows as arrays."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references.data import Data, Term
from causalverify.references.design import Design, DesignError, TooLargeError
from causalverify.references.expressions import Array

_MOST_CELLS = 5e7
_MOST_COLUMNS = 1500


@dataclass(frozen=True)
class Sample:
    """A role that the design lacks is zeros, an empty matrix or, for weights, ones."""

    rows: Array
    outcome: Array
    treatment: Array
    running: Array
    weights: Array
    covariates: Array
    instruments: Array
    effects: list[Array]
    cluster: Array | None
    second_cluster: Array | None = None

    def __len__(self) -> int:
        return len(self.outcome)

    def check_varies(self, *roles: str) -> None:
        for role in roles:
            if np.ptp(getattr(self, role)) == 0:
                raise DesignError("it has the same value in every row used, so there is nothing to compare", role)

    def single_cluster(self) -> Array | None:
        if self.second_cluster is not None:
            raise DesignError("this estimator clusters on one grouping only; remove the other", "cluster")
        return self.cluster

    def arms(self) -> Array:
        """Which rows are treated."""
        if set(np.unique(self.treatment)) != {0, 1}:
            raise DesignError("this estimator needs it to be 0 or 1, with rows of both kinds", "treatment")
        return np.asarray(self.treatment == 1)

    def covariates_and_dummies(self) -> Array:
        with blame("covariates"):
            check_size(len(self), self.covariates.shape[1] + sum(groups.max() for groups in self.effects))
        return np.column_stack([self.covariates, *(_dummies(groups)[:, 1:] for groups in self.effects)])


def select(design: Design, data: Data, among: Array | None = None) -> Sample:
    """Rows with a missing value in a used column, or a zero weight, are dropped."""
    numbers, terms = _read(design, data)
    with blame("sample"):
        rows = data.keeps(design.sample) & (True if among is None else among)
    for values in numbers.values():
        rows &= ~np.isnan(values)
    for term in (term for group in terms.values() for term in group):
        rows &= term.present()
    if (numbers["weights"][rows] < 0).any():
        raise DesignError("some weights are negative", "weights")
    rows &= numbers["weights"] > 0
    if not rows.any():
        raise _no_rows(design, data, numbers, terms)
    if any(term.values is not None for term in terms["cluster"]):
        raise DesignError("it holds a slope where groups are needed", "cluster")
    clusters = effects_of(terms["cluster"], rows)
    if len(clusters) > 2:
        raise DesignError("errors can be clustered on one or two groupings, and no more", "cluster")
    controls = terms["fixed_effects"] + terms["covariates"]
    with blame("covariates"):
        covariates = slopes_of(controls, rows)
    with blame("instruments"):
        instruments = slopes_of(terms["instruments"], rows, dummies=True)
    return Sample(
        rows=rows,
        **{role: values[rows] for role, values in numbers.items()},
        covariates=covariates,
        instruments=instruments,
        effects=effects_of(controls, rows),
        cluster=clusters[0] if clusters else None,
        second_cluster=clusters[1] if len(clusters) > 1 else None,
    )


def select_with(design: Design, data: Data, *roles: str) -> tuple[Sample, list[Array]]:
    """The sample, and some further roles on its rows. `unit` comes as codes, and the others as numbers."""
    columns = []
    for role in roles:
        with blame(role):
            text = getattr(design, role)
            codes = pd.factorize(data.values(text))[0] if role == "unit" else None
            columns.append(data.numbers(text) if codes is None else np.where(codes < 0, np.nan, codes))
    for role, values in zip(roles, columns, strict=True):
        if np.isnan(values).all():
            raise DesignError("it is missing in every row", role)
    sample = select(design, data, np.asarray(~np.isnan(columns).any(axis=0)))
    kept = [values[sample.rows] for values in columns]
    return sample, [recode(values) if role == "unit" else values for role, values in zip(roles, kept, strict=True)]


@contextlib.contextmanager
def blame(field: str) -> Iterator[None]:
    try:
        yield
    except DesignError as error:
        error.field = error.field or field
        raise


def effects_of(terms: Sequence[Term], rows: Array) -> list[Array]:
    return [recode(term.groups[rows]) for term in terms if term.values is None and term.groups is not None]


def slopes_of(terms: Sequence[Term], rows: Array, *, dummies: bool = False) -> Array:
    """The terms that are not plain effects, as columns. With `dummies`, those too."""
    chosen = [term for term in terms if dummies or term.values is not None]
    groupings = [None if term.groups is None else recode(term.groups[rows]) for term in chosen]
    check_size(rows.sum(), sum(1 if groups is None else groups.max() + 1 for groups in groupings))
    blocks = [
        (1 if groups is None else _dummies(groups)) * (1 if term.values is None else term.values[rows, None])
        for term, groups in zip(chosen, groupings, strict=True)
    ]
    return np.column_stack([np.empty((rows.sum(), 0)), *blocks])


def recode(groups: Array) -> Array:
    return np.asarray(np.unique(groups, return_inverse=True)[1])


def check_size(rows: int, columns: int) -> None:
    if columns > _MOST_COLUMNS or rows * columns > _MOST_CELLS:
        raise TooLargeError(f"{columns} regressors on {rows} rows are too many to fit quickly")


def _read(design: Design, data: Data) -> tuple[dict[str, Array], dict[str, list[Term]]]:
    numbers, terms = {}, {}
    for role in ("outcome", "treatment", "running", "weights"):
        with blame(role):
            text = getattr(design, role)
            numbers[role] = data.numbers(text) if text else np.full(len(data), float(role == "weights"))
    for role in ("covariates", "instruments", "fixed_effects", "cluster"):
        with blame(role):
            terms[role] = data.terms(getattr(design, role), as_groups=role in ("fixed_effects", "cluster"))
    return numbers, terms


def _no_rows(design: Design, data: Data, numbers: dict[str, Array], terms: dict[str, list[Term]]) -> DesignError:
    """Blames the role that keeps fewest rows."""
    kept = {"sample": data.keeps(design.sample).sum(), "weights": (numbers["weights"] > 0).sum()}
    kept |= {role: (~np.isnan(values)).sum() for role, values in numbers.items() if role != "weights"}
    kept |= {role: min(term.present().sum() for term in group) for role, group in terms.items() if group}
    problem = "no row is left once the filter is applied and rows with missing values are dropped"
    return DesignError(problem, min(kept, key=kept.__getitem__))


def _dummies(groups: Array) -> Array:
    return np.asarray(groups[:, None] == np.arange(groups.max() + 1), dtype=float)
