"""Which packages a script can use."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from causalverify.sandbox.job import Backend, Job, SandboxError

_SCRIPT = """
import functools, importlib.machinery, importlib.metadata, importlib.util, json, os, platform, sys

del sys.path[0]
distributions = functools.cache(importlib.metadata.packages_distributions)  # slow, so it is the last resort

def present(name):
    top, *parts = name.split(".")
    if name in sys.modules:
        return True
    spec = importlib.util.find_spec(top) if all(map(str.isidentifier, [top, *parts])) else None
    for part in parts:  # find_spec would import the parents of a dotted name
        spec = spec and importlib.machinery.PathFinder.find_spec(part, list(spec.submodule_search_locations or []))
    # A masked package cannot be opened, or is an empty folder, which Python takes for a namespace package.
    folders = spec and spec.submodule_search_locations or []
    try:
        if spec and spec.has_location and os.path.isfile(spec.origin):
            open(spec.origin).close()
        return bool(spec and (spec.origin or any(os.path.isdir(path) and os.listdir(path) for path in folders)))
    except OSError:
        return False

def version(top):
    if top in sys.stdlib_module_names:
        return platform.python_version()
    for candidates in (lambda: [top], lambda: distributions().get(top, [])):
        for candidate in candidates():
            try:
                return importlib.metadata.version(candidate)
            except importlib.metadata.PackageNotFoundError:
                pass
    return "unknown"

with open("names.json") as names, open("result.json", "w") as result:
    json.dump({name: version(name.split(".")[0]) if present(name) else None for name in json.load(names)}, result)
"""
# Each writes the language's version, and then a line for each package. Where two have one name, the first is in use.
_LISTINGS = {
    "python": """
import glob, os, platform, sys
found = [path for folder in sys.path[1:] for path in sorted(glob.glob(glob.escape(folder) + "/*-*.*-info"))]
names = [os.path.basename(path).rpartition(".")[0].lower().split("-")[:2] for path in found]
open("result.json", "w").write("\\n".join([platform.python_version(), *map(" ".join, names)]))
""",
    "r": """
found <- Sys.glob(file.path(.libPaths(), "*", "Meta", "package.rds"))
described <- function(path) paste(readRDS(path)$DESCRIPTION[c("Package", "Version")], collapse = " ")
writeLines(c(as.character(getRversion()), vapply(found, described, "")), "result.json")
""",
}


@dataclass(frozen=True)
class Runtime:
    """A language's version, and that of each package by the name under which it is installed."""

    version: str
    packages: Mapping[str, str]


def installed(backend: Backend, language: str) -> Runtime:
    """Raises `SandboxError`, with the remedy, if the sandbox lacks the language."""
    version, *lines = _ask(backend, Job(_LISTINGS[language], [{}], language)).decode(errors="replace").splitlines()
    versions = {name: number for name, _, number in (line.partition(" ") for line in reversed(lines))}
    return Runtime(version, dict(sorted(versions.items())))


def packages(backend: Backend, names: Iterable[str]) -> dict[str, str | None]:
    """Each Python import name's version: None if absent, "unknown" if it has none. None is imported."""
    return dict(json.loads(_ask(backend, Job(_SCRIPT, [{"names.json": json.dumps(list(names)).encode()}]))))


def _ask(backend: Backend, job: Job) -> bytes:
    (outcome,) = backend.run(job)
    if outcome.status != "ok" or not outcome.result:
        said = outcome.stderr.decode(errors="replace")[-300:]
        raise SandboxError(f"the sandbox's packages could not be listed ({outcome.status}): {said}")
    return outcome.result
