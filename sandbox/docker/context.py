"""The files that a build is given. None is of causalverify itself, so no image can hold an answer."""

import functools
import importlib.metadata
import io
import os
import platform
import re
import shlex
import shutil
import sys
import tarfile
from collections.abc import Mapping
from pathlib import Path

from causalverify.sandbox.job import SandboxError

DOCKERFILES = {"python": "Dockerfile", "r": "Dockerfile.r"}

_SANDBOX = Path(__file__).parent.parent
_FOR_THE_HOST = {"docker"}
_CERTIFICATES = ("PIP_CERT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE")
_MIRRORS = ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_TRUSTED_HOST", "MAMBA_CHANNEL_ALIAS")


@functools.cache
def recipe(language: str) -> dict[str, bytes]:
    """What decides the image's content."""
    names = [DOCKERFILES[language], *["r-packages.txt"] * (language == "r")]
    # Git may have changed the line ends.
    files = {name: (_SANDBOX / name).read_bytes().replace(b"\r\n", b"\n") for name in names}
    return files | (_libraries() if language == "python" else {})


def archive(language: str) -> io.BytesIO:
    return _tar(recipe(language) | _network_settings())


def own_micromamba(engines_machine: str) -> bytes | None:
    found = shutil.which("micromamba")
    if not found or sys.platform != "linux" or platform.machine() != engines_machine:
        return None
    program = Path(found).read_bytes()
    return _tar({"bin/micromamba": program}, mode=0o755).getvalue() if program.startswith(b"\x7fELF") else None


def _libraries() -> dict[str, bytes]:
    """The libraries beside causalverify, in the versions that are installed here, so both give the same numbers."""
    try:
        wanted = [name for name in _needs("causalverify") if name not in _FOR_THE_HOST]
    except importlib.metadata.PackageNotFoundError:
        raise SandboxError("causalverify is not installed, so its libraries are unknown; use pip install") from None
    versions: dict[str, str] = {}
    waiting = list(wanted)
    for name in waiting:
        try:
            if name not in versions:
                versions[name] = importlib.metadata.version(name).partition("+")[0]
                waiting += _needs(name)
        except importlib.metadata.PackageNotFoundError:
            continue  # it is for another system or Python
    return {
        "requirements.txt": "".join(f"{name}\n" for name in sorted(wanted) if name in versions).encode(),
        "constraints.txt": "".join(f"{name}=={version}\n" for name, version in sorted(versions.items())).encode(),
    }


def _needs(name: str) -> list[str]:
    needs = [each for each in importlib.metadata.requires(name) or () if not re.search(r";.*\bextra\b", each)]
    return [re.sub(r"[_.]", "-", re.split(r"[^\w.-]", each)[0]).lower() for each in needs]


def _network_settings() -> dict[str, bytes]:
    """The user's mirrors and certificates. Only the stage that downloads sees them, and it is not part of the image."""
    settings = {name: os.environ[name] for name in _MIRRORS if name in os.environ}
    bundle = next(filter(os.path.isfile, (os.environ.get(name, "") for name in _CERTIFICATES)), None)
    if bundle:
        settings |= dict.fromkeys((*_CERTIFICATES, "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY"), "/build/certificates.pem")
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
    return {"network.sh": exports.encode()} | ({"certificates.pem": Path(bundle).read_bytes()} if bundle else {})


def _tar(files: Mapping[str, bytes], mode: int = 0o644) -> io.BytesIO:
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), mode
            tar.addfile(entry, io.BytesIO(content))
    packed.seek(0)
    return packed
