"""A program that opens a back end and runs the jobs piped to it, so that tests can choose its user and its Python."""

import contextlib
import json
import os
import pickle
import sys
from pathlib import Path

from causalverify.sandbox import SandboxError, Settings, namespaces, open_backend
from causalverify.sandbox.worker import kernel


def become(user):
    with contextlib.suppress(PermissionError):  # as inside a container
        open_the_way()
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    kernel.prctl(kernel.PR_SET_DUMPABLE, 1)  # as after a login


def open_the_way():
    """Closed folders on the way to Python are covered, in a private mount namespace, with open ones."""
    kernel.unshare(kernel.NEW_MOUNTS)
    kernel.mount("", "/", flags=kernel.RECURSIVE | kernel.PRIVATE)
    os.umask(0o022)
    needed = {Path(path).resolve() for path in (sys.prefix, sys.base_prefix, Path(namespaces.__file__).parent)}
    held = {path: os.open(path, os.O_PATH) for path in sorted(needed)}
    for path, descriptor in held.items():
        if closed := [folder for folder in path.parents if folder.exists() and not folder.stat().st_mode & 0o001]:
            kernel.mount("tmpfs", str(closed[-1]), "tmpfs", options="mode=755")
        if not path.exists():
            path.mkdir(parents=True)
            kernel.mount(f"/proc/self/fd/{descriptor}", str(path), flags=kernel.BIND | kernel.RECURSIVE)


def say(answer):
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def serve(backend, user, cold, hidden, first):
    os.chdir("/")
    if user:
        become(user)
    if not all(os.access(path, os.R_OK) for path in (os.__file__, namespaces.__file__)):
        return say(None)
    exec(first)  # noqa: S102
    backend = open_backend(backend, Settings(cold=cold, hidden=tuple(map(Path, hidden))))
    say(backend.name)
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        try:
            answer = eval(request) if isinstance(request, str) else backend.run(request)  # noqa: S307
        except SandboxError as error:
            answer = error
        say(answer)
    return backend.close()


if __name__ == "__main__":
    serve(**json.loads(sys.argv[1]))
