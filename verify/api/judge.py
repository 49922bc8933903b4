"""What the helper process does for each request."""

import dataclasses
import functools
import tempfile
import threading
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.spec import nearest
from causalverify.scenarios.task_files import task_digest
from causalverify.verify.api.messages import Directory, Judging, Request, Turn
from causalverify.verify.api.replay import prompt_after, workflow_after
from causalverify.verify.ask.wording import Wording
from causalverify.verify.run import Options, verify
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.runner import Runner
from causalverify.verify.run.tasks import ReadyTask, prepare
from causalverify.verify.verdict import OWN_DESIGN, Verdict


class Judge:
    """Safe to call from threads. As in a run, many wait on the sandbox, and one at a time reads, fits or scores."""

    def __init__(self, options: Options, kept_tasks: int, scratch: Path) -> None:
        self._options, self._scratch = options, scratch
        self._runner = Runner(options, Keys(options), None, tuple(filter(None, (scratch, options.tasks))))
        self._computing = threading.Lock()
        self._known: dict[str, Path] = {}
        # The digest is only part of the key, so that an edited task is read again.
        self._prepared = functools.lru_cache(kept_tasks)(lambda folder, digest: prepare(folder, options))
        self._worded = functools.lru_cache(kept_tasks)(lambda folder, digest, language: Wording(folder, language))

    def answer(self, request: Request) -> Verdict | str | Path | None:
        match request:
            case Judging():
                return self._verdict(request)
            case Turn():
                return self._prompt(request)
            case Directory():
                return verify(request.path, dataclasses.replace(self._options, **request.options)).folder.path
        self._known = find_tasks(self._options.tasks)
        return None

    def close(self) -> None:
        self._runner.close()

    def _verdict(self, request: Judging) -> Verdict:
        turn, identity = request.turn, request.turn.identity
        with self._computing, tempfile.TemporaryDirectory(dir=self._scratch) as place:
            folder = self._folder(turn.task)
            task: ReadyTask = self._prepared(folder, task_digest(folder))
            is_pair = task.scorer.pair is not None
            _check(turn, is_pair=is_pair)
            wording = None if turn.design_reply is None else self._wording(turn)
            workflow = workflow_after(request, wording, Path(place), is_pair=is_pair)
        seen = self._runner.observe(identity, workflow, task)
        with self._computing:
            return task.scorer.score(identity, workflow, seen)

    def _prompt(self, turn: Turn) -> str:
        with self._computing, tempfile.TemporaryDirectory(dir=self._scratch) as place:
            wording = self._wording(turn)
            _check(turn, is_pair=wording.is_pair)
            return prompt_after(turn, wording, Path(place))

    def _wording(self, turn: Turn) -> Wording:
        folder = self._folder(turn.task)
        wording: Wording = self._worded(folder, task_digest(folder), turn.language)
        wording.id = turn.task  # the folder may be a link to one of another name
        return wording

    def _folder(self, task: str) -> Path:
        if task not in self._known:  # it may have been written since
            self._known = find_tasks(self._options.tasks)
        if task not in self._known:
            remedy = "Give a task's id, and a folder of your own tasks as `tasks`"
            raise InputError(f"there is no task {task!r:.80}; the nearest is {nearest(task, self._known)!r}. {remedy}")
        return self._known[task]


def _check(turn: Turn, *, is_pair: bool) -> None:
    if not is_pair and (turn.arm != OWN_DESIGN or turn.design_reply is not None):
        raise InputError(f"{turn.task} is not a pair, so it has one arm and one prompt; leave out arm and design_reply")
    if turn.arm != OWN_DESIGN and turn.design_reply is not None:
        raise InputError("in the reference-design arm the model is handed its design; leave out design_reply")
