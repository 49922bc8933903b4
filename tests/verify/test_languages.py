"""Workflows in R, packages that are missing or installed by the script, and the choice of runtime."""

import json
import os
import random
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest
from parts import need
from support import DIFFERENCE_IN_MEANS, EXPERIMENT, causalverify, experiment, reply, verdicts, write_files, write_task

from causalverify.sandbox import BACKENDS, Job, SandboxError, Settings, open_backend
from causalverify.verify.read import r
from causalverify.verify.read.reply import read_reply
from causalverify.verify.read.result import read_result
from causalverify.verify.run import Options, verify
from causalverify.verify.run.prelude import prelude_for

FIT = """
d <- read.csv("data.csv"); arms <- split(d$y, d$d)
estimate <- mean(arms[[2]]) - mean(arms[[1]]); se <- sqrt(sum(sapply(arms, var) / lengths(arms)))
"""
REPORT = """sprintf('{"estimate": %.10f, "se": %.10f}', estimate, se)\n"""
PASS, FAIL, GAP = True, False, None
IN_R = {
    "printed": (FIT + REPORT, PASS),
    "installing": (
        'install.packages("jsonlite"); library(jsonlite)' + FIT + "toJSON(list(estimate = estimate, se = se))",
        PASS,
    ),
    "optional": ("if (!require(synthdid)) install.packages('synthdid')" + FIT + REPORT, PASS),
    "library": ("library(synthdid)" + FIT + REPORT, GAP),
    "qualified": ("synthdid::synthdid_estimate(1)", GAP),
    "require": ("suppressWarnings(require(synthdid)); synthdid_estimate(1)", GAP),
    "listed": ("for (p in c('stats', 'synthdid')) library(p, character.only = TRUE)", GAP),
    "stopping": ("if (!requireNamespace('synthdid', quietly = TRUE)) stop('please install synthdid')", GAP),
    "quitting": ("if (!requireNamespace('synthdid', quietly = TRUE)) { cat('synthdid is missing'); quit() }", GAP),
    "suggested": ("rlang::check_installed('synthdid')", GAP),
    "own-check": (
        "p <- c('stats', 'synthdid'); p <- p[!sapply(p, requireNamespace)]; stop('Cannot go on, missing ', p)",
        GAP,
    ),
    "caught": ('tryCatch(library(synthdid), error = function(e) cat(\'{"estimate": null, "se": null}\'))', GAP),
    "by-a-library": ("stop('Required packages are missing: synthdid', call. = FALSE)", GAP),
    "from-github": ("remotes::install_github('synth-inference/synthdid'); library(synthdid)", GAP),
    "present-from-github": ("devtools::install_github('lrberge/fixest'); stats::sd(1:3)" + FIT + REPORT, PASS),
    "attached-installer": ("library(remotes); install_github('lrberge/fixest')" + FIT + REPORT, PASS),
    "own-library": (
        "dir.create('l'); install.packages('zoo', lib = 'l'); library(zoo, lib.loc = 'l')" + FIT + REPORT,
        PASS,
    ),
    "unreported": ("suppressMessages(suppressWarnings(require(synthdid)))" + FIT, FAIL),
    "invented-from-github": ("remotes::install_github('a/causalmagic'); library(causalmagic)", FAIL),
    "invented": ("library(causalmagic)", FAIL),
    "misspelt": ("library(Fixest)", FAIL),
    "too-late": ("library(jsonlite)\nf <- feols\nlibrary(fixest)" + FIT + REPORT, FAIL),
    "forgotten": ("feols(y ~ d, read.csv('data.csv'))", FAIL),
    "pretending": ("stop(\"there is no package called 'fixest'\")", FAIL),
    "unrelated": ("require(synthdid); read.csv('data.csv')$y + undefined", FAIL),
    "only-loaded": ("if (requireNamespace('synthdid', quietly = TRUE)) 1; feolz(1)", FAIL),
    "plain-words": ("stop('missing values in parameters')", FAIL),
    "commented": ("# library(synthdid)\nundefined()", FAIL),
}
PIP = "import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', {}])\n"
IN_PYTHON = {
    "present": (PIP.format("'-q', 'statsmodels', 'scikit-learn'") + DIFFERENCE_IN_MEANS, PASS),
    "pinned": (PIP.format("'--user', '--upgrade', 'pandas==1.5.3'") + DIFFERENCE_IN_MEANS, PASS),
    "shell": (
        "import subprocess\nsubprocess.run('pip3 install \"numpy<2\"', shell=True, check=True)" + DIFFERENCE_IN_MEANS,
        PASS,
    ),
    "system": ("import os\nassert os.system('pip install -q numpy') == 0" + DIFFERENCE_IN_MEANS, PASS),
    "other-program": ("import subprocess  # no pip\nassert subprocess.call(['false'])" + DIFFERENCE_IN_MEANS, PASS),
    "absent": (PIP.format("'DoubleML'") + "import doubleml", GAP),
    "giving-up": ("try:\n    import doubleml\nexcept ImportError:\n    raise SystemExit('install doubleml')", GAP),
    "raising": ("try:\n    import doubleml\nexcept ImportError:\n    raise RuntimeError('cannot go on')", GAP),
    "looking": ("import importlib.util as u\nassert u.find_spec('doubleml'), 'DoubleML is required'", GAP),
    "nulls": ("try:\n    import doubleml\nexcept Exception:\n    print({'estimate': None, 'se': None})", GAP),
    "unrelated": ("try:\n    import doubleml\nexcept ImportError:\n    pass\nundefined", FAIL),
    "unparsed": ("try:\n    import doubleml\nexcept ImportError:\n    pass(", FAIL),
    "invented": (PIP.format("'causalmagic'") + DIFFERENCE_IN_MEANS, FAIL),
}


