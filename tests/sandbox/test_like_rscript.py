"""A run prints, writes and ends as a real `Rscript script.R` does."""

import functools
import subprocess
import tempfile
from pathlib import Path

import pytest
from parts import need

from causalverify.sandbox import Job, Prelude, SandboxError, Settings, runtime
from causalverify.sandbox.r import find_r
from causalverify.verify.run.prelude import prelude_for

IV = "set.seed(1); d <- data.frame(z = rnorm(50), x = rnorm(50), y = rnorm(50)); fit <- ivreg(y ~ x | z, data = d)\n"
WHOSE = "environmentName(environment(getS3method('summary', 'ivreg')))\n"
SCRIPTS = {
    "auto-printing": "1 + 1\nx <- 2\nx\ninvisible(3)\nf <- function() 'é'\nf()\nNULL\ndata.frame(a = 1:2)",
    "main guard": "sys.nframe(); interactive(); sys.calls(); identical(environment(), globalenv())",
    "arguments": "commandArgs()[-1]; commandArgs(trailingOnly = TRUE); basename(commandArgs()[1])",
    "nothing is defined or attached": "ls(); search(); exists('fit'); getOption('warn'); getOption('echo')",
    "quit": "cat('a'); quit(status = 3); cat('b')",
    "quit with a hook": ".Last <- function() cat('last'); q('no')",
    "error": "f <- function() { warning('w'); stop('boom') }\nprint(1)\nf()\nprint(2)",
    "syntax error after a statement": "print(1)\nx <- (1 +* 2)\n",
    "unfinished": "print(1)\nif (TRUE) {",
    "no last line end": "print(1)",
    "windows line ends": "x <- c(1,\r\n2)\r\nx\r\n",
    "warnings": "as.numeric('a'); message('m'); warning('top')",
    "standard input is empty": "readLines(file('stdin')); readline('?')",
    "plot": "plot(1); invisible(dev.off()); png('a.png'); plot(1); dev.off(); file.size(c('Rplots.pdf', 'a.png')) > 0",
    "unclosed file": "out <- file('result.json', 'w'); cat('1', file = out)",
    "sink": "sink('result.json'); print(1)",
    "temporary files": "f <- tempfile(); writeLines('a', f); readLines(f); basename(f) %in% dir(tempdir())",
    "copying": "dir.create('a'); file.copy('script.R', 'a', copy.date = TRUE); unlink('a', recursive = TRUE)",
    "source": "writeLines('x <- 5', 'helper.R'); source('helper.R'); x",
    "shell": "system('echo a | cat'); system2('sh', c('-c', shQuote('exit 3'))); system('echo b', intern = TRUE)",
    "forks": "unlist(parallel::mclapply(1:3, function(i) i^2, mc.cores = 2))",
    "deep recursion": "f <- function(n) if (n) f(n - 1) else 'done'; f(800); class(try(f(1e6), silent = TRUE))",
    "finaliser": "invisible(reg.finalizer(globalenv(), function(e) cat('gone'), onexit = TRUE))",
    "classes": "setClass('A', representation(x = 'numeric')); new('A', x = 1)@x",
    "locale": "sort(c('b', 'A', 'a')); toupper('é'); format(as.POSIXct(0), usetz = TRUE)",
    "own signal": "tools::pskill(Sys.getpid(), tools::SIGKILL)",
    "empty": "",
    "a package that is not attached": "x <- jsonlite::toJSON(1); toJSON(1)",
    "masking": "x <- 1; library(dplyr); filter(data.frame(a = 1:2), a > 1); search()",
    "attached first": "suppressMessages({library(dplyr)\nrequire(MASS)})\nenvironment(select); search()",
    "tidyverse": "search(); library(tidyverse); search(); tibble(a = 1) |> mutate(b = a)",
    "a fit": "suppressMessages(library(fixest)); feols(mpg ~ wt | cyl, mtcars, cluster = ~gear)",
    **{
        f"{second} after {first}, {start}": f"{start}; suppressMessages(library({first}))\n{IV}{WHOSE}"
        f"suppressMessages(library({second}))\n{WHOSE}"
        for start in ("x <- 1", "library(jsonlite)")
        for first, second in (("AER", "ivreg"), ("ivreg", "AER"))
    },
}
HERE = [f"{backend}-warm" for backend in ("namespaces", "landlock")] + ["auto-cold"]


