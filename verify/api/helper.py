"""The helper process: answer requests on threads until the caller's pipe closes."""

import contextlib
import io
import os
import shutil
import tempfile
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

from causalverify import InputError
from causalverify.verify.api.judge import Judge
from causalverify.verify.api.messages import Fault, Request, packed, receive, send
from causalverify.verify.run import Options
from causalverify.verify.verdict import our_own_fault


def serve(requests: int, answers: int) -> NoReturn:
    scratch, status = Path(tempfile.mkdtemp(prefix="causalverify-")), 0
    try:
        _serve(io.FileIO(requests), io.FileIO(answers, "w"), scratch)
    except EOFError:
        pass
    except BaseException:
        traceback.print_exc()
        status = 1
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(status)  # threads may be deep in a fit that nobody waits for


def _serve(requests: io.FileIO, answers: io.FileIO, scratch: Path) -> None:
    chosen, kept_tasks = receive(requests)
    options = Options(**chosen)
    judge, threads, writing = Judge(options, kept_tasks, scratch), ThreadPoolExecutor(options.jobs), threading.Lock()

    def answer(number: int, request: Request) -> None:
        try:
            message = packed((number, judge.answer(request)))
        except BaseException as error:  # whatever it is, the caller is waiting
            message = packed((number, _fault(error)))
        with writing, contextlib.suppress(OSError):
            send(answers, message)

    with contextlib.closing(judge):
        while True:
            threads.submit(answer, *receive(requests))


def _fault(error: BaseException) -> Fault:
    if isinstance(error, InputError):
        return Fault(str(error), of_input=True)
    return Fault(our_own_fault(error))
