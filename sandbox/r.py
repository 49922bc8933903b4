"""Where an R installation keeps its files, by its own account."""

import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.sandbox.job import SandboxError
from causalverify.sandbox.python import find_program

INSTALL_HINT = (
    "R was not found. Install it with its usual packages (docs/setup.md has the command), and put Rscript on PATH or "
    "name it with --rscript"
)
# Arguments for Rscript. It prints a kind and a value on each line.
QUESTION = (
    "--no-init-file",
    "-e",
    'say <- function(kind, values) cat(sprintf("\\n%s %s", kind, values), "\\n", sep = ""); '
    'say("home", R.home()); say("library", .libPaths()); '
    'say("mapped", sub("^[^/]*", "", grep("[.]so", readLines("/proc/self/maps"), value = TRUE))); '
    'set <- c("R_HOME", "R_SHARE_DIR", "R_INCLUDE_DIR", "R_DOC_DIR", "R_ARCH", "LD_LIBRARY_PATH"); '
    'say("variable", paste0(set, "=", Sys.getenv(set)))',
)
_IN_CONDA = ("bin", "lib", "share", "fonts", "etc/fonts", "var/cache/fontconfig")


@dataclass(frozen=True)
class R:
    """`variables` are those that R's own launcher would set, and `mapped` the shared libraries that it loads."""

    home: str
    libraries: list[str]
    variables: Mapping[str, str]
    mapped: list[str]

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        searched = filter(None, (self.variables.get("LD_LIBRARY_PATH"), base.get("LD_LIBRARY_PATH")))
        return {
            **base,
            **self.variables,
            "PATH": f"{self.home}/bin:{base['PATH']}",
            "LD_LIBRARY_PATH": ":".join(searched) or f"{self.home}/lib",
            "R_LIBS": ":".join(self.libraries),
        }

    def paths(self) -> Iterator[Path]:
        """What it needs of this machine. Debian and renv reach much of that through links."""
        folders = [Path(self.home), Path(self.home, "etc"), *map(Path, self.libraries)]
        yield from folders
        yield from (entry for folder in folders for entry in folder.glob("*") if entry.is_symlink())
        yield from (Path(self.variables[name]) for name in ("R_SHARE_DIR", "R_DOC_DIR") if self.variables.get(name))
        searched = map(Path, filter(os.path.isabs, self.variables.get("LD_LIBRARY_PATH", "").split(":")))
        yield from (folder for folder in searched if folder.name.startswith("lib"))
        yield from (Path(path).parent for path in self.mapped)
        if os.path.isdir((prefix := Path(self.home).parent.parent) / "conda-meta"):
            yield from (prefix / part for part in _IN_CONDA)


def find_rscript(named: str | None) -> str | None:
    remedy = "give --rscript the path of Rscript, or the folder of an environment that has it"
    return shutil.which("Rscript") if named is None else find_program(named, "Rscript", remedy)


def find_r(named: str | None) -> R:
    """It is asked in the user's environment, so that the user's own libraries count."""
    if not (rscript := find_rscript(named)):
        raise SandboxError(INSTALL_HINT)
    try:
        command = [os.path.abspath(rscript), *QUESTION]
        ended = subprocess.run(command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError(f"Rscript does not start ({error}); mend it, or name another with --rscript") from None
    if found := read_answer(os.fsdecode(ended.stdout)):
        return found
    said = os.fsdecode(ended.stderr).strip()[-200:] or "it says nothing of R"
    problem = f"{named or 'Rscript'} does not work as Rscript ({said})"
    raise (InputError if named else SandboxError)(f"{problem}; mend it, or name another with --rscript")


def read_answer(text: str) -> R | None:
    said = defaultdict(list)
    for kind, _, value in (line.partition(" ") for line in text.splitlines()):
        said[kind].append(value)
    variables = {name: value for name, _, value in (line.partition("=") for line in said["variable"])}
    return R(said["home"][0], said["library"], variables, said["mapped"]) if said["home"] else None
