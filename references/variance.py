"""Every usual standard error of one regression coefficient.

Libraries share the sandwich and differ in its small-sample factor. None offers the others' factors, so the whole
list is computed here, from the coefficient's influence on the outcome and the residuals.
"""

import contextlib
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from causalverify.references.design import TooLargeError
from causalverify.references.expressions import Array
from causalverify.references.projection import Projection
from causalverify.references.sample import check_size

Errors = dict[str, float]

_SINGULAR = 1e-10


@dataclass(frozen=True)
class Counts:
    """Rows, clusters, and each way of counting parameters. `label` marks the counts that keep singletons."""

    label: str
    rows: int
    clusters: int
    parameters: dict[str, int]


def count(label: str, slopes: int, rank: int, effects: Sequence[Array], cluster: Array | None, rows: int) -> Counts:
    """`rank` is that of all regressors together. Effects are nested if each level lies within one cluster."""
    levels = [int(groups.max()) for groups in effects]
    nested = [cluster is not None and _is_nested(groups, cluster) for groups in effects]
    everything = slopes + 1 + sum(levels)
    not_nested = everything - sum(size for size, inside in zip(levels, nested, strict=True) if inside)
    parameters = {"all": everything, "rank": rank, "none": 0, "slopes": slopes, "slopes and constant": slopes + 1}
    if effects:
        parameters |= {"effects": everything - slopes, "all but the constant": everything - 1}
        parameters |= {"not nested, no constant": not_nested - 1}
        # statsmodels counts a dummy that the effects make redundant, as in `treated * post + C(unit) + C(year)`.
        parameters |= {f"all and {extra} redundant": everything + extra for extra in (1, 2, 3)}
    return Counts(
        label, rows, 0 if cluster is None else int(cluster.max()) + 1, {**parameters, "not nested": not_nested}
    )


