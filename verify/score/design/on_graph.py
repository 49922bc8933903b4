"""A declared design on the task's causal graph. It is asked only where the design differs from the reference."""

import functools
from dataclasses import replace

from causalverify.references import DesignError
from causalverify.references.data import Term
from causalverify.references.graph import Graph, Nodes, Roles
from causalverify.references.key import indispensable, roles_of
from causalverify.references.syntax import quote
from causalverify.verify.score.design.roles import Pair
from causalverify.verify.score.design.spans import control_terms, outside, shared_rows, together


class OnGraph:
    def __init__(self, pair: Pair, graph: Graph) -> None:
        self._pair, self._graph = pair, graph
        self._wanted = roles_of(pair.wanted, graph, pair.data)
        self._ours, self._theirs = (together(control_terms(pair, declared=each)) for each in (False, True))

    def knows(self, term: Term) -> bool:
        return term.columns <= self._graph.others

    @property
    def has_valid_instruments(self) -> bool:
        return self._own_instruments is not None

    @functools.cached_property
    def harmful(self) -> Nodes:
        declared = replace(self._roles, controls=self._named | self._held)
        return frozenset() if self._graph.identifies(declared) else self._graph.harmful(declared, self._wanted)

    def still_needed(self, missing: list[Term]) -> list[Term]:
        """Of the reference's controls that the design lacks, those that it cannot do without."""
        fixed = indispensable(self._pair.wanted, self._graph, self._pair.data)
        kept = [term for term in missing if term.columns & fixed or not self.knows(term)]
        held = self._held - self.harmful
        if self._graph.identifies(replace(self._roles, controls=held)):
            return kept
        everything = held | self._wanted.controls
        alone = (
            term
            for term in missing
            if not self._graph.identifies(replace(self._roles, controls=everything - term.columns))
        )
        return list(alone) + kept or missing

    @property
    def _roles(self) -> Roles:
        return replace(self._wanted, instruments=self._own_instruments or self._wanted.instruments)

    @functools.cached_property
    def _own_instruments(self) -> Nodes | None:
        """The declared instruments, if they are valid with the declared controls."""
        try:
            terms = self._pair.data.terms(self._pair.declared.instruments)
        except DesignError:
            return None
        nodes = _columns(terms) - self._named
        if not (self._wanted.instruments and nodes and all(map(self.knows, terms))):
            return None
        designs = (Roles(controls, nodes) for controls in (self._held, self._held | self._named))
        return nodes if all(map(self._graph.identifies, designs)) else None

    @functools.cached_property
    def _named(self) -> Nodes:
        return _columns(self._theirs) & self._graph.others

    @functools.cached_property
    def _held(self) -> Nodes:
        """The columns that are controlled in full: as the reference enters them, or else as they stand."""
        pair, rows = self._pair, shared_rows(self._pair, self._theirs)
        # The fixed effects have a check of their own, and some estimators remove them unasked.
        effects = roles_of(pair.wanted.but(covariates=()), self._graph, pair.data).controls

        def is_held(name: str) -> bool:
            terms = [term for term in self._ours if name in term.columns and term.columns <= self._named | {name}]
            terms = terms or pair.data.terms([quote(name)])
            return not outside(terms, self._theirs, shared_rows(pair, terms) & rows)

        return effects | frozenset(filter(is_held, (self._named | self._wanted.controls) - effects))


def _columns(terms: list[Term]) -> Nodes:
    return frozenset[str]().union(*(term.columns for term in terms))
