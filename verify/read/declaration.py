"""A model's declared design, from the JSON that it wrote. Spelling is forgiven here; meaning is judged elsewhere."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from causalverify.references.design import LIST_ROLES, TEXT_ROLES, Design
from causalverify.verify.read.objects import Object, nested, plain_key

_SYNONYMS = {
    "outcome": ("outcomevariable", "dependentvariable"),
    "treatment": ("treatmentvariable",),
    "covariates": ("controls", "controlvariables", "covariate"),
    "fixed_effects": ("fixedeffect", "fe"),
    "instruments": ("instrument",),
    "weights": ("weight",),
    "cluster": ("clusters", "clustering", "clusterby", "clustervariable", "clustervar"),
    "unit": ("unitfe", "entityfe", "unitid", "unitvariable"),
    "time": ("timefe", "timeid", "timevariable"),
    "running": ("runningvariable", "runningvar", "forcingvariable"),
    "cohort": ("cohortvariable", "firsttreated", "adoptionperiod"),
    "event_time": ("eventday", "relativetime", "eventtimevariable"),
    "mediator": ("mediators", "mediatorvariable", "frontdoor", "frontdoorvariable", "frontdoorvariables"),
    "cutoff": ("threshold",),
    "sample": ("samplefilter", "filter", "subset"),
}
_ROLES = {plain_key(role): role for role in Design.model_fields} | {
    synonym: role for role, synonyms in _SYNONYMS.items() for synonym in synonyms
}
_EMPTY = re.compile(r"-*|(none|null|n/a|na|not applicable|not (needed|used)|false)\.?( +\([^()]*\))?", re.IGNORECASE)
_EMPTY_FOR = {
    "weights": re.compile(r"1|equal( weights)?|unweighted|no weights", re.IGNORECASE),
    "cluster": re.compile(r"hc[0-3]|(heteroskedasticity.)?robust|iid|no clustering", re.IGNORECASE),
    "sample": re.compile(
        r"(use |keep )?(the )?(all|full|whole|entire|every|complete|true|no (filter|restriction)s?)"
        r"([ _-](\d[\d,]*|the|rows?|obs|observations?|sample|data|data ?set|file|cases|panel))*\W*",
        re.IGNORECASE,
    ),
}
_ESTIMANDS = {
    "other": r"\b(atc|atu|atnt|untreated)\b",
    "late": r"\b(late|cace|local|compliers?|cutoff)\b",
    "att": r"\b([sp]?att|atet|tot|treated)\b",
    "ate": r"\b([sp]?ate|average)\b",
}
# What follows "ATE" is a gloss, unless it says for whom. A contrast names groups or estimands that are not meant.
_ACRONYM = re.compile(r"[sp]?at[et]|atet|tot|late|cace")
_NARROWS = re.compile(r"(on|for|among|at|local|compliers?)\b")
_CONTRAST = re.compile(
    r"(?<!on the )\btreated (\w+ )?(vs|versus|minus|against)\b[^(),;]*|\b(not|rather than) (the |an? )?\w+"
)
_SIDES = {"below": r"below|left|under|less|lower|<", "above": r"above|right|over|greater|higher|>"}
_REMARKS = ("description", "label", "note", "notes", "reason", "rationale", "justification")
_MOST_TERMS = 2000


@dataclass(frozen=True)
class Declaration:
    """`unreadable` holds, by field, what was written there but is not of that field's kind."""

    design: Design
    unreadable: Mapping[str, str] = field(default_factory=dict)


def declaration_in(values: Iterable[object]) -> Declaration | None:
    """The last value that names a method. One with roles comes before one without, such as a result.

    Within a value it is the shallowest object, since a first stage or a check of robustness may name one too.
    """
    members = (member for value in values for member in (value if isinstance(value, list) else [value]))
    named = [[roles for each in nested(member) if _method(roles := _roles(each))] for member in members]
    candidates = [roles for within in reversed(named) for roles in within]
    best = max(candidates, key=lambda roles: (bool(roles.get("outcome")), len(roles) > 1), default=None)
    return _declaration(best) if best else None


