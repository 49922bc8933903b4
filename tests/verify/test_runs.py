"""The whole job, in the real sandbox."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from processes import descendants, eventually
from support import DIFFERENCE_IN_MEANS, EXPERIMENT, experiment, reply, verdicts, write_files, write_task

from causalverify import InputError, Verifier
from causalverify.sandbox import BACKENDS, Limits, SandboxError
from causalverify.verify.run import Options, verify
from causalverify.verify.run.prelude import prelude_for
from causalverify.verify.run.runner import Runner
from causalverify.verify.score import Scorer
from causalverify.verify.store import RunFolder

EXAMPLES = Path(__file__).parents[2] / "examples" / "workflows"
RIGHT = reply()
FLIPPED = reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"'))
AWAITS_A_SIGNAL = """
import ctypes, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
ctypes.CDLL(None).prctl(15, b"awaiting")  # its name in /proc
signal.sigwait([signal.SIGUSR1])
"""


@pytest.fixture
def run(tmp_path):
    """Add these files to one directory of workflows, and verify it."""
    write_task(tmp_path / "tasks" / "trial", experiment(), EXPERIMENT)

    def run(files=None, **options):
        folder = write_files(tmp_path / "workflows", files or {})
        return verify(folder, Options(**{"tasks": tmp_path / "tasks", "out": tmp_path / "run", "seeds": 3, **options}))

    return run


def passes(verdict):
    return [
        verdict[layer]["cause"] or verdict[layer]["passed"]
        for layer in ("recognition", "design", "implementation", "recovery")
    ]


def test_the_examples(tmp_path):
    verify(EXAMPLES, Options(out=tmp_path))
    found = verdicts(tmp_path)
    careful = [each for each in found.values() if each["model"] == "careful"]
    assert [(passes(each), each["recovery"]["exact"]) for each in careful] == [([True] * 4, True)] * 6
    assert {
        each["task"]: each["recovery"]["diagnosis"] for each in found.values() if not each["recovery"]["passed"]
    } == {
        "benefit-cap": ["constant"],
        "cash-transfers": ["global_fit"],
        "college-proximity": ["reduced_form"],
        "parents-schooling": ["two_step_se"],
        "self-defence-laws": ["unclustered_se"],
        "supported-work": ["naive_comparison"],
    }


BROKEN = {
    "crash": (DIFFERENCE_IN_MEANS + "{}['state']", "crashed at line 8: KeyError: 'state'"),
    "syntax": ("print((", "line 1: SyntaxError"),
    "exit": (DIFFERENCE_IN_MEANS + "raise SystemExit('poor fit')", "status 1: poor fit"),
    "signal": ("import os; os.kill(os.getpid(), 11)", "signal 11"),
    "silent": ("pass", "wrote no result.json"),
    "zero": ("""print('{"estimate": 1, "se": 0}')""", "standard error is 0"),
    "link": (DIFFERENCE_IN_MEANS + "import os; os.symlink('data.csv', 'result.json')", "result.json is a link"),
    "loop": ("while True: pass", "its 1 s of CPU time"),
    "invented": ("import causal_magic", "No module named 'causal_magic'"),
    "pretend": ("""raise ModuleNotFoundError("No module named 'pandas'")""", "No module named 'pandas'"),
    "peek": ("from causalverify.references import fit", "crashed at line 1"),
    "address": ("raise ValueError(object())", "<object object at 0x...>"),
}


def test_each_way_of_failing_is_the_models_and_is_named(run, tmp_path):
    summary = run(
        {f"m/trial.{name}.md": reply(code) for name, (code, _) in BROKEN.items()}, limits=Limits(cpu_seconds=1)
    )
    assert summary.unjudged == 0
    for verdict in verdicts(tmp_path / "run").values():
        assert passes(verdict) == [True, True, False, False]
        assert BROKEN[verdict["sample"]][1] in verdict["implementation"]["reason"]


def test_a_crash_on_a_hidden_draw_alone_fails_recovery(run, tmp_path):
    first = float(experiment().y[0])
    run({"m/trial.md": reply(DIFFERENCE_IN_MEANS + f"assert float(rows[0]['y']) == {first!r}")})
    verdict = verdicts(tmp_path / "run")["m/trial.md"]
    assert passes(verdict) == [True, True, True, False] and "hidden draw 1" in verdict["recovery"]["reason"]


def test_each_bad_workflow_gets_its_line_and_the_rest_go_on(run, tmp_path):
    files = {
        "m/trial.empty.md": "",
        "m/trial.binary.md": bytes(range(256)),
        "m/trial.huge.md": RIGHT + "x" * 2**20,
        "m/trial.r.md": reply("library(synthdid)", language="r"),
        "m/trial.absent.md": reply("import tensorflow"),
        "m/trail.md": RIGHT,
        "m/trial.right.md": RIGHT,
    }
    write_files(tmp_path / "workflows", files)
    os.mkfifo(tmp_path / "workflows/m/trial.pipe.md")
    assert run().unjudged == 4
    found = verdicts(tmp_path / "run")
    assert list(found) == sorted(found)
    assert {each["sample"]: passes(each) for each in found.values()} == {
        **{name: ["undeclared", "undeclared", False, False] for name in ("empty", "binary", "huge")},
        **{name: [True, True, "harness", "harness"] for name in ("r", "absent")},
        **{name: ["harness"] * 4 for name in (None, "pipe")},
        "right": [True] * 4,
    }
    assert "nearest is 'trial'" in found["m/trail.md"]["recovery"]["reason"]


def test_a_bad_task_stops_everything_first(run, tmp_path):
    write_task(tmp_path / "tasks" / "zed", experiment(), EXPERIMENT | {"outcome": "z"})
    with pytest.raises(InputError, match=r"zed/task\.toml: design\.outcome"):
        run({"m/trial.md": RIGHT, "m/zed.md": RIGHT})
    assert not (tmp_path / "run").exists()


def test_only_what_changed_runs_again(run, tmp_path):
    assert run({"a/trial.md": RIGHT, "b/trial.md": RIGHT}).scripts_run == 2
    assert run({"a/trial.md": RIGHT}).scripts_run == 0
    assert run(rule="band").scripts_run == 0
    assert run({"a/trial.md": reply(design=EXPERIMENT | {"method": "iv"})}).scripts_run == 0
    assert run({"b/trial.md": FLIPPED}).scripts_run == 1
    assert [passes(each) for each in verdicts(tmp_path / "run").values()] == [
        [False, True, True, True],
        [True, True, True, False],
    ]
    write_task(tmp_path / "tasks" / "trial", experiment(), EXPERIMENT, question="Reworded?")
    assert run().scripts_run == 0
    write_task(tmp_path / "tasks" / "trial", experiment(seed=1), EXPERIMENT)
    assert run().scripts_run == 2
    (tmp_path / "workflows/b/trial.md").unlink()
    assert run(limits=Limits(cpu_seconds=5)).scripts_run == 1
    assert list(verdicts(tmp_path / "run")) == ["a/trial.md"]


def test_damaged_records_are_made_again(run, tmp_path):
    run({"a/trial.md": RIGHT, "b/trial.md": RIGHT})
    before = (tmp_path / "run/verdicts.jsonl").read_bytes()
    for name in (
        "manifest.json",
        "verdicts.jsonl",
        "workflows/a/trial.md/verdict.json",
        "workflows/a/trial.md/runs.json",
    ):
        (tmp_path / "run" / name).write_text('{"')
    assert run().scripts_run == 1
    assert (tmp_path / "run/verdicts.jsonl").read_bytes() == before


def test_the_same_input_gives_the_same_bytes(run, tmp_path):
    chance = "import random, numpy as np\n" + DIFFERENCE_IN_MEANS.replace(
        '"se": se', '"se": se * (1 + (random.random() + np.random.rand() + np.random.default_rng().random()) / 99)'
    )
    run(
        {"a/trial.md": reply(chance), "b/trial.md": FLIPPED, "c/trial.md": reply("raise KeyError(*{'a', 'b', 'c'})")},
        jobs=1,
    )
    run(jobs=3, out=tmp_path / "again")
    assert (tmp_path / "run/verdicts.jsonl").read_bytes() == (tmp_path / "again/verdicts.jsonl").read_bytes()
    assert verdicts(tmp_path / "run")["a/trial.md"]["recovery"]["passed"]


def test_warm_and_cold_agree_even_where_a_warm_import_would_help(run, tmp_path):
    early = "import statsmodels\nstatsmodels.api.OLS\nimport statsmodels.api\n" + DIFFERENCE_IN_MEANS
    run({"a/trial.md": RIGHT, "b/trial.md": reply(early)})
    run(cold=True, out=tmp_path / "cold")
    assert verdicts(tmp_path / "run") == verdicts(tmp_path / "cold")
    assert "AttributeError" in verdicts(tmp_path / "run")["b/trial.md"]["implementation"]["reason"]


def test_only_listed_modules_are_warmed():
    steps = prelude_for("import numpy.f2py.__main__, antigravity\nfrom linearmodels.iv import IV2SLS").warm_up
    assert [step.split()[1] for step in steps] == ["numpy", "pandas", "scipy.stats", "linearmodels"]


def test_the_run_folder_holds_the_evidence(run, tmp_path):
    run({"a/trial.2.md": RIGHT})
    folder, manifest = RunFolder(tmp_path / "run"), json.loads((tmp_path / "run/manifest.json").read_text())
    seen = folder.observation("a/trial.2.md")
    assert folder.script("a/trial.2.md", "python").strip() == DIFFERENCE_IN_MEANS.strip()
    assert (seen.format_version, seen.track, seen.arm, seen.sample) == (1, "analysis", "own_design", "2")
    assert [(each.status, json.loads(each.stdout)["se"], each.peak_memory_mb > 0) for each in seen.runs] == [
        ("ok", each.reported.se, True) for each in seen.runs
    ]
    assert [each.seed for each in seen.runs] == [draw["seed"] for draw in manifest["tasks"]["trial"]["draws"]]
    assert len(seen.runs) == manifest["seeds"] == 3 and manifest["finished"]
    assert manifest["limits"]["cpu_seconds"] == 60 and "network" in manifest["sandbox"]["enforced"]
    assert "pandas" in manifest["packages"] and list(manifest["workflows"]) == ["a/trial.2.md"]


def test_a_filter_leaves_other_verdicts_in_place(run, tmp_path):
    assert run({"a/trial.md": RIGHT, "b/trial.md": RIGHT, "c/trial.md": RIGHT}, only_models=("a",)).workflows == 1
    assert run(only_workflows=("b/*",), only_tasks=("trial",)).scripts_run == 1
    assert list(verdicts(tmp_path / "run")) == ["a/trial.md", "b/trial.md"]
    with pytest.raises(InputError, match="nearest is 'trial'"):
        run(only_tasks=("trail",))


def test_a_folder_that_is_not_ours_is_left_alone(run, tmp_path):
    write_files(tmp_path / "run", {"manifest.json": '{"name": "mine"}'})
    with pytest.raises(InputError, match="not a run"):
        run({"a/trial.md": RIGHT})
    assert [path.read_text() for path in (tmp_path / "run").iterdir()] == ['{"name": "mine"}']


def test_a_later_format_and_a_second_writer_are_refused(run, tmp_path):
    with RunFolder(tmp_path / "run").writing(), pytest.raises(InputError, match="another run"):
        run({"a/trial.md": RIGHT})
    write_files(tmp_path / "run", {"manifest.json": '{"tool": "causalverify", "format_version": 99}'})
    with pytest.raises(InputError, match="upgrade"):
        run()


def test_without_a_sandbox_nothing_runs_and_nothing_is_held_against_the_model(run, tmp_path, monkeypatch):
    def refuse(settings):
        raise SandboxError("namespaces are refused")

    canary = tmp_path / "ran"
    with monkeypatch.context() as patch:
        for name in BACKENDS:
            patch.setitem(BACKENDS, name, refuse)
        run({"a/trial.md": reply(f"open({str(canary)!r}, 'w')"), "b/trial.md": RIGHT})
    assert [passes(each) for each in verdicts(tmp_path / "run").values()] == [[True, True, "harness", "harness"]] * 2
    assert (run().scripts_run, canary.exists()) == (2, False)


def test_a_fault_of_our_own_costs_one_verdict_and_is_retried(run, tmp_path, monkeypatch):
    score = Scorer.score
    with monkeypatch.context() as patch:
        patch.setattr(Scorer, "score", lambda self, who, *rest: 1 / 0 if who.model == "a" else score(self, who, *rest))
        assert run({"a/trial.md": RIGHT, "b/trial.md": RIGHT}).unjudged == 1
    again = run()
    assert (again.unjudged, again.scripts_run) == (0, 0)


def test_a_fault_of_our_own_while_running_costs_one_verdict_too(run, tmp_path, monkeypatch):
    observe = Runner.observe
    monkeypatch.setattr(
        Runner, "observe", lambda self, who, *rest: 1 / 0 if who.model == "a" else observe(self, who, *rest)
    )
    assert run({"a/trial.md": RIGHT, "b/trial.md": RIGHT}).unjudged == 1
    assert [each["recovery"]["passed"] for each in verdicts(tmp_path / "run").values()] == [None, True]


def test_a_script_that_is_ended_from_outside_runs_again(run, tmp_path):
    """A batch system signals every process of a job, and the script may be the first."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run, {"m/trial.md": reply(AWAITS_A_SIGNAL + DIFFERENCE_IN_MEANS)}, seeds=1)
        (first,) = eventually(awaiting)
        os.kill(first, signal.SIGTERM)
        (second,) = eventually(lambda: awaiting() - {first})
        os.kill(second, signal.SIGUSR1)
    assert running.result().scripts_run == 1 and verdicts(tmp_path / "run")["m/trial.md"]["recovery"]["passed"]


def awaiting():
    return {pid for pid, status in descendants(os.getpid()).items() if status["Name"] == ["awaiting"]}


def test_options_take_the_salt_from_the_environment_as_the_command_does(monkeypatch):
    monkeypatch.setenv("CAUSALVERIFY_SALT", "pepper")
    assert (Options().salt, Options(salt="").salt) == ("pepper", "")


@pytest.mark.parametrize("seconds", [0, float("inf"), float("nan"), "60"])
def test_a_limit_that_no_sandbox_takes_is_bad_input(seconds):
    for make in (Options, Verifier):
        with pytest.raises(InputError, match="the limit wall_seconds"):
            make(limits=Limits(wall_seconds=seconds))
