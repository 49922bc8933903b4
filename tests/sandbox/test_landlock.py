"""What takes the place of namespaces under Landlock. Scripts aim only at what these tests made."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from parts import need
from processes import descendants, eventually

from causalverify.sandbox import Job, Limits, SandboxError
from causalverify.sandbox.worker import folders, gaps

ATTEMPT = """
import errno, fcntl, os, resource, signal, socket
def attempt(action):
    try:
        action()
    except OSError as error:
        print(errno.errorcode[error.errno])
    else:
        print("worked")
"""


def attempts(landlock, *calls):
    return landlock.says(ATTEMPT + "\n".join(f"attempt(lambda: {call})" for call in calls)).split()


def scratch_of(host):
    return Path(host.run("backend._pools['python']._plan['scratch']"))


@pytest.fixture
def neighbour(landlock):
    """A process with the scripts' own user id."""
    uid = int(landlock.says("import os; print(os.getuid())"))
    command = ["/bin/sleep", "61"]
    with subprocess.Popen(command, user=uid, start_new_session=True, env={"SECRET": "canary"}) as process:
        yield process
        process.kill()


def test_a_neighbour_cannot_be_signalled_slowed_or_read(landlock, neighbour):
    pid = neighbour.pid
    calls = [
        *(f"os.kill({pid}, 9)", f"os.killpg({pid}, 9)", f"resource.prlimit({pid}, 0, (0, 0))"),
        *(f"os.setpriority(0, {pid}, 19)", f"os.sched_setaffinity({pid}, [0])"),
        f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        f"os.pidfd_open({pid})",
        *(f"open('/proc/{pid}/{name}').read()" for name in ("environ", "cmdline")),
    ]
    assert attempts(landlock, *calls) == ["EPERM"] * 6 + ["ENOSYS"] + ["EACCES"] * 2
    assert neighbour.poll() is None


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["path", "abstract", "AF_INET"])
def test_no_socket_reaches_a_listener(landlock, open_folder, family, kind):
    address = {"path": str(open_folder / "s"), "abstract": f"\0{open_folder}"}.get(family, ("127.0.0.1", 0))
    family = family if family == "AF_INET" else "AF_UNIX"
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(address)
        make, address = f"socket.socket(socket.{family}, socket.{kind})", listener.getsockname()
        if kind == "SOCK_STREAM":
            listener.listen()
        calls = [f"{make}.connect({address!r})", f"{make}.sendto(b'x', socket.MSG_FASTOPEN, {address!r})"]
        calls += [f"socket.socketpair(type=socket.{kind})[0].connect({address!r})"] * (family == "AF_UNIX")
        assert set(attempts(landlock, *calls)) <= {"EPERM", "ENETUNREACH"}
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


