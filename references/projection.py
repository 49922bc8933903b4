"""Partial fixed effects and controls out, exactly.

Written here because the libraries that absorb effects iterate to a tolerance and give neither the rank nor the
leverages, which the small-sample conventions need.
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
from scipy import sparse

from causalverify.references.design import TooLargeError
from causalverify.references.expressions import Array
from causalverify.references.sample import check_size

# What is left of a column after projection, relative to its size, below which it is collinear. Data that passed
# through single precision, as Stata's does, is no more exact than this.
COLLINEAR = 3e-7
_MOST_MINOR_LEVELS = 3000


class Projection:
    """The span of some effects and controls. Arrays are whitened: multiplied by the root of the weights.

    The effect with most levels is swept out by group means. The others go through their small normal equations.
    """

    def __init__(self, weights: Array, effects: Sequence[Array], controls: Array, *, intercept: bool = True) -> None:
        self.root = np.sqrt(weights / weights.mean())
        ordered = sorted(effects, key=lambda groups: -groups.max()) or [np.zeros(len(weights), int)] * intercept
        self._major = self._unit_dummies(ordered[:1])
        self._minor = self._unit_dummies(ordered[1:])
        self._minor_scale = self._orthonormalise_minor()
        self._controls = np.empty((len(weights), 0))
        self._controls = self.new_directions(controls)
        self.slopes = self._controls.shape[1]
        self.rank = self._major.shape[1] + self._minor_scale.shape[1] + self.slopes

    def residuals(self, values: Array) -> Array:
        """Of raw values, one column or several; whitened."""
        left = self._without_major((values.T * self.root).T)
        if self._minor_scale.size:
            coefficients = self._minor_scale @ (self._minor_scale.T @ (self._minor.T @ left))
            left = left - self._without_major(self._minor @ coefficients)
        return np.asarray(left - self._controls @ (self._controls.T @ left))

    def new_directions(self, columns: Array) -> Array:
        """An orthonormal basis of what these raw columns add to the span."""
        if not columns.shape[1]:
            return columns
        scaled = self.residuals(columns) / self._sizes(columns)
        basis, triangle, _ = scipy.linalg.qr(scaled, mode="economic", pivoting=True)
        return np.asarray(basis[:, np.abs(np.diag(triangle)) > COLLINEAR])

    def contains(self, values: Array) -> bool:
        return not self.new_directions(values[:, None]).size

    def basis(self) -> tuple[sparse.csr_array, Array]:
        """An orthonormal basis of the span, as a sparse and a dense part."""
        check_size(len(self.root), self._minor_scale.shape[1])
        return self._major, np.column_stack([self._without_major(self._minor @ self._minor_scale), self._controls])

    def _sizes(self, columns: Array) -> Array:
        """Spread about the mean, so that a far origin (a year, squared) does not look like collinearity."""
        spread = np.linalg.norm((columns - columns.mean(axis=0)) * self.root[:, None], axis=0)
        return np.asarray(np.maximum(spread, 1e-6 * np.linalg.norm(columns, axis=0)) + 1e-300)

    def _without_major(self, values: Array) -> Array:
        return np.asarray(values - self._major @ (self._major.T @ values))

    def _unit_dummies(self, effects: Sequence[Array]) -> sparse.csr_array:
        rows = np.arange(len(self.root))
        blocks = [
            sparse.csr_array((self.root / np.sqrt(np.bincount(groups, self.root**2))[groups], (rows, groups)))
            for groups in effects
        ]
        return sparse.hstack(blocks, format="csr") if blocks else sparse.csr_array((len(rows), 0))

    def _orthonormalise_minor(self) -> Array:
        levels = self._minor.shape[1]
        if not levels:
            return np.empty((0, 0))
        if levels > _MOST_MINOR_LEVELS:
            raise TooLargeError(f"beside the largest, they have over {_MOST_MINOR_LEVELS} levels", "fixed_effects")
        overlap = self._major.T @ self._minor
        sizes, directions = np.linalg.eigh((self._minor.T @ self._minor - overlap.T @ overlap).toarray())
        kept = sizes > 1e-10
        return np.asarray(directions[:, kept] / np.sqrt(sizes[kept]))
