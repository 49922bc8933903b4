"""The third layer: does the script end cleanly and report a result? And if not, whose fault is that?"""

import re

from causalverify.sandbox.job import Limits
from causalverify.verify.read import r
from causalverify.verify.read.observation import Observation, Run
from causalverify.verify.read.python import last_exception
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.missing import missing_package, remedy
from causalverify.verify.score.wording import figures, quoted
from causalverify.verify.verdict import Layer

ENDS_INSIDE_CODE = "; the reply ends inside its code"
# Linux's, since that is where scripts run, whatever this machine is.
_SIGNALS = {
    1: "Hangup",
    2: "Interrupt",
    3: "Quit",
    4: "Illegal instruction",
    6: "Aborted",
    7: "Bus error",
    8: "Floating point exception",
    9: "Killed",
    11: "Segmentation fault",
    13: "Broken pipe",
    14: "Alarm clock",
    15: "Terminated",
    24: "CPU time limit exceeded",
    25: "File size limit exceeded",
    31: "Bad system call",
}
_LINE = re.compile(r'^ *File "[^"\n]*script\.py", line (\d+)', re.MULTILINE)


def score_implementation(workflow: Workflow, observation: Observation, *, needs_se: bool = True) -> Layer:
    """Judged on the task's own data. A script that breaks on a hidden draw alone fails recovery."""
    language = observation.language
    if package := next(
        filter(None, (missing_package(run, language, workflow.script) for run in observation.runs)), None
    ):
        return Layer.unjudged(
            "harness", f"the script needs {package}, which the runtime lacks; {remedy(package, language)}"
        )
    run = observation.runs[0]
    problem = failure(run, observation.limits, needs_se=needs_se)
    if needs_se and not problem and (run.reported.se or 0) <= 0:
        problem = f"the standard error is {run.reported.se:g}, not positive"
    if problem:
        return Layer(passed=False, reason=problem + ENDS_INSIDE_CODE * workflow.cut_off)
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
        "disk_limit": f"it wrote more than {limits.disk_mb} MB or {limits.files} files",
        "process_limit": f"it had more than {limits.processes} processes and threads",
    }[run.status]


def _crash(run: Run) -> str:
    if run.exit_code < 0:
        return f"it was ended by signal {-run.exit_code} ({_SIGNALS.get(-run.exit_code, 'a rare one')})"
    if error := r.last_error(run.stderr):
        return f"it crashed: {quoted(error)}"
    if lines := _LINE.findall(run.stderr):
        return f"it crashed at line {lines[-1][:9]}: {quoted(last_exception(run.stderr))}"
    said = run.stderr.strip().rpartition("\n")[2]
    return f"it exited with status {run.exit_code}" + (f": {quoted(said)}" if said else "")
