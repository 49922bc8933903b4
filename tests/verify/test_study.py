"""Freezing a study, rebuilding it, and running it again."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import (
    DIFFERENCE_IN_MEANS,
    EXPERIMENT,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    PAIRS,
    block,
    experiment,
    invoke,
    reply,
    write_files,
    write_task,
)

from causalverify.sandbox import BACKENDS
from causalverify.verify.score import equality
from causalverify.verify.study import Study

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
QUOTES = """Before `<!-- study: shown as code -->`.
It recovers <!--study: profile; bad; own
design; recovery-->all<!-- /study --> of them.

<!-- study: cascade --><!-- /study -->
"""


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """Of two runs with one name. The replies, the tasks and the runs are gone afterwards."""
    root = tmp_path_factory.mktemp("frozen")
    work = root / "work"
    write_task(work / "tasks/trial", None, EXPERIMENT, data="../shared.csv")
    write_task(work / "tasks/unused", experiment(), EXPERIMENT)
    experiment().to_csv(work / "tasks/shared.csv", index=False)
    nearly = DIFFERENCE_IN_MEANS.replace('"se": se', '"se": 1.2 * se')
    first = {"good/trial.py": nearly, "good/trial.design.json": json.dumps(EXPERIMENT), "gone/trial.md": reply()}
    first["bad/trial.md"] = reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"'))
    options = ("--tasks", work / "tasks", "--out", work / "a/run", "--seeds", 3, "--salt", "private")
    invoke("verify", write_files(work / "first", first), *options)
    shutil.rmtree(work / "first/gone")
    invoke("verify", work / "first", *options)
    second = {f"{PAIR}.md": block(PAIR_SCRIPT), f"{PAIR}.ask/design.reply.md": block(PAIR_DESIGN)}
    second[f"{PAIR}.ask/design.prompt.txt"] = "What would you do?"
    invoke("verify", write_files(work / "good", second), "--out", work / "b/run", "--seeds", 2, "--real-data")
    done = invoke("freeze", work / "a/run", work / "b/run", root / "study", "--family", "good=claude")
    shutil.rmtree(work)
    return root / "study", done


@pytest.fixture
def study(frozen, tmp_path):
    return shutil.copytree(frozen[0], tmp_path / "moved study é")


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_study_holds_what_its_verdicts_rest_on_and_no_more(frozen):
    study, done = frozen
    assert done.exit_code == 0 and "with their data and keys: trial" in done.stdout and "not all" not in done.stdout
    record = Study(study).record
    assert (record.runs, record.families) == (("run", "run-2"), {"good": "claude"})
    assert [name for name in record.files if name.startswith("tasks")] == ["tasks/shared.csv", "tasks/trial/task.toml"]
    assert not [name for name in record.files if "gone" in name]
    assert not [name for name, content in contents(study).items() if str(study.parent).encode() in content]


def test_it_is_rebuilt_byte_for_byte_with_no_sandbox(study, monkeypatch):
    for name in BACKENDS:
        monkeypatch.setitem(BACKENDS, name, None)
    before = contents(study)
    for folder in ("tables", "figures"):
        shutil.rmtree(study / folder)
    (study / "report.html").unlink()
    assert invoke("recompute", study, "--check").exit_code == 1 and not (study / "tables").exists()
    assert invoke("recompute", study).exit_code == 0 and contents(study) == before
    write_files(study, {"runs/.DS_Store": "", "tables/Thumbs.db": "", "README.md": "Mine."})
    assert invoke("recompute", study, "--check").exit_code == 0


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("runs/run/replies/bad/trial.md", "mended", "was changed"),
        ("runs/run/verdicts.jsonl", "", "was changed"),
        ("runs/run/replies/new/trial.md", "late", "was added"),
        ("runs/run/workflows/bad/trial.md/runs.json", None, "is missing"),
        ("tasks/shared.csv", "y\n1\n", "was changed"),
        ("tables/profile.tex", "better", "differs"),
        ("tables/mine.csv", "1", "is not from the study"),
        ("figures/cascade.svg", "<svg/>", "differs"),
    ],
)
def test_check_names_each_difference(study, name, content, message):
    (study / name).unlink() if content is None else write_files(study, {name: content})
    before, done = contents(study), invoke("recompute", study, "--check")
    assert (done.exit_code, f"{name} {message}" in done.stdout, contents(study)) == (1, True, before)
    if name.startswith(("runs", "tasks")):
        assert [invoke(*each).exit_code for each in (("recompute", study), ("report", study))] == [1, 2]
        assert contents(study) == before


def test_figures_from_another_matplotlib_only_have_to_be_there(study):
    before = contents(study)
    write_files(study, {"figures/drawn-by": "matplotlib 9", "figures/profile.svg": ""})
    done = invoke("recompute", study, "--check")
    assert (done.exit_code, "were not compared" in done.stdout) == (0, True)
    (study / "figures/profile.svg").unlink()
    assert invoke("recompute", study, "--check").exit_code == 1
    assert invoke("recompute", study).exit_code == 0 and contents(study) == before


@pytest.mark.parametrize(
    ("text", "message"), [('{"format_version": 2}', "upgrade"), ("[", "damaged"), (None, "not a frozen")]
)
def test_a_newer_or_damaged_record_gets_a_message(study, text, message):
    (study / "study.json").write_text(text) if text else (study / "study.json").unlink()
    done = invoke("recompute", study)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_quoted_figures_are_checked_and_rewritten(study, tmp_path):
    (page := tmp_path / "paper.md").symlink_to(write_files(tmp_path, {"real.md": QUOTES}) / "real.md")
    done = invoke("recompute", study, "--check", "--quoted-in", page)
    assert (done.exit_code, "paper.md quotes other figures" in done.stdout, page.read_text()) == (1, True, QUOTES)
    assert invoke("recompute", study, "--quoted-in", page).exit_code == 0 and page.is_symlink()
    assert "-->0.0% (0/1) [0.0, 79.3]<!-- /study --> of them." in page.read_text()
    assert "\n| good | own design, real data | 1 |" in page.read_text() and page.read_text().startswith(QUOTES[:50])
    assert invoke("recompute", study, "--check", "--quoted-in", page).exit_code == 0


@pytest.mark.parametrize(
    ("quote", "message"),
    [
        ("<!-- study: profil --><!-- /study -->", "nearest is 'profile'"),
        ("<!-- study: profile; good; recovery --><!-- /study -->", "2 rows start so"),
        ("<!-- study: profile; bad; recovered --><!-- /study -->", "the columns there are"),
        ("<!-- study: profile --> Prose that must stay. <!-- study: cascade --><!-- /study -->", "never closed"),
        ("<!-- stduy: profile -->99%<!-- /study -->", "line 1 ends a quote"),
    ],
)
def test_a_quote_that_cannot_be_followed_changes_nothing(study, tmp_path, quote, message):
    page = write_files(tmp_path, {"paper.md": quote}) / "paper.md"
    done = invoke("recompute", study, "--quoted-in", page)
    assert (done.exit_code, message in done.stderr, page.read_text()) == (2, True, quote)


def test_a_rerun_needs_only_the_study_and_lists_what_moved(study, monkeypatch):
    before = contents(study)
    assert "give its --salt" in invoke("recompute", study, "--rerun").stderr
    assert "another --salt" in invoke("recompute", study, "--rerun", "--salt", "mistyped").stderr
    done = invoke("recompute", study, "--rerun", "--salt", "private")
    assert (done.exit_code, "0 of 2 verdicts" in done.stdout, "0 of 1 verdicts" in done.stdout) == (0, True, True)
    monkeypatch.setattr(equality, "BAND_SE", (0.9, 1.1))
    done = invoke("recompute", study, "--rerun", "--salt", "private")
    assert (done.exit_code, "good/trial.py\n  recovery: pass -> fail" in done.stdout) == (1, True)
    assert contents(study) == before


def test_a_study_is_never_written_over(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, run = contents(study), study / "runs/run"
    assert "never overwritten" in invoke("freeze", run, study).stderr
    assert invoke("report", run, "--out", study).exit_code == 2
    assert "frozen study" in invoke("verify", run / "replies", "--tasks", study / "tasks", "--out", run).stderr
    assert [invoke("report", each).exit_code for each in (study, run)] == [0, 0] and (
        tmp_path / "report/report.html"
    ).exists()
    assert contents(study) == before


def test_a_study_can_be_frozen_again_into_an_empty_folder(study, tmp_path):
    (tmp_path / "again").mkdir()
    assert invoke("freeze", study, tmp_path / "again").exit_code == 0
    assert contents(tmp_path / "again") == contents(study)


def test_tasks_that_have_moved_can_be_named(tmp_path):
    write_task(tmp_path / "tasks/trial", experiment(), EXPERIMENT)
    invoke(
        "verify",
        write_files(tmp_path / "m", {"trial.md": "No code."}),
        "--tasks",
        tmp_path / "tasks",
        "--out",
        tmp_path / "run",
    )
    moved = (tmp_path / "tasks").rename(tmp_path / "moved")
    assert "lie elsewhere: trial" in invoke("freeze", tmp_path / "run", tmp_path / "a").stdout
    assert invoke("recompute", tmp_path / "a", "--rerun").exit_code == 3
    assert invoke("recompute", tmp_path / "a", "--rerun", "--tasks", moved).exit_code == 0
    invoke("freeze", tmp_path / "run", tmp_path / "b", "--tasks", moved)
    assert invoke("recompute", tmp_path / "b", "--rerun").exit_code == 0


def test_data_that_cannot_travel_is_owned_up_to(tmp_path):
    experiment().to_csv(tmp_path / "data.csv", index=False)
    write_task(tmp_path / "tasks/trial", None, EXPERIMENT, data=str(tmp_path / "data.csv"))
    folder = write_files(tmp_path / "m", {"trial.md": "No code."})
    invoke("verify", folder, "--tasks", tmp_path / "tasks", "--out", tmp_path / "run")
    said = invoke("freeze", tmp_path / "run", tmp_path / "study").stdout
    assert "lie elsewhere: trial" in said and "with their data" not in said


def test_the_copy_of_a_reply_follows_the_original_and_what_is_lost_comes_back(tmp_path):
    write_task(tmp_path / "tasks/trial", None, EXPERIMENT)
    folder = write_files(
        tmp_path / "m", {"trial.py": "1", "trial.design.json": "{}", "trial.ask/answer.prompt.txt": "?"}
    )
    losses = (
        lambda: shutil.rmtree(tmp_path / "run/replies"),
        lambda: (tmp_path / "run/tasks/trial.json").write_text(""),
    )
    edits = ((folder / "trial.design.json").unlink, lambda: shutil.rmtree(folder / "trial.ask"))
    for change in (lambda: None, *losses, *edits):
        change()
        assert "To browse" in invoke("verify", folder, "--tasks", tmp_path / "tasks", "--out", tmp_path / "run").stdout
        assert contents(tmp_path / "run/replies") == contents(folder)


def test_our_study_and_the_figures_that_the_docs_quote_follow_from_its_artifacts():
    pages = [f"--quoted-in={page}" for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))]
    done = invoke("recompute", ROOT / "study", "--check", *pages)
    assert done.exit_code == 0, done.output


def test_our_study_is_whole_unedited_and_small():
    rows = Study(ROOT / "study").results().rows
    assert (
        len({row.model for row in rows}) >= 3 and len({row.task for row in rows if row.entry.kind == "scenario"}) >= 40
    )
    arms = Counter(row.arm for row in rows if row.task in PAIRS and row.model.startswith("Claude"))
    assert arms == {"own_design": len(PAIRS), "reference_design": len(PAIRS)}
    assert "edited" not in {row.delivery for row in rows}
    assert sum(map(len, contents(ROOT / "study").values())) < 20e6


def test_the_sweep_agrees_with_the_band_on_every_real_result():
    rows = [row for row in Study(ROOT / "study").results().rows if row.recovered is not None]
    assert [row.worst.gap <= 0.5 and row.worst.factor <= 1.25 for row in rows] == [row.within_band for row in rows]
