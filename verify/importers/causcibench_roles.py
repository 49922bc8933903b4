"""The variables that a question of CauSciBench lists, as columns of its data or words of its description."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from causalverify.references import Data
from causalverify.references.syntax import find_column, quote
from causalverify.verify.importers.sources import words
from causalverify.verify.importers.tasks import Keys

_FIELDS = {
    "outcome": "outcome_var",
    "treatment": "treatment_var",
    "running": "running_var",
    "time": "temporal_var",
    "unit": "state_var",
    "interaction": "interaction_var",
    "covariates": "control_variables",
    "instruments": "instrument_var",
}
_LISTS = ("covariates", "instruments")
_TIMES = re.compile(r" +x +|_x_| *\N{MULTIPLICATION SIGN} *")
_POWER = re.compile(r"(.+?)_?(sq|squared|(?<!\d)[2-4])")
_ALIKE = 0.92
_LONGEST = 200


@dataclass
class Roles:
    """`absent` holds the names that were not found, by role, and `guessed` those that were spelled otherwise."""

    found: dict[str, list[str]] = field(default_factory=dict)
    absent: dict[str, list[str]] = field(default_factory=dict)
    guessed: dict[str, str] = field(default_factory=dict)

    def doubtful(self) -> list[str]:
        """The roles with a name that was not found, or only something like it."""
        guesses = set(self.guessed.values())
        return [role for role, texts in self.found.items() if role in self.absent or guesses.intersection(texts)]

    def one(self, role: str) -> str | None:
        return next(iter(self.found[role]), None)

    def all(self, role: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.found[role]))


def roles_of(record: Keys, data: Data | None) -> Roles:
    """With no data, the columns are the words of the description, and too many to guess among."""
    described = re.findall(r"[^\W\d][\w.]*(?<!\.)", words(record.get("dataset_description")))
    finder = _Finder(data.columns if data else list(dict.fromkeys(described)), guesses=data is not None)
    roles = Roles()
    for role, key in _FIELDS.items():
        given = record.get(key)
        text = ", ".join(map(words, given)) if isinstance(given, list) else words(given)
        names = [name.strip() for name in (text.split(",") if role in _LISTS else [text]) if name.strip()]
        texts = {name: finder.text_for(name[:_LONGEST]) for name in names}
        roles.found[role] = list(filter(None, texts.values()))
        roles.absent |= {role: lacking} if (lacking := [name for name in texts if not texts[name]]) else {}
        roles.guessed |= {name: text for name, text in texts.items() if text and _plain(text) != _plain(name)}
    return roles


class _Finder:
    def __init__(self, columns: Sequence[str], *, guesses: bool) -> None:
        self._columns, self._guesses = tuple(columns), guesses
        self._data = Data(pd.DataFrame(columns=list(columns)))

    def text_for(self, name: str) -> str | None:
        if column := self._same(name):
            return column
        if len(factors := _TIMES.split(name)) > 1:
            texts = [self.text_for(factor) for factor in factors]
            return ":".join(map(str, texts)) if all(texts) else None
        # `change = after - before` defines a name, and square brackets are the whole part of a number.
        formula = re.sub(r"^\w+ *=(?!=) *", "", name).replace("[", "floor(").replace("]", ")")
        if re.search(r"[-+*/^(]", formula) and self._data.parses(formula):
            return formula
        if (power := _POWER.fullmatch(name)) and self._guesses and (base := self.text_for(power[1])):
            return f"I({base}^{power[2] if power[2].isdigit() else 2})"
        return self._similar(name)

    def _same(self, name: str) -> str | None:
        """But for case and marks."""
        alike = [each for each in self._columns if _plain(each) == _plain(name)]
        is_clear = len(alike) == 1 or (alike and not self._guesses)
        column = find_column(name, self._columns) or (alike[0] if is_clear else None)
        return quote(column) if column else None

    def _similar(self, name: str) -> str | None:
        """The one column that has all its words, or else is a slip of the pen away. A stray letter does not count."""
        if not (own := {word for word in _words(name) if len(word) > 1 or word.isdigit()}):
            return None
        if not self._guesses:
            return self._same(re.sub(r" [a-z]$", "", name))
        holding = [each for each in self._columns if own <= _words(each)]
        slips = [
            each
            for each in self._columns
            if re.findall(r"\d+", each) == re.findall(r"\d+", name)
            and difflib.SequenceMatcher(None, _plain(each), _plain(name)).ratio() >= _ALIKE
        ]
        return quote(found[0]) if len(found := holding or slips) == 1 else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))


def _plain(name: str) -> str:
    return re.sub(r"[ ._`]", "", name).casefold()
