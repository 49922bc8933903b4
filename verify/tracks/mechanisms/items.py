"""Training worlds of a Boolean model, and the question of what its mechanisms are."""

import functools
import statistics
from collections.abc import Sequence
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from causalverify.verify.store.manifest import Trait
from causalverify.verify.tracks.answers import Answer, named, shown
from causalverify.verify.tracks.base import Invalid, Item, fails, passes, scored
from causalverify.verify.tracks.mechanisms.formulas import DEEPEST, MOST_NODES, names_in, parse, size_of
from causalverify.verify.tracks.mechanisms.models import windows
from causalverify.verify.tracks.mechanisms.replay import Fit, Mechanisms, Rows, World, coverage, fit_of, in_order
from causalverify.verify.verdict import Mark, Score

Kind = Literal[
    "ordered", "hidden-order", "block-order", "hidden-roots", "alternative", "extra-worlds", "counterexample-audit"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
Name = Annotated[str, Field(pattern=r"^[A-Za-z]\w{0,19}$")]
Worlds = Annotated[tuple[World, ...], Field(min_length=1)]

_OPENING = (
    "Each variable of a system is 0 or 1. The roots come from outside. Every other variable is a fixed Boolean "
    "function of some others, its parents, and there is no cycle. In each world below, the variables that were set "
    "took the values shown, whatever their functions say, and the others responded. Each row is one case."
)
_LANGUAGE = (
    "A formula is a variable's name, or one of (not A), (and A B ...), (or A B ...), (xor A B ...) and (iff A B ...), "
    "where A and B are formulas. xor is 1 if an odd number of its arguments are, and iff if all of them are equal. "
    f"There are no constants. A formula may have {MOST_NODES:,} names and operators, and {DEEPEST} levels."
)
_REPLAY = (
    "Give a formula for each variable that is no root. Your model will be run on these worlds and on others, from the "
    "roots and the variables that were set, and has to give every other value. Prefer short formulas."
)


class Puzzle(Item):
    """A row has a digit for each of `variables`. `order` is a causal order, which starts with the `roots`.

    `blocks` are what is told of it. `window` is how far back coverage looks. It is `proved` if no other model fits.
    """

    kind: Kind
    model: str = ""
    variables: Annotated[tuple[Name, ...], Field(min_length=2, max_length=16)]
    order: tuple[Name, ...]
    roots: Annotated[int, Field(ge=1, le=10)]
    blocks: tuple[tuple[Name, ...], ...] = ()
    most_parents: Annotated[int, Field(ge=1)] | None = None
    mechanisms: dict[Name, str]
    training: Worlds
    held_out: Worlds
    window: Annotated[int, Field(ge=1)] = 4
    proved: bool = False

    @property
    def root_names(self) -> list[str]:
        return [name for name in self.variables if name in self.order[: self.roots]]

    @functools.cached_property
    def truth(self) -> Mechanisms:
        return self.model_of(self.mechanisms, self.root_names)

    def prompt(self) -> str:
        roots = '"roots": [<names>], ' * (self.kind == "hidden-roots")
        form = f'{{{roots}"mechanisms": {{<name>: <its formula, in quotes>, ...}}}}'
        return "\n\n".join([*self.told(), _REPLAY, f"End with one JSON object of this form:\n{form}"])

    def told(self) -> list[str]:
        facts = [f"The columns are {' '.join(self.variables)}."]
        hides_roots = self.kind == "hidden-roots"
        facts.append(
            f"{self.roots} of them are roots." if hides_roots else f"The roots are {' '.join(self.root_names)}."
        )
        if self._order_told() == "whole":
            facts.append(f"Parents come earlier in this order: {' < '.join(name for (name,) in self.blocks)}.")
        elif self.blocks:
            blocks = " < ".join(" ".join(each) for each in self.blocks)
            facts.append(f"Parents lie in the same block or an earlier one: {blocks}.")
        facts += [f"No variable has more than {self.most_parents} parents."] * bool(self.most_parents)
        worlds = (
            "\n".join([f"World {number}. Set: {' '.join(each.targets) or 'nothing'}", *map(" ".join, each.rows)])
            for number, each in enumerate(self.training, start=1)
        )
        return [_OPENING, "\n".join(facts), *worlds, _LANGUAGE]

    def answer(self, reply: str) -> Answer:
        return Answer(reply, ["mechanisms", *["roots"] * (self.kind == "hidden-roots")])

    def score(self, answer: Answer) -> Score:
        roots = self._roots_in(answer) if self.kind == "hidden-roots" else self.root_names
        training, held_out, values = self.replayed(self.model_of(answer["mechanisms"], roots))
        marks = {"train": train_mark(training), "heldout": _held_out_mark(training, held_out)}
        if self.kind == "hidden-roots":
            said = f"it names {' '.join(roots)}, and the roots are {' '.join(self.root_names)}"
            marks["roots"] = passes(said) if roots == self.root_names else fails("wrong_roots", said)
        return scored(marks, values)

    def checks(self) -> tuple[str, ...]:
        return "train", "heldout", *["roots"] * (self.kind == "hidden-roots")

    def traits(self) -> dict[str, Trait]:
        rows, parents = Rows(self.variables, self.training), {name: names_in(each) for name, each in self.truth.items()}
        return {
            "model": self.model or self.id,
            "order": self._order_told(),
            "variables": len(self.variables),
            "parents": round(statistics.fmean(map(len, parents.values())), 4),
            "nodes": round(statistics.fmean(map(size_of, self.truth.values())), 4),
            "worlds": len(self.training),
            "rows": rows.ones.bit_length(),
            "coverage": round(coverage(windows(self.order, self.window, self.roots), rows), 4),
            "parent_coverage": round(coverage(parents, rows), 4),
            "proved": self.proved,
        }

    def cluster(self) -> str:
        return f"model {self.model}" if self.model else super().cluster()

    def replayed(self, mechanisms: Mechanisms) -> tuple[Fit, Fit, dict[str, float]]:
        """On the training worlds and on those held out, with the numbers of both."""
        training, held_out = (fit_of(mechanisms, Rows(self.variables, each)) for each in (self.training, self.held_out))
        values = {"train_cells": training.cells, "train_worlds": training.worlds}
        values |= {"heldout_cells": held_out.cells, "heldout_worlds": held_out.worlds}
        values |= {
            "nodes": sum(map(size_of, mechanisms.values())),
            "true_nodes": sum(map(size_of, self.truth.values())),
        }
        return training, held_out, values

    def model_of(self, given: object, roots: Sequence[str]) -> Mechanisms:
        """Raises `Invalid`."""
        if not isinstance(given, dict):
            raise Invalid("not_an_object", f'"mechanisms" is {shown(given)}, where an object by variable was asked for')
        texts = {named(name, self.variables, '"mechanisms"'): text for name, text in given.items()}
        wanted = [name for name in self.variables if name not in roots]
        if len(texts) < len(given) or set(texts) != set(wanted):
            raise Invalid("wrong_variables", f"it needs one formula for each of {' '.join(wanted)}, and no other")
        block = {name: place for place, names in enumerate(self.blocks) for name in names}
        mechanisms = {}
        for name in wanted:
            try:
                mechanisms[name] = parse(texts[name], self.variables)
            except Invalid as fault:
                raise Invalid(fault.cause, f"the formula of {name}: {fault}") from None
            for parent in (each for each in names_in(mechanisms[name]) if block and block[each] > block[name]):
                raise Invalid("against_the_order", f"the formula of {name} uses {parent}, which comes later")
        return in_order(mechanisms)

    def _roots_in(self, answer: Answer) -> list[str]:
        given = answer["roots"]
        given = given.replace(",", " ").split() if isinstance(given, str) else given
        if not isinstance(given, list | tuple):
            raise Invalid("not_a_list", f'"roots" is {shown(given)}, where a list of names was asked for')
        if len(roots := {named(each, self.variables, '"roots"') for each in given}) != self.roots:
            raise Invalid("wrong_length", f"it names {len(roots)} roots, where there are {self.roots}")
        return [name for name in self.variables if name in roots]

    def _order_told(self) -> str:
        return "hidden" if not self.blocks else "whole" if len(self.blocks) == len(self.variables) else "blocks"

    @model_validator(mode="after")
    def _fits_its_worlds(self) -> Self:
        names, worlds = sorted(set(self.variables)), (*self.training, *self.held_out)
        in_blocks = [name for block in self.blocks for name in block] or names
        if any(sorted(each) != names for each in (self.variables, self.order, in_blocks)) or self.roots >= len(names):
            raise ValueError("variables, order and any blocks have to name each variable once, and not only roots")
        if any(len(row) != len(names) or row.strip("01") for world in worlds for row in world.rows):
            raise ValueError(f"each row needs {len(names)} digits, each 0 or 1")
        if not all(world.rows and set(world.targets) <= set(names) for world in worlds):
            raise ValueError("each world needs rows, and targets that are among the variables")
        try:
            fit = fit_of(self.truth, Rows(self.variables, worlds))
        except Invalid as fault:
            raise ValueError(f"its own mechanisms are invalid: {fault}") from None
        if not fit.is_exact:
            raise ValueError(f"its own mechanisms do not give its worlds ({fit.first_fault()}); mend one of them")
        return self


def train_mark(training: Fit) -> Mark:
    if training.is_exact:
        return passes("it gives every value of the training worlds")
    return fails("misfit", f"in training {training.first_fault()}")


def _held_out_mark(training: Fit, held_out: Fit) -> Mark:
    if not training.is_exact:
        return fails("misfit", "it does not fit the training worlds")
    if held_out.is_exact:
        return passes("it gives every value of the held-out worlds too")
    return fails("fits_training_only", f"in held-out {held_out.first_fault()}")
