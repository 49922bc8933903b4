"""Write replies as DIR/workflows/<model>/<task>[.<sample>].md, beside whatever is there and never over it."""

import contextlib
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import tasks_under
from causalverify.scenarios.spec import FILE_NAME, nearest, read_spec
from causalverify.scenarios.text import text_digest
from causalverify.scenarios.twins.prompts import shown
from causalverify.verify.importers.replies import Reply, Turn
from causalverify.verify.importers.report import Log
from causalverify.verify.importers.sources import marked, plain_name, task_id
from causalverify.verify.importers.tasks import TASKS
from causalverify.verify.read.discovery import DESIGN_SUFFIX, SUFFIXES
from causalverify.verify.read.exchange import REFERENCE, SUFFIX, Commitment, Exchange, Imported, Stage, text_in
from causalverify.verify.read.protocol import declared_in
from causalverify.verify.store.files import save_record, write_atomically
from causalverify.verify.track_names import likely_track
from causalverify.verify.tracks import Item
from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN

WORKFLOWS = "workflows"

_ENDINGS = (DESIGN_SUFFIX, *SUFFIXES, SUFFIX)
_MARKS_IN_A_MODEL = ".+@=,() "  # those that `ask` keeps, so that one model has one folder
_DEEPEST = 4
_ENDS = {
    "cut_off": "the reply was cut off at a limit of tokens, which is not held against the model",
    "filtered": "the provider's content filter stopped the reply, which is not held against the model",
    "provider_error": "the provider gave no reply, which is not held against the model",
    "empty": "the reply is empty, which counts as a failure",
}


class WorkflowWriter:
    def __init__(self, out: Path, known: Mapping[str, Path | Item], log: Log) -> None:
        self._root, self._log = out / WORKFLOWS, log
        self._tasks = {**known, **_tasks_in(out / TASKS)}
        self._folded = {name.casefold(): name for name in self._tasks}
        self._shelves: dict[str, _Shelf] = {}
        self._is_pair: dict[str, bool] = {}

    def write(self, replies: Iterable[Reply]) -> None:
        """All that is already there is found first, or a new reply could take the place of an old one that follows."""
        placed = [(reply, task, self._shelf(reply.model)) for reply, task in self._addressed(replies)]
        found = [shelf.claim(task, reply) for reply, task, shelf in placed]
        for (reply, task, shelf), old in zip(placed, found, strict=True):
            exchange = old or shelf.free(task, reply, self._tasks)
            if not old or _was_interrupted(exchange, reply):
                _store(exchange, reply, task)
                self._log.new_replies += 1
            self._log.models.add(shelf.name)
            self._log.replies[status := reply.answer.record.status] += 1
            if status in _ENDS:
                self._log.flag(f"{shelf.name}/{exchange.stem.name}", _ENDS[status])

    def _addressed(self, replies: Iterable[Reply]) -> Iterator[tuple[Reply, str]]:
        ids: dict[str, str] = {}
        for reply in replies:
            task = ids.get(reply.task) or ids.setdefault(reply.task, self._id(reply.task))
            if task in self._tasks and not self._pair(task):
                yield Reply(reply.task, reply.answer, sample=reply.sample), task
            else:
                yield reply, task

    def _id(self, name: str) -> str:
        for known in filter(None, (name, self._folded.get(name.casefold()), task_id(name))):
            if known in self._tasks:
                return known
        if (track := likely_track(name)) not in (None, self._log.track):
            self._log.flag(name, f"it seems to be an item of a track; give --track {track}")
            return task_id(name)
        hint = f"{self._log.track} has none" if self._log.track else f"the nearest id is {nearest(name, self._tasks)!r}"
        self._log.flag(name, f"no task has this id, so its replies cannot be judged ({hint}); name its --tasks folder")
        return task_id(name)

    def _pair(self, task: str) -> bool:
        if task not in self._is_pair:
            self._is_pair[task] = False
            with contextlib.suppress(InputError):  # `verify` says what is wrong with it
                folder = self._tasks[task]
                self._is_pair[task] = isinstance(folder, Path) and read_spec(folder / FILE_NAME).kind == "twin"
        return self._is_pair[task]

    def _shelf(self, model: str) -> "_Shelf":
        if model not in self._shelves:
            name = self._folder_name(model)
            if name != model:
                self._log.flag(model, f"this name cannot be a folder of its own, so the model is called {name}")
            self._shelves[model] = _Shelf(self._root, name)
        return self._shelves[model]

    def _folder_name(self, model: str) -> str:
        """Two models never share a folder, even where a file system ignores case."""
        parts = [plain_name(part, _MARKS_IN_A_MODEL) for part in re.split(r"[/\\]", model, maxsplit=_DEEPEST - 1)]
        name = "/".join(part.replace(".", "-") if _is_like_a_file(part) else part for part in parts if part)
        is_taken = any(each.name.casefold() == name.casefold() for each in self._shelves.values())
        return name if name and not is_taken and _may_share(self._root / name, model) else marked(name, model)


