"""What an interpreter does before a script: import what the script will, and seed the random generators.

Only modules on this fixed list are ever warmed, because a warm-up runs outside any one script's cell.
"""

import ast
import functools
import inspect
import itertools
import re
from collections.abc import Iterable, Iterator

from causalverify.sandbox.job import Prelude
from causalverify.verify.read import libraries
from causalverify.verify.read.headline.record import RECORD_FILE
from causalverify.verify.read.python import parsed
from causalverify.verify.run import r_prelude, r_recorder, recorder

# The same on every draw, so that a bootstrap's luck is too. A child process gets a stream of its own.
EACH_RUN = """
import os, random, sys

def seed(key):
    global own, forks
    own, forks = key, 0
    random.seed(key)
    random._urandom = random.Random(key).randbytes  # where numpy's unseeded generators get their entropy

def count():
    global forks
    forks += 1

seed(0)
if "numpy.random" in sys.modules:
    sys.modules["numpy.random"].seed()
os.register_at_fork(before=count, after_in_child=lambda: seed(f"{own}.{forks}"))
"""

# With no network, pip fails on another version, on `--user` and where it is not installed itself. So a command that
# asks only for real packages does nothing, and the import then tells whether they are there.
_HARMLESS_PIP = """
import importlib.metadata, re, subprocess

def is_real(requirement):
    name = re.match(r"[\\w.-]*", requirement)[0].lower()
    return name in KNOWN or any(importlib.metadata.distributions(name=name))

def is_harmless(command):
    words = command.split() if isinstance(command, (str, bytes)) else command
    line = " ".join(os.fsdecode(word).strip("'\\"") for word in words)
    asked = re.fullmatch(r"(?:.+ -m |[^ ]*/|uv )?pip[\\d.]* (?:-[^ ]+ )*install ([^;&|]*)", line)
    return asked and all(is_real(word) for word in asked[1].split() if re.match(r"[A-Za-z][^/]*$", word))

def start(self, args, *more, start=subprocess.Popen.__init__, **options):
    args = list(args) if hasattr(args, "__next__") else args
    start(self, "true" if isinstance(args, (str, bytes, list, tuple)) and is_harmless(args) else args, *more, **options)

subprocess.Popen.__init__ = start
os.system = lambda command, system=os.system: 0 if is_harmless(command) else system(command)
"""
_KNOWN_TO_PIP = sorted({name.lower() for name in libraries.PYTHON} | {"pip", "setuptools", "wheel", "scikit-learn"})

