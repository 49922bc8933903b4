"""Each target of speed is a ratio of two things measured in this one run. The exit status is 1 if one is missed."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import containers
import directory
import extraction
import latency
import per_run
import reports
import scale
import scoring
import start_up
import warm_r

from causalverify.sandbox import SandboxError

PARTS = {
    "start-up": start_up.measure,
    "per-run": per_run.measure,
    "throughput": directory.measure_throughput,
    "docker": containers.measure,
    "r": warm_r.measure,
    "memory": directory.measure_memory,
    "report": reports.measure,
    "latency": latency.measure,
    "scale": scale.measure,
    "scoring": scoring.measure,
    "making": scoring.measure_making,
    "extraction": extraction.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part alone; may be repeated")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="workers, on both sides")
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.machine()}, {arguments.jobs} workers", flush=True)
    met = True
    for name in arguments.only or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                for figure in PARTS[name](Path(scratch), arguments.jobs):
                    print(figure, flush=True)
                    met &= figure.met
            except SandboxError as error:
                print(f"NOT MEASURED {name}: {error}", flush=True)
                met &= not arguments.only
    return 0 if met else 1


sys.exit(main())
