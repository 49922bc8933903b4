"""Propose altered outcomes from fixed seeds, and keep those on which the reference is sound and has moved."""

import math
from collections.abc import Iterator

import numpy as np

from causalverify.references import DesignError, fit
from causalverify.references.estimators import is_fixed, with_treatment
from causalverify.references.expressions import Array
from causalverify.references.projection import Projection
from causalverify.references.sample import select
from causalverify.scenarios.draws.draw import ATTEMPTS, SCALES, Draw, Draws, seed_of
from causalverify.scenarios.draws.rewrite import Rewriter
from causalverify.scenarios.spec import TaskError
from causalverify.scenarios.table import Table
from causalverify.scenarios.task import Problem, Task

# No constant lies in the band, 0.8 to 1.25, around two standard errors that are this far apart.
_APART = 1.6
_REVERSED = 3
_JITTER = 0.3
_FEWEST_EVENTS = 5


def altered_draws(task: Task, problem: Problem, count: int, salt: str) -> Draws:
    """The hidden ones among the first `count` data sets."""
    try:
        search = _Search(task, problem, salt)
        hidden = tuple(search.draw(number) for number in range(1, count))
    except DesignError as error:
        raise TaskError(task.file, "design.outcome", f"{error}. Add such a column, or run with --seeds 1") from None
    moved = any(search.distance(draw, _APART) >= 1 for draw in hidden)
    flags = () if moved else ("the hidden draws move the result little: the band alone may not catch a constant",)
    return Draws(hidden, tuple(search.rewriter.changed), flags)


class _Search:
    def __init__(self, task: Task, problem: Problem, salt: str) -> None:
        self._salt = salt
        self._problem, self._analysis = problem, problem.key.reference
        design = with_treatment(self._analysis)
        # The front door sees the outcome only through the mediator.
        design = design.but(treatment=design.mediator or design.treatment)
        self._design, self._sample = design, select(design, problem.table.data)
        self.rewriter = Rewriter(problem.table, problem.key, self._sample, task.spec.draws.tied)
        inside = self.rewriter.rows[self._sample.rows]
        self._dose = self._sample.treatment[inside]
        # Where the band decides, a draw stays an affine image of the data. A right script that is a fifth of a
        # standard error off is then as far off on every draw, and its verdict does not hang on our luck.
        self._residuals = self._unexplained(inside) if is_fixed(self._analysis) else np.zeros(inside.sum())

    def draw(self, number: int) -> Draw:
        apart, best = _APART if number == 1 else 1.1, None

        def merit(draw: Draw) -> tuple[float, bool]:
            """One draw is to have the other sign, or an absolute value would pass."""
            is_reversed = draw.reference.estimate * self._problem.reference.estimate < 0
            return min(self.distance(draw, apart), 1), number != _REVERSED or is_reversed

        for candidate in self._eligible(number):
            if merit(candidate) == (1, True):
                return candidate
            best = max(best or candidate, candidate, key=merit)
        if best is None:
            raise DesignError("no altered copy of it keeps the rows used and gives a finite reference")
        return best

    def distance(self, draw: Draw, apart: float) -> float:
        """From 1 on, both the estimate and its standard error have moved enough."""
        own, new = self._problem.reference, draw.reference
        estimate = abs(new.estimate - own.estimate) / (0.6 * (own.yardstick + new.yardstick))
        return min(estimate, abs(math.log(new.yardstick / own.yardstick)) / math.log(apart))

    def _eligible(self, number: int) -> Iterator[Draw]:
        for attempt in range(ATTEMPTS):
            seed = seed_of(self._problem.table, self._salt, number, attempt)
            random = np.random.default_rng(seed)
            # Later attempts stray further from the plan.
            boldness = min(1, (attempt + 2) / 12)
            scale = min(0.9, SCALES[(number - 1) % len(SCALES)] * 6 ** (boldness**2 * random.uniform(-1, 0.5)))
            table = self.rewriter.rewrite(self._targets(scale, boldness, self._flips(number), random), random)
            try:
                if self._keeps_its_shape(table):
                    yield Draw(seed, table, fit(self._analysis, table.data))
            except DesignError:
                continue

    def _targets(self, scale: float, boldness: float, flipped: bool, random: np.random.Generator) -> Array:
        """The outcome, shrunk, perhaps flipped, and with another effect of treatment."""
        rewriter, own = self.rewriter, self._problem.reference
        low, high = rewriter.support[0], rewriter.support[-1]
        values = rewriter.values + self._residuals * _JITTER * random.uniform(-1, 1, len(self._dose))
        dose = (self._dose - self._dose.mean()) / (np.ptp(self._dose) or 1)
        if rewriter.floor is not None or rewriter.is_discrete:
            # Shrinking towards an end keeps a pile of zeros where it is, and thins a yes-or-no outcome.
            end = rewriter.floor if not rewriter.is_discrete else random.choice([low, high], p=[0.6, 0.4])
            tilt = random.choice([-1, 1]) * boldness * random.uniform(0.5, 1.5)
            return np.asarray(end + (values - end) * np.minimum(scale * np.exp(tilt * dose), 1))
        units = rewriter.values.std() / self._sample.outcome.std()
        effect = random.choice([-1, 1]) * random.uniform(1.5, 4) * own.yardstick * units * np.ptp(self._dose)
        moved = (-1 if flipped else 1) * scale * (values - values.mean()) + effect * dose
        moved *= min(1, (high - low) / np.ptp(moved))
        return np.asarray(moved + np.clip(values.mean(), low - moved.min(), high - moved.max()))

    def _flips(self, number: int) -> bool:
        """Every other draw. A skewed outcome, flipped, has few donors, and their coarseness would upset the band."""
        values = self.rewriter.values
        is_skewed = abs(((values - values.mean()) ** 3).mean()) > values.std() ** 3
        return number % 2 == 1 and (is_fixed(self._analysis) or not is_skewed)

    def _keeps_its_shape(self, table: Table) -> bool:
        """The same rows are used and, for a logit on the side, no arm of a yes-or-no outcome is nearly constant."""
        sample = select(self._design, table.data)
        if not np.array_equal(sample.rows, self._sample.rows):
            return False
        if len(self.rewriter.support) > 2:
            return True
        arms = sample.treatment > self._sample.treatment.mean()
        old, new = (_rarer_counts(each.outcome, arms) for each in (self._sample, sample))
        return bool((new >= np.minimum(old, _FEWEST_EVENTS)).all())

    def _unexplained(self, inside: Array) -> Array:
        if self.rewriter.is_discrete or inside.sum() < 2:
            return np.zeros(inside.sum())
        sample, values = self._sample, np.full(len(self._sample), self.rewriter.values.mean())
        values[inside] = self.rewriter.values
        span = Projection(np.ones(len(sample)), sample.effects, np.column_stack([sample.covariates, sample.treatment]))
        return np.asarray(span.residuals(values)[inside])


def _rarer_counts(outcome: Array, arms: Array) -> Array:
    high = outcome > outcome.mean()
    return np.array([min((high & arm).sum(), (~high & arm).sum()) for arm in (arms, ~arms)])