def _roles(found: Object) -> Object:
    """A method may stand outside an inner object that holds the roles."""
    inner = next((value for key, value in found.items() if plain_key(key) in ("design", "variables", "roles")), None)
    items = [*found.items(), *(inner.items() if isinstance(inner, dict) else ())]
    # A role's own name wins over a synonym.
    items.sort(key=lambda item: plain_key(item[0]) == plain_key(_ROLES.get(plain_key(item[0]))))
    return {_ROLES[plain_key(key)]: value for key, value in items if plain_key(key) in _ROLES}


def _method(roles: Object) -> str:
    value = roles.get("method")
    names = value if isinstance(value, list) else [value.get("name") if isinstance(value, dict) else value]
    return " or ".join(_clean(name) for name in names if isinstance(name, str))


def _declaration(roles: Object) -> Declaration:
    fields: dict[str, Any] = {"method": _method(roles)}
    unreadable = {}
    for role, value in roles.items():
        try:
            if role != "method" and (texts := _texts(role, value)):
                fields[role] = _field(role, texts)
        except (ValueError, OverflowError):
            unreadable[role] = ascii(value)[:80] if isinstance(value, str | float) else "a nested value"
    return Declaration(Design(**fields), unreadable)


def _texts(role: str, value: object) -> list[str]:
    if role == "fixed_effects" and isinstance(value, dict) and set(value) <= {"unit", "entity", "time"}:
        value = list(value.values())
    items = [_named(item) for item in (value if isinstance(value, list | tuple) else [value])]
    if len(items) > _MOST_TERMS or any(isinstance(item, dict | list) and item for item in items):
        raise ValueError
    texts = [_clean(str(item)) for item in items if item not in (None, {}, [])]
    if role in LIST_ROLES:
        texts = [part for text in texts for part in split_at_commas(text)]
    also_empty = _EMPTY_FOR.get(role, _EMPTY)
    is_empty = {text: _EMPTY.fullmatch(text[:200]) or also_empty.fullmatch(text[:200]) for text in texts}
    # Beside other names, `na` is a column, such as sodium.
    return [text for text in texts if not is_empty[text] or (text.lower() == "na" and not all(is_empty.values()))]


def _named(item: object) -> object:
    """`{"name": "wage", "reason": "..."}` is its name. Any other key, such as a transform, could change the meaning."""
    if isinstance(item, dict):
        keys = [key for key in item if plain_key(key) not in _REMARKS]
        if len(keys) == 1 and plain_key(keys[0]) in ("name", "variable", "column"):
            return item[keys[0]]
    return item


def _field(role: str, texts: list[str]) -> object:
    if role in LIST_ROLES:
        return tuple(dict.fromkeys(texts))
    if role == "sample" and len(texts) > 1:
        return " and ".join(f"({text})" for text in texts)
    (text,) = texts
    if role in TEXT_ROLES:
        return text
    if role == "cutoff":
        if not math.isfinite(number := float(text.replace("\N{MINUS SIGN}", "-"))):
            raise ValueError
        return number
    words = text[:400].lower().replace("_", " ")
    head, gloss = (*re.split(r"[(,;:]| - ", words, maxsplit=1), "")[:2]
    if role == "treated_side":
        return _first_of(_SIDES, head) or _first_of(_SIDES, words)
    is_settled = _ACRONYM.fullmatch(head.strip()) and not _NARROWS.match(gloss.strip())
    if (found := _first_of(_ESTIMANDS, head if is_settled else _CONTRAST.sub(" ", words))) == "other":
        raise ValueError
    return found


def _first_of(choices: Mapping[str, str], words: str) -> str | None:
    return next((name for name, pattern in choices.items() if re.search(pattern, words)), None)


def split_at_commas(text: str) -> list[str]:
    """At those that stand outside brackets and quotes."""
    parts, depth = [""], 0
    for piece in re.findall(r"""`[^`]*`|"[^"]*"|'[^']*'|[^,()\[\]`"']+|.""", text):
        depth += (piece in "([") - (piece in ")]")
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def _clean(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode().strip()
