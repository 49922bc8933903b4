"""Warm R in the default sandbox against plain, unconfined Rscript."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from figure import Figure
from per_run import panel
from sides import laid_out, sandboxed, seconds_per_run

from causalverify.sandbox import Job, Settings, open_backend, runtime
from causalverify.sandbox.r import find_r
from causalverify.verify.run.prelude import prelude_for

_DRAWS = 5
_FITS = {
    "fixest": """
        library(fixest)
        fit <- feols(y ~ d | unit + year, read.csv("data.csv"), cluster = ~unit)
        found <- coeftable(fit)["d", ]
    """,
    "dplyr and AER": """
        library(dplyr)
        library(AER)
        rows <- read.csv("data.csv") %>% mutate(z = d * year) %>% filter(!is.na(y))
        fit <- ivreg(y ~ d + factor(year) | z + factor(year), data = rows)
        found <- coeftest(fit, vcovCL(fit, cluster = rows$unit))["d", ]
    """,
    "tidyverse and estimatr": """
        library(tidyverse)
        library(estimatr)
        rows <- read_csv("data.csv", show_col_types = FALSE) %>% drop_na(y)
        fit <- lm_robust(y ~ d + factor(year), rows, clusters = unit, se_type = "stata")
        found <- c(coef(fit)["d"], fit$std.error["d"])
    """,
}
_REPORT = (
    'jsonlite::write_json(list(estimate = found[[1]], se = found[[2]]), "result.json", auto_unbox = TRUE, digits = NA)'
)


def measure(scratch: Path, workers: int) -> Iterator[Figure]:
    r = find_r(Settings().rscript)
    environment = r.environment(runtime.environment()) | {"HOME": str(scratch)}

    def plain(job: Job) -> list[bytes]:
        folder = laid_out(job, scratch / str(id(job)))
        command = [f"{r.home}/bin/Rscript", "script.R"]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return [(folder / "result.json").read_bytes()]

    with contextlib.closing(open_backend()) as backend:
        for name, fit in _FITS.items():
            code, draws = fit + _REPORT, [{"data.csv": panel()}] * _DRAWS
            jobs = [Job(code, draws, "r", prelude=prelude_for(code, "r")) for _ in range(2 * workers)]
            theirs, ours = seconds_per_run([plain, sandboxed(backend)], jobs, workers)
            yield Figure(
                f"Rscript over warm R with {name}", theirs / ours, f"{theirs * 1000:.0f} ms, {ours * 1000:.0f} ms", 5
            )
