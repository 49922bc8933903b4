"""One workflow, read from its file."""

import contextlib
import hashlib
import json
import os
import re
import stat
from dataclasses import dataclass, replace
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.text import decode
from causalverify.verify.read.declaration import Declaration, declaration_in
from causalverify.verify.read.discovery import DESIGN_SUFFIX, Source
from causalverify.verify.read.notebook import read_notebook
from causalverify.verify.read.objects import objects_in
from causalverify.verify.read.reply import read_reply
from causalverify.verify.verdict import CommitmentState, Delivery, Direction

_MEGABYTE = 1024 * 1024
_LARGEST_MB = 1
_LARGEST_NOTEBOOK_MB = 64  # most of a notebook is stored plots
_REPLIES = (".md", ".txt")
_CODING = re.compile(r"\A((?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class Workflow:
    """`fault` says why there is nothing to run. It is the model's; a file that we cannot open raises OSError.

    `excuse` is why the model is not to blame for unfinished code, and `design_excuse` for a missing design. With an
    `obstacle`, nothing can be judged. `design_fault` says why a design that it gives counts for nothing.
    """

    text: str = ""
    language: str | None = None
    script: str = ""
    declaration: Declaration | None = None
    fault: str | None = None
    cut_off: bool = False
    confidence: float | None = None
    delivery: Delivery | None = None
    commitment: CommitmentState | None = None
    design_sha256: str | None = None
    excuse: str | None = None
    design_excuse: str | None = None
    obstacle: str | None = None
    direction: Direction = "none"
    design_fault: str | None = None


def read_workflow(source: Source) -> Workflow:
    try:
        workflow = _in_file(source.path)
    except InputError as error:
        workflow = Workflow(fault=str(error))
    if workflow.declaration:
        return workflow
    try:
        return replace(workflow, declaration=_design_in(source.design_path))
    except FileNotFoundError:
        return workflow
    except InputError as error:
        return replace(workflow, design_fault=f"the {DESIGN_SUFFIX} beside it was not read: {error}")


def read_as_text(source: Source) -> Workflow:
    """For a track, which finds its own answer in it."""
    try:
        return Workflow(_text(source.path, may_be_empty=True))
    except InputError as error:
        return Workflow(fault=str(error))


def _in_file(path: Path) -> Workflow:
    suffix, text = path.suffix.lower(), _text(path)
    if suffix in _REPLIES:
        reply = read_reply(text)
        fault = None if reply.script.strip() else "the reply holds no Python or R code"
        read = text, reply.language, _as_utf8(reply.script), reply.declaration, fault, reply.cut_off, reply.confidence
        return Workflow(*read, direction=reply.direction, design_fault=reply.design_fault)
    language, script = read_notebook(text) if suffix == ".ipynb" else ("r" if suffix == ".r" else "python", text)
    if len(script) > _LARGEST_MB * _MEGABYTE:
        raise InputError(f"its code is larger than {_LARGEST_MB} MB")
    return Workflow("", language, _as_utf8(script), fault=None if script.strip() else "the file holds no code")


def source_files(source: Source, *, exchanged: bool = True) -> list[Path]:
    """All that a verdict may rest on, whether or not it is there. `exchanged` are the records of how it was asked."""
    first = [source.exchange.reply_file("answer")] * bool(source.identity.round)
    return [source.path, source.design_path, *first, *(source.exchange.files() if exchanged else ())]


def source_digest(source: Source) -> str:
    """Changes when the workflow, the design beside it or the record of its exchange does."""
    digest = hashlib.sha256()
    for path in source_files(source):
        with contextlib.suppress(OSError):
            digest.update(hashlib.sha256(bounded_bytes(path)).digest())
        digest.update(b".")
    return digest.hexdigest()


def _design_in(path: Path) -> Declaration:
    if declaration := declaration_in(objects_in(text := _text(path))):
        return declaration
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error}); mend it there") from None
    raise InputError('it names no "method"; add one')


def _text(path: Path, *, may_be_empty: bool = False) -> str:
    raw = bounded_bytes(path)
    if len(raw) > _largest_mb(path) * _MEGABYTE:
        raise InputError(f"the file is larger than {_largest_mb(path)} MB, which no reply is")
    text = decode(raw).lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip("\x1a")
    if not (text.strip() or may_be_empty):
        raise InputError("the file is empty")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(f"the file is binary, not text, since line {line} has a NUL character")
    if len(re.findall("[\x01-\x08\x0e-\x1a\ufffd]", text)) > len(text) / 50:
        raise InputError("the file is binary, not text")
    return text.encode(errors="replace").decode()


def bounded_bytes(path: Path) -> bytes:
    """At most one byte past the limit. A pipe or a device is not waited for."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(0, "it is not a regular file")
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, _largest_mb(path) * _MEGABYTE) + 1)


def _largest_mb(path: Path) -> int:
    return _LARGEST_NOTEBOOK_MB if path.suffix.lower() == ".ipynb" else _LARGEST_MB


def _as_utf8(script: str) -> str:
    """The script is written out as UTF-8, whatever it came in, so a line that says otherwise has to follow."""
    return _CODING.sub(r"\1utf-8", script.encode(errors="replace").decode())
