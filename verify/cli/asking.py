"""The `ask` and `prompts` commands."""

import dataclasses
import shlex
from collections import Counter
from typing import Any

from rich.console import Console

from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.spec import FILE_NAME, read_spec
from causalverify.scenarios.twins.figures import SEEDS
from causalverify.verify.ask import Endpoint, Request, ask, write_prompts
from causalverify.verify.ask.request import folder_for
from causalverify.verify.cli.progress import progress_bar
from causalverify.verify.read.exchange import REVISION, WAITING_FILE
from causalverify.verify.report.terminal import console, indented, plain, say
from causalverify.verify.run import Options
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import ARMS

_MOST_LISTED = 5


def run_ask(name: str | None, **given: Any) -> bool:
    """Whether every reply is in."""
    endpoint = Endpoint(**{field.name: given.pop(field.name) for field in dataclasses.fields(Endpoint)})
    request, out = _request(**given), console()
    with progress_bar("Asking", "Asked") as advance:
        found = ask(endpoint, request, name, advance)
    ends = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(found.calls.items()))
    say(out, f"Requests: {ends or 'none needed'}. Tokens: {found.input_tokens} in, {found.output_tokens} out.")
    if found.calls["cut_off"]:
        say(out, "A cut-off reply is not scored as a wrong one. A higher --max-tokens asks for it again.", "yellow")
    _list(out, "Errors of the provider", [f"{count} times: {error}" for error, count in found.errors.most_common()])
    _list(out, "Could not be run for a repair", found.untried)
    if found.waiting:
        say(out, f"{found.waiting} of {found.conversations} still lack a reply. The same command resumes.", "yellow")
    say(out, f"Stored in {shlex.quote(str(found.folder))}")
    say(out, f"To score them: {_verify_command(request)}")
    return not (found.waiting or found.untried)


def run_prompts(name: str | None, **given: Any) -> bool:
    """Whether every script that a repair needs could be run."""
    request, out = _request(**given), console()
    waiting, untried = write_prompts(request, name)
    folder = folder_for(request.out, name) if name else request.out
    if waiting:
        stages = ", ".join(f"{count} {stage}" for stage, count in Counter(each.stage for each in waiting).items())
        say(out, f"Prompts that await a reply: {stages}. {folder / WAITING_FILE} lists them.")
        for each in waiting[:_MOST_LISTED]:
            indented(out, plain(f"{folder / each.prompt_file} -> {folder / each.reply_file}"))
        is_last = not request.repair and all(each.stage == _last_stage(request) for each in waiting)
        then = f"`{_verify_command(request)}`" if is_last else "this command again for the next stage"
        say(out, f"Send each prompt in a conversation of its own, and save the reply as named. Then run {then}.")
    else:
        say(out, f"Every prompt has its reply. To score them: {_verify_command(request)}")
    _list(out, "Could not be run for a repair", untried)
    return not untried


def _request(
    arm: str, sandbox: str, python: str | None, rscript: str | None, image: str | None, **given: Any
) -> Request:
    return Request(arms=ARMS[arm], runs=Options(sandbox=sandbox, python=python, rscript=rscript, image=image), **given)


def _last_stage(request: Request) -> str:
    return f"{REVISION}-{request.revisions}" if request.revisions else "answer"


def _verify_command(request: Request) -> str:
    if request.track != ANALYSIS:
        own_items = ["--tasks", str(request.tasks)] if request.tasks else []
        return shlex.join(["causalverify", "verify", str(request.out), "--track", request.track, *own_items])
    shipped, folders = set(find_tasks().values()), request.folders()
    own = request.tasks or next((each for each in folders if each not in shipped), None)
    home = own if request.tasks or not own or len(request.names) == 1 else own.parent
    seeds = ["--seeds", str(SEEDS)] * any(read_spec(each / FILE_NAME).twin for each in folders)
    return shlex.join(["causalverify", "verify", str(request.out), *(["--tasks", str(home)] if home else []), *seeds])


def _list(out: Console, title: str, lines: list[str]) -> None:
    if lines:
        out.print(title, style="bold")
    for line in [*lines[:_MOST_LISTED], *[f"and {len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)]:
        indented(out, plain(line, "yellow"))
