"""Find the workflows of a directory: DIR/<model>/<task>[.<sample>].<ext>."""

import contextlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.paths import folded, is_stray
from causalverify.verify.read.exchange import REFERENCE, REPAIR, REVISION, SUFFIX, WAITING_FILE, Exchange, Stage
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN, Identity

SUFFIXES = (".md", ".txt", ".py", ".r", ".ipynb")
ANSWER_SUFFIXES = (*SUFFIXES, ".json")  # to the items of a track
DESIGN_SUFFIX = ".design.json"

_DEEPEST = 50
_ROUND = re.compile(rf"{REPAIR}|{REVISION}-([1-9]\d?)")
_REFERENCE = re.compile(rf"{REFERENCE}([-_]design)?", re.IGNORECASE)
_NOT_WORKFLOWS = frozenset({"readme", "license", "licence", "changelog", "requirements", "notes", "__init__"})
# Folders of tasks, runs, reports and libraries may lie among the models' own, which may have a manifest too.
_RUN, _STUDY = ("manifest.json", "verdicts.jsonl"), ("study.json", "runs")
_MARKS_OF_OTHER_FOLDERS = (("task.toml",), _RUN, _STUDY, ("report.html", "report.json"), ("pyvenv.cfg",))


@dataclass(frozen=True)
class Source:
    """`design` is the design beside it as the disk spells it. A copy of both in another folder has the usual name."""

    path: Path
    identity: Identity
    is_pair: bool = False
    design: Path | None = None

    @property
    def exchange(self) -> Exchange:
        stem = self.path.with_suffix("")
        return Exchange(stem.with_suffix("") if self.identity.round else stem)

    @property
    def stage(self) -> Stage:
        later = REPAIR if self.identity.track == ANALYSIS else f"{REVISION}-{self.identity.round}"
        return later if self.identity.round else "answer"

    @property
    def design_path(self) -> Path:
        return self.design if self.design and self.design.parent == self.path.parent else self.usual_design_path

    @property
    def usual_design_path(self) -> Path:
        return self.path.with_suffix(DESIGN_SUFFIX)


@dataclass
class Found:
    """`skipped` are files that may have been meant as workflows, but have no ending that is read."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def discover(
    path: Path,
    task_ids: Collection[str],
    is_pair: Callable[[str], bool] = lambda task: False,
    track_of: Callable[[str], str] = lambda task: ANALYSIS,
) -> Found:
    """Everything under a directory, or one file. A folder within a model's folder extends the model's name."""
    if not path.exists():
        raise InputError(f"{path} does not exist; give a directory of workflows, or one workflow")
    if (names := set(map(folded, _names_in(path)))) >= {*_RUN} or names >= {*_STUDY}:
        replies = path / ("replies" if names >= {*_RUN} else "runs/NAME/replies")
        remedy = f"`causalverify report` reads it. To verify its replies again, give {replies} and a new --out"
        raise InputError(f"{path} holds results, and not replies; {remedy}")
    root = path if path.is_dir() else path.parent
    found, ids = Found(), _by_folded_name(task_ids)
    for file in _files(path, ids, set()) if path.is_dir() else [path]:
        name = _printable(file.relative_to(root).as_posix())
        task, sample = _task_and_sample(_printable(file.stem), ids)
        is_item = task in task_ids and track_of(task) != ANALYSIS and not file.name.lower().endswith(DESIGN_SUFFIX)
        if file.suffix.lower() in (ANSWER_SUFFIXES if is_item else SUFFIXES):
            model = name.rpartition("/")[0] or _printable(root.resolve().name)
            identity = Identity(workflow=name, model=model, task=task, sample=sample, track=track_of(task))
            found.sources.append(_source(file, identity, is_pair(task)))
        elif not file.name.lower().endswith(DESIGN_SUFFIX) and file.name != WAITING_FILE:
            found.skipped.append(name)
    if not found.sources:
        raise InputError(f"{path} holds no workflow; name them <model>/<task>.md, or .txt, .py, .R or .ipynb")
    found.sources = sorted(_with_designs(found.sources), key=lambda source: source.identity.workflow)
    return found


def _by_folded_name(names: Iterable[str]) -> dict[str, list[str]]:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(folded(name), []).append(name)
    return alike


def _meant(name: str, alike: Mapping[str, list[str]]) -> list[str]:
    names = alike.get(folded(name), [])
    return [name] if name in names else names


def _with_designs(sources: list[Source]) -> Iterator[Source]:
    """A design in another letter case is found too, unless it has the very name of another workflow's."""
    usual = {source.usual_design_path for source in sources}
    listings = {folder: _by_folded_name(_names_in(folder)) for folder in {source.path.parent for source in sources}}
    for source in sources:
        folder = source.path.parent
        names = _meant(source.usual_design_path.name, listings[folder])
        designs = sorted(folder / name for name in names if folder / name not in usual)
        if len(designs) > 1:
            raise InputError(f"{designs[0]} and {designs[1]} are both the design of {source.path.name}; remove one")
        yield replace(source, design=designs[0]) if designs else source