@pytest.fixture
def run(tmp_path):
    write_task(tmp_path / "tasks" / "trial", experiment(), EXPERIMENT)

    def run(scripts, language="python", **options):
        files = {f"trial.{name}.md": reply(script, language=language) for name, script in scripts.items()}
        options = Options(tasks=tmp_path / "tasks", out=tmp_path / "run", seeds=2, **options)
        run.summary = verify(write_files(tmp_path / "m", files), options)
        return {line["sample"]: line for line in verdicts(tmp_path / "run").values()}

    return run


def judged(run, cases, language):
    lines = run({name: script for name, (script, _) in cases.items()}, language)
    assert {name: line["recovery"]["passed"] for name, line in lines.items()} == {
        name: cases[name][1] for name in cases
    }
    return lines


def test_packages_in_r(run):
    need(language="r")
    lines = judged(run, IN_R, "r")
    assert 'install.packages("synthdid")' in lines["library"]["implementation"]["reason"]
    assert 'could not find function "feols"' in lines["forgotten"]["implementation"]["reason"]


def test_packages_in_python(run):
    assert "pip install doubleml" in judged(run, IN_PYTHON, "python")["absent"]["implementation"]["reason"]


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize(
    ("language", "script"),
    [
        ("r", "x <- unlist(parallel::mclapply(1:2, function(i) runif(1), mc.cores = 2))"),
        ("r", "library(parallel); x <- unlist(clusterEvalQ(makeCluster(2), runif(1)))"),
        (
            "python",
            "import os, random\nfor _ in 'ab':\n    if not os.fork():\n        print(random.random(), flush=True)\n"
            "        os._exit(0)\n    os.wait()",
        ),
    ],
)
def test_child_processes_get_seeds_of_their_own_that_are_the_same_every_time(language, script, cold):
    backend = "landlock" if language == "python" else "namespaces"
    need(backend, language)
    job = Job(script + "; cat(x)" * (language == "r"), [{}, {}], language, prelude=prelude_for(script, language))
    with closing(open_backend(backend, Settings(cold=cold))) as sandbox:
        first, second = (outcome.stdout.split() for outcome in sandbox.run(job))
    assert (first, len(set(first))) == (second, 2)


