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
_BY_VARIABLE = re.compile(r"character\.only|p_load\(\s*char")
_NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# What ends a script, up to the lines that R adds below it.
_ERROR = re.compile(r"^Error\b.*?(?=^(?:Calls:|In addition:|Backtrace:|Execution halted)|\Z)", re.MULTILINE | re.DOTALL)


def without_comments(code: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", code)


def packages_in(code: str) -> list[str]:
    """The names that it may load as packages, in order. A list of names counts if it loads from a variable."""
    code, names = without_comments(code), []
    from_lists = bool(_BY_VARIABLE.search(code))
    for match in _LOADING.finditer(code):
        if match.lastgroup != "listed" or from_lists:
            names += re.findall(_NAME, match[str(match.lastgroup)])
    return list(dict.fromkeys(names))


def numbers_in(code: str) -> Iterator[float]:
    """Those inside its strings too."""
    return map(float, _NUMBER.findall(without_comments(code)))


def last_error(stderr: str) -> str:
    """The error that halted it, on one line, or nothing. Those that it caught are printed in the same way."""
    errors = _ERROR.findall(stderr) if stderr.rstrip().endswith("Execution halted") else []
    return " ".join(errors[-1].split()) if errors else ""
