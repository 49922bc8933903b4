"""The items: each model under each setting, so that the settings are matched."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from causalverify.verify.tracks.base import Part, Recipe
from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.mechanisms.alternatives import Alternative, alternative_to
from causalverify.verify.tracks.mechanisms.formulas import text_of
from causalverify.verify.tracks.mechanisms.items import Puzzle
from causalverify.verify.tracks.mechanisms.ladder import Ladder
from causalverify.verify.tracks.mechanisms.library import MOST_PARENTS
from causalverify.verify.tracks.mechanisms.models import ROOTS, SIZES, draw_model
from causalverify.verify.tracks.mechanisms.proof import is_only_fit
from causalverify.verify.tracks.mechanisms.replay import Rows, World

CACHE = Path(__file__).with_name("models.jsonl")  # of the default settings

_MATCHED = 0.4  # the share of models that appear in every setting


class Drawn(Part):
    """One model with all its worlds. A matched one has `blocks`, and says on which rungs it is `proved`."""

    model: str
    order: tuple[str, ...]
    window: int
    mechanisms: dict[str, str]
    training: tuple[World, ...]
    held_out: tuple[World, ...]
    blocks: tuple[tuple[str, ...], ...] = ()
    extra: tuple[World, ...] = ()
    counterexamples: tuple[World, ...] = ()
    proved: tuple[bool, bool, bool] = (False, False, False)

    def items(self) -> Iterator[Puzzle]:
        shared: dict[str, Any] = self.model_dump(include={"model", "order", "window", "mechanisms", "held_out"})
        shared |= {"variables": _by_number(self.order), "roots": ROOTS, "training": self.training}
        bounded = shared | {"most_parents": MOST_PARENTS, "proved": self.proved[0]}
        orders = {"ordered": tuple((name,) for name in self.order), "hidden": ()}
        yield Puzzle(id=self._id("ordered"), kind="ordered", blocks=orders["ordered"], **bounded)
        yield Puzzle(id=self._id("hidden-order"), kind="hidden-order", **bounded)
        if not self.blocks:
            return
        yield Puzzle(id=self._id("block-order"), kind="block-order", blocks=self.blocks, **bounded)
        yield Puzzle(id=self._id("hidden-roots"), kind="hidden-roots", **bounded | {"proved": False})
        extra = bounded | {"training": (*self.training, *self.extra), "proved": self.proved[1]}
        audit = bounded | {"training": (*self.training, *self.extra, *self.counterexamples), "proved": self.proved[2]}
        for name, blocks in orders.items():
            yield Alternative(id=self._id(f"alternative-{name}"), blocks=blocks, **shared)
            yield Puzzle(id=self._id(f"extra-{name}"), kind="extra-worlds", blocks=blocks, **extra)
            yield Puzzle(id=self._id(f"audit-{name}"), kind="counterexample-audit", blocks=blocks, **audit)

    def _id(self, setting: str) -> str:
        return f"mechanisms-{setting}-{self.model}"


class Settings(Recipe):
    seed: Annotated[int, Field(ge=0, lt=10**18)] = 0
    models: Annotated[int, Field(ge=1, le=10_000)] = 250

    def items(self) -> Iterator[Puzzle]:
        is_cached = self.model_dump() == Settings().model_dump()
        for each in map(Drawn.model_validate_json, CACHE.read_bytes().splitlines()) if is_cached else self.drawn():
            yield from each.items()

    def drawn(self) -> Iterator[Drawn]:
        """The matched models are the first that have an alternative which one experiment can show."""
        unmatched = round(_MATCHED * self.models)
        for number in range(self.models):
            yield (found := self._draw(number, may_match=unmatched > 0))
            unmatched -= bool(found.blocks)

    def _draw(self, number: int, *, may_match: bool) -> Drawn:
        chance, size = Chance("mechanisms", self.seed, number), SIZES[number % len(SIZES)]
        order, truth = draw_model(chance, size)
        variables = _by_number(order)
        ladder = Ladder(chance, variables, order, truth, size.parents)
        found = Drawn(
            model=f"s{self.seed}" * bool(self.seed) + f"m{number + 1:03}",
            order=order,
            window=size.parents,
            mechanisms={name: text_of(each) for name, each in truth.items()},
            training=(training := tuple(ladder.training())),
            held_out=tuple(ladder.held_out(training)),
        )
        if not (may_match and alternative_to(truth, order, Rows(variables, training))):
            return found
        extra = tuple(ladder.extra(training))
        last = tuple(ladder.counterexamples(training + extra))
        rungs = (training, training + extra, training + extra + last)
        cuts = [0, *sorted(chance.shuffled(range(ROOTS + 1, len(order) - 1))[: chance.whole(1, 2)]), len(order)]
        changes = {
            "blocks": tuple(_by_number(order[start:end]) for start, end in itertools.pairwise(cuts)),
            "proved": tuple(is_only_fit(variables, truth, each, MOST_PARENTS) for each in rungs),
        }
        return found.model_copy(update=changes | {"extra": extra, "counterexamples": last})


def cached_lines() -> Iterator[str]:
    """What the cache should hold."""
    return (each.model_dump_json(exclude_defaults=True) + "\n" for each in Settings().drawn())


def _by_number(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=lambda name: int(name[1:])))
