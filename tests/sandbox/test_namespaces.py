"""How the namespaces back end keeps its guarantees, beyond what the conformance suite asks of all."""

import errno
import json
import os
import socket

import pytest

from causalverify.sandbox import Job, Limits, probes, runtime
from causalverify.sandbox.worker import kernel, seccomp

MB = 2**20
ERRNO_OF = """
import errno, os, socket, sys
def attempt(action, *arguments):
    try:
        action(*arguments)
    except OSError as error:
        print(errno.errorcode[error.errno])
    else:
        print("worked")
"""


def attempts(namespaces, *calls):
    return namespaces.says(ERRNO_OF + "\n".join(f"attempt({call})" for call in calls)).split()


def test_the_host_is_the_user_that_the_test_names(namespaces, request):
    assert namespaces.run("os.geteuid()") == namespaces.uid
    assert (namespaces.uid == 0) == ("root-" in request.node.name)


def test_a_loopback_listener_is_out_of_reach(namespaces):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        assert attempts(namespaces, f"socket.create_connection, {address}") == ["ECONNREFUSED"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert namespaces.run(f"__import__('socket').create_connection({address}).close()") is None


@pytest.mark.parametrize("abstract", [False, True])
def test_a_unix_listener_is_out_of_reach(namespaces, open_folder, abstract):
    address = "\0" * abstract + str(open_folder / "listener")
    with socket.create_server(address, family=socket.AF_UNIX):
        seen = attempts(namespaces, f"socket.socket(socket.AF_UNIX).connect, {address!r}")
    assert seen == ["ECONNREFUSED" if abstract else "ENOENT"]


def test_a_canary_file_is_unseen_by_any_route(namespaces, open_folder):
    canary = open_folder / "canary"
    canary.write_text("canary")
    canary.chmod(0o666)
    assert namespaces.run(f"Path({str(canary)!r}).read_text()") == "canary"
    routes = ["", "/../..", "/proc/self/root", "/proc/self/cwd/../../..", "/proc/1/root"]
    assert attempts(namespaces, *(f"open, '{route}{canary}'" for route in routes)) == ["ENOENT"] * 4 + ["EACCES"]


def test_writes_do_not_reach_the_host(namespaces, open_folder):
    assert attempts(namespaces, f"os.makedirs, '{open_folder}'", f"open, '{open_folder}/made', 'w'") == ["worked"] * 2
    assert not list(open_folder.iterdir())


def test_only_scratch_space_is_writable(namespaces):
    mounts = namespaces.says("print(open('/proc/self/mounts').read())").splitlines()
    writable = {point for _, point, _, options, *_ in map(str.split, mounts) if options.startswith("rw")}
    assert writable == {"/proc", "/sandbox", "/tmp", "/dev/shm"}


def test_the_runtime_is_read_only(namespaces):
    make = "__import__('tempfile').TemporaryFile, 'w', -1, None, None, None, None, {}"
    assert (
        attempts(namespaces, *(make.format(folder) for folder in ("'/'", "os.path.dirname(os.__file__)")))
        == ["EROFS"] * 2
    )


def test_our_own_package_is_unseen(namespaces):
    assert attempts(namespaces, f"open, {probes.__file__!r}", f"open, {__file__!r}") == ["ENOENT"] * 2
    assert b"ModuleNotFoundError" in namespaces.once("import causalverify.sandbox").stderr
    assert (
        namespaces.says("import sys; print([name for name in sys.modules if name.startswith('causalverify')])") == "[]"
    )


def test_the_environment_is_not_inherited(namespaces):
    assert namespaces.run("os.environ['CANARY_API_KEY']") == "canary-secret"
    assert set(json.loads(namespaces.says("import json, os; print(json.dumps(list(os.environ)))"))) <= set(
        runtime.environment()
    )
    assert "canary" not in namespaces.says("print(open('/proc/self/environ').read())")


def test_no_descriptor_or_terminal_is_inherited(namespaces):
    script = "import os; print(sorted(os.listdir('/proc/self/fd')), os.getsid(0) == os.getpid())"
    assert namespaces.says(script) == "['0', '1', '2', '3'] True"  # 3 is the listing's own


def test_a_script_has_no_privileges(namespaces):
    status = dict(
        line.split(":", 1) for line in namespaces.says("print(open('/proc/self/status').read())").splitlines()
    )
    assert {int(status[f"Cap{kind}"], 16) for kind in ("Inh", "Prm", "Eff", "Bnd", "Amb")} == {0}
    assert (status["NoNewPrivs"].strip(), status["Seccomp"].strip()) == ("1", "2")
    assert status["Uid"].split() == ["1000"] * 4
    assert attempts(namespaces, "os.setuid, 0") == ["EINVAL"]
    assert namespaces.says("print(open('/proc/self/uid_map').read())").split()[1] != "0"


def test_only_the_containers_own_processes_are_seen(namespaces):
    assert namespaces.says("import os; print([name for name in os.listdir('/proc') if name.isdigit()])") == "['1', '2']"


def test_the_init_which_knows_other_draws_cannot_be_read_or_ended(namespaces):
    reads = [f"open, '/proc/1/{name}'" for name in ("mem", "environ")]
    assert attempts(namespaces, *reads, "__import__('resource').prlimit, 1, 0, (0, 0)") == ["EACCES", "EACCES", "EPERM"]
    assert (
        namespaces.says("import os, time\nfor n in (2, 9, 15, 19): os.kill(1, n)\ntime.sleep(0.02); print('on')")
        == "on"
    )


def test_the_filter_answers_before_the_kernel_does(namespaces):
    """With these arguments none of the calls would do anything, and the kernel's own answer would be another."""
    machine = seccomp.MACHINES.index(kernel.MACHINE)
    names = ["unshare", "setns", "memfd_create", "shmget", "keyctl", "process_vm_readv"]
    calls = [(seccomp.REFUSED[name][machine], 0) for name in names]
    invalid = 0x800  # CLONE_SIGHAND without CLONE_VM
    calls += [(seccomp.INSPECTED["clone"][machine], flag | invalid) for flag in (kernel.NEW_USER, 0x8000, 0)]
    calls += [(425, 0), (435, 0)]  # io_uring_setup and clone3
    script = f"""
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        for call in {calls}:
            print(libc.syscall(*map(ctypes.c_long, [*call, 0, 0, 0, 0, 0])) and ctypes.get_errno())
    """
    assert list(map(int, namespaces.says(script).split())) == [errno.EPERM] * 8 + [errno.EINVAL] + [errno.ENOSYS] * 2


def test_only_confined_socket_families_can_be_made(namespaces):
    families = ["AF_UNIX", "AF_INET", "AF_VSOCK", "AF_NETLINK"]
    seen = attempts(namespaces, *(f"socket.socket, socket.{family}, socket.SOCK_DGRAM" for family in families))
    assert seen == ["worked", "worked", "EPERM", "EPERM"]


def test_no_namespace_is_the_hosts(namespaces):
    kinds = ["user", "mnt", "pid", "net", "ipc", "uts"]
    inside = namespaces.says(f"import os\nfor kind in {kinds}: print(os.readlink('/proc/self/ns/' + kind))").split()
    assert len(inside) == 6
    assert not set(inside) & {os.readlink(f"/proc/{namespaces.process.pid}/ns/{kind}") for kind in kinds}


def test_runs_share_no_state(namespaces):
    script = """if True:
        import json, os, random, socket, time
        print(os.listdir("/tmp").count("mark"), os.listdir("/dev/shm"), sorted(os.listdir()), hasattr(json, "mark"))
        print(os.environ.get("MARK"), os.get_blocking(0), os.getpid())
        for folder in ("/tmp", "/dev/shm", "."):
            open(f"{folder}/mark", "w").close()
        json.mark = os.environ["MARK"] = "1"
        os.set_blocking(0, False)
        listener = socket.create_server("\\0mark", family=socket.AF_UNIX)
        if not os.fork():
            time.sleep(20)
            os._exit(0)
        open("result.json", "w").write(str(random.random()))
    """
    outcomes = namespaces.run(Job(script, [{"a": b""}, {"b": b""}])) + namespaces.run(Job(script, [{"c": b""}]))
    assert [outcome.stdout.decode() for outcome in outcomes] == [
        f"0 [] ['{name}', 'script.py'] False\nNone True 2\n" for name in "abc"
    ]
    assert len({outcome.result for outcome in outcomes}) == 3


@pytest.mark.parametrize(("size", "least", "most"), [(MB, 4, 5), (0, 28, 32)], ids=["bytes", "files"])
def test_disk_is_capped_over_all_folders_and_inputs_do_not_count(namespaces, size, least, most):
    script = f"""
        for made in range(64):
            try:
                with open(f"{{['.', '/tmp', '/dev/shm'][made % 3]}}/flood{{made}}", "wb") as file:
                    file.write(bytes({size}))
            except OSError as error:
                print(made, error.strerror)
                break
    """
    inputs = {"large": bytes(6 * MB), **{f"small{number}": b"x" for number in range(40)}}
    made, why = namespaces.says(script, inputs, limits=Limits(disk_mb=4, files=32)).split(maxsplit=1)
    assert why == "No space left on device"
    assert least <= int(made) <= most


def test_a_job_gets_its_own_limits_and_not_those_of_the_container_made_ahead(namespaces):
    script = "import shutil; print(shutil.disk_usage('.').total // 2**20)"
    assert [namespaces.says(script, limits=Limits(disk_mb=size)) for size in (50, 5, 5, 50)] == ["51", "6", "6", "51"]
    outcomes = namespaces.run(Job(script, [{}, {"large": bytes(3 * MB)}, {}], limits=Limits(disk_mb=5)))
    assert [outcome.stdout for outcome in outcomes] == [b"6\n", b"9\n", b"6\n"]
