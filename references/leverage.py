"""Each cluster's block of a regression's hat matrix, with no matrix of rows by rows. CR2 and the jackknife need it."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from causalverify.references.expressions import Array
from causalverify.references.sample import check_size

SINGULAR = 1e-10

Power = Callable[[float, Array], Array]


class ClusterBlocks:
    """`major` and `dense` are an orthonormal basis of the regressors. `major` has at most one entry in each row."""

    def __init__(self, major: sparse.csr_array, dense: Array, root: Array, cluster: Array) -> None:
        self._dense, self._root = dense, root
        self._level = major.indices if major.nnz else np.zeros(len(root), dtype=int)
        self._entry = major.data if major.nnz else np.zeros(len(root))
        self._members = np.split(np.argsort(cluster, kind="stable"), np.cumsum(np.bincount(cluster))[:-1])

    def adjusted_scores(self, influence: Array, residuals: Array) -> Array:
        """By cluster: the scores of CR3 and CR2 and, with weights, the same two as R's sandwich has them, CR2 first."""
        weighted_cr2 = self._weighted_cr2() if np.ptp(self._root) else None
        scores = []
        for rows, levels, own in self._blocks():
            power, left, right, root = _powers(own), influence[rows], residuals[rows], self._root[rows]
            if weighted_cr2:
                # sandwich corrects the weighted residuals, not the raw ones.
                by_sandwich = (left / root**2 @ power(exponent, right * root**2) for exponent in (-0.5, -1))
                reduced = (left * root) @ weighted_cr2(levels, own, root)(-0.5, right / root)
                scores.append([left @ power(-1, right), reduced, *by_sandwich])
            else:
                scores.append([left @ power(-1, right), left @ power(-0.5, right)])
        return np.array(scores)

    def two_stage_moves(self, columns: Array) -> Array:
        """How far the estimate moves without each cluster. The columns are residuals, treatment and instruments."""
        whole, moves = columns.T @ columns, []
        for rows, _, own in self._blocks():
            moments = whole - columns[rows].T @ _powers(own[:, :-1])(-1, columns[rows])
            first_stage = np.linalg.lstsq(moments[2:, 2:], moments[2:, 1], rcond=SINGULAR)[0]
            moves.append(first_stage @ moments[2:, 0] / (first_stage @ moments[2:, 1]))
        return np.array(moves)

    def _blocks(self) -> Iterator[tuple[Array, Array, Array]]:
        """Each cluster's rows, the columns of `major` that it touches, and the basis on both."""
        for rows in self._members:
            levels = np.unique(self._level[rows])
            check_size(len(rows), len(levels) + self._dense.shape[1])
            touched = (self._level[rows, None] == levels) * self._entry[rows, None]
            yield rows, levels, np.hstack([touched, self._dense[rows]])

    def _weighted_cr2(self) -> Callable[[Array, Array, Array], Power]:
        """It takes the raw errors to be of equal variance, as estimatr and clubSandwich do."""
        weights, rows = self._root**2, np.arange(len(self._root))
        major = sparse.csr_array((self._entry * weights, (self._level, rows)))
        diagonal, mixed = major @ self._entry, major @ self._dense
        corner = (self._dense.T * weights) @ self._dense

        def powers(levels: Array, own: Array, root: Array) -> Power:
            gram, unit = (
                np.block([[np.diag(diagonal[levels]), mixed[levels]], [mixed[levels].T, corner]]),
                np.eye(own.shape[1]),
            )
            sides = np.hstack([own / root[:, None], own * root[:, None]])
            return _powers(sides, np.block([[gram, -unit], [-unit, 0 * unit]]))

        return powers


def _powers(sides: Array, middle: Array | None = None) -> Power:
    """Applies a power of I + sides @ middle @ sides.T, as a pseudo-inverse. `middle` is -I unless it is given."""
    frame, triangle = np.linalg.qr(sides) if len(sides) > sides.shape[1] else (None, sides)
    shifts, axes = np.linalg.eigh(-triangle @ triangle.T if middle is None else triangle @ middle @ triangle.T)
    axes = axes if frame is None else frame @ axes

    def power(exponent: float, values: Array) -> Array:
        factors = np.where(1 + shifts > SINGULAR, np.maximum(1 + shifts, SINGULAR) ** exponent, 0)
        return np.asarray(values + (axes * (factors - 1)) @ (axes.T @ values))

    return power
