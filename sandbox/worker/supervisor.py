"""Take one job at a time from the host, and give each of its runs a cell."""

import socket

from . import wire
from .cell import Refused
from .container import Containers
from .group import Groups
from .plan import Plan, room_for
from .run import Fields, Run


def serve(host: socket.socket, plan: Plan) -> None:
    cells = Containers() if plan.kind == "namespaces" else Groups(plan)
    while True:
        job, (descriptor,) = wire.receive(host)
        with socket.socket(fileno=descriptor) as interpreter:
            try:
                wire.send(host, ("done", _run_draws(job, plan.script, cells, interpreter, host)))
            except Refused as error:
                wire.send(host, ("refused", str(error)))
            except (OSError, EOFError) as error:
                wire.send(host, ("failed", str(error)))
                return


def _run_draws(
    job: Fields, script: str, cells: Containers | Groups, interpreter: socket.socket, host: socket.socket
) -> list[Fields]:
    draws = [{**files, script: job["script"]} for files in job["draws"]]
    rooms = [room_for(files, job["limits"]) for files in draws]
    outcomes = []
    # After the last draw, the best guess is that the next job needs as much room as this one.
    for files, room, next_room in zip(draws, rooms, rooms[1:] + rooms[-1:], strict=True):
        with cells.take(room, files) as cell, Run(job, cell, host) as run:
            run.start(interpreter, room)
            cells.prepare(next_room)
            outcomes.append(run.finish([name for name in files if name != script]))
        if outcomes[-1]["status"] != "ok":
            break
    return outcomes
