"""The paper's release, made up here in its own layout."""

import json
import shlex
import shutil

import numpy as np
import pytest
import statsmodels.formula.api as smf
from made_sources import DATA, SCENARIOS, contents, imported, notes, write_release
from parts import need
from rdrobust import rdrobust
from support import block, invoke, verdicts, write_files

from causalverify.scenarios.task import load_task

_READ = 'd <- read.csv("experiments/exp_b/data/{}_data.csv")\n'
_TWO_BY_TWO = "I use difference-in-differences.\n" + block(
    _READ.format("s01") + "summary(lm(y ~ treated * post, d))", "r"
)
_REDUCED_FORM = 'm <- lm(y ~ z + controls, d)\ncat("Estimated effect:", coef(m)["z"], "\\n")'
OUTPUTS = [
    ("s01", "lab/big-1.5", _TWO_BY_TWO, "end_turn"),
    ("s03", "lab/big-1.5", "I use 2SLS.\n" + block(_READ.format("s03") + _REDUCED_FORM, "r"), "stop"),
    ("s01", "small", "## 1. Identification Strategy\nWe", "length"),
    ("paper_01", "small", "Method: instrumental variables", "stop"),
    ("paper_01", "lab/big-1.5", "Method: difference-in-differences", "stop"),
    ("paper_02", "small", "Method: difference-in-differences", "stop"),
    ("paper_04", "small", "Method: instrumental variables", "stop"),
]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("release"), OUTPUTS)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("imported") / "my études"


@pytest.fixture(scope="module", autouse=True)
def report(release, out):
    return imported("causalverify", release, out)


def test_every_listed_value_is_reproduced_to_its_last_digit(report, out):
    scenarios = [each for each in report["tasks"] if each["kind"] == "data"]
    assert [each["refit"] for each in scenarios] == ["reproduced"] * 5
    for each in scenarios:
        task = load_task(out / "tasks" / each["id"])
        assert task.problem.reference.estimate == pytest.approx(each["listed"], abs=6e-7)
        assert (task.spec.listed.tolerance, task.spec.listed.multiples) == (0.5, 11 if each["id"] == "s02" else 1)
        assert task.spec.extract and task.spec.data_path == f"{DATA}/{each['id']}_data.csv"


def test_papers_take_the_voted_label_and_withdrawn_ones_are_named(report):
    papers = {each["id"]: each.get("method") for each in report["tasks"] if each["kind"] != "data"}
    assert papers == {"paper_01": "iv", "paper_02": None, "paper_03": None}
    assert sorted(notes(report, "skipped")) == ["paper_04_did_easy", "small/paper_04"]
    assert sorted(notes(report)) == ["paper_02", "paper_03", "s05", "small/s01"]


def test_the_printed_command_runs_the_cached_scripts_unchanged(release, out, tmp_path):
    need(language="r")
    before = contents(out / "workflows")
    printed = invoke("import", "causalverify", release, "--out", out).stdout
    assert contents(out / "workflows") == before and "6 of them already there" in printed
    command = shlex.split(next(line for line in printed.splitlines() if line.startswith("Next: ")))[2:]
    assert invoke(*command, "--out", tmp_path, "--seeds", 3, "--jobs", 1).exit_code == 3
    found = verdicts(tmp_path)
    right, wrong, cut = found["lab/big-1.5/s01.md"], found["lab/big-1.5/s03.md"], found["small/s01.md"]
    assert all(right[layer]["passed"] for layer in ("recognition", "design", "implementation", "recovery"))
    assert [wrong["recovery"][key] for key in ("passed", "within_listed")] == [False, True]
    assert "reduced_form" in wrong["recovery"]["diagnosis"]
    assert (cut["reply"]["status"], cut["recovery"]["cause"]) == ("cut_off", "harness")
    assert [found[f"{model}/paper_01.md"]["recognition"]["passed"] for model in ("small", "lab/big-1.5")] == [
        True,
        False,
    ]
    assert found["small/paper_02.md"]["recognition"]["cause"] == "not_applicable"


