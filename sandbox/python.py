"""Where a Python installation keeps its files: this one, or another that the user names."""

import inspect
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causalverify import InputError

OLDEST = (3, 11)


@dataclass(frozen=True)
class Python:
    """`user_base` is empty unless packages installed with `pip install --user` are in use."""

    version: list[int]
    executable: str
    prefixes: list[str]
    base_prefix: str
    libraries: list[str]
    base_libraries: list[str]
    user_base: str


def find_python(named: str | None = None) -> Python:
    """`named` is a program, or the folder of an environment."""
    if named is None:
        return Python(**_describe())
    remedy = "give --python an interpreter or an environment's folder, such as .venv"
    source = f"import json\n{inspect.getsource(_describe)}\nprint(json.dumps(_describe()))"
    try:
        command = [find_program(named, "python3", remedy), "-E", "-c", source]
        said = subprocess.run(command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=120).stdout
        python = Python(**json.loads(said.splitlines()[-1]))
    except (OSError, subprocess.TimeoutExpired, IndexError, ValueError, TypeError):
        raise InputError(f"{named} is not a working Python 3; {remedy}") from None
    if tuple(python.version) < OLDEST:
        raise InputError(f"{named} is Python {_dotted(python.version)}, and scripts need {_dotted(OLDEST)} or newer")
    return python


def find_program(named: str, in_folder: str, remedy: str) -> str:
    named = os.path.expanduser(named)
    if found := shutil.which(Path(named, "bin", in_folder) if os.path.isdir(named) else named):
        return os.path.abspath(found)  # not resolved: a virtual environment's Python is a link out of it
    problem = f"{named} holds no bin/{in_folder}" if os.path.isdir(named) else f"there is no program {named}"
    raise InputError(f"{problem}; {remedy}")


def _dotted(version: list[int] | tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _describe() -> "dict[str, Any]":
    """Its source also runs in the other Python."""
    import os
    import site
    import sys

    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()) else []
    return {
        "version": list(sys.version_info[:2]),
        "executable": sys.executable,
        "prefixes": [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix],
        "base_prefix": sys.base_prefix,
        "libraries": site.getsitepackages() + user,
        "base_libraries": site.getsitepackages([sys.base_prefix]),
        "user_base": site.getuserbase() if user else "",
    }
