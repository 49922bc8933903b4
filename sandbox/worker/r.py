"""Run the script as `Rscript script.R` would: in this fork of a warm R, or for a cold run in a fresh one.

A warm R is `libR.so` in a Python process. It is started with Rscript's own arguments, and stopped just before it would
read the script.
"""

import ctypes
import os
import signal
from pathlib import Path
from typing import NoReturn

from .plan import SCRIPTS
from .starter import STARTED, STARTER

_SCRIPT = SCRIPTS["r"]
_LOWEST_FREE = 8  # below it are a script's own descriptors
# There is no network and the library is read-only. As in R itself, a package that cannot be had is only a warning.
_NOTHING_TO_INSTALL = """
for (home in c(asNamespace("utils"), if ("package:utils" %in% search()) as.environment("package:utils"))) {
  replace <- function(name, value) { unlockBinding(name, home); assign(name, value, home); lockBinding(name, home) }
  replace("install.packages", function(pkgs = character(), lib = NULL, ...) {
    for (name in pkgs) if (!nzchar(path <- system.file(package = name)))
      warning("there is no package called ", sQuote(name), ", and none can be installed here", call. = FALSE)
    else if (length(lib) && isTRUE(dir.exists(lib[1]))) suppressWarnings(file.symlink(path, lib[1]))
    invisible(NULL)
  })
  for (name in c("update.packages", "chooseCRANmirror", "setRepositories")) replace(name, function(...) invisible(NULL))
}
"""
# Each fork makes a temporary folder of its own, and is seeded afresh.
_STEP = """
tempdir(TRUE)
tryCatch(local({{\n{}\n}}), finally = unlink(tempdir(), recursive = TRUE))
suppressWarnings(rm(".Random.seed", envir = globalenv()))
"""
_PROFILE = """
invisible(local({{
  Sys.unsetenv("R_PROFILE_USER")
  {nothing_to_install}
  local({{\n{each_run}\n}})
  starter <- file("/dev/fd/{starter}", "wb", raw = TRUE)
  writeBin(as.raw({started}), starter)
  close(starter)
}}))
"""


class _Warm:
    def __init__(self, home: str) -> None:
        self._r = ctypes.CDLL(f"{home}/lib/libR.so", ctypes.RTLD_GLOBAL)
        self._script = self._start(home)
        self.evaluate(_NOTHING_TO_INSTALL)

    def _start(self, home: str) -> int:
        """Returns the descriptor from which R will read its script. It is closed until there is one."""
        os.chdir(os.environ["HOME"])
        Path(_SCRIPT).touch()
        held = [os.open(os.devnull, os.O_RDONLY) for _ in range(_LOWEST_FREE + 1)]
        os.close(script := held.pop())
        words = [os.fsencode(word) for word in (f"{home}/bin/exec/R", "--no-echo", "--no-restore", f"--file={_SCRIPT}")]
        self._arguments = (ctypes.c_char_p * (len(words) + 1))(*words)
        ctypes.c_int.in_dll(self._r, "R_running_as_main_program").value = 1
        self._r.Rf_initialize_R(len(words), self._arguments)
        if not os.path.samestat(os.fstat(script), os.stat(_SCRIPT)):
            raise OSError("this R does not open its script as expected")
        self._r.setup_Rmainloop()
        for descriptor in (*held, script):
            os.close(descriptor)
        return script

    def evaluate(self, source: str) -> None:
        call = self._keep("Rf_mkString", f"local({{\n{source}\n}})".encode())
        for function in (b"str2lang", b"eval"):
            call = self._keep("Rf_lang2", self._keep("Rf_install", function), call)
        failed = ctypes.c_int()
        self._r.R_tryEval(call, ctypes.c_void_p.in_dll(self._r, "R_GlobalEnv"), ctypes.byref(failed))
        self._r.Rf_unprotect(5)
        if failed:
            self._r.R_curErrorBuf.restype = ctypes.c_char_p
            raise RuntimeError(self._r.R_curErrorBuf().decode(errors="replace"))

    def run(self, each_run: str) -> None:
        self.evaluate(f"tempdir(TRUE)\n{each_run}")
        opened = os.open(_SCRIPT, os.O_RDONLY)
        os.dup2(opened, self._script)
        os.close(opened)
        os.write(STARTER, STARTED)
        os.close(STARTER)
        self._r.run_Rmainloop()

    def _keep(self, function: str, *arguments: object) -> ctypes.c_void_p:
        """Call it, and guard its result from R's collector."""
        call = self._r[function]
        call.restype = ctypes.c_void_p
        self._r.Rf_protect(result := ctypes.c_void_p(call(*arguments)))
        return result


_warm: list[_Warm] = []


def warm_up(home: str, step: str) -> None:
    if not _warm:
        _warm.append(_Warm(home))
    _warm[0].evaluate(_STEP.format(step))


def run(home: str, each_run: str) -> NoReturn:
    """Cold if no step has been taken, as with an R that was built without its shared library."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Python ignores it
    if _warm:
        _warm[0].run(each_run)
        os._exit(0)
    profile = Path.cwd().parent / "profile.R"
    fields = {"nothing_to_install": _NOTHING_TO_INSTALL, "starter": STARTER, "started": STARTED[0]}
    profile.write_text(_PROFILE.format(each_run=each_run, **fields), encoding="utf-8")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(f"{home}/bin/Rscript", ["Rscript", _SCRIPT], {**os.environ, "R_PROFILE_USER": str(profile)})
