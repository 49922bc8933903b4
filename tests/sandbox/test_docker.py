"""The Docker back end against a real engine: the one that DOCKER_HOST names, or one that a test starts."""

import contextlib
import importlib.metadata
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor

import docker
import pytest
from parts import lacking, need
from processes import containers_of, eventually

from causalverify.sandbox import Job, Limits, Prelude, SandboxError, Settings, installed, open_backend, packages
from causalverify.sandbox.docker import attached, context, engine, image

ASK = "import os; os.write(3, b'\\n'); os.read(3, 1)\n"


@pytest.fixture
def client():
    need("docker")
    with contextlib.closing(docker.from_env()) as opened:
        yield opened


@pytest.fixture
def backend(client):
    with contextlib.closing(open_backend("docker")) as opened:
        yield opened


@pytest.fixture
def base(client):
    """The small image that ours was built on."""
    return image.build_python(client.api).base


@pytest.fixture
def make_image(client, base):
    made = []

    def make(instructions):
        source = io.BytesIO(f"FROM {base}\n{instructions}".encode())
        made.append(client.images.build(fileobj=source, rm=True, network_mode="none")[0].id)
        return made[-1]

    yield make
    for each in made:
        eventually(lambda each=each: not client.api.containers(all=True, filters={"ancestor": each}))
        client.images.remove(each)


def during_a_run(backend, action, script="", **fields):
    """What the action returns for the run's container, and the outcome."""
    seen = []

    def act(_):
        (container,) = [each for each in containers_of(os.getpid()) if each.status == "running"]
        seen.append(action(container))
        return b""

    (outcome,) = backend.run(Job(ASK + script, [{}], on_message=act, **fields))
    return seen[0], outcome


def test_the_engine_is_told_to_confine_it(backend):
    facts, _ = during_a_run(backend, lambda each: each.attrs, limits=Limits(memory_mb=100, disk_mb=10, processes=20))
    walls = facts["HostConfig"]
    assert (walls["NetworkMode"], walls["ReadonlyRootfs"], walls["CapDrop"]) == ("none", True, ["ALL"])
    assert (walls["SecurityOpt"], facts["Config"]["User"], facts["Mounts"]) == (
        ["no-new-privileges"],
        "65534:65534",
        [],
    )
    assert 100 * 2**20 < walls["Memory"] == walls["MemorySwap"] < 1200 * 2**20
    assert (walls["PidsLimit"], walls["NanoCpus"] > 0, facts["Image"]) == (23, True, backend.images["python"])
    assert walls["Tmpfs"].pop("/dev/mqueue").startswith("ro,")
    assert ["size=11m" in options for options in walls["Tmpfs"].values()] == [True] * 3
    assert eventually(lambda: not containers_of(os.getpid()))


def test_a_job_has_a_container_of_its_own_and_warms_up_once(backend):
    script = "import sys; print(open('/etc/hostname').read() and sys.stamp, open('/proc/1/stat').read().split()[21])"
    job = Job(script, [{}] * 3, prelude=Prelude(("import os, sys; sys.stamp = os.urandom(8).hex()",)))
    first, second = ({outcome.stdout for outcome in backend.run(job)} for _ in range(2))
    assert len(first) == len(second) == 1
    assert not set(first.pop().split()) & set(second.pop().split())


def test_a_script_can_neither_read_nor_end_the_processes_that_hold_the_other_draws(backend):
    script = """if True:
        import os, resource
        others = [int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) != os.getpid()]
        for pid in others:
            reads = (open, f"/proc/{pid}/mem"), (open, f"/proc/{pid}/fd/0")
            for action, *arguments in *reads, (os.kill, pid, 9), (resource.prlimit, pid, 0, (0, 0)):
                try:
                    action(*arguments)
                except PermissionError:
                    print("refused")
        try:
            os.kill(-1, 9)
        except PermissionError:
            print(len(others))
    """
    assert backend.run(Job(script, [{}, {}]))[1].stdout.split() == [b"refused"] * 12 + [b"3"]


def test_memory_that_the_watch_misses_meets_the_cgroup_and_is_the_scripts_fault(backend):
    script = """if True:
        import mmap
        block = mmap.mmap(-1, 1600 * 2**20)
        for start in range(0, len(block), 2**22):
            block.write(bytes(2**22))
            block.madvise(mmap.MADV_DONTNEED, start, 2**22)
    """
    assert backend.run(Job(script, [{}], limits=Limits(memory_mb=64, disk_mb=1)))[0].status == "memory_limit"


