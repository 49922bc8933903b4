"""No process outlives its back end, and a back end outlives its workers. Only processes started here are ended."""

import contextlib
import os
import select
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from parts import need
from processes import descendants, eventually, kill

from causalverify.sandbox import Job, Limits, Prelude, SandboxError, open_backend

WARM = Prelude(("import json",))
# A daemon with a name that can be told from outside.
STRAGGLER = """
import os, time
if not os.fork():
    os.setsid()
    open("/proc/self/comm", "w").write("straggler")
    time.sleep(60)
while open("/proc/3/comm").read() != "straggler\\n":
    time.sleep(0.01)
"""
ASK = "import os; os.write(3, b'\\n'); os.read(3, 1)\n"


def stragglers(ancestor):
    return [pid for pid, status in descendants(ancestor).items() if status["Name"] == ["straggler"]]


@pytest.fixture
def watch():
    """Gives a function that lists which of these processes are still alive, whoever their parent is by then."""
    handles = {}

    def start(pids):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                handles[pid] = os.pidfd_open(pid)
        return lambda: [pid for pid, handle in handles.items() if not select.select([handle], [], [], 0)[0]]

    yield start
    for handle in handles.values():
        os.close(handle)


@pytest.fixture
def backend():
    need("namespaces")
    with contextlib.closing(open_backend("namespaces")) as opened:
        yield opened


def worker_of(backend):
    return backend._pools["python"]._process.pid


def in_role(backend, role):
    """Told apart by their ids in the nested process namespaces, which are given out in order."""
    depth = Path("/proc/self/status").read_text().partition("NSpid:")[2].splitlines()[0].count("\t")
    ids = {pid: status["NSpid"][depth:] for pid, status in descendants(worker_of(backend)).items()}
    outer = sorted((pid for pid in ids if len(ids[pid]) == 1), key=lambda pid: int(ids[pid][0]))
    roles = dict(zip(["first interpreter", "supervisor", "warm interpreter"], ([pid] for pid in outer), strict=True))
    return {**roles, "init": [pid for pid in ids if ids[pid][1:] == ["1"]]}[role]


def test_a_daemon_is_dead_when_its_run_is_reported(namespaces):
    assert namespaces.once(STRAGGLER).status == "ok"
    assert not stragglers(namespaces.process.pid)


def test_runs_leave_no_processes_or_descriptors_to_pile_up(backend):
    def held():
        living = [pid for pid, status in descendants(worker_of(backend)).items() if len(status["NSpid"]) <= depth]
        return len(descendants(worker_of(backend))), sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in living)

    depth = min(len(status["NSpid"]) for status in descendants(worker_of(backend)).values())
    before = held()
    backend.run(Job("", [{}] * 40))
    assert all(now < then + 20 for now, then in zip(held(), before, strict=True))


def test_close_ends_every_process_and_every_call_under_way(backend, watch):
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(backend.run, Job(STRAGGLER + "time.sleep(60)", [{}], prelude=WARM))
        assert eventually(lambda: stragglers(worker_of(backend)))
        alive = watch([worker_of(backend), *descendants(worker_of(backend))])
        backend.close()
        assert not alive()
        with pytest.raises(SandboxError, match="closed"):
            call.result()
    with pytest.raises(SandboxError, match="closed"):
        backend.run(Job("", [{}]))


@pytest.mark.parametrize("who", ["root", "user"])
def test_killing_the_host_ends_every_process(start_host, watch, who):
    host = start_host(who, backend="namespaces")
    host.send(Job(STRAGGLER + "time.sleep(60)", [{}], prelude=WARM))
    assert eventually(lambda: stragglers(host.process.pid))
    alive = watch(descendants(host.process.pid))
    host.process.kill()
    assert eventually(lambda: not alive())


def test_a_job_that_is_given_up_ends_its_script(backend, watch):
    alive = []

    def give_up(_):
        alive.append(watch(stragglers(worker_of(backend))))
        assert alive[0]()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backend.run(Job(STRAGGLER + ASK, [{}], on_message=give_up))
    assert eventually(lambda: not alive[0]())


def test_limits_are_watched_while_the_host_is_answering(backend):
    ended = []

    def wait_for_the_end(_):
        ended.append(eventually(lambda: not stragglers(worker_of(backend))))
        return b""

    script = STRAGGLER + "os.write(3, b'\\n'); print('x' * 2**21); time.sleep(60)"
    (outcome,) = backend.run(Job(script, [{}], limits=Limits(output_mb=1), on_message=wait_for_the_end))
    assert (outcome.status, ended) == ("output_limit", [True])


ROLES = ["first interpreter", "supervisor", "warm interpreter", "init"]


@pytest.mark.parametrize("role", ROLES)
def test_a_worker_that_died_while_idle_is_replaced(backend, watch, role):
    job = Job(ASK + "print(1)", [{}], prelude=WARM, on_message=bytes)
    backend.run(job)
    victims = in_role(backend, role)
    alive = watch(victims)
    kill(victims)
    assert eventually(lambda: not alive())
    assert [(outcome.status, outcome.stdout) for outcome in backend.run(job)] == [("ok", b"1\n")]


@pytest.mark.parametrize("role", ROLES)
def test_a_run_whose_worker_dies_is_repeated(backend, role):
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(backend.run, Job(STRAGGLER + "os.wait()", [{}], prelude=WARM))
        assert eventually(lambda: stragglers(worker_of(backend)))
        first = worker_of(backend)
        kill(in_role(backend, role))
        assert eventually(lambda: worker_of(backend) != first and stragglers(worker_of(backend)))
        kill(stragglers(worker_of(backend)))
        assert [outcome.status for outcome in call.result()] == ["ok"]


@pytest.mark.parametrize("role", ROLES)
def test_a_conversation_whose_worker_dies_is_the_sandboxs_fault(backend, role):
    heard = []

    def answer(message):
        heard.append(message)
        kill(in_role(backend, role))
        return b""

    with pytest.raises(SandboxError, match="stopped working"):
        backend.run(Job(ASK + "import time; time.sleep(60)", [{}], prelude=WARM, on_message=answer))
    assert len(heard) == 1
    assert backend.run(Job("", [{}]))[0].status == "ok"


def test_a_script_that_kills_itself_is_at_fault(either):
    outcome = either.once("import os; os.kill(0, 9)")
    assert (outcome.status, outcome.exit_code) == ("error", -9)


def test_a_worker_that_cannot_start_is_a_sandbox_error(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(SandboxError, match=r"never run without one[\s\S]*docs/setup\.md"):
        open_backend("namespaces")
