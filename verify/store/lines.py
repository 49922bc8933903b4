"""verdicts.jsonl, and the checks that keep a damaged one from giving a wrong table."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from causalverify import InputError
from causalverify.verify.store.files import write_atomically
from causalverify.verify.store.manifest import Manifest
from causalverify.verify.verdict import Verdict, later_format


def write_lines(path: Path, verdicts: Iterable[Verdict]) -> str:
    """Returns their hash, which other line ends and blank lines leave alone."""
    digest = hashlib.sha256()

    def lines() -> Iterator[str]:
        for verdict in verdicts:
            # ASCII, so that no character of a model's can end a line for some reader or steer a terminal.
            line = json.dumps(verdict.model_dump(mode="json"))
            digest.update(line.encode())
            yield line + "\n"

    write_atomically(path, lines())
    return digest.hexdigest()


def read_lines(path: Path, manifest: Manifest) -> Iterator[Verdict]:
    return (_parsed(path, manifest, number, line) for number, line in _numbered(path, manifest))


def read_checked_lines(path: Path, manifest: Manifest) -> Iterator[Verdict]:
    digest, seen = hashlib.sha256(), set[str]()
    for number, line in _numbered(path, manifest):
        verdict = _parsed(path, manifest, number, line)
        if later := later_format(f"line {number} of {path}", verdict.format_version):
            raise InputError(later)
        if verdict.workflow in seen:
            raise _damage(path, manifest, f"line {number} repeats {verdict.workflow!r}")
        seen.add(verdict.workflow)
        digest.update(line.encode())
        yield verdict
    # A run that was killed lists no workflows.
    if (manifest.workflows or manifest.finished) and (odd := seen ^ manifest.workflows.keys()):
        raise _damage(path, manifest, f"it and the manifest differ in {len(odd)} of the workflows, as in {min(odd)!r}")
    if manifest.verdicts_sha256 not in (None, digest.hexdigest()):
        raise _damage(path, manifest, "it was changed after it was written")


def _numbered(path: Path, manifest: Manifest) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from ((number, line.strip()) for number, line in enumerate(file, start=1) if line.strip())
    except OSError as error:
        raise _damage(path, manifest, str(error.strerror)) from None
    except UnicodeError:
        raise _damage(path, manifest, "it is not UTF-8") from None


def _parsed(path: Path, manifest: Manifest, number: int, line: str) -> Verdict:
    try:
        return Verdict.model_validate_json(line)
    except ValueError:
        raise _damage(path, manifest, f"line {number} is no verdict") from None


def _damage(path: Path, manifest: Manifest, cause: str) -> InputError:
    remedy = "restore it from a copy" if manifest.frozen else "run the same `causalverify verify` again"
    return InputError(f"{path} is missing or damaged ({cause}); {remedy}")