def test_large_files_go_in_and_out(backend):
    data = os.urandom(12 * 2**20)
    script = "import sys; sys.stdout.buffer.write(open('data', 'rb').read())"
    assert [outcome.stdout == data for outcome in backend.run(Job(script, [{"data": data}] * 2))] == [True] * 2


def test_the_image_has_this_environments_libraries_and_nothing_of_ours(backend):
    names = ["numpy", "pandas", "scipy", "statsmodels", "linearmodels", "pyfixest", "rdrobust", "econml"]
    assert packages(backend, [*names, "causalverify", "docker"]) == {
        **{name: importlib.metadata.version(name) for name in names},
        **dict.fromkeys(["causalverify", "docker"]),
    }
    script = "import os, econml.dml, lightgbm; print(*map(os.path.exists, [lightgbm.__spec__.cached, '/build']))"
    assert backend.run(Job(script, [{}]))[0].stdout == b"True False\n"


def test_a_build_is_sent_no_code_or_task_and_no_secret_names_the_image(monkeypatch):
    before = context.recipe("python")
    monkeypatch.setenv("PIP_INDEX_URL", "file:///mirror/it's")
    monkeypatch.setenv("OPENAI_API_KEY", "canary")
    with tarfile.open(fileobj=context.archive("python")) as archive:
        files = {name: archive.extractfile(name).read() for name in archive.getnames()}
    assert set(files) - {"certificates.pem"} == {"Dockerfile", "requirements.txt", "constraints.txt", "network.sh"}
    shell = files["network.sh"] + b"echo $PIP_INDEX_URL $OPENAI_API_KEY"
    assert subprocess.run(["sh"], input=shell, env={}, capture_output=True).stdout == b"file:///mirror/it's\n"
    assert context.recipe.__wrapped__("python") == before


def test_a_failed_build_shows_its_last_lines_and_keeps_the_image(client, make_image):
    before = image.build_python(client.api)
    with pytest.raises(SandboxError, match=r"could not be built[\s\S]*sandbox build --base"):
        image.build_python(client.api, make_image("RUN rm /bin/sh"))
    assert image.build_python(client.api) == before