@dataclass(frozen=True)
class Coefficient:
    """The estimate is `influence @ outcome`. `direction` is the regressor left out of `span`, of unit length."""

    influence: Array
    residuals: Array
    span: Projection
    direction: Array
    cluster: Array | None
    counts: Sequence[Counts]

    def classical(self, ways: Sequence[str] | None = None) -> Errors:
        spread = float(self.residuals @ self.residuals * (self.influence @ self.influence))
        return {
            _name("iid", way, "all", counts): math.sqrt(spread / (counts.rows - parameters))
            for counts in self.counts
            for way, parameters in counts.parameters.items()
            if counts.rows > parameters and (ways is None or way in ways)
        }

    def sandwich(self, *, thorough: bool) -> Errors:
        """Clustered if there are clusters, and otherwise robust. `thorough` adds those that need leverages."""
        errors = self._robust() if self.cluster is None else self._clustered(self.cluster)
        if thorough:
            with contextlib.suppress(TooLargeError):
                errors |= self._leveraged() if self.cluster is None else self._cluster_leveraged(self.cluster)
        return errors

    def _robust(self) -> Errors:
        plain = float(np.linalg.norm(self.influence * self.residuals))
        return {"HC0": plain} | {
            _name("HC1", way, "all", counts): plain * math.sqrt(counts.rows / (counts.rows - parameters))
            for counts in self.counts
            for way, parameters in counts.parameters.items()
            if counts.rows > parameters
        }

    def _leveraged(self) -> Errors:
        major, dense = self._basis
        left = 1 - major.power(2).sum(axis=1) - (dense**2).sum(axis=1)
        scores = np.where(left > _SINGULAR, self.influence * self.residuals, 0)
        left = np.maximum(left, _SINGULAR)
        errors = {"HC2": float(np.linalg.norm(scores / np.sqrt(left))), "HC3": float(np.linalg.norm(scores / left))}
        rows, parameters = self.counts[0].rows, self.counts[0].parameters["rank"]
        return errors | {f"{name} * N/(N-K)": se * math.sqrt(rows / (rows - parameters)) for name, se in errors.items()}

    def _clustered(self, cluster: Array) -> Errors:
        plain = float(np.linalg.norm(np.bincount(cluster, self.influence * self.residuals)))
        errors = {"CR0": plain}
        for counts in self.counts:
            rows, adjusted = counts.rows, counts.clusters / (counts.clusters - 1)
            factors = {
                "CR1": adjusted * (rows - 1),
                "CR0 * G/(G-1) * N/(N-K)": adjusted * rows,
                "CR0 * (N-1)/(N-K)": rows - 1,
                "CR0 * N/(N-K)": rows,
            }
            errors |= {
                _name(name, way, "not nested", counts): plain * math.sqrt(factor / (rows - parameters))
                for name, factor in factors.items()
                for way, parameters in counts.parameters.items()
                if rows > parameters
            }
        return errors

    def _cluster_leveraged(self, cluster: Array) -> Errors:
        """Bell and McCaffrey's CR2, and the leave-one-cluster-out jackknife."""
        basis = sparse.hstack([self._basis[0], sparse.csr_array(self._basis[1])], format="csr")
        weighted = basis.multiply(self.span.root[:, None]).tocsr()
        gram = (weighted.T @ weighted).tocsr()
        members = np.split(np.argsort(cluster, kind="stable"), np.cumsum(np.bincount(cluster))[:-1])
        reduced, moves = np.array([self._adjusted_scores(rows, basis[rows], gram) for rows in members]).T
        counts = self.counts[0]
        clusters, jackknife = counts.clusters, float(np.linalg.norm(moves))
        factor = clusters / (clusters - 1) * (counts.rows - 1) / (counts.rows - counts.parameters["not nested"])
        return {
            "CR2": float(np.linalg.norm(reduced)),
            "CR3": jackknife,
            "CR3 * G/(G-1) * (N-1)/(N-K)": jackknife * math.sqrt(factor),
            "jackknife": jackknife * math.sqrt((clusters - 1) / clusters),
            "jackknife about its mean": float(moves.std() * math.sqrt(clusters - 1)),
        }

    def _adjusted_scores(self, rows: Array, block: sparse.csr_array, gram: sparse.csr_array) -> tuple[float, float]:
        used = np.unique(block.indices)
        check_size(len(rows), len(used))
        own, root, size = block[:, used].toarray(), self.span.root[rows], len(used)
        influence, residuals = self.influence[rows], self.residuals[rows]
        # With weights, CR2 takes the raw errors to be of equal variance, as estimatr and clubSandwich do.
        middle = np.block([[gram[used][:, used].toarray(), -np.eye(size)], [-np.eye(size), np.zeros((size, size))]])
        sides = np.column_stack([own / root[:, None], own * root[:, None]])
        reduced = (influence * root) @ _power(sides, middle, -0.5, residuals / root)
        return float(reduced), float(influence @ _power(own, -np.eye(size), -1, residuals))

    @functools.cached_property
    def _basis(self) -> tuple[sparse.csr_array, Array]:
        major, dense = self.span.basis()
        return major, np.column_stack([dense, self.direction])


def _power(sides: Array, middle: Array, exponent: float, vector: Array) -> Array:
    """(I + sides @ middle @ sides.T) ** exponent @ vector, as a pseudo-inverse, with no matrix of rows by rows."""
    frame, triangle = np.linalg.qr(sides)
    shifts, directions = np.linalg.eigh(triangle @ middle @ triangle.T)
    factors = np.where(1 + shifts > _SINGULAR, np.maximum(1 + shifts, _SINGULAR) ** exponent, 0)
    axes = frame @ directions
    return np.asarray(vector + axes @ ((factors - 1) * (axes.T @ vector)))


def _name(family: str, way: str, usual_way: str, counts: Counts) -> str:
    return family + ("" if way == usual_way else f", K: {way}") + counts.label


def _is_nested(groups: Array, cluster: Array) -> bool:
    one_of_each = np.empty(groups.max() + 1, dtype=cluster.dtype)
    one_of_each[groups] = cluster
    return bool((one_of_each[groups] == cluster).all())
