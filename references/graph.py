"""A task's causal graph, and whether a design's controls, instruments or mediator are valid on it, by dowhy."""

import functools
import importlib
import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from causalverify import CausalVerifyError
from causalverify.references.design import DesignError

Nodes = frozenset[str]


def dowhy_module(name: str) -> Any:
    """Imported on first use, since that takes seconds."""
    try:
        return importlib.import_module(f"dowhy.{name}")
    except ModuleNotFoundError:
        remedy = "install it with `pip install dowhy`, on Python 3.11 to 3.13"
        raise CausalVerifyError(f"causal graphs and the front door need dowhy; {remedy}") from None


@dataclass(frozen=True)
class Roles:
    """A design, as nodes. At a `threshold` nothing confounds, so a control can only do harm."""

    controls: Nodes = frozenset()
    instruments: Nodes = frozenset()
    mediators: Nodes = frozenset()
    threshold: bool = False


@dataclass(frozen=True)
class Graph:
    """Nodes that are not `observed` are no columns of the data."""

    edges: tuple[tuple[str, str], ...]
    observed: Nodes
    treatment: str
    outcome: str

    def __post_init__(self) -> None:
        import networkx

        if not networkx.is_directed_acyclic_graph(self._arrows):
            cycle = " -> ".join(cause for cause, _ in networkx.find_cycle(self._arrows))
            raise DesignError(f"it has a cycle, {cycle} and back; remove one of those arrows")

    @property
    def others(self) -> Nodes:
        """The columns that a design could give a role."""
        return self.observed - {self.treatment, self.outcome}

    def identifies(self, roles: Roles) -> bool:
        if self.consequences(roles) or roles.instruments & roles.controls:
            return False
        if roles.threshold:
            return True
        if roles.instruments:
            return self._instruments(roles.instruments, roles.controls)
        if roles.mediators:
            return self._carries(roles.mediators, roles.controls)
        return self._apart(self._backdoors, {self.treatment}, {self.outcome}, roles.controls)

    def can_add(self, control: str, roles: Roles) -> bool:
        """Whether the design is valid with this control too."""
        return self.identifies(replace(roles, controls=roles.controls | {control}))

    def consequences(self, roles: Roles) -> Nodes:
        """The controls that the treatment moves, and that therefore take part of its effect away or bias it."""
        tools = dowhy_module("graph")
        if roles.instruments or roles.mediators or roles.threshold:
            sources = {self.treatment, self.outcome}
        else:
            sources = {self.outcome, *self._on_the_path}
        return roles.controls & {self.treatment, *sources, *tools.get_descendants(self._arrows, sources)}

    def harmful(self, roles: Roles, valid: Roles) -> Nodes:
        """The controls to blame, given a design that is known to be valid."""
        widened = replace(valid, controls=valid.controls | roles.controls)
        if self.identifies(widened):
            return frozenset()
        extra = roles.controls - valid.controls
        return frozenset(name for name in extra if not self.can_add(name, valid)) or extra

    def is_bystander(self, node: str) -> bool:
        """Whether it is unrelated to the treatment, or is no cause of the outcome."""
        causes = dowhy_module("graph").get_ancestors(self._arrows, [self.outcome])
        return node not in causes or self._apart(self._arrows, {node}, {self.treatment}, ())

    def valid_designs(self) -> Iterator[Roles]:
        """With any controls, and at most one instrument or mediator."""
        for controls in subsets(self.others):
            singles = [frozenset([name]) for name in sorted(self.others - controls)]
            designs = [Roles(controls, instruments=one) for one in singles]
            designs += [Roles(controls, mediators=one) for one in singles]
            yield from filter(self.identifies, [Roles(controls), *designs])

    def _instruments(self, instruments: Nodes, controls: Nodes) -> bool:
        if instruments & self._after_treatment or self._apart(self._arrows, instruments, {self.treatment}, controls):
            return False
        return self._apart(self._without_effects_of({self.treatment}), instruments, {self.outcome}, controls)

    def _carries(self, mediators: Nodes, controls: Nodes) -> bool:
        blocked, treatment = self._without_effects_of(mediators), {self.treatment}
        return (
            mediators <= self._on_the_path - {self.outcome}
            and self.outcome not in dowhy_module("graph").get_descendants(blocked, treatment)
            and self._apart(self._without_effects_of(treatment), treatment, mediators, controls)
            and self._apart(blocked, mediators, {self.outcome}, controls | treatment)
        )

    def _apart(self, arrows: Any, first: Collection[str], second: Collection[str], given: Collection[str]) -> bool:
        return bool(dowhy_module("graph").check_dseparation(arrows, first, second, given))

    def _without_effects_of(self, nodes: Collection[str]) -> Any:
        return dowhy_module("graph").do_surgery(self._arrows, list(nodes), remove_outgoing_edges=True)

    @functools.cached_property
    def _arrows(self) -> Any:
        import networkx

        # The effect in question may be zero, but no design can count on that.
        arrows = networkx.DiGraph(self.edges)
        arrows.add_nodes_from([*self.observed, self.treatment, self.outcome])
        if not networkx.has_path(arrows, self.treatment, self.outcome):
            arrows.add_edge(self.treatment, self.outcome)
        return arrows

    @functools.cached_property
    def _after_treatment(self) -> Nodes:
        return frozenset({self.treatment, *dowhy_module("graph").get_descendants(self._arrows, [self.treatment])})

    @functools.cached_property
    def _on_the_path(self) -> Nodes:
        return frozenset(
            dowhy_module("graph").get_proper_causal_path_nodes(self._arrows, [self.treatment], [self.outcome])
        )

    @functools.cached_property
    def _backdoors(self) -> Any:
        return dowhy_module("graph").get_proper_backdoor_graph(self._arrows, [self.treatment], [self.outcome])


def subsets(nodes: Collection[str]) -> Iterator[Nodes]:
    """The smallest first."""
    for size in range(len(nodes) + 1):
        yield from map(frozenset, itertools.combinations(sorted(nodes), size))
