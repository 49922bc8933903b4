"""`report` and `compare`, on run folders that are whole, damaged, newer or of an earlier release."""

import json
import shutil
from pathlib import Path

import pytest
from made_runs import WRONG, counts, lines_of, verdict, write_run
from reports import copies_of_the_study
from support import invoke, verdicts, write_files

from causalverify.sandbox.job import Outcome
from causalverify.verify.read.discovery import discover
from causalverify.verify.read.observation import observed
from causalverify.verify.report.results import read_results
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import FORMAT_VERSION, LAYERS

RELEASED = sorted((Path(__file__).parent / "released").iterdir())


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run", [verdict("m/a"), verdict("m/b", [WRONG]), verdict("m/c")])


def test_one_runs_report_lies_in_it_and_that_of_several_beside_them(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert invoke("report", run).exit_code == 0
    assert invoke("report", run, write_run(tmp_path / "other", [verdict("n/a")])).exit_code == 0
    for folder, models in ((run, 1), (tmp_path / "report", 2)):
        assert len((folder / "tables/profile.csv").read_text().splitlines()) == 1 + models
        assert all(
            (folder / name).stat().st_size for name in ("report.html", "tables/cascade.tex", "figures/profile.pdf")
        )


def test_tables_can_be_printed_in_place_of_written(run):
    assert (
        invoke("report", run, "--table", "profile", "--format", "csv")
        .stdout.splitlines()[1]
        .startswith("m,own design,3,")
    )
    assert "66.7% (2/3) [20.8, 93.9]" in invoke("report", run, "--table", "profile").stdout
    assert invoke("report", run, "--format", "tex").stdout.count(r"\caption") == 24
    assert not (run / "tables").exists()
    for arguments, message in ((["--table", "profil"], "nearest is 'profile'"), (["--format", "csv"], "one --table")):
        done = invoke("report", run, *arguments)
        assert (done.exit_code, message in done.stderr, done.stdout) == (2, True, "")


def test_a_run_that_cannot_be_written_to_is_still_printed(run):
    (run / "tables").write_text("In the way.")
    done = invoke("report", run)
    assert (done.exit_code, "m/b.md" in done.stdout, "No report was written" in done.stderr) == (0, True, True)
    assert invoke("report", run, "--out", run).exit_code == 2


def test_a_report_touches_only_its_own_files(run, tmp_path):
    paper = write_files(tmp_path / "paper", {"figures/paired.pdf": "mine", "tables/profile.tex": "mine"})
    done = invoke("report", run, "--out", paper)
    assert (done.exit_code, "profile.tex is not from an earlier report" in done.stderr) == (2, True)
    assert (paper / "tables/profile.tex").rename(paper / "tables/mine.tex").read_text() == "mine"
    invoke("report", run, "--out", paper)
    assert (paper / "figures/cascade.svg").exists()
    invoke("report", write_run(tmp_path / "text", [verdict("m/a", "not_applicable")]), "--out", paper)
    assert sorted(file.name for file in paper.glob("figures/*")) == ["paired.pdf", "profile.pdf", "profile.svg"]
    write_files(tmp_path, {"m/a.md": ""})
    assert [each.identity.workflow for each in discover(tmp_path, ()).sources] == ["m/a.md"]


def test_a_report_can_keep_some_models(tmp_path):
    run = write_run(tmp_path, [verdict("m1/a"), verdict("m2/a", [WRONG]), verdict("pilot/b")])
    assert "No rows" in invoke("report", run, "--table", "proxies").stdout
    assert "| m2 | 0.0% (0/1)" in invoke("report", run, "--table", "proxies", "--model", "m*").stdout
    assert "nearest is 'pilot'" in invoke("report", run, "--model", "pilots").stderr


def test_the_terminal_keeps_real_data_apart_and_tables_own_up_to_unlike_runs(run, tmp_path):
    twin, real = (write_run(tmp_path / data, [verdict("m/p", pair={"data": data})]) for data in ("twin", "real"))
    assert "m (real data)" in invoke("report", twin, real, "--out", tmp_path / "out").stdout
    for task, is_unlike in (("a", True), ("z", False)):
        other = write_run(tmp_path / task, [verdict(f"n/{task}")], seeds=1)
        assert ("different numbers of data" in invoke("report", run, other, "--table", "profile").stdout) == is_unlike


def _lines(change):
    return "verdicts.jsonl", lambda text: "".join(change(text.splitlines(keepends=True)))


DAMAGE = {
    "cut at a line": (*_lines(lambda lines: lines[:2]), "differ in 1 of the workflows"),
    "cut in a line": ("verdicts.jsonl", lambda text: text[:-40], "line 3 is no verdict"),
    "emptied": ("verdicts.jsonl", lambda text: "", "differ in 3"),
    "appended twice": (*_lines(lambda lines: lines * 2), "line 4 repeats"),
    "edited": ("verdicts.jsonl", lambda text: text.replace('"passed": false', '"passed": true'), "changed after"),
    "a newer line": ("verdicts.jsonl", lambda text: text.replace('version": 1', 'version": 2', 1), "upgrade"),
    "newer": ("manifest.json", lambda text: text.replace('version": 1', 'version": 2', 1), "upgrade"),
    "no manifest": ("manifest.json", lambda text: text[:50], "damaged"),
    "no task": ("manifest.json", lambda text: text.replace('"b": {', '"z": {'), "no record of the task 'b'"),
}


@pytest.mark.parametrize(("name", "change", "message"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_or_newer_run_gets_a_message_and_no_table(run, tmp_path, name, change, message):
    (run / name).write_text(change((run / name).read_text()))
    for arguments in (["report", run], ["freeze", run, tmp_path / "study"]):
        done = invoke(*arguments)
        assert (done.exit_code, done.stdout, message in done.stderr) == (2, "", True), done.stderr
    assert not (run / "tables").exists() and not (tmp_path / "study").exists()


def test_a_run_that_passed_through_windows_is_not_damaged(run):
    before = lines_of(run, "profile")
    for file in (run / "verdicts.jsonl", run / "manifest.json"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert lines_of(run, "profile") == before


def test_a_stopped_run_says_so_and_is_not_frozen(tmp_path):
    run = write_run(tmp_path / "run", [verdict("m/a")], finished=False)
    assert "stopped early" in invoke("report", run, "--table", "profile").stdout
    assert "stopped early" in invoke("report", run).stdout and "stopped early" in (run / "report.html").read_text()
    assert "stopped early" in invoke("freeze", run, tmp_path / "study").stderr


def test_a_name_or_link_in_someone_elses_run_reaches_no_other_file(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/secret.md").write_text("secret")
    names = ["../../private/secret", "linked/secret", "m/secret"]
    run = write_run(tmp_path / "run", map(verdict, names), replies={"m/other.md": ""})
    (run / "replies/linked").symlink_to(tmp_path / "private")
    (run / "replies/m/secret.md").symlink_to(tmp_path / "private/secret.md")
    assert invoke("freeze", run, tmp_path / "study").exit_code == 0
    assert list((tmp_path / "study").rglob("secret.md")) == []
    assert [RunFolder(run).text(RunFolder(run).replies.source(verdict(name)).path) for name in names] == [None] * 3


def test_output_does_not_say_where_libraries_are_installed():
    said = 'File "/home/a user/.venv/lib/python3.11/site-packages/pandas/a.py"\n/opt/r/lib/R/x: 1 / 2, /work/data.csv'
    seen = observed(Outcome("error", 1, b"", said.encode(), None, None, (), 0, 0, 0), None)
    assert seen.stderr == 'File ".../lib/python3.11/site-packages/pandas/a.py"\n.../lib/R/x: 1 / 2, /work/data.csv'


def test_compare_lists_what_moved_and_what_else_differs(run, tmp_path):
    later = [verdict("m/a", [WRONG], diagnosis=["first_stage"]), verdict("m/b", [WRONG]), verdict("m/d")]
    other = write_run(tmp_path / "other", later, {"a": {"sha256": "1"}}, rule="band")
    found = json.loads(invoke("compare", run, other, "--json").stdout)
    (change,) = found.pop("changes")
    assert found == {
        "compared": 2,
        "only_before": ["m/c.md"],
        "only_after": ["m/d.md"],
        "settings": {"rule": ["strict", "band"]},
    }
    assert (change["workflow"], change["inputs"], change["moved"]["recovery"]) == ("m/a.md", ["task"], ["pass", "fail"])
    done = invoke("compare", run, other)
    expected = ("1 of 2 verdicts changed", "m/a.md (another task)", "diagnosis: none -> first_stage", "m/d.md")
    assert done.exit_code == 0 and [part for part in expected if part not in done.stdout] == []
    assert "m/b.md" not in done.stdout and invoke("compare", run, run).stdout.startswith("0 of 3 verdicts changed")


def test_extraction_and_the_sources_rule_count_as_differences(run, tmp_path):
    listed = [
        write_run(tmp_path / str(each), [verdict("n/a", within_listed=each)], extract=each) for each in (True, False)
    ]
    found = json.loads(invoke("compare", *listed, "--json").stdout)
    assert list(found["settings"]) == ["extract"] and list(found["changes"][0]["moved"]) == ["within_listed"]
    for extract in (True, False):
        runs = [
            write_run(tmp_path / f"{model}-{extract}", [verdict(f"{model}/a")], {"a": {"extract": own}})
            for model, own in (("m", False), ("n", extract))
        ]
        assert ("--extract" in invoke("report", *runs, "--table", "profile").stdout) == extract


def test_compare_matches_two_models_by_task(run, tmp_path):
    other = write_run(tmp_path / "other", [verdict("\x1b[31mnext/a"), verdict("\x1b[31mnext/b")])
    said = invoke("compare", run, other).stdout
    assert "1 of 2 verdicts changed" in said and r"m/b.md -> \x1b[31mnext/b.md" in said


def _is_within(stored, read):
    if isinstance(stored, dict):
        return all(key in read and _is_within(value, read[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(_is_within, stored, read))
    return stored == read


def test_each_format_version_has_a_stored_run():
    assert {RunFolder(path).manifest().format_version for path in RELEASED} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_stored_run_opens_whole(path, tmp_path):
    run, lines = shutil.copytree(path, tmp_path / "run"), list(verdicts(path).values())
    folder = RunFolder(run)
    assert _is_within(lines, [each.model_dump(mode="json") for each in folder.checked_verdicts()])
    assert _is_within(json.loads((run / "manifest.json").read_text()), folder.manifest().model_dump(mode="json"))
    profile = lines_of(run, "profile")
    for layer in LAYERS:
        counted = [each[layer] for each in lines if each[layer]["cause"] in (None, "undeclared")]
        found = map(sum, zip(*(counts(line, layer)[0] for line in profile), strict=True))
        assert tuple(found) == (sum(each["passed"] is True for each in counted), len(counted))
    assert {row.cluster for row in read_results([run]).rows} == {"paper mroz 1987", "generator offer_lottery"}
    assert "Code that ran" in invoke("show", run, "hasty/parents-schooling").stdout
    assert invoke("freeze", run, tmp_path / "study").exit_code == 0
    assert invoke("recompute", tmp_path / "study", "--check").exit_code == 0


def test_the_benchmarks_run_follows_the_study(tmp_path):
    assert len(read_results([copies_of_the_study(800, RunFolder(tmp_path))]).rows) == 800
