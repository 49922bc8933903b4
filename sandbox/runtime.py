"""The part of the host that a script may see: this interpreter, its libraries, and a fixed environment."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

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


def environment() -> dict[str, str]:
    """Pinned, so that the same script gives the same numbers for every user."""
    return {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "HOME": "/tmp",
        "USER": "analyst",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONHASHSEED": "0",
        "PYTHONUNBUFFERED": "1",  # output written before a limit strikes is kept
        "MPLBACKEND": "Agg",
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "LOKY_MAX_CPU_COUNT": "2",
        # Arrow's own allocators start a thread, which rules out forking, and reserve a gigabyte.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        "JE_ARROW_MALLOC_CONF": "background_thread:false",
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **({"PYTHONUSERBASE": site.getuserbase()} if _user_site() else {}),
        **_library_path(),
    }


def view(hidden: Iterable[Path]) -> dict[str, object]:
    """The worker's plan of the file system: what to bind, what to mask inside it, and which links to restore."""
    binds = _outermost(_runtime_paths())
    links = {str(link): os.readlink(link) for link in _links(Path(sys.executable)) if not _inside(link, binds)}
    secrets = [
        Path(path).resolve() for path in (*hidden, *_own_files(binds), *_unused_libraries()) if os.path.exists(path)
    ]
    masks = [
        bind / secret.relative_to(bind.resolve())
        for bind in binds
        for secret in secrets
        if bind.resolve() in secret.parents
    ]
    return {"binds": list(map(str, binds)), "masks": list(map(str, _outermost(masks))), "links": links}


def _runtime_paths() -> Iterator[Path]:
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    python = [*(Path(prefix, part) for prefix in prefixes for part in _IN_PREFIX), *_libraries()]
    wanted = [*map(Path, _SYSTEM), *python, *(path.resolve() for path in [*python, Path(sys.executable)])]
    return (path for path in wanted if os.path.exists(path))


def _libraries() -> list[Path]:
    return [*map(Path, site.getsitepackages()), *_user_site()]


def _user_site() -> list[Path]:
    folder = Path(site.getusersitepackages())
    return [folder] if site.ENABLE_USER_SITE and os.path.isdir(folder) else []


def _unused_libraries() -> list[Path]:
    """The base interpreter's packages, which a virtual environment does not use and which may hold a copy of ours."""
    used = {path.resolve() for path in _libraries()}
    return [path for path in map(Path, site.getsitepackages([sys.base_prefix])) if path.resolve() not in used]


def _own_files(binds: Iterable[Path]) -> list[Path]:
    """This copy, and any that another Python among the system's libraries has installed."""
    others = [folder for bind in binds for folder in bind.glob("python*/*-packages")]
    return [_OWN_PACKAGE, *(folder / "causalverify" for folder in (*_libraries(), *others))]


def _library_path() -> dict[str, str]:
    own = Path(sys.base_prefix, "lib")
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
