"""Parse a script without running it."""

import ast
import warnings


def parsed(code: str) -> ast.Module | None:
    """None if it is not Python. The sandbox is the judge of that; this only serves to look inside."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
