"""Draws, result files and the message pipe."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from causalverify import InputError
from causalverify.sandbox import Job, Limits, SandboxError, open_backend

PIPE = "import os, socket, time\npipe = socket.socket(fileno=3).makefile('rwb', buffering=0)\n"


def test_draws_run_in_order_and_stop_at_the_first_failure(anywhere):
    outcomes = anywhere.run(Job("print(6 // int(open('n').read()))", [{"n": n} for n in (b"1", b"2", b"0", b"3")]))
    assert [(each.status, each.stdout) for each in outcomes] == [("ok", b"6\n"), ("ok", b"3\n"), ("error", b"")]
    assert anywhere.run(Job("", [])) == []


def test_files_read_names_only_those_that_were(anywhere):
    outcome = anywhere.once("import os; open('a').read(); os.stat('b'); os.listdir()", {"a": b"1", "b": b"2"})
    assert outcome.files_read == ("a",)


def test_jobs_from_threads_do_not_mix(anywhere):
    with ThreadPoolExecutor(4) as threads:
        said = threads.map(lambda n: anywhere.says("print(open('n').read())", {"n": b"%d" % n}), range(12))
    assert list(said) == list(map(str, range(12)))


@pytest.mark.parametrize(
    ("make", "result", "problem"),
    [
        ("open(name, 'w').write('1')", b"1", None),
        ("pass", None, None),
        ("os.symlink('script.py', name)", None, "is a link"),
        ("os.mkfifo(name)", None, "is not a regular file"),
        ("os.mkdir(name)", None, "is not a regular file"),
        ("socket.socket(socket.AF_UNIX).bind(name)", None, "is not a regular file"),
        ("open(name, 'w').truncate(5 * 2**20)", None, "is larger than 4 MB"),
        ("os.open(name, os.O_CREAT, 0)", None, "cannot be opened"),
    ],
)
def test_result_files(box, make, result, problem):
    if box.name == "landlock" and "bind" in make:
        problem = None  # no socket gets a name there
    outcome = box.once(f"import os, socket; name = 'out.json'; {make}", result_file="out.json")
    assert (outcome.status, outcome.result, outcome.result_problem) == ("ok", result, problem)


@pytest.mark.parametrize(
    "fields",
    [
        *({"draws": [{name: b""}]} for name in ("../x", "/tmp/x", "", "script.py", "a\0", "x" * 256)),
        {"draws": [{"a": "text"}]},
        {"result_file": "folder/result.json"},
        {"limits": Limits(files=0)},
        {"limits": Limits(wall_seconds=float("nan"))},
        {"language": "julia"},
    ],
)
def test_a_malformed_job_is_refused(warm, fields):
    with pytest.raises(SandboxError, match=r"cannot|must|give a number"):
        warm.run(Job(**{"script": "", "draws": [{}], **fields}))


def test_an_unknown_back_end_lists_the_choices():
    with pytest.raises(InputError, match="auto, namespaces, docker, landlock"):
        open_backend("none")


def test_each_line_gets_its_answer(anywhere):
    script = PIPE + "pipe.write(b'a\\nb'); pipe.write(b'c\\n'); print(pipe.readline(), pipe.readline())"
    assert anywhere.says(script, on_message=bytes.upper) == r"b'A\n' b'BC\n'"


def test_a_long_line_goes_both_ways(anywhere):
    script = "s = __import__('socket').socket(fileno=3); s.sendall(bytes(2**20) + b'\\n')\n"
    assert anywhere.says(script + "print(len(s.makefile().readline()))", on_message=bytes) == str(2**20 + 1)


def test_lines_written_just_before_the_end_are_delivered(anywhere):
    heard = []
    anywhere.says(PIPE + "for n in range(200): pipe.write(b'%d\\n' % n)", on_message=lambda m: heard.append(m) or b"")
    assert heard == [b"%d" % n for n in range(200)]


def test_a_slow_answer_does_not_use_up_the_wall_time(warm):
    script = PIPE + "pipe.write(b'\\n'); pipe.readline(); time.sleep(0.15); print('on')"
    assert warm.says(script, limits=Limits(wall_seconds=1), on_message=lambda _: time.sleep(1.1) or b"") == "on"


@pytest.mark.parametrize("flood", ["os.write(3, bytes(2**21))", "os.write(3, b'\\n' * 64); time.sleep(30)"])
def test_messages_and_unread_answers_count_as_output(warm, flood):
    outcome = warm.once(PIPE + flood, limits=Limits(output_mb=1), on_message=lambda _: bytes(2**17))
    assert outcome.status == "output_limit"


@pytest.mark.parametrize("kind", [ValueError, FileNotFoundError, KeyboardInterrupt])
def test_what_the_answering_function_raises_comes_back_unchanged(warm, kind):
    def refuse(_):
        raise kind("mine")

    with pytest.raises(kind, match="mine"):
        warm.once(PIPE + "pipe.write(b'\\n'); pipe.readline()", on_message=refuse)
    assert warm.says("print(1)") == "1"


@pytest.mark.parametrize("answer", [b"two\nlines", "text", None])
def test_an_answer_must_be_one_line_of_bytes(warm, answer):
    with pytest.raises(SandboxError, match="one line of bytes"):
        warm.once(PIPE + "pipe.write(b'\\n'); pipe.readline()", on_message=lambda _: answer)
