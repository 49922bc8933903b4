"""Run model-written causal analyses in a sandbox and check them against canonical estimators."""

__version__ = "0.1.0"
__all__ = ["CausalVerifyError", "InputError", "__version__"]


class CausalVerifyError(Exception):
    """The base of every error raised on purpose. Its message gives the cause and the remedy."""


class InputError(CausalVerifyError):
    """A file, folder or option that the user has to mend."""