@pytest.mark.parametrize("shown", ["[1] 0.132", '{"estimate": 0.13, "se": 0.05}'])
def test_sample_output_in_an_r_fence_is_not_run(shown):
    assert read_reply(f"```r\nprint(1)\n```\nIt prints\n```r\n{shown}\n```").script == "print(1)\n"


def test_a_result_without_an_estimate_shows_its_keys():
    assert "'slope', 'spread'" in read_result(b'{"slope": 1, "spread": 1}', None, b"").problem


def test_a_typed_number_in_r_is_named(run):
    need(language="r")
    right = run({"a": FIT + REPORT}, "r")["a"]["recovery"]
    typed = run({"a": FIT + f"if (TRUE) {{ se <- {right['se']} }}\n" + REPORT}, "r")["a"]["recovery"]
    assert (typed["passed"], typed["diagnosis"]) == (False, ["constant"])


def test_without_r_its_workflows_are_not_judged_and_earlier_verdicts_stay(run, monkeypatch, tmp_path):
    need("landlock", "r")
    assert run({"old": FIT + REPORT}, "r", sandbox="landlock")["old"]["recovery"]["passed"]
    monkeypatch.setenv("PATH", str(tmp_path))
    lines = run({"new": REPORT}, "r", sandbox="landlock", rscript=None)
    assert (lines["old"]["recovery"]["passed"], lines["new"]["design"]["passed"]) == (True, True)
    assert lines["new"]["implementation"]["cause"] == "harness"
    assert "R was not found. Install it" in lines["new"]["implementation"]["reason"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_every_back_end_gives_the_same_verdicts_and_says_what_it_ran_on(run, backend, tmp_path):
    need(backend, "r")
    write_files(tmp_path / "m", {"trial.r.R": FIT + REPORT})
    lines = run({"right": DIFFERENCE_IN_MEANS, "lost": "import os; open(os.path.abspath('a'))"}, sandbox=backend)
    assert [lines[name]["recovery"]["passed"] for name in ("r", "right", "lost")] == [True, True, False]
    assert lines["lost"]["implementation"]["reason"].endswith("directory: '/sandbox/work/a'")
    sandbox = json.loads((tmp_path / "run" / "manifest.json").read_text())["sandbox"]
    assert (sandbox["name"], "fixest" in sandbox["runtimes"]["r"]["packages"]) == (backend, True)
    digests = {each["image"] for each in sandbox["runtimes"].values()}
    assert [each[:7] for each in digests] == ["sha256:"] * 2 if backend == "docker" else digests == {None}


def test_a_users_own_python_decides_what_is_missing_and_a_change_to_it_is_noticed(run, tmp_path):
    root = tmp_path / "own env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True, umask=0o022)
    scripts = {"a": "import tqdm\n" + DIFFERENCE_IN_MEANS, "b": DIFFERENCE_IN_MEANS}
    assert [line["recovery"]["passed"] for line in run(scripts, python=str(root)).values()] == [None, True]
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": root}))
    write_files(libraries, {"tqdm.py": "", "tqdm-1.0.dist-info/METADATA": "Name: tqdm\nVersion: 1.0\n"})
    for scripts_run in (2, 0):
        assert [line["recovery"]["passed"] for line in run(scripts, python=str(root)).values()] == [True, True]
        assert run.summary.scripts_run == scripts_run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--python=absent", "no program absent"),
        ("--python=true", "not a working Python"),
        ("--rscript=absent", "--rscript"),
        ("--python=tasks", "tasks holds no bin/python3"),
        ("--sandbox=landlock --image=mine", "cannot use an --image"),
        ("--sandbox=docker --python=python3", "cannot use --python"),
    ],
)
def test_a_wrong_runtime_is_bad_usage_and_costs_no_verdict(run, tmp_path, option, said):
    before = run({"a": DIFFERENCE_IN_MEANS})
    ended = causalverify("verify", "m", "--tasks=tasks", "--out=run", "--seeds=2", *option.split(), cwd=tmp_path)
    assert (ended.returncode, said in ended.stderr) == (2, True)
    assert list(verdicts(tmp_path / "run").values()) == list(before.values())


