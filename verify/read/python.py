"""Look inside a Python script without running it, and read its tracebacks."""

import ast
import re

from causalverify.references.parsing import python_parser

_EXCEPTION = re.compile(r"^[\w.]+(:|$)")


def parsed(code: str) -> ast.Module | None:
    """None if it is not Python. The sandbox is the judge of that; this only serves to look inside."""
    try:
        with python_parser():
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def last_exception(stderr: str) -> str:
    """From the first line at the margin below the last frame, since a message may have several lines."""
    lines = stderr.rpartition('\n  File "')[2].split("\n")[1:] or [stderr]
    start = next((number for number, line in enumerate(lines) if _EXCEPTION.match(line)), 0)
    return "\n".join(lines[start:]).strip()
