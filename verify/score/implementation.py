"""The third layer: does the script end cleanly and report a result? And if not, whose fault is that?"""

import importlib.util
import re
import signal

from causalverify.sandbox.job import Limits
from causalverify.verify.read.observation import Observation, Run
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.wording import figures, quoted
from causalverify.verify.verdict import Layer

# Real packages that an analysis may fairly reach for. Any other that is missing counts as invented.
WELL_KNOWN = frozenset(
    """
    IPython altair arch arviz bambi bokeh catboost causalinference causallib causalml causalpy csdid dask differences
    doubleml dowhy duckdb econml econtools graphviz jax keras lifelines lightgbm linearmodels matplotlib networkx numba
    numpy numpyro openpyxl pandas patsy pingouin plotly plotnine polars prettytable psmpy pyarrow pyfixest pygam pymc
    pyreadstat pysyncon rdd rddensity rdrobust rpy2 scipy seaborn shap sklearn stargazer statsmodels sympy tableone
    tabulate tensorflow torch tqdm wildboottest xarray xgboost zepid
    """.split()  # noqa: SIM905
)
_NO_MODULE = re.compile(r"^ModuleNotFoundError: No module named '(\w+)'$", re.MULTILINE)
_EXCEPTION = re.compile(r"^[\w.]+(:|$)")
_LINE = re.compile(r'^ *File "[^"\n]*script\.py", line (\d+)', re.MULTILINE)


def score_implementation(workflow: Workflow, observation: Observation, *, needs_se: bool = True) -> Layer:
    """Judged on the task's own data. A script that breaks on a hidden draw alone fails recovery."""
    if package := next(filter(None, map(missing_package, observation.runs)), None):
        remedy = f"install it beside causalverify (pip install {package}) and run this again"
        return Layer.unjudged("harness", f"the script imports {package}, which the runtime lacks; {remedy}")
    run = observation.runs[0]
    problem = failure(run, observation.limits, needs_se=needs_se)
    if needs_se and not problem and (run.reported.se or 0) <= 0:
        problem = f"the standard error is {run.reported.se:g}, not positive"
    if problem:
        return Layer(passed=False, reason=problem + "; the reply ends inside its code" * workflow.cut_off)
    estimate, se = (figures(value or 0)[0] for value in (run.reported.estimate, run.reported.se))
    return Layer(passed=True, reason=f"it ran and reported {estimate}" + f" (SE {se})" * needs_se)


def failure(run: Run, limits: Limits, *, needs_se: bool = True) -> str | None:
    """Why a run gave no pair of numbers. It holds no timings, so that it is the same every time."""
    if run.status == "error":
        return _crash(run)
    return {
        "ok": run.reported.problem if needs_se or run.reported.estimate is None else None,
        "cpu_limit": f"it used up its {limits.cpu_seconds} s of CPU time",
        "wall_limit": f"it was still running after {limits.wall_seconds:g} s",
        "memory_limit": f"it used more than {limits.memory_mb} MB of memory",
        "output_limit": f"it printed more than {limits.output_mb} MB",
    }[run.status]


def missing_package(run: Run) -> str | None:
    """The script's word is not taken for it: the package must really be absent, and must be what ended the run."""
    last = _last_exception(run.stderr)
    if run.status != "error" or not re.match("ModuleNotFoundError|ImportError", last):
        return None
    name = next(reversed(_NO_MODULE.findall(run.stderr)), "")
    return name if name in WELL_KNOWN and name in last and not importlib.util.find_spec(name) else None


def _crash(run: Run) -> str:
    if run.exit_code < 0:
        return f"it was ended by signal {-run.exit_code} ({signal.strsignal(-run.exit_code)})"
    if lines := _LINE.findall(run.stderr):
        return f"it crashed at line {lines[-1][:9]}: {quoted(_last_exception(run.stderr))}"
    said = run.stderr.strip().rpartition("\n")[2]
    return f"it exited with status {run.exit_code}" + (f": {quoted(said)}" if said else "")


def _last_exception(stderr: str) -> str:
    """From the first line at the margin below the last frame, since a message may have several lines."""
    lines = stderr.rpartition('\n  File "')[2].split("\n")[1:] or [stderr]
    start = next((number for number, line in enumerate(lines) if _EXCEPTION.match(line)), 0)
    return "\n".join(lines[start:]).strip()
