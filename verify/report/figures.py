"""Figures for a paper, drawn from the tables alone. The same tables and matplotlib give the same bytes."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from causalverify.verify.report.rows import STEPS
from causalverify.verify.report.tables import Table
from causalverify.verify.report.tables.tolerance import GAPS
from causalverify.verify.report.terminal import escaped
from causalverify.verify.tabulate.rates import Rate
from causalverify.verify.verdict import LAYERS

_MOST_ROWS, _MOST_CURVES, _LONGEST_NAME = 200, 20, 60
_ARMS = ("own, seeds", "reference, seeds", "own, verdicts", "reference, verdicts")
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None, "Creator": None, "Producer": None}}
_SVG_ID = re.compile(rb'(?:(?<=id=")|(?<=href="#)|(?<=url\(#))[mp][0-9a-f]{10}\b')
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",
    "pdf.compression": 0,  # zlib's bytes differ between machines
    "axes.spines.top": False,
    "axes.spines.right": False,
}

Line = dict[str, Any]


def figures_of(tables: Mapping[str, Table]) -> Iterator[tuple[str, bytes]]:
    """By file name. A table with no rows has no figure."""
    for name, (source, draw) in _FIGURES.items():
        if (table := tables.get(source)) and table.rows:
            files = _files(draw, [dict(zip(table.columns, row, strict=True)) for row in table.rows])
            yield from ((f"{name}.{ending}", content) for ending, content in files.items())


def _files(draw: Callable[[list[Line]], Figure], lines: list[Line]) -> dict[str, bytes]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, files = draw(lines), {}
        _settle(figure)
        for ending, metadata in _UNDATED.items():
            figure.savefig(file := io.BytesIO(), format=ending, metadata=metadata)
            files[ending] = file.getvalue()
    return files | {"svg": _renumbered(files["svg"])}


def _settle(figure: Figure) -> None:
    """The layout comes from a solver, whose last bits differ between machines."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes in figure.axes:
        left, bottom, width, height = (round(each, 3) for each in axes.get_position().bounds)
        axes.set_position((left, bottom, width, height))


def _renumbered(svg: bytes) -> bytes:
    """Ids are hashes of unrounded coordinates."""
    numbers: dict[bytes, int] = {}
    return _SVG_ID.sub(lambda found: b"id%d" % numbers.setdefault(found[0], len(numbers)), svg)


def _bars(lines: Sequence[Line], columns: Sequence[str], second: str = "arm") -> Figure:
    lines = lines[:_MOST_ROWS]
    figure = Figure(figsize=(3.5 + 1.5 * len(columns), 0.9 + 0.32 * len(lines)), layout="constrained")
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for axes, column in zip(panels, columns, strict=True):
        for place, line in enumerate(lines):
            if (rate := line[column]).total:
                axes.barh(place, 100 * rate.value, 0.65, color="#7db8da", xerr=_whisker(rate), error_kw={"lw": 0.8})
            else:
                axes.text(2, place, "not scored", color="grey", va="center", fontsize=7)
        axes.set(title=column, xlim=(0, 100), xlabel="%")
    panels[0].set_yticks(range(len(lines)), [_name(line, second) for line in lines])
    panels[0].set_ylim(len(lines) - 0.5, -0.5)
    return figure


def _curves(
    lines: Sequence[Line], places: Callable[[list[Line]], Sequence[float]], column: str, **labels: Any
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes, curves = figure.subplots(), defaultdict(list)
    for line in lines:
        curves[line["model"], line["arm"]].append(line)
    handles = []
    for number, own in enumerate(list(curves.values())[:_MOST_CURVES]):
        rates = [line[column] for line in own[: len(places(own))]]
        whiskers = [[_whisker(rate)[side][0] for rate in rates] for side in (0, 1)]
        values, marker = [100 * rate.value for rate in rates], "osD^v"[number % 5]
        drawn = axes.errorbar(places(own), values, whiskers, marker=marker, ms=4, elinewidth=0.6, clip_on=False)
        handles.append(drawn.lines[0])
    axes.set(ylim=(0, 100), **labels)
    names = [_name(own[0]) for own in curves.values()]
    figure.legend(handles, names[:_MOST_CURVES], loc="outside right upper", frameon=False, fontsize=7)
    return figure, axes


def _tolerance(lines: list[Line]) -> Figure:
    labels = {"xlabel": "tolerance, in reference standard errors", "ylabel": "joint recovery, %"}
    figure, axes = _curves(lines, lambda _: range(len(GAPS)), "joint", **labels)
    axes.set_xticks(range(len(GAPS)), [f"{gap:g}" for gap in GAPS])
    return figure


def _calibration(lines: list[Line]) -> Figure:
    labels = {"xlabel": "stated confidence, %", "ylabel": "right, %", "xlim": (0, 100)}
    figure, axes = _curves(lines, lambda own: [100 * line["mean confidence"] for line in own], "right", **labels)
    axes.plot([0, 100], [0, 100], color="grey", linestyle=":", linewidth=0.8)
    return figure


def _budget(lines: list[Line]) -> Figure:
    lines = [line | {"arm": line["condition"] + ", revised" * bool(line["revisions"])} for line in lines]
    labels = {"xlabel": "budget, as a multiple of the default", "ylabel": "exact parents, %", "xscale": "log"}
    figure, axes = _curves(lines, lambda own: [line["budget"] for line in own], "exact parents", **labels)
    axes.set_xticks(budgets := sorted({line["budget"] for line in lines}), [f"{each:g}" for each in budgets])
    axes.minorticks_off()
    return figure


def _whisker(rate: Rate) -> list[list[float]]:
    value = rate.value or 0
    return [[round(100 * (value - (rate.low or 0)), 6)], [round(100 * ((rate.high or 0) - value), 6)]]


def _name(line: Line, second: str = "arm") -> str:
    model = escaped(line["model"])
    return f"{model if len(model) <= _LONGEST_NAME else model[:_LONGEST_NAME] + '...'} ({escaped(line[second])})"


_FIGURES: dict[str, tuple[str, Callable[[list[Line]], Figure]]] = {
    "profile": ("profile", lambda lines: _bars(lines, LAYERS)),
    "cascade": ("cascade", lambda lines: _bars(lines, STEPS)),
    "paired": ("paired-by-model", lambda lines: _bars(lines, _ARMS, "data")),
    "tolerance": ("tolerance", _tolerance),
    "calibration": ("calibration-bins", _calibration),
    "discovery-budget": ("discovery-budget", _budget),
}
