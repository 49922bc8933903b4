import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest
from support import (
    DIFFERENCE_IN_MEANS,
    EXPERIMENT,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    causalverify,
    command,
    experiment,
    invoke,
    reply,
    verdicts,
    write_files,
    write_task,
)

from causalverify.verify.cli import main

HOSTILE = "\x1b]0;owned\x07[bold red]text[/nothing]"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    for name in ("trial", "second"):
        write_task(root / "tasks" / name, experiment(), EXPERIMENT)
    files = {
        "good/trial.md": reply(),
        "good/second.py": DIFFERENCE_IN_MEANS,
        "[red]bad/trial.1.md": reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"')),
        "[red]bad/trial.2.md": reply(
            f"print({HOSTILE!r})  # {HOSTILE}\nraise KeyError", EXPERIMENT | {"outcome": HOSTILE}
        ),
        "[red]bad/trial.3.md": reply(f"raise Exception({HOSTILE!r})"),
    }
    done = causalverify("verify", write_files(root / "workflows", files), "--tasks", "tasks", cwd=root)
    assert done.returncode == 0, done.stderr
    return root, root / "runs" / "workflows", done


def test_verify_prints_progress_the_table_and_the_failures(study):
    _, run, done = study
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["good", "2", "1/2", "50%", "1/2", "50%", "2/2", "100%", "2/2", "100%"] in rows
    assert ["[red]bad", "3", "3/3", "100%", "2/3", "67%", "1/3", "33%", "0/3", "0%"] in rows
    assert "with its sign reversed" in done.stdout and "[red]bad: second" in done.stdout
    assert "5/5" in done.stderr
    assert done.stdout.startswith(invoke("report", run).stdout)


def test_a_terminal_gets_a_progress_bar(study, tmp_path):
    screen, terminal = pty.openpty()
    arguments = command("verify", "workflows/good/trial.md", "--tasks", "tasks", "--out", tmp_path)
    subprocess.run(arguments, cwd=study[0], stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"Verifying" in os.read(screen, 10_000)
    assert [(each["model"], each["recovery"]["passed"]) for each in verdicts(tmp_path).values()] == [("good", True)]


def test_a_models_text_stays_text(study):
    _, run, done = study
    for output in (done.stdout, invoke("show", run, "trial.2").stdout, invoke("show", run, "trial.3").stdout):
        assert "\x1b" not in output and r"\x1b]0;owned\x07[bold red]text[/nothing]" in output


@pytest.mark.slow
def test_letters_that_the_outputs_code_page_lacks_stop_nothing(tmp_path):
    write_task(tmp_path / "tasks" / "trial", experiment(), EXPERIMENT, question="β: how large?")
    write_files(tmp_path / "m", {"trial.py": "raise ValueError('β')"})
    as_on_windows = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "errors": "replace"}
    for arguments in ("verify m --tasks tasks --out run", "show run m/trial.py", "report run"):
        ended = causalverify(*arguments.split(), **as_on_windows)
        assert (ended.returncode, r"ValueError: \u03b2" in ended.stdout) == (0, True), ended.stderr
    assert "β: " in causalverify("prompt", "tasks/trial", **as_on_windows).stdout


def test_show_explains_one_verdict(study):
    root, run, _ = study
    text = invoke("show", run, root / "workflows/[red]bad/trial.1.md").stdout
    for part in ("sign_flipped", "draw 4", "faithful: no", "import csv", '{"estimate": -'):
        assert part in text
    assert json.loads(invoke("show", run, "second", "--json").stdout) == verdicts(run)["good/second.py"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "runs/workflows", "good/trail.md"], "nearest is 'good/trial.md'"),
        (["show", "tasks", "trial.md"], "not a run folder"),
        (["report", "nowhere"], "not a run folder"),
        (["verify", "nowhere"], "does not exist"),
        (["verify", "tasks"], "holds no workflow"),
        (["verify", "workflows", "--seeds", "0"], "--seeds"),
        (["verify", "workflows", "--sandbox", "none"], "'docker', 'landlock'"),
        (["verify", "workflows", "--tasks", "tasks", "--out", "tasks/trial/data.csv"], "choose another --out"),
        (["reference", "benefit-gap"], "nearest id is 'benefit-cap'"),
    ],
)
def test_bad_usage_exits_with_2_and_a_remedy(study, monkeypatch, arguments, message):
    monkeypatch.chdir(study[0])
    result = invoke(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_what_cannot_be_judged_exits_with_3(tmp_path):
    write_files(tmp_path, {"w/m/benefit-cap.py": "import tensorflow"})
    result = invoke("verify", tmp_path / "w", "--out", tmp_path / "run")
    assert result.exit_code == 3 and "Could not judge" in result.stdout


def test_reference_and_tasks_print_json(study):
    tasks = study[0] / "tasks"
    means = experiment().groupby("d").y.mean()
    for arguments in ([tasks / "trial"], ["trial", "--tasks", tasks]):
        found = json.loads(invoke("reference", *arguments, "--json").stdout)
        assert (list(found), found["estimate"], found["nobs"]) == (
            ["estimate", "se", "nobs"],
            pytest.approx(means[1] - means[0]),
            200,
        )
    listed = json.loads(invoke("tasks", "--tasks", tasks, "--json").stdout)
    assert {"id": "trial", "kind": "data", "method": "experiment"} in listed
    assert {"did", "iv", "matching", "rdd"} <= {each["method"] for each in listed}


@pytest.mark.slow
def test_doctor_tries_the_sandbox():
    result = invoke("doctor")
    assert result.exit_code == 0 and "holds" in result.stdout and "FAILS" not in result.stdout


def test_help_explains_every_command_and_option():
    commands, listing = [*main.commands.values()], invoke("--help").stdout
    assert [each.name for each in commands if f"\n  {each.name} " not in listing] == []
    commands += [inner for each in commands for inner in getattr(each, "commands", {}).values()]
    options = [(each.name, option) for each in commands for option in each.params if isinstance(option, click.Option)]
    assert len(options) > 100 and [(name, option.name) for name, option in options if not option.help] == []


def test_help_loads_no_library():
    code = "import sys; from causalverify.verify.cli import main; main(['verify', '--help'], standalone_mode=False)"
    check = "; sys.exit(bool({'numpy', 'pydantic', 'rich'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-P", "-c", code + check], capture_output=True).returncode == 0