def test_a_readable_file_of_the_scripts_own_user_cannot_be_altered(start_host, open_folder):
    """Under the first Landlock too, which knew nothing of truncating."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", open_folder], check=True, umask=0)
    open_folder.chmod(0o755)
    (library := open_folder / "lib" / "canary").write_text("canary")
    first = "from causalverify.sandbox import landlock; landlock.NEWEST_ABI = 1\n"
    host = start_host(backend="landlock", first=first + f"os.environ['CAUSALVERIFY_PYTHON'] = '{open_folder}'")
    os.chown(library, int(host.says("import os; print(os.getuid())")), -1)
    before, name = library.stat(), repr(str(library))
    changes = [f"os.truncate({name}, 0)", f"os.open({name}, os.O_TRUNC)", f"os.setxattr({name}, 'user.a', b'')"]
    changes += [f"fcntl.ioctl(open({name}), 0x40086602, bytes(8))"]  # chattr
    seen = attempts(host, f"open({name})", *changes, f"os.chmod({name}, 0)", f"os.utime({name}, (1, 1))")
    assert seen == ["worked", "EPERM", "EPERM", "ENOTSUP", "ENOTTY", "worked", "worked"]
    assert (library.stat().st_ctime_ns, library.read_text()) == (before.st_ctime_ns, "canary")


def test_usual_work_on_its_own_files_succeeds(landlock):
    script = """
        import os, pathlib, shutil, sqlite3, tarfile, tempfile
        pathlib.Path("a").touch()
        shutil.copy2("a", "b")
        with tarfile.open("c", "w") as archive: archive.add("b")
        with tempfile.TemporaryDirectory() as folder: shutil.move("b", folder)
        sqlite3.connect("d").execute("create table t (x)")
        print(*sorted(os.listdir()))
    """
    assert landlock.says(script) == "a c d script.py"


def test_the_folders_of_the_worker_and_of_other_runs_are_closed(landlock):
    scratch = scratch_of(landlock)
    calls = [f"os.listdir('{scratch}')", f"os.listdir('{scratch}/warm')", f"open('{scratch}/warm/a', 'w')"]
    assert attempts(landlock, *calls) == ["EACCES"] * 3
    assert sorted(os.listdir(scratch)) == ["fonts.conf", "warm"]


@pytest.mark.parametrize(
    "script",
    [
        "open('/tmp/causalverify-test-plot.png', 'w')",
        "import os; os.makedirs('/tmp/causalverify-test-folder/plots')",
        "import multiprocessing; multiprocessing.Value('d')",
        "import socket; socket.create_server(('127.0.0.1', 0))",
    ],
)
def test_what_other_back_ends_allow_is_its_gap_and_not_the_scripts_fault(landlock, script):
    with pytest.raises(SandboxError, match="use --sandbox namespaces or docker"):
        landlock.once(script)


@pytest.mark.parametrize("call", ["readr::write_csv(cars, {})", "write.csv(cars, {})", "pdf({})", "png({}); plot(1)"])
def test_a_fixed_temporary_path_in_r_is_its_gap_too(landlock, call):
    need("landlock", "r")
    with pytest.raises(SandboxError, match="a /tmp or /dev/shm of its own"):
        landlock.once(call.format("'/tmp/causalverify-test-file'"), language="r")


def test_a_folder_that_happens_to_exist_on_the_host_is_its_gap_too(landlock, open_folder):
    with pytest.raises(SandboxError, match="a /tmp or /dev/shm of its own"):
        landlock.once(f"import os; os.makedirs('{open_folder}', exist_ok=True); open('{open_folder}/a', 'w')")


@pytest.mark.parametrize(
    "script", ["import sqlite3; sqlite3.connect('{}.db')", "import os; os.chdir('{}'); open('a', 'w')"]
)
def test_a_refusal_that_names_no_path_is_its_gap_too(landlock, open_folder, script):
    with pytest.raises(SandboxError, match="a /tmp or /dev/shm of its own"):
        landlock.once(script.format(open_folder))


def test_a_move_between_its_folders_works_or_is_its_gap(landlock):
    script = "import os; os.mkdir('a'); open('a/b', 'w').close(); os.replace('a/b', 'c')"
    refused = "version 1:" in landlock.run("backend.enforced['files']")
    with pytest.raises(SandboxError, match="to move a file") if refused else contextlib.nullcontext():
        landlock.says(script)


def test_libraries_that_read_the_systems_settings_work(landlock):
    script = """
        import mimetypes, openpyxl, platform, ssl, zoneinfo
        mimetypes.init(), platform.platform(), ssl.create_default_context(), openpyxl.Workbook().save("a.xlsx")
    """
    assert landlock.says(script) == ""


def test_a_librarys_refused_look_at_the_system_is_a_gap_and_the_scripts_own_is_not():
    stderr = b"PermissionError: [Errno 13] Permission denied: '/etc/settings'"
    assert gaps.unmet_need(b"import library", stderr, listened=False)
    assert not gaps.unmet_need(b"open('/etc/' + 'settings')", stderr, listened=False)


def test_what_fails_everywhere_is_the_scripts_fault(landlock, open_folder):
    scripts = ["open('/tmp/causalverify-test-absent.csv')", f"open('{open_folder}/a', 'w')", "open('a/b', 'w')"]
    assert [landlock.once(script).status for script in scripts] == ["error"] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "flood",
    [
        "held = [tempfile.TemporaryFile(buffering=0) for _ in range(16)]; [f.write(bytes(2**20)) for f in held]",
        "os.mkdir('a', 0o300); [open(f'a/{n}', 'wb').write(bytes(2**20)) for n in range(16)]",
        "for _ in range(1500): os.mkdir('deep'); os.chdir('deep')",
    ],
    ids=["unlinked", "unreadable", "deep"],
)
def test_a_flood_cannot_hide_from_the_watch_or_the_clean_up(landlock, flood):
    outcome = landlock.once(f"import os, tempfile, time\n{flood}\ntime.sleep(20)", limits=Limits(disk_mb=4))
    assert outcome.status == "disk_limit"
    assert sorted(os.listdir(scratch_of(landlock))) == ["fonts.conf", "warm"]


def test_killing_the_host_ends_every_process_and_removes_its_folder(start_host):
    host = start_host(backend="landlock")
    scratch = scratch_of(host)
    host.send(Job("import os; os.system('setsid sleep 60 & sleep 60')", [{}]))
    assert eventually(lambda: [each["Name"] for each in descendants(host.process.pid).values()].count(["sleep"]) == 2)
    family = list(descendants(host.process.pid))
    host.process.kill()

    def alive(pid):
        with contextlib.suppress(OSError):
            return "zombie" not in Path(f"/proc/{pid}/status").read_text()

    assert eventually(lambda: not any(map(alive, family)) and not scratch.exists())


def test_clearing_a_folder_follows_no_link(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept" / "file").touch()
    (tmp_path / "run" / "inner").mkdir(parents=True)
    for folder in ("run", "run/inner"):
        (tmp_path / folder / "link").symlink_to(tmp_path / "kept")
    folders.remove(str(tmp_path / "run"))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "kept"]
