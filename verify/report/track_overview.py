"""The answers to a track at a glance: its summary table, then how many were invalid, and why."""

from collections import Counter

from rich.console import Console

from causalverify.verify.report.formats.cells import parts_of
from causalverify.verify.report.results import Results
from causalverify.verify.report.terminal import indented, plain, table
from causalverify.verify.tabulate import Table
from causalverify.verify.tracks import find_track
from causalverify.verify.tracks.tables import tables_of


def print_tracks(out: Console, results: Results) -> None:
    for name, answers in results.by_track().items():
        _print_table(out, next(tables_of(find_track(name), answers)))
        totals = Counter(each.model for each in answers)
        invalid = Counter((each.model, str(each.score.cause)) for each in answers if each.score.status == "invalid")
        gaps = Counter((each.model, each.score.gap) for each in answers if each.score.gap is not None)
        for title, counts in (("Invalid answers", invalid), ("Could not judge (left out of the rates)", gaps)):
            if counts:
                out.print(f"\n{title}", style="bold")
            for (model, cause), count in sorted(counts.items()):
                said = cause.removeprefix("could not judge: ")
                indented(out, plain(f"{model}, {count} of {totals[model]}: {said}"))
        out.print()


def _print_table(out: Console, summary: Table) -> None:
    labels = next((place for place, kind in enumerate(summary.columns.values()) if kind not in (str, int)), None)
    shown = table(*summary.columns, numbers_from=labels)
    for row in summary.rows:
        shown.add_row(*(plain(parts_of(cell)[0]) for cell in row))
    out.print(plain(summary.title, "bold"))
    out.print(shown)
