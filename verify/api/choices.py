"""The keyword arguments of the API, checked without loading the statistical libraries."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, get_args

from causalverify import InputError
from causalverify.sandbox import Limits
from causalverify.sandbox.backends import backend_names
from causalverify.sandbox.job import available_cores
from causalverify.verify.verdict import Rule

StrPath = str | os.PathLike[str]


class Choices(TypedDict, total=False):
    """As the options of `causalverify verify`, with the same defaults and the same environment variables."""

    tasks: StrPath | None
    seeds: int
    jobs: int | None
    rule: Rule
    salt: str | None
    sandbox: str
    limits: Limits
    cold: bool
    real_data: bool
    extract: bool | None
    python: StrPath | None
    rscript: StrPath | None
    image: str | None


_ONE_OF = {"rule": get_args(Rule), "sandbox": backend_names()}
_TYPES = {
    **dict.fromkeys(("tasks", "python", "rscript"), ((str, os.PathLike), "a path")),
    **dict.fromkeys(("salt", "image"), ((str,), "a string")),
    **dict.fromkeys(("cold", "real_data", "extract"), ((bool,), "True or False")),
    "limits": ((Limits,), "a causalverify.Limits"),
}


def checked(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments for `Options`. Paths become absolute, since the caller may change its folder later."""
    for name, value in choices.items():
        _check(name, value)
    given = {"jobs": available_cores(), "salt": os.environ.get("CAUSALVERIFY_SALT", "")}
    given |= {name: value for name, value in choices.items() if value is not None}
    programs = {name: _program(choices[name]) for name in ("python", "rscript") if name in given}
    return given | programs | ({"tasks": Path(choices["tasks"]).absolute()} if "tasks" in given else {})


def check_count(name: str, value: object) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise InputError(f"{name} is {value!r}; give a whole number of at least 1")


def check_one_of(name: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{name} is {value!r:.80}; choose from {', '.join(allowed)}")


def _check(name: str, value: object) -> None:
    if name not in Choices.__annotations__:
        raise InputError(f"there is no option {name!r}; choose from {', '.join(Choices.__annotations__)}")
    if value is None:
        return
    if name in _ONE_OF:
        check_one_of(name, value, _ONE_OF[name])
    elif name not in _TYPES:
        check_count(name, value)
    elif not isinstance(value, _TYPES[name][0]):  # the value is not shown, since it may be the salt
        raise InputError(f"{name} is of the type {type(value).__name__}; give {_TYPES[name][1]}")
    elif isinstance(value, Limits) and (fault := value.fault()):
        raise InputError(fault)


def _program(path: StrPath) -> str:
    """A bare name is left to be found on PATH."""
    return os.path.abspath(path) if os.path.exists(path) else os.fspath(path)
