"""Runs on a real Dask scheduler, with worker processes on loopback."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from processes import descendants, eventually, kill
from support import (
    CONTEXTS,
    DIFFERENCE_IN_MEANS,
    EXPERIMENT,
    ONE_OF_EACH,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    command,
    experiment,
    invoke,
    reply,
    verdicts,
    write_files,
    write_task,
)

import causalverify
from causalverify import CausalVerifyError, InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.integrations.dask_cluster import on_cluster
from causalverify.verify.integrations.dask_parcels import packed, unpacked
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run import Options, verify
from causalverify.verify.run.tasks import prepare
from causalverify.verify.run.threads import Threads
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import Identity

pytestmark = pytest.mark.slow

dask, distributed = pytest.importorskip("dask"), pytest.importorskip("distributed")

ENDLESS = "import time; time.sleep(170)"
PRINTS_A_TABLE = """
import pandas as pd, statsmodels.formula.api as smf
print(smf.ols("y ~ d", pd.read_csv("data.csv")).fit(cov_type="HC1").summary())
"""
FILES = {
    **{f"m{number}/trial.md": reply("import time; time.sleep(0.05)" + DIFFERENCE_IN_MEANS) for number in range(8)},
    "m0/trial.flipped.md": reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"')),
    "m0/trial.killed.md": reply("import os; os.kill(os.getpid(), 9)"),
    "m0/trial.prose.md": "No code.",
    f"m0/{PAIR}.md": reply(PAIR_SCRIPT, PAIR_DESIGN),
}
# An image rules out all but Docker, and there is no engine.
NO_SANDBOX = {"CAUSALVERIFY_IMAGE": "none", "DOCKER_HOST": "unix:///nonexistent/docker.sock"}
# The folder is empty for what follows, in a mount namespace of its own.
BLIND_TO = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"']
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    """Where the system allows it, workers cannot see `home`, which has the workflows, the tasks and the runs."""

    def __init__(self, scratch, home):
        self.scratch, self.home, self.started = scratch, home, []
        self.can_blind = bool(shutil.which("unshare")) and not subprocess.run([*BLIND_TO, home, "true"]).returncode
        file = scratch / "scheduler.json"
        self.scheduler = self.start(self.dask("scheduler", "--port", 0, "--scheduler-file", file))
        assert eventually(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def dask(self, *arguments):
        return [sys.executable, "-P", "-m", "dask", *map(str, arguments), *LOOPBACK]

    def start(self, line, variables=None, **streams):
        with (self.scratch / f"{len(self.started)}.log").open("w") as log:
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.scratch)} | (variables or {})
            streams = {"stdout": log, "stderr": log} | streams
            self.started.append(subprocess.Popen(line, cwd=self.scratch, env=environment, text=True, **streams))
        return self.started[-1]

    def add_worker(self, *flags, **variables):
        before, line = self.client.nthreads().keys(), self.dask("worker", self.address, "--nthreads", 1, *flags)
        process = self.start([*BLIND_TO, self.home, *line] if self.can_blind else line, variables)
        (process.address,) = eventually(lambda: self.client.nthreads().keys() - before)
        process.inner = self.client.run(os.getpid)[process.address]
        return process

    def end(self, process):
        if process.poll() is None:
            kill([process.pid, *descendants(process.pid)])
        process.wait()

    def close(self):
        self.client.close()
        for process in reversed(self.started):
            self.end(process)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("client")
    write_task(home / "tasks/trial", experiment(), EXPERIMENT)
    write_files(home / "all", FILES)
    write_files(home / "few", {f"m{number}/trial.md": reply() for number in range(3)})
    write_files(home / "endless", {f"m{number}/trial.md": reply(ENDLESS) for number in range(3)})
    return home


@pytest.fixture(scope="module")
def cluster(home, tmp_path_factory):
    """With one worker, under a nanny."""
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("cluster"), home)) as cluster:
        cluster.worker = cluster.add_worker()
        yield cluster


@pytest.fixture
def empty(home, tmp_path):
    with contextlib.closing(Cluster(tmp_path, home)) as cluster:
        yield cluster


def run(home, name, out, cluster=None, progress=lambda done, total: None, **options):
    options = Options(**{"tasks": home / "tasks", "out": home / out, "seeds": 2, "salt": "pepper", **options})
    return verify(home / name, options, progress, **({"crew": on_cluster(cluster.address)} if cluster else {}))


def sandbox_of(worker):
    return list(descendants(worker.inner))


def test_a_worker_is_killed_and_the_run_is_a_local_one(cluster, home, caplog):
    doomed, started = cluster.add_worker("--no-nanny"), []
    cluster.client.run(exec, "import causalverify.verify.integrations.dask_desk")  # so that both start level

    def kill_it_at_work(done, total):
        if not started:  # or the first worker could do everything while the second starts its sandbox
            assert eventually(lambda: not any(cluster.client.processing().values()))
            started.extend(sandbox_of(doomed))
        elif doomed.poll() is None and cluster.client.processing()[doomed.address]:
            doomed.kill()
            doomed.wait()

    summary = run(home, "all", "spread", cluster, kill_it_at_work)
    assert f"The worker {doomed.address} has left" in caplog.text
    assert (summary.unjudged, summary.scripts_run) == (0, run(home, "all", "local").scripts_run) == (0, 11)
    files = {
        name: sorted(file.relative_to(home / name) for file in (home / name).rglob("*.*") if file.is_file())
        for name in ("local", "spread")
    }
    assert files["spread"] == files["local"] and Path("verdicts.jsonl") in files["local"]
    for name in files["local"]:
        content = (home / "spread" / name).read_bytes()
        assert name.name in ("runs.json", "manifest.json") or content == (home / "local" / name).read_bytes()
        assert b"pepper" not in content
    spread, local = (RunFolder(home / name).manifest() for name in ("spread", "local"))
    assert spread.sandbox.platforms == (local.platform,)
    assert spread.model_copy(update={"sandbox": spread.sandbox.model_copy(update={"platforms": ()})}) == local
    assert eventually(lambda: not sandbox_of(cluster.worker))


def test_workers_do_not_see_the_clients_files(cluster, home):
    if not cluster.can_blind:
        pytest.skip("no mount namespace can be made, so the workers of the other tests share the client's disk")
    assert cluster.client.run(os.listdir, home, workers=[cluster.worker.address]) == {cluster.worker.address: []}


def test_results_are_extracted_as_they_are_locally(cluster, home):
    write_files(home / "printing", {"m/trial.py": PRINTS_A_TABLE})
    assert run(home, "printing", "picked-there", cluster, extract=True).unjudged == 0
    run(home, "printing", "picked-here", extract=True)
    (verdict,) = verdicts(home / "picked-there").values()
    assert verdict["design"]["passed"] and verdict["recovery"]["passed"]
    assert verdict == verdicts(home / "picked-here")["m/trial.py"]


def test_a_run_resumes_with_or_without_the_cluster(cluster, home):
    assert run(home, "few", "resumed", only_models=("m0",)).scripts_run == 1
    assert run(home, "few", "resumed", cluster).scripts_run == 2
    assert run(home, "few", "resumed").scripts_run == 0
    assert run(home, "few", "resumed", cluster, rule="band").scripts_run == 0
    assert [each["recovery"]["passed"] for each in verdicts(home / "resumed").values()] == [True] * 3


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_nothing_runs_on_after_the_client(cluster, home, sent, status):
    assert eventually(lambda: not sandbox_of(cluster.worker))
    options = "--tasks", home / "tasks", "--out", home / sent.name, "--seeds", 1, "--scheduler", cluster.address
    client = cluster.start(command("verify", home / "endless", *options))

    def calls():
        return [key for keys in cluster.client.processing().values() for key in keys if "-call-" in key]

    assert eventually(lambda: len(calls()) == 2 and sandbox_of(cluster.worker))  # of three: no more are sent ahead
    client.send_signal(sent)
    assert client.wait() == status
    assert eventually(lambda: not sandbox_of(cluster.worker))
    assert eventually(lambda: not cluster.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
    assert not RunFolder(home / sent.name).manifest().finished and verdicts(home / sent.name) == {}


def test_a_worker_with_other_code_or_libraries_is_refused(cluster, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("causalverify.verify.run.keys._ROOMS", ("sandbox",))
        with pytest.raises(InputError, match=rf"no worker .* it has causalverify {causalverify.__version__} \("):
            run(home, "few", "refused", cluster)
    newer = write_files(home / "site", {"pandas-99.dist-info/METADATA": "Name: pandas\nVersion: 99\n"})
    monkeypatch.syspath_prepend(newer)
    with pytest.raises(InputError, match=r"it has pandas [\d.]+, and the client 99"):
        run(home, "few", "refused", cluster)
    assert verdicts(home / "refused") == {}


def test_late_workers_one_without_a_sandbox_and_the_end_of_the_scheduler(empty, home):
    options = "--tasks", home / "tasks", "--out", home / "late", "--seeds", 2, "--scheduler", empty.address
    client = empty.start(command("verify", home / "few", *options), stderr=subprocess.PIPE)
    assert any(line.startswith("Waiting for a worker to join") for line in client.stderr)
    unable = empty.add_worker("--no-nanny", **NO_SANDBOX)
    assert f"{unable.address} cannot run Python" in client.communicate()[1] and client.returncode == 3
    found = verdicts(home / "late").values()
    assert [(each["design"]["passed"], each["recovery"]["cause"]) for each in found] == [(True, "harness")] * 3

    empty.add_worker("--no-nanny")
    summary = run(home, "few", "late", empty)
    assert (summary.unjudged, summary.scripts_run) == (0, 3)

    empty.client.close()
    with pytest.raises(CausalVerifyError, match=r"connection to the scheduler .* was lost"):
        run(home, "all", "cut", empty, lambda done, total: done and kill([empty.scheduler.pid]))
    kept = list(RunFolder(home / "cut").checked_verdicts())
    assert 0 < len(kept) < len(FILES) and all(each.judged for each in kept)


def test_a_kept_verdict_that_turns_out_stale_is_not_judged(home):
    class JoinedLate(Threads):
        def judge(self, waiting):
            self.is_current = lambda *_, **__: False
            yield from super().judge(waiting)

    run(home, "few", "stale")
    options = Options(tasks=home / "tasks", out=home / "stale", seeds=2, salt="pepper")
    summary = verify(home / "few", options, crew=JoinedLate)
    assert (summary.unjudged, summary.folder.manifest().finished, verdicts(home / "stale")) == (3, False, {})


def test_without_dask_the_install_command_is_given(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = invoke("verify", home / "few", "--scheduler", "tcp://127.0.0.1:1")
    assert done.exit_code == 2 and "pip install" in done.output and "[dask]" in done.output


def test_an_address_where_nothing_answers(home):
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unused.bind(("127.0.0.1", 0))
        closed = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        for address, cause in (
            (closed, "no Dask scheduler answers"),
            ("pigeon://127.0.0.1:1", "pigeon"),
            ("", "is empty"),
        ):
            done = invoke(
                "verify", home / "few", "--tasks", home / "tasks", "--out", home / "none", "--scheduler", address
            )
            assert done.exit_code == 2 and cause in done.output and "tcp://head:8786" in done.output
    assert not (home / "none").exists()


@pytest.mark.parametrize("name", [PAIR, "college-proximity", ONE_OF_EACH[0], next(iter(CONTEXTS))])
def test_a_task_scores_the_same_after_its_journey(name):
    task = prepare(find_tasks()[name], Options(seeds=2))
    identity = Identity(workflow="m/t.md", model="m", task=name)
    workflow = Workflow(declaration=Declaration(task.scorer.task.spec.design, {}), fault="no code")
    verdict, copy = task.scorer.score(identity, workflow, None), unpacked(packed(task))
    assert copy.scorer.score(identity, workflow, None) == verdict and verdict.design.passed
    assert copy.entry == task.entry
