"""Look inside an R script without running it."""

import re
from collections.abc import Iterator

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`"""
_COMMENT = re.compile(rf"({_STRING})|#[^\n]*", re.DOTALL)
_NAME = r"[A-Za-z][\w.]*+"
_LOADING = re.compile(
    rf"""(?<![\w.])(?:(?:library|require|requireNamespace|loadNamespace)\(\s*(?:package\s*=\s*)?["']?(?P<one>{_NAME})"""
    rf"""|p_load\((?P<several>[^()]*)\)|c\((?P<listed>[^()]*)\)|(?P<qualifying>{_NAME}):::?)"""
)
_ATTACHING = re.compile(
    rf"""(?:[\s;{{}})]|suppress\w+\()*+(?:library|require)\(\s*["']?({_NAME})["']?"""
    r"(?:\s*,\s*(?:quietly|warn\.conflicts)\s*=\s*\w+)*\s*\)"
)
_BY_VARIABLE = re.compile(r"character\.only|p_load\(\s*char")
_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# What ends a script, up to the lines that R adds below it.
_ERROR = re.compile(r"^Error\b.*?(?=^(?:Calls:|In addition:|Backtrace:|Execution halted)|\Z)", re.MULTILINE | re.DOTALL)


def without_comments(code: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", code)


def packages_in(code: str, *, attached: bool = False) -> list[str]:
    """The names that it may load as packages, or only those that it may attach, in order.

    A list of names counts if it loads from a variable.
    """
    code, names = without_comments(code), []
    from_lists = bool(_BY_VARIABLE.search(code))
    for match in _LOADING.finditer(code):
        only_loads = match.lastgroup == "qualifying" or "Namespace(" in match[0]
        if (match.lastgroup != "listed" or from_lists) and not (attached and only_loads):
            names += re.findall(_NAME, match[str(match.lastgroup)])
    return list(dict.fromkeys(names))


def attached_first(code: str) -> Iterator[str]:
    """The packages that it attaches before it does anything else."""
    code, position = without_comments(code), 0
    while match := _ATTACHING.match(code, position):
        yield match[1]
        position = match.end()


def numbers_in(code: str) -> Iterator[float]:
    """Those inside its strings too."""
    return map(float, _NUMBER.findall(without_comments(code)))


def last_error(stderr: str) -> str:
    """The error that halted it, on one line, or nothing. Those that it caught are printed in the same way."""
    errors = _ERROR.findall(stderr) if stderr.rstrip().endswith("Execution halted") else []
    return " ".join(errors[-1].split()) if errors else ""