@functools.cache
def under_plain_rscript(script):
    r = find_r(Settings().rscript)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.R").write_bytes(script.encode())
        ended = subprocess.run(
            [f"{r.home}/bin/Rscript", "script.R"],
            cwd=folder,
            env={**r.environment(runtime.environment()), "HOME": folder},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
        result = Path(folder, "result.json")
        return ended.returncode, ended.stdout, ended.stderr, result.read_bytes() if result.exists() else None


@pytest.fixture(params=HERE)
def here(request, in_process):
    need(request.param.split("-")[0], "r")
    return in_process(request.param)


@pytest.fixture(params=[*HERE, "docker-warm"])
def with_r(request, in_process):
    need(request.param.split("-")[0], "r")
    return in_process(request.param)


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_run_is_like_plain_rscript(here, name):
    (outcome,) = here.run(Job(SCRIPTS[name], [{}], "r", prelude=prelude_for(SCRIPTS[name], "r")))
    assert (outcome.exit_code, outcome.stdout, outcome.stderr, outcome.result) == under_plain_rscript(SCRIPTS[name])


def test_a_warm_run_has_its_namespaces_loaded_and_a_cold_one_has_not(with_r, request):
    script = "cat(c('fixest', 'jsonlite', 'zzz') %in% loadedNamespaces())\n"
    prelude = prelude_for("library(fixest); library(zzz); jsonlite::toJSON(1)", "r")
    expected = "FALSE FALSE FALSE" if request.node.name.endswith("cold]") else "TRUE TRUE FALSE"
    assert with_r.says(script, language="r", prelude=prelude) == expected


@pytest.mark.parametrize(("each_run", "distinct"), [("", 2), ("set.seed(1)", 1)])
def test_each_run_is_seeded_afresh_unless_the_prelude_seeds_it(with_r, each_run, distinct):
    job = Job("cat(runif(1))", [{}, {}], "r", prelude=Prelude(("runif(1)",), each_run))
    assert len({float(outcome.stdout) for outcome in with_r.run(job)}) == distinct


def test_installing_does_no_harm(with_r):
    script = """
        install.packages(c("jsonlite", "stats"), repos = "file:///nonexistent"); utils::install.packages("jsonlite")
        chooseCRANmirror(ind = 1); update.packages(ask = FALSE); install.packages("zzz"); jsonlite::toJSON(1)
    """
    outcome = with_r.once(script, language="r")
    assert (outcome.status, outcome.stdout) == ("ok", b"[1] \n")
    assert outcome.stderr.decode().count("no package called") == 1


def test_a_cluster_works_or_is_the_sandboxs_gap(with_r):
    script = "cluster <- parallel::makeCluster(1); cat(parallel::parSapply(cluster, 1:2, sqrt)[1])"
    if with_r.name == "landlock":
        with pytest.raises(SandboxError, match="socket between its own processes"):
            with_r.once(script, language="r")
    else:
        assert with_r.says(script, language="r") == "1"


def test_a_failing_prelude_is_never_the_scripts_fault(here):
    with pytest.raises(SandboxError, match="ours"):
        here.once("1", language="r", prelude=Prelude(each_run="stop('ours')"))


def test_an_unfit_step_is_left_out(here):
    steps = ("options(a = 1); stop('unfit')", "options(a = 2); quit()", "kept <<- file(R.home('bin/R'), 'r')")
    assert here.says("cat(getOption('a', 0), exists('kept'))", language="r", prelude=Prelude(steps)) == "0 FALSE"
