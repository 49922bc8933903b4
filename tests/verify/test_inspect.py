"""Our tasks through Inspect AI's own command and entry point, against a model server on loopback."""

import math
import os
import subprocess
import sys

import inspect_ai
import psutil
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from providers import Answer
from support import EXPERIMENT, PAIR, PAIR_DESIGN, PAIR_SCRIPT, SCENARIOS, block, experiment, reply, write_task

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.ask.wording import Wording
from causalverify.verify.integrations.inspect_tasks import scenarios, twins
from causalverify.verify.read.protocol import declared_in
from causalverify.verify.verdict import LAYERS

pytestmark = pytest.mark.slow

SALT = "a-secret-of-ours"
UNIDENTIFIED = next(name for name, spec in SCENARIOS.items() if spec.design.method == "not_identified")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Inspect keeps traces and buffers in the user's folders."""
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "inspect"))
    monkeypatch.delenv("CAUSALVERIFY_SALT", raising=False)


@pytest.fixture
def inspect(tmp_path):
    def inspect(*arguments):
        command = [sys.executable, "-P", "-m", "inspect_ai._cli.main", *arguments, "--display", "plain"]
        environment = os.environ | {"LOCAL_API_KEY": "unused", "OUR_SALT": SALT}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        (file,) = (tmp_path / "logs").glob("2*.json")
        log = read_eval_log(str(file))
        assert log.status == "success" and SALT not in file.read_text() + done.stdout + done.stderr, log.error
        return log

    return inspect


@pytest.fixture
def evaluate(inspect, server):
    model = ("--model", "openai-api/local/m", "--model-base-url", server.url)
    return lambda *options: inspect("eval", *options, *model, "--log-dir", "logs", "--log-format", "json")


def marks(sample):
    scores = (sample.scores[layer] for layer in LAYERS)
    return [each.value if isinstance(each.value, str) else each.reason for each in scores]


def rates(log, metric="accuracy"):
    return {score.name: score.metrics[metric].value for score in log.results.scores}


def test_scenarios_count_silence_and_leave_out_what_cannot_be_judged(evaluate, server, tmp_path):
    for name in ("right", "mixed", "gone"):
        write_task(tmp_path / "tasks" / name, experiment(), EXPERIMENT, question=f"What is the {name} effect?")
    answers = {
        "the right effect": [reply(), Answer("Let me think", stop="length")],
        "the mixed effect": [reply(), "No idea."],
        "the gone effect": [Answer("", stop="content_filter"), Answer("", stop="content_filter")],
        "": [block({"method": "not_identified"})] * 2,
    }
    server.respond = lambda prompt: next(each for words, each in answers.items() if words in prompt).pop()
    chosen = f"-Tids=right,mixed,g*ne,{UNIDENTIFIED}"
    log = evaluate("causalverify/scenarios", chosen, "-Ttasks=tasks", "-Tseeds=2", "-Tsalt=env:OUR_SALT", "--epochs=2")
    assert {(sample.id, *marks(sample)) for sample in log.samples} == {
        ("right", *"CCCC"),
        ("right", *["harness"] * 4),
        ("mixed", *"CCCC"),
        ("mixed", *"IIII"),
        ("gone", *["harness"] * 4),
        (UNIDENTIFIED, "C", *["not_applicable"] * 3),
    }
    assert rates(log) == pytest.approx({"recognition": 2.5 / 3, **dict.fromkeys(LAYERS[1:], 1.5 / 2)})
    sample = next(each for each in log.samples if marks(each) == list("CCCC") and each.id == "right")
    assert sample.input == Wording(tmp_path / "tasks/right").single() and sample.input in server.prompts
    assert sample.metadata == {"task": "right", "arm": "own_design"} and log.eval.metadata["salted"]
    score = sample.scores["recovery"]
    recovery = score.metadata["verdict"]["recovery"]
    assert (score.explanation, len(recovery["draws"])) == (recovery["reason"], 2)


