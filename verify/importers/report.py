"""What an import did: a file in DIR/imports."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import Field

from causalverify.verify.read.exchange import text_in
from causalverify.verify.store.files import write_atomically
from causalverify.verify.verdict import FORMAT_VERSION, Stored

Refit = Literal["reproduced", "reproduced_by_reading", "not_reproduced", "not_fitted", "not_listed", "no_data"]
_LONGEST = 400


class Note(Stored):
    """What is `skipped` was not written. What is `flagged` was, and needs a look."""

    kind: Literal["skipped", "flagged"]
    subject: str
    reason: str


class ImportedTask(Stored):
    """`reading` names the one of `readings` that gave `estimate`. A task that is not `written` was there before."""

    id: str
    kind: Literal["data", "context", "unlabelled"]
    method: str | None = None
    refit: Refit | None = None
    listed: float | None = None
    estimate: float | None = None
    reading: str | None = None
    readings: int | None = None
    written: bool = True


class Report(Stored):
    """`replies` counts them by how they ended, and `new_replies` those that were not there before.

    `items` are those of a `track`. Of the `scores` that the source stores with its replies, `same_scores` equal ours.
    """

    format_version: int = FORMAT_VERSION
    format: str
    source: str
    file: str = ""
    tasks: tuple[ImportedTask, ...] = ()
    models: tuple[str, ...] = ()
    replies: dict[str, int] = Field(default_factory=dict)
    new_replies: int = 0
    track: str | None = None
    items: int | None = None
    new_items: int | None = None
    scores: int | None = None
    same_scores: int | None = None
    notes: tuple[Note, ...] = ()


@dataclass
class Log:
    tasks: list[ImportedTask] = field(default_factory=list)
    models: set[str] = field(default_factory=set)
    replies: Counter[str] = field(default_factory=Counter)
    new_replies: int = 0
    track: str | None = None
    items: int | None = None
    new_items: int | None = None
    scores: int | None = None
    same_scores: int | None = None
    notes: list[Note] = field(default_factory=list)

    def skip(self, subject: object, reason: object) -> None:
        self.notes.append(Note(kind="skipped", subject=_short(subject), reason=_short(reason)))

    def flag(self, subject: object, reason: object) -> None:
        self.notes.append(Note(kind="flagged", subject=_short(subject), reason=_short(reason)))

    def compared(self, subject: object, differences: list[str]) -> None:
        self.scores, self.same_scores = (self.scores or 0) + 1, (self.same_scores or 0) + (not differences)
        if differences:
            self.flag(subject, f"our score is not the source's: {'; '.join(differences)}")

    def saved(self, kind: str, source: Path, out: Path) -> Report:
        """Under the first name that no other report has."""
        facts = vars(self) | {"models": sorted(self.models), "notes": list(dict.fromkeys(self.notes))}
        for number in itertools.count(1):
            name = f"imports/{kind}{f'.{number}' * (number > 1)}.json"
            report = Report(format=kind, source=_short(source), file=name, **facts)
            text = f"{report.model_dump_json(indent=1, exclude_none=True)}\n"
            if text_in(out / name) in (None, text):
                break
        write_atomically(out / name, [text])
        return report


def _short(text: object) -> str:
    """A file's name need not be valid Unicode, and JSON must be."""
    plain = str(text).encode(errors="backslashreplace").decode()
    return plain if len(plain) <= _LONGEST else f"{plain[:_LONGEST]}..."
