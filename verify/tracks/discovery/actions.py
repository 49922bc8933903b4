"""What an agent can ask for, and how that is read from its reply."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from causalverify.verify.read.objects import nested, objects_in
from causalverify.verify.tracks.answers import Answer, number_in, objects_meant, shown
from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.item_files import first_problem

FEWEST_ROWS, MOST_ROWS, REACH = 4, 2000, 2


def _listed(value: object) -> object:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _number(value: object) -> float:
    try:
        return number_in(value, "it")
    except Invalid as fault:
        raise ValueError(str(fault)) from None


def _held(value: object) -> object:
    return [*value] if isinstance(value, dict) and not any(value.values()) else _listed(value)


def _by_parent(value: object) -> object:
    if isinstance(value, list) and all(isinstance(each, dict) for each in value):
        return {str(each.get("parent") or each.get("variable") or each.get("name")): each for each in value}
    return value


def _one(value: object) -> object:
    if len(value if isinstance(value, list) else []) > 1:
        raise ValueError("it takes one data set")
    return value


Name = Annotated[str, Field(max_length=40)]
Names = Annotated[list[Name], BeforeValidator(_listed), Field(max_length=40)]
Number = Annotated[float, BeforeValidator(_number), Field(ge=-1e6, le=1e6)]
Rows = Annotated[int, Field(ge=FEWEST_ROWS, le=MOST_ROWS)]
Value = Annotated[Number, Field(ge=-REACH, le=REACH)]
Data = Annotated[
    list[Annotated[int, Field(ge=1, le=1000)]], BeforeValidator(_listed), Field(min_length=1, max_length=100)
]


class Observe(BaseModel):
    action: Literal["observe"]
    n: Rows


class Experiment(BaseModel):
    action: Literal["experiment"]
    vary: Annotated[Names, Field(min_length=1)]
    hold: Annotated[Names, BeforeValidator(_held)] = []
    values: tuple[Value, Value] = (-float(REACH), float(REACH))
    n: Rows


class Budget(BaseModel):
    action: Literal["budget"]


class Submit(BaseModel):
    action: Literal["submit"]
    effects: Annotated[dict[Name, Number], BeforeValidator(_by_parent), Field(max_length=40)]


class Summary(BaseModel):
    action: Literal["describe", "compare"]
    data: Annotated[Data, BeforeValidator(_one)]


class Regress(BaseModel):
    action: Literal["regress"]
    data: Data
    outcome: Name = "Y"
    on: Annotated[Names, Field(min_length=1)]


class Power(BaseModel):
    action: Literal["power"]
    effect: Annotated[Number, Field(ge=1e-3)]
    sd: Annotated[Number, Field(gt=0)]


Action = Observe | Experiment | Budget | Submit | Summary | Regress | Power

_ACTIONS: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="action")])
_NAMES = ("observe", "experiment", "budget", "submit", "describe", "compare", "regress", "power")
_ARGUMENTS = ("arguments", "parameters", "params", "args", "input", "action_input")


def action_in(reply: str) -> Action:
    """The first one, since a model may go on to invent its result. Raises `Invalid`."""
    if not (calls := calls_in(reply)):
        Answer(reply, ["action"])  # it says what is lacking
    given = calls[0] if calls else {}
    if not isinstance(name := given.get("action"), str) or name.strip().lower() not in _NAMES:
        raise Invalid("illegal_action", f"{shown(name)} is no action")
    try:
        action = _ACTIONS.validate_python(given | {"action": name.strip().lower()})
    except ValidationError as error:
        raise Invalid("illegal_action", ascii(first_problem(error))[1:-1]) from None
    # A remark does no harm, but an experiment without what it meant to hold would.
    for key in sorted(given.keys() - type(action).model_fields.keys()) if isinstance(action, Experiment) else ():
        if isinstance(given[key], list | dict):
            raise Invalid("illegal_action", f"an experiment has no key {shown(key)}")
    return action


def calls_in(text: str) -> list[dict[str, Any]]:
    """Also in the forms of providers' tool calls. A key that is null or empty counts as left out."""
    calls = []
    for whole in objects_meant(text):
        lowered = ({str(key).lower(): value for key, value in each.items()} for each in nested(whole))
        if call := next((each for each in lowered if "action" in each or each.get("name") in _NAMES), None):
            inner = next((call.pop(key) for key in _ARGUMENTS if key in call), None)
            inner = next(objects_in(inner), None) if isinstance(inner, str) else inner
            call = {"action": call.get("name")} | call | (inner if isinstance(inner, dict) else {})
            calls.append({key: value for key, value in call.items() if key == "effects" or value not in (None, "", [])})
    return calls
