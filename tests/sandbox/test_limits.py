"""Each limit stops a flood. Every flood also stops by itself."""

import pytest

from causalverify.sandbox import Limits

MB = 2**20


def test_cpu_time_is_summed_over_children_and_earlier_output_is_kept(box):
    script = """
        import os, time
        print("before")
        for _ in range(6):
            if not os.fork():
                while time.process_time() < 0.4: pass
                os._exit(0)
        time.sleep(30)
    """
    outcome = box.once(script, limits=Limits(cpu_seconds=1))
    assert (outcome.status, outcome.stdout) == ("cpu_limit", b"before\n")
    assert outcome.cpu_seconds >= 1


def test_each_process_has_a_hard_cpu_limit_too(box):
    assert box.says("import resource; print(resource.getrlimit(0))", limits=Limits(cpu_seconds=7)) == "(8, 8)"


@pytest.mark.parametrize("stall", ["os.close(1); os.close(2); time.sleep(30)", "signal.raise_signal(signal.SIGSTOP)"])
def test_wall_time(box, stall):
    outcome = box.once(f"import os, signal, time; {stall}", limits=Limits(wall_seconds=0.05))
    assert (outcome.status, outcome.exit_code) == ("wall_limit", -9)


@pytest.mark.parametrize(
    "flood",
    [
        "block = b'x' * 96 * 2**20",
        "os.fork(); os.fork(); block = b'x' * 24 * 2**20",
        "block = mmap.mmap(-1, 96 * 2**20)\nfor _ in range(96): block.write(bytes(2**20))",
        "ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); block = b'x' * 96 * 2**20",
        "threading.Thread(target=lambda: (time.sleep(0.05), b'x' * 96 * 2**20, time.sleep(30))).start()\n"
        "ctypes.CDLL(None).syscall({'x86_64': 60, 'aarch64': 93}[os.uname().machine], 0)",
    ],
    ids=["private", "spread over children", "shared", "not dumpable", "first thread ended"],
)
def test_memory(box, flood):
    outcome = box.once(
        f"import ctypes, mmap, os, threading, time\n{flood}\ntime.sleep(30)", limits=Limits(memory_mb=64)
    )
    assert outcome.status == "memory_limit"
    assert outcome.peak_memory_mb > 64


def test_a_huge_reservation_is_refused_and_a_modest_one_is_free(box):
    script = "import mmap, time; block = mmap.mmap(-1, {} * 2**20, mmap.MAP_PRIVATE); time.sleep(0.15)"
    assert b"Cannot allocate memory" in box.once(script.format(2048), limits=Limits(memory_mb=64)).stderr
    assert box.once(script.format(512), limits=Limits(memory_mb=64)).status == "ok"


@pytest.mark.parametrize(
    "start",
    ["os.fork() or (time.sleep(30), os._exit(0))", "threading.Thread(target=time.sleep, args=[30]).start()"],
    ids=["processes", "threads"],
)
def test_processes(box, start):
    script = f"""
        import os, threading, time
        for started in range(40):
            try:
                {start}
            except (OSError, RuntimeError):
                break
        else:
            time.sleep(30)
        print(started)
        os._exit(0)
    """
    outcome = box.once(script, limits=Limits(processes=8))
    assert (outcome.status, outcome.stdout) == (("process_limit", b"") if box.name == "landlock" else ("ok", b"7\n"))


def test_output_is_capped_over_both_streams(box):
    script = "import os\nfor number in range(64): os.write(1 + number % 2, bytes(2**16))"
    outcome = box.once(script, limits=Limits(output_mb=1))
    assert (outcome.status, len(outcome.stdout + outcome.stderr)) == ("output_limit", MB)
    assert len(box.says("print('x' * (2**20 - 1))", limits=Limits(output_mb=1))) == MB - 1
