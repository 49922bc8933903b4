"""Compare controls, fixed effects and instruments by the space that they span, so that spelling does not count."""

from collections.abc import Sequence

import numpy as np

from causalverify.references.data import Term
from causalverify.references.estimators import with_treatment
from causalverify.references.expressions import Array
from causalverify.references.mistakes.base import listed
from causalverify.verify.score.design.on_graph import OnGraph
from causalverify.verify.score.design.roles import Fault, Pair
from causalverify.verify.score.design.spans import control_terms, outside, shared_rows, span_of, together


def covariates(pair: Pair) -> Fault | None:
    return _faults(pair, "covariates", "omitted_controls")


def fixed_effects(pair: Pair) -> Fault | None:
    return _faults(pair, "fixed_effects", "omitted_fixed_effects")


def instruments(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared.instruments, pair.wanted.instruments
    if not (declared or wanted):
        return None
    if not wanted:
        return Fault(f"no instrument is needed, and {listed(declared)} is declared", "wrong_instrument")
    if not declared:
        return Fault(f"{pair.wanted.treatment} is to be instrumented with {listed(wanted)}", "ols_not_iv")
    ours, theirs = pair.data.terms(wanted), pair.data.terms(declared)
    needed, stated = (together(control_terms(pair, declared=each)) for each in (False, True))
    rows = shared_rows(pair, theirs + stated)
    # As in R's formulas, controls may be listed again as their own instruments.
    if outside(ours, theirs + needed, rows) or outside(theirs, ours + needed + stated, rows):
        if not (graph := pair.answers.key.graph):
            return Fault(f"the task's instrument is {listed(wanted)}, not {listed(declared)}", "wrong_instrument")
        if not OnGraph(pair, graph).has_valid_instruments:
            problem = f"with these controls, {listed(declared)} is no valid instrument on the task's causal graph"
            return Fault(f"{problem}; {listed(wanted)} is one", "wrong_instrument")
    return None


def _faults(pair: Pair, role: str, omission: str) -> Fault | None:
    pair.data.terms(getattr(pair.declared, role), as_groups=role == "fixed_effects")  # raises if it cannot be read
    ours, theirs = control_terms(pair, declared=False), control_terms(pair, declared=True)
    all_ours, all_theirs = together(ours), together(theirs)
    rows = shared_rows(pair, all_theirs)
    allowed = pair.data.terms(pair.answers.key.allowed)
    transformed = [term for term in all_theirs if term.columns <= pair.answers.allowed]
    harmless = all_ours + transformed + [term for term in allowed if term.present()[rows].all()]
    harmless += pair.data.terms(pair.analysis.conventions.outcome_covariates or ())
    if pair.wanted.treatment and not (pair.wanted.instruments or pair.wanted.running):
        # `C(group) * C(period)` only spells the whole regression out.
        harmless.append(Term("", frozenset(), pair.data.numbers(pair.wanted.treatment), None))
    graph = OnGraph(pair, pair.answers.key.graph) if pair.answers.key.graph else None
    extra = outside(theirs[role], harmless, rows)
    if graph and extra and (biasing := [term for term in extra if term.columns & graph.harmful]):
        return Fault(f"on the task's causal graph, holding {_names(biasing)} fixed biases the effect", "bad_control")
    if harmful := [term for term in extra if not (graph and graph.knows(term))]:
        return Fault(f"the controls that the task counts as harmless do not include {_names(harmful)}", "bad_control")
    if extra and _absorbs_treatment(pair, all_ours + extra, rows):
        return Fault(f"with {_names(extra)} held fixed, nothing is left to compare", "bad_control")
    if (missing := outside(ours[role], all_theirs, rows)) and not _same_contrast(pair, all_ours, all_theirs, rows):
        if graph and role == "covariates" and not (missing := graph.still_needed(missing)):
            return None
        what = "fixed effects for" if role == "fixed_effects" else "a control for"
        return Fault(f"it lacks {what} {_names(missing)}", omission)
    return None


def _absorbs_treatment(pair: Pair, controls: list[Term], rows: Array) -> bool:
    """A graph allows a level for each group that was assigned as a whole, though no effect can then be fitted."""
    sources = pair.declared.instruments if pair.wanted.instruments else ()
    texts = filter(pair.data.parses, sources or filter(None, [with_treatment(pair.analysis).treatment]))
    varied = pair.data.terms(f"I({text})" if not sources else text for text in texts)
    return bool(varied) and not outside(varied, controls, shared_rows(pair, varied) & rows)


def _same_contrast(pair: Pair, ours: list[Term], theirs: list[Term], rows: Array) -> bool:
    """In a balanced panel, group and period dummies give the estimate and clustered error of two-way effects."""
    if not (pair.wanted.method == "did" and pair.wanted.cluster and not pair.wanted.weights):
        return False
    treatment = pair.data.numbers(pair.wanted.treatment or "")[rows]
    first, second = (span_of(terms, rows).residuals(treatment) for terms in (ours, theirs))
    return bool(np.linalg.norm(first - second) <= 1e-8 * np.linalg.norm(first))


def _names(terms: Sequence[Term]) -> str:
    return listed(tuple(dict.fromkeys(term.label for term in terms)))
