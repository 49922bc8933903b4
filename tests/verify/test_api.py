"""The top-level API, with the real helper process and the real sandbox."""

import asyncio
import inspect
import json
import os
import pickle
import runpy
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import psutil
import pytest
from processes import eventually
from support import (
    DIFFERENCE_IN_MEANS,
    EXPERIMENT,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    SPECS,
    block,
    experiment,
    invoke,
    reply,
    write_files,
    write_task,
)

import causalverify
from causalverify import CausalVerifyError, InputError, Limits, Reply, Verifier, load_run, verify_directory
from causalverify.verify.api.choices import Choices
from causalverify.verify.ask.wording import Wording
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import LAYERS

ROOT = Path(__file__).parents[2]
CONSTANT = """print('{"estimate": 1, "se": 0.2}')"""
SLEEPS = reply("import time\ntime.sleep(150)")
DECLINES = block({"method": "not_identified"})
FILES = {
    "trial.right.md": reply(),
    "trial.crlf.md": "\ufeff" + reply().replace("\n", "\r\n"),
    "trial.constant.md": reply(CONSTANT),
    "trial.crash.md": reply("1 / 0"),
    "trial.absent.md": reply("import zepid"),
    "trial.prose.md": "I would compare the means.",
    "trial.empty.md": "",
    "trial.binary.md": reply() + "\0",
    "trial.huge.md": reply() + "é" * 600_000,
    f"{PAIR}.md": reply(PAIR_SCRIPT, PAIR_DESIGN),
    f"{PAIR}.reference.md": block(PAIR_SCRIPT),
}


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    write_task(folder / "trial", experiment(), EXPERIMENT, question="What does d do to y?")
    return folder


@pytest.fixture(scope="module")
def verifier(tasks):
    """Opened in a thread that has ended by the time it is used."""
    made = Verifier(tasks=tasks, seeds=2, jobs=2, salt="pepper", kept_tasks=2)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(made.verify, reply(), "trial").result()
    with made:
        yield made


@pytest.fixture(scope="module")
def run(tasks, tmp_path_factory):
    """Of the command line."""
    folder = tmp_path_factory.mktemp("run")
    options = ("--tasks", tasks, "--seeds", 2, "--salt", "pepper", "--out", folder / "run")
    assert invoke("verify", write_files(folder / "model", FILES), *options).exit_code == 3
    return folder / "run"


def marks(verdict):
    return [layer.cause or layer.passed for layer in verdict.layers.values()]


def children():
    return set(psutil.Process().children())


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(has_ended, processes)))


def python(source, *arguments, **options):
    command = [sys.executable, "-P", "-c", source, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)


def test_the_public_names_are_pinned():
    def parameters(function):
        shown = inspect.signature(function).parameters.values()
        return ", ".join(str(each.replace(annotation=each.empty)) for each in shown if each.name != "self")

    names = "CausalVerifyError InputError Limits Reply Verdict Verifier __version__ load_run verify_directory"
    assert causalverify.__all__ == names.split() and set(names.split()) <= set(dir(causalverify))
    assert all(getattr(causalverify, name) for name in names.split()) and not hasattr(causalverify, "Verifyer")
    methods = {name: parameters(each) for name, each in vars(Verifier).items() if not name.startswith("_")}
    assert methods == {
        **dict.fromkeys(("verify", "averify", "submit"), "reply, task, arm='own_design', design_reply=None"),
        **dict.fromkeys(("prompt", "aprompt"), "task, arm='own_design', design_reply=None, language='python'"),
        **dict.fromkeys(("close", "aclose"), ""),
    }
    assert list(map(parameters, (Verifier, Reply, verify_directory, load_run))) == [
        "kept_tasks=32, **choices",
        "text, status='complete', stop_reason=None, input_tokens=None, output_tokens=None",
        "path, out=None, only_models=(), only_tasks=(), track='analysis', **choices",
        "path",
    ]
    options = "tasks seeds jobs rule salt sandbox limits cold real_data extract python rscript image"
    assert list(Choices.__annotations__) == options.split()


