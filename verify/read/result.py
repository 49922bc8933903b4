"""The estimate and standard error that a script reports: in result.json, or else last on its output."""

import json
import math
import re
from collections.abc import Iterable

from causalverify.scenarios.text import decode
from causalverify.verify.read.objects import Object, nested, objects_in, plain_key
from causalverify.verify.verdict import Stored

RESULT_FILE = "result.json"

_ESTIMATE_KEYS = (
    *("estimate", "pointestimate", "effectestimate", "est", "coef", "coefficient", "coeff", "effect"),
    *("treatmenteffect", "causaleffect", "estimatedeffect", "ate", "att", "late", "beta", "tau"),
)
_SE_KEYS = (
    *("se", "stderror", "standarderror", "stderr", "standarderr", "sterr"),
    *("robustse", "clusteredse", "clusterse", "clusterrobustse", "bse"),
)

_PRINTED_BY_R = re.compile(r'^ *\[\d+\] +"(.*)" *$', re.MULTILINE)
_ESCAPES = {"n": "\n", "t": "\t", '"': '"'}


class Reported(Stored):
    """A number that is absent or not finite is None, and `problem` says so."""

    estimate: float | None = None
    se: float | None = None
    problem: str | None = None


def read_result(file: bytes | None, file_problem: str | None, stdout: bytes) -> Reported:
    if file_problem:
        return Reported(problem=f"{RESULT_FILE} {file_problem}")
    if file is None:
        found = _last_result(objects_in(_unquoted(stdout.decode(errors="replace"))))
        missing = f'it wrote no {RESULT_FILE} and printed no {{"estimate": ..., "se": ...}}'
        return Reported(problem=missing) if found is None else _numbers(found, "the printed result")
    try:
        found = _last_result([written := json.loads(decode(file))])
    except (ValueError, RecursionError) as error:
        return Reported(problem=f"{RESULT_FILE} is not valid JSON ({error})")
    if found is not None:
        return _numbers(found, RESULT_FILE)
    keys = ", ".join(map(_shown, list(written)[:4])) if isinstance(written, dict) else ""
    return Reported(problem=f'{RESULT_FILE} has no "estimate"' + f" (its keys start {keys})" * bool(keys))


def _unquoted(output: str) -> str:
    """R prints a string as `[1] "{\\"estimate\\": 0.18}"`."""
    return _PRINTED_BY_R.sub(lambda line: re.sub(r"\\([nt\"])", lambda escape: _ESCAPES[escape[1]], line[1]), output)


def _last_result(values: Iterable[object]) -> Object | None:
    """The last that has both numbers, or failing that an estimate. Within one value, the shallowest."""
    complete, partial = None, None
    for value in values:
        objects = [{plain_key(key): item for key, item in each.items()} for each in nested(value)]
        estimates = [each for each in objects if _key(each, _ESTIMATE_KEYS)]
        complete = next((each for each in estimates if _key(each, _SE_KEYS)), complete)
        partial = next(iter(estimates), partial)
    return complete or partial


def _key(found: Object, spellings: tuple[str, ...]) -> str | None:
    return next((key for key in spellings if key in found and not isinstance(_unboxed(found[key]), dict)), None)


def _numbers(found: Object, where: str) -> Reported:
    estimate, se = (found.get(_key(found, keys) or "") for keys in (_ESTIMATE_KEYS, _SE_KEYS))
    problem = None
    if _number(estimate) is None:
        problem = f"the estimate in {where} is {_shown(estimate)}, not a finite number"
    elif _key(found, _SE_KEYS) is None:
        problem = f'{where} has no "se"'
    elif _number(se) is None:
        problem = f"the standard error in {where} is {_shown(se)}, not a finite number"
    return Reported(estimate=_number(estimate), se=_number(se), problem=problem)


def _unboxed(value: object) -> object:
    """R writes `[0.18]`, and pandas writes a column of one row as `{"0": 0.18}`."""
    if isinstance(value, dict) and len(value) == 1 and isinstance(only := next(iter(value.values())), float):
        return only
    while isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    return value


def _number(value: object) -> float | None:
    value = _unboxed(value)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value.strip("[] ").replace("\N{MINUS SIGN}", "-") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    return "null" if value is None else ascii(value)[:40]
