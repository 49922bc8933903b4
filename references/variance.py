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

from causalverify.references.data import cross
from causalverify.references.design import DesignError, TooLargeError
from causalverify.references.expressions import Array
from causalverify.references.leverage import SINGULAR, ClusterBlocks
from causalverify.references.projection import Projection
from causalverify.references.sample import Sample

Errors = dict[str, float]


@dataclass(frozen=True)
class Counts:
    """Rows, clusters, and each way of counting parameters. `label` marks the counts that keep singletons."""

    label: str
    rows: int
    clusters: int
    parameters: dict[str, int]
    # Whether a nested effect has two rows in each level, so that first differences give the same estimate.
    two_periods: bool = False


def count(label: str, slopes: int, rank: int, sample: Sample, redundant: int = 0) -> Counts:
    """`rank` is that of all regressors together. Effects are nested if each level lies within one cluster."""
    effects, cluster, rows = sample.effects, sample.cluster, len(sample)
    levels = [int(groups.max()) for groups in effects]
    groupings = [each for each in (cluster, sample.second_cluster) if each is not None]
    nested = [any(_is_nested(groups, each) for each in groupings) for groups in effects]
    everything = slopes + 1 + sum(levels)
    not_nested = everything - sum(size for size, inside in zip(levels, nested, strict=True) if inside)
    parameters = {"all": everything, "rank": rank, "none": 0, "slopes": slopes, "slopes and constant": slopes + 1}
    if effects:
        parameters |= {"effects": everything - slopes, "all but the constant": everything - 1}
        parameters |= {"not nested, no constant": not_nested - 1, "effects, no constant": sum(levels)}
    # statsmodels counts redundant columns, such as the dummies in `treated * post + C(unit) + C(year)`.
    extras = sorted({redundant, *((1, 2, 3) if effects else ())} - {0})
    parameters |= {f"all and {extra} redundant": everything + extra for extra in extras}
    clusters = 0 if cluster is None else int(cluster.max()) + 1
    paired = any(inside and (np.bincount(groups) == 2).all() for groups, inside in zip(effects, nested, strict=True))
    return Counts(label, rows, clusters, {**parameters, "not nested": not_nested}, paired)


