"""A Jupyter notebook as one script."""

import ast
import io
import itertools
import json
import re
import tokenize

from causalverify import InputError
from causalverify.verify.read.python import parsed

_MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-zA-Z]|![\w./{]|\?[\w.]+$|[\w.]+\?\??$)(?:.*\\\n)*.*$", re.MULTILINE)
_MOST_MAGICS = 50
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
# These cell magics run their cell as Python. The others hand it to a shell, a file or another language.
_RUNS_PYTHON = ("time", "capture", "prun")
_DISPLAY_IMPORT = re.compile(r"^from IPython\.(core\.)?display import display[ \t]*$", re.MULTILINE)
_DISPLAY = "display = lambda *values, **options: print(*values)\n"


def read_notebook(text: str) -> tuple[str, str]:
    """Its language and its code. Stored outputs are never read: a result has to be computed again."""
    try:
        notebook = json.loads(text)
        code = [cell for cell in notebook["cells"] if cell["cell_type"].strip().lower() == "code"]
        cells = [re.sub(r"\r\n?", "\n", "".join(cell.get("source", ""))) for cell in code]
        kernel = notebook.get("metadata", {}).get("kernelspec", {})
        is_r = str(kernel.get("language", "")).lower() == "r" or kernel.get("name") == "ir"
    except json.JSONDecodeError as error:
        raise InputError(f"the file is not a Jupyter notebook, since it is not valid JSON ({error})") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("the file is not a Jupyter notebook of format 4") from None
    if is_r:
        return "r", "\n".join(cells)
    kept = [cell for cell in cells if not (magic := re.match(r"\s*%%(\w+)", cell)) or magic[1] in _RUNS_PYTHON]
    cells = [_DISPLAY_IMPORT.sub("", without_magics(cell)).rstrip() + "\n" for cell in kept]
    futures = [line + "\n" for cell in cells for line in cell.split("\n") if line.startswith("from __future__ ")]
    body = re.sub(r"^from __future__ .*$", "", "\n".join(_showing_last_value(cells)), flags=re.MULTILINE)
    return "python", "".join(futures) + _DISPLAY * bool(re.search(r"\bdisplay\(", body)) + body


def without_magics(code: str) -> str:
    """Code that is Python already stays as it is: a line may start with % or ! inside a string or a bracket."""
    if parsed(code):
        return code
    code = _TIMED.sub(r"\1", code)
    kept, position = "", 0
    for magic in itertools.islice(_MAGIC.finditer(code), _MOST_MAGICS):
        kept += code[position : magic.start()]
        kept += (f"{magic[1]}pass" if magic[1] else "") if _starts_a_statement(kept) else magic.group()
        position = magic.end()
    return kept + code[position:]


def _starts_a_statement(before: str) -> bool:
    try:
        for _ in tokenize.generate_tokens(io.StringIO(before).readline):
            pass
    except (tokenize.TokenError, SyntaxError):
        return False
    return True


def _showing_last_value(cells: list[str]) -> list[str]:
    """A notebook shows the value that its last cell ends with, which may be the result."""
    cells = [cell for cell in cells if cell.strip()]
    tree = parsed(cells[-1]) if cells else None
    match tree.body[-1:] if tree else None:
        case [ast.Expr(value=ast.Name() | ast.Dict() as value)]:
            return [*cells, f"print({ast.unparse(value)})\n"]
    return cells