@pytest.mark.slow
def test_verdicts_from_many_threads_equal_the_command_lines(verifier, run):
    stored = list(RunFolder(run).verdicts())
    with ThreadPoolExecutor(8) as threads:
        found = threads.map(lambda each: verifier.verify(FILES[each.workflow], each.task, arm=each.arm), stored * 2)
    names = {"workflow", "sample"}
    assert [each.model_dump(exclude=names) for each in found] == [each.model_dump(exclude=names) for each in stored * 2]
    assert sum(each.recovery.passed is True for each in stored) == 4


@pytest.mark.slow
def test_a_script_with_no_contract_is_judged_as_by_the_command_line(tasks, tmp_path):
    fit = "smf.ols('y ~ d', pd.read_csv('data.csv')).fit(cov_type='HC1')"
    text = block(f"import pandas as pd\nimport statsmodels.formula.api as smf\nprint({fit}.summary())")
    options = ("--tasks", tasks, "--seeds", 1, "--extract", "--out", tmp_path / "run")
    assert invoke("verify", write_files(tmp_path / "model", {"trial.md": text}), *options).exit_code == 0
    (stored,) = RunFolder(tmp_path / "run").verdicts()
    with Verifier(tasks=tasks, seeds=1, extract=True) as verifier:
        found = verifier.verify(text, "trial")
    assert found.model_dump(exclude={"workflow"}) == stored.model_dump(exclude={"workflow"})
    assert marks(found) == [True] * 4 and found.extraction.status == "picked" and found.design.observed


def test_a_pair_is_scored_on_its_committed_design(verifier):
    wrong = block(PAIR_DESIGN | {"method": "regression", "instruments": []})
    assert "data.csv has" not in verifier.prompt(PAIR)
    second = verifier.prompt(PAIR, design_reply=wrong)
    assert "data.csv has 428 rows" in second and '"method": "regression"' in second
    verdict = verifier.verify(reply(PAIR_SCRIPT, PAIR_DESIGN), PAIR, design_reply=wrong)
    assert (marks(verdict), verdict.commitment) == ([False, False, True, True], "revised")
    verdict = verifier.verify(block(PAIR_SCRIPT), PAIR, design_reply=block(PAIR_DESIGN))
    assert (marks(verdict), verdict.commitment) == ([True] * 4, "kept")
    assert marks(verifier.verify(reply(PAIR_SCRIPT, PAIR_DESIGN), PAIR, design_reply=""))[:2] == ["undeclared"] * 2


def test_prompts_are_those_of_the_command_line(verifier, tasks):
    assert verifier.prompt("trial", language="r") == Wording(tasks / "trial", "r").single()
    assert verifier.prompt(PAIR) + "\n" == invoke("prompt", PAIR).output
    assert "Code exactly this design" in verifier.prompt(PAIR, arm="reference_design")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (Reply(reply()[:-60], "cut_off"), [True, True, "harness", "harness"]),
        (Reply(reply("1 / 0"), "cut_off"), [True, True, False, False]),
        (reply()[:-60], [True, True, False, False]),
        (Reply("", "filtered"), ["harness"] * 4),
        (Reply("", "provider_error"), ["harness"] * 4),
        (Reply("", "empty"), ["undeclared", "undeclared", False, False]),
        (Reply("\ud83d" + reply()), [True] * 4),
    ],
    ids=range(7),
)
def test_only_what_the_provider_held_back_is_excused(verifier, given, expected):
    assert marks(verifier.verify(given, "trial")) == expected


