"""A task's causal graph: from its generator's equations, or from the `[graph]` table."""

import itertools
from pathlib import Path

from causalverify.references import DesignError
from causalverify.references.graph import Graph
from causalverify.references.syntax import unknown_column
from causalverify.scenarios.generators import Exposure
from causalverify.scenarios.spec import Arrows, TaskError, TaskSpec
from causalverify.scenarios.table import Table


def graph_of(spec: TaskSpec, file: Path, table: Table) -> Graph | None:
    columns = frozenset(table.data.columns)
    if isinstance(generator := spec.generator, Exposure):
        return Graph(tuple(generator.world().edges), columns, generator.treatment.name, generator.outcome.name)
    if spec.graph is None:
        return None
    try:
        edges = _edges(spec.graph, table.data.columns)
        # A column that the graph leaves out is not known to be harmless.
        observed = columns.intersection(itertools.chain(*edges)) - set(spec.graph.hidden)
        treatment, outcome = (
            _node(getattr(spec.design, role), role, observed, table) for role in ("treatment", "outcome")
        )
        if treatment == outcome:
            raise DesignError("the treatment and the outcome are one node; give each a column of its own")
        return Graph(edges, observed, treatment, outcome)
    except DesignError as error:
        raise TaskError(file, "graph.edges", str(error)) from None


def _edges(arrows: Arrows, columns: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    edges: list[tuple[str, str]] = []
    for text in arrows.edges:
        chain = [name.strip() for name in text.split("->")]
        if len(chain) < 2 or not all(chain):
            raise DesignError(f"{text[:80]!r} is no arrow; write it as 'cause -> effect'")
        for name in (name for name in chain if name not in (*columns, *arrows.hidden)):
            raise DesignError(f"{unknown_column(name, columns)}; rename it, or list it under `hidden`")
        edges += itertools.pairwise(chain)
    return tuple(edges)


def _node(text: str | None, role: str, observed: frozenset[str], table: Table) -> str:
    nodes = table.data.columns_in(text) & observed if text else frozenset()
    if len(nodes) != 1:
        raise DesignError(f"it needs the design's {role} to be one column with an arrow to or from it; add that")
    return min(nodes)
