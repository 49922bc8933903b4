"""A run prints, writes and ends as a real `python script.py` does."""

import functools
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from causalverify.sandbox import Prelude, SandboxError, runtime

WARM_UP = Prelude(warm_up=("import logging, multiprocessing, threading", "import concurrent.futures, gzip, tempfile"))

SCRIPTS = {
    "main": "print(__name__, __file__, __spec__, __package__, __doc__, type(__loader__), sorted(globals()))",
    "main module": "import __main__, sys; x = 1; print(__main__.x, type(__builtins__), sys.flags)",
    "argv and path": "import os, sys; print(sys.argv, sys.orig_argv, sys.path, os.getcwd(), sys.prefix)",
    "own module": "open('helper.py', 'w').write('x = 5'); import helper; print(helper.x)",
    "own source": "import inspect\ndef f(): return 1\nprint(inspect.getsource(f))",
    "streams": """
        import sys
        for s in sys.stdin, sys.stdout, sys.stderr: print(s.name, s.encoding, s.errors, s.isatty(), s.seekable())
    """,
    "stdin is empty": "import sys; print(repr(sys.stdin.read())); input()",
    "hash seed": "print(hash('a'), {'a', 'b', 'c'})",
    "atexit": "import atexit; atexit.register(print, 1); atexit.register(print, 2); raise SystemExit(4)",
    "unclosed file": "file = open('result.json', 'w'); file.write('1')",
    "unclosed file held by a library": "import os; os.file = open('result.json', 'w'); os.file.write('1')",
    "unclosed archive": """
        import zipfile
        archive = zipfile.ZipFile("result.json", "w")
        archive.writestr(zipfile.ZipInfo("a"), "1")
    """,
    "finaliser": """
        class Last:
            def __del__(self): print(later)
        last = Last()
        later = "still here"
    """,
    "finaliser held by a library": """
        import os
        class Last:
            def __del__(self, write=os.write): write(1, b"gone")
        os.keep = Last
        last = Last()
    """,
    "c streams": "import ctypes; ctypes.CDLL(None).printf(b'from C')",
    "replaced stdout": "import sys; sys.stdout = open('result.json', 'w'); print(1)",
    "closed stderr": "import atexit, sys; atexit.register(print, 1); sys.stderr = None; sys.exit('why')",
    "logging": "import logging; logging.basicConfig(filename='result.json'); logging.error('x')",
    "warning": "import warnings; warnings.warn('old', DeprecationWarning)",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
    "daemon thread": """
        import threading, time
        def spin():
            while True: time.sleep(0)
        threading.Thread(target=spin, daemon=True).start()
        print(threading.current_thread().name)
    """,
    "executor left open": "import concurrent.futures as f; f.ThreadPoolExecutor().submit(print, 1)",
    **{
        f"multiprocessing by {method}": f"""
            import multiprocessing
            class Box:
                pass
            def make(number):
                return Box()
            if __name__ == "__main__":
                with multiprocessing.get_context("{method}").Pool(1) as pool:
                    print([type(box) is Box for box in pool.map(make, [1, 2])])
        """
        for method in ("fork", "spawn")
    },
    "joblib": """
        from joblib import Parallel, delayed
        offset = 3
        def add(number): return number + offset
        print(Parallel(n_jobs=2)(map(delayed(add), range(3))))
    """,
    "fork": "import os\nif os.fork(): print(os.wait()[1])\nelse: raise SystemExit(2)",
    "subprocess": """
        import subprocess, sys
        subprocess.run([sys.executable, "-c", "import sys; print(sys.prefix, sys.path)"])
        subprocess.run("echo shell > /dev/stdout; exit 3", shell=True, check=False)
    """,
    **{f"exit {code}": f"import sys; sys.exit({code})" for code in ("", 3, 256, -1, True, "'why'", "(1, 2)")},
    "hard exit": "import os; print(1); os._exit(7)",
    "own signal": "import os, signal; os.kill(os.getpid(), signal.SIGTERM)",
    "signal handlers": "import signal; print([signal.getsignal(n) for n in range(1, 32)], signal.alarm(0))",
    "interrupt": "raise KeyboardInterrupt",
    "traceback": "def f():\n    try: 1 / 0\n    except Exception as error: raise KeyError('k') from error\nf()",
    "excepthook": "import sys; sys.excepthook = lambda *error: print(error[0]); 1 / 0",
    "broken excepthook": "import atexit, sys; atexit.register(print, 1); sys.excepthook = lambda *_: [][0]; 1 / 0",
    "syntax error": "print(1)\nx = (1 +* 2)\n",
    "indentation error": "if True:\nprint(1)\n",
    "recursion": "def f(n): return n and f(n - 1)\nprint(f(990))",
    "no inherited futures": "def f(x: int): pass\nprint(f.__annotations__)",
    "byte order mark": "\ufeffprint('é')",
    "encoding cookie": "# coding: latin-1\nprint(ascii('é'))",
    "windows line ends": "x = '''a\r\nb'''\r\nprint(repr(x))\r\n",
    "empty": "",
}


@functools.cache
def under_plain_python(script):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "script.py").write_bytes(script.encode())
        ended = subprocess.run(
            [sys.executable, "script.py"],
            cwd=folder,
            env={**runtime.environment(), "HOME": name},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            preexec_fn=default_signals,
            timeout=120,
        )
        result = folder / "result.json"
        said = [stream.replace(bytes(folder), b"/sandbox/work") for stream in (ended.stdout, ended.stderr)]
        return ended.returncode, *said, result.read_bytes() if result.exists() else None


def default_signals():
    """The suite may itself run under nohup or in the background."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_run_is_like_plain_python(either, name):
    script = textwrap.dedent(SCRIPTS[name])
    if (either.name, name) == ("landlock", "multiprocessing by spawn"):
        with pytest.raises(SandboxError, match="landlock sandbox cannot give"):
            either.once(script, prelude=WARM_UP)
        return
    outcome = either.once(script, prelude=WARM_UP)
    assert (outcome.exit_code, outcome.stdout, outcome.stderr, outcome.result) == under_plain_python(script)
    assert outcome.status == ("error" if outcome.exit_code else "ok")


def test_the_font_lookup_that_matplotlib_makes_is_silent(warm):
    if not Path("/usr/bin/fc-list").exists():
        pytest.skip("fontconfig is not installed")
    outcome = warm.once("import subprocess; subprocess.run(['fc-list'], check=True)")
    assert (outcome.status, outcome.stderr) == ("ok", b"")


@pytest.mark.parametrize("script", ["print(1)\0", "# coding: nonsense\nprint(1)"])
def test_unreadable_source_is_the_scripts_error(either, script):
    if "\0" in script and sys.version_info < (3, 11, 4):
        pytest.skip("this Python itself ends a line at a NUL")
    outcome = either.once(script)
    assert (outcome.status, outcome.exit_code, outcome.stdout) == ("error", 1, b"")
