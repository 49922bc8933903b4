"""Other layouts of Python, and other states of the program that opens the sandbox."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from parts import need

import causalverify
from causalverify.sandbox import packages, probes

OPEN = "from causalverify.sandbox import open_backend; open_backend('namespaces').close()"
CASES = pytest.mark.parametrize(("who", "cold"), [("root", False), ("root", True), ("user", False), ("user", True)])


@pytest.fixture
def environment(open_folder):
    """A virtual environment under /tmp, with an installed copy of our package. Gives its Python and its libraries."""
    root = open_folder / "my venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True, umask=0o022)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": root}))
    shutil.copytree(Path(probes.__file__).parent, libraries / "causalverify" / "sandbox")
    shutil.copy(causalverify.__file__, libraries / "causalverify")
    for name in ("library.py", "key.txt", "tasks/key.txt", "../../../notes.txt"):
        (libraries / name).parent.mkdir(exist_ok=True)
        (libraries / name).write_text("canary = 1")
    (libraries / "library.py").chmod(0o666)  # so that only the mount protects it
    subprocess.run(["chmod", "-R", "a+rX", root], check=True)
    return root / "bin" / "python", libraries


@CASES
@pytest.mark.parametrize("backend", ["namespaces", "landlock"])
def test_a_virtual_environment_under_tmp(start_host, environment, open_folder, backend, who, cold):
    python, libraries = environment
    (open_folder / "link").symlink_to(libraries / "tasks")
    hidden = [libraries / "key.txt", open_folder / "link", open_folder, open_folder / "absent"]
    host = start_host(who, backend=backend, cold=cold, python=python, hidden=hidden)
    assert host.run("namespaces.__file__").startswith(str(libraries))

    assert host.says("import library, sys; print(library.canary, sys.executable)") == f"1 {python}"
    assert host.says("import os, sys; os.execv(sys.executable, [sys.executable, '-c', 'import library'])") == ""
    if backend == "landlock":
        for path in ("key.txt", "tasks/key.txt", "../../../notes.txt", "causalverify/sandbox/job.py"):
            assert b"PermissionError" in host.once(f"open({str(libraries / path)!r})").stderr
        assert b"PermissionError" in host.once("import library; open(library.__file__, 'a')").stderr
        assert packages(host, ["causalverify", "library"]) == {"causalverify": None, "library": "unknown"}
        return
    assert b"Read-only file system" in host.once("import library; open(library.__file__, 'a')").stderr

    everything = f"import os\nfor _, _, names in os.walk({str(open_folder)!r}): print(*names)"
    assert {name for name in host.says(everything).split() if name.endswith((".py", ".txt"))} == {
        "library.py",
        "key.txt",
    }
    assert host.says(f"print(open({str(libraries / 'key.txt')!r}).read())") == ""
    assert b"ModuleNotFoundError" in host.once("import causalverify.sandbox").stderr
    assert packages(host, ["causalverify", "library"]) == {"causalverify": None, "library": "unknown"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root's scripts run as another user")
def test_an_unreadable_library_stops_the_sandbox_and_is_not_the_scripts_fault(environment):
    need("namespaces")
    python, libraries = environment
    (libraries / "library.py").chmod(0o600)
    ended = subprocess.run([python, "-I", "-c", OPEN], capture_output=True, text=True)
    assert "SandboxError" in ended.stderr
    assert "chmod -R o+rX" in ended.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="the suite is not running as root")
def test_root_with_no_other_id_to_take_is_refused():
    need("namespaces")
    if Path("/proc/sys").stat().st_uid != 0:
        pytest.skip("this root is not the machine's")
    script = """if True:
        from pathlib import Path
        from causalverify.sandbox.worker import kernel
        kernel.unshare(kernel.NEW_USER)
        for name, text in ("setgroups", "deny"), ("uid_map", "0 0 1"), ("gid_map", "0 0 1"):
            Path("/proc/self", name).write_text(text)
    \n"""
    ended = subprocess.run([sys.executable, "-I", "-c", script + OPEN], capture_output=True, text=True)
    assert "would run as this machine's root" in ended.stderr


@pytest.mark.parametrize("cold", [False, True])
def test_the_state_of_the_host_program_does_not_reach_scripts(start_host, cold):
    first = """if True:
        import signal, socket
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        socket.setdefaulttimeout(0.001)
        os.umask(0o777)
    """
    host = start_host(cold=cold, first=first)
    assert host.says("import os; print(os.system('exit 3') >> 8, oct(os.umask(0)))") == "3 0o22"
    assert host.once("import signal; signal.raise_signal(signal.SIGTERM)").exit_code == -15
    assert b"KeyboardInterrupt" in host.once("import signal; signal.raise_signal(signal.SIGINT)").stderr
