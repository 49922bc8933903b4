"""What a caller and its helper process send each other. Both ends are ours, and no script can reach the pipes."""

import io
import pickle
import struct
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from causalverify import InputError
from causalverify.verify.api.choices import check_one_of
from causalverify.verify.verdict import REFERENCE_DESIGN, Identity

Arm = Literal["own_design", "reference_design"]
Language = Literal["python", "r"]
Status = Literal["complete", "empty", "cut_off", "filtered", "provider_error"]

_LENGTH = struct.Struct("!Q")


@dataclass(frozen=True)
class Reply:
    """A model's reply with how it ended. What a cut-off, a filter or an error kept it from saying is not judged."""

    text: str
    status: Status = "complete"
    _: KW_ONLY
    stop_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None

    def __post_init__(self) -> None:
        _check_text("a reply's text", self.text)
        check_one_of("status", self.status, get_args(Status))


@dataclass(frozen=True)
class Turn:
    """Where a conversation stands before the reply with the code."""

    task: str
    arm: Arm
    design_reply: str | Reply | None
    language: Language = "python"

    def __post_init__(self) -> None:
        if not isinstance(self.task, str):
            raise InputError(f"the task is {self.task!r:.80}; give its id, and a folder of your own tasks as `tasks`")
        check_one_of("arm", self.arm, get_args(Arm))
        check_one_of("language", self.language, get_args(Language))
        if self.design_reply is not None:
            check_reply("design_reply", self.design_reply)

    @property
    def identity(self) -> Identity:
        name = self.task + ".reference" * (self.arm == REFERENCE_DESIGN)
        return Identity(workflow=f"model/{name}.md", model="model", task=self.task, arm=self.arm)


@dataclass(frozen=True)
class Judging:
    turn: Turn
    reply: str | Reply


@dataclass(frozen=True)
class Directory:
    """`options` are those that only a directory has."""

    path: Path
    options: dict[str, Any]


@dataclass(frozen=True)
class Fault:
    """Any other than one of the input is the harness's."""

    message: str
    of_input: bool = False


# A turn asks for its prompt, and None for a sign of life.
Request = Turn | Judging | Directory | None


def check_reply(name: str, reply: object) -> None:
    if not isinstance(reply, Reply):
        _check_text(name, reply)


def _check_text(name: str, text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"{name} is of the type {type(text).__name__}; give the model's whole text as a string")


def packed(message: object) -> bytes:
    body = pickle.dumps(message)
    return _LENGTH.pack(len(body)) + body


def send(pipe: io.FileIO, message: bytes) -> None:
    """The pipes are unbuffered: a buffer has a lock, which a fork or the interpreter's exit may find taken."""
    rest = memoryview(message)
    while rest:
        rest = rest[pipe.write(rest) :]


def receive(pipe: io.FileIO) -> Any:
    (length,) = _LENGTH.unpack(_read(pipe, _LENGTH.size))
    return pickle.loads(_read(pipe, length))


def _read(pipe: io.FileIO, length: int) -> bytearray:
    data = bytearray()
    while len(data) < length:
        if not (more := pipe.read(min(length - len(data), 1 << 20))):
            raise EOFError
        data += more
    return data