def _names_in(folder: Path) -> list[str]:
    with contextlib.suppress(OSError):
        return os.listdir(folder)
    return []


def _source(file: Path, identity: Identity, is_pair: bool) -> Source:
    """The arm and the round are parts of the name, where they cannot be the name of a sample."""
    parts = identity.sample.split(".") if identity.sample else []
    later = _ROUND.fullmatch(parts[-1]) if parts else None
    is_its_kind = later and (later[0] == REPAIR) == (identity.track == ANALYSIS)
    is_later = bool(is_its_kind) and Exchange(file.with_suffix("").with_suffix("")).folder.is_dir()
    parts = parts[: len(parts) - is_later]
    rest = [part for part in parts if not (is_pair and _REFERENCE.fullmatch(part))]
    arm = REFERENCE_DESIGN if rest != parts else OWN_DESIGN
    changes = {"sample": ".".join(rest) or None, "arm": arm, "round": int(later[1] or 1) if later and is_later else 0}
    return Source(file, identity.model_copy(update=changes), is_pair)


def _unanswered(exchange: Exchange) -> Iterator[Path]:
    """The workflows that a provider's error kept from being written. They get a verdict that says so."""
    revisions = (file.stem for file in sorted(exchange.folder.glob(f"{REVISION}-*.json")))
    for stage in ("answer", REPAIR, *revisions):
        with contextlib.suppress(InputError, OSError):
            if not exchange.reply_file(stage).exists() and exchange.failure(stage):
                yield exchange.reply_file(stage)


def _files(folder: Path, ids: Mapping[str, list[str]], seen: set[Path]) -> Iterator[Path]:
    seen = seen | {folder.resolve()}
    if len(seen) > _DEEPEST:
        raise InputError(f"{folder} lies more than {_DEEPEST} folders deep; move its workflows up, or remove it")
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_stray(entry.name))
    except OSError as error:
        raise InputError(f"{folder} cannot be listed ({error.strerror}); check its permissions") from None
    for entry in entries:
        if not os.path.isdir(entry):
            if entry.stem.lower() not in _NOT_WORKFLOWS or folded(entry.stem) in ids:
                yield entry
        elif entry.suffix == SUFFIX and any(entry.glob("*.prompt.txt")):
            yield from _unanswered(Exchange(entry.with_suffix("")))
        elif entry.resolve() not in seen and not _is_no_models(entry):
            yield from _files(entry, ids, seen)


def _is_no_models(folder: Path) -> bool:
    names = set(map(folded, _names_in(folder)))
    return any(map(names.issuperset, _MARKS_OF_OTHER_FOLDERS))


def _task_and_sample(stem: str, ids: Mapping[str, list[str]]) -> tuple[str, str | None]:
    """An id may hold dots, so the longest one that is known wins."""
    parts = stem.split(".")
    for length in range(len(parts), 0, -1):
        if len(meant := _meant(".".join(parts[:length]), ids)) == 1:
            return meant[0], ".".join(parts[length:]) or None
    length = max(1, len(parts) - 1)
    return ".".join(parts[:length]), ".".join(parts[length:]) or None


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, and JSON must be."""
    return os.fsencode(name).decode(errors="backslashreplace")
