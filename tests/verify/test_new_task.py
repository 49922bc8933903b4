"""`task new`, from a user's file to a verdict."""

import json
import tomllib

import pytest
from support import DIFFERENCE_IN_MEANS, experiment, invoke, reply, verdicts, write_files

from causalverify.scenarios.task import load_task

FRAME = experiment().round(4)
DESIGN = ("--method", "experiment", "--outcome", "y", "--treatment", "d")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("trial.csv", index=False)


def said(result):
    return " ".join(result.output.split())


def test_an_untidy_file_becomes_a_task_that_verifies(tmp_path):
    untidy = "Étude;;\n\n" + FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    write_files(tmp_path, {"Mon Étude.CSV": untidy.encode("cp1252")})
    assert "Replace TODO in it for method, outcome, treatment" in said(invoke("task", "new", "Mon Étude.CSV"))
    file = tmp_path / "mon-étude/task.toml"
    for value in ("experiment", "y", "d"):
        unfinished = invoke("reference", "mon-étude")
        assert unfinished.exit_code == 2 and "it is still TODO" in said(unfinished)
        file.write_text(file.read_text().replace('"TODO"', f'"{value}"', 1))
    means = FRAME.groupby("d").y.mean()
    found = json.loads(invoke("reference", "mon-étude", "--json").stdout)
    assert (found["estimate"], found["nobs"]) == (pytest.approx(means[1] - means[0]), 200)

    saved = reply(DIFFERENCE_IN_MEANS).replace('"d"}', '"d",}').replace("\n", "\r\n").encode("utf-16")
    write_files(tmp_path, {"my replies/modèle 1/Mon-E\u0301tude.MD": saved, "my replies/Thumbs.db": b"\0"})
    assert invoke("verify", "my replies", "--tasks", "mon-étude", "--out", "run", "--seeds", 2).exit_code == 0
    (verdict,) = verdicts(tmp_path / "run").values()
    assert all(verdict[layer]["passed"] for layer in ("recognition", "design", "implementation", "recovery"))


@pytest.mark.parametrize("name", ["trial.csv.gz", "trial.dta", "trial.parquet", "trial.xlsx"])
def test_a_whole_design_gives_a_task_at_once(tmp_path, name):
    save = {"gz": FRAME.to_csv, "dta": FRAME.to_stata, "parquet": FRAME.to_parquet, "xlsx": FRAME.to_excel}
    save[name.rpartition(".")[2]](name)
    result = invoke("task", "new", name, *DESIGN, "--covariates", "x", "--convention", "vcov=HC3", "--out", "a/b")
    task = load_task(tmp_path / "a/b")
    assert (result.exit_code, task.problem.reference.nobs) == (0, 200)
    assert (task.spec.design.covariates, task.spec.conventions.vcov) == (("x",), "HC3")


@pytest.mark.parametrize(
    ("method", "wanted"), [("iv", "instruments"), ("did", "unit, time"), ("rdd", "running, cutoff")]
)
def test_what_a_method_needs_is_left_open_and_never_guessed(method, wanted):
    assert f"for {wanted}" in said(invoke("task", "new", "trial.csv", *DESIGN[2:], "--method", method))
    assert invoke("reference", "trial").exit_code == 2


def test_odd_names_and_texts_stay_text(tmp_path):
    name, question = 'a "b" \\ [red]\x1b[2J\nc', 'Why "this"?\n\\ \x7f'
    FRAME.rename(columns={"x": name}).to_csv("trial.csv", index=False)
    result = invoke("task", "new", "trial.csv", *DESIGN, "--question", question)
    written = tomllib.loads((tmp_path / "trial/task.toml").read_text())
    assert (result.exit_code, list(written["columns"]), written["question"]) == (0, ["d", name, "y"], question)


def test_a_cell_that_may_be_a_gap_is_left_for_the_author():
    FRAME.assign(y=[-999, *FRAME.y[1:]]).to_csv("trial.csv", index=False)
    assert "Settle missing.y" in said(invoke("task", "new", "trial.csv", *DESIGN))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("absent.csv",), "there is no file"),
        (("trial.csv", "--method", "magic"), "names no one method"),
        (("trial.csv", "--outcome", "yy"), "--outcome: there is no column 'yy'"),
        (("trial.csv", *DESIGN, "--sample", "x > 99"), "Nothing was written"),
        (("trial.csv", "--out", "trial.csv"), "exists, and is left as it is"),
        (("trial.csv", "--out", ".hidden"), "cannot be a task's id"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, arguments, message):
    result = invoke("task", "new", *arguments)
    assert result.exit_code == 2 and message in said(result)
    assert [path.name for path in tmp_path.iterdir()] == ["trial.csv"]


@pytest.mark.parametrize("other", ["BERN", "Bern.", "\uff22ern"])
def test_labels_that_look_like_one_are_pointed_out(other):
    FRAME.assign(town=["Bern", other] * 100).to_csv("trial.csv", index=False)
    assert f"In 'town', 'Bern' and {other!r} count as two groups" in said(invoke("task", "new", "trial.csv"))
