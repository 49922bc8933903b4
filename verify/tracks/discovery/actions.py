"""What an agent can ask for, and how that is read from its reply."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from causalverify.verify.read.objects import nested, objects_in, plain_key
from causalverify.verify.tracks.answers import Answer, shown
from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.item_files import first_problem

FEWEST_ROWS, MOST_ROWS, REACH = 4, 2000, 2


def _listed(value: object) -> object:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _no_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


Name = Annotated[str, Field(max_length=40)]
Names = Annotated[list[Name], BeforeValidator(_listed), Field(max_length=40)]
Number = Annotated[float, BeforeValidator(_no_flag), Field(ge=-1e6, le=1e6)]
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
    hold: Names = []
    values: tuple[Value, Value] = (-float(REACH), float(REACH))
    n: Rows


class Budget(BaseModel):
    action: Literal["budget"]


class Submit(BaseModel):
    action: Literal["submit"]
    effects: Annotated[dict[Name, Number], Field(max_length=40)]


class Summary(BaseModel):
    action: Literal["describe", "compare"]
    data: Annotated[Data, Field(max_length=1)]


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


def action_in(reply: str) -> Action:
    """The last one. It may also have the form of a provider's tool call. Raises `Invalid`."""
    calls = (
        [each for each in objects_in(reply) if "arguments" in each and "name" in each] if "arguments" in reply else []
    )
    whole = {"action": calls[-1]["name"], **calls[-1]} if calls else Answer(reply, ["action"]).whole
    given: dict[str, Any] = next((each for each in nested(whole) if "action" in map(plain_key, each)), whole)
    for key in ("arguments", "parameters"):
        inner = next(objects_in(given[key]), None) if isinstance(given.get(key), str) else given.get(key)
        given = given | inner if isinstance(inner, dict) else given
    given = {str(key).lower(): value for key, value in given.items()}
    if not isinstance(name := given.get("action"), str) or name.strip().lower() not in _NAMES:
        raise Invalid("illegal_action", f"{shown(name)} is no action")
    try:
        return _ACTIONS.validate_python(given | {"action": name.strip().lower()})
    except ValidationError as error:
        raise Invalid("illegal_action", ascii(first_problem(error))[1:-1]) from None
