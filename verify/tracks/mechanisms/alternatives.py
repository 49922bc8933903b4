"""Alternative-SCM: another model that fits the same worlds, an experiment that parts the two, and a witness."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from causalverify.verify.read.objects import plain_key
from causalverify.verify.tracks.answers import Answer, named, shown
from causalverify.verify.tracks.base import Invalid, fails, passes, scored
from causalverify.verify.tracks.mechanisms.formulas import call, every_pattern, text_of, truth_table
from causalverify.verify.tracks.mechanisms.items import Name, Puzzle, train_mark
from causalverify.verify.tracks.mechanisms.replay import Mechanisms, Rows, World
from causalverify.verify.tracks.mechanisms.search import only_under
from causalverify.verify.verdict import Mark, Score

_ASKED = (
    "Give an alternative model that also fits every training row, and in which some variable's formula has another "
    "truth table. Then give an experiment that sets one variable to 0 or 1 and tells the two models apart. As its "
    "witness, give a value for each root, even one that is set, and a variable on which the models then differ."
)
_FORM = (
    'End with one JSON object of this form:\n{"alternative": {"mechanisms": {<name>: <its formula, in quotes>, ...}}, '
    '"experiment": {"assignments": {<name>: <0 or 1>}}, "witness": {"rootAssignment": {<root>: <0 or 1>, ...}, '
    '"differences": [{"variable": <name>, "reference": <0 or 1>, "alternative": <0 or 1>}]}}'
)


class Trial(NamedTuple):
    """One variable is set, under every pattern of the roots."""

    target: str
    value: int
    roots: Sequence[str]

    def outcome(self, mechanisms: Mechanisms) -> dict[str, int]:
        columns, ones = every_pattern(len(self.roots))
        rows = Rows(
            [*self.roots, *mechanisms],
            [World((self.target,), ("0" * (len(self.roots) + len(mechanisms)),) * ones.bit_length())],
        )
        rows.columns |= dict(zip(self.roots, columns, strict=True)) | {self.target: ones * self.value}
        return rows.replayed(mechanisms)

    def gaps(self, one: Mechanisms, other: Mechanisms) -> tuple[float, float]:
        """The shares of the roots' patterns, and of the cells, in which two models differ."""
        first, second, count = self.outcome(one), self.outcome(other), 2 ** len(self.roots)
        gaps, anywhere = [first[name] ^ second[name] for name in one if name != self.target], 0
        for gap in gaps:
            anywhere |= gap
        return anywhere.bit_count() / count, sum(gap.bit_count() for gap in gaps) / (count * len(gaps) or 1)


def trials(variables: Sequence[str], roots: Sequence[str]) -> Iterator[Trial]:
    return (Trial(target, value, roots) for target, value in itertools.product(variables, (0, 1)))


