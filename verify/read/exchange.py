"""The folder beside a reply that records how it was asked for: prompts, calls and, for a pair, the committed design."""

import contextlib
import datetime
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from pydantic import Field, ValidationError

from causalverify import InputError
from causalverify.references import Design
from causalverify.scenarios.text import decode, text_digest
from causalverify.verify.verdict import FORMAT_VERSION, Delivery, Stored, later_format

SUFFIX = ".ask"
WAITING_FILE = "prompts.jsonl"
REPAIR, REVISION, REFERENCE = "repair", "revision", "reference"  # parts of a workflow's name

Stage = str  # design, answer or repair; for an item, answer, critique-N, revision-N or step-N
Record = TypeVar("Record", bound=Stored)


class Call(Delivery):
    """One request to a provider. It holds no address and no key."""

    format_version: int = FORMAT_VERSION
    model: str
    max_tokens: int
    temperature: float | None = None
    asked: datetime.datetime
    error: str | None = None
    reply_sha256: str | None = None


class Imported(Delivery):
    """A request that another program made, with no more than its source tells. `ask` does not take it for its own."""

    format_version: int = FORMAT_VERSION
    model: str
    max_tokens: int | None = None
    asked: datetime.datetime | None = None
    error: str | None = None
    reply_sha256: str | None = None


class Commitment(Stored):
    """`design` is None if the reply held none. `sha256` covers all the other keys."""

    format_version: int = FORMAT_VERSION
    task: str
    design: Design | None
    unreadable: dict[str, str] = Field(default_factory=dict)
    prompt_sha256: str
    reply_sha256: str
    committed: datetime.datetime
    sha256: str = ""

    def sealed(self) -> Self:
        # Without defaults, so that a role added in a later release leaves the hash alone.
        content = self.model_dump_json(exclude={"sha256"}, exclude_defaults=True)
        return self.model_copy(update={"sha256": text_digest(content)})


@dataclass(frozen=True)
class Exchange:
    """`stem` is the path of the first workflow without its ending."""

    stem: Path

    @property
    def folder(self) -> Path:
        return self._beside(SUFFIX)

    @property
    def commitment_file(self) -> Path:
        return self.folder / "commitment.json"

    def prompt_file(self, stage: Stage) -> Path:
        return self.folder / f"{stage}.prompt.txt"

    def call_file(self, stage: Stage) -> Path:
        return self.folder / f"{stage}.json"

    def imported_file(self, stage: Stage) -> Path:
        return self.folder / f"{stage}.imported.json"

    def reply_file(self, stage: Stage) -> Path:
        """The replies that are scored are workflows, and lie where `verify` looks for them."""
        if stage.startswith((REPAIR, REVISION)):
            return self._beside(f".{stage}.md")
        return self._beside(".md") if stage == "answer" else self.folder / f"{stage}.reply.md"

    def call(self, stage: Stage) -> Call | None:
        return _load(Call, self.call_file(stage))

    def imported(self, stage: Stage) -> Imported | None:
        return _load(Imported, self.imported_file(stage))

    def record(self, stage: Stage) -> Call | Imported | None:
        return self.call(stage) or self.imported(stage)

    def failure(self, stage: Stage) -> Call | Imported | None:
        """The provider's error that left this stage without a reply. A design comes before the answer."""
        calls = map(self.record, ("design", "answer") if stage == "answer" else (stage,))
        return next((call for call in calls if call and call.status == "provider_error"), None)

    def commitment(self) -> Commitment | None:
        return _load(Commitment, self.commitment_file)

    def files(self) -> list[Path]:
        with contextlib.suppress(OSError):
            return sorted(file for file in self.folder.iterdir() if file.is_file() and not file.name.startswith("."))
        return []

    def _beside(self, ending: str) -> Path:
        return self.stem.with_name(self.stem.name + ending)


class RecordError(InputError):
    """A record of an exchange that is damaged, or of a later format."""


def text_in(file: Path) -> str | None:
    try:
        return decode(file.read_bytes()).lstrip("\ufeff")
    except (FileNotFoundError, NotADirectoryError):
        return None


def _load(kind: type[Record], file: Path) -> Record | None:
    if (text := text_in(file)) is None:
        return None
    name = f"{file.parent.name}/{file.name}"
    try:
        record = kind.model_validate_json(text)
    except ValidationError:
        raise RecordError(
            f"{name} is damaged; restore it, or remove that folder and its replies and ask again"
        ) from None
    if later := later_format(name, getattr(record, "format_version", FORMAT_VERSION)):
        raise RecordError(later)
    return record