class _Shelf:
    """One model's folder."""

    def __init__(self, root: Path, name: str) -> None:
        self.name, self._folder = name, root / name
        stems = sorted({stem for entry in _entries(self._folder) if (stem := _stem(entry))})
        self._taken = {stem.casefold() for stem in stems}
        self._unclaimed: dict[object, list[Exchange]] = defaultdict(list)
        for exchange in (Exchange(self._folder / stem) for stem in stems):
            with contextlib.suppress(InputError, OSError):
                self._unclaimed[_stored_mark(exchange)].append(exchange)

    def claim(self, task: str, reply: Reply) -> Exchange | None:
        """Where the reply already lies. Each file stands for one reply, since two samples may be the same."""
        answer, design = reply.answer.record, reply.design.record if reply.design else None
        pattern = re.compile(rf"{re.escape(task)}(\.\d+)?{re.escape(_arm_ending(reply))}", re.IGNORECASE)
        for mark in filter(None, (_mark(answer, design), answer.reply_sha256)):
            for exchange in self._unclaimed[mark]:
                if pattern.fullmatch(exchange.stem.name):
                    self._unclaimed[mark].remove(exchange)
                    return exchange
        return None

    def free(self, task: str, reply: Reply, task_ids: Container[str]) -> Exchange:
        numbers = itertools.chain(() if reply.sample is None else [reply.sample], itertools.count(1))
        samples = (task if number == 1 else f"{task}.{number}" for number in numbers)
        stems = (each + _arm_ending(reply) for each in samples if each == task or each not in task_ids)
        stem = next(each for each in stems if each.casefold() not in self._taken)
        self._taken.add(stem.casefold())
        return Exchange(self._folder / stem)


def _store(exchange: Exchange, reply: Reply, task: str) -> None:
    """The records go first: a reply without them would lose the fact that it was cut off."""
    commitment = _commitment(reply, task)
    turns: dict[Stage, Turn] = {"design": reply.design} if reply.design else {}
    turns["answer"] = reply.answer
    for stage, each in turns.items():
        save_record(each.record, exchange.imported_file(stage))
    for stage, each in turns.items():
        # A prompt's file marks the folder as a record. Under its usual name it would vouch for a commitment.
        file = exchange.prompt_file(stage) if commitment else exchange.folder / f"{stage}.imported.prompt.txt"
        write_atomically(file, [each.prompt])
    if commitment:
        save_record(commitment, exchange.commitment_file)
    for stage, each in turns.items():
        if each.text is not None:
            write_atomically(exchange.reply_file(stage), [each.text])


def _commitment(reply: Reply, task: str) -> Commitment | None:
    """Only if the source shows that the code was asked for later, and under that very design."""
    first = reply.design
    if not (first and first.text is not None and first.record.asked and reply.answer.prompt):
        return None
    declared = declared_in(first.text)
    if declared and shown(declared.design) not in reply.answer.prompt:
        return None
    return Commitment(
        task=task,
        design=declared.design if declared else None,
        unreadable=dict(declared.unreadable) if declared else {},
        prompt_sha256=text_digest(first.prompt),
        reply_sha256=text_digest(first.text),
        committed=first.record.asked,
    ).sealed()


def _was_interrupted(exchange: Exchange, reply: Reply) -> bool:
    if reply.answer.text is None:
        return not any(exchange.folder.glob("*.prompt.txt"))
    return not os.path.lexists(exchange.reply_file("answer"))


def _stored_mark(exchange: Exchange) -> object:
    """An imported reply is known by its record, so that it is still found after an edit."""
    if answer := exchange.imported("answer"):
        return _mark(answer, exchange.imported("design"))
    file = exchange.reply_file("answer")
    return text_digest(text_in(file) or "") if file.is_file() else None


def _mark(answer: Imported, design: Imported | None) -> tuple[object, ...]:
    return answer.reply_sha256, answer.status, answer.asked, design and design.reply_sha256


def _arm_ending(reply: Reply) -> str:
    return {OWN_DESIGN: "", REFERENCE_DESIGN: f".{REFERENCE}"}[reply.arm]


def _may_share(folder: Path, model: str) -> bool:
    """A folder with no imported reply is the user's own for the model of that name."""
    alike = [name for name in _entries(folder.parent) if name.casefold() == folder.name.casefold()]
    if alike and (folder.name not in alike or not folder.is_dir()):
        return False
    for name in (name for name in _entries(folder) if name.endswith(SUFFIX)):
        with contextlib.suppress(InputError):
            if record := Exchange(folder / name.removesuffix(SUFFIX)).imported("answer"):
                return record.model == model
    return True


def _is_like_a_file(name: str) -> bool:
    """Such a name could take a reply's place, or make its parent pass for a task or a run, which `verify` skips."""
    return name.lower().endswith((*_ENDINGS, ".toml", ".json", ".cfg"))


def _stem(name: str) -> str | None:
    return next((name[: -len(ending)] for ending in _ENDINGS if name.lower().endswith(ending)), None)


def _entries(folder: Path) -> list[str]:
    return sorted(os.listdir(folder)) if folder.is_dir() else []


def _tasks_in(folder: Path) -> dict[str, Path]:
    with contextlib.suppress(InputError):
        return tasks_under(folder)
    return {}
