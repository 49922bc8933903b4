"""Our back ends against one `docker run` for each run, in the same image."""

import contextlib
import functools
import subprocess
from collections.abc import Iterator
from pathlib import Path

from figure import Figure
from per_run import DESIGN, panel
from sides import laid_out, sandboxed, seconds_per_run
from workload import SCRIPTS, script

from causalverify.sandbox import Job, Settings, open_backend, runtime
from causalverify.sandbox.docker.backend import DockerBackend
from causalverify.verify.run.prelude import prelude_for

_DRAWS = 5
_LOCKED_DOWN = ("--network=none", "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--tmpfs=/tmp")


def measure(scratch: Path, workers: int) -> Iterator[Figure]:
    codes, draws = [script(library, DESIGN) for library in SCRIPTS], [{"data.csv": panel()}] * _DRAWS
    jobs = [Job(code, draws, prelude=prelude_for(code)) for code in codes for _ in range(2 * workers)]
    with contextlib.closing(DockerBackend(Settings())) as docker, contextlib.closing(open_backend()) as default:
        fresh = functools.partial(_docker_run, docker.images["python"], scratch)
        theirs, *ours = seconds_per_run([fresh, sandboxed(default), sandboxed(docker)], jobs, workers)
    for name, time, target in zip(
        (f"the default back end ({default.name})", "our Docker back end"), ours, (15, 3), strict=True
    ):
        yield Figure(f"docker run over {name}", theirs / time, f"{theirs * 1000:.0f} ms, {time * 1000:.0f} ms", target)


def _docker_run(image: str, scratch: Path, job: Job) -> list[bytes]:
    """With bytecode compiled and one thread, which is its best case."""
    folder = laid_out(job, scratch / str(id(job)))
    folder.chmod(0o777)
    variables = (f"--env={name}={value}" for name, value in (runtime.FIXED | runtime.inherited()).items())
    options = ["--rm", *_LOCKED_DOWN, *variables, f"--volume={folder}:/work", "--workdir=/work"]
    subprocess.run(["docker", "run", *options, image, "python", "script.py"], check=True, capture_output=True)
    return [(folder / "result.json").read_bytes()]
