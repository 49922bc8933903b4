"""The real parts that tests need. Where one is missing its tests skip, unless CAUSALVERIFY_REQUIRE names it."""

import contextlib
import functools
import os

import pytest

from causalverify.sandbox import BACKENDS, SandboxError, Settings, installed, open_backend

R_PACKAGES = ("AER", "fixest", "ivreg", "jsonlite", "sandwich", "lmtest", "tidyverse", "Matching")


def lacking(part, why):
    if part in os.environ.get("CAUSALVERIFY_REQUIRE", "").split():
        pytest.fail(f"{part} is required here: {why}", pytrace=False)
    pytest.skip(f"no {part}: {why}")


def need(backend="auto", language="python"):
    if why := _why_not(backend, "python"):
        lacking(backend, why)
    if why := _why_not(backend, language):
        lacking(language, why)


@functools.cache
def _why_not(name, language):
    try:
        with contextlib.closing(open_backend(name) if name == "auto" else BACKENDS[name](Settings())) as backend:
            present = installed(backend, language).packages
    except SandboxError as error:
        return str(error)[:300]
    missing = [package for package in R_PACKAGES if language == "r" and package not in present]
    return missing and f"R lacks {', '.join(missing)}"
