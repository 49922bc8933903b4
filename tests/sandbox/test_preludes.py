"""Warm-up steps only save time; the step before each run is part of the harness."""

import pytest

from causalverify.sandbox import Job, Prelude, SandboxError

MARKS = "import sys; print(*sorted(name for name in vars(sys) if name.startswith('mark_')))"
STAMP = "import os, sys; sys.stamp = os.urandom(8).hex()"


def mark(name):
    return f"import sys; sys.mark_{name} = 1\n"


def test_jobs_share_leading_steps_and_see_no_others(warm):
    script = MARKS + "; print(sys.stamp)"
    first, second = (warm.says(script, prelude=Prelude((STAMP, mark(name)))).split() for name in "ab")
    assert (first[0], second[0]) == ("mark_a", "mark_b")
    assert first[1:] == second[1:]
    assert warm.says(MARKS) == ""


def test_a_cold_run_takes_no_steps(cold):
    assert cold.says(MARKS, prelude=Prelude((mark("a"),))) == ""


@pytest.mark.parametrize(
    "unfit",
    [
        "raise ValueError",
        "raise SystemExit",
        "import os; os._exit(0)",
        "import threading, time; threading.Thread(target=time.sleep, args=[30]).start()",
        "sys.file = open(sys.executable, 'rb')",
        "import mmap; sys.memory = mmap.mmap(-1, 4096)",
        "import multiprocessing; sys.lock = multiprocessing.get_context('fork').Lock()",
    ],
)
def test_an_unfit_step_is_left_out(warm, unfit):
    assert warm.says(MARKS, prelude=Prelude((mark("a"), mark("b") + unfit, mark("c")))) == "mark_a mark_c"


def test_what_a_step_prints_or_writes_is_not_in_the_run(warm):
    step = mark("a") + "print('noise'); open(__import__('os').path.expanduser('~/cache'), 'w').close()"
    assert warm.says(
        MARKS + "; import os; print(os.path.exists(os.path.expanduser('~/cache')))", prelude=Prelude((step,))
    ).split() == [
        "mark_a",
        "False",
    ]


def test_an_interpreter_that_was_dropped_is_made_again(warm):
    names = [f"n{number}" for number in [*range(40), 0]]
    assert [warm.says(MARKS, prelude=Prelude((mark(name),))) for name in names] == [f"mark_{name}" for name in names]


def test_more_steps_than_interpreters_are_kept(warm):
    steps = tuple(mark(f"n{number}") for number in range(50))
    script = "def down(n): return n and down(n - 1)\ndown(990)\n" + MARKS
    assert len(warm.says(script, prelude=Prelude(steps)).split()) == 50


@pytest.mark.parametrize(("each_run", "distinct"), [("", 2), ("import numpy; numpy.random.seed(1)", 1)])
def test_numpy_is_seeded_afresh_unless_the_prelude_seeds_it(warm, each_run, distinct):
    job = Job("import numpy; print(numpy.random.rand())", [{}, {}], prelude=Prelude(("import numpy.random",), each_run))
    assert len({float(outcome.stdout) for outcome in warm.run(job)}) == distinct


def test_the_step_before_each_run_is_confined_and_keeps_its_files(either):
    each_run = "import os, sys; sys.log = open('log', 'w'); os.write(3, open('/proc/self/status', 'rb').read())"
    heard = []
    script = "import sys; sys.log.write('1'); sys.log.flush(); print(open('log').read())"
    assert either.says(script, prelude=Prelude(each_run=each_run), on_message=lambda m: heard.append(m) or b"") == "1"
    assert b"Seccomp:\t2" in heard


def test_it_is_not_repeated_in_a_subprocess(either):
    script = MARKS + f"; import subprocess; subprocess.run([sys.executable, '-c', {MARKS!r}])"
    assert either.says(script, prelude=Prelude(each_run=mark("a"))) == "mark_a"


@pytest.mark.parametrize(
    ("each_run", "said"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("(", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(0)", "exit code 0"),
        ("import os; os.abort()", "exit code -6"),
    ],
)
def test_its_failure_is_never_the_scripts(either, each_run, said):
    with pytest.raises(SandboxError, match=said):
        either.once("print(1)", prelude=Prelude(each_run=each_run))
    assert either.says("print(1)") == "1"


def test_its_failure_does_not_cost_other_jobs_their_warm_interpreters(warm):
    before = warm.says("import sys; print(sys.stamp)", prelude=Prelude((STAMP,)))
    with pytest.raises(SandboxError):
        warm.once("", prelude=Prelude(each_run="1 / 0"))
    assert warm.says("import sys; print(sys.stamp)", prelude=Prelude((STAMP,))) == before