class Alternative(Puzzle):
    """`reference` is the model that is shown. Without one, it is the true one."""

    kind: Literal["alternative"] = "alternative"
    reference: dict[Name, str] | None = None

    def prompt(self) -> str:
        given = self.reference or self.mechanisms
        lines = (f"{name} = {given[name]}" for name in self.variables if name in given)
        return "\n\n".join([*self.told(), "\n".join(["This reference model fits them:", *lines]), _ASKED, _FORM])

    def answer(self, reply: str) -> Answer:
        return Answer(reply, ["mechanisms", "alternative", "experiment", "witness"])

    def score(self, answer: Answer) -> Score:
        own = answer.get("alternative")  # it may quote the reference too
        given = own.get("mechanisms", own) if isinstance(own, dict) else answer["mechanisms"]
        reference, other = self._reference(), self.model_of(given, self.root_names)
        training, held_out, values = self.replayed(other)
        marks = {"train": train_mark(training), "distinct": self._distinct(reference, other)}
        values["heldout_exact"] = float(training.is_exact and held_out.is_exact)
        if not all(mark.passed for mark in marks.values()):
            moot = fails("no_alternative", "it has no model that both fits and differs")
            return scored(marks | dict.fromkeys(self.checks()[2:], moot), values)
        try:
            trial = self._trial(answer)
        except Invalid as fault:
            return scored(marks | dict.fromkeys(self.checks()[2:], fails("bad_experiment", str(fault))), values)
        share, cells = trial.gaps(reference, other)
        best = max(each.gaps(reference, other)[0] for each in trials(self.variables, self.root_names))
        values |= {"disagreement": share, "cell_difference": cells, "optimality": share / (best or 1)}
        said = f"with {trial.target}={trial.value} the models differ on {share:.0%} of the roots' patterns"
        marks["separates"] = passes(said) if share else fails("does_not_separate", said)
        return scored(marks | {"witness": self._witness(answer, trial, reference, other)}, values)

    def checks(self) -> tuple[str, ...]:
        return "train", "distinct", "separates", "witness"

    def _reference(self) -> Mechanisms:
        return self.model_of(self.reference, self.root_names) if self.reference else self.truth

    def _distinct(self, one: Mechanisms, other: Mechanisms) -> Mark:
        names = [
            name for name in one if truth_table(one[name], self.variables) != truth_table(other[name], self.variables)
        ]
        return (
            passes(f"it differs in {' '.join(names)}")
            if names
            else fails("same_model", "its truth tables are the same")
        )

    def _trial(self, answer: Answer) -> Trial:
        if len(setting := self._bits(answer.get("assignments") or answer["experiment"], "the experiment")) != 1:
            raise Invalid("wrong_length", "the experiment has to set exactly one variable")
        return Trial(*setting.popitem(), self.root_names)

    def _witness(self, answer: Answer, trial: Trial, reference: Mechanisms, other: Mechanisms) -> Mark:
        """As in the original, one true difference among those listed is enough."""
        try:
            roots, listed = self._bits(answer["rootAssignment"], "the witness"), answer["differences"]
        except Invalid as fault:
            return fails("no_witness", str(fault))
        if sorted(roots) != sorted(self.root_names):
            return fails("no_witness", "the witness needs a value for each root, and for no other variable")
        row = sum(roots[name] << place for place, name in enumerate(self.root_names))
        outcomes = trial.outcome(reference), trial.outcome(other)
        claims = [_claim(each) for each in (listed if isinstance(listed, list | tuple) else [listed])]
        for name in reference:
            first, second = (each[name] >> row & 1 for each in outcomes)
            if first != second and (plain_key(name), first, second) in claims:
                return passes(f"{name} is {first} in the reference, and {second} in its own model")
        return fails("false_witness", "under that experiment and those roots, no difference that it lists is true")

    def _bits(self, given: object, what: str) -> dict[str, int]:
        if not isinstance(given, dict):
            raise Invalid("not_an_object", f"{what} is {shown(given)}, where values by variable were asked for")
        bits = {named(name, self.variables, what): _bit(value) for name, value in given.items()}
        if None in bits.values():
            raise Invalid("not_a_number", f"{what} has a value that is neither 0 nor 1")
        return {name: int(bool(value)) for name, value in bits.items()}

    @model_validator(mode="after")
    def _shows_a_model(self) -> Self:
        try:
            self._reference()
        except Invalid as fault:
            raise ValueError(f"its reference is invalid: {fault}") from None
        return self


def alternative_to(reference: Mechanisms, order: Sequence[str], rows: Rows) -> dict[str, Any] | None:
    """An answer that flips one variable under one pattern of all before it, which only an experiment reaches."""
    roots = [name for name in order if name not in reference]
    for trial in trials(order, roots):
        values = trial.outcome(reference)
        for name, row in itertools.product(reference, range(2 ** len(roots))):
            state = {each: values[each] >> row & 1 for each in order[: order.index(name)]}
            if name != trial.target and not _is_seen(state, name, rows):
                flip = only_under({each: bool(bit) for each, bit in state.items()})
                other, was = {**reference, name: call("xor", reference[name], flip)}, values[name] >> row & 1
                return {
                    "alternative": {"mechanisms": {each: text_of(formula) for each, formula in other.items()}},
                    "experiment": {"assignments": {trial.target: trial.value}},
                    "witness": {
                        "rootAssignment": {each: row >> place & 1 for place, each in enumerate(roots)},
                        "differences": [{"variable": name, "reference": was, "alternative": 1 - was}],
                    },
                }
    return None


def _is_seen(state: Mapping[str, int], name: str, rows: Rows) -> bool:
    matching = rows.free[name]
    for each, bit in state.items():
        matching &= rows.columns[each] if bit else ~rows.columns[each]
    return bool(matching)


def _claim(given: object) -> tuple[str, int | None, int | None] | None:
    if not (isinstance(given, dict) and isinstance(name := given.get("variable"), str)):
        return None
    return plain_key(name), _bit(given.get("reference")), _bit(given.get("alternative"))


def _bit(value: object) -> int | None:
    return 1 if value in (1, "1", "true") else 0 if value in (0, "0", "false") else None
