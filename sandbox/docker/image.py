"""Find our images or the user's, and build ours."""

import contextlib
import hashlib
import logging
import os
import re
import sys
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import docker

from causalverify.sandbox.docker import context
from causalverify.sandbox.docker.engine import Engine, explained
from causalverify.sandbox.job import SandboxError, Settings

_log = logging.getLogger(__name__)

_REPOSITORY = "causalverify-sandbox"
_BASE, _DOWNLOADING = "causalverify.base", "causalverify.stage=download"  # labels in the Dockerfiles
_MICROMAMBA = "mambaorg/micromamba:2"
_USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_FINDING_PROGRAMS = ("PATH", "LD_LIBRARY_PATH")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")
_PASSWORD = re.compile(r"(?<=://)[^/@\s]+@")
_LAST_LINES = 8
_COMMANDS = {"python": "`causalverify sandbox build`", "r": "`causalverify sandbox build --with-r`"}


@dataclass(frozen=True)
class Image:
    """`id` is the digest of its content. `variables` are those of its own by which programs are found."""

    name: str
    id: str
    variables: dict[str, str]
    volumes: tuple[str, ...]
    base: str | None


def _tag(language: str, on: str = "") -> str:
    """Named after its recipe, so that an upgrade, other libraries or another image beneath get a new one."""
    recipe = repr((sorted(context.recipe(language).items()), on))
    return f"{_REPOSITORY}:{language}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"


def find(engine: Engine, name: str) -> Image | None:
    with explained(f"the image {name} could not be looked up"):
        try:
            facts = engine.inspect_image(name)
        except docker.errors.NotFound:
            return None
    config = facts.get("Config") or {}
    variables = {name: value for name, _, value in (each.partition("=") for each in config.get("Env") or ())}
    kept = {"PATH": _USUAL_PATH} | {name: variables[name] for name in _FINDING_PROGRAMS if name in variables}
    return Image(name, facts["Id"], kept, tuple(config.get("Volumes") or ()), (config.get("Labels") or {}).get(_BASE))


def find_r(engine: Engine) -> Image | None:
    base = find(engine, _tag("python"))
    return base and find(engine, _tag("r", on=base.id))


def obtain(engine: Engine, language: str, settings: Settings) -> Image:
    if settings.image:
        if found := find(engine, settings.image):
            return found
        raise SandboxError(f"the engine has no image {settings.image}; pull or build it first")
    if not settings.build and not (find_r(engine) if language == "r" else find(engine, _tag(language))):
        raise SandboxError(f"its image is not built yet; first use builds it, and so does {_COMMANDS[language]}")
    return build_r(engine) if language == "r" else build_python(engine)


def build_python(engine: Engine, base: str | None = None) -> Image:
    """Unless it is there. By default on the official image of this Python, for which the same libraries exist."""
    if (found := find(engine, _tag("python"))) and base in (None, found.base):
        return found
    base = base or os.environ.get("CAUSALVERIFY_BASE_IMAGE") or "python:{}.{}-slim".format(*sys.version_info)
    _log.info("Building the sandbox's image on %s. This takes a few minutes, once.", base)
    remedy = (
        "Check the network, or name a Debian or Ubuntu image that the engine has: causalverify sandbox build --base"
    )
    return _build(engine, "python", _tag("python"), {"BASE": base}, f"{remedy} IMAGE")


def build_r(engine: Engine) -> Image:
    """Unless it is there. On top of the image for Python, which the worker needs."""
    if found := find_r(engine):
        return found
    base = build_python(engine)
    _log.info("Adding R to the sandbox's image. This takes a few minutes, once.")
    remedy = f"It needs conda-forge, and either micromamba on this machine or the image {_MICROMAMBA}; then run"
    arguments = {"BASE": base.id, "MICROMAMBA": _micromamba(engine)}
    return _build(engine, "r", _tag("r", on=base.id), arguments, f"{remedy} {_COMMANDS['r']}")


def _micromamba(engine: Engine) -> str:
    """An image that holds it. This machine's own copy saves a pull, where the engine can run it."""
    with explained("micromamba could not be handed to the engine"):
        if not (archive := context.own_micromamba(engine.info()["Architecture"])):
            return _MICROMAMBA
        name = f"micromamba-{hashlib.sha256(archive).hexdigest()[:12]}"
        if not find(engine, f"{_REPOSITORY}:{name}"):
            engine.import_image_from_data(archive, repository=_REPOSITORY, tag=name)
    return f"{_REPOSITORY}:{name}"


def _build(engine: Engine, language: str, tag: str, arguments: dict[str, str], remedy: str) -> Image:
    recent: deque[str] = deque(maxlen=_LAST_LINES)
    with explained("the sandbox's image could not be built"), contextlib.ExitStack() as afterwards:
        # The stage that downloads is as large as the image, and holds the addresses of the user's mirrors.
        afterwards.callback(_remove_downloads, engine)
        has_bridge = any(network["Name"] == "bridge" for network in engine.networks())
        _do_without_broken_credentials(engine)
        events = engine.build(
            fileobj=context.archive(language),
            custom_context=True,
            dockerfile=context.DOCKERFILES[language],
            tag=tag,
            # The engine keeps proxy settings out of an image and its history.
            buildargs=arguments | {name: os.environ[name] for name in _PROXIES if name in os.environ},
            network_mode=None if has_bridge else "host",
            rm=True,
            forcerm=True,
            decode=True,
        )
        for event in events:
            for line in _lines(event):
                _log.info("  %s", line)
                recent.append(line)
            if "error" in event:
                said = "\n".join([*recent, _PASSWORD.sub("", event["error"].strip())])
                raise SandboxError(f"the sandbox's image could not be built:\n{said}\n{remedy}")
    if built := find(engine, tag):
        return built
    raise SandboxError(f"the engine stopped while it built the sandbox's image. {remedy}")


def _do_without_broken_credentials(engine: Engine) -> None:
    """A build asks for every registry's, and a helper that Docker Desktop left in the settings may be gone."""
    try:
        docker.auth.load_config().get_all_credentials()
    except (docker.credentials.StoreError, docker.errors.DockerException):
        engine._set_auth_headers = lambda headers: None


def _remove_downloads(engine: Engine) -> None:
    """The engine refuses to remove those that another build is using."""
    with contextlib.suppress(Exception):
        for stage in engine.images(quiet=True, filters={"dangling": True, "label": _DOWNLOADING}):
            engine.remove_image(stage)


def _lines(event: Mapping[str, str]) -> list[str]:
    """Without colours, passwords, the ticks of a download and the builder's notes on its layers."""
    text = event.get("stream") or ("" if event.get("progress") else event.get("status", ""))
    lines = (line.strip() for line in _PASSWORD.sub("", re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", text)).splitlines())
    return [line[:200] for line in lines if line and not line.startswith(("--->", "Removing intermediate"))]
