"""Take one job at a time from the host, and give each of its runs a container."""

import socket

from . import wire
from .container import Containers, room_for
from .filesystem import SCRIPT
from .run import Fields, NotStarted, Run


def serve(host: socket.socket) -> None:
    containers = Containers()
    while True:
        job, (descriptor,) = wire.receive(host)
        with socket.socket(fileno=descriptor) as interpreter:
            try:
                wire.send(host, ("done", _run_draws(job, containers, interpreter, host)))
            except NotStarted as error:
                wire.send(host, ("refused", str(error)))
            except (OSError, EOFError) as error:
                wire.send(host, ("failed", str(error)))
                return


def _run_draws(job: Fields, containers: Containers, interpreter: socket.socket, host: socket.socket) -> list[Fields]:
    draws = [{**files, SCRIPT: job["script"]} for files in job["draws"]]
    rooms = [room_for(files, job["limits"]) for files in draws]
    outcomes = []
    # After the last draw, the best guess is that the next job needs as much room as this one.
    for files, room, next_room in zip(draws, rooms, rooms[1:] + rooms[-1:], strict=True):
        with containers.take(room, files) as container, Run(job, container, host) as run:
            run.start(interpreter)
            containers.prepare(next_room)
            outcomes.append(run.finish([name for name in files if name != SCRIPT]))
        if outcomes[-1]["status"] != "ok":
            break
    return outcomes