def descendants(pid):
    children = [int(each) for file in Path(f"/proc/{pid}/task").glob("*/children") for each in read(file).split()]
    return [*children, *(each for child in children for each in descendants(child))]


def read(path):
    try:
        return path.read_text()
    except OSError:
        return ""


def is_alive(pid):
    return read(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def eventually(condition):
    for _ in range(2400):
        if condition():
            return True
        time.sleep(0.05)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_no_process_and_resumes(study, tmp_path, stop):
    files = {"a/trial.md": reply(), "b/trial.md": reply("import os, time\nos.fork()\ntime.sleep(150)")}
    arguments = ["verify", write_files(tmp_path / "w", files), "--tasks", study[0] / "tasks", "--out", tmp_path / "run"]
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as process:
        try:
            assert eventually((tmp_path / "run/workflows/a/trial.md/verdict.json").exists)
            started = descendants(process.pid)
        finally:
            process.send_signal(stop)
        said = process.stderr.read()
    assert started and eventually(lambda: not any(map(is_alive, started)))
    assert "stopped early" in invoke("report", tmp_path / "run").stdout
    if stop == signal.SIGINT:
        assert (process.returncode, "Traceback" in said, list(verdicts(tmp_path / "run"))) == (
            130,
            False,
            ["a/trial.md"],
        )
    write_files(tmp_path / "w", {"b/trial.md": reply()})
    assert "Scripts run: 1." in invoke(*arguments).stdout
    assert [each["recovery"]["passed"] for each in verdicts(tmp_path / "run").values()] == [True, True]


def test_a_newcomers_slips_are_explained_and_cost_no_verdict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_task(tmp_path / "mine/trial", experiment(), EXPERIMENT)
    write_files(
        tmp_path,
        {"replies/m/trial.md": reply(), "replies/m/broken.md": reply(), "study/study.json": "", "study/runs/a": ""},
    )
    invoke("verify", "replies", "--tasks", "mine", "--seeds", 1)
    before = verdicts(tmp_path / "runs/replies")
    slips = {
        "verify runs/replies": "holds results, and not replies",
        "verify study": "holds results, and not replies",
        "verify replies": "give --tasks mine again",
        "verify replies --task mine/trial": "as --tasks",
        "verify replies --tasks pension-plans": "`verify --task`",
        "verify replies --tasks mine/trial/task.toml": "is no folder",
        "freeze runs/replies": "and then a new folder",
    }
    for line, remedy in slips.items():
        done = invoke(*line.split())
        assert (done.exit_code, remedy in done.stderr) == (2, True), done.output
    assert verdicts(tmp_path / "runs/replies") == before and before["m/trial.md"]["recovery"]["passed"]
    assert "1 of them could not be judged" in invoke("freeze", "runs/replies", "mine-frozen").stdout


def test_a_design_that_was_never_committed_is_pointed_out(tmp_path):
    write_files(tmp_path, {f"replies/m/{PAIR}.md": reply(PAIR_SCRIPT, PAIR_DESIGN)})
    done = invoke("verify", tmp_path / "replies", "--out", tmp_path / "run", "--seeds", 1)
    assert "did not commit before the data were shown\n  m: 1 of 1" in done.stdout


def test_two_folders_of_one_name_get_a_run_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = "a/replies/m/benefit-cap.md", "a/replies/n/benefit-cap.md", "b/replies/m/benefit-cap.md"
    write_files(tmp_path, dict.fromkeys(files, "No code."))
    for name in "abab":
        assert invoke("verify", f"{name}/replies", "--seeds", 1).exit_code == 0
    runs = {run.name: list(verdicts(run)) for run in (tmp_path / "runs").iterdir()}
    assert runs == {"replies": ["m/benefit-cap.md", "n/benefit-cap.md"], "replies-2": ["m/benefit-cap.md"]}
