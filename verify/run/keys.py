"""Hashes of content, which decide what a resumed run may keep."""

import dataclasses
import hashlib
import importlib.metadata
import platform
from collections.abc import Mapping
from pathlib import Path

import causalverify
from causalverify.scenarios.catalogue import CATALOGUE_VERSION
from causalverify.verify.run.options import Options
from causalverify.verify.store import Manifest

_ROOMS = ("references", "sandbox", "scenarios", "verify")


class Keys:
    """A new rule or a new scorer changes only the keys of verdicts, so no script has to run again."""

    def __init__(self, options: Options) -> None:
        installed = importlib.metadata.distributions()
        packages = dict(sorted((str(each.name).lower(), each.version) for each in installed if each.name))
        self.manifest = Manifest(
            version=causalverify.__version__,
            code_sha256=_code_digest(*_ROOMS),
            track=options.track,
            python=platform.python_version(),
            platform=f"{platform.system()} {platform.release()} {platform.machine()}",
            packages=packages,
            seeds=options.seeds,
            rule=options.rule,
            extract=options.extract,
            salted=bool(options.salt),
            catalogue_version=CATALOGUE_VERSION,
            limits=options.limits,
        )
        runtime = (self.manifest.python, packages, dataclasses.astuple(options.limits), options.cold)
        self._running = digest(runtime, _code_digest("sandbox", "verify/read", "verify/run"))
        choices = (options.seeds, options.rule, options.salt, options.real_data, options.extract)
        self._scoring = digest(self._running, self.manifest.code_sha256, *choices)

    def of_runs(self, *job: object) -> str:
        return digest(self._running, *job)

    def of_verdict(self, *inputs: object) -> str:
        return digest(self._scoring, *inputs)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def listing_digest(hashes: Mapping[str, str | None]) -> str:
    """Whatever their order."""
    return digest(*sorted(hashes.items()))


def _code_digest(*folders: str) -> str:
    # The rooms lie side by side, in a checkout as in an installed package.
    root = Path(__file__).resolve().parents[2]
    files = sorted(file for folder in folders for file in (root / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
