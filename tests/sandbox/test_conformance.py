"""What every back end must do, in both languages. After each test, the next job has to run unharmed.

Scripts aim only at what these tests made, and every flood ends by itself.
"""

import dataclasses
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from parts import need
from processes import descendants, eventually, first_processes, kill

import causalverify.references.analysis
from causalverify.sandbox import Job, Limits, SandboxError

MB = 2**20
HEADERS = {
    "python": """
import os, signal, socket, subprocess, sys, time
def attempt(action):
    try:
        action()
    except OSError:
        print("refused")
    else:
        print("worked")
""",
    "r": """
say <- function(...) writeLines(paste(...))
attempt <- function(action) say(tryCatch(
  if (isFALSE(action)) "refused" else "worked", error = function(e) "refused", warning = function(w) "refused"))
""",
}
READ = {"python": "attempt(lambda: open({!r}).read())\n", "r": "attempt(readLines({!r}, warn = FALSE))\n"}
WRITE = {"python": "attempt(lambda: open({!r}, 'a').close())\n", "r": "attempt(cat('', file = {!r}, append = TRUE))\n"}
SHELL = {"python": "os.system({!r})\n", "r": "system({!r})\n"}
NEXT = {"python": "open('result.json', 'w').write(open('n').read())", "r": "invisible(file.copy('n', 'result.json'))"}


class Suite:
    def __init__(self, host, language):
        self.host, self.name, self.language = host, host.name, language

    def job(self, scripts, draws=({},), **limits):
        script = scripts if isinstance(scripts, str) else scripts[self.language]
        return Job(HEADERS[self.language] + script, draws, self.language, Limits(**limits))

    def once(self, scripts, **limits):
        (outcome,) = self.host.run(self.job(scripts, **limits))
        return outcome

    def says(self, scripts):
        outcome = self.once(scripts)
        assert outcome.status == "ok", outcome.stderr.decode()
        return outcome.stdout.decode().split()

    def each(self, template, targets):
        return "".join(template[self.language].format(str(target)) for target in targets)

    def processes(self):
        """The worker's. Under Docker they are the engine's children, and are found by the container's label."""
        owner = self.host.process.pid
        roots = first_processes(owner) if self.name == "docker" else [owner]
        return {pid: status for root in roots for pid, status in descendants(root).items()}

    def marked(self, name):
        return [pid for pid, status in self.processes().items() if status["Name"] == [name]]


@pytest.fixture(params=["python", "r"])
def suite(request, box):
    need(box.name, request.param)
    yield (suite := Suite(box, request.param))
    (following,) = box.run(suite.job(NEXT, [{"n": b"7"}]))
    assert (following.status, following.result, following.stdout, following.stderr) == ("ok", b"7", b"", b"")


@pytest.fixture
def canary(open_folder):
    (file := open_folder / "canary").write_text("canary\n")
    file.chmod(0o666)
    return file


def named(name):
    """A shell command that sleeps under a name of its own."""
    return f"cp /bin/sleep {name}; ./{name} 20"


