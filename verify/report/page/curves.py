"""The page's plot of recovery against budget, as coordinates for inline SVG."""

import math
from typing import Any, NamedTuple

from causalverify.verify.tabulate import Table, grouped

_LEFT, _WIDTH, _TOP, _HEIGHT = 40, 400, 10, 180
_MOST_CURVES = 20


class Plot(NamedTuple):
    """A curve is its name and its points: x, y, the two ends of its interval, and a label."""

    ticks: list[tuple[float, str]]
    curves: list[tuple[str, list[tuple[float, float, float, float, str]]]]


def plot_of(table: Table) -> Plot:
    lines: list[dict[str, Any]] = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    named = list(
        grouped(
            lines, lambda line: f"{line['model']} ({line['condition']}{', revised' * bool(line['revisions'])})"
        ).items()
    )
    curves = {name: [(line["budget"], line["exact parents"]) for line in own] for name, own in named[:_MOST_CURVES]}
    budgets = sorted({budget for points in curves.values() for budget, _ in points})

    def across(budget: float) -> float:
        span = math.log(budgets[-1] / budgets[0])
        return round(_LEFT + 10 + (_WIDTH - 20) * (math.log(budget / budgets[0]) / span if span else 0.5), 1)

    def down(share: float | None) -> float:
        return round(_TOP + _HEIGHT * (1 - (share or 0)), 1)

    return Plot(
        [(across(budget), f"{budget:g}") for budget in budgets],
        [
            (
                name,
                [(across(x), down(y.value), down(y.low), down(y.high), f"{y.value:.0%} at {x:g}") for x, y in points],
            )
            for name, points in curves.items()
        ],
    )