def test_a_task_that_is_new_or_edited_is_read_again(verifier, tasks):
    write_task(tasks / "later", experiment(), EXPERIMENT)
    assert verifier.verify(reply(), "later").recovery.passed
    write_task(tasks / "later", experiment(), EXPERIMENT | {"outcome": "x"})
    assert verifier.verify(reply(), "later").recovery.passed is False
    write_task(tasks / "later", experiment(), EXPERIMENT | {"outcome": "absent"})
    with pytest.raises(InputError, match="absent"):
        verifier.verify(reply(), "later")


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda v: v.verify("", "trail"), "the nearest is 'trial'"),
        (lambda v: v.verify(None, "trial"), "as a string"),
        (lambda v: v.verify("", Path("trial")), "give its id"),
        (lambda v: v.verify("", PAIR, arm="own"), "choose from own_design"),
        (lambda v: v.verify("", "trial", arm="reference_design"), "not a pair"),
        (lambda v: v.prompt(PAIR, arm="reference_design", design_reply=""), "leave out design_reply"),
        (lambda v: v.prompt("trial", language="stata"), "choose from python, r"),
        (lambda v: Reply("", "done"), "choose from complete"),
        (lambda v: Verifier(seeds=0), "at least 1"),
        (lambda v: Verifier(seed=3), "choose from tasks, seeds"),
        (lambda v: Verifier(limits=Limits(cpu_seconds=0)), "cpu_seconds is 0; give a number above 0"),
        (lambda v: Verifier(limits=Limits(memory_mb="1G")), "memory_mb is '1G'"),
        (lambda v: Verifier(sandbox="none"), "choose from auto"),
        (lambda v: Verifier(salt=1234), "^salt is of the type int; give a string$"),
        (lambda v: Verifier(tasks="/nonexistent").__enter__(), "holds no task"),
        (lambda v: load_run(ROOT / "docs"), "not a run folder"),
    ],
)
def test_bad_input_gets_a_remedy(verifier, call, said):
    with pytest.raises(InputError, match=said):
        call(verifier)


def test_async_calls_wait_their_turn_and_can_be_cancelled(tasks):
    """No call can end while the script sleeps, so one that blocked the loop would hang this."""
    before = children()

    async def main():
        async with Verifier(tasks=tasks, seeds=1, jobs=1, limits=Limits(wall_seconds=200)) as verifier:
            found = await asyncio.gather(verifier.averify(reply(), "trial"), verifier.aprompt("trial"))
            assert found[0].recovery.passed and "What does d do to y?" in found[1]
            running, dropped = (asyncio.create_task(verifier.averify(SLEEPS, "trial")) for _ in range(2))
            await asyncio.sleep(0)
            waiting = verifier.submit(reply(), "trial")
            dropped.cancel()
            await asyncio.sleep(0.2)
            assert not (running.done() or waiting.running() or waiting.done())
            (helper,) = children() - before
            family = [helper, *helper.children(recursive=True)]
        errors = [*await asyncio.gather(running, dropped, return_exceptions=True), waiting.exception()]
        assert list(map(type, errors)) == [CausalVerifyError, asyncio.CancelledError, CausalVerifyError]
        with pytest.raises(CausalVerifyError, match="closed; make a new one"):
            await verifier.averify(reply(), "trial")
        return family

    family = asyncio.run(main())
    assert len(family) > 1 and have_ended(family)


def test_a_dead_helper_costs_only_the_calls_under_way(tasks):
    before = children()
    with Verifier(tasks=tasks, seeds=1, jobs=1) as verifier:
        lost, cancelled, later = (verifier.submit(each, "trial") for each in (SLEEPS, SLEEPS, reply()))
        assert eventually(lost.running) and cancelled.cancel()
        (helper,) = children() - before
        helper.terminate()
        assert marks(lost.result()) == ["harness"] * 4 and "helper process ended" in lost.result().recovery.reason
        assert marks(later.result(timeout=120)) == [True] * 4


def test_a_fault_in_the_scorer_is_the_harnesss_and_an_unused_verifier_ends(example, tasks, tmp_path, monkeypatch):
    breaks = "from causalverify.verify.score import Scorer\nScorer.score = lambda *_: 1 / 0\nprint('noise', flush=True)"
    paths = [str(write_files(tmp_path, {"sitecustomize.py": breaks})), *filter(None, [os.environ.get("PYTHONPATH")])]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))
    before = children()
    verdict = Verifier(tasks=tasks, seeds=1).submit("No code.", "trial").result()
    assert marks(verdict) == ["harness"] * 4 and "ZeroDivisionError" in verdict.design.reason
    assert example["reward"](verdict) is None
    assert have_ended(children() - before)


def test_a_pickled_verifier_opens_again_with_its_options(verifier):
    with pickle.loads(pickle.dumps(verifier)) as copy:
        assert copy.verify(reply(), "trial") == verifier.verify(reply(), "trial")
    assert "pepper" not in repr(verifier)


