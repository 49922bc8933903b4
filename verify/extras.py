"""The optional dependencies, and what to say when one is missing."""

import importlib.util

from causalverify import InputError

_MODULES = {"ask": ("inspect_ai", "Inspect AI"), "dask": ("distributed", "Dask")}


def require(extra: str, purpose: str) -> None:
    module, name = _MODULES[extra]
    if importlib.util.find_spec(module) is None:
        raise InputError(f'{purpose} needs {name}; in a clone of causalverify, run `pip install ".[{extra}]"`')