_FRAME = """
import io, numpy as np, pandas as pd
rows = "".join(f"{i * 7 % 11 + i / 9},{i * 5 % 13 / 4 + i % 3},{i % 3},{i % 8},{i % 5},a{i % 4}\\n" for i in range(40))
df = pd.read_csv(io.StringIO("y,x,z,g,t,s\\n" + rows))
"""
_CLUSTERED = "fit(cov_type='cluster', cov_kwds={'groups': df.g})"
# Costly and widely shared modules come first, since scripts share the interpreter of their common leading steps.
# Each has a small fit, which loads what the library leaves until first use. One with fixed effects would start
# pyfixest's threads, and a drawing would leave font files open.
_FIRST_USE = {
    "numpy": "",
    "pandas": _FRAME + "str(df.dropna().groupby('g').y.mean()), str(df.describe())",
    "scipy.stats": "",
    "rdrobust": "import numpy as np\nx = np.linspace(-1, 1, 99)\nstr(rdrobust.rdrobust(np.sin(40 * x) + x, x))",
    "pyfixest": _FRAME + "pyfixest.feols('y ~ x + C(s)', df, vcov={'CRV1': 'g'}).tidy()",
    "dowhy": "",
    "econml.dml": "",
    "statsmodels.api": _FRAME + f"str(statsmodels.api.OLS(df.y, df[['x', 'z']]).{_CLUSTERED}.summary())",
    "statsmodels.formula.api": _FRAME + f"str(statsmodels.formula.api.ols('y ~ x + C(s)', df).{_CLUSTERED}.summary())",
    "linearmodels": _FRAME
    + "str(linearmodels.IV2SLS.from_formula('y ~ 1 + [x ~ z]', df).fit())\n"
    + "panel = linearmodels.PanelOLS.from_formula('y ~ x + EntityEffects + TimeEffects', df.set_index(['g', 't']))\n"
    + "str(panel.fit(cov_type='clustered', cluster_entity=True))",
    "matplotlib.pyplot": "",
    "seaborn": "",
    **dict.fromkeys(
        (
            *(f"sklearn.{name}" for name in ("linear_model", "neighbors", "ensemble", "preprocessing")),
            *(f"scipy.{name}" for name in ("linalg", "optimize", "spatial")),
            *(f"statsmodels.{name}" for name in ("regression.linear_model", "sandbox.regression.gmm", "tools")),
        ),
        "",
    ),
}
# What each library imports anyway.
_BRINGS = {
    **dict.fromkeys(("pandas", "scipy", "sklearn", "matplotlib"), ("numpy",)),
    **dict.fromkeys(
        ("statsmodels", "linearmodels", "pyfixest", "rdrobust", "dowhy", "econml", "seaborn"),
        ("numpy", "pandas", "scipy.stats"),
    ),
}
# Under these names, `import statsmodels` alone leaves `statsmodels.api` undefined. It has to stay so when warm.
_PLAIN_PACKAGES = ("statsmodels", "matplotlib")


def prelude_for(script: str, language: str = "python") -> Prelude:
    if language == "r":
        return r_prelude.prelude_for(script)
    uses_pip = re.search(r"\bpip3?\b", script)
    return Prelude(_warm_up(script), EACH_RUN + (f"KNOWN = {_KNOWN_TO_PIP}{_HARMLESS_PIP}" if uses_pip else ""))


def with_recorder(prelude: Prelude, language: str) -> Prelude:
    """The script's fits are then noted in `RECORD_FILE`."""
    more = r_recorder.recorder(RECORD_FILE) if language == "r" else _python_recorder()
    return Prelude(prelude.warm_up, prelude.each_run + more)


@functools.cache
def _python_recorder() -> str:
    source = f"{inspect.getsource(recorder)}\nRecorder({RECORD_FILE!r}).start()"
    return f"\nexec(compile({source!r}, '<recorder>', 'exec'), {{'__name__': 'recorder'}})\n"


def _warm_up(script: str) -> tuple[str, ...]:
    tree = parsed(script) or ast.Module([], [])
    if any(map(_binds_a_plain_package, ast.walk(tree))):
        leading = _imported(itertools.takewhile(_is_preamble, tree.body))
        return tuple(f"import {module}" for module in _to_warm(leading))
    modules = _to_warm(_imported(ast.walk(tree)))
    return tuple(f"import {module}\n{_FIRST_USE[module]}" for module in modules)


def _to_warm(imported: Iterable[str]) -> list[str]:
    packages = {".".join(name.split(".")[:depth]) for name in imported for depth in (1, 2, 3, 4)}
    wanted = {module for module in _FIRST_USE if module in packages}
    wanted |= {other for module in wanted for other in _BRINGS.get(module.split(".")[0], ())}
    return [module for module in _FIRST_USE if module in wanted]


def _imported(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _binds_a_plain_package(node: ast.AST) -> bool:
    bound = (alias.name if alias.asname else alias.name.split(".")[0] for alias in getattr(node, "names", ()))
    return isinstance(node, ast.Import) and any(name in _PLAIN_PACKAGES for name in bound)


def _is_preamble(node: ast.AST) -> bool:
    """An import, a docstring, or a call with constants alone such as `matplotlib.use("Agg")`."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name()), args=arguments, keywords=[])):
            return all(isinstance(argument, ast.Constant) for argument in arguments)
    return False