def test_a_missing_credential_helper_does_not_stop_a_build(make_image, monkeypatch, tmp_path):
    broken = make_image("RUN rm /bin/sh")
    (tmp_path / "config.json").write_text('{"credsStore": "causalverify-absent"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with contextlib.closing(engine.connect()) as api, pytest.raises(SandboxError, match="Step 3/"):
        image.build_python(api, broken)


def test_a_users_image_runs_without_its_secrets_entry_point_or_volumes(make_image):
    own = make_image('RUN mkdir -m 777 /data\nVOLUME /data\nENV TOKEN=canary\nENTRYPOINT ["false"]\nCMD ["x"]')
    with contextlib.closing(open_backend("auto", Settings(image=own))) as backend:
        script = "import os; print('canary' in open('/proc/self/environ').read(), os.access('/data', os.W_OK))"
        assert (backend.name, backend.run(Job(script, [{}]))[0].stdout) == ("docker", b"False False\n")
        assert (backend.images, backend.languages) == ({"python": own}, {"python"})
        with pytest.raises(SandboxError, match="no working Rscript"):
            installed(backend, "r")


@pytest.mark.parametrize(
    ("instructions", "said"),
    [
        ("RUN rm $(command -v python3)", "python3.*No such file"),
        (
            """RUN touch "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')/causalverify.py" """,
            "the answers",
        ),
    ],
)
def test_an_unfit_image_is_refused_with_its_cause(make_image, instructions, said):
    with pytest.raises(SandboxError, match=said):
        open_backend("docker", Settings(image=make_image(instructions)))


def test_last_words_that_come_in_pieces_are_whole(make_image):
    slowly = "echo early >&2; printf 'two ' >&2; sleep 0.2; echo pieces >&2; sleep 0.2; echo >&2"
    with pytest.raises(SandboxError, match="working: two pieces"):
        open_backend(
            "docker",
            Settings(
                image=make_image(f'RUN echo "{slowly}" > /usr/local/bin/python3 && chmod +x /usr/local/bin/python3')
            ),
        )


def test_only_the_folders_that_are_emptied_between_draws_are_writable(client):
    script = """
import os
mounts = {line.split()[1] for line in open("/proc/mounts")}
print(*sorted(each for each in mounts if os.path.isdir(each) and os.access(each, os.W_OK)))
"""
    with contextlib.closing(open_backend("docker")) as backend:
        assert backend.run(Job(script, [{}]))[0].stdout == b"/dev/shm /sandbox /tmp\n"


def test_a_missing_image_is_refused(client):
    with pytest.raises(SandboxError, match="no image causalverify-absent; pull or build"):
        open_backend("docker", Settings(image="causalverify-absent"))


def test_with_no_engine_the_cause_and_the_fix_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    with pytest.raises(
        SandboxError, match=r"no Docker engine answers \(No such file or directory\). Install and start"
    ):
        open_backend("docker")


def test_killing_the_host_removes_its_container(start_host):
    host = start_host(backend="docker")
    eventually(lambda: not containers_of(host.process.pid))
    host.send(Job("import time; time.sleep(100)", [{}]))
    assert eventually(lambda: [each for each in containers_of(host.process.pid) if each.status == "running"])
    host.process.kill()
    assert eventually(lambda: not containers_of(host.process.pid))


def test_opening_sweeps_the_containers_of_dead_processes_alone(client, base):
    with subprocess.Popen(["true"]) as dead:
        pass
    ours = engine.labels()
    orphan = ours | {"causalverify.pid": str(dead.pid)}
    marks = [orphan, ours, orphan | {"causalverify.machine": "elsewhere"}, {}]
    made = [client.containers.create(base, "true", labels=labels, network_mode="none") for labels in marks]
    try:
        open_backend("docker").close()
        left = {each["Id"] for each in client.api.containers(all=True)}
        assert [each.id in left for each in made] == [False, True, True, True]
    finally:
        for each in made:
            engine.remove(client.api, each.id)


def test_close_ends_the_calls_under_way(backend):
    eventually(lambda: not containers_of(os.getpid()))
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(backend.run, Job("import time; time.sleep(100)", [{}]))
        assert eventually(lambda: backend._running)
        backend.close()
        with pytest.raises(SandboxError, match="closed"):
            call.result()
    assert eventually(lambda: not containers_of(os.getpid()))


@pytest.mark.parametrize(("fate", "said"), [("kill", "stopped working"), ("pause", "silent")])
def test_a_container_that_is_killed_or_frozen_is_the_sandboxs_fault(backend, monkeypatch, fate, said):
    with monkeypatch.context() as patch, pytest.raises(SandboxError, match=said):
        patch.setattr(attached, "SILENCE_SECONDS", 7)
        during_a_run(backend, lambda container: getattr(container, fate)(), "import time; time.sleep(100)")
    assert backend.run(Job("", [{}]))[0].status == "ok"


def test_a_quiet_script_is_not_taken_for_a_frozen_container(backend, monkeypatch):
    monkeypatch.setattr(attached, "SILENCE_SECONDS", 7)
    assert during_a_run(backend, id, "import time; time.sleep(8)")[1].status == "ok"


@contextlib.contextmanager
def own_engine(folder):
    """It changes no host networking, and stays under this process's cgroup."""
    places = [f"--data-root={folder}/data", f"--exec-root={folder}/exec", f"--pidfile={folder}/pid"]
    apart = [f"--{each}=false" for each in ("iptables", "ip6tables", "ip-forward", "ip-masq")]
    apart += ["--bridge=none", "--cgroup-parent=causalverify-doomed", "--shutdown-timeout=1"]
    command = ["dockerd", *places, *apart, f"--host=unix://{folder}/sock"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            assert eventually(answers)
            yield process
        finally:
            process.terminate()


def answers():
    with contextlib.suppress(SandboxError), contextlib.closing(engine.connect()):
        return True


def test_an_engine_that_dies_is_the_sandboxs_fault_and_work_goes_on_when_it_is_back(client, base, monkeypatch):
    if os.geteuid() or not shutil.which("dockerd"):
        lacking("dockerd", "it takes root and dockerd to start an engine that may be ended")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/sock")
        with own_engine(folder) as doomed, ThreadPoolExecutor(1) as threads:
            (loaded,) = docker.from_env().images.load(client.images.get(base).save())
            backend = open_backend("docker", Settings(image=loaded.id))
            call = threads.submit(backend.run, Job("import time; time.sleep(100)", [{}]))
            assert eventually(lambda: backend._running)
            doomed.terminate()
            with pytest.raises(SandboxError, match="stopped working"):
                call.result()
        with own_engine(folder), contextlib.closing(backend):
            assert backend.run(Job("print(1)", [{}]))[0].stdout == b"1\n"
            assert eventually(lambda: not containers_of(os.getpid()))
