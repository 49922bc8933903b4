"""A task's answer key, and the analyses that it accepts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from causalverify.references.analysis import Analysis
from causalverify.references.data import Data
from causalverify.references.design import Design
from causalverify.references.estimators import estimator_of
from causalverify.references.graph import Graph, Nodes, Roles, subsets
from causalverify.references.methods import STRATEGIES
from causalverify.references.syntax import quote

_MOST_NODES_TRIED = 7


@dataclass(frozen=True)
class Key:
    """`allowed` are harmless extra controls. Without `fixes_vcov`, the prompt leaves the standard error's kind open.

    Without `states_conventions` it leaves all of them open, and they only say how the reference is computed.
    """

    reference: Analysis
    alternatives: Mapping[str, Analysis] = field(default_factory=dict)
    allowed: tuple[str, ...] = ()
    fixes_vcov: bool = True
    graph: Graph | None = None
    states_conventions: bool = True

    def stated(self) -> dict[str, Analysis]:
        """By the name that a reason gives each."""
        others = {f"the alternative {name!r}": analysis for name, analysis in self.alternatives.items()}
        return {"the reference": self.reference, **others}

    def columns(self, data: Data) -> frozenset[str]:
        """Every column that some right analysis may read."""
        texts = [text for analysis in self.stated().values() for text in analysis.texts()]
        return data.columns_of([*texts, *self.allowed])

    def harmless(self, data: Data) -> frozenset[str]:
        """The columns that could each be added to the reference's controls."""
        found = data.columns_of(self.allowed)
        if graph := self.graph:
            roles = roles_of(self.reference.design, graph, data)
            found |= {name for name in graph.others if graph.can_add(name, roles)}
        return found

    def valid_on_graph(self, columns: frozenset[str], data: Data) -> Iterator[Analysis]:
        """The stated analyses with every other valid choice of controls and instruments among these columns."""
        if not (graph := self.graph):
            return
        design = self.reference.design
        held = data.columns_of(
            [*design.fixed_effects, *filter(None, (design.unit, design.time, design.running, design.mediator))]
        )
        needed = indispensable(design, graph, data)
        pool = frozenset(sorted(columns & graph.others - held - needed)[:_MOST_NODES_TRIED])
        for instruments in filter(None, subsets(pool)) if design.instruments else [frozenset[str]()]:
            for controls in (needed | others for others in subsets(pool - instruments)):
                known = [text for text in design.covariates if data.columns_in(text) & graph.others <= controls]
                covariates = (*known, *map(quote, sorted(controls - data.columns_of(known))))
                chosen = {"covariates": covariates, "instruments": tuple(map(quote, sorted(instruments)))}
                if graph.identifies(roles_of(design.but(**chosen), graph, data)):
                    yield from (analysis.but(**chosen) for analysis in self.stated().values())


def indispensable(design: Design, graph: Graph, data: Data) -> Nodes:
    """The controls of a comparison over time that no other can replace.

    On a graph, a unit and a period together settle the treatment and close every path. But their effects only add up,
    and leave in whatever drifts apart between the groups.
    """
    if STRATEGIES.get(design.method) != STRATEGIES["did"] and len(design.fixed_effects) < 2:
        return frozenset()
    return frozenset(name for name in data.columns_of(design.covariates) & graph.others if not graph.is_bystander(name))


def allows_lin(analysis: Analysis) -> bool:
    """Whoever adds harmless controls to a plain experiment may also choose how they enter."""
    design = analysis.design
    is_plain = analysis.conventions.estimator == "ols" and not (design.covariates or design.fixed_effects)
    return design.method == "experiment" and is_plain


def roles_of(design: Design, graph: Graph, data: Data) -> Roles:
    # Comparing a unit with itself over time holds both fixed, whether or not they are listed as effects.
    levels = data.columns_of([*design.fixed_effects, *filter(None, (design.unit, design.time))])
    others = sorted(graph.others)
    # So it does whatever never changes within one of them.
    steady = (data.frame.groupby(name)[others].nunique().max() <= 1 for name in levels)
    controls = levels.union(data.columns_of(design.covariates), *(each.index[each] for each in steady))
    instruments, mediators = data.columns_of(design.instruments), data.columns_of(filter(None, [design.mediator]))
    return Roles(controls & graph.others, instruments & graph.others, mediators & graph.others, bool(design.running))


def equally_right(analysis: Analysis, restated_outcomes: Sequence[str]) -> Iterator[Analysis]:
    """The analysis itself, then its variants under the choices that a prompt leaves open."""
    for each in (analysis, *(analysis.but(outcome=text) for text in restated_outcomes)):
        yield each
        yield from estimator_of(each).open_choices(each)