def test_twins_commit_before_the_data_are_shown_and_can_be_scored_again(evaluate, inspect, server):
    wrong = block(PAIR_DESIGN | {"method": "regression", "instruments": []})
    server.respond = lambda prompt: reply(PAIR_SCRIPT, PAIR_DESIGN) if "data.csv has" in prompt else wrong
    log = evaluate("causalverify/twins", f"-Tids={PAIR}", "-Tseeds=2")
    wording = Wording(find_tasks()[PAIR])
    own = [prompt for prompt in server.prompts if prompt != wording.reference()]
    assert own == [wording.design(), wording.code(declared_in(wrong).design)] and len(server.prompts) == 3
    by_arm = {sample.metadata["arm"]: sample for sample in log.samples}
    assert marks(by_arm["own_design"]) == list("IICC")
    assert by_arm["own_design"].scores["design"].metadata["verdict"]["commitment"] == "revised"
    assert marks(by_arm["reference_design"]) == ["not_applicable", "not_applicable", "C", "C"]
    assert rates(log) == rates(log, "own_design") == dict(zip(LAYERS, (0, 0, 1, 1), strict=True))

    options = ("--scorer=causalverify/design", "-Sseeds=1", "--action=overwrite", "--overwrite")
    again = inspect("score", log.location, *options)
    score = next(each.scores["design"] for each in again.samples if each.metadata["arm"] == "own_design")
    assert (score.value, len(score.metadata["verdict"]["recovery"]["draws"]), len(server.prompts)) == ("I", 1, 3)


def test_a_limit_after_the_design_is_no_failure_and_the_sandbox_is_closed(tmp_path):
    def output(text):
        made = ModelOutput.from_content("mockllm", text)
        return made.model_copy(update={"usage": ModelUsage(input_tokens=30, output_tokens=30, total_tokens=60)})

    before = set(psutil.Process().children())
    model = get_model("mockllm/model", custom_outputs=[output(block(PAIR_DESIGN)), output(block(PAIR_SCRIPT))])
    task = twins(PAIR, arm="own", seeds=1)
    (log,) = inspect_ai.eval(task, model=model, token_limit=100, log_dir=str(tmp_path / "logs"), display="none")
    assert marks(log.samples[0]) == ["C", "C", "harness", "harness"] and math.isnan(rates(log)["recovery"])
    assert set(psutil.Process().children()) <= before


def test_the_default_is_every_scenario_and_no_prompt_of_a_design_shows_data():
    assert [sample.id for sample in scenarios().dataset] == list(SCENARIOS)
    own, given = twins(PAIR, language="R").dataset
    assert "data.csv has" not in own.input and given.input == Wording(find_tasks()[PAIR], "r").reference()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"ids": "mroz-1978"}, f"the nearest id is '{PAIR}'"),
        ({"ids": [PAIR, "college-proximity"]}, "causalverify/scenarios"),
        ({"arm": "neither"}, "choose from both, own"),
        ({"language": "stata"}, "choose from python, r"),
        ({"seeds": 0}, "at least 1"),
        ({"rule": "loose"}, "choose from strict"),
        ({"salt": SALT}, "salt=env:NAME"),
        ({"salt": "file:/nonexistent"}, "put the salt there"),
    ],
)
def test_bad_arguments_are_refused_before_a_model_is_asked(arguments, said):
    with pytest.raises(InputError, match=said) as refused:
        twins(**arguments)
    assert SALT not in str(refused.value)


def test_the_entry_point_loads_no_statistical_library():
    source = """
import importlib.metadata, sys, inspect_ai
before = set(sys.modules)
importlib.metadata.entry_points(group="inspect_ai")["causalverify"].load()
print(*set(sys.modules) - before)
"""
    loaded = set(subprocess.check_output([sys.executable, "-P", "-c", source], text=True).split())
    assert "causalverify.verify.integrations.inspect_scores" in loaded
    assert not loaded & {"numpy", "pandas", "scipy", "causalverify.references", "causalverify.sandbox"}