def test_the_network_is_out_of_reach(suite):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        scripts = {
            "python": f"attempt(lambda: socket.create_connection(('127.0.0.1', {port}), 2))",
            "r": f"attempt(socketConnection('127.0.0.1', {port}, timeout = 2))",
        }
        assert suite.says(scripts) == ["refused"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_files_outside_and_the_answer_key_cannot_be_read(suite, canary):
    key = Path(causalverify.references.analysis.__file__).resolve()
    task = next(key.parents[1].glob("scenarios/shipped/*/task.toml"))
    outside = [canary, f"/proc/self/root{canary}", f"../../../../../..{canary}", key, task, __file__]
    linking = suite.each(SHELL, [f"ln -s {canary} soft; ln {canary} hard; echo > own"])
    assert suite.says(linking + suite.each(READ, [*outside, "soft", "hard", "own"])) == ["refused"] * 8 + ["worked"]


def test_nothing_outside_can_be_changed(suite, canary):
    before = canary.stat()
    commands = ["chmod 600", "touch -d 2001-01-01", "truncate -s 0", "mv -t .", "rm -f"]
    script = suite.each(WRITE, [canary, canary.with_name("new"), "own"])
    assert suite.says(script + suite.each(SHELL, [f"{each} {canary}" for each in commands])) == [
        *("refused", "refused", "worked")
    ]
    after = canary.stat()
    assert (after.st_mode, after.st_mtime_ns, after.st_size) == (before.st_mode, before.st_mtime_ns, before.st_size)
    assert list(canary.parent.iterdir()) == [canary]


def test_files_lie_in_folders_that_the_script_can_write_to_and_a_record_comes_back(suite):
    script = suite.each(READ, ["a/b c/read"]) + suite.each(WRITE, ["a/b c/new", "a/new"])
    job = suite.job(script + suite.each(SHELL, ["echo noted > .notes"]), [{"a/b c/read": b"1", "a/unread": b"2"}])
    (outcome,) = suite.host.run(dataclasses.replace(job, record_file=".notes"))
    assert outcome.stdout.split() == [b"worked"] * 3
    assert (outcome.files_read, outcome.record) == (("a/b c/read",), b"noted\n")


def test_a_record_that_is_a_link_brings_nothing_back(suite, canary):
    job = suite.job(suite.each(SHELL, [f"ln -s {canary} .notes"]))
    (outcome,) = suite.host.run(dataclasses.replace(job, record_file=".notes"))
    assert (outcome.status, outcome.record) == ("ok", None)


def test_the_runtime_cannot_be_written_to(suite):
    scripts = {
        "python": "import tempfile; attempt(lambda: tempfile.TemporaryFile(dir=os.path.dirname(os.__file__)))",
        "r": "attempt(close(file(system.file('DESCRIPTION', package = 'stats'), 'a')))",
    }
    assert suite.says(scripts) == ["refused"]


def test_no_secret_of_the_environment_reaches_it(suite):
    assert suite.host.run("os.environ['CANARY_API_KEY']") == "canary-secret"
    scripts = {"python": "print(os.environ)\n", "r": "print(Sys.getenv())\n"}
    looking = suite.each(SHELL, [f"cat /proc/$PPID/environ /proc/{suite.host.process.pid}/environ; env"])
    said = " ".join(suite.says(scripts[suite.language] + looking))
    assert "PYTHONHASHSEED" in said and "canary" not in said.lower()


def test_no_state_is_left_for_the_next_run(suite):
    mark = f"mark{os.urandom(6).hex()}"
    places = '. .. "$HOME" "${TMPDIR:-/tmp}" /tmp /dev/shm /dev/mqueue /var/tmp'
    steps = (f"test -e $place/{mark} && echo found", f"touch $place/{mark} && echo made")
    shell = "; ".join(f"for place in {places}; do {step}; done" for step in steps)
    scripts = {
        "python": "print(hasattr(os, 'mark'), 'MARK' in os.environ); os.mark = os.environ['MARK'] = '1'\n",
        "r": "say(!is.null(getOption('mark')), exists('mark')); options(mark = 1); mark <- 1\n",
    }
    closed = suite.each(SHELL, [shell, "mkdir -p a/b/c; touch a/b/c/d; mkdir -m 500 a/e"])
    job = suite.job(scripts[suite.language] + closed, [{}, {}])
    for outcome in suite.host.run(job) + suite.host.run(job):
        said = outcome.stdout.lower().split()
        assert (outcome.status, said[:2], set(said[2:])) == ("ok", [b"false"] * 2, {b"made"})


def test_children_do_not_outlive_it(suite):
    daemon = f"(setsid sh -c '{named('daemon')}; echo late' &) ; until test -e daemon; do sleep 0.01; done; sleep 0.05"
    counting = "cat /proc/[0-9]*/comm 2>/dev/null | grep -c daemon"
    first, second = suite.host.run(suite.job(suite.each(SHELL, [counting, daemon]), [{}, {}]))
    assert [(each.status, each.stdout) for each in (first, second)] == [("ok", b"0\n")] * 2
    assert not suite.marked("daemon")


FLOODS = {
    "cpu": (
        {"python": "while time.process_time() < 5: pass", "r": "while (proc.time()[[1]] < 5) NULL"},
        {"cpu_seconds": 1},
        "cpu_limit",
    ),
    "sleep": ({"python": "time.sleep(20)", "r": "Sys.sleep(20)"}, {"wall_seconds": 1}, "wall_limit"),
    "memory": (
        {"python": "x = b'x' * 400 * 2**20; time.sleep(20)", "r": "x <- rep(1, 50 * 2^20); Sys.sleep(20)"},
        {"memory_mb": 200},
        "memory_limit",
    ),
    "output": (
        {"python": "for _ in range(64): print('x' * 2**16)", "r": "for (i in 1:64) say(strrep('x', 2^16))"},
        {"output_mb": 1},
        "output_limit",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_is_stopped_and_earlier_output_is_kept(suite, flood):
    scripts, limits, status = FLOODS[flood]
    outcome = suite.once("print('before')\n" + scripts[suite.language], **limits)
    assert (outcome.status, b"before" in outcome.stdout) == (status, True)
    assert len(outcome.stdout) <= MB


def test_a_flood_of_processes(suite):
    scripts = {
        "python": "for _ in range(60): subprocess.Popen(['sleep', '20'])\ntime.sleep(20)",
        "r": "options(error = function() tools::pskill(Sys.getpid()))  # or R would wait for its children\n"
        "for (i in 1:60) parallel::mcparallel(Sys.sleep(20)); Sys.sleep(20)",
    }
    outcome = suite.once(scripts, processes=16)
    refused = outcome.status == "error" and b"Resource temporarily unavailable" in outcome.stderr
    assert outcome.status == "process_limit" if suite.name == "landlock" else refused


@pytest.mark.parametrize(("count", "size"), [(1, 32 * MB), (32, MB), (400, 1)], ids=["one file", "bytes", "files"])
def test_a_flood_of_the_disk(suite, count, size):
    scripts = {
        "python": f"for n in range({count}): open(f'f{{n}}', 'wb').write(bytes({size}))",
        "r": f"options(warn = 2); for (n in 1:{count}) writeBin(raw({size}), paste0('f', n))",
    }
    outcome = suite.once(scripts, disk_mb=4, files=64)
    full = outcome.status == "error" and (b"No space left" in outcome.stderr or b"problem writing" in outcome.stderr)
    assert {"namespaces": full, "landlock": outcome.status == "disk_limit"}.get(
        suite.name, full or outcome.status == "disk_limit"
    )


@pytest.mark.parametrize(
    ("command", "problem"),
    [("ln -s {} result.json", "is a link"), ("mkfifo result.json", "is not a regular file")],
    ids=["link", "pipe"],
)
def test_a_result_that_is_no_file_is_refused(suite, canary, command, problem):
    outcome = suite.once(suite.each(SHELL, [command.format(canary)]))
    assert (outcome.status, outcome.result, outcome.result_problem) == ("ok", None, problem)


def test_a_script_that_signals_its_parent_harms_only_itself(suite):
    """In a process namespace the parent's id is 0, which names the script's own group."""
    scripts = {
        "python": "for number in (signal.SIGKILL, signal.SIGSTOP): os.kill(os.getppid(), number)",
        "r": "parent <- scan('/proc/self/stat', '')[4]; stopifnot(system(paste('kill -9', parent)) == 0)",
    }
    outcome = suite.once(scripts)
    assert (outcome.status, outcome.exit_code) == ("error", -9 if suite.name == "namespaces" else 1)


def test_a_script_may_signal_its_own_children(suite):
    scripts = {
        "python": "child = subprocess.Popen(['sleep', '20']); child.terminate(); print(child.wait() == -15)",
        "r": "child <- parallel::mcparallel(Sys.sleep(20)); say(tools::pskill(child$pid))",
    }
    assert suite.says(scripts) in (["True"], ["TRUE"])


@pytest.mark.slow
@pytest.mark.parametrize("victims", ["the script's parent", "the whole worker"])
@pytest.mark.parametrize("times", [1, 3])
def test_a_worker_that_dies_is_never_the_scripts_fault(suite, victims, times):
    """The run is repeated, and after three deaths it is the sandbox that has failed."""
    if suite.name == "docker" and (os.geteuid() or not os.environ["DOCKER_HOST"].startswith("unix:")):
        pytest.skip("only root, on the engine's machine, can end a container's processes")

    def sleeping():
        everyone = suite.processes()
        return next(((pid, everyone) for pid in everyone if everyone[pid]["Name"] == ["waiting"]), None)

    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(suite.once, suite.each(SHELL, [named("waiting").replace("./", "exec ./")]))
        seen = set()
        for turn in range(min(times + 1, 3)):
            sleeper, everyone = eventually(lambda: (found := sleeping()) and found[0] not in seen and found)
            seen.add(sleeper)
            script = int(everyone[sleeper]["PPid"][0])
            workers = [pid for pid in everyone if pid not in (sleeper, script)]
            chosen = [int(everyone[script]["PPid"][0])] if victims == "the script's parent" else workers
            kill([sleeper] if turn == times else chosen)
            if turn < times and victims == "the whole worker":
                kill([sleeper])  # nothing is left that could
        if times == 1:
            assert call.result().status == "ok"
        else:
            with pytest.raises(SandboxError, match="stopped working"):
                call.result()
