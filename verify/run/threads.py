"""The crew of one machine. Threads wait on the sandbox, while the calling one scores."""

import itertools
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from causalverify.verify.read.observation import Observation
from causalverify.verify.run.crew import Judged, Work, excused
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.runner import Runner
from causalverify.verify.store import RunFolder

# Enough that the sandbox stays busy while a task's known mistakes are being fitted.
_QUEUED_PER_JOB = 12


class Threads:
    def __init__(self, options: Options, keys: Keys, folder: RunFolder, hidden: tuple[Path, ...]) -> None:
        self._jobs, self._runner = options.jobs, Runner(options, keys, folder, hidden)
        self.is_current, self.sandbox, self.close = self._runner.is_current, self._runner.sandbox, self._runner.close

    @property
    def scripts_run(self) -> int:
        return self._runner.scripts_run

    def judge(self, waiting: Iterator[Work]) -> Generator[Judged, None, None]:
        running: dict[Future[Observation | str | None], Work] = {}
        threads = ThreadPoolExecutor(self._jobs)
        try:
            while True:
                for work in itertools.islice(waiting, _QUEUED_PER_JOB * self._jobs - len(running)):
                    self._runner.get_ready(work.language)
                    running[threads.submit(self._runner.observe, *work)] = work
                if not running:
                    return
                finished = next(iter(wait(running, return_when=FIRST_COMPLETED).done))
                work, error = running.pop(finished), finished.exception()
                if isinstance(error, Exception):
                    yield Judged(excused(work.identity, error))
                else:
                    yield work.scored(finished.result())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            self._runner.close()
            threads.shutdown()
