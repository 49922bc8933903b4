"""Hidden draws of a generator: a new seed, another effect and a narrower outcome, so that no constant fits."""

import math
import random

from causalverify.references import Analysis, Data, DesignError, fit
from causalverify.references.flags import weaknesses
from causalverify.scenarios.draws.draw import ATTEMPTS, SCALES, Draw, Draws, seed_of
from causalverify.scenarios.generators import Generator
from causalverify.scenarios.spec import TaskError
from causalverify.scenarios.task import Problem, Task


def fresh_draws(task: Task, generator: Generator, problem: Problem, count: int, salt: str) -> Draws:
    hidden = tuple(_draw(task, generator, problem, number, salt) for number in range(1, count))
    return Draws(hidden, problem.table.data.columns, fresh=True)


def design_faults(generator: Generator, reference: Analysis, data: Data) -> list[str]:
    """Why a data set is not eligible, if it is not."""
    return [*weaknesses(reference, data), *generator.faults(reference, data)]


def _draw(task: Task, generator: Generator, problem: Problem, number: int, salt: str) -> Draw:
    analysis, own, faults = problem.key.reference, problem.reference, []
    # Every other draw has the opposite sign, which catches an absolute value.
    sign = math.copysign(1, own.estimate) * (-1) ** number
    for attempt in range(ATTEMPTS):
        seed = seed_of(problem.table, salt, number, attempt)
        chance = random.Random(seed)
        effect = sign * (abs(generator.effect) * (0.6 + 0.6 * chance.random()) + 2 * own.yardstick)
        spread = SCALES[(number - 1) % len(SCALES)] * (0.9 + 0.2 * chance.random())
        table = generator.world(seed, effect, spread).table(generator.columns())
        try:
            reference, faults = fit(analysis, table.data), design_faults(generator, analysis, table.data)
        except DesignError as error:
            faults = [str(error)]
            continue
        if not faults and reference.estimate * sign > 0:
            return Draw(seed, table, reference)
    why = (
        f"none of {ATTEMPTS} seeds gave an eligible data set ({'; '.join(faults) or 'its estimate has the wrong sign'})"
    )
    raise TaskError(task.file, "generator", f"{why}. Give it more rows or units, or run with --seeds 1")