@pytest.mark.parametrize("refusing", range(4))
def test_auto_takes_the_first_that_starts_and_says_why(monkeypatch, caplog, refusing):
    def start(name):
        if list(BACKENDS).index(name) < refusing:
            raise SandboxError(f"mend {name}")
        return name

    for name in BACKENDS:
        monkeypatch.setitem(BACKENDS, name, lambda _, name=name: start(name))
    caplog.set_level("INFO")
    if refusing == 3:
        with pytest.raises(SandboxError, match=r"mend namespaces\ndocker: mend docker\nlandlock: mend landlock"):
            open_backend()
        return
    assert open_backend() == ["namespaces", "docker", "landlock"][refusing]
    assert (caplog.text.count("Passed over"), caplog.messages[-1]) == (refusing, f"Sandbox: {list(BACKENDS)[refusing]}")


@pytest.mark.parametrize(
    "printed",
    [
        r'[1] "{\"estimate\": 0.5, \"se\": 0.25}"',
        r'[1] "{\n  \"estimate\": 0.5,\n  \"se\": 0.25\n}"',
        '[1] {"estimate": 0.5, "se": 0.25}',
        '[{"estimate":0.5,"std.error":0.25,"_row":"d"}] ',
        '{"estimate":{"d":0.5},"se":["  0.25"]}',
        '{ "estimate": 5e-01 , "se": 2.5e-01 }',
    ],
)
def test_results_as_r_prints_them(printed):
    reported = read_result(None, None, f"[1] 3\n{printed}\n".encode())
    assert (reported.estimate, reported.se) == (0.5, 0.25)


def test_packages_are_found_whatever_comments_and_strings_lie_between():
    generator = random.Random(0)
    forms = ["library({})", 'require("{}")', "x <- {}::f(1)", "requireNamespace( '{}', quietly = TRUE)", "p_load({})"]
    noise = ["# library(no)", "s <- 'a # b'", 's <- "it\'s \\" #"', "`odd # name` <- 1", "my.library(no)", "x <- c(no)"]
    for _ in range(200):
        names = generator.sample(["AER", "data.table", "did2s", "fixest"], 3)
        lines = [f"{generator.choice(noise[1:])}; {generator.choice(forms).format(name)} {noise[0]}" for name in names]
        assert r.packages_in(os.linesep.join(lines)) == names


MATCH = """
d <- read.csv("data.csv"); X <- as.matrix(d[c("x", "w")])
m <- Matching::Match(d$y, d$d, {}, estimand = "ATE", M = 2, {})
estimate <- m$est; se <- m$se
"""


@pytest.mark.parametrize(
    ("conventions", "on", "options"),
    [
        ({"metric": "inverse_variance"}, "X", "Weight = 1"),
        ({"metric": "inverse_variance", "ties": "all"}, "X", "Weight = 1, Var.calc = 2"),
        ({"metric": "mahalanobis", "bias_adjust": True}, "X", "Weight = 2, BiasAdjust = TRUE"),
        ({"metric": "propensity"}, "fitted(glm(d ~ x + w, binomial, d))", "Weight = 1"),
    ],
)
def test_matching_with_the_default_tolerance_of_r_is_exact(run, tmp_path, conventions, on, options):
    need(language="r")
    frame = experiment(1500).assign(w=lambda rows: (rows.x + rows.d).rank() % 3)
    design = {"method": "matching", "estimand": "ate", "outcome": "y", "treatment": "d", "covariates": ["x", "w"]}
    fixed = {"neighbours": 2, "bias_adjust": False, "rule": "strict"} | conventions
    write_task(tmp_path / "tasks" / "trial", frame, design, conventions=fixed)
    recovery = run({"a": MATCH.format(on, options) + REPORT}, "r")["a"]["recovery"]
    assert recovery["estimate"] != pytest.approx(recovery["reference_estimate"], abs=1e-6)
    assert (recovery["passed"], recovery["exact"]) == (True, True), recovery["reason"]
