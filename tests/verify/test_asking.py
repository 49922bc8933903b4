"""`ask`, through Inspect AI and the providers' own clients, against a server on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
from providers import TOKENS_IN, TOKENS_OUT, Answer
from support import (
    DIFFERENCE_IN_MEANS,
    EXPERIMENT,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    block,
    causalverify,
    command,
    experiment,
    invoke,
    reply,
    verdicts,
    write_task,
)

from causalverify.verify.ask.request import folder_for
from causalverify.verify.run import Options, verify
from causalverify.verify.verdict import LAYERS

KEY = "sk-test-0123456789abcdefghij"


@pytest.fixture
def ask(server, tmp_path):
    """Asks for the task `trial` unless others are named."""
    write_task(tmp_path / "tasks/trial", experiment(), EXPERIMENT, question="What does d do to y?")

    def ask(*options, model="m", url=None):
        places = ("--out", tmp_path / "out", "--tasks", tmp_path / "tasks", "--base-url", url or server.url)
        return invoke("ask", "--model", model, *places, *options)

    return ask


@pytest.fixture
def scored(tmp_path):
    def scored():
        verify(tmp_path / "out", Options(out=tmp_path / "run", tasks=tmp_path / "tasks", seeds=2))
        return verdicts(tmp_path / "run")

    return scored


def outcomes(verdict):
    return [verdict[layer]["cause"] or verdict[layer]["passed"] for layer in LAYERS]


def call_of(tmp_path, name="trial.ask/answer"):
    return json.loads((tmp_path / f"out/m/{name}.json").read_text())


def in_turn(*answers):
    remaining = list(answers)
    return lambda prompt: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def test_a_reply_is_stored_as_plain_files_and_verified(server, ask, scored, tmp_path):
    server.respond = lambda prompt: reply()
    assert ask("--max-tokens", 99, "--temperature", 0.5).exit_code == 0
    assert (tmp_path / "out/m/trial.md").read_text() == reply()
    assert (tmp_path / "out/m/trial.ask/answer.prompt.txt").read_text() == server.prompts[0] + "\n"
    assert (server.requests[0]["model"], server.requests[0]["max_tokens"], server.requests[0]["temperature"]) == (
        "m",
        99,
        0.5,
    )
    (verdict,) = scored().values()
    assert outcomes(verdict) == [True] * 4
    assert verdict["reply"] == {
        "status": "complete",
        "stop_reason": "stop",
        "input_tokens": TOKENS_IN,
        "output_tokens": TOKENS_OUT,
    }


@pytest.mark.parametrize(
    "model", ["openai/gpt-4o", "openai/gpt-5", "anthropic/claude-sonnet-4-5", "google/gemini-2.5-pro"]
)
@pytest.mark.parametrize(("stop", "status"), [("stop", "complete"), ("length", "cut_off")])
@pytest.mark.parametrize("limit", [(), ("--max-tokens", 500)])
def test_each_provider_works_through_its_own_client(server, ask, tmp_path, model, stop, status, limit):
    server.respond = lambda prompt: Answer("Some words.", stop)
    done = ask("--name", "m", *limit, model=model, url=server.url if "openai" in model else server.root)
    assert done.exit_code == 0, done.output
    assert (tmp_path / "out/m/trial.md").read_text() == "Some words."
    assert (call_of(tmp_path)["status"], call_of(tmp_path)["output_tokens"]) == (status, TOKENS_OUT)


@pytest.mark.parametrize("model", ["m", "openai/gpt-4o", "anthropic/claude-sonnet-4-5", "google/gemini-2.5-pro"])
def test_retries_are_bounded_with_every_client(server, ask, model):
    server.respond = lambda prompt: Answer("Slow down.", status=429)
    done = ask("--retries", 2, "--max-tokens", 500, model=model, url=server.root if model[0] in "ag" else server.url)
    assert (done.exit_code, len(server.prompts)) == (3, 3)


def test_a_pair_commits_its_design_before_it_sees_any_data(server, ask, scored, tmp_path):
    committed = tmp_path / f"out/m/{PAIR}.ask/commitment.json"
    seen = []

    def respond(prompt):
        seen.append(("data.csv" in prompt, committed.exists()))
        return block(PAIR_SCRIPT if "data.csv" in prompt else PAIR_DESIGN)

    server.respond = respond
    assert ask(PAIR, "--jobs", 1).exit_code == 0
    assert seen == [(False, False), (True, True), (True, True)]
    own, given = scored().values()
    assert (own["arm"], own["commitment"], outcomes(own)) == ("own_design", "kept", [True] * 4)
    assert own["design_sha256"] == json.loads(committed.read_text())["sha256"]
    assert (given["arm"], outcomes(given)) == ("reference_design", ["not_applicable"] * 2 + [True] * 2)


def test_prompts_writes_what_ask_sends(server, ask, tmp_path):
    server.respond = lambda prompt: block(PAIR_DESIGN)
    options = (PAIR, "trial", "lee-2008", "--confidence", "--language", "r")
    ask(*options)
    for _ in range(2):
        invoke("prompts", "--out", tmp_path / "own-way", "--tasks", tmp_path / "tasks", *options)
        (tmp_path / f"own-way/{PAIR}.ask/design.reply.md").write_text(block(PAIR_DESIGN))
    written = [file.read_text().removesuffix("\n") for file in (tmp_path / "own-way").glob("*.ask/*.prompt.txt")]
    assert sorted(written) == sorted(server.prompts) and len(written) == 5


def test_resuming_pays_for_nothing_twice(server, ask, scored):
    server.respond = lambda prompt: reply()
    for samples, paid in ((1, 1), (1, 1), (3, 3), (3, 3)):
        assert (ask("--samples", samples).exit_code, len(server.prompts)) == (0, paid)
    assert [each["sample"] for each in scored().values()] == ["2", "3", None]


@pytest.mark.parametrize("change", [("--confidence",), ("--language", "r"), ("--temperature", 1)])
def test_replies_to_other_prompts_or_settings_are_never_mixed(server, ask, change):
    ask()
    done = ask("--samples", 2, *change)
    assert (done.exit_code, len(server.prompts)) == (2, 1) and "another --out" in done.output


def test_a_workflow_of_the_users_own_is_left_alone(server, ask, tmp_path):
    (tmp_path / "out/m").mkdir(parents=True)
    (tmp_path / "out/m/trial.py").write_text("mine")
    assert (ask().exit_code, server.prompts, [file.name for file in (tmp_path / "out/m").iterdir()]) == (
        0,
        [],
        ["trial.py"],
    )


def test_no_more_requests_are_open_than_jobs(server, ask):
    server.respond = lambda prompt: Answer("Words.", delay=0.3)
    ask("--samples", 7, "--jobs", 3)
    assert (server.most_busy, len(server.prompts)) == (3, 7)


@pytest.mark.parametrize(
    "trouble", [Answer("Slow down.", status=429), Answer("Oops.", status=503), Answer(reply(), delay=2)]
)
def test_a_passing_fault_is_tried_again(server, ask, tmp_path, trouble):
    server.respond = in_turn(trouble, "Second.")
    assert ask("--timeout", 1).exit_code == 0
    assert ((tmp_path / "out/m/trial.md").read_text(), len(server.prompts)) == ("Second.", 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (Answer("Slow down.", status=429), "Slow down"),
        (Answer(reply(), delay=2), "(?i)time"),
        (Answer("No such model.", status=404), "No such model"),
        (Answer("Too long.", status=400, code="context_length_exceeded"), "Too long"),
        (Answer(body={"id": "1", "object": "chat.completion", "model": "m", "choices": []}), "."),
        (Answer(body="Gateway"), "Gateway"),
    ],
)
def test_a_providers_error_is_no_wrong_answer_and_is_asked_again(server, ask, scored, tmp_path, trouble, said):
    server.respond = lambda prompt: trouble
    assert ask("--retries", 0, "--timeout", 1).exit_code == 3
    assert re.search(said, call_of(tmp_path)["error"]) and not (tmp_path / "out/m/trial.md").exists()
    (verdict,) = scored().values()
    assert (outcomes(verdict), verdict["reply"]["status"]) == (["harness"] * 4, "provider_error")
    server.respond = lambda prompt: reply()
    assert ask().exit_code == 0 and outcomes(scored()["m/trial.md"]) == [True] * 4


def test_a_committed_design_is_scored_though_the_code_never_came(server, ask, scored):
    server.respond = lambda prompt: Answer("Down.", status=500) if "data.csv" in prompt else block(PAIR_DESIGN)
    ask(PAIR, "--arm", "own", "--retries", 0)
    assert outcomes(scored()[f"m/{PAIR}.md"]) == [True, True, "harness", "harness"]
    server.respond = lambda prompt: block(PAIR_SCRIPT)
    ask(PAIR, "--arm", "own")
    assert len(server.prompts) == 3 and outcomes(scored()[f"m/{PAIR}.md"]) == [True] * 4


def test_it_gives_up_on_a_provider_that_refuses_everything(server, ask):
    server.respond = lambda prompt: Answer("Bad key.", status=401)
    done = ask("--samples", 50, "--jobs", 1)
    assert (done.exit_code, len(server.prompts)) == (3, 6) and "50 of 50 still lack a reply" in done.output


@pytest.mark.parametrize("text", ["", None, " \n"])
def test_an_empty_reply_is_the_models_silence(server, ask, scored, text):
    server.respond = lambda prompt: Answer(text)
    assert (ask().exit_code, ask().exit_code, len(server.prompts)) == (0, 0, 1)
    (verdict,) = scored().values()
    assert (outcomes(verdict), verdict["reply"]["status"]) == (["undeclared", "undeclared", False, False], "empty")


WRONG = EXPERIMENT | {"outcome": "x"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["harness"] * 4),
        ("Let me think about", ["harness"] * 4),
        (reply(design=WRONG)[:-60], [True, False, "harness", "harness"]),
        (reply("import json") + "And now the", [True, True, "harness", "harness"]),
        (reply("raise ValueError") + "This shows", [True, True, False, False]),
        (reply(DIFFERENCE_IN_MEANS.replace("estimate =", "estimate = 1 +")) + "So", [True, True, True, False]),
        (reply() + "This shows", [True] * 4),
    ],
)
def test_a_cut_off_excuses_only_what_it_could_have_caused(server, ask, scored, text, expected):
    server.respond = lambda prompt: Answer(text, "length")
    ask()
    (verdict,) = scored().values()
    assert (outcomes(verdict), verdict["reply"]["status"]) == (expected, "cut_off")


def test_a_content_filter_is_the_providers_doing(server, ask, scored):
    server.respond = lambda prompt: Answer("", "content_filter")
    ask()
    assert [(outcomes(each), each["reply"]["status"]) for each in scored().values()] == [(["harness"] * 4, "filtered")]


def test_only_a_higher_limit_asks_again_for_a_cut_off_reply(server, ask, scored, tmp_path):
    server.respond = in_turn(Answer("Let me", "length"), Answer("So", "length"), block(PAIR_DESIGN), block(PAIR_SCRIPT))
    for limit, paid in ((10, 2), (10, 2), (20, 4), (30, 4)):
        ask(PAIR, "--arm", "own", "--max-tokens", limit)
        assert len(server.prompts) == paid
    assert (tmp_path / f"out/m/{PAIR}.ask/earlier/1/design.reply.md").read_text() == "Let me"
    assert [outcomes(each) for each in scored().values()] == [[True] * 4]


def test_an_edited_reply_is_marked_and_loses_its_excuse(server, ask, scored, tmp_path):
    server.respond = lambda prompt: Answer("Let me", "length")
    ask()
    (tmp_path / "out/m/trial.md").write_text("No idea.")
    (verdict,) = scored().values()
    assert (verdict["reply"]["status"], verdict["implementation"]["passed"]) == ("edited", False)


def test_a_repair_shows_the_scripts_own_error_and_nothing_else(server, ask, scored):
    broken = reply("raise KeyError('``` no such column')")
    server.respond = in_turn(broken, reply('print({"estimate": 5, "se": 1})'), block(DIFFERENCE_IN_MEANS))
    for _ in range(2):
        assert ask("--samples", 2, "--jobs", 1, "--repair").exit_code == 0
    first, _, repair = server.prompts
    assert repair.startswith(first) and broken.strip() in repair
    shown = repair.partition("That failed:")[2]
    assert "KeyError: '``` no such column'" in shown and not any(word in shown for word in ("reference", "0.", "1."))
    found = scored()
    assert (found["m/trial.md"]["round"], outcomes(found["m/trial.md"])) == (0, [True, True, False, False])
    assert (found["m/trial.repair.md"]["round"], found["m/trial.repair.md"]["sample"]) == (1, None)
    assert outcomes(found["m/trial.repair.md"]) == [True] * 4 and len(found) == 3


def test_a_fault_of_the_harness_is_not_put_to_the_model(server, ask):
    server.respond = lambda prompt: reply("import xgboost")
    done = ask("--repair")
    assert (done.exit_code, len(server.prompts)) == (3, 1) and "xgboost" in done.output


def test_a_stated_confidence_reaches_the_verdict(server, ask, scored):
    server.respond = lambda prompt: reply() + "\n**Confidence:** 85%" * ("Confidence: P" in prompt)
    ask("--confidence")
    assert scored()["m/trial.md"]["confidence"] == 0.85


@pytest.mark.slow
def test_no_key_is_written_or_printed_anywhere(server, ask, tmp_path):
    server.respond = in_turn(Answer(f"Incorrect key {KEY}, or sk-te****ghij.", status=400), f"Your key is {KEY}.")
    home = {"HOME": str(tmp_path / "home"), "XDG_DATA_HOME": str(tmp_path / "home"), "LOCAL_API_KEY": KEY}
    options = ("--tasks", "tasks", "--out", "out", "--samples", 2, "--jobs", 1, "--base-url", server.url)
    done = causalverify("ask", "--model", "m", *options, cwd=tmp_path, env=os.environ | home)
    assert done.returncode == 3 and KEY in server.headers[0] and "Incorrect key [removed]" in done.stdout
    everything = [
        done.stdout,
        done.stderr,
        *(file.read_text(errors="replace") for file in tmp_path.rglob("*") if file.is_file()),
    ]
    assert not any("sk-te" in text for text in everything)


def test_a_providers_key_does_not_go_to_a_local_server(server, ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(model="maker/small:latest")
    assert server.requests[0]["model"] == "maker/small:latest" and KEY not in server.headers[0]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_resumes_after_being_stopped(server, ask, tmp_path, how):
    server.respond = in_turn("One.", "Two.", Answer("Never heard.", delay=30), "Three.")
    options = ("--tasks", tmp_path / "tasks", "--out", tmp_path / "out", "--base-url", server.url)
    with subprocess.Popen(
        command("ask", "--model", "m", "--samples", 3, "--jobs", 1, *options), stderr=subprocess.PIPE
    ) as child:
        while len(server.prompts) < 3 and child.poll() is None:
            time.sleep(0.05)
        assert "another run is writing" in ask("--samples", 3).output
        child.send_signal(how)
        assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == (130 if how == signal.SIGINT else -how)
    ask("--samples", 3)
    assert sorted(file.read_text() for file in (tmp_path / "out/m").glob("*.md")) == ["One.", "Three.", "Two."]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--model", "anthropic/claude-sonnet-4-5"), "ANTHROPIC_API_KEY"),
        (("--model", "nobody"), "provider/model"),
        (("--model", "m", "--base-url", "localhost:8000"), "http://"),
        (("--model", "m", "--kind", "data"), "none of those tasks"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(server, tmp_path, options, said):
    done = invoke("ask", "lee-2008", "--out", tmp_path / "out", *options)
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, []) and said in done.output


def test_the_missing_extra_prints_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    assert 'pip install ".[ask]"' in invoke("ask", "lee-2008", "--model", "m", "--out", tmp_path).output


@pytest.mark.parametrize("name", ["../../up", "/etc/x", ".hidden", "__x", "a\\..\\b", "x:y\n"])
def test_a_models_name_stays_inside_the_directory_and_in_sight(tmp_path, name):
    parts = folder_for(tmp_path, name).relative_to(tmp_path).parts
    assert parts and not any(part.startswith((".", "__")) or ":" in part for part in parts)