@dataclass(frozen=True)
class Coefficient:
    """The estimate is `influence @ outcome`. `direction` is the regressor left out of `span`, of unit length."""

    influence: Array
    residuals: Array
    span: Projection
    direction: Array
    cluster: Array | None
    counts: Sequence[Counts]
    # For two stages: the treatment and then the instruments, each less `span`.
    first_stage: Array | None = None
    second_cluster: Array | None = None

    def classical(self, ways: Sequence[str] | None = None) -> Errors:
        spread = float(self.residuals @ self.residuals * (self.influence @ self.influence))
        return {
            _name("iid", way, "all", counts): math.sqrt(spread / (counts.rows - parameters))
            for counts in self.counts
            for way, parameters in (counts.parameters | {"constant": 1}).items()
            if counts.rows > parameters and (ways is None or way in ways)
        }

    def sandwich(self, *, thorough: bool) -> Errors:
        """Clustered if there are clusters, and otherwise robust. `thorough` adds those that need leverages."""
        if self.cluster is not None and self.second_cluster is not None:
            return self._two_way(self.cluster, self.second_cluster)
        errors = self._robust() if self.cluster is None else self._clustered(self.cluster)
        if thorough:
            with contextlib.suppress(TooLargeError):
                errors |= self._leveraged() if self.cluster is None else self._cluster_leveraged(self.cluster)
        return {name: se for name, se in errors.items() if math.isfinite(se)}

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
        scores = np.where(left > SINGULAR, self.influence * self.residuals, 0)
        left = np.maximum(left, SINGULAR)
        errors = {"HC2": float(np.linalg.norm(scores / np.sqrt(left))), "HC3": float(np.linalg.norm(scores / left))}
        rows, parameters = self.counts[0].rows, self.counts[0].parameters["rank"]
        scaled = {f"{name} * N/(N-K)": se * math.sqrt(rows / (rows - parameters)) for name, se in errors.items()}
        if self.first_stage is not None:
            # AER takes the diagonal of the oblique projection, where estimatr takes that of the second stage.
            oblique = left + self.direction**2 - self.influence * self.first_stage[:, 0]
            for power in (1, 2):
                errors[f"HC{power + 1}, AER's leverage"] = float(np.sqrt((scores**2 / oblique**power).sum()))
        return errors | scaled | self._jackknife("jackknife", scores / left)

    def _clustered(self, cluster: Array) -> Errors:
        plain = float(np.linalg.norm(np.bincount(cluster, self.influence * self.residuals)))
        errors = {"CR0": plain}
        for counts in self.counts:
            errors |= _with_factors(plain**2, plain**2 * counts.clusters / (counts.clusters - 1), counts)
        return errors | self._differenced(plain)

    def _two_way(self, first: Array, second: Array) -> Errors:
        """Both one-way variances less that of their cells. G is the smaller count, as in fixest, or each one's own."""
        sums = [
            np.bincount(groups, self.influence * self.residuals) for groups in (first, second, cross([first, second]))
        ]
        parts = np.array([each @ each for each in sums]) * (1, 1, -1)
        factors = np.array([len(each) / (len(each) - 1) for each in sums])
        if (plain := float(parts.sum())) <= 0:
            raise DesignError("the two-way variance is negative on this data; cluster on one grouping", "cluster")
        errors = {"CR0": math.sqrt(plain)}
        for counts in self.counts:
            own = _with_factors(plain, max(float(parts @ factors), 0), counts)
            errors |= {f"{name}, each G": se for name, se in own.items() if "CR1" in name or "G/(G-1)" in name}
            errors |= _with_factors(plain, plain * factors.max(), counts)
        return errors

    def _differenced(self, plain: float) -> Errors:
        """A regression on the changes between two periods has half the rows and none of the units' effects."""
        counts = self.counts[0]
        if not counts.two_periods:
            return {}
        rows, left = counts.rows // 2, counts.rows - counts.parameters["rank"]
        adjusted = counts.clusters / (counts.clusters - 1) * (rows - 1)
        factors = {"CR1": adjusted / left, "CR1, K: none": adjusted / rows, "CR0 * N/(N-K)": rows / left}
        return {f"{name}, first differences": plain * math.sqrt(factor) for name, factor in factors.items()}

    def _cluster_leveraged(self, cluster: Array) -> Errors:
        """Bell and McCaffrey's CR2, and the leave-one-cluster-out jackknife."""
        blocks = ClusterBlocks(*self._basis, self.span.root, cluster)
        scores = blocks.adjusted_scores(self.influence, self.residuals)
        moves, (cr3, cr2, *by_sandwich) = scores[:, 0], np.linalg.norm(scores, axis=0).tolist()
        errors = {"CR2": cr2} | self._cr3(cr3)
        if by_sandwich:
            errors |= dict(zip(("CR2, sandwich's weights", "CR3, sandwich's weights"), by_sandwich, strict=True))
        if self.first_stage is not None:
            refitted = blocks.two_stage_moves(np.column_stack([self.residuals, self.first_stage]))
            errors |= self._jackknife("jackknife of both stages", refitted)
        return errors | self._jackknife("jackknife", moves)

    def _cr3(self, plain: float) -> Errors:
        """pyfixest gives it the same small-sample factors as CR1."""
        errors = {"CR3": plain}
        for counts in self.counts:
            rows, adjusted = counts.rows, counts.clusters / (counts.clusters - 1)
            errors[f"CR3 * G/(G-1){counts.label}"] = plain * math.sqrt(adjusted)
            errors |= {
                _name(f"{name} * (N-1)/(N-K)", way, "not nested", counts): plain * math.sqrt(factor / left)
                for name, factor in (("CR3", rows - 1), ("CR3 * G/(G-1)", adjusted * (rows - 1)))
                for way in ("not nested", "all", "slopes")
                if (left := rows - counts.parameters[way]) > 0
            }
        return errors

    def _jackknife(self, name: str, moves: Array) -> Errors:
        """From how far the estimate moves when each row or cluster is left out. A singleton moves nothing."""
        errors = {}
        for counts in self.counts:
            padded = np.pad(moves, (0, (counts.clusters or counts.rows) - len(moves)))
            errors[name + counts.label] = math.sqrt((padded**2).mean() * (len(padded) - 1))
            errors[f"{name} about its mean{counts.label}"] = math.sqrt(padded.var() * (len(padded) - 1))
        return errors

    @functools.cached_property
    def _basis(self) -> tuple[sparse.csr_array, Array]:
        major, dense = self.span.basis()
        return major, np.column_stack([dense, self.direction])


def _with_factors(plain: float, adjusted: float, counts: Counts) -> Errors:
    """From a clustered variance without and with G/(G-1)."""
    rows = counts.rows
    scaled = {
        "CR1": adjusted * (rows - 1),
        "CR0 * G/(G-1) * N/(N-K)": adjusted * rows,
        "CR0 * (N-1)/(N-K)": plain * (rows - 1),
        "CR0 * N/(N-K)": plain * rows,
    }
    return {
        _name(name, way, "not nested", counts): math.sqrt(variance / (rows - parameters))
        for name, variance in scaled.items()
        for way, parameters in counts.parameters.items()
        if rows > parameters
    }


def _name(family: str, way: str, usual_way: str, counts: Counts) -> str:
    return family + ("" if way == usual_way else f", K: {way}") + counts.label


def _is_nested(groups: Array, cluster: Array) -> bool:
    one_of_each = np.empty(groups.max() + 1, dtype=cluster.dtype)
    one_of_each[groups] = cluster
    return bool((one_of_each[groups] == cluster).all())
