"""Verify on a Dask cluster. docs/clusters.md describes it."""

import functools

from causalverify import InputError
from causalverify.verify.extras import require
from causalverify.verify.run.crew import Hire


def on_cluster(address: str, jobs: int | None = None) -> Hire:
    """The `crew` for `verify`. Without `jobs`, every thread of every worker runs a script."""
    require("dask", "--scheduler")
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler is empty; give the address that the scheduler printed, such as tcp://head:8786")
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be at least 1")
    from causalverify.verify.integrations.dask_crew import DaskCrew

    return functools.partial(DaskCrew, address.strip(), jobs)