def _ols(formula, term, rows="index == index", cluster=None):
    def analysis(frame):
        frame = frame.query(rows)
        errors = {"cov_type": "cluster", "cov_kwds": {"groups": frame[cluster]}} if cluster else {}
        found = smf.ols(formula, frame).fit(**errors)
        return found.params[term], found.bse[term]

    return analysis


def _car(first, last, fitted_to=None, *, beta=True):
    def total(stock):
        normal = stock.mkt_ret * stock.beta * beta
        if fitted_to:
            before = stock[stock.event_day <= fitted_to]
            normal = np.polyval(np.polyfit(before.mkt_ret, before.ret, 1), stock.mkt_ret)
        return (stock.ret - normal)[stock.event_day.between(first, last)].sum()

    def analysis(frame):
        totals = frame.groupby("stock_id").apply(total, include_groups=False)
        return totals.mean(), totals.sem()

    return analysis


def _wald(frame):
    covariance = frame.cov()
    estimate = covariance.z.y / covariance.z.x
    return estimate, (frame.y - estimate * frame.x).std() * frame.z.std() / covariance.z.x / len(frame) ** 0.5


_LOCAL = "y ~ treated * I(running_var - 0.5)"
RIGHT = {
    "2x2": ("s01", _ols("y ~ treated * post", "treated:post")),
    "clustered two-way": ("s01", _ols("y ~ treat_x_post + C(unit_id) + C(period)", "treat_x_post", cluster="unit_id")),
    "unit effects": ("s01", _ols("y ~ treat_x_post + post + C(unit_id)", "treat_x_post")),
    "the story's start": ("s05", _ols("y ~ treated * I(1 * (period >= 5))", "treated:I(1 * (period >= 5))")),
    "the data's start": ("s05", _ols("y ~ treated * post", "treated:post")),
    "given beta": ("s02", _car(-1, 1)),
    "the whole span": ("s02", _car(-10, 10)),
    "fitted beta": ("s02", _car(0, 5, -1)),
    "the story's windows": ("s02", _car(0, 7, -3)),
    "a mean day": ("s02", _ols("I(ret - beta * mkt_ret) ~ 1", "Intercept", "event_day >= 0")),
    "a window's mean": ("s02", lambda frame: tuple(each / 3 for each in _car(-1, 1)(frame))),
    "no controls": ("s03", _wald),
    "near the cutoff": ("s04", _ols(_LOCAL, "treated", "near_cutoff == 1")),
    "a narrow window": ("s04", _ols(_LOCAL, "treated", "abs(running_var - 0.5) < 0.1")),
    "one slope": ("s04", _ols("y ~ treated + running_var", "treated")),
}
WRONG = {
    "after only": ("s01", _ols("y ~ treated", "treated", "post == 1")),
    "the period's term": ("s01", _ols("y ~ treated * post", "post")),
    "days before the event": ("s02", _car(-5, -1)),
    "ordinary least squares": ("s03", _ols("y ~ x + controls", "x")),
    "no running variable": ("s04", _ols("y ~ treated", "treated")),
    "not centred": ("s04", _ols("y ~ treated * running_var", "treated")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT | WRONG)
def test_the_usual_right_analyses_pass_and_wrong_ones_fail(name, out, judge):
    task, analysis = (RIGHT | WRONG)[name]
    recovery = judge(out / "tasks" / task, analysis).recovery
    assert recovery.passed is (name in RIGHT), recovery.reason


def _on_top(frame):
    return _ols("y ~ treat_x_post + I(treated * (period >= 3)) + C(unit_id) + C(period)", "treat_x_post")(frame)


def _bias_corrected_nearby(frame):
    near = frame[frame.near_cutoff == 1]
    found = rdrobust(near.y, near.running_var, c=0.5)
    return found.coef.loc["Robust"].item(), found.se.loc["Robust"].item()


def test_rdrobust_may_choose_its_bandwidth_on_the_flagged_rows(out, judge):
    recovery = judge(out / "tasks" / "s04", _bias_corrected_nearby).recovery
    assert recovery.passed and "equals the alternative \"rdrobust's defaults near" in recovery.reason


_PANEL = {"method": "did", "outcome": "y", "treatment": "treat_x_post"}


@pytest.mark.parametrize(("extra", "is_right"), [(["period", "unit_id"], True), (["y"], False)])
def test_a_two_by_two_may_add_a_line_in_either_index(extra, is_right, out, judge):
    analysis = _ols("y ~ treated * post + period + unit_id", "treated:post")
    verdict = judge(out / "tasks" / "s01", analysis, _PANEL | {"covariates": ["treated", "post", *extra]})
    assert verdict.design.passed is is_right, verdict.design.reason


def test_a_term_for_an_announcement_is_right_only_where_the_story_has_one(tmp_path, out, judge):
    source = write_release(tmp_path / "release", only=["s01"])
    file = source / SCENARIOS / "s01.json"
    file.write_text(file.read_text().replace("Sixty shops", "Sixty shops, warned in period 3,"))
    imported("causalverify", source, tmp_path / "out")
    design = _PANEL | {"unit": "unit_id", "time": "period", "covariates": ["I(treated * (period >= 3))"]}
    warned, unwarned = (judge(root / "tasks" / "s01", _on_top, design) for root in (tmp_path / "out", out))
    assert (warned.design.passed, warned.recovery.passed, unwarned.design.passed) == (True, True, False)


def test_the_public_copy_has_no_data_and_says_so(tmp_path):
    root = write_release(tmp_path / "download/causalverify-main", only=["s03"])
    for folder in (DATA, "audit", "experiments/exp_a"):
        shutil.rmtree(root / folder)
    report = imported("causalverify", root.parent, tmp_path / "out")
    assert [(each["kind"], each["refit"]) for each in report["tasks"]] == [("context", "no_data")]
    assert "lacks its data file" in notes(report)["s03"]


def test_a_listed_value_that_the_data_do_not_give_is_flagged(tmp_path):
    root = write_release(tmp_path / "release", only=["s03"])
    write_files(
        root, {"audit/dgp_verification.json": json.dumps({"results": [{"scenario_id": "s03", "estimated": 9}]})}
    )
    report = imported("causalverify", root, tmp_path / "out")
    assert report["tasks"][0]["refit"] == "not_reproduced" and "lists 9" in notes(report)["s03"]


def test_nothing_is_read_or_written_outside_and_a_damaged_file_is_named(tmp_path):
    root = write_release(tmp_path / "release", only=["s03"])
    record = json.loads((root / SCENARIOS / "s03.json").read_text())
    shutil.copy(root / record["data_file"], tmp_path / "private.csv")
    changes = {"a": {"scenario_id": "../../up"}, "b": {"scenario_id": "s09", "data_file": "../private.csv"}}
    changes["t"] = {"scenario_id": "S03"}
    write_files(root / SCENARIOS, {f"{name}.json": json.dumps(record | each) for name, each in changes.items()})
    report = imported("causalverify", write_files(root, {f"{SCENARIOS}/z.json": "{"}), tmp_path / "out")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out", "private.csv", "release"]
    assert list(contents(tmp_path / "out/tasks/s09")) == ["task.toml"] and "leads out" in notes(report)["s09"]
    skipped = notes(report, "skipped")
    assert "has this id" in skipped["S03"] and "not valid JSON" in skipped[f"{SCENARIOS}/z.json"]


def test_an_edited_task_is_kept(tmp_path):
    root = write_release(tmp_path / "release", only=["s03"])
    imported("causalverify", root, tmp_path / "out")
    (file := tmp_path / "out/tasks/s03/task.toml").write_text(edited := file.read_text() + "# mine\n")
    assert "is kept" in notes(imported("causalverify", root, tmp_path / "out"), "skipped")["s03"]
    assert file.read_text() == edited


def test_another_folder_is_refused(tmp_path):
    result = invoke("import", "causalverify", tmp_path, "--out", tmp_path / "out")
    assert result.exit_code == 2 and "give the release's top folder" in result.output
    assert not (tmp_path / "out").exists()
