"""A TOML file as people type it: in any encoding, and with its keys in any letter case."""

import re
import tomllib
from typing import Any

from causalverify import InputError
from causalverify.scenarios.text import decode

LARGEST_MB = 4
_DEEPEST = 50
_TOO_DEEP = f"it is nested more than {_DEEPEST} deep, which no task needs; flatten it"
# tomllib takes quadratic time over the parts of one key.
_LONG_KEY = re.compile(rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.){{{_DEEPEST}}}""", re.M)
# Tables whose keys are the user's own names.
_OF_NAMES = ("columns", "missing", "derive", "tied", "on", "shared")
# Keys whose values are chosen from a list in lower case.
_OF_CHOICES = {
    "conventions": re.compile(r"(?!vcov$|treated_unit$|outcome_covariates$).*"),
    "data": re.compile("package"),
    "generator": re.compile("name"),
}
_SLIPS = {
    r"^\s*(```|~~~)": "Remove the lines of the code fence",
    r"[^\S \t]|[\u200b\ufeff]": "That line has a no-break or invisible space; type a plain one",
    r"\\": "Write a path with / in place of \\, or put it in single quotes",
    r"^\s*(//|;)": "A comment starts with #",
    r",\s*\}": "Remove the comma before the }",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in lower case",
    r"=\s*-?\d+,\d": "Write a number with a decimal point",
}


def read_toml(raw: bytes) -> dict[str, Any]:
    text = decode(raw).lstrip("\ufeff").rstrip("\x1a")
    if _LONG_KEY.search(text):
        raise InputError(_TOO_DEEP)
    try:
        table: dict[str, Any] = _in_lower_case(tomllib.loads(text), "", 0)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}. {_remedy(text, str(error))}") from None
    return table


def _remedy(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:1000]
    if re.search("overwrite|twice", error):
        return "Give each key and each table once"
    slips = (remedy for pattern, remedy in _SLIPS.items() if re.search(pattern, line))
    return next(slips, "Text needs straight quotes around it")


def _in_lower_case(value: Any, parent: str, depth: int) -> Any:
    if depth > _DEEPEST:
        raise InputError(_TOO_DEEP)
    if isinstance(value, list):
        return [_in_lower_case(item, parent, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if parent in _OF_NAMES:
        return {name: _in_lower_case(item, "", depth + 1) for name, item in value.items()}
    table = {}
    for written, item in value.items():
        if (key := re.sub("[ -]", "_", written.strip().lower())) in table:
            raise InputError(f"{key} is given twice, once as {written!r}; keep one")
        is_choice = isinstance(item, str) and parent in _OF_CHOICES and _OF_CHOICES[parent].fullmatch(key)
        within = "" if parent == "sources" else key  # [sources.conventions] holds prose, not choices
        table[key] = item.strip().lower() if is_choice else _in_lower_case(item, within, depth + 1)
    return table
