"""The estimate and standard error that a script reports: in result.json, or else last on its output."""

import contextlib
import json
import math
import re
from collections.abc import Iterable

from causalverify.scenarios.text import decode
from causalverify.verify.read.objects import Object, nested, objects_in, plain_key
from causalverify.verify.verdict import Stored

RESULT_FILE = "result.json"

_ABSENT = f'it wrote no {RESULT_FILE} and printed no {{"estimate": ..., "se": ...}}'
_NO_ESTIMATE = f'{RESULT_FILE} has no "estimate"'
_NOT_FINITE = "not a finite number"

_ESTIMATE_KEYS = (
    *("estimate", "pointestimate", "effectestimate", "est", "coef", "coefficient", "coeff", "effect"),
    *("treatmenteffect", "causaleffect", "estimatedeffect", "ate", "att", "late", "beta", "tau"),
)
_SE_KEYS = (
    *("se", "stderror", "standarderror", "stderr", "standarderr", "sterr"),
    *("robustse", "clusteredse", "clusterse", "clusterrobustse", "bse"),
)

# R's c(estimate = coef(fit)["educ"]) joins both names. These second names would make it another quantity.
_NAMED_BY_R = re.compile(r"(estimate|se)\.(.+)", re.IGNORECASE)
_OTHER_QUANTITY = re.compile(r"(ci|conf|confint)?(low|lower|high|upper|lo|hi|lb|ub)|ci|p|pvalue|t|z|sd|var")

_PRINTED_AS_TEXT = re.compile(r'^ *(?:\[\d+\] +|\[?(?="\[?\{))"(.*)"\]? *$', re.MULTILINE)
_ESCAPES = {"n": "\n", "t": "\t", '"': '"'}


class Reported(Stored):
    """A number that is absent or not finite is None, and `problem` says so."""

    estimate: float | None = None
    se: float | None = None
    problem: str | None = None

    @property
    def is_absent(self) -> bool:
        return self.problem == _ABSENT

    @property
    def is_not_finite(self) -> bool:
        return (self.problem or "").endswith(_NOT_FINITE)

    @property
    def holds_other_things(self) -> bool:
        """A script that was asked for no result file may keep anything under that name."""
        return (self.problem or "").startswith(_NO_ESTIMATE)


def read_result(file: bytes | None, file_problem: str | None, stdout: bytes) -> Reported:
    if file_problem:
        return Reported(problem=f"{RESULT_FILE} {file_problem}")
    if file is None:
        found = _last_result(objects_in(_unquoted(stdout.decode(errors="replace").replace("\r\n", "\n"))))
        return Reported(problem=_ABSENT) if found is None else _numbers(found, "the printed result")
    try:
        found = _last_result([written := _decoded_again(json.loads(decode(file)))])
    except (ValueError, RecursionError) as error:
        return Reported(problem=f"{RESULT_FILE} is not valid JSON ({error})")
    if found is not None:
        return _numbers(found, RESULT_FILE)
    keys = ", ".join(map(_shown, list(written)[:4])) if isinstance(written, dict) else ""
    return Reported(problem=_NO_ESTIMATE + f" (its keys start {keys})" * bool(keys))


def _decoded_again(written: object) -> object:
    """`json.dump(json.dumps(result), file)` writes the result inside a string, which has to be valid too."""
    if isinstance(text := _only(written), str):
        with contextlib.suppress(ValueError):
            return json.loads(text)
    return written


def _unquoted(output: str) -> str:
    """R prints a string as `[1] "{\\"estimate\\": 0.18}"`, and JSON that is encoded twice lacks only the `[1]`."""
    return _PRINTED_AS_TEXT.sub(lambda line: re.sub(r"\\([nt\"])", lambda escape: _ESCAPES[escape[1]], line[1]), output)


def _last_result(values: Iterable[object]) -> Object | None:
    """The last that has both numbers, or failing that an estimate. Within one value, the shallowest."""
    objects = [list(nested(value)) for value in values]
    plain = _last([_plain_keys(each) for each in within] for within in objects)
    if plain and _key(plain, _SE_KEYS):
        return plain
    joined = _last([_without_names(each) | _plain_keys(each) for each in within] for within in objects)
    return joined if joined and (_key(joined, _SE_KEYS) or not plain) else plain


def _plain_keys(found: Object) -> Object:
    """The very key that was asked for wins over another spelling of it."""
    return {plain_key(key): found[key] for key in sorted(found, key=lambda key: key in ("estimate", "se"))}


def _without_names(found: Object) -> Object:
    """`estimate.educ` as `estimate`, if no other key could be meant."""
    named = [parts for key in found if (parts := _NAMED_BY_R.fullmatch(str(key)))]
    names = [plain_key(parts[2]) for parts in named]
    bare = {}
    for key, spellings, others in (("estimate", _ESTIMATE_KEYS, _SE_KEYS), ("se", _SE_KEYS, ())):
        own = [parts for parts in named if parts[1].lower() == key]
        if len(own) != 1 or _key(_plain_keys(found), spellings):
            continue
        name = plain_key(own[0][2])
        # A name that both keys have is the term's, even if it is t or z.
        if names.count(name) == 2 or not (name in others or _OTHER_QUANTITY.fullmatch(name)):
            bare[key] = found[own[0][0]]
    return bare


def _last(values: Iterable[list[Object]]) -> Object | None:
    complete, partial = None, None
    for objects in values:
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
        problem = f"the estimate in {where} is {_shown(estimate)}, {_NOT_FINITE}"
    elif _key(found, _SE_KEYS) is None:
        problem = f'{where} has no "se"'
    elif _number(se) is None:
        problem = f"the standard error in {where} is {_shown(se)}, {_NOT_FINITE}"
    return Reported(estimate=_number(estimate), se=_number(se), problem=problem)


def _unboxed(value: object) -> object:
    """R writes `[0.18]`, and pandas writes a column of one row as `{"0": 0.18}`."""
    if isinstance(value, dict) and len(value) == 1 and isinstance(only := _only(*value.values()), float):
        return only
    return _only(value)


def _only(value: object) -> object:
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
