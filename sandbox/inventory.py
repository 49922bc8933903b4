"""Which packages a script can import."""

import json
from collections.abc import Iterable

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
    # A masked package is an empty folder, which Python takes for a namespace package.
    folders = spec and spec.submodule_search_locations or []
    return bool(spec and (spec.origin or any(os.path.isdir(path) and os.listdir(path) for path in folders)))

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


def packages(backend: Backend, names: Iterable[str]) -> dict[str, str | None]:
    """Each import name's version inside the sandbox: None if absent, "unknown" if it has none. None is imported."""
    (outcome,) = backend.run(Job(_SCRIPT, [{"names.json": json.dumps(list(names)).encode()}]))
    if outcome.status != "ok" or not outcome.result:
        said = outcome.stderr.decode(errors="replace")[-300:]
        raise SandboxError(f"the sandbox's packages could not be listed ({outcome.status}): {said}")
    return dict(json.loads(outcome.result))
