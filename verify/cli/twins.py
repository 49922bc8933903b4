"""The `twin` commands."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from causalverify import InputError
from causalverify.references.methods import method_named
from causalverify.sandbox.job import available_cores
from causalverify.scenarios.catalogue import find_tasks, locate_task, tasks_under
from causalverify.scenarios.files import read_table
from causalverify.scenarios.provenance import Calibration
from causalverify.scenarios.spec import FILE_NAME, read_spec
from causalverify.scenarios.task import task_of
from causalverify.scenarios.twins.building import calibrated_text, text_with_data, text_without_data
from causalverify.scenarios.twins.figures import ineligibility
from causalverify.scenarios.twins.seal import SEAL_FILE, check_coverage, check_seal, new_seal, read_seal
from causalverify.scenarios.twins.starter import METHODS, UNFINISHED
from causalverify.verify.audit import PairCertificate, check_pair
from causalverify.verify.audit.certificate import in_processes
from causalverify.verify.cli.audit import print_certificate, print_certificates
from causalverify.verify.cli.scaffolding import blaming_options, create_folder, request_of
from causalverify.verify.report.terminal import console, indented, plain, say, table
from causalverify.verify.store.files import write_atomically

_HEADERS = {"first_stage": "first-stage F", "se": "SE"}


def run_new(folder: Path, method: str, source: Path | None, conventions: Sequence[str], **roles: Any) -> None:
    if (name := method_named(method)) not in METHODS:
        cause = f"no twin can be made for the method {name}" if name else f"{method!r} names no one method"
        raise InputError(f"{cause}; choose from {', '.join(METHODS)}")
    _check_place(folder)
    data = read_table(_found(source)).data if source else None
    columns = data.columns if data else ()
    with blaming_options(columns):
        asked = request_of(method, conventions, roles, columns)
        is_calibrated = bool(source and asked.design.outcome)
        if source and data:
            copy = "real" + "".join(source.suffixes[-1 - (source.suffix.lower() == ".gz") :]).lower()
            create_folder(folder, text_with_data(asked, data, copy), {copy: source}, calibrate=is_calibrated)
        else:
            create_folder(folder, text_without_data(asked), {}, calibrate=False)
    out, shown = console(), shlex.quote(str(folder))
    say(out, f"Wrote {folder / FILE_NAME}")
    if folder.name in find_tasks():
        out.print(plain(f"With --tasks it takes the place of the shipped task {folder.name}.", "yellow"))
    if is_calibrated:
        _print_calibration(out, folder)
    figures = "" if source else " and type the paper's figures at its end"
    first = "" if is_calibrated else f"`causalverify twin calibrate {shown}` and "
    steps = f"Replace each {UNFINISHED} in it{figures}, then run {first}`causalverify twin check {shown}`."
    say(out, steps)


def run_calibrate(name: str, tasks: Path | None, source: Path | None, *, keep_equations: bool) -> None:
    folder, out = locate_task(name, tasks), console()
    text = calibrated_text(folder, source and _found(source), keep_equations=keep_equations)
    write_atomically(folder / FILE_NAME, [text])
    _print_calibration(out, folder)
    if (folder / SEAL_FILE).exists():
        out.print("The pair is frozen, so any change needs `causalverify twin freeze --again`.", style="yellow")


def run_check(names: Sequence[str], tasks: Path | None, jobs: int | None, *, as_json: bool) -> bool:
    """Whether every pair passes."""
    folders = list(dict.fromkeys(locate_task(name, tasks) for name in names))
    folders = folders or [
        each for each in (tasks_under(tasks) if tasks else find_tasks()).values() if _may_be_pair(each)
    ]
    if not folders:
        raise InputError(f"{tasks} holds no pair; start one with `causalverify twin new`")
    certificates = in_processes(check_pair, folders, jobs or available_cores())
    return print_certificates(certificates, _print_check, as_json=as_json)


def run_freeze(name: str, tasks: Path | None, *, again: bool) -> bool:
    """Whether the pair is now frozen."""
    folder, out = locate_task(name, tasks), console()
    earlier = read_seal(folder)
    check_coverage(folder)
    if not again:
        check_seal(folder)
    certificate = check_pair(folder, as_sealed=not again)
    _print_check(out, certificate)
    if not certificate.certified:
        out.print("It was not frozen. Mend those first.", style="red")
        return False
    problem = task_of(read_spec(folder / FILE_NAME), folder).problem
    assert problem is not None
    seal = new_seal(folder, problem.table, (*earlier.replaces, earlier.sha256) if earlier else ())
    if earlier and (earlier.contents, earlier.protocol) == (seal.contents, seal.protocol):
        seal = earlier
    else:
        write_atomically(folder / SEAL_FILE, [seal.model_dump_json(indent=1) + "\n"])
    out.print(f"Frozen on {seal.frozen} under protocol {seal.protocol}: {seal.sha256}", soft_wrap=True)
    return True


def _check_place(folder: Path) -> None:
    if not re.fullmatch(r"\w[\w .-]*(?<![ .])", folder.name):
        remedy = "start it with a letter or a digit, and use only those, - and _, as in card-1995"
        raise InputError(
            f"{folder.name or str(folder)!r} cannot name a pair, whose replies are named after it; {remedy}"
        )
    if os.path.lexists(folder):
        remedy = f", or edit its {FILE_NAME}" * os.path.exists(folder / FILE_NAME)
        raise InputError(f"{folder} exists, and is left as it is; choose another name{remedy}")


def _found(source: Path) -> Path:
    if not os.path.isfile(source):
        raise InputError(f"--from-data: there is no file {source}; check its path")
    return source


def _may_be_pair(folder: Path) -> bool:
    try:
        return read_spec(folder / FILE_NAME).kind == "twin"
    except InputError:
        return True  # its check says what is wrong


def _print_check(out: Console, certificate: PairCertificate) -> None:
    print_certificate(out, certificate)
    if certificate.eligible is not None:
        state = "frozen" if certificate.frozen else "not frozen"
        indented(
            out, plain(f"{certificate.eligible} of {certificate.seeds} seeds are eligible at the first try; {state}")
        )
    if certificate.distractors:
        indented(out, plain(f"faults if held fixed: {', '.join(certificate.distractors)}"))
    _print_figures(out, certificate.calibration)


def _print_calibration(out: Console, folder: Path) -> None:
    spec = read_spec(folder / FILE_NAME)
    _print_figures(out, spec.calibration)
    problem = task_of(spec, folder).problem
    assert problem is not None
    for fault in ineligibility(problem.key.reference, problem.table.data):
        say(out, f"The twin will not pass its check: {fault}.", "yellow")


def _print_figures(out: Console, calibration: Calibration | None) -> None:
    if not (calibration and calibration.twin):
        return
    names = [name for name, value in calibration.twin if value is not None]
    figures = table("", *(_HEADERS.get(name, name) for name in names), numbers_from=1)
    for label, found in (("real", calibration.real), ("twin", calibration.twin)):
        figures.add_row(
            f"  {label}", *("-" if (value := getattr(found, name)) is None else f"{value:.7g}" for name in names)
        )
    out.print(figures, "", sep="\n")
