"""Run model-written causal analyses in a sandbox and check them against canonical estimators."""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "CausalVerifyError",
    "InputError",
    "Limits",
    "Reply",
    "Verdict",
    "Verifier",
    "__version__",
    "load_run",
    "verify_directory",
]


class CausalVerifyError(Exception):
    """The base of every error raised on purpose. Its message gives the cause and the remedy."""


class InputError(CausalVerifyError):
    """A file, folder or option that the user has to mend."""


if TYPE_CHECKING:
    from causalverify.verify.api import Limits, Reply, Verdict, Verifier, load_run, verify_directory
else:
    # On first use, since every module and `--help` import this one.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("causalverify.verify.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
