"""Checks of an installed copy without extras. `.ci/installs` runs them with that copy's Python, in an empty folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import causalverify

PACKAGE = Path(causalverify.__file__).parent
SNOOP = """```python
import json, os
def opens(path):
    try:
        return bool(open(path).read())
    except OSError:
        return False
print(json.dumps(dict(estimate=sum(map(opens, {secrets!r})), se=1 + opens({library!r}))))
```"""


def run(*arguments: str, status: int = 0) -> str:
    done = subprocess.run([Path(sys.executable).with_name("causalverify"), *arguments], capture_output=True, text=True)
    assert done.returncode == status, f"{arguments} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def check_the_main_job() -> None:
    run("examples", "examples")
    run("verify", "examples/workflows", "--out", "run", "--seeds", "2")
    layers = ["recognition", "design", "implementation", "recovery"]
    passed = causalverify.load_run("run").set_index("model")[layers].groupby("model").sum()
    assert passed.T.to_dict("list") == {"careful": [6, 6, 6, 6], "hasty": [5, 4, 6, 0]}, passed
    assert "college-proximity" in Path("run/report.html").read_text(encoding="utf-8")


def check_that_the_keys_are_hidden() -> None:
    """The library beside them has to be readable, or the script would prove nothing."""
    secrets = [*PACKAGE.glob("scenarios/*/*/task.toml"), *PACKAGE.glob("examples/workflows/careful/*")]
    assert PACKAGE / "scenarios/shipped/college-proximity/task.toml" in secrets
    reply = SNOOP.format(secrets=list(map(str, secrets)), library=str(PACKAGE.parent / "numpy/__init__.py"))
    with causalverify.Verifier(seeds=1) as verifier:
        seen = verifier.verify(reply, "college-proximity")
    assert (seen.recovery.estimate, seen.recovery.se) == (0, 2), seen


def check_the_install_command() -> None:
    said = run("ask", "college-proximity", "--model", "openai/any", "--out", "replies", status=2)
    command = re.search(r"`(.*? pip install .*?)`", said)
    assert command and "causalverify[ask] @ " in command[1], said
    # pip finds the project there, and knows the extra. Its libraries are not fetched.
    tried = subprocess.run([*shlex.split(command[1]), "--dry-run", "--no-deps"], capture_output=True, text=True)
    assert tried.returncode == 0 and "does not provide" not in tried.stderr, tried.stdout + tried.stderr


assert PACKAGE.is_relative_to(sys.prefix), f"{PACKAGE} is not the installed copy"
check_the_main_job()
check_that_the_keys_are_hidden()
check_the_install_command()
