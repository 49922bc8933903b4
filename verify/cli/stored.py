"""The commands that read run folders."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from causalverify import InputError
from causalverify.scenarios.spec import nearest
from causalverify.verify.report.comparison import compare_runs, print_comparison
from causalverify.verify.report.explanation import find_verdict, print_explanation
from causalverify.verify.report.formats import FORMATS
from causalverify.verify.report.output import FIGURES, PAGE, TABLES, write_report
from causalverify.verify.report.overview import print_overview
from causalverify.verify.report.results import Results
from causalverify.verify.report.tables import tables_of
from causalverify.verify.report.terminal import console, plain
from causalverify.verify.report.track_overview import print_tracks
from causalverify.verify.store import RunFolder
from causalverify.verify.study.record import RUNS, is_study, results_of
from causalverify.verify.study.replaying import episode_of


def run_show(run: Path, workflow: str, *, as_json: bool) -> None:
    folder = _one_run(run)
    verdict = find_verdict(folder, workflow)
    if as_json:
        click.echo(json.dumps(verdict.model_dump(mode="json"), indent=2))
    else:
        print_explanation(console(), folder, verdict)


def run_replay(run: Path, workflow: str, tasks: Path | None) -> None:
    for action, result in episode_of(folder := _one_run(run), find_verdict(folder, workflow), tasks).steps:
        click.echo(f'{{"action": {action}, "result": {result}}}')


def run_report(
    run: Path,
    *more: Path,
    out: Path | None = None,
    names: Sequence[str] = (),
    form: str | None = None,
    families: Mapping[str, str] | None = None,
    models: Sequence[str] = (),
    track: str | None = None,
) -> None:
    results = results_of([run, *more], families or {}).of_track(track).of_models(models)
    prints_tables = bool(names or form)
    for folder, manifest in zip(results.folders, results.manifests, strict=True):
        if not manifest.finished:
            which = folder.path if more else "This run"
            stopped = f"{which} was stopped early. The same `causalverify verify` completes it."
            console(stderr=prints_tables).print(plain(stopped, "yellow"), end="\n\n", soft_wrap=True)
    if prints_tables:
        _print_tables(results, names, form or "md")
    else:
        print_tracks(console(), results)
        if results.has_layers:
            print_overview(console(), lambda: (verdict for _, verdict in results.verdicts()))
    if out or not prints_tables:
        _write(results, out, is_whole=not models and all(track in (None, each.track) for each in results.manifests))


def run_compare(before: Path, after: Path, *, as_json: bool) -> None:
    found = compare_runs(_one_run(before), _one_run(after))
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(found), indent=2))
    else:
        print_comparison(console(), found, (str(before), str(after)))


def _one_run(path: Path) -> RunFolder:
    if is_study(path):
        raise InputError(f"{path} is a frozen study; give one of its runs, which are in {path / RUNS}")
    return RunFolder(path)


def _print_tables(results: Results, names: Sequence[str], form: str) -> None:
    tables = tables_of(results)
    for name in (name for name in names if name not in tables):
        raise InputError(
            f"there is no table {name!r}; the nearest is {nearest(name, tables)!r}, of {', '.join(tables)}"
        )
    if form == "csv" and len(names) != 1:
        raise InputError(f"CSV holds one table; give one --table, of {', '.join(tables)}")
    click.echo("\n".join(FORMATS[form](tables[name]) for name in names or tables).encode(), nl=False)


def _write(results: Results, out: Path | None, *, is_whole: bool) -> None:
    is_ours = is_whole and len(results.folders) == 1 and not results.manifests[0].frozen
    target = out or (results.folders[0].path if is_ours else Path("report"))
    try:
        write_report(results, target)
        said = plain(f"Wrote {target / PAGE}, with {TABLES}/ and {FIGURES}/ beside it.")
    except InputError as error:
        if out:
            raise
        # Someone else's run can still be read.
        said = plain(f"No report was written: {error}", "yellow")
    console(stderr=True).print("", said, sep="\n", soft_wrap=True)
