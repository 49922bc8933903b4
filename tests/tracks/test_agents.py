"""Agents of the track discovery: a model that calls tools through `ask`, and a script in the sandbox."""

import json
import re
from pathlib import Path

import pytest
from providers import TOKENS_OUT, Answer
from support import block, invoke, verdicts, write_files

from causalverify.verify.tracks.discovery.baselines import BASELINES

ITEM, SCRIPTED = "discovery-basic-sequential-01", "discovery-script-one-experiment-01"
REFERENCE = BASELINES["reference"].reply
(EXAMPLE,) = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/tracks/discovery.md").read_text(), re.S
)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ask(server, *more):
    return invoke(
        "ask",
        ITEM,
        "--track",
        "discovery",
        "--model",
        "m",
        "--base-url",
        server.url,
        "--out",
        "replies",
        "--retries",
        0,
        *more,
    )


def verified(*more):
    done = invoke("verify", "replies", "--track", "discovery", "--out", "run", *more)
    return verdicts(Path("run")), done


def test_a_model_plays_an_episode_that_resumes_and_replays(server):
    server.respond = lambda prompt: Answer("down", status=400) if "Action 2:" in prompt else REFERENCE(prompt)
    assert ask(server).exit_code == 3 and verified()[0][f"m/{ITEM}.md"]["score"]["status"] == "harness"
    server.respond = REFERENCE
    assert ask(server).exit_code == 0 and ask(server).exit_code == 0
    (verdict,) = verified()[0].values()
    steps = verdict["score"]["values"]["steps"]
    assert verdict["score"]["marks"]["parents"]["passed"] and len(server.prompts) == steps + 1
    assert (verdict["reply"]["status"], verdict["reply"]["output_tokens"]) == ("complete", steps * TOKENS_OUT)
    replayed = [json.loads(line) for line in invoke("replay", "run", ITEM).stdout.splitlines()]
    assert [each["result"] for each in replayed[:-1]] == list(
        map(json.loads, re.findall("^Result: (.*)", server.prompts[-1], re.M))
    )


@pytest.mark.parametrize(
    ("reply", "cause", "requests"), [("Hello.", "illegal_action", 3), ('{"action": "budget"}', "step_limit", 60)]
)
def test_a_model_that_never_submits_is_stopped(server, reply, cause, requests):
    server.respond = lambda prompt: reply
    assert ask(server).exit_code == 0 and len(server.prompts) == requests
    assert verified()[0][f"m/{ITEM}.md"]["score"]["cause"] == cause


def test_a_cut_off_step_is_not_judged_and_is_asked_again_with_more_tokens(server):
    server.respond = lambda prompt: Answer("Let me think", "length") if "Action 1:" in prompt else REFERENCE(prompt)
    ask(server, "--max-tokens", 10)
    assert verified()[0][f"m/{ITEM}.md"]["score"]["status"] == "harness"
    server.respond = REFERENCE
    ask(server, "--max-tokens", 100)
    assert verified()[0][f"m/{ITEM}.md"]["score"]["marks"]["parents"]["passed"]
    assert sum("Action 1:" not in prompt for prompt in server.prompts) == 1


def test_an_episode_can_be_played_through_prompts(tmp_path):
    for _ in range(30):
        invoke("prompts", ITEM, "--track", "discovery", "--model", "m", "--out", "replies")
        for line in map(json.loads, (tmp_path / "replies/m/prompts.jsonl").read_text().splitlines()):
            write_files(tmp_path / "replies/m", {line["reply_file"]: REFERENCE(line["prompt"])})
    assert verified()[0][f"m/{ITEM}.md"]["score"]["marks"]["parents"]["passed"]


def test_a_script_gets_the_score_of_the_same_actions_as_tools_and_is_not_run_twice(tmp_path):
    invoke(
        "ask",
        ITEM,
        ITEM.replace("basic", "script"),
        "--track",
        "discovery",
        "--model",
        "baseline/reference",
        "--out",
        "replies",
    )
    found, done = verified()
    tools, script = found.values()
    assert tools["score"] == script["score"] and script["language"] == "python" and "Scripts run: 1." in done.stdout
    assert invoke("replay", "run", script["workflow"]).stdout == invoke("replay", "run", tools["workflow"]).stdout != ""
    assert '"action": "experiment"' in invoke("show", "run", script["workflow"]).stdout
    assert "Scripts run: 0." in verified()[1].stdout
    invoke("report", "run")
    assert "baseline/reference (script)" in (tmp_path / "run/figures/discovery-budget.svg").read_text()


def test_each_way_a_script_can_end_is_recorded(tmp_path):
    scripts = {
        "example": EXAMPLE,
        "late-crash": re.sub(r"(\{name: b .*?\})", r"__import__('pandas').Series(\1)", EXAMPLE) + "1 / 0",
        "crashed": "import lab\ntry: lab.act({'action': 'observe', 'n': 2000})\nexcept lab.Refused: 1 / 0",
        "crashed.2": "raise ConnectionRefusedError",
        "no_submission": "print('Bok')",
        "overspent": "import lab\nlab.act({'action': 'observe', 'n': 2000})",
        "illegal_action": "import os\nwhile os.write(3, b'\\xff{{\\n') and b'over' not in os.read(3, 999): pass",
        "step_limit": "import lab\nwhile True:\n    try: lab.act({'action': 'budget'})\n    except BaseException: pass",
        "cpu_limit": "while True: pass",
        "peeks": "import causalverify.verify.tracks.discovery",
        "absent": "import pymc",
    }
    write_files(tmp_path / "replies", {f"{name}/{SCRIPTED}.md": block(code) for name, code in scripts.items()})
    write_files(tmp_path / "replies", {f"no_script/{SCRIPTED}.md": block("x <- 1", "r")})
    found = {each["model"]: each["score"] for each in verified("--cpu-seconds", 2)[0].values()}
    assert found.pop("example") == found["late-crash"] and found.pop("late-crash")["status"] == "valid"
    assert found.pop("absent")["status"] == "harness" and "No module named" in found.pop("peeks")["reason"]
    assert [each["cause"] for each in found.values()] == [name.removesuffix(".2") for name in found] and len(found) == 8


@pytest.mark.parametrize(
    ("reply", "status"), [(block("1 / 0") + "This works since", "invalid"), ("```python\nx = (", "harness")]
)
def test_a_cut_off_excuses_no_whole_script_that_crashes(server, reply, status):
    server.respond = lambda prompt: Answer(reply, "length")
    invoke("ask", SCRIPTED, "--track", "discovery", "--model", "m", "--base-url", server.url, "--out", "replies")
    assert verified()[0][f"m/{SCRIPTED}.md"]["score"]["status"] == status


def test_without_a_sandbox_a_script_is_not_judged(tmp_path, monkeypatch):
    write_files(tmp_path / "replies/m", {f"{SCRIPTED}.py": EXAMPLE})
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")
    found, done = verified("--sandbox", "docker")
    assert done.exit_code == 3 and found[f"m/{SCRIPTED}.py"]["score"]["status"] == "harness"
