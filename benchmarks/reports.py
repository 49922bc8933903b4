"""The report of 10,000 workflows against that of 1,000, in building it and in a browser."""

import functools
import itertools
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from figure import Figure, command_seconds, seconds

from causalverify.sandbox import SandboxError
from causalverify.verify.read.workflow import source_files
from causalverify.verify.store import RunFolder
from causalverify.verify.study import Study
from causalverify.verify.track_names import ANALYSIS

_STUDY = Path(__file__).parents[1] / "study"
_SIZES = (10_000, 1_000)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_ACTIONS = {
    "filtering": "byId('search').value = 'copy'; refresh(); document.body.offsetHeight",
    "opening a workflow": "await show(workflows.at(-1)); dialog.offsetHeight; dialog.close()",
}


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    runs = [copies_of_the_study(size, RunFolder(scratch / str(size))) for size in _SIZES]
    large, small = (command_seconds("report", run) for run in runs)
    megabytes = (runs[0] / "report.html").stat().st_size / 1e6
    detail = f"{large:.1f} s, {small:.1f} s; the larger page has {megabytes:.0f} MB"
    yield Figure("`report` on 10,000 workflows over 1,000", large / small, detail, at_most=10)
    rebuilt = command_seconds("recompute", shutil.copytree(_STUDY, scratch / "study"))
    yield Figure("`recompute` of the study over `report` on 1,000", rebuilt / small, f"{rebuilt:.1f} s", at_most=2)
    for name, (large, small) in _in_a_browser([run / "report.html" for run in runs]).items():
        detail = f"{large:.0f} ms, {small:.0f} ms"
        yield Figure(f"{name}, at 10,000 workflows over 1,000", large / small, detail, at_most=10)


def copies_of_the_study(size: int, run: RunFolder) -> Path:
    """Its analyses, with their replies and output, again and again under other models' names."""
    results = Study(_STUDY).results().of_track(ANALYSIS)
    originals, verdicts = list(results.verdicts()), []
    for number, (row, verdict) in enumerate(itertools.islice(itertools.cycle(originals), size)):
        folder, prefix = results.folders[row.run], f"copy-{number // len(originals)}-"
        copy = verdict.model_copy(update={"workflow": prefix + verdict.workflow, "model": prefix + verdict.model})
        verdicts.append(copy)
        for file in filter(
            Path.exists, (*source_files(folder.replies.source(verdict)), *folder.evidence(row.workflow))
        ):
            part, *rest = file.relative_to(folder.path).parts
            target = run.path / part / (prefix + "/".join(rest))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    contents = {
        "tasks": {row.task: row.entry for row in results.rows},
        "workflows": {verdict.workflow: "" for verdict in verdicts},
        "verdicts_sha256": run.save_verdicts(verdicts),
        "frozen": False,
    }
    run.save_manifest(results.manifests[0].model_copy(update=contents))
    return run.path


def _in_a_browser(pages: list[Path]) -> dict[str, list[float]]:
    """Milliseconds for each page, as the median of five."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise SandboxError("the page is timed with Playwright, which `scripts/test --version` installs") from None
    if not (chromium := shutil.which("chromium")):
        raise SandboxError("chromium is not on PATH")
    found: dict[str, list[float]] = {"opening the page": [], **{name: [] for name in _ACTIONS}}
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        for file in pages:
            tabs = [browser.new_page(offline=True) for _ in range(5)]
            loads = (1000 * seconds(functools.partial(tab.goto, file.as_uri())) for tab in tabs)
            found["opening the page"].append(statistics.median(loads))
            for name, action in _ACTIONS.items():
                timed = f"async () => {{ const start = performance.now(); {action}; return performance.now() - start }}"
                found[name].append(statistics.median(tab.evaluate(timed) for tab in tabs))
            for tab in tabs:
                tab.close()
    return found
