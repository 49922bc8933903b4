"""The part of the host that a script may see: an interpreter, its libraries, and a fixed environment."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from causalverify.sandbox.python import Python, find_python

# Not all of /usr or of a prefix: people keep projects in /usr/src and beside a virtual environment's bin.
_SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/bin", "/lib", "/lib64"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/alternatives"),
)
_IN_PREFIX = ("bin", "lib", "lib64", "share/zoneinfo", "pyvenv.cfg")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")
# Some processors need these for OpenBLAS to compute correctly.
_INHERITED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_OWN_PACKAGE = Path(__file__).parent.parent


# Pinned, so that the same script gives the same numbers for every user.
FIXED = {
    "HOME": "/tmp",
    "USER": "analyst",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",  # output written before a limit strikes is kept
    "PYTHONUSERBASE": "/nonexistent",  # or a starting worker would run what anyone has left under /tmp/.local
    "MPLBACKEND": "Agg",
    "PIP_NO_INDEX": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_BREAK_SYSTEM_PACKAGES": "1",  # the runtime is read-only, and Debian's pip would refuse even to look
    "LOKY_MAX_CPU_COUNT": "2",
    # Arrow's own allocators and R's cli start a thread, which rules out forking. The first also reserve a gigabyte.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    "CLI_NO_THREAD": "1",
    **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
}


def environment(python: Python | None = None) -> dict[str, str]:
    python = python or find_python()
    return {
        "PATH": f"{Path(python.executable).parent}:/usr/bin:/bin",
        **FIXED,
        **inherited(),
        **({"PYTHONUSERBASE": python.user_base} if python.user_base else {}),
        **_library_path(python),
    }


def inherited() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ}


def view(hidden: Iterable[Path], python: Python | None = None, more: Iterable[Path] = ()) -> dict[str, object]:
    """The worker's plan of the file system: what to bind, what to mask inside it, and which links to restore."""
    python = python or find_python()
    binds = _outermost(_runtime_paths(python, more))
    links = {str(link): os.readlink(link) for link in _links(Path(python.executable)) if not _inside(link, binds)}
    unwanted = (*hidden, *_own_files(python, binds), *_unused_libraries(python))
    secrets = [Path(path).resolve() for path in unwanted if os.path.exists(path)]
    masks = [
        bind / secret.relative_to(bind.resolve())
        for bind in binds
        for secret in secrets
        if bind.resolve() in secret.parents
    ]
    return {"binds": list(map(str, binds)), "masks": list(map(str, _outermost(masks))), "links": links}


def _runtime_paths(python: Python, more: Iterable[Path]) -> Iterator[Path]:
    own = [
        *(Path(prefix, part) for prefix in python.prefixes for part in _IN_PREFIX),
        *map(Path, python.libraries),
        *more,
    ]
    wanted = [*map(Path, _SYSTEM), *own, *(path.resolve() for path in [*own, Path(python.executable)])]
    return (path for path in wanted if os.path.exists(path))


def _unused_libraries(python: Python) -> list[Path]:
    """The base interpreter's packages, which a virtual environment does not use and which may hold a copy of ours."""
    used = {Path(path).resolve() for path in python.libraries}
    return [path for path in map(Path, python.base_libraries) if path.resolve() not in used]


def _own_files(python: Python, binds: Iterable[Path]) -> list[Path]:
    """This copy, and any that another Python among the system's libraries has installed."""
    others = [folder for bind in binds for folder in bind.glob("python*/*-packages")]
    return [_OWN_PACKAGE, *(Path(folder, "causalverify") for folder in (*python.libraries, *map(str, others)))]


def _library_path(python: Python) -> dict[str, str]:
    own = Path(python.base_prefix, "lib")
    return {"LD_LIBRARY_PATH": str(own)} if own in map(Path, os.environ.get("LD_LIBRARY_PATH", "").split(":")) else {}


def _links(path: Path) -> Iterator[Path]:
    while path.is_symlink():
        yield path
        path = Path(os.path.normpath(path.parent / os.readlink(path)))


def _inside(path: Path, folders: Iterable[Path]) -> bool:
    return any(folder in path.parents for folder in folders)


def _outermost(paths: Iterable[Path]) -> list[Path]:
    unique = set(paths)
    return sorted(path for path in unique if not _inside(path, unique))