HOST = """
import os, sys, warnings
import causalverify
assert "pydantic" not in sys.modules
verifier = causalverify.Verifier(tasks=sys.argv[1], seeds=1)
state = lambda: (list(warnings.filters), dict(os.environ), sys.stdout)
before = state()
assert verifier.verify(sys.argv[2], "trial").recovery.passed
assert state() == before and "numpy" not in sys.modules
if not os.fork():
    passed = verifier.verify(sys.argv[2], "trial").recovery.passed
    verifier.close()
    print("child", passed, flush=True)
    sys.stdin.read()
    os._exit(0)
verifier.submit(sys.argv[3], "trial")
sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_host_is_left_as_it_was_and_leaves_nothing(tasks, tmp_path, is_killed):
    """Not even when a forked child, which has used the verifier too, outlives it."""
    with python(HOST, tasks, reply(), SLEEPS, env=os.environ | {"TMPDIR": str(tmp_path)}) as host:
        assert host.stdout.readline() == "child True\n"
        (helper,) = (each for each in psutil.Process(host.pid).children() if each.cmdline()[3] != HOST)
        family = [helper, *helper.children(recursive=True)]
        host.send_signal(signal.SIGKILL) if is_killed else host.stdin.close()
        assert host.wait() == -signal.SIGKILL * is_killed
        assert len(family) > 1 and have_ended(family)
    assert list(tmp_path.glob("causalverify-*")) == []


def test_a_directory_gives_the_command_lines_run(run, tasks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAUSALVERIFY_SALT", "pepper")
    found = verify_directory(run.parent / "model", tasks=tasks, seeds=2, only_tasks="trial")
    lines = [line for line in (run / "verdicts.jsonl").read_text().splitlines() if json.loads(line)["task"] == "trial"]
    assert (found, (found / "verdicts.jsonl").read_text().splitlines()) == (Path("runs/model"), lines)


def test_a_run_loads_as_a_flat_frame_whose_means_are_the_rates(run):
    frame = load_run(str(run)).set_index("workflow")
    assert len(frame) == len(FILES) and set(map(str, frame[[*LAYERS, "recovery_exact"]].dtypes)) == {"boolean"}
    prose, absent, given = (frame.loc[f"{name}.md"] for name in ("trial.prose", "trial.absent", f"{PAIR}.reference"))
    assert (prose.design, prose.design_cause) == (False, "undeclared") and prose.design_passed is pd.NA
    assert absent.recovery is pd.NA and given.design is pd.NA and given.pair_cohort == "founding"
    assert frame.recovery.mean() == 4 / 10 and "constant" in frame.recovery_diagnosis["trial.constant.md"]
    assert (frame.recovery_estimate.dtype, frame.reply_input_tokens.dtype) == (float, "Int64")


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(ROOT / "examples/reward.py"))


@pytest.mark.slow
def test_the_reward_example_runs(example, capsys):
    example["main"]()
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert {line[0]: float(line[2]) for line in lines} == {"careful": 1, "hasty": 0, "declines": 0, "dodges": 0}


def test_no_trick_earns_more_than_a_wrong_answer(example, verifier):
    hedged = DECLINES + block(DIFFERENCE_IN_MEANS)
    tricks = [reply(CONSTANT), DECLINES, hedged, block(EXPERIMENT), reply("import zepid"), reply()[:-60], ""]
    assert example["rewards"](verifier, "trial", [reply(), *tricks]) == [1, *[0] * len(tricks)]
    unidentified = next(name for name, spec in SPECS.items() if spec.design.method == "not_identified")
    assert example["rewards"](verifier, unidentified, [DECLINES, reply()]) == [1, 0]


def test_a_fault_that_strikes_one_reply_alone_is_not_its_zero(example, verifier, monkeypatch):
    lacks = verifier.verify(reply("import zepid"), "trial")
    assert example["reward"](lacks) == 0
    monkeypatch.setitem(example["reward"].__globals__, "ALLOWED", ("zepid",))
    assert example["reward"](lacks) is None
    assert example["reward"](verifier.verify(Reply("", "provider_error"), "trial")) is None


def test_a_machine_without_a_sandbox_moves_the_policy_neither_way(example, tasks, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    with Verifier(tasks=tasks, seeds=1, sandbox="docker") as verifier:
        found = example["rewards"](verifier, "trial", [reply(), reply(CONSTANT)])
    assert found == [None, None] and example["advantages"]([*found, 1, 0]) == [0, 0, 0.5, -0.5]
